/* The course of one case: what follows a step, a macro point and a rest. */

PS_INLINE void head_for(PS_GLOBAL ps_case *c, double macro)
{
    c->halt = ps_min(next_section_point(c), c->grid.count);
    c->macro = PS_PASSES_MACRO_POINTS ? c->halt : macro;
    c->stop = grid_time(c->grid, c->macro);
    drop_anchor(c, c->body.at);
}

/* `has_strayed` is false if the lane has shown that the step kept clear of the wall. */
PS_INLINE void follow_step(ps_pass pass, PS_GLOBAL ps_case *c, ps_segment *s, bool has_strayed)
{
    if (!is_sound(s->end)) {
        c->body.at = s->start;
        raise_status(c, PS_DIVERGED);
        return;
    }
    ps_encounter encounter = PS_FREE;
    bool is_retry = c->bisection.stage != PS_FIRST_TRY;
    if (c->has_wall && has_strayed) {
        if (c->events == PS_LOCATE)
            encounter = locate(c->wall, s, PS_DEGREE);
#if PS_PASSES_MACRO_POINTS
        else if (!is_retry)
            skip_macro_points(c, s);
#endif
    }
    watch(pass, c, s);
    if (!is_retry && !(c->events == PS_BISECT && is_in_contact(c->wall, s->end))) {
        basin_after_step(pass, c, s);
    }
    c->body.at = s->end;
    if (encounter == PS_HIT)
        record_contact(pass, c, s->end);
    if (encounter != PS_FREE)
        leave_wall(c);
}

PS_INLINE void reach_stop(ps_pass pass, PS_GLOBAL ps_case *c)
{
    if (c->events == PS_STEP_END)
        step_end_looks(pass, c);
    else if (c->events == PS_BISECT && !bisect_accepts(pass, c))
        return;
    basin_at_macro_point(pass, c);
    if (c->macro < c->grid.count)
        head_for(c, c->macro + 1);
    else
        c->is_over = true;
}

/* A rest takes no steps. */
PS_INLINE void sit_out(ps_pass pass, PS_GLOBAL ps_case *c)
{
    ps_segment s;
    double until = ps_min(c->body.rest_until, grid_time(c->grid, c->halt));
    segment_of_rest(&s, PS_DEGREE, c->body.at, until);
    watch(pass, c, &s);
    c->body.at = s.end;
    double point = grid_point_until(c->grid, until);
    head_for(c, grid_time(c->grid, point) < until ? point + 1 : point);
}

PS_INLINE bool awaits_report(PS_GLOBAL const ps_case *c)
{
    return !c->is_reported && (c->is_settled || c->is_over);
}

/* Does all that needs no step of the integrator. */
PS_INLINE void proceed(ps_pass pass, PS_GLOBAL ps_case *c)
{
    while (!c->is_over && !awaits_report(c)) {
        if (c->body.at.t >= c->stop) {
            reach_stop(pass, c);
        } else if (c->body.at.t < c->body.rest_until) {
            basin_at_rest(pass, c);
            if (!awaits_report(c))
                sit_out(pass, c);
        } else if (steps_left(c) <= 0) {
            raise_status(c, PS_STEP_LIMIT);
        } else {
            return;
        }
    }
}

/* Posts the sentries around the positions at which a step needs nothing from the scalar code. */
PS_INLINE void post_sentries(ps_pass pass, PS_GLOBAL const ps_case *c, ps_lanes *lanes, int l)
{
    double inner = -c->wall.outward * PS_POSITION_LIMIT, outer = -inner;
    if (c->has_wall && c->is_armed) {
        inner = c->wall.position;
    } else if (c->has_wall) {
        /* In the wall, each macro point could show it sinking; after that, only a new depth or leaving. */
        outer = c->wall.position;
        inner = c->status == PS_SANK ? c->contacts.deepest : outer;
    }
    if (PS_IS_ADAPTIVE && c->events == PS_BISECT)
        outer = inner; /* any macro point could be the start of a retry */
    lanes->sentries.low[l] = c->wall.outward > 0 ? inner : outer;
    lanes->sentries.high[l] = c->wall.outward > 0 ? outer : inner;
    post_basin_sentries(pass, c, lanes, l);
}

PS_INLINE double next_alarm(ps_pass pass, PS_GLOBAL const ps_case *c)
{
    double alarm = watch_alarm(pass, c);
    return ps_min(tangent_alarm(c), alarm);
}
