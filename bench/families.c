/* Each approximator in a batch, and the online parts on one state, beside their arithmetic. */
#include "operations.h"
#include "training.h"

enum {
    TRAJECTORIES = 1024,
    STEPS = 8
};
static const double patience = 0.1;

static uni_model *learn_pendulum(uni_family family)
{
    uni_data *data = draw_patterns(driven_pendulum, 2, 1, (double[]){2, 6, 2}, 0.1, 1500);
    uni_options *options = NULL;
    uni_model *model = NULL;
    bench_check(uni_options_create(&options));
    bench_check(uni_options_set_forward_only(options, 1));
    bench_check(uni_options_set_family(options, family));
    bench_check(uni_options_set_target_mse(options, 1e-5));
    bench_check(uni_train(&model, data, options));
    uni_options_free(options);
    uni_data_free(data);
    return model;
}

static void report(const char *row, const uni_model *model, double seconds, double limit)
{
    bench_report(
        (bench_result){.row = row,
                       .who = BENCH_LIBUNI,
                       .seconds = seconds,
                       .note = bench_text("%zu parameters", uni_model_parameter_count(model))});
    bench_report((bench_result){.row = row, .who = BENCH_LIMIT, .seconds = limit});
}

/* The time of one step of one state. */
static double time_batch(void *stepper)
{
    static double y[TRAJECTORIES][2];
    for (size_t j = 0; j < TRAJECTORIES; j++) {
        y[j][0] = (double)j / TRAJECTORIES;
        y[j][1] = 0;
    }
    const double begun = bench_now();
    bench_check(uni_stepper_run_batch(stepper, 0, 0.1, STEPS, TRAJECTORIES, *y, 2, (double[]){0.5},
                                      0, NULL));
    return (bench_now() - begun) / (TRAJECTORIES * STEPS);
}

static void measure_batch(uni_family family)
{
    uni_model *model = learn_pendulum(family);
    uni_stepper *stepper = NULL;
    bench_check(uni_stepper_create(&stepper, model));
    double operations = step_operations(model);
    bench_side sides[] = {{time_batch, stepper, 0}, {bench_measure_limit, &operations, 0}};
    bench_alternate(UNI_COUNT(sides), sides, patience);
    report(bench_text("A batched step of %s", uni_family_name(family)), model, sides[0].seconds,
           sides[1].seconds);
    uni_stepper_free(stepper);
    uni_model_free(model);
}

typedef struct evaluation_loop {
    uni_stepper *plant;
    uni_observer *observer;
    uni_controller *controller;
    double t, y[2], u;
    size_t steps, iterations;
} evaluation_loop;

static void observe(void *context)
{
    evaluation_loop *self = context;
    self->t += 0.1;
    self->u = sin(self->t);
    bench_check(uni_observer_update(self->observer, self->t, (double[]){0.1, self->u}, &self->u));
}

/* The set-point keeps moving, so that no solve is idle. */
static void control(void *context)
{
    evaluation_loop *self = context;
    self->t += 0.1;
    bench_check(uni_controller_set_setpoint(self->controller, (double[]){0.1 * sin(self->t), NAN}));
    bench_check(uni_controller_step(self->controller, self->t, self->y, &self->u, NULL));
    bench_check(uni_stepper_step(self->plant, 0, 0.1, self->y, &self->u, NULL, NULL));
    self->steps++;
    self->iterations += uni_controller_iterations(self->controller);
}

static void measure_online(void)
{
    enum {
        HORIZON = 20
    };
    static const char *const names[] = {"predictive", "internal-model", "adaptive"};
    uni_model *model = learn_pendulum(UNI_FAMILY_MLP);
    evaluation_loop job = {0};
    bench_check(uni_stepper_create(&job.plant, model));
    bench_check(uni_observer_create(&job.observer, model));
    bench_check(uni_observer_set_noise(job.observer, UNI_ALL, 0.01));
    report("An update of the observer", model, bench_time(observe, &job),
           bench_limit(jacobian_operations(model)));
    for (uni_control structure = 0; structure <= UNI_CONTROL_ADAPTIVE; structure++) {
        bench_check(uni_controller_create(&job.controller, model, structure, HORIZON));
        job.steps = job.iterations = 0;
        const double seconds = bench_time(control, &job);
        report(bench_text("A step of %s control, horizon %d", names[structure], HORIZON), model,
               seconds,
               bench_limit(jacobian_operations(model) * HORIZON * (double)job.iterations /
                           (double)job.steps));
        uni_controller_free(job.controller);
    }
    uni_observer_free(job.observer);
    uni_stepper_free(job.plant);
    uni_model_free(model);
}

int main(void)
{
    for (uni_family family = UNI_FAMILY_MLP; family <= UNI_FAMILY_POLYNOMIAL; family++)
        measure_batch(family);
    measure_online();
    return 0;
}
