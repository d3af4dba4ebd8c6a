#include "report/state_dump.h"

struct StateDump {
    Arena *arena;
    Value *steps, *values;
    const Value *last_request, *last_default_request; /* each {baseUrl, headers} */
};

StateDump *state_dump_create(Arena *arena) {
    StateDump *dump = ARENA_NEW(arena, StateDump);
    *dump = (StateDump){.arena = arena, .steps = value_array(arena), .values = value_object(arena)};
    return dump;
}

static const Value *copy_object(Arena *arena, const Value *object) {
    return value_is(object, VALUE_OBJECT) ? value_copy(arena, object) : value_object(arena);
}

void state_dump_add(StateDump *dump, const Event *event) {
    Arena *arena = dump->arena;
    const StepRecord *step = event->step;
    if (event->section == SECTION_CLEANUP || !step->request)
        return;
    Value *entry = value_object(arena);
    value_add_text(arena, entry, "stepId", text_copy(arena, step_id(step)));
    value_add_text(arena, entry, "node", text_copy(arena, step->node));
    value_add(arena, entry, "baseUrl", value_string(arena, string_copy(arena, event->base_url)));
    value_add(arena, entry, "headers", copy_object(arena, step->request->headers));
    /* A case may have broken its headers on purpose. */
    if (!step->fuzz) {
        dump->last_request = entry;
        if (!event->overridden_route)
            dump->last_default_request = entry;
    }
    if (step->error)
        return;

    const Value *outputs = copy_object(arena, step->outputs);
    value_add(arena, entry, "outputs", outputs);
    value_add(arena, entry, "inputs", copy_object(arena, step->inputs));
    value_push(arena, dump->steps, entry);
    String prefix = string_concat(arena, string_of(step_id(step)), STRING("."));
    VALUE_EACH_MEMBER (output, outputs)
        value_add_member(arena, dump->values, string_concat(arena, prefix, output->key),
                         output->value);
}

const Value *state_dump_document(Arena *arena, const StateDump *dump, const Tally *tally,
                                 Redactor *redactor) {
    const Value *route =
        dump->last_default_request ? dump->last_default_request : dump->last_request;
    Value *auth = value_object(arena);
    value_add(arena, auth, "headers", copy_object(arena, value_get(route, "headers")));
    value_sort_members(dump->values);

    Value *document = value_object(arena);
    value_add_text(arena, document, "version", "1");
    value_add(arena, document, "redacted", value_boolean(redactor != NULL));
    value_add_text(arena, document, "outcome", tally->ending.result.outcome);
    value_add_text(arena, document, "stoppedAt", tally->ending.stopped_at);
    value_add(arena, document, "baseUrl",
              value_string(arena, value_as_string(value_get(route, "baseUrl"))));
    value_add(arena, document, "auth", auth);
    value_add(arena, document, "steps", dump->steps);
    value_add(arena, document, "values", dump->values);
    return redactor ? redact_document(arena, redactor, document) : document;
}
