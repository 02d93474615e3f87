#include "estimate/kalman.h"

#include "estimate/core/kalman.h"
#include "scheme/family.h"

/* A record may begin where training never went. So the prior of latent states is their covariance
 * times the first number, plus the second's share of each spread in any direction. */
#define PRIOR_WIDENING 4.0
#define PRIOR_FLOOR 0.05

/* Of the output as the member transforms it; 1 if it has no range. */
static double output_spread(const uni_model *model, size_t member, size_t output)
{
    const uni_output_channel *channel = &model->members[member].output_channels[output];
    const uni_range range = model->signals.ranges[output];
    const double width = uni_transformed(channel, range.high) - uni_transformed(channel, range.low);
    return width > 0 && isfinite(width) ? width / 2 : 1;
}

static double core_spread(const uni_filter *filter, size_t i)
{
    const uni_scheme *scheme = filter->scheme;
    const double spread = scheme->order > 0 ? uni_range_half_width(scheme->latent_ranges[i])
                                            : filter->output_spreads[i];
    return spread > 0 && isfinite(spread) ? spread : 1;
}

/* Past slopes have no spread of their own, since a start derives them from the core. */
static void find_uncertain(uni_filter *filter, uni_state_entry *entries)
{
    uni_scheme_list_states(filter->scheme, entries);
    for (size_t i = 0; i < filter->model.states; i++) {
        const uni_state_entry entry = entries[i];
        filter->has_moving_average |= entry.kind == UNI_ENTRY_ERROR;
        if (entry.kind != UNI_ENTRY_CORE && entry.kind != UNI_ENTRY_SLOPE)
            continue;
        filter->spreads[filter->size] =
            entry.kind == UNI_ENTRY_CORE ? core_spread(filter, entry.channel) : 0;
        filter->uncertain[filter->size++] = i;
    }
    if (filter->has_moving_average)
        filter->size = filter->core;
}

static void set_prior(uni_filter *filter)
{
    const size_t m = filter->size;
    const double *moments = filter->scheme->order > 0 ? filter->scheme->latent_moments : NULL;
    for (size_t i = 0; moments && i < m * m; i++)
        filter->prior[i] = PRIOR_WIDENING * moments[m + i];
    for (size_t i = 0; i < m; i++)
        filter->prior[i * (m + 1)] += pow(filter->spreads[i] * (moments ? PRIOR_FLOOR : 1), 2);
    for (size_t i = 0; i < filter->scheme->order; i++)
        filter->prior_mean[i] =
            moments ? moments[i] : uni_range_middle(filter->scheme->latent_ranges[i]);
}

uni_status uni_filter_init(uni_filter *filter, uni_pool *pool, const uni_model *model,
                           size_t member)
{
    filter->scheme = &model->members[member];
    filter->model = (uni_model){.signals = model->signals,
                                .dt = model->dt,
                                .steps = model->steps,
                                .member_count = 1,
                                .members = &model->members[member]};
    UNI_TRY(uni_model_assemble(&filter->model));
    const size_t states = filter->model.states, outputs = model->signals.outputs;
    filter->core = uni_scheme_core(filter->scheme);
    filter->uncertain = UNI_TAKE(pool, size_t, states);
    filter->spreads = UNI_TAKE(pool, double, states);
    filter->output_spreads = UNI_TAKE(pool, double, outputs);
    filter->output_floors = UNI_TAKE(pool, double, outputs);
    uni_state_entry *entries = UNI_TAKE(pool, uni_state_entry, states);
    UNI_TRY(pool->status);
    for (size_t k = 0; k < outputs; k++) {
        filter->output_spreads[k] = output_spread(model, member, k);
        filter->output_floors[k] = uni_transform_floor(&filter->scheme->output_channels[k]);
    }
    find_uncertain(filter, entries);

    const size_t m = filter->size;
    UNI_TRY(uni_simulation_init(&filter->simulation, pool, &filter->model, m));
    filter->prior_mean = UNI_TAKE(pool, double, m);
    filter->prior = UNI_TAKE(pool, double, (m * m));
    filter->predicted = UNI_TAKE(pool, double, outputs);
    filter->slopes = UNI_TAKE(pool, double, (outputs * m));
    filter->product = UNI_TAKE(pool, double, m *(m + 1));
    filter->variances = UNI_TAKE(pool, double, m + 2 * outputs);
    UNI_TRY(pool->status);
    set_prior(filter);
    return UNI_OK;
}

void uni_filter_free(uni_filter *filter)
{
    uni_pool_free(&filter->model.program_pool);
}

uni_status uni_filter_start(uni_filter *filter, double t, const double *y, const double *u)
{
    const size_t order = filter->scheme->order;
    uni_frame *frame = &filter->simulation.frames.of[order > 0 ? UNI_ROLE_SEED : UNI_ROLE_START];
    *frame->step = filter->model.dt;
    uni_copy(filter->scheme->outputs, y, frame->measured);
    uni_copy(filter->scheme->inputs, u, frame->next_input);
    UNI_TRY(uni_frame_run_at(frame, t, filter->x, u));
    uni_copy(filter->model.states, frame->results, filter->x);
    uni_copy(order, filter->prior_mean, filter->x);
    uni_copy(filter->size * filter->size, filter->prior, filter->covariance);
    return UNI_OK;
}

