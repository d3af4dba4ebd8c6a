#include "data/json.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "data/json_scan.h"
#include "data/number.h"

enum { INLINE_PENDING = 64 };

typedef struct {
    Arena *arena;
    const Source *source;
    const char *at, *end;
    const char *line_start;
    uint32_t line;
    const char *problem;

    /* The children of the open containers, so that each is stored at its exact size. */
    Member *pending;
    size_t pending_count, pending_capacity;
} Parser;

static const Value *parse_value(Parser *parser, int depth);

static void *fail(Parser *parser, const char *problem) {
    parser->problem = parser->at < parser->end ? problem : "the text ends too soon";
    return NULL;
}

static Location here(const Parser *parser) {
    return (Location){parser->source, parser->line,
                      (uint32_t)(parser->at - parser->line_start) + 1};
}

/* Skips white space and returns the next byte, or NUL at the end. */
static inline char peek(Parser *parser) {
    const char *at = parser->at;
    for (; at < parser->end && (unsigned char)*at <= ' '; at++) {
        if (*at == '\n') {
            parser->line++;
            parser->line_start = at + 1;
        } else if (*at != ' ' && *at != '\t' && *at != '\r') {
            break;
        }
    }
    parser->at = at;
    return (char)(at < parser->end ? *at : '\0');
}

static Value *create(Parser *parser, ValueKind kind) {
    Value *value = arena_alloc_raw(parser->arena, sizeof(Value));
    *value = (Value){.kind = kind, .location = parser->source ? here(parser) : NO_LOCATION};
    return value;
}

/* The unit of the \uXXXX at `at`, or -1. */
static int32_t escaped_unit(const char *at, const char *end) {
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return -1;
    int32_t unit = 0;
    for (int i = 2; i < 6; i++) {
        if (ascii_hex_value(at[i]) < 0)
            return -1;
        unit = unit << 4 | ascii_hex_value(at[i]);
    }
    return unit;
}

static bool parse_escape(Parser *parser, Buffer *out) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter =
        parser->end - parser->at > 1 ? memchr(letters, parser->at[1], sizeof letters - 1) : NULL;
    if (letter) {
        buffer_add_byte(out, meanings[letter - letters]);
        parser->at += 2;
        return true;
    }
    int32_t unit = escaped_unit(parser->at, parser->end);
    if (unit < 0)
        return fail(parser, "a string has an unknown escape");
    parser->at += 6;
    int32_t low = escaped_unit(parser->at, parser->end);
    if ((unit & 0xFC00) == 0xD800 && low >= 0 && (low & 0xFC00) == 0xDC00) {
        unit = 0x10000 + ((unit & 0x3FF) << 10 | (low & 0x3FF));
        parser->at += 6;
    } else if ((unit & 0xF800) == 0xD800) {
        unit = 0xFFFD;
    }
    buffer_add_code_point(out, (uint32_t)unit);
    return true;
}

/* A string without escapes is borrowed from the text. */
static bool parse_string(Parser *parser, String *text) {
    Buffer unescaped = {.arena = parser->arena};
    parser->at++;
    for (;;) {
        const char *start = parser->at;
        parser->at = json_scan_plain(start, parser->end, false);
        *text = (String){start, (size_t)(parser->at - start)};
        if (parser->at == parser->end || (unsigned char)*parser->at < ' ')
            return fail(parser, "a string holds a control character");
        if (*parser->at == '"')
            break;
        buffer_add(&unescaped, *text);
        if (!parse_escape(parser, &unescaped))
            return false;
    }
    parser->at++;
    if (unescaped.bytes) {
        buffer_add(&unescaped, *text);
        *text = buffer_string(&unescaped);
    }
    return true;
}

static void push_pending(Parser *parser, Member member) {
    if (parser->pending_count == parser->pending_capacity) {
        bool is_inline = parser->pending_capacity == INLINE_PENDING;
        parser->pending_capacity *= 2;
        Member *grown =
            realloc(is_inline ? NULL : parser->pending, parser->pending_capacity * sizeof(Member));
        if (!grown)
            out_of_memory();
        if (is_inline)
            memcpy(grown, parser->pending, INLINE_PENDING * sizeof(Member));
        parser->pending = grown;
    }
    parser->pending[parser->pending_count++] = member;
}

