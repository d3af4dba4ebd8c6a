/* graph_docs.h: describes a graph in Markdown, as one page or as an index and a page for each node.
 * No I/O. What the graph says stays text: it cannot add HTML, links or terminal escapes. */
#ifndef AAT_PROJECT_DOCS_GRAPH_DOCS_H
#define AAT_PROJECT_DOCS_GRAPH_DOCS_H

#include "project/domain.h"
#include "project/graph.h"

typedef struct {
    const Graph *graph;
    const Domain *domain; /* or NULL */
    const char *title;    /* NULL for the graph's */
    const String *notes;  /* by node index: Markdown to merge in as it is, or empty */
    bool split;
} DocsRequest;

typedef struct {
    const char *path; /* index.md, or nodes/<file name> */
    String text;
} DocsPage;

typedef LIST(DocsPage) DocsPages;

/* The index comes first, and is the only page unless `split` is set. */
DocsPages graph_docs(Arena *arena, const DocsRequest *request);

/* <node>.md, with what cannot be part of a file's name percent-encoded. */
const char *node_docs_file_name(Arena *arena, const Node *node);

#endif
