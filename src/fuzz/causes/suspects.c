#include "fuzz/causes/suspects.h"

#include "fuzz/causes/trigger.h"
#include "fuzz/fields.h"
#include "names/words.h"

#define LONGEST_PATH 512
#define ERROR_BYTES_READ 2048

/* What speaks against a write. The error naming its field outweighs all else. */
enum { ODD_VALUE = 1, ODD_FORBIDDEN_OR_NULL, ODD_CRASHED, NAMED_BY_ERROR };

static void describe(Arena *arena, Suspect *suspect, const Sighting *sighting) {
    const Attempt *attempt = &sighting->own.result->last;
    NameList fields = fields_of_case(arena, sighting->layout, sighting->fuzz_case);
    suspect->keys = (NameList){0};
    LIST_EACH (const char *const, field, &fields) {
        const char *dot = strrchr(*field, '.');
        if (dot)
            LIST_PUSH(arena, &suspect->keys, dot + 1);
    }
    String path = attempt->request ? request_bare_path(attempt->request) : STRING("");
    suspect->path = string_copy(arena, string_slice(path, 0, LONGEST_PATH));
    suspect->oddness = !attempt->response || attempt->status >= 500 ? ODD_CRASHED
                       : sighting->judgement.mode == MODE_NEGATIVE ||
                               trigger_of(arena, sighting->fuzz_case) == TRIGGER_NOTHING
                           ? ODD_FORBIDDEN_OR_NULL
                           : ODD_VALUE;
}

Suspect *suspects_add(Suspects *suspects, const Sighting *sighting, void *origin) {
    if (!suspects->ring)
        suspects->ring = ARENA_ARRAY(suspects->arena, Suspect, SUSPECTS_KEPT);
    Suspect *suspect = &suspects->ring[suspects->count % SUSPECTS_KEPT];
    Arena *arena = suspect->arena;
    if (arena)
        arena_reset(arena);
    else
        arena_adopt(suspects->arena, arena = arena_create());
    *suspect = (Suspect){.arena = arena,
                         .origin = origin,
                         .fuzz_case = case_copy(arena, sighting->fuzz_case),
                         .step_id = text_copy(arena, sighting->step_id),
                         .serial = suspects->count++};
    describe(arena, suspect, sighting);
    return suspect;
}

const Suspect *suspects_at(const Suspects *suspects, size_t age) {
    return age < suspects->count && age < SUSPECTS_KEPT
               ? &suspects->ring[(suspects->count - 1 - age) % SUSPECTS_KEPT]
               : NULL;
}

void suspects_note_sound(Suspects *suspects, const char *operation) {
    *MAP_OBTAIN(suspects->arena, &suspects->last_sound, string_of(operation), size_t) =
        suspects->count;
}

typedef struct {
    Arena *scratch;
    String path;
    const char *words; /* of the error */
    bool breaks_spec;
} Damage;

static Damage damage_of(Arena *scratch, StepAnswer broken) {
    const Attempt *attempt = &broken.result->last;
    const Violation *violation = answer_violation(broken);
    const char *key = violation ? strrchr(violation->path, '.') : NULL;
    String text = violation           ? string_of(key)
                  : broken.trace      ? broken.trace->message
                  : attempt->response ? string_slice(attempt->response->body, 0, ERROR_BYTES_READ)
                                      : STRING("");
    return (Damage){.scratch = scratch,
                    .path = request_bare_path(attempt->request),
                    .words = words_of(scratch, text),
                    .breaks_spec = violation != NULL};
}

static int evidence_against(const Suspect *suspect, const Damage *damage) {
    bool is_named = false;
    LIST_EACH (const char *const, key, &suspect->keys)
        is_named |= words_contain(damage->words, words_of(damage->scratch, string_of(*key)));
    bool is_related = string_starts_with(suspect->path, damage->path) ||
                      string_starts_with(damage->path, suspect->path);
    /* Where every row breaks the spec, a sound value in that field proves nothing. */
    if (damage->breaks_spec && suspect->oddness < (is_named ? ODD_FORBIDDEN_OR_NULL : ODD_CRASHED))
        return 0;
    return is_named ? NAMED_BY_ERROR + suspect->oddness + is_related
                    : is_related * suspect->oddness;
}

const Suspect *suspects_find_planter(Arena *scratch, const Suspects *writes, StepAnswer broken,
                                     const Sighting *rival) {
    Damage damage = damage_of(scratch, broken);
    const size_t *since = map_get_text(&writes->last_sound, broken.result->step->node->name);
    int to_beat = ODD_FORBIDDEN_OR_NULL;
    if (rival) {
        Suspect own = {0};
        describe(scratch, &own, rival);
        int against = evidence_against(&own, &damage);
        to_beat = against > ODD_VALUE ? against : ODD_VALUE;
    }
    const Suspect *planter = NULL;
    /* The oldest first, since those that follow may only have met its damage. */
    for (size_t age = SUSPECTS_KEPT; age-- > 0;) {
        const Suspect *suspect = suspects_at(writes, age);
        int against = suspect && (!since || suspect->serial >= *since)
                          ? evidence_against(suspect, &damage)
                          : 0;
        if (against > to_beat) {
            to_beat = against;
            planter = suspect;
        }
    }
    return planter;
}
