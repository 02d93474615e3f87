#include "optimise/bounded.h"

#include "base/numbers.h"
#include "optimise/least_squares.h"

#include <float.h>

enum {
    MOST_DAMPINGS = 12,
    MOST_FIRST_TRIALS = 3
};

static const double FIRST_RADIUS = 0.4, RADIUS_SLACK = 1.2;
static const double POOR_GAIN = 0.25, GOOD_GAIN = 0.6; /* of the predicted fall */

/* Of its diagonal, so that a matrix of dependent columns factorises. */
static const double SHIFT = 1e-11;

uni_bounded_solver uni_bounded_solver_make(uni_pool *pool, size_t count)
{
    uni_bounded_solver solver = {.count = count, .held = UNI_TAKE(pool, bool, count)};
    double **arrays[] = {&solver.gradient, &solver.shifts, &solver.right,
                         &solver.step,     &solver.spare,  &solver.trial};
    solver.matrix = UNI_TAKE(pool, double, (2 * count + UNI_COUNT(arrays)) * count);
    for (size_t i = 0; solver.matrix && i < UNI_COUNT(arrays); i++)
        *arrays[i] = solver.matrix + (2 * count + i) * count;
    solver.factor = solver.matrix ? solver.matrix + count * count : NULL;
    return solver;
}

/* The step of the unknowns that are not held, given that of the others. Newton's method on
 * 1 / |step| finds the damping that keeps it within the radius (Hebden's iteration). */
static void solve_within(const uni_bounded_solver *self, double radius)
{
    const size_t n = self->count;
    uni_least_squares system = {.unknowns = n,
                                .gram = self->matrix,
                                .ld = n,
                                .factor = self->factor,
                                .ridge = DBL_MIN,
                                .penalties = self->shifts,
                                .frozen = self->held};
    double largest = 0;
    for (size_t i = 0; i < n; i++) {
        self->step[i] = self->held[i] ? self->step[i] : 0;
        largest = fmax(largest, self->shifts[i]);
    }
    for (size_t i = 0; i < n; i++)
        self->right[i] =
            self->held[i] ? 0 : -self->gradient[i] - uni_dot(n, self->matrix + i * n, self->step);
    system.ridge += SHIFT * largest;
    for (size_t tried = 0; tried < MOST_DAMPINGS; tried++) {
        if (!uni_least_squares_factorise(&system)) {
            system.ridge = fmax(1e3 * system.ridge, largest);
            continue;
        }
        uni_copy(n, self->right, self->trial);
        uni_least_squares_substitute(&system, 1, self->trial, n);
        const double squares = uni_dot(n, self->trial, self->trial), length = sqrt(squares);
        for (size_t i = 0; i < n; i++)
            if (!self->held[i])
                self->step[i] = self->trial[i] * fmin(1, RADIUS_SLACK * radius / length);
        if (!(length > RADIUS_SLACK * radius))
            return;
        uni_copy(n, self->trial, self->spare);
        uni_least_squares_substitute(&system, 1, self->spare, n);
        system.ridge += (length / radius - 1) * squares / uni_dot(n, self->trial, self->spare);
    }
}

/* Holds the unknown that meets its bound first, if any does. */
static bool hold_first_bound(const uni_bounded_solver *self, const double *z)
{
    size_t first = self->count;
    double soonest = 1;
    for (size_t i = 0; i < self->count; i++) {
        const double share = ((self->step[i] > 0) - z[i]) / self->step[i];
        if (!self->held[i] && self->step[i] != 0 && share < soonest) {
            soonest = share;
            first = i;
        }
    }
    if (first == self->count)
        return false;
    self->held[first] = true;
    self->step[first] = (self->step[first] > 0) - z[first];
    return true;
}

/* Writes the trial point, and returns the fall that the linear model predicts there. */
static double propose(const uni_bounded_solver *self, const double *z, double radius)
{
    const size_t n = self->count;
    for (size_t i = 0; i < n; i++) {
        self->held[i] =
            (z[i] <= 0 && self->gradient[i] > 0) || (z[i] >= 1 && self->gradient[i] < 0);
        self->shifts[i] = SHIFT * fabs(self->matrix[i * (n + 1)]);
        self->step[i] = 0;
    }
    do
        solve_within(self, radius);
    while (hold_first_bound(self, z));
    double fall = 0;
    for (size_t i = 0; i < n; i++) {
        const double step = self->step[i];
        fall -= step * (2 * self->gradient[i] + uni_dot(n, self->matrix + i * n, self->step));
        self->trial[i] = self->held[i] && step != 0 ? step > 0 : uni_clamp(z[i] + step, 0, 1);
    }
    return fall;
}

uni_status uni_minimise_bounded(const uni_bounded_solver *solver,
                                const uni_bounded_objective *objective, double negligible,
                                size_t most_trials, double *z, double *cost)
{
    const size_t n = solver->count;
    double radius = FIRST_RADIUS;
    bool going = objective->accept(objective->context, solver->matrix, solver->gradient);
    for (size_t trials = 0; going && trials < (isinf(*cost) ? MOST_FIRST_TRIALS : most_trials);
         trials++) {
        const double predicted = propose(solver, z, radius);
        const double length = sqrt(uni_dot(n, solver->step, solver->step));
        if (isfinite(*cost) && !(fabs(predicted) > negligible * *cost && length > DBL_EPSILON))
            break;
        double tried = INFINITY;
        if (predicted > 0 || isinf(*cost))
            UNI_TRY(objective->cost(objective->context, solver->trial, *cost, &tried));
        if (!(tried < *cost)) {
            radius = fmin(radius, length) * POOR_GAIN;
            continue;
        }
        const double gain = (*cost - tried) / predicted;
        radius = gain < POOR_GAIN   ? length / 2
                 : gain > GOOD_GAIN ? fmax(radius, 2 * length)
                                    : radius;
        radius = radius > 0 ? radius : FIRST_RADIUS;
        *cost = tried;
        uni_copy(n, solver->trial, z);
        going = objective->accept(objective->context, solver->matrix, solver->gradient);
    }
    return UNI_OK;
}
