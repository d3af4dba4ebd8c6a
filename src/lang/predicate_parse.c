#include "base/excerpt.h"
#include "base/map.h"
#include "data/number.h"
#include "lang/predicate_tree.h"

#define QUOTED_LIMIT 200

typedef struct {
    Arena *arena;
    Predicate *predicate;
    PredicateStrings strings;
    String text;
    size_t at;
    int depth;
    Map fields, field_roots;
    Location location;
    Error *error;
} Parser;

static const Clause *parse_or(Parser *parser);

static const Clause *fail(Parser *parser, const char *problem) {
    Arena *arena = parser->error->arena;
    String rest = string_slice(parser->text, parser->at, NOT_FOUND);
    error_set(parser->error, parser->location, "invalid predicate %s: %s at %s",
              string_quote(arena, excerpt_of(parser->text, QUOTED_LIMIT)), problem,
              rest.length > 0 ? string_quote(arena, excerpt_of(rest, 20)) : "the end");
    return NULL;
}

/* The byte `ahead` of the position, or NUL past the end. */
static char peek(const Parser *parser, size_t ahead) {
    return parser->at + ahead < parser->text.length ? parser->text.bytes[parser->at + ahead] : '\0';
}

static void skip_spaces(Parser *parser) {
    while (ascii_is_space(peek(parser, 0)))
        parser->at++;
}

static bool take(Parser *parser, const char *symbol) {
    skip_spaces(parser);
    if (!string_starts_with(string_slice(parser->text, parser->at, NOT_FOUND), string_of(symbol)))
        return false;
    parser->at += strlen(symbol);
    return true;
}

/* The field or keyword at the position; empty if there is none. */
static String peek_word(Parser *parser) {
    skip_spaces(parser);
    size_t length = 0;
    for (char byte; (byte = peek(parser, length)); length++)
        if (!ascii_is_letter(byte) && byte != '_' &&
            (length == 0 || (!ascii_is_digit(byte) && byte != '.')))
            break;
    return string_slice(parser->text, parser->at, parser->at + length);
}

static Clause *clause_create(Parser *parser, ClauseKind kind) {
    Clause *clause = ARENA_NEW(parser->arena, Clause);
    clause->kind = kind;
    return clause;
}

/* Passes a NULL operand's failure on. */
static Clause *with_operand(Parser *parser, Clause *clause, const Clause *operand) {
    if (!operand)
        return NULL;
    LIST_PUSH(parser->arena, &clause->operands, operand);
    return clause;
}

static const Clause *literal(Parser *parser, const Value *value) {
    Clause *clause = clause_create(parser, CLAUSE_LITERAL);
    clause->literal = value;
    return clause;
}

/* number = ["-"], digits, [".", {digit}] */
static const Clause *parse_number(Parser *parser) {
    size_t start = parser->at++;
    while (ascii_is_digit(peek(parser, 0)))
        parser->at++;
    if (peek(parser, 0) == '.')
        parser->at++;
    while (ascii_is_digit(peek(parser, 0)))
        parser->at++;
    String text = string_slice(parser->text, start, parser->at);
    text.length -= text.bytes[text.length - 1] == '.';
    return literal(parser, value_number(parser->arena, number_normalize(parser->arena, text)));
}

static const Clause *parse_string(Parser *parser) {
    size_t start = parser->at;
    size_t close = string_find_byte(parser->text, peek(parser, 0), start + 1);
    if (close == NOT_FOUND)
        return fail(parser, "a quote is not closed");
    parser->at = close + 1;
    Value *string = value_string(parser->arena, string_slice(parser->text, start + 1, close));
    string->location = parser->location;
    if (parser->strings == PREDICATE_PLAIN || !expression_occurs_in(string))
        return literal(parser, string);

    const Expression *expression = expression_compile(parser->arena, string, parser->error);
    if (!expression)
        return NULL;
    Predicate *predicate = parser->predicate;
    Clause *clause = clause_create(parser, CLAUSE_EXPANSION);
    clause->expansion = predicate->expansions.count;
    LIST_PUSH(parser->arena, &predicate->expansions,
              (Expansion){expression, start, parser->at, string});
    const References *references = expression_references(expression);
    LIST_EACH (const Reference, reference, references)
        LIST_PUSH(parser->arena, &predicate->references, *reference);
    return clause;
}

static void note_name(Parser *parser, Map *seen, NameList *names, String name) {
    if (map_put(parser->arena, seen, name, NULL))
        LIST_PUSH(parser->arena, names, string_to_text(parser->arena, name));
}

static const Clause *parse_word(Parser *parser) {
    String word = peek_word(parser);
    if (word.length == 0 || string_is(word, "in")) {
        bool is_expression = peek(parser, 0) == '{' && peek(parser, 1) == '{';
        return fail(parser, is_expression ? "an expression must be inside quotes"
                                          : "expected a field, number, string or list");
    }
    parser->at += word.length;
    if (string_is(word, "true") || string_is(word, "false"))
        return literal(parser, value_boolean(string_is(word, "true")));
    String root = string_slice(word, 0, string_find_byte(word, '.', 0));
    note_name(parser, &parser->fields, &parser->predicate->fields, word);
    note_name(parser, &parser->field_roots, &parser->predicate->field_roots, root);
    Clause *clause = clause_create(parser, CLAUSE_FIELD);
    clause->field = word;
    return clause;
}

