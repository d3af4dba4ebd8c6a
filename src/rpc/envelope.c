#include "rpc/envelope.h"

#include "data/json.h"
#include "rpc/extensions.h"
#include "rpc/graphql/graphql.h"

static const Envelope envelopes[] = {
    {.saved_name = "graphql.json",
     .translate = graphql_translate_text,
     .extension = EXTENSION_GRAPHQL,
     .fixed_members = "",
     .call_member = "query",
     .fields_member = "variables",
     .own_call = graphql_own_document,
     .takes_field = graphql_declares,
     .read_answer = graphql_read_answer,
     .holds_result = graphql_holds_result},
};

const Envelope *envelope_translate(Arena *arena, const char *name, String text,
                                   const Value **document, Error *error) {
    for (size_t i = 0; i < COUNT_OF(envelopes); i++)
        if (envelopes[i].translate(arena, name, text, document, error))
            return &envelopes[i];
    return NULL;
}

const Envelope *envelope_of_entry(const OpenApiEntry *entry) {
    for (size_t i = 0; i < COUNT_OF(envelopes); i++)
        if (entry_extension(entry, envelopes[i].extension))
            return &envelopes[i];
    return NULL;
}

static const Envelope *envelope_of_request(Arena *arena, String body, String *call) {
    for (size_t i = 0; i < COUNT_OF(envelopes); i++)
        if ((*call = envelopes[i].own_call(arena, body)).length > 0)
            return &envelopes[i];
    return NULL;
}

RpcFailure envelope_read_answer(Arena *arena, String request, int http_status, const Value *body) {
    String call;
    const Envelope *envelope = envelope_of_request(arena, request, &call);
    /* These come from what stands before the server, and mean what they always do. */
    if (!envelope || http_status == 401 || http_status == 403 || http_status == 429 ||
        http_status > 500)
        return (RpcFailure){0};
    return envelope->read_answer(arena, call, http_status, body);
}

bool envelope_is_kept(Arena *arena, String plain, String edited) {
    String call;
    const Envelope *envelope = envelope_of_request(arena, plain, &call);
    if (!envelope)
        return true;
    const Value *before = json_parse(arena, plain, NULL), *after = json_parse(arena, edited, NULL);
    const Value *fields = value_get(after, envelope->fields_member);
    VALUE_EACH_MEMBER (field, fields)
        if (envelope->takes_field && !envelope->takes_field(arena, call, field->key))
            return false;
    size_t kept = 0;
    VALUE_EACH_MEMBER (member, before) {
        if (string_is(member->key, envelope->fields_member))
            continue;
        if (!value_equal(member->value, value_lookup(after, member->key)))
            return false;
        kept++;
    }
    return value_is(fields, VALUE_OBJECT) && value_count(after) == kept + 1;
}
