/* A model exported by libuni. It is C99, and needs only libm. */
#include "loop.h"

#include <math.h>

/* Divergence and missing values are told by NaN and infinity. */
#if defined __FAST_MATH__ || defined _M_FP_FAST ||                                                 \
    (defined __FINITE_MATH_ONLY__ && __FINITE_MATH_ONLY__)
#error "compile this file without -ffast-math and -ffinite-math-only"
#endif

/* Under CUDA, the host and the device each have their own copy of a table. */
#ifdef __CUDA_ARCH__
#define TABLE static __device__ const
#undef isunordered /* the device has none */
#define isunordered(a, b) (isnan(a) || isnan(b))
#else
#define TABLE static const
#endif
#define LOCAL static LOOP_CALLABLE

#ifdef __cplusplus
#define restrict __restrict
#endif

const char *const loop_output_names[] = {"theta", "omega", 0};
const char *const loop_input_names[] = {"u", "wind", 0};

/* image = weights * vector + biases; the weights come one column after another. */
LOCAL inline void affine(long rows, long columns, const double *restrict weights,
                         const double *biases, const double *vector, double *restrict image)
{
    for (long i = 0; i < rows; i++)
        image[i] = biases ? biases[i] : 0.0;
    /* Four columns at a time, so that fewer sums wait for each other. */
    for (long j = 0; j < columns / 4 * 4; j += 4)
        for (long i = 0; i < rows; i++) {
            const double *w = weights + j * rows + i, *v = vector + j;
            image[i] += (w[0] * v[0] + w[rows] * v[1]) + (w[2 * rows] * v[2] + w[3 * rows] * v[3]);
        }
    for (long j = columns / 4 * 4; j < columns; j++)
        for (long i = 0; i < rows; i++)
            image[i] += weights[j * rows + i] * vector[j];
}

/* The right-hand side of the equations. */
LOCAL void map1(double t, const double x[], const double u[], double result[])
{
    (void)t;
    const double r9 = sin(x[0]);
    const double r10 = (-15.0) * r9;
    const double r11 = x[1] * 0.05;
    const double r12 = r10 - r11;
    const double r13 = u[0] * 3.0;
    const double r14 = r12 + r13;
    const double r15 = u[1] + r14;
    result[0] = x[1];
    result[1] = r15;
}

/* The state that goes with the outputs y. */
LOCAL void started(double t, double dt, const double u[], const double u_next[], const double y[],
                   double result[])
{
    (void)t;
    (void)dt;
    (void)u;
    (void)u_next;
    result[0] = y[0];
    result[1] = y[1];
}

/* The state after one step. */
LOCAL void stepped(double t, double dt, const double x[], const double u[], const double u_next[],
                   double result[])
{
    (void)u_next;
    double r11[5];
    double r16[2];
    double r18[5];
    double r23[2];
    double r25[5];
    double r30[2];
    double r32[5];
    double r37[2];
    r11[0] = t;
    r11[1] = x[0];
    r11[2] = x[1];
    r11[3] = u[0];
    r11[4] = u[1];
    map1(r11[0], r11 + 1, r11 + 3, r16);
    r18[0] = 0.5 * dt + t;
    r18[1] = x[0] + 0.5 * dt * r16[0];
    r18[2] = x[1] + 0.5 * dt * r16[1];
    r18[3] = u[0];
    r18[4] = u[1];
    map1(r18[0], r18 + 1, r18 + 3, r23);
    r25[0] = 0.5 * dt + t;
    r25[1] = x[0] + 0.5 * dt * r23[0];
    r25[2] = x[1] + 0.5 * dt * r23[1];
    r25[3] = u[0];
    r25[4] = u[1];
    map1(r25[0], r25 + 1, r25 + 3, r30);
    r32[0] = dt + t;
    r32[1] = x[0] + dt * r30[0];
    r32[2] = x[1] + dt * r30[1];
    r32[3] = u[0];
    r32[4] = u[1];
    map1(r32[0], r32 + 1, r32 + 3, r37);
    result[0] = x[0] + 0.16666666666666666 * dt * r16[0] + 0.3333333333333333 * dt * r23[0] +
                0.3333333333333333 * dt * r30[0] + 0.16666666666666666 * dt * r37[0];
    result[1] = x[1] + 0.16666666666666666 * dt * r16[1] + 0.3333333333333333 * dt * r23[1] +
                0.3333333333333333 * dt * r30[1] + 0.16666666666666666 * dt * r37[1];
}

/* The outputs. */
LOCAL void observed(double t, const double x[], const double u[], double result[])
{
    (void)t;
    (void)u;
    result[0] = x[0];
    result[1] = x[1];
}

/* The state after measuring y. */
LOCAL void corrected(double t, const double x[], const double u[], const double y[],
                     double result[])
{
    (void)t;
    (void)x;
    (void)u;
    result[0] = y[0];
    result[1] = y[1];
}

#ifndef __CUDACC__
LOCAL void map1_entries(double t, const double x[], const double u[], double result[])
{
    (void)t;
    const double r9 = sin(x[0]);
    const double r10 = (-15.0) * r9;
    const double r11 = x[1] * 0.05;
    const double r12 = r10 - r11;
    const double r13 = u[0] * 3.0;
    const double r14 = r12 + r13;
    const double r15 = u[1] + r14;
    const double r16 = cos(x[0]);
    const double r17 = (-15.0) * r16;
    result[0] = x[1];
    result[1] = r15;
    result[2] = r17;
    result[3] = 1.0;
    result[4] = (-0.05);
    result[5] = 3.0;
    result[6] = 1.0;
}

LOCAL void map1_linearised(double t, const double x[], const double u[], double result[],
                           double jacobian[])
{
    double entries[7];
    map1_entries(t, x, u, entries);
    for (long i = 0; i < 2; i++)
        result[i] = entries[i];
    for (long i = 0; i < 8; i++)
        jacobian[i] = 0;
    jacobian[1] = entries[2];
    jacobian[2] = entries[3];
    jacobian[3] = entries[4];
    jacobian[5] = entries[5];
    jacobian[7] = entries[6];
}

LOCAL void stepped_linearised(double t, double dt, const double x[], const double u[],
                              const double u_next[], double result[], double jacobian[])
{
    (void)u_next;
    double r11[5];
    double r16[2];
    double r18[5];
    double r23[2];
    double r25[5];
    double r30[2];
    double r32[5];
    double r37[2];
    r11[0] = t;
    r11[1] = x[0];
    r11[2] = x[1];
    r11[3] = u[0];
    r11[4] = u[1];
    double j16[9];
    map1_linearised(r11[0], r11 + 1, r11 + 3, r16, j16);
    r18[0] = 0.5 * dt + t;
    r18[1] = x[0] + 0.5 * dt * r16[0];
    r18[2] = x[1] + 0.5 * dt * r16[1];
    r18[3] = u[0];
    r18[4] = u[1];
    double j23[9];
    map1_linearised(r18[0], r18 + 1, r18 + 3, r23, j23);
    r25[0] = 0.5 * dt + t;
    r25[1] = x[0] + 0.5 * dt * r23[0];
    r25[2] = x[1] + 0.5 * dt * r23[1];
    r25[3] = u[0];
    r25[4] = u[1];
    double j30[9];
    map1_linearised(r25[0], r25 + 1, r25 + 3, r30, j30);
    r32[0] = dt + t;
    r32[1] = x[0] + dt * r30[0];
    r32[2] = x[1] + dt * r30[1];
    r32[3] = u[0];
    r32[4] = u[1];
    double j37[9];
    map1_linearised(r32[0], r32 + 1, r32 + 3, r37, j37);
    result[0] = x[0] + 0.16666666666666666 * dt * r16[0] + 0.3333333333333333 * dt * r23[0] +
                0.3333333333333333 * dt * r30[0] + 0.16666666666666666 * dt * r37[0];
    result[1] = x[1] + 0.16666666666666666 * dt * r16[1] + 0.3333333333333333 * dt * r23[1] +
                0.3333333333333333 * dt * r30[1] + 0.16666666666666666 * dt * r37[1];
    double seed[5] = {0};
    for (long d = 0; d < 4; seed[d++] = 0) {
        const double *dx = seed, *du = seed + 2;
        double *dresult = jacobian + d * 2;
        seed[d] = 1;
        (void)dx, (void)du;
        double dr11[5];
        double dr16[2];
        double dr18[5];
        double dr23[2];
        double dr25[5];
        double dr30[2];
        double dr32[5];
        double dr37[2];
        dr11[0] = 0.0;
        dr11[1] = dx[0];
        dr11[2] = dx[1];
        dr11[3] = du[0];
        dr11[4] = du[1];
        affine(2, 4, j16, 0, dr11 + 1, dr16);
        dr18[0] = 0.0;
        dr18[1] = dx[0] + 0.5 * dt * dr16[0];
        dr18[2] = dx[1] + 0.5 * dt * dr16[1];
        dr18[3] = du[0];
        dr18[4] = du[1];
        affine(2, 4, j23, 0, dr18 + 1, dr23);
        dr25[0] = 0.0;
        dr25[1] = dx[0] + 0.5 * dt * dr23[0];
        dr25[2] = dx[1] + 0.5 * dt * dr23[1];
        dr25[3] = du[0];
        dr25[4] = du[1];
        affine(2, 4, j30, 0, dr25 + 1, dr30);
        dr32[0] = 0.0;
        dr32[1] = dx[0] + dt * dr30[0];
        dr32[2] = dx[1] + dt * dr30[1];
        dr32[3] = du[0];
        dr32[4] = du[1];
        affine(2, 4, j37, 0, dr32 + 1, dr37);
        dresult[0] = dx[0] + 0.16666666666666666 * dt * dr16[0] +
                     0.3333333333333333 * dt * dr23[0] + 0.3333333333333333 * dt * dr30[0] +
                     0.16666666666666666 * dt * dr37[0];
        dresult[1] = dx[1] + 0.16666666666666666 * dt * dr16[1] +
                     0.3333333333333333 * dt * dr23[1] + 0.3333333333333333 * dt * dr30[1] +
                     0.16666666666666666 * dt * dr37[1];
    }
}

LOCAL void observed_linearised(double t, const double x[], const double u[], double result[],
                               double jacobian[])
{
    (void)t;
    (void)u;
    result[0] = x[0];
    result[1] = x[1];
    double seed[5] = {0};
    for (long d = 0; d < 4; seed[d++] = 0) {
        const double *dx = seed, *du = seed + 2;
        double *dresult = jacobian + d * 2;
        seed[d] = 1;
        (void)dx, (void)du;
        dresult[0] = dx[0];
        dresult[1] = dx[1];
    }
}

#endif

/* The trained region: of each state, of each input, and of time. */
TABLE double region[5][2] = {
    {-7.0, 7.0}, {-10.0, 10.0}, {-2.0, 2.0}, {-1.0, 1.0}, {-INFINITY, INFINITY},
};

LOCAL int within(int i, double value)
{
    return value >= region[i][0] && value <= region[i][1];
}

LOOP_CALLABLE int loop_covers(double t, const double x[], const double u[])
{
    int inside = within(LOOP_STATES + LOOP_INPUTS, t);
    for (int i = 0; i < LOOP_STATES + LOOP_INPUTS; i++)
        inside &= within(i, i < LOOP_STATES ? x[i] : u[i - LOOP_STATES]);
    return inside;
}

LOCAL int advance(double t, double dt, double x[], const double u[], const double u_next[])
{
    double next[LOOP_STATES];
    const int inside = loop_covers(t, x, u);
    stepped(t, dt, x, u, u_next ? u_next : u, next);
    for (int i = 0; i < LOOP_STATES; i++)
        if (!isfinite(next[i]))
            return LOOP_DIVERGED;
    for (int i = 0; i < LOOP_STATES; i++)
        x[i] = next[i];
    return inside ? LOOP_OK : LOOP_OUTSIDE;
}

int loop_step_batch(double t, size_t count, double x[], size_t ldx, const double u[], size_t ldu,
                    unsigned char statuses[])
{
    int worst = LOOP_OK;
    for (size_t p = 0; p < count; p++) {
        const int status = advance(t, LOOP_DT, x + p * ldx, u ? u + p * ldu : u, 0);
        if (statuses)
            statuses[p] = (unsigned char)status;
        worst = status > worst ? status : worst;
    }
    return worst;
}

LOOP_CALLABLE void loop_start(double t, const double y[], const double u[], double x[])
{
    double state[LOOP_STATES];
    started(t, LOOP_DT, u, u, y, state);
    for (int i = 0; i < LOOP_STATES; i++)
        x[i] = state[i];
}

LOOP_CALLABLE int loop_step(double t, double x[], const double u[], const double u_next[])
{
    return advance(t, LOOP_DT, x, u, u_next);
}

LOOP_CALLABLE void loop_output(double t, const double x[], const double u[], double y[])
{
    observed(t, x, u, y);
}

LOOP_CALLABLE void loop_correct(double t, double x[], const double u[], const double y[])
{
    double measured[LOOP_OUTPUTS], state[LOOP_STATES];
    observed(t, x, u, measured);
    for (int i = 0; i < LOOP_OUTPUTS; i++)
        if (isfinite(y[i]))
            measured[i] = y[i];
    corrected(t, x, u, measured, state);
    for (int i = 0; i < LOOP_STATES; i++)
        x[i] = state[i];
}

LOOP_CALLABLE int loop_step_by(double t, double dt, double x[], const double u[],
                               const double u_next[])
{
    return advance(t, dt, x, u, u_next);
}

#ifndef __CUDACC__
#include <float.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define UNI_CORE static

/* Small arithmetic on sizes and arrays. */
#ifndef UNI_BASE_NUMBERS_H
#define UNI_BASE_NUMBERS_H

#define UNI_COUNT(array) (sizeof(array) / sizeof((array)[0]))

static inline size_t uni_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t uni_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t uni_divide_up(size_t count, size_t divisor)
{
    return (count + divisor - 1) / divisor;
}

static inline size_t uni_round_up(size_t count, size_t multiple)
{
    return uni_divide_up(count, multiple) * multiple;
}

static inline double uni_clamp(double value, double low, double high)
{
    return value < low ? low : value > high ? high : value;
}

static inline void uni_fill(size_t count, double value, double *to)
{
    for (size_t i = 0; i < count; i++)
        to[i] = value;
}

static inline void uni_copy(size_t count, const double *from, double *to)
{
    if (count > 0)
        memmove(to, from, count * sizeof *to);
}

/* Eight running sums, which the compiler may vectorise without reordering anything. */
static inline double uni_dot(size_t count, const double *x, const double *y)
{
    double sums[8] = {0};
    const size_t whole = count - count % UNI_COUNT(sums);
    for (size_t i = 0; i < whole; i += UNI_COUNT(sums))
        for (size_t lane = 0; lane < UNI_COUNT(sums); lane++)
            sums[lane] += x[i + lane] * y[i + lane];
    double sum = 0;
    for (size_t i = whole; i < count; i++)
        sum += x[i] * y[i];
    for (size_t lane = 0; whole > 0 && lane < UNI_COUNT(sums); lane++)
        sum += sums[lane];
    return sum;
}

static inline bool uni_all_finite(size_t count, const double *values)
{
    bool finite = true;
    for (size_t i = 0; i < count; i++)
        finite &= fabs(values[i]) < INFINITY;
    return finite;
}

#endif

/* What the folders named "core" may use. They are C99 without a heap, so that an export can hold a
 * copy of them. It makes their functions static, and for single precision spells double as float.
 */
#ifndef UNI_ESTIMATE_CORE_FREESTANDING_H
#define UNI_ESTIMATE_CORE_FREESTANDING_H

#ifndef UNI_CORE
#define UNI_CORE
#endif

/* One constant for double precision, and another for single. */
#define UNI_BY_PRECISION(wide, narrow) (DBL_DIG > 10 ? (wide) : (narrow))

#endif

/* The algebra of the extended Kalman filter. Only some entries of the state are uncertain, and the
 * first of those, the core, get process noise. */
#ifndef UNI_ESTIMATE_CORE_KALMAN_H
#define UNI_ESTIMATE_CORE_KALMAN_H

typedef struct uni_kalman {
    size_t core, size, outputs;
    const size_t *uncertain; /* their indices in the state */
    const double *spreads;   /* the half-width of each one's range */
    const double *prior;     /* size x size: a covariance */
    double *x, *covariance;
    double *scratch; /* size x (size + 1) */
} uni_kalman;

/* P = A P A' + Q. Row i of `tangents` has the slopes of entry i of the state in the uncertain
 * entries, and `variances` is the core's part of the diagonal of Q. */
UNI_CORE void uni_kalman_propagate(const uni_kalman *filter, const double *tangents,
                                   const double *variances);

/* Corrects x and P by each output's measurement less its prediction, or NaN. Row k of `slopes` has
 * those of output k in the uncertain entries. */
UNI_CORE void uni_kalman_correct(const uni_kalman *filter, const double *innovations,
                                 const double *slopes, const double *variances);

/* An angle on the turn that is nearest to `near`. With a `turn` of 0 it is no angle. */
static inline double uni_nearest_turn(double angle, double near, double turn)
{
    return turn > 0 ? angle - turn * round((angle - near) / turn) : angle;
}

#endif

/* Unobserved, an unstable mode's variance grows until the filter loses all its digits. Beyond so
 * many spreads, it goes back to the prior. */
static const double MOST_SPREADS = 100;

void uni_kalman_propagate(const uni_kalman *filter, const double *tangents, const double *variances)
{
    const size_t m = filter->size;
    double *p = filter->covariance, *product = filter->scratch;
    for (size_t i = 0; i < m; i++)
        for (size_t j = 0; j < m; j++)
            product[i * m + j] = uni_dot(m, tangents + filter->uncertain[i] * m, p + j * m);
    for (size_t i = 0; i < m; i++)
        for (size_t j = 0; j <= i; j++)
            p[i * m + j] = p[j * m + i] =
                uni_dot(m, product + i * m, tangents + filter->uncertain[j] * m);
    for (size_t i = 0; i < filter->core; i++)
        p[i * (m + 1)] += variances[i];
    for (size_t i = 0; i < filter->core; i++) {
        const double most = MOST_SPREADS * filter->spreads[i];
        if (!(p[i * (m + 1)] <= most * most))
            uni_copy(m * m, filter->prior, p);
    }
}

/* Sequential processing (Bierman, 1977): it needs no inverse, and any output may be missing. */
void uni_kalman_correct(const uni_kalman *filter, const double *innovations, const double *slopes,
                        const double *variances)
{
    const size_t m = filter->size;
    double *p = filter->covariance, *gain = filter->scratch, *correction = gain + m;
    uni_fill(m, 0, correction);
    for (size_t k = 0; k < filter->outputs; k++, slopes += m) {
        if (isnan(innovations[k]))
            continue;
        for (size_t i = 0; i < m; i++)
            gain[i] = uni_dot(m, p + i * m, slopes);
        const double precision =
            1 / (uni_clamp(uni_dot(m, slopes, gain), 0, INFINITY) + variances[k]);
        const double innovation = innovations[k] - uni_dot(m, slopes, correction);
        for (size_t i = 0; i < m; i++) {
            correction[i] += gain[i] * precision * innovation;
            for (size_t j = 0; j < m; j++)
                p[i * m + j] -= gain[i] * gain[j] * precision;
        }
    }
    for (size_t i = 0; i < m; i++)
        filter->x[filter->uncertain[i]] += correction[i];
}

/* The model as a controller sees it. Inputs are held, and an output is measured just before the
 * input changes, so with z = (x, the last u):
 *
 *     x' = F(t, x, u),    y = H(t, z).
 *
 * The owner supplies F, H and their Jacobians. Where the model fails, it gives NaN. */
#ifndef UNI_CONTROL_CORE_DYNAMICS_H
#define UNI_CONTROL_CORE_DYNAMICS_H

typedef struct uni_dynamics {
    size_t states, inputs, outputs;
    double dt;
    bool direct;         /* the outputs are the first states, so H is never run */
    const double *turns; /* of each output that is measured as a wrapped angle; else 0 */

    /* F computes only the first states. Lags, dead times and the last inputs follow them in z, and
     * z'(i) is a copy of entry sources[i] of (x, u), or a constant if there is no such entry. */
    size_t computed;
    const size_t *sources;

    /* A Jacobian has a row for each computed state, or for each output. Rows are this far apart,
     * and are zero past the entries of (x, u). */
    size_t width;

    void *context;
    void (*step)(void *context, double t, const double *x, const double *u, double *x_next);
    void (*output)(void *context, double t, const double *z, double *y);
    /* At `count` points, one step after another from t, whose x and u lie in successive z. */
    void (*linearise_step)(void *context, double t, size_t count, const double *x, const double *u,
                           double *jacobians);
    void (*linearise_output)(void *context, double t, size_t count, const double *z,
                             double *jacobians);
} uni_dynamics;

