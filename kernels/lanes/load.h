/* Puts a case into a lane. */
#ifndef PS_LANES_LOAD_H
#define PS_LANES_LOAD_H

#include "events/bounds.h"
#include "lanes/roots.h"
#include "lanes/screen.h"
#include "lanes/turns.h"
#include "studies/observer.h"

PS_INLINE void load_motion(const ps_solver *solver, ps_lanes *lanes, int l)
{
    set_lane_model(&lanes->models, l, &solver->model);
    lanes->needs.drive |= model_is_driven(&solver->model);
    set_lane(&lanes->states.now, l, solver->body.at.y);
    set_bounds(solver, &lanes->bounds, l);
}

PS_INLINE void load_lane(ps_launch *launch, ps_case *c, ps_lanes *lanes, ps_lane_observers *observers, int l)
{
    ps_solver *solver = &c->solver;
    PS_ASSERT(!solver->is_over && solver->body.at.t < next_halt(solver) && steps_left(solver) > 0);
    load_motion(solver, lanes, l);
    need_screen(solver, &lanes->needs);
    load_walls(solver, lanes, l);
    load_lane_observers(launch, lanes, observers, l, c);
    plan_steps(solver, lanes, l, next_observed_time(launch, observers, c));
    load_turns(launch, c, lanes, l);
}

PS_INLINE void empty_lane(ps_lanes *lanes, ps_lane_observers *observers, int l)
{
    ps_model_words still = {.words = {0}};
    set_lane_model(&lanes->models, l, &still.model);
    PS_EACH_STATE (i)
        lanes->states.now.of[i][l] = 0;
    PS_UNROLL
    for (int pair = 0; pair < PS_PAIRS; pair++) {
        lanes->bounds.low[pair][l] = -1;
        lanes->bounds.high[pair][l] = 1;
    }
    idle_walls(lanes, l);
    idle_lane_observers(observers, l);
    idle_lane(lanes, l);
    idle_turns(lanes, l);
}

#endif
