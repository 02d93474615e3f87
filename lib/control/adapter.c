/* Recursive Gauss-Newton on a model's prediction errors.
 *
 * The adapter predicts with a state of its own, and carries that state's derivative with respect to
 * the parameters through every step and correction. So histories, moving-average terms and latent
 * states all learn in the same way. */
#include "control/loop_model.h"
#include "control/remainder.h"
#include "control/rls.h"
#include "model/stepper.h"

#include <uni/adapt.h>

enum {
    MOST_WEIGHTS = 4096,
    SENSITIVITY_STEPS = 30,
    SETTLING_STEPS = 20 /* that the observer gets to find latent states, before any update */
};

/* How far an approximator's scaled values may be off, as a standard deviation. */
static const double LARGEST_ERROR = 0.2;
/* A load is likelier than a change of gain, and a loop at its set-point cannot tell them apart. So
 * a slope of a model from a log may be off by only this share of what a constant term may. */
static const double SLOPE_SHARE = 0.05;
static const double MOST_SENSITIVITY = 1e3; /* an unstable plant's is unbounded */

struct uni_adapter {
    uni_pool pool;
    uni_model *model;
    uni_observer *observer; /* for latent states only */
    uni_frame frames[UNI_ROLE_COUNT];
    uni_rls rls;
    size_t *adapted; /* the parameter that each adapted weight is */
    size_t samples;  /* of this run */
    size_t settled;  /* the samples after which the state is accurate enough to learn from */
    double *parameters, *x, *next_x, *y, *slopes;
    double *x_tangent, *next_tangent, *y_tangent; /* variables x parameters, by rows */
};
UNI_OWNABLE(uni_adapter);

/* Runs a program on x and y into `values` and, unless that is NULL, their tangents into `tangent`.
 */
static uni_status run(uni_adapter *adapter, uni_role role, double t, const double *u,
                      double *values, double *tangent)
{
    uni_frame *frame = &adapter->frames[role];
    const uni_program *program = frame->program;
    *frame->time = t;
    uni_copy(program->states, adapter->x, frame->state);
    uni_copy(program->inputs, u, frame->input);
    uni_copy(program->inputs, u, frame->next_input);
    uni_copy(program->outputs, adapter->y, frame->measured);
    uni_tangent directions = {.directions = adapter->model->parameter_count,
                              .parameters = true,
                              .state = adapter->x_tangent,
                              .measured = role == UNI_ROLE_CORRECT ? adapter->y_tangent : NULL};
    directions.results = tangent;
    UNI_TRY(tangent ? uni_frame_tangent(frame, &directions) : uni_frame_run(frame));
    if (!uni_all_finite(program->result_count, frame->results))
        return UNI_FAIL(UNI_ERR_DIVERGED,
                        "at t = %g the model's prediction is not finite; check the measurements",
                        t);
    uni_copy(program->result_count, frame->results, values);
    return UNI_OK;
}

static uni_status advance(uni_adapter *adapter, uni_role role, double t, const double *u)
{
    double *next = adapter->next_tangent;
    UNI_TRY(run(adapter, role, t, u, adapter->x, next));
    adapter->next_tangent = adapter->x_tangent;
    adapter->x_tangent = next;
    return UNI_OK;
}

static uni_status copy_model(uni_adapter *adapter, const uni_model *source)
{
    UNI_REQUIRE(source->dt > 0, "a backward model cannot adapt; use the forward one");
    UNI_TRY(uni_model_copy(&adapter->model, source));
    uni_model *model = adapter->model;
    if (model->backward) {
        uni_model_free(UNI_MOVE(model->backward));
        model->why_forward_only = "it was updated online, which a backward network cannot follow";
    }
    return model->parameter_count == 0 ? uni_add_remainder(model) : UNI_OK;
}

/* For each parameter, the largest derivative of an output, over half its range, in a free run from
 * the middle of the region. A run that fails tells what it has found so far. */
