/* What the training benchmarks share. */
#ifndef BENCH_TRAINING_H
#define BENCH_TRAINING_H

#include "harness.h"

#include <math.h>
#include <uni/uni.h>

static inline int cart_pole(double t, const double y[], const double u[], double dydt[], void *user)
{
    (void)t, (void)user;
    const double total = 0.7, moment = 0.06, inertia = 0.024, friction = 0.1, g = 9.81;
    const double sine = sin(y[2]), cosine = cos(y[2]);
    const double push = u[0] - friction * y[1] + moment * y[3] * y[3] * sine;
    const double determinant = total * inertia - pow(moment * cosine, 2);
    dydt[0] = y[1];
    dydt[1] = (inertia * push - moment * moment * g * sine * cosine) / determinant;
    dydt[2] = y[3];
    dydt[3] = moment * (total * g * sine - push * cosine) / determinant;
    return 0;
}

static inline int pendulum(double t, const double y[], const double u[], double dydt[], void *user)
{
    (void)t, (void)u, (void)user;
    dydt[0] = y[1];
    dydt[1] = -9.81 * sin(y[0]);
    return 0;
}

static inline int driven_pendulum(double t, const double y[], const double u[], double dydt[],
                                  void *user)
{
    pendulum(t, y, u, dydt, user);
    dydt[1] += u[0];
    return 0;
}

/* Patterns over a box about zero; `reach` runs over the states, then the inputs. */
static inline uni_data *draw_patterns(uni_driven_rhs rhs, size_t states, size_t inputs,
                                      const double *reach, double dt, size_t count)
{
    uni_system *system = NULL;
    uni_options *options = NULL;
    uni_data *data = NULL;
    bench_check(uni_system_create_driven(&system, states, inputs, rhs, NULL));
    for (size_t i = 0; i < states + inputs; i++)
        bench_check(i < states
                        ? uni_system_set_state(system, i, NULL, -reach[i], reach[i])
                        : uni_system_set_input(system, i - states, NULL, -reach[i], reach[i]));
    bench_check(uni_options_create(&options));
    bench_check(uni_options_set_patterns(options, count));
    bench_check(uni_data_from_system(&data, system, dt, 1, options));
    uni_options_free(options);
    uni_system_free(system);
    return data;
}

static inline uni_data *pendulum_patterns(size_t count)
{
    return draw_patterns(pendulum, 2, 0, (double[]){M_PI / 2, 3}, 0.1, count);
}

static inline uni_data *cart_pole_patterns(size_t count)
{
    return draw_patterns(cart_pole, 4, 1, (double[]){2, 2, 0.8, 4, 5}, 0.05, count);
}

/* Forward only, with `layers` (one or two) hidden layers of this width. */
static inline uni_options *network_options(size_t layers, size_t width)
{
    uni_options *options = NULL;
    bench_check(uni_options_create(&options));
    bench_check(uni_options_set_forward_only(options, 1));
    bench_check(uni_options_set_hidden(options, layers, (size_t[]){width, width}));
    return options;
}

typedef struct training_run {
    double seconds, iterations, test_mse;
} training_run;

static inline training_run timed_training(const uni_data *data, const uni_options *options)
{
    uni_model *model = NULL;
    const double start = bench_now();
    bench_check(uni_train(&model, data, options));
    const training_run run = {bench_now() - start, uni_model_figure(model, UNI_FIGURE_ITERATIONS),
                              uni_model_figure(model, UNI_FIGURE_TEST_MSE)};
    uni_model_free(model);
    return run;
}

/* The time between the last two reports of progress. On many patterns, all but the last iteration
 * take a sample of them, so this is one iteration on all, with the passes that start it. */
typedef struct stopwatch {
    double latest, lap;
} stopwatch;

static inline int take_lap(const char *stage, double fraction, double error, void *user)
{
    (void)stage, (void)fraction, (void)error;
    stopwatch *watch = user;
    const double now = bench_now();
    *watch = (stopwatch){now, now - watch->latest};
    return 0;
}

static inline double time_iteration(const uni_data *data, uni_options *options, size_t threads)
{
    stopwatch watch = {0};
    bench_check(uni_options_set_max_iterations(options, 3));
    bench_check(uni_options_set_threads(options, threads));
    bench_check(uni_options_set_progress(options, take_lap, &watch));
    timed_training(data, options);
    return watch.lap;
}

/* Ten times the work may take eleven times as long. */
static inline void report_tenfold(const char *row, double small, double large)
{
    bench_report((bench_result){.row = row,
                                .who = BENCH_LIBUNI,
                                .seconds = large,
                                .target = 1,
                                .note = bench_text("%.1f times the time", large / small)});
    bench_report((bench_result){.row = row, .who = "11 times the smaller", .seconds = 11 * small});
}

#endif
