/* A low-thrust transfer from Earth to Mars, steered along a reference path by four kinds of learnt
 * model, and by the equations themselves. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <uni/uni.h>

enum {
    MASS,
    RADIUS,
    CLIMB,
    SPEED,
    STATES,
    STEPS = 33
};
static const double dt = 0.1;

static void check(uni_status status)
{
    if (status != UNI_OK) {
        fprintf(stderr, "%s\n", uni_last_error());
        exit(EXIT_FAILURE);
    }
}

static int orbit(double t, const double y[], const double angle[], double dydt[], void *user)
{
    (void)t, (void)user;
    const double r = y[RADIUS], push = 0.1405 / y[MASS];
    dydt[MASS] = -0.0749;
    dydt[RADIUS] = y[CLIMB];
    dydt[CLIMB] = y[SPEED] * y[SPEED] / r - 1 / (r * r) + push * sin(*angle);
    dydt[SPEED] = -y[CLIMB] * y[SPEED] / r + push * cos(*angle);
    return 0;
}

static uni_model *learn(const uni_system *system, uni_method method)
{
    uni_model *model = NULL;
    uni_options *options = NULL;
    check(uni_options_create(&options));
    check(uni_options_set_method(options, method));
    check(uni_options_set_hidden(options, 1, (size_t[]){30}));
    check(uni_options_set_patterns(options, 1000));
    check(uni_options_set_max_iterations(options, 40));
    check(uni_options_set_forward_only(options, 1));
    check(uni_learn(&model, system, dt, options));
    uni_options_free(options);
    return model;
}

/* The largest error in radius. The controller is told the states to pass through, not the angles.
 */
static double fly(const uni_model *model, uni_plant *plant, double path[][STATES])
{
    uni_controller *controller = NULL;
    check(uni_controller_create(&controller, model, UNI_CONTROL_PREDICTIVE, 0));
    double y[STATES] = {1, 1, 0, 1}, angle, worst = 0;
    for (int k = 0; k < STEPS; k++) {
        check(uni_controller_set_reference(controller, STEPS + 1 - k, path[k + 1], STATES));
        check(uni_controller_step(controller, k * dt, y, &angle, NULL));
        check(uni_plant_step(plant, k * dt, dt, y, &angle, NULL));
        worst = fmax(worst, fabs(y[RADIUS] - path[k + 1][RADIUS]));
    }
    uni_controller_free(controller);
    return worst;
}

int main(void)
{
    uni_system *system = NULL;
    uni_plant *plant = NULL;
    check(uni_system_create_driven(&system, STATES, 1, orbit, NULL));
    check(uni_system_set_state(system, MASS, "mass", 0.7, 1.05));
    check(uni_system_set_state(system, RADIUS, "r", 0.9, 1.7));
    check(uni_system_set_state(system, CLIMB, "w", -0.1, 0.45));
    check(uni_system_set_state(system, SPEED, "v", 0.6, 1.2));
    check(uni_system_set_input(system, 0, "angle", -0.5, 6.5));
    check(uni_plant_create(&plant, system));

    double angles[STEPS], path[STEPS + 2][STATES];
    for (int k = 0; k < STEPS; k++)
        angles[k] = 2.9 + 1.65 * atan(4 * (k * dt - 1.65));
    check(uni_plant_run(plant, 0, dt, STEPS, (double[]){1, 1, 0, 1}, angles, 1, path[0]));
    for (int i = 0; i < STATES; i++)
        path[STEPS + 1][i] = NAN; /* nothing is asked after the arrival */

    const uni_method methods[] = {UNI_METHOD_AUTO, UNI_METHOD_MEAN, UNI_METHOD_AB4, UNI_METHOD_RK4,
                                  UNI_METHOD_NARMAX};
    double worst = 0;
    printf("model      worst error in radius\n");
    for (int i = 0; i < 5; i++) {
        uni_model *model = NULL;
        if (i == 0)
            check(uni_model_from_system(&model, system, dt, 0, NULL));
        else
            model = learn(system, methods[i]);
        const double error = fly(model, plant, path);
        printf("%-10s %.1e\n", i == 0 ? "equations" : uni_method_name(methods[i]), error);
        worst = fmax(worst, error);
        uni_model_free(model);
    }
    uni_plant_free(plant);
    uni_system_free(system);
    return worst < 1e-3 ? EXIT_SUCCESS : EXIT_FAILURE;
}
