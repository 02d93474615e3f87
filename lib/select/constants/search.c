#include "select/constants/search.h"

#include "kernel/eigen.h"
#include "select/constants/nodes.h"
#include "truth/sequence.h"

/* At an effort of 1. The search ends once so many starts have led to the best fit, or at once if
 * that leaves only white noise, which only its mirror image can match. */
enum {
    AGREEING_STARTS = 3,
    AGREEING_ON_A_POOR_FIT = 12,
    MOST_STARTS = 48,
    FEWEST_STARTS = 3, /* whatever their work */
    FEWEST_WHITE_VALUES = 50,
    FEWEST_SEGMENTS = 6,
    SHORTEST_BEGINNING = 32 /* this part of the log */
};
static const double MOST_WORK = 2e10;               /* in operations */
static const double GOOD_FIT = 0.1, FAIR_FIT = 0.5; /* the shares of the variance that they leave */

/* Factors of the loose cost: one that is not worth tightening, and one that tells two fits apart.
 */
static const double HOPELESS = 3, DISTINCT = 1.5;

static const double FAR = 0.45, FLAT = 1e-10; /* along z; of the largest eigenvalue */

static const double SAME_CHI_SQUARED = 2, SAME_LOOSE_COST = 0.03, MARGIN = 0.03, DECADES_BELOW = 4;

uni_status uni_estimation_create(uni_estimation **estimation, const uni_system *system,
                                 const uni_data *data, uni_session *session, bool bridges)
{
    UNI_OWNED(uni_estimation) made = uni_allocate(1, sizeof *made);
    if (!made)
        return UNI_ERR_MEMORY;
    uni_pool *pool = &made->pool;
    UNI_TRY(
        uni_constants_problem_init(&made->problem, pool, system, data, session->options, bridges));
    UNI_TRY(uni_shooting_init(&made->shooting, pool, &made->problem, session));
    const size_t n = made->problem.states, p = made->problem.unknown_count,
                 nodes = made->shooting.count * n;
    made->noise = uni_noise_model_make(pool, &made->shooting);
    made->best = (uni_local_fit){.z = UNI_TAKE(pool, double, p),
                                 .nodes = UNI_TAKE(pool, double, nodes),
                                 .matrix = UNI_TAKE(pool, double, (p * p)),
                                 .scales = UNI_TAKE(pool, double, n),
                                 .loose_z = UNI_TAKE(pool, double, p),
                                 .loose_nodes = UNI_TAKE(pool, double, nodes),
                                 .positive = UNI_TAKE(pool, bool, n),
                                 .loose_cost = INFINITY,
                                 .cost = INFINITY};
    made->loose_z = UNI_TAKE(pool, double, p);
    made->loose_nodes = UNI_TAKE(pool, double, nodes);
    made->rival = UNI_TAKE(pool, double, p);
    UNI_TRY(pool->status);
    *estimation = UNI_MOVE(made);
    return UNI_OK;
}

void uni_estimation_free(uni_estimation *estimation)
{
    if (estimation)
        uni_pool_free(&estimation->pool);
    uni_release(estimation);
}

/* Starts */

static void start_at_guesses(uni_shooting *shooting)
{
    const uni_constants_problem *problem = shooting->problem;
    for (size_t j = 0; j < problem->unknown_count; j++) {
        const double guess = problem->system->guesses[problem->unknowns[j].input];
        shooting->z[j] = isnan(guess) ? 0.5 : uni_unknown_coordinate(&problem->unknowns[j], guess);
    }
}

/* A range that begins at zero may span decades too, so every other start draws from those. */
static void draw_start(uni_shooting *shooting, const uni_sequence *sequence, size_t index)
{
    uni_draw draw = uni_sequence_point(sequence, index, 0);
    for (size_t j = 0; j < shooting->problem->unknown_count; j++) {
        const double z = uni_draw_next(&draw, (uni_range){MARGIN, 1 - MARGIN});
        shooting->z[j] = index % 2 == 0 && shooting->problem->unknowns[j].range.low == 0
                             ? pow(10, -DECADES_BELOW * z)
                             : z;
    }
}

