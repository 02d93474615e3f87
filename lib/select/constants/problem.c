#include "select/constants/problem.h"

#include "select/constants/outliers.h"

#include <stdio.h>
#include <strings.h>

/* The inputs are not known over a gap of more than so many long steps, or rows without them. */
enum {
    LONGEST_BRIDGE = 3,
    LONG_SILENCE = 16 /* times the mean distance between measurements */
};
static const double LONG_STEP = 0.9; /* its quantile */
static const double LOGARITHMIC_RATIO = 10;

/* Unknowns */

double uni_unknown_value(const uni_unknown *unknown, double z)
{
    const uni_range range = unknown->range;
    if (z >= 1)
        return range.high;
    return unknown->logarithmic ? range.low * pow(range.high / range.low, z)
                                : range.low + z * (range.high - range.low);
}

double uni_unknown_coordinate(const uni_unknown *unknown, double value)
{
    const uni_range range = unknown->range;
    value = uni_clamp(value, range.low, range.high);
    return unknown->logarithmic ? log(value / range.low) / log(range.high / range.low)
                                : (value - range.low) / (range.high - range.low);
}

double uni_unknown_slope(const uni_unknown *unknown, double z)
{
    const uni_range range = unknown->range;
    return unknown->logarithmic ? uni_unknown_value(unknown, z) * log(range.high / range.low)
                                : range.high - range.low;
}

static void list_unknowns(uni_constants_problem *problem)
{
    const uni_signals *signals = &problem->system->signals;
    for (size_t j = 0; j < signals->inputs; j++) {
        if (!problem->system->parameters[j])
            continue;
        const uni_range range = signals->ranges[signals->outputs + j];
        const double ratio = range.low > 0 ? range.high / range.low : range.low / range.high;
        problem->unknowns[problem->unknown_count++] =
            (uni_unknown){signals->names[signals->outputs + j], j, range,
                          isfinite(ratio) && ratio >= LOGARITHMIC_RATIO};
    }
}

/* Names */

static bool are_default(const char *const *names, size_t count, char letter)
{
    bool all = true;
    for (size_t i = 0; all && i < count; i++) {
        char name[sizeof "y18446744073709551615"];
        all = names[i][0] == letter && snprintf(name, sizeof name, "%c%zu", letter, i + 1) > 0 &&
              strcmp(name, names[i]) == 0;
    }
    return all;
}

static uni_status match_outputs(uni_constants_problem *problem)
{
    const char *const *names = problem->data->signals.names;
    const size_t lines = uni_equations_output_count(problem->rhs.equations);
    uni_status status = UNI_OK;
    for (size_t k = 0; k < problem->outputs && status == UNI_OK; k++)
        status = uni_find_measured(&problem->system->signals, problem->rhs.equations, names[k],
                                   &problem->measures[k]);
    if (status == UNI_OK || problem->outputs != (lines > 0 ? lines : problem->states) ||
        !are_default(names, problem->outputs, 'y'))
        return status;
    for (size_t k = 0; k < problem->outputs; k++)
        problem->measures[k] = (lines > 0 ? problem->states : 0) + k;
    return UNI_OK;
}

/* `count` if it is not there. A name in another case will do, if none is the same. */
static size_t find_name(const char *const *names, size_t count, const char *name)
{
    size_t found = count;
    for (size_t i = 0; i < count; i++)
        if (strcmp(names[i], name) == 0 || (found == count && strcasecmp(names[i], name) == 0))
            found = i;
    return found;
}

static uni_status match_inputs(uni_constants_problem *problem)
{
    const uni_signals *own = &problem->system->signals, *logged = &problem->data->signals;
    const char *const *names = logged->names + logged->outputs;
    const size_t count = logged->inputs, needed = own->inputs - problem->unknown_count;
    bool by_name = true;
    for (size_t j = 0; j < own->inputs; j++) {
        const bool constant = problem->system->parameters[j];
        problem->feeds[j] =
            constant ? count : find_name(names, count, own->names[own->outputs + j]);
        by_name &= constant || problem->feeds[j] < count;
    }
    const bool in_order = !by_name && count == needed && are_default(names, count, 'u');
    for (size_t j = 0, next = 0; j < own->inputs; j++) {
        if (problem->system->parameters[j])
            continue;
        problem->feeds[j] = in_order ? next++ : problem->feeds[j];
        UNI_REQUIRE(problem->feeds[j] < count,
                    "the system has the input '%s', which is not among the inputs of the log",
                    own->names[own->outputs + j]);
    }
    for (size_t i = 0; i < count; i++) {
        size_t fed = 0;
        for (size_t j = 0; j < own->inputs; j++)
            fed += problem->feeds[j] == i;
        UNI_REQUIRE(fed > 0, "'%s' is no input of the system", names[i]);
    }
    return UNI_OK;
}

/* Rows */

