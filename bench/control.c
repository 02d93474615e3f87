/* Predictive control with a learnt network, to 1e-6 in each solve. The model, the problem and the
 * closed-loop cost of each workload are left for the peer, in control.py.
 *
 * D:  the driven pendulum, 3-30-2, horizon 20, 30 warm solves. Further rows lengthen the horizon.
 * D2: a chain of six masses, 15-32-12, horizon 30, 60 warm solves. Halfway, a kick to the masses
 *     saturates the inputs. */
#include "harness.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <uni/uni.h>

enum {
    MOST_STATES = 12,
    MOST_INPUTS = 3,
    MOST_SOLVES = 61,
    REPEATS = 21
};

static const double DT = 0.1, INPUT_WEIGHT = 0.1, TOLERANCE = 1e-6;

typedef struct control_workload {
    const char *name, *system;
    size_t units, patterns, iterations, horizon, solves;
    double input_limit, target;
    double weights[MOST_STATES], from[MOST_STATES], kick[MOST_STATES];
} workload;

static const workload workloads[] = {
    {"D", "docs/examples/systems/driven-pendulum.ode", 30, 0, 0, 20, 31, 2, 4, {10, 1}, {1.4}, {0}},
    {"D2",
     "bench/systems/chain.ode",
     32,
     1500,
     25,
     30,
     MOST_SOLVES,
     1,
     5,
     {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1},
     {0.6, -0.4, 0.5, 0.2, -0.6, 0.4},
     {0, 0, 0, 0, 0, 0, 1.2, -0.8, 1, 0.8, -1, 1.2}}};

typedef struct outcome {
    double mean, median, worst, first, cost, iterations;
} outcome;

/* Exactly the peer's problem: no terminal cost, no limits on the state, no offset estimate. */
static uni_controller *plain_controller(const workload *job, const uni_model *model, size_t horizon)
{
    uni_controller *controller = NULL;
    bench_check(uni_controller_create(&controller, model, UNI_CONTROL_PREDICTIVE, horizon));
    bench_check(uni_controller_set_setpoint(controller, (double[MOST_STATES]){0}));
    for (size_t i = 0; i < uni_model_output_count(model); i++)
        bench_check(uni_controller_set_output_weight(controller, i, job->weights[i]));
    bench_check(uni_controller_set_input_weight(controller, UNI_ALL, INPUT_WEIGHT, 0));
    bench_check(uni_controller_set_move_weight(controller, UNI_ALL, 0));
    bench_check(uni_controller_set_terminal_cost(controller, 0));
    bench_check(uni_controller_set_output_limits(controller, UNI_ALL, -INFINITY, INFINITY));
    bench_check(uni_controller_set_filter(controller, INFINITY));
    bench_check(uni_controller_set_tolerance(controller, TOLERANCE / job->input_limit));
    return controller;
}

static uni_controller *default_controller(const workload *job, const uni_model *model)
{
    uni_controller *controller = NULL;
    bench_check(uni_controller_create(&controller, model, UNI_CONTROL_PREDICTIVE, job->horizon));
    bench_check(uni_controller_set_setpoint(controller, (double[MOST_STATES]){0}));
    return controller;
}

/* Each solve's time is its median over the repeats of the whole loop. Frees the controller. */
static outcome close_loop(const workload *job, uni_controller *controller, size_t iterations,
                          uni_plant *plant)
{
    static double seconds[MOST_SOLVES][REPEATS];
    const double warm = (double)(job->solves - 1);
    outcome result = {0};
    bench_check(uni_controller_set_max_iterations(controller, iterations));
    for (size_t repeat = 0; repeat < REPEATS; repeat++) {
        double y[MOST_STATES], u[MOST_INPUTS] = {0};
        memcpy(y, job->from, sizeof y);
        result = (outcome){0};
        bench_check(uni_controller_reset(controller, NULL));
        for (size_t k = 0; k < job->solves; k++) {
            for (size_t i = 0; k == job->solves / 2 && i < MOST_STATES; i++)
                y[i] += job->kick[i];
            const double start = bench_now();
            bench_check(uni_controller_step(controller, DT * (double)k, y, u, NULL));
            seconds[k][repeat] = bench_now() - start;
            for (size_t i = 0; i < MOST_STATES; i++)
                result.cost += job->weights[i] * y[i] * y[i] +
                               (i < MOST_INPUTS ? INPUT_WEIGHT * u[i] * u[i] : 0);
            result.iterations += k > 0 ? (double)uni_controller_iterations(controller) / warm : 0;
            bench_check(uni_plant_step(plant, 0, DT, y, u, NULL));
        }
    }
    uni_controller_free(controller);
    double solves[MOST_SOLVES];
    for (size_t k = 0; k < job->solves; k++) {
        solves[k] = bench_median(REPEATS, seconds[k]);
        result.mean += k > 0 ? solves[k] / warm : 0;
        result.worst = k > 0 ? fmax(result.worst, solves[k]) : 0;
    }
    result.first = solves[0];
    result.median = bench_median(job->solves, solves);
    return result;
}

