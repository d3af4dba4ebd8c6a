#include "fuzz/causes/footprint.h"

#include "fuzz/fields.h"

static FieldEditKind kind_of_value(const Value *value) {
    if (value_count(value) > 0)
        return EDIT_WHOLE;
    return value_is(value, VALUE_OBJECT) ? EDIT_HOLLOW : EDIT_VALUE;
}

static FieldEditKind kind_of_patch(const Patch *patch) {
    if (patch->where == PATCH_RAW && patch->op != PATCH_CUT && patch->op != PATCH_ADD)
        return value_is_empty(patch->value) || value_is_text(patch->value, "{}") ? EDIT_HOLLOW
                                                                                 : EDIT_VALUE;
    return patch->op == PATCH_REMOVE ? EDIT_REMOVAL : kind_of_value(patch->value);
}

static bool starts_word(String name, size_t at) {
    return at == 0 || at == name.length || !ascii_is_letter(name.bytes[at - 1]) ||
           !ascii_is_letter(name.bytes[at]) || ascii_lower(name.bytes[at]) != name.bytes[at];
}

/* minPrice and maxPrice both become (min|max)Price. */
static const char *range_name(Arena *arena, const char *field) {
    static const char *const ends[][2] = {
        {"from", "to"},     {"min", "max"},      {"start", "end"},
        {"starts", "ends"}, {"since", "until"},  {"low", "high"},
        {"first", "last"},  {"after", "before"}, {"lower", "upper"}};
    String name = string_of(field);
    for (size_t at = string_find_last_byte(name, '.') + 1; at < name.length; at++) {
        for (size_t i = 0; i < 2 * COUNT_OF(ends); i++) {
            const char *const *pair = ends[i / 2];
            size_t end = at + strlen(pair[i % 2]);
            if (starts_word(name, at) && string_is_fold(string_slice(name, at, end), pair[i % 2]) &&
                starts_word(name, end))
                return text_format(arena, "%.*s(%s|%s)%s", (int)at, field, pair[0], pair[1],
                                   field + end);
        }
    }
    return field;
}

static FieldEdit edit_of(Arena *arena, const Layout *layout, const Case *fuzz_case,
                         const char *field) {
    FieldEditKind kind = kind_of_value(fuzz_case->value);
    const Value *value = fuzz_case->value;
    LIST_EACH (const Patch, patch, &fuzz_case->patches) {
        if (fuzz_case->input || text_equal(field_of_patch(arena, layout, patch), field)) {
            kind = kind_of_patch(patch);
            value = patch->value;
        }
    }
    uint64_t hash = string_hash(string_of(field)) * 31 + string_hash(value_to_text(arena, value));
    return (FieldEdit){field, kind, hash};
}

Footprint footprint_of(Arena *arena, const Layout *layout, const Case *fuzz_case, bool is_allowed) {
    Footprint footprint = {0};
    NameList fields = fields_of_case(arena, layout, fuzz_case), taken = {0};
    LIST_EACH (const char *const, field, &fields) {
        FieldEdit edit = edit_of(arena, layout, fuzz_case, *field);
        if (is_allowed && edit.kind == EDIT_VALUE)
            edit.field = range_name(arena, edit.field);
        if (names_add_unique(arena, &taken, edit.field))
            LIST_PUSH(arena, &footprint, edit);
    }
    return footprint;
}

Footprint footprint_copy(Arena *arena, const Footprint *footprint) {
    Footprint copy = {0};
    LIST_EACH (const FieldEdit, edit, footprint)
        LIST_PUSH(arena, &copy,
                  (FieldEdit){text_copy(arena, edit->field), edit->kind, edit->value});
    return copy;
}

static bool encloses(const FieldEdit *outer, const FieldEdit *inner) {
    bool takes_away = inner->kind == EDIT_REMOVAL || inner->kind == EDIT_HOLLOW;
    return field_contains(outer->field, inner->field) &&
           (outer->kind == EDIT_WHOLE || (outer->kind == EDIT_HOLLOW && takes_away));
}

bool footprint_covers(const Footprint *footprint, const Footprint *part) {
    LIST_EACH (const FieldEdit, wanted, part) {
        bool found = false;
        LIST_EACH (const FieldEdit, edit, footprint)
            found = found || text_equal(edit->field, wanted->field) || encloses(edit, wanted) ||
                    encloses(wanted, edit);
        if (!found)
            return false;
    }
    return true;
}

const char *footprint_text(Arena *arena, const Footprint *footprint) {
    NameList fields = {0};
    LIST_EACH (const FieldEdit, edit, footprint)
        LIST_PUSH(arena, &fields, edit->field);
    return names_join(arena, &fields, ", ");
}
