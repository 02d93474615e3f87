/* Prediction along one run. */
#include "estimate/predict.h"

#include "base/numbers.h"
#include "data/angles.h"
#include "estimate/adapt_data.h"
#include "estimate/filter_pass.h"
#include "estimate/forecast_batch.h"
#include "estimate/interval.h"

#define DEFAULT_LEVEL 0.9

struct uni_predictor {
    uni_observer *observer;
    size_t warmup, ahead, beyond;
    double level;
    uni_forecast_batch batch;
    bool batched; /* the latest origin is in the batch */

    uni_pool pool;            /* of the latest run */
    uni_record whole, record; /* the run, and its present part between very long gaps */
    uni_level interval;
    size_t rows;
    double *outputs, *lower, *upper;
    unsigned char *outside;
    double *last_measured; /* for each output: the stamp */
};

uni_status uni_predictor_create(uni_predictor **predictor, const uni_model *model)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(predictor);
    UNI_OWNED(uni_predictor) made = uni_allocate(1, sizeof *made);
    if (!made)
        return UNI_ERR_MEMORY;
    UNI_TRY(uni_observer_create(&made->observer, model));
    UNI_TRY(uni_forecast_batch_init(&made->batch, &made->observer->pool, model));
    made->warmup = 1;
    made->level = DEFAULT_LEVEL;
    *predictor = UNI_MOVE(made);
    return UNI_OK;
}

void uni_predictor_free(uni_predictor *predictor)
{
    if (!predictor)
        return;
    uni_observer_free(predictor->observer);
    uni_pool_free(&predictor->pool);
    uni_release(predictor);
}

uni_status uni_predictor_set_warmup(uni_predictor *predictor, size_t rows)
{
    UNI_REQUIRE_GIVEN(predictor);
    predictor->warmup = rows;
    return UNI_OK;
}

uni_status uni_predictor_set_ahead(uni_predictor *predictor, size_t steps)
{
    UNI_REQUIRE_GIVEN(predictor);
    predictor->ahead = steps;
    return UNI_OK;
}

uni_status uni_predictor_set_beyond(uni_predictor *predictor, size_t rows)
{
    UNI_REQUIRE_GIVEN(predictor);
    const uni_signals *signals = &predictor->observer->model->signals;
    const size_t row_size =
        (1 + 3 * signals->outputs + signals->inputs) * sizeof(double) + sizeof(uni_step_plan);
    UNI_TRY(uni_check_memory((double)rows * (double)row_size, "a forecast of that length"));
    predictor->beyond = rows;
    return UNI_OK;
}

uni_status uni_predictor_set_level(uni_predictor *predictor, double level)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(predictor);
    UNI_TRY(uni_level_init(&predictor->interval, level));
    predictor->level = level;
    return UNI_OK;
}

/* The first origin serves all rows that no later one may, and the last serves all that remain. */
static size_t horizon_from(void *context, size_t origin)
{
    const uni_predictor *self = context;
    return origin + 1 >= self->record.measured_rows ? SIZE_MAX : self->batched ? 0 : self->ahead;
}

static void set_bounds(uni_predictor *self, size_t row)
{
    const uni_model *model = self->whole.model;
    for (size_t k = 0, at = row * model->signals.outputs; k < model->signals.outputs; k++, at++) {
        const double steps = (self->whole.times[row] - self->last_measured[k]) / model->dt;
        uni_interval_around(model, &self->interval, k, steps, self->outputs[at], &self->lower[at],
                            &self->upper[at]);
    }
}

static void note_measured(uni_predictor *self, size_t origin)
{
    const uni_record *record = &self->record;
    for (size_t k = 0; origin < record->measured_rows && k < record->model->signals.outputs; k++)
        if (!isnan(uni_record_outputs(record, origin)[k]))
            self->last_measured[k] = record->times[origin];
}

/* Rows are reached in order, so a forecast is kept if its row is the next that has no result. */
static uni_status keep(void *context, const uni_forecast *forecast)
{
    uni_predictor *self = context;
    const uni_record *record = &self->whole;
    const size_t row = self->record.first - record->first + forecast->row,
                 outputs = record->model->signals.outputs;
    if (self->lower)
        note_measured(self, forecast->origin);
    if (row < self->rows)
        return UNI_OK;
    if (!forecast->y)
        return UNI_FAIL(UNI_ERR_DIVERGED,
                        "the model diverged: its state stopped being finite at step %zu (t = %g)",
                        row, record->times[row]);
    uni_copy_few(outputs, forecast->y, self->outputs + row * outputs);
    self->outside[row] = !uni_model_covers(record->model, record->times[row], forecast->x,
                                           uni_record_inputs(record, row));
    if (self->lower)
        set_bounds(self, row);
    self->rows++;
    return UNI_OK;
}

