#include "show/faults.h"

#include "cli/summary.h"

#include <math.h>
#include <string.h>

typedef struct faulty_rows {
    uni_fault fault;
    size_t channel, run, first, rows;
} faulty_rows;

static bool next_fault(faulty_rows *at, const uni_model *model, size_t index)
{
    at->fault = uni_model_fault(model, index, &at->channel, &at->run, &at->first, &at->rows);
    return at->fault != UNI_FAULT_NONE;
}

json_t *faults_summary(const uni_model *model, const recording *log)
{
    json_t *list = json_array();
    faulty_rows at;
    for (size_t i = 0; next_fault(&at, model, i); i++)
        json_array_append_new(
            list, json_pack("{s:s, s:o, s:o, s:I, s:I}", "fault", uni_fault_name(at.fault),  //
                            "column", summary_text(log->names[at.channel]),                  //
                            "file", summary_text(recording_file(log, at.run)),               //
                            "first_line", (json_int_t)recording_line(log, at.run, at.first), //
                            "last_line",
                            (json_int_t)recording_line(log, at.run, at.first + at.rows - 1)));
    return list;
}

bool run_without_faults(uni_data **cleaned, arena *memory, const uni_model *model,
                        const recording *log, size_t run)
{
    const size_t outputs = uni_model_output_count(model), inputs = uni_model_input_count(model);
    const size_t width = 1 + outputs + inputs;
    size_t rows;
    const double *given = uni_data_run_values(log->data, run, &rows);
    double *values = TAKE(memory, double, (rows * width)), *t = TAKE(memory, double, rows);
    memcpy(values, given, rows * width * sizeof *values);
    faulty_rows at;
    for (size_t i = 0; next_fault(&at, model, i); i++)
        for (size_t k = 0; at.run == run && at.fault != UNI_FAULT_HELD && k < at.rows; k++)
            values[(at.first + k) * width + 1 + at.channel] = NAN;
    for (size_t k = 0; k < rows; k++)
        t[k] = values[k * width];
    TRY_UNI(uni_data_create(cleaned, outputs, inputs));
    TRY_UNI(uni_data_add_stamped_run(*cleaned, rows, t, values + 1, width,
                                     inputs > 0 ? values + 1 + outputs : NULL, width));
    return true;
}

void chart_add_faults(chart *plot, arena *memory, const uni_model *model, size_t run,
                      size_t channel, const path *measured)
{
    unsigned char *flags = NULL;
    faulty_rows at;
    for (size_t i = 0; next_fault(&at, model, i); i++) {
        if (at.run != run || at.channel != channel || at.fault == UNI_FAULT_HELD)
            continue;
        flags = flags ? flags : TAKE(memory, unsigned char, measured->rows);
        memset(flags + at.first, 1, at.rows);
    }
    if (flags)
        chart_add(plot, (series){"set aside", STYLE_SHADE, COLOUR_PURPLE, measured->rows,
                                 measured->t, .flags = flags});
}
