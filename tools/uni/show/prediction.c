#include "show/prediction.h"

#include <math.h>

enum {
    INPUT_HEIGHT = 170
};

static const double usual_level = 0.9;

bool predictor_from_options(uni_predictor **predictor, const invocation *call,
                            const uni_model *model, size_t warmup)
{
    TRY_UNI(uni_predictor_create(predictor, model));
    TRY_UNI(uni_predictor_set_warmup(*predictor, warmup));
    TRY_UNI(uni_predictor_set_ahead(*predictor, option_count(call, "ahead", 0)));
    TRY_UNI(uni_predictor_set_beyond(*predictor, option_count(call, "forecast", 0)));
    TRY_UNI(uni_predictor_set_level(*predictor, option_number(call, "interval", usual_level)));
    return true;
}

size_t longest_run(const uni_data *data)
{
    size_t longest = 0, most = 0, rows;
    for (size_t run = 0; uni_data_run_values(data, run, &rows); run++)
        if (rows > most) {
            longest = run;
            most = rows;
        }
    return longest;
}

static const char *with_unit(arena *memory, const char *name, const char *unit)
{
    return unit ? arena_printf(memory, "%s (%s)", name, unit) : name;
}

static const char *predicted_label(invocation *call)
{
    const size_t ahead = option_count(call, "ahead", 0);
    return ahead ? arena_printf(&call->memory, "predicted %zu step%s ahead", ahead, plural(ahead))
                 : "simulated";
}

prediction prediction_of(invocation *call, const uni_model *model, const recording *log, size_t run,
                         const uni_predictor *predictor)
{
    arena *memory = &call->memory;
    const size_t outputs = uni_model_output_count(model),
                 channels = outputs + uni_model_input_count(model);
    size_t rows;
    const double *values = uni_data_run_values(log->data, run, &rows);
    prediction shown = {.outputs = outputs,
                        .inputs = channels - outputs,
                        .measured = {"measured", COLOUR_INK, .rows = rows,
                                     .t = {values, 1 + channels}, .y = {values + 1, 1 + channels}},
                        .predicted = {predicted_label(call), COLOUR_ORANGE, .may_leave = true,
                                      .rows = uni_predictor_rows(predictor),
                                      .t = {uni_predictor_times(predictor), 1},
                                      .y = {uni_predictor_outputs(predictor), outputs},
                                      .lower = uni_predictor_lower(predictor),
                                      .upper = uni_predictor_upper(predictor),
                                      .interval_label = arena_printf(
                                          memory, "%g%% interval",
                                          100 * option_number(call, "interval", usual_level)),
                                      .outside = uni_predictor_outside(predictor)},
                        .labels = TAKE(memory, const char *, channels),
                        .time = {with_unit(memory, log->time_name ? log->time_name : "time",
                                           log->dates.clock ? NULL : log->time_unit),
                                 .clock = log->dates.clock}};
    for (size_t i = 0; i < channels; i++)
        shown.labels[i] = with_unit(memory, log->names[i], log->units[i]);
    return shown;
}

void figure_add_prediction(figure *page, arena *memory, const prediction *shown, bool portrait)
{
    path paths[] = {shown->measured, shown->predicted};
    /* Past the last measurement, there is nothing that the prediction could flatten. */
    const double last = strided_at(paths[0].y, paths[0].rows - 1);
    paths[1].may_leave = paths[1].rows <= paths[0].rows && !isnan(last);
    (portrait ? figure_add_paths : figure_add_time_series)(
        page, memory, paths, COUNT_OF(paths), shown->labels, shown->outputs, shown->time);
}

void figure_add_inputs(figure *page, arena *memory, const prediction *shown)
{
    const path *log = &shown->measured;
    for (size_t i = 0; i < shown->inputs && i < MOST_SHOWN_CHANNELS; i++) {
        const size_t channel = shown->outputs + i;
        chart plot = {.x = shown->time, .y.label = shown->labels[channel], .height = INPUT_HEIGHT};
        chart_add(&plot, (series){NULL, STYLE_STEPS, COLOUR_BLUE, log->rows, log->t,
                                  .y = {log->y.values + channel, log->y.stride}});
        APPEND(memory, page->charts, page->count, plot);
    }
}

bool predict_longest_run(prediction *shown, uni_predictor **predictor, invocation *call,
                         const uni_model *model, const recording *log, size_t warmup)
{
    const size_t run = longest_run(log->data);
    TRY(predictor_from_options(predictor, call, model, warmup));
    const uni_status outcome = uni_predictor_run(*predictor, log->data, run);
    TRY_UNI(outcome == UNI_ERR_DIVERGED ? UNI_OK : outcome);
    *shown = prediction_of(call, model, log, run, *predictor);
    return true;
}
