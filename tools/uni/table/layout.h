/* How a table is laid out, as its first records show. */
#ifndef TABLE_LAYOUT_H
#define TABLE_LAYOUT_H

#include "table/cell.h"
#include "table/records.h"

/* The first records, under one separator. */
typedef struct sample {
    char separator;
    size_t count, widest;
    record *records;
    cell **cells; /* of each record */
} sample;

/* Positions are those in the sample. */
typedef struct layout {
    sample seen;
    size_t first_row; /* the count of records if there is no data */
    size_t width;
    size_t least_cells; /* a row may leave out the columns after these, as most rows do */
    const record *names, *units, *aliases; /* each may be NULL */
    size_t lines_passed;                   /* to reach the line that holds the wanted names */
} layout;

/* Looks ahead in `source`, and moves it no further than the header. */
bool layout_find(layout *found, arena *memory, lines *source, const table_options *options);

/* How many of the wanted names the header holds. */
size_t layout_names_held(const layout *found, const table_options *options);

/* The line of the window that heads rows and holds more than `*most` wanted names, which it then
 * updates; 0 if there is none. */
size_t layout_search_names(size_t *most, lines ahead, char separator, const table_options *options);

/* Finds the header and the first row in `found->seen`. */
void layout_find_header(layout *found, const table_options *options);

/* Refuses a start of the data that could be misread, and tells of the lines that are skipped. */
bool layout_check_start(const layout *found, const char *name, const table_options *options);

typedef enum line_kind {
    LINE_OTHER, /* the header, what is above it, or a comment */
    LINE_ROW,
    LINE_ROW_COMMENTED_OUT
} line_kind;

line_kind layout_kind_of_line(const layout *found, const record *line,
                              const table_options *options);

/* Whether a line has a row's cells, and from cell `from` on has values and no words where the first
 * row has values. */
bool layout_has_shape_of_row(const layout *found, const record *line, size_t from,
                             const table_options *options);

/* Whether a line has only words, and is a title or stands apart from `last_line`. */
bool layout_interrupts(const record *line, size_t last_line, const table_options *options);

/* Whether it also cannot be a row. `last_line` is 0 before the first row. */
bool layout_ends_at(const layout *found, const record *line, size_t last_line,
                    const table_options *options);

/* Reads on from the line that ended the table, and refuses what could be more of it. */
bool layout_pass_rest(const layout *found, splitter *split, lines *source, record next,
                      const table_options *options);

/* Makes the table's columns, with their names and units. */
bool layout_name_columns(table *read, const layout *found);

#endif
