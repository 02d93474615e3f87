#include "analyse/operating_point.h"

#include "analyse/steady_state.h"
#include "base/numbers.h"

typedef enum attempt {
    HOLD_OUTPUTS, /* at their named values, by the other inputs */
    RUN_FORWARD,
    FIND_NEAREST,
    BALANCE, /* the nearest steady state, with the other inputs free */
    LET_DRIFT,
    STAY
} attempt;

typedef struct point_search {
    uni_operating_point *point;
    uni_member *members;
    uni_point_request request;
    bool *movable;
    double *targets;
} point_search;

static uni_status move_member(const point_search *self, attempt how, uni_member *member, double *z,
                              bool *found)
{
    const uni_point_request request = self->request;
    uni_copy(member->inputs, request.values + member->outputs, z + member->states);
    UNI_TRY(uni_member_start(member, request.values, z));
    for (size_t i = 0; i < member->outputs; i++)
        self->targets[i] = how == HOLD_OUTPUTS && request.named[i] ? request.values[i] : NAN;
    switch (how) {
    case HOLD_OUTPUTS:
    case BALANCE:
        return uni_trim_member(member, self->movable, self->targets, z, found);
    case RUN_FORWARD:
        return uni_settle_member(member, UNI_SETTLE_FORWARD, z, found);
    case FIND_NEAREST:
        return uni_settle_member(member, UNI_SETTLE_NEAREST, z, found);
    case LET_DRIFT:
        return uni_settle_member(member, UNI_SETTLE_DRIFTING, z, found);
    default:
        *found = true;
        return uni_member_evaluate(member, z);
    }
}

static uni_status try_attempt(const point_search *self, attempt how, bool *found)
{
    uni_operating_point *point = self->point;
    const uni_model *model = self->members->model;
    const size_t p = model->signals.outputs, channels = p + model->signals.inputs;
    *found = true;
    for (size_t k = 0; *found && k < model->member_count; k++) {
        uni_member *member = &self->members[k];
        UNI_TRY(move_member(self, how, member, point->z[k], found));
        for (size_t i = 0; i < channels; i++) {
            const double value =
                i < p ? member->values[member->states + i] : point->z[k][member->states + i - p];
            point->values[i] =
                k == 0 ? value : point->values[i] + (value - point->values[i]) / (double)(k + 1);
        }
    }
    point->steady = how < LET_DRIFT;
    point->inside = true;
    for (size_t i = 0; i < channels; i++) {
        const uni_range range = model->signals.ranges[i];
        const double slack = 1e-9 * uni_scale_of(range);
        point->inside &=
            !uni_range_is_known(range) ||
            uni_range_holds((uni_range){range.low - slack, range.high + slack}, point->values[i]);
    }
    return UNI_OK;
}

/* Takes the first attempt that finds a steady state within the ranges, or else the first that finds
 * any. With `any`, ranges do not count. */
static uni_status take_best(const point_search *self, size_t count, const attempt *attempts,
                            bool any, bool *found)
{
    size_t first = count;
    for (size_t i = 0; i < count; i++) {
        UNI_TRY(try_attempt(self, attempts[i], found));
        if (*found && (any || self->point->inside))
            return UNI_OK;
        if (*found)
            first = uni_min(first, i);
    }
    return first < count ? try_attempt(self, attempts[first], found) : UNI_OK;
}

uni_status uni_find_operating_point(uni_operating_point *point, uni_pool *pool, uni_member *members,
                                    uni_point_request request)
{
    const size_t m = members->inputs, p = members->outputs, count = members->model->member_count;
    const point_search self = {point, members, request, UNI_TAKE(pool, bool, m),
                               UNI_TAKE(pool, double, p)};
    point->values = UNI_TAKE(pool, double, p + m);
    point->z = UNI_TAKE(pool, double *, count);
    for (size_t k = 0; point->z && k < count; k++)
        point->z[k] = UNI_TAKE(pool, double, members[k].states + m);
    UNI_TRY(pool->status);
    size_t held = 0, movable = 0;
    for (size_t i = 0; i < p; i++)
        held += request.named[i];
    for (size_t j = 0; j < m; j++)
        movable += self.movable[j] = !request.named[p + j];

    bool found = false;
    if (held > 0) {
        static const attempt attempts[] = {HOLD_OUTPUTS, FIND_NEAREST, RUN_FORWARD};
        const size_t skipped = movable == 0;
        UNI_TRY(take_best(&self, UNI_COUNT(attempts) - skipped, attempts + skipped, true, &found));
    } else {
        /* Once the user has named an input, the others move only if they must. */
        static const attempt attempts[] = {RUN_FORWARD, FIND_NEAREST, BALANCE};
        UNI_TRY(take_best(&self, UNI_COUNT(attempts) - (movable == 0 || movable < m), attempts,
                          false, &found));
    }
    static const attempt last[] = {BALANCE, LET_DRIFT, STAY};
    const size_t skipped = movable == 0 || (held == 0 && movable == m);
    return found ? UNI_OK
                 : take_best(&self, UNI_COUNT(last) - skipped, last + skipped, true, &found);
}
