#include "select/constants/estimates.h"

#include "equations/rewrite.h"

void uni_estimates_free(uni_estimates *estimates)
{
    if (!estimates)
        return;
    uni_system_free(estimates->system);
    uni_release(estimates->notices.characters);
    uni_pool_free(&estimates->pool);
    uni_release(estimates);
}

size_t uni_estimates_count(const uni_estimates *estimates)
{
    return estimates ? estimates->count : 0;
}

const char *uni_estimates_name(const uni_estimates *estimates, size_t index)
{
    return index < uni_estimates_count(estimates) ? estimates->unknowns[index].name : NULL;
}

double uni_estimates_value(const uni_estimates *estimates, size_t index)
{
    return index < uni_estimates_count(estimates) ? estimates->values[index] : NAN;
}

static double deviation(const uni_estimates *estimates, size_t index)
{
    return sqrt(estimates->covariance.matrix[index * (estimates->count + 1)]);
}

double uni_estimates_standard_error(const uni_estimates *estimates, size_t index)
{
    UNI_MASK_TRAPS();
    if (index >= uni_estimates_count(estimates))
        return NAN;
    const double slope = uni_unknown_slope(&estimates->unknowns[index], estimates->z[index]);
    return estimates->covariance.infinite[index] ? INFINITY : slope * deviation(estimates, index);
}

double uni_estimates_correlation(const uni_estimates *estimates, size_t first, size_t second)
{
    UNI_MASK_TRAPS();
    if (uni_max(first, second) >= uni_estimates_count(estimates))
        return NAN;
    const double product = deviation(estimates, first) * deviation(estimates, second);
    return first == second ? 1
           : product > 0
               ? uni_clamp(estimates->covariance.matrix[first * estimates->count + second] /
                               product,
                           -1, 1)
               : 0;
}

int uni_estimates_bound(const uni_estimates *estimates, size_t index)
{
    return index < uni_estimates_count(estimates)
               ? (estimates->z[index] >= 1) - (estimates->z[index] <= 0)
               : 0;
}

int uni_estimates_is_determined(const uni_estimates *estimates, size_t index)
{
    return index < uni_estimates_count(estimates) && estimates->covariance.determined[index];
}

const double *uni_estimates_free_direction(const uni_estimates *estimates, size_t index)
{
    return estimates && index < estimates->covariance.free_count
               ? estimates->covariance.free_directions + index * estimates->count
               : NULL;
}

size_t uni_estimates_state_count(const uni_estimates *estimates)
{
    return estimates ? uni_system_state_count(estimates->system) : 0;
}

const char *uni_estimates_state_name(const uni_estimates *estimates, size_t state)
{
    return estimates ? uni_system_state(estimates->system, state, NULL, NULL) : NULL;
}

size_t uni_estimates_run_count(const uni_estimates *estimates)
{
    return estimates ? estimates->runs : 0;
}

double uni_estimates_first_state(const uni_estimates *estimates, size_t run, size_t state,
                                 double *standard_error)
{
    const size_t states = uni_estimates_state_count(estimates);
    const bool exists = estimates && run < estimates->runs && state < states;
    if (standard_error)
        *standard_error = exists ? estimates->first_errors[run * states + state] : NAN;
    return exists ? estimates->first_states[run * states + state] : NAN;
}

const char *uni_estimates_remainder(const uni_estimates *estimates, size_t state)
{
    return state < uni_estimates_state_count(estimates) ? estimates->remainders[state] : NULL;
}

double uni_estimates_rmse(const uni_estimates *estimates, size_t output)
{
    return estimates && output < estimates->outputs ? estimates->rmse[output] : NAN;
}

double uni_estimates_get_figure(const uni_estimates *estimates, uni_estimates_figure figure)
{
    return estimates && (size_t)figure < UNI_ESTIMATES_FIGURE_COUNT ? estimates->figures[figure]
                                                                    : NAN;
}

const char *uni_estimates_notices(const uni_estimates *estimates)
{
    return estimates && estimates->notices.characters ? estimates->notices.characters : "";
}

uni_status uni_write_guesses(uni_text *text, const uni_system *system, size_t count,
                             const uni_unknown *unknowns, const double *values,
                             const double *standard_errors, const char *const *terms)
{
    const double rounding = 1e-9; /* must not take a guess out of its range */
    const uni_equations *equations = system->rhs.equations;
    const size_t states = system->signals.outputs;
    UNI_SCOPED_POOL(pool);
    uni_equation_edit *edits = UNI_TAKE(&pool, uni_equation_edit,
                                        count + equations->constant_count + states),
                      *next = edits;
    UNI_TRY(pool.status);
    for (size_t j = 0; j < count; j++) {
        const uni_range range = unknowns[j].range;
        *next++ =
            (uni_equation_edit){unknowns[j].name, .value = values[j], .guess = true,
                                .exact = fmin(values[j] - range.low, range.high - values[j]) <=
                                         rounding * fabs(values[j]),
                                .standard_error = standard_errors ? standard_errors[j] : NAN};
    }
    for (const uni_named_constant *own = equations->constants;
         own < equations->constants + equations->constant_count; own++)
        if (own->overridden)
            *next++ = (uni_equation_edit){own->name, .value = own->value, .exact = true,
                                          .standard_error = NAN};
    for (size_t i = 0; terms && i < states; i++)
        if (terms[i])
            *next++ = (uni_equation_edit){system->signals.names[i], .term = terms[i]};
    return uni_rewrite_equations(text, system->text ? system->text : equations->text,
                                 (size_t)(next - edits), edits);
}

uni_status uni_estimates_to_equations(char **text, const uni_estimates *estimates)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(text);
    UNI_REQUIRE_GIVEN(estimates);
    if (!estimates->system->rhs.equations)
        return UNI_FAIL(UNI_ERR_UNSUPPORTED, "the system is a C function, which has no text");
    UNI_SCOPED_POOL(pool);
    double *errors = UNI_TAKE(&pool, double, estimates->count);
    UNI_TRY(pool.status);
    for (size_t j = 0; j < estimates->count; j++)
        errors[j] = uni_estimates_standard_error(estimates, j);
    uni_text written = {0};
    const uni_status status =
        uni_write_guesses(&written, estimates->system, estimates->count, estimates->unknowns,
                          estimates->values, errors, NULL);
    if (status == UNI_OK)
        *text = written.characters;
    else
        uni_release(written.characters);
    return status;
}
