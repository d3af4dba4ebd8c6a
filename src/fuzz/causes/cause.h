/* cause.h: groups findings by cause: a symptom, and the fields that bring it about.
 * The functions that take a trial take the session's lock themselves. */
#ifndef AAT_FUZZ_CAUSES_CAUSE_H
#define AAT_FUZZ_CAUSES_CAUSE_H

#include "fuzz/causes/footprint.h"
#include "fuzz/trial.h"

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
    Case fuzz_case;
    const Value *record; /* its step record */
    const Value *later;  /* that of the later step that failed, or NULL */
    size_t size;
} Example;

typedef struct {
    const Target *target;
    const char *id; /* the same in every run, so that a baseline can list it */
    const char *operation;
    Finding finding;
    Footprint footprint; /* empty if no field is to blame, or it is not known which */
    Standing standing;
    const char *note;
    bool known;      /* the baseline lists it */
    bool is_excused; /* it does not fail the run, though its finding would */

    size_t count;
    const char *step_id; /* of the first case */
    Example example;

    LIST(uint64_t) values; /* the Mark values that are known to bring it about */
    size_t look_alikes;    /* cases that seemed to be this cause, and were examined to make sure */
} Cause;

struct Causes {
    Arena *arena;
    LIST(Cause *) all;
    Map by_symptom; /* to the list of its causes */
    Map by_case;    /* a symptom and one field, to the cause that they were traced to */
    Map per_node;   /* a node and a finding, to the number of its causes */

    /* Both by symptom_of_answer. */
    Map witnessed; /* later steps that have broken after some case */
    Map poisoned;  /* to the cause that broke that step for good */
};

/* Lasts as long as `arena`. */
Causes *causes_create(Arena *arena);

/* Counts the trial under a cause, which may be new; `*cause` stays NULL if it has no finding or
 * findings are not grouped. False, with nothing counted, if the trial must be examined first. */
bool cause_assign(const Trial *trial, Cause **cause);

/* What examining a trial came to. */
typedef struct {
    const Trial *smallest; /* that has the same symptom */
    Standing standing;
    const char *note; /* or NULL */
    bool is_poison;   /* the later step stays broken, whether or not the case is to blame */
} Diagnosis;

/* The cause with that symptom and just the fields of `smallest`, or NULL. */
Cause *cause_find(const Trial *smallest);

/* Counts an examined trial under the cause that its diagnosis points to, which may be new. */
Cause *cause_assign_examined(const Trial *trial, const Diagnosis *diagnosis);

/* Notes that a later step broke. False if an earlier case is known to have broken it for good. */
bool cause_note_witness(const Trial *trial, const StepResult *witness);

/* Whether some case has broken a later step in the way that this answer is broken. */
bool cause_was_witnessed(const Trial *trial, const StepResult *result);

#endif
