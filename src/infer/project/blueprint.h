/* blueprint.h: writes calls as the documents of an ordinary project. A call becomes a node and a
 * template, its fills become the defaults of inputs, and a chain becomes a plan. Pure. */
#ifndef AAT_INFER_PROJECT_BLUEPRINT_H
#define AAT_INFER_PROJECT_BLUEPRINT_H

#include "infer/reach/call.h"
#include "project/project.h"

/* Start with `Blueprint blueprint = {arena, spec};`. */
typedef struct {
    Arena *arena;
    const OpenApi *spec;
    const Value *error_rules; /* the graph's `errorDetection`, or NULL */
    const ProtoTypes *proto;  /* for gRPC; else NULL */
    Map nodes;                /* by origin */
} Blueprint;

/* Pairs a maker with the call that removes what it makes. `undo` fills each of its inputs from the
 * maker, and is sent through the node of its origin. Pair before adding anything else. */
void blueprint_pair(Blueprint *blueprint, const Call *maker, const Call *undo);

/* Adds the nodes that a chain uses, and returns its plan. The blueprint keeps nothing in `arena`.
 */
Value *blueprint_plan(Arena *arena, Blueprint *blueprint, const Chain *chain, const char *title);

/* The graph and the templates of all that was added. The graph names `spec_path` as its `oas`. */
ProjectDocuments blueprint_documents(Arena *arena, Blueprint *blueprint, const char *spec_path);

const char *call_node_name(Arena *arena, const Call *call);
const char *call_step_id(Arena *arena, const Call *call);
bool call_has_step_id(const Call *call, const char *id);

#endif
