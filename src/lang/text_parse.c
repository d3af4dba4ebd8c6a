#include "base/utf8.h"
#include "lang/template.h"
#include "lang/text.h"

typedef struct {
    Arena *arena;
    Text *text;
    size_t at;
    int depth, iterations;
    const char *what;
    Error *error;
} Parser;

static bool fail(Parser *parser, String inner, const char *problem) {
    return error_set(parser->error, parser->text->location, "%s: {{%s}} %s", parser->what,
                     string_printable(parser->error->arena, utf8_truncate(inner, 100)), problem);
}

bool template_find_tag(String source, size_t from, size_t *open, size_t *close) {
    for (;;) {
        size_t first = string_find(source, STRING("{{"), from);
        *close = first == NOT_FOUND ? NOT_FOUND : string_find(source, STRING("}}"), first + 2);
        if (*close == NOT_FOUND)
            return false;
        *open = *close - 2;
        while (source.bytes[*open] != '{' || source.bytes[*open + 1] != '{')
            (*open)--;
        if (*open + 2 < *close)
            return true;
        from = *close + 2;
    }
}

static bool is_block_key(String key) {
    if (string_ends_with(key, STRING("[]")))
        key.length -= 2;
    for (size_t i = 0; i < key.length; i++) {
        char byte = key.bytes[i];
        if (!ascii_is_alphanumeric(byte) && byte != '_' && byte != '-')
            return false;
    }
    return key.length > 0;
}

static bool parse_tags(Parser *parser, String opening, Tags *tags);

static bool parse_block(Parser *parser, String inner, Tag *tag) {
    bool iterates = inner.bytes[0] == '#';
    tag->kind = iterates ? TAG_ITERATION : TAG_CONDITIONAL;
    tag->text = string_slice(inner, 1, NOT_FOUND);
    String rest = tag->text, key;
    while (string_next_piece(&rest, '|', &key)) {
        if (!is_block_key(key) || (iterates && tag->keys.count > 0))
            return fail(parser, inner,
                        "is not a block: a key has only letters, digits, _ and -, and no spaces");
        LIST_PUSH(parser->arena, &tag->keys, string_to_text(parser->arena, key));
    }
    if (parser->depth == NESTING_LIMIT)
        return fail(parser, inner, "is nested past the limit of 512 blocks");
    parser->text->has_iteration |= iterates;
    parser->text->has_conditional |= !iterates;
    parser->depth++;
    parser->iterations += iterates;
    bool parsed = parse_tags(parser, inner, &tag->content);
    parser->iterations -= iterates;
    parser->depth--;
    return parsed;
}

static bool parse_placeholder(Parser *parser, String inner, Tag *tag) {
    String name = string_trim(inner);
    if (name.length == 0)
        return fail(parser, inner, "names no input");
    if (name.bytes[0] == '?' || name.bytes[0] == '#' || name.bytes[0] == '/')
        return fail(parser, inner, "is not a block: a block's tags contain no spaces");
    Filter filter = filter_take(&name);
    *tag = (Tag){TAG_INPUT, name};
    if (string_is(name, "@index"))
        tag->kind = TAG_INDEX;
    else if (name.bytes[0] == '.')
        *tag = (Tag){TAG_ELEMENT, string_slice(name, 1, NOT_FOUND)};
    tag->filter = filter;
    return tag->kind == TAG_INPUT || parser->iterations > 0 ||
           fail(parser, inner, "means something only inside a {{#list}} block");
}

/* Reads up to the tag that closes the block `opening`, or to the end if that is empty. */
static bool parse_tags(Parser *parser, String opening, Tags *tags) {
    String source = parser->text->source;
    for (;;) {
        size_t open = 0, close = 0;
        bool found = template_find_tag(source, parser->at, &open, &close);
        String literal = string_slice(source, parser->at, found ? open : NOT_FOUND);
        if (literal.length > 0)
            LIST_PUSH(parser->arena, tags, (Tag){TAG_LITERAL, literal});
        if (!found)
            return opening.length == 0 || fail(parser, opening, "is an unclosed block");
        String inner = string_slice(source, open + 2, close);
        parser->at = close + 2;
        if (inner.bytes[0] == '/') {
            if (opening.length == 0)
                return fail(parser, inner, "closes no block");
            if (string_equal(string_slice(inner, 1, NOT_FOUND),
                             string_slice(opening, 1, NOT_FOUND)))
                return true;
            fail(parser, opening, "is an unclosed block");
            return error_hint(parser->error, "{{%s}} comes first, and its key differs",
                              string_printable(parser->error->arena, utf8_truncate(inner, 100)));
        }
        Tag tag = {0};
        bool is_block = inner.bytes[0] == '?' || inner.bytes[0] == '#';
        if (!(is_block ? parse_block(parser, inner, &tag) : parse_placeholder(parser, inner, &tag)))
            return false;
        LIST_PUSH(parser->arena, tags, tag);
    }
}

const Text *text_compile(Arena *arena, const Value *scalar, const char *what, Error *error) {
    if (scalar->kind == VALUE_ARRAY || scalar->kind == VALUE_OBJECT) {
        error_set(error, scalar->location, "%s must be text, not %s", what, value_describe(scalar));
        error_hint(error, "quote text that starts with { or [, or write it as a | block");
        return NULL;
    }
    Text *text = ARENA_NEW(arena, Text);
    text->source = scalar->kind == VALUE_NULL ? STRING("") : value_spelling(scalar);
    text->location = scalar->location;
    Parser parser = {arena, text, .what = what, .error = error};
    return parse_tags(&parser, STRING(""), &text->tags) ? text : NULL;
}

const Tag *text_sole_input(const Text *text) {
    return text->tags.count == 1 && text->tags.items[0].kind == TAG_INPUT ? text->tags.items : NULL;
}
