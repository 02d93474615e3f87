/* The analysis of a model of every kind, against what its stepper does. */
#include "base/numbers.h"
#include "support/suite.h"
#include "support/untrained.h"
#include "support/zoo.h"

#include <uni/uni.h>

enum {
    STEPS = 120,
    SETTLING_STEPS = 3000,
    CHANNELS = ZOO_OUTPUTS * ZOO_MAX_INPUTS
};

static const double NUDGE = 1e-6;

/* From rest under `u`, one input is `change` higher from sample 0 on. Time stands still. */
static void run_step(const uni_model *model, const double *rest, const double *u, size_t input,
                     double change, double y[STEPS][ZOO_OUTPUTS])
{
    uni_stepper *stepper;
    double x[ZOO_MAX_STATES], moved[ZOO_MAX_INPUTS] = {u[0], u[1]};
    moved[input] += change;
    assert_ok(uni_stepper_create(&stepper, model));
    assert_ok(uni_stepper_start(stepper, 0, model->dt, rest, u, x));
    uni_status status = UNI_OK;
    for (int k = -SETTLING_STEPS; k < STEPS && status == UNI_OK; k++) {
        if (k >= 0)
            uni_stepper_output(stepper, 0, x, moved, y[k]);
        status =
            uni_stepper_step(stepper, 0, model->dt, x, k < 0 ? u : moved, k < -1 ? u : moved, NULL);
    }
    assert_ok(status);
    uni_stepper_free(stepper);
}

/* Makes the model hold only at its own step, so that it is analysed as it steps. */
static uni_analysis *analyse_sampled(uni_model *model, double rest[ZOO_OUTPUTS], const double *u)
{
    for (size_t k = 0; k < model->member_count; k++)
        model->members[k].validity = UNI_AT_OWN_STEP;
    const char *names[] = {"t", uni_model_input_name(model, 0), uni_model_input_name(model, 1)};
    uni_analysis *analysis;
    assert_ok(
        uni_analyse(&analysis, model, 1 + model->signals.inputs, names, (double[]){0, u[0], u[1]}));
    for (size_t i = 0; i < ZOO_OUTPUTS; i++)
        uni_analysis_output(analysis, i, &rest[i], NULL, NULL);
    return analysis;
}

/* x' = A x + B u, from the exported matrices alone. */
static void run_matrices(const uni_analysis *analysis, size_t input, double y[STEPS][ZOO_OUTPUTS])
{
    const size_t n = uni_analysis_state_count(analysis);
    const double *a = uni_analysis_matrix(analysis, UNI_MATRIX_A);
    double x[ZOO_MAX_STATES] = {0}, next[ZOO_MAX_STATES];
    for (size_t k = 0; k < STEPS; k++) {
        uni_copy(ZOO_OUTPUTS, uni_analysis_matrix(analysis, UNI_MATRIX_D) + input * ZOO_OUTPUTS,
                 y[k]);
        uni_copy(n, uni_analysis_matrix(analysis, UNI_MATRIX_B) + input * n, next);
        for (size_t j = 0; j < n; j++) {
            for (size_t i = 0; i < ZOO_OUTPUTS; i++)
                y[k][i] += uni_analysis_matrix(analysis, UNI_MATRIX_C)[i + j * ZOO_OUTPUTS] * x[j];
            for (size_t i = 0; i < n; i++)
                next[i] += a[i + j * n] * x[j];
        }
        uni_copy(n, next, x);
    }
}

