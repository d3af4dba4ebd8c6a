#include "model/replay_note.h"

#include "base/file.h"
#include "data/json.h"

const char *replay_note_path(Arena *arena, const char *run, const char *cause_id) {
    return path_join(arena, run, text_format(arena, REPLAY_DIRECTORY "/%s.json", cause_id));
}

bool replay_note_write(Arena *arena, const char *run, const char *cause_id, const ReplayNote *note,
                       Error *error) {
    Value *document = value_object(arena), *places = value_array(arena);
    LIST_EACH (const ReplayPlace, place, &note->places) {
        Value *entry = value_object(arena);
        value_add_text(arena, entry, "operation", place->operation);
        value_add_text(arena, entry, "finding", finding_name(place->finding));
        value_add_text(arena, entry, "plan", place->plan);
        value_push(arena, places, entry);
    }
    value_add(arena, document, "arguments", value_names(arena, &note->arguments));
    value_add(arena, document, "layers", value_names(arena, &note->layers));
    value_add(arena, document, "seed", value_unsigned(arena, note->seed));
    value_add_flag(arena, document, "needsFlows", note->needs_flows);
    value_add(arena, document, "places", places);
    return file_write(replay_note_path(arena, run, cause_id), json_encode(arena, document), 0600,
                      error);
}

static const char *text_of(Arena *arena, const Value *value) {
    return string_to_text(arena, value_as_string(value));
}

static NameList names_of(Arena *arena, const Value *list) {
    NameList names = {0};
    VALUE_EACH_ITEM (item, list) {
        const char *name = text_of(arena, item);
        LIST_PUSH(arena, &names, name);
    }
    return names;
}

bool replay_note_read(Arena *arena, const char *run, const char *cause_id, ReplayNote *note,
                      Error *error) {
    const Source *source =
        source_read(arena, replay_note_path(arena, run, cause_id), MEGABYTE, error);
    const Value *document = source ? json_parse_source(arena, source, error) : NULL;
    if (!document)
        return false;
    *note = (ReplayNote){.arguments = names_of(arena, value_get(document, "arguments")),
                         .layers = names_of(arena, value_get(document, "layers")),
                         .needs_flows = value_is_true(value_get(document, "needsFlows"))};
    string_to_uint64(value_spelling(value_get(document, "seed")), &note->seed);
    VALUE_EACH_ITEM (entry, value_get(document, "places")) {
        ReplayPlace place = {.operation = text_of(arena, value_get(entry, "operation")),
                             .finding = finding_find(value_as_string(value_get(entry, "finding"))),
                             .plan = text_of(arena, value_get(entry, "plan"))};
        if (place.finding == FINDING_NONE || !path_is_yaml(place.plan) || strchr(place.plan, '/'))
            return error_set(error, entry->location,
                             "a place needs a \"finding\", and the name of a file as its \"plan\"");
        LIST_PUSH(arena, &note->places, place);
    }
    return note->places.count > 0 || error_set(error, document->location, "it lists no \"places\"");
}
