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

bool graphql_varies_only_variables(Arena *arena, String plain, String edited) {
    String document = graphql_own_document(arena, plain);
    if (document.length == 0)
        return true;
    const Value *request = json_parse(arena, edited, NULL);
    VALUE_EACH_MEMBER (variable, value_get(request, "variables"))
        if (!string_contains(document,
                             string_format(arena, "$%s:", string_to_text(arena, variable->key))))
            return false;
    return value_count(request) == 2 && value_is(value_get(request, "variables"), VALUE_OBJECT) &&
           string_equal(value_as_string(value_get(request, "query")), document);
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

static GraphqlFailure read_errors(Arena *arena, bool is_mutation, int http_status,
                                  const Value *body) {
    const Value *result = value_get(value_get(body, "data"), GRAPHQL_RESULT);
    GraphqlFailure worst = {0};
    VALUE_EACH_ITEM (error, value_get(body, "errors")) {
        int status = status_of_error(arena, error, http_status);
        /* A field of the result was withheld, but the operation itself was carried out. */
        bool is_partial = status != 500 && value_count(value_get(error, "path")) > 1 &&
                          (is_mutation || !value_is_unset(result));
        if (!is_partial && (worst.status == 0 || (status == 500 && worst.status != 500)))
            worst = (GraphqlFailure){.status = status,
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

GraphqlFailure graphql_read_answer(Arena *arena, String document, int http_status,
                                   const Value *body) {
    /* These come from what stands before the GraphQL server, and mean what they always do. */
    if (http_status == 401 || http_status == 403 || http_status == 429 || http_status > 500)
        return (GraphqlFailure){0};
    bool is_mutation = string_starts_with(document, STRING("mutation"));
    if (value_count(value_get(body, "errors")) > 0)
        return read_errors(arena, is_mutation, http_status, body);
    /* Such as the page of a query editor, for a request that was not taken for GraphQL. */
    if (http_status / 100 == 2 && !value_get(body, "data"))
        return (GraphqlFailure){.status = 400, .path = "data"};
    const Value *result = value_get(value_get(body, "data"), GRAPHQL_RESULT);
    if (is_missing(arena, document, is_mutation, result))
        return (GraphqlFailure){.status = 404, .path = RESULT_PATH};
    const Value *refusal = refusal_in(result, is_mutation);
    if (!refusal)
        return (GraphqlFailure){0};
    const Value *first = value_at(refusal, 0) ? value_at(refusal, 0) : refusal;
    String message =
        value_as_string(value_get(first, "message") ? value_get(first, "message") : first);
    int status = error_text_status(arena, message);
    return (GraphqlFailure){
        .status = status / 100 == 4 ? status : 400, .path = RESULT_PATH, .message = message};
}
