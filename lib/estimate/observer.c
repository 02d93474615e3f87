#include "estimate/observer.h"

#include "estimate/core/kalman.h"

#include <float.h>

/* Without a calibration: noise of this share of half of each range, and a gain of about 0.4. */
#define DEFAULT_NOISE 0.01
#define DEFAULT_DRIFT 0.5

/* What a given covariance may be off by, as a share of its entries. */
#define COVARIANCE_ROUNDING 1e-8

static void take_defaults(uni_observer *observer)
{
    const uni_model *model = observer->model;
    const uni_uncertainty *found = &model->uncertainty;
    for (size_t k = 0; k < model->signals.outputs; k++)
        observer->noise[k] = found->noise ? fmax(found->noise[k], UNI_LEAST_NOISE) : DEFAULT_NOISE;
    const bool latent = uni_model_has_latent_states(model);
    observer->drift = found->noise ? found->drift : latent ? DEFAULT_DRIFT : UNI_EXACT_DRIFT;
    observer->free_drift = found->noise ? found->free_drift : latent ? 0 : UNI_EXACT_DRIFT;
    uni_observer_use_drift(observer, observer->drift);
}

static void lay_out_estimate(uni_observer *observer)
{
    const uni_model *model = observer->model;
    observer->outputs = observer->estimate + model->states;
    observer->input = observer->outputs + model->signals.outputs;
    double *x = observer->estimate, *covariance = observer->input + model->signals.inputs;
    for (size_t i = 0; i < model->member_count; i++) {
        uni_filter *filter = &observer->filters[i];
        filter->x = x;
        filter->covariance = covariance;
        filter->noise = observer->noise;
        x += filter->model.states;
        covariance += filter->size * filter->size;
    }
}

uni_status uni_observer_create(uni_observer **observer, const uni_model *model)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(observer);
    UNI_REQUIRE_GIVEN(model);
    UNI_REQUIRE(model->dt > 0, "this is the backward half of a model; observe with the whole one");
    UNI_OWNED(uni_observer) made = uni_allocate(1, sizeof *made);
    if (!made)
        return UNI_ERR_MEMORY;
    const size_t outputs = model->signals.outputs, inputs = model->signals.inputs;
    uni_pool *pool = &made->pool;
    made->model = model;
    made->filters = UNI_TAKE(pool, uni_filter, model->member_count);
    UNI_TRY(pool->status);
    made->estimate_size = model->states + outputs + inputs;
    for (size_t i = 0; i < model->member_count; i++) {
        UNI_TRY(uni_filter_init(&made->filters[i], pool, model, i));
        made->estimate_size += made->filters[i].size * made->filters[i].size;
    }
    UNI_TRY(uni_simulation_init(&made->simulation, pool, model, 0));
    made->estimate = UNI_TAKE(pool, double, made->estimate_size);
    made->backup = UNI_TAKE(pool, double, made->estimate_size);
    made->noise = UNI_TAKE(pool, double, outputs);
    made->first_outputs = UNI_TAKE(pool, double, outputs);
    made->unwrapped = UNI_TAKE(pool, double, outputs);
    made->missing = UNI_TAKE(pool, double, outputs);
    made->spare_inputs = UNI_TAKE(pool, double, 2 * inputs);
    UNI_TRY(pool->status);
    uni_fill(outputs, NAN, made->missing);
    lay_out_estimate(made);
    take_defaults(made);
    uni_observer_reset(made);
    *observer = UNI_MOVE(made);
    return UNI_OK;
}

void uni_observer_free(uni_observer *observer)
{
    if (!observer)
        return;
    for (size_t i = 0; observer->filters && i < observer->model->member_count; i++)
        uni_filter_free(&observer->filters[i]);
    uni_pool_free(&observer->pool);
    uni_release(observer);
}

void uni_observer_use_drift(uni_observer *observer, double drift)
{
    for (size_t i = 0; i < observer->model->member_count; i++)
        observer->filters[i].drift = drift;
}

