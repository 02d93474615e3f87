/* How a closed loop did: its errors, its inputs, its limits, its solves and its alerts. */
#include "loop/loop.h"

#include <math.h>
#include <stdlib.h>

/* A loop ends away from its aim if, in the last tenth of its rows, it is off on average by this
 * share of half the output's range, and by so many deviations of the noise. */
static const double AWAY_SHARE = 0.05, AWAY_DEVIATIONS = 3;

/* The distance from the set-point, or else from the zone; NaN without either. */
static double error_at(const loop *closed, const course *taken, size_t output, size_t row)
{
    const double wanted = closed->reference[row * closed->control.outputs + output];
    const double y = strided_at(loop_path(closed, taken, output), row);
    const variable *zone = &closed->control.zones[output];
    if (!isnan(wanted) || !zone->name)
        return fabs(y - wanted);
    return fabs(y - fmin(fmax(y, zone->low), zone->high));
}

/* The first row is given, so it counts in no error and no violation. */
static json_t *report_errors(const loop *closed, const invocation *call, const course *taken,
                             const char *indent)
{
    const tuned *control = &closed->control;
    json_t *errors = json_object();
    for (size_t i = 0; i < control->outputs; i++) {
        double squares = 0, sum = 0, worst = 0, last = NAN, count = 0;
        for (size_t row = 1; row <= closed->steps; row++) {
            const double error = error_at(closed, taken, i, row);
            if (isnan(error))
                continue;
            last = error;
            worst = fmax(worst, error);
            squares += error * error;
            sum += error;
            count++;
        }
        if (count == 0)
            continue;
        const double rms = sqrt(squares / count), iae = sum * uni_model_dt(control->model);
        say(call, "%sError of %s: rms %.3g, worst %.3g, final %.3g, integrated %.3g\n", indent,
            control->names[i], rms, worst, last, iae);
        summary_set(errors, control->names[i],
                    json_pack("{s:o, s:o, s:o, s:o}", "rms", summary_number(rms), "worst",
                              summary_number(worst), "final", summary_number(last), "iae",
                              summary_number(iae)));
    }
    return errors;
}

static json_t *report_violations(const loop *closed, const invocation *call, const course *taken,
                                 const char *indent)
{
    json_t *violations = json_object();
    for (size_t i = 0; i < closed->control.outputs + closed->control.inputs; i++) {
        const variable *limit = &closed->control.limits[i];
        if (!limit->name)
            continue;
        double worst = 0;
        json_int_t rows = 0;
        for (size_t row = 1; row <= closed->steps; row++) {
            const double value = strided_at(loop_path(closed, taken, i), row);
            const double excess = fmax(value - limit->high, limit->low - value);
            rows += excess > 0;
            worst = fmax(worst, excess);
        }
        if (rows)
            say(call, "%sLimit of %s: passed in %lld rows, by %.3g at most\n", indent, limit->name,
                rows, worst);
        else
            say(call, "%sLimit of %s: kept\n", indent, limit->name);
        summary_set(violations, limit->name,
                    json_pack("{s:I, s:o}", "rows", rows, "worst", summary_number(worst)));
    }
    return violations;
}

/* Adds "errors", "travel", "violations" and, with prices, "input_cost". */
static void report_course(json_t *summary, const loop *closed, const invocation *call,
                          const course *taken, const char *indent)
{
    const tuned *control = &closed->control;
    json_object_set_new(summary, "errors", report_errors(closed, call, taken, indent));
    json_t *travels = json_object();
    double cost = 0;
    for (size_t j = 0; j < control->inputs; j++) {
        if (closed->given[j])
            continue;
        const strided u = loop_path(closed, taken, control->outputs + j);
        double travel = control->input ? fabs(strided_at(u, 0) - control->input[j]) : 0;
        for (size_t row = 0; row < closed->steps; row++) {
            travel += fabs(strided_at(u, row + 1) - strided_at(u, row));
            cost += isnan(control->prices[j]) ? 0 : control->prices[j] * strided_at(u, row);
        }
        say(call, "%sTravel of %s: %.3g\n", indent, control->names[control->outputs + j], travel);
        summary_set(travels, control->names[control->outputs + j], summary_number(travel));
    }
    json_object_set_new(summary, "travel", travels);
    if (option_given(call, "price")) {
        say(call, "%sCost of the inputs: %.4g\n", indent, cost);
        json_object_set_new(summary, "input_cost", summary_number(cost));
    }
    json_object_set_new(summary, "violations", report_violations(closed, call, taken, indent));
}

static json_t *report_baseline(const loop *closed, const invocation *call)
{
    const tuned *control = &closed->control;
    if (closed->no_baseline) {
        say(call, "No PID baseline: %s\n", closed->no_baseline);
        return json_pack("{s:o}", "reason", summary_text(closed->no_baseline));
    }
    json_t *loops = json_object();
    say(call, "Baseline, a PID controller tuned from the model:\n");
    for (size_t j = 0; j < control->inputs; j++) {
        double gain, integral, derivative;
        const size_t output = uni_pid_tuning(closed->pid, j, &gain, &integral, &derivative);
        if (output == UNI_ALL)
            continue;
        const char *input = control->names[control->outputs + j];
        say(call, "  %s from %s: gain %.3g, integral time %.3g, derivative time %.3g\n", input,
            control->names[output], gain, integral, derivative);
        summary_set(loops, input,
                    json_pack("{s:o, s:o, s:o, s:o}", "output",
                              summary_text(control->names[output]), "gain", summary_number(gain),
                              "integral_time", summary_number(integral), "derivative_time",
                              summary_number(derivative)));
    }
    json_t *baseline = json_pack("{s:o}", "loops", loops);
    report_course(baseline, closed, call, &closed->baseline, "  ");
    return baseline;
}

