#include "infer/project/template_body.h"

#include "data/json.h"
#include "rpc/extensions.h"

/* An object or a list that is required goes out even if nothing in it does. */
static bool is_written(const TemplateWriter *writer, const RequestField *field) {
    return writer_sends(writer, field) || (field->required && field->kind != FIELD_VALUE);
}

static void set_text(const TemplateWriter *writer, String type, const char *text) {
    value_add_string(writer->arena, writer->headers, "Content-Type", type);
    value_add_text(writer->arena, writer->request, "body", text);
}

/* JSON. */

/* A message holds one field of each oneof, so of those that a call fills only the first goes out.
 */
static bool has_earlier_rival(const TemplateWriter *writer, const RequestField *field) {
    String oneof = field_oneof(field);
    for (const RequestField *const *other = field->parent->children.items;
         writer->call && oneof.length > 0 && *other != field; other++)
        if (string_equal(field_oneof(*other), oneof) && is_written(writer, *other))
            return true;
    return false;
}

/* `is_escaped` tells whether the template will take the text for JSON, and escape what it quotes.
 */
static const char *json_text(const TemplateWriter *writer, const RequestField *field, int indent,
                             bool is_escaped) {
    Arena *arena = writer->arena;
    field = writer_chosen(writer, field);
    if (field->kind == FIELD_VALUE) {
        if (!writer_sends(writer, field))
            return field->depth == 0 ? "{}" : "null";
        bool is_text = writer_type(writer, field) == SCHEMA_STRING;
        return is_text && is_escaped ? text_format(arena, "\"{{%s}}\"", field->input)
                                     : writer_placeholder(writer, field, is_text ? "json" : NULL);
    }
    if (field->kind == FIELD_ARRAY) {
        const RequestField *element = field->children.items[0];
        return text_format(
            arena, "[%s]",
            is_written(writer, element) ? json_text(writer, element, indent, is_escaped) : "");
    }
    Items members = {0};
    LIST_EACH (const RequestField *const, child, &field->children)
        if (is_written(writer, *child) && !has_earlier_rival(writer, *child))
            writer_add_item(writer, &members, *child,
                            text_format(arena, "\n%*s%s: %s", indent + 2, "",
                                        writer_json_string(arena, (*child)->name),
                                        json_text(writer, *child, indent + 2, is_escaped)));
    const char *inner = items_join(arena, &members, "", ",");
    return *inner ? text_format(arena, "{%s%s\n%*s}", *inner == '{' ? " " : "", inner, indent, "")
                  : "{}";
}

static void write_json(const TemplateWriter *writer, const RequestField *body, String type) {
    const char *text = json_text(writer, body, 0, string_contains_fold(type, STRING("json")));
    set_text(writer, type,
             body->kind == FIELD_VALUE
                 ? writer_if_given(writer, body, text)
                 : text_format(writer->arena, "%s%s", text, strchr(text, '\n') ? "\n" : ""));
}

static void write_message(const TemplateWriter *writer, const RequestField *body, String type) {
    (void)type;
    value_add_text(writer->arena, writer->request, "message", json_text(writer, body, 0, true));
}

static void write_envelope(const TemplateWriter *writer, const RequestField *body, String type) {
    const OpenApiEntry *entry = writer->operation->declared->entry;
    const Envelope *envelope = envelope_of_entry(entry);
    set_text(
        writer, type,
        text_format(writer->arena, "{%s\n  \"%s\": %s,\n  \"%s\": %s\n}\n", envelope->fixed_members,
                    envelope->call_member,
                    json_encode(writer->arena, entry_extension(entry, envelope->extension)).bytes,
                    envelope->fields_member, json_text(writer, body, 2, true)));
}

/* JSON Patch (RFC 6902): a step for each property of the resource that is sent. `replace` is what
 * servers know best, but it fails where the resource lacks the member, and `add` does not. */
static void write_json_patch(const TemplateWriter *writer, const RequestField *body, String type) {
    Arena *arena = writer->arena;
    const RequestField *resource = writer_chosen(writer, body);
    NameList steps = {0};
    LIST_EACH (const RequestField *const, child, &resource->children) {
        if (!writer_sends(writer, *child))
            continue;
        String key = string_replace(arena, (*child)->name, STRING("~"), STRING("~0"));
        key = string_concat(arena, STRING("/"),
                            string_replace(arena, key, STRING("/"), STRING("~1")));
        bool is_there = (*child)->required ||
                        schema_property(schema_view(resource->schema), (*child)->name)->required;
        LIST_PUSH(arena, &steps,
                  text_format(arena, "{ \"op\": \"%s\", \"path\": %s, \"value\": %s }",
                              is_there ? "replace" : "add", writer_json_string(arena, key),
                              json_text(writer, *child, 1, true)));
    }
    set_text(writer, type, text_format(arena, "[%s]\n", names_join(arena, &steps, ",\n ")));
}

/* Forms and notations are written from a value that has the body's shape and placeholders for
 * leaves. */
