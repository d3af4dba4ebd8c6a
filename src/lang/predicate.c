#include "base/excerpt.h"
#include "data/number.h"
#include "lang/predicate_tree.h"

#define SHOWN_LIMIT 60

typedef struct {
    const Predicate *predicate;
    const Value *subject;
    Error *error;
} Test;

static const Value *evaluate(const Test *test, const Clause *clause);

static const char *describe(Arena *arena, const Value *value) {
    switch (value->kind) {
    case VALUE_NULL:
        return "null";
    case VALUE_BOOLEAN:
        return value->boolean ? "the boolean true" : "the boolean false";
    case VALUE_NUMBER:
        return text_format(arena, "the number %s",
                           string_printable(arena, excerpt_of(value->text, SHOWN_LIMIT)));
    case VALUE_STRING:
        return text_format(arena, "the string %s",
                           string_quote(arena, excerpt_of(value->text, SHOWN_LIMIT)));
    case VALUE_ARRAY:
        return "a list";
    case VALUE_OBJECT:
        break;
    }
    return "an object";
}

static const Value *read_field(const Test *test, String field) {
    const Value *value = test->subject;
    String rest = field, key;
    while (value && string_next_piece(&rest, '.', &key))
        value = value_lookup(value, key);
    if (value)
        return value;
    error_fail(test->error, "unknown field %s", string_quote(test->error->arena, field));
    if (string_is(field, "null"))
        error_hint(test->error, "a predicate has no null; use a fieldAbsent assertion");
    return NULL;
}

static const Value *evaluate_boolean(const Test *test, const Clause *clause, const char *role) {
    const Value *value = evaluate(test, clause);
    if (!value || value->kind == VALUE_BOOLEAN)
        return value;
    error_fail(test->error, "%s must be a boolean, not %s", role,
               describe(test->error->arena, value));
    return NULL;
}

static const Value *evaluate_chain(const Test *test, const Clause *clause) {
    bool decisive = clause->kind == CLAUSE_OR;
    for (size_t i = 0; i < clause->operands.count; i++) {
        const Value *value = evaluate_boolean(test, clause->operands.items[i],
                                              decisive ? "each side of ||" : "each side of &&");
        if (!value || value->boolean == decisive)
            return value;
    }
    return value_boolean(!decisive);
}

static bool is_numeric(const Value *value) {
    return value->kind == VALUE_NUMBER || number_is_decimal(value_as_string(value));
}

/* False if the two cannot be compared in that way. */
static bool find_order(const Value *left, const Value *right, bool ordering, int *order) {
    bool alike = left->kind == right->kind;
    if ((alike && left->kind == VALUE_NUMBER) ||
        (ordering && is_numeric(left) && is_numeric(right)))
        *order = number_compare(left->text, right->text);
    else if (alike && left->kind == VALUE_STRING)
        *order = string_compare(left->text, right->text);
    else if (alike && left->kind == VALUE_BOOLEAN && !ordering)
        *order = left->boolean != right->boolean;
    else
        return false;
    return true;
}

static const Value *evaluate_comparison(const Test *test, const Clause *clause) {
    const Value *left = evaluate(test, clause->operands.items[0]);
    const Value *right = left ? evaluate(test, clause->operands.items[1]) : NULL;
    if (!right)
        return NULL;
    const PredicateComparison *comparison = clause->comparison;
    int order = 0;
    if (!find_order(left, right, comparison->if_less != comparison->if_greater, &order)) {
        Arena *arena = test->error->arena;
        error_fail(test->error, "cannot compare %s and %s with %s", describe(arena, left),
                   describe(arena, right), comparison->symbol);
        return NULL;
    }
    if (order == 0)
        return value_boolean(comparison->if_equal);
    return value_boolean(order < 0 ? comparison->if_less : comparison->if_greater);
}

