/* state.h: the inside of a Ledger, for this folder. What is declared here expects the lock to be
 * held. */
#ifndef AAT_LEDGER_STATE_H
#define AAT_LEDGER_STATE_H

#include <pthread.h>

#include "ledger/hash_set.h"
#include "ledger/resources.h"

/* A place in one operation's answers that holds the ID of what it made. */
typedef struct {
    Locator locator;
    int usual_status; /* of the first answer that gave one */
    int64_t lowest;   /* of the small numbers that it has given; 0 before the first */
    bool is_shuffled; /* a new thing has had a lower one, so they are not counted up */
} IdSource;

/* A success that is kept, during the search, for links that are found later. */
typedef struct {
    uint64_t serial;
    Answer answer;  /* its `inputs` are the values that were sent */
    bool is_inside; /* its path goes through a resource of the run's own */
} Success;

typedef struct {
    const Operation *operation;
    LIST(IdSource *) sources;
    LIST(Success) successes;
    const Removal *removal;
    bool is_banned;
} OperationEvidence;

typedef enum { KEY_BY_NAME, KEY_YES, KEY_NO } KeyFinding;

typedef struct {
    LIST(const IdSource *) sources;
    bool permits_older, is_harmless_switch;
    KeyFinding key;
} FieldEvidence;

typedef struct {
    Arena *arena;
    Resource resource;
    uint64_t *names; /* hashes of the values by which requests refer to it */
    size_t name_count;
    bool is_lasting; /* its answer says that something was kept */
} OpenResource;

typedef struct {
    const char *directory; /* NULL if none is kept */
    const Value *heading;
    int descriptor; /* -1 until the first line */
    Map written;    /* the removals that it holds */
    const char *failure;
} LedgerJournal;

struct Ledger {
    pthread_mutex_t lock;
    Arena *arena;
    bool is_disposable, is_searching;
    uint64_t serial; /* of the latest request */

    Map operations, fields; /* by address, to their records */
    HashTable seen;         /* what answers have shown, to the serial of the first */
    HashTable owned_early;  /* what the search and the plan's own steps made, which stays in use */
    RecentSet owned;        /* what was made for cases */
    HashTable doubted;      /* outputs of a plan's cases that may name older data */

    LIST(OpenResource) open; /* by serial */
    Map cleanups;            /* a cleanup node's name to its Removal */
    Map unremovable;         /* a maker's name to how many of its resources have no entry */
    LedgerJournal journal;
};

/* evidence.c */

OperationEvidence *operation_record(Ledger *ledger, const Operation *operation);
FieldEvidence *field_record(Ledger *ledger, const RequestField *field);

/* A NULL source stands for the marks. */
uint64_t owned_hash(const IdSource *source, String text);
bool is_owned(Ledger *ledger, uint64_t hash);
void own(Ledger *ledger, uint64_t hash, bool is_fuzzing);

/* The hash under which one of the field's sources gave that value as the run's own; or 0. */
uint64_t owned_through_link(Ledger *ledger, const RequestField *field, String text);

/* As ledger_has_seen. */
bool has_seen(Ledger *ledger, const char *kind, String text, uint64_t before);
void note_seen(Arena *arena, Ledger *ledger, const char *kind, const Value *body, uint64_t serial);

/* Whether `value`, which the source gave in that success, names something new. */
bool is_evidently_new(Ledger *ledger, const Operation *maker, IdSource *source,
                      const Success *success, const Value *value);

/* Owns what the source gives in that success. Returns its hash, or 0 without evidence. */
uint64_t take_from_source(Arena *arena, Ledger *ledger, const Operation *maker, IdSource *source,
                          const Success *success, bool is_fuzzing);

/* gate.c */

bool guards_key(Ledger *ledger, const Operation *operation, const RequestField *field);

/* Sets the admission's `refusal` and `owns_subject`. */
void gate_judge(Arena *arena, Ledger *ledger, const Proposal *proposal, Admission *admission);

/* resources.c */

/* NULL if it is not open. */
OpenResource *find_open(Ledger *ledger, uint64_t serial);
OpenResource *add_open(Ledger *ledger, uint64_t serial);
void close_open(Ledger *ledger, uint64_t serial);
void count_unremovable(Ledger *ledger, const char *maker, size_t count);

/* journal.c */

void journal_write_resource(Ledger *ledger, const Resource *resource);
void journal_write_closed(Ledger *ledger, uint64_t serial);
void journal_write_unremovable(Ledger *ledger, const char *maker, size_t count);

/* Deletes the file if nothing is left, and closes it. */
void journal_finish(Ledger *ledger);

/* tracking.c */

/* Opens the entry for what the request may make. Returns its serial, or 0 if it makes nothing. */
uint64_t tracking_open(Arena *arena, Ledger *ledger, const Proposal *proposal,
                       const Admission *admission);

/* Works out the remover's inputs for an entry, from the success that made it. */
void tracking_complete(Arena *arena, Ledger *ledger, const Operation *maker,
                       const Success *success);

/* Notes a request that removed or renamed a resource. */
void tracking_follow(Arena *arena, Ledger *ledger, const Proposal *proposal,
                     const Admission *admission, const Answer *answer);

/* The innermost open resource that the request's path goes through; or NULL. */
OpenResource *tracking_parent(Arena *arena, Ledger *ledger, const Operation *operation,
                              const Readings *readings);

#endif
