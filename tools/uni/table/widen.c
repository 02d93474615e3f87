#include "table/widen.h"

#include "table/order.h"
#include "table/spelling.h"
#include "table/stamps.h"
#include "table/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A logger stamps the tags of one scan a little apart. In the shortest step of any tag. */
static const double scan_width = 0.1;

/* A wanted name: TAG, or TAG.COLUMN where rows have several values. */
typedef struct tag_request {
    const char *name;
    unsigned tag;
    column *values;
} tag_request;

/* A row of the long table that has a wanted tag. */
typedef struct long_table_entry {
    size_t row, run, wide_row;
    unsigned tag;
    double time;
} entry;

typedef struct long_table {
    arena *memory;
    table *read;
    const column *tags;
    column *time;
    size_t request_count, count, wide_rows;
    tag_request *requests;
    entry *entries;
} long_table;

static tag_request request_for(const long_table *in, const column *tags, const char *name)
{
    tag_request request = {.name = name, .tag = words_find(tags, name)};
    const char *dot = strrchr(name, '.');
    if (!request.tag && dot && table_find(&request.values, in->read, dot + 1))
        request.tag = words_find(tags, arena_text(in->memory, name, (size_t)(dot - name)));
    return request;
}

/* The tags are in the column of words that has most of the wanted names. */
static bool find_tags(long_table *in, const table_options *options)
{
    const table *read = in->read;
    const column *rival = NULL;
    const char **lacking = NULL;
    size_t lacking_count = 0;
    for (size_t i = 0; i < options->wanted_count; i++)
        if (!table_has(read, options->wanted[i]))
            APPEND(in->memory, lacking, lacking_count, options->wanted[i]);
    for (const column *each = read->columns; each < read->columns + read->count; each++) {
        tag_request *requests = NULL;
        size_t count = 0;
        for (size_t i = 0; !each->kind && each->words.count && i < lacking_count; i++) {
            const tag_request request = request_for(in, each, lacking[i]);
            if (request.tag)
                APPEND(in->memory, requests, count, request);
        }
        if (!count || count < in->request_count)
            continue;
        rival = count == in->request_count ? in->tags : NULL;
        in->tags = each;
        in->requests = requests;
        in->request_count = count;
    }
    REQUIRE(!rival, "%s: the columns %s and %s both hold the tag '%s'; remove one of them",
            read->name, rival->name, in->tags->name, in->requests->name);
    return true;
}

/* The only other column of numbers, or the one called value. */
static bool choose_values(tag_request *request, const long_table *in)
{
    const table *read = in->read;
    const char **choices = NULL;
    size_t count = 0;
    for (column *each = read->columns; each < read->columns + read->count; each++) {
        if (each->kind != COLUMN_NUMBERS || each == in->time || table_marks_runs(read, each))
            continue;
        request->values = each;
        if (name_answers_to(each->name + (*each->name == '_'), "value"))
            return true;
        APPEND(in->memory, choices, count,
               arena_printf(in->memory, "%s.%s", request->name, each->name));
    }
    REQUIRE(count, "%s: the rows of '%s' have no column of numbers", read->name, request->name);
    REQUIRE(count == 1, "%s: the rows of '%s' have %zu numbers each; pick one of %s", read->name,
            request->name, count, arena_join(in->memory, choices, count));
    return true;
}

/* T and t may be two tags, or one that was typed in two ways. */
static void note_other_spellings(const long_table *in, const bool *wanted, unsigned tag)
{
    const word_list *words = &in->tags->words;
    for (size_t i = 0; i < words->count; i++)
        if (!wanted[i + 1] && same_but_for_case(words->texts[i], words->texts[tag - 1]))
            notice("%s: the rows of '%s' are read, and not those of '%s'; if both are one tag, "
                   "spell it in one way",
                   in->read->name, words->texts[tag - 1], words->texts[i]);
}

static bool list_entries(long_table *in)
{
    table *read = in->read;
    bool *wanted = TAKE(in->memory, bool, in->tags->words.count + 1);
    for (size_t i = 0; i < in->request_count; i++)
        wanted[in->requests[i].tag] = true;
    for (size_t i = 0; i < in->request_count; i++)
        note_other_spellings(in, wanted, in->requests[i].tag);
    for (size_t row = 0, run = 0, end = 0; row < read->rows; row++) {
        const unsigned tag = words_at(in->tags, row);
        if (row == end) {
            run = row;
            end = table_run_end(read, row, read->rows);
        }
        if (!wanted[tag])
            continue;
        REQUIRE(!isnan(in->time->values[row]),
                "%s, column %s: the time is missing; every row needs one", table_place(read, row),
                in->time->name);
        APPEND(in->memory, in->entries, in->count,
               (entry){.row = row, .run = run, .tag = tag, .time = in->time->values[row]});
    }
    return true;
}

/* How the stamps move from one entry of a tag to its next. */
typedef struct tag_steps {
    const entry *rise, *fall; /* the first of each, or NULL */
    double shortest;
    bool interleaved; /* some tag comes again after another */
    bool several;
} tag_steps;

