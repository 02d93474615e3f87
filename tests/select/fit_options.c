/* uni_fit() respects what the user fixes, repeats itself, stops when asked, and refuses clearly. */
#include "select/fit_logs.h"

#include "base/numbers.h"

#include <uni/report.h>
#include <uni/store.h>

static void soft_lag(double x[2], double u)
{
    x[0] += 0.2 * (tanh(2 * u) - x[0]);
}

static const plant SOFT_LAG = {soft_lag, 160, 4, .noise = 0.01};
static const double LITTLE = 0.004;

static const struct {
    uni_method method;
    uni_family family;
} structures[] = {
    {UNI_METHOD_MEAN, UNI_FAMILY_RBF},        {UNI_METHOD_NARMAX, UNI_FAMILY_POLYNOMIAL},
    {UNI_METHOD_RK4, UNI_FAMILY_MLP},         {UNI_METHOD_AB2, UNI_FAMILY_FUZZY},
    {UNI_METHOD_ABM3, UNI_FAMILY_MLP},        {UNI_METHOD_EULER, UNI_FAMILY_WAVELET},
    {UNI_METHOD_NARMAX, UNI_FAMILY_SVR},      {UNI_METHOD_MEAN, UNI_FAMILY_SVR},
    {UNI_METHOD_MIDPOINT, UNI_FAMILY_LINEAR}, {UNI_METHOD_MEAN, UNI_FAMILY_PARACONSISTENT},
};

START_TEST(any_method_and_family_is_respected)
{
    UNI_OWNED(uni_data) data = log_of(SOFT_LAG, 1);
    UNI_OWNED(uni_options) options = brief_search(LITTLE);
    assert_ok(uni_options_set_method(options, structures[_i].method));
    assert_ok(uni_options_set_family(options, structures[_i].family));
    UNI_OWNED(uni_model) model = fitted(data, options);
    for (size_t m = 0; m < model->member_count; m++) {
        ck_assert_int_eq(model->members[m].method, structures[_i].method);
        ck_assert_int_eq(model->members[m].dynamics->family->family, structures[_i].family);
    }
    const bool linear = structures[_i].family == UNI_FAMILY_LINEAR;
    ck_assert_double_lt(error_on_plant(model, SOFT_LAG), linear ? 0.4 : 0.25);
}
END_TEST

START_TEST(sizes_delays_and_members_are_respected)
{
    plant kind = SOFT_LAG;
    kind.dead_time = 3;
    UNI_OWNED(uni_data) data = log_of(kind, 1);
    UNI_OWNED(uni_options) options = brief_search(LITTLE);
    assert_ok(uni_options_set_order(options, 2));
    assert_ok(uni_options_set_hidden(options, 2, (size_t[]){3, 2}));
    assert_ok(uni_options_set_dead_time(options, 0, 2));
    assert_ok(uni_options_set_feedthrough(options, 1));
    assert_ok(uni_options_set_bypass(options, _i));
    assert_ok(uni_options_set_penalty(options, 1e-6));
    assert_ok(uni_options_set_members(options, 1 + 6 * _i));
    UNI_OWNED(uni_model) model = fitted(data, options);
    ck_assert_uint_eq(model->member_count, 1 + 6 * _i);
    for (size_t m = 0; m < model->member_count; m++) {
        const uni_scheme *member = &model->members[m];
        ck_assert(member->order == 2 && member->feedthrough && member->dynamics->features == 2);
        ck_assert(member->input_channels->dead_time == 2 && member->dynamics->bypass == _i);
    }
    assert_notice(model, "dead time 2");
}
END_TEST

