#include "base/status.h"

#include "base/plain_locale.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[UNI_MESSAGE_SIZE];

void uni_set_message(const char *format, ...)
{
    UNI_SCOPED_PLAIN_LOCALE(locale);
    char draft[UNI_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(draft, sizeof draft, format, arguments);
    va_end(arguments);
    memcpy(message, draft, strlen(draft) + 1);
}

const char *uni_last_error(void)
{
    return message;
}

const char *uni_version(void)
{
    return UNI_VERSION;
}
