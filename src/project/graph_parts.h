/* graph_parts.h: what the files that build a graph share. Use graph.h. */
#ifndef AAT_PROJECT_GRAPH_PARTS_H
#define AAT_PROJECT_GRAPH_PARTS_H

#include "project/graph.h"

extern const Shape node_shape;
extern const Shape error_rule_shape;
extern const Shape error_status_shape;
extern const Shape workflow_shape;

/* Compiles a scalar as a path into a body. NULL after an error. */
const JsonPath *body_path_compile(Decoder *decoder, const Value *value);

/* The rules that span nodes. Both cope with a graph that decoded only in part. */
void graph_check(const Graph *graph, Error *error);
void graph_check_ordering(const Graph *graph, Error *error);

#endif
