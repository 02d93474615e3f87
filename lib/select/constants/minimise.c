/* The unknowns are searched by Levenberg-Marquardt on the reduced cost. At each trial the nodes
 * first take the step that the linearised problem predicts, as in Bock's method, and then
 * Gauss-Newton steps of their own until those are small, as in variable projection. */
#include "select/constants/minimise.h"

#include "select/constants/nodes.h"

enum {
    MOST_FIRST_PASSES = 12, /* until the nodes settle */
    MOST_PASSES = 4,
    MOST_LOOSE_TRIALS = 40,
    MOST_TRIALS = 100,
    MOST_RESCALINGS = 2,
    MOST_POLISHINGS = 8,
    LOOSE_PATIENCE = 300, /* attempted steps from one row to the next */
    PATIENCE = 5000
};

/* Moves of the nodes, in scales: one that is linear enough, and one that a tight fit cannot make.
 */
static const double SETTLED = 0.05, TOO_FAR = 0.5;

/* Falls that are not worth a trial: a share of the cost and, at the end, a part of chi-squared. */
static const double ROUGHLY = 5e-3, NEGLIGIBLE_CHI_SQUARED = 1e-3;

static const double LIKELIER = 4; /* in chi-squared */

static const double NEAR = 0.05, TIGHTENING = 30, RESCALING = 3;
static const double LOOSE_TOLERANCE = 1e-3, LEAST_TOLERANCE = 1e-10, LEAST_STIFF_TOLERANCE = 1e-7;

/* A free run follows the log if it leaves less than this share of the variance, or if joining its
 * segments raised the cost by less than this factor. */
static const double UNEXPLAINED = 0.25, COST_OF_JOINING = 3;

typedef struct minimisation {
    uni_shooting *shooting;
    const double *known;
    bool moved; /* the shots are not those of the kept point */
} minimisation;

/* Errors add up along a piece, so each step's must be that much below the noise. */
static double tolerance_for(const uni_shooting *self)
{
    const double rows = (double)self->problem->rows / (double)self->problem->piece_count;
    return uni_clamp(sqrt(uni_shooting_mean_square(self)) / rows,
                     self->was_stiff ? LEAST_STIFF_TOLERANCE : LEAST_TOLERANCE,
                     LOOSE_TOLERANCE / 3);
}

/* A first state that the log hardly sees is kept from moving by more than about its scale. */
static void set_tightness(uni_shooting *self, double tightness)
{
    self->tightness = tightness;
    self->hesitation = fmax(0.01 * (double)self->length / tightness,
                            tightness > 1 ? uni_shooting_mean_square(self) : 0);
    self->walk.patience = tightness > 1 ? PATIENCE : LOOSE_PATIENCE;
}

uni_status uni_resume(uni_shooting *self, bool *finite)
{
    UNI_TRY(uni_shoot(self, finite));
    *finite = *finite && uni_condense(self);
    return UNI_OK;
}

static bool is_settled(const uni_shooting *self)
{
    return self->move < SETTLED || (self->tightness == 1 && self->cost < 1.1 * self->reduced);
}

static void keep_direction(uni_shooting *self)
{
    for (size_t i = 0; i < self->count * self->problem->states; i++) {
        self->base_nodes[i] = self->nodes[i];
        self->direction[i] = self->moves[i * self->ld];
    }
}

static uni_status move_nodes(uni_shooting *self, double length, bool *finite)
{
    for (size_t i = 0; i < self->count * self->problem->states; i++)
        self->nodes[i] = self->base_nodes[i] + length * self->direction[i];
    uni_restrain_nodes(self, self->base_nodes);
    return uni_resume(self, finite);
}

/* From finite shots. A step is halved until it lowers the cost or shortens the next step. */
static uni_status settle(uni_shooting *self, size_t most_passes, double bar, double *cost)
{
    *cost = INFINITY;
    const size_t last = self->passes + most_passes;
    while (!is_settled(self)) {
        if (self->reduced > bar || (self->tightness > 1 && self->move > TOO_FAR))
            return UNI_OK;
        const double before = self->cost, move = self->move;
        keep_direction(self);
        bool better = false;
        for (int halvings = 0; !better; halvings++) {
            if (self->passes == last)
                return UNI_OK;
            UNI_TRY(move_nodes(self, ldexp(1, -halvings), &better));
            better = better && (self->cost < before || self->move < move);
        }
    }
    *cost = self->reduced;
    return UNI_OK;
}