/* Each origin between the first and the last gives a single row, so those can wait for a batch. */
static uni_status visit(void *context, const uni_forecast *forecast)
{
    uni_predictor *self = context;
    uni_forecast_batch *batch = &self->batch;
    const size_t origin = forecast->origin;
    if (forecast->row > origin)
        return keep(self, forecast);
    self->batched = origin >= uni_max(self->record.warmup, 1) &&
                    origin + 1 < self->record.measured_rows &&
                    uni_forecast_batch_accepts(batch, origin);
    if (!self->batched || batch->count == UNI_BATCHED_ORIGINS)
        UNI_TRY(uni_forecast_batch_run(batch, keep, self));
    if (!self->batched)
        return keep(self, forecast);
    uni_forecast_batch_add(batch, origin, forecast->x);
    return UNI_OK;
}

static uni_status prepare(uni_predictor *self, const uni_data *data, uni_data_segment segment)
{
    const uni_model *model = self->observer->model;
    const size_t outputs = model->signals.outputs;
    uni_pool *pool = &self->pool;
    UNI_TRY(uni_record_load(&self->whole, pool, model, data, segment, self->beyond));
    const size_t size = self->whole.rows * outputs;
    self->outputs = UNI_TAKE(pool, double, size);
    self->outside = UNI_TAKE(pool, unsigned char, self->whole.rows);
    self->last_measured = UNI_TAKE(pool, double, outputs);
    if (model->uncertainty.octaves > 0) {
        self->lower = UNI_TAKE(pool, double, size);
        self->upper = UNI_TAKE(pool, double, size);
    }
    UNI_TRY(pool->status);

    return uni_level_init(&self->interval, self->level);
}

static uni_status run_part(uni_predictor *predictor, uni_data_segment segment)
{
    uni_observer *observer = predictor->observer;
    uni_record *record = &predictor->record;
    const size_t ahead = predictor->ahead;
    UNI_TRY(uni_record_part(record, &predictor->whole, segment));
    uni_fill(record->model->signals.outputs, record->times[0] - record->model->dt,
             predictor->last_measured);
    if (ahead > 0) {
        /* The first row after the warm-up may not depend on the warm-up's last ahead - 1 rows. */
        record->warmup =
            segment.warmup >= ahead ? segment.warmup - (ahead - 1) : uni_min(segment.warmup, 1);
        const size_t origins = record->rows - uni_min(ahead, record->rows);
        record->measured_rows = uni_max(record->warmup, uni_min(origins, segment.rows));
    } else {
        record->measured_rows = record->warmup;
    }
    UNI_REQUIRE(uni_record_can_start(record),
                "no output has a value in the %zu rows that set the state; lengthen the warm-up",
                record->warmup);
    predictor->batch.record = record;
    predictor->batch.steps = ahead;
    const uni_filter_pass pass = {ahead > 0 ? observer->drift : observer->free_drift, visit,
                                  horizon_from, predictor, NULL};
    const uni_status status = uni_filter_record(observer, record, &pass);

    /* If the filter failed, the forecasts that were waiting still count. */
    UNI_TRY(uni_forecast_batch_run(&predictor->batch, keep, predictor));
    return status;
}

/* The run starts again after a very long gap, but only if a measurement can set its state there. */
static uni_data_segment next_part(uni_data_segment *rest, const uni_data *data, double dt)
{
    uni_data_segment part = uni_segment_split(rest, data, dt);
    while (rest->rows > 0 &&
           !uni_any_measured(data, rest->first, uni_min(rest->warmup, rest->rows)))
        part.rows += uni_segment_split(rest, data, dt).rows;
    part.warmup = uni_min(rest->warmup, part.rows);
    return part;
}

uni_status uni_predictor_run_segment(uni_predictor *predictor, const uni_data *data,
                                     uni_data_segment segment)
{
    uni_pool_free(&predictor->pool);
    predictor->rows = 0;
    predictor->whole.times = predictor->outputs = predictor->lower = predictor->upper = NULL;
    predictor->outside = NULL;
    UNI_TRY(prepare(predictor, data, segment));
    while (segment.rows > 0)
        UNI_TRY(run_part(predictor, next_part(&segment, data, predictor->whole.model->dt)));
    return UNI_OK;
}

