#include "common/input.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <locale.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wchar.h>
#include <zlib.h>

/* Logs shrink by 3 to 30 times, and a file that is made to exhaust memory by 1,000. */
enum {
    MOST_PACKING = 200,
    LEAST_UNPACKED_LIMIT = 32 << 20,
    PIPE_UNPACKED_LIMIT = 1 << 30
};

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
    const size_t length = strlen(path), own = strlen(extension);
    return length >= own && strcasecmp(path + length - own, extension) == 0;
}

size_t unpacked_limit(size_t packed)
{
    const size_t limit =
        packed < SIZE_MAX / 4 / MOST_PACKING ? MOST_PACKING * packed : SIZE_MAX / 4;
    return limit > LEAST_UNPACKED_LIMIT ? limit : LEAST_UNPACKED_LIMIT;
}

bool refuse_unpacked_size(const char *name)
{
    return FAIL(
        "%s unpacks to more than the limit, which is %d times its size, at least %d MB, and "
        "from a pipe %d MB; if it is sound, give it as plain CSV",
        name, MOST_PACKING, LEAST_UNPACKED_LIMIT >> 20, PIPE_UNPACKED_LIMIT >> 20);
}

/* zlib reads plain and compressed files alike. */
typedef struct input_file {
    gzFile file;
    size_t left; /* of the limit, if it is compressed */
    int error;   /* for errno, once reading has failed */
} input_file;

static ssize_t read_file(void *cookie, char *bytes, size_t room)
{
    input_file *in = cookie;
    const size_t count = in->error ? 0 : gzfread(bytes, 1, room, in->file);
    int outcome;
    gzerror(in->file, &outcome);
    if (!in->error && outcome != Z_OK) /* Z_BUF_ERROR where it is cut short */
        in->error = outcome == Z_ERRNO ? errno : outcome == Z_MEM_ERROR ? ENOMEM : EBADMSG;
    if (!in->error && !gzdirect(in->file) && __builtin_sub_overflow(in->left, count, &in->left))
        in->error = EFBIG;
    errno = in->error;
    return in->error ? -1 : (ssize_t)count;
}

static int close_file(void *cookie)
{
    input_file *in = cookie;
    gzclose(in->file);
    free(in);
    return 0;
}

bool input_open(FILE **stream, const char *path)
{
    const int descriptor = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY);
    struct stat about;
    REQUIRE(descriptor >= 0 && fstat(descriptor, &about) == 0, "cannot read %s: %s", path,
            strerror(errno));
    input_file *in = malloc(sizeof *in);
    REQUIRE(in, "out of memory");
    *in = (input_file){.file = gzdopen(descriptor, "r"),
                       .left = S_ISREG(about.st_mode) ? unpacked_limit((size_t)about.st_size)
                                                      : PIPE_UNPACKED_LIMIT};
    *stream =
        in->file
            ? fopencookie(in, "r", (cookie_io_functions_t){.read = read_file, .close = close_file})
            : NULL;
    if (!*stream)
        close_file(in);
    return *stream || FAIL("out of memory");
}

bool input_check(FILE *stream, const char *name)
{
    if (!ferror(stream))
        return true;
    if (errno == EFBIG)
        return refuse_unpacked_size(name);
    return FAIL("cannot read %s: %s", name,
                errno == EBADMSG ? "it is damaged or cut short" : strerror(errno));
}

void input_close(FILE **stream)
{
    if (*stream)
        fclose(*stream);
}

bool input_convert(span *text, arena *memory, const char *name, const char *encoding)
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
        TRY(input_check(stream, name));
        REQUIRE(length <= limit, "%s is larger than the limit of %zu MB", name, limit >> 20);
    }
    bytes[length] = '\0';
    *text = (span){bytes, length};
    return !encoding || input_convert(text, memory, name, encoding);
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
