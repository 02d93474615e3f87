#include "analyse/steady_state.h"

#include "base/numbers.h"
#include "kernel/blas.h"
#include "kernel/lu.h"
#include "kernel/svd.h"

enum {
    MOST_TRIALS = 400,
    MOST_TRIM_STEPS = 60,
    MOST_HALVINGS = 12,
    MOST_STALLS = 3
};

/* Of the size of its terms: a residual that is rounding, and one that will do if it falls no more.
 */
static const double CONVERGED = 1e-15, ACCEPTABLE = 1e-10;

/* In scales from its start, a state has run away; and in half-ranges, a learnt one has left all
 * that training showed. */
static const double RUNAWAY = 1e12, FAR_BEYOND_TRAINING = 10;

/* The first pseudo-time step, in units of the fastest rate; and its factor after each trial. */
static const double FIRST_STEP = 1e6, STEP_FACTOR = 4;

/* The size of the terms in value i, and so of its rounding. */
static double size_of_row(const uni_member *member, const double *z, size_t i)
{
    const size_t n = member->states, rows = n + member->outputs;
    double size = member->dt > 0 && i < n ? fabs(z[i]) + member->scales[i] : 0;
    for (size_t j = 0; j < n + member->inputs; j++)
        size += fabs(member->jacobian[i + j * rows]) * (fabs(z[j]) + member->scales[j]);
    return size;
}

static double relative_error(const uni_member *member, const double *z, size_t i, double error)
{
    return error == 0 ? 0 : fabs(error) / size_of_row(member, z, i);
}

/* The largest entry of a move, each over the size of its variable. */
static double length_of(const uni_member *member, const double *z, size_t count, const double *move)
{
    double length = 0;
    for (size_t i = 0; i < count; i++)
        length = fmax(length,
                      isnan(move[i]) ? INFINITY : fabs(move[i]) / (fabs(z[i]) + member->scales[i]));
    return length;
}

/* A state that the clip holds, or that lies far from the data, says nothing of the plant. */
static bool is_credible(const uni_member *member, const double *z)
{
    const uni_scheme *scheme = &member->scheme;
    const double reach = scheme->clip > 0 ? 0.999 * scheme->clip : FAR_BEYOND_TRAINING;
    const size_t rows = member->states + member->outputs;
    for (size_t i = 0; scheme->dynamics && i < uni_scheme_core(scheme); i++) {
        const uni_range range = member->core_ranges[i];
        if (!uni_range_has_width(range))
            continue;
        const double distance = fabs(z[i] - uni_range_middle(range)) / uni_range_half_width(range);
        const bool stuck = member->jacobian[i * (rows + 1)] == -1; /* the next value ignores it */
        if (distance > reach || (scheme->clip > 0 && distance > 1 && stuck))
            return false;
    }
    return true;
}

typedef struct pseudo_time {
    uni_member *member;
    double *z, *trial;
    double *residual, *jacobian; /* at z, in x alone */
    double *factors, *move, *correction;
    int *pivots;
    bool *frozen;
} pseudo_time;

static void freeze_drifting_states(pseudo_time *self)
{
    const uni_member *member = self->member;
    const size_t n = member->states;
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t j = 0; j < n; j++) {
            bool read = self->frozen[j];
            for (size_t i = 0; i < n; i++)
                read |= !self->frozen[i] && member->jacobian[i + j * (n + member->outputs)] != 0;
            if (!read)
                changed = self->frozen[j] = true;
        }
    }
}

/* Keeps the member's residual and Jacobian, and returns the relative error of the first. */
static double keep_point(pseudo_time *self)
{
    const uni_member *member = self->member;
    const size_t n = member->states;
    double error = 0;
    for (size_t i = 0; i < n; i++) {
        self->residual[i] = self->frozen[i] ? 0 : member->values[i];
        for (size_t j = 0; j < n; j++)
            self->jacobian[i + j * n] =
                self->frozen[i] ? 0 : member->jacobian[i + j * (n + member->outputs)];
        error = fmax(error, relative_error(member, self->z, i, self->residual[i]));
    }
    return error;
}

/* The determinant of I / h - J is negative when a step of h passes over a growing real mode. */
static bool runs_forward(const pseudo_time *self)
{
    const size_t n = self->member->states;
    bool positive = true;
    for (size_t i = 0; i < n; i++)
        positive ^= (self->factors[i * (n + 1)] < 0) != (self->pivots[i] != (int)i + 1);
    return positive;
}

/* One linearly implicit Euler step, (I / h - J) move = r. It is accepted if what the linear model
 * missed would correct it by at most half (Deuflhard's test of monotonicity). */
static uni_status try_step(pseudo_time *self, double h, bool forward, bool *accepted)
{
    uni_member *member = self->member;
    const size_t n = member->states;
    *accepted = false;
    for (size_t i = 0; i < n * n; i++)
        self->factors[i] = (i % (n + 1) == 0 ? 1 / h : 0) - self->jacobian[i];
    if (!uni_lu(n, self->factors, self->pivots) || (forward && !runs_forward(self)))
        return UNI_OK;
    uni_copy(n, self->residual, self->move);
    uni_lu_solve(n, self->factors, self->pivots, self->move);
    const double length = length_of(member, self->z, n, self->move);
    if (length > 1)
        return UNI_OK;
    for (size_t i = 0; i < n; i++)
        self->trial[i] = self->z[i] + self->move[i];
    UNI_TRY(uni_member_differentiate(member, self->trial));
    for (size_t i = 0; i < n; i++)
        self->correction[i] = self->frozen[i] ? 0 : member->values[i] - self->move[i] / h;
    uni_lu_solve(n, self->factors, self->pivots, self->correction);
    *accepted = uni_member_is_finite(member) &&
                length_of(member, self->z, n, self->correction) <= length / 2 + ACCEPTABLE;
    return UNI_OK;
}