/* list = "[", [or, {",", or}], "]" */
static const Clause *parse_list(Parser *parser) {
    Clause *list = clause_create(parser, CLAUSE_LIST);
    if (take(parser, "]"))
        return list;
    do {
        if (!with_operand(parser, list, parse_or(parser)))
            return NULL;
    } while (take(parser, ","));
    return take(parser, "]") ? list : fail(parser, "expected \",\" or \"]\"");
}

/* primary = "(", or, ")" | list | number | string | "true" | "false" | field */
static const Clause *parse_primary(Parser *parser) {
    if (take(parser, "(")) {
        const Clause *inner = parse_or(parser);
        return !inner || take(parser, ")") ? inner : fail(parser, "expected \")\"");
    }
    if (take(parser, "["))
        return parse_list(parser);
    char first = peek(parser, 0);
    if (first == '"' || first == '\'')
        return parse_string(parser);
    if (ascii_is_digit(first) || (first == '-' && ascii_is_digit(peek(parser, 1))))
        return parse_number(parser);
    return parse_word(parser);
}

static const Clause *nested(Parser *parser, const Clause *(*parse)(Parser *)) {
    if (parser->depth > NESTING_LIMIT)
        return fail(parser, "it is nested past the limit of 512");
    parser->depth++;
    const Clause *clause = parse(parser);
    parser->depth--;
    return clause;
}

/* unary = "!", unary | primary */
static const Clause *parse_unary(Parser *parser) {
    if (!take(parser, "!"))
        return nested(parser, parse_primary);
    return with_operand(parser, clause_create(parser, CLAUSE_NOT), nested(parser, parse_unary));
}

/* member = unary, ["in", primary] */
static const Clause *parse_member(Parser *parser) {
    const Clause *left = parse_unary(parser);
    if (!left || !string_is(peek_word(parser), "in"))
        return left;
    parser->at += strlen("in");
    Clause *clause = with_operand(parser, clause_create(parser, CLAUSE_IN), left);
    return with_operand(parser, clause, nested(parser, parse_primary));
}

/* comparison = member, [operator, member] */
static const Clause *parse_comparison(Parser *parser) {
    static const PredicateComparison comparisons[] = {
        {"==", false, true, false}, {"!=", true, false, true}, {"<=", true, true, false},
        {">=", false, true, true},  {"<", true, false, false}, {">", false, false, true},
    };
    const Clause *left = parse_member(parser);
    for (size_t i = 0; left && i < COUNT_OF(comparisons); i++) {
        if (!take(parser, comparisons[i].symbol))
            continue;
        Clause *clause = with_operand(parser, clause_create(parser, CLAUSE_COMPARE), left);
        clause->comparison = &comparisons[i];
        return with_operand(parser, clause, parse_member(parser));
    }
    return left;
}

/* One clause holds the whole chain, so that a long one costs no depth. */
static const Clause *parse_chain(Parser *parser, ClauseKind kind, const char *symbol,
                                 const Clause *(*parse_operand)(Parser *)) {
    const Clause *first = parse_operand(parser);
    if (!first || !take(parser, symbol))
        return first;
    Clause *chain = with_operand(parser, clause_create(parser, kind), first);
    do {
        if (!with_operand(parser, chain, parse_operand(parser)))
            return NULL;
    } while (take(parser, symbol));
    return chain;
}

/* and = comparison, {"&&", comparison} */
static const Clause *parse_and(Parser *parser) {
    return parse_chain(parser, CLAUSE_AND, "&&", parse_comparison);
}

/* or = and, {"||", and} */
static const Clause *parse_or(Parser *parser) {
    return parse_chain(parser, CLAUSE_OR, "||", parse_and);
}

/* What somebody who left this at the end most likely meant. */
static const char *hint_for_leftover(Parser *parser) {
    String word = peek_word(parser);
    if (string_is_fold(word, "and") || string_is_fold(word, "or"))
        return "join conditions with && and ||";
    if (take(parser, "<") || take(parser, ">") || take(parser, "==") || take(parser, "!="))
        return "comparisons do not chain; join them with &&";
    if (take(parser, "="))
        return "compare with ==";
    return "a predicate has no arithmetic, indexing or functions";
}

const Predicate *predicate_compile(Arena *arena, String text, PredicateStrings strings,
                                   Location location, Error *error) {
    Predicate *predicate = ARENA_NEW(arena, Predicate);
    Parser parser = {arena, predicate, strings, text, .location = location, .error = error};
    predicate->text = text;
    predicate->root = parse_or(&parser);
    if (!predicate->root)
        return NULL;
    skip_spaces(&parser);
    if (parser.at == text.length)
        return predicate;
    fail(&parser, "unexpected text");
    error_hint(error, "%s", hint_for_leftover(&parser));
    return NULL;
}
