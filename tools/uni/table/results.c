#include "table/results.h"

#include "text/number.h"

#include <csv.h>
#include <string.h>

enum {
    BLOCK_BYTES = 1 << 16
};

void results_add(results *table, arena *memory, result_column column)
{
    APPEND(memory, table->columns, table->count, column);
}

bool starts_formula(const char *name)
{
    return *name && strchr("=+-@\t\r", *name);
}

static void write_name(FILE *stream, const char *name)
{
    SCOPED_ARENA(memory);
    if (starts_formula(name))
        name = arena_printf(&memory, "'%s", name);
    if (strpbrk(name, ",;\"\t\r\n#%"))
        csv_fwrite(stream, name, strlen(name));
    else
        fputs(name, stream);
}

static char *write_cell(char *text, const result_column *column, size_t row)
{
    if (column->flags) {
        *text = column->flags[row] ? '1' : '0';
        return text + 1;
    }
    const double value = strided_at(column->numbers, row);
    return column->dates ? calendar_format(text, column->dates, value) : number_format(text, value);
}

void results_write(FILE *stream, const results *table)
{
    for (size_t i = 0; i < table->count; i++) {
        write_name(stream, table->columns[i].name);
        putc(i + 1 < table->count ? ',' : '\n', stream);
    }
    char block[BLOCK_BYTES + NUMBER_ROOM + DATE_ROOM], *end = block;
    for (size_t row = 0; row < table->rows; row++)
        for (size_t i = 0; i < table->count; i++) {
            end = write_cell(end, &table->columns[i], row);
            *end++ = i + 1 < table->count ? ',' : '\n';
            if (end < block + BLOCK_BYTES)
                continue;
            if (!fwrite(block, (size_t)(end - block), 1, stream))
                return;
            end = block;
        }
    fwrite(block, 1, (size_t)(end - block), stream);
}
