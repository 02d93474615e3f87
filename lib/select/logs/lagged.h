/* Linear regression on lagged signals, from which feedback and the linear start are read. */
#ifndef UNI_SELECT_LOGS_LAGGED_H
#define UNI_SELECT_LOGS_LAGGED_H

#include "select/logs/prepared_log.h"

/* The filled outputs and then the inputs in use, each with mean 0 and variance 1. */
typedef struct uni_series {
    size_t outputs, inputs;
    double *values;    /* (outputs + inputs) x the log's rows */
    uni_scale *scales; /* that were taken out */
} uni_series;

/* Outputs are transformed, and with `differenced` the drifting ones become y(k+1) - y(k). */
uni_status uni_series_init(uni_series *series, uni_pool *pool, const uni_prepared_log *prepared,
                           uni_transform transform, bool differenced);

typedef struct uni_lagged {
    size_t channel, lag;
} uni_lagged;

/* The lower triangle of the covariance matrix of these columns, over `*rows` rows of the stretches.
 * The rows are a bounded sample, and may be none. */
uni_status uni_lagged_covariance(const uni_series *series, uni_row_ranges stretches, size_t count,
                                 const uni_lagged *columns, double *covariance, size_t *rows);

/* x(k+1) = A x(k) + B u(k), y(k) = C x(k) + D u(k), in the units of a series. */
typedef struct uni_realisation {
    size_t order;
    double *a, *b, *c, *d;
} uni_realisation;

/* A stable model of the order given in `model`: an ARX model with up to `lags` lags, reduced by the
 * method of Ho and Kalman. Its states have about unit variance. */
uni_status uni_realise(uni_realisation *model, uni_pool *pool, const uni_series *series,
                       uni_row_ranges stretches, size_t lags, bool feedthrough);

#endif