static void measure_sensitivity(uni_adapter *adapter, double *u, double *sensitivity)
{
    const uni_model *model = adapter->model;
    const uni_signals *signals = &model->signals;
    const size_t all = model->parameter_count;
    const double t = uni_signals_middle(signals, adapter->y, u);
    bool running =
        run(adapter, uni_resting_start(adapter->model), t, u, adapter->x, NULL) == UNI_OK;
    for (size_t k = 0; running && k < SENSITIVITY_STEPS; k++) {
        running = advance(adapter, UNI_ROLE_STEP, t, u) == UNI_OK &&
                  run(adapter, UNI_ROLE_OUTPUT, t, u, adapter->y, adapter->y_tangent) == UNI_OK;
        for (size_t i = 0; running && i < signals->outputs * all; i++)
            sensitivity[i % all] =
                fmax(sensitivity[i % all],
                     fabs(adapter->y_tangent[i]) / uni_scale_of(signals->ranges[i / all]));
    }
}

/* Lists the read-outs' weights that are not frozen, with bounds on their variances. Lags and
 * latent states have no physical size, and a slow plant depends on the last digits of their
 * weights: so those may move only as far as the sensitivity to their row's constant term allows. */
static size_t list_weights(const uni_model *model, const double *sensitivity, size_t *adapted,
                           double *max_variances)
{
    size_t count = 0, offset = 0;
    for (size_t i = 0; i < 2 * model->member_count; i++) {
        const uni_scheme *member = &model->members[i / 2];
        const uni_approximator *next = i % 2 == 0 ? member->dynamics : member->output_map;
        const bool sensitive = member->order > 0 || uni_scheme_is_difference_equation(member);
        if (!next)
            continue;
        for (size_t j = next->inner_count; j < next->parameter_count; j++) {
            const size_t constant = j + next->basis - 1 - (j - next->inner_count) % next->basis;
            const double deviation =
                LARGEST_ERROR /
                (sensitive ? uni_clamp(sensitivity[offset + constant], 1, MOST_SENSITIVITY) : 1);
            adapted[count] = offset + j;
            max_variances[count] = deviation * deviation / (double)next->basis *
                                   (sensitive && j != constant ? SLOPE_SHARE * SLOPE_SHARE : 1);
            count += !next->frozen[j];
        }
        offset += next->parameter_count;
    }
    return count;
}

static uni_status choose_weights(uni_adapter *adapter)
{
    const uni_model *model = adapter->model;
    UNI_SCOPED_POOL(pool);
    double *u = UNI_TAKE(&pool, double, model->signals.inputs);
    double *sensitivity = UNI_TAKE(&pool, double, model->parameter_count);
    double *max_variances = UNI_TAKE(&pool, double, model->parameter_count);
    UNI_TRY(pool.status);
    measure_sensitivity(adapter, u, sensitivity);
    const size_t count = list_weights(model, sensitivity, adapter->adapted, max_variances);
    UNI_REQUIRE(count <= MOST_WEIGHTS,
                "the model has %zu read-out weights, and at most %d can adapt; use a smaller one",
                count, MOST_WEIGHTS);
    return uni_rls_init(&adapter->rls, &adapter->pool, count, max_variances,
                        model->signals.outputs);
}

static uni_status prepare(uni_adapter *adapter)
{
    const uni_model *model = adapter->model;
    const size_t all = model->parameter_count, outputs = model->signals.outputs;
    uni_pool *pool = &adapter->pool;
    adapter->adapted = UNI_TAKE(pool, size_t, all);
    adapter->slopes = UNI_TAKE(pool, double, all);
    for (uni_role role = 0; role < UNI_ROLE_COUNT; role++) {
        const bool starts = role == UNI_ROLE_START || role == UNI_ROLE_SEED;
        UNI_TRY(uni_frame_init(&adapter->frames[role], pool, &model->programs[role], 1,
                               (uni_frame_needs){starts ? 0 : all, !starts, false}));
        *adapter->frames[role].step = model->dt;
    }
    adapter->parameters = UNI_TAKE(pool, double, all);
    adapter->x = UNI_TAKE(pool, double, model->states);
    adapter->next_x = UNI_TAKE(pool, double, model->states);
    adapter->y = UNI_TAKE(pool, double, outputs);
    adapter->x_tangent = UNI_TAKE(pool, double, (model->states * all));
    adapter->next_tangent = UNI_TAKE(pool, double, (model->states * all));
    adapter->y_tangent = UNI_TAKE(pool, double, (outputs * all));
    UNI_TRY(pool->status);
    uni_model_gather_parameters(model, adapter->parameters);
    UNI_TRY(choose_weights(adapter));
    return uni_model_has_latent_states(model) ? uni_loop_observer_create(&adapter->observer, model)
                                              : UNI_OK;
}

