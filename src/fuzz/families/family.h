/* family.h: the families of cases, which model/families.h lists. They are pure: the same basis
 * gives the same cases, on any thread.
 *
 * A case is replayed on a fresh setup, whose IDs differ from those in `request`. So it patches only
 * the fields that it varies, and counts path segments from the end. A family need not avoid the
 * declared cases: one that would send the same bytes as an earlier case is dropped. */
#ifndef AAT_FUZZ_FAMILIES_FAMILY_H
#define AAT_FUZZ_FAMILIES_FAMILY_H

#include "fuzz/topology.h"
#include "lang/layout.h"
#include "model/case.h"

/* All that a family is told of the step that it makes cases for. */
typedef struct {
    const Node *node;
    const Layout *layout;
    const Operation *operation;       /* whose fields the cases vary */
    const OpenApiOperation *declared; /* NULL without a usable spec */
    const Schema *message;            /* of a gRPC request; else NULL */

    /* What the happy path sent, which the API accepted. When cases are only listed, a stand-in. */
    const Request *request;
    const Value *inputs;

    /* Inputs that carry an earlier step's output. Changing one mostly loses the resource, so it
     * gets few cases, and stays as it is while several fields are varied. */
    NameList wired;

    /* Inputs whose fields no case may touch. */
    NameList skipped;

    /* An array of the JSON bodies that the happy path had received by then, oldest first. */
    const Value *responses;

    uint64_t seed; /* the run's, mixed with the target's ID */
    int64_t now;   /* Unix seconds at the start of the day, for dates */
    Effect effect;

    /* Its place in the plan. */
    const Topology *topology;
    size_t step;
    const bool *copies, *followers;

    bool has_credential, has_csrf_header, has_other_user;
    Headers other_values; /* the second user's own, by the names of their fields */

    bool takes_endless; /* a budget will end the run, so a family need not */
    NameList named;     /* the IDs of the cases that were asked for, if any were */
} Basis;

/* What random cases are drawn from. Read-only, so lanes share it. */
typedef struct RandomSpace RandomSpace;

/* What a family yields. Everything lives in `arena`. */
typedef struct {
    Arena *arena;
    Cases cases;      /* IDs are unique, stable between runs, and hold no comma */
    NameList notes;   /* what was left out to stay small, as sentences */
    bool has_endless; /* see family_random_prepare */
    bool used_seed;
    struct Groundwork *groundwork; /* that the families of one basis share */
} Yield;

/* Each case has an `id`, `mode`, `patches`, `family` and `rank`. A patch that only makes room for
 * another (a missing parent, a required sibling) comes before it. Narrowing drops patches and takes
 * the members of an object or array value apart, so a case may hold more than matters. */
#define DECLARE_FAMILY(NAME, name) void family_##name(const Basis *basis, Yield *yield);
CASE_FAMILIES(DECLARE_FAMILY)

/* NULL if the request has nothing to vary. Borrows `basis`. */
const RandomSpace *family_random_prepare(Arena *arena, const Basis *basis);

/* The case `random.<index>`, from 1, which depends only on the basis and `index`. */
Case family_random_case(Arena *arena, const RandomSpace *space, uint64_t index);

#endif
