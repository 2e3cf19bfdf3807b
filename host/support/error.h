/* Errors are values that carry their message. Only cli/ prints them. */
#ifndef PS_ERROR_H
#define PS_ERROR_H

#include <stdbool.h>

/* The values are the program's exit statuses. */
typedef enum { PS_SUCCESS = 0, PS_FAILED = 1, PS_BAD_INPUT = 2, PS_NO_CHOICE = 3, PS_STOPPED = 75 } ps_code;

typedef struct {
    ps_code code;
    char message[4096];
} ps_error;

void ps_error_set(ps_error *error, ps_code code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Fills in the error and is false: `return ps_fail(...)`. A macro, so that analysers see the value. */
#define ps_fail(...) (ps_error_set(__VA_ARGS__), false)
#define ps_out_of_memory(error) ps_fail(error, PS_FAILED, "out of memory")

#endif
