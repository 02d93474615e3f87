/* Learning what the equations lack, by stepwise regression through the equations themselves.
 *
 * A term's coefficient is one more unknown constant. At each step all terms on offer are added with
 * a coefficient of zero, so that one pass gives the fall that each would bring (Rao's score test).
 * The best few are fitted, and the best of those is taken. A quarter of the log is held out all the
 * while, and its errors choose how many terms to keep and which to drop again. */
#include "select/constants/estimates.h"
#include "select/constants/terms.h"

enum {
    MOST_TERMS = 24,
    USUAL_TERMS = 8,
    USUAL_UNITS = 16,
    FITTED_PER_STEP = 3,
    PATIENCE = 3, /* steps that do not help on the held-out rows */
    BLOCKS = 16,  /* of the log; every fourth is held out */
    FEWEST_INDEPENDENT = 8
};

/* In chi-squared: what a term must gain on the fitted rows, which the best of a hundred seldom does
 * by chance, and on the held-out ones. */
static const double SIGNIFICANT = 12, PRICE_OF_A_TERM = 4;

static const double COST_OF_JOINING = 3, NEAR = 0.05; /* a factor; a share of the variance */
static const double PER_DEGREE = 0.98; /* of a score, so that the simpler of two like terms leads */
static const double DEPENDENT = 1e-9;  /* the share of a term that is new */
static const double LEAST_ERROR = 1e-6; /* in spreads: the integration's */

typedef struct candidate {
    size_t count;
    uni_remainder_term terms[MOST_TERMS];
    uni_system *system;
    uni_estimation *fit;
    double held_out, held_count; /* the mean square there, in spreads, and of how many values */
    double correlation;          /* of neighbouring errors there */
} candidate;

typedef struct selection {
    uni_pool pool;
    uni_session *session;
    uni_estimation *base;
    bool *chosen;   /* of each state: it may get terms */
    double *values; /* of the system's own constants */
    uni_random random;
    size_t length;
    candidate path[MOST_TERMS + 1]; /* each has the terms of the one before */
} selection;

static void clear(candidate *self)
{
    uni_estimation_free(UNI_MOVE(self->fit));
    uni_system_free(UNI_MOVE(self->system));
}

static void replace(candidate *self, candidate *other)
{
    clear(self);
    *self = *other;
    *other = (candidate){0};
}

static void release(selection *self)
{
    for (size_t i = 0; i < UNI_COUNT(self->path); i++)
        clear(&self->path[i]);
    uni_estimation_free(self->base);
    uni_pool_free(&self->pool);
}

#define SCOPED_CANDIDATE(name) __attribute__((cleanup(clear))) candidate name = {0}

/* Fitting */

static bool is_held_out(const uni_constants_problem *problem, size_t row)
{
    return row * BLOCKS / problem->rows % 4 == 2;
}

/* Reads the values of a fit into `values` and the coefficients of its terms. */
static void read_values(selection *self, const uni_estimation *fit, const double *z,
                        uni_remainder_term *terms)
{
    const size_t own = self->base->problem.unknown_count;
    for (size_t j = 0; j < fit->problem.unknown_count; j++)
        *(j < own ? &self->values[j] : &terms[j - own].coefficient) =
            uni_unknown_value(&fit->problem.unknowns[j], z[j]);
}

static uni_status prepare(selection *self, candidate *made, size_t count,
                          const uni_remainder_term *terms, bool holding_out)
{
    const uni_constants_problem *problem = &self->base->problem;
    UNI_TRY(uni_add_terms(&made->system, problem, self->values, count, terms));
    UNI_TRY(uni_estimation_create(&made->fit, made->system, problem->data, self->session,
                                  problem->bridges));
    uni_shooting *shooting = &made->fit->shooting;
    for (size_t i = 0; holding_out && i < problem->rows * problem->outputs; i++)
        shooting->left_out[i] =
            self->base->shooting.left_out[i] || is_held_out(problem, i % problem->rows);
    uni_shooting_weigh(shooting);
    return UNI_OK;
}

static void judge(const selection *self, candidate *made)
{
    const uni_constants_problem *problem = &self->base->problem;
    double *e = made->fit->noise.residuals, squares = 0, products = 0, count = 0;
    for (size_t k = 0; k < problem->outputs; k++) {
        uni_shooting_residuals(&made->fit->shooting, k, e);
        double before = 0;
        for (size_t row = 0; row < problem->rows; row++) {
            if (!is_held_out(problem, row) || isnan(e[row]) ||
                self->base->shooting.left_out[k * problem->rows + row])
                continue;
            const double error = e[row] / problem->spreads[k];
            squares += error * error;
            products += error * before;
            before = error;
            count++;
        }
    }
    made->held_count = count;
    made->held_out = squares / count + LEAST_ERROR * LEAST_ERROR;
    made->correlation = squares > 0 ? fmax(products / squares, 0) : 0;
}

