/* When a value fits no branch, guesses which one its author meant and reports that one's faults.
 * Counting each branch's violations would favour the branch that says least, and would take time
 * exponential in the depth of the value; so the guess looks one level down only. */
#include <limits.h>

#include "openapi/schema/validator.h"

enum {
    WRONG_TYPE = INT_MIN,
    MATCHING_TAG = 8,
    WRONG_TAG = -8,
    GOOD_MEMBER = 3,
    BAD_MEMBER = 2,
    STRAY_MEMBER = -1,
    MISSING_MEMBER = -1,
    INNER_BRANCH_BUDGET = 64,
    MEMBERS_WEIGHED = 1000,
};

static int score_member(const Visit *visit, const SchemaView *view, size_t index) {
    const SchemaProperty *property = schema_property(view, visit->value->members[index].key);
    if (!property)
        return view->closed ? STRAY_MEMBER : 0;
    bool is_tag = value_count(schema_view(property->schema)->enumeration) == 1;
    if (visit_child(visit, property->schema, index, true))
        return is_tag ? MATCHING_TAG : GOOD_MEMBER;
    return is_tag ? WRONG_TAG : BAD_MEMBER;
}

static int score_container(const Visit *visit, const SchemaView *view) {
    int score = 0;
    for (size_t i = 0; i < value_count(visit->value) && i < MEMBERS_WEIGHED; i++)
        score += visit->value->kind == VALUE_OBJECT
                     ? score_member(visit, view, i)
                     : visit_child(visit, schema_of_item(view, i), i, true);
    LIST_EACH (const SchemaProperty, property, &view->properties)
        if (property->required && !value_member(visit->value, property->name))
            score += MISSING_MEMBER;
    return score;
}

static int score_branch(const Visit *visit, const Schema *branch, int *budget) {
    const SchemaView *view = schema_view(branch);
    unsigned type = visit->value->kind == VALUE_NUMBER ? SCHEMA_NUMBER | SCHEMA_INTEGER
                                                       : schema_type_of(visit->value);
    if (!(view->types & type))
        return WRONG_TYPE;
    int best = score_container(visit, view);
    for (size_t i = 0; i < view->branches.count && --*budget > 0; i++) {
        int score = score_branch(visit, view->branches.items[i], budget);
        best = score > best ? score : best;
    }
    return best;
}

/* The members of all the branches, if each is an enumeration; else NULL. */
static const Value *joint_enumeration(Arena *arena, const Schemas *branches) {
    Value *members = value_array(arena);
    LIST_EACH (const Schema *, branch, branches) {
        const Value *enumeration = schema_view(*branch)->enumeration;
        if (!enumeration)
            return NULL;
        VALUE_EACH_ITEM (member, enumeration)
            value_push(arena, members, member);
    }
    return members;
}

bool report_closest_branch(const Visit *visit, const Schemas *branches) {
    if (visit_is_quiet(visit))
        return false;
    Validator *validator = visit->validator;
    const Value *members = joint_enumeration(validator->arena, branches);
    if (members)
        return visit_fail(visit, "%s", validator_describe_members(validator->arena, members));

    const Schema *closest = NULL;
    int best = WRONG_TYPE;
    unsigned types = 0;
    LIST_EACH (const Schema *, branch, branches) {
        int budget = INNER_BRANCH_BUDGET;
        int score = score_branch(visit, *branch, &budget);
        types |= schema_view(*branch)->types;
        if (score > best) {
            best = score;
            closest = *branch;
        }
    }
    if (!closest)
        return visit_fail_type(visit, types);
    size_t reported = validator->reported;
    visit_also(visit, closest);
    return validator->reported == reported && visit_fail(visit, "fits none of the alternatives");
}
