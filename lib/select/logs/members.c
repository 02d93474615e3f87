#include "select/logs/members.h"

#include "select/logs/stress.h"

static const double LAST_SHARE = 0.15; /* of the budget, for training on all rows */

/* Factors on mean squares. Training on all rows has gone wrong if it raises the error along the log
 * by the first. A member with the second times the median error is in a poor local minimum, and one
 * with the third times the median deviation behaves as no other does off the data. */
static const double WORSE = 2, POOR = 3;
static const double ODD = 3;

void uni_members_release(uni_members *members)
{
    for (size_t m = 0; m < members->count; m++)
        uni_model_free(members->items[m].model);
    uni_pool_free(&members->pool);
}

/* Takes the candidate as it now is, unless the member was clearly better before. Under feedback,
 * free runs cannot tell. */
static uni_status update(uni_finalist *member, const uni_selection *search,
                         const uni_candidate *candidate, double *scratch)
{
    const uni_judge *judge = &search->judge;
    UNI_OWNED(uni_model) model = NULL;
    double unscaled = 0, error = 0;
    bool tame = true;
    if (!candidate->model || (member->model && uni_is_interrupted(search->interrupt)))
        return UNI_OK;
    UNI_TRY(uni_candidates_join(&model, 1, &candidate, judge->log));
    UNI_TRY(uni_judge_fit(judge, model, uni_scored_rows(search), &unscaled, &error));
    UNI_TRY(uni_judge_tameness(judge, model, &candidate->proposal, scratch, &tame));
    error = tame && error < INFINITY ? error : INFINITY;
    if (member->model && error > WORSE * member->error && !(tame && member->error > 1))
        return UNI_OK;
    uni_model_free(member->model);
    member->model = UNI_MOVE(model);
    member->error = error;
    member->iterations = candidate->iterations;
    uni_copy(uni_stress_size(judge), scratch, member->stressed);
    return UNI_OK;
}

static void measure_deviations(const uni_members *self, size_t size, double *values)
{
    for (size_t at = 0; at < size; at++) {
        size_t count = 0;
        for (const uni_finalist *member = self->items; member < self->items + self->count; member++)
            if (member->error < INFINITY)
                values[count++] = member->stressed[at];
        const double middle = count > 0 ? uni_median(count, values) : 0;
        for (uni_finalist *member = self->items; member < self->items + self->count; member++)
            member->deviation += pow(member->stressed[at] - middle, 2) / (double)size;
    }
}

static void mark_outliers(const uni_members *self, double *values)
{
    double limits[2];
    for (size_t kind = 0; kind < 2; kind++) {
        size_t count = 0;
        for (const uni_finalist *member = self->items; member < self->items + self->count; member++)
            if (member->error < INFINITY)
                values[count++] = kind ? member->deviation : member->error;
        limits[kind] = count > 0 ? (kind ? ODD : POOR) * uni_median(count, values) : 0;
    }
    for (uni_finalist *member = self->items; member < self->items + self->count; member++)
        member->outlier = !(member->error <= limits[0] && member->deviation <= limits[1]);
}

static double ambiguity_of(const uni_members *self, size_t from, size_t to)
{
    double sum = 0;
    for (size_t at = from; at < to; at++) {
        double mean = 0;
        for (size_t m = 0; m < self->typical; m++)
            mean += self->items[m].stressed[at] / (double)self->typical;
        for (size_t m = 0; m < self->typical; m++)
            sum += pow(self->items[m].stressed[at] - mean, 2);
    }
    return sum / (double)((to - from) * self->typical);
}

static int compare_members(const void *first, const void *second)
{
    const uni_finalist *a = first, *b = second;
    const double keys[2][4] = {{a->error == INFINITY, a->outlier, (double)a->entry, a->deviation},
                               {b->error == INFINITY, b->outlier, (double)b->entry, b->deviation}};
    int order = 0;
    for (size_t i = 0; i < UNI_COUNT(keys[0]) && order == 0; i++)
        order = uni_compare_numbers(&keys[0][i], &keys[1][i]);
    return order ? order : (a->stressed > b->stressed) - (a->stressed < b->stressed);
}

uni_status uni_members_init(uni_members *members, uni_selection *search,
                            const uni_choice_of_entries *chosen)
{
    const size_t folds = search->folds.count, count = chosen->count * folds;
    const size_t size = uni_stress_size(&search->judge);
    members->items = UNI_TAKE(&members->pool, uni_finalist, count);
    double *scratch = UNI_TAKE(&members->pool, double, ((count + 1) * size + count));
    UNI_TRY(members->pool.status);
    for (size_t e = 0; e < chosen->count; e++) {
        uni_entry *entry = chosen->entries[e];
        uni_finalist *own = members->items + members->count;
        for (size_t f = 0; f < folds; f++) {
            own[f] =
                (uni_finalist){.entry = e, .stressed = scratch + count + ++members->count * size};
            UNI_TRY(update(&own[f], search, &entry->candidates[f], scratch));
        }
        UNI_TRY(
            uni_entry_finish(entry, search, LAST_SHARE * search->budget / (double)chosen->count));
        for (size_t f = 0; f < folds; f++)
            UNI_TRY(update(&own[f], search, &entry->candidates[f], scratch));
    }
    measure_deviations(members, size, scratch);
    mark_outliers(members, scratch);
    qsort(members->items, count, sizeof *members->items, compare_members);
    size_t first = 0;
    while (members->items[first].entry > 0)
        first++;
    const uni_finalist leader = members->items[first];
    memmove(members->items + 1, members->items, first * sizeof leader);
    members->items[0] = leader;
    while (members->typical < count &&
           (members->typical == 0 || !members->items[members->typical].outlier))
        members->typical++;
    members->ambiguity = ambiguity_of(members, size / 2, size);
    return UNI_OK;
}
