#include "lang/filter.h"

#include "base/encoding.h"
#include "data/xml.h"

static Filter filter_named(String name) {
    static const char *const words[] = {
        [FILTER_SEGMENTS] = "segments", [FILTER_XML] = "xml", [FILTER_STEM] = "stem"};
    for (size_t kind = 0; kind < COUNT_OF(words); kind++)
        if (words[kind] && string_is(name, words[kind]))
            return (Filter){.kind = (FilterKind)kind};
    if (string_starts_with(name, STRING("file."))) {
        const FileType *type = file_type_of_extension(string_slice(name, 5, NOT_FOUND));
        return (Filter){.kind = type ? FILTER_FILE : FILTER_NONE, .file = type};
    }
    bool explode = string_ends_with(name, STRING("*"));
    name.length -= explode;
    for (ParameterStyle style = 0; style <= PARAMETER_STYLE_JSON; style++)
        if (string_is_fold(name, parameter_style_name(style)))
            return (Filter){.kind = FILTER_STYLE, .style = style, .explode = explode};
    return (Filter){0};
}

Filter filter_take(String *placeholder) {
    size_t bar = string_find_last_byte(*placeholder, '|');
    if (bar == NOT_FOUND || bar == 0)
        return (Filter){0};
    Filter filter = filter_named(string_trim(string_slice(*placeholder, bar + 1, NOT_FOUND)));
    if (filter.kind != FILTER_NONE)
        *placeholder = string_trim(string_slice(*placeholder, 0, bar));
    return filter;
}

/* The template writes what would lead a scalar, so that it reads like the request and the layout
 * can name the field. An object has no use for that lead, and a list may need it several times. */
static void write_styled(Buffer *out, const Filter *filter, ParameterLocation place,
                         const Value *value) {
    Styling styling = {.location = place, .style = filter->style, .explode = filter->explode};
    String before = buffer_string(out);
    bool is_matrix = filter->style == PARAMETER_STYLE_MATRIX;
    bool is_cookie = place == PARAMETER_IN_HEADER && filter->style >= PARAMETER_STYLE_FORM &&
                     filter->style != PARAMETER_STYLE_JSON;
    if (string_ends_with(before, STRING("=")) &&
        (is_matrix || is_cookie || place == PARAMETER_IN_QUERY)) {
        size_t start = before.length;
        while (start > 0 && !strchr("/?&; \n", before.bytes[start - 1]))
            start--;
        String key = string_copy(out->arena, string_slice(before, start, before.length - 1));
        styling.name = percent_decode(out->arena, key, true);
        styling.location = is_cookie ? PARAMETER_IN_COOKIE : place;
        out->length = start - (is_matrix && start > 0 && before.bytes[start - 1] == ';');
    } else if (place == PARAMETER_IN_QUERY) {
        /* Without a key the value is only a part of a pair, and must not start another. */
        styling.location = PARAMETER_IN_HEADER;
        percent_encode(out, style_write(out->arena, styling, value), PERCENT_QUERY);
        return;
    } else if (filter->style == PARAMETER_STYLE_LABEL) {
        out->length -= string_ends_with(before, STRING("."));
    }
    buffer_add(out, style_write(out->arena, styling, value));
}

/* A value that would leave its route goes as one segment, as it does without the filter. */
static void write_segments(Buffer *out, String text, PercentStyle style) {
    if (!segments_are_plain(text) || text.length == 0) {
        percent_encode(out, text, style);
        return;
    }
    for (String rest = text, segment; string_next_piece(&rest, '/', &segment);) {
        buffer_add_text(out, segment.bytes != text.bytes ? "/" : "");
        percent_encode(out, segment, style);
    }
}

/* A list straight after a start tag repeats that element. */
static void write_xml(Buffer *out, const Value *value) {
    Arena *arena = out->arena;
    String before = buffer_string(out), name, rest;
    String tag =
        string_copy(arena, string_slice(before, string_find_last_byte(before, '<'), NOT_FOUND));
    string_cut(string_slice(tag, 1, tag.length - 1), ' ', &name, &rest);
    bool repeats = value_is(value, VALUE_ARRAY) && string_ends_with(tag, STRING(">"));
    for (size_t i = 0; i < (repeats ? value->count : 1); i++) {
        if (i > 0)
            buffer_format(out, "</%s>%s", string_to_text(arena, name), tag.bytes);
        XmlElement element = {0};
        xml_fill(arena, &element, repeats ? value->items[i] : value);
        xml_write_content(out, &element);
    }
}

void filter_write(Buffer *out, const Filter *filter, ParameterLocation place, const Value *value) {
    Buffer plain = {.arena = out->arena};
    Buffer *target = place == PARAMETER_IN_HEADER ? out : &plain;
    PercentStyle style = place == PARAMETER_IN_PATH ? PERCENT_PATH : PERCENT_QUERY;
    String text = value_to_text(out->arena, value);
    if (filter->kind == FILTER_STYLE)
        write_styled(out, filter, place, value);
    else if (filter->kind == FILTER_SEGMENTS && place == PARAMETER_IN_PATH)
        write_segments(out, text, style);
    else if (filter->kind == FILTER_XML)
        write_xml(target, value);
    else if (filter->kind == FILTER_FILE)
        buffer_add(target, sample_file(out->arena, filter->file, text));
    else
        buffer_add(target, filter->kind == FILTER_STEM ? sample_file_stem(out->arena, text) : text);
    percent_encode(out, buffer_string(&plain), style);
}
