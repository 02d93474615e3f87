/* The rows of a data set on which forecasts are scored, and a model's squared errors there. */
#ifndef UNI_ANALYSE_TEST_SET_H
#define UNI_ANALYSE_TEST_SET_H

#include "base/numbers.h"
#include "estimate/predict.h"
#include "model/model.h"

/* Squared errors. Without any, the mean is NaN. */
typedef struct uni_squares {
    double sum, count;
} uni_squares;

static inline double uni_mean_square(uni_squares squares)
{
    return squares.count > 0 ? squares.sum / squares.count : NAN;
}

/* A missing measurement adds nothing. */
static inline void uni_add_square(uni_squares *squares, double measured, double predicted)
{
    if (!isnan(measured)) {
        squares->sum += (measured - predicted) * (measured - predicted);
        squares->count++;
    }
}

static inline void uni_add_squares(uni_squares *squares, uni_squares more)
{
    squares->sum += more.sum;
    squares->count += more.count;
}

/* The segments that have something to predict after their warm-up. */
typedef struct uni_test_set {
    const uni_model *model;
    const uni_data *data;
    size_t count, rows, longest; /* the last two count rows after the warm-up */
    uni_data_segment *segments;
    double steps;    /* of the model, from end to end of them all */
    size_t restarts; /* after very long gaps */
    size_t end;      /* the rows of the data from here on are left out */
    size_t block,
        parity; /* unless `block` is 0, only every second block of so many rows is scored */
} uni_test_set;

uni_status uni_test_set_init(uni_test_set *test_set, uni_pool *pool, const uni_model *model,
                             const uni_data *data, size_t warmup);

static inline bool uni_test_set_includes(const uni_test_set *test_set, size_t row)
{
    return test_set->block == 0 || row / test_set->block % 2 == test_set->parity;
}

/* The first row of a segment whose forecast, `ahead` steps ahead, was made with the whole warm-up.
 */
static inline size_t uni_first_scored_row(uni_data_segment segment, size_t ahead)
{
    return segment.warmup + uni_min(uni_max(ahead, 1) - 1, segment.rows - segment.warmup);
}

/* Sees the predictions for a segment, whose warm-up is lengthened to the first scored row. After a
 * divergence, the predictor has fewer rows than the segment. */
typedef void (*uni_result_visitor)(void *context, uni_data_segment segment,
                                   const uni_predictor *result);

/* Predicts each segment with any model, `ahead` steps ahead or, if 0, in a free run. */
uni_status uni_test_set_predict(const uni_test_set *test_set, const uni_model *model, size_t ahead,
                                uni_result_visitor visit, void *context);

typedef struct uni_scores {
    const uni_test_set *test_set;
    uni_squares *errors;     /* for each output */
    double rows, outside;    /* all that are scored, and those outside the trained region */
    double bounded, covered; /* the values that have an interval, and those that lie in it */
} uni_scores;

/* A uni_result_visitor that adds to a uni_scores. */
void uni_add_scores(void *context, uni_data_segment segment, const uni_predictor *result);

/* Predicts, and adds the errors of each output to `errors`. */
uni_status uni_test_set_score(const uni_test_set *test_set, const uni_model *model, size_t ahead,
                              uni_squares *errors);

#endif