START_TEST(lags_mean_narmax)
{
    UNI_OWNED(uni_data) data = log_of(SOFT_LAG, 1);
    UNI_OWNED(uni_options) options = brief_search(LITTLE);
    assert_ok(uni_options_set_output_lags(options, UNI_ALL, 3));
    assert_ok(uni_options_set_error_lags(options, UNI_ALL, 1));
    assert_ok(uni_options_set_approach(options, _i ? UNI_APPROACH_DIRECT : UNI_APPROACH_INDIRECT));
    assert_ok(uni_options_set_horizon(options, _i ? 1 : 20));
    UNI_OWNED(uni_model) model = fitted(data, options);
    const uni_output_channel *channel = model->members->output_channels;
    ck_assert(uni_model_method(model) == UNI_METHOD_NARMAX);
    ck_assert(channel->lags == 3 && channel->error_lags == 1);
    ck_assert_double_lt(error_on_plant(model, SOFT_LAG), 0.2);
}
END_TEST

static int decay(double t, const double y[], const double u[], double dydt[], void *user)
{
    (void)t, (void)u, (void)user;
    dydt[0] = log(0.8) * y[0];
    return 0;
}

START_TEST(a_known_part_and_another_optimiser_are_used)
{
    UNI_OWNED(uni_data) data = log_of(SOFT_LAG, 1);
    UNI_OWNED(uni_options) options = brief_search(LITTLE);
    assert_ok(uni_options_set_known_part(options, "decay", decay, NULL));
    assert_ok(uni_options_set_optimiser(options, UNI_OPTIMISER_LBFGS));
    UNI_OWNED(uni_model) model = fitted(data, options);
    ck_assert_str_eq(model->members->known_part.name, "decay");
    ck_assert_double_lt(error_on_plant(model, SOFT_LAG), 0.2);
}
END_TEST

START_TEST(a_seed_gives_one_model_on_any_number_of_threads)
{
    UNI_OWNED(uni_data) data = log_of((plant){saturation, 150, 4, .noise = 0.02}, 1);
    UNI_OWNED(uni_options) options = brief_search(0.008);
    char *texts[3];
    for (size_t i = 0; i < 3; i++) {
        assert_ok(uni_options_set_threads(options, i == 1 ? 3 : 1));
        assert_ok(uni_options_set_seed(options, i == 2 ? 2 : 1));
        UNI_OWNED(uni_model) model = fitted(data, options);
        assert_ok(uni_model_to_text(&texts[i], model));
    }
    ck_assert(strcmp(texts[0], texts[1]) == 0);
    ck_assert(strcmp(texts[0], texts[2]) != 0);
    for (size_t i = 0; i < 3; i++)
        uni_text_free(texts[i]);
}
END_TEST

typedef struct watcher {
    size_t calls_left;
    double fraction;
} watcher;

static int cancel_in_time(const char *stage, double fraction, double error, void *user)
{
    (void)error;
    watcher *self = user;
    ck_assert(stage && fraction >= self->fraction && fraction <= 1);
    self->fraction = fraction;
    return self->calls_left == 0 || --self->calls_left == 0;
}

START_TEST(cancelling_keeps_the_best_model_so_far)
{
    UNI_OWNED(uni_data) data = log_of(SOFT_LAG, 1);
    UNI_OWNED(uni_options) options = brief_search(100);
    watcher watch = {.calls_left = _i ? 700 : 3};
    assert_ok(uni_options_set_progress(options, cancel_in_time, &watch));
    UNI_OWNED(uni_model) model = fitted(data, options);
    ck_assert_int_eq(uni_model_stop_reason(model), UNI_STOP_CANCELLED);
    ck_assert_double_lt(error_on_plant(model, SOFT_LAG), _i ? 0.2 : 0.4);
}
END_TEST

START_TEST(a_target_or_a_time_limit_ends_the_search)
{
    UNI_OWNED(uni_data) data = log_of(SOFT_LAG, 1);
    UNI_OWNED(uni_options) options = brief_search(100);
    assert_ok(_i ? uni_options_set_time_limit(options, 1e-6)
                 : uni_options_set_target_mse(options, 1e-3));
    UNI_OWNED(uni_model) model = fitted(data, options);
    ck_assert_int_eq(uni_model_stop_reason(model), _i ? UNI_STOP_BUDGET : UNI_STOP_TARGET);
    ck_assert_double_lt(error_on_plant(model, SOFT_LAG), _i ? 0.4 : 0.2);
}
END_TEST

