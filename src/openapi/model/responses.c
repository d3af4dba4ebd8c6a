/* Reads an operation's responses, with their headers and links. */
#include <stdlib.h>

#include "model/stream.h"
#include "openapi/model/state.h"

static bool read_status(String key, OpenApiResponse *response) {
    int64_t code;
    if (string_is(key, "default")) {
        response->high = 999;
    } else if (key.length == 3 && string_to_int64(key, &code)) {
        response->low = response->high = (int)code;
    } else if (key.length == 3 && ascii_is_digit(key.bytes[0]) &&
               string_is_fold(string_slice(key, 1, 3), "xx")) {
        response->low = (key.bytes[0] - '0') * 100;
        response->high = response->low + 99;
    }
    return response->high > 0;
}

static const OpenApiEntry *link_target(OperationBuilder *builder, DocumentPlace link) {
    String id = value_as_string(value_get(link.value, "operationId"));
    if (id.length)
        return openapi_find(builder->spec, string_to_text(builder->arena, id));
    String reference = value_as_string(value_get(link.value, "operationRef"));
    DocumentPlace target;
    if (!string_starts_with(reference, STRING("#")) ||
        documents_resolve(&builder->store->documents, builder->spec->state->root.resource,
                          reference, &target))
        return NULL;
    LIST_EACH (const OpenApiEntry, entry, &builder->spec->entries)
        if (entry->source == target.value)
            return entry;
    return NULL;
}

/* A broken link or header costs only itself. */
static bool follow_quietly(OperationBuilder *builder, DocumentPlace parent, const Value *value,
                           DocumentPlace *place) {
    *place = documents_enter(&builder->store->documents, parent, value);
    return !documents_follow(&builder->store->documents, place);
}

static void read_links(OperationBuilder *builder, DocumentPlace place, OpenApiResponse *response) {
    const Value *links = value_get(place.value, builder->is_swagger ? "x-links" : "links");
    VALUE_EACH_MEMBER (member, links) {
        DocumentPlace link;
        const OpenApiEntry *target = follow_quietly(builder, place, member->value, &link)
                                         ? link_target(builder, link)
                                         : NULL;
        if (target)
            LIST_PUSH(builder->arena, &response->links,
                      (OpenApiLink){string_to_text(builder->arena, member->key), target,
                                    value_get(link.value, "parameters"),
                                    value_get(link.value, "requestBody")});
    }
}

static void read_headers(OperationBuilder *builder, DocumentPlace place,
                         OpenApiResponse *response) {
    const Value *headers = value_get(place.value, "headers");
    VALUE_EACH_MEMBER (member, headers) {
        DocumentPlace header;
        if (!follow_quietly(builder, place, member->value, &header))
            continue;
        header.name = NULL;
        LIST_PUSH(builder->arena, &response->headers,
                  builder_parameter(builder, header, member->key, PARAMETER_IN_HEADER));
    }
}

static int compare_responses(const void *left, const void *right) {
    const OpenApiResponse *a = left;
    const OpenApiResponse *b = right;
    int by_width = (a->high - a->low) - (b->high - b->low);
    return by_width ? by_width : a->low - b->low;
}

void builder_read_responses(OperationBuilder *builder) {
    OpenApiOperation *operation = builder->operation;
    DocumentPlace responses =
        builder_follow(builder, builder->place, value_get(builder->place.value, "responses"));
    VALUE_EACH_MEMBER (member, responses.value) {
        OpenApiResponse response = {string_to_text(builder->arena, member->key)};
        if (!read_status(member->key, &response))
            continue;
        DocumentPlace place = builder_follow(builder, responses, member->value);
        response.description = value_as_string(value_get(place.value, "description"));
        const Schema *schema = builder_schema(builder, place, value_get(place.value, "schema"));
        response.content = schema ? builder_swagger_content(builder, "produces", "*/*", schema)
                                  : builder_content(builder, place);
        LIST_EACH (const OpenApiMedia, media, &response.content)
            operation->may_stream |=
                response.low / 100 == 2 && media_type_may_stream(string_of(media->type));
        read_headers(builder, place, &response);
        read_links(builder, place, &response);
        LIST_PUSH(builder->arena, &operation->responses, response);
    }
    if (operation->responses.count > 1)
        qsort(operation->responses.items, operation->responses.count, sizeof(OpenApiResponse),
              compare_responses);
}
