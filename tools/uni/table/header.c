/* Where the data starts, and which lines above it hold the names and the units. */
#include "table/layout.h"

#include "table/results.h"

#include <string.h>
#include <strings.h>

/* The cells of a record in the columns where a typical row has values. */
typedef struct cell_counts {
    size_t values, texts, first_text;
} cell_counts;

static size_t values_in(const sample *seen, size_t index)
{
    size_t count = 0;
    for (size_t i = 0; !seen->records[index].comment && i < seen->records[index].count; i++)
        count += seen->cells[index][i].kind != COLUMN_EMPTY;
    return count;
}

static bool has_words(const sample *seen, size_t index)
{
    for (size_t i = 0; i < seen->records[index].count; i++)
        if (seen->cells[index][i].text)
            return true;
    return false;
}

/* The first record with the commonest number of values; the count of records if none has any. */
static size_t typical_row(const sample *seen, size_t from)
{
    SCOPED_ARENA(memory);
    size_t *frequency = TAKE(&memory, size_t, seen->widest + 1), commonest = 0;
    for (size_t i = from; i < seen->count; i++) {
        const size_t values = values_in(seen, i);
        if (values && ++frequency[values] >= frequency[commonest])
            commonest = values;
    }
    while (from < seen->count && (!commonest || values_in(seen, from) != commonest))
        from++;
    return from;
}

static cell_counts count_cells(const sample *seen, size_t index, size_t typical)
{
    cell_counts counted = {0};
    for (size_t i = 0; i < seen->records[index].count && i < seen->records[typical].count; i++) {
        if (!seen->cells[typical][i].kind)
            continue;
        counted.values += seen->cells[index][i].kind != COLUMN_EMPTY;
        if (seen->cells[index][i].text && counted.texts++ == 0)
            counted.first_text = i;
    }
    return counted;
}

/* Searches upward from the typical row, and stops below a line with words and no values. */
static size_t first_row(const sample *seen, size_t from, size_t typical)
{
    size_t first = typical;
    for (size_t i = typical; i-- > from;) {
        const record *line = &seen->records[i];
        const cell_counts counted = count_cells(seen, i, typical);
        if (line->comment)
            continue;
        if (has_words(seen, i) && !counted.values &&
            (counted.texts || line->count < seen->records[typical].count))
            break;
        first = i;
    }
    return first;
}

static bool looks_like_unit(const char *text)
{
    static const char *const units[] = {
        "s",  "ms", "sec", "min", "h",   "m",    "mm", "cm", "km",  "kg",   "V",
        "mV", "A",  "mA",  "W",   "kW",  "N",    "Nm", "Pa", "kPa", "bar",  "K",
        "C",  "Hz", "rpm", "rad", "deg", "degC", "-",  "L",  "ppm", "unit", "units"};
    static const char *const words[] = {
        "second", "minute", "hour",   "metre",  "meter",  "gram",    "volt",   "amp",   "ampere",
        "ohm",    "watt",   "newton", "pascal", "kelvin", "celsius", "degree", "hertz", "percent"};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strcmp(text, units[i]) == 0)
            return true;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        const size_t length = strlen(words[i]);
        if (strncasecmp(text, words[i], length) == 0 &&
            (!text[length] || strcasecmp(text + length, "s") == 0))
            return true;
    }
    return !*text || strchr("([%", *text) || strstr(text, "\u00B0") == text ||
           (strchr(text, '/') && !strpbrk(text, " (["));
}

static size_t units_in(const record *line, size_t width)
{
    size_t count = 0;
    for (size_t i = 0; i < width; i++)
        count += i >= line->count || looks_like_unit(line->cells[i]);
    return count;
}

static bool looks_like_units(const record *line, size_t width)
{
    return 2 * units_in(line, width) >= width;
}

/* Whether a record has a cell for each column, and words in them. */
static bool fits_columns(const layout *found, size_t index)
{
    const record *line = &found->seen.records[index];
    size_t words = 0;
    for (size_t i = 0; i < line->count; i++) {
        words += *line->cells[i] != '\0';
        if (line->comment && found->seen.cells[index][i].kind)
            return false;
    }
    if (found->seen.separator == SEPARATOR_SPACES)
        return line->count == found->width;
    return line->count >= found->width && words > 0;
}

/* The nearest record above `index` that fits the columns and is, or is not, a comment. */
static const record *fitting_above(const layout *found, size_t index, bool comment)
{
    while (index-- > 0)
        if (found->seen.records[index].comment == comment && fits_columns(found, index))
            return &found->seen.records[index];
    return NULL;
}

/* Names differ from each other, and units often do not. */
static bool repeats_a_cell(const record *line)
{
    for (size_t i = 1; i < line->count; i++)
        if (*line->cells[i] && strcmp(line->cells[i], line->cells[i - 1]) == 0)
            return true;
    return false;
}