START_TEST(responses_are_those_of_small_steps)
{
    uni_model *model = zoo_model(_i);
    const double u[] = {0.11, -0.07};
    double rest[ZOO_OUTPUTS], t[STEPS], response[STEPS * CHANNELS];
    uni_analysis *analysis = analyse_sampled(model, rest, u);
    ck_assert_msg(uni_analysis_is_steady(analysis) || model->members->clip > 0, "%s", zoo_name(_i));
    const size_t inputs = uni_analysis_is_steady(analysis) ? model->signals.inputs : 0;
    for (size_t k = 0; k < STEPS; k++)
        t[k] = (double)k * model->dt;
    assert_ok(uni_analysis_step_response(analysis, UNI_BAND_MODEL, STEPS, t, response));
    double peak = 0;
    for (size_t k = 0; k < STEPS * ZOO_OUTPUTS * inputs; k++)
        peak = fmax(peak, fabs(response[k]));
    const double tolerance = (model->member_count > 1 ? 0.01 : 1e-4) * peak;
    for (size_t j = 0; j < inputs; j++) {
        double moved[STEPS][ZOO_OUTPUTS], exported[STEPS][ZOO_OUTPUTS], end[2][ZOO_OUTPUTS];
        run_step(model, rest, u, j, NUDGE, moved);
        run_matrices(analysis, j, exported);
        assert_ok(uni_analysis_static_curve(analysis, UNI_BAND_MODEL, j, 2,
                                            (double[]){u[j] - NUDGE, u[j] + NUDGE}, *end, NULL));
        for (size_t i = 0; i < ZOO_OUTPUTS; i++) {
            double worst = 0, worst_exported = 0;
            for (size_t k = 0; k < STEPS; k++) {
                const double linear = response[i + ZOO_OUTPUTS * (j + inputs * k)];
                worst = fmax(worst, fabs((moved[k][i] - rest[i]) / NUDGE - linear));
                worst_exported = fmax(worst_exported, fabs(exported[k][i] - linear));
            }
            ck_assert_msg(worst <= tolerance, "%s errs by %g of %g", zoo_name(_i), worst, peak);
            assert_near(worst_exported, 0, 1e-12 * peak);
            assert_near(uni_analysis_gain(analysis, UNI_BAND_MODEL, i, j),
                        (end[1][i] - end[0][i]) / (2 * NUDGE), 1e-6 * peak);
        }
    }
    uni_analysis_free(analysis);
    uni_model_free(model);
}
END_TEST

START_TEST(a_large_step_is_the_models_own)
{
    uni_model *model = zoo_model_named(_i ? "latent-midpoint" : "mixed-ensemble");
    const double u[] = {0.11, -0.07};
    double rest[ZOO_OUTPUTS], t[STEPS], y[STEPS][ZOO_OUTPUTS], expected[STEPS][ZOO_OUTPUTS];
    uni_analysis *analysis = analyse_sampled(model, rest, u);
    for (size_t k = 0; k < STEPS; k++)
        t[k] = (double)k * model->dt;
    for (size_t j = 0; j < ZOO_MAX_INPUTS; j++) {
        run_step(model, rest, u, j, 0.5, expected);
        assert_ok(uni_analysis_simulate_step(analysis, j, u[j] + 0.5, STEPS, t, *y));
        for (size_t k = 0; k < STEPS; k += 7)
            assert_near(y[k][j], expected[k][j], 1e-10);
    }
    uni_analysis_free(analysis);
    uni_model_free(model);
}
END_TEST

START_TEST(equal_members_merge_into_one)
{
    const untrained kind = {.method = UNI_METHOD_MEAN, .order = 3, .dead_time = 2};
    uni_model *single = untrained_model(&kind, 1), *several = untrained_model(&kind, 1);
    for (int k = 0; k < 3; k++)
        assert_ok(uni_model_add_member(several, single->members));
    assert_ok(uni_model_assemble(several));
    uni_analysis *one, *merged;
    assert_ok(uni_analyse(&one, single, 0, NULL, NULL));
    assert_ok(uni_analyse(&merged, several, 0, NULL, NULL));
    size_t count, merged_count;
    const double *poles = uni_analysis_poles(one, &count);
    const double *merged_poles = uni_analysis_poles(merged, &merged_count);
    ck_assert(count == 3 && merged_count == 3);
    for (size_t i = 0; i < 2 * count; i++)
        assert_near(merged_poles[i], poles[i], 1e-7);
    ck_assert(uni_analysis_has_band(merged) && !uni_analysis_has_band(one));
    uni_analysis_free(one);
    uni_analysis_free(merged);
    uni_model_free(single);
    uni_model_free(several);
}
END_TEST

