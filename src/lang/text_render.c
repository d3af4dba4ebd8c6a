#include "base/encoding.h"
#include "base/file.h"
#include "data/json.h"
#include "lang/text.h"

/* Nested iterations multiply, so a small template could otherwise take all memory or time. */
#define SIZE_LIMIT (64 * MEGABYTE)
#define WORK_LIMIT (16 * MEGABYTE)

/* The position is tracked over literal text only, so no value can change how the next is escaped.
 */
typedef struct {
    Rendering *rendering;
    Buffer out;
    TextMode mode; /* TEXT_URL turns into TEXT_FORM at the query */

    bool in_quotes, after_backslash;

    size_t pair_start;  /* in `out` */
    size_t value_start; /* just after the pair's first `=`; 0 before that, or after a value */
    bool pair_is_blank, pair_has_equals;

    const Value *element; /* of the outermost iteration */
    size_t index;
} Writer;

static void write_tags(Writer *writer, const Tags *tags);

void rendering_fail(Rendering *rendering, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_fail(rendering->error, "%s", text_format_list(rendering->arena, format, arguments));
    va_end(arguments);
    rendering->failed = true;
}

static void start_pair(Writer *writer, size_t offset) {
    writer->mode = TEXT_FORM;
    writer->pair_start = offset;
    writer->value_start = 0;
    writer->pair_is_blank = true;
    writer->pair_has_equals = false;
}

/* `next` is the offset in the output that follows `byte`. */
static void track_pair(Writer *writer, char byte, size_t next) {
    if (byte == (writer->mode == TEXT_URL ? '?' : '&')) {
        start_pair(writer, next);
    } else if (writer->pair_is_blank && ascii_is_space(byte)) {
        writer->pair_start = next;
    } else {
        writer->pair_is_blank = false;
        if (byte == '=' && !writer->pair_has_equals)
            writer->value_start = next;
        writer->pair_has_equals |= byte == '=';
    }
}

static void write_literal(Writer *writer, String literal) {
    if (writer->mode == TEXT_JSON) {
        for (size_t i = 0; i < literal.length; i++) {
            bool escaped = writer->after_backslash;
            writer->in_quotes ^= literal.bytes[i] == '"' && !escaped;
            writer->after_backslash = literal.bytes[i] == '\\' && !escaped;
        }
    } else if (writer->mode != TEXT_PLAIN) {
        for (size_t i = 0; i < literal.length; i++)
            track_pair(writer, literal.bytes[i], writer->out.length + i + 1);
    }
    buffer_add(&writer->out, literal);
}

static void write_encoded(Writer *writer, const Value *value) {
    Arena *arena = writer->rendering->arena;
    Buffer *out = &writer->out;
    PercentStyle style = writer->mode == TEXT_URL ? PERCENT_PATH : PERCENT_QUERY;
    String separator = STRING(",");
    if (value_count(value) > 1 && writer->mode == TEXT_FORM && writer->value_start > 0 &&
        writer->value_start == out->length)
        separator = string_concat(arena, STRING("&"),
                                  string_slice(buffer_string(out), writer->pair_start, NOT_FOUND));
    if (value->kind != VALUE_ARRAY)
        percent_encode(out, value_to_text(arena, value), style);
    for (size_t i = 0; value_at(value, i) && out->length <= SIZE_LIMIT; i++) {
        buffer_add(out, i > 0 ? separator : STRING(""));
        percent_encode(out, value_to_text(arena, value->items[i]), style);
    }
    writer->pair_is_blank = false;
    writer->value_start = 0;
}

static void write_filtered(Writer *writer, const Filter *filter, const Value *value) {
    if (writer->mode == TEXT_JSON && writer->in_quotes) {
        Buffer text = {.arena = writer->rendering->arena};
        filter_write(&text, filter, PARAMETER_IN_HEADER, value);
        json_write_escaped(&writer->out, buffer_string(&text), JSON_COMPACT);
        return;
    }
    filter_write(&writer->out, filter,
                 writer->mode == TEXT_URL    ? PARAMETER_IN_PATH
                 : writer->mode == TEXT_FORM ? PARAMETER_IN_QUERY
                                             : PARAMETER_IN_HEADER,
                 value);
    writer->pair_is_blank = false;
    writer->value_start = 0;
}

static void write_value(Writer *writer, const Tag *tag, const Value *value) {
    if (tag->filter.kind != FILTER_NONE) {
        write_filtered(writer, &tag->filter, value);
        return;
    }
    if (writer->mode == TEXT_URL || writer->mode == TEXT_FORM) {
        write_encoded(writer, value);
        return;
    }
    String text = value_to_text(writer->rendering->arena, value);
    if (writer->mode == TEXT_JSON && writer->in_quotes)
        json_write_escaped(&writer->out, text, JSON_COMPACT);
    else if (writer->mode == TEXT_JSON &&
             (value->kind == VALUE_NULL || value == writer->rendering->always_string))
        json_write(&writer->out, value, JSON_COMPACT);
    else
        buffer_add(&writer->out, text);
}

