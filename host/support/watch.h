/* Lets long work be stopped. */
#ifndef PS_WATCH_H
#define PS_WATCH_H

#include "support/error.h"

typedef struct {
    bool (*keep_going)(void *context); /* NULL never stops */
    void *context;
} ps_watch;

static inline bool ps_keep_going(ps_watch watch, ps_error *error)
{
    return !watch.keep_going || watch.keep_going(watch.context) || ps_fail(error, PS_STOPPED, "stopped");
}

#endif
