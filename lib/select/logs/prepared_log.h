/* A log as the search works on it: on an even grid where it has one, and of bounded length. */
#ifndef UNI_SELECT_LOGS_PREPARED_LOG_H
#define UNI_SELECT_LOGS_PREPARED_LOG_H

#include "train/horizon.h"

enum {
    UNI_BLOCK_ROWS = 1 << 13,
    UNI_LONGEST_BRIDGE = 16, /* missing rows; a longer gap ends a run */
    UNI_MOST_PERIODS = 3
};

/* What is known or seen of one output. */
typedef struct uni_output_traits {
    bool skewed;       /* never negative, with a long upper tail */
    bool drifting;     /* it moves as slowly as an integral would */
    bool non_negative; /* declared so, or it often rests at zero */
} uni_output_traits;

typedef struct uni_period {
    double rows;
    bool phased; /* the stamps tell the phase, in any other log too */
} uni_period;

typedef struct uni_prepared_log {
    uni_pool pool;
    const uni_options *options;
    uni_data *data;   /* short gaps are rows of missing outputs */
    uni_data *filled; /* the same with those interpolated: for starting points only */
    uni_row_ranges stretches;
    size_t rows;         /* in the stretches */
    size_t typical_rows; /* of the stretch that a random row is in */

    size_t block_stride; /* of a long log, one block in so many is kept */

    double dt;
    bool uneven;     /* the stamps lie on no grid */
    uni_range steps; /* between those stamps */

    uni_scale *scales;         /* each channel's mean and standard deviation */
    bool *constant;            /* of each channel */
    uni_output_traits *traits; /* of each output */
    size_t skewed, drifting;   /* the numbers of such outputs */
    bool integrates;           /* the drifting outputs are declared to be integrals */
    uni_input_channel *inputs; /* no lags: left out. The rows are delayed by the dead time. */
    size_t inputs_in_use;

    /* See excitation.h. */
    uni_period periods[UNI_MOST_PERIODS]; /* rising, and then 0 */
    bool feedthrough, feedback, step_test;
    bool may_be_controller; /* the inputs follow the outputs as under a fixed set-point */

    /* If the outputs here are principal components: the user's outputs are their means plus these
     * loadings (outputs x components) times them. Otherwise NULL. */
    const double *loadings;
} uni_prepared_log;

/* Refuses data that no model can be found from. Follow it by uni_prepared_log_release(), even then.
 */
uni_status uni_prepared_log_init(uni_prepared_log *prepared, const uni_data *data,
                                 const uni_options *options);
void uni_prepared_log_release(uni_prepared_log *prepared);

/* A log like `source` with other values in the same rows, which it takes over. The source must
 * outlive it. */
uni_status uni_prepared_log_derive(uni_prepared_log *derived, const uni_prepared_log *source,
                                   uni_data *data, const double *loadings);

/* The same with the inputs delayed, so that no candidate carries a delay line through training. */
uni_status uni_prepared_log_delay(uni_prepared_log *delayed, const uni_prepared_log *source,
                                  const size_t *dead_times);

/* Fills prepared->data, dt, uneven and steps. */
uni_status uni_lay_time_grid(uni_prepared_log *prepared, const uni_data *data);

/* Whether the user has declared the output to be of this kind. */
bool uni_is_declared(const uni_options *options, const uni_signals *signals, size_t output,
                     uni_output_kind kind);

/* The start of the longest range: at most so many rows. */
uni_row_range uni_longest_rows(uni_row_ranges ranges, size_t most);

/* Rows of one run as data of their own, which share the values and last as long as `run_starts`. */
uni_data uni_view_of_rows(const uni_data *data, uni_row_range rows, size_t run_starts[2]);

/* The mean and standard deviation of the values that are not missing; returns their number. */
size_t uni_moments(size_t count, const double *values, size_t stride, uni_scale *moments);

/* Each output's channel in a scheme, under this transform of the skewed ones. */
uni_output_channel uni_transformed_channel(const uni_prepared_log *prepared, size_t output,
                                           uni_transform transform);

#endif
