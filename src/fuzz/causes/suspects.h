/* suspects.h: the latest cases, kept for harm that shows only after its case is over: a trace that
 * is logged late, or a stored value that breaks a read. Not thread-safe. */
#ifndef AAT_FUZZ_CAUSES_SUSPECTS_H
#define AAT_FUZZ_CAUSES_SUSPECTS_H

#include "base/map.h"
#include "fuzz/causes/symptom.h"

#define SUSPECTS_KEPT 256

typedef struct {
    Arena *arena;
    void *origin; /* what it is a case of */
    void *cause;  /* that it was counted under, if it failed itself; or NULL */
    Case fuzz_case;
    const char *step_id;
    String path;
    NameList keys; /* the last key of each field that it edits */
    int oddness;
    size_t serial;
} Suspect;

/* Start with a zeroed one and an arena. */
typedef struct {
    Arena *arena;
    Suspect *ring; /* of SUSPECTS_KEPT, from the first that is added */
    size_t count;
    Map last_sound; /* an operation's name, to `count` when it last answered well */
} Suspects;

/* The sighting must have an answer of its own, and need have no finding. */
Suspect *suspects_add(Suspects *suspects, const Sighting *sighting, void *origin);

/* 0 is the latest. NULL past the oldest. Valid until more are added. */
const Suspect *suspects_at(const Suspects *suspects, size_t age);

/* The writes so far have not broken this operation. */
void suspects_note_sound(Suspects *suspects, const char *operation);

/* Of the writes since `broken` last answered well, the one that most likely stored what breaks it.
 * NULL if none stands out, or `rival`, a write that is not among them, is as likely. `rival` may be
 * NULL. */
const Suspect *suspects_find_planter(Arena *scratch, const Suspects *writes, StepAnswer broken,
                                     const Sighting *rival);

#endif
