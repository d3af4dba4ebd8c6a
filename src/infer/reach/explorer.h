/* explorer.h: the state of the search, and its parts. For this folder. */
#ifndef AAT_INFER_REACH_EXPLORER_H
#define AAT_INFER_REACH_EXPLORER_H

#include "infer/reach/discovery.h"
#include "infer/reach/pool.h"
#include "operation/suppliers.h"

enum { DEPTH_LIMIT = 16 };

typedef enum { PROGRESS_UNTRIED, PROGRESS_UNDER_WAY, PROGRESS_SETTLED } Progress;

struct Explorer {
    Arena *arena;
    const Catalog *catalog;
    Setups *setups;
    Watch *watch;
    ReachOptions options;
    Error *error;

    Discovery *discoveries; /* these two by Operation.index */
    Progress *progress;
    size_t depth;
    bool is_first_pass;
    Peril peril;          /* the most that may be sent by now */
    bool may_lock_out;    /* even a value that may be the run's own credential may be sent */
    size_t refusals_left; /* for the chosen operation in hand and all that is tried for its sake */

    Duration turn_ends; /* when that operation must make way for the next; or 0 */

    Pool pool;
    Map answers;   /* a call's fingerprint to the Answer that it got */
    Map suppliers; /* RequestField to Suppliers */
    Map keys;      /* a field's `key` to the Fill that has worked there */
    Map doubts;    /* the guesses that a read has not borne out; see explorer_doubt_name */

    Map links;  /* a field's `key` to the Supplier that an answer has shown */
    Map proofs; /* see proof.c */

    /* For credential.c. */
    size_t successes, unauthorized;
    const Operation *first_refuser;
    const char *first_refusal;
    bool is_accepted, has_warned, is_locked_out;
};

/* explorer.c */

/* Tries the operation unless that has been done. NULL unless it is reached. */
const Discovery *explorer_reach(Explorer *explorer, const Operation *operation);

/* Sends the call, and checks that a read shows the resource that it was meant to. */
Answer explorer_send(Explorer *explorer, const Call *call);

/* The same, unless that very call has been sent before. The answer is the one that is kept. */
Answer *explorer_answer(Explorer *explorer, const Call *call);

/* Sends once more, with that much patience, an operation whose try was given up. */
void explorer_wait_longer(Explorer *explorer, const Operation *operation, Duration patience);

bool explorer_must_stop(const Explorer *explorer);
const Suppliers *explorer_suppliers(Explorer *explorer, const Operation *operation,
                                    const RequestField *field);
const char *explorer_doubt_name(Arena *arena, const Fill *fill);

/* choices.c: what an operation's fields could be filled with. Suppliers are reached only as their
 * values are asked for. Start with `Drafter drafter = {explorer, operation};`. */
typedef struct {
    Explorer *explorer;
    const Operation *operation;
    Map choices;
} Drafter;

/* The `index`th of the fills that the call could safely have in that field; false past the last. */
bool draft_choice(Drafter *drafter, const Call *call, const RequestField *field, size_t index,
                  Fill *fill);

/* The value that the user has bound the field to. False if there is none, or it is not safe. */
bool draft_bound_fill(Drafter *drafter, const Call *call, const RequestField *field, Fill *fill);

/* `words` say that the field's value names nothing: "tag type x does not exist". If they name a
 * kind that the API has, its operations become the field's suppliers. Returns whether they did. */
bool draft_learn_kind(Drafter *drafter, const RequestField *field, const char *words);

/* The key of the path that a field outside it repeats, or NULL. */
const RequestField *field_repeated_key(const Operation *operation, const RequestField *field);

/* Makes each field that repeats a key of the path agree with it again. */
void draft_repeat_keys(Drafter *drafter, Call *call);

/* draft.c: the likeliest call, which has what is required and little more. NULL if it has no safe
 * ID to give. */
Call *draft_first(Drafter *drafter);

/* A read with only what it requires. Its path takes the IDs that `like` has in the same places, and
 * `key`; either may be NULL. NULL if something cannot be filled. */
Call *draft_read(Explorer *explorer, const Operation *reader, const Call *like, const Fill *key);

/* Fills the field and all that must be sent with it. False if something cannot be filled. */
bool draft_include(Drafter *drafter, Call *call, const RequestField *field);

/* Sets the fields that the user has bound, as far as that is safe. */
void draft_add_given(Drafter *drafter, Call *call);

/* safety.c: whether a call with this fill would change only what the run has made. */
bool fill_is_safe(Explorer *explorer, const Call *call, const Fill *fill);

/* Data that no operation makes, such as a shop's products, can only be taken as it is found. */
bool field_has_maker(Explorer *explorer, const Operation *operation, const RequestField *field);

/* Whether a switch that `may_widen` is only stored, as the thing's own answers show, or there
 * is nothing older of that kind for it to reach. */
bool switch_is_harmless(Explorer *explorer, const Operation *operation, const RequestField *field);

/* proof.c: whether a fill that seems to be the run's own is. It may send a few requests. */
bool fill_is_proven(Explorer *explorer, const Call *call, const Fill *fill);

/* Sends a create that has just worked once more as it was. If that is neither refused nor makes a
 * second thing, the create returns or overwrites what has its key, and the ledger is told so. */
void proof_find_keys(Explorer *explorer, const Call *maker, const Answer *made);

/* inventory.c: reads what is there before anything is written, so that the ledger knows it for
 * older data and the watch can compare it. */
void inventory_take(Explorer *explorer);

/* Reads again the listings that were empty: the run's writes leave events, jobs and revisions. */
void inventory_refresh(Explorer *explorer);

/* Reads what `first`, an operation's first call, is about to add to. Returns why it must not be
 * sent after all; or NULL. */
const char *inventory_before_write(Explorer *explorer, const Call *first);

/* repair.c: sends `first`, and then variations that its refusal suggests, up to `tries` in all.
 * Fills `reached`, `call` and `answer`. */
void repair_search(Drafter *drafter, const Call *first, size_t tries, Discovery *discovery);

/* prerequisites.c: the writes that may bring the call's resources into the state that it needs,
 * likeliest first. */
Operations prerequisites_of(Explorer *explorer, const Call *call, const Answer *refusal);

bool status_is_about_state(int status);

/* The variant of a reached maker that sets each of its optional flags. NULL if it has none. */
const Call *prerequisite_variant(Explorer *explorer, const Operation *maker);

/* credential.c: notices a credential that is missing or wrong, from each answer and at the end. It
 * ends the search if little else works, and is otherwise a warning. */
void credential_watch(Explorer *explorer, const Operation *operation, const Answer *answer);

/* Settles `is_locked_out`. Returns what to tell the user about the credential; or NULL. */
const char *credential_conclude(Explorer *explorer);

/* links.c: notes the IDs that a maker's answer shows it to supply. */
void links_learn(Explorer *explorer, const Call *maker, const Answer *answer);

/* gaps.c: says of an operation that was not reached what it lacks, or that it is skipped. */
void gap_explain(Explorer *explorer, const Operation *operation, Discovery *discovery);

/* enrich.c: adds the run's own resources to the calls of updates that may refer to them. */
void enrich_updates(Explorer *explorer);

/* undo.c: finds the undo of each maker that has been reached and has none. */
void undo_pair_makers(Explorer *explorer);

/* Tells the ledger the delete that the spec's paths suggest, before the maker is first sent. */
void undo_guess(Explorer *explorer, const Operation *maker);

#endif