/* Of z. */
static inline size_t uni_size_of(const uni_dynamics *dynamics)
{
    return dynamics->states + dynamics->inputs;
}

/* x_next = F(t, x, u) + drift, which may be NULL. x_next may be x. */
static inline void uni_dynamics_step(const uni_dynamics *dynamics, double t, const double *x,
                                     const double *u, const double *drift, double *x_next)
{
    dynamics->step(dynamics->context, t, x, u, x_next);
    for (size_t i = 0; drift && i < dynamics->states; i++)
        x_next[i] += drift[i];
}

/* y = H(t, z) + bias, which may be NULL. */
static inline void uni_dynamics_output(const uni_dynamics *dynamics, double t, const double *z,
                                       const double *bias, double *y)
{
    if (!dynamics->direct)
        dynamics->output(dynamics->context, t, z, y);
    const double *values = dynamics->direct ? z : y;
    for (size_t i = 0; i < dynamics->outputs; i++)
        y[i] = values[i] + (bias ? bias[i] : 0);
}

/* The Jacobians of one point lie together: that of F, and then that of H unless it is direct. */
static inline size_t uni_jacobian_rows(const uni_dynamics *dynamics)
{
    return dynamics->computed + (dynamics->direct ? 0 : dynamics->outputs);
}

static inline void uni_dynamics_linearise(const uni_dynamics *dynamics, double t, const double *z,
                                          double *jacobians)
{
    dynamics->linearise_step(dynamics->context, t, 1, z, z + dynamics->states, jacobians);
    if (!dynamics->direct)
        dynamics->linearise_output(dynamics->context, t, 1, z,
                                   jacobians + dynamics->computed * dynamics->width);
}

/* From those: dF(i) / dz(j), and dH(i) / dz(j). */
static inline double uni_step_slope(const uni_dynamics *dynamics, const double *jacobians, size_t i,
                                    size_t j)
{
    return i < dynamics->computed ? jacobians[i * dynamics->width + j]
                                  : (double)(dynamics->sources[i] == j);
}

static inline double uni_output_slope(const uni_dynamics *dynamics, const double *jacobians,
                                      size_t i, size_t j)
{
    return dynamics->direct ? (double)(i == j)
                            : jacobians[(dynamics->computed + i) * dynamics->width + j];
}

#endif

/* The optimal control problem of one step. With z = (x, the last u), it minimises
 *
 *     sum (weight (row - reference)^2 / 2 + price u) + (z - centre)' terminal (z - centre) / 2
 *
 * at the last z, within limits. All that has a cost or a limit is a "row" of a stage. Stage k
 * chooses u(k), which takes z(k) to z(k+1), and in order its rows are
 *
 *     the inputs u(k), their moves u(k) - u(k-1), the outputs y(k+1),
 *     and perhaps the outputs again, for their zones, and the states x(k+1).
 *
 * A row that passes a limit by e costs penalty e^2 / 2. The hard limits, on inputs and moves, have
 * so large a penalty that only rounding is left of e. */
#ifndef UNI_CONTROL_CORE_PROBLEM_H
#define UNI_CONTROL_CORE_PROBLEM_H

typedef struct uni_limit {
    double low, high, penalty;
    double scale;  /* the row's usual size: half its trained range */
    size_t stages; /* the first so many have the limit */
} uni_limit;

typedef struct uni_control_problem {
    const uni_dynamics *dynamics;
    size_t horizon, rows;
    double t;
    double *start;                /* z(0) */
    const double *drift, *bias;   /* added to each step and to each output */
    const bool *is_disturbance;   /* for each input: it is not chosen, and equals its reference */
    uni_limit *limits;            /* for each row */
    double *weights, *references; /* rows x horizon */
    const double *prices;         /* of each input */
    const double *terminal;       /* or NULL for none */
    const double *centre;
    double unit; /* of cost: the largest of a row that is off by its scale */
    size_t iterations;
    double tolerance; /* on the change of an input, in scales */
    bool real_time;   /* each part of the step has a fixed, small budget */
} uni_control_problem;

static inline size_t uni_first_output_row(const uni_dynamics *dynamics)
{
    return 2 * dynamics->inputs;
}

static inline size_t uni_first_zone_row(const uni_dynamics *dynamics)
{
    return uni_first_output_row(dynamics) + dynamics->outputs;
}

static inline size_t uni_first_state_row(const uni_dynamics *dynamics)
{
    return uni_first_zone_row(dynamics) + dynamics->outputs;
}

static inline size_t uni_most_rows(const uni_dynamics *dynamics)
{
    return uni_first_state_row(dynamics) + dynamics->states;
}

/* Completes the rows of a stage, or their changes, from its outputs' rows and its next state. */
static inline void uni_repeat_rows(const uni_dynamics *dynamics, size_t rows, const double *x,
                                   double *stage)
{
    const size_t zones = uni_first_zone_row(dynamics), states = uni_first_state_row(dynamics);
    for (size_t row = zones; row < rows; row++)
        stage[row] = row < states ? stage[row - dynamics->outputs] : x[row - states];
}

static inline double uni_within(const uni_limit *limit, double value)
{
    return uni_clamp(value, limit->low, limit->high);
}

/* How far a value lies beyond its limits, with its sign. */
static inline double uni_excess(const uni_limit *limit, double value)
{
    return value - uni_within(limit, value);
}

/* The nearest that input j can come to `wanted` in one step. Its range wins over its rate. */
static inline double uni_clip_input(const uni_control_problem *problem, size_t j, double last,
                                    double wanted)
{
    const uni_limit *move = &problem->limits[problem->dynamics->inputs + j];
    return uni_within(&problem->limits[j], uni_clamp(wanted, last + move->low, last + move->high));
}

#endif

/* The linear-quadratic problem behind every step, solved by Riccati's recursion.
 *
 * From an unchanged z(0), the changes c of all rows, and dz of the last z, minimise
 *
 *     sum (curvature c^2 / 2 + slope c) + dz' terminal dz / 2 + terminal_slope' dz
 *
 * and the penalties of the limits in the active set. */
#ifndef UNI_CONTROL_CORE_RICCATI_H
#define UNI_CONTROL_CORE_RICCATI_H

/* Where a row lies, beside its limits. */
typedef signed char uni_side;
enum {
    UNI_BELOW = -1,
    UNI_WITHIN = 0,
    UNI_ABOVE = 1
};

typedef struct uni_riccati {
    const uni_dynamics *dynamics;
    size_t horizon, rows;
    const bool *is_disturbance; /* for each input: it cannot be changed */
    double *jacobians;          /* of each stage: F at its start, and H at its end */
    const double *defect;       /* states x horizon, added to each change of x; or NULL */
    double *curvature, *slope;
    const double *terminal, *terminal_slope; /* either may be NULL, for zero */

    /* Unless `limits` is NULL, the rows on a side of theirs are penalised. The changes then keep
     * the hard limits, and `sides` becomes where the rows would go. */
    const uni_limit *limits;
    const double *values; /* of the rows, before the change */
    uni_side *sides;
    bool revise;  /* the sides of each input as the recursion reaches it, from the last solution */
    bool settled; /* no row left the side that it was taken to be on */

    double *changes; /* rows x horizon */
    double *steps;   /* dz: size x (horizon + 1) */
    /* The inputs of a stage are found from the last to the first, each taking the place of its
     * previous value in dz: du = offset + gain' dz. A gain is `width` long. */
    double *gains, *offsets;
    double *cost_to_go; /* the Hessian at z(0), size x size; or NULL if it is not wanted */
    double *scratch;
    void (*sweep)(struct uni_riccati *problem); /* an instance of uni_sweep() */
} uni_riccati;

/* Two matrices of `width` columns, with room for a gradient and for whole tiles, and a vector. */
#define UNI_RICCATI_SCRATCH(size, width) ((2 * ((size) + 4) + 1) * (width))

/* False unless the solution is finite: whatever is not, anywhere, reaches the last step. An input
 * on which nothing depends is left unchanged. */
static inline bool uni_riccati_solve(uni_riccati *problem)
{
    const size_t size = uni_size_of(problem->dynamics);
    problem->sweep(problem);
    return uni_all_finite(size, problem->steps + problem->horizon * size);
}

#endif

/* The backward and the forward sweep of Riccati's recursion, to be inlined into an instance.
 *
 * Matrices are stored by rows, and a gradient is the row after its Hessian. They are worked on in
 * vectors of UNI_SWEEP_LANES numbers, of which a row's width is a multiple, and in tiles of
 * UNI_SWEEP_TILE rows. An instance may define those; otherwise all is scalar. */
#ifndef UNI_CONTROL_CORE_SWEEP_H
#define UNI_CONTROL_CORE_SWEEP_H

#ifndef UNI_SWEEP_LANES
#define UNI_SWEEP_LANES 1
#define UNI_SWEEP_TILE 1
#define UNI_SWEEP_SUM(vector) (vector)
typedef double sweep_vector;
#endif

#ifndef UNI_SWEEP_INLINE
#define UNI_SWEEP_INLINE static inline
#define UNI_SWEEP_UNROLLED
#endif

typedef struct sweep_stage {
    size_t n, m, size, computed, width;
    double *restrict value;   /* P, the Hessian of the cost to go, and its gradient p */
    double *restrict product; /* (P, p)' G, where G takes (x, u) to the next z */
    double *restrict point;   /* dz, as the inputs take the place of their previous values */
} sweep_stage;

/* Rows */

UNI_SWEEP_INLINE void add_multiple(sweep_stage s, double factor, const double *from, double *to)
{
    for (size_t j = 0; j < s.width; j += UNI_SWEEP_LANES)
        *(sweep_vector *)(to + j) += factor * *(const sweep_vector *)(from + j);
}

UNI_SWEEP_INLINE void set_multiple(sweep_stage s, double factor, const double *from, double *to)
{
    for (size_t j = 0; j < s.width; j += UNI_SWEEP_LANES)
        *(sweep_vector *)(to + j) = factor * *(const sweep_vector *)(from + j);
}

UNI_SWEEP_INLINE double dot_rows(sweep_stage s, const double *a, const double *b)
{
    sweep_vector sum = *(const sweep_vector *)a * *(const sweep_vector *)b;
    for (size_t j = UNI_SWEEP_LANES; j < s.width; j += UNI_SWEEP_LANES)
        sum += *(const sweep_vector *)(a + j) * *(const sweep_vector *)(b + j);
    return UNI_SWEEP_SUM(sum);
}

/* A tile of c = a b, one or two vectors wide, where a(i, l) is a[i * down + l * across]. */
UNI_SWEEP_INLINE void multiply_tile(sweep_stage s, size_t vectors, const double *a, size_t down,
                                    size_t across, const double *b, double *c)
{
    const sweep_vector zero = {0};
    sweep_vector sums[UNI_SWEEP_TILE][2];
    UNI_SWEEP_UNROLLED
    for (size_t i = 0; i < UNI_SWEEP_TILE; i++)
        sums[i][0] = sums[i][1] = zero;
    for (size_t l = 0; l < s.computed; l++) {
        const sweep_vector *row = (const sweep_vector *)(b + l * s.width);
        UNI_SWEEP_UNROLLED
        for (size_t i = 0; i < UNI_SWEEP_TILE; i++)
            for (size_t v = 0; v < vectors; v++)
                sums[i][v] += a[i * down + l * across] * row[v];
    }
    UNI_SWEEP_UNROLLED
    for (size_t i = 0; i < UNI_SWEEP_TILE; i++)
        for (size_t v = 0; v < vectors; v++)
            ((sweep_vector *)(c + i * s.width))[v] = sums[i][v];
}

UNI_SWEEP_INLINE void multiply(sweep_stage s, size_t rows, const double *a, size_t down,
                               size_t across, const double *b, double *c)
{
    for (size_t i = 0; i < rows; i += UNI_SWEEP_TILE) {
        size_t j = 0;
        for (; j + UNI_SWEEP_LANES < s.width; j += 2 * (size_t)UNI_SWEEP_LANES)
            multiply_tile(s, 2, a + i * down, down, across, b + j, c + i * s.width + j);
        if (j < s.width)
            multiply_tile(s, 1, a + i * down, down, across, b + j, c + i * s.width + j);
    }
}

/* Limits */

/* The cost of a row's change c is curvature c^2 / 2 + slope c. */
typedef struct row_cost {
    double curvature, slope;
} row_cost;

/* The change that takes a row to one of its limits. */
UNI_SWEEP_INLINE double room_of(const uni_riccati *problem, size_t k, size_t row, int side)
{
    const uni_limit *limit = &problem->limits[row];
    return (side == UNI_ABOVE ? limit->high : limit->low) -
           problem->values[k * problem->rows + row];
}

UNI_SWEEP_INLINE row_cost cost_of_row(const uni_riccati *problem, size_t k, size_t row)
{
    const size_t cell = k * problem->rows + row;
    row_cost cost = {problem->curvature[cell], problem->slope[cell]};
    if (problem->limits && problem->sides[cell] != UNI_WITHIN) {
        cost.curvature += problem->limits[row].penalty;
        cost.slope -= problem->limits[row].penalty * room_of(problem, k, row, problem->sides[cell]);
    }
    return cost;
}

/* The change is compared with the room, since a hard limit's excess would be lost in value +
 * change. A row keeps its side unless it has left it by more than `rounding`. */
UNI_SWEEP_INLINE uni_side side_of(const uni_riccati *problem, size_t k, size_t row, double change,
                                  double rounding)
{
    change += problem->sides[k * problem->rows + row] * rounding;
    return (uni_side)((change > room_of(problem, k, row, UNI_ABOVE)) -
                      (change < room_of(problem, k, row, UNI_BELOW)));
}

UNI_SWEEP_INLINE void move_to_side(uni_riccati *problem, size_t k, size_t row, uni_side side)
{
    uni_side *now = &problem->sides[k * problem->rows + row];
    problem->settled &= *now == side;
    *now = side;
}

/* Notes which limits of input j bind, when it changes by du and its previous value by dv. Returns
 * du, clipped to those that had not been found to bind. */
UNI_SWEEP_INLINE double clip_change(sweep_stage s, uni_riccati *problem, size_t k, size_t j,
                                    double du, double dv)
{
    const double rounding = 2 * DBL_EPSILON * (fabs(du) + fabs(dv));
    const uni_side *sides = problem->sides + k * problem->rows;
    const bool was_free = sides[j] == UNI_WITHIN && sides[s.m + j] == UNI_WITHIN;
    uni_side move = side_of(problem, k, s.m + j, du - dv, rounding);
    if (move != UNI_WITHIN && was_free)
        du = dv + room_of(problem, k, s.m + j, move);
    const uni_side range = side_of(problem, k, j, du, rounding);
    if (range != UNI_WITHIN && range != sides[j]) {
        du = room_of(problem, k, j, range);
        move = was_free ? (uni_side)UNI_WITHIN : move;
    }
    move_to_side(problem, k, j, range);
    move_to_side(problem, k, s.m + j, move);
    return du;
}

/* Backward */

UNI_SWEEP_INLINE const double *jacobians_of(sweep_stage s, const uni_riccati *problem, size_t k)
{
    return problem->jacobians + k * uni_jacobian_rows(problem->dynamics) * s.width;
}

/* The outputs and states of stage k depend on z(k+1) alone, so they join its cost to go. */
UNI_SWEEP_INLINE void add_outputs(sweep_stage s, const uni_riccati *problem, size_t k)
{
    const uni_dynamics *dynamics = problem->dynamics;
    const size_t outputs = dynamics->outputs, first_state = uni_first_state_row(dynamics);
    double *gradient = s.value + s.size * s.width;
    for (size_t i = 0; i < s.n; i++)
        for (size_t row = 2 * s.m + i;
             dynamics->direct && i < outputs && row < first_state && row < problem->rows;
             row += outputs) {
            const row_cost cost = cost_of_row(problem, k, row);
            s.value[i * s.width + i] += cost.curvature;
            gradient[i] += cost.slope;
        }
    for (size_t row = 2 * s.m; !dynamics->direct && row < uni_min(first_state, problem->rows);
         row++) {
        const row_cost cost = cost_of_row(problem, k, row);
        const double *slopes =
            jacobians_of(s, problem, k) + (s.computed + (row - 2 * s.m) % outputs) * s.width;
        add_multiple(s, cost.slope, slopes, gradient);
        for (size_t i = 0; i < s.size; i++)
            if (slopes[i] != 0)
                add_multiple(s, cost.curvature * slopes[i], slopes, s.value + i * s.width);
    }
    for (size_t i = 0; problem->rows > first_state && i < s.n; i++) {
        const row_cost cost = cost_of_row(problem, k, first_state + i);
        s.value[i * s.width + i] += cost.curvature;
        gradient[i] += cost.slope;
    }
}

UNI_SWEEP_INLINE size_t source_of(sweep_stage s, const uni_riccati *problem, size_t i)
{
    return i < s.n ? problem->dynamics->sources[i] : i;
}

/* P becomes G' P G and p becomes G' (p + P defect). The rows of G that are copies cost no
 * multiplications, so lags and dead time make the work grow only with the square of the size. */
UNI_SWEEP_INLINE void step_back(sweep_stage s, const uni_riccati *problem, size_t k)
{
    const double *jacobian = jacobians_of(s, problem, k);
    double *gradient = s.value + s.size * s.width;
    for (size_t i = 0; problem->defect && i < s.n; i++)
        add_multiple(s, problem->defect[k * s.n + i], s.value + i * s.width, gradient);

    multiply(s, s.size + 1, s.value, s.width, 1, jacobian, s.product);
    for (size_t l = s.computed; l < s.size; l++) {
        const size_t source = source_of(s, problem, l);
        for (size_t i = 0; source < s.size && i <= s.size; i++)
            s.product[i * s.width + source] += s.value[i * s.width + l];
    }
    multiply(s, s.size, jacobian, 1, s.width, s.product, s.value);
    for (size_t l = s.computed; l < s.size; l++)
        if (source_of(s, problem, l) < s.size)
            add_multiple(s, 1, s.product + l * s.width,
                         s.value + source_of(s, problem, l) * s.width);
    set_multiple(s, 1, s.product + s.size * s.width, gradient);
}

/* Finds the limit that input j would meet if all else changed as in the last solution, under the
 * cost to go as it now stands (Tassa, Mansard and Todorov, 2014). A whole run of stages can then
 * leave or reach a limit in one sweep. Range and rate that bind together are left to the forward
 * sweep. */
UNI_SWEEP_INLINE void revise_sides(sweep_stage s, uni_riccati *problem, size_t k, size_t j)
{
    const size_t at = s.n + j, cell = k * problem->rows + j;
    const double dv = problem->steps[k * s.size + at], move = problem->curvature[cell + s.m];
    s.point[at] = 0;
    const double slope = dot_rows(s, s.value + at * s.width, s.point) +
                         s.value[s.size * s.width + at] + problem->slope[cell] +
                         problem->slope[cell + s.m] - move * dv;
    const double curvature = s.value[at * s.width + at] + problem->curvature[cell] + move;
    s.point[at] = dv;
    if (curvature > DBL_MIN && !(problem->sides[cell] && problem->sides[cell + s.m])) {
        problem->sides[cell] = problem->sides[cell + s.m] = UNI_WITHIN;
        (void)clip_change(s, problem, k, j, -slope / curvature, dv);
    }
}

/* Minimises over input u, whose place in P and p goes to its previous value v. With w for the rest,
 * the cost h u^2 / 2 + (q'w + g) u + c (u - v)^2 / 2 + e (u - v) is least at
 *
 *     u = (c v - q'w - g - e) / (h + c).
 *
 * No large terms cancel when a hard limit makes h or c huge, so single precision will do. */
UNI_SWEEP_INLINE void eliminate_input(sweep_stage s, const uni_riccati *problem, size_t k, size_t j)
{
    const size_t at = s.n + j;
    double *pivot_row = s.value + at * s.width, *gradient = s.value + s.size * s.width;
    double *gain = problem->gains + (k * s.m + j) * s.width;
    const row_cost own = cost_of_row(problem, k, j), move = cost_of_row(problem, k, s.m + j);
    const double h = pivot_row[at] + own.curvature, g = gradient[at] + own.slope;
    const bool fixed = problem->is_disturbance[j] || h + move.curvature <= DBL_MIN;
    const double inverse = fixed ? 0 : 1 / (h + move.curvature), share = move.curvature * inverse;

    set_multiple(s, -inverse, pivot_row, gain);
    for (size_t i = 0; i < s.size; i++) {
        const double q = s.value[i * s.width + at];
        if (i != at) {
            add_multiple(s, q, gain, s.value + i * s.width);
            s.value[i * s.width + at] = q * share;
        }
    }
    add_multiple(s, g + move.slope, gain, gradient);
    set_multiple(s, share, pivot_row, pivot_row);
    gradient[at] = share * g - move.slope * (h * inverse);
    pivot_row[at] = share * h;
    gain[at] = share;
    problem->offsets[k * s.m + j] = -(g + move.slope) * inverse;
}

