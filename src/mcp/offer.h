/* offer.h: tools, resources and prompts as tables. The same rows drive listing, the checks of
 * arguments and dispatch. To add one, write a View under views/ and give it a row. */
#ifndef AAT_MCP_OFFER_H
#define AAT_MCP_OFFER_H

#include "mcp/call.h"

typedef enum {
    ARGUMENT_REQUIRED_TEXT,
    ARGUMENT_TEXT,
    ARGUMENT_NUMBER, /* whole and not negative */
    ARGUMENT_FLAG,
} ArgumentKind;

typedef struct {
    const char *name;
    ArgumentKind kind;
    const char *description;
} Argument;

typedef enum {
    OFFER_NEEDS_SPEC = 1, /* offered only when an OpenAPI document is loaded */
    OFFER_WRITES = 2,     /* changes files of the project */
    OFFER_SENDS = 4,      /* calls the API */
} OfferFlag;

#define ARGUMENT_LIMIT 6

typedef struct {
    const char *name; /* for a resource, its URI, which may end in `{argument}` */
    View *answer;
    const char *description;
    Argument arguments[ARGUMENT_LIMIT + 1]; /* ends with a zeroed one */
    unsigned flags;
} McpOffer;

/* Each ends with a zeroed row. */
extern const McpOffer tool_offers[], resource_offers[], prompt_offers[];

/* How to write a plan, and in which order to use the tools. */
extern const char server_instructions[];

/* Why a tool or prompt of this name, which other servers for the format have, is not offered; NULL
 * for any other name. */
const char *offer_absence(String name);

bool offer_is_available(const McpOffer *offer, const Workspace *workspace);

/* An entry of tools/list, of resources/list or resources/templates/list, and of prompts/list. */
Value *offer_as_tool(Arena *arena, const McpOffer *offer);
Value *offer_as_resource(Arena *arena, const McpOffer *offer);
Value *offer_as_prompt(Arena *arena, const McpOffer *offer);

/* Whether `uri` is this resource's. If so, `arguments` gets what stands for its variable. */
bool offer_matches_uri(Arena *arena, const McpOffer *offer, String uri, Value *arguments);

/* Checks the arguments and answers. `text` is the Markdown, or else what went wrong; either way
 * without secrets. */
bool offer_answer(Arena *arena, const McpOffer *offer, const Workspace *workspace,
                  const Value *arguments, String *text);

#endif
