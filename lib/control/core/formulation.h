/* From a controller's tuning and its estimate of the state to the optimal control problem. */
#ifndef UNI_CONTROL_CORE_FORMULATION_H
#define UNI_CONTROL_CORE_FORMULATION_H

#include "control/core/state.h"

/* Fills in the default weights, and the problem's limits. Call it before any of the others. */
UNI_CORE void uni_mpc_resolve(uni_mpc *mpc);

/* Moves the steady-state target to this set-point, or as near as the output limits allow. */
UNI_CORE void uni_mpc_find_target(uni_mpc *mpc, double t, const double *setpoint, bool at_once);

/* With the first measurement: guesses that what is not measured is as at rest. */
UNI_CORE void uni_mpc_guess_start(uni_mpc *mpc, double t);

/* Sets the start, the references, the weights and the terminal cost of the step at time t. */
UNI_CORE void uni_mpc_formulate(uni_mpc *mpc, double t);

/* Of the rows that have settings, the first so many are in use. */
static inline size_t uni_rows_in_use(const uni_tuning *tuning, const uni_dynamics *dynamics)
{
    size_t rows = uni_first_zone_row(dynamics);
    for (size_t row = rows; row < tuning->rows; row++)
        if (isfinite(tuning->settings[row].low) || isfinite(tuning->settings[row].high))
            rows = row < uni_first_state_row(dynamics) ? uni_first_state_row(dynamics)
                                                       : uni_most_rows(dynamics);
    return rows;
}

#endif
