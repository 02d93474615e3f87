/* With Y = [x S] and F its derivative, a step of an explicit method is
 *
 *     K_i = h F(Y + sum_j a_ij K_j),    Y <- Y + sum_i b_i K_i.
 *
 * A W-method then replaces each K_i by (I - gamma h J)^-1 (K_i + W_i) - W_i, with
 * W_i = sum_j gamma_ij K_j / gamma. It keeps its order for any matrix J, so df/dx at the start of
 * the step serves for x and for every column of S. */
#include "select/constants/sensitivities.h"

#include "flow/solver/methods.h"
#include "kernel/vector.h"

static const uni_method explicit_methods[] = {UNI_METHOD_KUTTA3, UNI_METHOD_RK4, UNI_METHOD_RK45};

/* ROS34PW2 of Rang and Angermann (2005): of order 3, and L-stable. */
static const double GAMMA = 0.435866521508459;
static const double couplings[][3] = {
    {0},
    {-0.87173304301691801},
    {-0.90338057013044082, 0.054180672388095326},
    {0.24212380706095346, -1.2232505839045147, 0.54526025533510214}};
static const uni_tableau w_tableau = {
    .stages = 4,
    .a = {{0}, {0.87173304301691801}, {0.84457060015369423, -0.11299064236484185}, {0, 0, 1}},
    .b = {0.24212380706095346, -1.2232505839045147, 1.545260255335102, 0.435866521508459}};
static const uni_adaptive_method w_method = {
    3, .tableau = &w_tableau,
    .error = {0.24212380706095346 - 0.37810903145369372, -1.2232505839045147 + 0.096042292212423178,
              1.545260255335102 - 0.5, 0.435866521508459 - 0.2179332607542295}};

/* With more time constants than this ahead, the implicit method is the cheaper. */
static const double STIFF_TIME_CONSTANTS = 30;

static const double SAFETY = 0.85, MOST_GROWTH = 5, MOST_SHRINKING = 0.2, LEAST_SHARE = 1e-14;

/* Where f jumps and both sides push towards the jump, error control stalls: good steps and failed
 * ones keep alternating. Such a lane goes on in so many fixed steps. */
enum {
    MOST_RELAPSES = 8,
    ATTEMPTS_PER_RELAPSE = 5,
    ROUGH_STEPS = 32
};

typedef struct interval {
    const double *t, *lengths;
    uni_lane_values left, h, error;
    struct {
        unsigned relapses;
        bool passed, rough;
    } lanes[UNI_MOST_SHOT_LANES];
} interval;

#define EACH_VECTOR(p, count) for (size_t p = 0; (p) < (count); (p) += UNI_WIDTH)

/* Adds `count` slopes, one or two, times the columns of their states to `to`, or sets it if
 * `first`. */
UNI_INLINE void add_slopes(size_t count, bool first, const uni_block_slope *slopes, const double *y,
                           const double *scale, double *to, size_t size, size_t lanes)
{
    uni_vector weights[2][UNI_MOST_SHOT_LANES / UNI_WIDTH];
    const double *from[2];
    for (size_t e = 0; e < count; e++) {
        from[e] = y + slopes[e].argument * size;
        EACH_VECTOR(p, lanes)
        weights[e][p / UNI_WIDTH] = uni_load(scale + p) * uni_load(slopes[e].values + p);
    }
    for (size_t c = lanes; c < size; c += lanes)
        EACH_VECTOR(p, lanes)
        {
            uni_vector sum = first ? (uni_vector){0} : uni_load(to + c + p);
            for (size_t e = 0; e < count; e++)
                sum += weights[e][p / UNI_WIDTH] * uni_load(from[e] + c + p);
            uni_store(to + c + p, sum);
        }
}

UNI_INLINE void chain_lanes(const uni_sensitivities *self, const uni_chain_rule *chain,
                            const double *y, const double *scale, double *results, size_t lanes)
{
    const size_t size = self->columns * lanes;
    const uni_block_slope *slope = chain->state_slopes;
    for (size_t i = 0; i < chain->function.result_count; i++) {
        double *to = results + i * size;
        const double *value = chain->function.results[i];
        EACH_VECTOR(p, lanes) uni_store(to + p, uni_load(scale + p) * uni_load(value + p));
        const uni_block_slope *end = slope + chain->counts[i];
        if (slope == end)
            add_slopes(0, true, slope, y, scale, to, size, lanes);
        else if (chain->counts[i] % 2 == 1)
            add_slopes(1, true, slope++, y, scale, to, size, lanes);
        else
            add_slopes(2, true, (slope += 2) - 2, y, scale, to, size, lanes);
        for (; slope < end; slope += 2)
            add_slopes(2, false, slope, y, scale, to, size, lanes);
    }
    for (size_t e = 0; e < chain->forcing_count; e++) {
        const uni_input_slope forcing = chain->forcings[e];
        double *to = results + forcing.result * size + forcing.column * lanes;
        EACH_VECTOR(p, lanes)
        {
            const uni_vector term = uni_load(scale + p) * uni_load(forcing.values + p);
            uni_add_to(to + p, forcing.factor ? term * uni_load(forcing.factor + p) : term);
        }
    }
}