/* Sets all but z to a fit, or to its loose end. */
static void adopt(uni_shooting *shooting, const uni_local_fit *fit, bool loose)
{
    const size_t n = shooting->problem->states;
    uni_copy(shooting->count * n, loose ? fit->loose_nodes : fit->nodes, shooting->nodes);
    uni_copy(n, fit->scales, shooting->scales);
    memcpy(shooting->positive, fit->positive, n * sizeof(bool));
    shooting->tightness = loose ? 1 : fit->tightness;
    shooting->tolerance = fit->tolerance;
    shooting->hesitation = fit->hesitation;
    shooting->walk.patience = fit->patience;
}

uni_status uni_linearise_like(uni_estimation *self, const uni_estimation *other, bool loose,
                              bool *finite)
{
    start_at_guesses(&self->shooting);
    adopt(&self->shooting, &other->best, loose);
    return uni_resume(&self->shooting, finite);
}

/* The phase of an f that depends on time slips over a long log, whatever the nodes do. So such a
 * start is first fitted to ever longer beginnings. */
static uni_status fit_beginnings(uni_shooting *shooting)
{
    const size_t count = shooting->count;
    uni_status status = UNI_OK;
    bool found = true;
    for (size_t part = uni_max(FEWEST_SEGMENTS, count / SHORTEST_BEGINNING);
         status == UNI_OK && found && part < count; part *= 2) {
        uni_shooting_limit(shooting, part);
        status = uni_fit_loosely(shooting, NULL, &found);
    }
    uni_shooting_limit(shooting, count);
    return status;
}

/* Comparing fits */

static void keep_as_best(uni_estimation *self, double loose_cost, bool follows)
{
    const uni_shooting *shooting = &self->shooting;
    const size_t n = self->problem.states, p = self->problem.unknown_count;
    uni_local_fit *best = &self->best;
    uni_copy(p, shooting->z, best->z);
    uni_copy(p * p, shooting->solver.matrix, best->matrix);
    uni_copy(p, self->loose_z, best->loose_z);
    uni_copy(shooting->count * n, shooting->nodes, best->nodes);
    uni_copy(shooting->count * n, self->loose_nodes, best->loose_nodes);
    uni_copy(n, shooting->scales, best->scales);
    memcpy(best->positive, shooting->positive, n * sizeof(bool));
    best->tightness = shooting->tightness;
    best->tolerance = shooting->tolerance;
    best->hesitation = shooting->hesitation;
    best->patience = shooting->walk.patience;
    best->loose_cost = loose_cost;
    best->cost = shooting->reduced;
    best->follows = follows;
}

static uni_status return_to_best(uni_estimation *self, bool loose)
{
    uni_shooting *shooting = &self->shooting;
    uni_copy(self->problem.unknown_count, loose ? self->best.loose_z : self->best.z, shooting->z);
    adopt(shooting, &self->best, loose);
    bool finite = false;
    UNI_TRY(uni_resume(shooting, &finite));
    return finite ? UNI_OK
                  : UNI_FAIL(UNI_ERR_NUMERIC,
                             "the equations cannot be integrated again at their best fit");
}

uni_status uni_loosen(uni_estimation *self)
{
    return return_to_best(self, true);
}

/* Free runs that follow the log are compared by their errors. Otherwise the loose fits are, since
 * right constants may give no such run where the plant is unstable or disturbed. */
