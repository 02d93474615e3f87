/* Model selection for a known system. Where the approximator is left open, the candidates are a
 * perceptron and a sparse polynomial and, on many states, a perceptron for f and the equations.
 *
 * A perceptron needs several units for each product of two states, and cannot find them among many.
 * A polynomial takes one term. And f is far simpler than the map over a step, which composes f with
 * itself. So where the method is open too, the rivals of the default network are fitted to f and
 * put in a Runge-Kutta scheme. */
#ifndef UNI_SELECT_SYSTEMS_CANDIDATES_H
#define UNI_SELECT_SYSTEMS_CANDIDATES_H

#include "select/systems/task.h"

/* The best candidate, with its typical and worst error, and a notice if it is of little use. */
uni_status uni_select_for_system(const uni_learning_task *task, uni_model **model);

#endif
