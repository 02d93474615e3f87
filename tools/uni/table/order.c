#include "table/order.h"

#include "table/words.h"

#include <math.h>

size_t table_run_end(const table *read, size_t first, size_t rows)
{
    if (!read->runs)
        return rows;
    const double *run = read->columns[read->runs - 1].values;
    size_t end = first + 1;
    while (end < rows && run[end] == run[first])
        end++;
    return end;
}

/* Rises are left for the jumps of a clock, and a single fall shows nothing. */
static bool mostly_fall(const table *read, const column *stamps)
{
    size_t rises = 0, falls = 0;
    for (size_t first = 0, end; first < stamps->length; first = end) {
        end = table_run_end(read, first, stamps->length);
        for (size_t row = first + 1; row < end; row++) {
            rises += stamps->values[row] > stamps->values[row - 1];
            falls += stamps->values[row] < stamps->values[row - 1];
        }
    }
    return falls > 2 * rises + 1;
}

void table_put_oldest_first(table *read, const column *stamps)
{
    if (!mostly_fall(read, stamps))
        return;
    SCOPED_ARENA(memory);
    table_drop_blank_rows(read);
    const size_t rows = stamps->length;
    size_t *reversed = TAKE(&memory, size_t, rows);
    for (size_t row = 0; row < rows; row++)
        reversed[row] = rows - 1 - row;
    table_keep_rows(read, rows, reversed, rows);
    notice("%s: the newest row comes first, by the column %s, so the rows are read from the bottom "
           "up",
           read->name, stamps->name);
}

static const char *stamp_at(table *read, const column *stamps, size_t row, const calendar *dates)
{
    char stamp[DATE_ROOM];
    *calendar_format(stamp, dates, stamps->values[row]) = '\0';
    return arena_printf(&read->memory, "%s, column %s: the time %s", table_place(read, row),
                        stamps->name, stamp);
}

/* Fills the empty cells of a row from the one above. Returns whether some number of that is lost.
 */
static bool merge_from_above(table *read, size_t row, size_t rows)
{
    bool lost = false;
    for (column *each = read->columns; each < read->columns + read->count; each++) {
        if (each->length != rows || isnan(each->values[row - 1]))
            continue;
        if (isnan(each->values[row]))
            each->values[row] = each->values[row - 1];
        lost |= each->values[row] != each->values[row - 1];
    }
    return lost;
}

/* Loggers write a row before and after an event with one stamp. But where a third of the rows would
 * be lost, they are samples in their own right. */
bool table_make_stamps_rise(table *read, const column *stamps, const calendar *dates)
{
    SCOPED_ARENA(memory);
    const size_t rows = stamps->length;
    const double *t = stamps->values;
    size_t *repeats = NULL, count = 0, lost = 0;
    for (size_t first = 0, end; first < rows; first = end) {
        end = table_run_end(read, first, rows);
        for (size_t row = first + 1; row < end; row++) {
            REQUIRE(t[row] >= t[row - 1],
                    "%s goes back; stamps must increase, so sort the rows, or mark separate runs "
                    "with files of their own or with --runs COLUMN%s",
                    stamp_at(read, stamps, row, dates), table_tags_on_offer(read, &memory));
            if (t[row] == t[row - 1]) {
                APPEND(&memory, repeats, count, row);
                lost += merge_from_above(read, row, rows);
            }
        }
    }
    if (!count)
        return true;
    const char *first = stamp_at(read, stamps, repeats[0], dates);
    REQUIRE(
        3 * lost < rows,
        "%s is repeated, as in %zu of %zu rows; if the stamps are coarser than the samples, give "
        "the step with --dt%s",
        first, count, rows, table_tags_on_offer(read, &memory));
    notice("%s is repeated (%zu time%s in all); of rows with one stamp, the later counts", first,
           count, plural(count));
    size_t *kept = TAKE(&memory, size_t, rows - count);
    for (size_t row = 0, next = 0; row < rows; row++)
        if (next < count && repeats[next] == row + 1)
            next++;
        else
            kept[row - next] = row;
    table_keep_rows(read, rows, kept, rows - count);
    return true;
}
