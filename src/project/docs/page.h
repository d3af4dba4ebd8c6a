/* page.h: one Markdown page in the making. Private to src/project/docs. */
#ifndef AAT_PROJECT_DOCS_PAGE_H
#define AAT_PROJECT_DOCS_PAGE_H

#include "project/docs/dependencies.h"
#include "project/docs/graph_docs.h"

typedef struct {
    Arena *arena;
    Buffer out;
    const DocsRequest *request;
    const GraphDependencies *dependencies;
    const char *node_directory; /* the way to the nodes' pages; NULL if they are on this one */
} Page;

/* These make one line of Markdown from any text, which may be NULL. */
const char *page_prose(const Page *page, const char *text);
const char *page_code(const Page *page, const char *text);
const char *page_codes(const Page *page, const NameList *names);
const char *page_node_link(const Page *page, const Node *node);

/* Appends each paragraph of `text`, which may be NULL. */
void page_add_paragraphs(Page *page, const char *text);

/* Appends a table's heading from its NULL-ended titles. */
void page_add_table(Page *page, const char *const *titles);

/* Appends a row from NULL-ended lines of Markdown. */
void page_add_row(Page *page, const char *const *cells);

#define CELLS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Appends a node's section under a heading of that level, such as "###". */
void page_add_node(Page *page, const Node *node, const char *level);

#endif
