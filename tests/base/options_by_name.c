/* uni_options_set() does what the typed setters do, and says what it takes. */
#include "base/numbers.h"
#include "base/options.h"
#include "support/suite.h"

static uni_options *created(void)
{
    uni_options *options = NULL;
    assert_ok(uni_options_create(&options));
    return options;
}

static const char *const every_option[][2] = {{"method", "AB2"},
                                              {"approach", "indirect"},
                                              {"hold", "linear"},
                                              {"step-range", "0.5 : 2"},
                                              {"order", "3"},
                                              {"lags", "4"},
                                              {"output-lags", "1, 2"},
                                              {"input-lags", "5"},
                                              {"error-lags", "6"},
                                              {"dead-time", "7,0,8"},
                                              {"feedthrough", "yes"},
                                              {"approximator", "wavelet"},
                                              {"hidden", "30,20"},
                                              {"activation", "relu"},
                                              {"convolution", "2,3"},
                                              {"bypass", "no"},
                                              {"membership", "triangular"},
                                              {"degree", "5"},
                                              {"svr", "10,1d-3,.5"},
                                              {"patterns", "1e3"},
                                              {"sampling", "uniform"},
                                              {"forward-only", "yes"},
                                              {"rtol", "1e-4"},
                                              {"atol", "H2 = 1e-9, 1e-6"},
                                              {"no-fallback", "yes"},
                                              {"optimiser", "genetic"},
                                              {"target-mse", "1.5e-9"},
                                              {"max-iterations", "11"},
                                              {"horizon", "12"},
                                              {"penalty", "0"},
                                              {"ahead", "13"},
                                              {"members", "14"},
                                              {"angle", "heading, roll"},
                                              {"integral", "level"},
                                              {"non-negative", "flow"},
                                              {"period", "7.5"},
                                              {"loop", "closed"},
                                              {"screening", "no"},
                                              {"effort", "0.25"},
                                              {"time-limit", "2.5"},
                                              {"seed", "18446744073709551615"},
                                              {"threads", "2"}};

START_TEST(every_name_sets_its_own_field)
{
    UNI_OWNED(uni_options) options = created();
    for (size_t i = 0; i < UNI_COUNT(every_option); i++) {
        ck_assert_str_eq(uni_option_name(i), every_option[i][0]);
        assert_ok(uni_options_set(options, every_option[i][0], every_option[i][1]));
    }
    ck_assert_ptr_null(uni_option_name(UNI_COUNT(every_option)));
    const uni_tolerance_options *tolerance = &options->tolerance;
    ck_assert(tolerance->relative == 1e-4 && tolerance->absolute == 1e-6 && tolerance->no_fallback);
    ck_assert_str_eq(tolerance->absolutes->name, "H2");
    ck_assert(tolerance->absolutes->value == 1e-9);
    const uni_log_options *log = &options->log;
    ck_assert(log->period == 7.5 && log->closed_loop.value && !uni_choice_or(log->screening, true));
    ck_assert(log->outputs->kind == UNI_OUTPUT_NON_NEGATIVE);
    ck_assert_str_eq(log->outputs->earlier->earlier->name, "roll");

    UNI_SCOPED_POOL(pool);
    uni_structure expected = {
        .method = UNI_METHOD_AB2,
        .hold = UNI_HOLD_LINEAR,
        .step_low = 0.5,
        .step_high = 2,
        .order = {true, 3},
        .feedthrough = {true, 1},
        .channels = {[UNI_INPUT_LAGS].common = {true, 5}, [UNI_ERROR_LAGS].common = {true, 6}},
        .architecture = {UNI_FAMILY_WAVELET,
                         2,
                         {30, 20},
                         UNI_ACTIVATION_RELU,
                         2,
                         3,
                         {true, 0},
                         UNI_MEMBERSHIP_TRIANGULAR,
                         .degree = 5,
                         .svr_cost = 10,
                         .svr_epsilon = 1e-3,
                         .svr_gamma = 0.5}};
    for (size_t i = 0; i < 2; i++)
        assert_ok(uni_structure_set_channel(&expected, &pool, UNI_OUTPUT_LAGS, i, i + 1));
    for (size_t i = 0; i < 3; i++)
        assert_ok(
            uni_structure_set_channel(&expected, &pool, UNI_DEAD_TIME, i, (size_t[]){7, 0, 8}[i]));
    ck_assert(uni_structures_equal(&options->fixed, &expected));
    ck_assert(options->approach == UNI_APPROACH_INDIRECT && options->patterns == 1000);
    ck_assert(options->sampling == UNI_SAMPLING_UNIFORM && options->forward_only);
    ck_assert(options->optimiser == UNI_OPTIMISER_GENETIC && options->target_mse == 1.5e-9);
    ck_assert(options->max_iterations == 11 && options->horizon == 12 && options->penalty_given);
    ck_assert(options->ahead == 13 && options->members == 14 && options->effort == 0.25);
    ck_assert(options->time_limit == 2.5 && options->seed == UINT64_MAX && options->threads == 2);
}
END_TEST