static uni_status create(uni_adapter **adapter, const uni_model *model)
{
    UNI_OWNED(uni_adapter) made = uni_allocate(1, sizeof *made);
    if (!made)
        return UNI_ERR_MEMORY;
    UNI_TRY(copy_model(made, model));
    UNI_TRY(prepare(made));
    *adapter = UNI_MOVE(made);
    return UNI_OK;
}

uni_status uni_adapter_create(uni_adapter **adapter, const uni_model *model)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(adapter);
    UNI_REQUIRE_GIVEN(model);
    return UNI_KEEPING_LAST_ERROR(create(adapter, model));
}

void uni_adapter_free(uni_adapter *adapter)
{
    if (!adapter)
        return;
    uni_observer_free(adapter->observer);
    uni_model_free(adapter->model);
    uni_pool_free(&adapter->pool);
    uni_release(adapter);
}

const uni_model *uni_adapter_model(const uni_adapter *adapter)
{
    return adapter ? adapter->model : NULL;
}

uni_status uni_adapter_set_forgetting(uni_adapter *adapter, double factor)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(adapter);
    UNI_REQUIRE(factor >= 0.9 && factor <= 1,
                "the forgetting factor is %g; it must be between 0.9 and 1", factor);
    adapter->rls.forgetting = factor;
    return UNI_OK;
}

void uni_adapter_restart(uni_adapter *adapter)
{
    UNI_MASK_TRAPS();
    if (!adapter)
        return;
    adapter->samples = 0;
    if (adapter->observer)
        uni_observer_reset(adapter->observer);
}

static const double *slopes_in(uni_adapter *adapter, const double *tangents, size_t variable)
{
    const double *row = tangents + variable * adapter->model->parameter_count;
    for (size_t i = 0; i < adapter->rls.count; i++)
        adapter->slopes[i] = row[adapter->adapted[i]];
    return adapter->slopes;
}

/* Moves the weights, and the predictions with them. */
static void learn(uni_adapter *adapter, const double *y)
{
    uni_rls *rls = &adapter->rls;
    const size_t count = rls->count, outputs = adapter->model->signals.outputs;
    for (size_t i = 0; i < outputs; i++) {
        uni_copy(count, slopes_in(adapter, adapter->y_tangent, i), rls->channels[i].slopes);
        rls->channels[i].error = y[i] - adapter->y[i];
    }
    uni_rls_update(rls);
    if (!uni_all_finite(count, rls->change))
        return;
    for (size_t i = 0; i < count; i++)
        adapter->parameters[adapter->adapted[i]] += rls->change[i];
    uni_model_scatter_parameters(adapter->model, adapter->parameters);
    for (size_t i = 0; i < adapter->model->states; i++)
        adapter->x[i] += uni_dot(count, slopes_in(adapter, adapter->x_tangent, i), rls->change);
    for (size_t i = 0; i < outputs; i++)
        adapter->y[i] += uni_dot(count, rls->channels[i].slopes, rls->change);
}

/* A measured output no longer depends on the parameters; a missing one keeps its prediction.
 * Members with latent states are not corrected. */
