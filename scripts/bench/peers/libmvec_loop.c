/* RK4 over blocks of cases, laid out so that -ffast-math lets the compiler call glibc's vector sine. Each
 * stage is a loop of its own, which keeps several vectors in flight. All cases share b, L, dt and t_end. */
#include <math.h>

#include "peer.h"

enum { BLOCK = 128 };

typedef struct {
    _Alignas(64) double theta[BLOCK], omega[BLOCK];
} block;

static void rk4_step(block *restrict y, double stiffness, double b, double h)
{
    const double reach[] = {h / 2, h / 2, h, 0}, weight[] = {h / 6, h / 3, h / 3, h / 6};
    const block start = *y;
    block stage = start;
    for (int s = 0; s < 4; s++) {
#pragma omp simd
        for (int i = 0; i < BLOCK; i++) {
            const double omega = stage.omega[i], alpha = -stiffness * sin(stage.theta[i]) - b * omega;
            y->theta[i] += weight[s] * omega;
            y->omega[i] += weight[s] * alpha;
            stage.theta[i] = start.theta[i] + reach[s] * omega;
            stage.omega[i] = start.omega[i] + reach[s] * alpha;
        }
    }
}

static void solve_block(const peer_case *cases, peer_result *results, long count)
{
    block y;
    for (long i = 0; i < BLOCK; i++) {
        y.theta[i] = cases[i % count].theta0;
        y.omega[i] = cases[i % count].omega0;
    }
    for (long left = lround(cases->t_end / cases->dt); left > 0; left--)
        rk4_step(&y, GRAVITY / cases->length, cases->b, cases->dt);
    for (long i = 0; i < count && i < BLOCK; i++)
        results[i] = (peer_result){.theta_end = y.theta[i], .omega_end = y.omega[i]};
}

int main(int argc, char **argv)
{
    const peer_job job = peer_open(argc, argv);
    const double start = peer_clock();
#pragma omp parallel for schedule(dynamic)
    for (long first = 0; first < job.count; first += BLOCK)
        solve_block(job.cases + first, job.results + first, job.count - first);
    peer_close(job, peer_clock() - start);
    return 0;
}
