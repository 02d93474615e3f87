#include "base/plain_locale.h"
#include "export/code_loop.h"
#include "store/replace.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <uni/export.h>

/* plant.c gives plant.h; any other ending is kept. */
static uni_status name_header(uni_text *header_path, const char *path)
{
    const char *file = basename(path);
    struct stat facts;
    UNI_REQUIRE(*file && (stat(path, &facts) != 0 || S_ISREG(facts.st_mode)),
                "'%s' is a folder or a device; name the C file, as in plant.c", path);
    for (const char *c = file; *c; c++)
        UNI_REQUIRE(!iscntrl((unsigned char)*c) && !strchr("\"\\?", *c),
                    "C cannot include a header called after '%s'; choose a plainer name", file);
    const char *ending = strrchr(file, '.');
    UNI_REQUIRE(!ending || strcmp(ending, ".h") != 0,
                "'%s' is a header; name the C file, and its header is written beside it", path);
    const size_t kept = strlen(path) - (ending && strcmp(ending, ".c") == 0 ? strlen(ending) : 0);
    uni_text_append(header_path, "%.*s.h", (int)kept, path);
    return header_path->status;
}

/* The user did not name the header, so only an earlier export may be replaced by it. */
static uni_status check_header_is_ours(const char *path)
{
    char opening[sizeof UNI_EXPORT_OPENING] = "";
    struct stat facts;
    if (stat(path, &facts) != 0 || S_ISDIR(facts.st_mode)) /* writing will fail there */
        return UNI_OK;
    FILE *stream = S_ISREG(facts.st_mode) ? fopen(path, "re") : NULL;
    if (stream) {
        (void)!fread(opening, 1, sizeof opening - 1, stream);
        fclose(stream);
    }
    UNI_REQUIRE(strcmp(opening, UNI_EXPORT_OPENING) == 0,
                "the header would replace '%s', which is not an export of libuni; choose another "
                "name, or remove that file",
                path);
    return UNI_OK;
}

static uni_status choose_precision(uni_exported_model *exported, uni_precision precision)
{
    UNI_REQUIRE((unsigned)precision <= UNI_PRECISION_SINGLE, "%d is not a precision",
                (int)precision);
    exported->single = precision == UNI_PRECISION_SINGLE;
    if (exported->single && exported->flow)
        return UNI_FAIL(UNI_ERR_UNSUPPORTED,
                        "a model with a tolerance chooses its own precision; export it as it is");
    if (exported->single && uni_exported_model_reads_time(exported))
        return UNI_FAIL(UNI_ERR_UNSUPPORTED,
                        "the model depends on time, which single precision cannot keep for long; "
                        "export it in double precision");
    return UNI_OK;
}

static uni_status write_files(uni_exported_model *exported, uni_precision precision,
                              const char *path)
{
    UNI_SCOPED_TEXT(header_path);
    UNI_SCOPED_TEXT(header);
    UNI_SCOPED_TEXT(source);
    UNI_TRY(choose_precision(exported, precision));
    UNI_TRY(name_header(&header_path, path));
    UNI_TRY(check_header_is_ours(header_path.characters));
    UNI_TRY(uni_code_model(exported, basename(header_path.characters), &header, &source));
    return uni_replace_files(
        2, (uni_file[]){{path, source.characters, source.length},
                        {header_path.characters, header.characters, header.length}});
}

uni_status uni_export_c_in(const uni_model *model, double dt, uni_precision precision,
                           const char *path)
{
    UNI_MASK_TRAPS();
    UNI_SCOPED_PLAIN_LOCALE(locale);
    UNI_SCOPED_EXPORTED_MODEL(exported);
    UNI_TRY(uni_exported_model_init(&exported, model, dt, path));
    UNI_TRY(uni_exported_model_add_observer(&exported));
    return write_files(&exported, precision, path);
}

uni_status uni_export_c(const uni_model *model, double dt, const char *path)
{
    return uni_export_c_in(model, dt, UNI_PRECISION_DOUBLE, path);
}

uni_status uni_export_controller_c(const uni_controller *controller, uni_precision precision,
                                   const char *path, size_t *bytes)
{
    UNI_MASK_TRAPS();
    UNI_SCOPED_PLAIN_LOCALE(locale);
    UNI_SCOPED_EXPORTED_MODEL(exported);
    UNI_TRY(uni_exported_controller_init(&exported, controller, path));
    UNI_TRY(write_files(&exported, precision, path));
    if (bytes)
        *bytes = uni_exported_controller_bytes(controller, exported.single);
    return UNI_OK;
}
