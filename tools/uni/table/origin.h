/* Where in its file each row stood, however rows have been dropped or moved since. */
#ifndef TABLE_ORIGIN_H
#define TABLE_ORIGIN_H

#include "common/arena.h"

/* From this row on, rows follow each other line by line. */
typedef struct line_mark {
    size_t row, line;
} line_mark;

/* Before the first mark, row k is on line k + 1. */
typedef struct line_map {
    bool of_arrays; /* the file has no lines, so its rows are counted */
    size_t count;
    line_mark *marks;
} line_map;

/* Rows are added in rising order. */
void line_map_add(line_map *map, arena *memory, size_t row, size_t line);
size_t line_map_find(const line_map *map, size_t row);

/* "log.csv, line 12" */
const char *line_map_place(const line_map *map, arena *memory, const char *file, size_t row);

#endif
