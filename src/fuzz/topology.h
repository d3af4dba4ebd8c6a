/* topology.h: how the steps of a plan build on each other, and so which of them a case needs copies
 * of, which of those it may change, and which later steps would notice. Pure. */
#ifndef AAT_FUZZ_TOPOLOGY_H
#define AAT_FUZZ_TOPOLOGY_H

#include "flow/flow.h"

/* An input that carries a value from another step. */
typedef struct {
    const char *input;
    size_t step;
    const char *name; /* the output or input that it reads there */
} InputLink;

typedef struct {
    const Step *step;
    IndexList needs; /* the steps that it depends on directly */
    LIST(InputLink) links;
    bool read_only;
    bool refused; /* it expects to be */
} Vertex;

/* The main steps and then verification, by Step.index. A step's needs come before it. */
typedef struct {
    Vertex *vertices;
    size_t count, main_count;
} Topology;

/* A flag for each vertex. */
typedef bool *StepSet;

/* What makes a step read-only, given that its node has no cleanup pairing. */
typedef enum {
    READS_BY_METHOD, /* GET, HEAD or OPTIONS, as the AAT format has it */
    READS_BY_EFFECT, /* what its operation does: POST /search only reads, GET /7/delete does not */
} ReadRule;

Topology topology_create(Arena *arena, const Flow *flow, ReadRule rule);

bool node_is_read_only(const Flow *flow, const Node *node, ReadRule rule);

/* Whether the input's value comes from another step, or from another input. */
bool input_is_wired(const Step *step, size_t input);

StepSet steps_none(Arena *arena, const Topology *topology);
void steps_add(const Topology *topology, StepSet set, const bool *more);
size_t steps_count(const Topology *topology, const bool *set);
bool steps_any(const Topology *topology, const bool *set);
bool steps_overlap(const Topology *topology, const bool *a, const bool *b);

/* Adds every step that depends on one in `set`. */
void steps_add_dependents(const Topology *topology, StepSet set);

/* What to send again so that `step` has a setup of its own: what it depends on, and the earlier
 * steps that build on that, less the reads that depend on nothing copied. */
StepSet topology_copies(Arena *arena, const Topology *topology, size_t step);

/* The steps whose values reach `step`, directly or through others. */
StepSet topology_sources(Arena *arena, const Topology *topology, size_t step);

/* The step that made what a link carries, looking through steps that only hand an ID on. */
size_t topology_maker(const Topology *topology, const InputLink *link);

/* The steps that made the innermost resources that `step` works on: for a comment on a ticket in a
 * project, the ticket. A dependency that gives it no value counts too, unless it only works on one
 * of those. */
StepSet topology_resources(Arena *arena, const Topology *topology, size_t step);

/* The later steps that would notice what `step` did: those that depend on it or on its resources,
 * and reads that need nothing but its setup, such as a listing. */
StepSet topology_followers(Arena *arena, const Topology *topology, size_t step);

#endif
