#include "sweep/crew.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "backends/engine.h"
#include "store/cases.h"
#include "support/clock.h"
#include "sweep/pace.h"

typedef struct {
    ps_batch batch;
    uint64_t pending; /* of the batch's cases */
    bool is_computed; /* and so the writer's, until it is stored */
} slot;

typedef struct {
    ps_crew *crew;
    ps_engine *engine;
    ps_pace pace;
    slot slots[PS_ENGINE_SLOTS];
    int computing;      /* the slot */
    uint64_t under_way; /* cases computed of that slot */
    bool has_ended;     /* computing, that is */
} worker;

struct ps_crew {
    const ps_sweep *sweep;
    worker workers[PS_MAX_DEVICES];
    int count;
    const ps_file *file;

    pthread_mutex_t mutex; /* guards all below, and each worker's flags and counts */
    pthread_cond_t changed;
    ps_planner planner;
    uint64_t computed, stored;
    int running; /* threads */
    bool is_halted;
    ps_error error; /* why, if it is */
};

ps_crew *ps_crew_open(const ps_sweep *sweep, const ps_devices *devices, ps_error *error)
{
    ps_crew *crew = calloc(1, sizeof *crew);
    if (!crew && !ps_out_of_memory(error))
        return NULL;
    crew->sweep = sweep;
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&crew->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&crew->mutex, NULL);
    for (const ps_device *device = devices->items; device < devices->items + devices->count; device++) {
        ps_engine *engine = ps_engine_open(sweep, device, error);
        if (!engine) {
            ps_crew_close(crew);
            return NULL;
        }
        crew->workers[crew->count++] = (worker){
            .crew = crew, .engine = engine, .pace = ps_pace_start(sweep, device, ps_engine_width(engine))};
    }
    return crew;
}

void ps_crew_close(ps_crew *crew)
{
    if (!crew)
        return;
    for (worker *w = crew->workers; w < crew->workers + crew->count; w++) {
        ps_engine_close(w->engine);
        for (int i = 0; i < PS_ENGINE_SLOTS; i++)
            ps_batch_release(&w->slots[i].batch);
    }
    pthread_cond_destroy(&crew->changed);
    pthread_mutex_destroy(&crew->mutex);
    free(crew);
}

uint64_t ps_crew_stored(const ps_crew *crew)
{
    return crew->stored;
}

/* With the mutex held. The first failure is kept, and outranks a stop. */
static void halt(ps_crew *crew, const ps_error *error)
{
    if (!crew->is_halted || (crew->error.code == PS_STOPPED && error->code != PS_STOPPED))
        crew->error = *error;
    crew->is_halted = true;
    pthread_cond_broadcast(&crew->changed);
}

static void end_thread(ps_crew *crew)
{
    crew->running--;
    pthread_cond_broadcast(&crew->changed);
    pthread_mutex_unlock(&crew->mutex);
}

static bool heartbeat(void *context, uint64_t finished)
{
    worker *w = context;
    pthread_mutex_lock(&w->crew->mutex);
    w->under_way = ps_least(finished, w->slots[w->computing].pending);
    bool keep_going = !w->crew->is_halted;
    pthread_mutex_unlock(&w->crew->mutex);
    return keep_going;
}

static bool compute_batch(worker *w, ps_range range, ps_error *error)
{
    ps_batch *batch = &w->slots[w->computing].batch;
    double started = ps_now();
    if (!ps_batch_prepare(batch, w->crew->sweep, range, error) ||
        !ps_engine_compute(w->engine, batch, w->computing, heartbeat, w, error))
        return false;
    ps_pace_measure(&w->pace, ps_range_cases(range), ps_now() - started);
    return true;
}

