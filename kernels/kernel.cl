/* The kernel of one model and one integrator, as OpenCL C or as C. Whoever compiles it defines:
 *   PS_MODEL_FILE, PS_INTEGRATOR_FILE   what to include
 *   PS_LANES                            cases that a thread steps together; 1 on a GPU
 *   PS_WITH_EXTRAS                      0 leaves out samples, extremes, max_state_error and lyapunov
 *   PS_WITH_BASINS                      0 leaves out the basin study
 * In C, the hot loop is compiled apart from the scalar code, for more instruction sets and with more effort:
 *   PS_CRUISE_NAME or PS_CREW_NAME      what to call the part that is wanted */

// clang-format off
#include "job.h"
#include "math/portable.h"
#include "math/trig.h"
#include "math/logarithm.h"
#include "math/polynomial.h"
#include "motion.h"

#include PS_MODEL_FILE
#if !PS_MODEL_HAS_BASINS
#undef PS_WITH_BASINS
#define PS_WITH_BASINS 0
#endif
#define PS_WITH_TANGENT (PS_WITH_EXTRAS || PS_WITH_BASINS)

#include "integrators/taylor.h"
#include PS_INTEGRATOR_FILE

#include "events/grid.h"
#include "events/rebound.h"
#include "events/locate.h"

#include "studies/pass.h"
#include "studies/case.h"
#include "studies/timing.h"
#include "studies/contacts.h"
#include "studies/watch.h"
#include "studies/tangent.h"
#include "studies/basin.h"

#include "events/step_end.h"
#include "events/bisect.h"
#include "events/skip.h"

#include "crew/course.h"
#include "crew/start.h"
#include "crew/finish.h"
#if PS_IS_ADAPTIVE
#include "crew/adaptive.h"
#else
#include "crew/fixed.h"
#endif
#include "crew/cruise.h"
#include "crew/crew.h"
// clang-format on

#ifdef __OPENCL_VERSION__

#define PS_KERNEL(group) __kernel __attribute__((reqd_work_group_size(group, 1, 1)))

PS_KERNEL(1) void ps_crew_size(__global unsigned *size)
{
    *size = sizeof(ps_crew);
}

PS_KERNEL(PS_WORK_GROUP(PS_LANES))
void ps_advance(__global const ps_job *job, __global const double *table, __global double *results,
                __global ps_crew *crews, __global unsigned *counters, int budget, int is_first_launch,
                unsigned crew_count)
{
    /* A CPU runtime deals work-items to its threads in runs. It is given many more than there are crews, and
     * the first to start take one each, so that no thread gets two while another has none. */
    unsigned crew = PS_LANES == 1 ? get_global_id(0) : ps_fetch_add(&counters[PS_CREWS_TAKEN], 1);
    ps_pass pass = {job, table, results};
    if (crew < crew_count)
        advance_crew(pass, &crews[crew], counters, budget, is_first_launch);
}

#elif defined(PS_CRUISE_NAME)

int PS_CRUISE_NAME(const ps_job *job, void *lanes, int most)
{
    return cruise(job, lanes, most);
}

#else

static bool advance(const ps_work *work, void *crew, int budget, bool is_first_launch)
{
    ps_pass pass = {work->job, work->table, work->results, work->cruise};
    return advance_crew(pass, crew, work->counters, budget, is_first_launch);
}

const ps_crew_code PS_CREW_NAME = {advance, sizeof(ps_crew)};

#endif
