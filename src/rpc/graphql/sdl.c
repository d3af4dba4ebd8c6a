/* The schema definition language, read into the form that introspection gives. After the first
 * error every token is the end, so each loop stops without checking for it. */
#include "base/map.h"
#include "names/words.h"
#include "rpc/document.h"
#include "rpc/graphql/graphql.h"

enum { DEPTH_LIMIT = 15 };

typedef enum { TOKEN_END, TOKEN_NAME, TOKEN_STRING, TOKEN_NUMBER, TOKEN_MARK } TokenKind;

typedef struct {
    Arena *arena;
    const Source *source;
    Error *error;
    bool has_failed;
    size_t at, line_start;
    uint32_t line;
    TokenKind kind;
    String token; /* of a string, what is between its quotes */
    Location location;
    Map types;
    Value *schema;
} Parser;

static void fail(Parser *parser, const char *problem) {
    if (!parser->has_failed)
        error_set(parser->error, parser->location, "%s", problem);
    parser->has_failed = true;
    parser->kind = TOKEN_END;
}

static void expected(Parser *parser, const char *what) {
    Arena *arena = parser->arena;
    fail(parser, text_format(arena, "expected %s, not %s", what,
                             parser->kind == TOKEN_END      ? "the end of the file"
                             : parser->kind == TOKEN_STRING ? "a string"
                                                            : string_quote(arena, parser->token)));
}

static String rest_of(const Parser *parser) {
    return string_slice(parser->source->text, parser->at, NOT_FOUND);
}

static void step(Parser *parser) {
    if (parser->source->text.bytes[parser->at++] != '\n')
        return;
    parser->line++;
    parser->line_start = parser->at;
}

static void skip_ignored(Parser *parser) {
    for (bool in_comment = false; rest_of(parser).length > 0; step(parser)) {
        char c = rest_of(parser).bytes[0];
        in_comment = c == '#' || (in_comment && c != '\n' && c != '\r');
        if (!in_comment && !ascii_is_space(c) && c != ',')
            return;
    }
}

/* Escapes stay as they are written: a string is only ever a description or a default. */
static void scan_string(Parser *parser) {
    bool is_block = string_starts_with(rest_of(parser), STRING("\"\"\""));
    String quote = is_block ? STRING("\"\"\"") : STRING("\"");
    size_t start = parser->at += quote.length;
    for (String rest; !string_starts_with(rest = rest_of(parser), quote); step(parser)) {
        if (rest.length == 0 || (!is_block && rest.bytes[0] == '\n')) {
            fail(parser, "this string has no end");
            return;
        }
        if (is_block ? string_starts_with(rest, STRING("\\\"\"\""))
                     : rest.length > 1 && rest.bytes[0] == '\\' && rest.bytes[1] != '\n')
            parser->at += quote.length;
    }
    parser->kind = TOKEN_STRING;
    parser->token = string_slice(parser->source->text, start, parser->at);
    parser->at += quote.length;
}

static bool is_word_byte(char c, bool in_number) {
    return ascii_is_alphanumeric(c) || c == '_' ||
           (in_number && (c == '.' || c == '+' || c == '-'));
}

static void advance(Parser *parser) {
    parser->kind = TOKEN_END;
    if (parser->has_failed)
        return;
    skip_ignored(parser);
    parser->location = (Location){.source = parser->source,
                                  .line = parser->line,
                                  .column = (uint32_t)(parser->at - parser->line_start + 1)};
    String rest = rest_of(parser);
    if (rest.length == 0)
        return;
    if (rest.bytes[0] == '"') {
        scan_string(parser);
        return;
    }
    bool is_number = ascii_is_digit(rest.bytes[0]) || rest.bytes[0] == '-';
    size_t length = 0;
    while (length < rest.length && is_word_byte(rest.bytes[length], is_number))
        length++;
    parser->kind = length == 0 ? TOKEN_MARK : is_number ? TOKEN_NUMBER : TOKEN_NAME;
    parser->token = string_slice(rest, 0, length > 0 ? length : 1);
    parser->at += parser->token.length;
}

static bool accept(Parser *parser, const char *text) {
    if ((parser->kind != TOKEN_NAME && parser->kind != TOKEN_MARK) ||
        !string_is(parser->token, text))
        return false;
    advance(parser);
    return true;
}

