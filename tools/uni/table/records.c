#include "table/records.h"

#include <ctype.h>
#include <string.h>

enum {
    WINDOW_BYTES = 1 << 20 /* and so the limit of a record */
};

/* Moves the window on to `next`. */
static bool lines_refill(lines *source)
{
    if (!source->stream)
        return true;
    char *buffer = source->buffer;
    const size_t kept = source->filled - (size_t)(source->next - buffer);
    memmove(buffer, source->next, kept);
    source->filled = kept + fread(buffer + kept, 1, source->room - kept, source->stream);
    TRY(input_check(source->stream, source->name));
    buffer[source->filled] = '\0';
    source->next = buffer;
    source->end = buffer + source->filled;
    if (source->filled < source->room) {
        source->stream = NULL;
        return true;
    }
    source->end -= source->end[-1] == '\r'; /* its LF may be yet to come */
    while (source->end > buffer && source->end[-1] != '\n' && source->end[-1] != '\r')
        source->end--;
    return source->end > buffer || FAIL("%s, line %zu: it is longer than the limit of %d bytes",
                                        source->name, source->number + 1, WINDOW_BYTES);
}

bool lines_open(lines *source, arena *memory, FILE *stream, const char *name, size_t most_bytes)
{
    const size_t room = most_bytes < WINDOW_BYTES ? most_bytes + 1 : WINDOW_BYTES;
    char *buffer = TAKE(memory, char, room + 1);
    *source = (lines){name, stream, buffer, .next = buffer, .end = buffer, .room = room};
    TRY(lines_refill(source));
    source->next = without_byte_order_mark((span){buffer, source->filled}).start;
    return true;
}

/* `line->start` is NULL at the end of the text. */
static bool take_line(lines *source, span *line)
{
    *line = (span){0};
    TRY(source->next < source->end || lines_refill(source));
    if (source->next == source->end)
        return true;
    *line = (span){source->next, strcspn(source->next, "\r\n")};
    const char *end = line->start + line->length;
    lines_pass_end(source, end);
    return *end || end == source->end ||
           FAIL("%s, line %zu: it has a NUL byte; if the file is UTF-16 say --encoding UTF-16, and "
                "otherwise remove that byte",
                source->name, source->number);
}

bool lines_skip_to(lines *source, size_t number)
{
    for (span line = span_of(""); line.start && source->number < number;)
        TRY(take_line(source, &line));
    return lines_refill(source);
}

void splitter_start(splitter *split, char separator, const lines *source)
{
    csv_init(&split->parser, 0);
    csv_set_delim(&split->parser, (unsigned char)separator);
    csv_set_blk_size(&split->parser, source->room);
    split->separator = separator;
    split->text = arena_resize(&split->memory, NULL, source->room + 2, 1);
    split->cells = TAKE(&split->memory, const char *,
                        source->room < MOST_COLUMNS ? source->room : MOST_COLUMNS);
}

void splitter_free(splitter *split)
{
    if (split->separator)
        csv_free(&split->parser);
    arena_free(&split->memory);
}

/* In a header such as "t [s] y [m]", a unit belongs to the name before it. */
static bool is_unit_of_last(const splitter *split, const char *text)
{
    return split->count > 0 && split->count <= MOST_COLUMNS && strchr("([", *text) &&
           !strchr("([+-.0123456789", *split->cells[split->count - 1]);
}

static void take_cell(void *text, size_t length, void *user)
{
    splitter *split = user;
    const bool spaced = split->separator == SEPARATOR_SPACES;
    if (spaced && length == 0)
        return;
    const bool joined = spaced && is_unit_of_last(split, text);
    if (joined)
        split->text[split->used - 1] = ' ';
    else if (split->count++ >= MOST_COLUMNS)
        return;
    char *cell = split->text + split->used;
    if (length)
        memcpy(cell, text, length);
    cell[length] = '\0';
    split->used += length + 1;
    if (!joined)
        split->cells[split->count - 1] = cell;
}

