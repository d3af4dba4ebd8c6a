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
    const Value *step = event->data, *request = value_get(step, "request");
    if (event->section == SECTION_CLEANUP || !request)
        return;
    Value *entry = value_object(arena);
    value_add(arena, entry, "stepId", value_copy(arena, step_id(step)));
    value_add(arena, entry, "node", value_copy(arena, value_get(step, "node")));
    value_add(arena, entry, "baseUrl", value_string(arena, string_copy(arena, event->base_url)));
    value_add(arena, entry, "headers", copy_object(arena, value_get(request, "headers")));
    /* A case may have broken its headers on purpose. */
    if (!value_get(step, "fuzz")) {
        dump->last_request = entry;
        if (!event->overridden_route)
            dump->last_default_request = entry;
    }
    if (field_string(step, "error").length > 0)
        return;

    const Value *outputs = copy_object(arena, value_get(step, "outputs"));
    value_add(arena, entry, "outputs", outputs);
    value_add(arena, entry, "inputs", copy_object(arena, value_get(step, "inputs")));
    value_push(arena, dump->steps, entry);
    String prefix = string_concat(arena, field_string(entry, "stepId"), STRING("."));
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
    value_add(arena, document, "outcome", value_get(tally_result(tally), "outcome"));
    field_carry(arena, document, "stoppedAt", tally->ending, "stoppedAt");
    value_add(arena, document, "baseUrl", value_string(arena, field_string(route, "baseUrl")));
    value_add(arena, document, "auth", auth);
    value_add(arena, document, "steps", dump->steps);
    value_add(arena, document, "values", dump->values);
    return redactor ? redact_record(arena, redactor, document) : document;
}