static void require(Parser *parser, const char *text) {
    if (!accept(parser, text))
        expected(parser, text_quote(parser->arena, text));
}

/* Whether a list goes on; takes its closing mark if not. */
static bool goes_on(Parser *parser, const char *closing) {
    if (parser->kind != TOKEN_END)
        return !accept(parser, closing);
    require(parser, closing);
    return false;
}

/* An object with that `name`. */
static Value *parse_name(Parser *parser) {
    if (parser->kind != TOKEN_NAME)
        expected(parser, "a name");
    Value *name = value_string(parser->arena, parser->token);
    name->location = parser->location;
    advance(parser);
    return object_with(parser->arena, "name", name);
}

static String parse_description(Parser *parser) {
    String text = parser->token;
    if (parser->kind != TOKEN_STRING)
        return STRING("");
    advance(parser);
    return string_trim(text);
}

static void check_depth(Parser *parser, size_t depth) {
    if (depth > DEPTH_LIMIT)
        fail(parser,
             text_format(parser->arena, "nested deeper than the limit of %d levels", DEPTH_LIMIT));
}

/* value: name | number | string | "[" value* "]" | "{" (name ":" value)* "}" */
static void skip_value(Parser *parser, size_t depth) {
    check_depth(parser, depth);
    if (accept(parser, "[")) {
        while (goes_on(parser, "]"))
            skip_value(parser, depth + 1);
    } else if (accept(parser, "{")) {
        while (goes_on(parser, "}")) {
            parse_name(parser);
            require(parser, ":");
            skip_value(parser, depth + 1);
        }
    } else if (parser->kind == TOKEN_END || parser->kind == TOKEN_MARK) {
        expected(parser, "a value");
    } else {
        advance(parser);
    }
}

/* directives: ("@" name ["(" (name ":" value)* ")"])* */
static void skip_directives(Parser *parser) {
    while (accept(parser, "@")) {
        parse_name(parser);
        for (bool has_list = accept(parser, "("); has_list && goes_on(parser, ")");) {
            parse_name(parser);
            require(parser, ":");
            skip_value(parser, 0);
        }
    }
}

static Value *wrap(Parser *parser, const char *kind, const Value *inner) {
    Value *type = object_with(parser->arena, "kind", value_text(parser->arena, kind));
    value_add(parser->arena, type, "ofType", inner);
    return type;
}

/* type: (name | "[" type "]") ["!"] */
static Value *parse_type(Parser *parser, size_t depth) {
    check_depth(parser, depth);
    bool is_list = accept(parser, "[");
    Value *type =
        is_list ? wrap(parser, "LIST", parse_type(parser, depth + 2)) : parse_name(parser);
    if (is_list)
        require(parser, "]");
    return accept(parser, "!") ? wrap(parser, "NON_NULL", type) : type;
}

/* field: [description] name ["(" field* ")"] ":" type ["=" value] directives */
static Value *parse_field(Parser *parser, bool may_have_arguments) {
    Arena *arena = parser->arena;
    String description = parse_description(parser);
    Value *field = parse_name(parser), *arguments = value_array(arena);
    value_add_string(arena, field, "description", description);
    if (may_have_arguments && accept(parser, "("))
        while (goes_on(parser, ")"))
            value_push(arena, arguments, parse_field(parser, false));
    value_add(arena, field, "args", arguments);
    require(parser, ":");
    value_add(arena, field, "type", parse_type(parser, 0));
    if (!may_have_arguments && accept(parser, "=")) {
        value_add_flag(arena, field, "defaultValue", true);
        skip_value(parser, 0);
    }
    skip_directives(parser);
    return field;
}

/* enum value: [description] name directives */
static Value *parse_enum_value(Parser *parser) {
    parse_description(parser);
    Value *member = parse_name(parser);
    skip_directives(parser);
    return member;
}

/* names: [separator] name (separator name)* */
static void parse_names(Parser *parser, const char *separator, Value *list) {
    accept(parser, separator);
    do
        value_push(parser->arena, list, parse_name(parser));
    while (accept(parser, separator));
}

