/* What the observers do for a master: they follow its turns, and write the errors of its coupling. */
#ifndef PS_STUDIES_COUPLED_H
#define PS_STUDIES_COUPLED_H

#include "studies/contacts.h"
#include "studies/trace.h"

/* An undivided case has none. */
PS_INLINE void report_coupling(ps_launch *launch, const ps_case *c)
{
    ps_int inputs = launch->job->input_count, bonds = launch->job->bond_count;
    for (int i = 0; i < inputs + bonds; i++) {
#if PS_IS_DIVIDED
        double value = c->solver.model.word[i < inputs ? PS_JUMP_WORD + i : PS_RESIDUAL_WORD + i - inputs];
#else
        double value = 0;
#endif
        put(launch, i < inputs ? PS_OUT_COUPLING_ERROR : PS_OUT_RESIDUAL_ENERGY,
            i < inputs ? c->number * inputs + i : c->number * bonds + i - inputs,
            has_failed(&c->solver) ? PS_NAN : value);
    }
}

#if PS_IS_DIVIDED

/* Its depth, or the rate of that, can jump at an exchange. */
PS_INLINE bool coupled_contact_lasts(const ps_solver *solver)
{
    bool can = false, does = false;
    for (int k = 0; k < PS_CONTACTS; k++)
        can |= model_contact_is_coupled[k];
    if (!can)
        return false;
    ps_variables variables;
    model_variables(&solver->model, solver->body.at.t, solver->body.at.y, &variables);
    for (int k = 0; k < PS_CONTACTS; k++)
        does |= model_contact_is_coupled[k] && variables.lasts[k] != 0;
    return does;
}

/* At the end of a turn, and once inputs have been taken. */
PS_INLINE void observe_exchange(ps_launch *launch, ps_case *c)
{
    if (coupled_contact_lasts(&c->solver))
        look_at_depth(launch, c);
}

/* At its start, before any input is taken. */
PS_INLINE void observe_macro_step(ps_case *c)
{
#if PS_WITH_EXTRAS
    ps_segment s;
    if (!c->trace.is_on)
        return;
    c->trace.first_sample = c->trace.seen.sample;
    still_segment(&s, PS_DEGREE, c->solver.body.at, c->solver.stop, false);
    queue_segment(c, &s, s.end.t);
#endif
}

PS_INLINE void observe_turn(ps_case *c)
{
#if PS_WITH_EXTRAS
    if (c->trace.is_on)
        c->trace.seen.sample = c->trace.first_sample;
#endif
}

/* The other subsystems may have written samples beyond it. */
PS_INLINE void observe_termination(ps_launch *launch, ps_case *c)
{
#if PS_WITH_EXTRAS
    if (c->trace.is_on && launch->job->samples > 0)
        c->trace.seen.sample =
            (ps_int)ps_min(ceil(c->solver.body.at.t * (1 - 0x1p-50) / launch->job->sample_interval),
                           (double)launch->job->samples);
#endif
}

/* Every exchange of a macro step that reaches this time must be observed. */
PS_INLINE double next_observed_exchange(ps_launch *launch, const ps_case *c)
{
    if (coupled_contact_lasts(&c->solver))
        return 0;
#if PS_WITH_EXTRAS
    if (c->trace.is_on && c->trace.seen.sample > c->trace.first_sample)
        return 0;
#endif
    return next_traced_time(launch, c, false, false);
}

#endif

#if PS_IS_DIVIDED && PS_GUARDS > PS_KINKS

PS_INLINE void save_contact_record(ps_case *c)
{
    ps_contact_record *record = &c->record_at_checkpoint;
    if (PS_CONTACTS == 0 || c->solver.events != PS_BISECT)
        return;
    record->contacts = c->contacts;
    record->soft = c->soft;
    for (int k = 0; k < PS_CONTACTS; k++) {
        record->matching[k] = c->matching[k];
#if PS_WITH_EXTRAS
        record->past_notes[k] = c->past_notes[k];
#endif
    }
}

/* After a rollback. Rows need no clearing, as they are written again or padded. */
PS_INLINE void observe_undone_events(ps_launch *launch, ps_case *c)
{
    const ps_contact_record *record = &c->record_at_checkpoint;
    if (PS_CONTACTS == 0)
        return;
    c->contacts = record->contacts;
    c->soft = record->soft;
    for (int k = 0; k < PS_CONTACTS; k++) {
        c->matching[k] = record->matching[k];
#if PS_WITH_EXTRAS
        c->past_notes[k] = record->past_notes[k];
#endif
        if (c->soft.elements[k] >= 0)
            put(launch, PS_OUT_CONTACT_DURATION, c->soft.elements[k], PS_NAN);
    }
}

#else

#define save_contact_record(c) ((void)0)

#endif

#endif
