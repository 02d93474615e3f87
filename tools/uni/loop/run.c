/* Measure, solve, step the plant. */
#include "loop/loop.h"

#include "base/clock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Box and Muller's transform. */
static double normal(unsigned short seed[3])
{
    const double radius = sqrt(-2 * log(1 - erand48(seed)));
    return radius * cos(2 * M_PI * erand48(seed));
}

static void count_alerts(loop *closed, arena *memory, size_t row, unsigned alerts)
{
    for (unsigned kind = 0; kind < ALERT_KINDS; kind++) {
        alert_count *count = &closed->alerts[kind];
        if (!(alerts >> kind & 1))
            continue;
        if (count->steps++ == 0) {
            count->first = row;
            count->message = arena_printf(
                memory, "%s", uni_controller_explain(closed->control.controller, 1U << kind));
        }
        count->last = row;
    }
}

static const double *disturbance_at(const loop *closed, size_t input, size_t row)
{
    return closed->schedule + closed->wires[closed->control.outputs + input] * loop_span(closed) +
           row;
}

/* Shows the controller this row and so many after it, and it holds the last. */
static bool look_ahead(loop *closed, size_t row, size_t preview)
{
    const tuned *control = &closed->control;
    const size_t horizon = uni_controller_horizon(control->controller);
    const size_t ahead = preview < horizon ? preview : horizon;
    for (size_t j = 0; j < control->inputs; j++)
        if (closed->given[j])
            TRY_UNI(uni_controller_set_disturbance(control->controller, j, ahead + 1,
                                                   disturbance_at(closed, j, row)));
    TRY_UNI(uni_controller_set_reference(control->controller, ahead > 0 ? ahead : 1,
                                         closed->reference + (row + (ahead > 0)) * control->outputs,
                                         control->outputs));
    return true;
}

/* A controller that fails later on still gives a safe input, and the run shows what came of it. */
static bool solve(loop *closed, arena *memory, size_t row, const double *y, double *u)
{
    uni_controller *controller = closed->control.controller;
    unsigned alerts = 0;
    const double started = uni_seconds();
    TRY(look_ahead(closed, row, closed->preview));
    const uni_status status = uni_controller_step(controller, closed->t[row], y, u, &alerts);
    closed->seconds[row] = uni_seconds() - started;
    TRY_UNI(row == 0 ? status : UNI_OK);
    closed->iterations += uni_controller_iterations(controller);
    count_alerts(closed, memory, row, alerts);
    return true;
}

/* The plant's inputs in a row: as scheduled, but for those that u chooses. */
static void apply(const loop *closed, size_t row, const double *u, double *applied)
{
    for (size_t j = 0; j < closed->plant.input_count; j++)
        applied[j] = closed->schedule[j * loop_span(closed) + row];
    for (size_t j = 0; u && j < closed->control.inputs; j++)
        if (!closed->given[j])
            applied[closed->wires[closed->control.outputs + j]] = u[j];
}

static const double *measure(const loop *closed, const course *taken, size_t row,
                             unsigned short seed[3])
{
    const tuned *control = &closed->control;
    double *y = taken->measured + row * control->outputs;
    for (size_t i = 0; i < control->outputs; i++)
        y[i] = !control->measured[i]
                   ? NAN
                   : strided_at(loop_path(closed, taken, i), row) +
                         (control->noise[i] > 0 ? control->noise[i] * normal(seed) : 0);
    return y;
}

/* Under the PID controller if there is one. Both get the same noise. */
static bool take_course(loop *closed, invocation *call, uni_pid *pid, course *taken)
{
    arena *memory = &call->memory;
    const tuned *control = &closed->control;
    const size_t signals = closed->plant.signal_count, inputs = closed->plant.input_count;
    const size_t steps = closed->steps;
    const uint64_t number = option_count(call, "seed", 1);
    unsigned short seed[3] = {number >> 32, number >> 16, number};
    double *u = TAKE(memory, double, control->inputs);
    *taken = (course){arena_take(memory, steps + 1, signals * sizeof(double)),
                      arena_take(memory, steps + 1, inputs * sizeof(double)),
                      arena_take(memory, steps + 1, control->outputs * sizeof(double))};
    apply(closed, 0, control->input, taken->applied);
    TRY(plant_start(&closed->plant, call, taken->applied, taken->signals));
    for (size_t row = 0; row < steps; row++) {
        const double *y = measure(closed, taken, row, seed);
        double *applied = taken->applied + row * inputs;
        if (pid)
            TRY_UNI(uni_pid_step(pid, closed->reference + row * control->outputs, y, u));
        else
            TRY(solve(closed, memory, row, y, u));
        apply(closed, row, u, applied);
        REQUIRE(plant_step(&closed->plant, closed->t[row], applied,
                           taken->signals + (row + 1) * signals) == UNI_OK,
                "the plant failed in step %zu: %s", row + 1, uni_last_error());
    }
    measure(closed, taken, steps, seed);
    double *last = taken->applied + steps * inputs;
    memcpy(last, last - inputs, inputs * sizeof *last);
    return true;
}

bool loop_run(loop *closed, invocation *call)
{
    arena *memory = &call->memory;
    closed->seconds = TAKE(memory, double, closed->steps);
    TRY(take_course(closed, call, NULL, &closed->run));
    if (option_given(call, "no-baseline"))
        return true;
    /* The baseline has the same start, and is tuned where the loop is to end. */
    TRY_UNI(uni_controller_reset(closed->control.controller, closed->control.input));
    TRY(look_ahead(closed, closed->steps, 0));
    if (uni_pid_create(&closed->pid, closed->control.controller) != UNI_OK)
        closed->no_baseline = arena_printf(memory, "%s", uni_last_error());
    else if (!take_course(closed, call, closed->pid, &closed->baseline))
        closed->no_baseline = "the plant failed under it";
    return true;
}
