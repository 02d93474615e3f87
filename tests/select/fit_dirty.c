/* What uni_fit() sets aside in a dirty log, and what it must keep. */
#include "select/fit_logs.h"

#include "base/numbers.h"
#include "select/logs/screen.h"

#include <uni/validate.h>

#define SCOPED_SCREENING(name)                                                                     \
    __attribute__((cleanup(uni_screening_release))) uni_screening name = {0}

static const plant NOISY = {resonance, 400, 8, .noise = 0.02};

static double *cell(const uni_data *data, size_t row, size_t channel)
{
    return &data->values[row * data->width + 1 + channel];
}

static void screen(uni_screening *found, const uni_data *data)
{
    assert_ok(uni_screen(found, data, uni_options_or_defaults(NULL)));
}

START_TEST(a_clean_log_loses_nothing)
{
    plant kind = {_i % 2 ? resonance : saturation, 300, 1 + 3 * (_i % 7), .noise = 0.1 * (_i % 3)};
    UNI_OWNED(uni_data) data = log_of(kind, 1 + _i);
    for (size_t row = 0; _i % 4 == 0 && row < data->rows; row++) /* a coarse sensor */
        *cell(data, row, 0) = round(10 * *cell(data, row, 0)) / 10;
    SCOPED_SCREENING(found);
    screen(&found, data);
    ck_assert_msg(found.fault_count == 0, "%s at row %zu", uni_fault_name(found.faults->fault),
                  found.faults->first);
    ck_assert_ptr_null(found.data->signals.circles);
}
END_TEST

static const struct {
    uni_faulty_rows fault;
    double value; /* NaN: that of the row before */
} damages[] = {{{UNI_FAULT_SPIKE, 0, 0, 101, 1}, 9},
               {{UNI_FAULT_SPIKE, 1, 0, 203, 1}, 655},
               {{UNI_FAULT_SENTINEL, 0, 0, 50, 30}, -9999},
               {{UNI_FAULT_SENTINEL, 1, 0, 50, 4}, -9999},
               {{UNI_FAULT_FROZEN, 0, 0, 150, 40}, NAN}};

START_TEST(a_fault_is_found_at_its_rows)
{
    const uni_faulty_rows truth = damages[_i].fault;
    UNI_OWNED(uni_data) data = log_of(NOISY, 1);
    for (size_t row = truth.first; row < truth.first + truth.rows; row++)
        *cell(data, row, truth.channel) =
            isnan(damages[_i].value) ? *cell(data, row - 1, truth.channel) : damages[_i].value;
    UNI_OWNED(uni_options) options = brief_search(0.01);
    UNI_OWNED(uni_model) model = fitted(data, options);
    uni_faulty_rows found;
    ck_assert_int_eq(
        uni_model_fault(model, 0, &found.channel, &found.run, &found.first, &found.rows),
        truth.fault);
    ck_assert(found.channel == truth.channel && found.first == truth.first &&
              found.rows == truth.rows && model->report.fault_count == 1);
    assert_notice(model, "set aside in");
    ck_assert_double_lt(error_on_plant(model, NOISY), 0.02);
}
END_TEST

/* In the output, the input or both: so many rows from the first on, every so-manyth. */
static const struct damage {
    bool output, input;
    size_t first, rows, stride;
    double value, scatter;
    bool both_ways;
} many_damages[] = {
    {true, false, 0, 2, 1, 50, 0.3, false},   {true, false, 398, 2, 1, 50, 0.3, false},
    {true, false, 100, 9, 1, 50, 0.5, false}, {false, true, 100, 9, 1, 50, 0.5, false},
    {true, false, 5, 35, 11, 30, 0.3, true},  {false, true, 5, 35, 11, 50, 0.5, false},
    {true, false, 1, 130, 3, 1e30, 0, false}, {false, true, 200, 120, 1, 65535, 0, false},
    {true, true, 30, 7, 50, -999, 0, false},  {true, true, 33, 3, 90, 50, 0.3, false}};