static const Value *skeleton(const TemplateWriter *writer, const RequestField *field,
                             const char *filter) {
    Arena *arena = writer->arena;
    field = writer_chosen(writer, field);
    if (field->kind == FIELD_VALUE) {
        const Value *leaf = value_text(arena, writer_placeholder(writer, field, filter));
        if (!filter || writer_type(writer, field) != SCHEMA_ARRAY)
            return leaf;
        /* The filter repeats the element that it stands in, so that must be an item's. */
        Value *list = value_array(arena);
        value_push(arena, list, leaf);
        return list;
    }
    Value *container = field->kind == FIELD_ARRAY ? value_array(arena) : value_object(arena);
    LIST_EACH (const RequestField *const, child, &field->children) {
        if (!is_written(writer, *child))
            continue;
        if (field->kind == FIELD_ARRAY)
            value_push(arena, container, skeleton(writer, *child, filter));
        else
            value_add_member(arena, container, (*child)->name, skeleton(writer, *child, filter));
    }
    return container;
}

/* Notations. */

static const char *notation_text(const TemplateWriter *writer, const RequestField *field,
                                 const Notation *notation) {
    Arena *arena = writer->arena;
    const RequestField *chosen = writer_chosen(writer, field);
    const Value *shape = is_written(writer, chosen) ? skeleton(writer, chosen, notation->filter)
                                                    : value_object(arena);
    return string_to_text(arena, notation->write(arena, chosen->schema, field->name, shape));
}

static void write_notation(const TemplateWriter *writer, const RequestField *body, String type) {
    const Notation *notation = notation_of(type);
    set_text(writer, type,
             text_format(writer->arena, "%s%s\n", notation->prolog,
                         notation_text(writer, body, notation)));
}

/* Files, and any other bytes. */

/* Plain text is a file already. */
static const char *file_content(const TemplateWriter *writer, const RequestField *field,
                                const FileType *file) {
    bool is_plain =
        !file || (text_equal(file->extension, "txt") && writer_type(writer, field) != SCHEMA_ARRAY);
    return writer_placeholder(
        writer, field, is_plain ? NULL : text_format(writer->arena, "file.%s", file->extension));
}

static void write_bytes(const TemplateWriter *writer, const RequestField *body, String type) {
    const FileType *file = body->upload.file;
    if (writer->call && (writer->call->content_type || !file))
        file = file_type_of_media(writer->arena, media_type_essence(type));
    else if (file)
        type = body->upload.type;
    set_text(writer, type, writer_if_given(writer, body, file_content(writer, body, file)));
}

/* Forms. */

static OpenApiParameter encoding_of(const TemplateWriter *writer, const RequestField *field) {
    OpenApiMedia media = *writer->operation->media;
    media.schema = field->parent->schema;
    return openapi_form_field(writer->arena, &media, field->name);
}

static void add_styled_fields(const TemplateWriter *writer, const RequestField *field,
                              const OpenApiParameter *encoding, Value *form) {
    TextPairs pairs = openapi_encode_pairs(writer->arena, encoding, skeleton(writer, field, NULL));
    LIST_EACH (const TextPair, pair, &pairs)
        value_set(writer->arena, form, pair->name, value_string(writer->arena, pair->value));
}

/* Where no style is declared, an object gets the brackets that most frameworks read. */
static void add_form_field(const TemplateWriter *writer, const RequestField *property,
                           Value *form) {
    Arena *arena = writer->arena;
    const RequestField *field = writer_chosen(writer, property);
    OpenApiParameter encoding = encoding_of(writer, property);
    bool is_deep = encoding.has_style && encoding.style == PARAMETER_STYLE_DEEP_OBJECT;
    String key = field->name;
    if (is_deep && writer_type(writer, field) == SCHEMA_ARRAY &&
        !string_ends_with(key, STRING("[]")))
        key = string_concat(arena, key, STRING("[]"));
    if (!encoding.has_style || is_deep)
        value_add_member(arena, form, key, skeleton(writer, field, NULL));
    else if (field->kind == FIELD_VALUE)
        value_add_member(arena, form, key,
                         value_text(arena, writer_styled(writer, field, &encoding)));
    else if (encoding.style == PARAMETER_STYLE_JSON)
        value_add_member(arena, form, key, value_text(arena, json_text(writer, field, 0, false)));
    else
        add_styled_fields(writer, field, &encoding, form);
}

static const Value *file_part(const TemplateWriter *writer, const RequestField *field) {
    Arena *arena = writer->arena;
    const FileType *file = field->upload.file;
    /* A server may store a file under its name, so each upload of a call has a fresh one. */
    const char *stem = writer->call ? writer_placeholder(writer, field, "stem") : field->input;
    bool is_unknown = !writer->call && text_equal(file->extension, "txt");
    Value *part = value_object(arena);
    value_add_text(arena, part, "content", file_content(writer, field, file));
    value_add_text(arena, part, "filename",
                   is_unknown ? stem : text_format(arena, "%s.%s", stem, file->extension));
    value_add_string(arena, part, "contentType", field->upload.type);
    return part;
}

