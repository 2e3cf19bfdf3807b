/* The devices of one process at work. Each has a thread that computes batch after batch, and one that reads
 * them back and writes them meanwhile. */
#ifndef PS_CREW_H
#define PS_CREW_H

#include "backends/devices.h"
#include "sweep/planner.h"

typedef struct ps_crew ps_crew;

ps_crew *ps_crew_open(const ps_sweep *sweep, const ps_devices *devices, ps_error *error);
void ps_crew_close(ps_crew *crew);

typedef struct {
    /* Called on the calling thread with the cases that the crew has computed since it was opened. Returning
     * false ends the work with PS_STOPPED, once the finished batches are written. */
    bool (*tick)(void *context, uint64_t computed);
    void *context;
    double interval; /* seconds */
} ps_ticker;

/* Computes what the planner hands out, into the file. */
bool ps_crew_work(ps_crew *crew, ps_planner planner, const ps_file *file, ps_ticker ticker, ps_error *error);

/* The cases that it has written since it was opened. */
uint64_t ps_crew_stored(const ps_crew *crew);

#endif
