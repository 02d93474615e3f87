/* An analysis as the command shows it: in tables, in JSON, as matrices and as a page. */
#ifndef SHOW_ANALYSIS_H
#define SHOW_ANALYSIS_H

#include "show/page.h"
#include "show/paths.h"

OWNABLE(uni_analysis);

enum {
    BANDS = UNI_BAND_UPPER + 1,
    STATIC_POINTS = 41
};

/* Some of the outputs, or of the inputs. Only the first `detailed` get zeros and curves. */
typedef struct channel_list {
    size_t count, detailed;
    size_t *indices;
    const char **names;
    double *values, *lows, *highs;
} channel_list;

typedef struct roots {
    size_t count;
    const double *parts; /* real, imaginary, real, ... */
} roots;

/* From one input to one output. The curves have no values until they are found. */
typedef struct channel_pair {
    size_t output, input; /* places in the lists */
    double gain[BANDS], dead_time, first_order[UNI_FIRST_ORDER_FIGURES];
    roots zeros;
    strided step[BANDS], magnitude[BANDS], phase[BANDS], steady[BANDS];
    const double *levels; /* of the input, for the static curve; NULL if it has no range */
    const unsigned char *unstable;
} channel_pair;

typedef struct findings {
    arena *memory;
    const uni_analysis *analysis;
    const uni_model *model; /* NULL for equations */
    int bands;              /* 1, or BANDS */
    channel_list outputs, inputs;
    roots poles, transmission_zeros;
    size_t pair_count;
    channel_pair *pairs; /* by output, and then by input */
    size_t time_count, frequency_count;
    const double *times, *frequencies;
} findings;

/* All outputs or inputs, or else the `count` that are named. */
bool channel_list_init(channel_list *list, arena *memory, const uni_analysis *analysis, bool inputs,
                       size_t count, const char *const *names);

/* These fill in the rest, from the first three members and the lists. */
void findings_list_pairs(findings *found);
bool findings_add_figures(findings *found);
bool findings_add_step_responses(findings *found);
bool findings_add_other_curves(findings *found);

const char *pair_name(const findings *found, const channel_pair *pair);

/* Whether its first-order model is a fair likeness. */
bool has_first_order(const channel_pair *pair);

/* Whether a zero lies at the Nyquist frequency, and so says nothing of the plant. */
bool comes_of_sampling(const findings *found, const double *zero);

const char *stability_name(const findings *found);
const char *operating_point_text(const findings *found);
text_table pole_table(const findings *found);
text_table gain_table(const findings *found);
text_table first_order_table(const findings *found);
const char *transmission_zeros_text(const findings *found); /* NULL unless the system is square */
void say_findings(const invocation *call, const findings *found);

json_t *findings_summary(const findings *found);

/* A, B, C, D, dt and input_delay: as a MAT-file if the name ends so, and otherwise as JSON. */
bool state_space_write(const findings *found, const char *file);

bool analysis_report_write(FILE *stream, const findings *found, const char *name);
bool analysis_plot_charts(figure *page, const findings *found);

/* The model's own response to a step of each input, up and down, beside the linear one. These
 * charts may outlive the analysis. */
bool figure_add_simulated_steps(figure *page, const findings *found);
extern const char simulated_steps_note[];

#endif
