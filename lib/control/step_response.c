#include "control/step_response.h"

enum {
    RESPONSE_STEPS = 1000,
    SHORTEST_HORIZON = 30,
    FILTERED_HORIZON = 80, /* a longer one does not slow the filter further */
    LONGEST_HORIZON = 200  /* beyond the dead time; the terminal cost stands for the rest */
};

static const double FILTER_SHARE = 0.125; /* the filter's time constant over the horizon */
static const double RISE_FRACTION = 0.63; /* of its peak: a first-order lag's time constant */
static const double LINEAR_RANGE = 50;    /* in half-ranges: the largest that is meaningful */
static const double NEGLIGIBLE = 0.05;    /* an output's peak, beside the largest */

/* A model that cannot be run in the middle of its region gets plain defaults, not an error. */
static uni_status find_nominal_point(double *t, double *nominal, const uni_model *model)
{
    UNI_SCOPED_POOL(pool);
    uni_frame start;
    UNI_TRY(uni_frame_init(&start, &pool, &model->programs[uni_resting_start(model)], 1,
                           (uni_frame_needs){0}));
    *t = *start.time = uni_signals_middle(&model->signals, start.measured, start.input);
    *start.step = model->dt;
    uni_copy(model->signals.inputs, start.input, start.next_input);
    uni_copy(model->signals.inputs, start.input, nominal + model->states);
    if (uni_frame_run(&start) == UNI_OK)
        uni_copy(model->states, start.results, nominal);
    return UNI_OK;
}

/* Lags and histories have no range, so they take the size of what flows into them. */
static void find_scales(double *scales, const uni_model *model, const uni_dynamics *dynamics,
                        const double *jacobians)
{
    const size_t n = dynamics->states, size = n + dynamics->inputs;
    for (size_t i = 0; i < size; i++)
        scales[i] = i >= n || uni_range_has_width(model->state_ranges[i])
                        ? uni_scale_of(model->state_ranges[i])
                        : 0;
    for (size_t i = 0; i < dynamics->outputs; i++) {
        scales[size + i] = uni_scale_of(model->signals.ranges[i]);
        if (dynamics->direct)
            scales[i] = scales[size + i];
    }
    for (size_t i = 0; i < n; i++) {
        double inflow = 0;
        for (size_t j = 0; j < size; j++)
            inflow = fmax(inflow, fabs(uni_step_slope(dynamics, jacobians, i, j)) * scales[j]);
        if (scales[i] == 0)
            scales[i] = inflow > 0 && isfinite(inflow) ? inflow : 1;
    }
}

/* The linearised response to a step of input j: `envelope` (outputs x steps) becomes at least the
 * furthest that each output has come by each step. `z` is room for two. Returns the steps for which
 * it stayed within LINEAR_RANGE: beyond them, an unstable mode carries every stray coupling to full
 * scale.
 */
static size_t simulate_step(const uni_step_response *response, const uni_dynamics *dynamics,
                            const double *jacobians, size_t j, size_t steps, double *z,
                            double *envelope)
{
    const size_t n = dynamics->states, size = n + dynamics->inputs, outputs = dynamics->outputs;
    size_t valid_steps = steps;
    uni_fill(size, 0, z);
    z[n + j] = response->scales[n + j];
    for (size_t k = 0; k < steps; k++, envelope += outputs) {
        for (size_t i = 0; i < n; i++)
            z[size + i] = i < dynamics->computed ? uni_dot(size, jacobians + i * dynamics->width, z)
                          : dynamics->sources[i] < size ? z[dynamics->sources[i]]
                                                        : 0;
        uni_copy(n, z + size, z);
        for (size_t i = 0; i < outputs; i++) {
            const double y =
                dynamics->direct
                    ? z[i]
                    : uni_dot(size, jacobians + (dynamics->computed + i) * dynamics->width, z);
            const double before = k > 0 ? (envelope - outputs)[i] : 0;
            if (isfinite(y))
                envelope[i] = fmax(envelope[i], fmin(fabs(y) / response->scales[size + i], 1));
            envelope[i] = fmax(envelope[i], before);
            if (fabs(y) > LINEAR_RANGE * response->scales[size + i])
                valid_steps = uni_min(valid_steps, k + 1);
        }
    }
    return valid_steps;
}

/* Three times what the slowest output takes to rise: time to get there, to brake and to settle. */
static size_t choose_horizon(size_t outputs, size_t steps, size_t dead_time, const double *envelope)
{
    const double *peaks = envelope + (steps - 1) * outputs;
    double largest = 0;
    for (size_t i = 0; i < outputs; i++)
        largest = fmax(largest, peaks[i]);
    size_t rise = dead_time;
    for (size_t i = 0; i < outputs; i++)
        while (peaks[i] > NEGLIGIBLE * largest &&
               envelope[rise * outputs + i] < RISE_FRACTION * peaks[i])
            rise++;
    return dead_time + uni_min(uni_max(3 * (rise - dead_time), SHORTEST_HORIZON), LONGEST_HORIZON);
}

uni_status uni_step_response_init(uni_step_response *response, uni_pool *pool,
                                  const uni_model *model, const uni_dynamics *dynamics)
{
    const size_t outputs = dynamics->outputs, inputs = dynamics->inputs,
                 size = dynamics->states + inputs;
    const size_t dead_time = uni_model_dead_time(model), steps = dead_time + RESPONSE_STEPS;
    double *nominal = UNI_TAKE(pool, double, size),
           *scales = UNI_TAKE(pool, double, size + outputs);
    double *effects = UNI_TAKE(pool, double, (outputs * inputs));
    *response = (uni_step_response){.nominal = nominal, .scales = scales, .effects = effects};
    UNI_TRY(pool->status);
    UNI_SCOPED_POOL(scratch);
    double *z = UNI_TAKE(&scratch, double, 2 * size);
    double *envelope = UNI_TAKE(&scratch, double, (outputs * steps));
    double *jacobians = UNI_TAKE(&scratch, double, (uni_jacobian_rows(dynamics) * dynamics->width));
    UNI_TRY(scratch.status);
    UNI_TRY(find_nominal_point(&response->t, nominal, model));
    uni_dynamics_linearise(dynamics, response->t, nominal, jacobians);
    find_scales(scales, model, dynamics, jacobians);

    size_t valid_steps = steps;
    for (size_t j = 0; j < inputs; j++)
        valid_steps = uni_min(valid_steps,
                              simulate_step(response, dynamics, jacobians, j, steps, z, envelope));
    const size_t horizon = response->horizon =
        choose_horizon(outputs, valid_steps, dead_time, envelope);
    for (size_t j = 0; j < inputs; j++) {
        uni_fill(outputs * horizon, 0, envelope);
        simulate_step(response, dynamics, jacobians, j, horizon, z, envelope);
        uni_copy(outputs, envelope + (horizon - 1) * outputs, effects + j * outputs);
    }
    return UNI_OK;
}

double uni_default_filter(const uni_step_response *response, const uni_model *model)
{
    const size_t steps = uni_min(response->horizon, uni_model_dead_time(model) + FILTERED_HORIZON);
    return FILTER_SHARE * (double)steps * model->dt;
}
