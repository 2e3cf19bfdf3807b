#ifndef PS_HELP_H
#define PS_HELP_H

#include <stdio.h>

#include "cli/arguments.h"

/* What --help and the manual page both say of the program as a whole. */
extern const char cli_description[], cli_first_steps[], cli_exit_statuses[];

void cli_print_overview(FILE *stream);
void cli_print_help(const cli_command *command);

#endif
