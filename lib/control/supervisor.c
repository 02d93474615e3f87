#include "control/supervisor.h"

#include "control/core/layout.h"
#include "estimate/observer.h"

/* Page's cumulative sum test, in natural logarithms of the likelihood ratio. The adapted model
 * takes over at odds of 1e4, and gives way when the sum is back at 0. The allowance is taken off in
 * each step, so that models which predict alike leave the fixed one in use. */
static const double TAKEOVER = 9.2, MOST_EVIDENCE = 2 * 9.2, ALLOWANCE = 0.5;

/* Errors have Student's distribution with FREEDOM degrees of freedom, so that one outlier decides
 * nothing. Their variance is a running mean with outliers clipped. To it is added that of the
 * model's errors on its own log, or else of LEAST_NOISE times half the range: a smaller gain shows
 * no change. */
static const double FREEDOM = 4, VARIANCE_GAIN = 0.05, LEAST_NOISE = 1e-6;

uni_status uni_supervisor_init(uni_supervisor *supervisor, uni_pool *pool, const uni_model *model)
{
    UNI_TRY(uni_adapter_create(&supervisor->adapter, model));
    model = uni_adapter_model(supervisor->adapter);
    UNI_TRY(uni_model_copy(&supervisor->in_use, model));
    UNI_TRY(uni_model_copy(&supervisor->standby, model));

    const size_t outputs = model->signals.outputs;
    supervisor->variances = UNI_TAKE(pool, double, outputs);
    supervisor->errors = UNI_TAKE(pool, double, 2 * outputs);
    supervisor->parameters = UNI_TAKE(pool, double, 2 * model->parameter_count);
    supervisor->z = UNI_TAKE(pool, double, model->states + model->signals.inputs);
    UNI_TRY(uni_loop_model_init(&supervisor->loop_model, pool, supervisor->standby));
    uni_disturbance_observer *estimate = &supervisor->estimate;
    uni_arena arena = {.alignment = 1};
    uni_disturbance_observer_lay_out(estimate, &supervisor->loop_model.dynamics, &arena);
    arena = (uni_arena){.numbers = UNI_TAKE(pool, double, arena.number_count), .alignment = 1};
    uni_disturbance_observer_lay_out(estimate, estimate->dynamics, &arena);
    estimate->filter = uni_loop_model_filter;
    estimate->state_gain = 1;
    return pool->status;
}

void uni_supervisor_free(uni_supervisor *supervisor)
{
    uni_loop_model_free(&supervisor->loop_model);
    uni_model_free(supervisor->standby);
    uni_model_free(supervisor->in_use);
    uni_adapter_free(supervisor->adapter);
}

static uni_observer *observer_of(const uni_disturbance_observer *estimate)
{
    return ((uni_loop_model *)estimate->dynamics->context)->observer;
}

static void exchange_values(size_t count, double *a, double *b)
{
    for (size_t i = 0; i < count; i++) {
        const double kept = a[i];
        a[i] = b[i];
        b[i] = kept;
    }
}

static void exchange_parameters(uni_supervisor *self)
{
    double *used = self->parameters, *other = used + self->in_use->parameter_count;
    uni_model_gather_parameters(self->in_use, used);
    uni_model_gather_parameters(self->standby, other);
    uni_model_scatter_parameters(self->in_use, other);
    uni_model_scatter_parameters(self->standby, used);
    self->adapted_in_use = !self->adapted_in_use;
}

static void exchange_estimates(uni_disturbance_observer *a, uni_disturbance_observer *b)
{
    const uni_dynamics *dynamics = a->dynamics;
    exchange_values(dynamics->states + dynamics->inputs, a->z, b->z);
    exchange_values(dynamics->states, a->drift, b->drift);
    exchange_values(dynamics->outputs, a->bias, b->bias);
    exchange_values(observer_of(a)->estimate_size, observer_of(a)->estimate,
                    observer_of(b)->estimate);
}

void uni_supervisor_restart(uni_supervisor *supervisor)
{
    if (supervisor->adapted_in_use)
        exchange_parameters(supervisor);
    supervisor->evidence = 0;
    uni_adapter_restart(supervisor->adapter);
    uni_disturbance_observer_reset(&supervisor->estimate);
}

