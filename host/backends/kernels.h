/* The kernels that are compiled into the program, and their text for OpenCL. */
#ifndef PS_KERNELS_H
#define PS_KERNELS_H

#include <stdbool.h>
#include <stddef.h>

#include "job.h"
#include "support/embedded.h"

/* Several vectors in flight hide the latency of an FMA. */
#define PS_CPU_LANES 32

typedef int ps_cruise(const ps_job *job, void *lanes, int most);

typedef struct {
    const ps_job *job;
    const double *table;
    double *results;
    unsigned *counters;
    ps_cruise *cruise;
} ps_work;

typedef struct {
    /* Works for about `budget` steps, and returns whether the crew has work left. */
    bool (*advance)(const ps_work *work, void *crew, int budget, bool is_first_launch);
    size_t crew_size;
} ps_crew_code;

typedef struct {
    const char *model, *integrator, *instruction_set;
    const ps_crew_code *crew;
    ps_cruise *cruise;
} ps_kernel;

extern const ps_kernel ps_kernels[]; /* ends with a NULL model */
extern const ps_embedded ps_kernel_texts[];

#endif
