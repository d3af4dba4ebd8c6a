/* call.h: one use of a tool, a resource or a prompt: its arguments, and the Markdown that answers.
 */
#ifndef AAT_MCP_CALL_H
#define AAT_MCP_CALL_H

#include "base/markdown.h"
#include "mcp/workspace.h"

typedef struct {
    Arena *arena; /* lasts for the call */
    const Workspace *workspace;
    const Project *project;
    const Value *arguments; /* checked against the offer's table */
    Buffer out;
    Error error;
} McpCall;

/* Appends to `out`, or returns false with the reason in `error`. */
typedef bool View(McpCall *call);

/* An argument that is left out gives NULL or `fallback`. So does empty text. */
const char *call_text(const McpCall *call, const char *name);
uint64_t call_number(const McpCall *call, const char *name, uint64_t fallback);
bool call_flag(const McpCall *call, const char *name, bool fallback);

/* A comma-separated argument. */
NameList call_names(const McpCall *call, const char *name);

/* The node that an argument names; NULL with an error if there is none. */
const Node *call_node(McpCall *call, const char *name);

/* Appends a paragraph or a heading. Returns true, so that an answer can end with it. */
bool call_say(McpCall *call, const char *format, ...) PRINTF_LIKE(2, 3);

/* Appends a paragraph of the project's own prose, unless it is NULL or empty. */
void call_add_prose(McpCall *call, const char *prose);

/* Appends a block of YAML, without secrets. */
void call_add_yaml(McpCall *call, const Value *value);

/* Appends the problems as a list, without their source lines, which may hold secrets. */
void call_add_problems(McpCall *call, const Error *problems);

/* Starts a table, given titles such as "Node | Inputs"; and adds a row. A NULL cell is empty. */
void call_add_table(McpCall *call, const char *titles);
void call_add_row(McpCall *call, const char *const *cells, size_t count);

#define CALL_ROW(call, ...)                                                                        \
    call_add_row((call), (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

/* Any text as a code span; a list of them; a number. */
const char *call_code(const McpCall *call, const char *text);
const char *call_codes(const McpCall *call, const NameList *texts);
const char *call_count(const McpCall *call, size_t count);

/* The text of a file; NULL if there is none, or if a link leads out of `directory`. */
const char *call_read_file(const McpCall *call, const char *directory, const char *name);

#endif