/* An extension adds to the same list as the definition, whichever comes first. */
static Value *members_of(Parser *parser, Value *named, const char *kind, const char *key) {
    Arena *arena = parser->arena;
    String name = value_get(named, "name")->text;
    if (!map_get(&parser->types, name)) {
        value_add_text(arena, named, "kind", kind);
        value_add(arena, named, key, value_array(arena));
        map_put(arena, &parser->types, name, named);
    }
    const Value *type = map_get(&parser->types, name);
    if (value_is_text(value_get(type, "kind"), kind))
        return (Value *)value_get(type, key);
    parser->location = value_get(named, "name")->location;
    fail(parser,
         text_format(arena, "%s is already a type of another kind", string_quote(arena, name)));
    return value_array(arena);
}

/* type definition: name ["implements" names] directives ["=" names | "{" member* "}"] */
static void parse_type_definition(Parser *parser, const char *kind, const char *key) {
    Value *members = members_of(parser, parse_name(parser), kind, key);
    if (accept(parser, "implements"))
        parse_names(parser, "&", value_array(parser->arena));
    skip_directives(parser);
    if (text_equal(kind, "UNION") && accept(parser, "="))
        parse_names(parser, "|", members);
    else if (!words_use(kind, "UNION SCALAR") && accept(parser, "{"))
        while (goes_on(parser, "}"))
            value_push(parser->arena, members,
                       text_equal(kind, "ENUM") ? parse_enum_value(parser)
                                                : parse_field(parser, text_equal(key, "fields")));
}

/* schema: directives ["{" (name ":" name)* "}"] */
static void parse_roots(Parser *parser) {
    Arena *arena = parser->arena;
    skip_directives(parser);
    for (bool has_list = accept(parser, "{"); has_list && goes_on(parser, "}");) {
        String root = value_get(parse_name(parser), "name")->text;
        require(parser, ":");
        value_set(arena, parser->schema, string_concat(arena, root, STRING("Type")),
                  parse_name(parser));
    }
}

/* directive definition: "@" name ["(" field* ")"] ["repeatable"] "on" names */
static void skip_directive_definition(Parser *parser) {
    require(parser, "@");
    parse_name(parser);
    for (bool has_list = accept(parser, "("); has_list && goes_on(parser, ")");)
        parse_field(parser, false);
    accept(parser, "repeatable");
    require(parser, "on");
    parse_names(parser, "|", value_array(parser->arena));
}

static void parse_definition(Parser *parser) {
    static const struct {
        const char *keyword, *kind, *key;
    } kinds[] = {{"type", "OBJECT", "fields"},
                 {"interface", "INTERFACE", "fields"},
                 {"input", "INPUT_OBJECT", "inputFields"},
                 {"enum", "ENUM", "enumValues"},
                 {"union", "UNION", "possibleTypes"},
                 {"scalar", "SCALAR", "fields"}};
    parse_description(parser);
    accept(parser, "extend");
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (accept(parser, kinds[i].keyword)) {
            parse_type_definition(parser, kinds[i].kind, kinds[i].key);
            return;
        }
    }
    if (accept(parser, "schema"))
        parse_roots(parser);
    else if (accept(parser, "directive"))
        skip_directive_definition(parser);
    else
        expected(parser, "a definition such as \"type\"");
}

static Value *named(Arena *arena, const char *name) {
    return object_with(arena, "name", value_text(arena, name));
}

const Value *graphql_parse_sdl(Arena *arena, const Source *source, Error *error) {
    static const char *const scalars[] = {"Int", "Float", "String", "Boolean", "ID"};
    Parser parser = {
        .arena = arena, .source = source, .error = error, .line = 1, .schema = value_object(arena)};
    if (string_starts_with(source->text, STRING("\xEF\xBB\xBF")))
        parser.at = parser.line_start = 3;
    for (size_t i = 0; i < COUNT_OF(scalars); i++)
        members_of(&parser, named(arena, scalars[i]), "SCALAR", "fields");
    for (advance(&parser); parser.kind != TOKEN_END;)
        parse_definition(&parser);
    if (parser.schema->count == 0) {
        value_add(arena, parser.schema, "queryType", named(arena, "Query"));
        value_add(arena, parser.schema, "mutationType", named(arena, "Mutation"));
        value_add(arena, parser.schema, "subscriptionType", named(arena, "Subscription"));
    }
    Value *types = value_array(arena);
    MAP_EACH (entry, &parser.types)
        value_push(arena, types, entry->value);
    value_add(arena, parser.schema, "types", types);
    return parser.has_failed ? NULL : parser.schema;
}