static tag_steps measure_steps(const long_table *in)
{
    const entry **latest = TAKE(in->memory, const entry *, in->tags->words.count + 1);
    tag_steps steps = {.shortest = INFINITY};
    for (const entry *each = in->entries; each < in->entries + in->count; each++) {
        const entry *before = latest[each->tag];
        latest[each->tag] = each;
        steps.several |= each->tag != in->entries->tag;
        if (!before || before->run != each->run)
            continue;
        steps.interleaved |= before != each - 1;
        if (each->time == before->time)
            continue;
        const entry **first = each->time > before->time ? &steps.rise : &steps.fall;
        *first = *first ? *first : each;
        steps.shortest = fmin(steps.shortest, fabs(each->time - before->time));
    }
    return steps;
}

static int compare_entries(const void *first, const void *second, void *newest_first)
{
    const entry *one = first, *other = second;
    if (one->run != other->run)
        return one->run < other->run ? -1 : 1;
    if (one->time != other->time)
        return one->time < other->time ? -1 : 1;
    const int by_row = (one->row > other->row) - (one->row < other->row);
    return *(const bool *)newest_first ? -by_row : by_row;
}

/* Sorting would hide a jump of the clock. So a table whose tags both rise and fall stays in its
 * order, for the stamps of the wide table to be judged like any others. */
static bool assign_wide_rows(long_table *in)
{
    const tag_steps steps = measure_steps(in);
    bool newest_first = steps.fall != NULL;
    if (!steps.rise || !steps.fall)
        qsort_r(in->entries, in->count, sizeof *in->entries, compare_entries, &newest_first);
    else
        REQUIRE(steps.interleaved || !steps.several,
                "%s, column %s: the time of this tag turns round; where each tag has a block of "
                "rows, its stamps must be in order, so sort them or write them in UTC",
                table_place(in->read, (steps.fall > steps.rise ? steps.fall : steps.rise)->row),
                in->time->name);
    const double width = isinf(steps.shortest) ? 0 : scan_width * steps.shortest;
    size_t *filled_up_to = TAKE(in->memory, size_t, in->tags->words.count + 1);
    const entry *first = NULL;
    for (entry *each = in->entries; each < in->entries + in->count; each++) {
        if (!first || each->run != first->run || fabs(each->time - first->time) > width ||
            filled_up_to[each->tag] == in->wide_rows) {
            first = each;
            in->wide_rows++;
        }
        each->wide_row = in->wide_rows - 1;
        filled_up_to[each->tag] = in->wide_rows;
    }
    return true;
}

/* Words among the values of other tags do not matter. */
static column column_of_tag(const long_table *in, const tag_request *request)
{
    table *read = in->read;
    const column *from = request->values;
    column added = {.name = arena_printf(&read->memory, "%s", request->name),
                    .kind = from->kind,
                    .values = TAKE(&read->memory, double, in->wide_rows),
                    .length = in->wide_rows,
                    .fault = from->spelling_fault};
    for (size_t row = 0; row < added.length; row++)
        added.values[row] = NAN;
    for (const entry *each = in->entries; each < in->entries + in->count; each++) {
        if (each->tag != request->tag)
            continue;
        added.values[each->wide_row] = from->values[each->row];
        const unsigned word = words_at(from, each->row);
        if (!word || added.fault)
            continue;
        const char *text = word == UNLISTED_WORD ? "..." : from->words.texts[word - 1];
        added.fault = arena_printf(&read->memory, "%s, column %s: the value '%.40s' of %s %s",
                                   table_place(read, each->row), from->name, text, added.name,
                                   spelling_cause(from, text));
    }
    return added;
}

static void replace_rows(const long_table *in)
{
    table *read = in->read;
    column *added = TAKE(in->memory, column, in->request_count);
    for (size_t i = 0; i < in->request_count; i++)
        added[i] = column_of_tag(in, &in->requests[i]);
    size_t *kept = TAKE(in->memory, size_t, in->wide_rows);
    for (size_t i = in->count; i-- > 0;)
        kept[in->entries[i].wide_row] = in->entries[i].row;
    table_keep_rows(read, read->rows, kept, in->wide_rows);
    read->columns =
        arena_resize(&read->memory, read->columns, read->count + in->request_count, sizeof *added);
    memcpy(read->columns + read->count, added, in->request_count * sizeof *added);
    read->count += in->request_count;
}

bool table_widen(table *read, const table_options *options)
{
    SCOPED_ARENA(memory);
    long_table in = {.memory = &memory, .read = read};
    TRY(find_tags(&in, options));
    if (!in.tags)
        return true;
    const char *time = options->time ? options->time : table_guess_time(read);
    REQUIRE(time,
            "%s: '%s' is a tag in the column %s, so name the column of its stamps with --time",
            read->name, in.requests->name, in.tags->name);
    TRY(table_find_time(&in.time, read, time));
    for (size_t i = 0; i < in.request_count; i++)
        TRY(in.requests[i].values || choose_values(&in.requests[i], &in));
    TRY(list_entries(&in) && assign_wide_rows(&in));
    replace_rows(&in);
    return true;
}
