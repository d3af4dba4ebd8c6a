/* ledger.h: what a run owns, and the one gate for its writes. Lanes may share a ledger.
 *
 *     Admission admission = ledger_admit(arena, ledger, &proposal);
 *     if (!admission.refusal) { send; ledger_record(arena, ledger, &proposal, &admission, &answer);
 * }
 *
 * A write passes if each value in it that can name a resource is one of these:
 *   - the run's own: a mark, or what a linked source gave, with evidence that it was new;
 *   - one that cannot exist (guessable.h), and that no answer has shown;
 *   - the one that its flow gives it, in a plan of the user's or where older data is permitted.
 *
 * A *mark* is a fresh random text that the run sent. resources.h has what must be removed. */
#ifndef AAT_LEDGER_LEDGER_H
#define AAT_LEDGER_LEDGER_H

#include "operation/answer.h"
#include "operation/reading.h"

typedef struct Ledger Ledger;

/* Lasts as long as `arena`, which it does not use again. On a disposable server only deletes are
 * held to the rule. */
Ledger *ledger_create(Arena *arena, bool is_disposable);

/* A request that is about to be sent. */
typedef struct {
    const Operation *operation;
    const Request *request;
    const char *step_id;
    const Value *planned; /* the inputs that its flow gives it, less any that a case replaces */
    StringList marks;     /* those of them that are fresh */

    /* Builds the request without its case's edits. NULL if there are none. */
    const Request *(*unedited)(void *state);
    void *state;

    bool is_case;
    bool is_fuzzing; /* a case, or something sent for one: its answer shows no older data */
    bool is_vouched; /* the user wrote this very case, or the ledger itself asked for it */
    bool has_cleanup;
} Proposal;

typedef struct {
    const char *refusal; /* what in it could reach older data; NULL if it may be sent */
    uint64_t resource;   /* the entry for what it may make, already in the journal; or 0 */

    /* For ledger_record. */
    Readings readings;
    bool owns_subject;
} Admission;

Admission ledger_admit(Arena *arena, Ledger *ledger, const Proposal *proposal);

typedef enum {
    DELIVERY_NOT_SENT,
    DELIVERY_ANSWERED,
    DELIVERY_LOST,    /* the server may have acted, and gave no answer */
    DELIVERY_CUT_OFF, /* by an interrupt, so the server may still be at it */
} Delivery;

/* Call it for every request that was admitted. `outputs` are those of a project's node, or NULL. */
void ledger_record(Arena *arena, Ledger *ledger, const Proposal *proposal,
                   const Admission *admission, Delivery delivery, const Answer *answer,
                   const Value *outputs);

/* What the search for flows has found out. */

/* The field takes IDs that `source` gives at `locator`. It holds for earlier answers too. */
void ledger_link(Ledger *ledger, const RequestField *field, const Operation *source,
                 Locator locator);

/* Whether the field may hold older data, if its flow gives it that. */
void ledger_permit_older(Ledger *ledger, const RequestField *field, bool is_permitted);

/* Whether a create may look for an existing thing by this field, and return or overwrite it. Until
 * it is told, the ledger goes by the field's name. */
void ledger_note_key(Ledger *ledger, const RequestField *field, bool is_key);

/* A switch that `may_widen` its write has nothing to widen it to, or is only stored. */
void ledger_clear_switch(Ledger *ledger, const RequestField *field);

/* The operation did harm, and is refused from now on. */
void ledger_ban(Ledger *ledger, const Operation *operation);

/* Notes that the field's examples may well exist, although no answer has shown them. */
void ledger_note_examples(Ledger *ledger, const RequestField *field);

/* No more links will come, so answers need not be kept for them. */
void ledger_end_search(Ledger *ledger);

/* Questions. */

bool ledger_is_mark(Ledger *ledger, String text);

/* For `kind`: a text that is the ID or name of something, of whatever kind. Numbers are left out.
 */
#define ANY_KIND "*"

/* Whether an answer showed it before the request of that serial number: a long text anywhere, or a
 * short one as the ID or name of a thing of that kind. A `before` of 0 means at any time. */
bool ledger_has_seen(Ledger *ledger, const char *kind, String text, uint64_t before);

/* Whether the gate would hold the field to values that no older thing can have as its key. */
bool ledger_guards_key(Ledger *ledger, const Operation *operation, const RequestField *field);

#endif