static void end_record(int ending, void *user)
{
    (void)ending;
    ((splitter *)user)->ended = true;
}

static void feed(splitter *split, const char *text, size_t length)
{
    for (const char *tab;
         split->separator == SEPARATOR_SPACES && (tab = memchr(text, '\t', length));
         length -= (size_t)(tab + 1 - text), text = tab + 1) {
        feed(split, text, (size_t)(tab - text));
        feed(split, " ", 1);
    }
    csv_parse(&split->parser, text, length, take_cell, end_record, split);
}

/* A spreadsheet's errors start with # too, in any language: #DIV/0!, #NAME?, #N/A, #NV, #####. */
static bool is_spreadsheet_error(const char *line)
{
    const size_t length = strcspn(line, " \t,;|\r\n");
    if (*line != '#' || length < 3)
        return false;
    if (strspn(line, "#") == length)
        return line[length] && strchr("\t,;|", line[length]);
    for (size_t i = 0; i < length; i++)
        if (islower((unsigned char)line[i]))
            return false;
    return strchr("!?", line[length - 1]) || (line[1] == 'N' && length <= strlen("#N/A"));
}

static size_t comment_marker(const char *line)
{
    if (is_spreadsheet_error(line))
        return 0;
    return *line == '#' || *line == '%' ? 1 : line[0] == '/' && line[1] == '/' ? 2 : 0;
}

/* A quoted cell may go on over several lines, but not in a comment. Its later lines are read
 * strictly: else a stray mark would swallow every row up to the next quoted cell. */
static bool split_from(splitter *split, lines *source, span line, const record *next)
{
    split->used = split->count = 0;
    split->ended = false;
    csv_set_opts(&split->parser, 0);
    for (size_t bytes = line.length; line.start && bytes <= source->room;
         bytes += line.length + 1) {
        feed(split, line.start, line.length);
        if (next->comment)
            return csv_fini(&split->parser, take_cell, end_record, split) == 0;
        if (csv_error(&split->parser) == CSV_EPARSE)
            break;
        feed(split, "\n", 1);
        REQUIRE(!csv_error(&split->parser), "%s: %s", source->name,
                csv_strerror(csv_error(&split->parser)));
        if (split->ended)
            return true;
        csv_set_opts(&split->parser, CSV_STRICT);
        TRY(take_line(source, &line));
    }
    return FAIL("%s, line %zu: a quotation mark is never closed", source->name, next->line);
}

bool splitter_next(splitter *split, lines *source, record *next)
{
    *next = (record){.cells = split->cells};
    while (next->count == 0) {
        span line;
        TRY(take_line(source, &line));
        if (!line.start)
            return true;
        const size_t indent = strspn(line.start, " \t"),
                     marker = comment_marker(line.start + indent);
        if (indent == line.length &&
            !(split->separator == '\t' && memchr(line.start, '\t', indent)))
            continue;
        next->line = source->number;
        next->comment = marker > 0;
        const char *opening = line.start + indent;
        snprintf(next->marker, sizeof next->marker, "%.*s",
                 (int)(marker + (marker && opening[marker] == ' ')), opening);
        if (marker)
            line = (span){line.start + indent + marker, line.length - indent - marker};
        TRY(split_from(split, source, line, next));
        next->count = split->count;
    }
    REQUIRE(next->count <= MOST_COLUMNS, "%s, line %zu: it has more than the limit of %d cells",
            source->name, next->line, MOST_COLUMNS);
    for (next->filled = next->count; next->filled && !*next->cells[next->filled - 1];)
        next->filled--;
    return true;
}

const char *record_whole_cell(arena *memory, const record *line, size_t index)
{
    return index == 0 && line->comment ? arena_printf(memory, "%s%s", line->marker, line->cells[0])
                                       : line->cells[index];
}
