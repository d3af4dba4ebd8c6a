/* Finds the parts of a compiled operation. */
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

/* How well a declared type covers an actual one; 0 for not at all. */
static int coverage(String declared, String actual) {
    if (string_equal_fold(declared, actual))
        return 5;
    declared = media_type_essence(declared);
    actual = media_type_essence(actual);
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

const OpenApiMedia *openapi_media(const OpenApiContent *content, String content_type) {
    const OpenApiMedia *best = NULL;
    int best_coverage = 0;
    LIST_EACH (const OpenApiMedia, media, content) {
        int covered = coverage(string_of(media->type), content_type);
        if (covered > best_coverage) {
            best = media;
            best_coverage = covered;
        }
    }
    return best;
}

/* Lower is better. Among JSON types the plain one wins, and a range comes last. */
static int rank(const OpenApiMedia *media) {
    bool plain = string_is_fold(media_type_essence(string_of(media->type)), "application/json");
    return (int)media->kind * 3 + (plain ? 0 : strchr(media->type, '*') ? 2 : 1);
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
