/* What is saved comes back, bit for bit. */
#include "base/numbers.h"
#include "model/model.h"
#include "support/suite.h"
#include "support/systems.h"
#include "support/zoo.h"

#include <float.h>
#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <uni/uni.h>

enum {
    STEPS = 40
};

/* A copy made through the file, which must give the same file again. */
static uni_model *reloaded(const uni_model *model)
{
    char *text = NULL, *again = NULL;
    uni_model *copy = NULL;
    assert_ok(uni_model_to_text(&text, model));
    assert_ok(uni_model_from_text(&copy, text, strlen(text)));
    assert_ok(uni_model_to_text(&again, copy));
    ck_assert(strcmp(text, again) == 0);
    uni_text_free(text);
    uni_text_free(again);
    return copy;
}

static void assert_same_path(const uni_model *a, const uni_model *b, double dt)
{
    double u[STEPS + 1][ZOO_MAX_INPUTS], paths[2][STEPS + 1][ZOO_OUTPUTS];
    unsigned char outside[2][STEPS + 1];
    for (size_t k = 0; k <= STEPS; k++)
        zoo_inputs(k, u[k]);
    for (size_t i = 0; i < 2; i++) {
        uni_stepper *stepper = NULL;
        assert_ok(uni_stepper_create(&stepper, i == 0 ? a : b));
        assert_ok(uni_stepper_run(stepper, 0, dt, STEPS, (double[]){0.4, -0.2}, u[0],
                                  ZOO_MAX_INPUTS, paths[i][0], outside[i]));
        uni_stepper_free(stepper);
    }
    assert_same_bits(paths[0], paths[1], sizeof paths[0]);
    assert_same_bits(outside[0], outside[1], sizeof outside[0]);
}

START_TEST(every_kind_of_model_keeps_its_outputs)
{
    UNI_OWNED(uni_model) model = zoo_model(_i);
    UNI_OWNED(uni_model) copy = reloaded(model);
    assert_same_path(model, copy, model->dt);
    if (model->backward)
        assert_same_path(model, copy, -model->dt);
    ck_assert(!model->members[0].latent_moments == !copy->members[0].latent_moments);
    ck_assert(!model->uncertainty.widths == !copy->uncertainty.widths);
    const uni_approximator *dynamics = model->members[0].dynamics;
    assert_same_bits(dynamics->frozen, copy->members[0].dynamics->frozen,
                     dynamics->parameter_count);
}
END_TEST

static void check_awkward_numbers(void)
{
    double curve[2000] = {-0.0,      DBL_TRUE_MIN, DBL_MAX, -DBL_MIN, INFINITY,
                          -INFINITY, NAN,          1e22,    0.1,      9007199254740993.0};
    uni_random random = uni_random_stream(7, 0);
    for (size_t i = 10; i < UNI_COUNT(curve); i++)
        curve[i] = ldexp(uni_random_normal(&random), (int)i - 1000);
    UNI_OWNED(uni_model) model = zoo_model(0);
    model->report.curve = curve;
    model->report.curve_length = UNI_COUNT(curve) / 2;
    UNI_OWNED(uni_model) copy = reloaded(model);
    ck_assert_uint_eq(copy->report.curve_length, UNI_COUNT(curve) / 2);
    assert_same_bits(curve, copy->report.curve, sizeof curve);
}

START_TEST(awkward_numbers_are_exact)
{
    check_awkward_numbers();
}
END_TEST

/* The build compiles a locale whose decimal separator is a comma. */
START_TEST(numbers_are_exact_under_a_decimal_comma)
{
    ck_assert(setlocale(LC_NUMERIC, "comma"));
    check_awkward_numbers();
    char printed[8];
    snprintf(printed, sizeof printed, "%.1f", 0.5);
    ck_assert_str_eq(printed, "0,5");
    setlocale(LC_NUMERIC, "C");
}
END_TEST

static atomic_bool asking;

/* Counts how often the answer was not the host's own. */
static void *keep_asking_for_the_point(void *wrong)
{
    while (asking)
        *(size_t *)wrong += *localeconv()->decimal_point != ',';
    return NULL;
}

START_TEST(another_thread_may_use_the_locale_meanwhile)
{
    ck_assert(setlocale(LC_NUMERIC, "comma"));
    UNI_OWNED(uni_model) model = zoo_model_named("latent-ensemble");
    pthread_t host;
    size_t wrong = 0;
    asking = true;
    ck_assert_int_eq(pthread_create(&host, NULL, keep_asking_for_the_point, &wrong), 0);
    for (int i = 0; i < 50; i++)
        uni_model_free(reloaded(model));
    asking = false;
    pthread_join(host, NULL);
    ck_assert_uint_eq(wrong, 0);
    setlocale(LC_NUMERIC, "C");
}
END_TEST