START_TEST(a_band_holds_the_members)
{
    uni_model *model = zoo_model_named("latent-ensemble");
    uni_analysis *analysis;
    assert_ok(uni_analyse(&analysis, model, 0, NULL, NULL));
    double curves[UNI_BAND_UPPER + 1][4][CHANNELS] = {0};
    for (uni_band band = 0; band <= UNI_BAND_UPPER; band++) {
        double(*of)[CHANNELS] = curves[band];
        assert_ok(uni_analysis_step_response(analysis, band, 1, &(double){1}, of[0]));
        assert_ok(uni_analysis_frequency_response(analysis, band, 1, &(double){1}, of[1], of[2]));
        assert_ok(uni_analysis_static_curve(analysis, band, 0, 1, &(double){0.1}, of[3], NULL));
    }
    for (size_t k = 0; k < 4; k++) {
        const double model_value = *curves[UNI_BAND_MODEL][k];
        ck_assert(*curves[UNI_BAND_LOWER][k] <= model_value &&
                  model_value <= *curves[UNI_BAND_UPPER][k]);
        ck_assert(*curves[UNI_BAND_LOWER][k] < *curves[UNI_BAND_UPPER][k]);
    }
    uni_analysis_free(analysis);
    uni_model_free(model);
}
END_TEST

/* Its steps would have parasitic poles, and be off by their truncation error. */
START_TEST(a_multistep_model_is_analysed_by_its_f)
{
    const char *text = "state y in [-1, 1]\ninput u in [-1, 1]\ny' = u - 3*y";
    uni_system *system;
    uni_options *options;
    uni_model *model;
    uni_analysis *analysis;
    assert_ok(uni_system_from_text(&system, text, strlen(text), NULL));
    assert_ok(uni_options_create(&options));
    assert_ok(uni_options_set_method(options, UNI_METHOD_AB3));
    assert_ok(uni_model_from_system(&model, system, 0.1, 1, options));
    assert_ok(uni_analyse(&analysis, model, 0, NULL, NULL));
    size_t count;
    ck_assert(*uni_analysis_poles(analysis, &count) == -3 && count == 1);
    ck_assert(uni_analysis_dt(analysis) == 0);
    uni_analysis_free(analysis);
    uni_model_free(model);
    uni_options_free(options);
    uni_system_free(system);
}
END_TEST

/* A motor whose angle leaks, by what learning left, into its own rate and into the speed. */
static int leaky_motor(double t, const double y[], const double u[], double dydt[], void *user)
{
    (void)t, (void)user;
    dydt[0] = y[1] - 1e-6 * y[0];
    dydt[1] = 4 * u[0] - 2 * y[1] + 5e-6 * y[0];
    return 0;
}

START_TEST(a_learnt_integrator_spoils_no_first_order_model)
{
    uni_model *model =
        untrained_model(&(untrained){.method = UNI_METHOD_RK4, .values = {0, 1e-14}}, 1);
    model->members->known_part =
        (uni_callback){uni_pool_string(&model->pool, "motor"), .driven_rhs = leaky_motor};
    model->report.figures[UNI_FIGURE_TYPICAL_ERROR] = 1e-5;
    assert_ok(uni_model_assemble(model));
    uni_analysis *analysis;
    assert_ok(uni_analyse(&analysis, model, 0, NULL, NULL));
    ck_assert_ptr_nonnull(strstr(uni_analysis_notices(analysis), "from an integrator"));
    ck_assert_int_eq(uni_analysis_stability(analysis), UNI_STABILITY_INTEGRATING);
    double angle[UNI_FIRST_ORDER_FIGURES], speed[UNI_FIRST_ORDER_FIGURES];
    assert_ok(uni_analysis_first_order(analysis, 0, 0, UNI_FIRST_ORDER_FIGURES, angle));
    assert_ok(uni_analysis_first_order(analysis, 1, 0, UNI_FIRST_ORDER_FIGURES, speed));
    assert_near(angle[UNI_FIRST_ORDER_SLOPE], 2, 0.06);
    assert_near(angle[UNI_FIRST_ORDER_DEAD_TIME], 0.5, 0.1);
    assert_near(speed[UNI_FIRST_ORDER_GAIN], 2, 1e-3);
    assert_near(speed[UNI_FIRST_ORDER_TIME_CONSTANT], 0.5, 1e-3);
    uni_analysis_free(analysis);
    uni_model_free(model);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, responses_are_those_of_small_steps, 0, zoo_size());
    tcase_add_loop_test(tests, a_large_step_is_the_models_own, 0, 2);
    tcase_add_test(tests, equal_members_merge_into_one);
    tcase_add_test(tests, a_learnt_integrator_spoils_no_first_order_model);
    tcase_add_test(tests, a_band_holds_the_members);
    tcase_add_test(tests, a_multistep_model_is_analysed_by_its_f);
}
