/* The rate of a decay, from a right-hand side in C and a few measurements. */
#include <math.h>
#include <stdio.h>
#include <uni/uni.h>

static int decay(double t, const double y[], const double u[], double dydt[], void *user)
{
    (void)t, (void)user;
    dydt[0] = -u[0] * y[0];
    return 0;
}

int main(void)
{
    const double t[] = {0, 1, 2, 3, 5, 8, 12}, y[] = {10.1, 7.3, 5.6, 4.0, 2.3, 0.9, 0.3};
    uni_system *system = NULL;
    uni_data *data = NULL;
    uni_estimates *found = NULL;
    if (uni_system_create_driven(&system, 1, 1, decay, NULL) ||
        uni_system_set_parameter(system, 0, "rate", 1e-3, 1e3) || uni_data_create(&data, 1, 0) ||
        uni_data_add_stamped_run(data, 7, t, y, 1, NULL, 0) ||
        uni_estimate_constants(&found, system, data, NULL))
        fprintf(stderr, "%s\n", uni_last_error());
    const double rate = uni_estimates_value(found, 0);
    printf("rate = %.3f +/- %.3f\n", rate, uni_estimates_standard_error(found, 0));

    uni_estimates_free(found);
    uni_data_free(data);
    uni_system_free(system);
    return !(fabs(rate - 0.3) < 0.01);
}
