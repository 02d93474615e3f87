/* An analysis for programs: the summary in JSON, and the file of matrices. */
#include "show/analysis.h"

#include "common/input.h"
#include "common/output.h"

#include <string.h>

static json_t *numbers(size_t count, strided values)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, summary_number(strided_at(values, i)));
    return list;
}

static json_t *rows_of(size_t rows, size_t columns, const double *values, size_t down,
                       size_t across)
{
    json_t *list = json_array();
    for (size_t i = 0; i < rows; i++)
        json_array_append_new(list, numbers(columns, (strided){values + i * down, across}));
    return list;
}

static json_t *roots_summary(roots found)
{
    return rows_of(found.count, 2, found.parts, 2, 1);
}

static json_t *values_by_name(const channel_list *list)
{
    json_t *object = json_object();
    for (size_t i = 0; i < list->count; i++)
        summary_set(object, list->names[i], summary_number(list->values[i]));
    return object;
}

typedef struct named_matrix {
    const char *name;
    size_t rows, columns;
    double *values; /* by columns */
} named_matrix;

enum {
    MATRICES = UNI_MATRIX_INPUT_DELAY + 1
};

/* With the rows and columns of the listed channels alone. */
static named_matrix matrix_of(const findings *found, uni_matrix which)
{
    static const char *const names[MATRICES] = {"A", "B", "C", "D", "input_delay"};
    const size_t n = uni_analysis_state_count(found->analysis);
    const bool outputs = which == UNI_MATRIX_C || which == UNI_MATRIX_D;
    const bool inputs = which != UNI_MATRIX_A && which != UNI_MATRIX_C;
    const size_t plain_rows = which == UNI_MATRIX_INPUT_DELAY ? 1 : n;
    const size_t ld = outputs ? uni_analysis_output_count(found->analysis) : plain_rows;
    const size_t rows = outputs ? found->outputs.count : plain_rows;
    const size_t columns = inputs ? found->inputs.count : n;
    const double *whole = uni_analysis_matrix(found->analysis, which);
    double *values = TAKE(found->memory, double, rows *columns);
    for (size_t j = 0; j < columns; j++)
        for (size_t i = 0; i < rows; i++)
            values[i + j * rows] = whole[(outputs ? found->outputs.indices[i] : i) +
                                         (inputs ? found->inputs.indices[j] : j) * ld];
    return (named_matrix){names[which], rows, columns, values};
}

static json_t *state_space_summary(const findings *found)
{
    json_t *object = json_object();
    for (int which = 0; which < MATRICES; which++) {
        const named_matrix matrix = matrix_of(found, which);
        json_object_set_new(
            object, matrix.name,
            which == UNI_MATRIX_INPUT_DELAY
                ? numbers(matrix.columns, (strided){matrix.values, 1})
                : rows_of(matrix.rows, matrix.columns, matrix.values, 1, matrix.rows));
    }
    json_object_set_new(object, "dt", summary_number(uni_analysis_dt(found->analysis)));
    return object;
}

/* A variable of a Level 4 MAT-file: five integers, its name, and its columns. The first integer
 * tells the byte order, and that it holds doubles. */
static void write_mat_variable(FILE *stream, named_matrix matrix)
{
    const int32_t header[] = {__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 1000 : 0,
                              (int32_t)matrix.rows, (int32_t)matrix.columns, 0,
                              (int32_t)strlen(matrix.name) + 1};
    fwrite(header, sizeof header, 1, stream);
    fwrite(matrix.name, 1, strlen(matrix.name) + 1, stream);
    fwrite(matrix.values, sizeof *matrix.values, matrix.rows * matrix.columns, stream);
}

bool state_space_write(const findings *found, const char *file)
{
    FILE *stream;
    TRY(output_open(&stream, file));
    if (has_extension(file, ".mat")) {
        for (int which = 0; which < MATRICES; which++)
            write_mat_variable(stream, matrix_of(found, which));
        write_mat_variable(stream,
                           (named_matrix){"dt", 1, 1, &(double){uni_analysis_dt(found->analysis)}});
        return true;
    }
    json_auto_t *object = state_space_summary(found);
    json_dumpf(object, stream, 0);
    putc('\n', stream);
    return true;
}

