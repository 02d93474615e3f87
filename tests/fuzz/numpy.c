/* An .npy file. */
#include "columns.h"
#include "table/arrays.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    SCOPED_TABLE(read);
    read.name = "fuzz.npy";
    notices_silence();
    use_columns(&read, table_read_numpy(&read, (span){(const char *)bytes, length}));
    return 0;
}
