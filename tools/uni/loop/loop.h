/* A controller in a loop with a plant, and a PID controller in the same loop as its baseline. */
#ifndef LOOP_LOOP_H
#define LOOP_LOOP_H

#include "loop/plant.h"

enum {
    ALERT_KINDS = 8 /* the bits of uni_alert */
};

typedef struct alert_count {
    size_t steps, first, last;
    const char *message; /* of the first */
} alert_count;

/* What one controller made of the plant: a column for each row. */
typedef struct course {
    double *signals, *applied, *measured;
} course;

typedef struct loop {
    tuned control;
    plant plant;
    size_t *wires; /* for each of the model's channels, the plant's signal or input; or SIZE_MAX */

    size_t steps, preview;
    double *t;         /* for the steps + 1 rows, and a horizon beyond them */
    double *reference; /* outputs x the same; NaN where there is none */
    double *schedule;  /* the same x the plant's inputs: the values of those not chosen */
    bool *given;       /* for each of the model's inputs: it is a measured disturbance */

    course run;
    double *seconds; /* of each solve */
    size_t iterations;
    alert_count alerts[ALERT_KINDS];

    uni_pid *pid;
    course baseline;
    const char *no_baseline; /* why there is none, if one was wanted */
} loop;

/* The rows of `t`, `reference` and `schedule`. */
static inline size_t loop_span(const loop *closed)
{
    return closed->steps + 1 + uni_controller_horizon(closed->control.controller);
}

static inline bool loop_has_baseline(const loop *closed)
{
    return closed->pid && !closed->no_baseline;
}

/* The true path of one of the model's channels; NaN if the plant does not show it. */
strided loop_path(const loop *closed, const course *taken, size_t channel);

/* Whether an output has a set-point in any row. */
bool loop_tracks(const loop *closed, size_t output);

/* Joins the model's channels to the plant's, and reads what is to be followed. */
bool loop_connect(loop *closed, invocation *call);

/* The part of that which reads --reference and --disturbance. Each disturbance is a number, or the
 * name of a column of the reference file. */
bool loop_read_schedule(loop *closed, invocation *call);

bool loop_run(loop *closed, invocation *call);

/* Says how the loop did, and returns the same as an object. */
json_t *loop_summarise(loop *closed, invocation *call);

/* Writes the path, the plot and that summary. */
bool loop_report(loop *closed, invocation *call);

#endif
