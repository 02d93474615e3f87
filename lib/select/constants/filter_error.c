/* The noise and the constants are fitted in turn. A variance for each state's disturbance and for
 * each output's noise maximises the likelihood. Then the filter's gains are held while the
 * constants minimise the innovations. Those gains depend on the past alone, so the estimates are
 * consistent if the innovations are white.
 *
 * The fit is then repeated together with an autoregression that whitens them. That is right
 * for coloured noise, but wrong for errors of the equations, whose fastest part it would stress. So
 * it is kept only if it passes Sargan's test. */
#include "select/constants/filter_error.h"

#include "select/constants/autoregression.h"

enum {
    LANES = UNI_LANE_GROUP,
    SHORTEST_STRETCH = 256,
    TUNING_ROWS = 512, /* of each stretch */
    TUNING_BLOCKS = 4,
    RETRY_ROWS = 32, /* after so many, an explicit method is tried again */
    MOST_ROUNDS = 5,
    MOST_TRIALS = 30,
    MOST_SWEEPS = 40,
    LEAST_ORDER = 6
};

/* Variances are searched for by their decimal logarithms, in squared scales. */
static const double LEAST_LEVEL = -14, FIRST_STRIDE = 2, LAST_STRIDE = 0.25;
static const double LEAST_GAIN = 0.5, NEGLIGIBLE = 1e-2, SETTLED = 0.5,
                    DEPENDENT = 20; /* in chi-squared */

typedef enum pass_kind {
    TUNING,   /* the likelihood, on a part of the log */
    ADAPTING, /* the gains, and the errors */
    HOLDING   /* the errors, under the gains that are kept */
} pass_kind;

typedef struct filter {
    uni_shooting *shooting;
    const uni_constants_problem *problem;
    uni_walk walk;
    uni_errors *errors;
    size_t count;
    uni_stretch *stretches;
    size_t *first_segments;
    size_t *places; /* rows x outputs: among the errors; SIZE_MAX for a value that is not used */

    double *levels,
        *variances; /* of each state's disturbance in a usual step, then each output's noise */
    double *gains;  /* for each output and row: the states' gains, then the error's weight */
    size_t *orders; /* of each output's autoregression */

    double *values, *slopes; /* of the unknowns, and theirs in z */
    double *covariances;     /* states x states x LANES */
    double *outputs, *correction, *error, *product, *gain;
    double squares, logarithms, used, *raw_squares;
} filter;

static void cut_stretches(filter *self)
{
    const uni_shooting *shooting = self->shooting;
    const size_t rows = uni_max(SHORTEST_STRETCH, uni_divide_up(self->problem->rows, LANES));
    for (size_t s = 0; s < shooting->count; s++) {
        uni_stretch *last = self->stretches + self->count - (self->count > 0);
        if (uni_shooting_begins_piece(shooting, s) ||
            (last->end - last->first >= rows && last->piece->end - last->end >= rows / 2)) {
            self->first_segments[self->count] = s;
            self->stretches[self->count++] = shooting->segments[s];
        } else {
            last->end = shooting->segments[s].end;
        }
    }
}

