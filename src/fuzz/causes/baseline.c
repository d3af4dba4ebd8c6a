#include "fuzz/causes/baseline.h"

#include "base/clock.h"
#include "base/file.h"
#include "data/json.h"
#include "data/yaml.h"

#define BASELINE_SIZE_LIMIT (16 * MEGABYTE)

typedef LIST(BaselineEntry *) EntryList;

static const char *case_key(Arena *arena, const char *operation, const char *case_id) {
    return text_format(arena, "%s %s", operation ? operation : "", case_id ? case_id : "");
}

static const char *read_text(Arena *arena, const Value *entry, const char *key) {
    const Value *value = value_get(entry, key);
    return value_is_unset(value) ? NULL : string_to_text(arena, value_spelling(value));
}

static void read_entry(Baseline *baseline, const Value *written, Error *error) {
    Arena *arena = baseline->arena;
    BaselineEntry *entry = ARENA_NEW(arena, BaselineEntry);
    *entry = (BaselineEntry){.id = read_text(arena, written, "id"),
                             .operation = read_text(arena, written, "operation"),
                             .finding = read_text(arena, written, "finding"),
                             .field = read_text(arena, written, "field"),
                             .case_id = read_text(arena, written, "case"),
                             .reason = read_text(arena, written, "reason"),
                             .until = read_text(arena, written, "until"),
                             .listed = true};
    Date until;
    if (entry->until && !date_parse(string_of(entry->until), &until))
        error_set(error, value_location(value_get(written, "until")),
                  "until: %s is no date such as 2031-05-04",
                  text_quote(error->arena, entry->until));
    else if (entry->until)
        entry->listed = date_to_days(until) >= date_to_days(date_local(clock_now()));
    if (!entry->id) {
        error_set(error, written->location, "a known cause must be a mapping with an \"id\"");
        return;
    }
    map_put_text(arena, &baseline->entries, entry->id, entry);
    const char *key = case_key(arena, entry->operation, entry->case_id);
    EntryList *list = map_get_text(&baseline->cases, key);
    if (!list) {
        list = ARENA_NEW(arena, EntryList);
        map_put_text(arena, &baseline->cases, key, list);
    }
    LIST_PUSH(arena, list, entry);
}

bool baseline_read(Baseline *baseline, const char *path, Error *error) {
    size_t before = error->error_count;
    const Source *source = source_read(baseline->arena, path, BASELINE_SIZE_LIMIT, error);
    if (!source)
        return error_hint(error, "add --fuzz-baseline-update to create the baseline");
    const Value *document = document_parse(baseline->arena, source, error);
    if (!document)
        return false;
    const Value *causes = value_get(document, "causes");
    const Value *reached = value_get(document, "reached");
    if (!value_is(causes, VALUE_ARRAY) && !value_is_unset(document) &&
        !(reached && value_is_unset(causes))) {
        error_set(error, document->location, "this is no baseline: it has no list of \"causes\"");
        return error_hint(error, "--fuzz-baseline-update writes one to a new file");
    }
    VALUE_EACH_ITEM (written, causes)
        read_entry(baseline, written, error);
    if (!value_is_unset(reached) && reached->kind != VALUE_ARRAY)
        error_set(error, reached->location, "\"reached\" must be a list of operations");
    VALUE_EACH_ITEM (name, reached)
        baseline_set_reached(baseline, string_to_text(baseline->arena, value_spelling(name)), true);
    return error->error_count == before;
}

bool baseline_note_cause(Baseline *baseline, const BaselineEntry *cause, bool fails) {
    Arena *arena = baseline->arena;
    BaselineEntry *entry = map_get_text(&baseline->entries, cause->id);
    if (!entry && !fails)
        return false;
    if (!entry) {
        entry = ARENA_NEW(arena, BaselineEntry);
        *entry = (BaselineEntry){.id = text_copy(arena, cause->id),
                                 .operation = text_copy(arena, cause->operation),
                                 .finding = text_copy(arena, cause->finding),
                                 .field = text_copy(arena, cause->field),
                                 .case_id = text_copy(arena, cause->case_id)};
        map_put_text(arena, &baseline->entries, entry->id, entry);
    }
    entry->seen = true;
    return entry->listed;
}

void baseline_note_case(Baseline *baseline, Arena *scratch, const char *operation,
                        const char *case_id, FindingSet checked) {
    const EntryList *list = map_get_text(&baseline->cases, case_key(scratch, operation, case_id));
    for (size_t i = 0; list && i < list->count; i++)
        list->items[i]->retried |=
            (checked & FINDING_BIT(finding_find(string_of(list->items[i]->finding)))) != 0;
}

bool baseline_lists_reached(const Baseline *baseline, const char *operation) {
    return map_get_text(&baseline->reached, operation) != NULL;
}

void baseline_set_reached(Baseline *baseline, const char *operation, bool is_reached) {
    map_put_text(baseline->arena, &baseline->reached, text_copy(baseline->arena, operation),
                 is_reached ? baseline : NULL);
}

static bool is_fixed(const BaselineEntry *entry) {
    return entry->retried && !entry->seen;
}

NameList baseline_fixed(Arena *arena, const Baseline *baseline) {
    NameList lines = {0};
    MAP_EACH (item, &baseline->entries) {
        const BaselineEntry *entry = item->value;
        if (!is_fixed(entry))
            continue;
        const char *line =
            text_format(arena, "%s %s on %s (%s)", entry->id, entry->finding ? entry->finding : "",
                        entry->operation, entry->case_id);
        LIST_PUSH(arena, &lines, line);
    }
    return lines;
}

bool baseline_write(const Baseline *baseline, const char *path, Error *error) {
    Arena *arena = baseline->arena;
    Value *sorted = value_object(arena), *causes = value_array(arena);
    MAP_EACH (item, &baseline->entries) {
        const BaselineEntry *entry = item->value;
        if (is_fixed(entry))
            continue;
        Value *written = value_object(arena);
        value_add_text(arena, written, "id", entry->id);
        value_add_text(arena, written, "operation", entry->operation);
        value_add_text(arena, written, "finding", entry->finding);
        value_add_text(arena, written, "field", entry->field);
        value_add_text(arena, written, "case", entry->case_id);
        value_add_text(arena, written, "reason", entry->reason);
        value_add_text(arena, written, "until", entry->until);
        value_add(arena, sorted, case_key(arena, entry->operation, entry->id), written);
    }
    value_sort_members(sorted);
    VALUE_EACH_MEMBER (member, sorted)
        value_push(arena, causes, member->value);
    Value *document = value_object(arena);
    value_add(arena, document, "causes", causes);
    NameList reached = {0};
    MAP_EACH (item, &baseline->reached)
        if (item->value)
            LIST_PUSH(arena, &reached, item->key.bytes);
    names_sort(&reached);
    value_add(arena, document, "reached", reached.count > 0 ? value_names(arena, &reached) : NULL);
    if (path_is_yaml(path))
        return file_write(path, yaml_encode(arena, document), 0666, error);
    Buffer out = {.arena = arena};
    json_write(&out, document, JSON_INDENTED | JSON_VALID_UTF8);
    buffer_add_byte(&out, '\n');
    return file_write(path, buffer_string(&out), 0666, error);
}