static void add_part(const TemplateWriter *writer, const RequestField *property, Value *form) {
    Arena *arena = writer->arena;
    OpenApiParameter encoding = encoding_of(writer, property);
    String type = openapi_part_type(&encoding);
    const RequestField *whole = writer_chosen(writer, property), *field = whole;
    while (field->kind == FIELD_ARRAY)
        field = writer_chosen(writer, field->children.items[0]);
    if (field->upload.file) {
        value_add_member(arena, form, field->name, file_part(writer, field));
        return;
    }
    bool is_object = field->kind == FIELD_OBJECT || writer_type(writer, field) == SCHEMA_OBJECT;
    bool is_json = encoding.has_style ? encoding.style == PARAMETER_STYLE_JSON : is_object;
    const char *content = NULL;
    if (is_object && notation_of(type))
        content = writer->call ? notation_text(writer, field, notation_of(type))
                               : writer_placeholder(writer, field, NULL);
    else if (is_json)
        content = json_text(writer, encoding.has_style ? whole : field, 0, false);
    else if (type.length > 0 && writer_type(writer, field) != SCHEMA_ARRAY && !is_object)
        content = writer_placeholder(writer, field, NULL);
    if (content) {
        Value *part = value_object(arena);
        value_add_text(arena, part, "content", content);
        value_add_string(arena, part, "contentType",
                         type.length > 0 ? type : STRING("application/json"));
        value_add_member(arena, form, field->name, part);
    } else if (field->kind == FIELD_OBJECT) {
        /* In `multipart` a mapping is a file, so any brackets are written out. */
        add_styled_fields(writer, whole, &encoding, form);
    } else {
        add_form_field(writer, property, form);
    }
}

static void write_form(const TemplateWriter *writer, const RequestField *body, String type) {
    Arena *arena = writer->arena;
    bool is_multipart = !media_type_is_form(type);
    const RequestField *fields = writer_chosen(writer, body);
    Value *form = value_object(arena);
    if (fields->upload.file)
        value_add(arena, form, "file", file_part(writer, fields));
    else if (fields->kind == FIELD_VALUE && writer_sends(writer, fields))
        value_add_text(arena, form, "body", writer_placeholder(writer, fields, "form*"));
    LIST_EACH (const RequestField *const, child, &fields->children)
        if (fields->kind == FIELD_OBJECT && writer_sends(writer, *child))
            (is_multipart ? add_part : add_form_field)(writer, *child, form);
    value_add(arena, writer->request, is_multipart ? "multipart" : "form", form);
}

/* Whether the body's one input is its text already, or what a file is made from. */
static bool is_bytes(const TemplateWriter *writer, const RequestField *body, MediaKind kind) {
    if (body->kind != FIELD_VALUE)
        return false;
    if (!writer->call)
        return kind != MEDIA_JSON || body->upload.file;
    if (body->upload.file)
        return kind != MEDIA_MULTIPART;
    return writer->operation->media->kind == MEDIA_OTHER ||
           (kind == MEDIA_NOTATION && writer_type(writer, body) == SCHEMA_STRING);
}

typedef void Codec(const TemplateWriter *writer, const RequestField *body, String type);

static Codec *codec_for(const TemplateWriter *writer, const RequestField *body, String type) {
    /* Fields in a type that has no codec, such as YAML, are likeliest to be read as JSON. */
    static Codec *const codecs[] = {[MEDIA_JSON] = write_json,
                                    [MEDIA_FORM] = write_form,
                                    [MEDIA_MULTIPART] = write_form,
                                    [MEDIA_NOTATION] = write_notation,
                                    [MEDIA_OTHER] = write_json};
    const OpenApiEntry *entry = writer->operation->declared->entry;
    if (entry_is_rpc(entry))
        return entry_extension(entry, EXTENSION_GRPC) ? write_message : write_envelope;
    MediaKind kind = media_kind_of(type);
    bool is_patch = writer->operation->patching == PATCHING_STEPS
                        ? !string_contains(type, STRING("merge-patch"))
                        : writer->call && writer->call->content_type &&
                              string_contains(type, STRING("json-patch"));
    if (kind == MEDIA_JSON && is_patch && writer_chosen(writer, body)->kind == FIELD_OBJECT)
        return write_json_patch;
    return is_bytes(writer, body, kind) ? write_bytes : codecs[kind];
}

void writer_add_body(const TemplateWriter *writer, const RequestField *body) {
    const Operation *operation = writer->operation;
    const char *wanted = writer->call && !entry_is_rpc(operation->declared->entry)
                             ? writer->call->content_type
                             : NULL;
    if (operation->declared->body.count == 0 && !wanted && !writer_sends(writer, body))
        return;
    String type = wanted ? string_of(wanted) : openapi_media_type(operation->media);
    codec_for(writer, body, type)(writer, body, type);
}
