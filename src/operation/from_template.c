#include "operation/from_template.h"

#include "lang/layout.h"
#include "operation/catalog.h"

static const char *input_in(const Layout *layout, const LayoutField *segment) {
    LIST_EACH (const LayoutSlot, slot, &layout->slots)
        if (slot->field == segment)
            return slot->input;
    return NULL;
}

/* Writes the path as a spec would, and declares a parameter for each segment that varies. */
static const char *declare_path(Arena *arena, const Template *template, const Layout *layout,
                                OpenApiParameters *parameters) {
    String written, query;
    string_cut(value_as_string(template->path), '?', &written, &query);
    /* The ? of {{?x}} may have ended it early. */
    written.length -= string_ends_with(written, STRING("{{")) ? 2 : 0;
    written = string_slice(written, string_starts_with(written, STRING("/")), NOT_FOUND);
    Buffer path = {.arena = arena};
    String piece;
    for (size_t index = 0; string_next_piece(&written, '/', &piece); index++) {
        const char *input = NULL;
        LIST_EACH (const LayoutField, field, &layout->fields)
            if (field->place == PLACE_PATH && field->segment == index && field->has_placeholder)
                input = input_in(layout, field);
        if (input) {
            buffer_format(&path, "/{%s}", input);
            LIST_PUSH(
                arena, parameters,
                (OpenApiParameter){.name = input, .location = PARAMETER_IN_PATH, .required = true});
        } else {
            buffer_add_byte(&path, '/');
            buffer_add(&path, piece);
        }
    }
    return buffer_text(&path);
}

const Operation *operation_from_template(Arena *arena, const char *name, const Template *template) {
    static const OpenApiMedia media[] = {
        [BODY_JSON] = {.type = "application/json", .kind = MEDIA_JSON},
        [BODY_FORM] = {.type = "application/x-www-form-urlencoded", .kind = MEDIA_FORM},
        [BODY_MULTIPART] = {.type = "multipart/form-data", .kind = MEDIA_MULTIPART},
        [BODY_TEXT] = {.type = "text/plain", .kind = MEDIA_OTHER}};
    const Layout *layout = template_layout(arena, template, (OuterHeaders){0});
    bool is_grpc = template->protocol == PROTOCOL_GRPC;
    OpenApiEntry *entry = ARENA_NEW(arena, OpenApiEntry);
    OpenApiOperation *declared = ARENA_NEW(arena, OpenApiOperation);
    *declared = (OpenApiOperation){.entry = entry, .base_path = ""};
    declared->path = is_grpc ? text_format(arena, "/%s", template->rpc)
                             : declare_path(arena, template, layout, &declared->parameters);
    *entry = (OpenApiEntry){
        .id = name,
        .name = name,
        .method = is_grpc ? "POST" : string_upper(arena, string_of(template->method)).bytes,
        .path = declared->path};
    if (layout->body != BODY_NONE)
        LIST_PUSH(arena, &declared->body, media[layout->body]);

    Operation *operation = operation_alone(arena, name, declared);
    operation->is_users = true;
    /* The outline names an input after its kind, but these have the user's names. */
    LIST_EACH (const RequestField *const, key, &operation->keys)
        ((RequestField *)*key)->input = (*key)->parameter->name;
    return operation;
}
