/* Runs parameter sweeps of pendulum and contact models into HDF5 files or memory.
 *
 * The library never prints or exits, installs no signal handler and has no settings outside its handles. A
 * function that can fail returns a status and, if `error` is not NULL, fills it in. Strings are copied. */
#ifndef PENDSWEEP_H
#define PENDSWEEP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PENDSWEEP_API __attribute__((visibility("default")))

/* The values are the exit statuses of the pendsweep program. */
typedef enum {
    PENDSWEEP_OK = 0,
    PENDSWEEP_FAILED = 1,    /* while running: a device, the disk, memory */
    PENDSWEEP_BAD_INPUT = 2, /* nothing was written */
    PENDSWEEP_NO_CHOICE = 3, /* of a report, whose table is whole: no step meets the limits */
    PENDSWEEP_STOPPED = 75   /* by the callback or the time limit; `resume` goes on from there */
} pendsweep_status;

typedef struct {
    char message[4096]; /* UTF-8, for the user; empty after a success */
} pendsweep_error;

/* The version of the library that is loaded, such as "1.1.0". */
PENDSWEEP_API const char *pendsweep_version(void);

/* A sweep that has been checked. Threads may share one, as long as none overrides or frees it. */
typedef struct pendsweep_config pendsweep_config;

/* Each sets *config, to NULL on failure. A case list is looked for beside the file; for a string, in the
 * working directory. */
PENDSWEEP_API pendsweep_status pendsweep_config_from_file(const char *path, pendsweep_config **config,
                                                          pendsweep_error *error);
PENDSWEEP_API pendsweep_status pendsweep_config_from_string(const char *yaml, pendsweep_config **config,
                                                            pendsweep_error *error);

/* A column of a case list: one value for each case. */
typedef struct {
    const char *name;     /* as a CSV file's heading, so "theta0" or "theta0 (deg)" */
    const double *values; /* NULL for a column of remarks */
} pendsweep_column;

typedef struct {
    const pendsweep_column *columns;
    size_t column_count;
    uint64_t count;
} pendsweep_cases;

/* The general form of both: one of `path` and `yaml` is NULL. The config is checked once, together with the
 * assignments and with `cases`, which is NULL or takes the place of its case list, and is copied. */
PENDSWEEP_API pendsweep_status pendsweep_config_load(const char *path, const char *yaml,
                                                     const char *const *assignments, size_t count,
                                                     const pendsweep_cases *cases, pendsweep_config **config,
                                                     pendsweep_error *error);

/* Applies KEY=VALUE assignments on top of earlier ones. They are checked together, so give
 * those that depend on each other in one call. On failure the config stays as it was. */
PENDSWEEP_API pendsweep_status pendsweep_config_override(pendsweep_config *config,
                                                         const char *const *assignments, size_t count,
                                                         pendsweep_error *error);

PENDSWEEP_API uint64_t pendsweep_config_cases(const pendsweep_config *config);

/* The config as YAML, with overrides and defaults. It lasts until the config is overridden or freed. */
PENDSWEEP_API const char *pendsweep_config_text(const pendsweep_config *config);

/* Accepts NULL. */
PENDSWEEP_API void pendsweep_config_free(pendsweep_config *config);

/* How many cases have each value of the variable `status`. */
typedef struct {
    uint64_t ok, sank, diverged, step_limit, invalid;
} pendsweep_counts;

/* Start from PENDSWEEP_DEFAULT_OPTIONS. Later versions only add fields at the end, and know yours by `size`.
 */
typedef struct {
    size_t size;
    const char *backend;         /* "auto" (or NULL), "opencl" or "openmp" */
    const char *devices;         /* "all", or OpenCL device numbers between commas; NULL for one device */
    int threads;                 /* of OpenMP; 0 for as many as the CPU affinity and quota allow */
    bool force;                  /* replace an existing result */
    bool resume;                 /* go on with a run that stopped */
    double time_limit;           /* seconds; 0 for none */
    uint64_t shard, shard_count; /* run part `shard`, counted from 0; shard_count 0 for the whole sweep */

    /* Both may be NULL, and are called on the thread that called pendsweep_run. `progress` counts cases,
     * those of a resumed run included; returning false stops the run. `note` says, for one, which device was
     * chosen. */
    bool (*progress)(void *context, uint64_t finished, uint64_t total);
    void (*note)(void *context, const char *text);
    void *context;

    const char *const *reuse; /* earlier results, whose cases are taken over where they can be */
    size_t reuse_count;
    pendsweep_counts *counts; /* filled in when the run succeeds; may be NULL */
} pendsweep_options;