static uni_status correct(uni_adapter *adapter, double t, const double *y, const double *u)
{
    const uni_model *model = adapter->model;
    const size_t all = model->parameter_count;
    for (size_t i = 0; i < model->signals.outputs; i++)
        if (!isnan(y[i])) {
            adapter->y[i] = y[i];
            uni_fill(all, 0, adapter->y_tangent + i * all);
        }
    if (!adapter->observer)
        return advance(adapter, UNI_ROLE_CORRECT, t, u);

    bool has_run = false;
    for (size_t m = 0, first = 0; m < model->member_count; m++) {
        const size_t states = uni_scheme_states(&model->members[m]);
        if (model->members[m].order == 0) {
            if (!has_run)
                UNI_TRY(
                    run(adapter, UNI_ROLE_CORRECT, t, u, adapter->next_x, adapter->next_tangent));
            has_run = true;
            uni_copy(states, adapter->next_x + first, adapter->x + first);
            uni_copy(states * all, adapter->next_tangent + first * all,
                     adapter->x_tangent + first * all);
        }
        first += states;
    }
    return UNI_OK;
}

/* The observer only starts latent states. From then on they move with the weights alone, since any
 * other correction would invalidate their derivatives. */
static uni_status follow_observer(uni_adapter *adapter, double t, const double *y, const double *u)
{
    const uni_model *model = adapter->model;
    if (!adapter->observer || adapter->samples >= adapter->settled)
        return UNI_OK;
    UNI_TRY(uni_loop_observer_update(adapter->observer, t, y, u));
    uni_copy(model->states, uni_observer_state(adapter->observer), adapter->x);
    uni_fill(model->states * model->parameter_count, 0, adapter->x_tangent);
    return UNI_OK;
}

/* Outputs that are missing at the start begin in the middle of their ranges. */
static uni_status start(uni_adapter *adapter, double t, const double *y, const double *u)
{
    const uni_model *model = adapter->model;
    adapter->settled = adapter->observer ? SETTLING_STEPS : 1;
    for (size_t i = 0; i < model->member_count; i++)
        adapter->settled = uni_max(adapter->settled, 1 + uni_scheme_memory(&model->members[i]));
    for (size_t i = 0; i < model->signals.outputs; i++) {
        adapter->y[i] = isnan(y[i]) ? uni_middle_of(model->signals.ranges[i]) : y[i];
        adapter->settled = uni_max(adapter->settled, isnan(y[i]) ? SETTLING_STEPS : 0);
        adapter->rls.channels[i].last_error = NAN;
    }
    uni_fill(model->states * model->parameter_count, 0, adapter->x_tangent);
    return run(adapter, uni_resting_start(adapter->model), t, u, adapter->x, NULL);
}

static uni_status update(uni_adapter *adapter, double t, const double *y, const double *u,
                         double *error)
{
    const size_t outputs = adapter->model->signals.outputs;
    if (adapter->samples == 0) {
        UNI_TRY(start(adapter, t, y, u));
    } else {
        UNI_TRY(advance(adapter, UNI_ROLE_STEP, t - adapter->model->dt, u));
        UNI_TRY(run(adapter, UNI_ROLE_OUTPUT, t, u, adapter->y, adapter->y_tangent));
        for (size_t i = 0; error && i < outputs; i++)
            error[i] = y[i] - adapter->y[i];
        if (adapter->samples >= adapter->settled)
            learn(adapter, y);
        UNI_TRY(correct(adapter, t, y, u));
    }
    return follow_observer(adapter, t, y, u);
}

uni_status uni_adapter_update(uni_adapter *adapter, double t, const double *y,
                              const double *applied, double *error)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(adapter);
    UNI_REQUIRE_GIVEN(y);
    const uni_signals *signals = &adapter->model->signals;
    uni_status status = uni_check_inputs(adapter->model, applied);
    for (size_t i = 0; i < signals->outputs; i++)
        if (isinf(y[i]))
            status = UNI_FAIL(UNI_ERR_ARGUMENT,
                              "the measurement of '%s' is %g; mark a missing one with NaN",
                              signals->names[i], y[i]);
    if (error)
        uni_fill(signals->outputs, NAN, error);
    if (status == UNI_OK)
        status = update(adapter, t, y, applied, error);
    adapter->samples++;
    if (status != UNI_OK)
        uni_adapter_restart(adapter);
    return status;
}
