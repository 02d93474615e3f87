#include "analyse/baselines.h"

#include "base/numbers.h"
#include "data/calendar.h"

#include <uni/learn.h>

enum {
    BLOCKS = 4, /* so that each fold has early rows and late ones */
    MOST_LAGS = 16,
    MOST_REGRESSORS = 256,
    ROWS_PER_REGRESSOR =
        20, /* so that in-sample errors, which choose the lags, are under 3% too low */
    ENOUGH_ROWS = 256 * MOST_REGRESSORS, /* more would gain under 0.2% */
    PIECE_ROWS = ENOUGH_ROWS / 8
};

/* A season must span at least so many steps. */
#define SHORTEST_SEASON 2

/* The model's own, or else the day or year of a calendar. */
static double season_of(const uni_model *model)
{
    for (size_t i = 0; i < model->member_count; i++)
        if (model->members[i].harmonics > 0)
            return model->members[i].season;
    const uni_calendar_periods periods = uni_clock_periods(model->signals.clock);
    const double shortest = SHORTEST_SEASON * model->dt;
    const double season = periods.day >= shortest ? periods.day : periods.year;
    return season >= shortest ? season : 0;
}

uni_status uni_naive_init(uni_naive_baseline *naive, uni_pool *pool, const uni_test_set *test_set,
                          uni_data_segment segment)
{
    const size_t outputs = test_set->data->signals.outputs;
    *naive = (uni_naive_baseline){test_set->data, segment.first, season_of(test_set->model),
                                  UNI_TAKE(pool, double, (outputs * segment.rows))};
    UNI_TRY(pool->status);
    if (naive->season > (double)test_set->longest * test_set->model->dt)
        naive->season = 0;
    for (size_t k = 0; k < outputs; k++) {
        double latest = uni_middle_of(test_set->model->signals.ranges[k]);
        for (size_t row = 0; row < segment.rows; row++) {
            const double value = uni_row_outputs(test_set->data, segment.first + row)[k];
            latest = isnan(value) ? latest : value;
            naive->known[row * outputs + k] = latest;
        }
    }
    return UNI_OK;
}

/* The row up to `origin` that is nearest to a whole number of seasons before `row`. Where the
 * record is too short for that, it is the origin. */
