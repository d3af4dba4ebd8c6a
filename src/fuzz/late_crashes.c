#include "fuzz/late_crashes.h"

#include "base/interrupt.h"
#include "fuzz/play.h"

/* The first search may have been misled by a later trace of the same site. */
#define SEARCHES_A_CRASH 2

/* A background job's crash is never found, so searches in vain get only so much of a run. */
#define LONGEST_WIDENING SECOND
#define TIME_IN_VAIN (2 * SECOND)
#define SHARE_IN_VAIN 20

typedef struct {
    Lane lane;
    ServerLog *log;
    const Suspects *recent;
    uint64_t key;
} CrashSearch;

static bool is_out_of_time(const Lanes *lanes) {
    return interrupt_count() > 0 ||
           !budget_allows(lanes->share.budget, SPEND_ON_WORK, clock_monotonic());
}

static bool has_come(Arena *arena, const CrashSearch *search, LogMark since) {
    Duration give_up = clock_monotonic() + server_log_delay(search->log);
    do {
        Traces traces = server_log_traces(arena, search->log, since, 0);
        LIST_EACH (const Trace, trace, &traces)
            if (trace->key == search->key)
                return true;
    } while (clock_monotonic() < give_up && interrupt_sleep(5 * MILLISECOND, 0));
    return false;
}

/* Whether one of the cases of these ages brings the crash about. */
static bool try_ages(CrashSearch *search, size_t from, size_t to) {
    Arena *arena = arena_create();
    LogMark since = server_log_mark(search->log);
    const Suspect *suspect;
    for (size_t age = from; age < to && (suspect = suspects_at(search->recent, age)) &&
                            !is_out_of_time(search->lane.lanes);
         age++) {
        Trial trial = trial_again(arena, &search->lane, suspect);
        play_trial(&trial);
        setups_leave(&search->lane);
        arena_reset(arena);
        arena_reset(search->lane.retired);
    }
    bool found = has_come(arena, search, since);
    arena_destroy(arena);
    return found;
}

static const Suspect *find_case(CrashSearch *search) {
    size_t from = 0, to = 4;
    Duration give_up = clock_monotonic() + LONGEST_WIDENING + 4 * server_log_delay(search->log);
    while (!try_ages(search, from, to)) {
        from = to;
        to = from < 64 ? 4 * from : from + 64;
        if (!suspects_at(search->recent, from) || is_out_of_time(search->lane.lanes) ||
            clock_monotonic() > give_up)
            return NULL;
    }
    while (to - from > 1) {
        size_t middle = from + (to - from) / 2;
        if (!suspects_at(search->recent, middle) || try_ages(search, from, middle))
            to = middle;
        else
            from = middle;
    }
    return suspects_at(search->recent, from);
}

/* Notes the log's new traces, and returns one that is worth a search. Takes the lanes' lock. */
static Crash *next_stray(Arena *arena, Lanes *lanes, ServerLog *log) {
    Crashes *crashes = &lanes->results->causes->crashes;
    pthread_mutex_lock(&lanes->lock);
    LogMark since = crashes->read;
    bool is_from_before = !crashes->has_started;
    crashes->read = server_log_mark(log);
    crashes->has_started = true;
    Traces traces = server_log_traces(arena, log, since, 0);
    LIST_EACH (const Trace, trace, &traces)
        crashes_get(crashes, trace)->is_fresh = !is_from_before;
    Duration allowed =
        TIME_IN_VAIN + (clock_monotonic() - lanes->share.budget->started) / SHARE_IN_VAIN;
    Crash *stray = NULL;
    MAP_EACH (entry, &crashes->by_key) {
        Crash *crash = entry->value;
        if (crash->is_fresh && crash->trace->is_crash && !crash->is_explained &&
            !crash->is_claimed && crash->searches < SEARCHES_A_CRASH &&
            crashes->searched_in_vain < allowed)
            stray = crash;
    }
    pthread_mutex_unlock(&lanes->lock);
    return stray;
}

void late_crashes_follow_up(Lanes *lanes, Client *client, ServerLog *log, bool is_last,
                            TrialSender *send, void *state) {
    if (!log || !lanes->results->causes)
        return;
    if (is_last)
        interrupt_sleep(server_log_delay(log), 0);
    Arena *arena = arena_create();
    while (next_stray(arena, lanes, log) && !is_out_of_time(lanes)) {
        CrashSearch search = {.lane = lane_silent(lanes, client),
                              .log = log,
                              .recent = &lanes->results->causes->recent};
        /* Another lane may have been about to examine it. */
        pthread_rwlock_wrlock(&lanes->case_lock);
        Crash *stray = next_stray(arena, lanes, log);
        search.key = stray ? stray->trace->key : 0;
        Duration started = clock_monotonic();
        const Suspect *suspect = stray ? find_case(&search) : NULL;
        /* What the search itself brought about is no reason for another. */
        next_stray(arena, lanes, log);
        Trial trial = suspect ? trial_again(arena, &search.lane, suspect) : (Trial){0};
        pthread_mutex_lock(&lanes->lock);
        if (stray) {
            lanes->results->causes->crashes.searched_in_vain +=
                suspect ? 0 : clock_monotonic() - started;
            stray->searches++;
            stray->is_fresh = false;
            stray->false_leads = 0;
        }
        pthread_mutex_unlock(&lanes->lock);
        pthread_rwlock_unlock(&lanes->case_lock);
        if (suspect) {
            trial.log_wait = WAIT_ALWAYS;
            trial.window.wanted = search.key;
            send(state, &trial);
        }
        pthread_rwlock_rdlock(&lanes->case_lock);
        lane_end(&search.lane);
        pthread_rwlock_unlock(&lanes->case_lock);
    }
    arena_destroy(arena);
}
