/* The hot loop. */
#ifndef PS_LANES_HOT_LOOP_H
#define PS_LANES_HOT_LOOP_H

#include "lanes/lockstep.h"
#include "lanes/lone.h"
#include "lanes/roots.h"
#include "lanes/screen.h"
#include "lanes/tangents.h"
#include "lanes/trace.h"
#include "lanes/unchecked.h"
#include "studies/observer.h"

/* Returns whether any is flagged. */
PS_INLINE bool take_step(PS_GLOBAL const ps_job *job, ps_lanes *lanes, ps_lane_observers *observers,
                         int integrator)
{
    bool is_any_flagged = step_lanes(lanes, integrator);
    bool is_screened = screen_lanes(lanes, integrator);
    is_screened |= step_lane_tangents(lanes, &observers->tangents);
    is_screened |= watch_lanes(job, lanes, &observers->basins);
    is_screened |= observe_lanes(job, lanes, observers);
    if (trace_lanes(lanes, &observers->traces) || is_screened)
        is_any_flagged = PS_IS_DIVIDED || is_any_set(lanes->flagged);
    return is_any_flagged;
}

/* Steps all lanes until one is flagged, `most` times at most. Returns how often. */
PS_FUNCTION int step_until_flagged(PS_GLOBAL const ps_job *job, ps_lanes *lanes, ps_lane_observers *observers,
                                   int most)
{
    int taken = 0;
#if PS_STEPS_LONE_LANES
    if (lanes->lone >= 0 && !lanes->needs.screen && !observes_each_step(observers))
        return step_lone_lane(lanes, most);
#endif
#if PS_HAS_LOCKSTEP
    bool has_flagged;
    taken = step_in_lockstep(lanes, most, &has_flagged);
    if (has_flagged || taken >= most)
        return taken;
#elif PS_HAS_UNCHECKED_RUNS
    if (!lanes->needs.screen && !observes_each_step(observers))
        taken = step_unchecked(lanes, most - 1);
#endif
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
