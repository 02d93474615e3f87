/* The options that uni_fit() refuses: those that contradict each other or the log, and those that
 * could have no effect. */
#include "select/logs/check_options.h"

#include "select/logs/proposal.h"

#include <string.h>

static uni_status check_needs_equations(const uni_options *options)
{
    UNI_REQUIRE(uni_method_class_of(options->fixed.method) != UNI_CLASS_ADAPTIVE,
                "the method '%s' is for known equations; for a log, choose another, such as 'rk4'",
                uni_method_name(options->fixed.method));
    UNI_REQUIRE(
        !uni_tolerance_is_given(options),
        "a tolerance does not apply to a log, which has no true path; set a target error instead");
    UNI_REQUIRE(options->patterns == 0 && !options->sampling_given,
                "%s does not apply to a log, as it is for the patterns that uni_learn() draws from "
                "a known system; leave it out",
                options->patterns > 0 ? "a number of patterns" : "a sampling");
    return UNI_OK;
}

static uni_status check_steps(const uni_scheme *scheme, const uni_prepared_log *prepared)
{
    const uni_structure *fixed = &prepared->options->fixed;
    const uni_range steps = prepared->steps;
    if (!prepared->uneven) {
        UNI_REQUIRE(fixed->step_high == 0,
                    "a range of steps does not apply, as the log has only the step %g; leave it "
                    "out, or choose "
                    "a Runge-Kutta method, whose f runs at other steps too",
                    prepared->dt);
        return UNI_OK;
    }
    UNI_REQUIRE(uni_scheme_takes_uneven_steps(scheme),
                "the stamps are uneven, with steps from %g to %g, and '%s' needs one fixed step; "
                "choose a Runge-Kutta method or 'mean', or give one step in place of the stamps",
                steps.low, steps.high, uni_method_name(scheme->method));
    UNI_REQUIRE(!uni_structure_any_channel(fixed, UNI_DEAD_TIME),
                "dead time is counted in steps, but the stamps are uneven; resample the log");
    UNI_REQUIRE(
        fixed->step_high == 0 || (fixed->step_low <= steps.high && fixed->step_high >= steps.low),
        "the log's steps, from %g to %g, lie outside the range from %g to %g; leave the range out",
        steps.low, steps.high, fixed->step_low, fixed->step_high);
    return UNI_OK;
}

static uni_status check_method(const uni_scheme *scheme, const uni_structure *fixed)
{
    const char *name = uni_method_name(scheme->method);
    const bool lagged = uni_scheme_is_difference_equation(scheme);
    UNI_REQUIRE(!fixed->feedthrough.value || lagged || scheme->order > 0,
                "feed-through does not apply to '%s' with the outputs as its state; choose the "
                "method 'narmax' or latent states, or leave it out",
                name);
    UNI_REQUIRE(fixed->hold != UNI_HOLD_LINEAR || !lagged,
                "a linear hold does not apply to '%s', which reads inputs only at the samples; "
                "choose another method, or leave it out",
                name);
    UNI_REQUIRE(
        fixed->architecture.filters == 0 || lagged,
        "a convolution runs over lags, which '%s' does not have; choose the method 'narmax'", name);
    return UNI_OK;
}

static uni_status check_approach(const uni_scheme *scheme, const uni_options *options)
{
    if (options->approach != UNI_APPROACH_DIRECT)
        return UNI_OK;
    UNI_REQUIRE(!uni_scheme_has_derivative(scheme),
                "the direct approach to '%s' needs values of f, which a log does not hold; "
                "choose the indirect approach, or the method 'mean'",
                uni_method_name(scheme->method));
    UNI_REQUIRE(scheme->order == 0 && options->horizon <= 1,
                "the direct approach fits single measured steps, so it has no latent states and "
                "no horizon; choose the indirect approach");
    return UNI_OK;
}

/* Noise may take an output that is never negative below zero, by this share of its greatest value.
 */
static const double MOST_NEGATIVE_NOISE = 0.5;

static uni_status check_declarations(const uni_scheme *scheme, const uni_prepared_log *prepared)
{
    const uni_signals *signals = &prepared->data->signals;
    const uni_log_options *known = &prepared->options->log;
    for (const uni_declared_output *at = known->outputs; at; at = at->earlier) {
        bool found = false;
        for (size_t i = 0; at->name && i < signals->outputs; i++)
            found |= strcmp(at->name, signals->names[i]) == 0;
        UNI_REQUIRE(found || !at->name, "'%s' is declared, but is not one of the outputs",
                    at->name);
        UNI_REQUIRE(at->name || at->output == UNI_ALL || at->output < signals->outputs,
                    "the output of index %zu is declared, and there are only %zu", at->output,
                    signals->outputs);
    }
    for (size_t i = 0; i < signals->outputs; i++)
        UNI_REQUIRE(signals->ranges[i].low >= -MOST_NEGATIVE_NOISE * signals->ranges[i].high ||
                        !uni_is_declared(prepared->options, signals, i, UNI_OUTPUT_NON_NEGATIVE),
                    "'%s' is declared non-negative, but goes from %g to %g", signals->names[i],
                    signals->ranges[i].low, signals->ranges[i].high);
    UNI_REQUIRE(!prepared->integrates || scheme->order >= prepared->drifting,
                "an integral takes a latent state, and the options leave %zu for %zu; leave the "
                "order and the method open",
                scheme->order, prepared->drifting);
    UNI_REQUIRE(2 * known->period <= (double)prepared->rows,
                "the period is %g rows, and the log's %zu do not cover it twice", known->period,
                prepared->rows);
    UNI_REQUIRE(!known->closed_loop.value || signals->inputs > 0,
                "a closed loop does not apply, as there are no inputs; leave it out");
    return UNI_OK;
}

/* What the user has fixed is in every proposal, so the simplest one shows any conflict. */
uni_status uni_check_fit_options(const uni_prepared_log *prepared)
{
    const uni_options *options = prepared->options;
    UNI_TRY(check_needs_equations(options));
    const uni_proposal simplest = uni_proposal_constrain(uni_linear_states(prepared, 0), 1);
    UNI_SCOPED_POOL(pool);
    uni_scheme scheme;
    UNI_TRY(uni_structure_check_inputs(&options->fixed, prepared->data->signals.inputs));
    UNI_TRY(uni_proposal_scheme(&scheme, &pool, &simplest));
    UNI_TRY(check_declarations(&scheme, prepared));
    UNI_TRY(check_steps(&scheme, prepared));
    UNI_TRY(check_method(&scheme, &options->fixed));
    return check_approach(&scheme, options);
}
