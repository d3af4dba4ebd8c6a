/* The keywords that apply other schemas to the same value. */
#include "openapi/schema/validator.h"

static Visit nested(const Visit *visit, const Schema *schema) {
    Visit inner = *visit;
    inner.schema = schema;
    inner.outer = visit;
    return inner;
}

bool visit_also(const Visit *visit, const Schema *schema) {
    Visit inner = nested(visit, schema);
    return visit_run(&inner);
}

/* Applies a schema that is allowed to fail. Its marks count only if it does not. */
static bool try_branch(const Visit *visit, const Schema *schema, bool keep_marks) {
    size_t count = value_count(visit->value);
    Visit inner = nested(visit, schema);
    inner.quiet = true;
    inner.evaluated = visit->evaluated && keep_marks
                          ? ARENA_ARRAY(visit->validator->arena, bool, count + 1)
                          : NULL;
    if (!visit_run(&inner))
        return false;
    for (size_t i = 0; inner.evaluated && i < count; i++)
        visit->evaluated[i] |= inner.evaluated[i];
    return true;
}

static bool check_references(const Visit *visit) {
    const Schema *schema = visit->schema;
    const Schema *dynamic = schema->dynamic_reference;
    for (const DynamicScope *scope = visit->scope; scope && schema->dynamic_anchor.length;
         scope = scope->outer) {
        const Schema *anchored = map_get(&scope->resource->dynamic_schemas, schema->dynamic_anchor);
        dynamic = anchored ? anchored : dynamic;
    }
    bool valid = !schema->reference || visit_also(visit, schema->reference);
    return (!dynamic || visit_also(visit, dynamic)) && valid;
}

static bool check_all_of(const Visit *visit) {
    bool valid = true;
    LIST_EACH (const Schema *, part, &visit->schema->all_of) {
        valid = visit_also(visit, *part) && valid;
        if (!valid && visit_is_quiet(visit))
            break;
    }
    return valid;
}

static bool check_any_of(const Visit *visit, const Schemas *branches) {
    bool valid = branches->count == 0;
    LIST_EACH (const Schema *, branch, branches) {
        valid = try_branch(visit, *branch, true) || valid;
        if (valid && !visit->evaluated)
            break;
    }
    return valid || report_closest_branch(visit, branches);
}

static const char *branch_label(Arena *arena, const Schemas *branches, size_t index) {
    const char *name = branches->items[index]->place.name;
    return name ? text_printable(arena, name) : text_format(arena, "number %zu", index + 1);
}

static bool check_one_of(const Visit *visit) {
    const Schemas *branches = &visit->schema->one_of;
    /* Nullable branches overlap in null without their author meaning it. */
    if (branches->count == 0 || (visit->value->kind == VALUE_NULL &&
                                 visit->schema->place.resource->dialect == SCHEMA_OPENAPI_3_0))
        return check_any_of(visit, branches);
    Arena *arena = visit->validator->arena;
    size_t certain = NOT_FOUND;
    bool matched = false;
    for (size_t i = 0; i < branches->count; i++) {
        size_t doubts = visit->validator->doubts;
        if (!try_branch(visit, branches->items[i], true))
            continue;
        matched = true;
        if (visit->validator->doubts != doubts)
            continue;
        if (certain != NOT_FOUND)
            return !visit_is_quiet(visit) &&
                   visit_fail(visit, "must fit exactly one branch of oneOf, but fits %s and %s",
                              branch_label(arena, branches, certain),
                              branch_label(arena, branches, i));
        certain = i;
    }
    return matched || report_closest_branch(visit, branches);
}

static const Schema *mapped_schema(const SchemaDiscriminator *discriminator, String tag) {
    const Schema *other_case = NULL;
    LIST_EACH (const SchemaMapping, mapping, &discriminator->mappings) {
        if (string_equal(mapping->value, tag))
            return mapping->schema;
        if (!other_case && string_equal_fold(mapping->value, tag))
            other_case = mapping->schema;
    }
    return other_case;
}

