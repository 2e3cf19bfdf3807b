/* Keeps a second run off an output. */
#ifndef PS_LOCK_H
#define PS_LOCK_H

#include <limits.h>

#include "support/error.h"

typedef struct {
    char path[PATH_MAX];
    int descriptor;
    bool is_held;
    bool is_local; /* the file system has no locks, so only runs on this machine are seen */
} ps_lock;

bool ps_lock_take(ps_lock *lock, const char *output, ps_error *error);

/* Does nothing to a zeroed lock. */
void ps_lock_release(ps_lock *lock);

#endif
