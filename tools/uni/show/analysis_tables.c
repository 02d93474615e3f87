/* An analysis in words and tables, for the terminal and for the report. */
#include "show/analysis.h"

#include <math.h>

enum {
    MOST_POLES = 24,
    MOST_ZEROS = 4
};

static const double POOR_MISFIT = 0.25;

bool has_first_order(const channel_pair *pair)
{
    return pair->first_order[UNI_FIRST_ORDER_MISFIT] <= POOR_MISFIT;
}

const char *stability_name(const findings *found)
{
    static const char *const names[] = {[UNI_STABILITY_STABLE] = "stable",
                                        [UNI_STABILITY_INTEGRATING] = "integrating",
                                        [UNI_STABILITY_UNDAMPED] = "undamped",
                                        [UNI_STABILITY_UNSTABLE] = "unstable"};
    return names[uni_analysis_stability(found->analysis)];
}

static const char *figure_text(arena *memory, double value)
{
    return isnan(value) ? "-" : arena_printf(memory, "%.4g", value + 0.0);
}

/* What is left of a value of zero by a search that ends at rounding is shown as zero. */
static char *append_values(arena *memory, char *text, const char *title, const channel_list *list)
{
    for (size_t i = 0; i < list->detailed; i++) {
        const double width = list->highs[i] - list->lows[i], value = list->values[i];
        text = arena_append(memory, text, "%s%s = %.6g", i ? ", " : title, list->names[i],
                            isfinite(width) && fabs(value) < 1e-13 * width ? 0 : value + 0.0);
    }
    return list->count > list->detailed
               ? arena_append(memory, text, " and %zu more", list->count - list->detailed)
               : text;
}

const char *operating_point_text(const findings *found)
{
    arena *memory = found->memory;
    channel_list inputs; /* also those that are not shown otherwise */
    channel_list_init(&inputs, memory, found->analysis, true, 0, NULL);
    char *text = arena_printf(
        memory, "%s, %s", uni_analysis_is_steady(found->analysis) ? "Steady state" : "Not steady",
        stability_name(found));
    text = append_values(memory, text, "\n  inputs:  ", &inputs);
    text = append_values(memory, text, "\n  outputs: ", &found->outputs);
    return arena_append(memory, text, "\n%s", uni_analysis_notices(found->analysis));
}

static const char *root_text(arena *memory, const double *root)
{
    return root[1] == 0 ? figure_text(memory, root[0])
                        : arena_printf(memory, "%.4g +/- %.4gi", root[0] + 0.0, root[1]);
}

bool comes_of_sampling(const findings *found, const double *zero)
{
    return zero[1] * uni_analysis_dt(found->analysis) > M_PI * (1 - 1e-9);
}

/* One of each complex pair. */
static const char *zeros_text(const findings *found, roots zeros)
{
    char *text = arena_printf(found->memory, "%s", "");
    size_t shown = 0;
    for (const double *root = zeros.parts; root < zeros.parts + 2 * zeros.count; root += 2) {
        if (root[1] < 0 || comes_of_sampling(found, root))
            continue;
        if (shown++ == MOST_ZEROS)
            return arena_append(found->memory, text, " and more");
        text = arena_append(found->memory, text, "%s%s", shown > 1 ? ", " : "",
                            root_text(found->memory, root));
    }
    return shown ? text : "none";
}

const char *transmission_zeros_text(const findings *found)
{
    return found->inputs.count > 1 && found->outputs.count == found->inputs.count
               ? arena_printf(found->memory, "Transmission zeros: %s",
                              zeros_text(found, found->transmission_zeros))
               : NULL;
}

#define ADD_ROW(table, memory, ...) text_table_add((table), (memory), (const char *[]){__VA_ARGS__})

text_table pole_table(const findings *found)
{
    arena *memory = found->memory;
    text_table table = {.columns = 4};
    ADD_ROW(&table, memory, "Pole", "Time constant", "Frequency", "Damping");
    for (size_t i = 0; i < found->poles.count; i++) {
        const double *pole = found->poles.parts + 2 * i;
        double time_constant, frequency, damping;
        if (pole[1] < 0)
            continue;
        if (table.rows > MOST_POLES) {
            ADD_ROW(&table, memory, arena_printf(memory, "and %zu faster", found->poles.count - i),
                    "", "", "");
            break;
        }
        uni_analysis_mode(found->analysis, i, &time_constant, &frequency, &damping);
        ADD_ROW(&table, memory, root_text(memory, pole), figure_text(memory, time_constant),
                pole[1] > 0 ? figure_text(memory, frequency) : "",
                pole[1] > 0 ? figure_text(memory, damping) : "");
    }
    return table;
}

const char *pair_name(const findings *found, const channel_pair *pair)
{
    return arena_printf(found->memory, "%s to %s", found->inputs.names[pair->input],
                        found->outputs.names[pair->output]);
}

text_table gain_table(const findings *found)
{
    arena *memory = found->memory;
    text_table table = {.columns = 4};
    ADD_ROW(&table, memory, "", found->bands > 1 ? "Gain (of the members)" : "Gain", "Dead time",
            "Zeros");
    for (const channel_pair *pair = found->pairs; pair < found->pairs + found->pair_count; pair++) {
        const char *gain = figure_text(memory, pair->gain[UNI_BAND_MODEL]);
        if (found->bands > 1)
            gain = arena_printf(memory, "%s (%.3g to %.3g)", gain, pair->gain[UNI_BAND_LOWER],
                                pair->gain[UNI_BAND_UPPER]);
        ADD_ROW(&table, memory, pair_name(found, pair), gain, figure_text(memory, pair->dead_time),
                zeros_text(found, pair->zeros));
    }
    return table;
}

text_table first_order_table(const findings *found)
{
    arena *memory = found->memory;
    text_table table = {.columns = 1 + UNI_FIRST_ORDER_FIGURES};
    ADD_ROW(&table, memory, "K exp(-L s) / (T s + 1)", "K", "T", "L", "K / T", "Misfit");
    for (const channel_pair *pair = found->pairs; pair < found->pairs + found->pair_count; pair++) {
        const char *row[1 + UNI_FIRST_ORDER_FIGURES] = {pair_name(found, pair)};
        const double misfit = pair->first_order[UNI_FIRST_ORDER_MISFIT];
        for (int k = 0; k < UNI_FIRST_ORDER_MISFIT; k++)
            row[1 + k] = figure_text(memory, has_first_order(pair) ? pair->first_order[k] : NAN);
        row[1 + UNI_FIRST_ORDER_MISFIT] =
            has_first_order(pair) ? arena_printf(memory, "%.1f%%", 100 * misfit) : "none is near";
        text_table_add(&table, memory, row);
    }
    return table;
}

void say_findings(const invocation *call, const findings *found)
{
    say(call, "%s\n%s", operating_point_text(found),
        text_table_lines(found->memory, pole_table(found)));
    if (found->pair_count == 0)
        return;
    say(call, "\n%s", text_table_lines(found->memory, gain_table(found)));
    if (transmission_zeros_text(found))
        say(call, "%s\n", transmission_zeros_text(found));
    say(call, "\n%s", text_table_lines(found->memory, first_order_table(found)));
}
