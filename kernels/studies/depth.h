/* The depth and the duration of contacts that are no impacts, as at an elastic wall. The deepest point is at
 * an event, at the end, or where the depth's rate turns. */
#ifndef PS_STUDIES_DEPTH_H
#define PS_STUDIES_DEPTH_H

#include "studies/extremes.h"

#if PS_GUARDS > 0

PS_INLINE bool has_soft_contacts(void)
{
    bool has_any = false;
    for (int k = 0; k < PS_CONTACTS; k++)
        has_any |= model_contact_walls[k] < 0;
    return has_any;
}

PS_INLINE bool may_turn(const ps_model_balls *balls, int contact)
{
    return !(fabs(balls->rates[contact].centre) > balls->rates[contact].radius);
}

PS_INLINE bool any_may_turn(const ps_model_balls *balls)
{
    bool may = false;
    PS_UNROLL
    for (int k = 0; k < PS_CONTACTS; k++)
        if (model_contact_walls[k] < 0)
            may |= may_turn(balls, k);
    return may;
}

PS_INLINE void start_depth(ps_case *c)
{
    c->soft.deepest = 0;
    for (int k = 0; k < PS_CONTACTS; k++)
        c->soft.elements[k] = -1;
}

PS_INLINE void follow_depth(ps_launch *launch, ps_case *c, const ps_segment *s)
{
    ps_model_balls balls;
    if (!has_soft_contacts() || !is_recorded(launch, PS_OUT_MAX_PENETRATION))
        return;
    screen_segment(&c->solver.model, s, PS_DEGREE, &balls);
    for (int k = 0; k < PS_CONTACTS; k++) {
        ps_extremes depth = {0, c->soft.deepest};
        if (may_turn(&balls, k))
            find_extremes(launch, &c->solver.model, s, PS_MODEL_QUANTITIES + k, &depth);
        c->soft.deepest = depth.highest;
    }
}

PS_INLINE void open_contact(ps_case *c, int contact, ps_int element)
{
    c->soft.elements[contact] = model_contact_walls[contact] < 0 ? element : -1;
    c->soft.since[contact] = c->solver.body.at.t;
}

/* `to` is −1 for nowhere. */
PS_INLINE void move_open_contact(ps_case *c, ps_int from, ps_int to)
{
    for (int k = 0; k < PS_CONTACTS; k++)
        if (c->soft.elements[k] == from)
            c->soft.elements[k] = to;
}

/* Before and after an event, and at the end. */
PS_INLINE void look_at_depth(ps_launch *launch, ps_case *c)
{
    const ps_state *at = &c->solver.body.at;
    ps_variables variables;
    if (!has_soft_contacts())
        return;
    model_variables(&c->solver.model, at->t, at->y, &variables);
    for (int k = 0; k < PS_CONTACTS; k++) {
        if (model_contact_walls[k] < 0 && variables.lasts[k] != 0) {
            c->soft.deepest = ps_max(variables.quantities[PS_MODEL_QUANTITIES + k], c->soft.deepest);
        } else if (c->soft.elements[k] >= 0) {
            put(launch, PS_OUT_CONTACT_DURATION, c->soft.elements[k], at->t - c->soft.since[k]);
            c->soft.elements[k] = -1;
        }
    }
}

#define reach_soft_depth(c, depth) ((c)->soft.deepest = ps_max(depth, (c)->soft.deepest))
#define soft_depth(c) ((c)->soft.deepest)
#define save_depth(c) ((c)->soft.deepest_at_checkpoint = (c)->soft.deepest)
#define restore_depth(c) ((c)->soft.deepest = (c)->soft.deepest_at_checkpoint)

#else

#define has_soft_contacts() false
#define start_depth(c) ((void)0)
#define follow_depth(launch, c, s) ((void)0)
#define open_contact(c, contact, element) ((void)0)
#define move_open_contact(c, from, to) ((void)0)
#define look_at_depth(launch, c) ((void)0)
#define reach_soft_depth(c, depth) ((void)0)
#define soft_depth(c) 0.0
#define save_depth(c) ((void)0)
#define restore_depth(c) ((void)0)

#endif

#endif