/* A missing input keeps its last value or, before any, takes the first. */
static uni_status fill_input(uni_constants_problem *problem, size_t run, size_t input, bool *varies)
{
    const uni_data *data = problem->data;
    const size_t first = data->run_starts[run], end = data->run_starts[run + 1];
    double known = NAN, *filled = problem->inputs + input * problem->rows;
    for (size_t row = first; isnan(known) && row < end; row++)
        known = uni_row_inputs(data, row)[input];
    UNI_REQUIRE(!isnan(known), "'%s' has no value in run %zu",
                data->signals.names[problem->outputs + input], run + 1);
    for (size_t row = first; row < end; row++) {
        const double given = uni_row_inputs(data, row)[input];
        *varies |= !isnan(given) && given != known;
        filled[row] = known = isnan(given) ? known : given;
    }
    return UNI_OK;
}

/* Whether an input that was missing for long comes back at this row with another value. The outputs
 * of the rows without it are then left out. */
static bool input_returns(uni_constants_problem *problem, size_t first, size_t row)
{
    const uni_data *data = problem->data;
    size_t longest = 0;
    for (size_t j = 0; j < data->signals.inputs; j++) {
        const double *filled = problem->inputs + j * problem->rows;
        size_t gap = 0;
        while (filled[row] != filled[row - 1] && row - gap > first &&
               isnan(uni_row_inputs(data, row - gap - 1)[j]))
            gap++;
        longest = uni_max(longest, gap);
    }
    for (size_t k = 0; longest > LONGEST_BRIDGE && k < problem->outputs; k++)
        uni_fill(longest, NAN, problem->measured + k * problem->rows + row - longest);
    return longest > LONGEST_BRIDGE;
}

static uni_status cut_run(uni_constants_problem *problem, size_t run, double long_step)
{
    const uni_data *data = problem->data;
    const size_t begin = data->run_starts[run], end = data->run_starts[run + 1];
    const size_t horizon = problem->options->horizon > 1 ? problem->options->horizon : SIZE_MAX;
    bool varies = false;
    for (size_t j = 0; j < data->signals.inputs; j++)
        UNI_TRY(fill_input(problem, run, j, &varies));
    double *steps = problem->steps;
    for (size_t first = begin, row = begin + 1; row <= end; row++) {
        const double before = row > begin + 1 ? steps[row - 2] : 0;
        if (row < end && row - first <= horizon &&
            !(varies &&
              (steps[row - 1] > LONGEST_BRIDGE * (before > long_step ? before : long_step) ||
               input_returns(problem, begin, row))))
            continue;
        problem->pieces[problem->piece_count++] = (uni_piece){first, row, run};
        steps[row - 1] = 0;
        first = row;
    }
    return UNI_OK;
}

static uni_status load_rows(uni_constants_problem *problem, double *scratch)
{
    const uni_data *data = problem->data;
    size_t count = 0;
    for (size_t run = 0; run < data->runs; run++)
        for (size_t row = data->run_starts[run]; row < data->run_starts[run + 1]; row++) {
            problem->times[row] = uni_row_time(data, row);
            for (size_t k = 0; k < problem->outputs; k++)
                problem->measured[k * data->rows + row] = uni_row_outputs(data, row)[k];
            if (row + 1 < data->run_starts[run + 1])
                problem->steps[row] = scratch[count++] =
                    uni_row_time(data, row + 1) - problem->times[row];
        }
    UNI_REQUIRE(count > 0, "no run has two rows, so the log shows no change");
    problem->usual_step = uni_rough_quantile(count, scratch, 0.5);
    UNI_REQUIRE(problem->usual_step > 0, "the stamps fall; give runs that go forward in time");
    const double long_step = uni_rough_quantile(count, scratch, LONG_STEP);
    for (size_t run = 0; run < data->runs; run++)
        UNI_TRY(cut_run(problem, run, long_step));
    return UNI_OK;
}

static bool is_measured(const uni_constants_problem *problem, size_t row)
{
    bool any = false;
    for (size_t k = 0; k < problem->outputs; k++)
        any |= !isnan(problem->measured[k * problem->rows + row]);
    return any;
}

/* The first row of a piece that is measured after a long silence, with many on either side; or its
 * end. */
static size_t find_silence(const uni_constants_problem *problem, uni_piece piece)
{
    size_t left = 0, seen = 0, latest = piece.first;
    for (size_t row = piece.first; row < piece.end; row++)
        left += is_measured(problem, row);
    for (size_t row = piece.first; left >= LONG_SILENCE; row++) {
        if (!is_measured(problem, row))
            continue;
        const double before = problem->times[latest] - problem->times[piece.first];
        if (seen >= LONG_SILENCE &&
            (problem->times[row] - problem->times[latest]) * (double)seen > LONG_SILENCE * before)
            return row;
        latest = row;
        seen++;
        left--;
    }
    return piece.end;
}

