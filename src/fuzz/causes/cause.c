#include "fuzz/causes/cause.h"

#include <inttypes.h>

#include "fuzz/causes/fault.h"

/* An error text that never repeats must not make a cause of every case. */
#define PER_NODE_LIMIT 100

/* A case of many fields may hide a second cause behind a known one with the same symptom. */
#define LOOK_ALIKE_LIMIT 4
#define DOUBT_LIMIT 16
#define VALUE_LIMIT 256

/* A cause with this many cases of its own is hardly changed by one that is not. */
#define BYSTANDER_LIMIT 10

typedef LIST(Cause *) CauseList;

/* One sighting, in the terms that causes are told apart by. */
typedef struct {
    Arena *scratch;
    Causes *causes;
    const Sighting *sighting;
    const char *operation, *symptom;
    Footprint footprint;
    const Trace *trace;
    Trigger trigger;
    bool is_overflow;   /* it stands for all that are past PER_NODE_LIMIT */
    bool needs_company; /* see Diagnosis */
} Traits;

static void release_causes(void *resource) {
    Causes *causes = resource;
    LIST_EACH (Cause *const, cause, &causes->all)
        arena_destroy((*cause)->example.arena);
    arena_destroy(causes->arena);
}

Causes *causes_create(Arena *arena) {
    Causes *causes = ARENA_NEW(arena, Causes);
    causes->arena = causes->crashes.arena = causes->recent.arena = causes->writes.arena =
        arena_create();
    arena_defer(arena, release_causes, causes);
    return causes;
}

static Traits traits_of(Arena *scratch, Causes *causes, const Sighting *sighting) {
    Traits traits = {.scratch = scratch,
                     .causes = causes,
                     .sighting = sighting,
                     .operation = sighting->operation,
                     .symptom = symptom_of(scratch, sighting),
                     .trace = sighting_trace(sighting),
                     .trigger = trigger_of(scratch, sighting->fuzz_case)};
    if (symptom_needs_field(sighting))
        traits.footprint = footprint_of(scratch, sighting->layout, sighting->fuzz_case,
                                        sighting->judgement.mode != MODE_NEGATIVE);
    return traits;
}

static size_t *node_count(const Traits *traits) {
    const Sighting *sighting = traits->sighting;
    const char *key =
        text_format(traits->scratch, "%s %d", sighting->node, (int)sighting->judgement.finding);
    return MAP_OBTAIN(traits->causes->arena, &traits->causes->per_node, string_of(key), size_t);
}

static const char *symptom_key(const Traits *traits) {
    return traits->trace
               ? text_format(traits->scratch, "%s\n%" PRIx64, traits->symptom, traits->trace->key)
               : traits->symptom;
}

/* A NUL that breaks every field must not hide, behind the same blank answer, what else is wrong
 * with this one. A trace tells them apart by itself. */
static Trigger shared_trigger(const Traits *traits, Trigger trigger) {
    bool counts = !traits->trace && traits->footprint.count == 1 && trigger_is_shared(trigger) &&
                  traits->sighting->judgement.finding != FINDING_ACCEPTED_INVALID;
    return counts ? trigger : TRIGGER_NONE;
}

static const char *case_key(const Traits *traits) {
    Arena *arena = traits->scratch;
    return text_format(arena, "%s\n%s %d", symptom_key(traits),
                       footprint_text(arena, &traits->footprint),
                       (int)shared_trigger(traits, traits->trigger));
}

static Cause *find_same(const Traits *traits) {
    const CauseList *list = map_get_text(&traits->causes->by_symptom, symptom_key(traits));
    for (size_t i = 0; list && i < list->count; i++) {
        Cause *cause = list->items[i];
        if (cause->standing == STANDING_ANY_CASE ||
            (footprint_covers(&traits->footprint, &cause->footprint) &&
             footprint_covers(&cause->footprint, &traits->footprint) &&
             shared_trigger(traits, cause->trigger) == shared_trigger(traits, traits->trigger)))
            return cause;
    }
    return NULL;
}

static bool has_value_of(const Cause *cause, const Footprint *footprint) {
    LIST_EACH (const uint64_t, value, &cause->values)
        LIST_EACH (const FieldEdit, edit, footprint)
            if (edit->value == *value)
                return true;
    return false;
}

/* A cause whose fields are among those of the case; by choice one whose very value it sends. */
static Cause *find_likely(const Traits *traits) {
    const CauseList *list = map_get_text(&traits->causes->by_symptom, symptom_key(traits));
    Cause *likely = NULL;
    for (size_t i = 0; list && i < list->count; i++) {
        Cause *cause = list->items[i];
        if (cause->footprint.count == 0 || !footprint_covers(&traits->footprint, &cause->footprint))
            continue;
        if (has_value_of(cause, &traits->footprint))
            return cause;
        likely = likely ? likely : cause;
    }
    return likely;
}