UNI_SWEEP_INLINE void sweep_back(sweep_stage s, uni_riccati *problem)
{
    for (size_t i = 0; i <= s.size; i++) {
        const double *row = i == s.size         ? problem->terminal_slope
                            : problem->terminal ? problem->terminal + i * s.size
                                                : NULL;
        for (size_t j = 0; j < s.width; j++)
            s.value[i * s.width + j] = row && j < s.size ? row[j] : 0;
    }
    for (size_t k = problem->horizon; k-- > 0;) {
        add_outputs(s, problem, k);
        step_back(s, problem, k);
        for (size_t i = 0; problem->revise && i < s.size; i++)
            s.point[i] = problem->steps[(i < s.n ? k : k + 1) * s.size + i];
        for (size_t j = 0; j < s.m; j++) {
            if (problem->revise)
                revise_sides(s, problem, k, j);
            eliminate_input(s, problem, k, j);
        }
    }
    for (size_t i = 0; problem->cost_to_go && i < s.size; i++)
        for (size_t j = 0; j < s.size; j++)
            problem->cost_to_go[i * s.size + j] = s.value[i * s.width + j];
}

/* Forward */

UNI_SWEEP_INLINE void step_forward(sweep_stage s, uni_riccati *problem, size_t k)
{
    const uni_dynamics *dynamics = problem->dynamics;
    const double *jacobians = jacobians_of(s, problem, k);
    double *next = problem->steps + (k + 1) * s.size;
    double *changes = problem->changes + k * problem->rows;
    for (size_t j = s.m; j-- > 0;) {
        const double dv = s.point[s.n + j];
        double du = problem->offsets[k * s.m + j] +
                    dot_rows(s, problem->gains + (k * s.m + j) * s.width, s.point);
        if (problem->limits)
            du = clip_change(s, problem, k, j, du, dv);
        changes[j] = next[s.n + j] = s.point[s.n + j] = du;
        changes[s.m + j] = du - dv;
    }
    for (size_t i = 0; i < s.computed; i++)
        next[i] = dot_rows(s, jacobians + i * s.width, s.point);
    for (size_t i = s.computed; i < s.n; i++)
        next[i] = dynamics->sources[i] < s.size ? s.point[dynamics->sources[i]] : 0;
    for (size_t i = 0; i < s.n; i++)
        s.point[i] = next[i] += problem->defect ? problem->defect[k * s.n + i] : 0;

    for (size_t i = 0; i < dynamics->outputs; i++)
        changes[2 * s.m + i] = dynamics->direct
                                   ? next[i]
                                   : dot_rows(s, jacobians + (s.computed + i) * s.width, s.point);
    uni_repeat_rows(dynamics, problem->rows, next, changes);
    for (size_t row = 2 * s.m; problem->limits && row < problem->rows; row++)
        move_to_side(problem, k, row,
                     k < problem->limits[row].stages ? side_of(problem, k, row, changes[row], 0)
                                                     : (uni_side)UNI_WITHIN);
}

/* The sizes are those of the problem's dynamics; an instance may know them as constants. */
UNI_SWEEP_INLINE void uni_sweep(uni_riccati *problem, size_t n, size_t m, size_t computed,
                                size_t width, double *scratch)
{
    const size_t matrix = (n + m + 4) * width;
    const sweep_stage s = {
        n, m, n + m, computed, width, scratch, scratch + matrix, scratch + 2 * matrix};
    sweep_back(s, problem);
    problem->settled = true;
    for (size_t i = 0; i < width; i++)
        s.point[i] = 0;
    for (size_t k = 0; k < problem->horizon; k++)
        step_forward(s, problem, k);
}

#endif

/* The quadratic program of one iteration: a linear-quadratic control problem with limits on the
 * rows of its stages.
 *
 * The limits that bind hardly change from one solve to the next, so an active-set method usually
 * needs a single Riccati sweep. Its solutions keep the hard limits, and may be used before it has
 * settled. Where it does not, an interior-point method takes over, whose number of sweeps does not
 * grow with the horizon. */
#ifndef UNI_CONTROL_CORE_QP_H
#define UNI_CONTROL_CORE_QP_H

/* One limit of one row: with the excess e = sign (change - room), the conditions are
 * slack = multiplier / penalty - e >= 0, multiplier >= 0 and slack multiplier = 0. The multiplier
 * of a limit that does not exist is 0. */
typedef struct uni_barrier {
    double slack, multiplier, slack_step, multiplier_step;
} uni_barrier;

typedef struct uni_qp {
    /* Its `changes`, `steps`, `gains` and `offsets` are the solution. Its `sides` are a guess going
     * in, and the answer coming out. */
    uni_riccati riccati;
    const uni_control_problem *problem;
    double damping;        /* added to the inputs' weights, in scales */
    uni_barrier *barriers; /* 2 x rows x horizon */
    /* In real time, in the same memory: q of smoothing.h, for the lower limits and then the upper,
     * followed by twice as much room; and its mu, which is 0 before it has begun. */
    double *differences, smoothing;
} uni_qp;

/* Poses the program about these values of the rows. */
UNI_CORE void uni_qp_pose(uni_qp *qp, const double *values);

/* Guesses that no limit binds. */
UNI_CORE void uni_qp_clear_active_set(uni_qp *qp);

/* At most so many sweeps; riccati.settled tells whether they were enough. False unless the solution
 * is finite. */
UNI_CORE bool uni_qp_sweep(uni_qp *qp, size_t sweeps);

/* Solves it, where the sweeps have not. `cost` is the rough size of a stage's cost. */
UNI_CORE bool uni_qp_finish(uni_qp *qp, double cost);

#endif

enum {
    FURTHER_SWEEPS = 6,
    INTERIOR_ITERATIONS = 40
};

/* The interior method ends when its gap and its residuals have fallen by this factor. */
static const double INTERIOR_REDUCTION = UNI_BY_PRECISION(1e-12, 1e-5);
static const double FRACTION_TO_BOUNDARY = 0.995;

static size_t cells_of(const uni_qp *qp)
{
    return qp->riccati.rows * qp->riccati.horizon;
}

void uni_qp_pose(uni_qp *qp, const double *values)
{
    const uni_control_problem *problem = qp->problem;
    uni_riccati *riccati = &qp->riccati;
    riccati->horizon = problem->horizon;
    riccati->limits = problem->limits;
    riccati->values = values;
    const size_t cells = cells_of(qp);
    for (size_t cell = 0; cell < cells; cell++) {
        riccati->curvature[cell] = problem->weights[cell];
        riccati->slope[cell] = problem->weights[cell] * (values[cell] - problem->references[cell]);
    }
    for (size_t j = 0; j < problem->dynamics->inputs; j++) {
        const double scale = problem->limits[j].scale, damping = qp->damping / (scale * scale);
        for (size_t cell = j; cell < cells; cell += riccati->rows) {
            riccati->curvature[cell] += damping;
            riccati->slope[cell] += problem->prices[j];
        }
    }
}

void uni_qp_clear_active_set(uni_qp *qp)
{
    qp->riccati.rows = qp->problem->rows;
    qp->smoothing = 0;
    memset(qp->riccati.sides, UNI_WITHIN, qp->problem->rows * qp->problem->horizon);
}

bool uni_qp_sweep(uni_qp *qp, size_t sweeps)
{
    uni_riccati *riccati = &qp->riccati;
    bool finite = uni_riccati_solve(riccati);
    qp->smoothing = 0;
    riccati->revise = true;
    for (size_t sweep = 1; finite && !riccati->settled && sweep < sweeps; sweep++)
        finite = uni_riccati_solve(riccati);
    riccati->revise = false;
    return finite;
}

/* The interior-point method. Barrier b is the lower or the upper limit of cell b / 2. */

static double sign_of(size_t b)
{
    return b % 2 ? 1 : -1;
}

static const uni_limit *limit_of(const uni_qp *qp, size_t b)
{
    return &qp->problem->limits[b / 2 % qp->riccati.rows];
}

static double barrier_room(const uni_qp *qp, size_t b)
{
    const uni_limit *limit = limit_of(qp, b);
    return (b % 2 ? limit->high : limit->low) - qp->riccati.values[b / 2];
}

/* Returns the number of limits. */
static size_t init_barriers(uni_qp *qp, double gap)
{
    size_t count = 0;
    for (size_t b = 0; b < 2 * cells_of(qp); b++) {
        const uni_limit *limit = limit_of(qp, b);
        const double room = barrier_room(qp, b), slack = fmax(fabs(room), limit->scale);
        const bool exists = isfinite(room) && b / 2 < qp->riccati.rows * limit->stages;
        qp->barriers[b] = (uni_barrier){exists ? slack : 0, exists ? gap / slack : 0, 0, 0};
        count += exists;
    }
    return count;
}

/* In Newton's step towards slack multiplier = gap, less the product of the previous steps, the next
 * multiplier is weight (e + shift). */
static double barrier_weight(const uni_qp *qp, size_t b)
{
    const uni_barrier *barrier = &qp->barriers[b];
    return 1 / (barrier->slack / barrier->multiplier + 1 / limit_of(qp, b)->penalty);
}

static double barrier_shift(const uni_barrier *barrier, double gap)
{
    return barrier->slack +
           (gap - barrier->slack_step * barrier->multiplier_step) / barrier->multiplier;
}

static bool newton_step(uni_qp *qp, double gap)
{
    uni_riccati *riccati = &qp->riccati;
    uni_qp_pose(qp, riccati->values);
    riccati->limits = NULL;
    for (size_t b = 0; b < 2 * cells_of(qp); b++)
        if (qp->barriers[b].multiplier > 0) {
            const double weight = barrier_weight(qp, b);
            riccati->curvature[b / 2] += weight;
            riccati->slope[b / 2] +=
                weight * (sign_of(b) * barrier_shift(&qp->barriers[b], gap) - barrier_room(qp, b));
        }
    if (!uni_riccati_solve(riccati))
        return false;
    for (size_t b = 0; b < 2 * cells_of(qp); b++) {
        uni_barrier *barrier = &qp->barriers[b];
        if (!(barrier->multiplier > 0))
            continue;
        const double excess = sign_of(b) * (riccati->changes[b / 2] - barrier_room(qp, b));
        const double multiplier = barrier_weight(qp, b) * (excess + barrier_shift(barrier, gap));
        barrier->multiplier_step = multiplier - barrier->multiplier;
        barrier->slack_step = multiplier / limit_of(qp, b)->penalty - excess - barrier->slack;
    }
    return true;
}

static double longest_step(const uni_qp *qp)
{
    double length = 1 / FRACTION_TO_BOUNDARY;
    for (const uni_barrier *b = qp->barriers; b < qp->barriers + 2 * cells_of(qp); b++) {
        if (b->slack + length * b->slack_step < 0)
            length = -b->slack / b->slack_step;
        if (b->multiplier + length * b->multiplier_step < 0)
            length = -b->multiplier / b->multiplier_step;
    }
    return FRACTION_TO_BOUNDARY * length;
}

static double gap_after(const uni_qp *qp, size_t count, double length)
{
    double sum = 0;
    for (const uni_barrier *b = qp->barriers; b < qp->barriers + 2 * cells_of(qp); b++)
        sum += (b->slack + length * b->slack_step) * (b->multiplier + length * b->multiplier_step);
    return sum / (double)count;
}

/* A limit binds if its multiplier has shrunk less than its slack. */
static void identify_active_set(uni_qp *qp, double first_gap)
{
    uni_qp_clear_active_set(qp);
    for (size_t b = 0; b < 2 * cells_of(qp); b++) {
        const double scale = limit_of(qp, b)->scale;
        if (qp->barriers[b].multiplier * scale / first_gap > qp->barriers[b].slack / scale)
            qp->riccati.sides[b / 2] = b % 2 ? UNI_ABOVE : UNI_BELOW;
    }
}

/* Mehrotra's predictor and corrector. The Newton system gives the changes themselves, not their
 * steps, so only slacks and multipliers are carried along. */
static bool solve_by_interior_point(uni_qp *qp, double first_gap)
{
    const size_t count = init_barriers(qp, first_gap);
    double gap = first_gap, residual = 1;
    for (size_t iteration = 0; count > 0 && iteration < INTERIOR_ITERATIONS; iteration++) {
        if (!newton_step(qp, 0))
            return false;
        const double fall = gap_after(qp, count, longest_step(qp)) / gap;
        if (!newton_step(qp, fall * fall * fall * gap))
            return false;
        const double length = longest_step(qp);
        gap = gap_after(qp, count, length);
        residual *= 1 - length;
        for (uni_barrier *b = qp->barriers; b < qp->barriers + 2 * cells_of(qp); b++)
            *b = (uni_barrier){b->slack + length * b->slack_step,
                               b->multiplier + length * b->multiplier_step, 0, 0};
        if (fmax(gap / first_gap, residual) < INTERIOR_REDUCTION)
            break;
    }
    /* The active set gives the last digits; if it is ambiguous, the interior point stands. */
    identify_active_set(qp, first_gap);
    uni_qp_pose(qp, qp->riccati.values);
    for (int sweep = 0; sweep < 2 && uni_riccati_solve(&qp->riccati); sweep++)
        if (qp->riccati.settled)
            return true;
    identify_active_set(qp, first_gap);
    const bool finite = newton_step(qp, gap);
    uni_qp_pose(qp, qp->riccati.values);
    return finite;
}

bool uni_qp_finish(uni_qp *qp, double cost)
{
    return (uni_qp_sweep(qp, FURTHER_SWEEPS) && qp->riccati.settled) ||
           solve_by_interior_point(qp, cost);
}

/* The quadratic program in real time: a few steps of a smoothing Newton method (Chen and Harker,
 * 1993), which the next step of the loop continues.
 *
 * In scales, each limit has a slack s >= 0 and a multiplier l >= 0 with s l = mu. Both follow from
 * their difference q = l - s, so no step has to be cut short to keep them positive. With mu = 0
 * this is the active-set method, whose solutions can be wild until it has settled. Here mu rises
 * with the square of the violations, and falls as they do, so each solution is a usable one. */
#ifndef UNI_CONTROL_CORE_SMOOTHING_H
#define UNI_CONTROL_CORE_SMOOTHING_H

/* For a program that has been posed. False unless the solution is finite. */
UNI_CORE bool uni_qp_smooth(uni_qp *qp);

#endif

enum {
    LEAST_NEWTON_STEPS = 2,
    MOST_NEWTON_STEPS = 3
};

static const double FIRST_SMOOTHING = 1e-4, LEAST_SMOOTHING = UNI_BY_PRECISION(1e-9, 1e-7);
static const double SMOOTHING_FALL = 0.1;  /* in a Newton step, at most */
static const double SMOOTHING_SHARE = 0.1; /* of the mean square violation */
static const double FAR_SLACK = 1e3;       /* squared, over mu: such a limit exerts no force */

/* One side of one row, in all stages. */
typedef struct row_side {
    size_t row, end; /* its cells */
    double bound;
    double factor;     /* from a change to its excess in scales */
    double compliance; /* the excess that a unit multiplier leaves */
    double *differences, *weights, *slacks;
} row_side;

static row_side side_of_row(const uni_qp *qp, size_t number)
{
    const uni_control_problem *problem = qp->problem;
    const uni_limit *limit = &problem->limits[number / 2];
    const size_t cells = problem->rows * problem->horizon;
    const double bound = number % 2 ? limit->high : limit->low;
    double *first = qp->differences + number % 2 * cells;
    return (row_side){number / 2,
                      isfinite(bound) ? uni_min(cells, problem->rows * limit->stages) : 0,
                      bound,
                      (number % 2 ? 1 : -1) / limit->scale,
                      problem->unit / (limit->penalty * limit->scale * limit->scale),
                      first,
                      first + 2 * cells,
                      first + 4 * cells};
}

/* Newton's equation for s l = mu makes the next multiplier weight (excess + 2 s). */
static void add_limit(uni_qp *qp, row_side side)
{
    uni_riccati *riccati = &qp->riccati;
    const double mu = qp->smoothing, unit = qp->problem->unit * side.factor;
    for (size_t cell = side.row; cell < side.end; cell += riccati->rows) {
        const double q = side.differences[cell];
        side.weights[cell] = 0;
        if (q < 0 && q * q > FAR_SLACK * mu)
            continue;
        const double larger = (sqrt(q * q + 4 * mu) + fabs(q)) / 2, smaller = mu / larger;
        const double slack = q > 0 ? smaller : larger, multiplier = q > 0 ? larger : smaller;
        const double weight = multiplier / (slack + side.compliance * multiplier);
        const double excess = side.factor * (riccati->values[cell] - side.bound);
        side.weights[cell] = weight;
        side.slacks[cell] = slack;
        riccati->curvature[cell] += unit * weight * side.factor;
        riccati->slope[cell] += unit * weight * (excess + 2 * slack);
    }
}

/* Returns the sum of the squares by which slacks or multipliers would be negative. */
static double update_limit(const uni_riccati *riccati, row_side side)
{
    double squares = 0;
    for (size_t cell = side.row; cell < side.end; cell += riccati->rows) {
        const double weight = side.weights[cell];
        const double excess =
            side.factor * (riccati->changes[cell] + (riccati->values[cell] - side.bound));
        const double multiplier = weight > 0 ? weight * (excess + 2 * side.slacks[cell]) : 0;
        const double slack = side.compliance * multiplier - excess;
        const double least = slack < multiplier ? slack : multiplier;
        squares += least < 0 ? least * least : 0;
        side.differences[cell] = multiplier - slack;
    }
    return squares;
}

bool uni_qp_smooth(uni_qp *qp)
{
    uni_riccati *riccati = &qp->riccati;
    const size_t sides = 2 * riccati->rows;
    if (qp->smoothing == 0) {
        qp->smoothing = FIRST_SMOOTHING;
        uni_fill(sides * riccati->horizon, -1, qp->differences);
    }
    for (int step = 0;
         step < (qp->smoothing > LEAST_SMOOTHING ? MOST_NEWTON_STEPS : LEAST_NEWTON_STEPS);
         step++) {
        riccati->limits = NULL;
        for (size_t number = 0; number < sides; number++)
            add_limit(qp, side_of_row(qp, number));
        const bool finite = uni_riccati_solve(riccati);
        uni_qp_pose(qp, riccati->values);
        if (!finite)
            return false;
        double squares = 0, count = 1;
        for (size_t number = 0; number < sides; number++) {
            const row_side side = side_of_row(qp, number);
            squares += update_limit(riccati, side);
            count += (double)side.end / (double)riccati->rows;
        }
        qp->smoothing = uni_clamp(SMOOTHING_SHARE * squares / count,
                                  fmax(SMOOTHING_FALL * qp->smoothing, LEAST_SMOOTHING), 1);
    }
    return true;
}

/* The best inputs over a horizon, by Gauss-Newton iterations (iterative LQR: Li and Todorov, 2004).
 *
 * Each iteration linearises the whole horizon at once, solves the linear-quadratic problem with its
 * limits, and runs the model again under the resulting feedback law. So every plan is one that the
 * model can follow within the hard limits, the cost never rises, an unstable plant stays near the
 * path on which it was linearised, and the iterations may stop at any time. */
#ifndef UNI_CONTROL_CORE_PLANNER_H
#define UNI_CONTROL_CORE_PLANNER_H

typedef struct uni_plan {
    size_t slot;    /* which of the planner's three places in memory it has */
    double *z;      /* (states + inputs) x (horizon + 1): x and the last u */
    double *values; /* rows x horizon */
    double cost;
} uni_plan;

typedef struct uni_planner {
    const uni_control_problem *problem;
    uni_qp qp;
    uni_plan plan, candidate, kept;
    double *terminal_slope, *defect, *deviation;
    bool warm; /* `plan` is that of the previous step */
    size_t iterations;
    bool converged;
} uni_planner;

/* Begins a step: moves the plan on, repeating its last stage. */
UNI_CORE void uni_planner_shift(uni_planner *planner);

/* The rows of a stage, from its z(k) and z(k+1). */
UNI_CORE void uni_planner_fill_rows(const uni_planner *planner, uni_plan *plan, size_t k);

/* Runs the model into `candidate`, a `length` of the latest step from `nominal`. A path that fails
 * has an infinite cost. */
UNI_CORE void uni_planner_roll_out(uni_planner *planner, const uni_plan *nominal, double length);

/* The same in open loop, as near to the inputs in the candidate's z as the limits allow. */
UNI_CORE void uni_planner_run_candidate(uni_planner *planner);

/* Linearises about a plan, and takes a few sweeps of the linear-quadratic problem. False if the
 * model has no finite slope there. */
