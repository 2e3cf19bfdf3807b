/* Drives an adaptive integrator. A lane takes its own steps until it is flagged; only then does the scalar
 * code see its case. */

PS_INLINE void plan_steps(ps_pass pass, PS_GLOBAL ps_case *c, ps_lanes *lanes, int l)
{
    lanes->t[l] = c->body.at.t;
    lanes->stop[l] = c->stop;
    lanes->alarm[l] = next_alarm(pass, c);
    lanes->steps[l] = 0;
    lanes->max_steps[l] = steps_left(c);
    lanes->needs.hull |= c->has_wall;
    if (PS_PASSES_MACRO_POINTS)
        return;
    lanes->proposal[l] = c->proposal;
    lanes->rtol[l] = c->rtol;
    lanes->atol[l] = c->atol;
    lanes->macro[l] = c->macro;
    lanes->last_macro[l] = ps_min(c->halt, c->grid.count - 1);
    lanes->dt[l] = c->grid.dt;
    lanes->shift[l] = c->grid.shift;
    lanes->lag[l] = c->grid.lag;
}

PS_INLINE void idle_lane(ps_lanes *lanes, int l)
{
    lanes->t[l] = lanes->steps[l] = lanes->proposal[l] = lanes->macro[l] = lanes->last_macro[l] = 0;
    lanes->dt[l] = lanes->shift[l] = lanes->lag[l] = 0;
    lanes->rtol[l] = lanes->atol[l] = 1;
    lanes->stop[l] = lanes->alarm[l] = lanes->max_steps[l] = PS_INFINITY;
    lanes->rejected[l] = 0;
}

/* With M bounding its curvature, the position keeps within Mx²/2 of its first tangent and within M·span²/8
 * of its chord. The first clears a step that leaves the wall, the second one that passes near it. */
PS_INLINE bool hull_is_between_sentries(const ps_lanes *lanes, int l)
{
    double c[PS_DEGREE + 1], span = lane_span(lanes, l), end = lanes->track.q[l];
    track_position(&lanes->track, l, c);
    double sag = curvature_bound(c, PS_DEGREE, span) * span * span, ahead = fma(c[1], span, c[0]);
    double low = lanes->sentries.low[l], high = lanes->sentries.high[l];
    bool is_above = ((c[0] >= low) & (ahead - sag / 2 > low)) | (ps_min(c[0], end) - sag / 8 > low);
    bool is_below = ((c[0] <= high) & (ahead + sag / 2 < high)) | (ps_max(c[0], end) + sag / 8 < high);
    return is_above & is_below;
}

PS_INLINE void step_lanes(ps_lanes *lanes)
{
    PS_EACH_LANE {
        lanes->t0[l] = lanes->t[l];
        if (!PS_PASSES_MACRO_POINTS) {
            double macro = lanes->macro[l], stop = lanes->stop[l];
            double next = inner_point_time(macro + 1, lanes->lag[l], lanes->shift[l], lanes->dt[l]);
            lanes->macro[l] = lanes->t[l] < stop ? macro : macro + 1;
            lanes->stop[l] = lanes->t[l] < stop ? stop : next;
        }
    }
    integrate(lanes, &lanes->track, true);
    PS_EACH_LANE {
        lanes->strayed[l] = !is_between_sentries(&lanes->sentries, l, lanes->track.q[l]);
    }
    if (lanes->needs.hull) {
        PS_INTERLEAVED (lanes) {
            lanes->strayed[l] |= !hull_is_between_sentries(lanes, l);
        }
    }
    PS_EACH_LANE {
        bool must_halt = PS_PASSES_MACRO_POINTS || lanes->macro[l] >= lanes->last_macro[l];
        lanes->steps[l] += 1;
        lanes->sentries.flagged[l] = lanes->strayed[l] | ((lanes->t[l] >= lanes->stop[l]) & must_halt) |
                                     (lanes->t[l] >= lanes->alarm[l]) |
                                     (lanes->steps[l] >= lanes->max_steps[l]);
    }
}

PS_INLINE void step_twin(ps_lanes *lanes, ps_track *twin)
{
    integrate(lanes, twin, false);
}

/* Brings the case up to the lane's last step, and hands that step on. */
PS_INLINE void collect_steps(ps_pass pass, PS_GLOBAL ps_case *c, const ps_lanes *lanes, int l)
{
    const ps_track *y = &lanes->track;
    ps_segment s;
    s.start = make_state(lanes->t0[l], y->q0[l], y->v0[l]);
    s.end = make_state(lanes->t[l], y->q[l], y->v[l]);
    c->steps += lanes->steps[l];
    store_tangent(lanes, l, c, s.end);
    if (!PS_PASSES_MACRO_POINTS) {
        c->proposal = lanes->proposal[l];
        c->macro = lanes->macro[l];
        c->stop = lanes->stop[l];
        if (lanes->rejected[l]) {
            c->body.at = s.start;
            return;
        }
    }
    s.is_rest = false;
    track_position(y, l, s.q);
    interpolate(lanes, l, &s);
    follow_step(pass, c, &s, lanes->strayed[l]);
}
