#include "flow/secrets.h"

#include "base/encoding.h"
#include "model/curl_line.h"
#include "names/credential_names.h"
#include "openapi/sensitive.h"

/* Room for a private key. */
#define LONGEST_SECRET 16384
#define SHORTEST_TOKEN 5
#define SHORTEST_TOKEN_OF_LETTERS 12
#define SHORTEST_TOKEN_IN_REFUSAL 8

typedef struct {
    Arena *arena;
    const Secrets *secrets;
    Map wordlike;
    bool is_refusal;
} Finder;

/* Where a value stands in a body. The items of a list stand where the list does. */
typedef struct {
    String parent, name;
    const Schema *schema;
    bool is_sensitive; /* by its schema or that of something around it */
    bool is_complaint; /* {"password": "is too short"} */
} Spot;

static void note_fuzz_value(const Secrets *secrets, const Value *value) {
    if (value_has_text(value) && value->text.length <= LONGEST_SECRET)
        secrets_add(secrets, SECRET_NEVER, value->text);
    /* A case may send thousands of items, which are all alike. */
    if (value_is(value, VALUE_ARRAY))
        note_fuzz_value(secrets, value_at(value, 0));
    for (size_t i = 0; value_is(value, VALUE_OBJECT) && i < value->count && i < 64; i++)
        note_fuzz_value(secrets, value->members[i].value);
}

static bool is_made_up(const Step *step, size_t input) {
    return input_is_fresh(step, input) &&
           expression_references(step->feeds[input].source->literal.expression)->count == 0;
}

/* The graph's mark holds for any value but a case's own. A list may be long, so its members go
 * where a flood does least harm. */
static void add_value(const StepContext *context, const Value *value, bool is_declared) {
    const Secrets *secrets = context->flow->connection->secrets;
    bool is_scalar = value_has_text(value);
    if (is_scalar && (!is_declared || context->options->as_case) &&
        secrets->is_fuzz_value(secrets->state, value->text))
        return;
    secrets_add_value(secrets, is_scalar ? SECRET_IN_USE : SECRET_RETURNED, value, is_declared);
}

void secrets_note_inputs(const StepContext *context, const Value *inputs) {
    const Secrets *secrets = context->flow->connection->secrets;
    const StepOptions *options = context->options;
    if (!secrets)
        return;
    note_fuzz_value(secrets, options->forced_value);
    for (size_t i = 0; options->patches && i < options->patches->count; i++)
        note_fuzz_value(secrets, options->patches->items[i].value);
    for (size_t i = 0; i < context->step->node->inputs.count; i++) {
        const Input *input = &context->step->node->inputs.items[i];
        if (input->secret && !text_equal(input->name, options->forced_input))
            add_value(context, value_get(inputs, input->name), true);
        /* A random password for a throwaway user guards nothing, and a curl line needs it. */
        else if (is_made_up(context->step, i) && name_may_be_credential(string_of(input->name)))
            note_fuzz_value(secrets, value_get(inputs, input->name));
    }
}

static bool has_digit(String text) {
    for (size_t i = 0; i < text.length; i++)
        if (ascii_is_digit(text.bytes[i]))
            return true;
    return false;
}

/* Looking for "none", "********" or "4711" in all other text would hide too much. */
static bool is_wordlike(String text) {
    if (text.length < SHORTEST_TOKEN || text.length > LONGEST_SECRET ||
        memcmp(text.bytes, text.bytes + 1, text.length - 1) == 0)
        return true;
    return text.length < SHORTEST_TOKEN_OF_LETTERS &&
           (!has_digit(text) || string_skip_digits(text, 0) == text.length);
}

/* Returns whether the text is to be hidden. */
static bool take(Finder *finder, String text, bool is_complaint) {
    const Secrets *secrets = finder->secrets;
    if (is_complaint && (text.length < SHORTEST_TOKEN_IN_REFUSAL || !has_digit(text) ||
                         string_contains(text, STRING(" "))))
        return false;
    if (text.length == 0 || secrets->is_fuzz_value(secrets->state, text))
        return false;
    if (is_wordlike(text))
        map_put(finder->arena, &finder->wordlike, text, finder);
    else if (string_contains(text, STRING(" ")))
        secrets_add_credential(secrets, SECRET_RETURNED, text);
    else
        secrets_add(secrets, SECRET_RETURNED, text);
    return true;
}

static void take_from_text(void *state, String value) {
    Finder *finder = state;
    take(finder, value, finder->is_refusal);
    take(finder, percent_decode(finder->arena, value, true), finder->is_refusal);
}

/* A JSON Web Token (RFC 7519) and a private key (RFC 7468) show what they are. */
static bool has_form_of_credential(String text) {
    if (string_starts_with(text, STRING("-----BEGIN ")))
        return string_contains(text, STRING("PRIVATE KEY-----"));
    return string_starts_with(text, STRING("eyJ")) && string_contains(text, STRING(".eyJ"));
}

static const Value *find_in_scalar(Finder *finder, const Value *value, const Spot *spot) {
    String text = value->text;
    bool is_credential = spot->is_sensitive;
    if (value->kind == VALUE_STRING && !is_credential)
        is_credential = member_is_credential(spot->parent, spot->name) ||
                        (has_form_of_credential(text) && !name_is_bookmark(spot->name));
    if (is_credential && take(finder, text, spot->is_complaint))
        return value_string(finder->arena, STRING(REDACTED));
    if (string_contains(text, STRING("://")) && !name_is_bookmark(spot->name) &&
        !name_is_bookmark(spot->parent))
        secrets_find_in_text(text, take_from_text, finder);
    return value;
}

