/* Scoring a model and the baselines on the same values. */
#include "analyse/horizons.h"
#include "analyse/residuals.h"
#include "analyse/verdict.h"
#include "base/numbers.h"
#include "estimate/adapt_data.h"
#include "estimate/record.h"

enum {
    DEFAULT_AHEAD = 10
};

/* Welford's method. */
static double variance_of(const uni_test_set *test_set, size_t output)
{
    double count = 0, mean = 0, squares = 0;
    for (const uni_data_segment *s = test_set->segments; s < test_set->segments + test_set->count;
         s++)
        for (size_t row = s->warmup; row < s->rows; row++) {
            const double step = uni_row_outputs(test_set->data, s->first + row)[output] - mean;
            if (isnan(step))
                continue;
            mean += step / ++count;
            squares += step * step * (count - 1) / count;
        }
    return count > 0 ? squares / count : NAN;
}

static size_t steps_of(const uni_validation *validation, uni_reach reach)
{
    return reach == UNI_REACH_ONE_STEP ? 1 : reach == UNI_REACH_AHEAD ? validation->ahead : 0;
}

static uni_status score_naive(uni_validation *validation, const uni_test_set *test_set,
                              uni_data_segment segment)
{
    UNI_SCOPED_POOL(pool);
    uni_naive_baseline naive;
    UNI_TRY(uni_naive_init(&naive, &pool, test_set, segment));
    for (uni_forecaster f = UNI_FORECASTER_PERSISTENCE; f <= UNI_FORECASTER_SEASONAL; f++)
        for (uni_reach reach = 0; reach <= UNI_REACH_FREE_RUN; reach++)
            for (size_t steps = steps_of(validation, reach),
                        row = uni_first_scored_row(segment, steps);
                 row < segment.rows; row++) {
                const size_t origin = steps > 0 ? row - steps : segment.warmup - 1;
                const double *y = uni_naive_forecast(&naive, f, origin, row);
                const double *measured = uni_row_outputs(test_set->data, segment.first + row);
                for (size_t k = 0; y && k < validation->signals.outputs; k++)
                    uni_add_square(&validation->errors[f][reach][k], measured[k], y[k]);
            }
    return UNI_OK;
}

static uni_status score_all(uni_validation *validation, const uni_test_set *test_set)
{
    for (uni_reach reach = 0; reach <= UNI_REACH_FREE_RUN; reach++) {
        uni_scores found = {.test_set = test_set,
                            .errors = validation->errors[UNI_FORECASTER_MODEL][reach]};
        UNI_TRY(reach == UNI_REACH_ONE_STEP
                    ? uni_validate_residuals(validation, test_set, uni_add_scores, &found)
                    : uni_test_set_predict(test_set, test_set->model, steps_of(validation, reach),
                                           uni_add_scores, &found));
        if (reach == validation->use) {
            validation->outside_share = found.outside / found.rows;
            validation->coverage = found.bounded > 0 ? found.covered / found.bounded : NAN;
        }
    }
    for (size_t i = 0; i < test_set->count; i++)
        UNI_TRY(score_naive(validation, test_set, test_set->segments[i]));
    __attribute__((cleanup(uni_linear_baseline_release))) uni_linear_baseline linear = {0};
    UNI_TRY(uni_linear_baseline_init(&linear, validation, test_set));
    for (size_t fold = 0; fold < linear.count; fold++)
        for (uni_reach reach = 0; reach <= UNI_REACH_FREE_RUN; reach++)
            UNI_TRY(uni_test_set_score(&linear.folds[fold], linear.models[fold],
                                       steps_of(validation, reach),
                                       validation->errors[UNI_FORECASTER_LINEAR][reach]));
    return uni_validate_horizons(validation, test_set, &linear);
}

static uni_status validate(uni_validation **validation, const uni_model *model,
                           const uni_data *data, size_t warmup, size_t ahead)
{
    UNI_OWNED(uni_data) adapted = NULL;
    bool resampled = false;
    UNI_TRY(uni_adapt_data(&adapted, &resampled, model, data));
    data = adapted ? adapted : data;
    UNI_SCOPED_POOL(pool);
    uni_test_set test_set;
    UNI_TRY(uni_test_set_init(&test_set, &pool, model, data, warmup));

    UNI_REQUIRE(test_set.longest >= ahead,
                "no row lies %zu steps after a warm-up of %zu rows, so there is nothing to score; "
                "shorten one of them",
                ahead, warmup);

    UNI_OWNED(uni_validation) made = uni_allocate(1, sizeof *made);
    if (!made)
        return UNI_ERR_MEMORY;
    const size_t outputs = model->signals.outputs;
    made->ahead = ahead > 0 ? ahead : DEFAULT_AHEAD;
    made->use = ahead > 0 ? UNI_REACH_AHEAD : UNI_REACH_FREE_RUN;
    UNI_TRY(uni_signals_copy(&made->signals, &made->pool, &model->signals));
    made->variances = UNI_TAKE(&made->pool, double, outputs);
    for (size_t f = 0; f < UNI_FORECASTERS; f++)
        for (size_t reach = 0; reach < UNI_REACHES; reach++)
            made->errors[f][reach] = UNI_TAKE(&made->pool, uni_squares, outputs);
    UNI_TRY(made->pool.status);
    for (size_t k = 0; k < outputs; k++)
        made->variances[k] = variance_of(&test_set, k);

    UNI_TRY(score_all(made, &test_set));
    UNI_TRY(uni_validate_verdict(made, &test_set));
    *validation = UNI_MOVE(made);
    return UNI_OK;
}

uni_status uni_validate(uni_validation **validation, const uni_model *model, const uni_data *data,
                        size_t warmup, size_t ahead)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(validation);
    return UNI_KEEPING_LAST_ERROR(validate(validation, model, data, warmup, ahead));
}
