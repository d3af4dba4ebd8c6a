#include "fuzz/cause_report.h"

#include "base/file.h"
#include "base/interrupt.h"
#include "fuzz/play.h"
#include "fuzz/spec_words.h"
#include "model/curl_line.h"
#include "model/replay_note.h"

/* A fault that is gone from this many of its places is gone. */
#define PLACES_REPLAYED 12

/* Requests that are sent at once do not collide every time. */
#define RACE_REPLAYS 8

typedef LIST(const Cause *) Places;

static const Target *target_of(const Cause *place) {
    return place->example.origin;
}

static bool fails(const Cause *place) {
    return target_fails_on(target_of(place), place->finding) && !place->is_excused;
}

static int worth_showing(const Cause *place) {
    return (fails(place) * 2 + (place->standing == STANDING_CONFIRMED)) * FINDING_COUNT -
           (int)place->finding;
}

/* Each ID to its places. The one that stands for them all comes first. */
static Map by_id(Arena *arena, const Causes *causes) {
    Map faults = {0};
    LIST_EACH (Cause *const, place, &causes->all) {
        if ((*place)->is_first)
            map_put_text(arena, &faults, (*place)->id, ARENA_NEW(arena, Places));
        Places *places = map_get_text(&faults, (*place)->id);
        LIST_PUSH(arena, places, *place);
        if (worth_showing(*place) > worth_showing(places->items[0])) {
            places->items[places->count - 1] = places->items[0];
            places->items[0] = *place;
        }
    }
    return faults;
}

static Regression regression_of(const Cause *place) {
    Regression regression = {.target = target_of(place),
                             .fuzz_case = place->example.fuzz_case,
                             .later = place->example.later_id};
    regression.fuzz_case.found = place->finding;
    return regression;
}

static bool was_tested(const Cause *place) {
    return place->finding != FINDING_NOT_SENT && place->finding != FINDING_THROTTLED;
}

/* One place of each operation, and then the others. */
static Places places_to_replay(Arena *arena, const Places *places) {
    Places chosen = {0};
    for (int takes_repeats = 0; takes_repeats <= 1; takes_repeats++) {
        NameList operations = {0};
        LIST_EACH (const Cause *const, place, places)
            if (names_add_unique(arena, &operations, (*place)->operation) != takes_repeats &&
                chosen.count < PLACES_REPLAYED && fails(*place) == fails(places->items[0]))
                LIST_PUSH(arena, &chosen, *place);
    }
    return chosen;
}

/* A spec's flows all live at once, so a search may crash on what another flow made. Now that they
 * are cleaned up, that shows in one more request, if the budget has room for it. */
static bool may_need_other_flows(const Cause *place, Results *results) {
    Target *target = (Target *)target_of(place);
    if (!target->plan->host->is_from_spec || !target->read_only || !fails(place) ||
        place->standing != STANDING_CONFIRMED || steps_any(target->topology, target->copies))
        return false;
    const Budget *budget = target->flow->connection->budget;
    if (interrupt_count() > 0 || (budget->limit > 0 && budget->sent >= budget->limit))
        return true;
    Lanes lanes = {.share = {.budget = budget},
                   .jobs = 1,
                   .results = results,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .write_lock = PTHREAD_RWLOCK_INITIALIZER};
    Lane lane = {.lanes = &lanes,
                 .client = target->plan->run->client,
                 .silent = true,
                 .retired = arena_create()};
    Regression regression = regression_of(place);
    Trial trial = {.arena = lane.retired,
                   .lane = &lane,
                   .target = target,
                   .fuzz_case = &regression.fuzz_case,
                   .step_id = place->step_id};
    play_trial(&trial);
    bool shows_alone = !trial.dropped && trial.judgement.finding == place->finding;
    setups_leave(&lane);
    arena_destroy(lane.retired);
    return !shows_alone;
}

