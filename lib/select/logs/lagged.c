#include "select/logs/lagged.h"

#include "base/numbers.h"
#include "kernel/blas.h"

enum {
    MOST_ROWS = 8192,
    ROWS_PER_SUM = 128
};

/* Added to unit variances, so that noise-free signals can be factorised. */
static const double RIDGE = 1e-11;

uni_status uni_series_init(uni_series *series, uni_pool *pool, const uni_prepared_log *prepared,
                           uni_transform transform, bool differenced)
{
    const uni_data *data = prepared->filled;
    const size_t outputs = data->signals.outputs, width = outputs + prepared->inputs_in_use;
    *series =
        (uni_series){outputs, prepared->inputs_in_use, UNI_TAKE(pool, double, (width * data->rows)),
                     UNI_TAKE(pool, uni_scale, width)};
    UNI_TRY(pool->status);
    double *values = series->values;
    for (size_t i = 0; i < outputs; i++) {
        const uni_output_channel channel = uni_transformed_channel(prepared, i, transform);
        for (size_t row = 0; row < data->rows; row++)
            values[row * width + i] = uni_transformed(&channel, uni_row_outputs(data, row)[i]);
        for (size_t run = 0; differenced && prepared->traits[i].drifting && run < data->runs; run++)
            for (size_t row = data->run_starts[run], end = data->run_starts[run + 1]; row < end;
                 row++)
                values[row * width + i] =
                    row + 1 < end ? values[(row + 1) * width + i] - values[row * width + i]
                                  : values[(row - 1) * width + i];
    }
    for (size_t i = 0, channel = outputs; i < data->signals.inputs; i++) {
        for (size_t row = 0; prepared->inputs[i].lags > 0 && row < data->rows; row++)
            values[row * width + channel] = uni_row_inputs(data, row)[i];
        channel += prepared->inputs[i].lags;
    }
    for (size_t i = 0; i < width; i++) {
        uni_scale *scale = &series->scales[i];
        uni_moments(data->rows, values + i, width, scale);
        scale->spread = scale->spread > 0 ? scale->spread : 1;
        for (size_t row = 0; row < data->rows; row++)
            values[row * width + i] = (values[row * width + i] - scale->centre) / scale->spread;
    }
    return UNI_OK;
}

uni_status uni_lagged_covariance(const uni_series *series, uni_row_ranges stretches, size_t count,
                                 const uni_lagged *columns, double *covariance, size_t *rows)
{
    UNI_SCOPED_POOL(pool);
    const size_t width = series->outputs + series->inputs;
    size_t oldest = 0;
    for (size_t j = 0; j < count; j++)
        oldest = uni_max(oldest, columns[j].lag);
    double *block = UNI_TAKE(&pool, double, (count * ROWS_PER_SUM));
    double *means = UNI_TAKE(&pool, double, count);
    uni_row_ranges windows;
    UNI_TRY(uni_row_ranges_slide(&windows, &pool, stretches, oldest + 1, MOST_ROWS));
    *rows = windows.count;
    const double share = 1 / (double)uni_max(windows.count, 1);
    uni_fill(count * count, 0, covariance);
    for (size_t first = 0; first < windows.count; first += ROWS_PER_SUM) {
        const size_t taken = uni_min(ROWS_PER_SUM, windows.count - first);
        for (size_t k = 0; k < taken; k++) {
            const size_t row = windows.items[first + k].first + oldest;
            for (size_t j = 0; j < count; j++) {
                block[k * count + j] =
                    series->values[(row - columns[j].lag) * width + columns[j].channel];
                means[j] += share * block[k * count + j];
            }
        }
        uni_syrk('N', count, taken, share, block, count, 1, covariance, count);
    }
    uni_syrk('N', count, 1, -1, means, count, 1, covariance, count);
    for (size_t j = 0; j < count; j++)
        covariance[j * (count + 1)] += RIDGE;
    return UNI_OK;
}