/* From the values that were read last. Its held-out error is infinite if there is no fit. */
static uni_status fit_terms(selection *self, candidate *made, const uni_estimation *from)
{
    UNI_TRY(prepare(self, made, made->count, made->terms, true));
    UNI_TRY(uni_search_from(made->fit, from));
    made->held_out = INFINITY;
    if (isfinite(made->fit->best.cost))
        judge(self, made);
    return UNI_OK;
}

/* Whether its free run is near the log, and hardly worse than its loose fit. A free run shows a
 * small term far more clearly, but a large one only in a garbled form. */
static bool is_joined(const uni_estimation *fit)
{
    return fit->best.follows && fit->best.cost < COST_OF_JOINING * fit->best.loose_cost &&
           fit->best.cost < NEAR * (double)fit->shooting.used;
}

/* The chi-squared by which one fit is the better on the fitted rows. */
static double gain_over(const uni_estimation *fit, const uni_estimation *other)
{
    const double used = (double)fit->shooting.used, floor = used * LEAST_ERROR * LEAST_ERROR;
    if (isinf(fit->best.cost))
        return -INFINITY;
    return used * log(is_joined(fit) && is_joined(other)
                          ? (other->best.cost + floor) / (fit->best.cost + floor)
                          : (other->best.loose_cost + floor) / (fit->best.loose_cost + floor));
}

/* Screening */

typedef struct shortlist {
    uni_remainder_term terms[FITTED_PER_STEP];
    double scores[FITTED_PER_STEP];
    uni_remainder_term pair[2]; /* the best two together, which may each be of no use alone */
    double pair_score;
} shortlist;

static void consider(shortlist *list, uni_remainder_term term, double score)
{
    size_t place = FITTED_PER_STEP;
    for (; place > 0 && score > list->scores[place - 1]; place--)
        if (place < FITTED_PER_STEP) {
            list->terms[place] = list->terms[place - 1];
            list->scores[place] = list->scores[place - 1];
        }
    if (place < FITTED_PER_STEP) {
        list->terms[place] = term;
        list->scores[place] = score;
    }
}

static void consider_pairs(shortlist *list, const uni_shooting *shooting, const double *diagonal,
                           size_t count, const uni_remainder_term *terms)
{
    const size_t ld = shooting->ld, first = shooting->columns - count;
    const double *v = shooting->quadratic;
    for (size_t a = first; a < shooting->columns; a++)
        for (size_t b = first; v[a * (ld + 1)] > DEPENDENT * diagonal[a] && b < a; b++) {
            const double factor = v[a * ld + b] / v[a * (ld + 1)], slope = v[b] - factor * v[a];
            const double curvature = v[b * (ld + 1)] - factor * v[a * ld + b];
            const double score =
                (v[a] * v[a] / v[a * (ld + 1)] + slope * slope / curvature) *
                pow(PER_DEGREE, (double)(terms[a - first].degree + terms[b - first].degree));
            if (curvature > DEPENDENT * diagonal[b] && score > list->pair_score) {
                list->pair[0] = terms[b - first];
                list->pair[1] = terms[a - first];
                list->pair_score = score;
            }
        }
}

/* Eliminates the unknowns before the last `count` from the quadratic, and scores each of those. */
static void score_terms(shortlist *list, uni_shooting *shooting, size_t count,
                        const uni_remainder_term *terms)
{
    const size_t ld = shooting->ld, columns = shooting->columns, first = columns - count;
    double *v = shooting->quadratic, *diagonal = shooting->change;
    for (size_t c = 0; c < columns; c++)
        diagonal[c] = v[c * (ld + 1)];
    for (size_t k = 1 + shooting->problem->states; k < first; k++)
        for (size_t a = 0; v[k * (ld + 1)] > DEPENDENT * diagonal[k] && a < columns; a++) {
            const double factor = a == k ? 0 : v[a * ld + k] / v[k * (ld + 1)];
            for (size_t b = 0; b < columns; b++)
                v[a * ld + b] -= factor * v[k * ld + b];
        }
    for (size_t c = first; c < columns; c++)
        if (v[c * (ld + 1)] > DEPENDENT * diagonal[c])
            consider(list, terms[c - first],
                     v[c] * v[c] / v[c * (ld + 1)] *
                         pow(PER_DEGREE, (double)terms[c - first].degree));
    consider_pairs(list, shooting, diagonal, count, terms);
}

