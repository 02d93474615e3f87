/* Both are Kalman's gain for outputs without noise, K = P C' (C P C')^-1, on the model linearised
 * at rest as x' = A x, y = C x. For a start, P is the covariance Q of the states, so the start is
 * their mean given y. For a correction, P is the limit of Riccati's recursion
 *
 *     P <- A (P - K C P) A' + Q,
 *
 * with which correcting at every step is a stable observer (Anderson and Moore, 1979, chapter 4).
 */
#include "model/latent_gains.h"

#include "kernel/blas.h"
#include "kernel/cholesky.h"
#include "model/stepper.h"

enum {
    MOST_ITERATIONS = 200
};

/* Relative to C P C'. It gives the least-squares state where there are more outputs than states. */
static const double NOISE = 1e-10;
static const double SETTLED = 1e-9; /* the relative change in the trace of P */

static const double NUDGE = 1e-4; /* in half-widths of a range */

typedef struct riccati {
    size_t n, m;
    double *a, *c, *q, *p, *work; /* n x n, but C is m x n */
    double *cp, *gain, *s;        /* C P; K'; C P C' */
} riccati;

/* Of known equations, by central differences. An output that is not finite there tells nothing. */
static void linearise_known_output(const riccati *self, uni_stepper *stepper,
                                   const uni_scheme *member, double t, double *x, const double *u)
{
    double *above = self->cp, *below = self->gain;
    for (size_t i = 0; i < self->n; i++) {
        const double centre = x[i], step = NUDGE * uni_scale_of(member->latent_ranges[i]);
        x[i] = centre + step;
        const bool found = uni_stepper_output(stepper, t, x, u, above) == UNI_OK;
        x[i] = centre - step;
        if (found && uni_stepper_output(stepper, t, x, u, below) == UNI_OK)
            for (size_t k = 0; k < self->m; k++)
                self->c[i * self->m + k] = (above[k] - below[k]) / (2 * step);
        x[i] = centre;
    }
}

static uni_status linearise_step(const riccati *self, const uni_model *model,
                                 const uni_scheme *member, uni_pool *pool)
{
    UNI_OWNED(uni_model) alone = NULL;
    UNI_OWNED(uni_stepper) stepper = NULL;
    UNI_TRY(uni_model_create(&alone, &model->signals, model->dt));
    alone->steps = model->steps;
    UNI_TRY(uni_model_add_member(alone, member));
    UNI_TRY(uni_model_assemble(alone));
    UNI_TRY(uni_stepper_create(&stepper, alone));
    const size_t states = alone->states, inputs = member->inputs;
    double *x = UNI_TAKE(pool, double, states *(1 + states + inputs) + self->m + inputs);
    UNI_TRY(pool->status);
    double *y = x + states, *u = y + self->m, *jacobian = u + inputs;
    const double t = uni_signals_middle(&model->signals, y, u);
    UNI_TRY(uni_stepper_start(stepper, t, model->dt, y, u, x));
    if (uni_scheme_has_known_states(member))
        linearise_known_output(self, stepper, member, t, x, u);
    UNI_TRY(uni_stepper_step_jacobian(stepper, t, model->dt, x, u, NULL, x, jacobian));
    for (size_t j = 0; j < self->n; j++)
        uni_copy(self->n, jacobian + j * states, self->a + j * self->n);
    return UNI_OK;
}

/* In the output map's own units, and with any inputs at the centres of their scales. */
static uni_status linearise_output(const riccati *self, const uni_scheme *member, uni_pool *pool)
{
    const uni_approximator *map = member->output_map;
    double *scratch = UNI_TAKE(
        pool, double, uni_approximator_scratch_size(map, 1) + (map->inputs + 1) * (self->m + 1));
    UNI_TRY(pool->status);
    double *z = scratch + uni_approximator_scratch_size(map, 1), *g = z + map->inputs,
           *jacobian = g + self->m;
    for (size_t i = 0; i < self->n; i++)
        z[i] = (uni_range_middle(member->latent_ranges[i]) - map->input_scales[i].centre) /
               map->input_scales[i].spread;
    uni_approximator_linearise(map, 1, z, g, jacobian, scratch);
    for (size_t i = 0; i < self->n; i++)
        for (size_t k = 0; k < self->m; k++)
            self->c[i * self->m + k] =
                map->output_scales[k].spread == 0
                    ? 0
                    : jacobian[i * self->m + k] / map->input_scales[i].spread;
    return UNI_OK;
}

