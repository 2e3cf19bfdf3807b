/* A lane group is one thread or work-item with its PS_LANES cases. It takes new cases from the pass's queue
 * as its own finish, and stops when its budget is spent. Between launches this struct is all its state. */
#ifndef PS_LANES_LANE_GROUP_H
#define PS_LANES_LANE_GROUP_H

#include "lanes/cohort.h"
#include "lanes/hot_loop.h"
#include "lanes/load.h"
#include "lanes/progress.h"
#include "lanes/start.h"

/* A step whose search for events has paused. */
typedef struct {
    ps_search search;
#if PS_PASSES_MACRO_POINTS
    ps_segment segment;
#endif
} ps_paused_step;

typedef struct {
    ps_int next, end; /* the cases that it has claimed and not started */
    ps_int found_queue_empty;
#if PS_HAS_COHORTS
    ps_int has_left_cohorts; /* for the rest of the pass */
#endif
    ps_case cases[PS_LANES];
    ps_paused_step paused[PS_LANES];
} ps_lane_group;

/* The work of starting a case, and of taking one out of its lane and back. */
enum { PS_START_WORK = 4 * PS_STATES, PS_SERVICE_WORK = 2 * PS_STATES };

/* False if there is none left. Claiming a block keeps threads out of each other's cache lines. */
PS_INLINE bool claim_cases(ps_launch *launch, ps_lane_group *group, PS_GLOBAL unsigned *counters)
{
    if (group->next >= group->end && !group->found_queue_empty) {
        ps_int count = launch->job->case_count;
        group->next = ps_fetch_add(&counters[PS_CLAIMED], PS_LANES);
        group->found_queue_empty = group->next + PS_LANES >= count;
        group->end = group->found_queue_empty ? count : group->next + PS_LANES;
    }
    return group->next < group->end;
}

/* Hands a case the steps that its lane has taken, or the one that it paused in. False if it pauses. */
PS_INLINE bool take_steps(ps_launch *launch, ps_case *c, ps_paused_step *paused, ps_lanes *lanes,
                          const ps_lane_observers *observers, int l, bool has_stepped)
{
    ps_segment s;
    ps_wall_findings findings = no_findings();
    if (has_stepped) {
        PS_ASSERT(paused->search.point == 0);
        charge(launch, PS_SERVICE_WORK);
        collect_lane_observers(launch, lanes, observers, l, c);
        if (!collect_turns(c, lanes, l))
            return true;
        if (!collect_steps(c, lanes, l, &s)) {
            observe_rejected_step(c);
            return true;
        }
        findings.left_bounds = has_left_bounds(lanes, l);
        if (findings.left_bounds)
            collect_roots(lanes, l, &findings);
        if (reads_interpolant(launch, c, &findings)) {
            prepare_interpolant(lanes, stepping_integrator(lanes), l);
            interpolate(lanes, stepping_integrator(lanes), l, &s);
        }
#if PS_PASSES_MACRO_POINTS
    } else if (paused->search.point > 0) {
        s = paused->segment;
#endif
    } else {
        return true;
    }
    if (follow_step(launch, c, &s, &findings, &paused->search))
        return true;
#if PS_PASSES_MACRO_POINTS
    paused->segment = s;
#endif
    return false;
}

/* Takes a lane's case on, and its successors, until one needs a step or pauses. Returns how many finished. */
PS_FUNCTION unsigned serve_lane(ps_launch *launch, ps_lane_group *group, PS_GLOBAL unsigned *counters,
                                ps_lanes *lanes, ps_lane_observers *observers, int l, bool has_stepped)
{
    ps_case *c = &group->cases[l];
    unsigned finished = 0;
    ps_case_progress progress = PS_IS_FINISHED;
    if (c->number >= 0 && !take_steps(launch, c, &group->paused[l], lanes, observers, l, has_stepped))
        progress = PS_IS_PAUSED;
    while (progress == PS_IS_FINISHED) {
        if (c->number < 0) {
            if (!claim_cases(launch, group, counters))
                break;
            start_case(launch, c, launch->job->first_case + group->next++);
            charge(launch, PS_START_WORK);
        }
        progress = advance_case(launch, c);
        if (progress == PS_IS_FINISHED) {
            c->number = -1;
            finished++;
        }
    }
    /* Either way the whole lane is written, so that a GPU need not keep it in registers meanwhile. */
    if (progress == PS_NEEDS_STEP)
        load_lane(launch, c, lanes, observers, l);
    else
        empty_lane(lanes, observers, l);
    return finished;
}

