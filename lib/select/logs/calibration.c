#include "select/logs/calibration.h"

#include "estimate/calibrate.h"

enum {
    MOST_MEMBERS = 8 /* more would not change the intervals */
};

typedef struct calibration {
    const uni_selection *search;
    size_t count;
    uni_entry *const *entries;
    uni_model *models[UNI_MOST_FOLDS];
} calibration;

static void release_calibration(calibration *self)
{
    for (size_t fold = 0; fold < UNI_MOST_FOLDS; fold++)
        uni_model_free(self->models[fold]);
}

/* Pieces that follow each other make one segment. */
static size_t list_segments(const uni_judge *judge, const uni_model *model, size_t fold,
                            uni_data_segment *segments)
{
    const uni_folds *folds = judge->folds;
    size_t count = 0;
    for (const uni_held_out_piece *at = folds->pieces; at < folds->pieces + folds->piece_count;
         at++) {
        const size_t warmup = uni_min(uni_judge_warmup(judge, model), at->before);
        if (uni_fold_of(folds, at) != fold)
            continue;
        if (count > 0 && segments[count - 1].first + segments[count - 1].rows == at->first)
            segments[count - 1].rows += at->rows;
        else
            segments[count++] = (uni_data_segment){at->first - warmup, warmup + at->rows, warmup};
    }
    return count;
}

static uni_status calibrate_fold(void *context, size_t fold, uni_poller *poller)
{
    calibration *self = context;
    const uni_judge *judge = &self->search->judge;
    const size_t ahead = judge->log->options->ahead;
    const uni_candidate *candidates[MOST_MEMBERS];
    for (size_t m = 0; m < self->count; m++)
        candidates[m] = &self->entries[m]->candidates[fold];
    UNI_SCOPED_POOL(pool);
    uni_data_segment *segments = UNI_TAKE(&pool, uni_data_segment, judge->folds->piece_count);
    UNI_TRY(pool.status);
    UNI_TRY(uni_candidates_join(&self->models[fold], self->count, candidates, judge->log));
    uni_model *model = self->models[fold];
    const size_t count = list_segments(judge, model, fold, segments);
    const uni_status status =
        uni_calibrate(model, judge->log->data, segments, count, ahead, poller->team);
    if (status != UNI_ERR_CANCELLED || fold > 0)
        return status == UNI_ERR_CANCELLED ? UNI_OK : status;
    /* After an interrupt, a few rows of the first fold give the model its intervals. */
    segments->rows = uni_min(segments->rows, segments->warmup + ahead + UNI_FEW_ROWS);
    return uni_calibrate(model, judge->log->data, segments, 1, ahead, NULL);
}

/* The first fold's widths become the root mean square of all folds'. */
static void pool_widths(const calibration *self)
{
    const uni_uncertainty *pooled = &self->models[0]->uncertainty;
    const size_t table = UNI_INTERVAL_LEVELS * pooled->octaves;
    for (size_t at = 0; at < table * self->models[0]->signals.outputs; at++) {
        double squares = 0, count = 0;
        for (size_t fold = 0; fold < UNI_MOST_FOLDS; fold++) {
            const uni_model *model = self->models[fold];
            const size_t octaves = model ? model->uncertainty.octaves : 0;
            if (octaves == 0)
                continue;
            const size_t octave = uni_min(at % table / UNI_INTERVAL_LEVELS, octaves - 1);
            const size_t row = at / table * octaves + octave;
            squares += pow(
                model->uncertainty.widths[row * UNI_INTERVAL_LEVELS + at % UNI_INTERVAL_LEVELS], 2);
            count++;
        }
        pooled->widths[at] = sqrt(squares / count);
    }
}

uni_status uni_calibrate_entries(uni_model **calibrated, const uni_selection *search, size_t count,
                                 uni_entry *const *entries)
{
    __attribute__((cleanup(release_calibration)))
    calibration self = {search, uni_min(count, MOST_MEMBERS), entries, {0}};
    UNI_TRY(
        uni_run_polled(search->interrupt, (uni_polled_job){search->folds.count, calibrate_fold,
                                                           &self, .grace = UNI_FILTERING_GRACE}));
    pool_widths(&self);
    *calibrated = UNI_MOVE(self.models[0]);
    return UNI_OK;
}