static const char *id_of(Arena *arena, const char *key) {
    uint64_t hash = string_hash(string_of(key));
    return text_format(arena, "%012" PRIx64, (hash ^ hash >> 48) & 0xFFFFFFFFFFFF);
}

/* The line counts only for a second site that nothing else tells from the first. */
static const char *id_of_crash(const Traits *traits) {
    Causes *causes = traits->causes;
    Crash *crash = crashes_get(&causes->crashes, traits->trace);
    const char *key = text_format(traits->scratch, "%" PRIx64, traits->trace->lasting_key);
    if (!crash->cause_id) {
        crash->cause_id = id_of(causes->arena, key);
        if (map_get_text(&causes->ids, crash->cause_id))
            crash->cause_id = id_of(causes->arena, text_format(traits->scratch, "%s %" PRIx64, key,
                                                               traits->trace->key));
    }
    crash->is_explained = true;
    crash->is_hidden |= traits->sighting->judgement.finding == FINDING_LOGGED_CRASH;
    return crash->cause_id;
}

static void name_cause(const Traits *traits, Cause *cause) {
    Arena *scratch = traits->scratch, *arena = traits->causes->arena;
    const char *fault = fault_key(scratch, traits->sighting, &traits->footprint);
    /* A locked database fails whatever is under way, so the operation tells nothing. */
    if (traits->needs_company && !fault)
        fault = text_format(scratch, "under load %s %s",
                            finding_name(traits->sighting->judgement.finding),
                            symptom_error_text(scratch, sighting_answer(traits->sighting),
                                               traits->sighting->fuzz_case));
    cause->place_id = id_of(arena, text_format(scratch, "%s\n%s", traits->symptom,
                                               footprint_text(scratch, &traits->footprint)));
    cause->answer_id = fault && !traits->is_overflow ? id_of(arena, fault) : cause->place_id;
    cause->id = traits->trace ? id_of_crash(traits) : cause->answer_id;
    cause->is_first = map_put_text(arena, &traits->causes->ids, cause->id, cause);
}

static Cause *add_cause(const Traits *traits, Standing standing) {
    const Sighting *sighting = traits->sighting;
    Causes *causes = traits->causes;
    Arena *arena = causes->arena;
    Cause *cause = ARENA_NEW(arena, Cause);
    *cause = (Cause){.operation = traits->operation,
                     .finding = sighting->judgement.finding,
                     .footprint = footprint_copy(arena, &traits->footprint),
                     .standing = standing,
                     .trace = traits->trace ? trace_duplicate(arena, traits->trace) : NULL,
                     .trigger = traits->trigger,
                     .is_spec_flaw = sighting->judgement.finding == FINDING_SCHEMA_VIOLATION &&
                                     answer_shares_flaw(sighting->own),
                     .step_id = text_copy(arena, sighting->step_id),
                     .example = {.arena = arena_create()}};
    name_cause(traits, cause);
    CauseList *list = map_obtain(causes->arena, &causes->by_symptom, string_of(symptom_key(traits)),
                                 sizeof(CauseList));
    LIST_PUSH(arena, list, cause);
    LIST_PUSH(arena, &causes->all, cause);
    ++*node_count(traits);
    return cause;
}

static void learn_value(const Traits *traits, Cause *cause) {
    const Footprint *footprint = &traits->footprint;
    if (footprint->count == 1 && cause->values.count < VALUE_LIMIT &&
        !has_value_of(cause, footprint))
        LIST_PUSH(traits->causes->arena, &cause->values, footprint->items[0].value);
}

/* While one lane's case breaks a shared listing, the other lanes find it broken after theirs. */
static bool may_be_bystander(const Traits *traits, const Cause *cause) {
    const Sighting *sighting = traits->sighting;
    return sighting->judgement.finding == FINDING_LATER_ERROR &&
           cause->standing == STANDING_CONFIRMED && cause->count < BYSTANDER_LIMIT &&
           !has_value_of(cause, &traits->footprint);
}

/* The trace that it goes by may be another lane's, and its own that of a place yet unknown. */
static bool may_have_borrowed_trace(const Traits *traits, Cause *cause,
                                    Circumstances circumstances) {
    return circumstances.has_several_traces && circumstances.may_examine &&
           !has_value_of(cause, &traits->footprint) && cause->doubts++ < DOUBT_LIMIT;
}

