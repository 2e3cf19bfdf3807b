// heyoka's batch mode at its default tolerance, the machine epsilon. The option is the batch size, followed
// by `wall` for an elastic wall at theta = 0.
#include <algorithm>
#include <cstring>
#include <vector>

#include <heyoka/events.hpp>
#include <heyoka/expression.hpp>
#include <heyoka/kw.hpp>
#include <heyoka/math/sin.hpp>
#include <heyoka/taylor.hpp>
#include <omp.h>

#include "peer.h"

namespace
{
namespace kw = heyoka::kw;
using Integrator = heyoka::taylor_adaptive_batch<double>;

thread_local std::vector<peer_result> lanes;

bool bounce(Integrator &integrator, int, std::uint32_t lane)
{
    integrator.get_state_data()[integrator.get_batch_size() + lane] *= -1;
    lanes[lane].contact_count++;
    lanes[lane].last_contact_time = integrator.get_time_data()[lane];
    return true;
}

Integrator compile(std::uint32_t size, bool has_wall)
{
    auto [theta, omega] = heyoka::make_vars("theta", "omega");
    std::vector<Integrator::t_event_t> events;
    if (has_wall)
        events.emplace_back(theta, kw::callback = bounce, kw::direction = heyoka::event_direction::negative);
    return Integrator({{theta, omega}, {omega, heyoka::par[0] * sin(theta) + heyoka::par[1] * omega}},
                      std::vector<double>(2 * size), size, kw::t_events = events, kw::force_avx512 = true,
                      kw::fast_math = true);
}

void solve_batch(Integrator &integrator, const peer_case *cases, peer_result *results, long count)
{
    const long size = integrator.get_batch_size();
    double *state = integrator.get_state_data(), *parameters = integrator.get_pars_data();
    for (long lane = 0; lane < size; lane++) {
        const peer_case &c = cases[std::min(lane, count - 1)];
        state[lane] = c.theta0;
        state[size + lane] = c.omega0;
        parameters[lane] = -GRAVITY / c.length;
        parameters[size + lane] = -c.b;
    }
    lanes.assign(size, {});
    integrator.set_time(0.0);
    if (integrator.with_events())
        integrator.reset_cooldowns();
    integrator.propagate_until(cases->t_end);
    for (long lane = 0; lane < std::min(size, count); lane++) {
        results[lane] = lanes[lane];
        results[lane].theta_end = state[lane];
        results[lane].omega_end = state[size + lane];
    }
}
} // namespace

int main(int argc, char **argv)
{
    const peer_job job = peer_open(argc, argv);
    char *rest = nullptr;
    const long size = std::strtol(job.option, &rest, 10);
    peer_require(size > 0, "the option must start with the batch size");
    const Integrator compiled = compile(size, std::strstr(rest, "wall") != nullptr);
    double start = 0;
#pragma omp parallel
    {
        Integrator integrator = compiled;
#pragma omp barrier
#pragma omp single
        start = peer_clock();
#pragma omp for schedule(dynamic, 4)
        for (long first = 0; first < job.count; first += size)
            solve_batch(integrator, job.cases + first, job.results + first, job.count - first);
    }
    peer_close(job, peer_clock() - start);
}
