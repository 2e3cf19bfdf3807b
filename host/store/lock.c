#include "store/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OWNER_SIZE = HOST_NAME_MAX + 40 };

#define OWNER_PREFIX "process "

static void name_owner(long process, char owner[OWNER_SIZE])
{
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, HOST_NAME_MAX);
    snprintf(owner, OWNER_SIZE, OWNER_PREFIX "%ld on %s", process, host);
}

static void read_owner(int descriptor, char owner[OWNER_SIZE])
{
    ssize_t length = pread(descriptor, owner, OWNER_SIZE - 1, 0);
    owner[length > 0 ? length : 0] = '\0';
}

static bool names_an_owner(const char *text)
{
    return strncmp(text, OWNER_PREFIX, strlen(OWNER_PREFIX)) == 0;
}

static bool lives_here(const char *owner)
{
    long process = names_an_owner(owner) ? strtol(owner + strlen(OWNER_PREFIX), NULL, 10) : 0;
    char here[OWNER_SIZE];
    name_owner(process, here);
    return process > 0 && strcmp(owner, here) == 0 && (kill((pid_t)process, 0) == 0 || errno == EPERM);
}

/* The last holder removes the file, and may have done so since it was opened here. */
static bool is_still_there(const ps_lock *lock)
{
    struct stat opened, named;
    return fstat(lock->descriptor, &opened) != 0 ||
           (stat(lock->path, &named) == 0 && opened.st_ino == named.st_ino);
}

static bool acquire(ps_lock *lock, const char *output, ps_error *error)
{
    bool failed = flock(lock->descriptor, LOCK_EX | LOCK_NB) != 0;
    lock->is_local = failed && errno != EWOULDBLOCK;
    char owner[OWNER_SIZE];
    read_owner(lock->descriptor, owner);
    if (lock->is_local ? lives_here(owner) : failed)
        return ps_fail(error, PS_BAD_INPUT, "%s is being written by another run (%s)", output,
                       names_an_owner(owner) ? owner : "just started");
    return !owner[0] || names_an_owner(owner) ||
           ps_fail(error, PS_BAD_INPUT, "%s is in the way: it is no lock of pendsweep", lock->path);
}

bool ps_lock_take(ps_lock *lock, const char *output, ps_error *error)
{
    snprintf(lock->path, sizeof lock->path, "%s.lock", output);
    while (!lock->is_held) {
        lock->descriptor = open(lock->path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        if (lock->descriptor < 0)
            return ps_fail(error, PS_BAD_INPUT, "cannot write %s: %s", output,
                           errno == ENOENT ? "its folder does not exist" : strerror(errno));
        bool acquired = acquire(lock, output, error);
        lock->is_held = acquired && is_still_there(lock);
        if (!lock->is_held)
            close(lock->descriptor);
        if (!acquired)
            return false;
    }
    char owner[OWNER_SIZE];
    name_owner(getpid(), owner);
    return (ftruncate(lock->descriptor, 0) == 0 && pwrite(lock->descriptor, owner, strlen(owner), 0) > 0) ||
           ps_fail(error, PS_BAD_INPUT, "cannot write %s: %s", output, strerror(errno));
}

void ps_lock_release(ps_lock *lock)
{
    if (!lock->is_held)
        return;
    unlink(lock->path);
    close(lock->descriptor);
    lock->is_held = false;
}
