#include "estimate/adapt_data.h"

#include "data/angles.h"
#include "data/resample.h"
#include "estimate/record.h"

static bool was_resampled(const uni_model *model)
{
    for (size_t i = 0; i < model->report.notice_count; i++)
        if (model->report.notice_list[i].kind == UNI_NOTICE_RESAMPLED)
            return true;
    return false;
}

/* A log with a very long gap is left to be refused. */
static bool is_off_grid(const uni_data *data, double dt)
{
    bool off = false;
    for (size_t run = 0; run < data->runs; run++)
        for (size_t row = data->run_starts[run] + 1; row < data->run_starts[run + 1]; row++) {
            const double t = uni_row_time(data, row), h = t - uni_row_time(data, row - 1);
            if (!(h > 0 && h <= UNI_LONGEST_GAP * dt))
                return false;
            off |= !uni_same_step(h / fmax(round(h / dt), 1), dt, t);
        }
    return off;
}

uni_status uni_adapt_data(uni_data **adapted, bool *resampled, const uni_model *model,
                          const uni_data *data)
{
    UNI_TRY(uni_record_check(model, data));
    UNI_OWNED(uni_data) unwrapped = NULL;
    UNI_TRY(uni_data_unwrapped(&unwrapped, data, &model->signals));
    *resampled = was_resampled(model) && is_off_grid(data, model->dt);
    if (*resampled)
        return uni_data_resample(adapted, unwrapped ? unwrapped : data, model->dt, UNI_LONGEST_GAP);
    *adapted = UNI_MOVE(unwrapped);
    return UNI_OK;
}
