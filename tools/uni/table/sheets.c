#include "table/sheets.h"

#include "table/workbook.h"

#include <string.h>

typedef struct sheet_set {
    arena *memory;
    const char *file, *noun;
    workbook *book; /* NULL for text files */
    size_t count;
    sheet *sheets;
    table_options options;
} sheet_set;

typedef struct sheet_choice {
    const sheet *best;
    span text;
    size_t names_held, tie_count;
    const char **ties; /* the names of the sheets that hold as many, the best first */
} sheet_choice;

static const char *place_of(const sheet_set *set, arena *memory, const sheet *which)
{
    return arena_printf(memory, "%s, %s %s", set->file, set->noun, which->name);
}

static bool text_of(span *text, const sheet_set *set, const sheet *which)
{
    if (set->book)
        return workbook_sheet_text(text, set->memory, set->book, which,
                                   set->options.decimal == ',' ? ',' : '.');
    *text = which->bytes;
    return !set->options.encoding ||
           input_convert(text, set->memory, place_of(set, set->memory, which),
                         set->options.encoding);
}

static const char *list_of(const sheet_set *set)
{
    const char **names = TAKE(set->memory, const char *, set->count);
    for (size_t i = 0; i < set->count; i++)
        names[i] = set->sheets[i].name;
    return arena_join(set->memory, names, set->count);
}

static bool take_named(sheet_choice *chosen, const sheet_set *set, const char *name)
{
    for (const sheet *each = set->sheets; each < set->sheets + set->count; each++)
        if (strcmp(each->name, name) == 0 || (!chosen->best && same_but_for_case(each->name, name)))
            chosen->best = each;
    REQUIRE(chosen->best, "%s has no %s '%s'; on offer are %s", set->file, set->noun, name,
            list_of(set));
    return text_of(&chosen->text, set, chosen->best);
}

/* An archive may hold anything besides its tables, but every sheet of a workbook must be sound. */
static bool take_by_names(sheet_choice *chosen, const sheet_set *set)
{
    for (const sheet *each = set->sheets; each < set->sheets + set->count; each++) {
        span text;
        size_t held;
        const bool readable = !each->hidden && text_of(&text, set, each);
        TRY(readable || each->hidden || !set->book);
        if (!readable || !table_probe(&held, text, &set->options) || held < chosen->names_held)
            continue;
        if (!chosen->best || held > chosen->names_held)
            *chosen = (sheet_choice){.best = each, .text = text, .names_held = held};
        APPEND(set->memory, chosen->ties, chosen->tie_count, each->name);
    }
    REQUIRE(chosen->best,
            "%s has no %s with a table of numbers; to see why, pick one of %s with --sheet",
            set->file, set->noun, list_of(set));
    const char *ties = arena_join(set->memory, chosen->ties, chosen->tie_count);
    REQUIRE(chosen->tie_count == 1 || !set->options.wanted_count,
            "%s: more than one %s has %s; pick one of %s with --sheet", set->file, set->noun,
            chosen->names_held ? "the columns that are asked for" : "a table", ties);
    if (chosen->tie_count > 1)
        notice("%s: the %s %s is read; --sheet picks one of %s", set->file, set->noun,
               chosen->best->name, ties);
    return true;
}

static bool read_one(table *read, const sheet_set *set)
{
    sheet_choice chosen = {0};
    REQUIRE(set->count, "%s holds no %s", set->file, set->noun);
    const char *name = set->options.sheet ? set->options.sheet
                       : set->count == 1  ? set->sheets->name
                                          : NULL;
    TRY(name ? take_named(&chosen, set, name) : take_by_names(&chosen, set));
    return table_parse(read, place_of(set, &read->memory, chosen.best), chosen.text, &set->options);
}

bool table_read_workbook(table *read, const archive *parts, const table_options *options)
{
    SCOPED_ARENA(memory);
    workbook book;
    TRY(workbook_open(&book, &memory, parts));
    sheet_set set = {&memory, parts->name, "sheet", &book, book.sheet_count, book.sheets, *options};
    set.options.separator = ',';
    TRY(read_one(read, &set));
    read->separator = 0;
    return true;
}

/* Folders, and the hidden files that file managers add, hold no tables. */
bool table_read_zipped(table *read, const archive *files, const table_options *options)
{
    SCOPED_ARENA(memory);
    sheet_set set = {&memory, files->name, "file", .options = *options};
    for (const member *each = files->members; each < files->members + files->count; each++)
        if (*basename(each->name) && *basename(each->name) != '.')
            APPEND(&memory, set.sheets, set.count, (sheet){each->name, each->bytes, false});
    return read_one(read, &set);
}
