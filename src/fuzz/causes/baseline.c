#include "fuzz/causes/baseline.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/file.h"
#include "data/json.h"
#include "data/yaml.h"

#define BASELINE_SIZE_LIMIT (16 * MEGABYTE)

static const char *case_key(Arena *arena, const char *operation, const char *case_id) {
    return text_format(arena, "%s %s", operation ? operation : "", case_id ? case_id : "");
}

/* A place has its cause's text unless it has its own. */
static const char *read_text(Arena *arena, const Value *place, const Value *cause,
                             const char *key) {
    const Value *value = value_get(value_is_unset(value_get(place, key)) ? cause : place, key);
    return value_is_unset(value) ? NULL : string_to_text(arena, value_spelling(value));
}

static void read_place(Baseline *baseline, const Value *place, const Value *cause, Error *error) {
    Arena *arena = baseline->arena;
    BaselineEntry *entry = ARENA_NEW(arena, BaselineEntry);
    *entry = (BaselineEntry){.id = read_text(arena, place, NULL, "id"),
                             .cause_id = read_text(arena, cause, NULL, "id"),
                             .operation = read_text(arena, place, cause, "operation"),
                             .finding = read_text(arena, place, cause, "finding"),
                             .field = read_text(arena, place, NULL, "field"),
                             .case_id = read_text(arena, place, NULL, "case"),
                             .trace = read_text(arena, place, NULL, "trace"),
                             .answer_id = read_text(arena, place, NULL, "withoutLog"),
                             .reason = read_text(arena, place, cause, "reason"),
                             .until = read_text(arena, place, cause, "until"),
                             .listed = true};
    Date until;
    if (entry->until && !date_parse(string_of(entry->until), &until))
        error_set(
            error, value_location(value_get(value_get(place, "until") ? place : cause, "until")),
            "until: %s is no date such as 2031-05-04", text_quote(error->arena, entry->until));
    else if (entry->until)
        entry->listed = date_to_days(until) >= date_to_days(date_local(clock_now()));
    if (!entry->id || !entry->cause_id) {
        error_set(error, entry->id ? cause->location : place->location,
                  "a known cause must be a mapping with an \"id\"");
        return;
    }
    LIST_PUSH(arena, &baseline->entries, entry);
    const char *key = case_key(arena, entry->operation, entry->case_id);
    BaselineEntries *list = MAP_OBTAIN(arena, &baseline->cases, string_of(key), BaselineEntries);
    LIST_PUSH(arena, list, entry);
}

static void read_cause(Baseline *baseline, const Value *cause, Error *error) {
    const Value *places = value_get(cause, "places");
    if (!value_is_unset(places) && places->kind != VALUE_ARRAY)
        error_set(error, places->location, "\"places\" must be a list");
    if (value_count(places) == 0)
        read_place(baseline, cause, cause, error);
    VALUE_EACH_ITEM (place, places)
        read_place(baseline, place, cause, error);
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
        read_cause(baseline, written, error);
    if (!value_is_unset(reached) && reached->kind != VALUE_ARRAY)
        error_set(error, reached->location, "\"reached\" must be a list of operations");
    VALUE_EACH_ITEM (name, reached)
        baseline_set_reached(baseline, string_to_text(baseline->arena, value_spelling(name)), true);
    return error->error_count == before;
}

/* Another trace at the same place is another fault. */
static bool is_same_place(const BaselineEntry *entry, const BaselineEntry *place) {
    return text_equal(entry->id, place->id) &&
           (!entry->trace || !place->trace || text_equal(entry->trace, place->trace));
}

/* Where only one of them had the log, they are compared as if neither had. */
static bool is_same_cause(const BaselineEntry *entry, const BaselineEntry *place) {
    return text_equal(entry->cause_id, place->cause_id) ||
           (!entry->trace && text_equal(entry->cause_id, place->answer_id)) ||
           (!place->trace && text_equal(entry->answer_id, place->cause_id));
}

static void take_cause(Arena *arena, BaselineEntry *entry, const BaselineEntry *place) {
    entry->cause_id = text_copy(arena, place->cause_id);
    entry->trace = text_copy(arena, place->trace);
    entry->answer_id = text_copy(arena, place->answer_id);
}

bool baseline_note_cause(Baseline *baseline, const BaselineEntry *place, bool fails) {
    Arena *arena = baseline->arena;
    bool is_listed = false;
    const BaselineEntry *sibling = NULL;
    BaselineEntry *own = NULL;
    LIST_EACH (BaselineEntry *const, item, &baseline->entries) {
        BaselineEntry *entry = *item;
        bool is_here = is_same_place(entry, place), is_its = is_same_cause(entry, place);
        /* One place may hold a fault of its own, and one that all fields share. */
        if (is_here && (is_its || (!own && !entry->seen)))
            own = entry;
        sibling = is_here || is_its ? entry : sibling;
        is_listed |= (is_here || is_its) && entry->listed;
    }
    if (own && (place->trace || !own->trace))
        take_cause(arena, own, place);
    if (own)
        own->seen = true;
    if (own || !fails)
        return is_listed;
    BaselineEntry *entry = ARENA_NEW(arena, BaselineEntry);
    *entry = (BaselineEntry){.id = text_copy(arena, place->id),
                             .operation = text_copy(arena, place->operation),
                             .finding = text_copy(arena, place->finding),
                             .field = text_copy(arena, place->field),
                             .case_id = text_copy(arena, place->case_id),
                             .reason = sibling ? sibling->reason : NULL,
                             .until = sibling ? sibling->until : NULL,
                             .seen = true};
    take_cause(arena, entry, place);
    LIST_PUSH(arena, &baseline->entries, entry);
    return is_listed;
}

