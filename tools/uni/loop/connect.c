/* From names on the command line and in the reference file to the arrays of a loop. */
#include "cli/logs.h"
#include "loop/loop.h"
#include "table/stamps.h"
#include "text/number.h"

#include <math.h>
#include <string.h>

/* A stamp this close to a row, in steps, is on it. */
static const double SAME_INSTANT = 1e-3;

static size_t index_of(const char *name, const char *const *names, size_t count)
{
    size_t i = 0;
    while (i < count && strcmp(names[i], name) != 0)
        i++;
    return i;
}

bool named_texts(const char ***texts, invocation *call, const char *option,
                 const char *const *names, size_t count, bool may_omit_name)
{
    arena *memory = &call->memory;
    size_t item_count;
    const char **items = option_items(call, option, &item_count);
    *texts = TAKE(memory, const char *, count);
    for (size_t item = 0; item < item_count; item++) {
        size_t parts;
        const char **sides = split_list(memory, items[item], '=', &parts);
        if (parts == 1 && may_omit_name) {
            for (size_t i = 0; i < count; i++)
                (*texts)[i] = sides[0];
            continue;
        }
        if (parts != 2)
            return WRONG_USAGE(call, "--%s: '%s' is not of the form NAME=VALUE", option,
                               items[item]);
        const size_t i = index_of(sides[0], names, count);
        REQUIRE(i < count, "--%s: '%s' is not one of %s", option, sides[0],
                arena_join(memory, names, count));
        (*texts)[i] = sides[1];
    }
    return true;
}

bool named_numbers(double **numbers, invocation *call, const char *option, const char *const *names,
                   size_t count, bool may_omit_name)
{
    const char **texts;
    TRY(named_texts(&texts, call, option, names, count, may_omit_name));
    *numbers = TAKE(&call->memory, double, count);
    for (size_t i = 0; i < count; i++) {
        (*numbers)[i] = NAN;
        if (texts[i] && !number_parse(texts[i], *numbers + i))
            return WRONG_USAGE(call, "--%s: '%s' is not a finite number", option, texts[i]);
    }
    return true;
}

const char **variable_names(arena *memory, const variable *variables, size_t count)
{
    const char **names = TAKE(memory, const char *, count);
    for (size_t i = 0; i < count; i++)
        names[i] = variables[i].name;
    return names;
}

/* Finds the plant's variable for each of `count` channels: the one of its name, unless the option
 * names others. */
static bool wire(loop *closed, invocation *call, const char *option, size_t first, size_t count)
{
    arena *memory = &call->memory;
    const equations *plant = &closed->plant;
    const size_t known = first == 0 ? plant->state_count : plant->input_count;
    const char **names = variable_names(memory, first == 0 ? plant->states : plant->inputs, known);
    const char **wanted = closed->names + first;
    size_t given;
    const char **others = option_items(call, option, &given);
    REQUIRE(!given || given == count, "--%s has %zu name%s, but the model has %zu: %s", option,
            given, given == 1 ? "" : "s", count, arena_join(memory, wanted, count));
    REQUIRE(known > 0, "the plant has no input; add a line such as 'input u in [-1, 1]'");
    for (size_t i = 0; i < count; i++) {
        const char *name = given ? others[i] : wanted[i];
        closed->wires[first + i] = index_of(name, names, known);
        REQUIRE(closed->wires[first + i] < known,
                "the plant has no %s '%s', only %s; say which are the model's with --%s",
                first == 0 ? "state" : "input", name, arena_join(memory, names, known), option);
    }
    return true;
}

static bool has_column(const table *read, const char *name)
{
    bool found = false;
    for (size_t i = 0; i < read->count; i++)
        found |= same_but_for_case(read->columns[i].name, name);
    return found;
}

/* For each row of the loop, the row of the file that holds then; SIZE_MAX before the first. */
static bool align_rows(size_t **held, size_t *covered, const loop *closed, invocation *call,
                       table *read)
{
    const char *time = option_given(call, "time") ? option_text(call, "time")
                       : has_column(read, "time") ? "time"
                                                  : "t";
    const double dt = uni_model_dt(closed->model);
    column *stamps = NULL;
    const bool stamped = option_given(call, "time") || has_column(read, time);
    calendar plain = {0};
    TRY(!stamped || (table_stamps(&stamps, &plain, true, read, time) &&
                     table_check_order(read, stamps, 0, read->rows, &plain)));
    const double *times = stamps ? stamps->values : even_times(&call->memory, 0, dt, read->rows);
    *held = TAKE(&call->memory, size_t, loop_span(closed));
    *covered = 0;
    for (size_t k = 0, next = 0; k < loop_span(closed); k++) {
        while (next < read->rows && times[next] <= closed->t[k] + SAME_INSTANT * dt)
            next++;
        (*held)[k] = next - 1;
        *covered += closed->t[k] <= times[read->rows - 1] + SAME_INSTANT * dt;
    }
    return true;
}

