/* A table of numbers and dates, read from a file as people, loggers and spreadsheets write them.
 *
 * Every column is read. One that is damaged or ambiguous keeps the reason, and is refused only
 * when somebody asks for it. */
#ifndef TABLE_TABLE_H
#define TABLE_TABLE_H

#include "common/input.h"
#include "table/origin.h"
#include "text/date.h"

#include <stdint.h>

enum {
    MOST_COLUMNS = 16384,
    SEPARATOR_SPACES = ' ' /* any run of spaces and tabs */
};

/* What the user has said about a file. Zeros leave it to the reader. */
typedef struct table_options {
    const char *encoding;
    const char *sheet; /* of a workbook, or a file in a zip archive */
    char separator, decimal;
    date_order dates;
    const char *missing; /* a further word or number that marks a missing value */
    const char *runs;    /* the column that marks runs, which may hold words */
    const char *time;    /* the column of stamps, or "date,time" for two */
    size_t wanted_count;
    const char **wanted; /* the names that will be asked for, which show where the table is */
    bool header_given;
    size_t header_line; /* 0: there is none */
} table_options;

typedef enum column_kind {
    COLUMN_EMPTY,
    COLUMN_NUMBERS,
    COLUMN_DATES, /* in seconds since 1970 */
    COLUMN_TIMES, /* in seconds since midnight */
    COLUMN_LABELS /* of runs: words, counted from 1 as they change */
} column_kind;

/* See words.h. */
typedef struct word_list {
    void *tree;
    size_t count, rows;
    const char **texts;
    uint16_t *of_row; /* as the rows were read */
    bool incomplete;  /* there are more than the limit */
} word_list;

typedef struct table_column {
    const char *name;        /* "column3" where the file has none */
    const char *marked_name; /* with any # or % that starts the header; or NULL */
    const char *unit;        /* or NULL */
    const char *alias;       /* what another row of the header calls it, or NULL */
    column_kind kind;
    double *values;             /* NaN where one is missing */
    size_t length;              /* less than the table's rows only in files of arrays */
    unsigned spelling;          /* the marks of its numbers, or the forms of its dates */
    const char *fault;          /* why it cannot be used, or NULL */
    const char *spelling_fault; /* the same, leaving aside cells of words */
    const char *ambiguous_cell; /* its first cell that reads in two ways, or NULL */
    size_t text_count, first_text_row;
    word_list words;
    bool has_times_added; /* from a column of times of day */
    double *local_times;  /* if summer time was taken out of `values`, those as read; or NULL */
    const char *label;    /* the latest */
    size_t label_count;
} column;

typedef struct data_table {
    arena memory;
    const char *name; /* of the file */
    size_t rows, count;
    column *columns;
    size_t runs; /* the number from 1 of the column that marks runs, or 0 */
    size_t word_count;
    char separator; /* 0 if the file is not text */
    bool decimal_comma;
    size_t header_line; /* 0 if there is none */
    line_map lines;
    size_t blank_count;
    size_t *blanks; /* the rows of bare separators */
} table;

void table_free(table *read);
#define SCOPED_TABLE(name) __attribute__((cleanup(table_free))) table name = {0}

/* Each fills a zeroed table, which is to be freed even after a failure. */
bool table_read(table *read, const char *path, const table_options *options);
bool table_read_stream(table *read, FILE *stream, const char *path, const table_options *options);
bool table_parse(table *read, const char *name, span text, const table_options *options);

/* The same from UTF-8, into a table that has its name. `most_bytes` is what the stream can hold. */
bool table_read_text(table *read, FILE *stream, size_t most_bytes, const table_options *options);

/* Whether a text has rows of numbers, and how many of the wanted names stand above them. */
bool table_probe(size_t *names_held, span text, const table_options *options);

/* The column with this name, in any case and with or without its unit, or this number from 1. */
bool table_find(column **found, const table *read, const char *name);

/* Whether a name is the one asked for, in any case and with or without its unit. */
bool name_answers_to(const char *name, const char *asked);

static inline bool table_marks_runs(const table *read, const column *values)
{
    return read->runs == (size_t)(values - read->columns) + 1;
}

/* Makes the column with this name the one that marks runs. */
bool table_mark_runs(table *read, const char *name);

/* Whether one column or more answer to the name. */
bool table_has(const table *read, const char *name);

/* As table_find(), refusing a column that is damaged or ambiguous; and also one that has no values.
 */
bool table_find_sound(column **found, const table *read, const char *name);
bool table_find_filled(column **found, const table *read, const char *name);

/* Refuses a column in which some row lacks its `what`. */
bool table_require_complete(table *read, const column *values, const char *what);

/* "log.csv, line 12", for a message about a row. */
const char *table_place(table *read, size_t row);

/* Leaves `count` rows, in the order that `kept` lists them, in each column that has `length`. */
void table_keep_rows(table *read, size_t length, const size_t *kept, size_t count);

/* Rows of bare separators are read as missing values. This takes them out. */
void table_drop_blank_rows(table *read);

/* How many of them end the table. */
size_t table_trailing_blanks(const table *read);

size_t column_present(const column *values);

/* "flow" of "flow (m3/s)". */
span column_bare_name(const column *values);

#endif
