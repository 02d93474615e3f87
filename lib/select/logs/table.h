/* The candidates of uni_fit(). */
#ifndef UNI_SELECT_LOGS_TABLE_H
#define UNI_SELECT_LOGS_TABLE_H

#include "select/logs/proposal.h"

enum {
    UNI_MOST_PROPOSALS = 64
};

/* All different, the likeliest first, and each constrained to the log and the user's choices. */
typedef struct uni_table {
    size_t most_lags;
    size_t count;
    uni_proposal proposals[UNI_MOST_PROPOSALS];
} uni_table;

/* Each adds to the table. */

/* The smallest linear models, by which dead times are compared. */
void uni_propose_lags(uni_table *table, const uni_prepared_log *log);

void uni_propose_linear(uni_table *table, const uni_prepared_log *log);

/* These take their order or lags, season and transform from the linear models that did best: of
 * all, and of those with latent states (or NULL). */
void uni_propose_nonlinear(uni_table *table, const uni_proposal *best, const uni_proposal *latent);

/* Each drifting output is a position with a speed, on which friction depends. */
void uni_propose_integrating(uni_table *table, const uni_proposal *linear);

/* The longest lag of a seasonal model in the table; 0 if it has none. */
size_t uni_seasonal_memory(const uni_prepared_log *log);

#endif
