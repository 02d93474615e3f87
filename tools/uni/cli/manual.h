/* The overview, the manual page and shell completion, from a NULL-ended table of commands. */
#ifndef CLI_MANUAL_H
#define CLI_MANUAL_H

#include "cli/command.h"

void write_overview(FILE *stream, const command *const *commands);
void write_manual_page(FILE *stream, const command *const *commands);
void write_bash_completion(FILE *stream, const command *const *commands);
void write_zsh_completion(FILE *stream, const command *const *commands);
void write_fish_completion(FILE *stream, const command *const *commands);

#endif