uni_status uni_observer_set_noise(uni_observer *observer, size_t output, double deviation)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(observer);
    const uni_signals *signals = &observer->model->signals;
    UNI_REQUIRE(output == UNI_ALL || output < signals->outputs,
                "there is no output %zu; the model has %zu", output, signals->outputs);
    UNI_REQUIRE(deviation >= 0 && isfinite(deviation),
                "the noise is %g; it must be finite and not negative", deviation);
    for (size_t k = 0; k < signals->outputs; k++) {
        const double half_width = uni_range_half_width(signals->ranges[k]);
        if (output == UNI_ALL || output == k)
            observer->noise[k] =
                fmax(deviation / (half_width > 0 ? half_width : 1), UNI_LEAST_NOISE);
    }
    if (deviation > 0 && !observer->drift_given && observer->drift >= UNI_EXACT_DRIFT)
        observer->drift = DEFAULT_DRIFT;
    uni_observer_use_drift(observer, observer->drift);
    return UNI_OK;
}

uni_status uni_observer_set_drift(uni_observer *observer, double ratio)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(observer);
    UNI_REQUIRE(ratio >= 0, "the drift is %g; it must not be negative", ratio);
    observer->drift = fmin(ratio, UNI_EXACT_DRIFT);
    observer->drift_given = true;
    uni_observer_use_drift(observer, observer->drift);
    return UNI_OK;
}

void uni_observer_reset(uni_observer *observer)
{
    UNI_MASK_TRAPS();
    if (!observer)
        return;
    const uni_model *model = observer->model;
    observer->started = false;
    for (size_t i = 0; i < model->signals.inputs; i++)
        observer->input[i] = uni_middle_of(model->signals.ranges[model->signals.outputs + i]);
}

uni_status uni_observer_start(uni_observer *observer, double t, const double *y, const double *u)
{
    const uni_model *model = observer->model;
    for (size_t k = 0; k < model->signals.outputs; k++)
        observer->first_outputs[k] =
            isfinite(y[k]) ? y[k] : uni_middle_of(model->signals.ranges[k]);
    for (size_t i = 0; i < model->member_count; i++)
        UNI_TRY(uni_filter_start(&observer->filters[i], t, observer->first_outputs, u));
    return UNI_OK;
}

uni_status uni_observer_predict(uni_observer *observer, const uni_transition *transition,
                                const double *y)
{
    for (size_t i = 0; i < observer->model->member_count; i++)
        UNI_TRY(uni_filter_predict(&observer->filters[i], transition, y));
    return UNI_OK;
}

/* Keeps the stamp, the inputs and the outputs that go with the state x. A failure changes nothing.
 */
static uni_status accept_state(uni_observer *observer, double t, const double *x, const double *u)
{
    const uni_model *model = observer->model;
    const double *y = x;
    if (!model->outputs_lead_state) {
        uni_simulation_start(&observer->simulation, x, NULL);
        UNI_TRY(uni_simulation_output(&observer->simulation, t, u));
        y = observer->simulation.y;
    }
    uni_copy_few(model->signals.outputs, y, observer->outputs);
    uni_copy_few(model->signals.inputs, u, observer->input);
    observer->t = t;
    observer->started = true;
    return UNI_OK;
}

uni_status uni_observer_correct(uni_observer *observer, double t, const double *y, const double *u)
{
    for (size_t i = 0; i < observer->model->member_count; i++)
        UNI_TRY(uni_filter_correct(&observer->filters[i], t, y, u));
    UNI_TRY(accept_state(observer, t, observer->estimate, u));
    observer->corrected = true;
    return UNI_OK;
}

/* Takes the finite values of `given`, which may be NULL, and the others from `fallback`. */
static void fill_missing(size_t count, const double *given, const double *fallback, double *filled)
{
    for (size_t i = 0; i < count; i++)
        filled[i] = given && isfinite(given[i]) ? given[i] : fallback[i];
}

/* Puts each wrapped angle in *y on the turn nearest to its prediction or, before the first, to the
 * middle of its range. */
static uni_status unwrap(uni_observer *observer, double t, const double **y, const double *u)
{
    const uni_signals *signals = &observer->model->signals;
    if (!signals->circles)
        return UNI_OK;
    if (observer->started) {
        uni_simulation_start(&observer->simulation, observer->estimate, NULL);
        UNI_TRY(uni_simulation_output(&observer->simulation, t, u));
    }
    for (size_t k = 0; k < signals->outputs; k++)
        observer->unwrapped[k] = uni_nearest_turn(
            (*y)[k],
            observer->started ? observer->simulation.y[k] : uni_middle_of(signals->ranges[k]),
            uni_turn_of(signals, k));
    *y = observer->unwrapped;
    return UNI_OK;
}

