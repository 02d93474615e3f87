/* Loops through the observer, with models fitted to a noisy log of one state out of two. */
#include "base/random.h"
#include "loop.h"

enum {
    ROWS = 400
};

RIGHT_HAND_SIDE(spring_rhs, f[0] = y[1], f[1] = -p * y[0] - 0.3 * y[1] + 4 * u[0])
static const plant spring = {"spring", spring_rhs, 2,  1, 4, 0.1, {{-5, 5}, {-9, 9}, {-1, 1}},
                             {0},      {0.5, NAN}, 400};

static uni_model *fit_spring(uni_method method, size_t members)
{
    loop rig;
    uni_random random = uni_random_stream(8, 0);
    double y[ROWS], u[ROWS];
    open_loop(&rig, &spring, NULL, UNI_CONTROL_PREDICTIVE);
    for (size_t k = 0; k < ROWS; k++) {
        y[k] = rig.y[0] + 0.01 * uni_random_normal(&random);
        u[k] = rig.u[0] = k % 12 == 0 ? uni_random_uniform(&random, -1, 1) : u[k - 1];
        step_plant(&rig);
    }
    end_loop(&rig);
    uni_data *data = NULL;
    uni_options *options = NULL;
    uni_model *model = NULL;
    assert_ok(uni_data_create(&data, 1, 1));
    assert_ok(uni_data_add_run(data, ROWS, spring.dt, y, 1, u, 1));
    assert_ok(uni_options_create(&options));
    assert_ok(uni_options_set_method(options, method));
    assert_ok(uni_options_set_family(options, UNI_FAMILY_LINEAR));
    assert_ok(uni_options_set_members(options, members));
    assert_ok(method == UNI_METHOD_NARMAX ? uni_options_set_output_lags(options, 0, 2)
                                          : uni_options_set_order(options, 2));
    assert_ok(uni_fit(&model, data, options));
    uni_options_free(options);
    uni_data_free(data);
    return model;
}

START_TEST(all_three_settle_a_plant_that_has_changed_since_its_log)
{
    uni_model *model = fit_spring(_i == 0 ? UNI_METHOD_NARMAX : UNI_METHOD_MEAN, _i == 2 ? 2 : 1);
    for (int run = 0; run < 6; run++) {
        loop rig;
        uni_model *copy = NULL;
        assert_ok(uni_model_copy(&copy, model));
        start_loop(&rig, &spring, copy, run % 3);
        rig.parameter *= run % 2 ? 1.2 : 0.8;
        const double error = run_loop(&rig, spring.steps);
        ck_assert_msg(error < 1e-3, "run %d is off by %g", run, error);
        end_loop(&rig);
    }
    uni_model_free(model);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, all_three_settle_a_plant_that_has_changed_since_its_log, 0, 3);
}