UNI_CORE bool uni_planner_find_step(uni_planner *planner, uni_plan *plan, const double *defect);

/* Solves that problem to the end. False as above. */
UNI_CORE bool uni_planner_finish_step(uni_planner *planner, const uni_plan *plan);

/* Adds its solution to the plan. */
UNI_CORE void uni_planner_take_linear_step(const uni_planner *planner, uni_plan *plan);

/* Iterates on `plan`, which the model must have run. False as above. */
UNI_CORE bool uni_planner_improve(uni_planner *planner);

static inline void uni_swap_plans(uni_plan *first, uni_plan *second)
{
    const uni_plan kept = *first;
    *first = *second;
    *second = kept;
}

#endif

enum {
    SWEEPS = 3,           /* of an iteration, before its step is tried */
    ROUGH_ITERATIONS = 3, /* in a row, on programs that those have not solved */
    CREEPING = 20,    /* iterations, after which a fall of the cost below the tolerance ends them */
    MOST_TRIALS = 12, /* of a line search */
    REAL_TIME_TRIALS = 2
};

static const double SUFFICIENT_DECREASE = 0.1; /* of what the slope promises */
/* On an excess of one scale over a hard limit, beside the cost of a stage. */
static const double HARD_PENALTY = UNI_BY_PRECISION(1e12, 1e7);
static const double DAMPING_DECAY = 0.3;
/* The share of the cost that is uncertain: by rounding, and by what that penalty lets through. */
static const double COST_ROUNDING = UNI_BY_PRECISION(1e-10, 1e-5);

/* Plans */

void uni_planner_fill_rows(const uni_planner *planner, uni_plan *plan, size_t k)
{
    const uni_control_problem *problem = planner->problem;
    const uni_dynamics *dynamics = problem->dynamics;
    const size_t n = dynamics->states, m = dynamics->inputs;
    const double *now = plan->z + k * (n + m), *next = now + n + m;
    double *values = plan->values + k * problem->rows;
    for (size_t j = 0; j < m; j++) {
        values[j] = next[n + j];
        values[m + j] = next[n + j] - now[n + j];
    }
    uni_dynamics_output(dynamics, problem->t + (double)(k + 1) * dynamics->dt, next, problem->bias,
                        values + uni_first_output_row(dynamics));
    uni_repeat_rows(dynamics, problem->rows, next, values);
}

/* The terminal cost; its gradient is left in terminal_slope. */
static double terminal_cost(uni_planner *planner, const uni_plan *plan)
{
    const uni_control_problem *problem = planner->problem;
    const size_t size = uni_size_of(problem->dynamics);
    double *distance = planner->deviation;
    for (size_t i = 0; i < size; i++)
        distance[i] = plan->z[problem->horizon * size + i] - problem->centre[i];
    for (size_t i = 0; i < size; i++)
        planner->terminal_slope[i] =
            problem->terminal ? uni_dot(size, problem->terminal + i * size, distance) : 0;
    return uni_dot(size, planner->terminal_slope, distance) / 2;
}

/* The cells of a soft row that have its limit. */
static size_t end_of_limit(const uni_control_problem *problem, size_t row)
{
    const uni_limit *limit = &problem->limits[row];
    return isfinite(limit->low) || isfinite(limit->high)
               ? problem->rows * uni_min(problem->horizon, limit->stages)
               : 0;
}

/* A price counts from the input at the start, so that the cost keeps its digits. */
static double cost_of_plan(uni_planner *planner, const uni_plan *plan)
{
    const uni_control_problem *problem = planner->problem;
    const uni_dynamics *dynamics = problem->dynamics;
    const size_t rows = problem->rows, cells = rows * problem->horizon;
    double cost = terminal_cost(planner, plan);
    for (size_t row = 0; row < rows; row++) {
        double errors = 0, excesses = 0, spent = 0;
        for (size_t cell = row; cell < cells; cell += rows) {
            const double error = plan->values[cell] - problem->references[cell];
            errors += problem->weights[cell] * error * error;
        }
        if (row < dynamics->inputs && problem->prices[row] != 0)
            for (size_t cell = row; cell < cells; cell += rows)
                spent += problem->prices[row] *
                         (plan->values[cell] - problem->start[dynamics->states + row]);
        const size_t end = row < uni_first_output_row(dynamics) ? 0 : end_of_limit(problem, row);
        for (size_t cell = row; cell < end; cell += rows) {
            const double excess = uni_excess(&problem->limits[row], plan->values[cell]);
            excesses += excess * excess;
        }
        cost += (errors + problem->limits[row].penalty * excesses) / 2 + spent;
    }
    return isfinite(cost) ? cost : INFINITY;
}

/* Without a nominal plan, the inputs that are wanted are in the candidate already. */
static void run_model(uni_planner *planner, const uni_plan *nominal, double length)
{
    const uni_control_problem *problem = planner->problem;
    const uni_dynamics *dynamics = problem->dynamics;
    const uni_riccati *law = &planner->qp.riccati;
    const size_t n = dynamics->states, m = dynamics->inputs, size = n + m;
    uni_plan *candidate = &planner->candidate;
    double *deviation = planner->deviation;
    uni_copy(size, problem->start, candidate->z);
    for (size_t k = 0; k < problem->horizon; k++) {
        double *z = candidate->z + k * size, *u = z + size + n;
        for (size_t i = 0; nominal && i < size; i++)
            deviation[i] = z[i] - nominal->z[k * size + i];
        for (size_t j = m; j-- > 0;) {
            const double planned = nominal ? nominal->z[(k + 1) * size + n + j] : u[j];
            const double wanted =
                nominal ? planned + length * law->offsets[k * m + j] +
                              uni_dot(size, law->gains + (k * m + j) * dynamics->width, deviation)
                        : planned;
            u[j] = problem->is_disturbance[j]
                       ? problem->references[k * problem->rows + j]
                       : uni_clip_input(problem, j, z[n + j], isfinite(wanted) ? wanted : z[n + j]);
            deviation[n + j] = u[j] - planned;
        }
        uni_dynamics_step(dynamics, problem->t + (double)k * dynamics->dt, z, u, problem->drift,
                          z + size);
        uni_planner_fill_rows(planner, candidate, k);
    }
    candidate->cost = cost_of_plan(planner, candidate);
}

void uni_planner_roll_out(uni_planner *planner, const uni_plan *nominal, double length)
{
    run_model(planner, nominal, length);
}

void uni_planner_run_candidate(uni_planner *planner)
{
    run_model(planner, NULL, 0);
}

static void shift_stages(void *array, size_t count, size_t bytes)
{
    memmove(array, (char *)array + bytes, (count - 1) * bytes);
}

void uni_planner_shift(uni_planner *planner)
{
    const uni_dynamics *dynamics = planner->problem->dynamics;
    uni_riccati *riccati = &planner->qp.riccati;
    const size_t horizon = planner->problem->horizon;
    planner->iterations = 0;
    shift_stages(planner->plan.z, horizon + 1, uni_size_of(dynamics) * sizeof(double));
    shift_stages(planner->plan.values, horizon, riccati->rows * sizeof(double));
    shift_stages(riccati->gains, horizon, dynamics->inputs * dynamics->width * sizeof(double));
    shift_stages(riccati->sides, horizon, riccati->rows * sizeof(uni_side));
    for (size_t side = 0; planner->qp.smoothing > 0 && side < 2; side++)
        shift_stages(planner->qp.differences + side * horizon * riccati->rows, horizon,
                     riccati->rows * sizeof(double));
}

/* Steps */

/* Where F has no finite slope, as at the edge of its domain, a stage takes its neighbour's. */
static void replace_nonfinite_jacobians(const uni_riccati *riccati)
{
    const size_t length = uni_jacobian_rows(riccati->dynamics) * riccati->dynamics->width;
    double *first = riccati->jacobians, *last = first + (riccati->horizon - 1) * length;
    for (double *stage = first; stage < last; stage += length)
        if (!uni_all_finite(length, stage + length))
            uni_copy(length, stage, stage + length);
    for (double *stage = last; stage > first; stage -= length)
        if (!uni_all_finite(length, stage - length))
            uni_copy(length, stage, stage - length);
}

static bool approach_optimum(uni_qp *qp)
{
    return qp->problem->real_time ? uni_qp_smooth(qp) : uni_qp_sweep(qp, SWEEPS);
}

static double stage_cost(const uni_control_problem *problem, const uni_plan *plan)
{
    return fmax(problem->unit, plan->cost / (double)problem->horizon);
}

bool uni_planner_find_step(uni_planner *planner, uni_plan *plan, const double *defect)
{
    const uni_control_problem *problem = planner->problem;
    const uni_dynamics *dynamics = problem->dynamics;
    uni_qp *qp = &planner->qp;
    const double *next = plan->z + uni_size_of(dynamics);
    dynamics->linearise_step(dynamics->context, problem->t, problem->horizon, plan->z,
                             next + dynamics->states, qp->riccati.jacobians);
    if (!dynamics->direct)
        dynamics->linearise_output(dynamics->context, problem->t + dynamics->dt, problem->horizon,
                                   next,
                                   qp->riccati.jacobians + dynamics->computed * dynamics->width);
    if (defect)
        plan->cost = cost_of_plan(planner, plan);
    for (uni_limit *hard = problem->limits; hard < problem->limits + 2 * dynamics->inputs; hard++)
        hard->penalty = HARD_PENALTY * stage_cost(problem, plan) / (hard->scale * hard->scale);
    (void)terminal_cost(planner, plan);
    qp->riccati.defect = defect;
    qp->riccati.terminal = problem->terminal;
    qp->riccati.terminal_slope = planner->terminal_slope;
    uni_qp_pose(qp, plan->values);
    if (approach_optimum(qp))
        return true;
    replace_nonfinite_jacobians(&qp->riccati);
    uni_qp_clear_active_set(qp);
    return approach_optimum(qp);
}

/* The largest change of an input, or with `squares` the sum of their squares, in scales. */
static double step_size(const uni_planner *planner, bool squares)
{
    const uni_control_problem *problem = planner->problem;
    double total = 0;
    for (size_t j = 0; j < problem->dynamics->inputs; j++) {
        const double inverse_scale = 1 / problem->limits[j].scale;
        for (size_t cell = j; cell < problem->rows * problem->horizon; cell += problem->rows) {
            const double size = fabs(planner->qp.riccati.changes[cell]) * inverse_scale;
            total = squares ? total + size * size : size > total ? size : total;
        }
    }
    return total;
}

/* The derivative of the cost along the step. */
static double descent(uni_planner *planner)
{
    const uni_control_problem *problem = planner->problem;
    const uni_riccati *riccati = &planner->qp.riccati;
    const size_t size = uni_size_of(problem->dynamics), rows = problem->rows;
    (void)terminal_cost(planner, &planner->plan);
    double slope = uni_dot(rows * problem->horizon, riccati->slope, riccati->changes) +
                   uni_dot(size, planner->terminal_slope, riccati->steps + problem->horizon * size);
    for (size_t row = uni_first_output_row(problem->dynamics); row < rows; row++)
        for (size_t cell = row, end = end_of_limit(problem, row); cell < end; cell += rows)
            slope += problem->limits[row].penalty * riccati->changes[cell] *
                     uni_excess(&problem->limits[row], planner->plan.values[cell]);
    return fmin(slope, 0);
}

/* Backtracks to the minimum of a parabola; false if none of so many lengths lowers the cost.
 *
 * Gauss-Newton ignores the model's second derivatives. A step that had to be shortened tells how
 * much curvature was missing, and that is added to the inputs' weights in the next. */
static bool search_line(uni_planner *planner, size_t trials)
{
    const double cost = planner->plan.cost, slope = descent(planner);
    double length = 1, *damping = &planner->qp.damping;
    for (size_t trial = 0; trial < trials; trial++) {
        uni_planner_roll_out(planner, &planner->plan, length);
        const double rise = planner->candidate.cost - cost;
        if (rise <= SUFFICIENT_DECREASE * length * slope + COST_ROUNDING * fabs(cost)) {
            uni_swap_plans(&planner->plan, &planner->candidate);
            *damping = trial > 0 ? *damping - (1 / length - 1) * slope / step_size(planner, true)
                                 : *damping * DAMPING_DECAY;
            return true;
        }
        length *= uni_clamp(-slope * length / (2 * (rise - slope * length)), 0.1, 0.6);
    }
    return false;
}

void uni_planner_take_linear_step(const uni_planner *planner, uni_plan *plan)
{
    const uni_riccati *solution = &planner->qp.riccati;
    for (size_t i = 0; i < (solution->horizon + 1) * uni_size_of(solution->dynamics); i++)
        plan->z[i] += solution->steps[i];
    for (size_t cell = 0; cell < solution->horizon * solution->rows; cell++)
        plan->values[cell] += solution->changes[cell];
}

bool uni_planner_finish_step(uni_planner *planner, const uni_plan *plan)
{
    if (planner->qp.riccati.settled)
        return true;
    (void)terminal_cost(planner, plan);
    return uni_qp_finish(&planner->qp, stage_cost(planner->problem, plan));
}

/* Far from the optimum, the next linearisation changes the program anyway. So it is solved to the
 * end only if the step of its first sweeps is no good, or if they keep failing to solve it.
 *
 * With large residuals, as of a limit that cannot be met, Gauss-Newton creeps along directions in
 * which the cost hardly changes. The tolerance then applies to the cost. */
bool uni_planner_improve(uni_planner *planner)
{
    const uni_control_problem *problem = planner->problem;
    uni_qp *qp = &planner->qp;
    planner->iterations = 0;
    planner->converged = false;
    qp->damping = 0;
    for (size_t rough = 0; !planner->converged && planner->iterations < problem->iterations;) {
        planner->iterations++;
        if (!uni_planner_find_step(planner, &planner->plan, NULL))
            return false;
        if (problem->real_time) {
            (void)search_line(planner, REAL_TIME_TRIALS);
            break;
        }
        rough = qp->riccati.settled ? 0 : rough + 1;
        if (rough > 0 && rough <= ROUGH_ITERATIONS && search_line(planner, 1))
            continue;
        if (!uni_planner_finish_step(planner, &planner->plan))
            return false;
        planner->converged = step_size(planner, false) <= problem->tolerance;
        if (planner->converged) {
            /* Such a step is linear enough to be taken without running the model. */
            uni_planner_take_linear_step(planner, &planner->plan);
            break;
        }
        const double before = planner->plan.cost, least_fall = problem->tolerance * fabs(before);
        if (!search_line(planner, MOST_TRIALS)) {
            planner->converged = -descent(planner) <= least_fall;
            break;
        }
        planner->converged =
            planner->iterations >= CREEPING && before - planner->plan.cost <= least_fall;
    }
    return true;
}

/* The steady-state target, which is the state and input that hold a set-point, and the terminal
 * cost of the distance from it.
 *
 * The target is a least-squares solution. In falling order of weight it meets the set-points, is a
 * steady state, and lies near the plant. So it exists even where no steady state does: at a motor's
 * set speed the angle keeps turning, and `moving` says so.
 *
 * In real time, the work on both is spread over steps. */
#ifndef UNI_CONTROL_CORE_TARGET_H
#define UNI_CONTROL_CORE_TARGET_H

/* What is known of the model from its linearised step response in the middle of its region. */
typedef struct uni_step_response {
    double t;
    const double *nominal; /* the operating point z: x, then u */
    const double *scales;  /* the usual size of each entry of z, and then of each output */
    size_t horizon;        /* that covers the response */
    /* outputs x inputs: how far an input's step of one scale moves an output within the horizon,
     * in scales, up to 1. */
    const double *effects;
} uni_step_response;

typedef struct uni_target {
    const uni_step_response *response;
    const uni_control_problem *problem;

    bool found;
    bool settled; /* its iterations have converged */
    bool limited; /* an input's limit keeps it from being steady */
    double *z, *y, *jacobians;
    bool *moving; /* for each output: it does not stand still there */

    double *triangle, *row, *step, *defect;
    bool *fixed;

    /* The Riccati equation, with the Jacobians and the weights for which it is iterated. */
    uni_riccati tail;
    double *terminal;
    double multiple;
    size_t summed, in_terminal; /* the stages in tail.cost_to_go, and in `terminal` */
    bool summing;
} uni_target;

/* What a target is sought for. */
typedef struct uni_target_request {
    double t;
    const double *setpoint, *weights; /* of each output; NaN: none */
    const double *near;               /* a z = (x, u), whose measured disturbances are kept */
    bool keeps_inputs;                /* and so are its other inputs */
    size_t iterations;
} uni_target_request;

/* Moves the target, under the problem's limits, drift and bias. Sets `found`. */
UNI_CORE void uni_target_find(uni_target *target, const uni_target_request *request);

/* Whether Jacobians differ notably from those at the target. */
UNI_CORE bool uni_target_slopes_differ(const uni_target *target, const double *jacobians);

/* A multiple of the cost of all further stages, each with these weights on its rows; NULL without
 * a target. It is found anew only when the model's slopes have changed. */
UNI_CORE const double *uni_target_terminal_cost(uni_target *target, const double *weights,
                                                double multiple);

#endif

enum {
    TAIL_HORIZONS = 8,  /* the longest that the Riccati equation is iterated for */
    REAL_TIME_SHARE = 4 /* of the horizon: the stages of that in one step */
};

/* Weights on scaled residuals, beside 1 on the motion over a horizon. */
static const double SETPOINT_WEIGHT = 1e3, NEARNESS_WEIGHT = 1e-2;

/* In usual sizes (scales). */
static const double LONGEST_STEP = 0.5, SETTLED_STEP = UNI_BY_PRECISION(1e-4, 1e-3);
static const double NOTABLE_MOTION = 1e-2, NOTABLE_SLOPE = 5e-2;
static const double TAIL_TOLERANCE = 1e-6;

/* The target */

/* Adds the equation weight (slopes' step + residual) = 0 to the triangle, by Givens rotations: the
 * weights lie too far apart for normal equations. The unknowns are in scales (their usual sizes),
 * and the steps of the fixed ones are known. */
static void add_equation(uni_target *target, double weight, double residual)
{
    const size_t size = uni_size_of(target->problem->dynamics);
    double *row = target->row;
    row[size] = -weight * residual;
    for (size_t j = 0; j < size; j++) {
        row[j] *= weight * target->response->scales[j];
        if (target->fixed[j]) {
            row[size] -= row[j] * target->step[j];
            row[j] = 0;
        }
    }
    for (size_t i = 0; i < size; i++) {
        double *upper = target->triangle + i * (size + 1);
        if (row[i] == 0)
            continue;
        const double length = sqrt(upper[i] * upper[i] + row[i] * row[i]);
        const double cosine = upper[i] / length, sine = row[i] / length;
        for (size_t j = i; j <= size; j++) {
            const double above = upper[j];
            upper[j] = cosine * above + sine * row[j];
            row[j] = cosine * row[j] - sine * above;
        }
    }
}

static void solve_for_step(uni_target *target, const uni_target_request *request)
{
    const uni_dynamics *dynamics = target->problem->dynamics;
    const size_t size = uni_size_of(dynamics);
    const double *scales = target->response->scales;
    uni_fill((size + 1) * size, 0, target->triangle);
    for (size_t i = 0; i < size; i++) {
        double *upper = target->triangle + i * (size + 1);
        upper[i] = NEARNESS_WEIGHT;
        upper[size] = NEARNESS_WEIGHT * (request->near[i] - target->z[i]) / scales[i];
    }
    for (size_t i = dynamics->states; i-- > 0;) {
        for (size_t j = 0; j < size; j++)
            target->row[j] = uni_step_slope(dynamics, target->jacobians, i, j);
        target->row[i] -= 1;
        add_equation(target, (double)target->response->horizon / scales[i], target->defect[i]);
    }
    for (size_t i = 0; i < dynamics->outputs; i++) {
        if (isnan(request->setpoint[i]))
            continue;
        for (size_t j = 0; j < size; j++)
            target->row[j] = uni_output_slope(dynamics, target->jacobians, i, j);
        add_equation(target, SETPOINT_WEIGHT * sqrt(request->weights[i] / target->problem->unit),
                     target->y[i] - request->setpoint[i]);
    }
    for (size_t i = size; i-- > 0;) {
        const double *upper = target->triangle + i * (size + 1);
        if (!target->fixed[i])
            target->step[i] =
                (upper[size] - uni_dot(size - i - 1, upper + i + 1, target->step + i + 1)) /
                upper[i];
    }
}

/* Fixes at its limit the input that the step takes furthest past a limit; false if there is none.
 */
