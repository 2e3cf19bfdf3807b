/* Times a device on a small sweep that is all double-precision arithmetic. */
#include <stdio.h>

#include "backends/backend.h"
#include "config/config.h"
#include "support/clock.h"

enum { STEPS = 500, MOST_CASES = 1 << 20 };
static const double ENOUGH_SECONDS = 0.02;

static double time_sweep(ps_engine *engine, const ps_sweep *sweep, ps_error *error)
{
    ps_batch batch = {0};
    double rate = 0, seconds = 0;
    uint64_t width = ps_engine_width(engine);
    uint64_t count = width < MOST_CASES ? width : MOST_CASES;
    for (; seconds < ENOUGH_SECONDS && count <= MOST_CASES; count *= 2) {
        double start = ps_now();
        ps_range range = {.physical_count = count, .setting_count = 1};
        if (!ps_batch_prepare(&batch, sweep, range, error) ||
            !ps_engine_compute(engine, &batch, 0, NULL, NULL, error)) {
            rate = 0;
            break;
        }
        seconds = ps_now() - start;
        rate = (double)count * STEPS / seconds;
    }
    ps_batch_release(&batch);
    return rate;
}

double ps_probe_rate(const ps_device *device, ps_error *error)
{
    char config[256];
    snprintf(config, sizeof config,
             "{model: pendulum, t_end: %g, parameters: {theta0: {from: -3, to: 3, count: %d}},"
             " solver: {integrator: rk4, dt: 0.01}, record: {variables: [theta_end]}}",
             STEPS * 0.01, MOST_CASES);
    ps_sweep *sweep = ps_sweep_from_text(config, "probe", (ps_overrides){0}, error);
    ps_engine *engine = sweep ? ps_engine_open(sweep, device, error) : NULL;
    double rate = engine ? time_sweep(engine, sweep, error) : 0;
    ps_engine_close(engine);
    ps_sweep_free(sweep);
    return rate;
}
