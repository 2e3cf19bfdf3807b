/* Runs a small timing study: run_sweep OUT.h5 [KEY=VALUE]... */
#include <inttypes.h>
#include <stdio.h>

#include <pendsweep.h>

static const char yaml[] = "model: pendulum\n"
                           "study: timing\n"
                           "t_end: 2\n"
                           "parameters: {theta0: {from: 0.1, to: 1.5, count: 100}, wall: 0}\n"
                           "solver: {integrator: euler, events: step_end, dt: [1e-3, 1e-2]}\n";

static bool show_progress(void *stream, uint64_t finished, uint64_t total)
{
    fprintf(stream, "%" PRIu64 " of %" PRIu64 "\n", finished, total);
    return true; /* false would stop the run */
}

int main(int count, char **words)
{
    if (count < 2) {
        fputs("usage: run_sweep OUT.h5 [KEY=VALUE]...\n", stderr);
        return PENDSWEEP_BAD_INPUT;
    }
    pendsweep_options options = PENDSWEEP_DEFAULT_OPTIONS;
    options.progress = show_progress;
    options.context = stderr;

    pendsweep_config *config = NULL;
    pendsweep_error error;
    pendsweep_status status = pendsweep_config_from_string(yaml, &config, &error);
    if (status == PENDSWEEP_OK)
        status = pendsweep_config_override(config, (const char *const *)words + 2, count - 2, &error);
    if (status == PENDSWEEP_OK)
        status = pendsweep_run(config, words[1], &options, &error);

    if (status == PENDSWEEP_OK)
        printf("%" PRIu64 " cases in %s\n", pendsweep_config_cases(config), words[1]);
    else
        fprintf(stderr, "%s\n", error.message);
    pendsweep_config_free(config);
    return (int)status;
}