static bool are_units_of(const layout *found, const record *lower, const record *upper)
{
    return (looks_like_units(lower, found->width) && !looks_like_units(upper, found->width)) ||
           (repeats_a_cell(lower) && !repeats_a_cell(upper) && upper->filled == lower->filled);
}

static bool could_be_names(const layout *found, const record *line)
{
    for (size_t i = 0; i < found->width; i++)
        TRY(*line->cells[i]);
    return !repeats_a_cell(line) && !looks_like_units(line, found->width);
}

/* The record on the line above, if that fits the columns too; or NULL. */
static const record *directly_above(const layout *found, const record *line)
{
    const size_t index = (size_t)(line - found->seen.records);
    return index && line[-1].line + 1 == line->line && fits_columns(found, index - 1) ? line - 1
                                                                                      : NULL;
}

/* The names above two or more rows of units and the like, of which `lowest` is the last; or NULL.
 * If that row has empty cells, a single known unit marks the row above it as units. */
static const record *names_above_attributes(const layout *found, const record *lowest)
{
    const record *line = lowest;
    while (line && (!could_be_names(found, line) ||
                    (line + 1 == lowest && !*lowest->cells[0] && units_in(line, found->width))))
        line = directly_above(found, line);
    return line && line->comment == lowest->comment && lowest - line >= 2 ? line : NULL;
}

/* Of two rows that could be names, the lower are the names unless they look like units. The
 * other row gives aliases, so that a wrong guess costs nothing. */
static void choose_names(layout *found)
{
    const record *lower = fitting_above(found, found->first_row, false);
    if (!lower)
        lower = fitting_above(found, found->first_row, true);
    if (!lower)
        return;
    found->names = names_above_attributes(found, lower);
    if (found->names)
        return;
    found->names = lower;
    const record *upper = directly_above(found, lower);
    if (!upper)
        return;
    const bool swapped = are_units_of(found, lower, upper);
    if (!swapped && upper->comment != lower->comment)
        return;
    found->names = swapped ? upper : lower;
    found->aliases = swapped ? lower : upper;
}

static void choose_units(layout *found)
{
    const size_t next = (size_t)(found->names - found->seen.records) + 1;
    if (next < found->first_row && fits_columns(found, next) &&
        (looks_like_units(found->names + 1, found->width) || found->aliases == found->names + 1))
        found->units = found->names + 1;
}

/* A column that few rows fill is there if the usual row keeps a cell for it. */
static void measure_rows(layout *found)
{
    SCOPED_ARENA(memory);
    size_t *frequency = TAKE(&memory, size_t, found->seen.widest + 1), usual_count = 0;
    const record *first = found->seen.records + found->first_row;
    const record *end = found->seen.records + found->seen.count;
    for (const record *line = first; line < end; line++)
        if (!line->comment && line->filled && ++frequency[line->count] > frequency[usual_count])
            usual_count = line->count;
    for (const record *line = first; line < end; line++)
        if (!line->comment && line->filled > found->width && line->filled <= usual_count)
            found->width = line->filled;
    found->least_cells = found->width;
}

/* A row of numbers directly above a row of units holds names, as of an instrument's channels. */
static bool is_above_units(const sample *seen, size_t index)
{
    if (index + 2 >= seen->count)
        return false;
    const record *next = &seen->records[index + 1];
    return !next->comment && next->filled == seen->records[index].filled &&
           has_words(seen, index + 1) && values_in(seen, index + 1) == 0 &&
           looks_like_units(next, next->filled);
}

/* Leaves out of the sample whatever follows the first rows from `from` on. */
static void keep_one_table(sample *seen, size_t from, const table_options *options)
{
    for (size_t i = from, last_line = 0; i < seen->count; i++) {
        if (last_line && layout_interrupts(&seen->records[i], last_line, options))
            seen->count = i;
        else if (last_line ? seen->records[i].filled : values_in(seen, i))
            last_line = seen->records[i].line;
    }
}

void layout_find_header(layout *found, const table_options *options)
{
    sample *seen = &found->seen;
    size_t from = 0;
    for (; from < seen->count && seen->records[from].line <= options->header_line; from++)
        if (seen->records[from].line == options->header_line)
            found->names = &seen->records[from];
    if (found->names)
        keep_one_table(seen, from, options);
    size_t typical = typical_row(seen, from);
    if (!options->header_given && is_above_units(seen, typical))
        typical = typical_row(seen, typical + 2);
    found->first_row = typical < seen->count ? first_row(seen, from, typical) : typical;
    if (typical == seen->count)
        return;
    keep_one_table(seen, typical, options);
    measure_rows(found);
    if (!options->header_given)
        choose_names(found);
    if (!found->names)
        return;
    choose_units(found);
    if (found->names->filled > found->width)
        found->width = found->names->filled;
}

