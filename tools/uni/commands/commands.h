/* The subcommands, a file each. */
#ifndef COMMANDS_COMMANDS_H
#define COMMANDS_COMMANDS_H

#include "cli/deliver.h"

extern const command learn_command, fit_command, simulate_command, validate_command,
    analyse_command, control_command, export_command, info_command;

#endif
