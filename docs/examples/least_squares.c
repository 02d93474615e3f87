/* Fits the saturation curve v = top * s / (half + s) to six measurements. */
#include <math.h>
#include <stdio.h>
#include <uni/solver.h>

enum {
    POINTS = 6
};
static const double substrate[POINTS] = {0.5, 1, 2, 4, 8, 16};
static const double rate[POINTS] = {0.61, 0.98, 1.52, 1.99, 2.41, 2.66};

static int misses(const double x[], double r[], void *user)
{
    (void)user;
    for (int i = 0; i < POINTS; i++)
        r[i] = x[0] * substrate[i] / (x[1] + substrate[i]) - rate[i];
    return 0;
}

int main(void)
{
    double x[] = {1, 1}, covariance[4];
    uni_solver *solver = NULL;
    const int failed = uni_solver_create(&solver, 2, POINTS, misses, NULL) ||
                       uni_solver_solve(solver, x) || uni_solver_covariance(solver, x, covariance);
    uni_solver_free(solver);
    if (failed) {
        fprintf(stderr, "%s\n", uni_last_error());
        return 1;
    }
    printf("top %.3f +- %.3f, half %.3f +- %.3f\n", x[0], sqrt(covariance[0]), x[1],
           sqrt(covariance[3]));
    return !(fabs(x[0] - 3) < 0.05 && fabs(x[1] - 2) < 0.05);
}