static bool condition_holds(const Rendering *rendering, const Tag *tag) {
    for (size_t i = 0; i < tag->keys.count; i++) {
        const Value *value = value_get(rendering->inputs, tag->keys.items[i]);
        if (!value_is_unset(value) && !value_is_text(value, ""))
            return true;
    }
    return false;
}

/* The outline of an iteration's content once its conditionals are settled. */
typedef struct {
    char first, last; /* but for spaces; NUL if there is nothing else */
    bool has_equals;
} Outline;

static void outline_tags(const Rendering *rendering, const Tags *tags, Outline *outline) {
    LIST_EACH (const Tag, tag, tags) {
        if (tag->kind == TAG_CONDITIONAL) {
            if (condition_holds(rendering, tag))
                outline_tags(rendering, &tag->content, outline);
            continue;
        }
        String text = tag->kind == TAG_LITERAL ? string_trim(tag->text) : STRING("{}");
        if (text.length == 0)
            continue;
        if (!outline->first)
            outline->first = text.bytes[0];
        outline->last = text.bytes[text.length - 1];
        Outline inner = {0};
        outline_tags(rendering, &tag->content, &inner);
        outline->has_equals |= inner.has_equals || string_contains(text, STRING("="));
    }
}

static String choose_separator(const Writer *writer, const Tag *tag) {
    if (writer->mode != TEXT_FORM)
        return STRING(",");
    Outline outline = {0};
    outline_tags(writer->rendering, &tag->content, &outline);
    if (outline.first == '&' || outline.last == '&')
        return STRING("");
    return outline.has_equals && writer->pair_is_blank ? STRING("&") : STRING(",");
}

static bool may_continue(Writer *writer) {
    Rendering *rendering = writer->rendering;
    if (!rendering->failed && (++rendering->work > WORK_LIMIT || writer->out.length > SIZE_LIMIT))
        rendering_fail(rendering,
                       "the template expands past the limit of 64 MB or 16 million pieces");
    return !rendering->failed;
}

static void write_iteration(Writer *writer, const Tag *tag) {
    const char *key = tag->keys.items[0];
    const Value *list = value_get(writer->rendering->inputs, key);
    if (!value_is(list, VALUE_ARRAY)) {
        rendering_fail(writer->rendering, "{{#%s}} needs a list, but input \"%s\" is %s", key, key,
                       list ? value_describe(list) : "absent");
        return;
    }
    String separator = choose_separator(writer, tag);
    bool outermost = !writer->element;
    for (size_t i = 0; i < list->count && may_continue(writer); i++) {
        if (outermost) {
            writer->element = list->items[i];
            writer->index = i;
        }
        if (i > 0)
            write_literal(writer, separator);
        write_tags(writer, &tag->content);
    }
    if (outermost)
        writer->element = NULL;
}

static void write_element(Writer *writer, const Tag *tag) {
    String field = tag->text;
    const Value *value = field.length ? value_lookup(writer->element, field) : writer->element;
    if (value) {
        write_value(writer, tag, value);
        return;
    }
    const char *name = string_printable(writer->rendering->arena, field);
    rendering_fail(writer->rendering, "{{.%s}}: element %zu of the list has no field \"%s\"", name,
                   writer->index, name);
}

static void write_input(Writer *writer, const Tag *tag) {
    Rendering *rendering = writer->rendering;
    const Value *value = value_lookup(rendering->inputs, tag->text);
    if (value)
        write_value(writer, tag, value);
    else
        map_put(rendering->arena, &rendering->unresolved, tag->text, NULL);
}

static void write_tags(Writer *writer, const Tags *tags) {
    LIST_EACH (const Tag, tag, tags) {
        if (!may_continue(writer))
            return;
        switch (tag->kind) {
        case TAG_LITERAL:
            write_literal(writer, tag->text);
            break;
        case TAG_INPUT:
            write_input(writer, tag);
            break;
        case TAG_ELEMENT:
            write_element(writer, tag);
            break;
        case TAG_INDEX:
            write_value(writer, tag, value_unsigned(writer->rendering->arena, writer->index));
            break;
        case TAG_CONDITIONAL:
            if (condition_holds(writer->rendering, tag))
                write_tags(writer, &tag->content);
            break;
        case TAG_ITERATION:
            write_iteration(writer, tag);
            break;
        }
    }
}

String text_render(Rendering *rendering, const Text *text, TextMode mode) {
    Writer writer = {rendering, {.arena = rendering->arena}, mode, .pair_is_blank = true};
    buffer_reserve(&writer.out, text->source.length);
    write_tags(&writer, &text->tags);
    may_continue(&writer);
    return buffer_string(&writer.out);
}

bool rendering_finish(Rendering *rendering) {
    NameList names = {0};
    MAP_EACH (entry, &rendering->unresolved)
        LIST_PUSH(rendering->arena, &names, string_printable(rendering->arena, entry->key));
    if (names.count > 0)
        rendering_fail(rendering, "unresolved placeholders: %s",
                       names_join(rendering->arena, &names, ", "));
    return !rendering->failed;
}