/* dw/dy for w = log y or w = sqrt y, given w. */
static double transform_slope(const uni_output_channel *channel, double w)
{
    return channel->transform == UNI_TRANSFORM_LOG ? exp(-w) : 0.5 / w;
}

void uni_filter_transform_outputs(uni_filter *filter)
{
    const size_t m = filter->size;
    for (size_t k = 0; k < filter->scheme->outputs; k++) {
        const uni_output_channel *channel = &filter->scheme->output_channels[k];
        const bool plain = channel->transform == UNI_TRANSFORM_NONE;
        const double y = filter->simulation.y[k], w = plain ? y : uni_transformed(channel, y);
        const double slope = plain ? 1 : transform_slope(channel, w);
        filter->predicted[k] = w;
        for (size_t j = k * m; j < (k + 1) * m; j++)
            filter->slopes[j] = slope * filter->simulation.y_tangents[j];
    }
}

static bool replaces_state(const uni_filter *filter, const double *y)
{
    return filter->has_moving_average ||
           (filter->scheme->order == 0 && filter->drift >= UNI_EXACT_DRIFT &&
            uni_all_finite(filter->scheme->outputs, y));
}

static uni_kalman algebra_of(const uni_filter *filter)
{
    return (uni_kalman){filter->core,      filter->size,       filter->scheme->outputs,
                        filter->uncertain, filter->spreads,    filter->prior,
                        filter->x,         filter->covariance, filter->product};
}

static void propagate(uni_filter *filter, double steps)
{
    for (size_t i = 0; i < filter->core; i++)
        filter->variances[i] = steps * uni_process_variance(filter, i);
    const uni_kalman algebra = algebra_of(filter);
    uni_kalman_propagate(&algebra, filter->simulation.x_tangents, filter->variances);
}

uni_status uni_filter_predict(uni_filter *filter, const uni_transition *transition, const double *y)
{
    uni_simulation *simulation = &filter->simulation;
    uni_simulation_start(simulation, filter->x,
                         replaces_state(filter, y) ? NULL : filter->uncertain);
    UNI_TRY(uni_simulation_advance(simulation, transition));
    uni_copy(filter->model.states, simulation->x, filter->x);
    if (simulation->has_tangents)
        propagate(filter, (double)transition->plan.count * transition->plan.h / filter->model.dt);
    return UNI_OK;
}

/* For a member without latent states. A missing output keeps its prediction. */
static uni_status replace(uni_filter *filter, double t, const double *y, const double *u)
{
    const size_t outputs = filter->scheme->outputs;
    if (filter->model.outputs_lead_state && !filter->has_moving_average) {
        uni_copy_few(outputs, y, filter->x);
        return UNI_OK;
    }
    uni_frame *output = &filter->simulation.frames.of[UNI_ROLE_OUTPUT];
    uni_frame *correction = &filter->simulation.frames.of[UNI_ROLE_CORRECT];
    if (!uni_all_finite(outputs, y))
        UNI_TRY(uni_frame_run_at(output, t, filter->x, u));
    for (size_t k = 0; k < outputs; k++)
        correction->measured[k] = isfinite(y[k]) ? y[k] : output->results[k];
    UNI_TRY(uni_frame_run_at(correction, t, filter->x, u));
    uni_copy(filter->model.states, correction->results, filter->x);
    return UNI_OK;
}

/* A covariance with a zero diagonal is zero already. */
static void clear_covariance(uni_filter *filter)
{
    const size_t m = filter->size;
    for (size_t i = 0; i < m; i++)
        if (filter->covariance[i * (m + 1)] != 0)
            uni_fill(m * m, 0, filter->covariance);
}

static void correct(uni_filter *filter, const double *y)
{
    double *innovations = filter->variances + filter->scheme->outputs;
    uni_filter_transform_outputs(filter);
    for (size_t k = 0; k < filter->scheme->outputs; k++) {
        const uni_output_channel *channel = &filter->scheme->output_channels[k];
        innovations[k] =
            isfinite(y[k]) ? uni_transformed(channel, y[k]) - filter->predicted[k] : NAN;
        filter->variances[k] = uni_measurement_variance(filter, k);
    }
    const uni_kalman algebra = algebra_of(filter);
    uni_kalman_correct(&algebra, innovations, filter->slopes, filter->variances);
}

uni_status uni_filter_correct(uni_filter *filter, double t, const double *y, const double *u)
{
    if (replaces_state(filter, y)) {
        UNI_TRY(replace(filter, t, y, u));
        clear_covariance(filter);
    } else {
        uni_simulation_start(&filter->simulation, filter->x, filter->uncertain);
        UNI_TRY(uni_simulation_output(&filter->simulation, t, u));
        correct(filter, y);
    }
    if (!uni_all_finite(filter->model.states, filter->x))
        return UNI_FAIL(UNI_ERR_DIVERGED, "the estimate stopped being finite at t = %g", t);
    return UNI_OK;
}
