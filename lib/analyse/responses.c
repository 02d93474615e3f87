/* A stretch of time under held inputs is x += E [x; u], with E = [exp(A h) - I, its integral times
 * B] of states x (states + inputs). Leaving out the identity keeps slow modes accurate beside fast
 * ones.
 */
#include "analyse/responses.h"

#include "base/numbers.h"
#include "kernel/blas.h"
#include "kernel/lu.h"

enum {
    TAYLOR_TERMS = 12, /* enough for double precision, where |A h| is at most TAYLOR_NORM */
    OCTAVE_POINTS = 32,
    MOST_OCTAVES = 40
};

static const double TAYLOR_NORM = 0.25;

/* In time constants of the slowest mode or of the fastest that grows; and in periods. */
static const double DECAY_SPAN = 10, GROWTH_SPAN = 3, SWINGS = 10;

typedef struct propagator {
    uni_linear system;
    size_t size; /* of E */
    double span; /* that it covers */
    double *e;
    double *power, *room;
    double *x; /* states x inputs: after a step of each */
} propagator;

static uni_status propagator_init(propagator *self, uni_pool *pool, const uni_linear *system)
{
    const size_t size = system->states * (system->states + system->inputs);
    double *e = UNI_TAKE(pool, double, 3 * size + system->states * system->inputs);
    UNI_TRY(pool->status);
    *self = (propagator){.size = size, .e = e, e + size, e + 2 * size, e + 3 * size};
    return uni_linear_balanced(&self->system, pool, system);
}

/* Makes `e` cover its own stretch and then that of `next`, which may be the same. */
static void append(const propagator *self, double *e, const double *next)
{
    const size_t n = self->system.states;
    uni_gemm('N', 'N', n, n + self->system.inputs, n, 1, next, n, e, n, 0, self->room, n);
    for (size_t i = 0; i < self->size; i++)
        e[i] += next[i] + self->room[i];
}

/* By binary powers of one step. */
static void cover_samples(propagator *self, double steps)
{
    const uni_linear *system = &self->system;
    const size_t n = system->states;
    uni_copy_block(n, n + system->inputs, system->matrix, system->ld, self->power, n);
    for (size_t i = 0; i < n; i++)
        self->power[i * (n + 1)] -= 1;
    while (steps > 0) {
        if (fmod(steps, 2) == 1)
            append(self, self->e, self->power);
        if ((steps = floor(steps / 2)) > 0)
            append(self, self->power, self->power);
    }
}

/* By scaling and squaring, with the Taylor series in Horner's form. */
static void cover_time(propagator *self, double span)
{
    const uni_linear *system = &self->system;
    const size_t n = system->states, columns = n + system->inputs;
    double norm = 0;
    for (size_t j = 0; j < n; j++) {
        double sum = 0;
        for (size_t i = 0; i < n; i++)
            sum += fabs(*uni_linear_at(system, i, j));
        norm = fmax(norm, sum);
    }
    int squarings;
    frexp(fmax(0.5, fmin(norm * span / TAYLOR_NORM, 1e300)), &squarings);
    const double h = ldexp(span, -squarings);
    for (int term = TAYLOR_TERMS; term > 0; term--) {
        uni_copy_block(n, columns, system->matrix, system->ld, self->room, n);
        uni_gemm('N', 'N', n, columns, n, h / term, system->matrix, system->ld, self->e, n,
                 h / term, self->room, n);
        uni_copy(self->size, self->room, self->e);
    }
    while (squarings-- > 0)
        append(self, self->e, self->e);
}

/* `span` counts steps if the system is sampled. The last E serves again if it differs only by the
 * rounding of the time `now`. */
static void cover(propagator *self, double span, double now)
{
    if (fabs(span - self->span) <= 1e-15 * now)
        return;
    uni_fill(self->size, 0, self->e);
    (self->system.dt > 0 ? cover_samples : cover_time)(self, self->span = span);
}

/* Of `count` inputs from `first`. */
static void advance(const propagator *self, size_t first, size_t count)
{
    const size_t n = self->system.states;
    double *x = self->x + first * n;
    uni_copy(n * count, self->e + (n + first) * n, self->room);
    uni_gemm('N', 'N', n, count, n, 1, self->e, n, x, n, 1, self->room, n);
    for (size_t i = 0; i < n * count; i++)
        x[i] += self->room[i];
}

static void observe(const propagator *self, size_t first, size_t count, double *y)
{
    const uni_linear *system = &self->system;
    const size_t n = system->states, p = system->outputs;
    uni_copy_block(p, count, uni_linear_at(system, n, n + first), system->ld, y + first * p, p);
    uni_gemm('N', 'N', p, count, n, 1, uni_linear_c(system), system->ld, self->x + first * n, n, 1,
             y + first * p, p);
}

uni_status uni_linear_step_response(const uni_linear *system, size_t count, const double *t,
                                    double *response)
{
    UNI_SCOPED_POOL(pool);
    propagator self;
    UNI_TRY(propagator_init(&self, &pool, system));
    const size_t channels = uni_linear_channels(system);
    uni_fill(channels * count, 0, response);
    for (size_t j = 0; j < system->inputs; j++) {
        double reached = 0;
        for (size_t k = 0; k < count; k++) {
            const double now = uni_time_since(system->dt, system->delays[j], t[k]);
            if (now > reached) {
                cover(&self, now - reached, system->dt > 0 ? 0 : t[k]);
                advance(&self, j, 1);
                reached = now;
            }
            if (now >= 0)
                observe(&self, j, 1, response + k * channels);
        }
    }
    return UNI_OK;
}