static void chain(const uni_sensitivities *self, const uni_chain_rule *chain, const double *y,
                  const double *scale, double *results)
{
    if (self->lanes == UNI_MOST_SHOT_LANES)
        chain_lanes(self, chain, y, scale, results, UNI_MOST_SHOT_LANES);
    else if (self->lanes == UNI_LANE_GROUP)
        chain_lanes(self, chain, y, scale, results, UNI_LANE_GROUP);
    else if (self->lanes == 2 * (size_t)UNI_LANE_GROUP)
        chain_lanes(self, chain, y, scale, results, 2 * (size_t)UNI_LANE_GROUP);
    else
        chain_lanes(self, chain, y, scale, results, 3 * (size_t)UNI_LANE_GROUP);
}

UNI_INLINE void sum_terms(size_t count, size_t size, const double *base, const double *weights,
                          const double *const *terms, double *to)
{
    EACH_VECTOR(p, size)
    {
        uni_vector sum = base ? uni_load(base + p) : (uni_vector){0};
        UNI_UNROLLED
        for (size_t j = 0; j < count; j++)
            /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): `count` are set */
            sum += weights[j] * uni_load(terms[j] + p);
        uni_store(to + p, sum);
    }
}

/* base + sum_j weights_j K_j, over `size` values from `offset` on. */
static void combine(const uni_sensitivities *self, size_t offset, size_t size, const double *base,
                    size_t stages, const double *weights, double *to)
{
    double nonzeros[UNI_MOST_SHOT_STAGES];
    const double *terms[UNI_MOST_SHOT_STAGES];
    size_t count = 0;
    for (size_t j = 0; j < stages; j++) {
        nonzeros[count] = weights[j];
        terms[count] = self->stages + j * self->states * self->columns * self->lanes + offset;
        count += weights[j] != 0;
    }
#define SUM_CASE(n)                                                                                \
    case n:                                                                                        \
        sum_terms(n, size, base, nonzeros, terms, to);                                             \
        break;
    switch (count) {
        SUM_CASE(0)
        SUM_CASE(1)
        SUM_CASE(2)
        SUM_CASE(3) SUM_CASE(4) SUM_CASE(5) SUM_CASE(6) default : __builtin_unreachable();
    }
}

/* Runs f at a point that lies `node` of the step on. */
static uni_status evaluate(uni_sensitivities *self, const interval *now, const double *point,
                           double node, uni_block_part part)
{
    uni_block_function *f = &self->f.function;
    const size_t lanes = self->lanes;
    EACH_VECTOR(p, lanes)
    {
        const uni_vector elapsed = uni_load(now->lengths + p) - uni_load(now->left.of + p) +
                                   node * uni_load(now->h.of + p);
        uni_store(f->time + p, uni_load(now->t + p) + elapsed);
        for (const uni_ramp *ramp = self->ramps; ramp < self->ramps + self->ramp_count; ramp++)
            uni_store(ramp->input + p,
                      uni_load(ramp->value + p) + elapsed * uni_load(ramp->rate + p));
        for (size_t i = 0; i < self->states; i++)
            uni_store(f->state + i * lanes + p, uni_load(point + i * self->columns * lanes + p));
    }
    self->evaluations++;
    return uni_block_function_run(f, part);
}

/* The diagonal of df/dx does not depend on the units of the states. */
static bool is_stiff(const uni_sensitivities *self, const interval *now)
{
    bool stiff = false;
    for (size_t e = 0; e < self->f.state_slope_count; e++) {
        const uni_block_slope *slope = &self->f.state_slopes[e];
        for (size_t p = 0; slope->result == slope->argument && p < self->lanes; p++)
            stiff |= -slope->values[p] * now->left.of[p] > STIFF_TIME_CONSTANTS;
    }
    return stiff;
}

/* I - gamma h J = L U without pivoting: a poor pivot only fails the step. The diagonal is kept as
 * its reciprocal. */
