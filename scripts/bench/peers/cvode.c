/* SUNDIALS CVODE, set up for a non-stiff problem: Adams with fixed-point iteration, and root finding for an
 * elastic wall at theta = 0. Each thread reuses one solver for all its cases. */
#include <math.h>

#include <cvode/cvode.h>
#include <nvector/nvector_serial.h>
#include <sunnonlinsol/sunnonlinsol_fixedpoint.h>

#include "peer.h"

#define REQUIRE(call) peer_require((call) >= 0, #call " failed")

static int pendulum(double t, N_Vector y, N_Vector rate, void *data)
{
    (void)t;
    const peer_case *c = data;
    NV_Ith_S(rate, 0) = NV_Ith_S(y, 1);
    NV_Ith_S(rate, 1) = -GRAVITY / c->length * sin(NV_Ith_S(y, 0)) - c->b * NV_Ith_S(y, 1);
    return 0;
}

static int wall(double t, N_Vector y, double *gap, void *data)
{
    (void)t;
    (void)data;
    *gap = NV_Ith_S(y, 0);
    return 0;
}

static void solve(void *solver, N_Vector y, peer_case *c, peer_result *result)
{
    double t = 0, *state = N_VGetArrayPointer(y);
    state[0] = c->theta0;
    state[1] = c->omega0;
    REQUIRE(CVodeSetUserData(solver, c));
    for (;;) {
        REQUIRE(CVodeReInit(solver, t, y));
        const int outcome = CVode(solver, c->t_end, y, &t, CV_NORMAL);
        REQUIRE(outcome);
        if (outcome != CV_ROOT_RETURN)
            break;
        state[0] = 0;
        state[1] = -state[1];
        result->contact_count++;
        result->last_contact_time = t;
    }
    result->theta_end = state[0];
    result->omega_end = state[1];
}

static void solve_share(peer_job job)
{
    SUNContext context = NULL;
    REQUIRE(SUNContext_Create(0, &context));
    N_Vector y = N_VNew_Serial(2, context);
    N_VConst(0, y);
    void *solver = CVodeCreate(CV_ADAMS, context);
    SUNNonlinearSolver iteration = SUNNonlinSol_FixedPoint(y, 0, context);
    int inward = -1;
    REQUIRE(CVodeInit(solver, pendulum, 0, y));
    REQUIRE(CVodeSStolerances(solver, 1e-13, 1e-13));
    REQUIRE(CVodeSetNonlinearSolver(solver, iteration));
    REQUIRE(CVodeSetMaxNumSteps(solver, -1));
    REQUIRE(CVodeRootInit(solver, 1, wall));
    REQUIRE(CVodeSetRootDirection(solver, &inward));
#pragma omp for schedule(dynamic)
    for (long i = 0; i < job.count; i++)
        solve(solver, y, &job.cases[i], &job.results[i]);
    CVodeFree(&solver);
    SUNNonlinSolFree(iteration);
    N_VDestroy(y);
    SUNContext_Free(&context);
}

int main(int argc, char **argv)
{
    const peer_job job = peer_open(argc, argv);
    const double start = peer_clock();
#pragma omp parallel
    solve_share(job);
    peer_close(job, peer_clock() - start);
    return 0;
}
