#include "table/origin.h"

void line_map_add(line_map *map, arena *memory, size_t row, size_t line)
{
    const line_mark *last = map->count ? &map->marks[map->count - 1] : NULL;
    if (!last || line != last->line + (row - last->row))
        APPEND(memory, map->marks, map->count, (line_mark){row, line});
}

size_t line_map_find(const line_map *map, size_t row)
{
    size_t low = 0, high = map->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (map->marks[middle].row <= row)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? map->marks[low - 1].line + (row - map->marks[low - 1].row) : row + 1;
}

const char *line_map_place(const line_map *map, arena *memory, const char *file, size_t row)
{
    return arena_printf(memory, "%s, %s %zu", file, map->of_arrays ? "row" : "line",
                        line_map_find(map, row));
}
