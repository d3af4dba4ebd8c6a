/* case.h: one thing for the fuzzer to try. A case is data, whichever family made it, so every case
 * can be listed, filtered, pinned in a plan and replayed without its generator. */
#ifndef AAT_MODEL_CASE_H
#define AAT_MODEL_CASE_H

#include "model/families.h"
#include "model/finding.h"
#include "model/patch.h"
#include "model/records/fuzz.h"

typedef enum { MODE_POSITIVE, MODE_NEGATIVE, MODE_EDGE } CaseMode;

/* MODE_BIT of each member. */
typedef unsigned ModeSet;

#define MODE_BIT(mode) (1U << (mode))
#define MODES_ALL 7U

/* What a case runs on. */
typedef enum {
    FUZZ_SCOPE_UNSET,
    FUZZ_SCOPE_REUSE,
    FUZZ_SCOPE_ISOLATED,
    FUZZ_SCOPE_SHARED
} FuzzScope;

typedef enum {
    FAMILY_DECLARED, /* from the graph and the template; always on, and never named */
#define FAMILY_CONSTANT(NAME, name) FAMILY_##NAME,
    ALL_FAMILIES(FAMILY_CONSTANT) FAMILY_COUNT,
} Family;

/* FAMILY_BIT of each member. Empty means no deep fuzzing. */
typedef unsigned FamilySet;

#define FAMILY_BIT(family) (1U << (family))
#define FAMILIES_ALL (FAMILY_BIT(FAMILY_COUNT) - 2U)

typedef enum {
    SEQUENCE_NONE,
    SEQUENCE_TWICE,         /* the same request, and then again */
    SEQUENCE_AT_ONCE,       /* the same request `times` times at once */
    SEQUENCE_WITHOUT,       /* on a setup that lacks `step` */
    SEQUENCE_AFTER,         /* once the plan has gone on as far as `step` */
    SEQUENCE_AFTER_CLEANUP, /* once what `step` made has been cleaned up */
} SequenceKind;

typedef struct {
    SequenceKind kind;
    const char *step; /* a step ID of the plan */
    size_t times;
} Sequence;

/* Whose credential a case carries. */
typedef enum {
    CASE_AUTH_OWN,
    CASE_AUTH_NONE,
    CASE_AUTH_WRONG,
    CASE_AUTH_OTHER,
    CASE_AUTH_NO_CSRF, /* the user's own session, without its CSRF header */
} CaseAuth;

/* How likely a case is to find something. Under a budget, every target's likelier cases go first.
 */
typedef enum { RANK_FIRST, RANK_SECOND, RANK_THIRD, RANK_LAST, RANK_COUNT } CaseRank;

typedef struct {
    const char *id;
    CaseMode mode;

    /* The edit: a value for an input, or patches. Patches may name the input that they concern. An
     * input with neither is sent as null. A sequence or a credential may stand alone or beside it.
     */
    const char *input;  /* or NULL */
    const Value *value; /* NULL, or not null */
    Patches patches;
    Sequence sequence;
    CaseAuth auth;

    /* Of a generated case. */
    Family family;
    CaseRank rank;

    /* Of a pinned case. */
    bool pinned;
    Finding found;
    Location location;
} Case;

/* The ID of the one case that has no edit. */
#define PLAIN_CASE "plain"

typedef LIST(Case) Cases;

const char *mode_name(CaseMode mode);
const char *fuzz_scope_name(FuzzScope scope);
const char *family_name(Family family);

/* Each takes one name, or adds an error with a hint at `location`. A family may also be `all`. */
bool mode_set_add(ModeSet *set, String name, Location location, Error *error);
bool family_set_add(FamilySet *set, String name, Location location, Error *error);
bool fuzz_scope_parse(String name, FuzzScope *scope, Location location, Error *error);

NameList mode_set_names(Arena *arena, ModeSet set);
NameList family_set_names(Arena *arena, FamilySet set);

/* Reads an entry of `pinned`, borrowing from it, and reports every problem that needs no plan. The
 * caller checks that IDs differ and that `input` and `sequence.step` exist. */
bool case_decode(Arena *arena, const Value *value, Case *result, Error *error);

/* The entry of `pinned` that case_decode reads back. */
Value *case_encode(Arena *arena, const Case *fuzz_case);

/* With the members that describe the case, and none of what came of it. `target` may be NULL. */
FuzzRecord *case_record(Arena *arena, const Case *fuzz_case, const char *target);

/* What a case sends, for people: `days=28`, `remove body desk`, `sent twice`. Printable. */
const char *case_describe(Arena *arena, const FuzzRecord *record);

/* One value as case_describe shows it, cut to 40 bytes. */
const char *case_describe_value(Arena *arena, const Value *value);

/* A copy that shares no memory with `fuzz_case`. */
Case case_copy(Arena *arena, const Case *fuzz_case);

#endif