/* A file that lasts the whole run asks for nothing past its end; a shorter one is held. */
static bool read_setpoints(loop *closed, const table *read, const size_t *held, size_t covered)
{
    const size_t end = covered > closed->steps ? covered : loop_span(closed);
    for (size_t i = 0; i < closed->outputs; i++) {
        column *values;
        if (!isnan(closed->reference[i]) || !has_column(read, closed->names[i]))
            continue;
        TRY(table_find(&values, read, closed->names[i]));
        for (size_t k = 0; k < end; k++)
            if (held[k] < values->length)
                closed->reference[k * closed->outputs + i] = values->values[held[k]];
    }
    return true;
}

static bool read_disturbance(loop *closed, table *read, const size_t *held, size_t input,
                             const char *name)
{
    column *values;
    TRY(table_find(&values, read, name));
    for (size_t k = 0; k < loop_span(closed); k++) {
        const size_t row = held[k] == SIZE_MAX ? 0 : held[k];
        REQUIRE(row < values->length && !isnan(values->values[row]),
                "%s: the disturbance '%s' has no value", table_place(read, row), name);
        closed->schedule[input * loop_span(closed) + k] = values->values[row];
    }
    return true;
}

/* Each disturbance is a number, or the name of a column of the reference file. */
static bool read_schedule(loop *closed, invocation *call)
{
    const equations *plant = &closed->plant;
    const size_t rows = loop_span(closed);
    const char **sources, *path = option_text(call, "reference");
    TRY(named_texts(&sources, call, "disturbance",
                    variable_names(&call->memory, plant->inputs, plant->input_count),
                    plant->input_count, false));
    SCOPED_TABLE(read);
    size_t *held = NULL, covered = 0;
    if (path) {
        const table_options options = table_options_from(call);
        TRY(table_read(&read, path, &options));
        REQUIRE(read.rows > 0, "%s has no rows", input_name(path));
        TRY(align_rows(&held, &covered, closed, call, &read) &&
            read_setpoints(closed, &read, held, covered));
    }
    for (size_t j = 0; j < plant->input_count; j++) {
        double constant = fmin(fmax(0, plant->inputs[j].low), plant->inputs[j].high);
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
    for (size_t j = 0; j < closed->inputs; j++) {
        closed->given[j] = sources[closed->wires[closed->outputs + j]] != NULL;
        chosen |= !closed->given[j];
    }
    REQUIRE(chosen, "every input of the model is a --disturbance; leave one to control with");
    return true;
}

bool loop_connect(loop *closed, invocation *call)
{
    arena *memory = &call->memory;
    const size_t outputs = closed->outputs, rows = loop_span(closed);
    closed->wires = TAKE(memory, size_t, outputs + closed->inputs);
    closed->given = TAKE(memory, bool, closed->inputs);
    closed->t = even_times(memory, 0, uni_model_dt(closed->model), rows);
    closed->reference = arena_take(memory, rows, outputs * sizeof(double));
    closed->schedule = arena_take(memory, rows, closed->plant.input_count * sizeof(double));
    double *setpoint;
    TRY(wire(closed, call, "outputs", 0, outputs) &&
        wire(closed, call, "inputs", outputs, closed->inputs) &&
        named_numbers(&setpoint, call, "setpoint", closed->names, outputs, outputs == 1));
    for (size_t i = 0; i < rows * outputs; i++)
        closed->reference[i] = setpoint[i % outputs];
    TRY(read_schedule(closed, call));
    bool wanted = false;
    for (size_t i = 0; i < rows * outputs; i++)
        wanted |= !isnan(closed->reference[i]);
    REQUIRE(wanted, "there is nothing to follow; --reference needs values in a column named %s",
            arena_join(memory, closed->names, outputs));
    return true;
}