static uni_status screen(selection *self, const candidate *from, size_t state, shortlist *list)
{
    const uni_local_fit *best = &from->fit->best;
    uni_remainder_term terms[MOST_TERMS + UNI_MOST_OFFERED_TERMS];
    size_t offered = 0;
    memcpy(terms, from->terms, from->count * sizeof *terms);
    read_values(self, from->fit, is_joined(from->fit) ? best->z : best->loose_z, terms);
    UNI_TRY(uni_offer_terms(terms + from->count, &offered, &self->pool, self->base, state,
                            &self->random));
    SCOPED_CANDIDATE(all);
    UNI_TRY(prepare(self, &all, from->count + offered, terms, true));
    bool finite = false;
    UNI_TRY(uni_linearise_like(all.fit, from->fit, !is_joined(from->fit), &finite));
    if (finite)
        score_terms(list, &all.fit->shooting, offered, terms + from->count);
    return UNI_OK;
}

static uni_status try_terms(selection *self, size_t count, const uni_remainder_term *terms)
{
    candidate *from = &self->path[self->length - 1], *best = from + 1;
    SCOPED_CANDIDATE(tried);
    memcpy(tried.terms, from->terms, sizeof tried.terms);
    memcpy(tried.terms + from->count, terms, count * sizeof *terms);
    tried.count = from->count + count;
    UNI_TRY(fit_terms(self, &tried, from->fit));
    const double so_far = best->fit ? gain_over(best->fit, from->fit) : 0;
    const double needed = count > 1   ? 2 * fmax(so_far, SIGNIFICANT)
                          : best->fit ? so_far + 1
                                      : SIGNIFICANT;
    if (gain_over(tried.fit, from->fit) > needed &&
        (!best->fit || gain_over(tried.fit, best->fit) > 0))
        replace(best, &tried);
    return UNI_OK;
}

/* Leaves the path as it is unless a term is significant. */
static uni_status add_best_term(selection *self, size_t most)
{
    candidate *from = &self->path[self->length - 1];
    shortlist list = {0};
    for (size_t i = 0; i < self->base->problem.states; i++)
        if (self->chosen[i] && !uni_shooting_is_interrupted(&self->base->shooting))
            UNI_TRY(screen(self, from, i, &list));
    read_values(self, from->fit, from->fit->best.loose_z, from->terms);
    for (size_t k = 0; k < FITTED_PER_STEP && list.scores[k] > 0; k++)
        UNI_TRY(try_terms(self, 1, &list.terms[k]));
    if (list.pair_score > 2 * list.scores[0] && from->count + 2 <= most)
        UNI_TRY(try_terms(self, 2, list.pair));
    self->length += from[1].fit != NULL;
    return UNI_OK;
}

/* Choosing */

/* Correlated errors count as fewer independent ones: those of the fit that leaves the least. */
static double independent_errors(const selection *self)
{
    const candidate *least = self->path;
    for (const candidate *other = self->path; other < self->path + self->length; other++)
        least = other->held_out < least->held_out ? other : least;
    return fmax(least->held_count * (1 - least->correlation) / (1 + least->correlation),
                FEWEST_INDEPENDENT);
}

static double penalised(const selection *self, const candidate *fit)
{
    return independent_errors(self) * log(fit->held_out) + PRICE_OF_A_TERM * (double)fit->count;
}

static size_t best_on_path(const selection *self)
{
    size_t best = 0;
    for (size_t k = 1; k < self->length; k++)
        best = penalised(self, &self->path[k]) < penalised(self, &self->path[best]) ? k : best;
    return best;
}

static uni_status drop_terms(selection *self, candidate *kept)
{
    for (size_t k = 0; kept->count > 1 && k < kept->count;) {
        SCOPED_CANDIDATE(tried);
        read_values(self, kept->fit, kept->fit->best.loose_z, kept->terms);
        for (size_t j = 0; j < kept->count; j++)
            if (j != k)
                tried.terms[tried.count++] = kept->terms[j];
        UNI_TRY(fit_terms(self, &tried, kept->fit));
        const bool better = penalised(self, &tried) < penalised(self, kept);
        if (better)
            replace(kept, &tried);
        k = better ? 0 : k + 1;
    }
    return UNI_OK;
}

static uni_status select_terms(selection *self, candidate **kept)
{
    const uni_architecture *architecture = &self->session->options->fixed.architecture;
    const size_t most = architecture->layers > 0 ? uni_min(architecture->widths[0], MOST_TERMS)
                        : architecture->family == UNI_FAMILY_MLP ? USUAL_UNITS
                                                                 : USUAL_TERMS;
    *kept = self->path;
    read_values(self, self->base, self->base->best.loose_z, NULL);
    UNI_TRY(fit_terms(self, &self->path[self->length++], self->base));
    if (!isfinite(self->path->held_out))
        return UNI_OK;
    for (size_t before = 0, least = 0; before < self->length &&
                                       self->path[self->length - 1].count < most &&
                                       self->length <= least + 1 + PATIENCE;) {
        before = self->length;
        UNI_TRY(add_best_term(self, most));
        least = self->path[self->length - 1].held_out < self->path[least].held_out
                    ? self->length - 1
                    : least;
    }
    candidate *best = self->path + best_on_path(self);
    const double worth = independent_errors(self) / best->held_count; /* of one error */
    if (worth * gain_over(best->fit, self->path->fit) > SIGNIFICANT)
        *kept = best;
    return drop_terms(self, *kept);
}