double uni_transient_span(const uni_linear *system, uni_roots poles)
{
    double longest = 0, lags = (double)system->states * system->dt;
    for (size_t i = 0; i < poles.count; i++) {
        const double complex s = poles.values[i];
        const double swinging = SWINGS * 2 * M_PI / fabs(cimag(s));
        if (creal(s) > 0)
            return fmin(GROWTH_SPAN / creal(s), swinging) + lags;
        if (s != 0) {
            longest = fmax(longest, fmin(DECAY_SPAN / fabs(creal(s)), swinging));
            lags += 2 / cabs(s); /* many in series are slower than any one */
        }
    }
    if (longest > 0)
        return longest + lags;
    for (size_t j = 0; j < system->inputs; j++)
        longest = fmax(longest, system->delays[j]);
    return DECAY_SPAN * (longest + lags > 0 ? longest + lags : 1);
}

uni_status uni_transient_init(uni_transient *transient, uni_pool *pool, const uni_linear *system,
                              uni_roots poles, double span)
{
    double fastest = 1 / span;
    for (size_t i = 0; i < poles.count; i++)
        fastest = fmax(fastest, cabs(poles.values[i]));
    double h =
        system->dt > 0 ? system->dt : fmax(1 / fastest, ldexp(span, -MOST_OCTAVES)) / OCTAVE_POINTS;
    const size_t channels = uni_linear_channels(system);
    const size_t most =
        OCTAVE_POINTS * (2 + (size_t)uni_clamp(log2(span / h), 0, 2 * MOST_OCTAVES));
    UNI_TRY(uni_check_memory((double)sizeof(double) * (double)(most * channels), "the responses"));
    double *t = UNI_TAKE(pool, double, most *(1 + channels));
    UNI_TRY(pool->status);
    *transient = (uni_transient){1, t, t + most};

    UNI_SCOPED_POOL(scratch);
    propagator self;
    UNI_TRY(propagator_init(&self, &scratch, system));
    cover(&self, system->dt > 0 ? 1 : h, 0);
    observe(&self, 0, system->inputs, transient->y);
    for (size_t k = 1; k < most && t[k - 1] < span * (1 - 1e-9); transient->count = ++k) {
        t[k] = t[k - 1] + h;
        advance(&self, 0, system->inputs);
        observe(&self, 0, system->inputs, transient->y + k * channels);
        if (k > OCTAVE_POINTS && k % OCTAVE_POINTS == 0) {
            append(&self, self.e, self.e);
            h *= 2;
        }
    }
    return UNI_OK;
}

/* The angle nearest to `near`. Half a turn, as at an undamped pole, is taken as a lag. */
static double unwrapped(double angle, double near)
{
    return angle - 2 * M_PI * floor((angle - near + M_PI + 1e-9) / (2 * M_PI));
}

/* C (s - A)^-1 B + D at one s; infinite on a pole. */
static void evaluate(const uni_linear *system, double complex s, double complex *factors,
                     int *pivots, double complex *x, double complex *values)
{
    const size_t n = system->states, p = system->outputs;
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i < n; i++)
            factors[i + j * n] = (i == j ? s : 0) - *uni_linear_at(system, i, j);
    const bool regular = n == 0 || uni_complex_lu(n, factors, pivots);
    for (size_t j = 0; j < system->inputs; j++, values += p) {
        for (size_t i = 0; i < n; i++)
            x[i] = *uni_linear_at(system, i, n + j);
        for (size_t k = 0; k < p; k++)
            values[k] = regular ? *uni_linear_at(system, n + k, n + j) : INFINITY;
        if (regular)
            uni_complex_lu_solve(n, factors, pivots, x);
        for (size_t i = 0; regular && i < n; i++)
            for (size_t k = 0; k < p; k++)
                values[k] += *uni_linear_at(system, n + k, i) * x[i];
    }
}

uni_status uni_linear_frequency_response(const uni_linear *source, size_t count,
                                         const double *frequencies, double *gain, double *phase)
{
    const size_t n = source->states, channels = uni_linear_channels(source);
    UNI_SCOPED_POOL(pool);
    uni_linear system;
    double complex *factors = UNI_TAKE(&pool, double complex, (n + 1) * n + channels);
    int *pivots = UNI_TAKE(&pool, int, n);
    double *angles = UNI_TAKE(&pool, double, channels);
    UNI_TRY(uni_linear_balanced(&system, &pool, source));
    double complex *x = factors + n * n, *values = x + n;
    uni_fill(channels, -M_PI / 4, angles); /* so that they start at 90, 0, -90 or -180 degrees */
    for (size_t k = 0; channels > 0 && k < count; k++) {
        const double w = frequencies[k];
        evaluate(&system, system.dt > 0 ? cexp(I * w * system.dt) : I * w, factors, pivots, x,
                 values);
        for (size_t c = 0; c < channels; c++) {
            angles[c] = unwrapped(carg(values[c]), angles[c]);
            *gain++ = cabs(values[c]);
            *phase++ = angles[c] - w * system.delays[c / system.outputs];
        }
    }
    return UNI_OK;
}
