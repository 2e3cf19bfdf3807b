/* Drives a fixed-step integrator. A lane takes equal steps, over many macro points where it can, until it is
 * flagged; only then does the scalar code see its case. */

/* The way to the case's stop is divided into `substeps` equal parts. */
PS_INLINE double leg_start(PS_GLOBAL const ps_case *c)
{
    return c->events == PS_BISECT ? c->anchor.t : grid_time(c->grid, c->macro - 1);
}

PS_INLINE double part_time(PS_GLOBAL const ps_case *c, double start, double part)
{
    if (part == 0 || part >= c->substeps)
        return part == 0 ? start : c->stop;
    return ps_min(fma(part, (c->stop - start) / c->substeps, start), c->stop);
}

/* The part that the body is in. */
PS_INLINE double current_part(PS_GLOBAL const ps_case *c, double start)
{
    if (c->substeps == 1)
        return 0;
    double part = floor((c->body.at.t - start) / (c->stop - start) * c->substeps);
    while (part_time(c, start, part + 1) <= c->body.at.t)
        part++;
    while (part_time(c, start, part) > c->body.at.t)
        part--;
    return part;
}

/* Whole macro steps share one h and one count, so their bits do not depend on when a lane is flagged. */
PS_INLINE bool is_whole_macro_step(PS_GLOBAL const ps_case *c, double start)
{
    return c->macro > c->grid.lag && c->macro < c->grid.count && start == grid_time(c->grid, c->macro - 1) &&
           c->stop == grid_time(c->grid, c->macro);
}

PS_INLINE void plan_steps(ps_pass pass, PS_GLOBAL ps_case *c, ps_lanes *lanes, int l)
{
    double start = leg_start(c), part = current_part(c, start), t = c->body.at.t;
    double origin = start, h = (c->stop - start) / c->substeps, n = part, last_n = c->substeps;
    if (t != part_time(c, start, part)) {
        origin = t;
        h = part_time(c, start, part + 1) - t;
        n = 0;
        last_n = 1;
    } else if (is_whole_macro_step(c, start)) {
        /* A retry needs the state at the macro point, which a lane keeps for one step only. */
        double last =
            c->events == PS_BISECT && c->substeps > 1 ? c->macro : ps_min(c->halt, c->grid.count - 1);
        origin = c->grid.shift * c->grid.dt;
        h = c->grid.dt / c->substeps;
        n = fma(c->macro - 1 - c->grid.lag, c->substeps, part);
        last_n = (last - c->grid.lag) * c->substeps;
    }
    double alarm = next_alarm(pass, c);
    if (alarm < PS_INFINITY)
        last_n = ps_min(ps_max(floor((alarm - origin) / h), n + 1), last_n);
    lanes->origin[l] = origin;
    lanes->h[l] = h;
    lanes->n[l] = c->planned_n = n;
    lanes->last_n[l] = ps_min(last_n, n + steps_left(c));
    bool watches_hull = c->has_wall && c->events == PS_LOCATE && PS_DEGREE > 1;
    lanes->reach[l] = watches_hull ? h / 2 : 0;
    lanes->needs.hull |= watches_hull;
    PS_UNROLL
    for (int i = 0; i < PS_NODE_COUNT; i++)
        lanes->forcing[i][l] = model_forcing(c->model, false, 0);
}

PS_INLINE void idle_lane(ps_lanes *lanes, int l)
{
    lanes->origin[l] = lanes->h[l] = lanes->n[l] = lanes->reach[l] = 0;
    lanes->last_n[l] = PS_INFINITY;
    PS_UNROLL
    for (int i = 0; i < PS_NODE_COUNT; i++)
        lanes->forcing[i][l] = 0;
}

/* A quadratic or cubic lies within its Bézier points, and those lie between its ends and these two. */
PS_INLINE bool hull_is_between_sentries(const ps_lanes *lanes, int l)
{
    const ps_track *y = &lanes->track;
    bool is_exempt = lanes->reach[l] == 0;
    return is_exempt | (is_between_sentries(&lanes->sentries, l, fma(lanes->reach[l], y->v0[l], y->q0[l])) &
                        is_between_sentries(&lanes->sentries, l, fma(-lanes->reach[l], y->v[l], y->q[l])));
}

PS_INLINE void step_lanes(ps_lanes *lanes)
{
    if (lanes->needs.drive) {
        PS_UNROLL
        for (int i = 0; i < PS_NODE_COUNT; i++) {
            PS_INTERLEAVED (lanes) {
                double t = fma(lanes->n[l] + PS_NODE(i), lanes->h[l], lanes->origin[l]);
                lanes->forcing[i][l] = model_forcing(lane_model(&lanes->models, l), true, t);
            }
        }
    }
    integrate(lanes, &lanes->track);
    PS_EACH_LANE {
        lanes->n[l] += 1;
        lanes->sentries.flagged[l] =
            !(is_between_sentries(&lanes->sentries, l, lanes->track.q[l]) & (lanes->n[l] < lanes->last_n[l]));
    }
    if (lanes->needs.hull) {
        PS_EACH_LANE {
            lanes->sentries.flagged[l] |= !hull_is_between_sentries(lanes, l);
        }
    }
}

PS_INLINE void step_twin(ps_lanes *lanes, ps_track *twin)
{
    integrate(lanes, twin);
}

/* Brings the case up to the lane's last step, and hands that step on. */
PS_INLINE void collect_steps(ps_pass pass, PS_GLOBAL ps_case *c, const ps_lanes *lanes, int l)
{
    const ps_track *y = &lanes->track;
    double last = lanes->n[l] - 1, start = leg_start(c), t = c->body.at.t;
    double part = current_part(c, start) + (last - c->planned_n);
    c->steps += lanes->n[l] - c->planned_n;
    if (part >= c->substeps) { /* the lane has passed macro points */
        double points = floor(part / c->substeps);
        part -= points * c->substeps;
        c->macro += points;
        c->stop = grid_time(c->grid, c->macro);
        start = grid_time(c->grid, c->macro - 1);
        drop_anchor(c, make_state(start, y->q0[l], y->v0[l]));
    }
    ps_segment s;
    s.start = make_state(last > c->planned_n ? part_time(c, start, part) : t, y->q0[l], y->v0[l]);
    s.end = make_state(part_time(c, start, part + 1), y->q[l], y->v[l]);
    s.span = 1;
    s.unit = lanes->h[l];
    s.is_rest = false;
    s.q[0] = s.start.q;
    s.v[0] = s.start.v;
    interpolate(lanes, l, &s);
    store_tangent(lanes, l, c, s.end);
    follow_step(pass, c, &s,
                !is_between_sentries(&lanes->sentries, l, s.end.q) || !hull_is_between_sentries(lanes, l));
}
