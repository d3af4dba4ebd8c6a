/* match.h: lays a node beside its operation: for each field of the operation, where the node's
 * template sends it and from which input. Pure. */
#ifndef AAT_INFER_SYNC_MATCH_H
#define AAT_INFER_SYNC_MATCH_H

#include "infer/project/generate.h"
#include "lang/layout.h"
#include "project/graph.h"

typedef struct {
    const char *key;           /* "query limit", "body address.zip" */
    const RequestField *field; /* its `input` is the node's, or a name that the node has free */
    const Value *input;        /* as `aat generate` would declare it */
    StringList steps;          /* that lead to it in a JSON body */
    bool is_sent;              /* from an input, or as a literal */
} MatchedField;

typedef struct {
    GeneratedNode generated;
    const Value *request; /* as it would be generated, with the node's names for its inputs */

    /* The parameters, the body's own properties, and those of each object in it that the template
     * takes apart. */
    LIST(MatchedField) fields;

    Map written;          /* the key of each field of the template to its LayoutField */
    NameList path_inputs; /* the template's, from left to right */
    bool shows_body;      /* the template names each field of the body that it sends */
} Match;

/* `earlier` is what outline_of gave when the node was last brought up to date; or NULL. */
Match match_node(Arena *arena, const Node *node, const OpenApiOperation *operation,
                 const Value *earlier);

/* For the node that was just generated. */
Match match_generated(Arena *arena, const GeneratedNode *generated);

/* Whether the field is inside an object that the template now sends whole. */
bool match_hides(const Match *match, String key);

StringList layout_steps(Arena *arena, const LayoutField *field);

/* What the spec now says of the node, so that a later change to the spec can be told from an edit
 * of the user's: `method` and `path`, `media`, a digest of each part of the `request`, the
 * declaration of each of the `fields` by its key, and that of each of the `outputs`. */
Value *outline_of(Arena *arena, const Match *match);

/* Equal for equal values. NULL for none. */
const Value *outline_digest(Arena *arena, const Value *value);

/* A route's variables, from left to right. */
NameList route_variables(Arena *arena, String path);

#endif
