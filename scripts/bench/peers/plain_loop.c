/* The loop that anyone would write first. With the option `wall` it is a master that looks at a wall at
 * theta = 0 after each step. */
#include <stdbool.h>
#include <string.h>

#include "textbook.h"

static void step_against_wall(peer_case c, peer_result *result)
{
    const double stiffness = GRAVITY / c.length;
    const int steps = (int)ceil(c.t_end / c.dt - 1e-9);
    peer_result seen = {.last_contact_time = NAN};
    state y = {c.theta0, c.omega0};
    bool was_inside = false;
    for (int step = 1; step <= steps; step++) {
        const double h = step < steps ? c.dt : c.t_end - (steps - 1) * c.dt;
        y = c.is_euler != 0 ? along(y, slope(y, stiffness, c.b), h) : rk4_step(y, stiffness, c.b, h);
        const bool is_inside = y.theta <= 0;
        if (is_inside && !was_inside) {
            y.omega = -y.omega;
            seen.contact_count++;
            seen.last_contact_time = step < steps ? step * c.dt : c.t_end;
        }
        if (-y.theta > seen.max_penetration)
            seen.max_penetration = -y.theta;
        was_inside = is_inside;
    }
    seen.theta_end = y.theta;
    seen.omega_end = y.omega;
    *result = seen;
}

int main(int argc, char **argv)
{
    const peer_job job = peer_open(argc, argv);
    const bool has_wall = strcmp(job.option, "wall") == 0;
    const double start = peer_clock();
#pragma omp parallel for schedule(dynamic, 4)
    for (long i = 0; i < job.count; i++) {
        if (has_wall)
            step_against_wall(job.cases[i], &job.results[i]);
        else
            rk4_to_end(job.cases[i], &job.results[i]);
    }
    peer_close(job, peer_clock() - start);
    return 0;
}
