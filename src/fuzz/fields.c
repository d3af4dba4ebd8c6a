#include "fuzz/fields.h"

#include "base/excerpt.h"
#include "data/json.h"
#include "data/json_patch.h"
#include "fuzz/declared.h"
#include "names/meaning.h"
#include "names/words.h"

static void add_key(Buffer *name, String key) {
    uint64_t index = 0;
    buffer_add_byte(name, '.');
    if (string_is(key, "#") || string_to_uint64(key, &index))
        buffer_add_byte(name, '*');
    else
        buffer_add_printable(name, excerpt_of(key, 64));
}

static const char *body_field(Arena *arena, const Patch *patch) {
    Buffer name = {.arena = arena};
    buffer_add_text(&name, "body");
    StringList keys = json_patch_path_keys(arena, patch->path);
    LIST_EACH (const String, key, &keys)
        add_key(&name, *key);
    return buffer_text(&name);
}

static const char *segment_field(Arena *arena, const Layout *layout, String path) {
    int64_t index = 0, count = 0;
    string_to_int64(path, &index);
    LIST_EACH (const LayoutField, field, &layout->fields)
        if (field->place == PLACE_PATH)
            count = (int64_t)field->segment + 1 + layout->path_ends_in_slash;
    size_t segment = (size_t)(index < 0 ? index + count : index);
    LIST_EACH (const LayoutSlot, slot, &layout->slots)
        if (slot->place == PLACE_PATH && slot->field && slot->field->segment == segment)
            return text_format(arena, "path.%s", slot->input);
    return "path";
}

const char *field_of_patch(Arena *arena, const Layout *layout, const Patch *patch) {
    if (patch->where == PATCH_RAW)
        return "body";
    if (patch->where == PATCH_BODY)
        return body_field(arena, patch);
    if (patch->where == PATCH_PATH)
        return segment_field(arena, layout, patch->path);
    String name = patch->where == PATCH_HEADER ? string_lower(arena, patch->path) : patch->path;
    return text_format(arena, "%s.%s", patch_place_name(patch->where),
                       string_printable(arena, name));
}

static const LayoutSlot *first_slot(const Layout *layout, const char *input) {
    LIST_EACH (const LayoutSlot, slot, &layout->slots)
        if (slot->field && text_equal(slot->input, input))
            return slot;
    return NULL;
}

const char *field_of_input(Arena *arena, const Layout *layout, const char *input) {
    const LayoutSlot *slot = first_slot(layout, input);
    if (!slot)
        return input;
    if (slot->place == PLACE_PATH)
        return text_format(arena, "path.%s", input);
    Patch patch = {.where = layout_patch_place(slot->place), .path = slot->field->name};
    return field_of_patch(arena, layout, &patch);
}

String field_last_key(Arena *arena, String path) {
    StringList keys = json_patch_path_keys(arena, path);
    uint64_t index = 0;
    while (keys.count > 1 && string_to_uint64(keys.items[keys.count - 1], &index))
        keys.count--;
    return keys.items[keys.count - 1];
}

bool field_path_contains(String outer, String inner) {
    return string_starts_with(inner, outer) &&
           (inner.length == outer.length || inner.bytes[outer.length] == '.' ||
            inner.bytes[outer.length] == '[');
}

bool field_contains(const char *outer, const char *inner) {
    return field_path_contains(string_of(outer), string_of(inner));
}

NameList fields_of_case(Arena *arena, const Layout *layout, const Case *fuzz_case) {
    NameList fields = {0};
    const Patches *patches = &fuzz_case->patches;
    if (fuzz_case->auth != CASE_AUTH_OWN) {
        names_add_unique(arena, &fields, "credential");
        return fields;
    }
    if (fuzz_case->sequence.kind != SEQUENCE_NONE)
        names_add_unique(arena, &fields, "sequence");
    if (fuzz_case->input) {
        names_add_unique(arena, &fields, field_of_input(arena, layout, fuzz_case->input));
        return fields;
    }
    bool has_one_subject = fuzz_case->family == FAMILY_FIELDS || fuzz_case->family == FAMILY_SYNTAX;
    for (size_t i = patches->count; i-- > 0;) {
        const char *field = field_of_patch(arena, layout, &patches->items[i]);
        bool makes_room = false;
        LIST_EACH (const char *const, later, &fields)
            makes_room = makes_room || field_contains(field, *later);
        if (!makes_room)
            LIST_PUSH(arena, &fields, field);
        if (has_one_subject)
            break;
    }
    names_sort(&fields);
    return fields;
}

static void add_edit(Buffer *key, const Patch *patch) {
    buffer_format(key, "%d %d ", (int)patch->where, (int)patch->op);
    buffer_add(key, patch->path);
    buffer_add_byte(key, '=');
    if (patch->where == PATCH_BODY && !patch->verbatim)
        json_write(key, patch->value, JSON_COMPACT);
    else
        buffer_add(key, value_to_text(key->arena, patch->value));
    buffer_add_text(key, patch->verbatim && patch->where != PATCH_BODY ? "!\n" : "\n");
}

Patches case_patches(Arena *arena, const Layout *layout, const Case *fuzz_case) {
    const LayoutSlot *slot = fuzz_case->value ? first_slot(layout, fuzz_case->input) : NULL;
    if (!slot || !slot->whole || slot->place == PLACE_PATH)
        return fuzz_case->patches;
    Patches patches = patches_copy(arena, &fuzz_case->patches);
    Patch same = {.where = layout_patch_place(slot->place),
                  .path = slot->field->name,
                  .op = PATCH_SET,
                  .value = slot->bare ? fuzz_case->value
                                      : value_string(arena, value_to_text(arena, fuzz_case->value)),
                  .verbatim = slot->bare && value_is(fuzz_case->value, VALUE_STRING)};
    LIST_PUSH(arena, &patches, same);
    return patches;
}

bool patches_are_equal(const Patch *a, const Patch *b) {
    return a->where == b->where && a->op == b->op && a->verbatim == b->verbatim &&
           string_equal(a->path, b->path) && value_equal(a->value, b->value);
}

String case_edit_key(Arena *arena, const Layout *layout, const Case *fuzz_case) {
    Buffer key = {.arena = arena};
    Patches patches = case_patches(arena, layout, fuzz_case);
    LIST_EACH (const Patch, patch, &patches)
        add_edit(&key, patch);
    if (key.length == 0 || fuzz_case->sequence.kind != SEQUENCE_NONE || fuzz_case->auth)
        buffer_add_text(&key, fuzz_case->id);
    return buffer_string(&key);
}

uint64_t case_name_bits(Arena *arena, const Layout *layout, const Case *fuzz_case) {
    Patches patches = case_patches(arena, layout, fuzz_case);
    uint64_t bits = 0;
    LIST_EACH (const Patch, patch, &patches)
        if (patch->path.length > 0 &&
            words_mean_key(words_of(arena, field_last_key(arena, patch->path))))
            bits |= UINT64_C(1) << string_hash(value_to_text(arena, patch->value)) % 64;
    return bits;
}
