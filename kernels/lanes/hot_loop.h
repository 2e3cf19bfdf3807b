/* The hot loop. */
#ifndef PS_LANES_HOT_LOOP_H
#define PS_LANES_HOT_LOOP_H

#include "lanes/lockstep.h"
#include "lanes/lone.h"
#include "lanes/roots.h"
#include "lanes/runs.h"
#include "lanes/screen.h"
#include "lanes/tangents.h"
#include "lanes/trace.h"
#include "studies/observer.h"

PS_INLINE bool watches_each_step(const ps_lanes *lanes, const ps_lane_observers *observers)
{
    return lanes->needs.screen || observes_each_step(observers);
}

/* Returns whether any is flagged. */
PS_INLINE bool take_step(PS_GLOBAL const ps_job *job, ps_lanes *lanes, ps_lane_observers *observers,
                         int integrator)
{
    bool is_any_flagged = step_lanes(lanes, integrator);
    if (integrator == PS_DOPRI5 && watches_each_step(lanes, observers)) {
        PS_EACH_LANE {
            prepare_interpolant(lanes, integrator, l);
        }
    }
    bool is_screened = screen_lanes(lanes, integrator);
    is_screened |= step_lane_tangents(lanes, &observers->tangents);
    is_screened |= watch_lanes(job, lanes, &observers->basins);
    is_screened |= observe_lanes(job, lanes, observers);
    if (trace_lanes(job, lanes, &observers->traces) || is_screened)
        is_any_flagged = PS_IS_DIVIDED || is_any_set(lanes->flagged);
    return is_any_flagged;
}

/* Steps all lanes until one is flagged, `most` times at most. Returns how often. */
PS_FUNCTION int step_until_flagged(PS_GLOBAL const ps_job *job, ps_lanes *lanes, ps_lane_observers *observers,
                                   int most)
{
    int taken = 0;
    bool has_flagged = false;
#if PS_HAS_LOCKSTEP
    taken = step_in_lockstep(lanes, most, &has_flagged);
#elif PS_HAS_RUNS
    bool is_unwatched = !watches_each_step(lanes, observers);
#if PS_STEPS_LONE_LANES
    if (is_unwatched && lanes->lone >= 0)
        return step_lone_lane(lanes, most);
#endif
    if (is_unwatched)
        taken = step_in_runs(lanes, most, &has_flagged);
#endif
    if (has_flagged || taken >= most)
        return taken;
    for (int steps = taken + 1;; steps++) {
#if PS_IS_DIVIDED
        choose_integrator(lanes);
        PS_UNROLL
        for (int integrator = 0; integrator < PS_INTEGRATOR_COUNT; integrator++)
            if (has_integrator(integrator) && integrator == stepping_integrator(lanes))
                take_step(job, lanes, observers, integrator);
        bool is_any_flagged = pass_turns(lanes);
#else
        bool is_any_flagged = take_step(job, lanes, observers, PS_LAST_INTEGRATOR);
#endif
        if (is_any_flagged)
            find_roots(lanes);
        if (is_any_flagged || steps >= most)
            return steps;
    }
}

/* In C, the hot loop is compiled apart, for this CPU's vectors. */
#ifdef __OPENCL_VERSION__
typedef int ps_hot_loop;
#define PS_HOT_LOOP(hot_loop) step_until_flagged
#else
typedef int (*ps_hot_loop)(const ps_job *job, void *lanes, void *observers, int most);
#define PS_HOT_LOOP(hot_loop) (hot_loop)
#endif

/* The threads of a GPU warp wait for each other after this many steps, so that a flagged one is served. */
enum { PS_MOST_STEPS_UNSERVED = PS_LANES == 1 ? 64 : 1 << 20 };

/* As far as the launch has steps left, which it must have. */
PS_INLINE void step_for_launch(ps_launch *launch, ps_lanes *lanes, ps_lane_observers *observers,
                               ps_hot_loop hot_loop)
{
    ps_int most =
        launch->budget.steps < PS_MOST_STEPS_UNSERVED ? launch->budget.steps : PS_MOST_STEPS_UNSERVED;
    launch->budget.steps -= PS_HOT_LOOP(hot_loop)(launch->job, lanes, observers, (int)most);
}

#endif
