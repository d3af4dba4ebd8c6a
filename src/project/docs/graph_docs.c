/* The sections that are about the graph as a whole. */
#include "project/docs/page.h"

/* In a larger graph the diagram leaves out the nodes that no arrow touches. */
enum { LOOSE_NODE_LIMIT = 60 };

static void add_heading(Page *page, const char *title) {
    buffer_format(&page->out, "\n## %s\n", title);
}

/* In quotes, with Mermaid's #code; for each character that could be syntax. */
static const char *mermaid_label(Arena *arena, const char *text) {
    Buffer label = {.arena = arena};
    for (const char *c = text_printable(arena, text); *c; c++) {
        if (strchr("\"#%&<>`|", *c))
            buffer_format(&label, "#%d;", *c);
        else
            buffer_add_byte(&label, *c);
    }
    return text_format(arena, "\"%s\"", buffer_text(&label));
}

static void add_diagram(Page *page) {
    Arena *arena = page->arena;
    const NodeList *order = &page->dependencies->order;
    bool *touched = ARENA_ARRAY(arena, bool, order->count);
    Buffer arrows = {.arena = arena}, boxes = {.arena = arena};
    LIST_EACH (const Node *const, entry, order) {
        const Node *node = *entry;
        LIST_EACH (const NodeDependency, earlier, &page->dependencies->of[node->index]) {
            buffer_format(&arrows, "    n%zu -->|%s| n%zu\n", earlier->node->index,
                          mermaid_label(arena, names_join(arena, &earlier->reasons, ", ")),
                          node->index);
            touched[node->index] = touched[earlier->node->index] = true;
        }
        if (node->cleanup) {
            buffer_format(&arrows, "    n%zu -.->|cleanup| n%zu\n", node->index,
                          node->cleanup->node->index);
            touched[node->index] = touched[node->cleanup->node->index] = true;
        }
    }
    LIST_EACH (const Node *const, node, order)
        if (touched[(*node)->index] || order->count <= LOOSE_NODE_LIMIT)
            buffer_format(&boxes, "    n%zu[%s]\n", (*node)->index,
                          mermaid_label(arena, (*node)->name));
    if (!boxes.length)
        return;
    add_heading(page, "Diagram");
    buffer_format(&page->out, "\n```mermaid\nflowchart LR\n%s%s```\n", buffer_text(&boxes),
                  buffer_text(&arrows));
}

static const char *workflow_role(const Page *page, const Workflow *workflow) {
    Buffer role = {.arena = page->arena};
    buffer_add_text(&role, workflow->kind == WORKFLOW_BASE   ? "base"
                           : workflow->kind == WORKFLOW_SLOT ? "slot option"
                                                             : "addon");
    if (workflow->after.count)
        buffer_format(&role, ", after %s", page_codes(page, &workflow->after));
    LIST_EACH (const WorkflowSlot, slot, &workflow->slots)
        buffer_format(&role, "; slot %s takes %s", page_code(page, slot->name),
                      page_codes(page, &slot->options));
    buffer_add_text(&role, workflow->deprecated ? "; deprecated" : "");
    return buffer_text(&role);
}

static void add_workflows(Page *page) {
    const Graph *graph = page->request->graph;
    if (!graph->workflows.count)
        return;
    add_heading(page, "Workflows");
    page_add_table(page, CELLS("Workflow", "Kind", "Description"));
    LIST_EACH (const Workflow, workflow, &graph->workflows)
        page_add_row(page, CELLS(page_prose(page, workflow->name), workflow_role(page, workflow),
                                 page_prose(page, workflow->description)));
}

static void add_list_entry(Page *page, const Node *node) {
    const char *description = page_prose(page, node->description);
    buffer_format(&page->out, "- %s%s%s\n", page_node_link(page, node), *description ? ": " : "",
                  description);
}

static void add_entry_points(Page *page) {
    const NodeList *order = &page->dependencies->order;
    bool *undoes = ARENA_ARRAY(page->arena, bool, order->count);
    LIST_EACH (const Node *const, node, order)
        if ((*node)->cleanup)
            undoes[(*node)->cleanup->node->index] = true;
    bool started = false;
    LIST_EACH (const Node *const, node, order) {
        if (page->dependencies->of[(*node)->index].count || undoes[(*node)->index])
            continue;
        if (!started)
            buffer_add_text(&page->out, "\n## Entry points\n\nThese follow no other node.\n\n");
        started = true;
        add_list_entry(page, *node);
    }
}

static void add_nodes(Page *page) {
    add_heading(page, "Nodes");
    buffer_add_text(&page->out, page->node_directory ? "\n" : "");
    LIST_EACH (const Node *const, node, &page->dependencies->order) {
        if (page->node_directory) {
            add_list_entry(page, *node);
        } else {
            buffer_add_byte(&page->out, '\n');
            page_add_node(page, *node, "###");
        }
    }
}

static void add_cleanup(Page *page) {
    bool started = false;
    LIST_EACH (const Node *const, node, &page->dependencies->order) {
        const CleanupPairing *cleanup = (*node)->cleanup;
        if (!cleanup)
            continue;
        if (!started) {
            add_heading(page, "Cleanup");
            page_add_table(page, CELLS("After", "Run", "Only when", "Not needed after"));
        }
        started = true;
        String when = cleanup->when ? predicate_text(cleanup->when) : STRING("");
        page_add_row(page, CELLS(page_node_link(page, *node), page_node_link(page, cleanup->node),
                                 page_code(page, string_to_text(page->arena, when)),
                                 page_codes(page, &cleanup->released_by)));
    }
}

static String index_text(Page page) {
    const Graph *graph = page.request->graph;
    const char *title = page.request->title ? page.request->title : graph->title;
    buffer_format(&page.out, "# %s\n", page_prose(&page, title && *title ? title : "API workflow"));
    page_add_paragraphs(&page, graph->description);
    add_diagram(&page);
    add_workflows(&page);
    add_entry_points(&page);
    add_nodes(&page);
    add_cleanup(&page);
    if (graph->notes && *graph->notes)
        add_heading(&page, "Notes");
    page_add_paragraphs(&page, graph->notes);
    return buffer_string(&page.out);
}

DocsPages graph_docs(Arena *arena, const DocsRequest *request) {
    GraphDependencies dependencies = graph_dependencies(arena, request->graph);
    Page blank = {
        arena, {.arena = arena}, request, &dependencies, request->split ? "nodes/" : NULL};
    DocsPages pages = {0};
    LIST_PUSH(arena, &pages, (DocsPage){"index.md", index_text(blank)});
    for (size_t i = 0; request->split && i < dependencies.order.count; i++) {
        const Node *node = dependencies.order.items[i];
        Page page = blank;
        page.node_directory = "";
        page_add_node(&page, node, "#");
        buffer_add_text(&page.out, "\n[All nodes](../index.md)\n");
        LIST_PUSH(arena, &pages,
                  (DocsPage){text_format(arena, "nodes/%s", node_docs_file_name(arena, node)),
                             buffer_string(&page.out)});
    }
    return pages;
}
