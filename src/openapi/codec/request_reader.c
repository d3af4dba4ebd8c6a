#include "openapi/codec/request_reader.h"

#include "base/encoding.h"
#include "openapi/codec/text_tree.h"
#include "openapi/document/uri.h"

/* Takes what follows the last slash off `path`. */
static bool take_last_segment(String *path, String *segment) {
    size_t slash = string_find_last_byte(*path, '/');
    if (slash == NOT_FOUND && !path->length)
        return false;
    *segment = string_slice(*path, slash == NOT_FOUND ? 0 : slash + 1, NOT_FOUND);
    *path = string_slice(*path, 0, slash == NOT_FOUND ? 0 : slash);
    return true;
}

static size_t find_last(String text, String part) {
    for (size_t end = text.length + 1; end-- > part.length;)
        if (string_ends_with(string_slice(text, 0, end), part))
            return end - part.length;
    return NOT_FOUND;
}

/* From the right, so that in {name}.{extension} the name keeps its own dots. */
static bool match_segment(Arena *arena, String pattern, String text, TextPairs *found) {
    for (;;) {
        size_t open = string_find_last_byte(pattern, '{');
        size_t close = open == NOT_FOUND ? NOT_FOUND : string_find_byte(pattern, '}', open);
        if (close == NOT_FOUND)
            return string_equal(pattern, text);
        String suffix = string_slice(pattern, close + 1, NOT_FOUND);
        if (!string_ends_with(text, suffix))
            return false;
        text.length -= suffix.length;
        String name = string_slice(pattern, open + 1, close);
        pattern = string_slice(pattern, 0, open);
        size_t previous = string_find_last_byte(pattern, '}');
        String before = string_slice(pattern, previous == NOT_FOUND ? 0 : previous + 1, NOT_FOUND);
        size_t start = previous == NOT_FOUND ? 0 : find_last(text, before);
        /* Nothing tells where one of two neighbouring variables ends. */
        if (previous != NOT_FOUND && !before.length)
            return false;
        if (start == NOT_FOUND || start + before.length > text.length)
            return false;
        start += before.length;
        LIST_PUSH(arena, found, (TextPair){name, string_slice(text, start, NOT_FOUND)});
        text = string_slice(text, 0, start);
    }
}

/* Bounds the search where several parameters of one path hold slashes. */
enum { SPAN_LIMIT = 32 };

/* The most segments that a piece of the path's pattern can stand for. */
static size_t span_of(const RequestReader *reader, String wanted) {
    size_t span = 1;
    for (String name;
         string_cut(wanted, '{', &name, &wanted) && string_cut(wanted, '}', &name, &wanted);) {
        const OpenApiParameter *parameter =
            openapi_parameter(reader->operation, PARAMETER_IN_PATH, name);
        for (const char *at = parameter ? parameter->segments : NULL; at && *at; at++)
            span += *at == '/' ? 1 : at[0] == '*' && at[1] == '*' ? SPAN_LIMIT : 0;
    }
    return span;
}

/* A parameter takes as many segments as it may, and as leave the rest of the pattern a match. */
static bool match_path_end(RequestReader *reader, String pattern, String path, size_t *tries) {
    String wanted, segment, rest = path;
    if (!take_last_segment(&pattern, &wanted))
        return true;
    IndexList starts = {0};
    size_t found = reader->path.count;
    for (size_t span = span_of(reader, wanted); span > 0 && take_last_segment(&rest, &segment);
         span--)
        LIST_PUSH(reader->arena, &starts, (size_t)(segment.bytes - path.bytes));
    for (size_t i = starts.count; i-- > 0 && ++*tries < (size_t)SPAN_LIMIT * SPAN_LIMIT;) {
        size_t start = starts.items[i];
        String text = percent_decode(reader->arena, string_slice(path, start, NOT_FOUND), false);
        if (match_segment(reader->arena, wanted, text, &reader->path) &&
            match_path_end(reader, pattern, string_slice(path, 0, start - (start > 0)), tries))
            return true;
        reader->path.count = found;
    }
    return false;
}

static String without_final_slash(String path) {
    return string_slice(path, 0, path.length - string_ends_with(path, STRING("/")));
}

static bool match_path(RequestReader *reader, String path) {
    String pattern = string_of(reader->operation->path);
    return match_path_end(reader, pattern, path, &(size_t){0}) ||
           match_path_end(reader, without_final_slash(pattern), without_final_slash(path),
                          &(size_t){0});
}

static TextPairs parse_cookies(Arena *arena, const Headers *headers) {
    TextPairs cookies = {0};
    LIST_EACH (const Header, header, headers) {
        if (!string_is_fold(header->name, "Cookie") || !header->value.length)
            continue;
        String rest = header->value;
        for (String piece, name, value; string_next_piece(&rest, ';', &piece);)
            if (string_cut(string_trim(piece), '=', &name, &value))
                LIST_PUSH(arena, &cookies, (TextPair){name, percent_decode(arena, value, false)});
    }
    return cookies;
}