static bool fix_worst_input(uni_target *target)
{
    const size_t n = target->problem->dynamics->states;
    size_t worst = 0;
    double furthest = 0;
    for (size_t i = n; i < uni_size_of(target->problem->dynamics); i++) {
        const double scale = target->response->scales[i],
                     u = target->z[i] + scale * target->step[i];
        const double excess = uni_excess(&target->problem->limits[i - n], u) / scale;
        if (!target->fixed[i] && fabs(excess) > fabs(furthest)) {
            worst = i;
            furthest = excess;
        }
    }
    if (furthest == 0)
        return false;
    target->step[worst] -= furthest;
    return target->fixed[worst] = true;
}

static void evaluate_target(uni_target *target, double t)
{
    const uni_control_problem *problem = target->problem;
    const uni_dynamics *dynamics = problem->dynamics;
    double *z = target->z;
    uni_dynamics_output(dynamics, t, z, problem->bias, target->y);
    uni_dynamics_step(dynamics, t, z, z + dynamics->states, problem->drift, target->defect);
    for (size_t i = 0; i < dynamics->states; i++)
        target->defect[i] -= z[i];
}

static bool is_kept(const uni_target *target, const uni_target_request *request, size_t i)
{
    const size_t n = target->problem->dynamics->states;
    return i >= n && (request->keeps_inputs || target->problem->is_disturbance[i - n]);
}

/* Returns the length of the step, in scales. */
static double improve_target(uni_target *target, const uni_target_request *request)
{
    const size_t size = uni_size_of(target->problem->dynamics);
    uni_dynamics_linearise(target->problem->dynamics, request->t, target->z, target->jacobians);
    for (size_t i = 0; i < size; i++) {
        target->fixed[i] = is_kept(target, request, i);
        target->step[i] = 0;
    }
    target->limited = false;
    solve_for_step(target, request);
    while (fix_worst_input(target)) {
        target->limited = true;
        solve_for_step(target, request);
    }
    double length = 0;
    for (size_t i = 0; i < size; i++)
        length = fmax(length, fabs(target->step[i]));
    const double share = length > LONGEST_STEP ? LONGEST_STEP / length : 1;
    for (size_t i = 0; i < size; i++)
        target->z[i] += target->step[i] * target->response->scales[i] * share;
    evaluate_target(target, request->t);
    return length;
}

static void measure_motion(uni_target *target)
{
    const uni_dynamics *dynamics = target->problem->dynamics;
    const double *scales = target->response->scales, steps = (double)target->response->horizon;
    bool steady = true;
    for (size_t i = 0; i < dynamics->states; i++)
        steady &= steps * fabs(target->defect[i]) < NOTABLE_MOTION * scales[i];
    target->limited &= !steady;
    for (size_t i = 0; i < dynamics->outputs; i++) {
        double motion = 0;
        for (size_t j = 0; j < dynamics->states; j++)
            motion += uni_output_slope(dynamics, target->jacobians, i, j) * target->defect[j];
        target->moving[i] =
            steps * fabs(motion) > NOTABLE_MOTION * scales[uni_size_of(dynamics) + i];
    }
}

void uni_target_find(uni_target *target, const uni_target_request *request)
{
    const uni_dynamics *dynamics = target->problem->dynamics;
    const size_t size = uni_size_of(dynamics);
    for (size_t i = 0; i < size; i++)
        if (is_kept(target, request, i))
            target->z[i] = request->near[i];
        else if (!target->found)
            target->z[i] = (i < dynamics->states ? request->near : target->response->nominal)[i];
    evaluate_target(target, request->t);
    target->settled = false;
    for (size_t i = 0; !target->settled && i < request->iterations; i++)
        target->settled = improve_target(target, request) <= SETTLED_STEP;
    target->found =
        uni_all_finite(size, target->z) && uni_all_finite(dynamics->states, target->defect) &&
        uni_all_finite(uni_jacobian_rows(dynamics) * dynamics->width, target->jacobians);
    if (target->found)
        measure_motion(target);
    else
        uni_copy(size, request->near, target->z);
}

/* The terminal cost */

bool uni_target_slopes_differ(const uni_target *target, const double *jacobians)
{
    const uni_dynamics *dynamics = target->problem->dynamics;
    const size_t size = uni_size_of(dynamics), computed = dynamics->computed;
    const double *scales = target->response->scales;
    bool notable = false;
    for (size_t i = 0; i < uni_jacobian_rows(dynamics); i++) {
        const double least =
            NOTABLE_SLOPE * (i < computed ? scales[i] / (double)target->response->horizon
                                          : scales[size + i - computed]);
        for (size_t j = 0, entry = i * dynamics->width; j < size; j++, entry++)
            notable |= fabs(target->jacobians[entry] - jacobians[entry]) * scales[j] > least;
    }
    return notable;
}

/* Iterates the Riccati equation, from zero, for so many further stages. */
static void sum_tail(uni_target *target, size_t stages)
{
    const size_t size = uni_size_of(target->problem->dynamics);
    uni_riccati *tail = &target->tail;
    for (; target->summing && stages > 0; stages--) {
        double *diagonal = target->row;
        for (size_t i = 0; i < size; i++)
            diagonal[i] = target->summed > 0 ? tail->cost_to_go[i * (size + 1)] : 0;
        tail->terminal = target->summed++ > 0 ? tail->cost_to_go : NULL;
        bool grows = false;
        const bool finite = uni_riccati_solve(tail);
        for (size_t i = 0; i < size; i++)
            grows |= diagonal[i] < (1 - TAIL_TOLERANCE) * tail->cost_to_go[i * (size + 1)];
        target->summing =
            finite && grows && target->summed < TAIL_HORIZONS * target->response->horizon;
    }
    if (target->summing && target->summed < target->in_terminal)
        return;
    target->in_terminal = uni_all_finite(size * size, tail->cost_to_go) ? target->summed : 0;
    for (size_t i = 0; i < size * size; i++)
        target->terminal[i] = target->multiple * tail->cost_to_go[i];
}

const double *uni_target_terminal_cost(uni_target *target, const double *weights, double multiple)
{
    const uni_control_problem *problem = target->problem;
    const uni_dynamics *dynamics = problem->dynamics;
    uni_riccati *tail = &target->tail;
    if (!target->found || multiple == 0)
        return NULL;
    bool same = multiple == target->multiple;
    for (size_t row = 0; row < tail->rows; row++)
        same &= weights[row] == tail->curvature[row];
    if (!same || (!target->summing && uni_target_slopes_differ(target, tail->jacobians))) {
        uni_copy(tail->rows, weights, tail->curvature);
        uni_copy(uni_jacobian_rows(dynamics) * dynamics->width, target->jacobians, tail->jacobians);
        target->multiple = multiple;
        target->summing = true;
        target->summed = 0;
    }
    if (target->summing)
        sum_tail(target, problem->real_time ? problem->horizon / REAL_TIME_SHARE + 1 : SIZE_MAX);
    return target->in_terminal > 0 ? target->terminal : NULL;
}

/* The state that a controller plans from, with the constant disturbances that make its tracking
 * offset-free (Pannocchia and Rawlings, 2003). In each step, with the Kalman filter's estimate xk,
 *
 *     c = state_gain (xk - F(x, u)),    x' = F(x, u) + c,
 *     drift += gain (c - drift),        bias += gain (y - H(x') - bias).
 *
 * With the drift added to F and the bias to H, the model stands still exactly where the plant does.
 *
 * Predictive control has a state gain of 1. Internal model control has 0, so that only the filtered
 * bias is fed back, unless the model has modes that are slower than that filter. Those would ring
 * on undamped, or grow under mismatch, so the state gain is raised until they fade as the filter
 * does. */
#ifndef UNI_CONTROL_CORE_DISTURBANCE_OBSERVER_H
#define UNI_CONTROL_CORE_DISTURBANCE_OBSERVER_H

/* What is known of the state at the next measurement. */
typedef enum uni_start {
    UNI_START_UNKNOWN, /* or the filter predicts it */
    UNI_START_GUESSED, /* z is the mean of the filter's prior */
    UNI_START_GIVEN    /* z is exact */
} uni_start;

typedef struct uni_disturbance_observer {
    const uni_dynamics *dynamics;
    /* Gives the Kalman filter the measurement y, one step after the last under the inputs
     * `applied`, or starts it anew as `started` and `start` say. Returns its x, or NULL if it has
     * failed. */
    const double *(*filter)(const struct uni_disturbance_observer *estimate, double t,
                            const double *y, const double *applied);

    double gain; /* of the first-order filter on the disturbances */
    double state_gain;

    bool started;
    uni_start start;
    double *z; /* x and the last u */
    double *drift, *bias;
    double *y;
} uni_disturbance_observer;

/* Sets the drift and the bias to zero. */
static inline void uni_disturbance_observer_clear(uni_disturbance_observer *estimate)
{
    uni_fill(estimate->dynamics->states, 0, estimate->drift);
    uni_fill(estimate->dynamics->outputs, 0, estimate->bias);
}

static inline void uni_disturbance_observer_reset(uni_disturbance_observer *estimate)
{
    estimate->started = false;
    estimate->start = UNI_START_UNKNOWN;
    uni_disturbance_observer_clear(estimate);
}

static inline void uni_disturbance_observer_start_at(uni_disturbance_observer *estimate,
                                                     const double *x, uni_start start)
{
    uni_disturbance_observer_reset(estimate);
    uni_copy(estimate->dynamics->states, x, estimate->z);
    estimate->start = start;
}

/* NULL if there is none yet. */
static inline const double *uni_disturbance_observer_state(const uni_disturbance_observer *estimate)
{
    return estimate->started || estimate->start != UNI_START_UNKNOWN ? estimate->z : NULL;
}

/* Advances to t under the inputs `applied`, and takes in y. NaN marks a missing value; with none
 * present, an estimate that has not started stays so. False if the filter or the model fails. */
UNI_CORE bool uni_disturbance_observer_update(uni_disturbance_observer *estimate, double t,
                                              const double *y, const double *applied);

#endif

/* Without a measurement the prediction stands, and the filter is told the same. */
static bool predict_only(uni_disturbance_observer *estimate, double t, const double *applied)
{
    const uni_dynamics *dynamics = estimate->dynamics;
    double *z = estimate->z;
    uni_dynamics_step(dynamics, t - dynamics->dt, z, applied, estimate->drift, z);
    uni_dynamics_output(dynamics, t, z, estimate->bias, estimate->y);
    return estimate->filter(estimate, t, estimate->y, applied) != NULL;
}

static void predict_and_correct(uni_disturbance_observer *estimate, double t,
                                const double *observed, const double *y, const double *applied)
{
    const uni_dynamics *dynamics = estimate->dynamics;
    double *z = estimate->z;
    uni_dynamics_step(dynamics, t - dynamics->dt, z, applied, NULL, z);
    for (size_t i = 0; i < dynamics->states; i++) {
        const double correction = estimate->state_gain * (observed[i] - z[i]);
        z[i] += correction;
        estimate->drift[i] += estimate->gain * (correction - estimate->drift[i]);
    }
    uni_dynamics_output(dynamics, t, z, NULL, estimate->y);
    for (size_t i = 0; i < dynamics->outputs; i++)
        if (!isnan(y[i]))
            estimate->bias[i] +=
                estimate->gain *
                uni_nearest_turn(y[i] - estimate->y[i] - estimate->bias[i], 0, dynamics->turns[i]);
}

bool uni_disturbance_observer_update(uni_disturbance_observer *estimate, double t, const double *y,
                                     const double *applied)
{
    const uni_dynamics *dynamics = estimate->dynamics;
    bool informed = estimate->start != UNI_START_UNKNOWN;
    for (size_t i = 0; i < dynamics->outputs; i++)
        informed |= !isnan(y[i]);
    uni_copy(dynamics->inputs, applied, estimate->z + dynamics->states);
    if (!informed)
        return !estimate->started || predict_only(estimate, t, applied);

    const double *observed = estimate->filter(estimate, t, y, applied);
    if (!observed)
        return false;
    if (estimate->started)
        predict_and_correct(estimate, t, observed, y, applied);
    else
        uni_copy(dynamics->states, observed, estimate->z);
    estimate->started = true;
    estimate->start = UNI_START_UNKNOWN;
    return uni_all_finite(dynamics->states, estimate->z);
}

/* A predictive controller: its tuning, and the parts that a step goes through, which are the
 * observer, the steady-state target, the optimal control problem and its planner. */
#ifndef UNI_CONTROL_CORE_STATE_H
#define UNI_CONTROL_CORE_STATE_H

/* The settings of one row of a stage. */
typedef struct uni_row_setting {
    double weight;     /* NaN: the default */
    double reference;  /* of an input; NaN: the target's */
    double price;      /* of an input */
    double end_weight; /* of an output */
    double low, high;
    bool limited;    /* by the user */
    bool unmeasured; /* an output that no sensor gives */
} uni_row_setting;

/* A step only reads it. */
typedef struct uni_tuning {
    size_t horizon;
    size_t longest_horizon; /* to which the search for a better plan may lengthen it */
    size_t rows;            /* that have settings */
    size_t iterations;
    double tolerance, terminal_multiple;
    bool has_latent_states;
    const uni_row_setting *settings;
    const bool *is_disturbance; /* for each input */
    const double *region;       /* the trained range of each output: low, high; infinite if none */
    uni_step_response response;
} uni_tuning;

/* The bits of alerts, by their number. */
enum uni_alert_kind {
    UNI_BAD_MEASUREMENT,
    UNI_SETPOINT_OUTSIDE,
    UNI_UNREACHABLE,
    UNI_STATE_OUTSIDE,
    UNI_LIMIT_BROKEN,
    UNI_UNCONVERGED,
    UNI_STEP_FAILED,
    UNI_STALLED,
    UNI_ALERT_KINDS
};

/* What an alert is about. */
typedef struct uni_alert_detail {
    size_t channel;
    double value;
} uni_alert_detail;

/* The search for a better minimum, over many steps. */
typedef struct uni_search {
    double mark;   /* the plan's cost when it last changed notably */
    size_t waited; /* the steps since then */
    size_t tried;  /* the starts that have been tried since the plan stalled */
    bool active, exhausted;
} uni_search;

typedef struct uni_mpc {
    const uni_tuning *tuning;
    uni_disturbance_observer estimate;
    uni_target target;
    uni_control_problem problem;
    uni_planner planner;
    uni_search search;
    double effort; /* a further weight on the inputs, in scales, while the horizon is lengthened */

    double *reference;    /* outputs x horizon */
    double *disturbances; /* horizon x inputs */
    bool steady;          /* the reference is the same all along the horizon */
    double *applied;      /* the latest input */
    bool knows_input, has_plan;

    double *measured, *near, *setpoint, *prices;
    double *weights; /* of each row, with the defaults filled in */

    unsigned alerts;
    uni_alert_detail details[UNI_ALERT_KINDS];
} uni_mpc;

#endif

/* Where a controller's arrays lie in the two blocks of memory that its owner supplies. */
#ifndef UNI_CONTROL_CORE_LAYOUT_H
#define UNI_CONTROL_CORE_LAYOUT_H

/* The counts are of what has been taken. Without blocks, it only counts. */
typedef struct uni_arena {
    double *numbers;
    unsigned char *bytes;
    size_t alignment; /* of each array of numbers, in numbers */
    size_t number_count, byte_count;
} uni_arena;

/* What the owner supplies beside the arena. */
typedef struct uni_mpc_host {
    const uni_dynamics *dynamics;
    const uni_tuning *tuning;
    uni_limit *limits; /* room for each row's; they need not last from one step to the next */
    void (*sweep)(uni_riccati *problem);
    const double *(*filter)(const uni_disturbance_observer *estimate, double t, const double *y,
                            const double *applied);
} uni_mpc_host;

/* Sets all pointers, and nothing else, so a controller may be moved along with its arena. */
UNI_CORE void uni_mpc_lay_out(uni_mpc *mpc, const uni_mpc_host *host, uni_arena *arena);

/* The same for an estimate by itself. */
UNI_CORE void uni_disturbance_observer_lay_out(uni_disturbance_observer *estimate,
                                               const uni_dynamics *dynamics, uni_arena *arena);

#endif

static double *take_numbers(uni_arena *arena, size_t count)
{
    double *first = arena->numbers ? arena->numbers + arena->number_count : NULL;
    arena->number_count += uni_round_up(count, arena->alignment);
    return first;
}

static void *take_bytes(uni_arena *arena, size_t count)
{
    unsigned char *first = arena->bytes ? arena->bytes + arena->byte_count : NULL;
    arena->byte_count += count;
    return first;
}

void uni_disturbance_observer_lay_out(uni_disturbance_observer *estimate,
                                      const uni_dynamics *dynamics, uni_arena *arena)
{
    estimate->dynamics = dynamics;
    estimate->z = take_numbers(arena, uni_size_of(dynamics));
    estimate->drift = take_numbers(arena, dynamics->states);
    estimate->bias = take_numbers(arena, dynamics->outputs);
    estimate->y = take_numbers(arena, dynamics->outputs);
}

static void lay_out_riccati(uni_riccati *riccati, const uni_mpc_host *host, size_t horizon,
                            size_t rows, uni_arena *arena)
{
    const uni_dynamics *dynamics = host->dynamics;
    riccati->dynamics = dynamics;
    riccati->is_disturbance = host->tuning->is_disturbance;
    riccati->sweep = host->sweep;
    riccati->jacobians =
        take_numbers(arena, uni_jacobian_rows(dynamics) * dynamics->width * horizon);
    riccati->curvature = take_numbers(arena, rows * horizon);
    riccati->slope = take_numbers(arena, rows * horizon);
    riccati->changes = take_numbers(arena, rows * horizon);
    riccati->steps = take_numbers(arena, uni_size_of(dynamics) * (horizon + 1));
    riccati->gains = take_numbers(arena, dynamics->inputs * dynamics->width * horizon);
    riccati->offsets = take_numbers(arena, dynamics->inputs * horizon);
}

static void lay_out_target(uni_mpc *mpc, const uni_mpc_host *host, uni_arena *arena)
{
    const uni_dynamics *dynamics = host->dynamics;
    const size_t size = uni_size_of(dynamics);
    uni_target *target = &mpc->target;
    target->response = &host->tuning->response;
    target->problem = &mpc->problem;
    target->z = take_numbers(arena, size);
    target->y = take_numbers(arena, dynamics->outputs);
    target->jacobians = take_numbers(arena, uni_jacobian_rows(dynamics) * dynamics->width);
    target->moving = take_bytes(arena, dynamics->outputs * sizeof(bool));
    target->triangle = take_numbers(arena, (size + 1) * size);
    target->row = take_numbers(arena, size + 1);
    target->step = take_numbers(arena, size);
    target->defect = take_numbers(arena, dynamics->states);
    target->fixed = take_bytes(arena, size * sizeof(bool));
    target->terminal = take_numbers(arena, size * size);
    lay_out_riccati(&target->tail, host, 1, uni_first_zone_row(dynamics), arena);
    target->tail.cost_to_go = take_numbers(arena, size * size);
    target->tail.scratch = take_numbers(arena, UNI_RICCATI_SCRATCH(size, dynamics->width));
}

static void lay_out_planner(uni_mpc *mpc, const uni_mpc_host *host, uni_arena *arena)
{
    const size_t horizon = host->tuning->longest_horizon, cells = host->tuning->rows * horizon;
    const size_t size = uni_size_of(host->dynamics);
    uni_planner *planner = &mpc->planner;
    planner->problem = planner->qp.problem = &mpc->problem;
    uni_plan *const plans[] = {&planner->plan, &planner->candidate, &planner->kept};
    for (size_t slot = 0; slot < 3; slot++) {
        double *z = take_numbers(arena, size * (horizon + 1)), *values = take_numbers(arena, cells);
        for (size_t i = 0; i < 3; i++)
            if (plans[i]->slot == slot) {
                plans[i]->z = z;
                plans[i]->values = values;
            }
    }
    planner->terminal_slope = take_numbers(arena, size);
    planner->deviation = take_numbers(arena, size);
    planner->defect = take_numbers(arena, host->dynamics->states * horizon);
    lay_out_riccati(&planner->qp.riccati, host, horizon, host->tuning->rows, arena);
    planner->qp.riccati.sides = take_bytes(arena, cells * sizeof(uni_side));
    planner->qp.riccati.scratch = mpc->target.tail.scratch;
    planner->qp.differences =
        take_numbers(arena, 2 * cells * (sizeof(uni_barrier) / sizeof(double)));
    planner->qp.barriers = (uni_barrier *)planner->qp.differences;
}

