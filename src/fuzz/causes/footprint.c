#include "fuzz/causes/footprint.h"

#include "fuzz/fields.h"

static MarkKind kind_of_value(const Value *value) {
    if (value_count(value) > 0)
        return MARK_WHOLE;
    return value_is(value, VALUE_OBJECT) ? MARK_HOLLOW : MARK_VALUE;
}

static MarkKind kind_of_patch(const Patch *patch) {
    if (patch->where == PATCH_RAW && patch->op != PATCH_CUT && patch->op != PATCH_ADD)
        return value_is_empty(patch->value) || value_is_text(patch->value, "{}") ? MARK_HOLLOW
                                                                                 : MARK_VALUE;
    return patch->op == PATCH_REMOVE ? MARK_REMOVAL : kind_of_value(patch->value);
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

static Mark mark_of(Arena *arena, const Layout *layout, const Case *fuzz_case, const char *field) {
    MarkKind kind = kind_of_value(fuzz_case->value);
    const Value *value = fuzz_case->value;
    LIST_EACH (const Patch, patch, &fuzz_case->patches) {
        if (fuzz_case->input || text_equal(field_of_patch(arena, layout, patch), field)) {
            kind = kind_of_patch(patch);
            value = patch->value;
        }
    }
    uint64_t hash = string_hash(string_of(field)) * 31 + string_hash(value_to_text(arena, value));
    return (Mark){field, kind, hash};
}

Footprint footprint_of(Arena *arena, const Layout *layout, const Case *fuzz_case, bool is_allowed) {
    Footprint footprint = {0};
    NameList fields = fields_of_case(arena, layout, fuzz_case), taken = {0};
    LIST_EACH (const char *const, field, &fields) {
        Mark mark = mark_of(arena, layout, fuzz_case, *field);
        if (is_allowed && mark.kind == MARK_VALUE)
            mark.field = range_name(arena, mark.field);
        if (names_add_unique(arena, &taken, mark.field))
            LIST_PUSH(arena, &footprint, mark);
    }
    return footprint;
}

Footprint footprint_copy(Arena *arena, const Footprint *footprint) {
    Footprint copy = {0};
    LIST_EACH (const Mark, mark, footprint)
        LIST_PUSH(arena, &copy, (Mark){text_copy(arena, mark->field), mark->kind, mark->value});
    return copy;
}

static bool encloses(const Mark *outer, const Mark *inner) {
    bool takes_away = inner->kind == MARK_REMOVAL || inner->kind == MARK_HOLLOW;
    return field_contains(outer->field, inner->field) &&
           (outer->kind == MARK_WHOLE || (outer->kind == MARK_HOLLOW && takes_away));
}

bool footprint_covers(const Footprint *footprint, const Footprint *part) {
    LIST_EACH (const Mark, wanted, part) {
        bool found = false;
        LIST_EACH (const Mark, mark, footprint)
            found = found || text_equal(mark->field, wanted->field) || encloses(mark, wanted) ||
                    encloses(wanted, mark);
        if (!found)
            return false;
    }
    return true;
}

const char *footprint_text(Arena *arena, const Footprint *footprint) {
    NameList fields = {0};
    LIST_EACH (const Mark, mark, footprint)
        LIST_PUSH(arena, &fields, mark->field);
    return names_join(arena, &fields, ", ");
}
