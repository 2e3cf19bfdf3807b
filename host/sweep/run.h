/* Runs a sweep into a result file. */
#ifndef PS_RUN_H
#define PS_RUN_H

#include "backends/devices.h"

typedef struct {
    uint64_t finished, total; /* cases, those of an earlier run included */
    double seconds, cases_per_second;
} ps_progress;

/* All zero, but for `output`, is a plain run. */
typedef struct {
    const char *output;
    ps_device_request device;
    bool force, resume;
    double time_limit;           /* seconds; 0 for none */
    uint64_t shard, shard_count; /* shard_count 0 for the whole sweep */
    /* Both may be NULL, and are called on the calling thread. Returning false stops the run with PS_STOPPED.
     */
    bool (*progress)(void *context, const ps_progress *progress);
    void (*note)(void *context, const char *text);
    void *context;
} ps_run_options;

bool ps_run(const ps_sweep *sweep, const ps_run_options *options, ps_error *error);

#endif