void uni_mpc_lay_out(uni_mpc *mpc, const uni_mpc_host *host, uni_arena *arena)
{
    const uni_dynamics *dynamics = host->dynamics;
    const uni_tuning *tuning = mpc->tuning = host->tuning;
    mpc->reference = take_numbers(arena, dynamics->outputs * tuning->horizon);
    mpc->disturbances = take_numbers(arena, dynamics->inputs * tuning->horizon);
    mpc->applied = take_numbers(arena, dynamics->inputs);
    mpc->measured = take_numbers(arena, dynamics->outputs);
    mpc->near = take_numbers(arena, uni_size_of(dynamics));
    mpc->setpoint = take_numbers(arena, dynamics->outputs);
    mpc->prices = take_numbers(arena, dynamics->inputs);
    mpc->weights = take_numbers(arena, tuning->rows);
    mpc->estimate.filter = host->filter;
    uni_disturbance_observer_lay_out(&mpc->estimate, dynamics, arena);
    lay_out_target(mpc, host, arena);
    lay_out_planner(mpc, host, arena);

    uni_control_problem *problem = &mpc->problem;
    problem->dynamics = dynamics;
    problem->start = take_numbers(arena, uni_size_of(dynamics));
    problem->drift = mpc->estimate.drift;
    problem->bias = mpc->estimate.bias;
    problem->is_disturbance = tuning->is_disturbance;
    problem->limits = host->limits;
    problem->weights = take_numbers(arena, tuning->rows * tuning->longest_horizon);
    problem->references = take_numbers(arena, tuning->rows * tuning->longest_horizon);
    problem->prices = mpc->prices;
    problem->centre = mpc->target.z;
}

/* From a controller's tuning and its estimate of the state to the optimal control problem. */
#ifndef UNI_CONTROL_CORE_FORMULATION_H
#define UNI_CONTROL_CORE_FORMULATION_H

/* Fills in the default weights, and the problem's limits. Call it before any of the others. */
UNI_CORE void uni_mpc_resolve(uni_mpc *mpc);

/* Moves the steady-state target to this set-point, or as near as the output limits allow. */
UNI_CORE void uni_mpc_find_target(uni_mpc *mpc, double t, const double *setpoint, bool at_once);

/* With the first measurement: guesses that what is not measured is as at rest. */
UNI_CORE void uni_mpc_guess_start(uni_mpc *mpc, double t);

/* Sets the start, the references, the weights and the terminal cost of the step at time t. */
UNI_CORE void uni_mpc_formulate(uni_mpc *mpc, double t);

/* Of the rows that have settings, the first so many are in use. */
static inline size_t uni_rows_in_use(const uni_tuning *tuning, const uni_dynamics *dynamics)
{
    size_t rows = uni_first_zone_row(dynamics);
    for (size_t row = rows; row < tuning->rows; row++)
        if (isfinite(tuning->settings[row].low) || isfinite(tuning->settings[row].high))
            rows = row < uni_first_state_row(dynamics) ? uni_first_state_row(dynamics)
                                                       : uni_most_rows(dynamics);
    return rows;
}

#endif

enum {
    TARGET_ITERATIONS = 12,
    REAL_TIME_GUESS_ITERATIONS = 4
};

/* Default costs of a move, and of an output without a set-point, that is off by its scale (half its
 * trained range), beside 1 for an output with a set-point. */
static const double MOVE_WEIGHT = 0.1, RESTING_WEIGHT = 0.01;
static const double LEAST_EFFECT = 1e-3;

/* Penalties on an excess, beside 1 for a tracking error of the same size: over a limit of an output
 * or state, and outside the trained region. The planner sets those of the hard limits. */
static const double SOFT_PENALTY = UNI_BY_PRECISION(1e5, 1e4), REGION_PENALTY = 1e2;

static double scale_of_row(const uni_mpc *mpc, size_t row)
{
    const uni_dynamics *dynamics = mpc->problem.dynamics;
    const size_t first_output = uni_first_output_row(dynamics);
    const double *scales = mpc->tuning->response.scales;
    if (row < first_output)
        return scales[dynamics->states + row % dynamics->inputs];
    if (row < uni_first_state_row(dynamics))
        return scales[uni_size_of(dynamics) + (row - first_output) % dynamics->outputs];
    return scales[row - uni_first_state_row(dynamics)];
}

static bool has_zone(const uni_mpc *mpc, size_t output)
{
    const size_t row = uni_first_zone_row(mpc->problem.dynamics) + output;
    return row < mpc->problem.rows && mpc->tuning->settings[row].limited;
}

/* A weak input has to move further for the same effect, so its moves are charged by their effect.
 */
static double default_move_weight(const uni_mpc *mpc, size_t input)
{
    const size_t outputs = mpc->problem.dynamics->outputs;
    double effect = 0;
    for (size_t i = 0; i < outputs; i++)
        if (!isnan(mpc->reference[i]) || has_zone(mpc, i))
            effect = fmax(effect, mpc->tuning->response.effects[input * outputs + i]);
    effect = effect > 0 ? fmax(effect, LEAST_EFFECT) : 1;
    return MOVE_WEIGHT * effect * effect;
}

/* The stages up to the last set-point, or 0 if there is none. The last one is held. */
static size_t wanted_stages(const uni_mpc *mpc)
{
    const size_t outputs = mpc->problem.dynamics->outputs, horizon = mpc->tuning->horizon;
    size_t count = outputs * horizon;
    while (count > 0 && isnan(mpc->reference[count - 1]))
        count--;
    return count > outputs * (horizon - 1) ? SIZE_MAX / mpc->tuning->rows
                                           : uni_divide_up(count, outputs);
}

/* Returns the largest cost of an input's scale. Where prices are all that there is to minimise,
 * that is the unit of the default weights, so the plan does not depend on the currency. */
static double resolve_weights(uni_mpc *mpc, bool has_setpoint)
{
    const uni_row_setting *settings = mpc->tuning->settings;
    uni_control_problem *problem = &mpc->problem;
    const size_t inputs = problem->dynamics->inputs;
    double spending = 0;
    for (size_t j = 0; j < inputs; j++) {
        mpc->prices[j] =
            problem->is_disturbance[j] ? 0 : settings[j].price / 2; /* as the squares are */
        spending = fmax(spending, fabs(mpc->prices[j]) * problem->limits[j].scale);
    }
    const double usual = spending > 0 && !has_setpoint ? spending : 1;
    double unit = spending;
    for (size_t row = 0; row < uni_first_zone_row(problem->dynamics); row++) {
        const double scale = problem->limits[row].scale;
        const bool move = row >= inputs && row < 2 * inputs;
        double weight = settings[row].weight;
        if (isnan(weight))
            weight = usual * (move ? default_move_weight(mpc, row - inputs) : 1) / (scale * scale);
        mpc->weights[row] = weight;
        unit = fmax(unit, weight * scale * scale);
    }
    problem->unit = unit > 0 ? unit : 1;
    return spending;
}

/* Leaving a zone costs as a tracking error does. A price would pull the output well out of it, so
 * beside one a zone that has not been given a weight is kept as a limit is. */
static double penalty_of_row(const uni_mpc *mpc, size_t row, bool priced)
{
    const uni_control_problem *problem = &mpc->problem;
    const uni_dynamics *dynamics = problem->dynamics;
    const uni_row_setting *settings = mpc->tuning->settings;
    if (row >= uni_first_zone_row(dynamics) && row < uni_first_state_row(dynamics) &&
        !(priced && isnan(settings[row - dynamics->outputs].weight)))
        return mpc->weights[row - dynamics->outputs];
    const double penalty = settings[row].limited ? SOFT_PENALTY : REGION_PENALTY;
    return penalty * problem->unit / (problem->limits[row].scale * problem->limits[row].scale);
}

/* Past the last set-point, the plan may leave the trained region. */
void uni_mpc_resolve(uni_mpc *mpc)
{
    const uni_tuning *tuning = mpc->tuning;
    uni_control_problem *problem = &mpc->problem;
    const size_t inputs = problem->dynamics->inputs, wanted = wanted_stages(mpc);
    problem->iterations = tuning->iterations;
    problem->real_time = tuning->iterations == 1;
    problem->tolerance = fmax(tuning->tolerance, UNI_BY_PRECISION(0, 1e-4));
    problem->rows = uni_rows_in_use(tuning, problem->dynamics);
    for (size_t row = 0; row < problem->rows; row++)
        problem->limits[row].scale = scale_of_row(mpc, row);
    const bool priced = resolve_weights(mpc, wanted > 0) > 0;
    for (size_t row = 0; row < problem->rows; row++) {
        const uni_row_setting *setting = &tuning->settings[row];
        uni_limit *limit = &problem->limits[row];
        limit->penalty = penalty_of_row(mpc, row, priced);
        const bool is_free =
            (row < 2 * inputs && problem->is_disturbance[row % inputs]) || limit->penalty == 0;
        limit->low = is_free ? -INFINITY : setting->low;
        limit->high = is_free ? INFINITY : setting->high;
        limit->stages =
            setting->limited || row < 2 * inputs || wanted == 0 ? tuning->longest_horizon : wanted;
    }
}

/* The target */

static double disturbance_at(const uni_mpc *mpc, size_t input, size_t k)
{
    const size_t horizon = mpc->tuning->horizon;
    return mpc->disturbances[input * horizon + uni_min(k, horizon - 1)];
}

void uni_mpc_find_target(uni_mpc *mpc, double t, const double *setpoint, bool at_once)
{
    const uni_control_problem *problem = &mpc->problem;
    const uni_dynamics *dynamics = problem->dynamics;
    const size_t first = uni_first_output_row(dynamics);
    uni_copy(uni_size_of(dynamics),
             mpc->estimate.started ? mpc->estimate.z : mpc->tuning->response.nominal, mpc->near);
    for (size_t j = 0; j < dynamics->inputs; j++)
        if (problem->is_disturbance[j])
            mpc->near[dynamics->states + j] = disturbance_at(mpc, j, SIZE_MAX);
    bool moved = false;
    for (size_t i = 0; i < dynamics->outputs; i++) {
        const double wanted = uni_within(&problem->limits[first + i], setpoint[i]);
        moved |= !isnan(wanted) && wanted != mpc->setpoint[i];
        mpc->setpoint[i] = wanted;
    }
    /* An input may have no slope at its limit, so a target that ended there is not built on. */
    if (mpc->target.limited && (at_once || (moved && mpc->target.settled)))
        mpc->target.found = false;
    const uni_target_request request = {t,         mpc->setpoint, mpc->weights + first,
                                        mpc->near, false,         at_once ? TARGET_ITERATIONS : 1};
    uni_target_find(&mpc->target, &request);
}

void uni_mpc_guess_start(uni_mpc *mpc, double t)
{
    const uni_dynamics *dynamics = mpc->problem.dynamics;
    const size_t first = uni_first_output_row(dynamics);
    const uni_row_setting *outputs = mpc->tuning->settings + first;
    bool any_measured = false, any_hidden = mpc->tuning->has_latent_states;
    for (size_t i = 0; i < dynamics->outputs; i++) {
        any_measured |= !isnan(mpc->measured[i]);
        any_hidden |= outputs[i].unmeasured;
    }
    if (!any_measured || !any_hidden)
        return;
    double *weights = mpc->setpoint;
    uni_copy(dynamics->states, mpc->tuning->response.nominal, mpc->near);
    uni_copy(dynamics->inputs, mpc->applied, mpc->near + dynamics->states);
    for (size_t i = 0; i < dynamics->outputs; i++) {
        const double scale = mpc->problem.limits[first + i].scale;
        weights[i] = mpc->problem.unit / (scale * scale);
        if (dynamics->direct && !isnan(mpc->measured[i]))
            mpc->near[i] = mpc->measured[i];
    }
    const uni_target_request request = {t,
                                        mpc->measured,
                                        weights,
                                        mpc->near,
                                        mpc->knows_input,
                                        mpc->problem.real_time ? REAL_TIME_GUESS_ITERATIONS
                                                               : TARGET_ITERATIONS};
    mpc->target.found = false;
    uni_target_find(&mpc->target, &request);
    if (!mpc->target.found)
        return;
    uni_disturbance_observer_start_at(&mpc->estimate, mpc->target.z, UNI_START_GUESSED);
    for (size_t i = 0; i < dynamics->outputs; i++)
        if (outputs[i].unmeasured)
            mpc->measured[i] = mpc->target.y[i];
    mpc->target.found = false;
}

/* The stages */

/* An output that never has a set-point may be brought to rest, unless a path keeps it moving. */
static bool may_rest(const uni_mpc *mpc, size_t output)
{
    return mpc->steady && isnan(mpc->reference[output]) && !has_zone(mpc, output) &&
           mpc->weights[uni_first_output_row(mpc->problem.dynamics) + output] > 0;
}

static bool needs_target(const uni_mpc *mpc)
{
    const uni_dynamics *dynamics = mpc->problem.dynamics;
    bool needed = mpc->tuning->terminal_multiple > 0;
    for (size_t j = 0; j < dynamics->inputs; j++)
        needed |= mpc->weights[j] > 0 && isnan(mpc->tuning->settings[j].reference);
    for (size_t i = 0; i < dynamics->outputs; i++)
        needed |= may_rest(mpc, i);
    return needed;
}

static void formulate_input(uni_mpc *mpc, size_t j)
{
    uni_control_problem *problem = &mpc->problem;
    const size_t move = problem->dynamics->inputs + j, at = problem->dynamics->states + j;
    const bool given = problem->is_disturbance[j];
    const double set = mpc->tuning->settings[j].reference;
    const double reference = isnan(set) ? mpc->target.z[at] : set;
    for (size_t k = 0, first = 0; k < problem->horizon; k++, first += problem->rows) {
        problem->references[first + j] = given ? disturbance_at(mpc, j, k) : reference;
        problem->references[first + move] = 0;
        problem->weights[first + j] = given ? 0 : mpc->weights[j];
        problem->weights[first + move] = given ? 0 : mpc->weights[move];
    }
    problem->start[at] = uni_within(&problem->limits[j], problem->start[at]);
}

static void formulate_output(uni_mpc *mpc, size_t i)
{
    uni_control_problem *problem = &mpc->problem;
    const uni_target *target = &mpc->target;
    const size_t row = uni_first_output_row(problem->dynamics) + i;
    const bool rests = may_rest(mpc, i) && target->found && !target->moving[i];
    const double weight = mpc->weights[row], resting_value = rests ? target->y[i] : 0;
    const double resting_weight = rests ? RESTING_WEIGHT * weight : 0;
    for (size_t k = 0, cell = row; k < problem->horizon; k++, cell += problem->rows) {
        const double wanted =
            mpc->reference[uni_min(k, mpc->tuning->horizon - 1) * problem->dynamics->outputs + i];
        problem->references[cell] =
            uni_within(&problem->limits[row], isnan(wanted) ? resting_value : wanted);
        problem->weights[cell] = isnan(wanted) ? resting_weight : weight;
    }
}

static bool reference_is_steady(const uni_mpc *mpc)
{
    const size_t outputs = mpc->problem.dynamics->outputs;
    const double *wanted = mpc->reference;
    bool steady = true;
    for (size_t i = outputs; steady && i < outputs * mpc->tuning->horizon; i++)
        steady =
            wanted[i] == wanted[i - outputs] || (isnan(wanted[i]) && isnan(wanted[i - outputs]));
    return steady;
}

void uni_mpc_formulate(uni_mpc *mpc, double t)
{
    const uni_tuning *tuning = mpc->tuning;
    uni_control_problem *problem = &mpc->problem;
    const uni_dynamics *dynamics = problem->dynamics;
    const size_t first_output = uni_first_output_row(dynamics);
    const double *setpoint = mpc->reference + (tuning->horizon - 1) * dynamics->outputs;
    problem->t = t;
    uni_copy(uni_size_of(dynamics), mpc->estimate.z, problem->start);
    mpc->steady = reference_is_steady(mpc);
    if (needs_target(mpc))
        uni_mpc_find_target(mpc, t + (double)problem->horizon * dynamics->dt, setpoint,
                            !problem->real_time);
    else
        mpc->target.found = false;

    if (problem->rows > uni_first_zone_row(dynamics))
        uni_fill(problem->rows * problem->horizon, 0, problem->weights);
    for (size_t j = 0; j < dynamics->inputs; j++)
        formulate_input(mpc, j);
    for (size_t i = 0; i < dynamics->outputs; i++)
        formulate_output(mpc, i);

    double *last_weights = problem->weights + (problem->horizon - 1) * problem->rows;
    problem->terminal =
        uni_target_terminal_cost(&mpc->target, last_weights, tuning->terminal_multiple);
    for (size_t i = 0; i < dynamics->outputs; i++)
        if (!isnan(setpoint[i]))
            last_weights[first_output + i] += tuning->settings[first_output + i].end_weight;
    for (size_t j = 0; problem->horizon > tuning->horizon && j < dynamics->inputs; j++) {
        const double scale = problem->limits[j].scale;
        for (size_t k = 0; !problem->is_disturbance[j] && k < problem->horizon; k++)
            problem->weights[k * problem->rows + j] +=
                mpc->effort * problem->unit / (scale * scale);
    }
    /* A move from an input that was only assumed costs next to nothing. */
    for (size_t j = 0; !mpc->knows_input && j < dynamics->inputs; j++)
        problem->weights[dynamics->inputs + j] *= RESTING_WEIGHT;
}

/* Detecting what went wrong in a controller's step. */
#ifndef UNI_CONTROL_CORE_ALERTS_H
#define UNI_CONTROL_CORE_ALERTS_H

/* Copies y into `measured`, with NaN for an unusable value, and checks it and the references
 * against the trained region. */
UNI_CORE void uni_mpc_check_measurement(uni_mpc *mpc, const double *y);

/* Checks that the set-points can be held, and that the plan keeps its limits, has converged and
 * has not stalled. */
UNI_CORE void uni_mpc_check_plan(uni_mpc *mpc);

#endif

/* In scales (halves of the trained range): the excess that a soft limit allows, that which the
 * trained region allows, and the distance of a measurement that no sensor would give. */
static const double NOTABLE_EXCESS = 1e-3, NOTABLE_DISTANCE = 2e-2, ABSURD_DISTANCE = 1e4;

/* The first detail of each kind is kept. */
static void raise_alert(uni_mpc *mpc, enum uni_alert_kind kind, size_t channel, double value)
{
    if (!(mpc->alerts & 1U << kind))
        mpc->details[kind] = (uni_alert_detail){channel, value};
    mpc->alerts |= 1U << kind;
}

void uni_mpc_check_measurement(uni_mpc *mpc, const double *y)
{
    const uni_tuning *tuning = mpc->tuning;
    const size_t outputs = mpc->problem.dynamics->outputs;
    const size_t first = uni_first_output_row(mpc->problem.dynamics);
    for (size_t i = 0; i < outputs; i++) {
        const double low = tuning->region[2 * i], high = tuning->region[2 * i + 1];
        for (size_t k = 0; k < tuning->horizon; k++) {
            const double wanted = mpc->reference[k * outputs + i];
            if (wanted < low || wanted > high)
                raise_alert(mpc, UNI_SETPOINT_OUTSIDE, i, wanted);
        }
        mpc->measured[i] = NAN;
        if (tuning->settings[first + i].unmeasured)
            continue;
        const double value = uni_nearest_turn(y[i], isfinite(low + high) ? (low + high) / 2 : 0,
                                              mpc->problem.dynamics->turns[i]);
        const double distance =
            fabs(value - uni_clamp(value, low, high)) / mpc->problem.limits[first + i].scale;
        if (!(distance < ABSURD_DISTANCE)) {
            raise_alert(mpc, UNI_BAD_MEASUREMENT, i, y[i]);
            continue;
        }
        mpc->measured[i] = value;
        if (distance > NOTABLE_DISTANCE)
            raise_alert(mpc, UNI_STATE_OUTSIDE, i, y[i]);
    }
}

static void check_setpoints(uni_mpc *mpc)
{
    const uni_control_problem *problem = &mpc->problem;
    const uni_target *target = &mpc->target;
    const size_t first = uni_first_output_row(problem->dynamics);
    const bool judged = target->found && (target->settled || !problem->real_time);
    size_t furthest = 0;
    double distance = 0;
    for (size_t i = 0; mpc->steady && i < problem->dynamics->outputs; i++) {
        const uni_limit *limit = &problem->limits[first + i];
        const double wanted = mpc->reference[i];
        if (!isnan(wanted) &&
            (uni_excess(limit, wanted) != 0 || (judged && (target->limited || target->moving[i]))))
            raise_alert(mpc, UNI_UNREACHABLE, i, wanted);
        const double off = fabs(mpc->planner.plan.values[first + i] - wanted) / limit->scale;
        if (off > distance) {
            furthest = i;
            distance = off;
        }
    }
    if (mpc->search.exhausted && !(mpc->alerts & 1U << UNI_UNREACHABLE))
        raise_alert(mpc, UNI_STALLED, furthest, mpc->reference[furthest]);
}

