#include "fuzz/cause_report.h"

#include "base/file.h"
#include "fuzz/spec_words.h"
#include "model/curl_line.h"
#include "model/replay_note.h"

/* A fault that is gone from this many of its places is gone. */
#define PLACES_REPLAYED 12

/* Requests that are sent at once do not collide every time. */
#define RACE_REPLAYS 8

static int worth_showing(const Cause *place) {
    return (cause_fails(place) * 2 + (place->standing == STANDING_CONFIRMED)) * FINDING_COUNT -
           (int)place->finding;
}

Map causes_by_id(Arena *arena, const Causes *causes) {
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

/* One place of each operation, and then the others. */
static Places places_to_replay(Arena *arena, const Places *places) {
    Places chosen = {0};
    for (int takes_repeats = 0; takes_repeats <= 1; takes_repeats++) {
        NameList operations = {0};
        LIST_EACH (const Cause *const, place, places)
            if (names_add_unique(arena, &operations, (*place)->operation) != takes_repeats &&
                chosen.count < PLACES_REPLAYED &&
                cause_fails(*place) == cause_fails(places->items[0]))
                LIST_PUSH(arena, &chosen, *place);
    }
    return chosen;
}

/* Writes a plan for each place, and the note that lists them. Returns the command, or NULL. */
static const char *write_replay(Arena *arena, const Places *places, bool needs_flows) {
    const Cause *lead = places->items[0];
    const Target *target = cause_target(lead);
    const char *directory = target->plan->host->replay_directory;
    if (!directory || finding_is_untested(lead->finding))
        return NULL;
    Error error = {.arena = arena};
    ReplayNote note = {.arguments = target->plan->host->replay_arguments,
                       .layers = target->flow->instance->layers,
                       .seed = target->flow->seed,
                       .needs_flows = needs_flows};
    Places chosen = places_to_replay(arena, places);
    LIST_EACH (const Cause *const, place, &chosen) {
        /* One replay loads one project. */
        if (cause_target(*place)->flow->instance->project != target->flow->instance->project)
            continue;
        Regression regression = cause_regression(*place);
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
    LIST_EACH (const FieldEdit, edit, &place->footprint) {
        /* An edit may stand for both ends of a range. */
        const char *field = own && place->footprint.count == 1 ? own : edit->field;
        names_add_unique(arena, &fields, field_in_spec_words(arena, cause_target(place), field));
    }
    return names_join(arena, &fields, ", ");
}

static CauseRecord cause_record(Arena *arena, const Places *places, bool needs_flows) {
    const Cause *lead = places->items[0];
    CauseRecord record = {.id = lead->id,
                          .operation = lead->operation,
                          .finding = finding_name(lead->finding),
                          .fails = cause_fails(lead),
                          .confirmed = lead->standing == STANDING_CONFIRMED,
                          .flaky = lead->standing == STANDING_FLAKY,
                          .known = lead->known,
                          .trace = lead->trace ? trace_record(arena, lead->trace) : NULL,
                          .note = lead->note,
                          .replay = write_replay(arena, places, needs_flows)};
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

void causes_warn_of_log(const FuzzedPlan *plan, const Causes *causes) {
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

void cause_report(const FuzzedPlan *plan, Results *results, const Places *places,
                  bool needs_flows) {
    const FuzzOptions *options = plan->campaign->options;
    const Cause *lead = places->items[0];
    if (options->save_directory && !finding_is_untested(lead->finding) &&
        (cause_fails(lead) || options->save_all))
        LIST_PUSH(plan->arena, &results->regressions, cause_regression(lead));
    CauseRecord record = cause_record(plan->arena, places, needs_flows);
    reporter_emit(plan->run->flow->reporter, &(Event){.kind = EVENT_FUZZ_CAUSE, .cause = &record});
}