PS_INLINE void start_group(ps_lane_group *group)
{
    group->next = group->end = group->found_queue_empty = 0;
#if PS_HAS_COHORTS
    group->has_left_cohorts = false;
#endif
    for (int l = 0; l < PS_LANES; l++) {
        group->cases[l].number = -1;
        group->paused[l].search.point = group->paused[l].search.stop = 0;
    }
}

PS_INLINE int first_busy_lane(const ps_lane_group *group)
{
    int l = 0;
    while (group->cases[l].number < 0)
        l++;
    return l;
}

#if PS_HAS_COHORTS

/* A pass goes by cohorts until one fails, or exceeds a whole budget. Returns whether it has any left. */
PS_FUNCTION bool advance_cohorts(ps_launch *launch, ps_lane_group *group, PS_GLOBAL unsigned *counters,
                                 ps_lanes *lanes, ps_lane_observers *observers, ps_hot_loop hot_loop)
{
    if (group->has_left_cohorts || !suits_cohorts(launch))
        return false;
    ps_case *leader = &group->cases[0];
    unsigned finished = 0;
    lanes->lone = -1;
    while (may_work(launch)) {
        if (!claim_cases(launch, group, counters)) {
            group->has_left_cohorts = true;
            break;
        }
        start_case(launch, leader, launch->job->first_case + group->next);
        ps_int claimed = group->end - group->next, alike = launch->job->physical_count - leader->physical;
        int size = (int)(claimed < alike ? claimed : alike);
        bool fits = cohort_steps(leader) <= (double)launch->budget.steps;
        if (!fits && finished > 0) /* it may fit the next launch */
            break;
        charge(launch, (ps_int)PS_LANES * PS_START_WORK);
        if (!fits || !run_cohort(launch, leader, size, lanes, observers, hot_loop)) {
            group->has_left_cohorts = true;
            break;
        }
        group->next += size;
        finished += (unsigned)size;
    }
    leader->number = -1;
    if (finished > 0)
        ps_fetch_add(&counters[PS_FINISHED], finished);
    return !group->has_left_cohorts;
}

#else

#define advance_cohorts(launch, group, counters, lanes, observers, hot_loop) false

#endif

/* Works until the launch's budget is spent. Returns whether the group has cases left. */
PS_INLINE bool advance_group(ps_launch *launch, ps_lane_group *group, PS_GLOBAL unsigned *counters,
                             ps_hot_loop hot_loop)
{
    ps_lanes lanes;
    ps_lane_observers observers;
    ps_needs none = {0};
    lanes.needs = none;
    start_lane_observers(launch, &observers);
    start_lane_turns(&lanes);
    PS_ASSERT(launch->budget.steps > 0 && launch->budget.work > 0);
    if (advance_cohorts(launch, group, counters, &lanes, &observers, hot_loop))
        return true;

    /* First every lane is loaded. The unflagged ones are served last, to leave their steps with their cases.
     */
    enum { EVERY_LANE, FLAGGED_LANES, UNFLAGGED_LANES } served = EVERY_LANE;
    unsigned finished = 0;
    int busy_lanes = 0;
    for (;;) {
        bool has_stepped = served != EVERY_LANE;
        ps_lane_set flagged = has_stepped ? lanes_set_in(lanes.flagged) : 0;
        ps_lane_set waiting = served == FLAGGED_LANES ? flagged : PS_ALL_LANES & ~flagged;
        for (; waiting != 0; waiting &= waiting - 1) {
            int l = first_lane(waiting);
            busy_lanes -= has_stepped && group->cases[l].number >= 0;
            finished += serve_lane(launch, group, counters, &lanes, &observers, l, has_stepped);
            busy_lanes += group->cases[l].number >= 0;
        }
        if (busy_lanes > 0 && launch->budget.steps > 0 && may_work(launch)) {
            lanes.lone = PS_STEPS_LONE_LANES && busy_lanes == 1 ? first_busy_lane(group) : -1;
            step_for_launch(launch, &lanes, &observers, hot_loop);
            served = FLAGGED_LANES;
        } else if (busy_lanes > 0 && served == FLAGGED_LANES) {
            served = UNFLAGGED_LANES;
        } else {
            break;
        }
    }
    if (finished > 0)
        ps_fetch_add(&counters[PS_FINISHED], finished);
    return busy_lanes > 0;
}

#endif
