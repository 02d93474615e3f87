#include "common/failure.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

enum {
    MESSAGE_SIZE = 2048
};

static char message[MESSAGE_SIZE];
static bool silent;

void failure_set(const char *format, ...)
{
    char draft[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(draft, sizeof draft, format, arguments);
    va_end(arguments);
    memcpy(message, draft, strlen(draft) + 1);
}

const char *failure_message(void)
{
    return message;
}

void print_safely(FILE *stream, const char *text)
{
    for (; *text; text++)
        putc(iscntrl((unsigned char)*text) && *text != '\n' && *text != '\t' ? '?' : *text, stream);
}

static void print_line(const char *prefix, const char *text)
{
    fputs(prefix, stderr);
    print_safely(stderr, text);
    putc('\n', stderr);
}

void failure_print(void)
{
    print_line("uni: ", message);
}

void notice(const char *format, ...)
{
    char text[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (!silent)
        print_line("uni: note: ", text);
}

void notices_silence(void)
{
    silent = true;
}
