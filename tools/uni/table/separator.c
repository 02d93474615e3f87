/* The separator is the one under which most of the text reads as numbers and dates. */
#include "table/layout.h"

#include "text/number.h"

#include <string.h>

enum {
    SAMPLE_ROWS = 200,     /* lines that start like a number */
    SAMPLE_LINES = 2000,   /* of any kind */
    SAMPLE_BYTES = 1 << 17 /* unless that is less than a few rows */
};

static const char separators[] = "\t;,| ";

typedef struct separator_score {
    size_t bytes; /* in cells that are values */
    bool named, divided;
    const char *fault; /* what ended the sample early, or NULL */
} separator_score;

/* The score is the bytes that read as values, times 1.5 if a header fits the columns. */
static bool is_better(separator_score one, separator_score other)
{
    const size_t first = one.bytes * (2 + one.named), second = other.bytes * (2 + other.named);
    return first != second ? first > second : one.divided > other.divided;
}

/* The first lines, so that every separator is judged on the same text. */
static lines first_lines(const lines *source)
{
    const size_t few_rows = 3;
    lines ahead = *source;
    for (size_t rows = 0; ahead.next < ahead.end && rows < SAMPLE_ROWS;) {
        if (ahead.number - source->number >= SAMPLE_LINES ||
            (rows >= few_rows && ahead.next - source->next > SAMPLE_BYTES))
            break;
        rows += is_digit(ahead.next[strspn(ahead.next, " \t\"+-.")]);
        lines_pass_end(&ahead, ahead.next + strcspn(ahead.next, "\r\n"));
    }
    lines first = *source;
    first.stream = NULL;
    first.end = ahead.next;
    return first;
}

/* Keeps a copy of the record, and returns how many of its bytes are values. */
static size_t add_to_sample(sample *seen, arena *memory, record next, const table_options *options)
{
    const char **texts = TAKE(memory, const char *, next.count);
    cell *cells = TAKE(memory, cell, next.count);
    size_t bytes = 0;
    for (size_t i = 0; i < next.count; i++) {
        const size_t length = strlen(next.cells[i]);
        texts[i] = length ? arena_text(memory, next.cells[i], length) : "";
        cells[i] = cell_read(texts[i], options, ORDER_UNKNOWN);
        bytes += cells[i].kind && !next.comment ? length + 1 : 0;
    }
    next.cells = texts;
    if (next.count > seen->widest)
        seen->widest = next.count;
    seen->cells = arena_extend(memory, seen->cells, seen->count, sizeof(cell *));
    seen->cells[seen->count] = cells;
    APPEND(memory, seen->records, seen->count, next);
    return bytes;
}

/* If only comments have values, as under a first column of #1, #2 and so on, they are the rows.
 * Returns how many of their bytes are values. */
static size_t take_comments_for_rows(sample *seen, arena *memory)
{
    size_t bytes = 0;
    for (size_t k = 0; k < seen->count; k++) {
        record *line = &seen->records[k];
        const size_t before = bytes;
        for (size_t i = 1; i < line->count && !strchr(line->marker, ' '); i++)
            bytes += seen->cells[k][i].kind ? strlen(line->cells[i]) + 1 : 0;
        if (bytes == before)
            continue;
        line->cells[0] = record_whole_cell(memory, line, 0);
        line->comment = false;
        seen->cells[k][0] = (cell){.text = true};
    }
    return bytes;
}

/* A syntax error ends the sample. If this separator is chosen, the full read reports it. */
static separator_score try_separator(layout *tried, arena *memory, lines ahead,
                                     const table_options *options)
{
    SCOPED_SPLITTER(split);
    splitter_start(&split, tried->seen.separator, &ahead);
    separator_score score = {0};
    record next;
    bool sound;
    while ((sound = splitter_next(&split, &ahead, &next)) && next.count)
        score.bytes += add_to_sample(&tried->seen, memory, next, options);
    score.fault = sound ? NULL : arena_printf(memory, "%s", failure_message());
    if (score.bytes == 0)
        score.bytes = take_comments_for_rows(&tried->seen, memory);
    layout_find_header(tried, options);
    score.divided = tried->width > 1;
    score.named = tried->names != NULL;
    if (score.named && !score.divided && strchr(tried->names->cells[0], ','))
        return (separator_score){
            .fault = score.fault}; /* under "u,y", 1,5 is two cells and no decimal */
    return score;
}

/* Spreadsheets take "sep=;" on the first line. */
static char declared_separator(const lines *source)
{
    const char *line = source->next;
    if (strncmp(line, "sep=", 4) == 0 && strcspn(line, "\r\n") == 5 && strchr(",;\t|", line[4]))
        return line[4];
    return 0;
}

/* `named` is 0, or the only separator to try. */
static bool choose_separator(layout *found, arena *memory, const lines *source, char named,
                             const table_options *options)
{
    const lines ahead = first_lines(source);
    separator_score best = {0};
    const char *fault = NULL;
    *found = (layout){0};
    for (const char *separator = separators; *separator; separator++) {
        /* Cells may hold spaces, so these separate only where nothing else clearly does. */
        const bool needless = *separator == SEPARATOR_SPACES && best.named && best.divided;
        if (named ? *separator != named : needless)
            continue;
        layout tried = {.seen.separator = *separator};
        const separator_score score = try_separator(&tried, memory, ahead, options);
        fault = fault ? fault : score.fault;
        if (!found->seen.separator || is_better(score, best)) {
            *found = tried;
            best = score;
        }
    }
    REQUIRE(best.bytes || !fault, "%s", fault);
    return true;
}

/* The line that holds more of the wanted names than the header that was found; or 0. One name among
 * several is not enough. */
static size_t better_header(const layout *found, lines ahead, char named,
                            const table_options *options)
{
    size_t most = layout_names_held(found, options), line = 0;
    if (most == 0 && options->wanted_count > 1)
        most = 1;
    ahead.stream = NULL;
    for (const char *separator = separators; *separator && most < options->wanted_count;
         separator++) {
        const size_t own = named && *separator != named
                               ? 0
                               : layout_search_names(&most, ahead, *separator, options);
        line = own ? own : line;
    }
    return line;
}

bool layout_find(layout *found, arena *memory, lines *source, const table_options *options)
{
    char named = options->separator;
    if (!named)
        named = declared_separator(source);
    TRY(options->header_line <= 1 || lines_skip_to(source, options->header_line - 1));
    TRY(choose_separator(found, memory, source, named, options));
    table_options searched = *options;
    searched.header_given = true;
    if (options->header_given ||
        !(searched.header_line = better_header(found, *source, named, options)))
        return true;
    TRY(lines_skip_to(source, searched.header_line - 1) &&
        choose_separator(found, memory, source, named, &searched));
    found->lines_passed = searched.header_line - 1;
    return true;
}
