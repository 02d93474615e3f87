/* A known system. */
#ifndef UNI_DATA_SYSTEM_H
#define UNI_DATA_SYSTEM_H

#include "base/options.h"
#include "data/signals.h"
#include "program/equations.h"

struct uni_system {
    uni_pool pool;
    uni_signals signals; /* f depends on t if the range of time is known */
    uni_callback rhs;
    uni_range *starts; /* of each state; unknown if it has none */
    double span;       /* of paths from those; 0: none */
    bool *parameters;  /* for each input: it stays constant along a path */
    double *guesses;   /* of their values, or NaN */
    const char *text;  /* of its equations, with the comments; or NULL */
    double *delays;    /* the time of each, or NaN if it depends on a parameter */
};
UNI_OWNABLE(uni_system);

/* Without ranges, and with its own copy of any equations. */
uni_status uni_system_create_from(uni_system **system, size_t states, size_t inputs,
                                  uni_callback rhs);

uni_status uni_system_copy(uni_system **system, const uni_system *source);

/* The equations, or this text in their place, with their overridden constants and these. */
uni_status uni_system_read_again(uni_system **system, const uni_equations *equations,
                                 const char *text, size_t count, const char *const *names,
                                 const double *values);

/* The number of a state among the outputs of `states` or, after those, of an `output` line. */
uni_status uni_find_measured(const uni_signals *states, const uni_equations *equations,
                             const char *name, size_t *number);

/* For what takes the state alone to tell the future. */
uni_status uni_system_refuse_delays(const uni_system *system);

/* Refuses a system in which some channel has no range. */
uni_status uni_system_check_box(const uni_system *system);

#endif
