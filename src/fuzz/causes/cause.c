#include "fuzz/causes/cause.h"

#include <inttypes.h>

#include "fuzz/causes/narrow.h"
#include "fuzz/causes/symptom.h"
#include "fuzz/record.h"

/* An error text that never repeats must not make a cause of every case. */
#define PER_NODE_LIMIT 100

/* A case of many fields may hide a second cause behind a known one with the same symptom. */
#define LOOK_ALIKE_LIMIT 4
#define VALUE_LIMIT 256

/* A cause with this many cases of its own is hardly changed by one that is not. */
#define BYSTANDER_LIMIT 10

typedef LIST(Cause *) CauseList;

/* One trial, in the terms that causes are told apart by. */
typedef struct {
    const Trial *trial;
    Causes *causes;
    const char *operation, *symptom;
    Footprint footprint;
} Sighting;

static void release_causes(void *resource) {
    Causes *causes = resource;
    LIST_EACH (Cause *const, cause, &causes->all)
        arena_destroy((*cause)->example.arena);
    arena_destroy(causes->arena);
}

Causes *causes_create(Arena *arena) {
    Causes *causes = ARENA_NEW(arena, Causes);
    causes->arena = arena_create();
    arena_defer(arena, release_causes, causes);
    return causes;
}

static Sighting sighting_of(const Trial *trial) {
    Sighting sighting = {trial, trial->target->fuzzer->causes, trial_operation(trial),
                         symptom_of(trial)};
    if (symptom_needs_field(trial))
        sighting.footprint = footprint_of(trial->arena, trial->target->layout, trial->fuzz_case,
                                          trial->judgement.mode != MODE_NEGATIVE);
    return sighting;
}

/* The slot for `key`, zeroed when it is first asked for. */
static void *slot_of(Causes *causes, Map *map, const char *key, size_t size) {
    void *slot = map_get_text(map, key);
    if (!slot)
        map_put_text(causes->arena, map, text_copy(causes->arena, key),
                     slot = arena_alloc(causes->arena, size));
    return slot;
}

static size_t *node_count(const Sighting *sighting) {
    const Trial *trial = sighting->trial;
    const char *key = text_format(trial->arena, "%s %d", trial->target->step->node->name,
                                  (int)trial->judgement.finding);
    return slot_of(sighting->causes, &sighting->causes->per_node, key, sizeof(size_t));
}

static const char *case_key(const Sighting *sighting) {
    Arena *arena = sighting->trial->arena;
    return text_format(arena, "%s\n%s", sighting->symptom,
                       footprint_text(arena, &sighting->footprint));
}

/* What a seed chose is another case under another seed. */
static const char *baseline_case_id(const Trial *trial) {
    const Case *fuzz_case = trial->fuzz_case;
    if (fuzz_case->family != FAMILY_RANDOM && fuzz_case->family != FAMILY_PAIRS)
        return fuzz_case->id;
    return text_format(trial->arena, "%s with seed %" PRIu64, fuzz_case->id,
                       trial->target->fuzzer->run->flow->seed);
}

static Cause *find_same(const Sighting *sighting) {
    const CauseList *list = map_get_text(&sighting->causes->by_symptom, sighting->symptom);
    for (size_t i = 0; list && i < list->count; i++) {
        Cause *cause = list->items[i];
        if (cause->standing == STANDING_ANY_CASE ||
            (footprint_covers(&sighting->footprint, &cause->footprint) &&
             footprint_covers(&cause->footprint, &sighting->footprint)))
            return cause;
    }
    return NULL;
}

static bool has_value_of(const Cause *cause, const Footprint *footprint) {
    LIST_EACH (const uint64_t, value, &cause->values)
        LIST_EACH (const Mark, mark, footprint)
            if (mark->value == *value)
                return true;
    return false;
}

/* A cause whose fields are among those of the case; by choice one whose very value it sends. */
static Cause *find_likely(const Sighting *sighting) {
    const CauseList *list = map_get_text(&sighting->causes->by_symptom, sighting->symptom);
    Cause *likely = NULL;
    for (size_t i = 0; list && i < list->count; i++) {
        Cause *cause = list->items[i];
        if (cause->footprint.count == 0 ||
            !footprint_covers(&sighting->footprint, &cause->footprint))
            continue;
        if (has_value_of(cause, &sighting->footprint))
            return cause;
        likely = likely ? likely : cause;
    }
    return likely;
}

static size_t size_of(const Trial *trial) {
    const Request *request = trial->result ? trial->result->last.request : NULL;
    size_t edits = trial->fuzz_case->patches.count + (trial->fuzz_case->value != NULL);
    return (edits << 32) + (request ? request->target.length + request->body.length : 0);
}

