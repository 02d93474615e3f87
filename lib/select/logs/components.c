#include "select/logs/components.h"

#include "base/numbers.h"
#include "estimate/segment.h"
#include "kernel/eigen.h"
#include "select/logs/lagged.h"
#include "select/logs/proposal.h"

enum {
    FEW_OUTPUTS = 8,
    MOST_COMPONENTS = 16
};

/* Of the outputs' variance: a component with less is left out even where there is no noise. */
static const double NEGLIGIBLE_SHARE = 1e-7;

/* If the others hold more than this share, they are no mere noise. */
static const double MOST_LEFT_OUT = 0.05;

static bool may_reduce(const uni_prepared_log *log)
{
    uni_prepared_log reduced = *log;
    reduced.loadings = &(double){0};
    const uni_proposal simplest = uni_proposal_constrain(uni_linear_states(&reduced, 0), 1);
    return log->data->signals.outputs > FEW_OUTPUTS && !log->integrates &&
           simplest.structure.order.value > 0;
}

/* The eigenvalues of pure noise end at (1 + sqrt(outputs / rows))^2 times its variance (Marchenko
 * and Pastur, 1967), for which twice their median is a safe bound. */
static size_t count_components(size_t outputs, size_t rows, const double *rising)
{
    const double edge = pow(1 + sqrt((double)outputs / (double)rows), 2);
    const double least = fmax(2 * edge * rising[outputs / 2], NEGLIGIBLE_SHARE * (double)outputs);
    size_t count = 1;
    while (count < outputs && rising[outputs - 1 - count] > least)
        count++;
    return count;
}

static uni_status project(uni_data **projected, const uni_prepared_log *log,
                          const uni_series *series, size_t count, const double *vectors)
{
    UNI_SCOPED_POOL(pool);
    const uni_data *data = log->data;
    const size_t outputs = series->outputs, inputs = data->signals.inputs;
    uni_signals signals;
    UNI_TRY(uni_signals_init(&signals, &pool, count, inputs));
    signals.clock = data->signals.clock;
    signals.time_name = data->signals.time_name;
    signals.time = data->signals.time;
    memcpy(signals.ranges + count, data->signals.ranges + outputs, inputs * sizeof(uni_range));
    UNI_OWNED(uni_data) made = NULL;
    UNI_TRY(uni_data_create_like(&made, &signals));
    for (size_t run = 0, row = 0; run < data->runs; run++) {
        double *to = NULL;
        UNI_TRY(uni_data_extend(made, UNI_DATA_RUNS, 1, data->run_starts[run + 1] - row, &to));
        for (; row < data->run_starts[run + 1]; row++, to += made->width) {
            to[0] = uni_row_time(data, row);
            for (size_t c = 0; c < count; c++) {
                const double *y = series->values + row * (outputs + series->inputs);
                to[1 + c] = uni_any_measured(data, row, 1)
                                ? uni_dot(outputs, vectors + c * outputs, y)
                                : NAN;
                uni_range_include(&made->signals.ranges[c], to[1 + c]);
            }
            uni_copy(inputs, uni_row_inputs(data, row), to + 1 + count);
        }
    }
    *projected = UNI_MOVE(made);
    return UNI_OK;
}

uni_status uni_reduce_outputs(uni_prepared_log *reduced, const uni_prepared_log *log)
{
    if (!may_reduce(log))
        return UNI_OK;
    UNI_SCOPED_POOL(pool);
    const size_t outputs = log->data->signals.outputs;
    uni_lagged *columns = UNI_TAKE(&pool, uni_lagged, outputs);
    double *vectors = UNI_TAKE(&pool, double, (outputs * outputs));
    double *values = UNI_TAKE(&pool, double, outputs);
    uni_series series;
    UNI_TRY(uni_series_init(&series, &pool, log, UNI_TRANSFORM_NONE, false));
    for (size_t i = 0; i < outputs; i++)
        columns[i].channel = i;
    size_t rows = 0;
    UNI_TRY(uni_lagged_covariance(&series, log->stretches, outputs, columns, vectors, &rows));
    UNI_TRY(uni_symmetric_eigen(outputs, vectors, values));
    const size_t count = uni_min(count_components(outputs, rows, values), MOST_COMPONENTS);
    double left_out = 0;
    for (size_t c = 0; c < outputs - count; c++)
        left_out += values[c] / (double)outputs;
    if (left_out > MOST_LEFT_OUT && outputs <= MOST_COMPONENTS)
        return UNI_OK;
    const size_t kept = left_out > MOST_LEFT_OUT ? MOST_COMPONENTS : count;
    vectors += (outputs - kept) * outputs;

    uni_data *projected = NULL;
    UNI_TRY(project(&projected, log, &series, kept, vectors));
    UNI_TRY(uni_prepared_log_derive(reduced, log, projected, vectors));
    double *loadings = UNI_COPY(&reduced->pool, double, vectors, (outputs * kept));
    UNI_TRY(reduced->pool.status);
    for (size_t at = 0; at < outputs * kept; at++)
        loadings[at] *= log->constant[at % outputs] ? 0 : series.scales[at % outputs].spread;
    reduced->loadings = loadings;
    return UNI_OK;
}