static uni_status prepare(filter *self, uni_pool *pool)
{
    const uni_constants_problem *problem = self->problem;
    const size_t n = problem->states, m = problem->outputs, p = problem->unknown_count;
    UNI_TRY(uni_walk_init(&self->walk, pool, problem, LANES));
    self->stretches = UNI_TAKE(pool, uni_stretch, self->shooting->count);
    self->first_segments = UNI_TAKE(pool, size_t, self->shooting->count);
    self->places = UNI_TAKE(pool, size_t, (problem->rows * m));
    self->levels = UNI_TAKE(pool, double, n + m);
    self->variances = UNI_TAKE(pool, double, n + m);
    self->gains = UNI_TAKE(pool, double, (problem->rows * m * (n + 1)));
    self->orders = UNI_TAKE(pool, size_t, m);
    self->values = UNI_TAKE(pool, double, p);
    self->slopes = UNI_TAKE(pool, double, p);
    self->covariances = UNI_TAKE(pool, double, (n * n * LANES));
    self->outputs = UNI_TAKE(pool, double, (m * (1 + n + p) * LANES));
    self->correction = UNI_TAKE(pool, double, (n * (1 + p)));
    self->error = UNI_TAKE(pool, double, 1 + p);
    self->product = UNI_TAKE(pool, double, (n * n));
    self->gain = UNI_TAKE(pool, double, n + 1);
    self->raw_squares = UNI_TAKE(pool, double, m);
    UNI_TRY(pool->status);
    cut_stretches(self);
    const uni_sensitivities *shot = &self->shooting->walk.path;
    uni_copy(n, shot->absolute, self->walk.path.absolute);
    uni_copy(n, shot->relative, self->walk.path.relative);
    self->walk.patience = self->shooting->walk.patience;

    uni_shooting_errors(self->shooting, self->errors);
    self->errors->fitted_states = 0;
    memset(self->places, 0xff, problem->rows * m * sizeof *self->places);
    for (size_t k = 0; k < m; k++) {
        const size_t count = self->errors->counts[k];
        const double *e = uni_errors_column(self->errors, k, 0);
        double squares = 0;
        for (size_t i = 0; i < count; i++) {
            self->places[k * problem->rows + self->errors->rows[k * problem->rows + i]] = i;
            squares += i > 0 ? pow(e[i] - e[i - 1], 2) / (2 * (double)count) : 0;
        }
        self->levels[n + k] = fmax(log10(squares), LEAST_LEVEL);
    }
    uni_fill(n, self->levels[n], self->levels);
    return UNI_OK;
}

/* The filter */

static size_t column_of(const filter *self, size_t c)
{
    return c > 0 ? self->problem->states + c : 0;
}

/* Writes the gain of one output, with 1 / the standard deviation of its innovation after it. */
static void update_covariance(const filter *self, size_t lane, size_t k, const double *c,
                              double *gain)
{
    const size_t n = self->problem->states;
    double *p = self->covariances + lane * n * n, variance = self->variances[n + k];
    for (size_t i = 0; i < n; i++) {
        gain[i] = 0;
        for (size_t j = 0; j < n; j++)
            gain[i] += p[i * n + j] * c[j * LANES];
        variance += c[i * LANES] * gain[i];
    }
    variance = fmax(variance, self->variances[n + k]);
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            p[i * n + j] -= gain[i] * gain[j] / variance;
    for (size_t i = 0; i < n; i++)
        gain[i] /= variance;
    gain[n] = 1 / sqrt(variance);
}

/* The outputs of a row are taken one at a time. */
static void correct(filter *self, pass_kind kind, size_t lane)
{
    const uni_constants_problem *problem = self->problem;
    const size_t n = problem->states, width = kind == TUNING ? 1 : 1 + problem->unknown_count;
    uni_fill(n * width, 0, self->correction);
    for (size_t k = 0; k < problem->outputs; k++) {
        const size_t at = k * problem->rows + self->walk.rows[lane], place = self->places[at];
        if (place == SIZE_MAX)
            continue;
        const double *output = self->outputs + k * self->walk.path.columns * LANES + lane;
        double *gain = kind == TUNING ? self->gain : self->gains + at * (n + 1), *e = self->error;
        if (kind != HOLDING)
            update_covariance(self, lane, k, output + LANES, gain);
        for (size_t c = 0; c < width; c++) {
            double *correction = self->correction + c * n;
            e[c] = output[column_of(self, c) * LANES] - (c == 0 ? problem->measured[at] : 0);
            for (size_t i = 0; i < n; i++)
                e[c] += output[(1 + i) * LANES] * correction[i];
            for (size_t i = 0; i < n; i++)
                correction[i] -= gain[i] * e[c];
            if (kind != TUNING)
                uni_errors_column(self->errors, k, c)[place] =
                    gain[n] * e[c] * (c > 0 ? self->slopes[c - 1] : 1);
        }
        self->squares += pow(gain[n] * e[0], 2);
        self->logarithms -= kind == TUNING ? 2 * log(gain[n]) : 0;
        self->raw_squares[k] += self->walk.offset >= n ? e[0] * e[0] : 0; /* once it has a state */
        self->used++;
    }
    for (size_t i = 0; i < n; i++) {
        const double before = uni_walk_state(&self->walk, i, 0)[lane];
        for (size_t c = 0; c < width; c++)
            uni_walk_state(&self->walk, i, column_of(self, c))[lane] += self->correction[c * n + i];
        if (self->shooting->positive[i] && before + self->correction[i] < 0)
            uni_walk_state(&self->walk, i, 0)[lane] = before / 2;
    }
}

