#include <inttypes.h>

#include "base/encoding.h"
#include "base/file.h"
#include "lang/form.h"

#define FILE_LIMIT (64 * MEGABYTE)

typedef struct {
    String key, content;
    String filename, content_type; /* empty if there is none */
} Part;

typedef LIST(Part) Parts;

static void expand_input(Arena *arena, Parts *parts, String key, const Value *value);

static void expand_item(Arena *arena, Parts *parts, String key, size_t index, const Value *item) {
    bool nests = item->kind == VALUE_ARRAY || item->kind == VALUE_OBJECT;
    expand_input(arena, parts, nests ? form_item_key(arena, key, index) : key, item);
}

static void expand_input(Arena *arena, Parts *parts, String key, const Value *value) {
    if (value->kind == VALUE_ARRAY) {
        for (size_t i = 0; i < value->count; i++)
            expand_item(arena, parts, key, i, value->items[i]);
    } else if (value->kind == VALUE_OBJECT) {
        Value *sorted = value_copy_shallow(arena, value);
        value_sort_members(sorted);
        VALUE_EACH_MEMBER (member, sorted)
            expand_input(arena, parts, form_nested_key(arena, key, member->key), member->value);
    } else if (value->kind != VALUE_NULL) {
        LIST_PUSH(arena, parts, (Part){key, value_to_text(arena, value)});
    }
}

static void read_file(Rendering *rendering, const Form *form, Part *part) {
    if (rendering->failed || rendering->unresolved.count > 0)
        return;
    const char *path =
        form_file_path(rendering->arena, form, part->content, NO_LOCATION, rendering->error);
    if (!path || !file_read(rendering->arena, path, FILE_LIMIT, &part->content, rendering->error))
        rendering->failed = true;
    else if (part->filename.length == 0)
        part->filename = string_of(path_base(path));
}

static void describe_attachment(Rendering *rendering, const Form *form, const FormField *field,
                                Part *part) {
    if (field->filename)
        part->filename = text_render(rendering, field->filename, TEXT_PLAIN);
    if (field->content_type)
        part->content_type = text_render(rendering, field->content_type, TEXT_PLAIN);
    if (field->is_file)
        read_file(rendering, form, part);
    if (part->filename.length > 0 && part->content_type.length == 0)
        part->content_type = STRING("application/octet-stream");
    for (size_t i = 0; i < part->content_type.length && !rendering->failed; i++)
        if ((unsigned char)part->content_type.bytes[i] < ' ')
            rendering_fail(rendering, "the contentType of field %s holds a control character",
                           string_quote(rendering->arena, field->key));
}

static void render_field(Rendering *rendering, const Form *form, const FormField *field,
                         Parts *parts) {
    const Tag *sole = text_sole_input(field->value);
    const Value *input = sole ? value_lookup(rendering->inputs, sole->text) : NULL;
    if (sole && value_is_empty(input))
        return;
    if (sole && !field->is_attachment) {
        bool is_map_item = input->kind == VALUE_OBJECT && field->item_key.length > 0;
        expand_input(rendering->arena, parts, is_map_item ? field->item_key : field->key, input);
        return;
    }
    Part part = {field->key, text_render(rendering, field->value, TEXT_PLAIN)};
    if (part.content.length == 0 && field->value->has_conditional)
        return;
    if (field->is_attachment)
        describe_attachment(rendering, form, field, &part);
    LIST_PUSH(rendering->arena, parts, part);
}

static String encode_pairs(Arena *arena, const Parts *parts) {
    Buffer out = {.arena = arena};
    LIST_EACH (const Part, part, parts) {
        if (part != parts->items)
            buffer_add_byte(&out, '&');
        percent_encode(&out, part->key, PERCENT_FORM_KEY);
        buffer_add_byte(&out, '=');
        percent_encode(&out, part->content, PERCENT_QUERY);
    }
    return buffer_string(&out);
}

/* The same parts always get the same boundary, so that a request can be replayed byte for byte. */
static String choose_boundary(Arena *arena, const Parts *parts) {
    uint64_t hash = 0;
    LIST_EACH (const Part, part, parts)
        hash = hash * 31 + string_hash(part->content);
    for (;; hash++) {
        String boundary = string_format(arena, "aat-%016" PRIx64, hash);
        bool clashes = false;
        LIST_EACH (const Part, part, parts)
            clashes = clashes || string_contains(part->content, boundary);
        if (!clashes)
            return boundary;
    }
}

static String encode_parts(Arena *arena, const Parts *parts, String boundary) {
    Buffer out = {.arena = arena};
    LIST_EACH (const Part, part, parts) {
        buffer_format(&out, "--%s\r\nContent-Disposition: form-data", boundary.bytes);
        disposition_add_parameter(&out, "name", part->key);
        if (part->filename.length > 0)
            disposition_add_parameter(&out, "filename", part->filename);
        if (part->content_type.length > 0)
            buffer_add_text(&out, "\r\nContent-Type: ");
        buffer_add(&out, part->content_type);
        buffer_add_text(&out, "\r\n\r\n");
        buffer_add(&out, part->content);
        buffer_add_text(&out, "\r\n");
    }
    buffer_format(&out, "--%s--\r\n", boundary.bytes);
    return buffer_string(&out);
}

String form_render(Rendering *rendering, const Form *form, String *content_type) {
    Arena *arena = rendering->arena;
    Parts parts = {0};
    LIST_EACH (const FormField, field, &form->fields)
        render_field(rendering, form, field, &parts);
    *content_type = string_of(form_media_type(form));
    if (!form->is_multipart)
        return encode_pairs(arena, &parts);
    String boundary = choose_boundary(arena, &parts);
    *content_type = string_format(arena, "%s; boundary=%s", form_media_type(form), boundary.bytes);
    return encode_parts(arena, &parts, boundary);
}