RequestReader request_reader_create(Arena *arena, const OpenApiOperation *operation,
                                    const Request *request) {
    RequestReader reader = {arena, operation, request};
    String path;
    String query = {0};
    String unused;
    if (!string_cut(request->target, '?', &path, &query) || !query.length)
        string_cut(request->base_url, '?', &unused, &query);
    /* The base URL may hold the start of the operation's path. */
    reader.path_matches =
        match_path(&reader, path) || match_path(&reader, uri_path(request_url(arena, request)));
    reader.query = text_pairs_parse(arena, query);
    reader.cookies = parse_cookies(arena, &request->headers);
    return reader;
}

const String *request_reader_segment(const RequestReader *reader, const char *name) {
    LIST_EACH (const TextPair, pair, &reader->path)
        if (string_is(pair->name, name))
            return &pair->value;
    return NULL;
}

/* Drops the `.` of a label, or the `;name=` of a matrix. False if the text lacks it. */
static bool strip_style_marks(Arena *arena, const OpenApiParameter *parameter, String *text) {
    bool is_label = parameter->style == PARAMETER_STYLE_LABEL;
    if (!is_label && parameter->style != PARAMETER_STYLE_MATRIX)
        return true;
    String mark = string_of(is_label ? "." : ";");
    if (!is_label && !(parameter->explode && schema_view(parameter->schema)->type == SCHEMA_OBJECT))
        mark = string_format(arena, ";%s=", parameter->name);
    if (!string_starts_with(*text, mark))
        return false;
    *text = string_slice(*text, mark.length, NOT_FOUND);
    if (!is_label && parameter->explode)
        *text = string_replace(arena, *text, mark, STRING(";"));
    return true;
}

/* To most servers tags[x] is another parameter than the list `tags`, and one that they ignore. */
static bool brackets_belong(const OpenApiParameter *parameter, String brackets) {
    if (brackets.length < 2 || brackets.bytes[0] != '[' ||
        !text_tree_is_structured(parameter->schema))
        return false;
    return brackets.bytes[1] == ']' || ascii_is_digit(brackets.bytes[1]) ||
           parameter->style == PARAMETER_STYLE_DEEP_OBJECT ||
           (schema_view(parameter->schema)->types & SCHEMA_OBJECT);
}

static void gather_named(Arena *arena, const TextPairs *pairs, const OpenApiParameter *parameter,
                         TextTree *tree) {
    String name = string_of(parameter->name);
    LIST_EACH (const TextPair, pair, pairs) {
        if (!string_starts_with(pair->name, name))
            continue;
        String brackets = string_slice(pair->name, name.length, NOT_FOUND);
        if (!brackets.length || brackets_belong(parameter, brackets))
            text_tree_add(arena, tree, brackets, pair->value);
    }
}

/* An exploded object leaves no trace of its own name: its members are the pairs. */
static void gather_members(const RequestReader *reader, const TextPairs *pairs,
                           const OpenApiParameter *parameter, TextTree *tree) {
    const SchemaView *view = schema_view(parameter->schema);
    LIST_EACH (const TextPair, pair, pairs) {
        if ((!view->properties.count || schema_property(view, pair->name)) &&
            !openapi_parameter(reader->operation, parameter->location, pair->name))
            text_tree_add(reader->arena, text_tree_child(reader->arena, tree, pair->name),
                          STRING(""), pair->value);
    }
}

static void gather_pairs(const RequestReader *reader, const OpenApiParameter *parameter,
                         TextTree *tree) {
    const TextPairs *pairs =
        parameter->location == PARAMETER_IN_COOKIE ? &reader->cookies : &reader->query;
    gather_named(reader->arena, pairs, parameter, tree);
    if (pairs->count && !tree->values.count && !tree->children.count && parameter->explode &&
        parameter->style == PARAMETER_STYLE_FORM &&
        schema_view(parameter->schema)->type == SCHEMA_OBJECT)
        gather_members(reader, pairs, parameter, tree);
}

const Value *request_reader_get(const RequestReader *reader, const OpenApiParameter *parameter) {
    Arena *arena = reader->arena;
    TextTree tree = {0};
    String text;
    if (parameter->location == PARAMETER_IN_PATH) {
        const String *segment = request_reader_segment(reader, parameter->name);
        if (!segment)
            return NULL;
        text = *segment;
        if (!strip_style_marks(arena, parameter, &text))
            return value_string(arena, text);
        LIST_PUSH(arena, &tree.values, text);
    } else if (parameter->location != PARAMETER_IN_HEADER) {
        gather_pairs(reader, parameter, &tree);
    } else if (headers_joined(arena, &reader->request->headers, string_of(parameter->name),
                              &text)) {
        LIST_PUSH(arena, &tree.values, string_trim(text));
    }
    if (!tree.values.count && !tree.children.count)
        return NULL;
    return text_tree_read_parameter(arena, &tree, parameter);
}

const Value *openapi_decode_parameter(Arena *arena, const OpenApiOperation *operation,
                                      const OpenApiParameter *parameter, const Request *request) {
    RequestReader reader = request_reader_create(arena, operation, request);
    return request_reader_get(&reader, parameter);
}
