/* The parts of a workbook that its sheets share: their list, the strings, and the styles of cells.
 */
#include "table/workbook.h"

#include "table/xml.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_SHEETS = 1024,
    MOST_FORMATS = 1 << 16
};

typedef struct relation {
    const char *id, *type, *part;
} relation;

typedef struct book_reader {
    workbook *book;
    arena *memory;
    const archive *parts;
    size_t relation_count;
    relation *relations;
    rich_text string;
    unsigned char *formats; /* the cell_style of each, by its number */
    bool in_formats, in_styles;
} book_reader;

void rich_text_follow(rich_text *string, arena *memory, const char *element, const char *text)
{
    if (strcmp(element, "rPh") == 0)
        string->phonetic = !text;
    for (bool counts = text && !string->phonetic && strcmp(element, "t") == 0; counts && *text;
         text++)
        APPEND(memory, string->text, string->length, *text);
}

const char *rich_text_take(rich_text *string, arena *memory)
{
    APPEND(memory, string->text, string->length, '\0');
    string->length = 0;
    return string->text;
}

static bool open_relation(void *user, const char *name, const char **attributes)
{
    book_reader *in = user;
    const char *target = xml_attribute(attributes, "Target");
    const char *type = strrchr(xml_attribute(attributes, "Type"), '/');
    REQUIRE(in->relation_count <= (size_t)2 * MOST_SHEETS,
            "%s has more than the limit of %d sheets", in->book->name, MOST_SHEETS);
    if (type && strcmp(name, "Relationship") == 0)
        APPEND(in->memory, in->relations, in->relation_count,
               (relation){arena_printf(in->memory, "%s", xml_attribute(attributes, "Id")),
                          arena_printf(in->memory, "%s", type + 1),
                          arena_printf(in->memory, "%s%s", *target == '/' ? "" : "xl/",
                                       target + (*target == '/'))});
    return true;
}

/* The part of this type, and of this id unless that is NULL; or NULL. */
static const char *related_part(const book_reader *in, const char *type, const char *id)
{
    for (size_t i = 0; i < in->relation_count; i++)
        if (strcmp(in->relations[i].type, type) == 0 &&
            (!id || strcmp(in->relations[i].id, id) == 0))
            return in->relations[i].part;
    return NULL;
}

static bool find_part(span *bytes, const book_reader *in, const char *name)
{
    const member *part = archive_member(in->parts, name);
    REQUIRE(part, "%s is damaged or no workbook: it lacks %s", in->book->name, name);
    *bytes = part->bytes;
    return true;
}

static bool open_book_element(void *user, const char *name, const char **attributes)
{
    book_reader *in = user;
    workbook *book = in->book;
    if (strcmp(name, "workbookPr") == 0)
        book->from_1904 |= strspn(xml_attribute(attributes, "date1904"), "1t") > 0;
    const char *part = strcmp(name, "sheet") == 0
                           ? related_part(in, "worksheet", xml_attribute(attributes, "id"))
                           : NULL;
    if (!part) /* or a sheet that is a chart */
        return true;
    REQUIRE(book->sheet_count < MOST_SHEETS, "%s has more than the limit of %d sheets", book->name,
            MOST_SHEETS);
    sheet added = {.name = arena_printf(in->memory, "%s", xml_attribute(attributes, "name")),
                   .hidden = strcasestr(xml_attribute(attributes, "state"), "hidden") != NULL};
    TRY(find_part(&added.bytes, in, part));
    APPEND(in->memory, book->sheets, book->sheet_count, added);
    return true;
}

static bool open_string_element(void *user, const char *name, const char **attributes)
{
    (void)attributes;
    book_reader *in = user;
    rich_text_follow(&in->string, in->memory, name, NULL);
    return true;
}