/* NULL if the sighting must be examined. */
static Cause *find_or_add(Traits *traits, Circumstances circumstances) {
    const Sighting *sighting = traits->sighting;
    Causes *causes = traits->causes;
    Cause *cause = NULL;
    if (causes->poisoned.count > 0 && sighting->own.result &&
        sighting->judgement.finding != FINDING_LATER_ERROR)
        cause = map_get_text(&causes->poisoned, symptom_of_answer(traits->scratch, sighting->own,
                                                                  sighting->fuzz_case));
    if (cause && cause->trace && traits->trace && cause->finding == FINDING_LATER_ERROR &&
        cause->trace->key != traits->trace->key)
        cause = NULL;
    if (cause || (cause = find_same(traits)) ||
        (cause = map_get_text(&causes->by_case, case_key(traits))))
        return circumstances.has_neighbours &&
                       (may_be_bystander(traits, cause) ||
                        may_have_borrowed_trace(traits, cause, circumstances))
                   ? NULL
                   : cause;
    bool is_full = *node_count(traits) >= PER_NODE_LIMIT;
    bool examines = circumstances.may_examine && !is_full;
    cause = find_likely(traits);
    if (cause && (!examines || has_value_of(cause, &traits->footprint) ||
                  cause->look_alikes >= LOOK_ALIKE_LIMIT))
        return cause;
    if (examines)
        return NULL;
    traits->is_overflow = is_full;
    if (is_full)
        traits->symptom = text_format(traits->scratch, "%s %s", sighting->node,
                                      finding_name(sighting->judgement.finding));
    if (is_full || traits->footprint.count > 1)
        traits->footprint.count = 0;
    cause = find_same(traits);
    return cause ? cause : add_cause(traits, STANDING_UNEXAMINED);
}

Cause *causes_assign(Arena *scratch, Causes *causes, const Sighting *sighting,
                     Circumstances circumstances) {
    Traits traits = traits_of(scratch, causes, sighting);
    Cause *cause = find_or_add(&traits, circumstances);
    if (cause) {
        cause->count++;
        learn_value(&traits, cause);
    } else if (traits.trace) {
        crashes_get(&causes->crashes, traits.trace)->is_claimed = true;
    }
    return cause;
}

Cause *causes_find(Arena *scratch, Causes *causes, const Sighting *sighting) {
    Traits traits = traits_of(scratch, causes, sighting);
    return find_same(&traits);
}

static void remember(Causes *causes, Map *map, const char *key, const void *value) {
    if (!map_find(map, string_of(key)))
        map_put_text(causes->arena, map, text_copy(causes->arena, key), value);
}

Cause *causes_assign_examined(Arena *scratch, Causes *causes, const Sighting *sighting,
                              const Diagnosis *diagnosis) {
    Traits original = traits_of(scratch, causes, sighting);
    Traits smallest = traits_of(scratch, causes, &diagnosis->smallest);
    const char *broken = diagnosis->is_poison
                             ? symptom_of_answer(scratch, sighting->later, sighting->fuzz_case)
                             : NULL;
    if (diagnosis->standing == STANDING_ANY_CASE || diagnosis->standing == STANDING_FLAKY)
        smallest.footprint.count = 0;
    smallest.needs_company = diagnosis->needs_company;
    /* The later step breaks whatever the case, so the fault is its own. */
    if (broken && diagnosis->standing == STANDING_ANY_CASE) {
        smallest.operation = sighting->later.result->step->node->name;
        smallest.symptom = broken;
    }
    Cause *cause = find_same(&smallest), *likely = find_likely(&original);
    if (likely)
        likely->look_alikes++;
    if (!cause) {
        cause = add_cause(&smallest, diagnosis->standing);
        cause->note = text_copy(causes->arena, diagnosis->note);
    }
    cause->count++;
    learn_value(&smallest, cause);
    if (original.footprint.count == 1 && diagnosis->standing != STANDING_FLAKY) {
        learn_value(&original, cause);
        remember(causes, &causes->by_case, case_key(&original), cause);
    }
    if (broken)
        remember(causes, &causes->poisoned, broken, cause);
    return cause;
}

void causes_blame(Causes *causes, Cause *cause, const char *symptom, const char *note) {
    cause->note = text_format(causes->arena, "%s%s%s", cause->note ? cause->note : "",
                              cause->note ? "; " : "", note);
    remember(causes, &causes->poisoned, symptom, cause);
}

bool causes_note_broken(Causes *causes, const char *symptom) {
    if (causes->broken.count < VALUE_LIMIT)
        remember(causes, &causes->broken, symptom, causes);
    return !map_get_text(&causes->poisoned, symptom);
}

bool causes_was_broken(const Causes *causes, const char *symptom) {
    return map_get_text(&causes->broken, symptom) != NULL;
}
