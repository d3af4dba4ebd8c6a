#include "openapi/schema/view_types.h"

/* Branches are looked into without making their views, and only so far. */
enum { LOOK_BUDGET = 400 };

static unsigned types_of_members(const Value *members) {
    unsigned types = members ? 0 : SCHEMA_ANY_TYPE;
    VALUE_EACH_ITEM (member, members)
        types |= schema_type_of(member);
    return types;
}

static unsigned own_types(const Schema *schema) {
    unsigned types = schema->types & types_of_members(schema->enumeration);
    return schema->constant ? types & schema_type_of(schema->constant) : types;
}

bool view_is_null_branch(const Schema *branch) {
    unsigned types = own_types(branch);
    return types == SCHEMA_NULL || (types == 0 && branch->nullable);
}

const Schema *view_sole_branch(const Schemas *branches) {
    const Schema *sole = NULL;
    LIST_EACH (const Schema *, branch, branches) {
        if (view_is_null_branch(*branch))
            continue;
        if (sole)
            return NULL;
        sole = *branch;
    }
    return sole;
}

static unsigned possible_types(const Schema *schema, int *budget);

static unsigned types_of_branches(const Schemas *branches, int *budget) {
    unsigned types = branches->count ? 0 : SCHEMA_ANY_TYPE;
    LIST_EACH (const Schema *, branch, branches)
        types |= possible_types(*branch, budget);
    return types;
}

static unsigned possible_types(const Schema *schema, int *budget) {
    if (!schema)
        return SCHEMA_ANY_TYPE;
    unsigned types = own_types(schema);
    if (!schema->combines || --*budget < 0)
        return types;
    types &= possible_types(schema->reference, budget);
    LIST_EACH (const Schema *, part, &schema->all_of)
        types &= possible_types(*part, budget);
    types &= types_of_branches(&schema->one_of, budget);
    return types & types_of_branches(&schema->any_of, budget);
}

/* The types that a schema's own keywords are about; 0 if they give no hint. */
static unsigned own_hint(const Schema *schema) {
    if (schema_describes_object(schema))
        return SCHEMA_OBJECT;
    if (schema_describes_array(schema))
        return SCHEMA_ARRAY;
    if (schema->minimum || schema->maximum || schema->exclusive_minimum ||
        schema->exclusive_maximum || schema->multiple_of)
        return SCHEMA_NUMBER | SCHEMA_INTEGER;
    if (schema->pattern.text.bytes || schema->length.min || schema->length.max != SCHEMA_UNBOUNDED)
        return SCHEMA_STRING;
    if (schema->format)
        return schema->format->lowest ? SCHEMA_INTEGER : SCHEMA_STRING;
    return schema->format_name.length && string_is(schema->format_name, "binary") ? SCHEMA_STRING
                                                                                  : 0;
}

static unsigned find_hint(const Schema *schema, unsigned allowed, int *budget) {
    if (!schema || --*budget < 0)
        return 0;
    unsigned declared = own_types(schema);
    unsigned hint = own_hint(schema) & declared & allowed;
    if (!hint && declared != SCHEMA_ANY_TYPE && !schema->combines)
        hint = declared & allowed;
    hint = hint ? hint : find_hint(schema->reference, allowed, budget);
    const Schemas *lists[] = {&schema->all_of, &schema->one_of, &schema->any_of};
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (size_t i = 0; !hint && i < lists[list]->count; i++)
            hint = find_hint(lists[list]->items[i], allowed, budget);
    return hint;
}

static SchemaType pick_type(unsigned types) {
    static const SchemaType preference[] = {SCHEMA_STRING,  SCHEMA_NUMBER, SCHEMA_INTEGER,
                                            SCHEMA_BOOLEAN, SCHEMA_OBJECT, SCHEMA_ARRAY};
    for (size_t i = 0; i < COUNT_OF(preference); i++)
        if (types & preference[i])
            return preference[i];
    return SCHEMA_NULL;
}

static bool mentions_null(const Schema *schema) {
    unsigned types = own_types(schema);
    return schema->nullable || (types != SCHEMA_ANY_TYPE && (types & SCHEMA_NULL));
}

static bool any_mentions_null(const Schemas *schemas) {
    LIST_EACH (const Schema *, schema, schemas)
        if (mentions_null(*schema))
            return true;
    return false;
}

void view_settle_types(Arena *scratch, const Schema *schema, SchemaView *view) {
    const unsigned all_but_null = SCHEMA_ANY_TYPE & ~(unsigned)SCHEMA_NULL;
    int budget = LOOK_BUDGET;
    unsigned types = possible_types(schema, &budget) & all_but_null;
    bool mentioned = false;
    LIST_EACH (const Schema *, part, &view->parts) {
        types &= own_types(*part);
        mentioned |= mentions_null(*part) || any_mentions_null(&(*part)->one_of) ||
                     any_mentions_null(&(*part)->any_of);
    }
    budget = LOOK_BUDGET;
    unsigned hint = find_hint(schema, types, &budget);
    view->type = !hint && types == all_but_null ? SCHEMA_ANY_TYPE : pick_type(hint ? hint : types);

    bool takes_null = schema_accepts(scratch, schema, value_null(), SCHEMA_EITHER_WAY);
    view->types = types | (takes_null ? SCHEMA_NULL : 0);
    view->nullable = takes_null && mentioned;
}
