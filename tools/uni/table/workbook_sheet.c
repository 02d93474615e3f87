/* The cells of a sheet: <row r="3"><c r="B3" t="type" s="style"><f>formula</f><v>value</v></c>. */
#include "table/workbook.h"

#include "table/table.h"
#include "table/xml.h"
#include "text/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_ROWS = 1 << 20,
    LETTERS = 26,
    DAYS_FROM_1900 = 25569, /* to 1970, with the 29 February that spreadsheets give to 1900 */
    DAYS_FROM_1904 = 24107,
    FALSE_LEAP_DAY = 60,
    MOST_DAYS_OF_TIME = 4000 /* a larger number that is shown as a time of day has a date as well */
};

/* A row as text, up to its last cell that is not empty. */
typedef struct sheet_row {
    size_t end, cells;
} sheet_row;

typedef struct sheet_reader {
    workbook *book;
    const char *place;
    char decimal;
    arena *memory;
    size_t length, row_count, width;
    char *text;
    sheet_row *rows;
    size_t row, column; /* of the cell that is open, from 1 */
    char type;          /* s: shared string; n: number; x: anything else, as text */
    cell_style style;
    bool awaits_value; /* it has a formula */
    rich_text string;
} sheet_reader;

static bool spend(workbook *book, size_t bytes)
{
    TRY(bytes <= book->bytes_left || refuse_unpacked_size(book->name));
    book->bytes_left -= bytes;
    return true;
}

static void put(sheet_reader *in, char character)
{
    APPEND(in->memory, in->text, in->length, character);
}

/* Line ends become spaces, so that lines stay rows. */
static bool put_cell(sheet_reader *in, const char *text)
{
    if (!*text)
        return true;
    REQUIRE(in->row >= in->row_count && in->row >= 1 && in->row <= MOST_ROWS && in->column >= 1 &&
                in->column <= MOST_COLUMNS &&
                (in->row > in->row_count || in->column > in->rows[in->row - 1].cells),
            "%s is damaged: a cell of row %zu is out of place", in->place, in->row);
    while (in->row_count < in->row)
        APPEND(in->memory, in->rows, in->row_count, (sheet_row){in->length, 0});
    sheet_row *row = &in->rows[in->row - 1];
    TRY(spend(in->book, in->column - row->cells + strlen(text)));
    for (size_t cell = row->cells ? row->cells : 1; cell < in->column; cell++)
        put(in, ',');
    const bool quoted = strpbrk(text, ",\"") != NULL;
    if (quoted)
        put(in, '"');
    for (; *text; text++) {
        put(in, (char)(*text == '\n' || *text == '\r' ? ' ' : *text));
        if (*text == '"')
            put(in, '"');
    }
    if (quoted)
        put(in, '"');
    *row = (sheet_row){in->length, in->column};
    if (in->column > in->width)
        in->width = in->column;
    return true;
}

/* A count of days, to the millisecond: the 15 digits of a spreadsheet hold no more. */
static bool put_time(sheet_reader *in, double days)
{
    char text[DATE_ROOM];
    if (in->style != STYLE_DATE && days >= 0 && days < MOST_DAYS_OF_TIME) {
        const long ms = lround(days * SECONDS_PER_DAY * 1e3);
        snprintf(text, sizeof text, "%ld:%02ld:%02ld.%03ld", ms / 3600000, ms / 60000 % 60,
                 ms / 1000 % 60, ms % 1000);
    } else {
        days -= in->book->from_1904 ? DAYS_FROM_1904 : DAYS_FROM_1900 - (days < FALSE_LEAP_DAY);
        const double seconds = round(days * SECONDS_PER_DAY * 1e3) / 1e3;
        *calendar_format(text, &(calendar){.clock = UNI_CLOCK_SECONDS}, seconds) = '\0';
    }
    return put_cell(in, text);
}

