/* From names on the command line to the arrays of a loop. */
#include "cli/deliver.h"
#include "loop/loop.h"
#include "text/number.h"

#include <math.h>
#include <string.h>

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
            given, plural(given), count, arena_join(memory, wanted, count));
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
    TRY(loop_read_schedule(closed, call));
    bool wanted = false;
    for (size_t i = 0; i < rows * outputs; i++)
        wanted |= !isnan(closed->reference[i]);
    REQUIRE(wanted, "there is nothing to follow; --reference needs values in a column named %s",
            arena_join(memory, closed->names, outputs));
    return true;
}