/* P <- A P A' + Q */
static void predict_covariance(const filter *self, size_t lane, double steps)
{
    const size_t n = self->problem->states;
    double *p = self->covariances + lane * n * n;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            double sum = 0;
            for (size_t l = 0; l < n; l++)
                sum += uni_walk_state(&self->walk, i, 1 + l)[lane] * p[l * n + j];
            self->product[i * n + j] = sum;
        }
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j <= i; j++) {
            double sum = i == j ? steps * self->variances[i] : 0;
            for (size_t l = 0; l < n; l++)
                sum += self->product[i * n + l] * uni_walk_state(&self->walk, j, 1 + l)[lane];
            p[i * n + j] = p[j * n + i] = sum;
        }
}

/* A stretch begins at its node, which is known only to within the scales unless it is given. */
static size_t begin_block(filter *self, size_t first, size_t count)
{
    const uni_shooting *shooting = self->shooting;
    const size_t n = self->problem->states;
    size_t rows = 0;
    uni_walk_begin(&self->walk, count, self->stretches + first);
    uni_fill(n * n * LANES, 0, self->covariances);
    for (size_t lane = 0; lane < LANES; lane++) {
        const uni_stretch *stretch = self->walk.stretches[lane];
        const size_t segment = self->first_segments[stretch - self->stretches];
        rows = uni_max(rows, stretch->end - stretch->first);
        for (size_t i = 0; i < n; i++) {
            const uni_range start = uni_start_of(self->problem, stretch->piece, i);
            const bool given = stretch->first == stretch->piece->first && start.low == start.high;
            uni_walk_state(&self->walk, i, 0)[lane] = shooting->nodes[segment * n + i];
            self->covariances[(lane * n + i) * n + i] = given ? 0 : pow(shooting->scales[i], 2);
        }
    }
    return rows;
}

/* A lane without a stretch of its own stands still, so that it cannot diverge. */
static uni_status filter_row(filter *self, pass_kind kind, size_t count, bool *finite)
{
    uni_walk *walk = &self->walk;
    const size_t n = self->problem->states;
    double steps[LANES];
    UNI_TRY(uni_walk_measure(walk, self->outputs));
    for (size_t lane = 0; lane < LANES; lane++) {
        if (lane >= count)
            walk->left.of[lane] = 0;
        else if (walk->stretches[lane]->first + walk->offset == walk->rows[lane])
            correct(self, kind, lane);
        steps[lane] = walk->left.of[lane] / self->problem->usual_step;
    }
    walk->path.stiff &= walk->offset % RETRY_ROWS != 0;
    UNI_TRY(uni_walk_step(walk, finite));
    for (size_t lane = 0; kind != HOLDING && lane < count; lane++)
        predict_covariance(self, lane, steps[lane]);
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            uni_fill(LANES, i == j, uni_walk_state(walk, i, 1 + j));
    return UNI_OK;
}

