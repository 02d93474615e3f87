/* Decentralised PID control, tuned from the model: the baseline for a predictive controller. */
#include "control/workspace.h"

#include <complex.h>
#include <uni/analyse.h>

/* The largest relative error at which a simple model stands for the response. */
static const double MOST_MISFIT = 0.2;
/* The closed loop's time constant is at least so many steps, and this share of the response. */
static const double SHORTEST_STEPS = 2, SHORTEST_SHARE = 0.05;
static const double DERIVATIVE_FILTER = 10; /* the derivative time over that of its filter */

typedef struct pid_loop {
    size_t output; /* or UNI_ALL: the input is not used */
    double gain, integral_time, derivative_time;
    double low, high, fall, rise; /* the input's limits, and those of its move */
    double aim;
    double integral, last_y, slope, u;
    bool is_disturbance;
} pid_loop;

struct uni_pid {
    double dt;
    size_t inputs;
    pid_loop loops[];
};

UNI_OWNABLE(uni_pid);

static void drop_analysis(uni_analysis **analysis)
{
    uni_analysis_free(*analysis);
}

/* The operating point */

/* Its set-point, or the middle or the only edge of its zone; NaN for none, or without a sensor. */
static double aim_of(const uni_controller *controller, size_t output)
{
    const uni_dynamics *dynamics = &controller->loop_model.dynamics;
    const uni_row_setting *zone = &controller->settings[uni_first_zone_row(dynamics) + output];
    if (controller->settings[uni_first_output_row(dynamics) + output].unmeasured)
        return NAN;
    if (!isnan(controller->mpc.reference[output]) || !zone->limited)
        return controller->mpc.reference[output];
    return isinf(zone->low)    ? zone->high
           : isinf(zone->high) ? zone->low
                               : (zone->low + zone->high) / 2;
}

static uni_status analyse_at_aim(uni_analysis **analysis, const uni_controller *controller)
{
    const uni_signals *signals = &controller->model->signals;
    UNI_SCOPED_POOL(pool);
    const char **names = UNI_TAKE(&pool, const char *, signals->outputs + signals->inputs);
    double *values = UNI_TAKE(&pool, double, signals->outputs + signals->inputs);
    UNI_TRY(pool.status);
    size_t count = 0;
    for (size_t i = 0; i < signals->outputs; i++)
        if (!isnan(values[count] = aim_of(controller, i)))
            names[count++] = signals->names[i];
    UNI_REQUIRE(count > 0, "a PID controller needs a measured output with a set-point or a zone");
    for (size_t j = 0; j < signals->inputs; j++)
        if (controller->is_disturbance[j]) {
            values[count] = controller->mpc.disturbances[j * controller->tuning.horizon];
            names[count++] = signals->names[signals->outputs + j];
        }
    return uni_analyse(analysis, controller->model, count, names, values);
}

/* Tuning */

typedef struct tuner {
    const uni_controller *controller;
    const uni_analysis *analysis;
    double *gains, *phases; /* of all pairs, at one frequency */
    double span;            /* the time that the step response takes */
} tuner;

/* Without the input's dead time. */
static uni_status response_at(const tuner *self, double frequency, size_t output, size_t input,
                              double complex *response)
{
    const size_t pair = input * self->controller->model->signals.outputs + output;
    UNI_TRY(uni_analysis_frequency_response(self->analysis, UNI_BAND_MODEL, 1, &frequency,
                                            self->gains, self->phases));
    const double lead = frequency * uni_analysis_dead_time(self->analysis, input);
    *response = self->gains[pair] * cexp(I * (self->phases[pair] + lead));
    return UNI_OK;
}

/* Whether the plant's fastest growing mode, if it has one, is a root of a0 + a1 s + a2 s^2. A loop
 * that does not see it, as that of a cart does not see its pole fall, cannot hold the plant. */
static bool sees_growing_mode(const tuner *self, double a0, double a1, double a2)
{
    if (uni_analysis_stability(self->analysis) != UNI_STABILITY_UNSTABLE)
        return true;
    size_t count;
    const double *poles = uni_analysis_poles(self->analysis, &count);
    const double complex s = poles[0] + I * poles[1];
    return cabs(a0 + s * (a1 + s * a2)) <
           MOST_MISFIT * (fabs(a0) + cabs(s * a1) + cabs(s * s * a2));
}

