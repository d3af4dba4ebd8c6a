#include "fuzz/merge.h"

#include "fuzz/fields.h"

static bool is_mergeable(const Patch *patch) {
    return patch->op == PATCH_SET && !patch->verbatim && !value_is_unset(patch->value) &&
           patch->path.length > 0 &&
           (patch->where == PATCH_BODY || patch->where == PATCH_FORM ||
            patch->where == PATCH_QUERY || patch->where == PATCH_HEADER);
}

Patches merge_patches_of(Arena *arena, const Layout *layout, const Case *fuzz_case) {
    if (fuzz_case->mode == MODE_NEGATIVE || fuzz_case->pinned ||
        (fuzz_case->family != FAMILY_DECLARED && fuzz_case->family != FAMILY_FIELDS))
        return (Patches){0};
    Patches patches = case_patches(arena, layout, fuzz_case);
    LIST_EACH (const Patch, patch, &patches)
        if (!is_mergeable(patch))
            return (Patches){0};
    return patches;
}

bool merge_into(Arena *arena, Patches *merged, const Patches *more) {
    /* Two fields of one absent object both start by making that object. */
    bool *is_shared = ARENA_ARRAY(arena, bool, merged->count + 1);
    Patches added = {0};
    LIST_EACH (const Patch, patch, more) {
        bool is_there = false, makes_room = patch < more->items + more->count - 1;
        for (size_t i = 0; makes_room && i < merged->count; i++)
            if (patches_are_equal(&merged->items[i], patch))
                is_there = is_shared[i] = true;
        if (!is_there)
            LIST_PUSH(arena, &added, *patch);
    }
    LIST_EACH (const Patch, patch, &added) {
        for (size_t i = 0; i < merged->count; i++) {
            const Patch *other = &merged->items[i];
            if (other->where == patch->where &&
                (field_path_contains(patch->path, other->path) ||
                 (!is_shared[i] && field_path_contains(other->path, patch->path))))
                return false;
        }
    }
    LIST_EACH (const Patch, patch, &added)
        LIST_PUSH(arena, merged, *patch);
    return true;
}
