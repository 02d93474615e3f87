/* uni_learn() with its defaults where each of 14 derivatives is nonlinear in all the states: how
 * close the model is, and what its step costs beside that of the equations in the same method. */
#include "base/random.h"
#include "base/text.h"
#include "harness.h"

#include <math.h>
#include <uni/uni.h>

enum {
    STATES = 14,
    STEPS = 20
};

static const double dt = 0.1;

/* y' = -y + outer(W inner(y)), for a random W. */
static const struct {
    const char *name, *outer, *inner;
    int bound; /* of the box */
} systems[] = {
    {"tanh(W y)", "tanh", "", 1}, {"W tanh(y)", "", "tanh", 2}, {"sin(W y)", "sin", "", 1}};

static uni_system *dense_system(const char *outer, const char *inner, int bound)
{
    uni_random random = uni_random_stream(1, 0);
    uni_text text = {0};
    for (int i = 0; i < STATES; i++)
        uni_text_append(&text, "state y%d in [%d, %d]\n", i, -bound, bound);
    for (int i = 0; i < STATES; i++) {
        uni_text_append(&text, "y%d' = -y%d + %s(0", i, i, outer);
        for (int j = 0; j < STATES; j++)
            uni_text_append(&text, " %+.3f*%s(y%d)",
                            1.5 * uni_random_normal(&random) / sqrt(STATES), inner, j);
        uni_text_append(&text, ")\n");
    }
    uni_system *system = NULL;
    bench_check(text.status);
    bench_check(uni_system_from_text(&system, text.characters, text.length, NULL));
    uni_text_free(text.characters);
    return system;
}

static void run_steps(void *stepper)
{
    static double start[STATES] = {0.5}, path[STATES * (STEPS + 1)];
    bench_check(uni_stepper_run(stepper, 0, dt, STEPS, start, NULL, 0, path, NULL));
}

/* Frees the model. */
static void report_step(const char *name, const char *who, uni_model *model,
                        const uni_system *system)
{
    uni_stepper *stepper = NULL;
    double error = 0, euler_error = 0;
    bench_check(uni_compare_with_euler(model, system, dt, 1, &error, &euler_error));
    bench_check(uni_stepper_create(&stepper, model));
    bench_report(
        (bench_result){.row = bench_text("A step of -y + %s, %d states", name, STATES),
                       .who = who,
                       .seconds = bench_time(run_steps, stepper) / STEPS,
                       .note = bench_text("%s, %zu weights, %.2g times closer than Euler",
                                          uni_method_name(uni_model_method(model)),
                                          uni_model_parameter_count(model), euler_error / error)});
    uni_stepper_free(stepper);
    uni_model_free(model);
}

int main(void)
{
    uni_options *rk45 = NULL;
    bench_check(uni_options_create(&rk45));
    bench_check(uni_options_set_method(rk45, UNI_METHOD_RK45));
    for (size_t i = 0; i < sizeof systems / sizeof *systems; i++) {
        uni_system *system = dense_system(systems[i].outer, systems[i].inner, systems[i].bound);
        uni_model *model = NULL;
        const double start = bench_now();
        bench_check(uni_learn(&model, system, dt, NULL));
        bench_report((bench_result){.row = bench_text("Learning -y + %s", systems[i].name),
                                    .who = BENCH_LIBUNI,
                                    .seconds = bench_now() - start});
        report_step(systems[i].name, BENCH_LIBUNI, model, system);
        bench_check(uni_model_from_system(&model, system, dt, 1, rk45));
        report_step(systems[i].name, "the equations in rk45", model, system);
        uni_system_free(system);
    }
    uni_options_free(rk45);
    return 0;
}