static void keep_example(Cause *cause, const Trial *trial) {
    Example *example = &cause->example;
    bool fails = target_fails_on(trial->target, cause->finding) && !cause->is_excused;
    arena_reset(example->arena);
    Case folded = narrow_fold(trial->arena, trial->fuzz_case);
    Trial shown = *trial;
    shown.fuzz_case = &folded;
    example->fuzz_case = case_copy(example->arena, &folded);
    example->record = value_copy(example->arena, record_case(&shown, cause->id, fails));
    example->later =
        cause->finding == FINDING_LATER_ERROR
            ? value_copy(example->arena, step_result_record(trial->arena, trial->witness))
            : NULL;
    example->size = size_of(trial);
    cause->target = trial->target;
}

/* A server that closes a kept connection just as it is used looks like one that drops a request. */
static bool is_idle_close(const Trial *trial, Standing standing) {
    const StepResult *result = trial->witness ? trial->witness : trial->result;
    return standing == STANDING_FLAKY && result->last.failure == WIRE_DROPPED;
}

static Cause *add_cause(const Sighting *sighting, Standing standing) {
    const Trial *trial = sighting->trial;
    const Target *target = trial->target;
    Causes *causes = sighting->causes;
    Arena *arena = causes->arena;
    uint64_t hash = string_hash(string_of(case_key(sighting)));
    Cause *cause = ARENA_NEW(arena, Cause);
    *cause = (Cause){.id = text_format(arena, "%012" PRIx64, (hash ^ hash >> 48) & 0xFFFFFFFFFFFF),
                     .operation = sighting->operation,
                     .finding = trial->judgement.finding,
                     .footprint = footprint_copy(arena, &sighting->footprint),
                     .standing = standing,
                     .step_id = text_copy(arena, trial->step_id),
                     .example = {.arena = arena_create()}};
    BaselineEntry entry = {cause->id, target->step->node->name, finding_name(cause->finding),
                           footprint_text(trial->arena, &cause->footprint),
                           baseline_case_id(trial)};
    cause->is_excused = is_idle_close(trial, standing);
    cause->known =
        campaign_note_cause(target->fuzzer->campaign, &entry,
                            target_fails_on(target, cause->finding) && !cause->is_excused);
    cause->is_excused |= cause->known;
    keep_example(cause, trial);
    CauseList *list = slot_of(causes, &causes->by_symptom, sighting->symptom, sizeof(CauseList));
    LIST_PUSH(arena, list, cause);
    LIST_PUSH(arena, &causes->all, cause);
    ++*node_count(sighting);
    return cause;
}

static void learn_value(const Sighting *sighting, Cause *cause) {
    const Footprint *footprint = &sighting->footprint;
    if (footprint->count == 1 && cause->values.count < VALUE_LIMIT &&
        !has_value_of(cause, footprint))
        LIST_PUSH(sighting->causes->arena, &cause->values, footprint->items[0].value);
}

static bool is_examined(const Trial *trial) {
    const Target *target = trial->target;
    Finding finding = trial->judgement.finding;
    return target_is_deep(target) && target_fails_on(target, finding) &&
           finding != FINDING_NOT_SENT && finding != FINDING_THROTTLED &&
           !target->fuzzer->campaign->options->no_narrow;
}

/* While one lane's case breaks a shared listing, the other lanes find it broken after theirs. */
static bool may_be_bystander(const Sighting *sighting, const Cause *cause) {
    const Trial *trial = sighting->trial;
    return trial->lane->session->jobs > 1 && trial->judgement.finding == FINDING_LATER_ERROR &&
           cause->standing == STANDING_CONFIRMED && cause->count < BYSTANDER_LIMIT &&
           !has_value_of(cause, &sighting->footprint);
}

/* NULL if the trial must be examined. */
static Cause *find_or_add(Sighting *sighting) {
    const Trial *trial = sighting->trial;
    Causes *causes = sighting->causes;
    Cause *cause = NULL;
    if (causes->poisoned.count > 0 && trial->result &&
        trial->judgement.finding != FINDING_LATER_ERROR)
        cause = map_get_text(&causes->poisoned, symptom_of_answer(trial, trial->result));
    if (cause || (cause = find_same(sighting)) ||
        (cause = map_get_text(&causes->by_case, case_key(sighting))))
        return may_be_bystander(sighting, cause) ? NULL : cause;
    bool is_full = *node_count(sighting) >= PER_NODE_LIMIT;
    bool examines = is_examined(trial) && !is_full;
    cause = find_likely(sighting);
    if (cause && (!examines || has_value_of(cause, &sighting->footprint) ||
                  cause->look_alikes >= LOOK_ALIKE_LIMIT))
        return cause;
    if (examines)
        return NULL;
    if (is_full)
        sighting->symptom = text_format(trial->arena, "%s %s", trial->target->step->node->name,
                                        finding_name(trial->judgement.finding));
    if (is_full || sighting->footprint.count > 1)
        sighting->footprint.count = 0;
    cause = find_same(sighting);
    return cause ? cause : add_cause(sighting, STANDING_UNEXAMINED);
}