static bool close_string_element(void *user, const char *name, const char *text)
{
    book_reader *in = user;
    rich_text_follow(&in->string, in->memory, name, text);
    if (strcmp(name, "si") == 0)
        APPEND(in->memory, in->book->strings, in->book->string_count,
               arena_printf(in->memory, "%s", rich_text_take(&in->string, in->memory)));
    return true;
}

/* The formats that the standard numbers, of which 27 to 36 and 50 to 58 are East Asian. */
static cell_style style_of_number(unsigned long number)
{
    if (number == 46)
        return STYLE_DURATION;
    if ((number >= 18 && number <= 21) || number == 32 || number == 33 || number == 45 ||
        number == 47)
        return STYLE_TIME_OF_DAY;
    const bool date = (number >= 14 && number <= 22) || (number >= 27 && number <= 36) ||
                      (number >= 50 && number <= 58);
    return date ? STYLE_DATE : STYLE_NUMBER;
}

/* By the letters of a code such as dd.mm.yyyy or [h]:mm, outside quoted text and other brackets. */
static cell_style style_of_code(const char *code)
{
    bool date = false, time = false, month_or_minute = false;
    for (; *code; code++) {
        if (*code == '[' && code[1 + strspn(code + 1, "hHmMsS")] == ']')
            return STYLE_DURATION;
        const char *end = *code == '"'            ? strchr(code + 1, '"')
                          : *code == '['          ? strchr(code, ']')
                          : strchr("\\_*", *code) ? code + 1
                                                  : code;
        if (!end || !*end)
            break;
        date |= strchr("yYdD", *code) != NULL;
        time |= strchr("hHsS", *code) != NULL;
        month_or_minute |= strchr("mM", *code) != NULL;
        code = end;
    }
    return date || (month_or_minute && !time) ? STYLE_DATE
           : time                             ? STYLE_TIME_OF_DAY
                                              : STYLE_NUMBER;
}

static bool open_style_element(void *user, const char *name, const char **attributes)
{
    book_reader *in = user;
    in->in_formats |= strcmp(name, "numFmts") == 0;
    in->in_styles |= strcmp(name, "cellXfs") == 0;
    const unsigned long format = strtoul(xml_attribute(attributes, "numFmtId"), NULL, 10);
    if (in->in_formats && strcmp(name, "numFmt") == 0 && format < MOST_FORMATS)
        in->formats[format] = style_of_code(xml_attribute(attributes, "formatCode"));
    if (in->in_styles && strcmp(name, "xf") == 0)
        APPEND(in->memory, in->book->styles, in->book->style_count,
               format < MOST_FORMATS ? (cell_style)in->formats[format] : STYLE_NUMBER);
    return true;
}

static bool close_style_element(void *user, const char *name, const char *text)
{
    (void)text;
    book_reader *in = user;
    in->in_formats &= strcmp(name, "numFmts") != 0;
    in->in_styles &= strcmp(name, "cellXfs") != 0;
    return true;
}

static bool read_part(book_reader *in, const char *name, xml_handlers handlers)
{
    span bytes;
    return !name || (find_part(&bytes, in, name) &&
                     xml_read(bytes, arena_printf(in->memory, "%s: %s", in->book->name, name),
                              handlers, in));
}

bool workbook_open(workbook *book, arena *memory, const archive *parts)
{
    *book = (workbook){.name = parts->name, .bytes_left = 2 * parts->limit};
    book_reader in = {book, memory, parts, .formats = TAKE(memory, unsigned char, MOST_FORMATS)};
    for (unsigned long number = 0; number < 64; number++)
        in.formats[number] = style_of_number(number);
    return read_part(&in, "xl/_rels/workbook.xml.rels", (xml_handlers){open_relation, NULL}) &&
           read_part(&in, "xl/workbook.xml", (xml_handlers){open_book_element, NULL}) &&
           read_part(&in, related_part(&in, "sharedStrings", NULL),
                     (xml_handlers){open_string_element, close_string_element}) &&
           read_part(&in, related_part(&in, "styles", NULL),
                     (xml_handlers){open_style_element, close_style_element});
}
