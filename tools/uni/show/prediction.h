/* A model run along a log, and its charts. */
#ifndef SHOW_PREDICTION_H
#define SHOW_PREDICTION_H

#include "show/paths.h"
#include "table/recording.h"

/* Sets up a predictor from --ahead, --forecast and --interval. */
bool predictor_from_options(uni_predictor **predictor, const invocation *call,
                            const uni_model *model, size_t warmup);

size_t longest_run(const uni_data *data);

/* A run of a log beside the latest result of a predictor, with the words for its axes. */
typedef struct prediction {
    size_t outputs, inputs;
    path measured, predicted; /* the inputs follow the measured outputs */
    const char **labels;      /* of the outputs, then the inputs */
    axis time;
} prediction;

prediction prediction_of(invocation *call, const uni_model *model, const recording *log, size_t run,
                         const uni_predictor *predictor);

/* Measured against simulated, with a phase portrait if asked for and there are two outputs. */
void figure_add_prediction(figure *page, arena *memory, const prediction *shown, bool portrait);
void figure_add_inputs(figure *page, arena *memory, const prediction *shown);

/* Predicts the longest run of a log. One that diverges is shown as far as it got. */
bool predict_longest_run(prediction *shown, uni_predictor **predictor, invocation *call,
                         const uni_model *model, const recording *log, size_t warmup);

#endif
