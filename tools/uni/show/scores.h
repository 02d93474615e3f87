/* The scores of a validation: as a table of words for the terminal and the report, and as JSON. */
#ifndef SHOW_SCORES_H
#define SHOW_SCORES_H

#include "cli/deliver.h"

OWNABLE(uni_validation);

enum {
    FORECASTERS = UNI_FORECASTER_LINEAR + 1,
    REACHES = UNI_REACH_FREE_RUN + 1,
    MEASURES = UNI_MEASURE_NASH_SUTCLIFFE + 1
};

extern const char *const measure_titles[MEASURES];

/* "1 step", "10 steps" or "free run". NULL for k steps where k is 1, which would repeat the first.
 */
const char *reach_title(arena *memory, const uni_validation *validation, uni_reach reach);

/* Whether the baseline applies to this data. */
bool is_scored(const uni_validation *validation, uni_forecaster forecaster);

const char *score_text(arena *memory, const uni_validation *validation, uni_forecaster forecaster,
                       uni_reach reach, uni_measure measure, size_t output);

/* The tests of an output's residuals, in a line. */
const char *residual_tests_text(arena *memory, const uni_validation *validation,
                                const uni_model *model, size_t output);

/* The share of steps outside the trained region and the cover of the interval, in a line. */
const char *shares_text(arena *memory, const uni_validation *validation);

void say_scores(invocation *call, const uni_validation *validation, const uni_model *model);
json_t *scores_summary(const uni_validation *validation, const uni_model *model, size_t ahead);

#endif
