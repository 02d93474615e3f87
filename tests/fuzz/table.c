/* A table in text. */
#include "columns.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    SCOPED_TABLE(read);
    notices_silence();
    use_columns(&read,
                table_parse(&read, "fuzz.csv", (span){(const char *)bytes, length}, &asking));
    return 0;
}
