#include "export/code_loop.h"

#include "export/cores.h"

static const char preamble[] = "#include <float.h>\n#include <stdbool.h>\n#include <stdint.h>\n"
                               "#include <string.h>\n\n#define UNI_CORE static\n\n";

static void append_without_includes(uni_text *code, const char *file)
{
    for (size_t length; *file; file += length) {
        length = strcspn(file, "\n") + 1;
        if (strncmp(file, "#include", strlen("#include")) == 0)
            length += file[length] == '\n';
        else
            uni_text_append(code, "%.*s", (int)length, file);
    }
}

static bool is_called(const char *name, size_t length, const char *code)
{
    for (const char *end = code + strlen(code);
         (code = memmem(code, (size_t)(end - code), name, length)); code += length)
        if (code[length] == '(')
            return true;
    return false;
}

/* Removes the inline functions from `from` on that nothing after them calls, with their comments.
 * The last go first, since they may be all that calls the others. */
static void remove_unused(uni_text *code, char *from)
{
    char *function = strstr(from, "\nstatic inline ");
    if (!function)
        return;
    char *end = strstr(function, "\n}\n") + strlen("\n}\n"), *name = strchr(function, '(');
    remove_unused(code, end);
    const char *name_end = name;
    while (name[-1] != ' ' && name[-1] != '*')
        name--;
    if (is_called(name, (size_t)(name_end - name), end))
        return;
    while (function[0] != '\n' || function[-1] != '\n')
        function--;
    memmove(function, end, strlen(end) + 1);
    code->length -= (size_t)(end - function);
}

uni_status uni_code_cores(const uni_exported_model *exported, const uni_text *users,
                          uni_text *source)
{
    UNI_TRY(users->status);
    uni_text_append(source, "\n#ifndef __CUDACC__\n%s", preamble);
    const size_t first = source->length;
    append_without_includes(source, UNI_CORE_OF_OBSERVER);
    if (exported->controller)
        append_without_includes(source, UNI_CORE_OF_CONTROLLER);
    uni_text_append(source, "%s#endif\n", users->characters);
    UNI_TRY(source->status);
    remove_unused(source, source->characters + first);
    return UNI_OK;
}