/* A refusal proves nothing if it came from the door, or if the plain request is refused too. */
static bool has_passed(const Trial *trial) {
    Finding finding = trial->judgement.finding;
    return finding != FINDING_NOT_SENT && finding != FINDING_THROTTLED &&
           !target_fails_on(trial->target, finding) && trial->target->happy->has_outputs &&
           (trial_door(trial) == DOOR_PASSED || trial->fuzz_case->auth != CASE_AUTH_OWN);
}

/* What shows only in later requests is not looked for without their families. */
static FindingSet findings_checked(const Trial *trial) {
    FindingSet checked = ~0U;
    if (attempt_accepted(&trial->result->last) &&
        trial->fuzz_case->sequence.kind == SEQUENCE_NONE &&
        !(trial->probes & FAMILY_BIT(FAMILY_FOLLOW)))
        checked &= ~FINDING_BIT(FINDING_LATER_ERROR);
    if (!(trial->probes & FAMILY_BIT(FAMILY_READBACK)))
        checked &= ~(FINDING_BIT(FINDING_VALUE_CHANGED) | FINDING_BIT(FINDING_REFUSED_BUT_CHANGED));
    return checked;
}

bool cause_assign(const Trial *trial, Cause **cause) {
    const Target *target = trial->target;
    Campaign *campaign = target->fuzzer->campaign;
    Finding finding = trial->judgement.finding;
    if (campaign->options->baseline && has_passed(trial))
        campaign_note_case(campaign, trial->arena, target->step->node->name,
                           baseline_case_id(trial), findings_checked(trial));
    if (finding == FINDING_NONE || !target->fuzzer->causes)
        return true;
    Sighting sighting = sighting_of(trial);
    pthread_mutex_lock(&trial->lane->session->lock);
    Cause *found = *cause = find_or_add(&sighting);
    if (found) {
        found->count++;
        learn_value(&sighting, found);
        if (found->standing == STANDING_UNEXAMINED && found->finding == finding &&
            size_of(trial) < found->example.size)
            keep_example(found, trial);
    }
    pthread_mutex_unlock(&trial->lane->session->lock);
    return found != NULL;
}

Cause *cause_find(const Trial *smallest) {
    Sighting sighting = sighting_of(smallest);
    pthread_mutex_lock(&smallest->lane->session->lock);
    Cause *cause = find_same(&sighting);
    pthread_mutex_unlock(&smallest->lane->session->lock);
    return cause;
}

static void remember(Causes *causes, Map *map, const char *key, const void *value) {
    if (!map_find(map, string_of(key)))
        map_put_text(causes->arena, map, text_copy(causes->arena, key), value);
}

Cause *cause_assign_examined(const Trial *trial, const Diagnosis *diagnosis) {
    Sighting original = sighting_of(trial), smallest = sighting_of(diagnosis->smallest);
    Causes *causes = original.causes;
    if (diagnosis->standing == STANDING_ANY_CASE || diagnosis->standing == STANDING_FLAKY)
        smallest.footprint.count = 0;
    bool is_witness_fault = diagnosis->is_poison && diagnosis->standing == STANDING_ANY_CASE;
    if (is_witness_fault) {
        smallest.operation = trial->witness->step->node->name;
        smallest.symptom = symptom_of_answer(trial, trial->witness);
    }
    pthread_mutex_lock(&trial->lane->session->lock);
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
    if (diagnosis->is_poison)
        remember(causes, &causes->poisoned, symptom_of_answer(trial, trial->witness), cause);
    pthread_mutex_unlock(&trial->lane->session->lock);
    return cause;
}

bool cause_note_witness(const Trial *trial, const StepResult *witness) {
    Causes *causes = trial->target->fuzzer->causes;
    const char *symptom = symptom_of_answer(trial, witness);
    pthread_mutex_lock(&trial->lane->session->lock);
    bool is_new_damage = !map_get_text(&causes->poisoned, symptom);
    if (causes->witnessed.count < VALUE_LIMIT)
        remember(causes, &causes->witnessed, symptom, causes);
    pthread_mutex_unlock(&trial->lane->session->lock);
    return is_new_damage;
}

bool cause_was_witnessed(const Trial *trial, const StepResult *result) {
    const char *symptom = symptom_of_answer(trial, result);
    pthread_mutex_lock(&trial->lane->session->lock);
    bool witnessed = map_get_text(&trial->target->fuzzer->causes->witnessed, symptom) != NULL;
    pthread_mutex_unlock(&trial->lane->session->lock);
    return witnessed;
}
