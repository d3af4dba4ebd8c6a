/* predicate_tree.h: a compiled predicate, as its parser and evaluator share it. */
#ifndef AAT_LANG_PREDICATE_TREE_H
#define AAT_LANG_PREDICATE_TREE_H

#include "lang/predicate.h"

typedef enum {
    CLAUSE_OR,
    CLAUSE_AND,
    CLAUSE_NOT,
    CLAUSE_COMPARE,
    CLAUSE_IN,
    CLAUSE_LIST,
    CLAUSE_FIELD,
    CLAUSE_LITERAL,
    CLAUSE_EXPANSION,
} ClauseKind;

typedef struct {
    const char *symbol;
    bool if_less, if_equal, if_greater;
} PredicateComparison;

typedef struct Clause {
    ClauseKind kind;
    LIST(const struct Clause *) operands;
    const PredicateComparison *comparison;
    String field;
    const Value *literal;
    size_t expansion; /* an index into the predicate's */
} Clause;

/* A quoted string that holds expressions. */
typedef struct {
    const Expression *expression;
    size_t start, end; /* in the text, quotes included */
    const Value *value;
} Expansion;

struct Predicate {
    String text;
    const Clause *root;
    LIST(Expansion) expansions;
    bool expanded;
    NameList fields, field_roots;
    References references;
};

#endif
