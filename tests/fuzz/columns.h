/* What the targets of tables share: the columns t, u and y are asked for, as by `uni fit`. */
#ifndef TESTS_FUZZ_COLUMNS_H
#define TESTS_FUZZ_COLUMNS_H

#include "table/recording.h"
#include "table/widen.h"
#include "target.h"

static const char *wanted_names[] = {"y", "u", "t"};
static const table_options asking = {
    .time = "t", .runs = "r", .wanted_count = 3, .wanted = wanted_names};

/* A table is refused with a message, or gives runs whose every row has a line. */
static inline void use_columns(table *read, bool was_read)
{
    SCOPED_ARENA(memory);
    SCOPED_RECORDING(log);
    const column_choice chosen = {.outputs = 1,
                                  .inputs = 1,
                                  .names = wanted_names,
                                  .time = "t",
                                  .runs = was_read && read->runs ? "r" : NULL,
                                  .row_for_row = true};
    for (size_t i = 0; was_read && i < read->count; i++)
        expect(column_present(&read->columns[i]) <= read->rows,
               "a column is no longer than its table");
    if (!was_read || !table_widen(read, &asking) || !recording_add(&log, &memory, read, &chosen)) {
        expect(failure_message()[0], "a refusal has a message");
        return;
    }
    size_t rows;
    for (size_t run = 0; uni_data_run_values(log.data, run, &rows); run++)
        expect(recording_line(&log, run, rows - 1) > 0, "a row has a line");
}

#endif
