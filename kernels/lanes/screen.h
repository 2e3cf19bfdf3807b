/* Flags the lanes whose last step may have changed a guard of a compiled model, or have passed the deepest
 * point of a contact. The scalar code screens the step again, a little more sharply, and so does the same
 * with it whether or not the lane was flagged. */
#ifndef PS_LANES_SCREEN_H
#define PS_LANES_SCREEN_H

#include "lanes/driver.h"
#include "studies/depth.h"

#if PS_GUARDS > 0

PS_INLINE void need_screen(const ps_solver *solver, ps_needs *needs)
{
    needs->screen |= has_soft_contacts() || screens_guards(solver, PS_DEGREE);
    needs->screen_of_hull |= has_soft_contacts() || solver->events == PS_LOCATE;
}

PS_INLINE void screen_hulls(ps_lanes *lanes, int integrator)
{
    PS_EACH_LANE {
        ps_model_words copy;
        const ps_model *m = lane_model(&lanes->models, l, &copy);
        ps_segment s;
        ps_model_balls balls;
        lane_segment(lanes, integrator, l, &s);
        segment_balls(m, &s, PS_DEGREE_OF(integrator), PS_TIME_SLACK, &balls);
        bool is_near =
            any_may_change(m, &balls, screened_roles(PS_DEGREE_OF(integrator))) | any_may_turn(&balls);
        lanes->flagged[l] |= is_near & is_busy(lanes, l);
    }
}

/* Enough where guards are looked at only at the ends of steps. */
PS_INLINE void screen_ends(ps_lanes *lanes, int integrator)
{
    PS_EACH_LANE {
        ps_model_words copy;
        const ps_model *m = lane_model(&lanes->models, l, &copy);
        ps_segment s;
        ps_ball y[PS_STATES];
        ps_model_balls balls;
        last_step(lanes, integrator, l, &s);
        PS_EACH_STATE (i)
            y[i] = rounded_ball(s.end.y[i], 0);
        model_balls(m, make_ball(s.end.t, PS_TIME_SLACK * s.end.t), y, &balls);
        lanes->flagged[l] |= any_may_change(m, &balls, PS_EVENT_GUARD) & is_busy(lanes, l);
    }
}

/* Returns whether it may have flagged any. */
PS_INLINE bool screen_lanes(ps_lanes *lanes, int integrator)
{
    if (!lanes->needs.screen)
        return false;
    if (is_adaptive(integrator) || lanes->needs.screen_of_hull)
        screen_hulls(lanes, integrator);
    else
        screen_ends(lanes, integrator);
    return true;
}

#else

#define need_screen(solver, needs) ((void)0)
#define screen_lanes(lanes, integrator) false

#endif

#endif
