#include "lang/expression.h"

#include "base/excerpt.h"
#include "lang/term.h"

#define QUOTED_LIMIT 200

/* Some text, then the expression that follows it, if any. */
typedef struct {
    String text;
    const Term *term;
} Piece;

/* Mirrors a value. A part that holds no expression has no node. */
typedef struct ExpressionNode {
    LIST(Piece) pieces;                     /* of a string */
    const struct ExpressionNode **children; /* of a container */
} ExpressionNode;

struct Expression {
    const Value *value;
    const ExpressionNode *root;
    References references;
    bool fresh;
};

/* Where the next `{{` and the `}}` that ends it are. Either may be NOT_FOUND. */
typedef struct {
    size_t open, close;
    String inner; /* trimmed */
} Braces;

static Braces find_braces(String text, size_t from) {
    Braces braces = {string_find(text, STRING("{{"), from), NOT_FOUND};
    if (braces.open == NOT_FOUND)
        return braces;
    braces.close = string_find(text, STRING("}}"), braces.open + 2);
    braces.inner = string_trim(string_slice(text, braces.open + 2, braces.close));
    return braces;
}

bool expression_occurs_in(const Value *value) {
    for (size_t i = 0; i < value_count(value); i++)
        if (expression_occurs_in(value_child(value, i)))
            return true;
    return string_contains(value_as_string(value), STRING("{{"));
}

static void note_term(Arena *arena, Expression *expression, const Term *term, Location location) {
    Reference reference = {REFERENCE_INPUT, term->step, term->name, location};
    expression->fresh |= term->kind == TERM_UUID || term->kind == TERM_RANDOM;
    if (term->kind == TERM_OUTPUT)
        reference.kind = REFERENCE_OUTPUT;
    else if (term->kind == TERM_ENV)
        reference.kind = REFERENCE_ENV;
    else if (term->kind != TERM_INPUT)
        return;
    LIST_PUSH(arena, &expression->references, reference);
}

static const ExpressionNode *compile_string(Arena *arena, Expression *expression,
                                            const Value *string, Error *error) {
    ExpressionNode *node = ARENA_NEW(arena, ExpressionNode);
    String text = string->text;
    for (size_t at = 0; at < text.length;) {
        Braces braces = find_braces(text, at);
        Piece piece = {string_slice(text, at, braces.open)};
        if (braces.close == NOT_FOUND) {
            if (braces.open != NOT_FOUND)
                error_set(error, string->location, "unclosed expression in %s: \"}}\" is missing",
                          string_quote(error->arena, excerpt_of(text, QUOTED_LIMIT)));
            LIST_PUSH(arena, &node->pieces, piece);
            break;
        }
        Term *term = ARENA_NEW(arena, Term);
        const char *problem = term_parse(arena, braces.inner, term);
        if (problem)
            error_set(error, string->location, "invalid expression {{%s}}: %s",
                      string_printable(error->arena, excerpt_of(braces.inner, QUOTED_LIMIT)),
                      problem);
        else
            note_term(arena, expression, term, string->location);
        piece.term = term;
        LIST_PUSH(arena, &node->pieces, piece);
        at = braces.close + 2;
    }
    return node;
}

static const ExpressionNode *compile_node(Arena *arena, Expression *expression, const Value *value,
                                          Error *error) {
    if (string_contains(value_as_string(value), STRING("{{")))
        return compile_string(arena, expression, value, error);
    ExpressionNode *node = NULL;
    for (size_t i = 0; i < value_count(value); i++) {
        const ExpressionNode *child = compile_node(arena, expression, value_child(value, i), error);
        if (child && !node) {
            node = ARENA_NEW(arena, ExpressionNode);
            node->children = ARENA_ARRAY(arena, const ExpressionNode *, value->count);
        }
        if (child)
            node->children[i] = child;
    }
    return node;
}

const Expression *expression_compile(Arena *arena, const Value *value, Error *error) {
    size_t errors = error->error_count;
    Expression *expression = ARENA_NEW(arena, Expression);
    expression->value = value ? value : value_null();
    expression->root = compile_node(arena, expression, expression->value, error);
    return error->error_count == errors ? expression : NULL;
}

static const Value *evaluate_string(Arena *arena, const ExpressionNode *node,
                                    const ExpressionScope *scope, Error *error) {
    Buffer joined = {.arena = arena};
    LIST_EACH (const Piece, piece, &node->pieces) {
        buffer_add(&joined, piece->text);
        if (!piece->term)
            continue;
        size_t first = error->problems.count;
        const Value *result = term_evaluate(arena, piece->term, scope, error);
        if (!result) {
            error_wrap(error, first, NO_LOCATION, "{{%s}}",
                       string_printable(error->arena, piece->term->text));
            return NULL;
        }
        if (node->pieces.count == 1 && piece->text.length == 0)
            return result;
        buffer_add(&joined, value_to_text(arena, result));
    }
    return value_string(arena, buffer_string(&joined));
}

static const Value *evaluate_node(Arena *arena, const ExpressionNode *node, const Value *value,
                                  const ExpressionScope *scope, Error *error) {
    if (!node)
        return value;
    if (!node->children)
        return evaluate_string(arena, node, scope, error);
    Value *copy = value_copy_shallow(arena, value);
    for (size_t i = 0; i < value->count; i++) {
        const Value *child =
            evaluate_node(arena, node->children[i], value_child(value, i), scope, error);
        if (!child)
            return NULL;
        value_set_child(copy, i, child);
    }
    return copy;
}

const Value *expression_evaluate(Arena *arena, const Expression *expression,
                                 const ExpressionScope *scope, Error *error) {
    return evaluate_node(arena, expression->root, expression->value, scope, error);
}

const Value *expression_expand(Arena *arena, const Value *value, const ExpressionScope *scope,
                               Error *error) {
    if (!expression_occurs_in(value))
        return value;
    const Expression *expression = expression_compile(arena, value, error);
    return expression ? expression_evaluate(arena, expression, scope, error) : NULL;
}

bool expression_is_fresh(const Expression *expression) {
    return expression->fresh;
}

const References *expression_references(const Expression *expression) {
    return &expression->references;
}

String expression_rename_in_text(Arena *arena, String text, StepRenamer *rename, void *state) {
    Buffer out = {.arena = arena};
    size_t copied = 0;
    for (Braces braces = find_braces(text, 0); braces.close != NOT_FOUND;
         braces = find_braces(text, braces.close + 2)) {
        Term term;
        if (term_parse(arena, braces.inner, &term) || term.kind != TERM_OUTPUT)
            continue;
        const char *renamed = rename(state, term.step);
        if (!renamed)
            continue;
        size_t start = (size_t)(braces.inner.bytes - text.bytes);
        buffer_add(&out, string_slice(text, copied, start));
        buffer_add_text(&out, renamed);
        copied = start + strlen(term.step);
    }
    buffer_add(&out, string_slice(text, copied, NOT_FOUND));
    return buffer_string(&out);
}

const Value *expression_rename(Arena *arena, const Value *value, StepRenamer *rename, void *state) {
    if (string_contains(value_as_string(value), STRING("{{"))) {
        Value *renamed =
            value_string(arena, expression_rename_in_text(arena, value->text, rename, state));
        renamed->location = value->location;
        return renamed;
    }
    Value *copy = NULL;
    for (size_t i = 0; i < value_count(value); i++) {
        const Value *child = expression_rename(arena, value_child(value, i), rename, state);
        value_replace_child(arena, value, &copy, i, child);
    }
    return copy ? copy : value;
}
