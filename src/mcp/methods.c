/* The protocol's methods for listing and using tools, resources and prompts. */
#include "mcp/attendant.h"
#include "mcp/exchange.h"
#include "mcp/offer.h"

static void add_listing(McpExchange *exchange, const char *key, const McpOffer *offers,
                        Value *(*describe)(Arena *, const McpOffer *), const char *wanted_key) {
    Arena *arena = exchange->arena;
    if (!value_is_unset(value_get(exchange->params, "cursor"))) {
        exchange_fail(exchange, RPC_INVALID_PARAMS, "unknown cursor: every list has one page");
        return;
    }
    Value *entries = value_array(arena);
    for (const McpOffer *offer = offers; offer->name; offer++) {
        const Value *entry = describe(arena, offer);
        if (offer_is_available(offer, exchange->server->workspace) && value_get(entry, wanted_key))
            value_push(arena, entries, entry);
    }
    value_add(arena, exchange->result, key, entries);
}

void list_tools(McpExchange *exchange) {
    add_listing(exchange, "tools", tool_offers, offer_as_tool, "name");
}

void list_resources(McpExchange *exchange) {
    add_listing(exchange, "resources", resource_offers, offer_as_resource, "uri");
}

void list_resource_templates(McpExchange *exchange) {
    add_listing(exchange, "resourceTemplates", resource_offers, offer_as_resource, "uriTemplate");
}

void list_prompts(McpExchange *exchange) {
    add_listing(exchange, "prompts", prompt_offers, offer_as_prompt, "name");
}

static void refuse_name(McpExchange *exchange, RpcCode code, const char *kind, const Value *name) {
    const char *reason = offer_absence(value_as_string(name));
    if (reason)
        exchange_fail(exchange, code, "the %s %s is not part of this implementation: %s", kind,
                      exchange_quote(exchange, name), reason);
    else
        exchange_fail(exchange, code, "unknown %s %s", kind, exchange_quote(exchange, name));
}

/* NULL after exchange_fail. */
static const McpOffer *find_offer(McpExchange *exchange, const char *kind, const McpOffer *offers) {
    const Value *name = value_get(exchange->params, "name");
    const Value *arguments = value_get(exchange->params, "arguments");
    const McpOffer *offer = offers;
    while (offer->name && !value_is_text(name, offer->name))
        offer++;
    if (!value_is(name, VALUE_STRING))
        exchange_fail(exchange, RPC_INVALID_PARAMS, "\"name\" must be a string");
    else if (!value_is_unset(arguments) && arguments->kind != VALUE_OBJECT)
        exchange_fail(exchange, RPC_INVALID_PARAMS, "\"arguments\" must be an object");
    else if (!offer->name)
        refuse_name(exchange, RPC_INVALID_PARAMS, kind, name);
    else if (!offer_is_available(offer, exchange->server->workspace))
        exchange_fail(exchange, RPC_INVALID_PARAMS,
                      "%s needs an OpenAPI document, and the project has none that loads",
                      offer->name);
    return exchange->failure ? NULL : offer;
}

static Value *text_content(Arena *arena, String text) {
    Value *content = value_object(arena);
    value_add_text(arena, content, "type", "text");
    value_add(arena, content, "text", value_string(arena, text));
    return content;
}

static void add_only_item(McpExchange *exchange, const char *key, const Value *item) {
    Value *list = value_array(exchange->arena);
    value_push(exchange->arena, list, item);
    value_add(exchange->arena, exchange->result, key, list);
}

typedef struct {
    const McpExchange *exchange;
    const McpOffer *tool;
    String text;
    bool answered;
} ToolUse;

static void use_tool(void *state) {
    ToolUse *use = state;
    const McpExchange *exchange = use->exchange;
    use->answered = offer_answer(exchange->arena, use->tool, exchange->server->workspace,
                                 value_get(exchange->params, "arguments"), &use->text);
}

void call_tool(McpExchange *exchange) {
    Arena *arena = exchange->arena;
    const McpOffer *tool = find_offer(exchange, "tool", tool_offers);
    if (!tool)
        return;
    Duration start = clock_monotonic();
    ToolUse use = {.exchange = exchange, .tool = tool};
    if (tool->flags & OFFER_SENDS)
        exchange->is_cancelled = !attend(exchange, use_tool, &use);
    else
        use_tool(&use);
    add_only_item(exchange, "content", text_content(arena, use.text));
    value_add_flag(arena, exchange->result, "isError", !use.answered);

    Value *fields = value_object(arena);
    value_add_text(arena, fields, "tool", tool->name);
    value_add_integer(arena, fields, "duration_ms", (clock_monotonic() - start) / MILLISECOND);
    value_add(arena, fields, "is_error", value_boolean(!use.answered));
    value_add_flag(arena, fields, "cancelled", exchange->is_cancelled);
    exchange_log(exchange, "INFO", "tool_call", fields);
}

/* Resources and prompts have no way to fail within a result, as tools do. */
static bool answer_or_fail(McpExchange *exchange, const McpOffer *offer, const Value *arguments,
                           RpcCode code, String *text) {
    if (offer_answer(exchange->arena, offer, exchange->server->workspace, arguments, text))
        return true;
    exchange_fail(exchange, code, "%s", string_to_text(exchange->arena, string_trim(*text)));
    return false;
}

void read_resource(McpExchange *exchange) {
    Arena *arena = exchange->arena;
    RpcCode not_found = exchange->is_stateless ? RPC_INVALID_PARAMS : RPC_RESOURCE_NOT_FOUND;
    const Value *uri = value_get(exchange->params, "uri");
    Value *arguments = value_object(arena);
    const McpOffer *offer = resource_offers;
    while (offer->name && !offer_matches_uri(arena, offer, value_as_string(uri), arguments))
        offer++;
    String text;
    if (!value_is(uri, VALUE_STRING)) {
        exchange_fail(exchange, RPC_INVALID_PARAMS, "\"uri\" must be a string");
    } else if (!offer->name) {
        refuse_name(exchange, not_found, "resource", uri);
    } else if (answer_or_fail(exchange, offer, arguments, not_found, &text)) {
        Value *contents = value_object(arena);
        value_add(arena, contents, "uri", uri);
        value_add_text(arena, contents, "mimeType", "text/markdown");
        value_add(arena, contents, "text", value_string(arena, text));
        add_only_item(exchange, "contents", contents);
    }
}

void get_prompt(McpExchange *exchange) {
    Arena *arena = exchange->arena;
    const McpOffer *prompt = find_offer(exchange, "prompt", prompt_offers);
    String text;
    if (!prompt || !answer_or_fail(exchange, prompt, value_get(exchange->params, "arguments"),
                                   RPC_INVALID_PARAMS, &text))
        return;
    Value *message = value_object(arena);
    value_add_text(arena, message, "role", "user");
    value_add(arena, message, "content", text_content(arena, text));
    value_add_text(arena, exchange->result, "description", prompt->description);
    add_only_item(exchange, "messages", message);
}