START_TEST(words_and_figures_are_kept_but_not_seconds)
{
    UNI_OWNED(uni_model) model = zoo_model_named("narmax");
    const char *names[] = {"\"},\n\\", "θ [°]", "Latin-1 \260C", "=1+1"};
    memcpy(model->signals.names, names, sizeof names);
    model->signals.time_name = "date";
    model->signals.clock = UNI_CLOCK_MONTHS;
    model->why_forward_only = "it is stiff";
    model->report.stop = UNI_STOP_VALIDATION;
    model->report.figures[UNI_FIGURE_PATTERNS] = 725;
    model->report.figures[UNI_FIGURE_SECONDS] = 3;
    uni_text_append(&model->report.notices, "one\ntwo\n");

    UNI_OWNED(uni_model) copy = reloaded(model);
    for (size_t i = 0; i < UNI_COUNT(names); i++)
        ck_assert_str_eq(copy->signals.names[i], names[i]);
    ck_assert_str_eq(uni_model_time_name(copy), "date");
    ck_assert_int_eq(uni_model_clock(copy), UNI_CLOCK_MONTHS);
    ck_assert_str_eq(copy->why_forward_only, "it is stiff");
    ck_assert_str_eq(uni_model_notices(copy), "one\ntwo\n");
    ck_assert_int_eq(uni_model_stop_reason(copy), UNI_STOP_VALIDATION);
    ck_assert(uni_model_figure(copy, UNI_FIGURE_PATTERNS) == 725);
    ck_assert(isnan(uni_model_figure(copy, UNI_FIGURE_SECONDS)));
}
END_TEST

START_TEST(a_callback_is_a_slot_to_bind_again)
{
    uni_system *system = driven_pendulum_system();
    UNI_OWNED(uni_model) model = NULL;
    assert_ok(uni_model_from_system(&model, system, 0.1, 2, NULL));
    uni_system_free(system);
    const char *slot = model->members[0].known_part.name;
    UNI_OWNED(uni_model) copy = reloaded(model);
    double path[4];
    assert_fails(uni_simulate(copy, 0.1, 1, (double[]){0, 0}, (double[]){0}, path, NULL),
                 UNI_ERR_CALLBACK, slot);
    assert_ok(uni_model_bind_known_part(copy, slot, driven_pendulum_rhs, NULL));
    assert_same_path(model, copy, 0.1);
}
END_TEST

static int measure_one_feature(uni_custom_shape *shape, void *user)
{
    (void)user;
    shape->features = 1;
    shape->parameters = 0;
    return 0;
}

static void sine_of_first(const uni_custom_shape *shape, size_t count, const double *z,
                          const double *a, double *phi, void *user)
{
    (void)a, (void)user;
    for (size_t j = 0; j < count; j++)
        phi[j] = sin(z[j * shape->inputs]);
}

static void sine_slopes(const uni_custom_shape *shape, size_t count, const double *z,
                        const double *a, const double *phi_bar, double *z_bar,
                        double *a_bar, // NOLINT(readability-non-const-parameter)
                        void *user)
{
    (void)a, (void)a_bar, (void)user;
    for (size_t j = 0; j < count; j++)
        z_bar[j * shape->inputs] += phi_bar[j] * cos(z[j * shape->inputs]);
}

START_TEST(a_custom_approximator_is_a_slot_to_bind_again)
{
    const uni_custom sine = {.size = sizeof sine,
                             .name = "sine",
                             .measure = measure_one_feature,
                             .features = sine_of_first,
                             .derivatives = sine_slopes};
    UNI_OWNED(uni_model) model = zoo_model_with(&sine);
    UNI_OWNED(uni_model) copy = reloaded(model);
    double path[4];
    assert_fails(uni_simulate(copy, 0.1, 1, (double[]){0, 0}, (double[]){0, 0}, path, NULL),
                 UNI_ERR_CALLBACK, "'sine'");
    assert_ok(uni_model_bind_custom(copy, &sine));
    assert_same_path(model, copy, 0.1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_kind_of_model_keeps_its_outputs, 0, zoo_size());
    tcase_add_test(tests, awkward_numbers_are_exact);
    tcase_add_test(tests, words_and_figures_are_kept_but_not_seconds);
    tcase_add_test(tests, a_callback_is_a_slot_to_bind_again);
    tcase_add_test(tests, a_custom_approximator_is_a_slot_to_bind_again);
#ifdef COMMA_LOCALE_FOLDER
    setenv("LOCPATH", COMMA_LOCALE_FOLDER, 1);
    tcase_add_test(tests, numbers_are_exact_under_a_decimal_comma);
    tcase_add_test(tests, another_thread_may_use_the_locale_meanwhile);
#endif
}
