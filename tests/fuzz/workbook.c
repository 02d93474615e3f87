/* The parts of a workbook, one on each line: in a zip archive, checksums would stop the fuzzer. */
#include "columns.h"
#include "table/sheets.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    static const char *const names[] = {
        "xl/_rels/workbook.xml.rels", "xl/workbook.xml", "xl/strings", "xl/styles", "xl/a", "xl/b"};
    SCOPED_ARENA(memory);
    SCOPED_TABLE(read);
    archive parts = {.name = "fuzz.xlsx", .limit = 1 << 16};
    char *rest = arena_text(&memory, (const char *)bytes, length);
    for (size_t i = 0; rest && i < COUNT_OF(names); i++) {
        const span part = span_of(strsep(&rest, "\n"));
        APPEND(&memory, parts.members, parts.count, (member){names[i], part});
    }
    notices_silence();
    use_columns(&read, table_read_workbook(&read, &parts, &asking));
    return 0;
}
