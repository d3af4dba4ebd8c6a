/* cause.h: groups findings by cause. A Cause is one place of a fault: an operation, a symptom and
 * the fields that bring it about. Those that share an `id` are reported as one. It sends nothing,
 * and is not thread-safe. examine.h is what feeds it. */
#ifndef AAT_FUZZ_CAUSES_CAUSE_H
#define AAT_FUZZ_CAUSES_CAUSE_H

#include "fuzz/causes/crashes.h"
#include "fuzz/causes/footprint.h"
#include "fuzz/causes/suspects.h"
#include "fuzz/causes/trigger.h"

/* What sending the case again showed. */
typedef enum {
    STANDING_UNEXAMINED,
    STANDING_CONFIRMED,
    STANDING_FLAKY,   /* it did not happen again */
    STANDING_ANY_CASE /* it happens to the unchanged request too */
} Standing;

/* The smallest case seen. */
typedef struct {
    Arena *arena;
    const void *origin; /* what it is a case of */
    Case fuzz_case;
    const StepRecord *record;
    const StepRecord *later;    /* the later step that failed, or NULL */
    const char *later_id;       /* of that step, if the plan has it */
    const MessageRecord *least; /* a shorter request that fails in the same way; or NULL */
    size_t size;
} Example;

typedef struct {
    /* These are the same in every run, so that a baseline can list them. */
    const char *id;
    const char *answer_id; /* what `id` is without a log */
    const char *place_id;  /* must not change between releases either */
    bool is_first;         /* of the places with that `id` */

    const char *operation;
    Finding finding;
    Footprint footprint; /* empty if no field is to blame, or it is not known which */
    Standing standing;
    const char *note;
    const Trace *trace; /* or NULL */
    Trigger trigger;
    bool is_spec_flaw; /* the plain request's answer breaks the spec in that way too */

    /* The caller sets these three. */
    Example example;
    bool known;      /* the baseline lists it */
    bool is_excused; /* it does not fail the run, though its finding would */

    size_t count;
    const char *step_id; /* of the first case */

    LIST(uint64_t) values; /* the FieldEdit values that are known to bring it about */
    size_t look_alikes;    /* cases that seemed to be this cause, and were examined to make sure */
    size_t doubts;         /* the same, of cases that came with its trace among others */
} Cause;

typedef struct {
    Arena *arena;
    LIST(Cause *) all;
    Map by_symptom; /* to the list of its causes */
    Map by_case;    /* a symptom and one field, to the cause that they were traced to */
    Map per_node;   /* a node and a finding, to the number of its causes */

    /* Both by symptom_of_answer. */
    Map broken;   /* later steps that have broken after some case */
    Map poisoned; /* to the cause that broke that step for good */

    Map ids; /* those that are taken */
    Crashes crashes;
    Suspects recent, writes; /* the first is kept only with a log */
} Causes;

/* Lasts as long as `arena`. */
Causes *causes_create(Arena *arena);

typedef struct {
    bool may_examine;
    bool has_neighbours; /* other lanes were sending, and it may have seen what they did */
    bool has_several_traces;
} Circumstances;

/* Counts the sighting under a cause, which is new if its `count` is then 1. NULL, with nothing
 * counted, if the sighting must be examined first. */
Cause *causes_assign(Arena *scratch, Causes *causes, const Sighting *sighting,
                     Circumstances circumstances);

/* What examining a sighting came to. */
typedef struct {
    Sighting smallest; /* that has the same symptom */
    Standing standing;
    const char *note;   /* or NULL */
    bool is_poison;     /* the later step stays broken, whether or not the case is to blame */
    bool needs_company; /* it is flaky, and came while other lanes were sending */
} Diagnosis;

/* Counts an examined sighting under the cause that its diagnosis points to, which may be new. */
Cause *causes_assign_examined(Arena *scratch, Causes *causes, const Sighting *sighting,
                              const Diagnosis *diagnosis);

/* The cause with that symptom and just those fields, or NULL. */
Cause *causes_find(Arena *scratch, Causes *causes, const Sighting *sighting);

/* Notes that what a case of `cause` stored is why a read has that symptom_of_answer. */
void causes_blame(Causes *causes, Cause *cause, const char *symptom, const char *note);

/* Both take the symptom_of_answer of a later step. The first notes that a case broke it, and is
 * false if an earlier case is known to have broken it for good. */
bool causes_note_broken(Causes *causes, const char *symptom);
bool causes_was_broken(const Causes *causes, const char *symptom);

#endif