static uni_status cost_at(void *context, const double *z, double bar, double *cost)
{
    minimisation *work = context;
    uni_shooting *self = work->shooting;
    const uni_constants_problem *problem = self->problem;
    *cost = INFINITY;
    if (uni_shooting_is_interrupted(self))
        return UNI_OK;
    work->moved = true;
    self->change[0] = 1;
    for (size_t j = 0; j < problem->unknown_count; j++) {
        self->z[j] = z[j];
        self->change[1 + problem->states + j] =
            uni_unknown_slope(&problem->unknowns[j], self->kept_z[j]) * (z[j] - self->kept_z[j]);
    }
    for (size_t i = 0; i < self->count * problem->states; i++)
        self->nodes[i] =
            self->kept_nodes[i] + uni_dot(self->ld, self->kept_moves + i * self->ld, self->change);
    uni_restrain_nodes(self, self->kept_nodes);
    bool finite = false;
    UNI_TRY(uni_resume(self, &finite));
    return finite ? settle(self, MOST_PASSES, bar, cost) : UNI_OK;
}

bool uni_is_near(const uni_shooting *self, const double *known)
{
    bool near = known != NULL;
    for (size_t j = 0; near && j < self->problem->unknown_count; j++)
        near = fabs(self->z[j] - known[j]) < NEAR;
    return near;
}

static bool accept(void *context, double *matrix, double *gradient)
{
    minimisation *work = context;
    uni_shooting *self = work->shooting;
    const size_t n = self->problem->states, p = self->problem->unknown_count;
    work->moved = false;
    uni_copy(self->count * n, self->nodes, self->kept_nodes);
    uni_copy(self->count * n * self->ld, self->moves, self->kept_moves);
    double *slopes = self->change + 1 + n;
    for (size_t a = 0; a < p; a++) {
        const double *row = self->quadratic + (1 + n + a) * self->ld;
        slopes[a] = uni_unknown_slope(&self->problem->unknowns[a], self->z[a]);
        gradient[a] = slopes[a] * row[0];
        for (size_t b = 0; b <= a; b++)
            matrix[a * p + b] = matrix[b * p + a] = slopes[a] * row[1 + n + b] * slopes[b];
    }
    return !uni_is_near(self, work->known);
}

/* `*cost` is the reduced cost of the present point, or infinite if that is not to be trusted. It
 * stays infinite if no step could be taken. */
static uni_status minimise(uni_shooting *self, const double *known, double *cost)
{
    minimisation work = {self, known, false};
    const uni_bounded_objective objective = {&work, cost_at, accept};
    const size_t p = self->problem->unknown_count;
    const double negligible = self->tightness < UNI_TIGHT
                                  ? ROUGHLY
                                  : NEGLIGIBLE_CHI_SQUARED / (double)uni_max(self->used, 1);
    uni_copy(p, self->z, self->kept_z);
    UNI_TRY(uni_minimise_bounded(&self->solver, &objective, negligible,
                                 self->tightness < UNI_TIGHT ? MOST_LOOSE_TRIALS : MOST_TRIALS,
                                 self->kept_z, cost));
    if (!work.moved)
        return UNI_OK;
    uni_copy(p, self->kept_z, self->z);
    uni_copy(self->count * self->problem->states, self->kept_nodes, self->nodes);
    bool finite = false;
    UNI_TRY(uni_resume(self, &finite));
    *cost = finite ? *cost : INFINITY;
    return UNI_OK;
}

