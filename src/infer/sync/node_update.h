/* node_update.h: one node and its template while they are brought up to date. For this folder.
 *
 * Only what differs between the earlier outline and the new one is touched. A change that cannot
 * be made keeps its earlier entry in the outline, so that it is drift until the user has made it.
 */
#ifndef AAT_INFER_SYNC_NODE_UPDATE_H
#define AAT_INFER_SYNC_NODE_UPDATE_H

#include "infer/sync/change.h"
#include "infer/sync/match.h"

typedef struct {
    Arena *arena;
    const Graph *graph;
    const Node *node;
    const Value *earlier; /* its outline; NULL if there is none */
    Match match;
    Changes *changes;

    /* These are changed in place. */
    Value *written, *request, *response, *outline;

    NameList renewed; /* the parts of the request that were as generated, and are so again */
} NodeUpdate;

static inline void update_tell(const NodeUpdate *update, ChangeKind kind, const char *text) {
    LIST_PUSH(update->arena, update->changes,
              (Change){.kind = kind, .subject = update->node->name, .text = text});
}

/* The entry of the earlier or the new outline's `fields` or `outputs`; or NULL. */
static inline const Value *outline_entry(const Value *outline, const char *list, String key) {
    return value_lookup(value_get(outline, list), key);
}

/* request_update.c, in this order. */

/* Its method and path, and each part that the user has not edited. */
void request_update_route(NodeUpdate *update);

/* Each returns whether the template now agrees. */
bool request_add_field(NodeUpdate *update, const MatchedField *matched);
bool request_retype_field(NodeUpdate *update, const MatchedField *matched);
bool request_remove_field(NodeUpdate *update, const char *key);

/* Whether the part that holds the field has been written anew. */
bool request_is_renewed(const NodeUpdate *update, const char *key);

/* Whether the path of a template could be that route's, whatever base path either has. */
bool template_fits_route(Arena *arena, const Template *template, const char *method, String path);

/* node_update.c: all of that, and the inputs and outputs. */
void node_update(NodeUpdate *update);

#endif
