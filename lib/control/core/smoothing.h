/* The quadratic program in real time: a few steps of a smoothing Newton method (Chen and Harker,
 * 1993), which the next step of the loop continues.
 *
 * In scales, each limit has a slack s >= 0 and a multiplier l >= 0 with s l = mu. Both follow from
 * their difference q = l - s, so no step has to be cut short to keep them positive. With mu = 0
 * this is the active-set method, whose solutions can be wild until it has settled. Here mu rises
 * with the square of the violations, and falls as they do, so each solution is a usable one. */
#ifndef UNI_CONTROL_CORE_SMOOTHING_H
#define UNI_CONTROL_CORE_SMOOTHING_H

#include "control/core/qp.h"

/* For a program that has been posed. False unless the solution is finite. */
UNI_CORE bool uni_qp_smooth(uni_qp *qp);

#endif
