#include "select/systems/task.h"

static bool has_error_lags(const uni_scheme *scheme)
{
    for (size_t i = 0; i < scheme->outputs; i++)
        if (scheme->output_channels[i].error_lags > 0)
            return true;
    return false;
}

static uni_status check_derivatives(const uni_scheme *scheme, const uni_options *options)
{
    UNI_REQUIRE(uni_scheme_has_derivative(scheme),
                "samples of f hold no steps, from which '%s' learns; choose a method with an "
                "instantaneous derivative, such as 'rk4', or give patterns or runs",
                uni_method_name(scheme->method));
    UNI_REQUIRE(options->approach != UNI_APPROACH_INDIRECT && options->horizon <= 1,
                "samples of f hold no steps to train through; choose the direct approach with no "
                "horizon, or give patterns or runs");
    UNI_REQUIRE(uni_scheme_lookback(scheme) == 0,
                "samples of f have no past, so an input cannot have dead time; give runs");
    return UNI_OK;
}

static uni_status check_source(const uni_scheme *scheme, const uni_data *data,
                               const uni_options *options)
{
    if (!data) {
        UNI_REQUIRE(!has_error_lags(scheme),
                    "a known system has no noise for moving-average terms to model; set no error "
                    "lags, or train on a log");
        UNI_REQUIRE(!uni_structure_any_channel(&options->fixed, UNI_DEAD_TIME),
                    "a known system's inputs act at once; set no dead time, or train on a log");
        return UNI_OK;
    }
    if (data->kind == UNI_DATA_DERIVATIVES)
        return check_derivatives(scheme, options);
    UNI_REQUIRE(
        options->approach != UNI_APPROACH_DIRECT || !uni_scheme_has_derivative(scheme),
        "the direct approach fits f itself, which a log of states does not hold; choose the "
        "indirect approach, which trains through '%s', or the method 'mean'",
        uni_method_name(scheme->method));
    return UNI_OK;
}

/* Options of other calls. Patterns may have been drawn by uni_data_from_system() with these very
 * options, which they then meet already. */
static uni_status check_foreign(const uni_data *data, const uni_options *options)
{
    UNI_TRY(uni_refuse_log_options(options));
    UNI_REQUIRE(options->members <= 1,
                "an ensemble is made from a log, by uni_fit(); set no members");
    UNI_REQUIRE(options->ahead == 0,
                "'ahead' is how uni_fit() judges its candidates; to train on the error of %zu "
                "steps here, set that as the horizon",
                options->ahead);
    UNI_REQUIRE(options->effort == 0 || options->effort == 1,
                "'effort' scales the search of uni_fit(); set a target error, a time limit or a "
                "number of iterations instead");
    if (!data)
        return UNI_OK;
    const bool drawn = data->kind != UNI_DATA_RUNS;
    UNI_REQUIRE(options->patterns == 0 || (drawn && options->patterns == data->runs),
                "%zu patterns are asked for, but uni_train() draws none and uses all of its data; "
                "set no number of patterns, or call uni_learn()",
                options->patterns);
    UNI_REQUIRE(!options->sampling_given || drawn,
                "a sampling applies to patterns drawn from a system, not to runs; set none");
    return UNI_OK;
}

static uni_status check_combination(const uni_learning_task *task, const uni_options *options)
{
    const uni_scheme *scheme = &task->scheme;
    UNI_REQUIRE(scheme->order == 0,
                "latent states have no patterns to train on; identify them from "
                "a log with uni_fit(), or set no order");
    UNI_REQUIRE(!scheme->feedthrough || uni_scheme_is_difference_equation(scheme),
                "feed-through does not apply to '%s', whose outputs are its state; choose the "
                "method 'narmax', or leave it out",
                uni_method_name(scheme->method));
    const uni_family_operations *family = uni_task_family(task);
    const bool solved = task->residual == UNI_RESIDUAL_DIRECT && family->fitted_at_start;
    UNI_REQUIRE(options->optimiser == UNI_OPTIMISER_AUTO || !solved,
                "an optimiser does not apply to the approximator '%s', which is solved for "
                "directly; leave it out",
                uni_family_name(family->family));
    UNI_REQUIRE(!(options->penalty_given && options->penalty > 0) || !solved ||
                    family->least_squares,
                "a penalty does not apply to the approximator '%s', which has a cost of its own; "
                "leave it out",
                uni_family_name(family->family));
    UNI_REQUIRE(options->horizon <= 1 || options->approach != UNI_APPROACH_DIRECT,
                "a horizon is trained through the scheme, which the direct approach is not; choose "
                "the indirect approach, or no horizon");
    UNI_REQUIRE(
        task->structure.architecture.filters == 0 || uni_scheme_is_difference_equation(scheme),
        "a convolution runs over lags, which '%s' does not have; choose the method 'narmax'",
        uni_method_name(scheme->method));
    if (task->residual == UNI_RESIDUAL_HORIZON && options->reduction)
        return UNI_FAIL(UNI_ERR_UNSUPPORTED, "a horizon and error lags cannot be trained across "
                                             "ranks; train on single steps, or in one process");
    return UNI_OK;
}

