/* cc pendulum.c $(pkg-config --cflags --libs uni) -lm */
#include <math.h>
#include <stdio.h>
#include <uni/uni.h>

static int pendulum(double t, const double y[], double dydt[], void *user)
{
    (void)t, (void)user;
    dydt[0] = y[1];
    dydt[1] = -9.81 * sin(y[0]);
    return 0;
}

int main(void)
{
    uni_system *system = NULL;
    uni_model *model = NULL;
    double path[21][2];
    const int failed = uni_system_create(&system, 2, pendulum, NULL) ||
                       uni_system_set_state(system, 0, "theta", -1.5, 1.5) ||
                       uni_system_set_state(system, 1, "omega", -3, 3) ||
                       uni_learn(&model, system, 0.1, NULL) ||
                       uni_simulate(model, 0.1, 20, (double[]){0.5, 0}, NULL, *path, NULL);
    if (failed)
        fprintf(stderr, "%s\n", uni_last_error());
    else
        printf("theta(2) = %.4f\n", path[20][0]);
    uni_model_free(model);
    uni_system_free(system);
    return failed;
}
