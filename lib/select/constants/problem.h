/* A system and a log, matched by name: what is unknown, and what was measured. */
#ifndef UNI_SELECT_CONSTANTS_PROBLEM_H
#define UNI_SELECT_CONSTANTS_PROBLEM_H

#include "data/data.h"
#include "data/system.h"

/* A constant is searched for along a coordinate z, which runs from 0 to 1 over its range. */
typedef struct uni_unknown {
    const char *name;
    size_t input; /* of the system */
    uni_range range;
    bool logarithmic;
} uni_unknown;

double uni_unknown_value(const uni_unknown *unknown, double z);
double uni_unknown_coordinate(const uni_unknown *unknown, double value);
double uni_unknown_slope(const uni_unknown *unknown, double z); /* of its value in z */

/* Rows that one path runs through: a run, or a part of one between gaps in its inputs. */
typedef struct uni_piece {
    size_t first, end, run;
} uni_piece;

typedef struct uni_constants_problem {
    const uni_system *system;
    const uni_data *data;
    const uni_options *options;
    uni_callback rhs; /* with an input for each delay */
    size_t states, outputs, rows, unknown_count;
    uni_unknown *unknowns;
    size_t *measures; /* of each output: a state or, after those, an `output` line */
    size_t *feeds;    /* of each input of the system: that of the data; their number for none */

    bool bridges; /* a piece may span a long time without any measurement */
    size_t piece_count;
    uni_piece *pieces;
    double usual_step;
    double *times, *steps; /* to the next row; 0 at the end of a piece */
    double *inputs;        /* rows x inputs, with none missing */
    double *measured;      /* rows x outputs; NaN: missing */
    bool screens;          /* for outliers */
    bool *suspect;         /* rows x outputs: outliers that show without a model */
    double *spreads;       /* the outputs' standard deviations, without those */
} uni_constants_problem;

uni_status uni_constants_problem_init(uni_constants_problem *problem, uni_pool *pool,
                                      const uni_system *system, const uni_data *data,
                                      const uni_options *options, bool bridges);

/* Whether a piece spans a long time without any measurement. */
bool uni_has_silence(const uni_constants_problem *problem);

/* Where a piece may start a state: anywhere, unless it begins a run and the system says. */
uni_range uni_start_of(const uni_constants_problem *problem, const uni_piece *piece, size_t state);

#endif