static uni_status run_filter(filter *self, pass_kind kind, const double *z, bool *finite)
{
    const uni_constants_problem *problem = self->problem;
    const size_t n = problem->states;
    for (size_t j = 0; j < problem->unknown_count; j++) {
        self->values[j] = uni_unknown_value(&problem->unknowns[j], z[j]);
        self->slopes[j] = uni_unknown_slope(&problem->unknowns[j], z[j]);
    }
    for (size_t i = 0; i < n + problem->outputs; i++)
        self->variances[i] = pow(10, self->levels[i]) *
                             pow(i < n ? self->shooting->scales[i] : problem->spreads[i - n], 2);
    self->squares = self->logarithms = self->used = 0;
    uni_fill(problem->outputs, 0, self->raw_squares);
    self->shooting->passes += kind != TUNING;
    *finite = uni_walk_set_unknowns(&self->walk, self->values);
    const size_t end =
        kind == TUNING ? uni_min(self->count, (size_t)TUNING_BLOCKS * LANES) : self->count;
    for (size_t first = 0; *finite && first < end; first += LANES) {
        const size_t count = uni_min(LANES, end - first), rows = begin_block(self, first, count);
        for (size_t r = 0; *finite && r < (kind == TUNING ? uni_min(rows, TUNING_ROWS) : rows); r++)
            UNI_TRY(filter_row(self, kind, count, finite));
    }
    *finite &= isfinite(self->squares) != 0;
    uni_session *session = self->shooting->session;
    return uni_session_report(session, session->fraction, session->error);
}

/* The noise */

/* -2 log likelihood */
static uni_status deviance(filter *self, double *value)
{
    bool finite = false;
    UNI_TRY(run_filter(self, TUNING, self->shooting->z, &finite));
    *value = finite ? self->squares + self->logarithms : INFINITY;
    return UNI_OK;
}

/* Moves one level or, past the last, all of them, for as long as that gains. */
static uni_status search_along(filter *self, size_t which, double stride, double *best, bool *moved)
{
    const size_t count = self->problem->states + self->problem->outputs;
    const size_t first = which < count ? which : 0, end = which < count ? which + 1 : count;
    for (size_t failures = 0, gains = 0; failures < (gains > 0 ? 1 : 2);) {
        bool inside = true;
        for (size_t i = first; i < end; i++) {
            self->levels[i] += stride;
            inside &= stride > 0 ? self->levels[i] <= 1 : self->levels[i] >= LEAST_LEVEL;
        }
        double value = INFINITY;
        if (inside && !uni_shooting_is_interrupted(self->shooting))
            UNI_TRY(deviance(self, &value));
        if (value < *best - LEAST_GAIN) {
            *best = value;
            *moved = ++gains > 0;
            continue;
        }
        for (size_t i = first; i < end; i++)
            self->levels[i] -= stride;
        stride = -stride;
        failures++;
    }
    return UNI_OK;
}

/* A compass search. */
static uni_status tune(filter *self, double stride)
{
    const size_t count = self->problem->states + self->problem->outputs;
    double best = INFINITY;
    UNI_TRY(deviance(self, &best));
    for (size_t sweep = 0; sweep < MOST_SWEEPS && stride >= LAST_STRIDE; sweep++) {
        bool moved = false;
        for (size_t which = 0; which <= count; which++)
            UNI_TRY(search_along(self, which, stride, &best, &moved));
        stride /= moved ? 1 : 2;
    }
    return UNI_OK;
}

/* An autoregression of a low order also stands for the uncertainty of the gains. */
static void choose_orders(const filter *self, bool coloured)
{
    for (size_t k = 0; k < self->errors->outputs; k++) {
        const size_t count = self->errors->counts[k],
                     lags = coloured ? uni_noise_order_limit(count) : 0;
        const double *e = uni_errors_column(self->errors, k, 0);
        double covariances[UNI_MOST_NOISE_ORDER + 1] = {0};
        uni_add_covariances(count, e, e, lags, covariances);
        self->orders[k] =
            uni_fit_autoregression(covariances, count, uni_min(lags, LEAST_ORDER), lags).order;
    }
}

/* True noise, once whitened, is also independent of the slopes as they were. It spoils the errors.
 */