static Spot spot_inside(const Spot *outer, const Value *container, size_t index) {
    Spot spot = *outer;
    if (container->kind == VALUE_ARRAY) {
        spot.schema = schema_find_item(outer->schema, index);
    } else {
        spot.parent = outer->name;
        spot.name = container->members[index].key;
        spot.schema = schema_find_member(outer->schema, spot.name);
        spot.is_complaint |= string_is_fold(outer->name, "errors");
    }
    spot.is_sensitive |= schema_is_sensitive(spot.schema);
    return spot;
}

/* Returns `value` with its credentials redacted, copied only along the way to one. */
static const Value *find_in_value(Finder *finder, const Value *value, const Spot *spot) {
    if (value_has_text(value))
        return find_in_scalar(finder, value, spot);
    Value *copy = NULL;
    for (size_t i = 0; i < value_count(value); i++) {
        Spot inner = spot_inside(spot, value, i);
        const Value *shown = find_in_value(finder, value_child(value, i), &inner);
        value_replace_child(finder->arena, value, &copy, i, shown);
    }
    return copy ? copy : value;
}

static void find_in_headers(Finder *finder, const Headers *headers,
                            const OpenApiResponse *documented) {
    LIST_EACH (const Header, header, headers) {
        bool is_credential = name_is_credential(header->name);
        for (size_t i = 0; documented && i < documented->headers.count; i++)
            is_credential |= string_is_fold(header->name, documented->headers.items[i].name) &&
                             schema_is_sensitive(documented->headers.items[i].schema);
        if (string_is_fold(header->name, "Set-Cookie")) {
            String pair, attributes, name, value;
            string_cut(header->value, ';', &pair, &attributes);
            string_cut(pair, '=', &name, &value);
            if (name_may_be_credential(name) ||
                string_contains_fold(attributes, STRING("HttpOnly")))
                take_from_text(finder, string_trim(value));
        } else if (is_credential && !is_wordlike(header->value)) {
            /* Not Access-Control-Allow-Credentials: true. */
            take(finder, header->value, false);
        } else if (string_is_fold(header->name, "Location")) {
            secrets_find_in_text(header->value, take_from_text, finder);
        }
    }
}

Map secrets_note_response(const StepContext *context, Attempt *attempt) {
    const Response *response = attempt->response;
    Finder finder = {.arena = context->arena,
                     .secrets = context->flow->connection->secrets,
                     .is_refusal = response->status >= 400};
    if (!finder.secrets)
        return finder.wordlike;
    const OpenApiOperation *operation = node_operation(context->step->node);
    const OpenApiResponse *documented =
        operation ? openapi_response(operation, response->status) : NULL;
    find_in_headers(&finder, &response->headers, documented);
    find_in_headers(&finder, &response->trailers, NULL);
    if (!attempt->body) {
        secrets_find_in_text(response->body, take_from_text, &finder);
        if (has_form_of_credential(response->body))
            take(&finder, string_trim(response->body), false);
        return finder.wordlike;
    }
    const OpenApiMedia *media = documented ? openapi_preferred_media(&documented->content) : NULL;
    Spot root = {.schema = media ? media->schema : NULL, .is_complaint = finder.is_refusal};
    /* APIs answer 201 where their spec says 200. */
    if (!root.schema && operation && !finder.is_refusal)
        root.schema = openapi_success_schema(operation);
    root.is_sensitive = schema_is_sensitive(root.schema);
    attempt->shown_body = find_in_value(&finder, attempt->body, &root);
    return finder.wordlike;
}

static void add_field(Arena *arena, const Secrets *secrets, const Value *list, const char *field) {
    const JsonPath *path = json_path_compile(arena, string_of(field), JSON_PATH_AS_WRITTEN,
                                             NO_LOCATION, &(Error){.arena = arena});
    VALUE_EACH_ITEM (element, list) {
        const Value *value = value_get(element, field);
        secrets_add_value(secrets, SECRET_RETURNED,
                          value || !path ? value : json_path_get(arena, path, element), false);
    }
}

static void add_wordlike(const Secrets *secrets, const Value *value, const Map *wordlike) {
    VALUE_EACH_ITEM (item, value)
        add_wordlike(secrets, item, wordlike);
    VALUE_EACH_MEMBER (member, value)
        add_wordlike(secrets, member->value, wordlike);
    if (value_is(value, VALUE_STRING) && map_find(wordlike, value->text))
        secrets_add_value(secrets, SECRET_RETURNED, value, false);
}

void secrets_note_outputs(const StepContext *context, const Value *outputs, const Map *wordlike) {
    const Secrets *secrets = context->flow->connection->secrets;
    const Node *node = context->step->node;
    if (!secrets)
        return;
    LIST_EACH (const Output, output, &node->outputs) {
        const Value *value = value_get(outputs, output->name);
        if (output->secret ||
            (value_is(value, VALUE_STRING) && name_is_credential(string_of(output->name))))
            add_value(context, value, output->secret);
    }
    LIST_EACH (const SecretOutput, used, &context->flow->secret_outputs) {
        if (used->node && !text_equal(used->node, node->name))
            continue;
        if (used->field)
            add_field(context->arena, secrets, value_get(outputs, used->output), used->field);
        else
            add_value(context, value_get(outputs, used->output), false);
    }
    if (wordlike->count > 0)
        add_wordlike(secrets, outputs, wordlike);
}