/* By default f is fitted directly wherever it is known, so that it is the true f at any step.
 * A difference equation gives the next output itself, and has no step to go through. */
static uni_residual choose_residual(const uni_scheme *scheme, bool knows_f,
                                    const uni_options *options)
{
    if (options->horizon > 1 || has_error_lags(scheme))
        return UNI_RESIDUAL_HORIZON;
    const bool indirect = options->approach == UNI_APPROACH_AUTO
                              ? !knows_f && uni_scheme_has_derivative(scheme)
                              : options->approach == UNI_APPROACH_INDIRECT;
    return indirect && !uni_scheme_is_difference_equation(scheme) ? UNI_RESIDUAL_STEP
                                                                  : UNI_RESIDUAL_DIRECT;
}

/* Whether a linear map should run beside the features. A sparse family selects linear terms for
 * itself, except those of past errors, which are zero at the start. The next output of a difference
 * equation is mostly the last one. Elsewhere a bypass frees units for what is not linear, but a
 * network whose size is given stays as it was asked for. */
static bool suits_bypass(const uni_learning_task *task)
{
    const uni_family_operations *family = uni_task_family(task);
    if (family->sparse)
        return has_error_lags(&task->scheme);
    return uni_scheme_is_difference_equation(&task->scheme) ||
           (family->has_units && task->structure.architecture.layers == 0);
}

/* Triangular sets interpolate only to second order, so a known system needs more fuzzy rules than
 * can be tuned, and gets fixed tables of them. Tuned rules remain for data, for training through
 * the scheme, and where their number or an optimiser is given. */
static bool suits_rule_tables(const uni_learning_task *task)
{
    const uni_architecture *architecture = &task->structure.architecture;
    return task->system && architecture->membership == UNI_MEMBERSHIP_TRIANGULAR &&
           architecture->layers == 0 && task->session->options->optimiser == UNI_OPTIMISER_AUTO &&
           task->residual == UNI_RESIDUAL_DIRECT;
}

uni_status uni_task_resolve(uni_learning_task *task, const uni_structure *fixed)
{
    const uni_data *data = task->data;
    const uni_signals *signals = data ? &data->signals : &task->system->signals;
    const bool has_steps = !data || data->kind != UNI_DATA_DERIVATIVES;
    uni_structure *structure = &task->structure;
    uni_architecture *architecture = &structure->architecture;
    *structure = *fixed;
    if (structure->method == UNI_METHOD_AUTO)
        structure->method =
            has_steps && !structure->known_part.name ? UNI_METHOD_MEAN : UNI_METHOD_RK4;
    if (architecture->family == UNI_FAMILY_AUTO)
        architecture->family = UNI_FAMILY_MLP;

    uni_options options = *task->session->options;
    options.fixed = *structure;
    uni_scheme *scheme = &task->scheme;
    UNI_TRY(uni_scheme_init(scheme, task->pool, signals->outputs, signals->inputs, structure));
    scheme->uses_time = data ? data->depends_on_time : uni_range_is_known(signals->time);
    UNI_TRY(uni_scheme_check(scheme));

    task->residual = choose_residual(scheme, !data || !has_steps, &options);
    if (!architecture->bypass.given && suits_bypass(task))
        architecture->bypass = (uni_choice){.given = true, .value = true};
    architecture->rule_tables = suits_rule_tables(task);
    UNI_TRY(check_foreign(data, &options));
    UNI_TRY(uni_structure_check_inputs(fixed, signals->inputs));
    UNI_TRY(check_source(scheme, data, &options));
    return check_combination(task, &options);
}
