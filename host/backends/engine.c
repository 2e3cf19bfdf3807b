#include "backends/engine.h"

#include <stdlib.h>

#include "backends/backend.h"
#include "support/bounds.h"

struct ps_engine {
    const ps_backend *backend;
    void *state;
};

static int integrator_of(const ps_sweep *sweep, uint64_t setting)
{
    return (int)ps_case_value(sweep, setting * sweep->physical_count, &sweep->settings[PS_SET_INTEGRATOR]);
}

/* The integrator is the slowest dimension, so each has one run of settings. */
static uint64_t settings_per_integrator(const ps_sweep *sweep)
{
    int dimension = sweep->settings[PS_SET_INTEGRATOR].dimension;
    return dimension < 0 ? sweep->setting_count : sweep->dimensions[dimension].stride;
}

ps_engine *ps_engine_open(const ps_sweep *sweep, const ps_device *device, ps_error *error)
{
    unsigned integrators = ps_needs_reference(sweep) ? 1U << PS_EXACT : 0;
    for (uint64_t setting = 0; setting < sweep->setting_count; setting += settings_per_integrator(sweep))
        integrators |= 1U << integrator_of(sweep, setting);

    ps_engine *engine = malloc(sizeof *engine);
    if (!engine) {
        (void)ps_out_of_memory(error);
        return NULL;
    }
    engine->backend = device->backend == PS_OPENCL ? &ps_opencl_backend : &ps_openmp_backend;
    engine->state = engine->backend->open(sweep, device, integrators, error);
    if (engine->state)
        return engine;
    free(engine);
    return NULL;
}

void ps_engine_close(ps_engine *engine)
{
    if (engine)
        engine->backend->close(engine->state);
    free(engine);
}

uint64_t ps_engine_width(const ps_engine *engine)
{
    return engine->backend->width(engine->state);
}

static bool run_pass(ps_engine *engine, ps_pass pass, ps_heartbeat *heartbeat, void *context, ps_error *error)
{
    while (pass.finished < (uint64_t)pass.job.case_count) {
        if (!engine->backend->launch(engine->state, &pass, error))
            return false;
        pass.has_started = true;
        uint64_t finished = pass.job.is_reference ? 0 : (uint64_t)pass.job.first_case + pass.finished;
        bool is_batch_done = finished == (uint64_t)pass.batch->job.case_count;
        if (heartbeat && !is_batch_done && !heartbeat(context, finished))
            return ps_fail(error, PS_STOPPED, "stopped");
    }
    return true;
}

bool ps_engine_compute(ps_engine *engine, ps_batch *batch, int slot, ps_heartbeat *heartbeat, void *context,
                       ps_error *error)
{
    if (engine->backend->upload && !engine->backend->upload(engine->state, batch, slot, error))
        return false;
    ps_pass pass = {.batch = batch, .slot = slot, .integrator = PS_EXACT, .job = batch->reference};
    if (!run_pass(engine, pass, heartbeat, context, error))
        return false;

    ps_range range = batch->range;
    uint64_t run = settings_per_integrator(batch->sweep);
    pass.job = batch->job;
    for (uint64_t done = 0, count; done < range.setting_count; done += count) {
        count = ps_least(run - (range.first_setting + done) % run, range.setting_count - done);
        pass.integrator = integrator_of(batch->sweep, range.first_setting + done);
        pass.job.first_case = (ps_int)(done * range.physical_count);
        pass.job.case_count = (ps_int)(count * range.physical_count);
        if (!run_pass(engine, pass, heartbeat, context, error))
            return false;
    }
    return true;
}

bool ps_engine_fetch(ps_engine *engine, ps_batch *batch, int slot, ps_error *error)
{
    return !engine->backend->download || engine->backend->download(engine->state, batch, slot, error);
}