/* On all rows. */
static uni_status conclude(uni_estimates **estimates, selection *self, candidate *kept)
{
    SCOPED_CANDIDATE(whole);
    if (kept->count > 0) {
        read_values(self, kept->fit, kept->fit->best.loose_z, kept->terms);
        UNI_TRY(prepare(self, &whole, kept->count, kept->terms, false));
        UNI_TRY(uni_search_from(whole.fit, kept->fit));
        whole.fit->starts = self->base->starts;
        whole.fit->agreeing = self->base->agreeing;
    }
    const size_t count = whole.fit && isfinite(whole.fit->best.cost) ? kept->count : 0;
    UNI_OWNED(uni_estimates) made = NULL;
    UNI_TRY(uni_conclude(&made, count > 0 ? whole.fit : self->base));
    for (size_t i = 0; i < self->base->problem.states; i++)
        UNI_TRY(uni_print_terms(&made->remainders[i], &made->pool, i, count, kept->terms,
                                made->values + made->count - count));

    made->figures[UNI_ESTIMATES_HELD_OUT_WITHOUT] = sqrt(self->path->held_out);
    made->figures[UNI_ESTIMATES_HELD_OUT_WITH] = sqrt(kept->held_out);
    if (count == 0)
        uni_text_append(&made->notices,
                        "no remainder helps on the held-out rows, so none was added\n");
    UNI_TRY(made->notices.status);
    *estimates = UNI_MOVE(made);
    return UNI_OK;
}

static uni_status estimate(uni_estimates **estimates, uni_session *session,
                           const uni_system *system, const uni_data *data, size_t count,
                           const char *const *states)
{
    const uni_architecture *architecture = &session->options->fixed.architecture;
    const uni_family family = architecture->family;
    UNI_REQUIRE(family == UNI_FAMILY_AUTO || family == UNI_FAMILY_POLYNOMIAL ||
                    family == UNI_FAMILY_LINEAR || family == UNI_FAMILY_MLP,
                "a remainder is 'polynomial', 'linear' or 'mlp', and not '%s'",
                uni_family_name(family));
    UNI_REQUIRE(
        architecture->layers <= 1 && architecture->filters == 0 &&
            (!architecture->activation_given || architecture->activation == UNI_ACTIVATION_TANH),
        "the perceptron of a remainder has one layer of tanh units");
    const size_t n = system->signals.outputs;
    __attribute__((cleanup(release))) selection self = {
        .session = session, .random = uni_random_stream(session->options->seed, UNI_MAX_COUNT)};
    self.chosen = UNI_TAKE(&self.pool, bool, n);
    self.values = UNI_TAKE(&self.pool, double, system->signals.inputs);
    UNI_TRY(self.pool.status);
    memset(self.chosen, count == 0, n);
    for (size_t k = 0, state = 0; k < count; k++) {
        UNI_REQUIRE(states[k], "name %zu is NULL", k);
        if (uni_find_measured(&system->signals, NULL, states[k], &state) != UNI_OK)
            return UNI_FAIL(UNI_ERR_ARGUMENT,
                            "'%s' is no state, so it has no derivative to add a remainder to",
                            states[k]);
        self.chosen[state] = true;
    }
    UNI_TRY(uni_search_globally(&self.base, system, data, session));
    candidate *kept = NULL;
    UNI_TRY(select_terms(&self, &kept));
    return conclude(estimates, &self, kept);
}

uni_status uni_estimate_remainder(uni_estimates **estimates, const uni_system *system,
                                  const uni_data *data, size_t count, const char *const *states,
                                  const uni_options *options)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(estimates);
    UNI_REQUIRE_GIVEN(system);
    UNI_REQUIRE_GIVEN(data);
    UNI_REQUIRE(count == 0 || states, "the names of the states are missing");
    if (!system->rhs.equations)
        return UNI_FAIL(UNI_ERR_UNSUPPORTED,
                        "a remainder is written into equations, and the system is a C function; "
                        "see uni_options_set_known_system()");
    uni_session session;
    uni_options resolved;
    const uni_status begun = uni_begin_estimating(&session, &resolved, options, true);
    return uni_session_end(
        &session,
        begun == UNI_OK ? estimate(estimates, &session, system, data, count, states) : begun);
}