static uni_data *log_with(size_t rows, size_t column, double value)
{
    uni_data *data = log_of((plant){lag, rows, 1, 0, 0, 0}, 1);
    for (size_t row = 0; column > 0 && row < rows; row++)
        data->values[row * data->width + column] = value;
    return data;
}

START_TEST(a_useless_log_is_refused_by_name)
{
    const struct {
        size_t rows, column;
        double value;
        const char *words;
    } cases[] = {{9, 0, 0, "9 rows of 'y1', and at least 20"},
                 {50, 1, NAN, "'y1' has 0 numbers"},
                 {50, 1, 3, "output 'y1' never varies"},
                 {50, 2, NAN, "'u1' has no numbers"},
                 {50, 2, 3, "input 'u1' never varies"}};
    for (size_t i = 0; i < UNI_COUNT(cases); i++) {
        UNI_OWNED(uni_data) data = log_with(cases[i].rows, cases[i].column, cases[i].value);
        uni_model *model = NULL;
        assert_fails(uni_fit(&model, data, NULL), UNI_ERR_ARGUMENT, cases[i].words);
        ck_assert_ptr_null(model);
    }
}
END_TEST

START_TEST(contradictions_are_refused_with_a_remedy)
{
    const struct {
        uni_options options;
        const char *words;
    } cases[] = {
        {{.fixed.method = UNI_METHOD_RK4, .approach = UNI_APPROACH_DIRECT},
         "the indirect approach"},
        {{.fixed.order = {true, 2}, .approach = UNI_APPROACH_DIRECT}, "no latent states"},
        {{.fixed.method = UNI_METHOD_NARMAX, .fixed.order = {true, 2}}, "no latent states"},
        {{.fixed.method = UNI_METHOD_AM2}, "abm2"},
        {{.ahead = 100}, "look less far ahead"},
    };
    UNI_OWNED(uni_data) data = log_with(50, 0, 0);
    uni_model *model = NULL;
    for (size_t i = 0; i < UNI_COUNT(cases); i++)
        assert_fails(uni_fit(&model, data, &cases[i].options), UNI_ERR_ARGUMENT, cases[i].words);
    assert_fails(uni_fit(&model, NULL, NULL), UNI_ERR_ARGUMENT, "'data' is NULL");
}
END_TEST

/* Up to three options, each a name and a value. */
typedef const char *const named_options[6];

static uni_options *brief_search_with(named_options words)
{
    uni_options *options = brief_search(LITTLE);
    for (size_t i = 0; i < sizeof(named_options) / sizeof *words && words[i]; i += 2)
        assert_ok(uni_options_set(options, words[i], words[i + 1]));
    return options;
}

START_TEST(an_option_that_cannot_apply_is_refused)
{
    static const struct {
        named_options options;
        const char *words;
    } cases[] = {
        {{"patterns", "100"}, "a number of patterns does not apply"},
        {{"sampling", "space-filling"}, "a sampling does not apply"},
        {{"method", "rodas3"}, "for known equations"},
        {{"step-range", "0.5:2"}, "the log has only the step 1"},
        {{"feedthrough", "yes", "method", "ab2"}, "feed-through does not apply to 'ab2'"},
        {{"feedthrough", "yes", "method", "mean", "order", "0"}, "feed-through does not apply"},
        {{"hold", "linear", "lags", "2"}, "a linear hold does not apply to 'narmax'"},
        {{"convolution", "2,2", "method", "mean"}, "which 'mean' does not have"},
        {{"lags", "2", "method", "rk4"}, "belong to the method 'narmax'"},
        {{"activation", "tanh", "approximator", "rbf"}, "does not apply to 'rbf'"},
        {{"degree", "2", "membership", "gaussian"}, "does not apply to 'fuzzy'"},
        {{"hidden", "3", "approximator", "linear"}, "hidden units do not apply"},
        {{"dead-time", "1,2"}, "one for each of the 1 input"},
    };
    UNI_OWNED(uni_data) data = log_of(SOFT_LAG, 1);
    uni_model *model = NULL;
    for (size_t i = 0; i < UNI_COUNT(cases); i++) {
        UNI_OWNED(uni_options) options = brief_search_with(cases[i].options);
        assert_fails(uni_fit(&model, data, options), UNI_ERR_ARGUMENT, cases[i].words);
    }
}
END_TEST

