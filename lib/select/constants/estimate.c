/* From the best fit of the search to the estimates. */
#include "select/constants/feedback.h"
#include "select/constants/filter_error.h"
#include "select/constants/notices.h"

enum {
    MOST_POINTS = 256
};

/* For the covariance, a first state is left free: this share of the errors' variance remains. */
static const double LEAST_HESITATION = 1e-6, ROUNDING = 1e-11;

uni_status uni_begin_estimating(uni_session *session, uni_options *resolved,
                                const uni_options *options, bool with_remainder)
{
    *session = (uni_session){.options = resolved};
    UNI_TRY(uni_options_resolve(resolved, options));
    UNI_TRY(uni_refuse_tolerance(resolved));
    const uni_structure *fixed = &resolved->fixed;
    uni_structure plain = uni_options_or_defaults(NULL)->fixed;
    plain.hold = fixed->hold;
    plain.hold_given = fixed->hold_given;
    plain.architecture = fixed->architecture;
    const struct {
        bool given;
        const char *what;
    } refused[] = {
        {!uni_structures_equal(fixed, &plain),
         "a method, an order, lags, a dead time or a known part"},
        {!with_remainder && fixed->architecture.family != UNI_FAMILY_AUTO,
         "an approximator without a remainder"},
        {resolved->approach != UNI_APPROACH_AUTO || resolved->optimiser != UNI_OPTIMISER_AUTO,
         "an approach or an optimiser"},
        {resolved->target_mse > 0 || resolved->penalty_given || resolved->max_iterations > 0,
         "a target, a penalty or a number of iterations"},
        {resolved->members > 1 || resolved->ahead > 0, "members or steps ahead"},
        {resolved->log.outputs || resolved->log.period > 0, "a period or a kind of output"},
        {resolved->reduction != NULL, "ranks"}};
    for (size_t i = 0; i < UNI_COUNT(refused); i++)
        UNI_REQUIRE(!refused[i].given, "the estimation of constants does not take %s",
                    refused[i].what);
    resolved->threads = 1;
    UNI_TRY(uni_session_begin(session, resolved));
    uni_session_stage(session, "estimating", 1);
    return UNI_OK;
}

static uni_status create(uni_estimates **estimates, const uni_estimation *estimation)
{
    const uni_constants_problem *problem = &estimation->problem;
    const size_t n = problem->states, p = problem->unknown_count,
                 inputs = problem->data->signals.inputs;
    UNI_OWNED(uni_estimates) made = uni_allocate(1, sizeof *made);
    if (!made)
        return UNI_ERR_MEMORY;
    uni_pool *pool = &made->pool;
    UNI_TRY(uni_system_copy(&made->system, problem->system));
    made->count = p;
    made->outputs = problem->outputs;
    made->inputs = inputs;
    made->runs = problem->data->runs;
    made->hold = problem->options->fixed.hold;
    made->unknowns = UNI_COPY(pool, uni_unknown, problem->unknowns, p);
    made->measures = UNI_COPY(pool, size_t, problem->measures, problem->outputs);
    made->feeds = UNI_COPY(pool, size_t, problem->feeds, problem->system->signals.inputs);
    made->z = UNI_TAKE(pool, double, p);
    made->values = UNI_TAKE(pool, double, p);
    made->first_states = UNI_TAKE(pool, double, (n * made->runs));
    made->first_errors = UNI_TAKE(pool, double, (n * made->runs));
    made->remainders = UNI_TAKE(pool, const char *, n);
    made->rmse = UNI_TAKE(pool, double, problem->outputs);
    made->scales = UNI_COPY(pool, double, estimation->shooting.scales, n);
    made->ranges = UNI_TAKE(pool, uni_range, n);
    made->point_count = uni_min(estimation->shooting.count, MOST_POINTS);
    made->points = UNI_TAKE(pool, double, (1 + n + inputs) * made->point_count);
    UNI_TRY(pool->status);
    for (size_t j = 0; j < p; j++)
        made->unknowns[j].name =
            uni_system_input(made->system, made->unknowns[j].input, NULL, NULL);
    uni_fill(UNI_ESTIMATES_FIGURE_COUNT, NAN, made->figures);
    *estimates = UNI_MOVE(made);
    return UNI_OK;
}

