#include "common/input.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

span span_of(const char *text)
{
    return (span){text, strlen(text)};
}

bool span_is(span text, const char *word)
{
    return text.length == strlen(word) && memcmp(text.start, word, text.length) == 0;
}

static bool continues_character(char byte)
{
    return (byte & 0xC0) == 0x80;
}

span span_shortened(span text, size_t length)
{
    if (text.length <= length)
        return text;
    while (length > 0 && continues_character(text.start[length]))
        length--;
    return (span){text.start, length};
}

const char *input_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

bool has_extension(const char *path, const char *extension)
{
    const char *last = strrchr(path, '.');
    return last && strcasecmp(last, extension) == 0;
}

bool input_open(FILE **stream, const char *path)
{
    *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "r");
    return *stream || FAIL("cannot read %s: %s", path, strerror(errno));
}

void input_close(FILE **stream)
{
    if (*stream && *stream != stdin)
        fclose(*stream);
}

static bool convert(span *text, arena *memory, const char *name, const char *encoding)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    REQUIRE((intptr_t)converter != -1, "unknown encoding '%s'; 'iconv --list' names them",
            encoding);
    size_t unread = text->length, room = 4 * unread; /* a character takes four bytes at most */
    char *source = (char *)text->start, *converted = TAKE(memory, char, room + 1), *end = converted;
    size_t outcome = iconv(converter, &source, &unread, &end, &room);
    if (outcome != (size_t)-1) /* a last letter may still be waiting for an accent */
        outcome = iconv(converter, NULL, NULL, &end, &room);
    iconv_close(converter);
    REQUIRE(outcome != (size_t)-1, "%s is not %s text, at byte %zu; check --encoding", name,
            encoding, text->length - unread + 1);
    *text = (span){converted, (size_t)(end - converted)};
    return true;
}

bool input_read_text(span *text, arena *memory, FILE *stream, const char *name,
                     const char *encoding, size_t limit)
{
    char *bytes = NULL;
    size_t length = 0;
    for (size_t capacity = BUFSIZ; !bytes || !feof(stream); capacity *= 2) {
        bytes = arena_resize(memory, bytes, capacity + 1, 1);
        length += fread(bytes + length, 1, capacity - length, stream);
        REQUIRE(!ferror(stream), "cannot read %s: %s", name, strerror(errno));
        REQUIRE(length <= limit, "%s is larger than the limit of %zu MB", name, limit >> 20);
    }
    bytes[length] = '\0';
    *text = (span){bytes, length};
    return !encoding || convert(text, memory, name, encoding);
}

span without_byte_order_mark(span text)
{
    const size_t mark = text.length >= 3 && memcmp(text.start, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    return (span){text.start + mark, text.length - mark};
}

static locale_t utf8_locale(void)
{
    static locale_t locale;
    if (!locale)
        locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    return locale;
}

/* NULL if the text is not UTF-8. */
static const wchar_t *widen(arena *memory, const char *text)
{
    const size_t room = strlen(text) + 1;
    wchar_t *wide = TAKE(memory, wchar_t, room);
    locale_t before = uselocale(utf8_locale());
    const size_t length = mbstowcs(wide, text, room);
    uselocale(before);
    return length == (size_t)-1 ? NULL : wide;
}

bool require_utf8(span text, const char *name, size_t line)
{
    SCOPED_ARENA(memory);
    const char *copy = arena_text(&memory, text.start, text.length);
    return (strlen(copy) == text.length && widen(&memory, copy)) ||
           FAIL("%s, line %zu: this is not UTF-8 text; name its encoding, as in --encoding "
                "windows-1252 or --encoding UTF-16",
                name, line);
}

bool same_but_for_case(const char *first, const char *second)
{
    for (; *first && isascii(*first) && isascii(*second); first++, second++)
        if (tolower(*first) != tolower(*second))
            return false;
    SCOPED_ARENA(memory);
    const wchar_t *one = widen(&memory, first), *other = widen(&memory, second);
    locale_t before = uselocale(utf8_locale());
    const bool same = one && other && wcscasecmp(one, other) == 0;
    uselocale(before);
    return same;
}

size_t characters_in(span text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += !continues_character(text.start[i]);
    return count;
}