static void report(const workload *job, const char *row, double seconds, double target,
                   const char *note)
{
    bench_report(
        (bench_result){bench_text("%s%s", job->name, row), BENCH_LIBUNI, seconds, target, note});
}

static const char *note_on(outcome result)
{
    return bench_text("closed-loop cost %.6f; %.1f iterations; first solve %.1f us, worst later "
                      "%.1f us: %.2f times the median",
                      result.cost, result.iterations, 1e6 * result.first, 1e6 * result.worst,
                      fmax(result.first, result.worst) / result.median);
}

static void write_list(FILE *file, const char *key, size_t count, const double *values)
{
    for (size_t i = 0; i < count; i++)
        fprintf(file, i == 0 ? "\"%s\": [%.17g" : "%.0s, %.17g", key, values[i]);
    fprintf(file, "], ");
}

static void leave_problem(const workload *job, size_t states, double cost)
{
    FILE *file = fopen(bench_text("%s.json", job->name), "w");
    if (!file)
        return;
    fprintf(file, "{");
    write_list(file, "weights", states, job->weights);
    write_list(file, "from", states, job->from);
    write_list(file, "kick", states, job->kick);
    fprintf(file, "\"horizon\": %zu, \"solves\": %zu, \"limit\": %g, \"cost\": %.17g}\n",
            job->horizon, job->solves, job->input_limit, cost);
    fclose(file);
}

/* The model of an earlier run is used again. */
static uni_model *learnt_model(const workload *job, const uni_system *system)
{
    const char *path = bench_text("%s-model.json", job->name);
    uni_model *model = NULL;
    if (uni_model_load(&model, path) == UNI_OK)
        return model;
    uni_options *options = NULL;
    bench_check(uni_options_create(&options));
    bench_check(uni_options_set_hidden(options, 1, &job->units));
    bench_check(uni_options_set_bypass(options, 0));
    bench_check(uni_options_set_forward_only(options, 1));
    bench_check(uni_options_set_target_mse(options, 1e-8));
    if (job->patterns > 0) {
        bench_check(uni_options_set_patterns(options, job->patterns));
        bench_check(uni_options_set_max_iterations(options, job->iterations));
    }
    bench_check(uni_learn(&model, system, DT, options));
    bench_check(uni_model_save(model, path));
    uni_options_free(options);
    return model;
}

static void run(const workload *job)
{
    const size_t most_iterations = 50;
    uni_system *system = NULL;
    uni_plant *plant = NULL;
    bench_check(uni_system_load(&system, bench_text("%s/%s", SOURCE_ROOT, job->system)));
    bench_check(uni_plant_create(&plant, system));
    uni_model *model = learnt_model(job, system);
    const bool kicked = job->solves == MOST_SOLVES;

    outcome result =
        close_loop(job, plain_controller(job, model, job->horizon), most_iterations, plant);
    report(job, ": predictive control, mean of the warm solves", result.mean, job->target,
           note_on(result));
    report(job, ": the worst of those solves", result.worst, kicked ? job->target : 0, NULL);
    report(job, ": the first solve", result.first, kicked ? job->target : 0, NULL);
    leave_problem(job, uni_model_output_count(model), result.cost);

    result = close_loop(job, plain_controller(job, model, job->horizon), 1, plant);
    report(job, " in the real-time mode", result.mean, 0, note_on(result));
    result = close_loop(job, default_controller(job, model), most_iterations, plant);
    report(job, " with the default tuning", result.mean, 0, note_on(result));
    result = close_loop(job, default_controller(job, model), 1, plant);
    report(job, " with the default tuning, in the real-time mode", result.mean, 0, note_on(result));
    for (size_t horizon = 200; !kicked && horizon <= 2000; horizon *= 10) {
        result = close_loop(job, plain_controller(job, model, horizon), most_iterations, plant);
        report(job, bench_text(" with a horizon of %zu", horizon), result.mean, 0, note_on(result));
    }
    uni_plant_free(plant);
    uni_model_free(model);
    uni_system_free(system);
}

int main(void)
{
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++)
        run(&workloads[i]);
    return 0;
}
