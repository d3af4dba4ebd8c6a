/* GraphQL answers 200 to nearly everything, and says in the body how it went. */
#include "data/json.h"
#include "names/lexicon.h"
#include "names/words.h"
#include "rpc/error_text.h"
#include "rpc/graphql/graphql.h"

#define RESULT_PATH "data." GRAPHQL_RESULT

String graphql_own_document(Arena *arena, String body) {
    String document = string_contains(body, STRING(" " GRAPHQL_NAME_PREFIX))
                          ? value_as_string(value_get(json_parse(arena, body, NULL), "query"))
                          : STRING("");
    return string_starts_with(document, STRING("query " GRAPHQL_NAME_PREFIX)) ||
                   string_starts_with(document, STRING("mutation " GRAPHQL_NAME_PREFIX))
               ? document
               : STRING("");
}

bool graphql_declares(Arena *arena, String document, String variable) {
    return string_contains(document, string_format(arena, "$%s:", string_to_text(arena, variable)));
}

bool graphql_holds_result(const Value *body) {
    return value_get(body, "data") && value_count(value_get(body, "errors")) == 0;
}

static String code_of(const Value *error) {
    static const char *const keys[] = {"code", "classification", "errorType", "category"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        String code = value_as_string(value_get(value_get(error, "extensions"), keys[i]));
        if (code.length > 0)
            return code;
    }
    return STRING("");
}

/* What libraries say in place of the text of an exception that they hide. */
static bool says_internal(String text) {
    return string_contains_fold(text, STRING("internal")) ||
           string_starts_with(text, STRING("Unexpected error")) ||
           string_starts_with(text, STRING("Unexpected Execution Error"));
}

/* An error without a path arose before any resolver ran, so it is about the request. A resolver's
 * that says nothing plain is a crash only if its code says so. */
static int status_of_error(Arena *arena, const Value *error, int http_status) {
    String message = value_as_string(value_get(error, "message")), code = code_of(error);
    int by_code = error_text_status(arena, code), by_text = error_text_status(arena, message);
    if (string_starts_with(message, STRING("Variable ")))
        return 400;
    if (by_code != 0 && (by_code != 400 || by_text / 100 != 4))
        return by_code;
    if (by_text != 0)
        return by_text;
    bool has_run = value_count(value_get(error, "path")) > 0 || http_status / 100 != 4;
    return has_run && (says_internal(code) || says_internal(message) || http_status >= 500) ? 500
                                                                                            : 400;
}

static RpcFailure read_errors(Arena *arena, bool is_mutation, int http_status, const Value *body) {
    const Value *result = value_get(value_get(body, "data"), GRAPHQL_RESULT);
    RpcFailure worst = {0};
    VALUE_EACH_ITEM (error, value_get(body, "errors")) {
        int status = status_of_error(arena, error, http_status);
        /* A field of the result was withheld, but the operation itself was carried out. */
        bool is_partial = status != 500 && value_count(value_get(error, "path")) > 1 &&
                          (is_mutation || !value_is_unset(result));
        if (!is_partial && (worst.status == 0 || (status == 500 && worst.status != 500)))
            worst = (RpcFailure){.status = status,
                                 .path = "errors",
                                 .message = value_as_string(value_get(error, "message")),
                                 .code = code_of(error)};
    }
    return worst;
}

/* Many schemas make a refusal part of a mutation's type: a list of `userErrors`, or a union. */
static const Value *refusal_in(const Value *result, bool is_mutation) {
    const Value *type = value_get(result, "__typename");
    if (string_ends_with(value_as_string(type), STRING("Error")))
        return type;
    if (!is_mutation || value_get(result, "id"))
        return NULL;
    VALUE_EACH_MEMBER (member, result)
        if (word_is_one_of(member->key, "errors userErrors error") &&
            !value_is_empty(member->value) && !value_is_false(member->value))
            return member->value;
    return value_is_false(value_get(result, "ok")) || value_is_false(value_get(result, "success"))
               ? result
               : NULL;
}

/* A null in place of a thing, and a false from a delete, are how GraphQL says 404. */
static bool is_missing(Arena *arena, String document, bool is_mutation, const Value *result) {
    if (value_is(result, VALUE_NULL))
        return string_ends_with(document, STRING("} }"));
    String heading = string_slice(document, 0, string_find_byte(document, '(', 0));
    return is_mutation && value_is_false(result) &&
           words_use(words_of(arena, heading), DELETE_VERBS);
}

RpcFailure graphql_read_answer(Arena *arena, String document, int http_status, const Value *body) {
    bool is_mutation = string_starts_with(document, STRING("mutation"));
    if (value_count(value_get(body, "errors")) > 0)
        return read_errors(arena, is_mutation, http_status, body);
    /* Such as the page of a query editor, for a request that was not taken for GraphQL. */
    if (http_status / 100 == 2 && !value_get(body, "data"))
        return (RpcFailure){.status = 400, .path = "data"};
    const Value *result = value_get(value_get(body, "data"), GRAPHQL_RESULT);
    if (is_missing(arena, document, is_mutation, result))
        return (RpcFailure){.status = 404, .path = RESULT_PATH};
    const Value *refusal = refusal_in(result, is_mutation);
    if (!refusal)
        return (RpcFailure){0};
    const Value *first = value_at(refusal, 0) ? value_at(refusal, 0) : refusal;
    String message =
        value_as_string(value_get(first, "message") ? value_get(first, "message") : first);
    int status = error_text_status(arena, message);
    return (RpcFailure){
        .status = status / 100 == 4 ? status : 400, .path = RESULT_PATH, .message = message};
}
