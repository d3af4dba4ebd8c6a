/* Finds the parts of a compiled operation. */
#include <limits.h>

#include "model/http.h"
#include "openapi/openapi.h"

const OpenApiParameter *openapi_parameter(const OpenApiOperation *operation,
                                          ParameterLocation location, String name) {
    LIST_EACH (const OpenApiParameter, parameter, &operation->parameters)
        if (parameter->location == location &&
            (location == PARAMETER_IN_HEADER ? string_is_fold(name, parameter->name)
                                             : string_is(name, parameter->name)))
            return parameter;
    return NULL;
}

bool openapi_parameter_is_common(const OpenApiOperation *operation,
                                 const OpenApiParameter *parameter) {
    enum { NEIGHBOURS = 8, MOST = 6 };
    size_t index = operation->entry->index, count = 0;
    for (size_t back = 1; operation->spec && back <= NEIGHBOURS && back <= index; back++) {
        const OpenApiEntry *entry = &operation->spec->entries.items[index - back];
        count += openapi_parameter(openapi_operation(operation->spec, entry), parameter->location,
                                   string_of(parameter->name)) != NULL;
    }
    return count >= MOST;
}

const OpenApiResponse *openapi_response(const OpenApiOperation *operation, int status) {
    LIST_EACH (const OpenApiResponse, response, &operation->responses)
        if (status >= response->low && status <= response->high)
            return response;
    return NULL;
}

/* Cuts the next `; name=value` from `rest`. The value loses its quotes. */
static bool next_media_parameter(String *rest, String *name, String *value) {
    String piece;
    do {
        if (!string_next_piece(rest, ';', &piece))
            return false;
    } while (!string_cut(piece, '=', name, value));
    *name = string_trim(*name);
    *value = string_trim(*value);
    if (value->length >= 2 && value->bytes[0] == '"')
        *value = string_slice(*value, 1, value->length - 1);
    return true;
}

enum { PARAMETER_SCORES = 64 };

/* From 0 up to PARAMETER_SCORES, and the middle for a type with none. A declared parameter raises
 * it if the actual type agrees, and lowers it if not. One that the actual type lacks says nothing:
 * `application/json` may be either of `version=1` and `version=2`. */
static int parameter_agreement(String declared, String actual) {
    int score = PARAMETER_SCORES / 2;
    for (String name, value; next_media_parameter(&declared, &name, &value);) {
        /* Every version of a body has a charset, so that only breaks a tie. */
        int weight = string_is_fold(name, "charset") ? 1 : 4;
        for (String rest = actual, other, given; next_media_parameter(&rest, &other, &given);)
            if (string_equal_fold(name, other))
                score += string_equal_fold(value, given) ? weight : -2 * weight;
    }
    return score < 0 ? 0 : score < PARAMETER_SCORES ? score : PARAMETER_SCORES - 1;
}

static int essence_coverage(String declared, String actual) {
    if (string_equal_fold(declared, actual))
        return 4;
    /* A key that is no media type at all rules nothing out. */
    if (string_is(declared, "*/*") || !string_contains(declared, STRING("/")))
        return 2;
    if (string_ends_with(declared, STRING("/*")) &&
        string_equal_fold(string_slice(declared, 0, declared.length - 1),
                          string_slice(actual, 0, declared.length - 1)))
        return 3;
    return media_type_is_json(declared) && media_type_is_json(actual);
}

int openapi_media_coverage(const OpenApiMedia *media, String content_type) {
    String declared = string_of(media->type);
    if (string_equal_fold(declared, content_type))
        return INT_MAX;
    int essence = essence_coverage(media_type_essence(declared), media_type_essence(content_type));
    return essence ? essence * PARAMETER_SCORES + parameter_agreement(declared, content_type) : 0;
}

const OpenApiMedia *openapi_media(const OpenApiContent *content, String content_type) {
    const OpenApiMedia *best = NULL;
    int best_coverage = 0;
    LIST_EACH (const OpenApiMedia, media, content) {
        int covered = openapi_media_coverage(media, content_type);
        if (covered > best_coverage) {
            best = media;
            best_coverage = covered;
        }
    }
    return best;
}

/* Lower is better. Among JSON types the plain one wins. A JSON Patch, which is the hardest
 * to get right, and a range come last. */
static int rank(const OpenApiMedia *media) {
    bool plain = string_is_fold(media_type_essence(string_of(media->type)), "application/json");
    return (int)media->kind * 3 + (plain ? 0
                                   : strchr(media->type, '*') || strstr(media->type, "json-patch")
                                       ? 2
                                       : 1);
}

const OpenApiMedia *openapi_preferred_media(const OpenApiContent *content) {
    const OpenApiMedia *best = NULL;
    LIST_EACH (const OpenApiMedia, media, content)
        if (!best || rank(media) < rank(best))
            best = media;
    return best;
}

const Schema *openapi_success_schema(const OpenApiOperation *operation) {
    bool lists_success = false;
    LIST_EACH (const OpenApiResponse, response, &operation->responses) {
        bool is_success = response->low / 100 == 2;
        lists_success |= is_success;
        const OpenApiMedia *media = openapi_preferred_media(&response->content);
        if ((is_success || (response->low == 0 && !lists_success)) && media &&
            media->kind == MEDIA_JSON && media->schema)
            return media->schema;
    }
    return NULL;
}
