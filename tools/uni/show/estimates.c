#include "show/estimates.h"

#include "show/description.h"

#include <math.h>
#include <string.h>

enum {
    MOST_CORRELATED = 10, /* with more constants, only --json has their correlations */
    MOST_SHOWN_RUNS = 8
};

static double figure_of(const uni_estimates *estimates, uni_estimates_figure figure)
{
    return uni_estimates_get_figure(estimates, figure);
}

/* Down to the second digit of its error. */
static int digits_of(double value, double error)
{
    const double digits = 2 + floor(log10(fabs(value))) - floor(log10(error));
    return (int)fmin(fmax(isfinite(digits) ? digits : 4, fmax(3, 1 + log10(fabs(value) + 1))), 10);
}

void say_constants(const invocation *call, const uni_estimates *estimates)
{
    const size_t count = uni_estimates_count(estimates);
    const bool correlated = count > 1 && count <= MOST_CORRELATED;
    int width = (int)strlen("constant");
    for (size_t j = 0; j < count; j++)
        width = (int)fmax(width, (double)strlen(uni_estimates_name(estimates, j)));
    if (count > 0)
        say(call, "%-*s %13s %15s%s\n", width, "constant", "estimate", "standard error",
            correlated ? "   correlations" : "");
    for (size_t j = 0; j < count; j++) {
        const double value = uni_estimates_value(estimates, j),
                     error = uni_estimates_standard_error(estimates, j);
        say(call, "%-*s %13.*g", width, uni_estimates_name(estimates, j), digits_of(value, error),
            value);
        if (isfinite(error))
            say(call, " %15.*g", error < 100 ? 2 : 6, error < 100 ? error : round(error));
        else
            say(call, " %15s", "unknown");
        for (size_t i = 0; correlated && i <= j; i++)
            say(call, "%s%6.2f", i == 0 ? "  " : "", uni_estimates_correlation(estimates, j, i));
        say(call, "\n");
    }
}

static void say_first_states(const invocation *call, const uni_estimates *estimates)
{
    const size_t runs = uni_estimates_run_count(estimates);
    for (size_t run = 0; run < runs && runs <= MOST_SHOWN_RUNS; run++) {
        say(call, "First state");
        if (runs > 1)
            say(call, " of run %zu", run + 1);
        for (size_t i = 0; i < uni_estimates_state_count(estimates); i++) {
            double error;
            const double value = uni_estimates_first_state(estimates, run, i, &error);
            say(call, "%s %s = %.*g", i > 0 ? "," : ":", uni_estimates_state_name(estimates, i),
                digits_of(value, error), value);
            if (error > 0)
                say(call, " +/- %.2g", error);
        }
        say(call, "\n");
    }
}

static void say_remainder(const invocation *call, const uni_estimates *estimates)
{
    bool any = false;
    for (size_t i = 0; i < uni_estimates_state_count(estimates); i++) {
        const char *formula = uni_estimates_remainder(estimates, i);
        if (formula)
            say(call, "Remainder of %s': %s\n", uni_estimates_state_name(estimates, i), formula);
        any |= formula != NULL;
    }
    if (any)
        say(call,
            "It takes the error on held-out rows from %.3g%% of the outputs' standard deviation to "
            "%.3g%%\n",
            100 * figure_of(estimates, UNI_ESTIMATES_HELD_OUT_WITHOUT),
            100 * figure_of(estimates, UNI_ESTIMATES_HELD_OUT_WITH));
}

void say_fit(const invocation *call, const uni_estimates *estimates, const uni_model *model)
{

    say_remainder(call, estimates);
    say_first_states(call, estimates);
    say(call, "RMS error %s",
        figure_of(estimates, UNI_ESTIMATES_PREDICTED) != 0 ? "one row ahead" : "of a free run");
    for (size_t k = 0; k < uni_model_output_count(model); k++)
        say(call, "%s %s %.3g", k > 0 ? "," : ":", uni_model_output_name(model, k),
            uni_estimates_rmse(estimates, k));
    say(call, "\n");
    for (const char *line = uni_estimates_notices(estimates), *end; (end = strchr(line, '\n'));
         line = end + 1)
        say(call, "Note: %.*s\n", (int)(end - line), line);
}

