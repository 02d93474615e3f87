/* What uni_fit() finds in logs of all kinds. */
#include "select/fit_logs.h"

#include "base/numbers.h"

static void drive(double x[2], double u)
{
    x[1] += 0.1 * (u - x[1]);
    x[0] += 0.01 * x[1];
}

static const plant linear_plants[] = {
    {lag, 200, 1, 0, 0, 0},        {resonance, 300, 5, 0, 0, 0}, {resonance, 300, 3, 0, 0.7, 0},
    {resonance, 600, 4, 25, 0, 0}, {drive, 600, 10, 0, 0, 0},
};

START_TEST(a_linear_plant_without_noise_is_exact)
{
    const plant kind = linear_plants[_i];
    UNI_OWNED(uni_data) data = log_of(kind, 1);
    UNI_OWNED(uni_model) model = fitted(data, NULL);
    ck_assert_double_lt(error_on_plant(model, kind), 1e-4);
    ck_assert_int_eq(uni_model_family(model), UNI_FAMILY_LINEAR);
    ck_assert_uint_eq(uni_model_member_count(model), 1);
    ck_assert_uint_eq(model->members->input_channels->dead_time, kind.dead_time);
    ck_assert_int_eq(model->members->feedthrough, kind.feedthrough != 0);
}
END_TEST

START_TEST(output_noise_does_not_bias_the_pole)
{
    const double spread = sqrt(1.0 / 3 / (1 - 0.95 * 0.95));
    UNI_OWNED(uni_data) data = log_of((plant){lag, 1000, 1, .noise = 0.2 * spread}, 1 + _i);
    UNI_OWNED(uni_options) options = brief_search(0.01);
    UNI_OWNED(uni_model) model = fitted(data, options);
    double high[2], low[2];
    assert_ok(uni_simulate(model, 1, 1, (double[]){1}, (double[]){0}, high, NULL));
    assert_ok(uni_simulate(model, 1, 1, (double[]){-1}, (double[]){0}, low, NULL));
    assert_near((high[1] - low[1]) / 2, 0.95, 0.01);
}
END_TEST

START_TEST(a_long_log_goes_through_the_finals)
{
    const plant kind = {saturation, 16000, 5, .noise = 0.01};
    UNI_OWNED(uni_data) data = log_of(kind, 1);
    UNI_OWNED(uni_options) options = brief_search(0.01);
    assert_ok(uni_options_set_order(options, 2));
    assert_ok(uni_options_set_hidden(options, 1, (size_t[]){2}));
    assert_ok(uni_options_set_threads(options, 2));
    UNI_OWNED(uni_model) model = fitted(data, options);
    ck_assert_double_lt(error_on_plant(model, kind), 0.04);
}
END_TEST

START_TEST(nothing_is_learnt_across_runs)
{
    plant kind = {resonance, 101, 3, 0, 0, 0};
    UNI_OWNED(uni_data) data = log_of(kind, 1);
    kind.rows = 100;
    add_log(data, kind, 2);
    kind.rows = 3;
    add_log(data, kind, 3);
    UNI_OWNED(uni_model) model = fitted(data, NULL);
    ck_assert_double_lt(error_on_plant(model, kind), 1e-4);
    assert_near(uni_model_figure(model, UNI_FIGURE_PATTERNS), 204, 0);
}
END_TEST

/* Eight inputs of very different sizes, of which the last never varies. */
START_TEST(a_view_gives_the_model_of_a_packed_copy)
{
    enum {
        ROWS = 200,
        INPUTS = 8,
        WIDE = 11
    };
    static double wide[ROWS][WIDE], packed[ROWS][INPUTS], y[ROWS + 1];
    uni_random random = uni_random_stream(1, 0);
    for (size_t k = 0; k < ROWS; k++) {
        y[k + 1] = 0.6 * y[k];
        for (size_t i = 0; i < INPUTS; i++) {
            const double u = i + 1 < INPUTS ? uni_random_normal(&random) : 1;
            wide[k][2 + i] = packed[k][i] = u * pow(100, (double)i - 3);
            y[k + 1] += 1e5 * u;
        }
    }
    double parameters[2][INPUTS + 1];
    for (size_t view = 0; view < 2; view++) {
        UNI_OWNED(uni_data) data = NULL;
        assert_ok(uni_data_create(&data, 1, INPUTS));
        assert_ok(uni_data_add_run(data, ROWS, 1, y, 1, view ? &wide[0][2] : packed[0],
                                   view ? WIDE : INPUTS));
        UNI_OWNED(uni_model) model = fitted(data, NULL);
        ck_assert_double_lt(relative_error(model, data, 1, 0), 1e-6);
        assert_notice(model, "'u8' never varies");
        ck_assert_uint_eq(uni_model_parameter_count(model), INPUTS + 1);
        uni_model_gather_parameters(model, parameters[view]);
    }
    assert_same_bits(parameters[0], parameters[1], sizeof parameters[0]);
}
END_TEST

START_TEST(short_runs_with_no_complete_row_are_enough)
{
    enum {
        ROWS = 6
    };
    UNI_OWNED(uni_data) data = NULL;
    assert_ok(uni_data_create(&data, 2, 0));
    uni_random random = uni_random_stream(1, 0);
    for (size_t run = 0; run < 500; run++) {
        double x[2] = {uni_random_normal(&random), uni_random_normal(&random)}, y[ROWS][2];
        for (size_t k = 0; k < ROWS; k++, resonance(x, 0))
            for (size_t i = 0; i < 2; i++)
                y[k][i] = (run + k + i) % 2 ? NAN : x[i];
        assert_ok(uni_data_add_run(data, ROWS, 1, y[0], 2, NULL, 0));
    }
    UNI_OWNED(uni_options) options = brief_search(0.05);
    UNI_OWNED(uni_model) model = fitted(data, options);
    double x[2] = {1, -0.5}, path[2][2];
    assert_ok(uni_simulate(model, 1, 1, x, NULL, path[0], NULL));
    resonance(x, 0);
    assert_near(path[1][0], x[0], 1e-4);
    assert_near(path[1][1], x[1], 1e-4);
}
END_TEST