static size_t row_of_same_season(const uni_naive_baseline *naive, size_t origin, size_t row)
{
    const uni_data *data = naive->data;
    const double t = uni_row_time(data, naive->first + row);
    const double slack = (t - uni_row_time(data, naive->first + row - 1)) / 2;
    const double seasons =
        ceil((t - uni_row_time(data, naive->first + origin) - slack) / naive->season);
    const double latest = t - seasons * naive->season + slack;
    if (latest < uni_row_time(data, naive->first))
        return origin;
    size_t low = 0, high = origin;
    while (low < high) {
        const size_t middle = high - (high - low) / 2;
        if (uni_row_time(data, naive->first + middle) <= latest)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

const double *uni_naive_forecast(const uni_naive_baseline *naive, uni_forecaster forecaster,
                                 size_t origin, size_t row)
{
    if (forecaster == UNI_FORECASTER_SEASONAL) {
        if (naive->season == 0)
            return NULL;
        origin = row_of_same_season(naive, origin, row);
    }
    return naive->known + origin * naive->data->signals.outputs;
}

static uni_status fit_arx(uni_model **model, const uni_data *data, size_t lags)
{
    UNI_OWNED(uni_options) options = NULL;
    UNI_TRY(uni_options_create(&options));
    UNI_TRY(uni_options_set_method(options, UNI_METHOD_NARMAX));
    UNI_TRY(uni_options_set_family(options, UNI_FAMILY_LINEAR));
    UNI_TRY(uni_options_set_approach(options, UNI_APPROACH_DIRECT));
    UNI_TRY(uni_options_set_output_lags(options, UNI_ALL, lags));
    UNI_TRY(uni_options_set_input_lags(options, UNI_ALL, lags));
    UNI_TRY(uni_options_set_feedthrough(options, data->signals.inputs > 0));
    return uni_train(model, data, options);
}

static uni_status try_lags(uni_model **model, const uni_validation *validation,
                           const uni_test_set *test_set, size_t lags, double *error)
{
    UNI_SCOPED_POOL(pool);
    uni_squares *errors = UNI_TAKE(&pool, uni_squares, validation->signals.outputs);
    UNI_TRY(pool.status);
    UNI_TRY(fit_arx(model, test_set->data, lags));
    UNI_TRY(uni_test_set_score(test_set, *model,
                               validation->use == UNI_REACH_AHEAD ? validation->ahead : 0, errors));
    *error = uni_relative_error(validation, errors);
    return UNI_OK;
}

static uni_status choose_lags(uni_model **model, const uni_validation *validation,
                              const uni_test_set *test_set)
{
    const size_t channels = validation->signals.outputs + validation->signals.inputs;
    const size_t most = uni_min(test_set->rows / ROWS_PER_REGRESSOR, MOST_REGRESSORS) / channels;
    double least_error = INFINITY;
    for (size_t lags = 1; lags <= uni_min(most, MOST_LAGS); lags *= 2) {
        UNI_OWNED(uni_model) candidate = NULL;
        double error = INFINITY;
        /* Uneven stamps or scattered values may leave it nothing to fit: then there is none. */
        if (try_lags(&candidate, validation, test_set, lags, &error) == UNI_ERR_MEMORY)
            return UNI_ERR_MEMORY;
        if (error < least_error) {
            least_error = error;
            uni_model_free(*model);
            *model = UNI_MOVE(candidate);
        }
    }
    return UNI_OK;
}

/* A copy of the rows that the fold scores or, of many, about ENOUGH_ROWS in pieces from all over.
 */
static uni_status take_excerpt(uni_data **excerpt, const uni_test_set *fold)
{
    const uni_data *data = fold->data;
    const double share = 2.0 * ENOUGH_ROWS / (double)data->rows;
    UNI_TRY(uni_data_create_like(excerpt, &data->signals));
    double passed = 0;
    for (const uni_data_segment *s = fold->segments; s < fold->segments + fold->count; s++)
        for (size_t first = s->first, rows; first < s->first + s->rows; first += rows) {
            rows = uni_min(uni_min(s->first + s->rows - first, PIECE_ROWS),
                           fold->block - first % fold->block);
            if (!uni_test_set_includes(fold, first))
                continue;
            passed += (double)rows;
            if ((double)(*excerpt)->rows > share * passed)
                continue;
            double *piece = NULL;
            UNI_TRY(uni_data_extend(*excerpt, UNI_DATA_RUNS, 1, rows, &piece));
            uni_copy(rows * data->width, data->values + first * data->width, piece);
        }
    return UNI_OK;
}

/* Leaves `*model` NULL if these rows have too few measurements. */
static uni_status fit_fold(uni_model **model, const uni_validation *validation,
                           const uni_test_set *fold)
{
    UNI_OWNED(uni_data) excerpt = NULL;
    UNI_TRY(take_excerpt(&excerpt, fold));
    UNI_SCOPED_POOL(pool);
    uni_test_set own;
    const size_t warmup = uni_min(fold->segments[0].warmup, MOST_LAGS);
    const uni_status status = uni_test_set_init(&own, &pool, fold->model, excerpt, warmup);
    if (status != UNI_OK)
        return status == UNI_ERR_MEMORY ? status : UNI_OK;
    return choose_lags(model, validation, &own);
}

uni_status uni_linear_baseline_init(uni_linear_baseline *baseline, const uni_validation *validation,
                                    const uni_test_set *test_set)
{
    for (size_t fold = 0; fold < 2; fold++) {
        baseline->folds[fold] = *test_set;
        baseline->folds[fold].block = uni_divide_up(test_set->data->rows, BLOCKS);
        baseline->folds[fold].parity = fold;
    }
    for (size_t fold = 0; fold < 2; fold++)
        UNI_TRY(fit_fold(&baseline->models[fold], validation, &baseline->folds[1 - fold]));
    baseline->count = baseline->models[0] && baseline->models[1] ? 2 : 0;
    return UNI_OK;
}

void uni_linear_baseline_release(uni_linear_baseline *baseline)
{
    uni_model_free(baseline->models[0]);
    uni_model_free(baseline->models[1]);
}
