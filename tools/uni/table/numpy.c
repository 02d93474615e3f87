/* NumPy's .npy format: a magic word, a version, the length of a header, the header, and the bytes
 * of one array. The header is a Python literal, such as
 *     {'descr': '<f8', 'fortran_order': False, 'shape': (400, 2), }
 * or, for records, one with 'descr': [('t', '<M8[s]'), ('y', '<f4')]. */
#include "table/arrays.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_HEADER_BYTES = 1 << 20,
    MOST_FIELD_BYTES = 1 << 24
};

/* A field of a record, or the only one of a plain array. */
typedef struct field {
    const char *name; /* NULL in a plain array */
    const char *unit; /* of dates and durations, in brackets */
    char kind;        /* as in NumPy: f, i, u, b, M for dates, m for durations, and others */
    bool big_endian;
    size_t offset, size;
} field;

typedef struct array {
    const char *place; /* for messages */
    size_t field_count, item_size, rows, columns;
    field *fields;
    bool column_major;
    const char *unreadable; /* what it holds instead of a table's columns, or NULL */
    span bytes;
} array;

/* Each scanner returns the end of what it read or NULL, and passes on a NULL that it is given. */

static const char *scan_mark(const char *text, char mark)
{
    text = text ? text + strspn(text, " ") : NULL;
    return text && *text == mark ? text + 1 : NULL;
}

static const char *scan_string(const char *text, arena *memory, const char **string)
{
    const char quote = scan_mark(text, '"') ? '"' : '\'';
    text = scan_mark(text, quote);
    const char *end = text ? strchr(text, quote) : NULL;
    if (!end)
        return NULL;
    *string = arena_text(memory, text, (size_t)(end - text));
    return end + 1;
}

static const char *value_of(const char *header, const char *quoted_key)
{
    const char *key = strstr(header, quoted_key);
    const char *value = key ? scan_mark(key + strlen(quoted_key), ':') : NULL;
    return value ? value + strspn(value, " ") : NULL;
}

static const char *scan_type(const char *text, arena *memory, array *into, const char *name)
{
    const char *type = "";
    text = scan_string(text, memory, &type);
    if (strlen(type) < 2)
        return NULL;
    char *unit;
    const size_t count = strtoul(type + 2, &unit, 10), size = type[1] == 'U' ? 4 * count : count;
    if (count > MOST_FIELD_BYTES)
        return NULL;
    if (type[1] == 'O')
        into->unreadable = "Python objects";
    APPEND(memory, into->fields, into->field_count,
           (field){name, unit, type[1], type[0] == '>', into->item_size, size});
    into->item_size += size;
    return text;
}

static bool scan_fields(const char *text, arena *memory, array *into)
{
    if (!scan_mark(text, '['))
        return scan_type(text, memory, into, NULL) != NULL;
    for (text = scan_mark(text, '['); text; text = scan_mark(text, ',')) {
        const char *name = "";
        text = scan_mark(scan_string(scan_mark(text, '('), memory, &name), ',');
        text = scan_mark(scan_type(text, memory, into, name), ')');
        if (scan_mark(text, ']'))
            return true;
    }
    into->unreadable = "records with nested fields";
    return true;
}

/* Sides of length 1 do not count. */
static bool scan_shape(const char *text, array *into)
{
    size_t sides[] = {1, 1}, rank = 0;
    for (text = scan_mark(text, '('); text && !scan_mark(text, ')');) {
        char *end;
        const size_t side = strtoul(text, &end, 10);
        TRY(end != text);
        if (side != 1 && rank == COUNT_OF(sides))
            into->unreadable = "an array of more than two dimensions";
        else if (side != 1)
            sides[rank++] = side;
        text = end + strspn(end, "L,");
    }
    into->rows = sides[0];
    into->columns = sides[1];
    return text != NULL;
}

static uint64_t whole_number(const char *bytes, size_t size, bool big_endian)
{
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | (unsigned char)bytes[big_endian ? i : size - 1 - i];
    return number;
}

static bool read_header(array *into, arena *memory, span file)
{
    static const char magic[] = "\x93NUMPY";
    const size_t version = strlen(magic), lengths = version + 2;
    REQUIRE(file.length >= lengths + 4 && memcmp(file.start, magic, version) == 0,
            "%s is not a NumPy array", into->place);
    const size_t start = lengths + (file.start[version] == 1 ? 2 : 4);
    const size_t length = whole_number(file.start + lengths, start - lengths, false);
    REQUIRE(length <= file.length - start, "%s is cut short", into->place);
    REQUIRE(length <= MOST_HEADER_BYTES, "%s has a header longer than the limit of %d bytes",
            into->place, MOST_HEADER_BYTES);
    const char *header = arena_text(memory, file.start + start, length);
    const char *order = value_of(header, "'fortran_order'");
    REQUIRE(order && scan_fields(value_of(header, "'descr'"), memory, into) &&
                scan_shape(value_of(header, "'shape'"), into),
            "%s has a damaged header", into->place);
    into->column_major = *order == 'T';
    into->bytes = (span){file.start + start + length, file.length - start - length};
    size_t items, needed;
    REQUIRE(into->unreadable || (!__builtin_mul_overflow(into->rows, into->columns, &items) &&
                                 !__builtin_mul_overflow(items, into->item_size, &needed) &&
                                 needed <= into->bytes.length),
            "%s is cut short", into->place);
    return true;
}