static uni_status take_row(uni_observer *observer, double t, const double *y, const double *u,
                           bool held)
{
    const uni_model *model = observer->model;
    double *input = observer->spare_inputs;
    fill_missing(model->signals.inputs, u, observer->input, input);
    if (observer->started && t > observer->t) {
        uni_transition transition = {
            .t = observer->t, .u = held ? input : observer->input, .u_next = input};
        UNI_TRY(uni_model_plan_steps_between(model, observer->t, t, &transition.plan));
        UNI_TRY(uni_observer_predict(observer, &transition, y));
    }
    UNI_TRY(unwrap(observer, t, &y, input));
    if (!observer->started)
        UNI_TRY(uni_observer_start(observer, t, y, input));
    return uni_observer_correct(observer, t, y, input);
}

static uni_status update(uni_observer *observer, double t, const double *y, const double *u,
                         bool held)
{
    UNI_REQUIRE(observer && y, "the observer or the measurement 'y' is NULL");
    UNI_REQUIRE(u || observer->model->signals.inputs == 0,
                "no inputs are given, and the model has %zu", observer->model->signals.inputs);
    UNI_REQUIRE(isfinite(t), "the stamp is %g; it must be finite", t);
    UNI_REQUIRE(!observer->started || t > observer->t || (t == observer->t && !observer->corrected),
                "the stamp %.15g does not follow the previous one, %.15g; reset the observer to "
                "begin a new run",
                t, observer->t);
    uni_copy(observer->estimate_size, observer->estimate, observer->backup);
    const uni_status status = take_row(observer, t, y, u, held);
    if (status != UNI_OK)
        uni_copy(observer->estimate_size, observer->backup, observer->estimate);
    return status;
}

uni_status uni_observer_update(uni_observer *observer, double t, const double *y, const double *u)
{
    UNI_MASK_TRAPS();
    return update(observer, t, y, u, false);
}

uni_status uni_observer_update_held(uni_observer *observer, double t, const double *y,
                                    const double *applied)
{
    UNI_MASK_TRAPS();
    return update(observer, t, y, applied, true);
}

const double *uni_observer_state(const uni_observer *observer)
{
    return observer && observer->started ? observer->estimate : NULL;
}

const double *uni_observer_outputs(const uni_observer *observer)
{
    return observer && observer->started ? observer->outputs : NULL;
}

static uni_status check_state_count(const uni_observer *observer, size_t states)
{
    UNI_REQUIRE(states == observer->model->states,
                "the count of states is %zu, and the model has %zu; use uni_model_state_count()",
                states, observer->model->states);
    return UNI_OK;
}

/* Where entry (i, j) of a member's covariance lies in that of the whole state. */
static size_t covariance_index(const uni_observer *observer, const uni_filter *filter, size_t i,
                               size_t j)
{
    const size_t first = (size_t)(filter->x - observer->estimate);
    return first + filter->uncertain[i] + (first + filter->uncertain[j]) * observer->model->states;
}

uni_status uni_observer_covariance(const uni_observer *observer, size_t states, double *covariance)
{
    UNI_REQUIRE_GIVEN(observer);
    UNI_REQUIRE_GIVEN(covariance);
    UNI_TRY(check_state_count(observer, states));
    UNI_REQUIRE(observer->started,
                "there is no estimate yet; update the observer, or set its state");
    uni_fill(states * states, 0, covariance);
    for (size_t m = 0; m < observer->model->member_count; m++) {
        const uni_filter *filter = &observer->filters[m];
        for (size_t j = 0; j < filter->size; j++)
            for (size_t i = 0; i < filter->size; i++)
                covariance[covariance_index(observer, filter, i, j)] =
                    filter->covariance[i + j * filter->size];
    }
    return UNI_OK;
}

/* Copies a member's part of the whole covariance, made exactly symmetric. */
static void extract_covariance(const uni_observer *observer, const uni_filter *filter,
                               const double *whole, double *part)
{
    for (size_t j = 0; j < filter->size; j++)
        for (size_t i = 0; i <= j; i++)
            part[i + j * filter->size] = part[j + i * filter->size] =
                whole[covariance_index(observer, filter, j, i)];
}

