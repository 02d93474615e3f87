#include "table/xml.h"

#include <expat.h>
#include <string.h>

enum {
    BLOCK_BYTES = 1 << 24, /* expat copies each block, and scans an unfinished tag again */
    MOST_DEPTH = 256
};

typedef struct xml_reader {
    XML_Parser parser;
    const char *place;
    xml_handlers handlers;
    void *user;
    bool stopped; /* expat may call a handler even then */
    size_t depth;
    arena *memory;
    size_t length, room;
    char *text;
} xml_reader;

static const char *local_name(const char *name)
{
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

const char *xml_attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(local_name(attributes[0]), name) == 0)
            return attributes[1];
    return "";
}

static void stop_unless(xml_reader *in, bool sound)
{
    in->stopped |= !sound;
    if (!sound)
        XML_StopParser(in->parser, XML_FALSE);
}

static void open_element(void *user, const char *name, const char **attributes)
{
    xml_reader *in = user;
    in->length = 0;
    stop_unless(in, ++in->depth <= MOST_DEPTH ||
                        FAIL("%s is nested deeper than the limit of %d", in->place, MOST_DEPTH));
    if (!in->stopped && in->handlers.open)
        stop_unless(in, in->handlers.open(in->user, local_name(name), attributes));
}

static void close_element(void *user, const char *name)
{
    xml_reader *in = user;
    in->text[in->length] = '\0';
    in->length = 0;
    in->depth--;
    if (!in->stopped && in->handlers.close)
        stop_unless(in, in->handlers.close(in->user, local_name(name), in->text));
}

static void add_text(void *user, const char *text, int length)
{
    xml_reader *in = user;
    if (in->length + (size_t)length > in->room) {
        in->room = 2 * (in->length + (size_t)length);
        in->text = arena_resize(in->memory, in->text, in->room + 1, 1);
    }
    memcpy(in->text + in->length, text, (size_t)length);
    in->length += (size_t)length;
}

/* Entities, which could expand without bound, are declared only there. */
static void refuse_doctype(void *user, const char *name, const char *system, const char *public,
                           int has_subset)
{
    (void)name, (void)system, (void)public, (void)has_subset;
    xml_reader *in = user;
    stop_unless(in, FAIL("%s declares a document type, as no spreadsheet does", in->place));
}

static bool parse(xml_reader *in, span document)
{
    XML_SetUserData(in->parser, in);
    XML_SetElementHandler(in->parser, open_element, close_element);
    XML_SetCharacterDataHandler(in->parser, add_text);
    XML_SetStartDoctypeDeclHandler(in->parser, refuse_doctype);
    size_t done = 0;
    do {
        const size_t left = document.length - done, block = left < BLOCK_BYTES ? left : BLOCK_BYTES;
        if (XML_Parse(in->parser, document.start + done, (int)block, block == left) !=
            XML_STATUS_OK)
            return !in->stopped && FAIL("%s is damaged: %s", in->place,
                                        XML_ErrorString(XML_GetErrorCode(in->parser)));
        done += block;
    } while (done < document.length);
    return true;
}

bool xml_read(span document, const char *place, xml_handlers handlers, void *user)
{
    SCOPED_ARENA(memory);
    xml_reader in = {XML_ParserCreate(NULL),        place, handlers, user, .memory = &memory,
                     .text = TAKE(&memory, char, 1)};
    REQUIRE(in.parser, "out of memory");
    const bool sound = parse(&in, document);
    XML_ParserFree(in.parser);
    return sound;
}