/* Whether a subtype led here through its `allOf`, so that the choice has been made. */
static bool is_inherited(const Visit *visit) {
    for (const Visit *outer = visit->outer; outer; outer = outer->outer)
        LIST_EACH (const SchemaMapping, mapping, &visit->schema->discriminator->mappings)
            if (mapping->schema == outer->schema)
                return true;
    return false;
}

/* Whether only the mapping can tell the branches apart. Many documents leave it out, and give each
 * branch an `enum` for the property instead. */
static bool depends_on_mapping(const SchemaDiscriminator *discriminator, const Schemas *branches) {
    LIST_EACH (const Schema *, branch, branches) {
        const SchemaView *view = schema_view(*branch);
        const SchemaProperty *tag = schema_property(view, discriminator->property);
        if (!(*branch)->place.name || view->branches.count ||
            (tag && schema_view(tag->schema)->enumeration))
            return false;
    }
    return branches->count > 0;
}

static bool report_unknown_tag(const Visit *visit, const Value *tag) {
    const SchemaDiscriminator *discriminator = visit->schema->discriminator;
    if (!tag || visit_is_quiet(visit))
        return visit_fail_at(visit, discriminator->property, "is required");
    Arena *arena = visit->validator->arena;
    Value *tags = value_array(arena);
    LIST_EACH (const SchemaMapping, mapping, &discriminator->mappings)
        value_push(arena, tags, value_string(arena, mapping->value));
    return visit_fail_at(visit, discriminator->property, validator_describe_members(arena, tags));
}

static bool check_choices(const Visit *visit) {
    const Schema *schema = visit->schema;
    const SchemaDiscriminator *discriminator = schema->discriminator;
    if (discriminator && visit->value->kind == VALUE_OBJECT) {
        if (is_inherited(visit))
            return true;
        const Value *tag = value_lookup(visit->value, discriminator->property);
        const Schema *chosen = tag ? mapped_schema(discriminator, value_spelling(tag)) : NULL;
        if (chosen)
            return visit_also(visit, chosen);
        if (depends_on_mapping(discriminator,
                               schema->one_of.count ? &schema->one_of : &schema->any_of))
            return report_unknown_tag(visit, tag);
    }
    bool valid = check_any_of(visit, &schema->any_of);
    return check_one_of(visit) && valid;
}

static bool check_conditions(const Visit *visit) {
    const Schema *schema = visit->schema;
    Validator *validator = visit->validator;
    size_t doubts = validator->doubts;
    if (schema->negated && try_branch(visit, schema->negated, false) && validator->doubts == doubts)
        return visit_fail(visit, "must not fit the schema under `not`");
    if (!schema->condition)
        return true;
    doubts = validator->doubts;
    bool holds = try_branch(visit, schema->condition, true);
    if (holds && validator->doubts != doubts)
        return true;
    return visit_also(visit, holds ? schema->then : schema->otherwise);
}

static bool check_dependencies(const Visit *visit) {
    Arena *arena = visit->validator->arena;
    bool valid = true;
    LIST_EACH (const PropertyDependency, dependency, &visit->schema->dependencies) {
        if (!value_member(visit->value, dependency->property))
            continue;
        LIST_EACH (const String, name, &dependency->required)
            if (!value_member(visit->value, *name))
                valid = visit_fail_at(visit, *name,
                                      text_format(arena, "is required when %s is present",
                                                  string_quote(arena, dependency->property)));
        valid = visit_also(visit, dependency->schema) && valid;
    }
    return valid;
}

bool validate_combined(const Visit *visit) {
    static bool (*const checks[])(const Visit *) = {
        check_references, check_all_of, check_choices, check_conditions, check_dependencies,
    };
    bool valid = true;
    for (size_t i = 0; i < COUNT_OF(checks) && (valid || !visit_is_quiet(visit)); i++)
        valid = checks[i](visit) && valid;
    return valid;
}
