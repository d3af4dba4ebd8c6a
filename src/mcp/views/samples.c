/* A node's response, as some recorded run has it. */
#include "mcp/views/shared.h"
#include "report/show/show.h"

typedef struct {
    Arena *arena;
    const char *node;
    const Archive *reading;
    const Archive *run; /* that holds `step` */
    const StepRecord *step;
    bool succeeded;
} SampleSearch;

/* Runs are read newest first, and each from its start. */
static void consider_sample(void *state, const Event *event) {
    SampleSearch *search = state;
    const StepRecord *step = event->step;
    if (event->kind != EVENT_STEP_FINISHED || event->section == SECTION_FUZZ ||
        !text_equal(step->node, search->node) || !step->response)
        return;
    bool succeeded = step_status(step) / 100 == 2 && !step->body_error;
    if (!succeeded && search->step && (search->succeeded || search->run != search->reading))
        return;
    search->run = search->reading;
    search->step = record_copy(search->arena, &step_record_type, step);
    search->succeeded = succeeded;
}

static bool add_declared_outputs(McpCall *call, const Node *node) {
    call_say(call, "No response of %s is recorded. These are its declared outputs:",
             call_code(call, node->name));
    call_add_table(call, "Output | Type | Extracted from");
    LIST_EACH (const Output, output, &node->outputs) {
        const ExtractRule *rule =
            node->template ? template_rule(node->template, output->name) : NULL;
        CALL_ROW(call, output->name, output->type->name,
                 rule ? call_code(call, string_to_text(call->arena, value_spelling(rule->path)))
                      : NULL);
    }
    return true;
}

bool view_sample_response(McpCall *call) {
    Arena *arena = call->arena;
    const Node *node = call_node(call, "node");
    if (!node)
        return false;
    Archives runs = {0};
    if (call_text(call, "run_id")) {
        const Archive *run = find_run(call, "run_id");
        if (!run)
            return false;
        LIST_PUSH(arena, &runs, *run);
    } else if (call->project->manifest.archives) {
        runs = archive_list_runs(arena, call->project->manifest.archives);
    }
    SampleSearch search = {arena, node->name};
    for (size_t i = 0; i < runs.count && !search.succeeded; i++) {
        search.reading = &runs.items[i];
        archive_replay(search.reading, &(Reporter){consider_sample, &search}, &(Error){arena});
    }
    if (!search.step)
        return add_declared_outputs(call, node);

    call_say(call, "## %s of %s: status %s, in %s",
             search.succeeded ? "A response" : "A FAILED response, for want of another,",
             call_code(call, node->name), step_status_text(arena, search.step),
             call_code(call, run_name(call, search.run)));
    const ShowOptions options = {.path = call_text(call, "path"),
                                 .shape = call_flag(call, "shape", false),
                                 .max_bytes = PART_BYTES};
    if (!search.step->response->body)
        return call_say(call, "It has no body.");
    const char *text = show_part_text(arena, search.step, &options, &call->error);
    if (text)
        markdown_add_block(&call->out, options.shape ? "text" : "json", text);
    return text != NULL;
}
