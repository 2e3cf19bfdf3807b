#include "support/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void ps_error_set(ps_error *error, ps_code code, const char *format, ...)
{
    char message[sizeof error->message]; /* an argument may be the error's present message */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    error->code = code;
    memcpy(error->message, message, strlen(message) + 1);
}
