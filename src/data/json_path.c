/* json_path.c: parses a path. json_path_get.c follows one. */
#include "base/utf8.h"
#include "data/json.h"
#include "data/json_path_tree.h"
#include "data/number.h"

/* Multipaths, @dig and @tostr can each multiply what they are given, so a short path could build a
 * vast result. This bounds the product. */
#define GROWTH_LIMIT 4096
#define DIG_GROWTH 32

typedef struct {
    Arena *arena;
    const char *problem;
    int depth;
    size_t growth;
} Parser;

static bool parse_parts(Parser *parser, String text, PathParts *parts);

static bool fail(Parser *parser, const char *problem) {
    parser->problem = problem;
    return false;
}

static bool grow(Parser *parser, size_t factor) {
    parser->growth *= factor > 0 ? factor : 1;
    return parser->growth <= GROWTH_LIMIT ||
           fail(parser, "its multipaths and modifiers multiply the result more than 4096 times");
}

/* The offset of the quote that closes the string opened at `at`, or the text's length. */
static size_t string_end(String text, size_t at) {
    for (at++; at < text.length && text.bytes[at] != '"'; at++)
        at += text.bytes[at] == '\\';
    return at < text.length ? at : text.length;
}

/* The first of `stops` outside quotes and brackets, or the text's length. */
static size_t find_outer(String text, size_t from, const char *stops) {
    size_t depth = 0;
    for (size_t at = from; at < text.length; at++) {
        char byte = text.bytes[at];
        if (depth == 0 && ascii_is_one_of(byte, stops))
            return at;
        if (byte == '\\')
            at++;
        else if (byte == '"')
            at = string_end(text, at);
        else if (ascii_is_one_of(byte, "([{"))
            depth++;
        else if (ascii_is_one_of(byte, ")]}") && depth > 0)
            depth--;
    }
    return text.length;
}

static String unquote(Arena *arena, String text) {
    if (text.length < 2 || text.bytes[0] != '"' || text.bytes[text.length - 1] != '"')
        return text;
    const Value *parsed = json_parse(arena, text, NULL);
    return parsed ? parsed->text : string_slice(text, 1, text.length - 1);
}

static bool parse_right_side(Parser *parser, String text, PathQuery *query) {
    static const char *const tildes[] = {[TILDE_NULL] = "~null",
                                         [TILDE_TRUE] = "~true",
                                         [TILDE_FALSE] = "~false",
                                         [TILDE_ANY] = "~*"};
    if (!string_starts_with(text, STRING("~"))) {
        query->right = unquote(parser->arena, text);
        query->right_is_number = number_is_valid(query->right) || number_is_decimal(query->right);
        return true;
    }
    for (QueryTilde tilde = TILDE_NULL; tilde <= TILDE_ANY; tilde++)
        if (string_is(text, tildes[tilde]))
            query->tilde = tilde;
    query->right = STRING("true");
    return query->tilde != TILDE_NONE ||
           fail(parser, "only null, true, false or * may follow ~ in a query");
}

/* query = [path], [operator, value] */
static bool parse_query(Parser *parser, String text, PathQuery *query) {
    static const struct {
        const char *text;
        QueryOperator comparison;
    } operators[] = {
        {"==", QUERY_EQUAL},         {"!=", QUERY_NOT_EQUAL},        {"!%", QUERY_NOT_LIKE},
        {"<=", QUERY_LESS_OR_EQUAL}, {">=", QUERY_GREATER_OR_EQUAL}, {"=", QUERY_EQUAL},
        {"<", QUERY_LESS},           {">", QUERY_GREATER},           {"%", QUERY_LIKE},
    };
    size_t split = find_outer(text, 0, "!=<>%");
    String left = string_trim(string_slice(text, 0, split));
    if (left.length > 0 && !parse_parts(parser, left, &query->left))
        return false;
    if (split == text.length)
        return true;
    String rest = string_slice(text, split, NOT_FOUND);
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        String written = string_of(operators[i].text);
        if (!string_starts_with(rest, written))
            continue;
        query->comparison = operators[i].comparison;
        return parse_right_side(parser, string_trim(string_slice(rest, written.length, NOT_FOUND)),
                                query);
    }
    return fail(parser, "a query's operator must be ==, !=, <, <=, >, >=, % or !%");
}

/* Each parser of a part takes the rest of the path, and sets `*length` to what it read. */

/* match = "#(", query, ")", ["#"]; square brackets are an older spelling */
static bool parse_match(Parser *parser, String text, PathPart *part, size_t *length) {
    size_t close = find_outer(text, 2, text.bytes[1] == '(' ? ")" : "]");
    if (close == text.length)
        return fail(parser, "a query is not closed");
    bool all = close + 1 < text.length && text.bytes[close + 1] == '#';
    PathQuery *query = ARENA_NEW(parser->arena, PathQuery);
    part->kind = all ? PART_ALL_MATCHES : PART_FIRST_MATCH;
    part->query = query;
    *length = close + 1 + all;
    return parse_query(parser, string_slice(text, 2, close), query);
}

