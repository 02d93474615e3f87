/* Whether a line that starts with #, % or // is a comment, or a row whose first cell starts so. */
#include "table/layout.h"

#include <string.h>

bool layout_has_shape_of_row(const layout *found, const record *line, size_t from,
                             const table_options *options)
{
    const cell *row = found->seen.cells[found->first_row];
    size_t values = 0;
    for (size_t i = from; i < line->count && i < found->seen.records[found->first_row].count; i++) {
        const cell own = cell_read(line->cells[i], options, ORDER_UNKNOWN);
        if (row[i].kind && own.text)
            return false;
        values += own.kind != COLUMN_EMPTY;
    }
    return values > 0 && line->count >= found->least_cells && line->filled <= found->width;
}

/* Without its marker, is the first cell one that the column could hold? In a column of words, only
 * a word that another row has shows that. */
static bool first_cell_fits(const layout *found, const record *line)
{
    const sample *seen = &found->seen;
    for (size_t i = found->first_row; i < seen->count; i++) {
        const record *other = &seen->records[i];
        if (!other->comment && (seen->cells[i][0].kind ||
                                (*line->cells[0] && strcmp(other->cells[0], line->cells[0]) == 0)))
            return true;
    }
    return false;
}

line_kind layout_kind_of_line(const layout *found, const record *line, const table_options *options)
{
    const record *first = &found->seen.records[found->first_row];
    if (!line->comment)
        return line->line >= first->line ? LINE_ROW : LINE_OTHER;
    const record *header = found->units ? found->units : found->names;
    if ((header && line->line <= header->line) || !layout_has_shape_of_row(found, line, 1, options))
        return LINE_OTHER;
    return first_cell_fits(found, line) ? LINE_ROW_COMMENTED_OUT : LINE_ROW;
}