START_TEST(every_word_on_offer_is_taken)
{
    UNI_OWNED(uni_options) options = created();
    for (size_t i = 0; uni_option_name(i); i++)
        for (size_t k = 0; uni_option_word(uni_option_name(i), k); k++)
            assert_ok(uni_options_set(options, uni_option_name(i),
                                      uni_option_word(uni_option_name(i), k)));
    for (uni_family family = UNI_FAMILY_MLP; uni_family_name(family); family++) {
        const uni_status status = uni_options_set(options, "approximator", uni_family_name(family));
        ck_assert(family == UNI_FAMILY_CUSTOM ? status != UNI_OK
                                              : options->fixed.architecture.family == family);
    }
    ck_assert_str_eq(uni_option_word("optimiser", 0), "lm");
    ck_assert(!uni_option_word("hidden", 0) && !uni_option_word("none", 0) &&
              !uni_option_word(NULL, 0));
}
END_TEST

START_TEST(a_refusal_names_what_is_on_offer_and_changes_nothing)
{
    static const char *const cases[][3] = {
        {"hiden", "3", "'hiden' is unknown; the names on offer are method, approach,"},
        {"an-option-whose-name-is-longer-than-any-that-there-is", "3", "seed, threads"},
        {"method", "am2", "method: 'am2' is unknown; the names on offer are mean, narmax,"},
        {"bypass", "", "on offer are no, yes"},
        {"hidden", "30,x", "hidden: 'x' is not a whole number"},
        {"hidden", "30,", "'' is not a whole number"},
        {"hidden", "1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1", "layers is 17"},
        {"order", "-1", "not a whole number"},
        {"order", "1.5", "not a whole number"},
        {"order", "1,2", "not a whole number"},
        {"seed", "18446744073709551616", "not a whole number"},
        {"members", "0", "members: the number of members is 0"},
        {"effort", "0,5", "not a finite number"},
        {"effort", "nan", "not a finite number"},
        {"effort", "0x10", "not a finite number"},
        {"effort", "1e999", "not a finite number"},
        {"step-range", "0.1", "LOW:HIGH"},
        {"convolution", "3", "FILTERS,LENGTH"},
        {"svr", "1,2", "C,EPSILON,GAMMA"},
        {"dead-time", "1,2,5000", "the dead time is 5000"},
    };
    UNI_OWNED(uni_options) options = created();
    assert_ok(uni_options_set(options, "dead-time", "3,4"));
    const uni_structure before = options->fixed;
    for (size_t i = 0; i < UNI_COUNT(cases); i++)
        assert_fails(uni_options_set(options, cases[i][0], cases[i][1]), UNI_ERR_ARGUMENT,
                     cases[i][2]);
    assert_fails(uni_options_set(options, "order", NULL), UNI_ERR_ARGUMENT, "'value' is NULL");
    ck_assert(uni_structures_equal(&options->fixed, &before) && options->seed == 1);
    assert_ok(uni_structure_check_channels(&options->fixed, 1, 2));
    assert_fails(uni_structure_check_channels(&options->fixed, 1, 3), UNI_ERR_ARGUMENT,
                 "one for each of the 3 inputs");
}
END_TEST

START_TEST(a_default_value_counts_as_given)
{
    static const char *const defaults[][2] = {
        {"activation", "tanh"}, {"membership", "gaussian"}, {"svr", "0,0,0"}};
    UNI_OWNED(uni_options) options = created();
    uni_options resolved;
    assert_ok(uni_options_set(options, "approximator", "rbf"));
    assert_ok(uni_options_set_activation(options, UNI_ACTIVATION_TANH));
    assert_ok(uni_options_resolve(&resolved, options));
    assert_ok(uni_options_set(options, defaults[_i][0], defaults[_i][1]));
    assert_fails(uni_options_resolve(&resolved, options), UNI_ERR_ARGUMENT,
                 "does not apply to 'rbf'");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_name_sets_its_own_field);
    tcase_add_test(tests, every_word_on_offer_is_taken);
    tcase_add_test(tests, a_refusal_names_what_is_on_offer_and_changes_nothing);
    tcase_add_loop_test(tests, a_default_value_counts_as_given, 0, 3);
}