static const Value *evaluate_membership(const Test *test, const Clause *clause) {
    const Value *wanted = evaluate(test, clause->operands.items[0]);
    const Clause *source = clause->operands.items[1];
    bool found = false;
    if (!wanted)
        return NULL;
    if (source->kind == CLAUSE_LIST) {
        for (size_t i = 0; i < source->operands.count; i++) {
            const Value *item = evaluate(test, source->operands.items[i]);
            if (!item)
                return NULL;
            found = found || value_equal(wanted, item);
        }
        return value_boolean(found);
    }
    const Value *list = evaluate(test, source);
    if (!list)
        return NULL;
    if (list->kind != VALUE_ARRAY) {
        error_fail(test->error, "the right side of \"in\" must be a list, not %s",
                   describe(test->error->arena, list));
        return NULL;
    }
    VALUE_EACH_ITEM (item, list)
        found = found || value_equal(wanted, item);
    return value_boolean(found);
}

/* Away from the right of `in`, a list nearly always ends in an error, so the error's arena serves.
 */
static const Value *evaluate_list(const Test *test, const Clause *clause) {
    Value *list = value_array(test->error->arena);
    for (size_t i = 0; i < clause->operands.count; i++) {
        const Value *item = evaluate(test, clause->operands.items[i]);
        if (!item)
            return NULL;
        value_push(test->error->arena, list, item);
    }
    return list;
}

static const Value *evaluate(const Test *test, const Clause *clause) {
    switch (clause->kind) {
    case CLAUSE_OR:
    case CLAUSE_AND:
        return evaluate_chain(test, clause);
    case CLAUSE_NOT: {
        const Value *value = evaluate_boolean(test, clause->operands.items[0], "what follows !");
        return value ? value_boolean(!value->boolean) : NULL;
    }
    case CLAUSE_COMPARE:
        return evaluate_comparison(test, clause);
    case CLAUSE_IN:
        return evaluate_membership(test, clause);
    case CLAUSE_LIST:
        return evaluate_list(test, clause);
    case CLAUSE_FIELD:
        return read_field(test, clause->field);
    case CLAUSE_EXPANSION:
        return test->predicate->expansions.items[clause->expansion].value;
    case CLAUSE_LITERAL:
        break;
    }
    return clause->literal;
}

bool predicate_test(const Predicate *predicate, const Value *subject, bool *holds, Error *error) {
    Test test = {predicate, subject, error};
    const Value *result = evaluate_boolean(&test, predicate->root, "the predicate's result");
    *holds = value_is_true(result);
    return result != NULL;
}

const Predicate *predicate_expand(Arena *arena, const Predicate *predicate,
                                  const ExpressionScope *scope, Error *error) {
    if (predicate->expansions.count == 0 || predicate->expanded)
        return predicate;
    Predicate *copy = arena_duplicate(arena, predicate, sizeof(*predicate));
    copy->expanded = true;
    copy->expansions.items = arena_duplicate(arena, predicate->expansions.items,
                                             predicate->expansions.count * sizeof(Expansion));
    Buffer text = {.arena = arena};
    size_t copied = 0;
    LIST_EACH (Expansion, expansion, &copy->expansions) {
        const Value *value = expression_evaluate(arena, expansion->expression, scope, error);
        if (!value)
            return NULL;
        String shown = value_to_text(arena, value);
        bool keeps_type = value->kind == VALUE_NUMBER || value->kind == VALUE_BOOLEAN;
        expansion->value = keeps_type ? value : value_string(arena, shown);
        buffer_add(&text, string_slice(predicate->text, copied, expansion->start + !keeps_type));
        buffer_add(&text, shown);
        copied = expansion->end - !keeps_type;
    }
    buffer_add(&text, string_slice(predicate->text, copied, NOT_FOUND));
    copy->text = buffer_string(&text);
    return copy;
}

String predicate_text(const Predicate *predicate) {
    return predicate->text;
}

const NameList *predicate_fields(const Predicate *predicate) {
    return &predicate->fields;
}

const NameList *predicate_field_roots(const Predicate *predicate) {
    return &predicate->field_roots;
}

const References *predicate_references(const Predicate *predicate) {
    return &predicate->references;
}