/* Interpolates the results on the grid at the stamps of the segment, and keeps the rows beyond. */
static uni_status return_to_stamps(uni_predictor *self, const uni_data *data,
                                   uni_data_segment segment)
{
    const uni_record *grid = &self->whole;
    const size_t outputs = grid->model->signals.outputs, rows = segment.rows + self->beyond;
    double *times = UNI_TAKE(&self->pool, double, (rows * (1 + 3 * outputs)));
    unsigned char *outside = UNI_TAKE(&self->pool, unsigned char, rows);
    UNI_TRY(self->pool.status);
    double **arrays[] = {&self->outputs, &self->lower, &self->upper};
    size_t row = 0;
    for (; row < rows; row++) {
        times[row] = row < segment.rows ? uni_row_time(data, segment.first + row)
                                        : grid->times[grid->measured_rows + row - segment.rows];
        const double place =
            fmin((times[row] - grid->times[0]) / grid->model->dt, (double)grid->rows - 1);
        const size_t before = (size_t)place, after = (size_t)ceil(place);
        if (after >= self->rows)
            break;
        outside[row] = self->outside[after];
        for (size_t a = 0; a < UNI_COUNT(arrays) && *arrays[a]; a++)
            for (size_t k = 0; k < outputs; k++) {
                const double from = (*arrays[a])[before * outputs + k];
                times[rows + (a * rows + row) * outputs + k] =
                    from + (place - floor(place)) * ((*arrays[a])[after * outputs + k] - from);
            }
    }
    for (size_t a = 0; a < UNI_COUNT(arrays) && *arrays[a]; a++)
        *arrays[a] = times + rows + a * rows * outputs;
    self->whole.times = times;
    self->outside = outside;
    self->rows = row;
    return UNI_OK;
}

static uni_status run_on_grid(uni_predictor *self, const uni_data *even, const uni_data *data,
                              uni_data_segment segment)
{
    const double span = uni_row_time(data, segment.first + uni_max(segment.warmup, 1) - 1) -
                        uni_row_time(data, segment.first);
    uni_data_segment on_grid;
    UNI_TRY(uni_segment_of_run(even, 0, 0, &on_grid));
    on_grid.warmup = segment.warmup > 0 ? 1 + (size_t)(span / self->observer->model->dt) : 0;
    const uni_status status = uni_predictor_run_segment(self, even, on_grid);
    if (status == UNI_OK || status == UNI_ERR_DIVERGED)
        UNI_TRY(return_to_stamps(self, data, segment));
    return status;
}

/* An interval moves with its middle, and so may reach past the circle's ends. */
static void wrap_angles(const uni_predictor *self)
{
    const uni_signals *signals = &self->observer->model->signals;
    for (size_t at = 0; signals->circles && at < self->rows * signals->outputs; at++) {
        const double turns = uni_wrapping(signals, at % signals->outputs, self->outputs[at]);
        self->outputs[at] += turns;
        if (self->lower) {
            self->lower[at] += turns;
            self->upper[at] += turns;
        }
    }
}

uni_status uni_predictor_run(uni_predictor *predictor, const uni_data *data, size_t run)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(predictor);
    uni_data_segment segment;
    UNI_TRY(uni_segment_of_run(data, run, predictor->warmup, &segment));

    /* Only this run is adapted, lest a pass over many runs take quadratic time. */
    uni_data one_run = *data;
    one_run.rows = segment.rows;
    one_run.runs = 1;
    one_run.values += segment.first * data->width;
    one_run.run_starts = (size_t[]){0, segment.rows};
    UNI_OWNED(uni_data) adapted = NULL;
    bool resampled = false;
    UNI_TRY(uni_adapt_data(&adapted, &resampled, predictor->observer->model, &one_run));
    if (adapted && !resampled)
        segment.first = 0;
    const uni_status status = UNI_KEEPING_LAST_ERROR(
        resampled ? run_on_grid(predictor, adapted, data, segment)
                  : uni_predictor_run_segment(predictor, adapted ? adapted : data, segment));
    wrap_angles(predictor);
    return status;
}

size_t uni_predictor_rows(const uni_predictor *predictor)
{
    return predictor ? predictor->rows : 0;
}

const double *uni_predictor_times(const uni_predictor *predictor)
{
    return predictor ? predictor->whole.times : NULL;
}

const double *uni_predictor_outputs(const uni_predictor *predictor)
{
    return predictor ? predictor->outputs : NULL;
}

const double *uni_predictor_lower(const uni_predictor *predictor)
{
    return predictor ? predictor->lower : NULL;
}

const double *uni_predictor_upper(const uni_predictor *predictor)
{
    return predictor ? predictor->upper : NULL;
}

const unsigned char *uni_predictor_outside(const uni_predictor *predictor)
{
    return predictor ? predictor->outside : NULL;
}