/* Writes a plan for each place, and the note that lists them. Returns the command, or NULL. */
static const char *write_replay(Arena *arena, const Places *places, Results *results) {
    const Cause *lead = places->items[0];
    const Target *target = target_of(lead);
    const char *directory = target->plan->host->replay_directory;
    if (!directory || !was_tested(lead))
        return NULL;
    Error error = {.arena = arena};
    ReplayNote note = {.arguments = target->plan->host->replay_arguments,
                       .layers = target->flow->instance->layers,
                       .seed = target->flow->seed,
                       .needs_flows = may_need_other_flows(lead, results)};
    Places chosen = places_to_replay(arena, places);
    LIST_EACH (const Cause *const, place, &chosen) {
        /* One replay loads one project. */
        if (target_of(*place)->flow->instance->project != target->flow->instance->project)
            continue;
        Regression regression = regression_of(*place);
        const char *path = regression_save(arena, &regression, directory, &error);
        size_t times = regression.fuzz_case.sequence.kind == SEQUENCE_AT_ONCE ? RACE_REPLAYS : 1;
        for (size_t i = 0; path && i < times; i++)
            LIST_PUSH(arena, &note.places,
                      (ReplayPlace){.operation = (*place)->operation,
                                    .finding = (*place)->finding,
                                    .plan = path_base(path)});
    }
    const char *run = path_directory(arena, directory);
    if (note.places.count == 0 || !replay_note_write(arena, run, lead->id, &note, &error))
        return NULL;
    Buffer command = {.arena = arena};
    buffer_format(&command, "aat replay %s", lead->id);
    shell_add_word(&command, string_of(run));
    const NameList *logs = &target->plan->campaign->options->log_paths;
    for (size_t i = 0; lead->finding == FINDING_LOGGED_CRASH && i < logs->count; i++) {
        buffer_add_text(&command, " --server-log");
        shell_add_word(&command, string_of(logs->items[i]));
    }
    return buffer_text(&command);
}

static const char *fields_of(Arena *arena, const Cause *place) {
    const char *own = place->example.record->fuzz->field;
    NameList fields = {0};
    LIST_EACH (const Mark, mark, &place->footprint) {
        /* A mark may stand for both ends of a range. */
        const char *field = own && place->footprint.count == 1 ? own : mark->field;
        names_add_unique(arena, &fields, field_in_spec_words(arena, target_of(place), field));
    }
    return names_join(arena, &fields, ", ");
}

static CauseRecord cause_record(Arena *arena, const Places *places, Results *results) {
    const Cause *lead = places->items[0];
    CauseRecord record = {.id = lead->id,
                          .operation = lead->operation,
                          .finding = finding_name(lead->finding),
                          .fails = fails(lead),
                          .confirmed = lead->standing == STANDING_CONFIRMED,
                          .flaky = lead->standing == STANDING_FLAKY,
                          .known = lead->known,
                          .trace = lead->trace ? trace_record(arena, lead->trace) : NULL,
                          .note = lead->note,
                          .replay = write_replay(arena, places, results)};
    const StepRecord *step = lead->example.record;
    record.example = (StepRecord){.id = lead->step_id,
                                  .fuzz = step->fuzz,
                                  .request = step->request,
                                  .response = step->response,
                                  .body_error = step->body_error,
                                  .error = step->error,
                                  .later = lead->example.later,
                                  .least_request = lead->example.least};
    LIST_EACH (const Cause *const, item, places) {
        const Cause *place = *item;
        LIST_PUSH(arena, &record.places,
                  (PlaceRecord){.operation = place->operation,
                                .field = fields_of(arena, place),
                                .finding = finding_name(place->finding),
                                .count = (int64_t)place->count,
                                .known = place->known});
        names_add_unique(arena, &record.operations, place->operation);
        record.count += (int64_t)place->count;
        record.plain |= place->is_spec_flaw;
    }
    return record;
}

static void warn_of_log(const FuzzedPlan *plan, const Causes *causes) {
    ServerLog *log = plan->campaign->options->log;
    const char *unexplained = crashes_unexplained(plan->arena, &causes->crashes);
    bool has_crash = false;
    LIST_EACH (Cause *const, place, &causes->all)
        has_crash |= (*place)->finding == FINDING_SERVER_ERROR;
    if (unexplained)
        plan_warn(plan, "%s", unexplained);
    if (log && has_crash && server_log_is_silent(log))
        plan_warn(plan, "nothing was written to the server's log: check that --server-log has its "
                        "standard error too, and that it is not buffered");
}

void causes_report(const FuzzedPlan *plan, Results *results) {
    Arena *arena = plan->arena;
    const FuzzOptions *options = plan->campaign->options;
    if (!results->causes)
        return;
    warn_of_log(plan, results->causes);
    Map faults = by_id(arena, results->causes);
    MAP_EACH (entry, &faults) {
        const Places *places = entry->value;
        const Cause *lead = places->items[0];
        Regression regression = regression_of(lead);
        if (options->save_directory && was_tested(lead) && (fails(lead) || options->save_all))
            LIST_PUSH(arena, &results->regressions, regression);
        CauseRecord record = cause_record(arena, places, results);
        reporter_emit(plan->run->flow->reporter,
                      &(Event){.kind = EVENT_FUZZ_CAUSE, .cause = &record});
    }
}