/* y less its prediction from the step before, with the disturbances that have been estimated so
 * far. */
static void find_errors(uni_supervisor *self, const uni_disturbance_observer *estimate, double t,
                        const double *y, const double *applied, double *errors)
{
    const uni_dynamics *dynamics = estimate->dynamics;
    uni_fill(dynamics->outputs, NAN, errors);
    if (!estimate->started)
        return;
    uni_copy(dynamics->inputs, applied, self->z + dynamics->states);
    uni_dynamics_step(dynamics, t - dynamics->dt, estimate->z, applied, estimate->drift, self->z);
    uni_dynamics_output(dynamics, t, self->z, estimate->bias, errors);
    for (size_t i = 0; i < dynamics->outputs; i++)
        errors[i] = uni_nearest_turn(y[i] - errors[i], 0, dynamics->turns[i]);
}

static void update_evidence(uni_supervisor *self, const double *fixed, const double *adapted)
{
    const uni_signals *signals = &self->in_use->signals;
    const double *known = self->in_use->uncertainty.noise;
    double evidence = self->evidence - ALLOWANCE;
    for (size_t i = 0; i < signals->outputs; i++) {
        const double old = fixed[i] * fixed[i], new = adapted[i] * adapted[i];
        if (!isfinite(old + new))
            continue;
        double *variance = &self->variances[i];
        const double least =
            fmax(known ? known[i] : 0, LEAST_NOISE) * uni_scale_of(signals->ranges[i]);
        const double width = FREEDOM * (*variance + least * least), smaller = fmin(old, new);
        *variance +=
            *variance > 0 ? VARIANCE_GAIN * (fmin(smaller, FREEDOM * width) - *variance) : smaller;
        evidence += (FREEDOM + 1) / 2 * log((width + old) / (width + new));
    }
    self->evidence = uni_clamp(evidence, 0, MOST_EVIDENCE);
}

/* The user's settings reach only the estimate in use. */
static void share_settings(uni_disturbance_observer *standby,
                           const uni_disturbance_observer *in_use)
{
    if (in_use->start != UNI_START_UNKNOWN)
        uni_disturbance_observer_start_at(standby, in_use->z, in_use->start);
    standby->gain = in_use->gain;
    if (standby->gain == 0)
        uni_disturbance_observer_clear(standby);
    uni_copy(in_use->dynamics->outputs, observer_of(in_use)->noise, observer_of(standby)->noise);
    observer_of(standby)->drift = observer_of(in_use)->drift;
    uni_observer_use_drift(observer_of(standby), observer_of(standby)->drift);
}

bool uni_supervisor_update(uni_supervisor *supervisor, uni_disturbance_observer *estimate, double t,
                           const double *y, const double *applied)
{
    uni_supervisor *self = supervisor;
    const bool adapted = self->adapted_in_use;
    double *used_errors = self->errors, *other_errors = used_errors + estimate->dynamics->outputs;
    share_settings(&self->estimate, estimate);
    find_errors(self, estimate, t, y, applied, used_errors);
    find_errors(self, &self->estimate, t, y, applied, other_errors);
    update_evidence(self, adapted ? other_errors : used_errors,
                    adapted ? used_errors : other_errors);

    /* A model that cannot learn from this sample can still control. */
    (void)uni_adapter_update(self->adapter, t, y, applied, NULL);
    uni_model_gather_parameters(uni_adapter_model(self->adapter), self->parameters);
    uni_model_scatter_parameters(adapted ? self->in_use : self->standby, self->parameters);

    if (!uni_disturbance_observer_update(estimate, t, y, applied))
        return false;
    if (!uni_disturbance_observer_update(&self->estimate, t, y, applied)) {
        uni_disturbance_observer_reset(&self->estimate);
        self->evidence = adapted ? self->evidence : 0;
    }
    if (self->estimate.started && (adapted ? self->evidence == 0 : self->evidence >= TAKEOVER)) {
        exchange_parameters(self);
        exchange_estimates(estimate, &self->estimate);
    }
    return true;
}
