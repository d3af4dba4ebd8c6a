#include "fuzz/causes/schema_field.h"

static const Schema *answer_schema(const Attempt *attempt) {
    const OpenApiResponse *declared =
        attempt->operation ? openapi_response(attempt->operation, attempt->response->status) : NULL;
    return declared && declared->content.count > 0
               ? openapi_preferred_media(&declared->content)->schema
               : NULL;
}

const char *schema_field_of(Arena *arena, const Attempt *attempt, const Violation *violation) {
    const char *at = violation->path + strcspn(violation->path, ".[");
    if (!string_starts_with(string_of(violation->path), STRING("body")))
        return violation->path;
    const SchemaView *view = schema_view(answer_schema(attempt));
    const char *field = view->name ? view->name : "body", *owner = NULL;
    while (*at) {
        owner = view->name ? view->name : owner ? field : NULL;
        bool is_index = at[0] == '[' && ascii_is_digit(at[1]);
        size_t length = *at == '[' ? strcspn(at, "]") : 1 + strcspn(at + 1, ".[");
        String key = {at + 1, length - 1};
        at += length + (at[length] == ']');
        /* A map's keys are data. */
        bool is_entry = is_index || (!schema_property(view, key) && view->additional);
        field = is_entry
                    ? text_format(arena, "%s[]", view->name ? view->name : field)
                    : text_format(arena, "%s.%s", owner ? owner : "", string_to_text(arena, key));
        view = schema_view(is_index ? view->items : schema_of_member(view, key));
    }
    return field;
}