static int by_value(const void *first, const void *second)
{
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static json_t *report_times(loop *closed, const invocation *call)
{
    const size_t steps = closed->steps;
    double mean = 0;
    for (size_t row = 0; row < steps; row++)
        mean += closed->seconds[row] / (double)steps;
    qsort(closed->seconds, steps, sizeof(double), by_value);
    const double median = closed->seconds[steps / 2], worst = closed->seconds[steps - 1];
    say(call, "Solves over %zu steps ahead: median %.0f us, worst %.0f us, %.1f iterations each\n",
        uni_controller_horizon(closed->control.controller), 1e6 * median, 1e6 * worst,
        (double)closed->iterations / (double)steps);
    return json_pack("{s:f, s:f, s:f}", "mean", mean, "median", median, "worst", worst);
}

/* A set-point can seem out of reach while the mismatch is still being found. */
static json_t *report_alerts(const loop *closed)
{
    static const char *const keys[ALERT_KINDS] = {
        "measurement", "setpoint_outside", "unreachable", "state_outside",
        "limit",       "unconverged",      "failed",      "stalled"};
    json_t *alerts = json_object();
    for (unsigned kind = 0; kind < ALERT_KINDS; kind++) {
        const alert_count *count = &closed->alerts[kind];
        const bool passed = 1U << kind == UNI_ALERT_UNREACHABLE &&
                            count->last + 1 < closed->steps && 4 * count->steps < closed->steps;
        if (count->steps == 0 || passed)
            continue;
        notice("in %zu of %zu steps, first at t = %g: %s", count->steps, closed->steps,
               closed->t[count->first], count->message);
        json_object_set_new(alerts, keys[kind],
                            json_pack("{s:I, s:o}", "steps", (json_int_t)count->steps, "message",
                                      summary_text(count->message)));
    }
    return alerts;
}

/* Only of an aim that stood still in those rows. */
static bool ends_away(const loop *closed, size_t output)
{
    const tuned *control = &closed->control;
    const size_t first = closed->steps - closed->steps / 10;
    const double *wanted = closed->reference + output;
    const double last = wanted[closed->steps * control->outputs];
    double mean = 0, low, high;
    for (size_t row = first; row <= closed->steps; row++) {
        if (fabs(wanted[row * control->outputs] - last) > 0)
            return false;
        mean += error_at(closed, &closed->run, output, row) / (double)(closed->steps + 1 - first);
    }
    (void)uni_model_output_range(control->model, output, &low, &high);
    const double scale = isfinite(high - low) && high > low ? (high - low) / 2 : 1;
    return mean > fmax(AWAY_SHARE * scale, AWAY_DEVIATIONS * control->noise[output]);
}

static void report_ending(const loop *closed, arena *memory, json_t *alerts)
{
    for (size_t i = 0; i < closed->control.outputs; i++) {
        if (!ends_away(closed, i))
            continue;
        const double wanted = closed->reference[closed->steps * closed->control.outputs + i];
        const char *message = arena_printf(
            memory, "the loop ends with %s = %g, away from its %s", closed->control.names[i],
            strided_at(loop_path(closed, &closed->run, i), closed->steps),
            isnan(wanted) ? "zone" : arena_printf(memory, "set-point of %g", wanted));
        notice("%s", message);
        if (!json_object_get(alerts, "ends_away"))
            json_object_set_new(
                alerts, "ends_away",
                json_pack("{s:i, s:o}", "steps", 1, "message", summary_text(message)));
    }
}

/* Whether there was anything to see ahead. */
static bool schedule_varies(const loop *closed)
{
    const size_t outputs = closed->control.outputs, span = loop_span(closed);
    bool varies = false;
    for (size_t i = outputs; i < outputs * (closed->steps + 1); i++)
        varies |= fabs(closed->reference[i] - closed->reference[i - outputs]) > 0;
    for (size_t j = 0; j < closed->control.inputs; j++) {
        const double *values = closed->schedule + closed->wires[outputs + j] * span;
        for (size_t row = 1; closed->given[j] && row <= closed->steps; row++)
            varies |= values[row] != values[row - 1];
    }
    return varies;
}

json_t *loop_summarise(loop *closed, invocation *call)
{
    const size_t horizon = uni_controller_horizon(closed->control.controller);
    const size_t preview = closed->preview < horizon ? closed->preview : horizon;
    json_t *summary = json_pack("{s:I, s:I, s:I, s:I}", "steps", (json_int_t)closed->steps,
                                "horizon", (json_int_t)horizon, "preview", (json_int_t)preview,
                                "iterations", (json_int_t)closed->iterations);
    report_course(summary, closed, call, &closed->run, "");
    json_object_set_new(summary, "solve_seconds", report_times(closed, call));
    if (!option_given(call, "preview") && schedule_varies(closed))
        say(call,
            "The controller saw set-points and loads %zu steps ahead; --preview 0 hides them\n",
            preview);
    if (!option_given(call, "no-baseline"))
        json_object_set_new(summary, "pid", report_baseline(closed, call));
    json_t *alerts = report_alerts(closed);
    report_ending(closed, &call->memory, alerts);
    json_object_set_new(summary, "alerts", alerts);
    return summary;
}
