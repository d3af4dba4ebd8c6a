/* scout.h: the state of a survey, and its parts. For this folder. */
#ifndef AAT_INFER_SCOUT_H
#define AAT_INFER_SCOUT_H

#include "infer/suppliers.h"
#include "infer/survey.h"

typedef enum { PROGRESS_UNTRIED, PROGRESS_UNDER_WAY, PROGRESS_SETTLED } Progress;

typedef struct {
    Arena *arena;
    const Catalog *catalog;
    Stage *stage;
    SurveyOptions options;
    Error *error;

    Discovery *discoveries; /* these two by Endpoint.index */
    Progress *progress;
    size_t depth;
    bool is_first_pass;
    size_t refusals_left; /* for the chosen operation in hand and all that is tried for its sake */

    Map answers;   /* a call's fingerprint to the Answer that it got */
    Map suppliers; /* Slot to Suppliers */
    Map keys;      /* a Slot's `key` to the Fill that has worked there */
    Map doubts;    /* the guesses that a read has not borne out; see scout_doubt_name */

    /* For credential.c. */
    size_t successes, unauthorized;
    const Endpoint *first_refuser;
    const char *first_refusal;
    bool is_accepted, has_warned;
} Scout;

/* survey.c */

/* Tries the endpoint unless that has been done. NULL unless it is reached. */
const Discovery *scout_reach(Scout *scout, const Endpoint *endpoint);

/* Sends the call, and checks that a read shows the resource that it was meant to. */
Answer scout_send(Scout *scout, const Call *call);

bool scout_must_stop(const Scout *scout);
const Suppliers *scout_suppliers(Scout *scout, const Endpoint *endpoint, const Slot *slot);
const char *scout_doubt_name(Arena *arena, const Fill *fill);

/* draft.c: what an endpoint's slots could be filled with. Suppliers are reached only as their
 * values are asked for. Start with `Drafter drafter = {scout, endpoint};`. */
typedef struct {
    Scout *scout;
    const Endpoint *endpoint;
    Map choices;
} Drafter;

/* The likeliest call: what is required, and little more. NULL if it has no safe ID to give. */
Call *draft_first(Drafter *drafter);

/* The `index`th of the fills that the call could safely have in that slot; false past the last. */
bool draft_choice(Drafter *drafter, const Call *call, const Slot *slot, size_t index, Fill *fill);

/* Fills the slot and all that must be sent with it. False if something cannot be filled. */
bool draft_include(Drafter *drafter, Call *call, const Slot *slot);

/* safety.c: whether a call with this fill would change only what the run has made. */
bool fill_is_safe(Scout *scout, const Call *call, const Fill *fill);

/* repair.c: sends `first`, and then variations that its refusal suggests, up to `tries` in all.
 * Fills `reached`, `call` and `answer`. */
void repair_search(Drafter *drafter, const Call *first, size_t tries, Discovery *discovery);

/* prerequisites.c: the writes that may bring the call's resources into the state that it needs,
 * likeliest first. */
Endpoints prerequisites_of(Scout *scout, const Call *call, const Answer *refusal);

bool status_is_about_state(int status);

/* The variant of a reached maker that sets each of its optional flags. NULL if it has none. */
const Call *prerequisite_variant(Scout *scout, const Endpoint *maker);

/* credential.c: notices a credential that is missing or wrong, from each answer and at the end. It
 * is an error if little else works, and otherwise a warning. */
void credential_watch(Scout *scout, const Endpoint *endpoint, const Answer *answer);
void credential_conclude(Scout *scout);

/* enrich.c: adds the run's own resources to the calls of updates that may refer to them. */
void enrich_updates(Scout *scout);

/* undo.c: finds the undo of each maker that has been reached and has none. */
void undo_pair_makers(Scout *scout);

#endif
