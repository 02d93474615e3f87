/* Which reader a file goes to, by its extension. */
#include "table/arrays.h"
#include "table/sheets.h"
#include "table/widen.h"
#include "text/number.h"

#include <math.h>

static bool check_extension(const char *path)
{
    static const char workbook[] =
        "a kind of workbook that is not read; save it as .xlsx or as CSV";
    static const char packed[] = "packed, and not by gzip or zip alone; unpack it, or pipe it in "
                                 "and name the file -";
    static const char *const others[][2] = {
        {".xls", workbook},
        {".xlsb", workbook},
        {".ods", workbook},
        {".7z", packed},
        {".bz2", packed},
        {".tar", packed},
        {".tar.gz", packed},
        {".tgz", packed},
        {".xz", packed},
        {".zst", packed},
        {".parquet", "not text; save it as CSV"},
        {".ode", "an equation file, where a table belongs; 'uni learn' makes a model of it"}};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        REQUIRE(!has_extension(path, others[i][0]), "%s is %s", path, others[i][1]);
    return true;
}

static bool read_by_extension(table *read, FILE *stream, const char *path,
                              const table_options *options)
{
    const bool book = has_extension(path, ".xlsx") || has_extension(path, ".xlsm");
    const bool zipped = has_extension(path, ".zip"), arrays = has_extension(path, ".npz");
    const bool binary = book || zipped || arrays || has_extension(path, ".npy");
    REQUIRE(!options->sheet || book || zipped,
            "--sheet needs a workbook or a zip archive, and %s is neither", read->name);
    if (has_extension(path, ".mat"))
        return table_read_matlab(read, path);
    if (!binary && !options->encoding)
        return table_read_text(read, stream, SIZE_MAX, options);

    SCOPED_ARENA(memory);
    span bytes;
    archive unpacked;
    TRY(input_read_text(&bytes, &memory, stream, read->name, binary ? NULL : options->encoding,
                        SIZE_MAX));
    if (!book && !zipped && !arrays)
        return binary ? table_read_numpy(read, bytes)
                      : table_parse(read, read->name, bytes, options);
    TRY(archive_unpack(&unpacked, &memory, bytes, read->name));
    return book     ? table_read_workbook(read, &unpacked, options)
           : zipped ? table_read_zipped(read, &unpacked, options)
                    : table_read_numpy_archive(read, &unpacked);
}

/* A number that marks missing values does so however it is spelt: -999 is also -999.0. */
static void clear_marked_values(table *read, const char *missing)
{
    double mark;
    if (!missing || !number_parse(missing, &mark))
        return;
    for (column *each = read->columns; each < read->columns + read->count; each++)
        for (size_t row = 0; each->kind == COLUMN_NUMBERS && row < each->length; row++)
            if (each->values[row] == mark)
                each->values[row] = NAN;
}

bool table_read_stream(table *read, FILE *stream, const char *path, const table_options *options)
{
    read->name = input_name(path);
    TRY(check_extension(path) && read_by_extension(read, stream, path, options));
    clear_marked_values(read, options->missing);
    return table_widen(read, options);
}

bool table_read(table *read, const char *path, const table_options *options)
{
    SCOPED_INPUT(stream);
    return input_open(&stream, path) && table_read_stream(read, stream, path, options);
}
