/* `step_end`: the wall is looked at only at macro points, and the body is left where it is. */

PS_INLINE bool step_end_fires(PS_GLOBAL const ps_case *c, double q)
{
    return c->is_armed && wall_gap(c->wall, q) <= 0;
}

/* A macro point at which nothing fires. */
PS_INLINE void step_end_passes(PS_GLOBAL ps_case *c, ps_state at)
{
    c->is_armed = wall_gap(c->wall, at.q) > 0;
    record_depth(c, at.q);
    if (!c->is_armed && c->wall.outward * at.v < 0)
        raise_status(c, PS_SANK);
}

PS_INLINE void step_end_looks(ps_pass pass, PS_GLOBAL ps_case *c)
{
    if (!step_end_fires(c, c->body.at.q)) {
        step_end_passes(c, c->body.at);
        return;
    }
    record_contact(pass, c, c->body.at);
    c->body.at.v *= -c->wall.restitution;
    c->is_armed = false;
}
