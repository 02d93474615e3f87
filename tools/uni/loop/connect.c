/* From names on the command line to the arrays of a loop. */
#include "cli/deliver.h"
#include "loop/loop.h"

#include <math.h>

/* Finds the plant's variable for each of `count` channels: the one of its name, unless the option
 * names others. An output that is not measured needs none. */
static bool wire(loop *closed, invocation *call, const char *option, size_t first, size_t count)
{
    arena *memory = &call->memory;
    const plant *opened = &closed->plant;
    const size_t known = first == 0 ? opened->signal_count : opened->input_count;
    const char **names =
        first == 0 ? opened->signals : variable_names(memory, opened->inputs, known);
    const char **wanted = closed->control.names + first;
    size_t given = 0;
    const char **others =
        first == 0 && closed->control.selects ? NULL : option_items(call, option, &given);
    REQUIRE(!given || given == count, "--%s has %zu name%s, but the model has %zu: %s", option,
            given, plural(given), count, arena_join(memory, wanted, count));
    REQUIRE(known > 0, "the plant has no input; add a line such as 'input u in [-1, 1]'");
    for (size_t i = 0; i < count; i++) {
        const char *name = given ? others[i] : wanted[i];
        const size_t found = index_of_name(name, names, known);
        REQUIRE(found < known || (first == 0 && !closed->control.measured[i]),
                "the plant has no %s '%s', only %s; say which are the model's with --%s",
                first == 0 ? "state" : "input", name, arena_join(memory, names, known), option);
        closed->wires[first + i] = found < known ? found : SIZE_MAX;
    }
    return true;
}

bool loop_connect(loop *closed, invocation *call)
{
    arena *memory = &call->memory;
    const tuned *control = &closed->control;
    const size_t outputs = control->outputs, rows = loop_span(closed);
    closed->wires = TAKE(memory, size_t, outputs + control->inputs);
    closed->given = TAKE(memory, bool, control->inputs);
    closed->t = even_times(memory, 0, uni_model_dt(control->model), rows);
    closed->reference = arena_take(memory, rows, outputs * sizeof(double));
    closed->schedule = arena_take(memory, rows, closed->plant.input_count * sizeof(double));
    TRY(wire(closed, call, "outputs", 0, outputs) &&
        wire(closed, call, "inputs", outputs, control->inputs));
    for (size_t i = 0; i < rows * outputs; i++)
        closed->reference[i] = control->setpoint[i % outputs];
    TRY(loop_read_schedule(closed, call));
    bool wanted = option_given(call, "zone") || option_given(call, "price");
    for (size_t i = 0; i < rows * outputs; i++)
        wanted |= !isnan(closed->reference[i]);
    REQUIRE(wanted, "there is nothing to follow; --reference needs values in a column named %s",
            arena_join(memory, control->names, outputs));
    return true;
}

strided loop_path(const loop *closed, const course *taken, size_t channel)
{
    static const double unknown = NAN;
    const size_t wire = closed->wires[channel];
    if (wire == SIZE_MAX)
        return (strided){&unknown, 0};
    return channel < closed->control.outputs
               ? (strided){taken->signals + wire, closed->plant.signal_count}
               : (strided){taken->applied + wire, closed->plant.input_count};
}

bool loop_tracks(const loop *closed, size_t output)
{
    bool tracked = false;
    for (size_t row = 1; row <= closed->steps; row++)
        tracked |= !isnan(closed->reference[row * closed->control.outputs + output]);
    return tracked;
}