START_TEST(options_about_inputs_need_inputs)
{
    static named_options cases[] = {{"hold", "zero"}, {"dead-time", "2"}, {"feedthrough", "yes"}};
    UNI_OWNED(uni_data) source = log_of(SOFT_LAG, 1);
    UNI_OWNED(uni_data) data = NULL;
    assert_ok(uni_data_create(&data, 1, 0));
    assert_ok(uni_data_add_run(data, source->rows, 1, source->values + 1, source->width, NULL, 0));
    UNI_OWNED(uni_options) options = brief_search_with(cases[_i]);
    uni_model *model = NULL;
    assert_fails(uni_fit(&model, data, options), UNI_ERR_ARGUMENT, "there are no inputs");
}
END_TEST

/* On this plant a linear model without latent states is the best, and on forecasts NARMAX is as
 * good. Neither may be chosen if it would drop an option. */
START_TEST(the_search_keeps_to_models_that_have_the_option)
{
    static named_options cases[] = {{"feedthrough", "yes"},
                                    {"feedthrough", "yes", "order", "0"},
                                    {"hold", "linear", "ahead", "1"},
                                    {"bypass", "no"}};
    UNI_OWNED(uni_data) data = log_of((plant){lag, 160, 4, .noise = 0.01}, 1);
    UNI_OWNED(uni_options) options = brief_search_with(cases[_i]);
    UNI_OWNED(uni_model) model = fitted(data, options);
    for (size_t m = 0; m < model->member_count; m++) {
        if (options->fixed.feedthrough.given)
            ck_assert(uni_member_property(model, m, UNI_PROPERTY_FEEDTHROUGH, 0) == 1);
        else if (options->fixed.hold_given)
            ck_assert(model->members[m].hold == UNI_HOLD_LINEAR &&
                      uni_member_method(model, m) == UNI_METHOD_MEAN);
        else
            ck_assert(!uni_member_has_bypass(model, m, UNI_MAP_DYNAMICS));
    }
}
END_TEST

/* Were the effort dropped, this would take an hour. */
START_TEST(an_effort_counts_beside_a_time_limit)
{
    UNI_OWNED(uni_data) data = log_of(SOFT_LAG, 1);
    UNI_OWNED(uni_options) options = brief_search(LITTLE);
    UNI_OWNED(uni_model) unlimited = fitted(data, options);
    assert_ok(uni_options_set_time_limit(options, 3600));
    UNI_OWNED(uni_model) limited = fitted(data, options);
    ck_assert_str_eq(uni_model_notices(limited), uni_model_notices(unlimited));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, any_method_and_family_is_respected, 0, UNI_COUNT(structures));
    tcase_add_loop_test(tests, sizes_delays_and_members_are_respected, 0, 2);
    tcase_add_loop_test(tests, lags_mean_narmax, 0, 2);
    tcase_add_test(tests, a_known_part_and_another_optimiser_are_used);
    tcase_add_test(tests, a_seed_gives_one_model_on_any_number_of_threads);
    tcase_add_loop_test(tests, cancelling_keeps_the_best_model_so_far, 0, 2);
    tcase_add_loop_test(tests, a_target_or_a_time_limit_ends_the_search, 0, 2);
    tcase_add_test(tests, a_useless_log_is_refused_by_name);
    tcase_add_test(tests, contradictions_are_refused_with_a_remedy);
    tcase_add_test(tests, an_option_that_cannot_apply_is_refused);
    tcase_add_loop_test(tests, options_about_inputs_need_inputs, 0, 3);
    tcase_add_loop_test(tests, the_search_keeps_to_models_that_have_the_option, 0, 4);
    tcase_add_test(tests, an_effort_counts_beside_a_time_limit);
}