uni_status uni_fit_loosely(uni_shooting *self, const double *known, bool *found)
{
    set_tightness(self, 1);
    self->tolerance = LOOSE_TOLERANCE;
    self->walk.path.method = 0;
    UNI_TRY(uni_shoot(self, found));
    if (*found)
        uni_find_scales(self);
    for (size_t round = 0; *found && round <= MOST_RESCALINGS; round++) {
        double cost = INFINITY;
        if (uni_condense(self))
            UNI_TRY(settle(self, MOST_FIRST_PASSES, INFINITY, &cost));
        if (isfinite(cost))
            UNI_TRY(minimise(self, known, &cost));
        *found = isfinite(cost);
        if (!*found || round == MOST_RESCALINGS || uni_is_near(self, known))
            break;
        const double changed = uni_find_scales(self);
        if (changed < RESCALING) {
            *found = changed == 1 || uni_condense(self);
            break;
        }
    }
    return UNI_OK;
}

/* Leaves the tightness as it was if no step can be taken at the new one. */
static uni_status try_tightness(uni_shooting *self, double tightness)
{
    const double before = self->tightness, tolerance = self->tolerance;
    double cost = INFINITY;
    self->tolerance = fmin(tolerance, tolerance_for(self));
    set_tightness(self, tightness);
    if (uni_condense(self))
        UNI_TRY(minimise(self, NULL, &cost));
    if (isfinite(cost))
        return UNI_OK;
    set_tightness(self, before);
    self->tolerance = tolerance;
    bool finite = false;
    return uni_resume(self, &finite);
}

static bool is_close(const uni_shooting *self, double loose_cost)
{
    return uni_shooting_mean_square(self) < UNEXPLAINED ||
           self->reduced < COST_OF_JOINING * loose_cost;
}

bool uni_follows_log(const uni_shooting *self, double loose_cost)
{
    return self->tightness == UNI_TIGHT && is_close(self, loose_cost);
}

uni_status uni_tighten(uni_shooting *self)
{
    const double loose_cost = self->reduced;
    for (double before = 0;
         before < self->tightness && self->tightness < UNI_TIGHT && is_close(self, loose_cost);) {
        before = self->tightness;
        UNI_TRY(try_tightness(self, UNI_TIGHT));
        if (self->tightness == before && TIGHTENING * before < UNI_TIGHT)
            UNI_TRY(try_tightness(self, TIGHTENING * before));
    }
    return UNI_OK;
}

static uni_status refit(uni_noise_model *noise)
{
    uni_shooting *self = noise->shooting;
    for (size_t round = 0; round < MOST_POLISHINGS && !uni_shooting_is_interrupted(self); round++) {
        const bool tight = self->tightness == UNI_TIGHT;
        const bool coarse =
            tight && (tolerance_for(self) < self->tolerance / 5 ||
                      pow(self->move, 2) > 0.01 * sqrt(uni_shooting_mean_square(self)));
        if (!uni_reweigh(noise) && !coarse)
            break;
        set_tightness(self, self->tightness);
        if (!uni_condense(self))
            return UNI_FAIL(UNI_ERR_NUMERIC, "the fit broke down as the outputs were weighted");
        self->tolerance = tight ? fmin(self->tolerance, tolerance_for(self)) : self->tolerance;
        double cost = coarse ? INFINITY : self->reduced;
        const double tolerance = self->tolerance;
        UNI_TRY(minimise(self, NULL, &cost));
        if (isfinite(cost))
            continue;
        self->tolerance =
            fmin(LOOSE_TOLERANCE, 100 * tolerance); /* it may have been out of reach */
        bool finite = false;
        UNI_TRY(uni_resume(self, &finite));
        return finite ? UNI_OK
                      : UNI_FAIL(UNI_ERR_NUMERIC,
                                 "the equations cannot be integrated accurately at their best fit");
    }
    return UNI_OK;
}

/* Errors of the equations grow with the signal too. So noise is taken to do that only if this is
 * likelier, and what is then left is white. */
uni_status uni_polish(uni_noise_model *noise)
{
    const size_t outputs = noise->shooting->problem->outputs;
    memset(noise->proportional, false, outputs);
    UNI_TRY(refit(noise));
    if (noise->shooting->tightness < UNI_TIGHT || !uni_find_proportional_noise(noise))
        return UNI_OK;
    const double plain = uni_deviance(noise);
    UNI_TRY(refit(noise));
    if ((plain - uni_deviance(noise)) * (double)noise->shooting->used > LIKELIER &&
        uni_residuals_are_white(noise))
        return UNI_OK;
    memset(noise->proportional, false, outputs);
    return refit(noise);
}
