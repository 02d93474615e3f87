/* From a noisy log of a plant with a hidden state to a closed loop that tracks.
 *
 * A heater warms an element, which nobody measures, and the element warms a vessel. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <uni/uni.h>

enum {
    ROWS = 600,
    STEPS = 150 /* at each set-point */
};
static const double dt = 1, noise = 0.1;

static void check(uni_status status)
{
    if (status != UNI_OK) {
        fprintf(stderr, "%s\n", uni_last_error());
        exit(EXIT_FAILURE);
    }
}

/* The real plant, which the library never sees. */
static double element = 20, vessel = 20;

static void drive(double power)
{
    for (int i = 0; i < 100; i++) {
        const double flow = element - vessel, loss = vessel - 20;
        element += dt / 100 * (60 * power - flow) / 5;
        vessel += dt / 100 * (flow - loss - 0.005 * loss * loss) / 12;
    }
}

static unsigned short seed[3] = {1, 2, 3};

static double measure(void)
{
    return vessel + noise * sqrt(12) * (erand48(seed) - 0.5);
}

static uni_model *identify(void)
{
    double power[ROWS], temperature[ROWS];
    for (int k = 0; k < ROWS; k++) {
        temperature[k] = measure();
        power[k] = k % 15 == 0 ? erand48(seed) : power[k - 1];
        drive(power[k]);
    }
    uni_data *log = NULL;
    uni_options *options = NULL;
    uni_model *model = NULL;
    check(uni_data_create(&log, 1, 1));
    check(uni_data_add_run(log, ROWS, dt, temperature, 1, power, 1));
    /* With NULL for the options, uni_fit() searches for these itself, which takes longer. */
    check(uni_options_create(&options));
    check(uni_options_set_method(options, UNI_METHOD_MEAN));
    check(uni_options_set_order(options, 2));
    check(uni_options_set_hidden(options, 1, (size_t[]){3}));
    check(uni_options_set_members(options, 1));
    check(uni_fit(&model, log, options));
    uni_options_free(options);
    uni_data_free(log);
    return model;
}

int main(void)
{
    uni_model *model = identify();
    uni_controller *controller = NULL;
    check(uni_controller_create(&controller, model, UNI_CONTROL_PREDICTIVE, 0));
    check(uni_controller_set_input_limits(controller, 0, 0, 1));

    const double setpoints[] = {40, 52, 45};
    double t = 0, worst = 0;
    for (int i = 0; i < 3; i++) {
        check(uni_controller_set_setpoint(controller, &setpoints[i]));
        double squares = 0;
        for (int k = 0; k < STEPS; k++) {
            const double y = measure();
            double power;
            unsigned alerts;
            check(uni_controller_step(controller, t, &y, &power, &alerts));
            if (alerts)
                printf("t = %g: %s\n", t, uni_controller_explain(controller, (uni_alert)alerts));
            drive(power);
            t += dt;
            squares += 2 * k < STEPS ? 0 : pow(vessel - setpoints[i], 2);
        }
        const double error = sqrt(2 * squares / STEPS);
        printf("set-point %g: settled to %.3f rms, under noise of %g\n", setpoints[i], error,
               noise);
        worst = fmax(worst, error);
    }
    uni_controller_free(controller);
    uni_model_free(model);
    return worst < 2 * noise ? EXIT_SUCCESS : EXIT_FAILURE;
}
