/* resources.h: what a run has made and not yet removed, and how to remove it. Each change is in the
 * journal before the next request leaves, so `aat clean` can finish after a kill. */
#ifndef AAT_LEDGER_RESOURCES_H
#define AAT_LEDGER_RESOURCES_H

#include "base/error.h"
#include "ledger/ledger.h"

#define LEDGER_FILE "ledger.jsonl"

/* An input of a remover, and where its maker's request or answer has the value. */
typedef struct {
    const char *input;
    Locator from;
} RemovalInput;

/* How to remove what one operation makes. */
typedef struct {
    const char *remover;  /* its name */
    const Value *request; /* that of its template; NULL for a node of the user's project */
    const char *key;      /* the input that names the resource */

    /* What the key is called in an answer, as words: the likeliest first. */
    NameList key_members;
    const char *kind;          /* as for ledger_has_seen */
    const char *listing_query; /* "" or "?..."; NULL if there is no listing */
    const char *listing_path;  /* NULL if that is the maker's own; see Resource.listing */
    bool is_proven;            /* a delete has worked with the key that `key_members` names */
    bool can_read;             /* a GET in its place shows the resource */
    bool is_inside;            /* its path goes through a parent, and goes when that does */

    /* These two are not in the journal. The key may be missing from the inputs. */
    const Operation *operation;
    LIST(RemovalInput) inputs;
} Removal;

typedef enum {
    RESOURCE_SENT,   /* its create has not been answered */
    RESOURCE_UNSURE, /* that got a 5xx or no answer */
    RESOURCE_MADE,
} ResourceState;

typedef struct {
    uint64_t serial, parent; /* `parent` is 0, or the resource that its path goes through */
    ResourceState state;
    const char *maker, *step_id;
    const Removal *removal; /* NULL if none is known */
    const Value *inputs;    /* of the remover, as far as they are known */
    bool is_key_sure;       /* else it must be read, and show a mark, before it is removed */

    /* The path and query of a list that would show it; or NULL. For gRPC and GraphQL, whose lists
     * have no path, it is the `request` of that call's template, as JSON. */
    const char *listing;

    StringList marks;
    StringList aliases;  /* the keys that it may have been renamed to, oldest first */
    const char *failure; /* why it could not be removed; or NULL */

    /* Of a project's node, which has no `parent`. Neither is in the journal. */
    String made_at; /* the path of its create */
    bool is_held;
} Resource;

typedef LIST(Resource) Resources;

/* Keeps the journal in that directory, which is made when there is first something to record. Once
 * the ledger is freed, the file is there only if something is left. `heading` is an object that
 * says where the requests went. */
void ledger_keep_journal(Ledger *ledger, const char *directory, const Value *heading);

/* Why the journal could not be written; or NULL. */
const char *ledger_journal_failure(Ledger *ledger);

/* The ledger that a journal leaves, which goes on writing to it. NULL if it cannot be read. */
Ledger *ledger_resume(Arena *arena, const char *directory, const Value **heading, Error *error);

/* Borrows what `removal` points to. It holds for what the maker has already made too. */
void ledger_plan_removal(Ledger *ledger, const Operation *maker, const Removal *removal);

/* For a project's node: the resource is removed by its cleanup node, with these inputs. */
void ledger_set_cleanup(Ledger *ledger, uint64_t serial, const char *node, const Value *inputs);

/* Copies of the open resources, oldest first: all if `serial` is 0, else that one if it is open. */
Resources ledger_resources(Arena *arena, Ledger *ledger, uint64_t serial);

/* Whether something that the operation made is open. */
bool ledger_holds_any(Ledger *ledger, const Operation *maker);

/* Whether so much of what the operation made cannot be removed that it should make no more than it
 * must. Never so on a disposable server. */
bool ledger_is_littered_by(Ledger *ledger, const Operation *maker);

/* How many resources have a create that may or may not have worked, and have yet to be swept. */
size_t ledger_count_unsure(Ledger *ledger);

/* It is gone, or never was, or is not to be removed. What lay inside it goes too. */
void ledger_close(Ledger *ledger, uint64_t serial);

/* `failure` completes "what STEP made: ". A `serial` of 0 stands for something without an entry. */
void ledger_note_failure(Ledger *ledger, uint64_t serial, const char *step_id, const char *failure);

/* What got a 409 from its delete, such as a last address, is held by its parent. It is gone once a
 * path above that of its create has been deleted. */
void ledger_note_held(Ledger *ledger, uint64_t serial);
void ledger_note_deleted(Ledger *ledger, String path);

/* Lines on what was made and not removed. */
NameList ledger_leftovers(Arena *arena, Ledger *ledger);

/* The key of the thing that an object describes, by the removal's `key_members`; or NULL. */
const Value *removal_key_in(Arena *arena, const Removal *removal, const Value *object);

/* Whether a text in `value`, at most `depth` containers down, holds one of the marks. */
bool value_shows_mark(const Value *value, const StringList *marks, size_t depth);

/* The same for FRESH_PREFIX, with which all of a run's free text starts. */
bool value_shows_fresh(const Value *value, size_t depth);

#endif
