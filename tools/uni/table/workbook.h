/* An .xlsx workbook (Office Open XML). Its sheets are turned into CSV, a line for each row, so that
 * one reader finds the table in a sheet as in a text. */
#ifndef TABLE_WORKBOOK_H
#define TABLE_WORKBOOK_H

#include "table/archive.h"

/* What a number stands for, by the format of its cell. */
typedef enum cell_style {
    STYLE_NUMBER,
    STYLE_DATE,
    STYLE_TIME_OF_DAY,
    STYLE_DURATION
} cell_style;

typedef struct sheet {
    const char *name;
    span bytes;
    bool hidden;
} sheet;

typedef struct workbook {
    const char *name;
    size_t sheet_count, string_count, style_count;
    sheet *sheets;
    const char **strings;
    cell_style *styles;
    bool from_1904;    /* days count from then, and not from 1900 */
    size_t bytes_left; /* of the limit on what sheets are read from and turned into */
} workbook;

bool workbook_open(workbook *book, arena *memory, const archive *parts);

/* With commas between the cells, and this decimal mark. */
bool workbook_sheet_text(span *text, arena *memory, workbook *book, const sheet *which,
                         char decimal);

/* A string is the text of its elements <t>, but for those in <rPh>, which tell how to pronounce it.
 * This is told of each element that opens, with NULL for `text`, and of each that closes. */
typedef struct rich_text {
    bool phonetic;
    size_t length;
    char *text;
} rich_text;

void rich_text_follow(rich_text *string, arena *memory, const char *element, const char *text);

/* The string so far, which lasts until the next element. A new one starts. */
const char *rich_text_take(rich_text *string, arena *memory);

#endif
