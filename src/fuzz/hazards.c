#include "fuzz/hazards.h"

#include "fuzz/fields.h"

/* After so many, it is the field that is at fault, whatever its value. */
enum { MANY_HITS = 4 };

/* A body that is no object says nothing about the fields of one that is. */
static bool lies_in(const char *field, const char *blamed) {
    return strchr(blamed, '.') ? field_contains(blamed, field) : text_equal(blamed, field);
}

static bool edits_all(const NameList *fields, const NameList *blamed) {
    LIST_EACH (const char *const, wanted, blamed) {
        bool found = false;
        LIST_EACH (const char *const, field, fields)
            found = found || lies_in(*field, *wanted);
        if (!found)
            return false;
    }
    return true;
}

static Hazard *hazard_of(Arena *arena, Hazards *hazards, const NameList *blamed) {
    LIST_EACH (Hazard, hazard, hazards)
        if (edits_all(blamed, &hazard->fields) && edits_all(&hazard->fields, blamed))
            return hazard;
    Hazard added = {0};
    LIST_EACH (const char *const, field, blamed)
        LIST_PUSH(arena, &added.fields, text_copy(arena, *field));
    LIST_PUSH(arena, hazards, added);
    return &hazards->items[hazards->count - 1];
}

void hazards_note(Arena *arena, Arena *scratch, Hazards *hazards, const Layout *layout,
                  const Case *fuzz_case, const NameList *blamed, size_t hits) {
    NameList own = fields_of_case(scratch, layout, fuzz_case);
    /* One end of a range can do what the smallest case needed both for. */
    if (!edits_all(&own, blamed))
        blamed = &own;
    Hazard *hazard = hazard_of(arena, hazards, blamed);
    Patches patches = case_patches(scratch, layout, fuzz_case);
    LIST_EACH (Patch, patch, &patches) {
        const char *field = field_of_patch(scratch, layout, patch);
        if (hazard->hits >= MANY_HITS || !names_contain(blamed, field))
            continue;
        Patches kept = patches_copy(arena, &(Patches){patch, 1, 1});
        LIST_PUSH(arena, &hazard->values, kept.items[0]);
    }
    hazard->hits += hits;
}

size_t hazards_hits(const Hazards *hazards, const NameList *fields) {
    size_t most = 0;
    LIST_EACH (const Hazard, hazard, hazards)
        if (hazard->hits > most && edits_all(fields, &hazard->fields))
            most = hazard->hits;
    return most;
}

static bool is_held(Arena *arena, const Hazard *hazard, const Layout *layout,
                    const Patches *patches) {
    NameList matching = {0};
    LIST_EACH (const Patch, patch, patches) {
        bool is_known = hazard->hits >= MANY_HITS;
        LIST_EACH (const Patch, value, &hazard->values)
            is_known = is_known || patches_are_equal(patch, value);
        if (is_known)
            names_add_unique(arena, &matching, field_of_patch(arena, layout, patch));
    }
    return hazard->fields.count > 0 && edits_all(&matching, &hazard->fields);
}

bool hazards_remove(Arena *arena, const Hazards *hazards, const Layout *layout, Case *fuzz_case) {
    size_t before = fuzz_case->patches.count;
    LIST_EACH (const Hazard, hazard, hazards) {
        if (!is_held(arena, hazard, layout, &fuzz_case->patches))
            continue;
        /* Of two values that fail together, one may stay. */
        Patches rest = {0};
        LIST_EACH (const Patch, patch, &fuzz_case->patches)
            if (!lies_in(field_of_patch(arena, layout, patch), hazard->fields.items[0]))
                LIST_PUSH(arena, &rest, *patch);
        fuzz_case->patches = rest;
    }
    return fuzz_case->patches.count < before;
}
