/* Equation files, compiled to a right-hand side that any number of threads may call. */
#ifndef EQUATIONS_EQUATIONS_H
#define EQUATIONS_EQUATIONS_H

#include "common/input.h"

#include <uni/system.h>

typedef struct variable {
    const char *name;
    double low, high;
} variable;

typedef struct equations {
    size_t state_count, input_count;
    variable *states, *inputs;
    bool timed; /* the file gives a range of t */
    variable time;
    const struct program *program;
} equations;

/* Compiles UTF-8 text. `name` is the file's, for messages. The result lives in `memory`. */
bool equations_parse(equations *parsed, arena *memory, const char *name, span text);

/* The same from a file. `encoding` is NULL for UTF-8. */
bool equations_read(equations *parsed, arena *memory, const char *path, const char *encoding);

/* A uni_driven_rhs, whose `user` is the equations. */
int equations_rhs(double t, const double y[], const double u[], double dydt[], void *user);

/* The system with its names and ranges. `parsed` must outlive it. */
bool equations_system(uni_system **system, const equations *parsed);

#endif
