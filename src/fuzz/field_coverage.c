#include "fuzz/field_coverage.h"

#include "fuzz/fields.h"
#include "fuzz/spec_words.h"

typedef struct {
    bool is_real; /* other cases make a field up, or break the body as a whole */
    bool was_alone, was_combined;
} FieldUse;

static bool varies_real_field(Arena *arena, const PlannedCase *planned) {
    Case fuzz_case = case_unpack(arena, planned->packed);
    return fuzz_case.input ||
           (fuzz_case.family == FAMILY_FIELDS && strchr(planned->field->name, '.'));
}

/* By the field's name. */
static Map find_uses(Arena *arena, const Target *target) {
    Map uses = {0};
    LIST_EACH (const PlannedCase, planned, &target->cases) {
        if (planned->outline.auth != CASE_AUTH_OWN || planned->outline.sequence != SEQUENCE_NONE)
            continue;
        if (planned->has_several_fields && planned->was_recorded) {
            Case fuzz_case = case_unpack(arena, planned->packed);
            NameList fields = fields_of_case(arena, target->layout, &fuzz_case);
            LIST_EACH (const char *const, field, &fields)
                MAP_OBTAIN(arena, &uses, string_of(*field), FieldUse)->was_combined = true;
        } else if (planned->field && *planned->field->name) {
            FieldUse *use = MAP_OBTAIN(arena, &uses, string_of(planned->field->name), FieldUse);
            use->is_real = use->is_real || varies_real_field(arena, planned);
            use->was_alone |= planned->was_recorded;
            use->was_combined |= planned->was_merged;
        }
    }
    return uses;
}

static void cover_target(Arena *arena, const Target *target, CoverageEntry *entry) {
    Arena *scratch = arena_create();
    Map uses = find_uses(scratch, target);
    MAP_EACH (each, &uses) {
        const FieldUse *use = each->value;
        NameList *list = use->was_combined ? &entry->combined : &entry->untried;
        if (use->is_real && !use->was_alone)
            LIST_PUSH(arena, list,
                      field_in_spec_words(arena, target, string_to_text(arena, each->key)));
    }
    names_sort(&entry->combined);
    names_sort(&entry->untried);
    arena_destroy(scratch);
}

void field_coverage_fill(Arena *arena, const Targets *targets, const CoverageEntries *entries) {
    LIST_EACH (Target *const, target, targets)
        LIST_EACH (CoverageEntry, entry, entries)
            if (text_equal(entry->operation, (*target)->operation->name))
                cover_target(arena, *target, entry);
}