/* Pseudo-transient continuation (Kelley and Keyes, 1998): steps in time that grow into Newton's. */
uni_status uni_settle_member(uni_member *member, uni_settling how, double *z, bool *found)
{
    const size_t n = member->states;
    UNI_SCOPED_POOL(pool);
    pseudo_time self = {member,
                        z,
                        UNI_COPY(&pool, double, z, n + member->inputs),
                        UNI_TAKE(&pool, double, (2 * n + 3) * n),
                        .pivots = UNI_TAKE(&pool, int, n),
                        .frozen = UNI_TAKE(&pool, bool, n)};
    UNI_TRY(pool.status);
    self.factors = (self.jacobian = self.residual + n) + n * n;
    self.correction = (self.move = self.factors + n * n) + n;
    *found = false;
    UNI_TRY(uni_member_differentiate(member, z));
    if (!uni_member_is_finite(member))
        return UNI_OK;
    if (how == UNI_SETTLE_DRIFTING)
        freeze_drifting_states(&self);

    double error = keep_point(&self), rate = 0, size = 0;
    for (size_t i = 0; i < n; i++) {
        const double scale = fabs(z[i]) + member->scales[i];
        rate = fmax(rate, (size_of_row(member, z, i) + fabs(self.residual[i])) / scale);
        size = fmax(size, scale / member->scales[i]);
    }
    double h = FIRST_STEP / rate;
    for (int trial = 0, stalls = 0;
         trial < MOST_TRIALS && error > CONVERGED && stalls < MOST_STALLS; trial++) {
        bool accepted;
        UNI_TRY(try_step(&self, h, how == UNI_SETTLE_FORWARD, &accepted));
        h *= accepted ? STEP_FACTOR : 1 / (2 * STEP_FACTOR);
        if (!accepted)
            continue;
        uni_copy(n, self.trial, z);
        for (size_t i = 0; i < n; i++)
            if (fabs(z[i]) > RUNAWAY * size * member->scales[i])
                return UNI_OK;
        const double before = error;
        error = keep_point(&self);
        stalls = error <= ACCEPTABLE && error > before / 2 ? stalls + 1 : 0;
    }
    UNI_TRY(uni_member_differentiate(member, z));
    *found = error <= ACCEPTABLE && is_credible(member, z);
    return UNI_OK;
}

typedef struct trimming {
    uni_member *member;
    const double *targets;
    double *weights, *errors; /* of r, and then of y */
} trimming;

/* Sets the weighted errors from the member's values, and returns their norm. */
static double weigh_errors(const trimming *self)
{
    const size_t n = self->member->states, rows = n + self->member->outputs;
    for (size_t i = 0; i < rows; i++) {
        const double target = i < n ? 0 : self->targets[i - n];
        self->errors[i] = isnan(target) ? 0 : self->weights[i] * (target - self->member->values[i]);
    }
    return sqrt(uni_dot(rows, self->errors, self->errors));
}

/* Halves the move until the errors fall. False leaves z as it was. */
static uni_status search_line(const trimming *self, double *z, const double *move, double *trial,
                              bool *moved)
{
    uni_member *member = self->member;
    const size_t size = member->states + member->inputs;
    const double before = weigh_errors(self), first = 1 / fmax(1, length_of(member, z, size, move));
    *moved = false;
    for (int k = 0; k < MOST_HALVINGS && !*moved; k++) {
        for (size_t j = 0; j < size; j++)
            trial[j] = z[j] + ldexp(first, -k) * move[j];
        UNI_TRY(uni_member_differentiate(member, trial));
        *moved = uni_member_is_finite(member) && weigh_errors(self) < before;
    }
    uni_copy(*moved ? size : 0, trial, z);
    return UNI_OK;
}

/* Gauss-Newton steps, each the shortest in scaled variables. */
uni_status uni_trim_member(uni_member *member, const bool *movable, const double *targets,
                           double *z, bool *found)
{
    const size_t n = member->states, rows = n + member->outputs, size = n + member->inputs;
    UNI_SCOPED_POOL(pool);
    double *scaled = UNI_TAKE(&pool, double, (rows + 2) * size + 2 * rows);
    UNI_TRY(pool.status);
    double *move = scaled + rows * size, *trial = move + size;
    const trimming self = {member, targets, trial + size, trial + size + rows};
    UNI_TRY(uni_member_differentiate(member, z));
    double error = INFINITY;
    bool moved = uni_member_is_finite(member);
    for (int step = 0; moved && step < MOST_TRIM_STEPS; step++) {
        for (size_t i = 0; i < rows; i++) {
            const double terms = size_of_row(member, z, i);
            self.weights[i] = i >= n && isnan(targets[i - n]) ? 0 : terms > 0 ? 1 / terms : 1;
            for (size_t j = 0; j < size; j++)
                scaled[i + j * rows] =
                    j < n || movable[j - n]
                        ? self.weights[i] * member->scales[j] * member->jacobian[i + j * rows]
                        : 0;
        }
        if ((error = weigh_errors(&self)) <= CONVERGED)
            break;
        UNI_TRY(uni_shortest_solution(rows, size, scaled, self.errors, 1e-13, move));
        for (size_t j = 0; j < size; j++)
            move[j] *= j < n || movable[j - n] ? member->scales[j] : 0;
        UNI_TRY(search_line(&self, z, move, trial, &moved));
    }
    UNI_TRY(uni_member_differentiate(member, z));
    *found = error <= ACCEPTABLE && is_credible(member, z);
    return UNI_OK;
}