/* With the mutex held, which it lets go while the device works. False when there is no more to do. */
static bool compute_next(worker *w)
{
    ps_crew *crew = w->crew;
    slot *s = &w->slots[w->computing];
    while (s->is_computed && !crew->is_halted)
        pthread_cond_wait(&crew->changed, &crew->mutex);
    if (crew->is_halted)
        return false;
    ps_error error;
    ps_piece piece;
    uint64_t cases = ps_pace_next(&w->pace, crew->planner.remaining / (uint64_t)crew->count);
    bool ok = ps_planner_next(&crew->planner, cases, &piece, &error);
    if (ok && piece.pending == 0)
        return false;
    s->pending = piece.pending;
    pthread_mutex_unlock(&crew->mutex);
    ok = ok && compute_batch(w, piece.range, &error);
    pthread_mutex_lock(&crew->mutex);
    w->under_way = 0;
    if (!ok) {
        halt(crew, &error);
        return false;
    }
    s->is_computed = true;
    crew->computed += s->pending;
    w->computing = (w->computing + 1) % w->pace.slots;
    pthread_cond_broadcast(&crew->changed);
    return true;
}

static void *compute_batches(void *context)
{
    worker *w = context;
    pthread_mutex_lock(&w->crew->mutex);
    while (compute_next(w))
        continue;
    w->has_ended = true;
    end_thread(w->crew);
    return NULL;
}

/* The writer's counterpart of compute_next. It goes on after a halt, so that a stop keeps what is computed.
 */
static bool store_next(worker *w, int index)
{
    ps_crew *crew = w->crew;
    slot *s = &w->slots[index];
    while (!s->is_computed && !w->has_ended)
        pthread_cond_wait(&crew->changed, &crew->mutex);
    if (!s->is_computed)
        return false;
    pthread_mutex_unlock(&crew->mutex);
    ps_error error;
    bool ok =
        ps_engine_fetch(w->engine, &s->batch, index, &error) && ps_store_batch(crew->file, &s->batch, &error);
    pthread_mutex_lock(&crew->mutex);
    if (ok)
        crew->stored += s->pending;
    else
        halt(crew, &error);
    s->is_computed = false;
    pthread_cond_broadcast(&crew->changed);
    return ok;
}

static void *store_batches(void *context)
{
    worker *w = context;
    pthread_mutex_lock(&w->crew->mutex);
    for (int index = 0; store_next(w, index);)
        index = (index + 1) % w->pace.slots;
    end_thread(w->crew);
    return NULL;
}

/* With the mutex held. Returns how many it started. */
static int start_threads(ps_crew *crew, pthread_t *threads)
{
    for (int i = 0; i < 2 * crew->count; i++) {
        worker *w = &crew->workers[i / 2];
        w->computing = 0;
        w->has_ended = false;
        int cause = pthread_create(&threads[i], NULL, i % 2 ? store_batches : compute_batches, w);
        if (cause != 0) {
            crew->is_halted = !ps_fail(&crew->error, PS_FAILED, "cannot start a thread: %s", strerror(cause));
            break;
        }
        crew->running++;
    }
    return crew->running;
}

/* With the mutex held, until every thread has ended. */
static void oversee(ps_crew *crew, ps_ticker ticker)
{
    while (crew->running > 0) {
        uint64_t computed = crew->computed;
        for (int i = 0; i < crew->count; i++)
            computed += crew->workers[i].under_way;
        pthread_mutex_unlock(&crew->mutex);
        bool keep_going = ticker.tick(ticker.context, computed);
        double next = ps_now() + ticker.interval;
        struct timespec deadline = {.tv_sec = (time_t)next};
        deadline.tv_nsec = (long)((next - (double)deadline.tv_sec) * 1e9);
        pthread_mutex_lock(&crew->mutex);
        if (!keep_going)
            halt(crew, &(ps_error){PS_STOPPED, "stopped"});
        while (crew->running > 0 && pthread_cond_timedwait(&crew->changed, &crew->mutex, &deadline) == 0)
            continue;
    }
}

bool ps_crew_work(ps_crew *crew, ps_planner planner, const ps_file *file, ps_ticker ticker, ps_error *error)
{
    pthread_t threads[2 * PS_MAX_DEVICES] = {0};
    crew->planner = planner;
    crew->file = file;
    pthread_mutex_lock(&crew->mutex);
    int started = start_threads(crew, threads);
    oversee(crew, ticker);
    pthread_mutex_unlock(&crew->mutex);
    for (int i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    if (crew->is_halted)
        *error = crew->error;
    return !crew->is_halted;
}
