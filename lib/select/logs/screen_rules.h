/* The rules of screening. Each marks the faults that it finds among one channel's readings. */
#ifndef UNI_SELECT_LOGS_SCREEN_RULES_H
#define UNI_SELECT_LOGS_SCREEN_RULES_H

#include "base/numbers.h"
#include "data/data.h"

#include <uni/report.h>

/* The values of one channel that are not missing, in order. */
typedef struct uni_readings {
    const uni_data *data;
    size_t channel, count;
    double *values;
    size_t *rows, *runs;
    uni_fault *faults; /* what the rules have found */
    double *scratch;   /* 2 x the data's rows */
} uni_readings;

/* Whether reading k follows another of its run. */
static inline bool uni_follows(const uni_readings *readings, size_t k)
{
    return k > 0 && k < readings->count && readings->runs[k] == readings->runs[k - 1];
}

/* The move to reading k; 0 at the start of a run. */
static inline double uni_move_to(const uni_readings *readings, size_t k)
{
    return uni_follows(readings, k) ? readings->values[k] - readings->values[k - 1] : 0;
}

/* Reorders the values. 0 if there are none. */
static inline double uni_quantile(size_t count, double *values, double share)
{
    uni_sort(count, values);
    return count > 0 ? values[(size_t)(share * (double)(count - 1))] : 0;
}

static inline void uni_unmark_all(const uni_readings *readings)
{
    memset(readings->faults, 0, readings->count * sizeof *readings->faults);
}

/* screen_causes.c */

/* Takes the marks off those excursions of an output that an input's large moves have caused. */
void uni_unmark_responses(const uni_readings *readings);

/* Whether an output's moves are an input's, but for a gain and a delay. */
bool uni_mirrors_input(const uni_readings *readings);

/* Whether the outputs follow an input better with its marked readings than without. Some reading
 * must have no mark. */
bool uni_plant_saw_marks(const uni_readings *readings);

/* screen_outliers.c */
void uni_mark_far_values(const uni_readings *readings);
void uni_mark_leaps(const uni_readings *readings);

/* screen_repeats.c */
void uni_mark_held_values(const uni_readings *readings);
void uni_mark_frozen_values(const uni_readings *readings);

#endif
