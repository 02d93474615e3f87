/* Adaptive integration of x' = -x + u + kick, where the sampled input u jumps at t = 2 and the kick
 * is switched on at t = 7.5. Steps end on both, so they stay few and the result stays accurate. */
#include <math.h>
#include <stdio.h>
#include <uni/uni.h>

static int lag(double t, const double y[], const double u[], double dydt[], void *user)
{
    (void)user;
    dydt[0] = -y[0] + u[0] + (t >= 7.5);
    return 0;
}

int main(void)
{
    const double input_stamps[] = {0, 2}, inputs[] = {0, 1}, kick = 7.5;
    const double stamps[] = {0, 5, 10}, start = 0;
    double path[3];
    uni_system *system = NULL;
    uni_integrator *integrator = NULL;
    int failed =
        uni_system_create_driven(&system, 1, 1, lag, NULL) ||
        uni_integrator_from_system(&integrator, system, UNI_METHOD_RK45) ||
        uni_integrator_set_inputs(integrator, 2, input_stamps, inputs, 1, UNI_HOLD_ZERO_ORDER) ||
        uni_integrator_set_breaks(integrator, 1, &kick) ||
        uni_integrator_run(integrator, 3, stamps, &start, path, NULL);
    if (failed) {
        fprintf(stderr, "%s\n", uni_last_error());
    } else {
        const double error = fabs(path[2] - (2 - exp(-8) - exp(-2.5)));
        printf("x(10) = %.8f after %zu steps; its error is %.0e\n", path[2],
               uni_integrator_steps(integrator), error);
        failed = !(error < 1e-7);
    }
    uni_integrator_free(integrator);
    uni_system_free(system);
    return failed;
}
