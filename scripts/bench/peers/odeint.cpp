// Boost.odeint's RK4 on a fixed-size state, one case after another on each thread.
#include <array>
#include <cmath>

#include <boost/numeric/odeint/integrate/integrate_n_steps.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta4.hpp>

#include "peer.h"

namespace odeint = boost::numeric::odeint;
using State = std::array<double, 2>;

int main(int argc, char **argv)
{
    const peer_job job = peer_open(argc, argv);
    const double start = peer_clock();
#pragma omp parallel for schedule(dynamic, 4)
    for (long i = 0; i < job.count; i++) {
        const peer_case c = job.cases[i];
        const auto pendulum = [stiffness = GRAVITY / c.length, b = c.b](const State &y, State &rate, double) {
            rate = {y[1], -stiffness * std::sin(y[0]) - b * y[1]};
        };
        State y{c.theta0, c.omega0};
        odeint::integrate_n_steps(odeint::runge_kutta4<State>{}, pendulum, y, 0.0, c.dt,
                                  std::lround(c.t_end / c.dt));
        job.results[i].theta_end = y[0];
        job.results[i].omega_end = y[1];
    }
    peer_close(job, peer_clock() - start);
}
