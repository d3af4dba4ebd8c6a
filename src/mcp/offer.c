#include "mcp/offer.h"

#include "base/encoding.h"

bool offer_is_available(const McpOffer *offer, const Workspace *workspace) {
    return !(offer->flags & OFFER_NEEDS_SPEC) || workspace->has_spec;
}

static Value *named(Arena *arena, const char *name, const char *description) {
    Value *entry = value_object(arena);
    value_add_text(arena, entry, "name", name);
    value_add_text(arena, entry, "description", description);
    return entry;
}

static ValueKind kind_of(const Argument *argument) {
    return argument->kind == ARGUMENT_NUMBER ? VALUE_NUMBER
           : argument->kind == ARGUMENT_FLAG ? VALUE_BOOLEAN
                                             : VALUE_STRING;
}

static Value *input_schema(Arena *arena, const McpOffer *offer) {
    Value *properties = value_object(arena), *required = value_array(arena);
    for (const Argument *argument = offer->arguments; argument->name; argument++) {
        Value *property = value_object(arena);
        value_add_text(arena, property, "type", value_kind_name(kind_of(argument)));
        value_add_text(arena, property, "description", argument->description);
        value_add(arena, properties, argument->name, property);
        if (argument->kind == ARGUMENT_REQUIRED_TEXT)
            value_push(arena, required, value_text(arena, argument->name));
    }
    Value *schema = value_object(arena);
    value_add_text(arena, schema, "type", "object");
    value_add(arena, schema, "properties", properties);
    value_add_filled(arena, schema, "required", required);
    value_add(arena, schema, "additionalProperties", value_boolean(false));
    return schema;
}

Value *offer_as_tool(Arena *arena, const McpOffer *offer) {
    Value *hints = value_object(arena), *tool = named(arena, offer->name, offer->description);
    value_add(arena, hints, "readOnlyHint",
              value_boolean(!(offer->flags & (OFFER_WRITES | OFFER_SENDS))));
    value_add(arena, hints, "openWorldHint", value_boolean(offer->flags & OFFER_SENDS));
    value_add(arena, tool, "inputSchema", input_schema(arena, offer));
    value_add(arena, tool, "annotations", hints);
    return tool;
}

Value *offer_as_resource(Arena *arena, const McpOffer *offer) {
    String name, variable;
    bool is_template = string_cut(string_of(offer->name + strlen("aat://")), '{', &name, &variable);
    name.length -= is_template;
    Value *resource = named(arena, string_to_text(arena, name), offer->description);
    value_add_text(arena, resource, is_template ? "uriTemplate" : "uri", offer->name);
    value_add_text(arena, resource, "mimeType", "text/markdown");
    return resource;
}

Value *offer_as_prompt(Arena *arena, const McpOffer *offer) {
    Value *arguments = value_array(arena), *prompt = named(arena, offer->name, offer->description);
    for (const Argument *argument = offer->arguments; argument->name; argument++) {
        Value *entry = named(arena, argument->name, argument->description);
        value_add_flag(arena, entry, "required", argument->kind == ARGUMENT_REQUIRED_TEXT);
        value_push(arena, arguments, entry);
    }
    value_add(arena, prompt, "arguments", arguments);
    return prompt;
}

bool offer_matches_uri(Arena *arena, const McpOffer *offer, String uri, Value *arguments) {
    String start, variable;
    if (!string_cut(string_of(offer->name), '{', &start, &variable))
        return string_equal(uri, start);
    if (!string_starts_with(uri, start))
        return false;
    String rest = percent_decode(arena, string_slice(uri, start.length, NOT_FOUND), false);
    value_add(arena, arguments, offer->arguments[0].name, value_string(arena, rest));
    return true;
}

static void check_argument(McpCall *call, const Argument *argument) {
    const char *name = argument->name;
    const Value *value = value_get(call->arguments, name);
    if (value_is_unset(value) || value_is_text(value, "")) {
        if (argument->kind == ARGUMENT_REQUIRED_TEXT)
            error_fail(&call->error, "the argument \"%s\" is required", name);
    } else if (value->kind != kind_of(argument)) {
        error_fail(&call->error, "the argument \"%s\" must be of type %s, not %s", name,
                   value_kind_name(kind_of(argument)), value_kind_name(value->kind));
    } else if (string_find_byte(value_as_string(value), '\0', 0) != NOT_FOUND) {
        error_fail(&call->error, "the argument \"%s\" holds a NUL character", name);
    } else if (value->kind == VALUE_NUMBER &&
               call_number(call, name, 0) != call_number(call, name, 1)) {
        error_fail(&call->error, "the argument \"%s\" must be a whole number from 0 to 2^64-1",
                   name);
    }
}

static bool check_arguments(McpCall *call, const McpOffer *offer) {
    NameList names = {0};
    for (const Argument *argument = offer->arguments; argument->name; argument++) {
        LIST_PUSH(call->arena, &names, argument->name);
        check_argument(call, argument);
    }
    VALUE_EACH_MEMBER (member, call->arguments) {
        if (names_contain(&names, string_to_text(call->arena, member->key)))
            continue;
        error_fail(&call->error, "unknown argument %s", string_quote(call->arena, member->key));
        return error_suggest(&call->error, member->key, &names);
    }
    return !error_failed(&call->error);
}

bool offer_answer(Arena *arena, const McpOffer *offer, const Workspace *workspace,
                  const Value *arguments, String *text) {
    McpCall call = {arena, workspace, workspace->project, arguments, {arena}, {arena}};
    bool answered = check_arguments(&call, offer) && offer->answer(&call);
    if (!answered)
        call.out.length = 0;
    call_add_problems(&call, &call.error);
    *text = redact_string(arena, workspace->redactor, buffer_string(&call.out));
    return answered;
}
