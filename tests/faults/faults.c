/* Preloaded into the program, this makes the file system misbehave as the environment says.
 *
 *   FAULT_WRITE=N    the N-th write and all later ones find the disk full, or, with
 *   FAULT_SIGNAL=S   the process gets this signal halfway through the N-th write
 *   FAULT_SYNC_MS=T  a sync takes this long, and does nothing
 *   FAULT_NO_LOCKS   flock is not supported
 *   FAULT_TRACE      each write and sync is printed
 * FAULT_WRITE_RANK and FAULT_SYNC_RANK confine those faults to one MPI rank. */
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

static long setting(const char *name)
{
    const char *value = getenv(name);
    return value ? strtol(value, NULL, 10) : 0;
}

static long own_setting(const char *name, const char *rank)
{
    return getenv(rank) && setting(rank) != setting("OMPI_COMM_WORLD_RANK") ? 0 : setting(name);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved */
ssize_t pwrite(int descriptor, const void *bytes, size_t size, off_t offset)
{
    static atomic_long writes;
    long number = ++writes, struck = own_setting("FAULT_WRITE", "FAULT_WRITE_RANK"),
         signal_number = setting("FAULT_SIGNAL");
    if (getenv("FAULT_TRACE"))
        fprintf(stderr, "write %ld %zu\n", (long)offset, size);
    if (struck && !signal_number && number >= struck) {
        errno = ENOSPC;
        return -1;
    }
    if (number == struck) {
        size_t page = (size_t)sysconf(_SC_PAGESIZE); /* a kill tears a write only between pages */
        syscall(SYS_pwrite64, descriptor, bytes, size / 2 / page * page, offset);
        kill(getpid(), (int)signal_number);
    }
    return syscall(SYS_pwrite64, descriptor, bytes, size, offset);
}

ssize_t pwrite64(int descriptor, const void *bytes, size_t size, off_t offset)
{
    return pwrite(descriptor, bytes, size, offset);
}

int fdatasync(int descriptor)
{
    (void)descriptor;
    if (getenv("FAULT_TRACE"))
        fputs("sync\n", stderr);
    return usleep((useconds_t)(1000 * own_setting("FAULT_SYNC_MS", "FAULT_SYNC_RANK")));
}

int flock(int descriptor, int operation)
{
    if (!getenv("FAULT_NO_LOCKS"))
        return (int)syscall(SYS_flock, descriptor, operation);
    errno = ENOSYS;
    return -1;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