static json_t *with_error(double value, double error)
{
    return json_pack("{so so}", "value", summary_number(value), "standard_error",
                     summary_number(error));
}

static json_t *constants_summary(const uni_estimates *estimates)
{
    json_t *all = json_object();
    for (size_t j = 0; j < uni_estimates_count(estimates); j++) {
        json_t *one = with_error(uni_estimates_value(estimates, j),
                                 uni_estimates_standard_error(estimates, j));
        json_t *correlations = json_object();
        const int bound = uni_estimates_bound(estimates, j);
        for (size_t i = 0; i < uni_estimates_count(estimates); i++)
            summary_set(correlations, uni_estimates_name(estimates, i),
                        summary_number(uni_estimates_correlation(estimates, j, i)));
        json_object_set_new(one, "determined",
                            json_boolean(uni_estimates_is_determined(estimates, j)));
        json_object_set_new(one, "bound",
                            summary_text(bound < 0   ? "lower"
                                         : bound > 0 ? "upper"
                                                     : NULL));
        json_object_set_new(one, "correlations", correlations);
        summary_set(all, uni_estimates_name(estimates, j), one);
    }
    return all;
}

static json_t *directions_summary(const uni_estimates *estimates)
{
    json_t *all = json_array();
    const double *direction;
    for (size_t d = 0; (direction = uni_estimates_free_direction(estimates, d)); d++) {
        json_t *one = json_object();
        for (size_t j = 0; j < uni_estimates_count(estimates); j++)
            if (direction[j] != 0)
                summary_set(one, uni_estimates_name(estimates, j), summary_number(direction[j]));
        json_array_append_new(all, one);
    }
    return all;
}

static json_t *first_states_summary(const uni_estimates *estimates)
{
    json_t *all = json_array();
    for (size_t run = 0; run < uni_estimates_run_count(estimates); run++) {
        json_t *one = json_object();
        for (size_t i = 0; i < uni_estimates_state_count(estimates); i++) {
            double error;
            const double value = uni_estimates_first_state(estimates, run, i, &error);
            summary_set(one, uni_estimates_state_name(estimates, i), with_error(value, error));
        }
        json_array_append_new(all, one);
    }
    return all;
}

json_t *estimates_summary(const uni_estimates *estimates, const uni_model *model)
{
    static const struct {
        const char *key;
        uni_estimates_figure figure;
    } figures[] = {{"outliers", UNI_ESTIMATES_OUTLIERS},
                   {"starts", UNI_ESTIMATES_STARTS},
                   {"agreeing_starts", UNI_ESTIMATES_AGREEING_STARTS},
                   {"passes", UNI_ESTIMATES_PASSES},
                   {"held_out_without_remainder", UNI_ESTIMATES_HELD_OUT_WITHOUT},
                   {"held_out_with_remainder", UNI_ESTIMATES_HELD_OUT_WITH}};
    json_t *summary = model_summary(model), *remainder = json_object(), *rmse = json_object();
    for (size_t i = 0; i < uni_estimates_state_count(estimates); i++)
        if (uni_estimates_remainder(estimates, i))
            summary_set(remainder, uni_estimates_state_name(estimates, i),
                        summary_text(uni_estimates_remainder(estimates, i)));
    for (size_t k = 0; k < uni_model_output_count(model); k++)
        summary_set(rmse, uni_model_output_name(model, k),
                    summary_number(uni_estimates_rmse(estimates, k)));
    json_object_set_new(summary, "estimates", constants_summary(estimates));
    json_object_set_new(summary, "free_directions", directions_summary(estimates));
    json_object_set_new(summary, "first_states", first_states_summary(estimates));
    json_object_set_new(summary, "remainder", remainder);
    json_object_set_new(summary, "rmse", rmse);
    json_object_set_new(summary, "errors",
                        json_string(figure_of(estimates, UNI_ESTIMATES_PREDICTED) != 0
                                        ? "prediction"
                                        : "simulation"));
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        json_object_set_new(summary, figures[i].key,
                            summary_number(figure_of(estimates, figures[i].figure)));
    return summary;
}