/* Sets `key`, and for an ensemble `key_lower` and `key_upper`. */
static void set_curve(json_t *object, const findings *found, const char *key, size_t count,
                      const strided curves[BANDS])
{
    static const char *const endings[BANDS] = {"", "_lower", "_upper"};
    for (int band = 0; band < (found->bands > 1 ? BANDS : 1); band++)
        json_object_set_new(object, arena_printf(found->memory, "%s%s", key, endings[band]),
                            numbers(count, curves[band]));
}

static json_t *pair_summary(const findings *found, const channel_pair *pair)
{
    static const char *const figures[UNI_FIRST_ORDER_FIGURES] = {"gain", "time_constant",
                                                                 "dead_time", "slope", "misfit"};
    json_t *first_order = json_object();
    for (int k = 0; k < UNI_FIRST_ORDER_FIGURES; k++)
        json_object_set_new(first_order, figures[k], summary_number(pair->first_order[k]));
    json_t *object =
        json_pack("{so so so so so so}", "output", summary_text(found->outputs.names[pair->output]),
                  "input", summary_text(found->inputs.names[pair->input]), "gain",
                  summary_number(*pair->gain), "dead_time", summary_number(pair->dead_time),
                  "zeros", roots_summary(pair->zeros), "first_order", first_order);
    if (found->bands > 1) {
        json_object_set_new(object, "gain_lower", summary_number(pair->gain[UNI_BAND_LOWER]));
        json_object_set_new(object, "gain_upper", summary_number(pair->gain[UNI_BAND_UPPER]));
    }
    set_curve(object, found, "step", found->time_count, pair->step);
    set_curve(object, found, "magnitude", found->frequency_count, pair->magnitude);
    set_curve(object, found, "phase", found->frequency_count, pair->phase);
    if (pair->levels) {
        json_t *unstable = json_array();
        for (size_t k = 0; k < STATIC_POINTS; k++)
            json_array_append_new(unstable, json_boolean(pair->unstable[k]));
        json_object_set_new(object, "static_input",
                            numbers(STATIC_POINTS, (strided){pair->levels, 1}));
        set_curve(object, found, "static_output", STATIC_POINTS, pair->steady);
        json_object_set_new(object, "static_unstable", unstable);
    }
    return object;
}

json_t *findings_summary(const findings *found)
{
    const uni_analysis *analysis = found->analysis;
    const size_t p = found->outputs.count, m = found->inputs.count;
    double *gains = TAKE(found->memory, double, p *m);
    double *time_constants = TAKE(found->memory, double, found->poles.count);
    for (size_t k = 0; k < p * m; k++)
        gains[k] = uni_analysis_gain(analysis, UNI_BAND_MODEL, found->outputs.indices[k / m],
                                     found->inputs.indices[k % m]);
    for (size_t i = 0; i < found->poles.count; i++)
        uni_analysis_mode(analysis, i, &time_constants[i], NULL, NULL);
    json_t *pairs = json_array();
    for (size_t k = 0; k < found->pair_count; k++)
        json_array_append_new(pairs, pair_summary(found, &found->pairs[k]));
    const struct {
        const char *key;
        json_t *value;
    } fields[] = {
        {"inputs", values_by_name(&found->inputs)},
        {"outputs", values_by_name(&found->outputs)},
        {"steady", json_boolean(uni_analysis_is_steady(analysis))},
        {"stability", json_string(stability_name(found))},
        {"notices", summary_lines(uni_analysis_notices(analysis))},
        {"gain", rows_of(p, m, gains, m, 1)},
        {"poles", roots_summary(found->poles)},
        {"time_constants", numbers(found->poles.count, (strided){time_constants, 1})},
        {"zeros", roots_summary(found->transmission_zeros)},
        {"state_space", state_space_summary(found)},
        {"times", numbers(found->time_count, (strided){found->times, 1})},
        {"frequencies", numbers(found->frequency_count, (strided){found->frequencies, 1})},
        {"channels", pairs},
    };
    json_t *summary = json_object();
    for (size_t k = 0; k < COUNT_OF(fields); k++)
        json_object_set_new(summary, fields[k].key, fields[k].value);
    return summary;
}
