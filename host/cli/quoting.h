#ifndef PS_QUOTING_H
#define PS_QUOTING_H

#include <stdio.h>

/* Prints text so that a shell reads it back as it is. */
void cli_print_quoted(FILE *stream, const char *text);

#endif
