/* `bisect`: a macro step that ends in contact is retried from its start with other lengths. */

PS_INLINE void drop_anchor(PS_GLOBAL ps_case *c, ps_state at)
{
    c->anchor = at;
    keep_watch(c);
}

PS_INLINE void retry(PS_GLOBAL ps_case *c, double until)
{
    c->body.at = c->anchor;
    take_back_watch(c);
    c->stop = until;
    c->retries++;
}

/* Called when the body has reached its stop. True if that completes the macro step; otherwise the case has
 * been given its next try, or the rest of the step after a contact. */
PS_INLINE bool bisect_accepts(ps_pass pass, PS_GLOBAL ps_case *c)
{
    PS_GLOBAL ps_bisection *b = &c->bisection;
    bool touches = b->stage == PS_CLOSING || is_in_contact(c->wall, c->body.at);
    if (b->stage == PS_FIRST_TRY) {
        if (!touches)
            return true;
        b->early = c->anchor.t;
    }
    if (touches)
        b->late = c->stop;
    else
        b->early = c->stop;

    double middle = (b->early + b->late) / 2;
    bool narrows = b->late - b->early >= c->event_tol && b->early < middle && middle < b->late;
    if (narrows || !touches) {
        b->stage = narrows ? PS_NARROWING : PS_CLOSING;
        retry(c, narrows ? middle : b->late);
        return false;
    }
    b->stage = PS_FIRST_TRY;
    record_contact(pass, c, c->body.at);
    leave_wall(c);
    drop_anchor(c, c->body.at);
    c->stop = grid_time(c->grid, c->macro);
    if (c->body.at.t < c->stop)
        c->retries++;
    return false;
}