static void factorise(const uni_sensitivities *self, const interval *now)
{
    const size_t n = self->states, lanes = self->lanes;
    EACH_VECTOR(p, lanes)
    {
        uni_unaligned *m = (uni_unaligned *)(self->factors + p * n * n);
        for (size_t i = 0; i < n; i++)
            for (size_t j = 0; j < n; j++)
                m[i * n + j] = uni_broadcast(i == j);
        for (size_t e = 0; e < self->f.state_slope_count; e++) {
            const uni_block_slope *slope = &self->f.state_slopes[e];
            m[slope->result * n + slope->argument] -=
                GAMMA * uni_load(now->h.of + p) * uni_load(slope->values + p);
        }
        for (size_t k = 0; k < n; k++) {
            m[k * n + k] = 1 / m[k * n + k];
            for (size_t i = k + 1; i < n; i++) {
                const uni_vector multiplier = m[i * n + k] *= m[k * n + k];
                for (size_t j = k + 1; j < n; j++)
                    m[i * n + j] -= multiplier * m[k * n + j];
            }
        }
    }
}

static void substitute(const uni_sensitivities *self, double *k)
{
    const size_t n = self->states, lanes = self->lanes, size = self->columns * lanes;
    EACH_VECTOR(p, lanes)
    {
        const uni_unaligned *m = (const uni_unaligned *)(self->factors + p * n * n);
        for (size_t i = 1; i < n; i++)
            for (size_t c = p; c < size; c += lanes) {
                uni_vector sum = uni_load(k + i * size + c);
                for (size_t j = 0; j < i; j++)
                    sum -= m[i * n + j] * uni_load(k + j * size + c);
                uni_store(k + i * size + c, sum);
            }
        for (size_t i = n; i-- > 0;)
            for (size_t c = p; c < size; c += lanes) {
                uni_vector sum = uni_load(k + i * size + c);
                for (size_t j = i + 1; j < n; j++)
                    sum -= m[i * n + j] * uni_load(k + j * size + c);
                uni_store(k + i * size + c, sum * m[i * n + i]);
            }
    }
}

static void make_implicit(const uni_sensitivities *self, size_t stage, double *k)
{
    const size_t size = self->states * self->columns * self->lanes;
    double *w = self->point;
    combine(self, 0, size, NULL, stage, couplings[stage], w);
    EACH_VECTOR(p, size) uni_add_to(k + p, uni_load(w + p) * (1 / GAMMA));
    substitute(self, k);
    EACH_VECTOR(p, size) uni_add_to(k + p, uni_load(w + p) * (-1 / GAMMA));
}

/* The stage that only the error estimate needs has no sensitivities. */
static uni_status take_extra_stage(uni_sensitivities *self, const interval *now, size_t stages,
                                   const double *row)
{
    const size_t lanes = self->lanes, size = self->columns * lanes;
    double node = 0, *k = self->stages + stages * self->states * size;
    for (size_t j = 0; j < stages; j++)
        node += row[j];
    for (size_t i = 0; i < self->states; i++)
        combine(self, i * size, lanes, self->y + i * size, stages, row, self->point + i * size);
    UNI_TRY(evaluate(self, now, self->point, node, UNI_RUN_VALUES));
    for (size_t i = 0; i < self->states; i++)
        EACH_VECTOR(p, lanes)
    uni_store(k + i * size + p,
              uni_load(now->h.of + p) * uni_load(self->f.function.results[i] + p));
    return UNI_OK;
}

/* The 2-norm of the errors over their tolerances, squared. */
static void estimate_error(const uni_sensitivities *self, interval *now,
                           const uni_adaptive_method *method)
{
    const size_t lanes = self->lanes, size = self->columns * lanes;
    const size_t stages = method->tableau->stages + (method->extra_stage != NULL);
    uni_lane_values error;
    EACH_VECTOR(p, lanes) uni_store(now->error.of + p, (uni_vector){0});
    for (size_t i = 0; i < self->states; i++) {
        combine(self, i * size, lanes, NULL, stages, method->error, error.of);
        EACH_VECTOR(p, lanes)
        {
            const uni_vector reach = uni_vector_abs(uni_load(self->y + i * size + p)) +
                                     uni_vector_abs(uni_load(self->point + i * size + p));
            const uni_vector ratio =
                uni_load(error.of + p) / (self->absolute[i] + self->relative[i] * reach);
            uni_add_to(now->error.of + p, ratio * ratio + 0 * reach);
        }
    }
}