static bool colours_are_noise(const filter *self)
{
    const uni_errors *errors = self->errors;
    bool independent = true;
    for (size_t k = 0; k < errors->outputs; k++) {
        const size_t count = errors->counts[k];
        double *e = uni_errors_column(errors, k, 0);
        uni_whiten_jointly(self->orders[k], count, e, 0, 0);
        const double variance = uni_dot(count, e, e) / (double)count;
        for (size_t c = 1; c <= errors->unknowns; c++) {
            const double *slopes = uni_errors_column(errors, k, c);
            independent &= pow(uni_dot(count, slopes, e), 2) <=
                           DEPENDENT * variance * uni_dot(count, slopes, slopes);
        }
    }
    return independent;
}

/* Returns the cost. */
static double whiten(const filter *self)
{
    const uni_errors *errors = self->errors;
    double cost = 0;
    for (size_t k = 0; k < errors->outputs; k++) {
        uni_whiten_jointly(self->orders[k], errors->counts[k], uni_errors_column(errors, k, 0),
                           errors->unknowns, errors->capacity);
        cost += uni_dot(errors->counts[k], uni_errors_column(errors, k, 0),
                        uni_errors_column(errors, k, 0));
    }
    return cost;
}

/* The constants */

static uni_status cost_at(void *context, const double *z, double bar, double *cost)
{
    filter *self = context;
    bool finite = false;
    (void)bar;
    if (!uni_shooting_is_interrupted(self->shooting))
        UNI_TRY(run_filter(self, HOLDING, z, &finite));
    *cost = finite ? whiten(self) : INFINITY;
    return UNI_OK;
}

static bool accept(void *context, double *matrix, double *gradient)
{
    const filter *self = context;
    uni_errors_sum(self->errors, matrix, gradient);
    return true;
}

/* Leaves the errors of its last gains, not whitened. */
static uni_status fit_in_turn(filter *self, bool coloured, bool *found)
{
    uni_shooting *shooting = self->shooting;
    const uni_bounded_objective objective = {self, cost_at, accept};
    bool settled = false;
    for (size_t round = 0;; round++) {
        if (!settled)
            UNI_TRY(tune(self, round == 0 && !coloured ? FIRST_STRIDE : 2 * LAST_STRIDE));
        UNI_TRY(run_filter(self, ADAPTING, shooting->z, found));
        if (!*found || settled)
            return UNI_OK;
        choose_orders(self, coloured);
        const double before = whiten(self), unit = before / self->used;
        double cost = before;
        UNI_TRY(uni_minimise_bounded(&shooting->solver, &objective, NEGLIGIBLE / self->used,
                                     MOST_TRIALS, shooting->z, &cost));
        settled = before - cost < SETTLED * unit || round + 1 == MOST_ROUNDS;
    }
}

static uni_status try_colours(filter *self, uni_pool *pool, bool *found)
{
    const size_t p = self->problem->unknown_count,
                 levels = self->problem->states + self->problem->outputs;
    const double *plain_z = UNI_COPY(pool, double, self->shooting->z, p);
    const double *plain_levels = UNI_COPY(pool, double, self->levels, levels);
    UNI_TRY(pool->status);
    UNI_TRY(fit_in_turn(self, true, found));
    if (!*found || !colours_are_noise(self)) {
        uni_copy(p, plain_z, self->shooting->z);
        uni_copy(levels, plain_levels, self->levels);
        choose_orders(self, false);
    }
    return run_filter(self, ADAPTING, self->shooting->z, found);
}

uni_status uni_fit_prediction_errors(uni_shooting *shooting, uni_errors *errors, double *rmse,
                                     bool *found)
{
    UNI_SCOPED_POOL(pool);
    filter self = {.shooting = shooting, .problem = shooting->problem, .errors = errors};
    UNI_TRY(prepare(&self, &pool));
    UNI_TRY(fit_in_turn(&self, false, found));
    if (*found)
        UNI_TRY(try_colours(&self, &pool, found));
    if (*found)
        whiten(&self);
    for (size_t k = 0; k < errors->outputs; k++)
        rmse[k] = sqrt(self.raw_squares[k] / (double)errors->counts[k]);
    return UNI_OK;
}
