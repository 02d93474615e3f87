/* Predictive control of the driven pendulum with a 3-30-2 network: horizon 20, from (1.4, 0), stage
 * cost 10 theta^2 + omega^2 + 0.1 torque^2, 30 warm solves to 1e-6. The model and the closed-loop
 * cost are left for the peer. Further rows show how a solve grows with the horizon. */
#include "harness.h"

#include <math.h>
#include <stdio.h>
#include <uni/uni.h>

enum {
    WARM_SOLVES = 30,
    REPEATS = 21
};
static const double dt = 0.1;

typedef struct outcome {
    double mean, worst, cold, cost, iterations;
} outcome;

static int pendulum(double t, const double y[], const double u[], double dydt[], void *user)
{
    (void)t, (void)user;
    dydt[0] = y[1];
    dydt[1] = -9.81 * sin(y[0]) + u[0];
    return 0;
}

/* Exactly the peer's problem: no terminal cost, no limits on the state, no offset estimate. */
static uni_controller *plain_controller(const uni_model *model, size_t horizon)
{
    uni_controller *controller = NULL;
    bench_check(uni_controller_create(&controller, model, UNI_CONTROL_PREDICTIVE, horizon));
    bench_check(uni_controller_set_setpoint(controller, (double[]){0, 0}));
    bench_check(uni_controller_set_output_weight(controller, 0, 10));
    bench_check(uni_controller_set_output_weight(controller, 1, 1));
    bench_check(uni_controller_set_input_weight(controller, 0, 0.1, 0));
    bench_check(uni_controller_set_move_weight(controller, 0, 0));
    bench_check(uni_controller_set_terminal_cost(controller, 0));
    bench_check(uni_controller_set_output_limits(controller, UNI_ALL, -INFINITY, INFINITY));
    bench_check(uni_controller_set_filter(controller, INFINITY));
    bench_check(uni_controller_set_tolerance(controller, 1e-6 / 2)); /* the torque's scale is 2 */
    return controller;
}

/* Each solve's time is its median over the repeats of the whole loop. */
static outcome close_loop(uni_controller *controller, uni_plant *plant)
{
    static double seconds[1 + WARM_SOLVES][REPEATS];
    outcome result = {0};
    for (size_t repeat = 0; repeat < REPEATS; repeat++) {
        double y[] = {1.4, 0}, u = 0;
        result = (outcome){0};
        bench_check(uni_controller_reset(controller, NULL));
        for (size_t k = 0; k <= WARM_SOLVES; k++) {
            const double start = bench_now();
            bench_check(uni_controller_step(controller, dt * (double)k, y, &u, NULL));
            seconds[k][repeat] = bench_now() - start;
            result.cost += 10 * y[0] * y[0] + y[1] * y[1] + 0.1 * u * u;
            result.iterations += k > 0 ? (double)uni_controller_iterations(controller) : 0;
            bench_check(uni_plant_step(plant, 0, dt, y, &u, NULL));
        }
    }
    result.cold = bench_median(REPEATS, seconds[0]);
    for (size_t k = 1; k <= WARM_SOLVES; k++) {
        const double median = bench_median(REPEATS, seconds[k]);
        result.mean += median / WARM_SOLVES;
        result.worst = fmax(result.worst, median);
    }
    return result;
}

static void report(const char *row, outcome result, double target)
{
    bench_report((bench_result){
        row, BENCH_LIBUNI, result.mean, target,
        bench_text("closed-loop cost %.6f; %.1f iterations; worst solve %.0f us, cold %.0f us",
                   result.cost, result.iterations / WARM_SOLVES, 1e6 * result.worst,
                   1e6 * result.cold)});
}

int main(void)
{
    uni_system *system = NULL;
    uni_options *options = NULL;
    uni_model *model = NULL;
    uni_plant *plant = NULL;
    bench_check(uni_system_create_driven(&system, 2, 1, pendulum, NULL));
    bench_check(uni_system_set_state(system, 0, "theta", -2, 2));
    bench_check(uni_system_set_state(system, 1, "omega", -6, 6));
    bench_check(uni_system_set_input(system, 0, "torque", -2, 2));
    bench_check(uni_options_create(&options));
    bench_check(uni_options_set_hidden(options, 1, (size_t[]){30}));
    bench_check(uni_options_set_bypass(options, 0));
    bench_check(uni_options_set_forward_only(options, 1));
    bench_check(uni_options_set_target_mse(options, 1e-8));
    bench_check(uni_learn(&model, system, dt, options));
    bench_check(uni_model_save(model, "model.json"));
    bench_check(uni_plant_create(&plant, system));

    uni_controller *controller = plain_controller(model, 20);
    const outcome result = close_loop(controller, plant);
    report("D: predictive control, mean of 30 warm solves", result, 4);
    bench_report(
        (bench_result){"D: the worst of those solves", BENCH_LIBUNI, result.worst, 0, NULL});
    FILE *file = fopen("cost.txt", "w");
    if (file) {
        fprintf(file, "%.17g\n", result.cost);
        fclose(file);
    }
    bench_check(uni_controller_set_max_iterations(controller, 1));
    report("D in the real-time mode", close_loop(controller, plant), 0);
    uni_controller_free(controller);

    for (size_t horizon = 200; horizon <= 2000; horizon *= 10) {
        controller = plain_controller(model, horizon);
        report(bench_text("D with a horizon of %zu", horizon), close_loop(controller, plant), 0);
        uni_controller_free(controller);
    }
    uni_plant_free(plant);
    uni_model_free(model);
    uni_options_free(options);
    uni_system_free(system);
    return 0;
}
