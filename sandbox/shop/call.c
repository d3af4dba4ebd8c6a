#include "shop/call.h"

#include <inttypes.h>

#include "base/utf8.h"
#include "data/json.h"

void call_add_header(Call *call, const char *name, const char *value) {
    LIST_PUSH(call->arena, &call->reply.headers, (ShopHeader){name, value});
}

void call_reply(Call *call, unsigned status, const Value *body) {
    call->reply.status = status;
    if (body) {
        call->reply.body = json_encode(call->arena, body);
        call_add_header(call, "Content-Type", "application/json");
    }
}

bool call_refuse(Call *call, unsigned status, const char *code, const char *message) {
    Value *error = value_object(call->arena), *body = value_object(call->arena);
    value_add_text(call->arena, error, "code", code);
    value_add_text(call->arena, error, "message", message);
    value_add(call->arena, body, "error", error);
    call_reply(call, status, body);
    return false;
}

bool call_invalid(Call *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_format_list(call->arena, format, arguments);
    va_end(arguments);
    return call_refuse(call, 400, "VALIDATION_ERROR", message);
}

bool call_hits_planted_fault(Call *call, bool triggered, const char *message) {
    if (!call->shop->settings.buggy || !triggered)
        return false;
    call_refuse(call, 500, "INTERNAL_ERROR", message);
    return true;
}

bool call_parse_body(Call *call) {
    String text = call->request->body;
    call->body = text.length ? json_parse(call->arena, text, NULL) : value_object(call->arena);
    if (!call->body || !utf8_is_valid(text))
        return call_invalid(call, "the body is not valid JSON");
    return value_is(call->body, VALUE_OBJECT) || call_invalid(call, "the body must be an object");
}

bool call_optional_text(Call *call, const char *name, String *text) {
    const Value *value = value_get(call->body, name);
    *text = (String){0};
    if (value_is_unset(value))
        return true;
    if (!value_is(value, VALUE_STRING))
        return call_invalid(call, "%s must be a string", name);
    *text = string_copy(call->arena, value->text);
    return true;
}

bool call_required_text(Call *call, const char *name, String *text) {
    return call_optional_text(call, name, text) &&
           (text->length > 0 || call_invalid(call, "%s is required", name));
}

bool call_optional_count(Call *call, const char *name, int64_t *count) {
    const Value *value = value_get(call->body, name);
    *count = 0;
    if (value_is_unset(value))
        return true;
    if (!value_is(value, VALUE_NUMBER) || !string_to_int64(value->text, count))
        return call_invalid(call, "%s must be a 64-bit integer", name);
    return *count >= 1 || call_invalid(call, "%s must be at least 1", name);
}

bool call_required_count(Call *call, const char *name, int64_t *count) {
    return call_optional_count(call, name, count) &&
           (*count > 0 || call_invalid(call, "%s is required", name));
}

String call_query(const Call *call, const char *name) {
    return value_as_string(value_get(call->request->query, name));
}

const char *call_format_id(Call *call, const char *prefix, uint64_t number) {
    return text_format(call->arena, "%s%04" PRIu64, prefix, number);
}

uint64_t call_parse_id(Call *call, const char *prefix, String id) {
    uint64_t number;
    bool is_id = string_to_uint64(string_slice(id, strlen(prefix), NOT_FOUND), &number) &&
                 string_is(id, call_format_id(call, prefix, number));
    return is_id ? number : 0;
}

void *call_find(Call *call, const Table *table, const char *prefix, String id, const char *noun) {
    void *record = table_find(table, call_parse_id(call, prefix, id));
    if (!record)
        call_refuse(call, 404, "NOT_FOUND", text_format(call->arena, "no such %s", noun));
    return record;
}

void call_add_money(Call *call, Value *object, const char *name, int64_t cents) {
    Arena *arena = call->arena;
    value_add_integer(arena, object, name, cents);
    value_add_text(arena, object, text_format(arena, "%sDisplay", name),
                   text_format(arena, "%s%" PRId64 ".%02" PRId64, call->region->market->symbol,
                               cents / 100, cents % 100));
}

void call_add_optional_text(Call *call, Value *object, const char *name, String text) {
    if (text.bytes)
        value_add(call->arena, object, name, value_string(call->arena, text));
}
