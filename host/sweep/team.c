#include "sweep/team.h"

#include "store/parts.h"
#include "support/clock.h"

/* Seconds. */
#define SERVING_INTERVAL 0.002
#define REPORTING_INTERVAL 0.25

/* A rank's share of the work is cut into at least and at most this many pieces. They shrink towards the end,
 * so that the ranks finish together whatever their cases cost. */
enum { FEWEST_PIECES = 8, MOST_PIECES = 64, LEADER = 0, NAP_NANOSECONDS = 500000 };

typedef enum { WORKING, WANTS_WORK, LEAVING } rank_state;

/* Every request gets one reply, so neither side can run ahead of the other. */
typedef struct {
    rank_state state;
    bool must_stop;
    int64_t more_cases; /* since the last request; below 0 when a batch was abandoned */
} request;

typedef struct {
    bool must_stop;
    ps_piece piece;
} reply;

typedef struct {
    const ps_link *link;
    ps_monitor *monitor;
    bool must_stop;
    uint64_t own_cases; /* as last told */

    /* The leader's. */
    ps_planner planner;
    uint64_t share, team_cases;
    int present; /* the other ranks that have not left */
    bool has_failed;
    ps_error failure;
} team;

static void nap(void)
{
    nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
}

static reply answer(team *t, request asked)
{
    reply r = {0};
    t->team_cases += (uint64_t)asked.more_cases;
    t->must_stop = t->must_stop || asked.must_stop;
    if (asked.state == WANTS_WORK && !t->must_stop) {
        uint64_t cases =
            ps_least(t->planner.remaining / (2 * (uint64_t)t->link->ranks), t->share / FEWEST_PIECES);
        t->must_stop = t->has_failed =
            !ps_planner_next(&t->planner, 1 + ps_most(cases, t->share / MOST_PIECES), &r.piece, &t->failure);
    }
    r.must_stop = t->must_stop;
    return r;
}

static void serve(team *t)
{
    request asked;
    for (int rank; (rank = t->link->receive(&asked, sizeof asked)) >= 0;) {
        reply r = answer(t, asked);
        t->link->send(rank, &r, sizeof r);
        t->present -= asked.state == LEAVING;
    }
}

static reply ask(team *t, rank_state state, uint64_t own_cases)
{
    bool keep_going = ps_monitor_tick(t->monitor, t->team_cases);
    request asked = {state, t->must_stop || !keep_going, (int64_t)(own_cases - t->own_cases)};
    t->own_cases = own_cases;
    reply r;
    if (t->link->rank == LEADER) {
        r = answer(t, asked);
        serve(t);
        return r;
    }
    t->link->send(LEADER, &asked, sizeof asked);
    while (t->link->receive(&r, sizeof r) < 0)
        nap();
    t->must_stop = r.must_stop;
    return r;
}

static bool tick(void *context, uint64_t computed)
{
    return !ask(context, WORKING, computed).must_stop;
}

static bool work_on(team *t, ps_crew *crew, ps_piece piece, const ps_file *whole, ps_error *error)
{
    ps_planner planner = ps_planner_start(piece, whole);
    if (t->link->rank == LEADER)
        return ps_crew_work(crew, planner, whole, (ps_ticker){tick, t, SERVING_INTERVAL}, error);
    ps_file *part = ps_parts_add(whole, piece.range, error);
    bool ok = part && ps_crew_work(crew, planner, part, (ps_ticker){tick, t, REPORTING_INTERVAL}, error);
    ps_file_close(part);
    return ok;
}

bool ps_team_work(const ps_link *link, ps_crew *crew, ps_planner planner, const ps_file *whole,
                  ps_monitor *monitor, ps_error *error)
{
    team t = {.link = link, .monitor = monitor, .planner = planner};
    t.share = planner.remaining / (uint64_t)link->ranks;
    t.present = link->rank == LEADER ? link->ranks - 1 : 0;
    bool ok = true;
    while (ok) {
        reply r = ask(&t, WANTS_WORK, ps_crew_stored(crew));
        if (!r.must_stop && r.piece.pending == 0)
            break;
        ok = r.must_stop ? ps_fail(error, PS_STOPPED, "stopped") : work_on(&t, crew, r.piece, whole, error);
    }
    t.must_stop = t.must_stop || !ok;
    for (ask(&t, LEAVING, ps_crew_stored(crew)); t.present > 0; ask(&t, LEAVING, t.own_cases))
        nap();
    monitor->finished = monitor->resumed + t.team_cases;
    if (t.has_failed)
        *error = t.failure;
    return ps_team_agree(link, ok && !t.has_failed, error);
}

bool ps_team_agree(const ps_link *link, bool ok, ps_error *error)
{
    int culprit = LEADER;
    if (!link)
        return ok;
    if (link->agree(ok, error, &culprit))
        return ok;
    if (culprit != LEADER && error->code != PS_STOPPED)
        ps_error_set(error, error->code, "rank %d: %s", culprit, error->message);
    return false;
}