/* clang-format off */
#define PENDSWEEP_DEFAULT_OPTIONS {sizeof(pendsweep_options), NULL, NULL, 0, false, false, 0, 0, 0, NULL, NULL, NULL, NULL, 0, NULL}
/* clang-format on */

/* Runs the sweep into the HDF5 file `output`, which is named `output`.partial until it is whole. `options`
 * may be NULL. Cases that diverge or are invalid are no failure: the file's variable `status` marks them. */
PENDSWEEP_API pendsweep_status pendsweep_run(const pendsweep_config *config, const char *output,
                                             const pendsweep_options *options, pendsweep_error *error);

/* A result, in memory or in a file. It outlives its config. Threads may share one, as long as none frees it.
 */
typedef struct pendsweep_result pendsweep_result;

/* Each sets *result, to NULL on failure. A run that would not fit in memory is refused, and one that is
 * stopped keeps nothing. */
PENDSWEEP_API pendsweep_status pendsweep_run_in_memory(const pendsweep_config *config,
                                                       const pendsweep_options *options,
                                                       pendsweep_result **result, pendsweep_error *error);
PENDSWEEP_API pendsweep_status pendsweep_result_open(const char *path, pendsweep_result **result,
                                                     pendsweep_error *error);

/* Accepts NULL. */
PENDSWEEP_API void pendsweep_result_free(pendsweep_result *result);

typedef enum {
    PENDSWEEP_FLOAT64,
    PENDSWEEP_INT64,
    PENDSWEEP_INT32,
    PENDSWEEP_INT8,
    PENDSWEEP_TEXT /* each value is a `const char *`, in UTF-8 */
} pendsweep_type;

/* A coordinate, a variable or an attribute of a result. Later versions may add fields at the end. */
typedef struct pendsweep_array {
    const char *name;
    pendsweep_type type;
    int rank;
    const char *const *dimensions; /* their names; NULL for an attribute */
    const uint64_t *shape;
    void *values;                             /* the last dimension is the fastest */
    const struct pendsweep_array *attributes; /* the first, or NULL */
    const struct pendsweep_array *next;       /* in its list, or NULL */
} pendsweep_array;

/* All that its file would hold: the first of the coordinates and variables, and the first of the result's own
 * attributes. They last until the result is freed. NULL for a result that has a path. */
PENDSWEEP_API const pendsweep_array *pendsweep_result_arrays(const pendsweep_result *result);
PENDSWEEP_API const pendsweep_array *pendsweep_result_attributes(const pendsweep_result *result);

/* The HDF5 file of a result that was opened; NULL for one in memory. */
PENDSWEEP_API const char *pendsweep_result_path(const pendsweep_result *result);

/* What `pendsweep report --csv` and `pendsweep replay` do. Each argument is NAME=VALUE for one of the
 * command's options, with _ for -: "max_timing_error=1 ms", "where=b=0", "worst=end_error", "output=case.h5".
 * A replay without `output` is in memory. `options` may be NULL. Its `note` is told of warnings, which begin
 * with "warning: ". A replay also heeds its `force`, `threads`, `time_limit` and `progress`. *csv is for the
 * caller to free(). */
PENDSWEEP_API pendsweep_status pendsweep_report(const pendsweep_result *result, const char *const *arguments,
                                                size_t count, const pendsweep_options *options, char **csv,
                                                pendsweep_error *error);
PENDSWEEP_API pendsweep_status pendsweep_replay(const pendsweep_result *result, const char *const *arguments,
                                                size_t count, const pendsweep_options *options,
                                                pendsweep_result **replay, pendsweep_error *error);

/* Each sets *csv to a table with a header line, for the caller to free(), or to NULL on failure.
 * `model` is a Modelica file or a built-in model's name, or NULL for all of those and the solver's settings.
 * `class_name` may be NULL. */
PENDSWEEP_API pendsweep_status pendsweep_list_models(const char *model, const char *class_name, char **csv,
                                                     pendsweep_error *error);
PENDSWEEP_API pendsweep_status pendsweep_list_devices(char **csv, pendsweep_error *error);

#ifdef __cplusplus
}
#endif

#endif
