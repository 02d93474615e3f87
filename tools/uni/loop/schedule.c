/* The set-points and disturbances of each row of a loop, from the reference file. */
#include "cli/logs.h"
#include "loop/loop.h"
#include "table/stamps.h"
#include "text/number.h"

#include <math.h>

/* A stamp this close to a row, in steps, is on it. */
static const double SAME_INSTANT = 1e-3;

/* Columns are found in any case, but the time t is not the temperature T. */
static bool has_own_column(const loop *closed, const table *read, const char *name)
{
    column *found;
    if (!table_find(&found, read, name))
        return table_has(read, name); /* twice, which its reader will refuse */
    const span spelt = column_bare_name(found);
    bool taken = span_is(spelt, "t");
    for (const char *const *other = closed->control.names; *other; other++)
        taken |= span_is(spelt, *other);
    return span_is(spelt, name) || !taken;
}

static bool find_numbers(column **found, const table *read, const char *name)
{
    TRY(table_find_sound(found, read, name));
    REQUIRE((*found)->kind <= COLUMN_NUMBERS, "%s: the column %s holds dates or times, not numbers",
            read->name, (*found)->name);
    return true;
}

/* For each row of the loop, the row of the file that holds then; SIZE_MAX before the first. */
static bool align_rows(size_t **held, size_t *covered, const loop *closed, invocation *call,
                       table *read)
{
    const char *time = option_given(call, "time")             ? option_text(call, "time")
                       : has_own_column(closed, read, "time") ? "time"
                                                              : "t";
    const double dt = uni_model_dt(closed->control.model);
    column *stamps = NULL;
    const bool stamped = option_given(call, "time") || has_own_column(closed, read, time);
    calendar plain = {0};
    TRY(!stamped || table_stamps(&stamps, &plain, true, read, time));
    const size_t rows = stamps ? stamps->length : read->rows;
    const double *times = stamps ? stamps->values : even_times(&call->memory, 0, dt, rows);
    *held = TAKE(&call->memory, size_t, loop_span(closed));
    *covered = 0;
    for (size_t k = 0, next = 0; k < loop_span(closed); k++) {
        while (next < rows && times[next] <= closed->t[k] + SAME_INSTANT * dt)
            next++;
        (*held)[k] = next - 1;
        *covered += closed->t[k] <= times[rows - 1] + SAME_INSTANT * dt;
    }
    return true;
}

/* A file that lasts the whole run asks for nothing past its end; a shorter one is held. */
static bool read_setpoints(loop *closed, const table *read, const size_t *held, size_t covered)
{
    const size_t end = covered > closed->steps ? covered : loop_span(closed);
    for (size_t i = 0; i < closed->control.outputs; i++) {
        column *values;
        if (!isnan(closed->reference[i]) || !has_own_column(closed, read, closed->control.names[i]))
            continue;
        TRY(find_numbers(&values, read, closed->control.names[i]));
        for (size_t k = 0; k < end; k++)
            if (held[k] < values->length)
                closed->reference[k * closed->control.outputs + i] = values->values[held[k]];
    }
    return true;
}

static bool read_disturbance(loop *closed, table *read, const size_t *held, size_t input,
                             const char *name)
{
    column *values;
    TRY(find_numbers(&values, read, name));
    for (size_t k = 0; k < loop_span(closed); k++) {
        const size_t row = held[k] == SIZE_MAX ? 0 : held[k];
        REQUIRE(row < values->length && !isnan(values->values[row]),
                "%s: the disturbance '%s' has no value", table_place(read, row), name);
        closed->schedule[input * loop_span(closed) + k] = values->values[row];
    }
    return true;
}

bool loop_read_schedule(loop *closed, invocation *call)
{
    const plant *opened = &closed->plant;
    const size_t rows = loop_span(closed);
    const char **sources, *path = option_text(call, "reference");
    TRY(named_texts(&sources, call, "disturbance",
                    variable_names(&call->memory, opened->inputs, opened->input_count),
                    opened->input_count, false));
    SCOPED_TABLE(read);
    size_t *held = NULL, covered = 0;
    if (path) {
        const table_options options = table_options_from(call);
        TRY(table_read(&read, path, &options));
        REQUIRE(read.rows > 0, "%s has no rows", input_name(path));
        TRY(align_rows(&held, &covered, closed, call, &read) &&
            read_setpoints(closed, &read, held, covered));
    }
    for (size_t j = 0; j < opened->input_count; j++) {
        double constant = fmin(fmax(0, opened->inputs[j].low), opened->inputs[j].high);
        const bool varies = sources[j] && !number_parse(sources[j], &constant);
        REQUIRE(!varies || held,
                "--disturbance: '%s' is not a number, and there is no --reference file to have "
                "such a column",
                sources[j]);
        TRY(!varies || read_disturbance(closed, &read, held, j, sources[j]));
        for (size_t k = 0; !varies && k < rows; k++)
            closed->schedule[j * rows + k] = constant;
    }
    bool chosen = false;
    for (size_t j = 0; j < closed->control.inputs; j++) {
        closed->given[j] = sources[closed->wires[closed->control.outputs + j]] != NULL;
        chosen |= !closed->given[j];
    }
    REQUIRE(chosen, "every input of the model is a --disturbance; leave one to control with");
    return true;
}