/* Writes K for the present P. It is left as it was where the outputs tell nothing of the states. */
static bool find_gain(const riccati *self, double *gain)
{
    const size_t n = self->n, m = self->m;
    uni_gemm('N', 'N', m, n, n, 1, self->c, m, self->p, n, 0, self->cp, m);
    uni_gemm('N', 'T', m, m, n, 1, self->cp, m, self->c, m, 0, self->s, m);
    for (size_t k = 0; k < m; k++)
        self->s[k * (m + 1)] = self->s[k * (m + 1)] > 0 ? self->s[k * (m + 1)] * (1 + NOISE) : 1;
    if (!uni_cholesky(m, self->s, m))
        return false;
    uni_copy(m * n, self->cp, self->gain);
    uni_cholesky_solve(m, self->s, m, n, self->gain, m);
    if (!uni_all_finite(m * n, self->gain))
        return false;
    for (size_t i = 0; i < n; i++)
        for (size_t k = 0; k < m; k++)
            gain[k * n + i] = self->gain[i * m + k];
    return true;
}

/* Returns the trace of the new P. */
static double recur(const riccati *self)
{
    const size_t n = self->n, m = self->m;
    uni_gemm('T', 'N', n, n, m, -1, self->gain, m, self->cp, m, 1, self->p, n);
    uni_gemm('N', 'N', n, n, n, 1, self->a, n, self->p, n, 0, self->work, n);
    uni_copy(n * n, self->q, self->p);
    uni_gemm('N', 'T', n, n, n, 1, self->work, n, self->a, n, 1, self->p, n);
    double trace = 0;
    for (size_t i = 0; i < n; i++) {
        trace += self->p[i * (n + 1)];
        for (size_t j = 0; j < i; j++) /* rounding would make it lose its symmetry */
            self->p[i * n + j] = self->p[j * n + i];
    }
    return trace;
}

static uni_status find_gains(uni_model *model, uni_scheme *member)
{
    const size_t n = member->order, m = member->outputs;
    UNI_SCOPED_POOL(pool);
    riccati self = {n, m, .a = UNI_TAKE(&pool, double, 4 * n * n + 3 * n * m + m * m)};
    double *gains = UNI_TAKE(&model->pool, double, 2 * n * m);
    UNI_TRY(pool.status);
    UNI_TRY(uni_pool_recover(&model->pool));
    self.q = self.a + n * n, self.p = self.q + n * n, self.work = self.p + n * n;
    self.c = self.work + n * n, self.cp = self.c + n * m, self.gain = self.cp + n * m,
    self.s = self.gain + n * m;
    UNI_TRY(linearise_step(&self, model, member, &pool));
    if (member->output_map)
        UNI_TRY(linearise_output(&self, member, &pool));
    if (member->latent_moments)
        uni_copy(n * n, member->latent_moments + n, self.q);
    for (size_t i = 0; i < n; i++)
        self.q[i * (n + 1)] +=
            (member->latent_moments ? NOISE : 1) * pow(uni_scale_of(member->latent_ranges[i]), 2);

    uni_copy(n * n, self.q, self.p);
    find_gain(&self, gains);
    double trace = 0;
    for (int iteration = 0; iteration < MOST_ITERATIONS && find_gain(&self, gains + n * m);
         iteration++) {
        const double before = trace;
        trace = recur(&self);
        if (fabs(trace - before) <= SETTLED * trace)
            break;
    }
    member->latent_gains = gains;
    return UNI_OK;
}

uni_status uni_model_find_latent_gains(uni_model *model)
{
    for (uni_scheme *member = model->members; member < model->members + model->member_count;
         member++)
        if (member->order > 0 && !member->latent_gains)
            UNI_TRY(find_gains(model, member));
    return uni_model_assemble(model);
}
