/* What one cell holds. */
#ifndef TABLE_CELL_H
#define TABLE_CELL_H

#include "table/table.h"

typedef struct cell {
    column_kind kind; /* COLUMN_EMPTY for a missing value, and for text */
    bool text;
    double value;
    unsigned spelling;
} cell;

/* `decimal` is the mark, where the user has named it; the other may then group thousands. */
cell cell_read(const char *text, char decimal, date_order order);

#endif