/* selector = [name, ":"], path. Without a name, the path's last key serves. */
static bool parse_selector(Parser *parser, String text, PathSelector *selector) {
    size_t colon = find_outer(text, 0, ":@");
    bool named = colon < text.length && text.bytes[colon] == ':';
    String path = named ? string_trim(string_slice(text, colon + 1, NOT_FOUND)) : text;
    if (!parse_parts(parser, path, &selector->parts))
        return false;
    const PathPart *last = &selector->parts.items[selector->parts.count - 1];
    if (named)
        selector->name = unquote(parser->arena, string_trim(string_slice(text, 0, colon)));
    else
        selector->name = last->kind == PART_KEY ? last->key : STRING("_");
    return true;
}

/* multipath = "[", selectors, "]" | "{", selectors, "}" */
static bool parse_multipath(Parser *parser, String text, PathPart *part, size_t *length) {
    part->kind = text.bytes[0] == '[' ? PART_ARRAY : PART_OBJECT;
    size_t close = find_outer(text, 1, part->kind == PART_ARRAY ? "]" : "}");
    if (close == text.length)
        return fail(parser, "a multipath is not closed");
    *length = close + 1;
    String list = string_trim(string_slice(text, 1, close));
    size_t before = parser->growth, total = 0;
    for (size_t at = 0; at < list.length;) {
        size_t comma = find_outer(list, at, ",");
        PathSelector selector = {0};
        parser->growth = 1;
        if (!parse_selector(parser, string_trim(string_slice(list, at, comma)), &selector))
            return false;
        LIST_PUSH(parser->arena, &part->selectors, selector);
        total += parser->growth;
        at = comma + 1;
    }
    parser->growth = before;
    return grow(parser, total);
}

static String modifier_name(String text) {
    size_t end = 1;
    while (end < text.length && !ascii_is_one_of(text.bytes[end], ".|:"))
        end++;
    return string_slice(text, 1, end);
}

static bool starts_with_modifier(String text) {
    return text.bytes[0] == '@' &&
           (json_path_modifier(modifier_name(text)) || string_is(modifier_name(text), "dig"));
}

/* modifier = "@", name, [":", argument] */
static bool parse_modifier(Parser *parser, String text, PathPart *part, size_t *length) {
    String name = modifier_name(text), argument = {0};
    *length = 1 + name.length;
    if (*length < text.length && text.bytes[*length] == ':') {
        size_t start = *length + 1;
        bool is_json = start < text.length && ascii_is_one_of(text.bytes[start], "{[\"");
        *length = find_outer(text, start, is_json ? ".|" : "|");
        argument = string_slice(text, start, *length);
    }
    if (string_is(name, "dig")) {
        PathSelector selector = {0};
        part->kind = PART_DIG;
        if (!parse_parts(parser, argument, &selector.parts))
            return false;
        LIST_PUSH(parser->arena, &part->selectors, selector);
        return grow(parser, DIG_GROWTH);
    }
    part->kind = PART_MODIFIER;
    part->modifier = json_path_modifier(name);
    part->argument = argument.length > 0 ? json_parse(parser->arena, argument, NULL) : NULL;
    return grow(parser, string_is(name, "tostr") ? 2 : 1);
}

/* literal = "!", JSON. False if what follows is not JSON, which makes it a key. */
static bool parse_literal(Parser *parser, String text, PathPart *part, size_t *length) {
    size_t digits = number_scan(string_slice(text, 1, NOT_FOUND));
    *length = digits > 0 ? 1 + digits : find_outer(text, 1, ".|");
    part->kind = PART_LITERAL;
    part->argument = json_parse(parser->arena, string_slice(text, 1, *length), NULL);
    return part->argument != NULL;
}

static bool parse_key(Parser *parser, String text, PathPart *part, size_t *length) {
    Buffer key = {.arena = parser->arena};
    bool wild = false;
    size_t at = 0;
    for (; at < text.length && !ascii_is_one_of(text.bytes[at], ".|"); at++) {
        wild = wild || ascii_is_one_of(text.bytes[at], "*?");
        if (text.bytes[at] == '\\' && ++at == text.length)
            return fail(parser, "it ends in a backslash");
        buffer_add_byte(&key, text.bytes[at]);
    }
    String written = string_slice(text, 0, at);
    uint64_t index = 0;
    bool is_index = ascii_is_digit(text.bytes[0]) && string_to_uint64(written, &index);
    part->kind = wild ? PART_WILDCARD : string_is(written, "#") ? PART_HASH : PART_KEY;
    part->key = wild ? written : buffer_string(&key);
    part->index = is_index ? (size_t)index : NOT_FOUND;
    *length = at;
    return true;
}

static bool parse_part(Parser *parser, String text, bool first, PathPart *part, size_t *length) {
    if (text.length == 0 || ascii_is_one_of(text.bytes[0], ".|"))
        return fail(parser, "it has an empty part");
    if (string_starts_with(text, STRING("#(")) || string_starts_with(text, STRING("#[")))
        return parse_match(parser, text, part, length);
    if (ascii_is_one_of(text.bytes[0], "[{"))
        return parse_multipath(parser, text, part, length);
    if (starts_with_modifier(text))
        return parse_modifier(parser, text, part, length);
    if (text.bytes[0] == '!' && (first || part->piped) && parse_literal(parser, text, part, length))
        return true;
    return parse_key(parser, text, part, length);
}

