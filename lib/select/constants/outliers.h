/* Values that a sensor got wrong, told from the smooth errors of a model by their jumps. */
#ifndef UNI_SELECT_CONSTANTS_OUTLIERS_H
#define UNI_SELECT_CONSTANTS_OUTLIERS_H

#include "base/memory.h"

/* The values of some rows that are not missing. */
typedef struct uni_row_values {
    size_t count;
    double *values;
    size_t *rows;
    double *scratch;
} uni_row_values;

/* The pool is for the caller to check. */
uni_row_values uni_row_values_make(uni_pool *pool, size_t capacity);
void uni_row_values_gather(uni_row_values *series, const double *values, size_t first, size_t end);

/* From a sample of a few hundred of them. */
double uni_rough_quantile(size_t count, const double *values, double level);

/* Both set marks[row], and take the noise to be at least `least_noise`. The first finds short
 * stretches that begin with a jump and end with a jump back. The second is Hampel's filter, for
 * residuals: it finds single values that are far from zero and from their neighbours. */
void uni_mark_excursions(const uni_row_values *series, double least_noise, bool *marks);
void uni_mark_spikes(const uni_row_values *series, double least_noise, bool *marks);

#endif
