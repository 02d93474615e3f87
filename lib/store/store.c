/* The model file as text, and on disk. */
#include "base/numbers.h"
#include "store/fields.h"
#include "store/replace.h"

#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <stdio.h>
#include <sys/stat.h>
#include <uni/store.h>

enum {
    FORMAT_VERSION = 3,
    MAX_MEGABYTES = 128,
    MAX_BYTES = MAX_MEGABYTES << 20,
    /* Other programs that rewrite a file may print large reals without a point. */
    READING = JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL,
    /* Seventeen digits identify every double. */
    WRITING = JSON_INDENT(1) | JSON_REAL_PRECISION(17)
};

static const char format_name[] = "libuni-model";

/* Jansson before 2.14.1 finds the decimal point by localeconv(), whose one answer all threads
 * share, and aborts if another thread changes it. So it runs in the locale that other threads have,
 * the global one; but it cannot handle a point of several bytes. */
static locale_t enter_shared_locale(void)
{
    const locale_t previous = uselocale(LC_GLOBAL_LOCALE);
    if (strlen(nl_langinfo(RADIXCHAR)) > 1)
        uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
    return previous;
}

static void leave_shared_locale(locale_t previous)
{
    const locale_t used = uselocale(previous);
    if (used != LC_GLOBAL_LOCALE)
        freelocale(used);
}

static uni_status refuse_size(void)
{
    return UNI_FAIL(UNI_ERR_FORMAT, "a model file may have at most %d MiB", MAX_MEGABYTES);
}

static void serialise_document(json_t *document, uni_archive *archive, uni_model **model)
{
    UNI_SCOPED_POOL(pool);
    archive->pool = &pool;
    const uni_place top = {.archive = archive, .pool = &pool, .value = document};
    const char *format = archive->loading ? "" : format_name;
    size_t version = FORMAT_VERSION;
    if (uni_serialise_if(&top, "format", true))
        uni_serialise_string(&top, "format", &format, UNI_MAX_NAME);
    if (uni_place_is_sound(&top) && strcmp(format, format_name) != 0)
        uni_place_refuse(&top, "this is not a model file: 'format' must be \"%s\"", format_name);
    uni_serialise_count(&top, "version", &version, SIZE_MAX);
    if (version > FORMAT_VERSION)
        uni_place_refuse(&top,
                         "the file has format version %zu, and libuni %s reads up to version %d; "
                         "install a newer libuni",
                         version, uni_version(), FORMAT_VERSION);
    uni_serialise_model(&top, model);
}

static int append(const char *characters, size_t length, void *user)
{
    uni_text *text = user;
    /* Jansson does not look at every answer, so a failure has to last. */
    if (text->status == UNI_OK)
        text->status = uni_reserve(&text->characters, &text->capacity, text->length + length, 1);
    if (text->status != UNI_OK)
        return -1;
    memcpy(text->characters + text->length, characters, length);
    text->length += length;
    return 0;
}

uni_status uni_model_to_text(char **text, const uni_model *model)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(text);
    UNI_REQUIRE_GIVEN(model);
    json_auto_t *document = json_object();
    uni_archive archive = {.loading = false};
    uni_model *only_read = (uni_model *)model;
    serialise_document(document, &archive, &only_read);
    UNI_TRY(archive.status);

    uni_text written = {0};
    const locale_t locale = enter_shared_locale();
    const bool failed = json_dump_callback(document, append, &written, WRITING) != 0;
    leave_shared_locale(locale);
    uni_text_append(&written, "\n");
    if (failed || written.status != UNI_OK || written.length > MAX_BYTES) {
        uni_text_free(written.characters);
        return written.length > MAX_BYTES ? refuse_size()
                                          : UNI_FAIL(UNI_ERR_MEMORY, "out of memory");
    }
    *text = written.characters;
    return UNI_OK;
}

uni_status uni_model_save(const uni_model *model, const char *path)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(model);
    UNI_REQUIRE_GIVEN(path);
    char *text = NULL;
    UNI_TRY(uni_model_to_text(&text, model));
    const uni_status status = uni_replace_files(1, &(uni_file){path, text, strlen(text)});
    uni_text_free(text);
    return status;
}

/* Text in memory, or a stream, whose length may show only as it is read. */
typedef struct source {
    const char *text;
    FILE *stream;
    size_t length, done;
} source;

static size_t read_more(void *buffer, size_t room, void *user)
{
    source *from = user;
    if (from->done > MAX_BYTES)
        return 0;
    const size_t count = from->stream ? fread(buffer, 1, room, from->stream)
                                      : uni_min(room, from->length - from->done);
    if (!from->stream)
        memcpy(buffer, from->text + from->done, count);
    from->done += count;
    return count;
}

static uni_status read_model(uni_model **model, source from)
{
    if (from.length > MAX_BYTES)
        return refuse_size();
    json_error_t error;
    const locale_t locale = enter_shared_locale();
    errno = 0;
    json_auto_t *document = json_load_callback(read_more, &from, READING, &error);
    const int cause = errno;
    leave_shared_locale(locale);
    if (from.stream && ferror(from.stream))
        return UNI_FAIL(UNI_ERR_IO, "%s", strerror(cause));
    if (from.done > MAX_BYTES)
        return refuse_size();
    if (!document && cause == ENOMEM) /* Jansson reports most such failures as bad syntax. */
        return UNI_FAIL(UNI_ERR_MEMORY, "out of memory");
    if (!document)
        return UNI_FAIL(UNI_ERR_FORMAT,
                        "at line %d, column %d: %s; it is damaged, or not a model file", error.line,
                        error.column, error.text);

    uni_archive archive = {.loading = true};
    UNI_OWNED(uni_model) loaded = NULL;
    serialise_document(document, &archive, &loaded);
    UNI_TRY(archive.status);
    *model = UNI_MOVE(loaded);
    return UNI_OK;
}

uni_status uni_model_from_text(uni_model **model, const char *text, size_t length)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(model);
    UNI_REQUIRE_GIVEN(text);
    const uni_status status = read_model(model, (source){.text = text, .length = length});
    return status == UNI_OK ? UNI_OK
                            : UNI_FAIL(status, "cannot load the model: %s", uni_last_error());
}

uni_status uni_model_load(uni_model **model, const char *path)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(model);
    UNI_REQUIRE_GIVEN(path);
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return UNI_FAIL(UNI_ERR_IO, "cannot load '%s': %s", path, strerror(errno));
    struct stat facts;
    const size_t length = fstat(fileno(stream), &facts) == 0 ? (size_t)facts.st_size : 0;
    const uni_status status = read_model(model, (source){.stream = stream, .length = length});
    (void)fclose(stream);
    return status == UNI_OK ? UNI_OK
                            : UNI_FAIL(status, "cannot load '%s': %s", path, uni_last_error());
}