/* path = part, {("." | "|"), part} */
static bool parse_parts(Parser *parser, String text, PathParts *parts) {
    int outer_depth = parser->depth;
    bool piped = false;
    for (;;) {
        if (++parser->depth > NESTING_LIMIT)
            return fail(parser, "it is longer or deeper than the limit of 512 parts");
        PathPart part = {.piped = piped, .index = NOT_FOUND};
        size_t length = 0;
        if (!parse_part(parser, text, parts->count == 0, &part, &length))
            return false;
        LIST_PUSH(parser->arena, parts, part);
        if (length == text.length)
            break;
        if (!ascii_is_one_of(text.bytes[length], ".|"))
            return fail(parser, "a dot or a pipe must follow a query or multipath");
        piped = text.bytes[length] == '|';
        text = string_slice(text, length + 1, NOT_FOUND);
    }
    parser->depth = outer_depth;
    return true;
}

/* The length of the `[N]` that `text` starts with, or 0. */
static size_t bracketed_index_length(String text) {
    size_t end = 1;
    if (text.bytes[0] != '[')
        return 0;
    while (end < text.length && ascii_is_digit(text.bytes[end]))
        end++;
    return end > 1 && end < text.length && text.bytes[end] == ']' ? end + 1 : 0;
}

static String rewrite(Arena *arena, String text) {
    if (string_is(text, "$"))
        return STRING("@this");
    if (string_starts_with(text, STRING("$.")))
        text = string_slice(text, 2, NOT_FOUND);
    else if (string_starts_with(text, STRING("$[")))
        text = string_slice(text, 1, NOT_FOUND);
    if (string_find_byte(text, '[', 0) == NOT_FOUND)
        return text;

    Buffer out = {.arena = arena};
    for (size_t at = 0, end; at < text.length; at = end) {
        size_t index_length = bracketed_index_length(string_slice(text, at, NOT_FOUND));
        if (index_length > 0) {
            end = at + index_length;
            if (at > 0 && !ascii_is_one_of(text.bytes[at - 1], ".|"))
                buffer_add_byte(&out, '.');
            buffer_add(&out, string_slice(text, at + 1, end - 1));
            continue;
        }
        end = text.bytes[at] == '"' ? string_end(text, at) + 1 : at + 1 + (text.bytes[at] == '\\');
        buffer_add(&out, string_slice(text, at, end));
    }
    return buffer_string(&out);
}

const JsonPath *json_path_compile(Arena *arena, String text, JsonPathSyntax syntax,
                                  Location location, Error *error) {
    Parser parser = {.arena = arena, .growth = 1};
    JsonPath *path = ARENA_NEW(arena, JsonPath);
    path->text = text;
    if (parse_parts(&parser, syntax == JSON_PATH_REWRITTEN ? rewrite(arena, text) : text,
                    &path->parts))
        return path;
    error_set(error, location, "invalid path %s: %s",
              string_quote(error->arena, utf8_truncate(text, 200)),
              text.length == 0 ? "it is empty" : parser.problem);
    return NULL;
}

String json_path_text(const JsonPath *path) {
    return path->text;
}

JsonPathOutline json_path_outline(Arena *arena, const JsonPath *path) {
    JsonPathOutline outline = {0};
    const PathPart *end = path->parts.items + path->parts.count;
    LIST_EACH (const PathPart, part, &path->parts) {
        JsonPathSegment segment = {SEGMENT_ELEMENT};
        if (part->piped)
            return outline;
        if (part->kind == PART_KEY)
            segment = (JsonPathSegment){SEGMENT_KEY, part->key, part->index != NOT_FOUND};
        else if (part->kind == PART_HASH && (part + 1 == end || part[1].piped))
            segment.kind = SEGMENT_LENGTH;
        else if (part->kind != PART_HASH && !part->query)
            return outline;
        LIST_PUSH(arena, &outline.segments, segment);
    }

    return outline;
}

String json_path_escape(Arena *arena, String key) {
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < key.length; i++) {
        char byte = key.bytes[i];
        if (ascii_is_one_of(byte, ".|*?\\[\"") || (i == 0 && ascii_is_one_of(byte, "#@{!$")))
            buffer_add_byte(&out, '\\');
        buffer_add_byte(&out, byte);
    }
    return buffer_string(&out);
}

String json_pointer_unescape(Arena *arena, String token) {
    if (string_find_byte(token, '~', 0) == NOT_FOUND)
        return token;
    token = string_replace(arena, token, STRING("~1"), STRING("/"));
    return string_replace(arena, token, STRING("~0"), STRING("~"));
}

const char *json_path_extend(Arena *arena, const char *path, String key) {
    return text_format(arena, "%s%s%s", path, *path ? "." : "",
                       string_to_text(arena, json_path_escape(arena, key)));
}