static void compare_with_best(uni_estimation *self, double loose_cost, bool *is_best)
{
    const uni_shooting *shooting = &self->shooting;
    const uni_local_fit *best = &self->best;
    const bool follows = uni_follows_log(shooting, loose_cost), both = follows && best->follows;
    const double used = (double)shooting->used;
    const double floor = used * pow(10 * fmax(shooting->tolerance, best->tolerance), 2);
    const double own = (both ? shooting->reduced : loose_cost) + floor,
                 other = (both ? best->cost : best->loose_cost) + floor;
    const double gain = log(other / own);
    const bool same = both ? used * fabs(gain) < SAME_CHI_SQUARED || fmax(own, other) < 2 * floor
                           : fabs(gain) < log(DISTINCT);
    *is_best = same && follows != best->follows ? follows : gain > 0;
    if (same && both && !uni_is_near(shooting, best->z)) {
        uni_copy(self->problem.unknown_count, *is_best ? best->z : shooting->z, self->rival);
        self->rivalled = true;
    }
    self->rivalled &= same || !*is_best;
    const bool agrees = same && (both || fabs(gain) < SAME_LOOSE_COST);
    self->agreeing = agrees ? self->agreeing + 1 : *is_best ? 1 : self->agreeing;
    if (*is_best)
        keep_as_best(self, loose_cost, follows);
}

/* `*is_best` tells whether the shooting has ended on a new best fit. */
static uni_status descend(uni_estimation *self, bool *is_best)
{
    uni_shooting *shooting = &self->shooting;
    const double *known = isfinite(self->best.cost) ? self->best.loose_z : NULL;
    bool found = *is_best = false;
    self->starts++;
    UNI_TRY(uni_fit_loosely(shooting, known, &found));
    const double loose_cost = shooting->reduced;
    const bool again =
        found && uni_is_near(shooting, known) && DISTINCT * loose_cost > self->best.loose_cost;
    self->agreeing += again;
    if (!found || again ||
        loose_cost >
            HOPELESS * self->best.loose_cost + (double)shooting->used * pow(shooting->tolerance, 2))
        return UNI_OK;
    uni_copy(self->problem.unknown_count, shooting->z, self->loose_z);
    uni_copy(shooting->count * self->problem.states, shooting->nodes, self->loose_nodes);
    UNI_TRY(uni_tighten(shooting));
    if (!uni_shooting_is_interrupted(shooting) && isfinite(shooting->reduced))
        compare_with_best(self, loose_cost, is_best);
    return UNI_OK;
}

static double work_done(const uni_shooting *shooting)
{
    const uni_sensitivities *path = &shooting->walk.path;

    return (double)path->evaluations * (double)path->lanes *
           (double)(path->f.function.runs[UNI_RUN_SLOPES].target_count +
                    path->columns * (3 * path->states + path->f.state_slope_count));
}

static bool is_enough(const uni_estimation *self, double effort)
{
    const bool good = self->best.follows ? self->best.cost < GOOD_FIT * (double)self->shooting.used
                                         : self->best.loose_cost <
                                               GOOD_FIT * GOOD_FIT * (double)self->shooting.used;
    if (isinf(self->best.cost))
        return (double)self->starts >= MOST_STARTS * fmax(effort, 1);
    return (self->white && effort <= 1) ||
           (double)self->agreeing >= effort * (good ? AGREEING_STARTS : AGREEING_ON_A_POOR_FIT) ||
           (double)self->starts >= effort * MOST_STARTS ||
           (self->starts >= FEWEST_STARTS && work_done(&self->shooting) > effort * MOST_WORK);
}

static uni_status search_from_start(uni_estimation *self, double effort, bool *is_best)
{
    uni_shooting *shooting = &self->shooting;
    uni_session *session = shooting->session;
    UNI_TRY(descend(self, is_best));
    session->has_result = isfinite(self->best.cost);
    session->error = session->has_result ? self->best.cost / (double)shooting->used : NAN;
    session->fraction =
        fmin(1, fmax((double)self->starts / MOST_STARTS, work_done(shooting) / MOST_WORK) / effort);
    if (*is_best)
        self->white = self->best.follows && session->error < FAIR_FIT &&
                      shooting->used >= FEWEST_WHITE_VALUES &&
                      uni_residuals_are_white(&self->noise);
    return UNI_OK;
}

/* A fit may have a mirror image, as when two lags in series change places. That lies beyond the
 * flattest direction that is not wholly flat, so there is a start on either side of that. */
