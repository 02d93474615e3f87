/* A known system. */
#ifndef UNI_DATA_SYSTEM_H
#define UNI_DATA_SYSTEM_H

#include "base/options.h"
#include "data/signals.h"

struct uni_system {
    uni_pool pool;
    uni_signals signals; /* f depends on t if the range of time is known */
    uni_callback rhs;
};
UNI_OWNABLE(uni_system);

/* The callback's own return value, unchecked. */
static inline int uni_callback_call(const uni_callback *callback, double t, const double *y,
                                    const double *u, double *dydt)
{
    return callback->driven_rhs ? callback->driven_rhs(t, y, u, dydt, callback->user)
                                : callback->free_rhs(t, y, dydt, callback->user);
}

/* Refuses a system in which some channel has no range. */
uni_status uni_system_check_box(const uni_system *system);

#endif