void baseline_note_case(Baseline *baseline, Arena *scratch, const char *operation,
                        const char *case_id, FindingSet checked) {
    const BaselineEntries *list =
        map_get_text(&baseline->cases, case_key(scratch, operation, case_id));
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

static int compare_places(const void *left, const void *right) {
    const BaselineEntry *a = *(BaselineEntry *const *)left, *b = *(BaselineEntry *const *)right;
    int order = string_compare(string_of(a->operation), string_of(b->operation));
    order = order ? order : strcmp(a->id, b->id);
    return order ? order : string_compare(string_of(a->trace), string_of(b->trace));
}

/* Each cause's ID, to its entries. */
static Map by_cause(Arena *arena, const Baseline *baseline, bool with_fixed) {
    BaselineEntries sorted = {0};
    Map causes = {0};
    LIST_EACH (BaselineEntry *const, entry, &baseline->entries)
        if (with_fixed || !is_fixed(*entry))
            LIST_PUSH(arena, &sorted, *entry);
    if (sorted.count > 1)
        qsort((void *)sorted.items, sorted.count, sizeof(BaselineEntry *), compare_places);
    LIST_EACH (BaselineEntry *const, entry, &sorted) {
        BaselineEntries *places =
            MAP_OBTAIN(arena, &causes, string_of((*entry)->cause_id), BaselineEntries);
        LIST_PUSH(arena, places, *entry);
    }
    return causes;
}

NameList baseline_fixed(Arena *arena, const Baseline *baseline) {
    NameList lines = {0};
    Map all = by_cause(arena, baseline, true), left = by_cause(arena, baseline, false);
    MAP_EACH (item, &all) {
        const BaselineEntry *entry = ((const BaselineEntries *)item->value)->items[0];
        if (map_find(&left, item->key))
            continue;
        const char *line =
            text_format(arena, "%s %s on %s (%s)", entry->cause_id,
                        entry->finding ? entry->finding : "", entry->operation, entry->case_id);
        LIST_PUSH(arena, &lines, line);
    }
    return lines;
}

static const char *unless_same(const char *own, const char *shared) {
    return text_equal(own, shared) ? NULL : own;
}

static Value *place_value(Arena *arena, const BaselineEntry *entry, const BaselineEntry *first) {
    Value *place = value_object(arena);
    value_add_text(arena, place, "id", entry->id);
    value_add_text(arena, place, "operation", entry->operation);
    value_add_text(arena, place, "finding", unless_same(entry->finding, first->finding));
    value_add_text(arena, place, "field", entry->field);
    value_add_text(arena, place, "case", entry->case_id);
    value_add_text(arena, place, "trace", entry->trace);
    value_add_text(arena, place, "withoutLog", entry->answer_id);
    value_add_text(arena, place, "reason", unless_same(entry->reason, first->reason));
    value_add_text(arena, place, "until", unless_same(entry->until, first->until));
    return place;
}

static Value *cause_value(Arena *arena, const BaselineEntries *entries) {
    BaselineEntry first = *entries->items[0];
    /* One place's date must not become that of the others. */
    LIST_EACH (BaselineEntry *const, entry, entries) {
        first.until = (*entry)->until ? first.until : NULL;
        first.reason = first.reason ? first.reason : (*entry)->reason;
    }
    Value *cause = value_object(arena), *places = value_array(arena);
    value_add_text(arena, cause, "id", first.cause_id);
    value_add_text(arena, cause, "operation", first.operation);
    value_add_text(arena, cause, "finding", first.finding);
    value_add_text(arena, cause, "field", first.field);
    value_add_text(arena, cause, "case", first.case_id);
    value_add_text(arena, cause, "reason", first.reason);
    value_add_text(arena, cause, "until", first.until);
    LIST_EACH (BaselineEntry *const, entry, entries)
        value_push(arena, places, place_value(arena, *entry, &first));
    if (entries->count > 1 || !text_equal(first.id, first.cause_id))
        value_add(arena, cause, "places", places);
    return cause;
}

bool baseline_write(const Baseline *baseline, const char *path, Error *error) {
    Arena *arena = baseline->arena;
    Value *causes = value_array(arena);
    Map kept = by_cause(arena, baseline, false);
    MAP_EACH (item, &kept)
        value_push(arena, causes, cause_value(arena, item->value));
    Value *document = value_object(arena);
    value_add(arena, document, "causes", causes);
    NameList reached = {0};
    MAP_EACH (item, &baseline->reached)
        if (item->value)
            LIST_PUSH(arena, &reached, item->key.bytes);
    names_sort(&reached);
    value_add_names(arena, document, "reached", &reached);
    if (path_is_yaml(path))
        return file_write(path, yaml_encode(arena, document), 0666, error);
    Buffer out = {.arena = arena};
    json_write(&out, document, JSON_INDENTED | JSON_VALID_UTF8);
    buffer_add_byte(&out, '\n');
    return file_write(path, buffer_string(&out), 0666, error);
}