START_TEST(bursts_and_frequent_faults_go_and_nothing_else)
{
    const struct damage *damage = &many_damages[_i];
    UNI_OWNED(uni_data) data = log_of(NOISY, 1);
    uni_random random = uni_random_stream(1, 0);
    bool damaged[400][2] = {{false}};
    for (size_t k = 0, row = damage->first; k < damage->rows; k++, row += damage->stride)
        for (size_t channel = !damage->output; channel <= damage->input; channel++) {
            const double value = damage->both_ways && k % 2 ? -damage->value : damage->value;
            *cell(data, row, channel) =
                value * (1 - damage->scatter * uni_random_uniform(&random, 0, 1));
            damaged[row][channel] = true;
        }
    SCOPED_SCREENING(found);
    screen(&found, data);
    for (size_t at = 0; at < 2 * data->rows; at++)
        ck_assert_msg(!isnan(*cell(found.data, at / 2, at % 2)) == !damaged[at / 2][at % 2],
                      "row %zu, channel %zu", at / 2, at % 2);
}
END_TEST

START_TEST(spikes_on_both_sides_of_a_break_go)
{
    UNI_OWNED(uni_data) data = log_of(NOISY, 1);
    add_log(data, NOISY, 2);
    *cell(data, NOISY.rows - 1, 0) = 50;
    *cell(data, NOISY.rows, 0) = 60;
    SCOPED_SCREENING(found);
    screen(&found, data);
    ck_assert_uint_eq(found.fault_count, 2);
}
END_TEST

START_TEST(a_sentinel_in_a_step_test_goes)
{
    UNI_OWNED(uni_data) data = log_of(NOISY, 1);
    for (size_t row = 0; row < data->rows; row++) {
        *cell(data, row, 0) = 0.1 * *cell(data, row, 0) + 1 - pow(0.99, fmax((double)row - 50, 0));
        *cell(data, row, 1) = row == 300 ? 9999 : row >= 50;
    }
    SCOPED_SCREENING(found);
    screen(&found, data);
    ck_assert(found.fault_count == 1 && isnan(*cell(found.data, 300, 1)));
}
END_TEST

/* The echoes of pulses after a dead time, a saturation far from a noisy rest, a far level of a
 * coarse sensor, a static plant, and the peaks of a season. */
START_TEST(what_recurs_with_a_cause_is_kept)
{
    double y[400], u[400];
    uni_random random = uni_random_stream(1, 0);
    for (size_t k = 0; k < UNI_COUNT(y); k++) {
        const double noise = 0.3 * uni_random_normal(&random);
        const double inputs[] = {k % 47 == 9, k % 90 > 75, k > 350, k % 10 ? u[k - 1] : noise, 0};
        u[k] = inputs[_i];
        const double before = u[k - uni_min(k, 7)];
        const double outputs[] = {50 * before + noise, fmin(200 * before + noise, 100),
                                  round(50 * before + 2 * noise), 2 * before,
                                  50 * (k % 52 == 9) + noise};
        y[k] = outputs[_i];
    }
    UNI_OWNED(uni_data) data = one_run(UNI_COUNT(y), y, _i < 4 ? u : NULL);
    SCOPED_SCREENING(found);
    screen(&found, data);
    ck_assert_uint_eq(found.fault_count, 0);
}
END_TEST

START_TEST(only_the_repeats_of_a_held_sensor_go)
{
    UNI_OWNED(uni_data) data = log_of(NOISY, 1);
    uni_random random = uni_random_stream(1, 0);
    for (size_t row = 1, next = 3; row < data->rows; row++)
        if (row < next)
            *cell(data, row, 0) = *cell(data, row - 1, 0);
        else /* to a beat, or irregularly */
            next += 3 + (size_t)(_i * uni_random_uniform(&random, 0, 5));
    SCOPED_SCREENING(found);
    screen(&found, data);
    for (size_t row = 1; row < data->rows; row++)
        ck_assert(!isnan(*cell(found.data, row, 0)) ==
                  (*cell(data, row, 0) != *cell(data, row - 1, 0)));
}
END_TEST

/* A step to a far level, a flood that recedes, and the echo of a pulse in the input. */
START_TEST(what_the_plant_did_is_kept)
{
    UNI_OWNED(uni_data) data = log_of(NOISY, 1);
    for (size_t row = 350; row < data->rows; row++)
        *cell(data, row, 0) += _i == 0 ? 100 : _i == 1 ? 100 * pow(0.5, (double)row - 350) : 0;
    *cell(data, 349, 1) += _i == 2 ? 100 : 0;
    *cell(data, 350, 0) += _i == 2 ? 100 : 0;
    SCOPED_SCREENING(found);
    screen(&found, data);
    ck_assert_uint_eq(found.fault_count, 0);
}
END_TEST

static uni_data *bearing_log(uint64_t seed)
{
    uni_data *data = log_of((plant){lag, 400, 12, .noise = 0.01}, seed);
    for (size_t row = 0; row < data->rows; row++) {
        const double angle = 720 + 10 * *cell(data, row, 0);
        *cell(data, row, 0) = fmod(angle, 360);
    }
    return data;
}

