#include "infer/project/template_parts.h"

#include "data/json.h"

/* The most optional items that each name all those before them. */
enum { CHAIN_LIMIT = 6 };

bool writer_sends(const TemplateWriter *writer, const RequestField *field) {
    return !writer->call || call_sends(writer->call, field);
}

const RequestField *writer_chosen(const TemplateWriter *writer, const RequestField *field) {
    while (field->kind == FIELD_CHOICE) {
        const RequestField *branch = field->children.items[0];
        LIST_EACH (const RequestField *const, child, &field->children)
            branch = writer_sends(writer, *child) ? *child : branch;
        field = branch;
    }
    return field;
}

SchemaType input_type(const RequestField *field, const Value *value) {
    SchemaType type = schema_view(field->schema)->type;
    if (value_is(value, VALUE_ARRAY) || value_is(value, VALUE_OBJECT))
        return schema_type_of(value);
    if (type != SCHEMA_ANY_TYPE && type != SCHEMA_NULL)
        return type;
    if (value)
        return schema_type_of(value);
    return field->depth == 0 ? SCHEMA_OBJECT : SCHEMA_STRING;
}

static const Value *sample_of(const TemplateWriter *writer, const RequestField *field) {
    const Fill *fill = writer->call ? call_fill(writer->call, field) : NULL;
    return fill ? fill->value : NULL;
}

SchemaType writer_type(const TemplateWriter *writer, const RequestField *field) {
    return input_type(field, sample_of(writer, field));
}

const char *writer_placeholder(const TemplateWriter *writer, const RequestField *field,
                               const char *filter) {
    return text_format(writer->arena, "{{%s%s%s}}", field->input, filter ? "|" : "",
                       filter ? filter : "");
}

/* A template has no escape for {{, but JSON has. */
const char *writer_json_string(Arena *arena, String text) {
    Buffer out = {.arena = arena};
    json_write_string(&out, text, JSON_VALID_UTF8);
    return string_replace(arena, buffer_string(&out), STRING("{"), STRING("\\u007b")).bytes;
}

bool style_has_plain_list(const OpenApiParameter *parameter) {
    switch (parameter->style) {
    case PARAMETER_STYLE_JSON:
        return parameter->location == PARAMETER_IN_HEADER;
    case PARAMETER_STYLE_SIMPLE:
        return true;
    case PARAMETER_STYLE_LABEL:
    case PARAMETER_STYLE_MATRIX:
        return !parameter->explode;
    case PARAMETER_STYLE_DEEP_OBJECT:
        return parameter->location != PARAMETER_IN_COOKIE;
    default:
        if (parameter->explode)
            return parameter->location != PARAMETER_IN_COOKIE;
        return parameter->style == PARAMETER_STYLE_FORM && parameter->location != PARAMETER_IN_FORM;
    }
}

static bool holds_containers(const RequestField *list) {
    const SchemaView *view = schema_view(list->schema);
    for (size_t i = 0; !view->items && i < view->branches.count; i++)
        if (schema_view(view->branches.items[i])->items)
            view = schema_view(view->branches.items[i]);
    SchemaType type = schema_view(view->items)->type;
    return type == SCHEMA_OBJECT || type == SCHEMA_ARRAY;
}

/* A filter is written only where nothing else will do, since AAT has none. */
const char *writer_styled(const TemplateWriter *writer, const RequestField *field,
                          const OpenApiParameter *parameter) {
    SchemaType type = writer_type(writer, field);
    bool is_json = parameter->style == PARAMETER_STYLE_JSON;
    /* Exploded, an object inside another would lose its name, so it goes as JSON. */
    bool is_nested =
        field->parameter && field->depth > 1 && parameter->style == PARAMETER_STYLE_FORM;
    bool is_deep_list = parameter->style == PARAMETER_STYLE_DEEP_OBJECT && holds_containers(field);
    bool needs_filter = type == SCHEMA_ARRAY ? !style_has_plain_list(parameter) || is_deep_list
                        : is_json            ? type == SCHEMA_STRING
                                             : type == SCHEMA_OBJECT && !is_nested;
    if (needs_filter)
        return writer_placeholder(writer, field,
                                  is_json ? "json"
                                          : text_format(writer->arena, "%s%s",
                                                        parameter_style_name(parameter->style),
                                                        parameter->explode ? "*" : ""));
    bool repeats_key = parameter->location != PARAMETER_IN_HEADER &&
                       (parameter->explode || parameter->style == PARAMETER_STYLE_DEEP_OBJECT);
    const Value *sample = sample_of(writer, field);
    if (type != SCHEMA_ARRAY || is_json || repeats_key ||
        parameter->location == PARAMETER_IN_PATH || (sample && sample->kind != VALUE_ARRAY))
        return writer_placeholder(writer, field, parameter->segments ? "segments" : NULL);
    return text_format(writer->arena, "{{#%s}}{{.}}{{/%s}}", field->input, field->input);
}

static const char *any_of(Arena *arena, const Item *items, size_t count) {
    Buffer keys = {.arena = arena};
    for (size_t i = 0; i < count; i++)
        buffer_format(&keys, "%s%s", i ? "|" : "", items[i].condition);
    return buffer_text(&keys);
}

static const char *block(Arena *arena, const char *keys, const char *content) {
    return text_format(arena, "{{?%s}}%s{{/%s}}", keys, content, keys);
}

/* With no required item to lead, a separator is written only if something came before it. A long
 * run is halved, so that the conditions grow as n log n and not as n squared. */
static void write_optional(Buffer *out, const Item *items, size_t count, const char *separator) {
    Arena *arena = out->arena;
    if (count > CHAIN_LIMIT) {
        size_t half = count / 2;
        write_optional(out, items, half, separator);
        const char *if_right = block(arena, any_of(arena, items + half, count - half), separator);
        buffer_add_text(out, block(arena, any_of(arena, items, half), if_right));
        write_optional(out, items + half, count - half, separator);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const char *lead = i ? block(arena, any_of(arena, items, i), separator) : "";
        buffer_add_text(
            out, block(arena, items[i].condition, text_format(arena, "%s%s", lead, items[i].text)));
    }
}

const char *items_join(Arena *arena, const Items *items, const char *opening,
                       const char *separator) {
    Buffer out = {.arena = arena};
    Items optional = {0};
    size_t required = 0;
    LIST_EACH (const Item, item, items) {
        if (item->condition)
            LIST_PUSH(arena, &optional, *item);
        else
            buffer_format(&out, "%s%s", required++ ? separator : opening, item->text);
    }
    if (required || optional.count == 1) {
        const char *lead = required ? separator : opening;
        LIST_EACH (const Item, item, &optional)
            buffer_add_text(
                &out, block(arena, item->condition, text_format(arena, "%s%s", lead, item->text)));
    } else if (optional.count) {
        if (*opening)
            buffer_add_text(&out,
                            block(arena, any_of(arena, optional.items, optional.count), opening));
        write_optional(&out, optional.items, optional.count, separator);
    }
    return buffer_text(&out);
}

static const char *condition_of(const TemplateWriter *writer, const RequestField *field) {
    return writer->call || field->required ? NULL : field->input;
}

const char *writer_if_given(const TemplateWriter *writer, const RequestField *field,
                            const char *text) {
    return condition_of(writer, field) ? block(writer->arena, field->input, text) : text;
}

void writer_add_item(const TemplateWriter *writer, Items *items, const RequestField *field,
                     const char *text) {
    LIST_PUSH(writer->arena, items, (Item){.condition = condition_of(writer, field), .text = text});
}
