/* Reads the path parameters whose values hold slashes. OpenAPI has no word for those, so documents
 * borrow their router's: {name=**}, {path*}, {+path}, {key+}, {path:.*}; or give a pattern. */
#include "names/words.h"
#include "openapi/model/state.h"

/* The name inside a pair of braces. Sets `*segments` to the form that its marks give, or NULL. */
static String take_marks(Arena *arena, String written, const char **segments) {
    String name = written, form;
    *segments = NULL;
    if (string_cut(written, '=', &name, &form)) {
        *segments = string_is(form, "*") ? NULL : string_to_text(arena, form);
        return name;
    }
    if (string_cut(written, ':', &name, &form) && word_is_one_of(form, ".* .+ .*? .+? path *")) {
        *segments = "**";
        return name;
    }
    name = written;
    while (name.length > 1 && strchr("*+", name.bytes[0]))
        name = string_slice(name, 1, NOT_FOUND);
    while (name.length > 1 && strchr("*+.", name.bytes[name.length - 1]))
        name.length--;
    *segments = name.length < written.length ? "**" : NULL;
    return name;
}

String path_variable_name(Arena *arena, String written) {
    return take_marks(arena, written, &(const char *){NULL});
}

const char *path_without_marks(Arena *arena, String path) {
    Buffer out = {.arena = arena};
    for (String before, inside, name;
         string_cut(path, '{', &before, &inside) && string_contains(inside, STRING("}"));) {
        string_cut(inside, '}', &name, &path);
        buffer_add(&out, before);
        buffer_format(&out, "{%s}", string_to_text(arena, path_variable_name(arena, name)));
    }
    buffer_add(&out, path);
    return buffer_text(&out);
}

/* The form of the values that a pattern such as ^racks/[^/]+$ matches. NULL if it has no slash of
 * its own, or has a colon too: a URL or a URN in a path is one segment, with its slashes encoded.
 */
static const char *form_of_pattern(Arena *arena, String pattern) {
    pattern = string_replace(arena, pattern, STRING("\\/"), STRING("/"));
    pattern = string_slice(pattern, string_starts_with(pattern, STRING("^")),
                           pattern.length - string_ends_with(pattern, STRING("$")));
    NameList form = {0};
    bool in_class = false, is_loose = false;
    int depth = 0;
    for (size_t at = 0, start = 0; at <= pattern.length; at++) {
        char byte = (char)(at < pattern.length ? pattern.bytes[at] : '/');
        if (byte == '\\' && at + 1 < pattern.length) {
            at++;
        } else if (in_class || byte == '[') {
            in_class = byte != ']';
        } else if (byte == ':' && (at == 0 || pattern.bytes[at - 1] != '?')) {
            return NULL;
        } else if (byte == '/') {
            String piece = string_slice(pattern, start, at);
            bool is_rest = string_is(piece, ".*") || string_is(piece, ".+");
            LIST_PUSH(arena, &form,
                      string_is_word(piece, "-_") ? string_to_text(arena, piece)
                      : is_rest                   ? "**"
                                                  : "*");
            is_loose |= depth > 0;
            start = at + 1;
        } else {
            depth += (byte == '(') - (byte == ')');
            is_loose |= byte == '|' && depth == 0;
        }
    }
    return form.count < 2 ? NULL : is_loose ? "**" : names_join(arena, &form, "/");
}

static String pattern_of_form(Arena *arena, const char *form) {
    Buffer out = {.arena = arena};
    for (String rest = string_of(form), piece; string_next_piece(&rest, '/', &piece);) {
        buffer_add_byte(&out, out.length > 0 ? '/' : '^');
        buffer_add(&out, string_is_word(piece, "-_") ? piece
                         : string_is(piece, "**")    ? STRING(".+")
                                                     : STRING("[^/]+"));
    }
    buffer_add_byte(&out, '$');
    return buffer_string(&out);
}

void builder_read_segments(OperationBuilder *builder, OpenApiParameter *parameter,
                           const Value *written) {
    Arena *arena = builder->arena;
    const char *marked = NULL, *segments;
    for (String rest = string_of(builder->operation->entry->path), name;
         string_cut(rest, '{', &name, &rest) && string_cut(rest, '}', &name, &rest);)
        if (string_is(take_marks(arena, name, &segments), parameter->name))
            marked = segments;
    const SchemaView *view = schema_view(parameter->schema);
    const char *implied =
        view->patterns.count > 0 ? form_of_pattern(arena, view->patterns.items[0].text) : NULL;
    bool is_flagged = string_is(view->format, "path") ||
                      value_is_true(value_get(written, "allowReserved")) ||
                      value_is_true(value_get(written, "x-multi-segment")) ||
                      value_is_true(value_get(written, "x-ms-skip-url-encoding"));
    bool has_form = marked && !text_equal(marked, "**");
    parameter->segments = has_form               ? marked
                          : implied              ? implied
                          : marked || is_flagged ? "**"
                                                 : NULL;
    if (!has_form || view->patterns.count > 0)
        return;
    Schema *formed = schema_store_blank(builder->store);
    formed->types = SCHEMA_STRING;
    formed->pattern.text = pattern_of_form(arena, marked);
    formed->pattern.regex = regex_compile(arena, formed->pattern.text, REGEX_ECMA, NO_LOCATION,
                                          &(Error){.arena = arena});
    const Schema *both[] = {formed, parameter->schema};
    parameter->schema =
        schema_store_merge(builder->store, &(Schemas){.items = both, .count = both[1] ? 2 : 1});
}

bool openapi_keeps_route(const OpenApiParameter *parameter, String value) {
    if (value.length == 0 || !segments_are_plain(value))
        return false;
    String form = string_of(parameter->segments ? parameter->segments : "*"), wanted, segment;
    while (string_next_piece(&form, '/', &wanted)) {
        if (!string_next_piece(&value, '/', &segment) ||
            (string_is_word(wanted, "-_") && !string_equal(wanted, segment)))
            return false;
        if (string_is(wanted, "**"))
            return true;
    }
    return !string_next_piece(&value, '/', &segment);
}
