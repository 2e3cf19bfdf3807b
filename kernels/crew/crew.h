/* A crew is one thread or work-item with its PS_LANES cases. It takes new cases from the pass's queue as its
 * own finish, and stops when its budget of steps is spent. Between launches all its state is in its cases. */

typedef struct {
    ps_int next, end; /* the cases that it has claimed and not started */
    ps_int found_queue_empty;
    ps_case cases[PS_LANES];
} ps_crew;

/* The threads of a GPU warp wait for each other after this many steps, so that a flagged one is served. */
enum { PS_CRUISE_STEPS = PS_LANES == 1 ? 64 : 1 << 20 };

/* The number of the next case, or −1. Claiming a block keeps threads out of each other's cache lines. */
PS_INLINE ps_int claim_case(ps_pass pass, PS_GLOBAL ps_crew *crew, PS_GLOBAL unsigned *counters)
{
    if (crew->next >= crew->end && !crew->found_queue_empty) {
        ps_int count = pass.job->case_count;
        crew->next = ps_fetch_add(&counters[PS_CLAIMED], PS_LANES);
        crew->found_queue_empty = crew->next + PS_LANES >= count;
        crew->end = crew->found_queue_empty ? count : crew->next + PS_LANES;
    }
    return crew->next < crew->end ? pass.job->first_case + crew->next++ : -1;
}

PS_INLINE void load_lane(ps_pass pass, PS_GLOBAL ps_case *c, ps_lanes *lanes, int l)
{
    if (c->number < 0) {
        ps_model_words still = {.words = {0}};
        set_lane_model(&lanes->models, l, still.model);
        lanes->track.q[l] = lanes->track.v[l] = 0;
        lanes->tangents.dq[l] = lanes->tangents.dv[l] = lanes->tangents.doublings[l] = 0;
        lanes->sentries.low[l] = -1;
        lanes->sentries.high[l] = 1;
        lanes->sentries.well[l] = PS_NAN;
        idle_lane(lanes, l);
        return;
    }
    set_lane_model(&lanes->models, l, c->model);
    lanes->needs.drive |= model_drive_frequency(c->model) > 0;
    lanes->track.q[l] = c->body.at.q;
    lanes->track.v[l] = c->body.at.v;
    load_tangent(lanes, l, c);
    post_sentries(pass, c, lanes, l);
    plan_steps(pass, c, lanes, l);
}

/* Takes a lane's case on, and its successors, until one needs a step. Returns how many finished. */
PS_FUNCTION unsigned serve_lane(ps_pass pass, PS_GLOBAL ps_crew *crew, PS_GLOBAL unsigned *counters,
                                ps_lanes *lanes, int l, bool has_stepped)
{
    PS_GLOBAL ps_case *c = &crew->cases[l];
    unsigned finished = 0;
    if (has_stepped && c->number >= 0)
        collect_steps(pass, c, lanes, l);
    for (;;) {
        if (c->number < 0) {
            ps_int number = claim_case(pass, crew, counters);
            if (number < 0)
                break;
            start_case(pass, c, number);
        }
        proceed(pass, c);
        if (awaits_report(c)) {
            report_case(pass, c);
        } else if (c->is_over) {
            finish_case(pass, c);
            finished++;
        } else {
            break;
        }
    }
    load_lane(pass, c, lanes, l);
    return finished;
}

/* Returns whether the crew has work left. Serving a lane counts as a step. */
PS_INLINE bool advance_crew(ps_pass pass, PS_GLOBAL ps_crew *crew, PS_GLOBAL unsigned *counters, int budget,
                            bool is_first_launch)
{
    ps_lanes lanes;
    ps_needs nothing = {false};
    lanes.needs = nothing;
    if (is_first_launch) {
        crew->next = crew->end = crew->found_queue_empty = 0;
        for (int l = 0; l < PS_LANES; l++)
            crew->cases[l].number = -1;
    }

    unsigned finished = 0;
    int busy_lanes = 0;
    for (bool has_stepped = false;; has_stepped = true) {
        bool serves_all = !has_stepped || budget <= 0;
        for (int l = 0; l < PS_LANES; l++) {
            if (!serves_all && !lanes.sentries.flagged[l])
                continue;
            busy_lanes -= has_stepped && crew->cases[l].number >= 0;
            finished += serve_lane(pass, crew, counters, &lanes, l, has_stepped);
            busy_lanes += crew->cases[l].number >= 0;
            budget--;
        }
        if (busy_lanes == 0 || (serves_all && has_stepped))
            break;
        budget -= PS_CRUISE(pass)(pass.job, &lanes, budget < PS_CRUISE_STEPS ? budget : PS_CRUISE_STEPS);
    }
    if (finished > 0)
        ps_fetch_add(&counters[PS_FINISHED], finished);
    return busy_lanes > 0;
}
