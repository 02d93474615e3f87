/* The figures, the intervals and the start of the model that uni_fit() puts together. */
#include "select/fit_logs.h"

#include "base/numbers.h"

#include <uni/store.h>

/* One output is known to 1% of its spread. The other is a hundred times as large and all noise, so
 * that a mean of scaled errors, times a mean variance, would be half of the truth. */
START_TEST(errors_of_two_outputs_are_in_the_users_units)
{
    enum {
        ROWS = 400
    };
    const double loud = 100;
    static double y[ROWS][2], u[ROWS];
    uni_random random = uni_random_stream(1, 0);
    double x = 0;
    for (size_t k = 0; k < ROWS; k++) {
        u[k] = uni_random_normal(&random);
        y[k][0] = x + 0.01 * uni_random_normal(&random);
        y[k][1] = loud * uni_random_normal(&random);
        x = 0.5 * x + u[k];
    }
    UNI_OWNED(uni_data) data = NULL;
    assert_ok(uni_data_create(&data, 2, 1));
    assert_ok(uni_data_add_run(data, ROWS, 1, y[0], 2, u, 1));
    UNI_OWNED(uni_options) options = brief_search(0.004);
    assert_ok(uni_options_set_family(options, UNI_FAMILY_LINEAR));
    assert_ok(uni_options_set_ahead(options, _i));
    UNI_OWNED(uni_model) model = fitted(data, options);
    /* The noise alone makes loud^2 / 2, and what the model has fitted of it adds a little. */
    for (uni_figure figure = UNI_FIGURE_TRAINING_MSE; figure <= UNI_FIGURE_VALIDATION_MSE; figure++)
        assert_near(uni_model_figure(model, figure) / (loud * loud / 2), 1.1, 0.2);
}
END_TEST

/* Its logarithm is an autoregression. Its errors are some hundred times those of the logarithm. */
static uni_data *skewed_series(uint64_t seed)
{
    enum {
        ROWS = 600
    };
    double y[ROWS], w = 0;
    uni_random random = uni_random_stream(seed, 0);
    for (size_t k = 0; k < ROWS; k++) {
        w = 0.7 * w + 0.4 * uni_random_normal(&random);
        y[k] = 500 * exp(w);
    }
    uni_data *data = NULL;
    assert_ok(uni_data_create(&data, 1, 0));
    assert_ok(uni_data_add_run(data, ROWS, 1, y, 1, NULL, 0));
    return data;
}

/* The share of a new series that lies in the 90% intervals, one step ahead. */
static double coverage(const uni_model *model)
{
    const size_t warmup = 20;
    UNI_OWNED(uni_data) data = skewed_series(2);
    UNI_OWNED(uni_predictor) predictor = NULL;
    assert_ok(uni_predictor_create(&predictor, model));
    assert_ok(uni_predictor_set_warmup(predictor, warmup));
    assert_ok(uni_predictor_set_ahead(predictor, 1));
    assert_ok(uni_predictor_set_level(predictor, 0.9));
    assert_ok(uni_predictor_run(predictor, data, 0));
    double covered = 0;
    for (size_t k = warmup; k < data->rows; k++) {
        const double y = uni_row_outputs(data, k)[0];
        covered += uni_predictor_lower(predictor)[k] <= y && y <= uni_predictor_upper(predictor)[k];
    }
    return covered / (double)(data->rows - warmup);
}

START_TEST(intervals_hold_in_an_ensemble_of_several_transforms)
{
    UNI_OWNED(uni_data) data = skewed_series(1);
    UNI_OWNED(uni_options) options = brief_search(0.02);
    assert_ok(uni_options_set_ahead(options, 1));
    assert_ok(uni_options_set_members(options, _i ? 40 : 1));
    UNI_OWNED(uni_model) model = fitted(data, options);
    ck_assert_uint_eq(model->member_count, _i ? 40 : 1);
    ck_assert_ptr_eq(uni_model_representative(model), model);
    assert_near(coverage(model), 0.9, 0.05);
}
END_TEST

START_TEST(an_ensemble_is_saved_with_one_model_that_stands_for_it)
{
    const plant kind = {saturation, 200, 5, .noise = 0.1};
    UNI_OWNED(uni_data) data = log_of(kind, 1);
    UNI_OWNED(uni_options) options = brief_search(0.1);
    UNI_OWNED(uni_model) model = fitted(data, options);
    UNI_OWNED(uni_model) loaded = NULL;
    char *text = NULL;
    assert_ok(uni_model_to_text(&text, model));
    assert_ok(uni_model_from_text(&loaded, text, strlen(text)));
    uni_text_free(text);
    const uni_model *single = uni_model_representative(loaded);
    ck_assert(loaded->member_count > 1 && single->member_count == 1);
    ck_assert_double_lt(error_on_plant(loaded, kind), 0.12);
    ck_assert_double_lt(error_on_plant(single, kind), 0.15);
    ck_assert_ptr_nonnull(single->uncertainty.widths);
    assert_notice(loaded, "the best linear one's");
}
END_TEST

START_TEST(a_linear_plant_gets_one_model_and_a_true_expected_error)
{
    const plant kind = {resonance, 600, 4, .noise = 0.1};
    UNI_OWNED(uni_data) data = log_of(kind, 1 + _i);
    UNI_OWNED(uni_options) options = brief_search(0.03);
    UNI_OWNED(uni_model) model = fitted(data, options);
    ck_assert_uint_eq(model->member_count, 1);
    ck_assert_int_eq(uni_model_family(model), UNI_FAMILY_LINEAR);
    assert_near(uni_model_figure(model, UNI_FIGURE_EXPECTED_RMSE), kind.noise, 0.1 * kind.noise);
}
END_TEST

START_TEST(a_run_of_latent_states_starts_at_the_given_output)
{
    UNI_OWNED(uni_data) data = log_of((plant){resonance, 200, 4, .noise = 0.01}, 1);
    UNI_OWNED(uni_options) options = brief_search(0.004);
    assert_ok(uni_options_set_order(options, 2));
    assert_ok(uni_options_set_family(options, UNI_FAMILY_LINEAR));
    UNI_OWNED(uni_model) model = fitted(data, options);
    double path[2];
    assert_ok(uni_simulate(model, 1, 1, (double[]){0.7}, (double[]){0, 0}, path, NULL));
    assert_near(path[0], 0.7, 1e-3);
}
END_TEST

/* Stepping through the gap would take hours. */
START_TEST(latent_moments_are_not_filtered_across_a_huge_gap)
{
    UNI_OWNED(uni_data) data = log_of((plant){resonance, 300, 4, .noise = 0.01}, 1);
    for (size_t row = 150; row < data->rows; row++)
        data->values[row * data->width] += 1e9;
    UNI_OWNED(uni_options) options = brief_search(0.004);
    assert_ok(uni_options_set_order(options, 2));
    assert_ok(uni_options_set_family(options, UNI_FAMILY_LINEAR));
    UNI_OWNED(uni_model) model = fitted(data, options);
    ck_assert_ptr_nonnull(model->members->latent_moments);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, latent_moments_are_not_filtered_across_a_huge_gap);
    tcase_add_loop_test(tests, errors_of_two_outputs_are_in_the_users_units, 0, 2);
    tcase_add_loop_test(tests, intervals_hold_in_an_ensemble_of_several_transforms, 0, 2);
    tcase_add_test(tests, an_ensemble_is_saved_with_one_model_that_stands_for_it);
    tcase_add_loop_test(tests, a_linear_plant_gets_one_model_and_a_true_expected_error, 0, 2);
    tcase_add_test(tests, a_run_of_latent_states_starts_at_the_given_output);
}
