#include "base/text.h"

#include "base/memory.h"
#include "base/plain_locale.h"

#include <stdarg.h>
#include <stdio.h>
#include <uni/model.h>

void uni_text_append(uni_text *text, const char *format, ...)
{
    UNI_SCOPED_PLAIN_LOCALE(locale);
    va_list arguments;
    va_start(arguments, format);
    const size_t added = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (text->status == UNI_OK)
        text->status = uni_reserve(&text->characters, &text->capacity, text->length + added + 1, 1);
    if (text->status != UNI_OK)
        return;
    va_start(arguments, format);
    (void)vsnprintf(text->characters + text->length, added + 1, format, arguments);
    va_end(arguments);
    text->length += added;
}

void uni_text_free(char *text)
{
    uni_release(text);
}