/* By the pivots of LDL', with the diagonal raised by its rounding error. Overwrites `a`. */
static bool is_semidefinite(size_t n, double *a)
{
    for (size_t j = 0; j < n; j++)
        a[j * (n + 1)] += COVARIANCE_ROUNDING * a[j * (n + 1)] + DBL_MIN;
    for (size_t j = 0; j < n; j++) {
        const double *column = a + j * n;
        if (!(column[j] > 0))
            return false;
        for (size_t k = j + 1; k < n; k++)
            for (size_t i = k; i < n; i++)
                a[i + k * n] -= column[i] * (column[k] / column[j]);
    }
    return true;
}

static uni_status check_covariance(uni_observer *observer, const double *covariance)
{
    const size_t n = observer->model->states;
    for (size_t j = 0; j < n; j++)
        for (size_t i = j; i < n; i++) {
            const double lower = covariance[i + j * n], upper = covariance[j + i * n];
            const double size =
                sqrt(fabs(covariance[i * (n + 1)])) * sqrt(fabs(covariance[j * (n + 1)]));
            UNI_REQUIRE(fabs(lower - upper) <= COVARIANCE_ROUNDING * size,
                        "the covariance has %g at (%zu, %zu) and %g at (%zu, %zu); it must be "
                        "finite and symmetric",
                        lower, i, j, upper, j, i);
        }
    for (size_t m = 0; m < observer->model->member_count; m++) {
        uni_filter *filter = &observer->filters[m];
        extract_covariance(observer, filter, covariance, filter->product);
        UNI_REQUIRE(is_semidefinite(filter->size, filter->product),
                    "the covariance is not positive semidefinite; give variances of 0 or more, and "
                    "correlations that they allow");
    }
    return UNI_OK;
}

uni_status uni_observer_set_state(uni_observer *observer, double t, size_t states, const double *x,
                                  const double *covariance, size_t inputs, const double *u)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(observer);
    UNI_REQUIRE_GIVEN(x);
    const uni_model *model = observer->model;
    UNI_REQUIRE(isfinite(t), "the stamp is %g; it must be finite", t);
    UNI_TRY(check_state_count(observer, states));
    for (size_t i = 0; i < states; i++)
        UNI_REQUIRE(isfinite(x[i]), "entry %zu of the state is %g; it must be finite", i, x[i]);
    UNI_REQUIRE(inputs == model->signals.inputs,
                "the count of inputs is %zu, and the model has %zu; use uni_model_input_count()",
                inputs, model->signals.inputs);
    UNI_TRY(uni_check_inputs(model, u));
    if (covariance)
        UNI_TRY(check_covariance(observer, covariance));

    const bool has_covariance = observer->started;
    UNI_TRY(accept_state(observer, t, x, u));
    uni_copy(states, x, observer->estimate);
    observer->corrected = false;
    for (size_t m = 0; m < model->member_count; m++) {
        uni_filter *filter = &observer->filters[m];
        if (covariance)
            extract_covariance(observer, filter, covariance, filter->covariance);
        else if (!has_covariance)
            uni_copy(filter->size * filter->size, filter->prior, filter->covariance);
    }
    return UNI_OK;
}

uni_status uni_observer_forecast(uni_observer *observer, size_t steps, const double *u, size_t ldu,
                                 double *y)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(observer);
    UNI_REQUIRE_GIVEN(y);
    UNI_REQUIRE(observer->started, "there is nothing to forecast from; update the observer first");
    const uni_model *model = observer->model;
    const size_t outputs = model->signals.outputs, inputs = model->signals.inputs;
    UNI_REQUIRE(!u || ldu == 0 || ldu >= inputs, "ldu is %zu, but the model has %zu inputs", ldu,
                inputs);
    uni_transition transition = {.plan = {model, model->dt, 1}, .u_next = observer->input};
    uni_simulation *simulation = &observer->simulation;
    uni_simulation_start(simulation, observer->estimate, NULL);
    for (size_t k = 0; k < steps; k++) {
        double *next = observer->spare_inputs + k % 2 * inputs;
        fill_missing(inputs, u ? u + k * ldu : NULL, transition.u_next, next);
        transition.t = observer->t + (double)k * model->dt;
        transition.u = transition.u_next;
        transition.u_next = next;
        uni_status status = uni_simulation_advance(simulation, &transition);
        if (status == UNI_OK)
            status = uni_simulation_output(simulation, transition.t + model->dt, next);
        if (status != UNI_OK)
            return UNI_FAIL(status, "step %zu of the forecast: %s", k + 1, uni_last_error());
        uni_copy(outputs, simulation->y, y + k * outputs);
    }
    return UNI_OK;
}