START_TEST(gaps_and_missing_values_are_stepped_over)
{
    const plant kind = {resonance, 600, 6, 0, 0, 0};
    UNI_OWNED(uni_data) whole = log_of(kind, 1);
    size_t rows = 0;
    double t[600], y[600], u[600];
    for (size_t k = 0; k < kind.rows; k++) {
        if (k % 96 == 3 || (k >= 300 && k < 340))
            continue;
        t[rows] = (double)k;
        y[rows] = k % 7 == 0 ? NAN : uni_row_outputs(whole, k)[0];
        u[rows++] = k == 200 || k == 450 ? NAN : uni_row_inputs(whole, k)[0];
    }
    UNI_OWNED(uni_data) data = NULL;
    assert_ok(uni_data_create(&data, 1, 1));
    assert_ok(uni_data_add_stamped_run(data, rows, t, y, 1, u, 1));
    UNI_OWNED(uni_options) options = brief_search(0.03);
    UNI_OWNED(uni_model) model = fitted(data, options);
    ck_assert_double_lt(error_on_plant(model, kind), 1e-4);
}
END_TEST

/* y' = -y + u */
static uni_data *uneven_log(uint64_t seed)
{
    enum {
        ROWS = 80
    };
    uni_data *data = NULL;
    assert_ok(uni_data_create(&data, 1, 1));
    uni_random random = uni_random_stream(seed, 0);
    for (size_t run = 0; run < 2; run++) {
        double t[ROWS + 1] = {0}, y[ROWS + 1] = {1}, u[ROWS];
        for (size_t k = 0; k < ROWS; k++) {
            const double h = uni_random_uniform(&random, 0.05, 0.2);
            u[k] = uni_random_normal(&random);
            t[k + 1] = t[k] + h;
            y[k + 1] = u[k] + (y[k] - u[k]) * exp(-h);
        }
        assert_ok(uni_data_add_stamped_run(data, ROWS, t, y, 1, u, 1));
    }
    return data;
}

START_TEST(uneven_stamps_are_used_as_they_are)
{
    UNI_OWNED(uni_data) data = uneven_log(1);
    UNI_OWNED(uni_data) test = uneven_log(2);
    UNI_OWNED(uni_options) options = brief_search(0.02);
    UNI_OWNED(uni_model) model = fitted(data, options);
    ck_assert_int_eq(uni_model_method(model), UNI_METHOD_RK4);
    ck_assert_double_lt(relative_error(model, test, 5, 0), 1e-4);
    assert_notice(model, "uneven");
    assert_ok(uni_options_set_method(options, UNI_METHOD_NARMAX));
    assert_fails(uni_fit(&model, data, options), UNI_ERR_ARGUMENT, "needs one fixed step");
}
END_TEST

/* The exponential of a season plus a first-order autoregression. */
static uni_data *monthly_log(uint64_t seed)
{
    enum {
        ROWS = 360
    };
    double t[ROWS], y[ROWS], anomaly = 0;
    uni_random random = uni_random_stream(seed, 0);
    for (size_t k = 0; k < ROWS; k++) {
        t[k] = (double)(k + seed);
        anomaly = 0.6 * anomaly + 0.1 * uni_random_normal(&random);
        y[k] = 50 * exp(1.2 * cos(M_PI * t[k] / 6) + anomaly);
    }
    uni_data *data = NULL;
    assert_ok(uni_data_create(&data, 1, 0));
    assert_ok(uni_data_set_clock(data, UNI_CLOCK_MONTHS, "month"));
    assert_ok(uni_data_add_stamped_run(data, ROWS, t, y, 1, NULL, 0));
    return data;
}

START_TEST(a_skewed_monthly_series_gets_a_season_and_a_transform)
{
    UNI_OWNED(uni_data) data = monthly_log(1);
    UNI_OWNED(uni_data) test = monthly_log(2);
    UNI_OWNED(uni_options) options = brief_search(0.1);
    assert_ok(uni_options_set_ahead(options, 1 + 2 * _i));
    UNI_OWNED(uni_model) model = fitted(data, options);
    assert_notice(model, "a season of 12 steps");
    assert_notice(model, "skewed");
    /* The innovations alone give 0.165 at one step, and 0.2 at three. */
    ck_assert_double_lt(relative_error(model, test, 24, 1 + 2 * _i), _i ? 0.27 : 0.23);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_linear_plant_without_noise_is_exact, 0, UNI_COUNT(linear_plants));
    tcase_add_loop_test(tests, output_noise_does_not_bias_the_pole, 0, 2);
    tcase_add_test(tests, a_long_log_goes_through_the_finals);
    tcase_add_test(tests, nothing_is_learnt_across_runs);
    tcase_add_test(tests, a_view_gives_the_model_of_a_packed_copy);
    tcase_add_test(tests, short_runs_with_no_complete_row_are_enough);
    tcase_add_test(tests, gaps_and_missing_values_are_stepped_over);
    tcase_add_test(tests, uneven_stamps_are_used_as_they_are);
    tcase_add_loop_test(tests, a_skewed_monthly_series_gets_a_season_and_a_transform, 0, 2);
}
