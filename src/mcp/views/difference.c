/* Two recorded runs side by side. */
#include "mcp/views/shared.h"
#include "report/console/terminal.h"

#define VALUE_WIDTH 60

typedef struct {
    const char *result; /* the status, and what was wrong */
    int64_t milliseconds;
    const Value *outputs;
    bool is_case;
} StepFacts;

typedef struct {
    Arena *arena;
    Map steps; /* ID to StepFacts */
} RunFacts;

static void gather_step_facts(void *state, const Event *event) {
    RunFacts *run = state;
    Arena *arena = run->arena;
    const StepRecord *step = event->step;
    if (!step || step->fuzz_setup)
        return;
    const FuzzRecord *fuzz = step->fuzz;
    const char *flaw = fuzz                ? text_printable(arena, fuzz->finding)
                       : step_passed(step) ? ""
                                           : "FAILED";
    StepFacts facts = {text_format(arena, "%s %s", step_status_text(arena, step), flaw),
                       step->duration_ms, fuzz ? NULL : value_copy(arena, step->outputs),
                       fuzz != NULL};
    map_put(arena, &run->steps, string_copy(arena, string_of(step_id(step))),
            arena_duplicate(arena, &facts, sizeof facts));
}

static const char *output_text(const McpCall *call, const Value *output) {
    String text = output ? value_to_text(call->arena, output) : STRING("(none)");
    return column_shorten(call->arena, string_printable(call->arena, text), VALUE_WIDTH);
}

static const char *changed_outputs(const McpCall *call, const Value *first, const Value *second) {
    NameList names = {0}, changes = {0};
    VALUE_EACH_MEMBER (member, first)
        LIST_PUSH(call->arena, &names, string_to_text(call->arena, member->key));
    VALUE_EACH_MEMBER (member, second)
        names_add_unique(call->arena, &names, string_to_text(call->arena, member->key));
    LIST_EACH (const char *const, name, &names) {
        const Value *before = value_get(first, *name), *after = value_get(second, *name);
        if (!value_equal(before, after))
            LIST_PUSH(call->arena, &changes,
                      text_format(call->arena, "%s: %s → %s", *name, output_text(call, before),
                                  output_text(call, after)));
    }
    return call_codes(call, &changes);
}

static void add_step_difference(McpCall *call, String id, const RunFacts *runs) {
    static const StepFacts absent = {"(did not run)"};
    const StepFacts *first = map_get(&runs[0].steps, id), *second = map_get(&runs[1].steps, id);
    bool ran_twice = first && second;
    first = first ? first : &absent;
    second = second ? second : &absent;
    if (first->is_case && text_equal(first->result, second->result))
        return;
    CALL_ROW(call, id.bytes, first->result, second->result,
             ran_twice ? text_format(call->arena, "%s → %s",
                                     milliseconds_text(call->arena, first->milliseconds),
                                     milliseconds_text(call->arena, second->milliseconds))
                       : NULL,
             ran_twice ? changed_outputs(call, first->outputs, second->outputs) : NULL);
}

bool view_archive_difference(McpCall *call) {
    static const char *const arguments[] = {"run_id_1", "run_id_2"};
    Arena *arena = call->arena;
    RunFacts runs[] = {{arena}, {arena}};
    call_add_table(call, "# | Run | Outcome | Duration");
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        const Archive *run = find_run(call, arguments[i]);
        const Summary *summary = run ? archive_read_summary(arena, run, &call->error) : NULL;
        if (!summary ||
            !archive_replay(run, &(Reporter){gather_step_facts, &runs[i]}, &call->error))
            return false;
        CALL_ROW(call, call_count(call, i + 1), run_name(call, run),
                 text_printable(arena, summary->outcome),
                 milliseconds_text(arena, summary->duration_ms));
    }
    call_add_table(call, "Step | Status in 1 | Status in 2 | Duration | Outputs that differ");
    MAP_EACH (entry, &runs[0].steps)
        add_step_difference(call, entry->key, runs);
    MAP_EACH (entry, &runs[1].steps)
        if (!map_get(&runs[0].steps, entry->key))
            add_step_difference(call, entry->key, runs);
    return true;
}