static double half_precision(uint64_t bits)
{
    const int exponent = (int)(bits >> 10 & 31);
    const double fraction = (double)(bits & 1023);
    const double size = exponent == 31 ? (fraction > 0 ? NAN : INFINITY)
                        : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                       : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

static double number_at(const char *item, const field *of)
{
    const uint64_t bits = whole_number(item + of->offset, of->size, of->big_endian);
    const uint64_t sign = (uint64_t)1 << (8 * of->size - 1);
    if (of->kind == 'f') {
        const union {
            uint64_t bits;
            double value;
        } wide = {bits};
        const union {
            uint32_t bits;
            float value;
        } narrow = {(uint32_t)bits};
        return of->size == 8 ? wide.value : of->size == 4 ? narrow.value : half_precision(bits);
    }
    if (of->kind == 'u' || of->kind == 'b')
        return (double)bits;
    return of->kind != 'i' && bits == sign ? NAN /* not a time */
                                           : (double)(int64_t)((bits ^ sign) - sign);
}

/* Years and months have no length in seconds. */
typedef struct time_unit {
    const char *name;
    double seconds, per_second, months;
} time_unit;

static const time_unit *unit_of(const field *of)
{
    static const time_unit units[] = {
        {"[Y]", 0, 1, 12},   {"[M]", 0, 1, 1},   {"[W]", 604800, 1, 0}, {"[D]", 86400, 1, 0},
        {"[h]", 3600, 1, 0}, {"[m]", 60, 1, 0},  {"[s]", 1, 1, 0},      {"[ms]", 1, 1e3, 0},
        {"[us]", 1, 1e6, 0}, {"[ns]", 1, 1e9, 0}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strcmp(of->unit, units[i].name) == 0 && (of->kind == 'M' || units[i].seconds > 0))
            return &units[i];
    return NULL;
}

static bool is_readable(const field *of)
{
    if (of->kind == 'M' || of->kind == 'm')
        return of->size == 8 && unit_of(of);
    return strchr("fiub", of->kind) &&
           (of->size == 8 || of->size == 4 || of->size == 2 || (of->size == 1 && of->kind != 'f'));
}

/* Durations and dates in seconds. Returns whether each date can be written. */
static bool convert_times(double *values, size_t count, const field *of)
{
    const time_unit *unit = unit_of(of);
    const calendar monthly = {.clock = UNI_CLOCK_MONTHS};
    const double most_months = 1e6;
    for (size_t i = 0; i < count; i++) {
        if (isnan(values[i]))
            continue;
        TRY(fabs(values[i] * unit->months) < most_months);
        values[i] = unit->months > 0 ? calendar_seconds(&monthly, values[i] * unit->months)
                                     : values[i] * unit->seconds / unit->per_second;
        TRY(of->kind == 'm' || date_is_writable(values[i]));
    }
    return true;
}

/* A column that says why it cannot be used, if it is picked. */
static bool add_unreadable(table *read, const char *name, const char *content)
{
    double *nothing = TAKE(&read->memory, double, 1);
    *nothing = NAN;
    TRY(table_add_matrix(read, &(matrix){name, 1, 1, nothing, COLUMN_EMPTY}));
    column *added = &read->columns[read->count - 1];
    added->text_count = 1;
    added->fault = arena_printf(&read->memory, "%s: %s holds %s; save it as real numbers or dates",
                                read->name, added->name, content);
    return true;
}

static bool add_field(table *read, const array *from, const field *of, const char *name)
{
    if (!is_readable(of))
        return add_unreadable(read, name, "text, complex numbers or the like");
    const size_t count = from->rows * from->columns;
    double *entries = TAKE(&read->memory, double, count);
    for (size_t i = 0; i < count; i++) {
        const size_t place =
            from->column_major ? i : i / from->columns + i % from->columns * from->rows;
        entries[place] = number_at(from->bytes.start + i * from->item_size, of);
    }
    if ((of->kind == 'M' || of->kind == 'm') && !convert_times(entries, count, of))
        return add_unreadable(read, name, "a date outside the years 0 to 9999");
    return table_add_matrix(read, &(matrix){name, from->rows, from->columns, entries,
                                            of->kind == 'M' ? COLUMN_DATES : COLUMN_NUMBERS});
}

/* `name` is NULL for the only array of a file. */
static bool add_array(table *read, span file, const char *name)
{
    SCOPED_ARENA(memory);
    array found = {.place = name ? arena_printf(&memory, "%s: %s", read->name, name) : read->name};
    TRY(read_header(&found, &memory, file));
    if (found.unreadable)
        return add_unreadable(read, name, found.unreadable);
    for (const field *each = found.fields; each < found.fields + found.field_count; each++) {
        if (each->name && !*each->name) /* padding */
            continue;
        const char *own = !each->name ? name
                                      : arena_printf(&read->memory, "%s%s%s", name ? name : "",
                                                     name ? "." : "", each->name);
        TRY(add_field(read, &found, each, own));
    }
    return true;
}

static bool require_values(const table *read)
{
    for (size_t i = 0; i < read->count; i++)
        if (read->columns[i].kind)
            return true;
    return read->count ? FAIL("%s", read->columns->fault) : FAIL("%s holds no values", read->name);
}

bool table_read_numpy(table *read, span bytes)
{
    return add_array(read, bytes, NULL) && require_values(read);
}

bool table_read_numpy_archive(table *read, const archive *arrays)
{
    for (const member *each = arrays->members; each < arrays->members + arrays->count; each++)
        TRY(!has_extension(each->name, ".npy") ||
            add_array(read, each->bytes,
                      arena_text(&read->memory, each->name, strlen(each->name) - strlen(".npy"))));
    return require_values(read);
}