/* A fourth decimal keeps 1.234 from looking like thousands. */
static bool put_number(sheet_reader *in, const char *text)
{
    double value;
    unsigned marks = 0;
    const char *end = number_scan(text, false, &value, &marks);
    if (!end || *end)
        return put_cell(in, text);
    if (in->style != STYLE_NUMBER)
        return put_time(in, value);
    if (!(marks & MARK_UNSURE_POINT) && in->decimal == '.')
        return put_cell(in, text);
    SCOPED_ARENA(memory);
    char *spelt = arena_printf(&memory, "%s%s", text, marks & MARK_UNSURE_POINT ? "0" : "");
    char *point = strchr(spelt, '.');
    if (point)
        *point = in->decimal;
    return put_cell(in, spelt);
}

static bool put_value(sheet_reader *in, const char *text)
{
    in->awaits_value &= !*text && in->type == 'n';
    if (in->type != 's' || !*text)
        return in->type == 'n' ? put_number(in, text) : put_cell(in, text);
    const size_t index = strtoul(text, NULL, 10);
    REQUIRE(index < in->book->string_count, "%s is damaged: row %zu names a string that it lacks",
            in->place, in->row);
    return put_cell(in, in->book->strings[index]);
}

static void open_cell(sheet_reader *in, const char **attributes)
{
    const char *name = xml_attribute(attributes, "r"), *type = xml_attribute(attributes, "t");
    const size_t style = strtoul(xml_attribute(attributes, "s"), NULL, 10);
    in->column = *name ? 0 : in->column + 1;
    for (; *name >= 'A' && *name <= 'Z' && in->column <= MOST_COLUMNS; name++)
        in->column = LETTERS * in->column + (size_t)(*name - 'A' + 1);
    in->type = (char)(!*type || strcmp(type, "n") == 0 ? 'n' : strcmp(type, "s") == 0 ? 's' : 'x');
    in->style = style < in->book->style_count ? in->book->styles[style] : STYLE_NUMBER;
    in->awaits_value = false;
}

static bool open_element(void *user, const char *name, const char **attributes)
{
    sheet_reader *in = user;
    if (strcmp(name, "c") == 0) {
        open_cell(in, attributes);
    } else if (strcmp(name, "row") == 0) {
        const char *number = xml_attribute(attributes, "r");
        in->row = *number ? strtoul(number, NULL, 10) : in->row + 1;
        in->column = 0;
    }
    in->awaits_value |= strcmp(name, "f") == 0;
    rich_text_follow(&in->string, in->memory, name, NULL);
    return true;
}

static bool close_element(void *user, const char *name, const char *text)
{
    sheet_reader *in = user;
    rich_text_follow(&in->string, in->memory, name, text);
    if (strcmp(name, "v") == 0)
        return put_value(in, text);
    if (strcmp(name, "is") == 0)
        return put_cell(in, rich_text_take(&in->string, in->memory));
    return strcmp(name, "c") != 0 || !in->awaits_value || put_cell(in, "=formula never calculated");
}

/* Gives every row the same number of cells. An empty row of one cell is "", as a blank line would
 * be no sample. */
static bool join_rows(span *text, arena *memory, const sheet_reader *in)
{
    const size_t padding = in->row_count * (in->width + 2);
    TRY(spend(in->book, padding));
    char *start = TAKE(memory, char, in->length + padding + 1), *end = start;
    for (size_t i = 0, from = 0; i < in->row_count; from = in->rows[i++].end) {
        const sheet_row *row = &in->rows[i];
        end = row->cells ? mempcpy(end, in->text + from, row->end - from)
                         : stpcpy(end, in->width == 1 && from > 0 ? "\"\"" : "");
        for (size_t cell = row->cells ? row->cells : 1; cell < in->width; cell++)
            *end++ = ',';
        *end++ = '\n';
    }
    *text = (span){start, (size_t)(end - start)};
    return true;
}

bool workbook_sheet_text(span *text, arena *memory, workbook *book, const sheet *which,
                         char decimal)
{
    SCOPED_ARENA(scratch);
    sheet_reader in = {book, arena_printf(&scratch, "%s, sheet %s", book->name, which->name),
                       decimal, .memory = &scratch};
    return spend(book, which->bytes.length) &&
           xml_read(which->bytes, in.place, (xml_handlers){open_element, close_element}, &in) &&
           join_rows(text, memory, &in);
}
