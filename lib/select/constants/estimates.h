/* What an estimation found. */
#ifndef UNI_SELECT_CONSTANTS_ESTIMATES_H
#define UNI_SELECT_CONSTANTS_ESTIMATES_H

#include "base/text.h"
#include "select/constants/covariance.h"
#include "select/constants/search.h"

#include <uni/constants.h>

enum {
    UNI_ESTIMATES_FIGURE_COUNT = UNI_ESTIMATES_HELD_OUT_WITH + 1
};

struct uni_estimates {
    uni_pool pool;
    uni_system *system;
    size_t count, outputs, inputs, runs;
    uni_unknown *unknowns;    /* their names are the system's */
    size_t *measures, *feeds; /* as in the problem */
    double *z, *values;
    uni_covariance covariance;           /* its free directions are in the constants' own units */
    double *first_states, *first_errors; /* states x runs */
    const char **remainders;             /* of each state */
    double *rmse, figures[UNI_ESTIMATES_FIGURE_COUNT];
    uni_text notices;

    /* For the model */
    uni_hold hold;
    double expected_rmse; /* see UNI_FIGURE_EXPECTED_RMSE */
    bool stiff;
    double tolerance;  /* of a step, in scales */
    double *scales;    /* of the states */
    uni_range *ranges; /* that they covered */
    size_t point_count;
    double *points; /* along the log, a column each: t, the states, the data's inputs */
};
UNI_OWNABLE(uni_estimates);

/* Begins a session on one thread, unless an option does not apply. Follow it by uni_session_end().
 */
uni_status uni_begin_estimating(uni_session *session, uni_options *resolved,
                                const uni_options *options, bool with_remainder);

/* Finishes the best fit of a search, by free runs or by predictions. */
uni_status uni_conclude(uni_estimates **estimates, uni_estimation *estimation);

/* The text of the equations with these values of their unknowns as guesses, and with these terms,
 * or NULL, added to each state. `standard_errors` may be NULL. */
uni_status uni_write_guesses(uni_text *text, const uni_system *system, size_t count,
                             const uni_unknown *unknowns, const double *values,
                             const double *standard_errors, const char *const *terms);

#endif
