#include "select/logs/stress.h"

#include "base/numbers.h"
#include "estimate/predict.h"

enum {
    LONGEST_RUN = 4096 /* rows each way */
};

/* The inputs are enlarged by these factors about their means: forward, and in reverse. */
static const double FORWARD = 1.6, REVERSE = 1.1;

uni_status uni_make_stress_log(uni_data **stressed, const uni_prepared_log *log, size_t warmup)
{
    const uni_signals *signals = &log->data->signals;
    const uni_row_range run = uni_longest_rows(log->stretches, LONGEST_RUN);
    const size_t rows =
        log->inputs_in_use > 0 && log->options->ahead == 0 ? 2 * run.rows : run.rows;
    UNI_OWNED(uni_data) made = NULL;
    double *to = NULL;
    UNI_TRY(uni_data_create_like(&made, signals));
    UNI_TRY(uni_data_extend(made, UNI_DATA_RUNS, 1, rows, &to));
    for (size_t k = 0; k < rows; k++, to += made->width) {
        const size_t row = run.first + (k < run.rows ? k : rows - 1 - k);
        const double factor = k < warmup ? 1 : k < run.rows ? FORWARD : REVERSE;
        uni_copy(made->width, log->filled->values + row * made->width, to);
        to[0] = uni_row_time(log->data, run.first) + (double)k * log->dt;
        for (size_t i = signals->outputs; i < signals->outputs + signals->inputs; i++) {
            to[1 + i] += (factor - 1) * (to[1 + i] - log->scales[i].centre);
            to[1 + i] = signals->ranges[i].low >= 0 ? fmax(to[1 + i], 0) : to[1 + i];
        }
    }
    *stressed = UNI_MOVE(made);
    return UNI_OK;
}

uni_status uni_run_stressed(const uni_model *model, const uni_prepared_log *log,
                            const uni_data *stressed, size_t warmup, size_t ahead, double *outputs,
                            double *mean_square)
{
    const size_t width = model->signals.outputs, size = width * stressed->rows;
    UNI_OWNED(uni_predictor) predictor = NULL;
    UNI_TRY(uni_predictor_create(&predictor, model));
    UNI_TRY(uni_predictor_set_ahead(predictor, ahead));
    const uni_status status = uni_predictor_run_segment(
        predictor, stressed,
        (uni_data_segment){0, stressed->rows, uni_min(warmup, stressed->rows / 2)});
    UNI_TRY(status == UNI_ERR_MEMORY ? status : UNI_OK);
    double squares = 0;
    for (size_t at = 0; at < size; at++) {
        const uni_scale scale = log->scales[at % width];
        const double y = status == UNI_OK
                             ? (uni_predictor_outputs(predictor)[at] - scale.centre) / scale.spread
                             : INFINITY;
        squares += y * y / (double)size;
        if (outputs)
            outputs[at] = y;
    }
    *mean_square = squares;
    return UNI_OK;
}