static void adopt_pending(Parser *parser, Value *container, size_t first) {
    const Member *children = parser->pending + first;
    container->count = parser->pending_count - first;
    container->capacity = (uint32_t)container->count;
    parser->pending_count = first;
    if (container->kind == VALUE_OBJECT) {
        container->members =
            arena_duplicate(parser->arena, children, container->count * sizeof(Member));
        return;
    }
    container->items = arena_alloc_raw(parser->arena, container->count * sizeof(const Value *));
    for (size_t i = 0; i < container->count; i++)
        container->items[i] = children[i].value;
}

static bool parse_key(Parser *parser, Member *member) {
    if (peek(parser) != '"')
        return fail(parser, "expected a key in double quotes");
    if (parser->source) {
        member->line = parser->line;
        member->column = here(parser).column;
    }
    if (!parse_string(parser, &member->key))
        return false;
    if (peek(parser) != ':')
        return fail(parser, "expected a colon after the key");
    parser->at++;
    return true;
}

/* array = "[" [value {"," value}] "]"    object = "{" [key value {"," key value}] "}" */
static const Value *parse_container(Parser *parser, bool is_object, int depth) {
    if (depth >= NESTING_LIMIT)
        return fail(parser, "it is nested deeper than the limit of 512");
    Value *container = create(parser, is_object ? VALUE_OBJECT : VALUE_ARRAY);
    char closer = is_object ? '}' : ']';
    size_t first = parser->pending_count;
    parser->at++;
    for (bool more = peek(parser) != closer; more; parser->at += more) {
        Member member = {0};
        if (is_object && !parse_key(parser, &member))
            return NULL;
        member.value = parse_value(parser, depth + 1);
        if (!member.value)
            return NULL;
        push_pending(parser, member);
        char next = peek(parser);
        more = next == ',';
        if (!more && next != closer)
            return fail(parser, is_object ? "expected a comma or }" : "expected a comma or ]");
    }
    parser->at++;
    adopt_pending(parser, container, first);
    return container;
}

static const Value *parse_value(Parser *parser, int depth) {
    char first = peek(parser);
    if (first == '{' || first == '[')
        return parse_container(parser, first == '{', depth);
    Value *value = create(parser, VALUE_STRING);
    if (first == '"')
        return parse_string(parser, &value->text) ? value : NULL;

    String rest = {parser->at, (size_t)(parser->end - parser->at)};
    size_t length;
    if (first == 't' || first == 'f' || first == 'n') {
        String word = string_of(first == 't' ? "true" : first == 'f' ? "false" : "null");
        length = string_starts_with(rest, word) ? word.length : 0;
        value->kind = first == 'n' ? VALUE_NULL : VALUE_BOOLEAN;
        value->boolean = first == 't';
    } else {
        length = number_scan(rest);
        value->kind = VALUE_NUMBER;
        value->text = (String){rest.bytes, length};
    }
    parser->at += length;
    return length > 0 ? value : fail(parser, "expected a value");
}

static const Value *parse(Arena *arena, String text, const Source *source, Error *error) {
    Member pending[INLINE_PENDING];
    const char *start = text.bytes ? text.bytes : "";
    Parser parser = {.arena = arena,
                     .source = source,
                     .at = start,
                     .end = start + text.length,
                     .line_start = start,
                     .line = 1,
                     .pending = pending,
                     .pending_capacity = INLINE_PENDING};
    const Value *value = parse_value(&parser, 0);
    peek(&parser);
    if (value && parser.at < parser.end)
        value = fail(&parser, "more text follows the value");
    if (parser.pending != pending)
        free(parser.pending);
    if (!value && error && source) {
        Location location = here(&parser);
        location.column =
            (uint32_t)utf8_length((String){parser.line_start, location.column - 1}) + 1;
        error_set(error, location, "invalid JSON: %s", parser.problem);
    } else if (!value && error) {
        error_fail(error, "invalid JSON at byte %td: %s", parser.at - start, parser.problem);
    }
    return value;
}

const Value *json_parse(Arena *arena, String text, Error *error) {
    return parse(arena, text, NULL, error);
}

const Value *json_parse_source(Arena *arena, const Source *source, Error *error) {
    return parse(arena, source->text, source, error);
}
