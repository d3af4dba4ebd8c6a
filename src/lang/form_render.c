#include "base/encoding.h"
#include "base/file.h"
#include "lang/form.h"
#include "model/multipart.h"

#define FILE_LIMIT (64 * MEGABYTE)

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
        LIST_PUSH(arena, parts, (Part){.name = key, .content = value_to_text(arena, value)});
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
        part->type = text_render(rendering, field->content_type, TEXT_PLAIN);
    if (field->is_file)
        read_file(rendering, form, part);
    if (part->filename.length == 0)
        part->filename = (String){0};
    else if (part->type.length == 0)
        part->type = STRING("application/octet-stream");
    for (size_t i = 0; i < part->type.length && !rendering->failed; i++)
        if ((unsigned char)part->type.bytes[i] < ' ')
            rendering_fail(rendering, "the contentType of field %s holds a control character",
                           string_quote(rendering->arena, field->key));
}

static void add_part(Rendering *rendering, const Form *form, const FormField *field, Parts *parts) {
    Part part = {.name = field->key, .content = text_render(rendering, field->value, TEXT_PLAIN)};
    if (part.content.length == 0 && field->value->has_conditional)
        return;
    if (field->is_attachment)
        describe_attachment(rendering, form, field, &part);
    LIST_PUSH(rendering->arena, parts, part);
}

/* A part for each element, as if that were the input. */
static void add_files(Rendering *rendering, const Form *form, const FormField *field, String input,
                      Parts *parts) {
    const Value *inputs = rendering->inputs;
    VALUE_EACH_ITEM (item, value_lookup(inputs, input)) {
        Value *own = value_copy_shallow(rendering->arena, inputs);
        value_set(rendering->arena, own, input, item);
        rendering->inputs = own;
        add_part(rendering, form, field, parts);
    }
    rendering->inputs = inputs;
}

static void add_styled(Arena *arena, const FormField *field, const Filter *filter,
                       const Value *value, Parts *parts) {
    Styling styling = {.name = field->key, .style = filter->style, .explode = filter->explode};
    TextPairs pairs = style_pairs(arena, styling, value);
    LIST_EACH (const TextPair, pair, &pairs)
        LIST_PUSH(arena, parts, (Part){.name = pair->name, .content = pair->value});
}

static void render_field(Rendering *rendering, const Form *form, const FormField *field,
                         Parts *parts) {
    const Tag *sole = text_sole_input(field->value);
    const Value *input = sole ? value_lookup(rendering->inputs, sole->text) : NULL;
    if (sole && value_is_empty(input))
        return;
    if (sole && sole->filter.kind == FILTER_FILE && input->kind == VALUE_ARRAY) {
        add_files(rendering, form, field, sole->text, parts);
    } else if (sole && !field->is_attachment && sole->filter.kind == FILTER_STYLE) {
        add_styled(rendering->arena, field, &sole->filter, input, parts);
    } else if (sole && !field->is_attachment && sole->filter.kind == FILTER_NONE) {
        bool is_map_item = input->kind == VALUE_OBJECT && field->item_key.length > 0;
        expand_input(rendering->arena, parts, is_map_item ? field->item_key : field->key, input);
    } else {
        add_part(rendering, form, field, parts);
    }
}

static String encode_pairs(Arena *arena, const Parts *parts) {
    Buffer out = {.arena = arena};
    LIST_EACH (const Part, part, parts) {
        if (part != parts->items)
            buffer_add_byte(&out, '&');
        percent_encode(&out, part->name, PERCENT_FORM_KEY);
        buffer_add_byte(&out, '=');
        percent_encode(&out, part->content, PERCENT_QUERY);
    }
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
    Multipart body = multipart_create(arena, parts);
    *content_type =
        string_format(arena, "%s; boundary=%s", form_media_type(form), body.boundary.bytes);
    return multipart_write(arena, &body);
}