static bool check_skipped_lines(const layout *found, const char *name)
{
    size_t count = found->lines_passed, first = 1;
    for (size_t i = 0; i < found->first_row; i++) {
        const record *line = &found->seen.records[i];
        if (line->comment || !line->filled || line == found->names || line == found->units)
            continue;
        REQUIRE(has_words(&found->seen, i) || line->count < found->least_cells,
                "%s, line %zu: this looks like data, but words follow before line %zu; remove "
                "them, or say where the header is with --header LINE",
                name, line->line, found->seen.records[found->first_row].line);
        if (count++ == 0)
            first = line->line;
    }
    if (count)
        notice("%s: %zu line%s above the data, from line %zu, %s not read", name, count,
               plural(count), first, count == 1 ? "is" : "are");
    return true;
}

/* Whether the first row is 0, 1, 2, ... or 1, 2, 3, ... above a row of fractions: so some programs
 * name columns that have no names. */
static bool may_number_columns(const layout *found)
{
    const sample *seen = &found->seen;
    const size_t index = found->first_row, count = seen->records[index].filled;
    const cell *cells = seen->cells[index];
    const size_t first = cells[0].kind ? 0 : 1;
    if (count < 3 || index + 1 == seen->count || seen->records[index + 1].filled != count ||
        (cells[first].value != 0 && cells[first].value != 1))
        return false;
    for (size_t i = first; i < count; i++)
        if (cells[i].value != cells[first].value + (double)(i - first) ||
            strpbrk(seen->records[index].cells[i], ".,") ||
            (i > first && !strpbrk(seen->records[index + 1].cells[i], ".,")))
            return false;
    return true;
}

bool layout_check_start(const layout *found, const char *name, const table_options *options)
{
    const sample *seen = &found->seen;
    REQUIRE(found->names || !options->header_line, "%s has no header on line %zu", name,
            options->header_line);
    REQUIRE(seen->count, "%s is empty", name);
    REQUIRE(found->first_row < seen->count, "%s has no rows of numbers up to line %zu", name,
            seen->records[seen->count - 1].line);
    const record *first = &seen->records[found->first_row];
    const cell_counts counted =
        count_cells(seen, found->first_row, typical_row(seen, found->first_row));
    if (counted.texts && (!found->names || counted.texts > counted.values))
        return FAIL("%s, line %zu, column %zu: '%s' is not a number, but its line has numbers; if "
                    "it is the header say --header %zu, and if it is no data start it with #",
                    name, first->line, counted.first_text + 1, first->cells[counted.first_text],
                    first->line);
    REQUIRE(found->names || options->header_given || !may_number_columns(found),
            "%s, line %zu: this may be data, or may number the columns; say --header %zu if it is "
            "the header, and --header 0 if there is none",
            name, first->line, first->line);
    return check_skipped_lines(found, name);
}

/* NULL where the cell is absent or empty. A comment's marker is part of it if `whole`. */
static bool header_cell(const char **text, table *read, const record *line, size_t index,
                        bool whole)
{
    if (!line || index >= line->count)
        return true;
    span name = span_of(whole ? record_whole_cell(&read->memory, line, index) : line->cells[index]);
    TRY(require_utf8(name, read->name, line->line));
    for (; *name.start == ' '; name.length--)
        name.start++;
    while (name.length && name.start[name.length - 1] == ' ')
        name.length--;
    if (*name.start == '\'' && starts_formula(name.start + 1))
        name = (span){name.start + 1, name.length - 1};
    if (name.length)
        *text = arena_text(&read->memory, name.start, name.length);
    return true;
}

/* As in %IW64,%QW80 or in %,V,s. */
static bool marker_is_text(const record *line)
{
    bool text = line && line->comment && *line->marker == '%' && !*line->cells[0];
    for (size_t i = 1; line && line->comment && i < line->count; i++)
        text |= *line->cells[i] == *line->marker;
    return text;
}

bool layout_name_columns(table *read, const layout *found)
{
    read->separator = found->seen.separator;
    read->header_line = found->names ? found->names->line : 0;
    read->count = found->width;
    read->columns = TAKE(&read->memory, column, read->count);
    for (size_t i = 0; i < read->count; i++) {
        column *named = &read->columns[i];
        TRY(header_cell(&named->name, read, found->names, i, marker_is_text(found->names)) &&
            header_cell(&named->marked_name, read, found->names, i, true) &&
            header_cell(&named->unit, read, found->units, i, marker_is_text(found->units)) &&
            header_cell(&named->alias, read, found->aliases, i, false));
        if (!named->name)
            named->name = arena_printf(&read->memory, "column%zu", i + 1);
        if (named->unit && strchr("([", *named->unit) && strlen(named->unit) > 2)
            named->unit = arena_text(&read->memory, named->unit + 1, strlen(named->unit) - 2);
    }
    return true;
}
