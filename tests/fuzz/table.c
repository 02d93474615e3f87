/* A table is refused with a message, or each of its columns can be asked for and read. */
#include "table/table.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    SCOPED_TABLE(read);
    notices_silence();
    if (!table_parse(&read, "fuzz.csv", (span){(const char *)bytes, length}, &(table_options){0})) {
        expect(failure_message()[0], "a refusal has a message");
        return 0;
    }
    table_drop_blank_rows(&read);
    for (size_t i = 0; i < read.count && i < 16; i++) {
        column *found = NULL;
        if (table_find(&found, &read, read.columns[i].name))
            expect(column_present(found) <= read.rows, "a column is no longer than its table");
    }
    if (read.rows > 0)
        table_place(&read, read.rows - 1);
    return 0;
}