static uni_status cut_at_silences(uni_constants_problem *problem, uni_pool *pool)
{
    const size_t count = problem->piece_count;
    const uni_piece *whole = UNI_COPY(pool, uni_piece, problem->pieces, count);
    UNI_TRY(pool->status);
    problem->piece_count = 0;
    for (size_t i = 0; i < count; i++)
        for (uni_piece rest = whole[i]; rest.first < rest.end;) {
            const size_t end = find_silence(problem, rest);
            problem->pieces[problem->piece_count++] = (uni_piece){rest.first, end, rest.run};
            for (size_t row = end; row-- > rest.first;) { /* the state rests through the silence */
                problem->steps[row] = 0;
                if (is_measured(problem, row))
                    break;
            }
            rest.first = end;
        }
    return UNI_OK;
}

bool uni_has_silence(const uni_constants_problem *problem)
{
    bool any = false;
    for (size_t i = 0; i < problem->piece_count; i++)
        any |= find_silence(problem, problem->pieces[i]) < problem->pieces[i].end;
    return any;
}

static uni_status measure_output(uni_constants_problem *problem, size_t k, uni_row_values *series,
                                 size_t *values)
{
    const double *y = problem->measured + k * problem->rows;
    bool *suspect = problem->suspect + k * problem->rows;
    for (size_t i = 0; problem->screens && i < problem->piece_count; i++) {
        uni_row_values_gather(series, y, problem->pieces[i].first, problem->pieces[i].end);
        uni_mark_excursions(series, 0, suspect);
    }
    double count = 0, sum = 0, squares = 0;
    for (size_t row = 0; row < problem->rows; row++) {
        count += !isnan(y[row]) && !suspect[row];
        sum += isnan(y[row]) || suspect[row] ? 0 : y[row];
    }
    UNI_REQUIRE(count > 0, "'%s' has no measured value", problem->data->signals.names[k]);
    const double mean = sum / count;
    for (size_t row = 0; row < problem->rows; row++)
        squares += isnan(y[row]) || suspect[row] ? 0 : (y[row] - mean) * (y[row] - mean);
    const double spread = sqrt(squares / count);
    problem->spreads[k] = spread > 1e-12 * fabs(mean) ? spread : mean != 0 ? fabs(mean) : 1;
    *values += (size_t)count;
    return UNI_OK;
}

uni_range uni_start_of(const uni_constants_problem *problem, const uni_piece *piece, size_t state)
{
    const uni_range start = problem->system->starts[state];
    return piece->first == problem->data->run_starts[piece->run] && uni_range_is_known(start)
               ? start
               : (uni_range){-INFINITY, INFINITY};
}

static uni_status match(uni_constants_problem *problem)
{
    UNI_TRY(match_outputs(problem));
    return match_inputs(problem);
}

uni_status uni_constants_problem_init(uni_constants_problem *problem, uni_pool *pool,
                                      const uni_system *system, const uni_data *data,
                                      const uni_options *options, bool bridges)
{
    UNI_REQUIRE(data->rows > 0 && data->kind != UNI_DATA_DERIVATIVES,
                "constants are estimated from recorded runs, and the data has none");
    const size_t rows = data->rows, outputs = data->signals.outputs,
                 inputs = system->signals.inputs;
    *problem =
        (uni_constants_problem){.system = system,
                                .data = data,
                                .options = options,
                                .rhs = system->rhs,
                                .screens = uni_choice_or(options->log.screening, true),
                                .states = system->signals.outputs,
                                .outputs = outputs,
                                .rows = rows,
                                .unknowns = UNI_TAKE(pool, uni_unknown, inputs),
                                .measures = UNI_TAKE(pool, size_t, outputs),
                                .feeds = UNI_TAKE(pool, size_t, inputs),
                                .pieces = UNI_TAKE(pool, uni_piece, rows),
                                .times = UNI_TAKE(pool, double, rows),
                                .steps = UNI_TAKE(pool, double, rows),
                                .inputs = UNI_TAKE(pool, double, (rows * data->signals.inputs)),
                                .measured = UNI_TAKE(pool, double, (rows * outputs)),
                                .suspect = UNI_TAKE(pool, bool, (rows * outputs)),
                                .spreads = UNI_TAKE(pool, double, outputs)};
    uni_row_values series = uni_row_values_make(pool, rows);
    UNI_TRY(pool->status);
    if (system->delays) {
        problem->rhs.equations = system->rhs.equations->delayed;
        problem->rhs.inputs = problem->rhs.equations->value.inputs;
    }
    list_unknowns(problem);
    UNI_TRY(UNI_KEEPING_LAST_ERROR(match(problem)));
    UNI_TRY(load_rows(problem, series.values));
    problem->bridges = bridges;
    if (!bridges)
        UNI_TRY(cut_at_silences(problem, pool));
    size_t values = 0;
    for (size_t k = 0; k < outputs; k++)
        UNI_TRY(measure_output(problem, k, &series, &values));
    UNI_REQUIRE(values > problem->unknown_count,
                "the log has %zu measured values, too few for %zu unknown constants", values,
                problem->unknown_count);
    return UNI_OK;
}