/* The SIMC rule (Skogestad, 2003), with the hold's half step added to the dead time. */
static void tune_for_lag(const tuner *self, pid_loop *loop, const double *figures)
{
    const double dt = self->controller->model->dt;
    const double delay = figures[UNI_FIRST_ORDER_DEAD_TIME] + dt / 2;
    const double time = fmax(delay, fmax(SHORTEST_STEPS * dt, SHORTEST_SHARE * self->span)) + delay;
    const double lag = figures[UNI_FIRST_ORDER_TIME_CONSTANT];
    loop->gain = 1 / (figures[UNI_FIRST_ORDER_SLOPE] * time);
    loop->integral_time = lag > 0 ? fmin(lag, 4 * time) : 4 * time;
}

/* For 1 / G = a0 + a1 s + a2 s^2, the closed loop gets a triple pole. The gain stays 0 if that is
 * no fit for the response either. */
static uni_status tune_for_second_order(const tuner *self, pid_loop *loop, size_t input)
{
    const double delay =
        uni_analysis_dead_time(self->analysis, input) + self->controller->model->dt / 2;
    const double slow = 1 / self->span, fast = 10 * slow, between = 3 * slow;
    double complex low, high, middle;
    UNI_TRY(response_at(self, slow, loop->output, input, &low));
    UNI_TRY(response_at(self, fast, loop->output, input, &high));
    UNI_TRY(response_at(self, between, loop->output, input, &middle));
    const double a2 = creal(1 / low - 1 / high) / (fast * fast - slow * slow);
    const double a0 = creal(1 / low) + a2 * slow * slow, a1 = cimag(1 / low) / slow;
    const double pole = fmin(fmax(fast, sqrt(fabs(a0 / a2))), 1 / (6 * delay));
    const double gain = 3 * pole * pole * a2 - a0;
    if (!(cabs(middle * (a0 - a2 * between * between + I * a1 * between) - 1) < MOST_MISFIT &&
          gain / a2 > 0 && sees_growing_mode(self, a0, a1, a2)))
        return UNI_OK;
    loop->gain = gain;
    loop->integral_time = gain / (pole * pole * pole * a2);
    loop->derivative_time = fmax((3 * pole * a2 - a1) / gain, 0);
    return UNI_OK;
}

static uni_status tune(const tuner *self, pid_loop *loop, size_t input)
{
    double figures[UNI_FIRST_ORDER_FIGURES];
    UNI_TRY(
        uni_analysis_first_order(self->analysis, loop->output, input, UNI_COUNT(figures), figures));
    if (figures[UNI_FIRST_ORDER_MISFIT] < MOST_MISFIT &&
        sees_growing_mode(self, 1 / figures[UNI_FIRST_ORDER_TIME_CONSTANT], 1, 0))
        tune_for_lag(self, loop, figures);
    else
        UNI_TRY(tune_for_second_order(self, loop, input));
    const uni_signals *signals = &self->controller->model->signals;
    if (loop->gain == 0 || !isfinite(loop->gain) || !(loop->integral_time > 0))
        return UNI_FAIL(
            UNI_ERR_UNSUPPORTED,
            "no tuning rule applies: the response of %s to %s is like neither a lag nor "
            "a mode of second order",
            signals->names[loop->output], signals->names[signals->outputs + input]);
    return UNI_OK;
}

static bool is_paired(const uni_pid *pid, size_t output)
{
    bool paired = false;
    for (size_t j = 0; j < pid->inputs; j++)
        paired |= pid->loops[j].output == output;
    return paired;
}

/* Gives a further output the free input that moves it most, in scales, over the step response.
 * Returns that input, or UNI_ALL if no pair is left. */
static size_t pair_strongest(const tuner *self, uni_pid *pid)
{
    const uni_dynamics *dynamics = &self->controller->loop_model.dynamics;
    const double *scales = self->controller->tuning.response.scales + dynamics->states;
    size_t output = 0, input = UNI_ALL;
    double strongest = 0;
    for (size_t j = 0; j < pid->inputs; j++)
        for (size_t i = 0; i < dynamics->outputs; i++) {
            const double effect =
                self->gains[j * dynamics->outputs + i] * scales[j] / scales[pid->inputs + i];
            if (effect > strongest && pid->loops[j].output == UNI_ALL &&
                !pid->loops[j].is_disturbance && !isnan(aim_of(self->controller, i)) &&
                !is_paired(pid, i)) {
                strongest = effect;
                output = i;
                input = j;
            }
        }
    if (input != UNI_ALL)
        pid->loops[input].output = output;
    return input;
}