START_TEST(a_customary_sentinel_does_not_hide_an_angle)
{
    UNI_OWNED(uni_data) data = bearing_log(1);
    *cell(data, 77, 0) = -999;
    SCOPED_SCREENING(found);
    screen(&found, data);
    ck_assert(found.fault_count == 1 && found.data->signals.circles);
}
END_TEST

START_TEST(a_negative_output_is_not_declared_otherwise)
{
    UNI_OWNED(uni_data) data = log_of(NOISY, 1);
    UNI_OWNED(uni_options) options = brief_search(0.01);
    assert_ok(uni_options_set(options, "non-negative", data->signals.names[0]));
    uni_model *model = NULL;
    ck_assert_int_eq(uni_fit(&model, data, options), UNI_ERR_ARGUMENT);
}
END_TEST

START_TEST(a_wrapped_angle_is_followed_around_the_circle)
{
    UNI_OWNED(uni_data) data = bearing_log(1);
    UNI_OWNED(uni_data) test = bearing_log(2);
    UNI_OWNED(uni_data) two_runs = bearing_log(3);
    assert_ok(uni_data_add_run(two_runs, test->rows, 1, cell(test, 0, 0), test->width,
                               cell(test, 0, 1), test->width));
    UNI_OWNED(uni_options) options = brief_search(0.01);
    UNI_OWNED(uni_model) model = fitted(data, options);
    ck_assert(uni_model_output_turn(model, 0) == 360);
    UNI_OWNED(uni_predictor) predictor = NULL;
    assert_ok(uni_predictor_create(&predictor, model));
    assert_ok(uni_predictor_set_warmup(predictor, 10));
    assert_ok(uni_predictor_run(predictor, two_runs, 1));
    for (size_t row = 0; row < test->rows; row++) {
        const double y = uni_predictor_outputs(predictor)[row];
        ck_assert(y >= 0 && y < 360 && fabs(remainder(y - *cell(test, row, 0), 360)) < 1);
    }
}
END_TEST

/* The logger slows from every second row of a fine grid to every fifth. */
START_TEST(dead_time_survives_a_change_of_rate)
{
    enum {
        FINE = 1000
    };
    UNI_OWNED(uni_data) fine = log_of((plant){lag, FINE, 20, .dead_time = 24, .noise = 0.01}, 1);
    double t[FINE], y[FINE], u[FINE];
    size_t rows = 0;
    for (size_t k = 0; k < FINE; k += k < 600 ? 2 : 5, rows++) {
        t[rows] = (double)k;
        y[rows] = *cell(fine, k, 0);
        u[rows] = *cell(fine, k, 1);
    }
    UNI_OWNED(uni_data) data = NULL;
    assert_ok(uni_data_create(&data, 1, 1));
    assert_ok(uni_data_add_stamped_run(data, rows, t, y, 1, u, 1));
    UNI_OWNED(uni_options) options = brief_search(0.01);
    UNI_OWNED(uni_model) model = fitted(data, options);
    assert_notice(model, "dead time 12");
    ck_assert_double_lt(relative_error(model, data, 30, 0), 0.02);
    uni_validation *validation = NULL;
    assert_ok(uni_validate(&validation, model, data, 30, 0));
    uni_validation_free(validation);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_clean_log_loses_nothing, 0, 42);
    tcase_add_loop_test(tests, a_fault_is_found_at_its_rows, 0, UNI_COUNT(damages));
    tcase_add_loop_test(tests, bursts_and_frequent_faults_go_and_nothing_else, 0,
                        UNI_COUNT(many_damages));
    tcase_add_test(tests, spikes_on_both_sides_of_a_break_go);
    tcase_add_test(tests, a_sentinel_in_a_step_test_goes);
    tcase_add_loop_test(tests, what_recurs_with_a_cause_is_kept, 0, 5);
    tcase_add_loop_test(tests, only_the_repeats_of_a_held_sensor_go, 0, 2);
    tcase_add_loop_test(tests, what_the_plant_did_is_kept, 0, 3);
    tcase_add_test(tests, a_customary_sentinel_does_not_hide_an_angle);
    tcase_add_test(tests, a_negative_output_is_not_declared_otherwise);
    tcase_add_test(tests, a_wrapped_angle_is_followed_around_the_circle);
    tcase_add_test(tests, dead_time_survives_a_change_of_rate);
}
