/* An option as the command line gave it. */
#ifndef CLI_SETTING_H
#define CLI_SETTING_H

#include "cli/command.h"

typedef struct setting {
    const option_spec *option;
    const char *text; /* "" for a flag */
} setting;

/* Whether the text is a value of the option's kind. */
bool setting_check(const setting *given);

#endif