static pid_loop idle_loop(const uni_controller *controller, size_t input)
{
    const uni_row_setting *range = &controller->settings[input];
    const uni_row_setting *move = range + controller->model->signals.inputs;
    const double u = controller->mpc.knows_input ? controller->mpc.applied[input]
                                                 : uni_clamp(0, range->low, range->high);
    return (pid_loop){.output = UNI_ALL,
                      .low = range->low,
                      .high = range->high,
                      .fall = move->low,
                      .rise = move->high,
                      .integral = u,
                      .last_y = NAN,
                      .u = u,
                      .is_disturbance = controller->is_disturbance[input]};
}

static uni_status create(uni_pid **pid, const uni_controller *controller)
{
    const uni_dynamics *dynamics = &controller->loop_model.dynamics;
    const size_t pairs = dynamics->outputs * dynamics->inputs;
    __attribute__((cleanup(drop_analysis))) uni_analysis *analysis = NULL;
    UNI_TRY(analyse_at_aim(&analysis, controller));
    UNI_SCOPED_POOL(pool);
    const tuner self = {controller, analysis, UNI_TAKE(&pool, double, pairs),
                        UNI_TAKE(&pool, double, pairs),
                        (double)controller->tuning.response.horizon * dynamics->dt};
    UNI_TRY(pool.status);
    UNI_OWNED(uni_pid) made = uni_allocate(1, sizeof *made + dynamics->inputs * sizeof(pid_loop));
    if (!made)
        return UNI_ERR_MEMORY;
    made->dt = dynamics->dt;
    made->inputs = dynamics->inputs;
    for (size_t j = 0; j < made->inputs; j++)
        made->loops[j] = idle_loop(controller, j);

    UNI_TRY(response_at(&self, 1 / self.span, 0, 0, &(double complex){0}));
    size_t loops = 0;
    while (pair_strongest(&self, made) != UNI_ALL)
        loops++;
    UNI_REQUIRE(loops > 0, "no input moves an output that has a set-point or a zone");
    for (size_t j = 0; j < made->inputs; j++) {
        pid_loop *loop = &made->loops[j];
        if (loop->output == UNI_ALL)
            continue;
        UNI_TRY(tune(&self, loop, j));
        loop->aim = aim_of(controller, loop->output);
    }
    *pid = UNI_MOVE(made);
    return UNI_OK;
}

uni_status uni_pid_create(uni_pid **pid, const uni_controller *controller)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(pid);
    UNI_REQUIRE_GIVEN(controller);
    return UNI_KEEPING_LAST_ERROR(create(pid, controller));
}

void uni_pid_free(uni_pid *pid)
{
    uni_release(pid);
}

size_t uni_pid_tuning(const uni_pid *pid, size_t input, double *gain, double *integral_time,
                      double *derivative_time)
{
    if (!pid || input >= pid->inputs || pid->loops[input].output == UNI_ALL)
        return UNI_ALL;
    const pid_loop *loop = &pid->loops[input];
    if (gain)
        *gain = loop->gain;
    if (integral_time)
        *integral_time = loop->integral_time;
    if (derivative_time)
        *derivative_time = loop->derivative_time;
    return loop->output;
}

/* The loop */

/* The derivative acts on the filtered measurement alone. Against wind-up, the integral tracks the
 * input that was applied (back-calculation). */
static void step_loop(pid_loop *loop, double dt, double y)
{
    if (!isnan(loop->last_y))
        loop->slope += (y - loop->last_y - dt * loop->slope) /
                       (dt + loop->derivative_time / DERIVATIVE_FILTER);
    loop->last_y = y;
    const double error = loop->aim - y, share = dt / loop->integral_time;
    loop->integral += loop->gain * share * error;
    const double wanted =
        loop->integral + loop->gain * (error - loop->derivative_time * loop->slope);
    loop->u = uni_clamp(uni_clamp(wanted, loop->u + loop->fall, loop->u + loop->rise), loop->low,
                        loop->high);
    loop->integral += share / (1 + share) * (loop->u - wanted);
}

uni_status uni_pid_step(uni_pid *pid, const double *setpoint, const double *y, double *u)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(pid);
    UNI_REQUIRE_GIVEN(y);
    UNI_REQUIRE_GIVEN(u);
    for (size_t j = 0; j < pid->inputs; j++) {
        pid_loop *loop = &pid->loops[j];
        if (loop->output != UNI_ALL && setpoint && isfinite(setpoint[loop->output]))
            loop->aim = setpoint[loop->output];
        if (loop->output != UNI_ALL && isfinite(y[loop->output]))
            step_loop(loop, pid->dt, y[loop->output]);
        if (!loop->is_disturbance)
            u[j] = loop->u;
    }
    return UNI_OK;
}