static uni_status search_for_mirror(uni_estimation *self, double effort, bool *is_best)
{
    uni_shooting *shooting = &self->shooting;
    const size_t p = self->problem.unknown_count;
    if (p < 2 || work_done(shooting) > 2 * effort * MOST_WORK)
        return UNI_OK;
    UNI_SCOPED_POOL(pool);
    double *directions = UNI_COPY(&pool, double, self->best.matrix, (p * p));
    double *eigenvalues = UNI_TAKE(&pool, double, p),
           *centre = UNI_COPY(&pool, double, self->best.z, p);
    UNI_TRY(pool.status);
    UNI_TRY(uni_symmetric_eigen(p, directions, eigenvalues));
    size_t flattest = 0;
    while (flattest + 1 < p &&
           eigenvalues[flattest] <
               fmax(self->best.cost / (double)shooting->used, FLAT * eigenvalues[p - 1]))
        flattest++;
    for (int side = -1; side <= 1 && !uni_shooting_is_interrupted(shooting); side += 2) {
        adopt(shooting, &self->best, true);
        for (size_t j = 0; j < p; j++)
            shooting->z[j] = uni_clamp(centre[j] + side * FAR * directions[flattest * p + j],
                                       MARGIN, 1 - MARGIN);
        UNI_TRY(search_from_start(self, effort, is_best));
    }
    return UNI_OK;
}

static uni_status search_globally(uni_estimation *self)
{
    uni_shooting *shooting = &self->shooting;
    uni_session *session = shooting->session;
    const double effort = session->options->effort > 0 ? session->options->effort : 1;
    const uni_sequence sequence = uni_sequence_make(
        UNI_SAMPLING_SPACE_FILLING, self->problem.unknown_count, session->options->seed);
    bool is_best = false;
    while (!is_enough(self, effort) && !uni_shooting_is_interrupted(shooting)) {
        uni_random random = uni_random_stream(session->options->seed, self->starts);
        if (self->starts == 0)
            start_at_guesses(shooting);
        else
            draw_start(shooting, &sequence, self->starts);
        UNI_TRY(uni_guess_nodes(shooting, self->starts, &random));
        if (self->starts % 2 == 1 && uni_range_is_known(self->problem.system->signals.time))
            UNI_TRY(fit_beginnings(shooting));
        UNI_TRY(search_from_start(self, effort, &is_best));
    }
    if (isinf(self->best.cost) && session->interrupt == UNI_STOP_CANCELLED)
        return UNI_FAIL(UNI_ERR_CANCELLED, "cancelled before there was a fit");
    if (isinf(self->best.cost))
        return UNI_FAIL(
            UNI_ERR_DIVERGED,
            "the equations could not be integrated along the log from any of %zu starts; "
            "check their units and the unit of time, and give the hidden states ranges",
            self->starts);
    UNI_TRY(search_for_mirror(self, effort, &is_best));
    return is_best ? UNI_OK : return_to_best(self, false);
}

/* A run that crosses a long silence may arrive a whole cycle late, which no small step mends. */
uni_status uni_search_globally(uni_estimation **estimation, const uni_system *system,
                               const uni_data *data, uni_session *session)
{
    UNI_OWNED(uni_estimation) whole = NULL;
    UNI_OWNED(uni_estimation) cut = NULL;
    UNI_TRY(uni_estimation_create(&whole, system, data, session, true));
    UNI_TRY(search_globally(whole));
    if (!whole->white && session->interrupt == UNI_STOP_NONE && uni_has_silence(&whole->problem)) {
        UNI_TRY(uni_estimation_create(&cut, system, data, session, false));
        const uni_status status = search_globally(cut);
        UNI_TRY(status == UNI_ERR_DIVERGED || status == UNI_ERR_CANCELLED ? UNI_OK : status);
    }
    const bool better = cut && cut->best.follows &&
                        (!whole->best.follows || DISTINCT * cut->best.cost < whole->best.cost);
    *estimation = better ? UNI_MOVE(cut) : UNI_MOVE(whole);
    return UNI_OK;
}

uni_status uni_search_from(uni_estimation *self, const uni_estimation *other)
{
    bool is_best = false;
    start_at_guesses(&self->shooting);
    adopt(&self->shooting, &other->best, true);
    return descend(self, &is_best);
}
