/* Regularisation by evidence (MacKay, 1992). Each group of weights has a prior of precision a,
 * which is estimated again as
 *
 *     a = gamma / sum w^2,    gamma = sum (1 - penalty (J'J + penalties)^-1_ww),
 *
 * where gamma counts the weights that the data determine. The prior is Student's t, so that a
 * weight which the data insist on, as for a sharp corner, is hardly held back. */
#include "select/logs/candidate.h"

#include "base/numbers.h"
#include "optimise/least_squares.h"

/* For scaled signals: inside the features, and on them. Each counts as so many weights' evidence.
 */
static const double FIRST_PRECISIONS[] = {3, 12};
static const double FIRST_EVIDENCE = 2;

/* The linear part is left almost free. */
static const double BYPASS_PRECISION = 0.03;

static const double DEGREES_OF_FREEDOM = 12;

/* A nonlinear change of the latent coordinates alters a polynomial's terms, but hardly its fit.
 * Training would use that freedom on small model errors, at a great cost beyond the data. Those do
 * not average out, so the penalty on such terms stays at this multiple of the error's variance
 * however long the log. */
static const double LATENT_TERM_PENALTY = 16;

enum {
    BYPASS = UNI_WEIGHT_GROUPS,
    OFFSET
};

typedef struct weight {
    size_t group;
    double value;
    bool latent_term;
} weight;

static weight weight_at(const uni_candidate *candidate, size_t p)
{
    const uni_scheme *scheme = candidate->model->members;
    const bool of_outputs = p >= scheme->dynamics->parameter_count;
    const uni_approximator *map = of_outputs ? scheme->output_map : scheme->dynamics;
    p -= of_outputs ? scheme->dynamics->parameter_count : 0;
    if (p < map->inner_count)
        return (weight){of_outputs ? 2 : 0, map->parameters[p], false};
    const size_t row = (p - map->inner_count) % map->basis;
    if (row >= map->features)
        return (weight){row + 1 < map->basis ? BYPASS : OFFSET, map->parameters[p], false};
    return (weight){of_outputs ? 3 : 1, map->parameters[p],
                    map->family->sparse && scheme->order > 0};
}

static double precision_of(const uni_candidate *candidate, weight w)
{
    return w.group == OFFSET   ? 0
           : w.group == BYPASS ? BYPASS_PRECISION
                               : candidate->precisions[w.group];
}

/* Student's t is a normal prior whose precision is smaller by this factor. */
static double tail_factor(const uni_candidate *candidate, weight w)
{
    return 1 / (1 + precision_of(candidate, w) * w.value * w.value / DEGREES_OF_FREEDOM);
}

void uni_candidate_reset_prior(uni_candidate *candidate)
{
    for (size_t group = 0; group < UNI_WEIGHT_GROUPS; group++)
        candidate->precisions[group] = FIRST_PRECISIONS[group % 2];
}

void uni_candidate_penalties(const uni_candidate *candidate, double variance, double independent,
                             double *penalties)
{
    const uni_options *options = candidate->proposal.log->options;
    for (size_t p = 0; p < candidate->model->parameter_count; p++) {
        const weight w = weight_at(candidate, p);
        const double least = w.latent_term ? LATENT_TERM_PENALTY : 0;
        penalties[p] = options->penalty_given
                           ? (w.group == OFFSET ? 0 : options->penalty)
                           : variance * tail_factor(candidate, w) *
                                 fmax(precision_of(candidate, w) / independent, least);
    }
}

uni_status uni_candidate_update_prior(uni_candidate *candidate, uni_horizon *horizon,
                                      const double *penalties)
{
    UNI_SCOPED_POOL(pool);
    const size_t n = candidate->model->parameter_count;
    double *theta = UNI_TAKE(&pool, double, n), *inverse = UNI_TAKE(&pool, double, (n * n)), cost;
    bool *frozen = UNI_TAKE(&pool, bool, n);
    uni_least_squares normal;
    UNI_TRY(uni_least_squares_init(&normal, &pool, n, 1));
    uni_model_gather_parameters(candidate->model, theta);
    uni_model_get_frozen(candidate->model, frozen);
    const uni_objective objective = uni_horizon_objective(horizon);
    const uni_status status =
        objective.normal_equations(horizon, theta, normal.gram, normal.products, &cost);
    uni_horizon_adopt(horizon, theta);
    UNI_TRY(status);
    normal.penalties = penalties;
    normal.frozen = frozen;
    normal.ridge = UNI_GRAM_SHIFT * uni_least_squares_trace(&normal);
    if (!uni_least_squares_factorise(&normal))
        return UNI_OK;
    for (size_t p = 0; p < n; p++)
        inverse[p * (n + 1)] = 1;
    uni_least_squares_substitute(&normal, n, inverse, n);

    double determined[OFFSET + 1] = {0}, squares[OFFSET + 1] = {0};
    for (size_t p = 0; p < n; p++) {
        const weight w = weight_at(candidate, p);
        if (frozen[p])
            continue;
        determined[w.group] +=
            uni_clamp(1 - (penalties[p] + normal.ridge) * inverse[p * (n + 1)], 0, 1);
        squares[w.group] += tail_factor(candidate, w) * w.value * w.value;
    }
    for (size_t g = 0; g < UNI_WEIGHT_GROUPS; g++)
        candidate->precisions[g] = (determined[g] + FIRST_EVIDENCE) /
                                   (squares[g] + FIRST_EVIDENCE / FIRST_PRECISIONS[g % 2]);
    return UNI_OK;
}