/* Finds the worst excess over a limit that the user has set. A zone is none. */
static void check_limits(uni_mpc *mpc)
{
    const uni_control_problem *problem = &mpc->problem;
    const uni_dynamics *dynamics = problem->dynamics;
    double worst = NOTABLE_EXCESS;
    for (size_t row = uni_first_output_row(dynamics); row < problem->rows; row++) {
        if (!mpc->tuning->settings[row].limited ||
            (row >= uni_first_zone_row(dynamics) && row < uni_first_state_row(dynamics)))
            continue;
        for (size_t k = 0; k < problem->horizon; k++) {
            const double value = mpc->planner.plan.values[k * problem->rows + row];
            const double excess =
                fabs(uni_excess(&problem->limits[row], value)) / problem->limits[row].scale;
            if (excess > worst) {
                worst = excess;
                mpc->alerts |= 1U << UNI_LIMIT_BROKEN;
                mpc->details[UNI_LIMIT_BROKEN] = (uni_alert_detail){row, value};
            }
        }
    }
}

void uni_mpc_check_plan(uni_mpc *mpc)
{
    check_setpoints(mpc);
    check_limits(mpc);
    if (!mpc->planner.converged && !mpc->problem.real_time)
        mpc->alerts |= 1U << UNI_UNCONVERGED;
}

/* The plans that the planner's iterations start from, which decide the minimum that they find.
 *
 * The usual start is the previous plan. A loop that stalls short of a set-point which it could hold
 * may be in a local minimum, as a pendulum is that its motor cannot lift at once. The horizon is
 * then lengthened, and each of the next steps tries one more start. */
#ifndef UNI_CONTROL_CORE_SEARCH_H
#define UNI_CONTROL_CORE_SEARCH_H

typedef enum uni_outcome {
    UNI_PLANNED,
    UNI_NO_FINITE_PATH, /* under any start; the plan is as it was */
    UNI_NO_FINITE_SLOPE,
    UNI_NO_ESTIMATE
} uni_outcome;

/* Plans for the problem that has been formulated. */
UNI_CORE uni_outcome uni_mpc_plan(uni_mpc *mpc);

/* After that: judges the loop's progress, and sets the horizon of the next step. */
UNI_CORE void uni_mpc_watch_progress(uni_mpc *mpc);

#endif

enum {
    FIRST_HORIZON = 4,
    GROWING_ITERATIONS = 6,
    TRIAL_ITERATIONS = 12,
    SHOOTING_ROUNDS = 4,
    LOST = 4, /* times as far off, in squares */
    RAMPS = 2,
    STARTS = 14,       /* the ramps, and then square waves */
    PATIENCE_SHARE = 3 /* of the horizon: the steps without progress that make a stall */
};

static const double ROUGH_TOLERANCE = 1e-3;

/* Squared tracking errors, in scales: one that is worth a search in the loop, and in a first plan.
 */
static const double FAR_OFF = 0.05 * 0.05, SLIGHTLY_OFF = 1e-3 * 1e-3;

/* Ratios of costs or of squared errors: a fall that is progress, and a rise that is an upset. */
static const double PROGRESS = 0.9, UPSET = 1.5;

/* The best long plan creeps towards its goal on saturated inputs, and noise then defeats it. So an
 * input of one scale costs this share of the error at which the loop stalled, which leaves a
 * margin.
 */
static const double EFFORT_SHARE = 0.15;

/* The largest squared error from the set-points in the stages from `first` up to `end`. */
static double tracking_error(const uni_mpc *mpc, size_t first, size_t end)
{
    const uni_control_problem *problem = &mpc->problem;
    const size_t outputs = problem->dynamics->outputs;
    double largest = 0;
    for (size_t k = first; k < end; k++) {
        const double *wanted = mpc->reference + uni_min(k, mpc->tuning->horizon - 1) * outputs;
        size_t cell = k * problem->rows + uni_first_output_row(problem->dynamics);
        double sum = 0;
        for (size_t i = 0; i < outputs; i++, cell++) {
            const double error = mpc->planner.plan.values[cell] - problem->references[cell];
            sum += isnan(wanted[i]) ? 0 : problem->weights[cell] * error * error;
        }
        largest = fmax(largest, sum);
    }
    return largest / problem->unit;
}

/* In the last quarter of the horizon. */
static double final_error(const uni_mpc *mpc)
{
    return tracking_error(mpc, 3 * mpc->problem.horizon / 4, mpc->problem.horizon);
}

static bool keep_if_cheaper(uni_planner *planner)
{
    const bool cheaper = planner->candidate.cost < planner->plan.cost;
    if (cheaper)
        uni_swap_plans(&planner->plan, &planner->candidate);
    return cheaper;
}

/* Simple starts */

/* The linear controller about the path in `kept`, from the present state. The model would not
 * follow that path, which the defects tell: this is a step of multiple shooting. Unlike a free run,
 * it is good for an unstable plant too. */
static bool try_linearised(uni_planner *planner, bool exactly)
{
    const uni_control_problem *problem = planner->problem;
    const uni_dynamics *dynamics = problem->dynamics;
    const size_t n = dynamics->states, size = uni_size_of(dynamics);
    uni_plan *nominal = &planner->kept;
    uni_copy(size, problem->start, nominal->z);
    for (size_t k = 0; k < problem->horizon; k++) {
        double *next = nominal->z + (k + 1) * size, *defect = planner->defect + k * n;
        for (size_t j = 0; j < dynamics->inputs; j++)
            if (problem->is_disturbance[j])
                next[n + j] = problem->references[k * problem->rows + j];
        uni_planner_fill_rows(planner, nominal, k);
        uni_dynamics_step(dynamics, problem->t + (double)k * dynamics->dt, next - size, next + n,
                          problem->drift, defect);
        for (size_t i = 0; i < n; i++)
            defect[i] -= next[i];
    }
    planner->qp.damping = 0;
    if (!uni_planner_find_step(planner, nominal, planner->defect) ||
        (exactly && !uni_planner_finish_step(planner, nominal)))
        return false;
    uni_planner_roll_out(planner, nominal, 1);
    return keep_if_cheaper(planner);
}

/* The same for a plant that stayed where it is. */
static bool try_linearised_at_start(uni_planner *planner)
{
    const uni_control_problem *problem = planner->problem;
    const size_t size = uni_size_of(problem->dynamics);
    for (size_t k = 1; k <= problem->horizon; k++)
        uni_copy(size, problem->start, planner->kept.z + k * size);
    uni_qp_clear_active_set(&planner->qp);
    return try_linearised(planner, false);
}

/* Runs the previous plan's feedback law. Where saturated inputs leave that no authority, a small
 * upset can lose a plan that reached its set-points. Multiple shooting then wins it back. True if
 * that has spent the step's one iteration. */
static bool follow_previous_plan(uni_mpc *mpc)
{
    uni_planner *planner = &mpc->planner;
    const bool real_time = mpc->problem.real_time, arrived = final_error(mpc) < FAR_OFF;
    planner->plan.cost = INFINITY;
    uni_planner_roll_out(planner, &planner->plan, 0);
    if (!keep_if_cheaper(planner) || !arrived || final_error(mpc) < LOST * FAR_OFF)
        return false;
    uni_swap_plans(&planner->candidate, &planner->kept);
    for (int round = 0; round < (real_time ? 1 : SHOOTING_ROUNDS); round++) {
        (void)try_linearised(planner, !real_time);
        if (final_error(mpc) < FAR_OFF)
            break;
        uni_planner_take_linear_step(planner, &planner->kept);
    }
    return true;
}

/* Asks of the candidate that an input be this share of the way across its range. An input without
 * one moves by its scale. */
static void want_input(uni_planner *planner, size_t k, size_t j, double share)
{
    const uni_control_problem *problem = planner->problem;
    const size_t at = problem->dynamics->states + j;
    const uni_limit *range = &problem->limits[j];
    const double low = isfinite(range->low) ? range->low : problem->start[at] - range->scale;
    const double high = isfinite(range->high) ? range->high : problem->start[at] + range->scale;
    planner->candidate.z[(k + 1) * uni_size_of(problem->dynamics) + at] =
        low + share * (high - low);
}

static void try_constant_inputs(uni_planner *planner)
{
    static const double shares[] = {NAN /* as they are */, 0.5, 0, 1};
    for (size_t i = 0; i < sizeof shares / sizeof *shares; i++) {
        for (size_t k = 0; k < planner->problem->horizon; k++)
            for (size_t j = 0; j < planner->problem->dynamics->inputs; j++)
                want_input(planner, k, j, shares[i]);
        uni_planner_run_candidate(planner);
        (void)keep_if_cheaper(planner);
    }
}

/* Starts that are iterated on before they are judged */

/* Iterates briefly on a candidate, which replaces the plan if it ends up cheaper. */
static void try_candidate(uni_mpc *mpc)
{
    uni_control_problem *problem = &mpc->problem;
    uni_planner *planner = &mpc->planner;
    if (problem->real_time || planner->candidate.cost == INFINITY) {
        (void)keep_if_cheaper(planner);
        return;
    }
    const double tolerance = problem->tolerance;
    uni_swap_plans(&planner->plan, &planner->kept);
    uni_swap_plans(&planner->plan, &planner->candidate);
    uni_qp_clear_active_set(&planner->qp);
    problem->iterations = TRIAL_ITERATIONS;
    problem->tolerance = ROUGH_TOLERANCE;
    const bool improved = uni_planner_improve(planner);
    problem->iterations = mpc->tuning->iterations;
    problem->tolerance = tolerance;
    if (improved && planner->plan.cost < planner->kept.cost) {
        uni_planner_roll_out(planner, &planner->plan, 0); /* its last step was only linear */
        uni_swap_plans(&planner->plan, &planner->candidate);
    }
    if (!improved || !(planner->plan.cost < planner->kept.cost)) {
        uni_swap_plans(&planner->plan, &planner->kept);
        uni_qp_clear_active_set(&planner->qp);
    }
}

/* Every input crosses its range: steadily, or back and forth ever more often, as it must to pump
 * energy into a mode of that period. Odd starts mirror the even ones. */
static void try_start(uni_mpc *mpc, size_t number)
{
    const uni_control_problem *problem = &mpc->problem;
    const size_t half_periods = number < RAMPS ? 0 : (number / 2) * (number / 2 + 3) / 4 + 2;
    for (size_t k = 0; k < problem->horizon; k++) {
        const double share = number < RAMPS ? ((double)k + 0.5) / (double)problem->horizon
                                            : (double)(k * half_periods / problem->horizon % 2);
        for (size_t j = 0; j < problem->dynamics->inputs; j++)
            want_input(&mpc->planner, k, j, number % 2 ? 1 - share : share);
    }
    uni_planner_run_candidate(&mpc->planner);
    try_candidate(mpc);
}

/* Repeats the plan's last stage, with its feedback law, from stage `first` up to `end`. */
static void hold_from(uni_planner *planner, size_t first, size_t end)
{
    const uni_dynamics *dynamics = planner->problem->dynamics;
    const size_t size = uni_size_of(dynamics), gains = dynamics->inputs * dynamics->width;
    uni_riccati *riccati = &planner->qp.riccati;
    for (size_t k = first; k < end; k++)
        uni_copy(size, planner->plan.z + k * size, planner->plan.z + (k + 1) * size);
    uni_fill((end - first) * gains, 0, riccati->gains + first * gains);
    for (size_t k = first, rows = riccati->rows; first > 0 && k < end; k++) {
        uni_copy(gains, riccati->gains + (k - 1) * gains, riccati->gains + k * gains);
        uni_copy(rows, planner->plan.values + (k - 1) * rows, planner->plan.values + k * rows);
    }
    uni_fill((end - first) * dynamics->inputs, 0, riccati->offsets + first * dynamics->inputs);
    memset(riccati->sides + first * riccati->rows, UNI_WITHIN, (end - first) * riccati->rows);
}

/* Plans a few steps ahead, then half as far again, and so on. Where the input acts in a way that is
 * far from linear, as an angle does, this stays on the branch that a long horizon would jump from.
 */
static void try_growing_horizon(uni_mpc *mpc)
{
    uni_control_problem *problem = &mpc->problem;
    uni_planner *planner = &mpc->planner;
    const uni_control_problem whole = *problem;
    problem->iterations = GROWING_ITERATIONS;
    problem->tolerance = ROUGH_TOLERANCE;
    problem->horizon = 0;
    uni_swap_plans(&planner->plan, &planner->kept);
    uni_copy(uni_size_of(problem->dynamics), problem->start, planner->plan.z);
    do {
        const size_t planned = problem->horizon;
        problem->horizon = uni_min(uni_max(planned + planned / 2, FIRST_HORIZON), whole.horizon);
        problem->terminal = problem->horizon < whole.horizon ? NULL : whole.terminal;
        hold_from(planner, planned, problem->horizon);
        uni_planner_roll_out(planner, &planner->plan, 0);
        uni_swap_plans(&planner->plan, &planner->candidate);
    } while (planner->plan.cost < INFINITY && problem->horizon < whole.horizon &&
             uni_planner_improve(planner));
    if (problem->horizon < whole.horizon)
        planner->plan.cost = INFINITY;
    *problem = whole;
    uni_swap_plans(&planner->plan, &planner->candidate);
    uni_swap_plans(&planner->plan, &planner->kept);
    try_candidate(mpc);
}

/* Planning */

/* A first plan is doubted if it has not converged, or if it ends no nearer its set-points than it
 * begins. Towards a steady one, it is trusted all the same if full Gauss-Newton steps led to it. */
static bool is_doubtful(const uni_mpc *mpc)
{
    const uni_planner *planner = &mpc->planner;
    const bool plain = mpc->steady && planner->iterations > 1 && planner->qp.damping == 0;
    return !planner->converged ||
           (!plain && final_error(mpc) > fmax(SLIGHTLY_OFF, PROGRESS * tracking_error(mpc, 0, 1)));
}

uni_outcome uni_mpc_plan(uni_mpc *mpc)
{
    const uni_control_problem *problem = &mpc->problem;
    uni_planner *planner = &mpc->planner;
    if (!planner->warm || planner->qp.riccati.rows != problem->rows)
        uni_qp_clear_active_set(&planner->qp);
    bool iterated = planner->warm && follow_previous_plan(mpc);
    if (!planner->warm)
        planner->plan.cost = INFINITY;
    if (planner->plan.cost == INFINITY || problem->horizon > mpc->tuning->horizon ||
        !(planner->converged || problem->real_time)) {
        iterated = try_linearised_at_start(planner);
        if (!(iterated && problem->real_time))
            try_constant_inputs(planner);
        if (planner->plan.cost == INFINITY)
            return UNI_NO_FINITE_PATH;
    }
    if (iterated && problem->real_time) {
        planner->iterations = 1;
        return UNI_PLANNED;
    }
    if (mpc->search.active && mpc->search.tried < STARTS)
        try_start(mpc, mpc->search.tried++);
    if (!uni_planner_improve(planner))
        return UNI_NO_FINITE_SLOPE;
    if (planner->warm || problem->real_time || !is_doubtful(mpc))
        return UNI_PLANNED;
    try_growing_horizon(mpc);
    for (size_t number = 0; number < RAMPS; number++)
        try_start(mpc, number);
    return uni_planner_improve(planner) ? UNI_PLANNED : UNI_NO_FINITE_SLOPE;
}

/* A model that is linear between the plant and its target has only one minimum. */
static bool may_have_better_minimum(const uni_mpc *mpc)
{
    return mpc->target.found && !mpc->target.limited && !(mpc->alerts & 1U << UNI_LIMIT_BROKEN) &&
           uni_target_slopes_differ(&mpc->target, mpc->planner.qp.riccati.jacobians);
}

static void set_horizon(uni_mpc *mpc, size_t horizon)
{
    if (horizon > mpc->problem.horizon)
        hold_from(&mpc->planner, mpc->problem.horizon, horizon);
    mpc->problem.horizon = horizon;
}

void uni_mpc_watch_progress(uni_mpc *mpc)
{
    const size_t usual = mpc->tuning->horizon;
    uni_search *search = &mpc->search;
    const double cost = mpc->planner.plan.cost;
    const bool arrives = tracking_error(mpc, usual - 1, mpc->problem.horizon) < FAR_OFF;
    if (!mpc->steady || arrives) {
        *search = (uni_search){0};
        set_horizon(mpc, usual);
        return;
    }
    if (search->active) {
        search->active = search->tried < STARTS;
        return;
    }
    if (final_error(mpc) < FAR_OFF) {
        *search = (uni_search){0};
        return;
    }
    if (search->waited++ == 0)
        search->mark = cost;
    if (cost < PROGRESS * search->mark || cost > UPSET * search->mark)
        *search = (uni_search){0};
    if (search->waited <= usual / PATIENCE_SHARE + 1 || search->exhausted)
        return;
    if (search->tried > 0) {
        *search = (uni_search){.tried = STARTS, .exhausted = true};
        set_horizon(mpc, usual);
    } else if (may_have_better_minimum(mpc)) {
        *search = (uni_search){.active = true};
        mpc->effort = EFFORT_SHARE * final_error(mpc);
        set_horizon(mpc, mpc->problem.real_time ? usual : mpc->tuning->longest_horizon);
    }
}

/* One step of a predictive controller: measurement in, input out.
 *
 * This folder is freestanding C99. It allocates nothing, keeps no state of its own, and needs only
 * libm. The library compiles it, and an exported controller holds a copy of it. */
#ifndef UNI_CONTROL_CORE_MPC_H
#define UNI_CONTROL_CORE_MPC_H

/* Sets up a controller that is all zero, in an arena that is too. It has no set-point yet. */
UNI_CORE void uni_mpc_init(uni_mpc *mpc, const uni_mpc_host *host, uni_arena *arena);

/* Forgets the state and the plan, and takes over from the input u, or else from rest. */
UNI_CORE void uni_mpc_reset(uni_mpc *mpc, const double *u);

/* `count` columns of set-points, a distance `ld` apart; the last is held. */
UNI_CORE void uni_mpc_set_reference(uni_mpc *mpc, size_t count, const double *y, size_t ld);

/* The present value of a measured disturbance, and its forecast. */
UNI_CORE void uni_mpc_set_disturbance(uni_mpc *mpc, size_t input, size_t count,
                                      const double *values);

/* A step is these four in turn. The second leaves the usable outputs in `measured`, for the owner
 * to update `estimate` with. The third is skipped after a failure, and then the fourth follows the
 * previous plan and starts afresh. */
UNI_CORE void uni_mpc_begin_step(uni_mpc *mpc);
UNI_CORE void uni_mpc_measure(uni_mpc *mpc, double t, const double *y);
UNI_CORE uni_outcome uni_mpc_solve(uni_mpc *mpc, double t);
UNI_CORE void uni_mpc_end_step(uni_mpc *mpc, bool failed, double *u);

#endif

static void start_afresh(uni_mpc *mpc)
{
    uni_disturbance_observer_reset(&mpc->estimate);
    mpc->planner.warm = mpc->target.found = false;
    mpc->search = (uni_search){0};
    mpc->problem.horizon = mpc->tuning->horizon;
}

void uni_mpc_init(uni_mpc *mpc, const uni_mpc_host *host, uni_arena *arena)
{
    mpc->planner.candidate.slot = 1;
    mpc->planner.kept.slot = 2;
    uni_mpc_lay_out(mpc, host, arena);
    mpc->target.tail.horizon = 1;
    mpc->target.tail.rows = uni_first_zone_row(host->dynamics);
    mpc->estimate.state_gain = 1;
    uni_fill(host->dynamics->outputs * host->tuning->horizon, NAN, mpc->reference);
    start_afresh(mpc);
}

void uni_mpc_reset(uni_mpc *mpc, const double *u)
{
    start_afresh(mpc);
    mpc->target.multiple = 0;
    mpc->target.in_terminal = 0;
    mpc->has_plan = false;
    mpc->knows_input = u != NULL;
    if (u)
        uni_copy(mpc->problem.dynamics->inputs, u, mpc->applied);
}

void uni_mpc_set_reference(uni_mpc *mpc, size_t count, const double *y, size_t ld)
{
    const size_t outputs = mpc->problem.dynamics->outputs;
    for (size_t k = 0; k < mpc->tuning->horizon; k++)
        for (size_t i = 0; i < outputs; i++)
            mpc->reference[k * outputs + i] = y[uni_min(k, count - 1) * ld + i];
}

void uni_mpc_set_disturbance(uni_mpc *mpc, size_t input, size_t count, const double *values)
{
    const size_t horizon = mpc->tuning->horizon;
    for (size_t k = 0; k < horizon; k++)
        mpc->disturbances[input * horizon + k] = values[uni_min(k, count - 1)];
}

void uni_mpc_begin_step(uni_mpc *mpc)
{
    const uni_control_problem *problem = &mpc->problem;
    mpc->alerts = 0;
    uni_mpc_resolve(mpc);
    for (size_t j = 0; !mpc->knows_input && j < problem->dynamics->inputs; j++)
        mpc->applied[j] = problem->is_disturbance[j] ? mpc->disturbances[j * mpc->tuning->horizon]
                                                     : uni_within(&problem->limits[j], 0);
    uni_planner_shift(&mpc->planner);
}