/* Leaves the end of the step in `point`. */
static uni_status attempt(uni_sensitivities *self, interval *now, bool may_be_stiff)
{
    const size_t size = self->states * self->columns * self->lanes;
    UNI_TRY(evaluate(self, now, self->y, 0, UNI_RUN_SLOPES));
    self->stiff = self->stiff || (may_be_stiff && is_stiff(self, now));
    const uni_adaptive_method *method =
        self->stiff ? &w_method : uni_adaptive_method_find(explicit_methods[self->method]);
    const uni_tableau *tableau = method->tableau;
    if (self->stiff)
        factorise(self, now);
    for (size_t i = 0; i < tableau->stages; i++) {
        double *k = self->stages + i * size, node = 0;
        for (size_t j = 0; j < i; j++)
            node += tableau->a[i][j];
        if (i > 0) {
            combine(self, 0, size, self->y, i, tableau->a[i], self->point);
            UNI_TRY(evaluate(self, now, self->point, node, UNI_RUN_SLOPES));
        }
        chain(self, &self->f, i > 0 ? self->point : self->y, now->h.of, k);
        if (self->stiff)
            make_implicit(self, i, k);
    }
    if (method->extra_stage)
        UNI_TRY(take_extra_stage(self, now, tableau->stages, method->extra_stage));
    combine(self, 0, size, self->y, tableau->stages, tableau->b, self->point);
    estimate_error(self, now, method);
    return UNI_OK;
}

/* The last two steps are made equal. */
static void choose_steps(const uni_sensitivities *self, interval *now)
{
    EACH_VECTOR(p, self->lanes)
    {
        const uni_vector left = uni_load(now->left.of + p), step = uni_load(self->step.of + p);
        uni_store(now->h.of + p,
                  uni_select(step >= left, left, uni_select(2 * step > left, left / 2, step)));
    }
}

/* Whether the lane's step is taken. Its next one follows the fourth root of the error. */
static bool control(uni_sensitivities *self, interval *now, size_t p, size_t attempts)
{
    const double error = now->error.of[p], h = now->h.of[p];
    const bool passed = error <= 1 || (now->lanes[p].rough && isfinite(error));
    now->lanes[p].relapses += now->lanes[p].passed && !passed;
    now->lanes[p].passed = passed;
    now->lanes[p].rough |= now->lanes[p].relapses > MOST_RELAPSES &&
                           (size_t)now->lanes[p].relapses * ATTEMPTS_PER_RELAPSE > attempts;
    const double factor = SAFETY / sqrt(sqrt(sqrt(error)));
    double *step = &self->step.of[p];
    if (now->lanes[p].rough)
        *step = isfinite(error) ? now->lengths[p] / ROUGH_STEPS : 0;
    else if (!(factor >= 1 && factor * h < *step))
        *step = h * (factor > MOST_SHRINKING ? fmin(factor, MOST_GROWTH) : MOST_SHRINKING);
    return passed;
}

/* Whether every lane has crossed all that was left. */
static bool is_done(const uni_sensitivities *self, const interval *now)
{
    uni_vector unfinished = {0};
    EACH_VECTOR(p, self->lanes)
    unfinished += uni_select((uni_load(now->error.of + p) <= 1) &
                                 (uni_load(now->h.of + p) == uni_load(now->left.of + p)),
                             uni_broadcast(0), uni_broadcast(1));
    return uni_total(unfinished) == 0;
}

static void take_steps(uni_sensitivities *self, const uni_lane_values *taken)
{
    const size_t lanes = self->lanes, size = self->states * self->columns * lanes;
    EACH_VECTOR(p, lanes)
    {
        const uni_mask mask = uni_load(taken->of + p) > 0;
        for (size_t c = p; c < size; c += lanes)
            uni_store(self->y + c,
                      uni_select(mask, uni_load(self->point + c), uni_load(self->y + c)));
    }
}

static uni_status advance(uni_sensitivities *self, const double *t, const double *lengths,
                          bool *reached)
{
    interval now; /* not zeroed, as most calls take one step */
    now.t = t;
    now.lengths = lengths;
    EACH_VECTOR(p, self->lanes) uni_store(now.left.of + p, uni_load(lengths + p));
    *reached = true;
    for (size_t attempts = 0; attempts < self->most_attempts; attempts++) {
        choose_steps(self, &now);
        UNI_TRY(attempt(self, &now, attempts > 0));
        if (is_done(self, &now)) {
            double *end = self->point;
            self->point = self->y;
            self->y = end;
            return UNI_OK;
        }
        if (attempts == 0)
            memset(now.lanes, 0, sizeof now.lanes);
        if (!self->stiff && self->method + 1 < UNI_COUNT(explicit_methods)) {
            self->method++;
            continue;
        }
        uni_lane_values taken = {0};
        bool going = false, stalled = false;
        for (size_t p = 0; p < self->lanes; p++) {
            if (now.left.of[p] > 0 && control(self, &now, p, attempts))
                now.left.of[p] -= taken.of[p] = now.h.of[p];
            going |= now.left.of[p] > 0;
            stalled |= now.left.of[p] > 0 && self->step.of[p] < LEAST_SHARE * lengths[p];
        }
        take_steps(self, &taken);
        if (!going)
            return UNI_OK;
        if (stalled)
            break;
    }
    *reached = false;
    return UNI_OK;
}

const uni_sensitivity_kernels UNI_PER_ISA(uni_sensitivity) = {advance, chain};