/* Free runs are the default, as they make the best model where the equations are not exact. */
static uni_status choose_errors(uni_estimates *self, uni_estimation *estimation, bool *predicted)
{
    uni_shooting *shooting = &estimation->shooting;
    const uni_options *options = estimation->problem.options;
    const uni_signals *signals = &estimation->problem.data->signals;
    *predicted = options->horizon == 1 ||
                 (options->horizon == 0 && uni_choice_or(options->log.closed_loop, false));
    if (*predicted)
        return UNI_OK;
    if (options->horizon == 0 ? !estimation->best.follows : shooting->tightness < UNI_TIGHT) {
        *predicted = true;
        uni_text_append(&self->notices, "no free run follows the log, as with disturbances, an "
                                        "unstable plant or missing physics, "
                                        "so the constants fit predictions one row ahead\n");
        return UNI_OK;
    }
    UNI_TRY(uni_polish(&estimation->noise));
    size_t input = signals->inputs;
    if (options->horizon == 0 && !options->log.closed_loop.given &&
        !uni_residuals_are_white(&estimation->noise))
        UNI_TRY(uni_find_feedback(shooting, &input));
    *predicted = input < signals->inputs;
    if (*predicted)
        uni_text_append(&self->notices,
                        "%s answers the errors, as under feedback, so the constants fit "
                        "predictions one row ahead\n",
                        signals->names[signals->outputs + input]);
    return UNI_OK;
}

/* Leaves a loose fit at the new constants, for the states. */
static uni_status fit_predictions(uni_estimates *self, uni_estimation *estimation,
                                  uni_errors *errors)
{
    uni_shooting *shooting = &estimation->shooting;
    UNI_TRY(uni_loosen(estimation));
    UNI_TRY(uni_polish(&estimation->noise));
    bool found = false;
    UNI_TRY(uni_fit_prediction_errors(shooting, errors, self->rmse, &found));
    if (found)
        UNI_TRY(uni_resume(shooting, &found));
    return found ? UNI_OK
                 : UNI_FAIL(
                       UNI_ERR_DIVERGED,
                       "neither free runs nor a Kalman filter follow the log with these equations; "
                       "try a horizon of a few dozen rows");
}

static void keep_path(uni_estimates *self, const uni_shooting *shooting)
{
    const uni_constants_problem *problem = shooting->problem;
    const size_t n = problem->states;
    for (size_t i = 0; i < n; i++)
        self->ranges[i] = UNI_NO_RANGE;
    for (size_t s = shooting->count; s-- > 0;)
        for (size_t i = 0; i < n; i++) {
            const uni_range start = uni_start_of(problem, shooting->segments[s].piece, i);
            const double node =
                shooting->nodes[s * n + i] + shooting->moves[(s * n + i) * shooting->ld];
            uni_range_include(&self->ranges[i], node);
            uni_range_include(&self->ranges[i], shooting->ends[(s * n + i) * shooting->ld]);
            self->first_states[shooting->segments[s].piece->run * n + i] =
                uni_clamp(node, start.low, start.high);
        }
    for (size_t k = 0; k < self->point_count; k++) {
        const size_t s = k * shooting->count / self->point_count, row = shooting->segments[s].first;
        double *point = self->points + k * (1 + n + self->inputs);
        point[0] = problem->times[row];
        uni_copy(n, shooting->nodes + s * n, point + 1);
        for (size_t j = 0; j < self->inputs; j++)
            point[1 + n + j] = problem->inputs[j * problem->rows + row];
    }
    self->stiff = shooting->was_stiff;
    self->tolerance = shooting->tolerance;
}

/* A first state errs with the constants, and by itself: by 1 / pivot in each state, and by the
 * gains times the errors of the later ones. `own` is states x states. */
static void find_first_errors(uni_estimates *self, const uni_shooting *shooting, size_t segment,
                              double variance, double *own)
{
    const size_t n = shooting->problem->states, p = self->count, ld = shooting->ld;
    double *slopes = shooting->change;
    for (size_t i = n; i-- > 0;) {
        const size_t at = segment * n + i;
        uni_fill(n, 0, own + i * n);
        own[i * (n + 1)] = 1 / sqrt(shooting->pivots[at]);
        for (size_t j = i + 1; j < n; j++)
            for (size_t l = j; l < n; l++)
                own[i * n + l] += shooting->gains[at * ld + 1 + j] * own[j * n + l];
        double sum = variance * uni_dot(n, own + i * n, own + i * n);
        for (size_t j = 0; j < p; j++)
            slopes[j] = shooting->moves[at * ld + 1 + n + j] *
                        uni_unknown_slope(&self->unknowns[j], self->z[j]);
        for (size_t j = 0; j < p; j++)
            sum += slopes[j] * uni_dot(p, self->covariance.matrix + j * p, slopes);
        self->first_errors[shooting->segments[segment].piece->run * n + i] = sqrt(fmax(sum, 0));
    }
}

