#include "mcp/call.h"

#include "base/file.h"
#include "data/number.h"
#include "data/yaml.h"

#define NOTES_LIMIT MEGABYTE

const char *call_text(const McpCall *call, const char *name) {
    String text = value_as_string(value_get(call->arguments, name));
    return text.length ? string_to_text(call->arena, text) : NULL;
}

uint64_t call_number(const McpCall *call, const char *name, uint64_t fallback) {
    const Value *value = value_get(call->arguments, name);
    uint64_t number = 0;
    return value_is(value, VALUE_NUMBER) &&
                   string_to_uint64(number_normalize(call->arena, value->text), &number)
               ? number
               : fallback;
}

bool call_flag(const McpCall *call, const char *name, bool fallback) {
    const Value *value = value_get(call->arguments, name);
    return value_is(value, VALUE_BOOLEAN) ? value->boolean : fallback;
}

NameList call_names(const McpCall *call, const char *name) {
    const char *text = call_text(call, name);
    return text ? names_split(call->arena, text, ',') : (NameList){0};
}

const Node *call_node(McpCall *call, const char *name) {
    const Graph *graph = call->project->graph;
    const char *written = call_text(call, name);
    const Node *node = graph_node(graph, written);
    if (!node) {
        error_fail(&call->error, "unknown node %s", text_quote(call->arena, written));
        decode_suggest_key(&call->error, written, &graph->nodes_by_name);
    }
    return node;
}

static void start_block(McpCall *call) {
    if (call->out.length > 0)
        buffer_add_byte(&call->out, '\n');
}

bool call_say(McpCall *call, const char *format, ...) {
    start_block(call);
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&call->out, format, arguments);
    va_end(arguments);
    buffer_add_byte(&call->out, '\n');
    return true;
}

void call_add_prose(McpCall *call, const char *prose) {
    String text = string_trim(string_of(prose));
    if (text.length > 0)
        call_say(call, "%s", string_to_text(call->arena, text));
}

void call_add_yaml(McpCall *call, const Value *value) {
    value = redact_document(call->arena, call->workspace->redactor, value);
    markdown_add_block(&call->out, "yaml",
                       string_to_text(call->arena, yaml_encode(call->arena, value)));
}

void call_add_problems(McpCall *call, const Error *problems) {
    if (problems->problems.count > 0)
        start_block(call);
    LIST_EACH (const Problem, problem, &problems->problems)
        buffer_format(&call->out, "- %s: %s\n", severity_name(problem->severity),
                      text_printable(call->arena, problem_message(call->arena, problem)));
}

void call_add_table(McpCall *call, const char *titles) {
    start_block(call);
    buffer_format(&call->out, "| %s |\n|---|", titles);
    for (const char *bar = strchr(titles, '|'); bar; bar = strchr(bar + 1, '|'))
        buffer_add_text(&call->out, "---|");
    buffer_add_byte(&call->out, '\n');
}

void call_add_row(McpCall *call, const char *const *cells, size_t count) {
    Arena *arena = call->arena;
    for (size_t i = 0; i < count; i++) {
        String line =
            string_replace(arena, string_trim(string_of(cells[i])), STRING("\n"), STRING(" "));
        buffer_format(&call->out, "| %s ", markdown_cell(arena, string_printable(arena, line)));
    }
    buffer_add_text(&call->out, "|\n");
}

const char *call_code(const McpCall *call, const char *text) {
    return markdown_span(call->arena, text_printable(call->arena, text));
}

const char *call_codes(const McpCall *call, const NameList *texts) {
    NameList spans = {0};
    LIST_EACH (const char *const, text, texts)
        LIST_PUSH(call->arena, &spans, call_code(call, *text));
    return names_join(call->arena, &spans, ", ");
}

const char *call_count(const McpCall *call, size_t count) {
    return text_format(call->arena, "%zu", count);
}

const char *call_read_file(const McpCall *call, const char *directory, const char *name) {
    const char *path = path_join(call->arena, directory, name);
    if (!path_is_inside(call->arena, directory, path))
        return NULL;
    const Source *source =
        source_read(call->arena, path, NOTES_LIMIT, &(Error){.arena = call->arena});
    return source ? string_to_text(call->arena, source->text) : NULL;
}