void uni_mpc_measure(uni_mpc *mpc, double t, const double *y)
{
    uni_mpc_check_measurement(mpc, y);
    if (!uni_disturbance_observer_state(&mpc->estimate))
        uni_mpc_guess_start(mpc, t);
}

uni_outcome uni_mpc_solve(uni_mpc *mpc, double t)
{
    if (!mpc->estimate.started)
        return UNI_PLANNED;
    uni_mpc_formulate(mpc, t);
    const uni_outcome outcome = uni_mpc_plan(mpc);
    if (outcome != UNI_PLANNED)
        return outcome;
    mpc->has_plan = mpc->planner.warm = true;
    uni_mpc_check_plan(mpc);
    uni_mpc_watch_progress(mpc);
    return UNI_PLANNED;
}

/* The plan's first input or, without a plan, the last input again. */
static void apply_first_input(uni_mpc *mpc)
{
    const uni_control_problem *problem = &mpc->problem;
    const uni_dynamics *dynamics = problem->dynamics;
    const double *planned = mpc->planner.plan.z + uni_size_of(dynamics) + dynamics->states;
    for (size_t j = 0; j < dynamics->inputs; j++) {
        const double last = mpc->applied[j];
        const double wanted = mpc->has_plan && isfinite(planned[j]) ? planned[j] : last;
        mpc->applied[j] = problem->is_disturbance[j] ? mpc->disturbances[j * mpc->tuning->horizon]
                                                     : uni_clip_input(problem, j, last, wanted);
    }
    mpc->knows_input = true;
}

/* Moves the reference and the forecasts on by a step, holding their last values. */
static void shift_references(uni_mpc *mpc)
{
    const size_t outputs = mpc->problem.dynamics->outputs, horizon = mpc->tuning->horizon;
    uni_copy(outputs * (horizon - 1), mpc->reference + outputs, mpc->reference);
    for (size_t j = 0; j < mpc->problem.dynamics->inputs; j++) {
        double *values = mpc->disturbances + j * horizon;
        uni_copy(horizon - 1, values + 1, values);
    }
}

void uni_mpc_end_step(uni_mpc *mpc, bool failed, double *u)
{
    if (failed) {
        mpc->alerts |= 1U << UNI_STEP_FAILED;
        start_afresh(mpc);
    }
    apply_first_input(mpc);
    shift_references(mpc);
    uni_copy(mpc->problem.dynamics->inputs, mpc->applied, u);
}

/* An output is compared with its measurement as y, or as the root or the logarithm of y + shift. */
typedef struct {
    enum {
        PLAIN,
        ROOT,
        LOGARITHM
    } transform;
    double shift, least; /* y + shift is kept above the second */
} compared_output;

/* The filter of one member of the model. */
typedef struct {
    size_t first, states;    /* of its part of x */
    size_t first_covariance; /* likewise */
    size_t latent, core, size;
    bool is_own_filter; /* by its moving-average terms */
    bool exact;         /* a complete measurement replaces its outputs */
    bool direct;        /* and those are its first states */
    const size_t *uncertain;
    const double *spreads, *prior_mean, *prior, *process_variances, *measurement_variances;
    const compared_output *outputs;
    void (*seed)(double, double, const double *, const double *, const double *, double *);
    void (*step)(double, double, const double *, const double *, const double *, double *);
    void (*linearise_step)(double, double, const double *, const double *, const double *, double *,
                           double *);
    void (*output)(double, const double *, const double *, double *);
    void (*linearise_output)(double, const double *, const double *, double *, double *);
    void (*replace)(double, const double *, const double *, const double *, double *);
} member_filter;

static const size_t uncertain_entries[] = {
    0,
    1,
};
static const double entry_spreads[2] = {
    7.0,
    10.0,
};
static const double prior_means[2] = {
    0.0,
    0.0,
};
static const double prior_covariance[4] = {
    49.0,
    0.0,
    0.0,
    100.0,
};
static const double process_noise[2] = {
    0.0049,
    0.01,
};
static const double measurement_noise[2] = {
    4.900000000000001e-09,
    1e-08,
};
static const compared_output compared_outputs[] = {
    {PLAIN, 0.0, 2.2250738585072014e-308},
    {PLAIN, 0.0, 2.2250738585072014e-308},
};

static const member_filter filters[] = {
    {0,
     2,
     0,
     0,
     2,
     2,
     0,
     1,
     1,
     uncertain_entries,
     entry_spreads,
     prior_means,
     prior_covariance,
     process_noise,
     measurement_noise,
     compared_outputs,
     started,
     stepped,
     stepped_linearised,
     observed,
     observed_linearised,
     corrected},
};

#define MEMBERS 1
#define MOST_STATES 2
#define MOST_ROWS 2
#define MOST_UNCERTAIN 2
#define HAS_ANGLES 0

/* Of the outputs, then of the inputs. */
static const double middles[] = {
    0.0,
    0.0,
    0.0,
    0.0,
};
static const double turns[] = {
    0.0,
    0.0,
};

/* The observer */

/* Room for the Jacobian of a member's step or outputs, and for the filter's algebra. */
typedef struct {
    double values[MOST_ROWS], jacobian[MOST_ROWS * (MOST_STATES + LOOP_INPUTS)];
    double slopes[MOST_ROWS * MOST_UNCERTAIN], scratch[MOST_UNCERTAIN * (MOST_UNCERTAIN + 1)];
} filter_work;

static uni_kalman algebra_of(const member_filter *filter, loop_observer *self, filter_work *work)
{
    const uni_kalman algebra = {filter->core,
                                filter->size,
                                LOOP_OUTPUTS,
                                filter->uncertain,
                                filter->spreads,
                                filter->prior,
                                self->x + filter->first,
                                self->covariance + filter->first_covariance,
                                work->scratch};
    return algebra;
}

static void take_uncertain_slopes(const member_filter *filter, size_t rows, filter_work *work)
{
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < filter->size; j++)
            work->slopes[i * filter->size + j] = work->jacobian[filter->uncertain[j] * rows + i];
}

static bool is_replaced(const member_filter *filter, const double y[])
{
    return filter->is_own_filter || (filter->exact && uni_all_finite(LOOP_OUTPUTS, y));
}

static void widen_covariance(const member_filter *filter, loop_observer *self)
{
    uni_copy(filter->size * filter->size, filter->prior,
             self->covariance + filter->first_covariance);
}

static void start_member(const member_filter *filter, loop_observer *self, double t,
                         const double y[])
{
    double first[LOOP_OUTPUTS];
    for (size_t k = 0; k < LOOP_OUTPUTS; k++)
        first[k] = isfinite(y[k]) ? y[k] : middles[k];
    filter->seed(t, LOOP_DT, self->u, self->u, first, self->x + filter->first);
    uni_copy(filter->latent, filter->prior_mean, self->x + filter->first);
    widen_covariance(filter, self);
}

static void predict_member(const member_filter *filter, loop_observer *self, double t,
                           const double y[], const double u_before[], filter_work *work)
{
    const uni_kalman algebra = algebra_of(filter, self, work);
    if (is_replaced(filter, y)) {
        filter->step(t - LOOP_DT, LOOP_DT, algebra.x, u_before, self->u, work->values);
    } else {
        filter->linearise_step(t - LOOP_DT, LOOP_DT, algebra.x, u_before, self->u, work->values,
                               work->jacobian);
        take_uncertain_slopes(filter, filter->states, work);
        uni_kalman_propagate(&algebra, work->slopes, filter->process_variances);
    }
    uni_copy(filter->states, work->values, algebra.x);
}

static double compared(const compared_output *output, double y)
{
    const double shifted = uni_clamp(y + output->shift, output->least, INFINITY);
    return output->transform == PLAIN  ? y
           : output->transform == ROOT ? sqrt(shifted)
                                       : log(shifted);
}

static void correct_member(const member_filter *filter, loop_observer *self, double t,
                           const double y[], filter_work *work)
{
    const uni_kalman algebra = algebra_of(filter, self, work);
    double outputs[LOOP_OUTPUTS];
    if (is_replaced(filter, y)) {
        filter->output(t, algebra.x, self->u, outputs);
        for (size_t k = 0; k < LOOP_OUTPUTS; k++)
            outputs[k] = isfinite(y[k]) ? y[k] : outputs[k];
        if (filter->direct && !filter->is_own_filter) {
            uni_copy(LOOP_OUTPUTS, outputs, algebra.x);
        } else {
            filter->replace(t, algebra.x, self->u, outputs, work->values);
            uni_copy(filter->states, work->values, algebra.x);
        }
        uni_fill(filter->size * filter->size, 0, algebra.covariance);
        return;
    }
    filter->linearise_output(t, algebra.x, self->u, outputs, work->jacobian);
    take_uncertain_slopes(filter, LOOP_OUTPUTS, work);
    for (size_t k = 0; k < LOOP_OUTPUTS; k++) {
        const compared_output *output = &filter->outputs[k];
        const double w = compared(output, outputs[k]);
        for (size_t j = 0; output->transform != PLAIN && j < filter->size; j++)
            work->slopes[k * filter->size + j] *= output->transform == ROOT ? 0.5 / w : exp(-w);
        outputs[k] = isfinite(y[k]) ? compared(output, y[k]) - w : NAN;
    }
    uni_kalman_correct(&algebra, outputs, work->slopes, filter->measurement_variances);
}

static int take_row(loop_observer *self, double t, const double y[], const double u[], bool held)
{
    loop_observer next = *self;
    filter_work work;
    double measured[LOOP_OUTPUTS];
    for (int j = 0; j < LOOP_INPUTS; j++)
        next.u[j] = isfinite(u[j]) ? u[j] : self->u[j];
    for (size_t i = 0; self->corrected && i < MEMBERS; i++)
        predict_member(&filters[i], &next, t, y, held ? next.u : self->u, &work);
    if (HAS_ANGLES && self->started)
        observed(t, next.x, next.u, next.y);
    for (size_t k = 0; k < LOOP_OUTPUTS; k++)
        measured[k] = uni_nearest_turn(y[k], self->started ? next.y[k] : middles[k], turns[k]);
    for (size_t i = 0; i < MEMBERS; i++) {
        if (!self->started)
            start_member(&filters[i], &next, t, measured);
        correct_member(&filters[i], &next, t, measured, &work);
    }
    observed(t, next.x, next.u, next.y);
    if (!uni_all_finite(LOOP_STATES, next.x) || !uni_all_finite(LOOP_OUTPUTS, next.y))
        return LOOP_DIVERGED;
    next.started = next.corrected = 1;
    *self = next;
    return LOOP_OK;
}

void loop_observer_reset(loop_observer *self)
{
    memset(self, 0, sizeof *self);
    uni_copy(LOOP_INPUTS, middles + LOOP_OUTPUTS, self->u);
}

void loop_observer_set_state(loop_observer *self, const double x[])
{
    uni_copy(LOOP_STATES, x, self->x);
    for (size_t i = 0; !self->started && i < MEMBERS; i++)
        widen_covariance(&filters[i], self);
    self->started = 1;
    self->corrected = 0;
}

int loop_observe(loop_observer *self, double t, const double y[], const double u[])
{
    return take_row(self, t, y, u, false);
}

int loop_observe_held(loop_observer *self, double t, const double y[], const double applied[])
{
    return take_row(self, t, y, applied, true);
}

/* The controller's tuning */

#define ROWS 10
#define COMPUTED 2
#define DIRECT 1
#define FILTER_GAIN 0.2340716616353513
#define KNOWS_FIRST_INPUTS 1

static const size_t sources[] = {
    4,
    4,
};
/* Of the inputs, their moves, the outputs, their zones and the states. */
static const uni_row_setting row_settings[] = {
    {0.0, NAN, 0.0001, 0.0, -2.0, 2.0, 0, 0},
    {0.0, NAN, 0.0, 0.0, -1.0, 1.0, 0, 0},
    {NAN, NAN, 0.0, 0.0, -INFINITY, INFINITY, 0, 0},
    {NAN, NAN, 0.0, 0.0, -INFINITY, INFINITY, 0, 0},
    {NAN, NAN, 0.0, 0.0, -7.0, 7.0, 0, 0},
    {NAN, NAN, 0.0, 0.0, -10.0, 10.0, 0, 1},
    {0.0, NAN, 0.0, 0.0, -INFINITY, INFINITY, 0, 0},
    {0.0, NAN, 0.0, 0.0, -INFINITY, INFINITY, 0, 0},
    {0.0, NAN, 0.0, 0.0, -INFINITY, INFINITY, 0, 0},
    {0.0, NAN, 0.0, 0.0, -0.3, 0.3, 1, 0},
};
static const bool disturbance_flags[] = {
    false,
    true,
};
static const double output_region[4] = {
    -7.0,
    7.0,
    -10.0,
    10.0,
};
static const double nominal_point[4] = {
    0.0,
    0.0,
    0.0,
    0.0,
};
static const double usual_sizes[6] = {
    7.0, 10.0, 2.0, 1.0, 7.0, 10.0,
};
static const double input_effects[4] = {
    0.11308577996016052,
    0.1533447414759928,
    0.018847629993360093,
    0.025557456912665467,
};
static const uni_tuning exported_tuning = {
    .horizon = 30,
    .longest_horizon = 120,
    .rows = 10,
    .iterations = 50,
    .tolerance = 1e-06,
    .terminal_multiple = 1.0,
    .has_latent_states = 0,
    .settings = row_settings,
    .is_disturbance = disturbance_flags,
    .region = output_region,
    .response = {0.0, nominal_point, usual_sizes, 30, input_effects}};
static const double first_setpoint[2] = {
    NAN,
    NAN,
};
static const double first_inputs[2] = {
    0.0,
    0.1,
};
static const double first_disturbances[2] = {
    0.0,
    0.0,
};

/* The controller */

#define SIZE (LOOP_STATES + LOOP_INPUTS)
#define JACOBIAN_ROWS (COMPUTED + (DIRECT ? 0 : LOOP_OUTPUTS))

typedef char core_must_fit[sizeof(uni_mpc) <= LOOP_CORE_BYTES && sizeof(bool) == 1 ? 1 : -1];

static void step_model(void *context, double t, const double *x, const double *u, double *x_next)
{
    double next[LOOP_STATES];
    (void)context;
    stepped(t, LOOP_DT, x, u, u, next);
    uni_copy(LOOP_STATES, next, x_next);
}

static void output_model(void *context, double t, const double *z, double *y)
{
    (void)context;
    observed(t, z, z + LOOP_STATES, y);
}

/* The first `rows` rows of a Jacobian that is stored by columns of this height. */
static void store_rows(size_t rows, size_t height, const double *columns, double *jacobian)
{
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < SIZE; j++)
            jacobian[i * SIZE + j] = columns[j * height + i];
}

static void linearise_steps(void *context, double t, size_t count, const double *x, const double *u,
                            double *jacobians)
{
    double next[LOOP_STATES], columns[LOOP_STATES * SIZE];
    (void)context;
    for (size_t k = 0; k < count; k++, x += SIZE, u += SIZE) {
        stepped_linearised(t + (double)k * LOOP_DT, LOOP_DT, x, u, u, next, columns);
        store_rows(COMPUTED, LOOP_STATES, columns, jacobians + k * JACOBIAN_ROWS * SIZE);
    }
}

static void linearise_outputs(void *context, double t, size_t count, const double *z,
                              double *jacobians)
{
    double y[LOOP_OUTPUTS], columns[LOOP_OUTPUTS * SIZE];
    (void)context;
    for (size_t k = 0; k < count; k++, z += SIZE) {
        observed_linearised(t + (double)k * LOOP_DT, z, z + LOOP_STATES, y, columns);
        store_rows(LOOP_OUTPUTS, LOOP_OUTPUTS, columns, jacobians + k * JACOBIAN_ROWS * SIZE);
    }
}

static void sweep_stages(uni_riccati *problem)
{
    uni_sweep(problem, LOOP_STATES, LOOP_INPUTS, COMPUTED, SIZE, problem->scratch);
}

static const double *filter_measurement(const uni_disturbance_observer *estimate, double t,
                                        const double *y, const double *applied)
{
    loop_observer *observer = (loop_observer *)estimate->dynamics->context;
    if (!estimate->started)
        loop_observer_reset(observer);
    if (estimate->start != UNI_START_UNKNOWN)
        loop_observer_set_state(observer, estimate->z);
    if (estimate->start == UNI_START_GIVEN)
        uni_fill(LOOP_COVARIANCES, 0, observer->covariance);
    return loop_observe_held(observer, t, y, applied) == LOOP_OK ? observer->x : NULL;
}

/* The core holds pointers, so it lives only during a call. Between calls it is kept as bytes. */
typedef struct {
    uni_mpc mpc;
    uni_dynamics dynamics;
    uni_limit limits[ROWS];
} core_in_use;

static void load_core(core_in_use *core, loop_controller *self, bool first)
{
    const uni_dynamics dynamics = {
        LOOP_STATES,     LOOP_INPUTS,      LOOP_OUTPUTS, LOOP_DT,         DIRECT,     turns,
        COMPUTED,        sources,          SIZE,         &self->observer, step_model, output_model,
        linearise_steps, linearise_outputs};
    const uni_mpc_host host = {&core->dynamics, &exported_tuning, core->limits, sweep_stages,
                               filter_measurement};
    uni_arena arena = {self->numbers, self->bytes, 1, 0, 0};
    core->dynamics = dynamics;
    memcpy(&core->mpc, self->core, sizeof core->mpc);
    (first ? uni_mpc_init : uni_mpc_lay_out)(&core->mpc, &host, &arena);
}

static void store_core(const core_in_use *core, loop_controller *self)
{
    memcpy(self->core, &core->mpc, sizeof core->mpc);
}

void loop_take_over(loop_controller *self, const double *u)
{
    core_in_use core;
    const bool known = u && uni_all_finite(LOOP_INPUTS, u);
    memset(self, 0, sizeof *self);
    load_core(&core, self, true);
    core.mpc.estimate.gain = FILTER_GAIN;
    uni_mpc_set_reference(&core.mpc, 1, first_setpoint, LOOP_OUTPUTS);
    for (size_t j = 0; j < LOOP_INPUTS; j++)
        uni_mpc_set_disturbance(&core.mpc, j, 1, (known ? u : first_disturbances) + j);
    uni_mpc_reset(&core.mpc, known ? u : NULL);
    store_core(&core, self);
}

void loop_reset(loop_controller *self)
{
    loop_take_over(self, KNOWS_FIRST_INPUTS ? first_inputs : NULL);
}

void loop_set_state(loop_controller *self, const double *x)
{
    core_in_use core;
    load_core(&core, self, false);
    uni_disturbance_observer_start_at(&core.mpc.estimate, x, UNI_START_GIVEN);
    store_core(&core, self);
}

/* What is not finite is left out, and raises an alert. */
static unsigned take_arguments(uni_mpc *mpc, size_t count, const double *path, const double *u)
{
    unsigned alerts = 0;
    count = path ? uni_min(count, mpc->tuning->horizon) : 0;
    for (size_t i = 0; i < count * LOOP_OUTPUTS; i++)
        alerts |= isinf(path[i]) ? (unsigned)LOOP_ALERT_SETPOINT_OUTSIDE : 0U;
    if (count > 0 && !alerts)
        uni_mpc_set_reference(mpc, count, path, LOOP_OUTPUTS);
    for (size_t j = 0; j < LOOP_INPUTS; j++) {
        if (disturbance_flags[j] && isfinite(u[j]))
            uni_mpc_set_disturbance(mpc, j, 1, u + j);
        else if (disturbance_flags[j])
            alerts |= LOOP_ALERT_MEASUREMENT;
    }
    return alerts;
}

unsigned loop_follow(loop_controller *self, size_t count, const double *path, const double *y,
                     double *u)
{
    core_in_use core;
    uni_mpc *mpc = &core.mpc;
    load_core(&core, self, false);
    const unsigned alerts = take_arguments(mpc, count, path, u);
    uni_mpc_begin_step(mpc);
    uni_mpc_measure(mpc, self->t, y);
    const bool planned =
        uni_disturbance_observer_update(&mpc->estimate, self->t, mpc->measured, mpc->applied) &&
        uni_mpc_solve(mpc, self->t) == UNI_PLANNED;
    uni_mpc_end_step(mpc, !planned, u);
    self->t += LOOP_DT;
    store_core(&core, self);
    return alerts | mpc->alerts;
}

unsigned loop_control(loop_controller *self, const double *setpoint, const double *y, double *u)
{
    return loop_follow(self, 1, setpoint, y, u);
}
#endif
typedef char as_stated[sizeof(loop_controller) == 193704 ? 1 : -1];