static void measure_errors(uni_estimates *self, const uni_estimation *estimation, bool predicted)
{
    const uni_constants_problem *problem = &estimation->problem;
    double *e = estimation->noise.residuals;
    size_t outliers = 0;
    for (size_t k = 0; k < problem->outputs; k++) {
        const bool *left_out = estimation->shooting.left_out + k * problem->rows;
        size_t count = 0;
        uni_shooting_residuals(&estimation->shooting, k, e);
        for (size_t row = 0; row < problem->rows; row++) {
            outliers += left_out[row];
            e[count] = e[row];
            count += !left_out[row] && !isnan(e[row]);
        }
        if (!predicted)
            self->rmse[k] = sqrt(uni_dot(count, e, e) / (double)count);
    }
    self->figures[UNI_ESTIMATES_OUTLIERS] = (double)outliers;
}

static uni_status find_uncertainty(uni_estimates *self, uni_shooting *shooting, uni_errors *errors,
                                   bool predicted, uni_pool *work)
{
    const uni_constants_problem *problem = shooting->problem;
    const double mean_square = uni_shooting_mean_square(shooting);
    double *own = UNI_TAKE(work, double, (problem->states * problem->states));
    UNI_TRY(work->status);
    shooting->hesitation = fmax(LEAST_HESITATION * mean_square, ROUNDING);
    if (!uni_condense(shooting))
        return UNI_FAIL(UNI_ERR_NUMERIC,
                        "the slopes of the outputs are not finite at the best fit");
    if (!predicted)
        uni_shooting_errors(shooting, errors);
    uni_covariance *covariance = &self->covariance;
    UNI_TRY(uni_find_covariance(covariance, &self->pool, errors));
    for (size_t i = 0; i < covariance->free_count * self->count; i++)
        covariance->free_directions[i] *=
            uni_unknown_slope(&self->unknowns[i % self->count], self->z[i % self->count]);
    const double variance =
        predicted ? mean_square : covariance->variance * fmax(covariance->inflation, 1);
    for (size_t s = 0; s < shooting->count; s++)
        if (shooting->segments[s].first ==
            problem->data->run_starts[shooting->segments[s].piece->run])
            find_first_errors(self, shooting, s, variance, own);
    return UNI_OK;
}

uni_status uni_conclude(uni_estimates **estimates, uni_estimation *estimation)
{
    uni_shooting *shooting = &estimation->shooting;
    UNI_OWNED(uni_estimates) made = NULL;
    UNI_TRY(create(&made, estimation));
    UNI_SCOPED_POOL(work);
    uni_errors errors = uni_errors_make(&work, &estimation->problem);
    UNI_TRY(work.status);
    bool predicted = false;
    UNI_TRY(choose_errors(made, estimation, &predicted));
    if (predicted)
        UNI_TRY(fit_predictions(made, estimation, &errors));
    for (size_t j = 0; j < made->count; j++)
        made->values[j] = uni_unknown_value(&made->unknowns[j], made->z[j] = shooting->z[j]);
    keep_path(made, shooting);
    measure_errors(made, estimation, predicted);
    UNI_TRY(find_uncertainty(made, shooting, &errors, predicted, &work));
    /* Akaike's final prediction error, with each constant counted as correlated errors make it. */
    const double optimism =
        2 * (double)made->count * fmax(made->covariance.inflation, 1) / (double)shooting->used;
    made->expected_rmse = predicted ? NAN
                                    : sqrt(uni_dot(made->outputs, made->rmse, made->rmse) /
                                           (double)made->outputs * (1 + optimism));
    made->figures[UNI_ESTIMATES_PREDICTED] = predicted;
    made->figures[UNI_ESTIMATES_STARTS] = (double)estimation->starts;
    made->figures[UNI_ESTIMATES_AGREEING_STARTS] = (double)estimation->agreeing;
    made->figures[UNI_ESTIMATES_PASSES] = (double)shooting->passes;
    if (shooting->session->interrupt != UNI_STOP_NONE)
        uni_text_append(&made->notices,
                        "the search was cut short, so the fit may not be the best\n");
    UNI_TRY(uni_write_notices(made, estimation));
    *estimates = UNI_MOVE(made);
    return UNI_OK;
}

static uni_status estimate(uni_estimates **estimates, const uni_system *system,
                           const uni_data *data, uni_session *session)
{
    UNI_OWNED(uni_estimation) estimation = NULL;
    UNI_TRY(uni_search_globally(&estimation, system, data, session));
    return uni_conclude(estimates, estimation);
}

uni_status uni_estimate_constants(uni_estimates **estimates, const uni_system *system,
                                  const uni_data *data, const uni_options *options)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(estimates);
    UNI_REQUIRE_GIVEN(system);
    UNI_REQUIRE_GIVEN(data);
    uni_session session;
    uni_options resolved;
    const uni_status begun = uni_begin_estimating(&session, &resolved, options, false);
    return uni_session_end(&session,
                           begun == UNI_OK ? estimate(estimates, system, data, &session) : begun);
}
