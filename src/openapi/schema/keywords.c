/* Reads the keywords of every dialect with one table. A value of the wrong shape is read where its
 * meaning is plain, and else passed over with a note, since a guess could raise a false alarm. */
#include <stdlib.h>

#include "openapi/schema/compiled.h"
#include "openapi/schema/repairs.h"
#include "openapi/schema/shapes.h"

typedef struct {
    const char *name;
    KeywordShape shape; /* `read` gets only a value that has it */
    void (*read)(Schema *schema, const Value *value, void *field);
    size_t offset;
    /* It says something about a `$ref` beside it, even in dialects that ignore such siblings. */
    bool annotates;
} Keyword;

static Arena *arena_of(const Schema *schema) {
    return schema->store->arena;
}

static const Schema *subschema(const Schema *parent, const Value *value) {
    SchemaStore *store = parent->store;
    if (!value_is(value, VALUE_OBJECT) && !value_is(value, VALUE_BOOLEAN))
        return store->anything;
    return schema_store_request(store, documents_enter(&store->documents, parent->place, value));
}

static void read_flag(Schema *schema, const Value *value, void *field) {
    (void)schema;
    *(bool *)field |= value_is_true(value);
}

static void read_text(Schema *schema, const Value *value, void *field) {
    (void)schema;
    *(String *)field = value_as_string(value);
}

static void read_value(Schema *schema, const Value *value, void *field) {
    (void)schema;
    *(const Value **)field = value;
}

/* A parameter, which Swagger makes its own schema, has a mapping of examples instead. */
static void read_examples(Schema *schema, const Value *value, void *field) {
    if (value->kind == VALUE_ARRAY)
        read_value(schema, value, field);
}

/* For a flag, see apply_exclusive_flags. */
static void read_exclusive_bound(Schema *schema, const Value *value, void *field) {
    if (value->kind == VALUE_NUMBER)
        read_value(schema, value, field);
}

static void read_count(Schema *schema, const Value *value, void *field) {
    (void)schema;
    int64_t count = value_as_integer(value, -1);
    if (count >= 0)
        *(size_t *)field = (size_t)count;
}

static void read_schema(Schema *schema, const Value *value, void *field) {
    if (value_is(value, VALUE_OBJECT) || value_is(value, VALUE_BOOLEAN))
        *(const Schema **)field = subschema(schema, value);
}

static void read_schemas(Schema *schema, const Value *value, void *field) {
    VALUE_EACH_ITEM (item, value) {
        const Schema *member = subschema(schema, item);
        LIST_PUSH(arena_of(schema), (Schemas *)field, member);
    }
}

static void read_names(Schema *schema, const Value *value, void *field) {
    VALUE_EACH_ITEM (item, value)
        if (value_has_text(item))
            LIST_PUSH(arena_of(schema), (StringList *)field, value_spelling(item));
}

static unsigned types_named(String name) {
    if (string_is_fold(name, "number"))
        return SCHEMA_NUMBER | SCHEMA_INTEGER;
    for (unsigned type = SCHEMA_NULL; type <= SCHEMA_OBJECT; type <<= 1)
        if (string_is_fold(name, schema_type_name((SchemaType)type)))
            return type;
    return SCHEMA_ANY_TYPE;
}

static void read_type(Schema *schema, const Value *value, void *field) {
    unsigned types = value->kind == VALUE_STRING ? types_named(value->text) : 0;
    VALUE_EACH_ITEM (item, value)
        types |= item->kind == VALUE_NULL ? SCHEMA_NULL : types_named(value_as_string(item));
    if (types)
        *(unsigned *)field = types;
    if (value_is_text(value, "file"))
        schema->format_name = STRING("binary");
}

static SchemaPattern compile_pattern(Schema *schema, String text, Location location) {
    SchemaStore *store = schema->store;
    if (schema->in_openapi)
        text = repair_pattern(store->arena, text);
    SchemaPattern *pattern = map_get(&store->patterns, text);
    if (pattern)
        return *pattern;
    Error error = {.arena = store->arena};
    pattern = ARENA_NEW(store->arena, SchemaPattern);
    pattern->text = text.bytes ? text : STRING("");
    pattern->regex = regex_compile(store->arena, text, REGEX_ECMA, NO_LOCATION, &error);
    if (!pattern->regex)
        error_note(&store->flaws, location, "%s; the pattern is skipped",
                   error_message(store->arena, &error));
    map_put(store->arena, &store->patterns, text, pattern);
    return *pattern;
}

static void read_pattern(Schema *schema, const Value *value, void *field) {
    *(SchemaPattern *)field = compile_pattern(schema, value->text, value->location);
}

static void read_items(Schema *schema, const Value *value, void *field) {
    if (value->kind != VALUE_ARRAY) {
        read_schema(schema, value, field);
        return;
    }
    read_schemas(schema, value, &schema->prefix_items);
    read_schema(schema, value_get(schema->place.value, "additionalItems"), field);
}

static void read_properties(Schema *schema, const Value *value, void *field) {
    VALUE_EACH_MEMBER (member, value)
        map_put(arena_of(schema), field, member->key, subschema(schema, member->value));
}

static void read_pattern_properties(Schema *schema, const Value *value, void *field) {
    (void)field;
    VALUE_EACH_MEMBER (member, value) {
        PatternProperty property = {compile_pattern(schema, member->key, member_location(member)),
                                    subschema(schema, member->value)};
        LIST_PUSH(arena_of(schema), &schema->pattern_properties, property);
    }
}

static void read_dependencies(Schema *schema, const Value *value, void *field) {
    (void)field;
    VALUE_EACH_MEMBER (member, value) {
        PropertyDependency dependency = {member->key};
        read_names(schema, member->value, &dependency.required);
        read_schema(schema, member->value, (void *)&dependency.schema);
        LIST_PUSH(arena_of(schema), &schema->dependencies, dependency);
    }
}

static bool resolve(Schema *schema, const Value *reference, DocumentPlace *target) {
    const char *failure = documents_resolve(&schema->store->documents, schema->place.resource,
                                            reference->text, target);
    if (failure)
        schema_store_reject(schema, reference, failure);
    return !failure;
}

static void read_reference(Schema *schema, const Value *value, void *field) {
    DocumentPlace target;
    if (!resolve(schema, value, &target))
        return;
    DocumentPlace end = target;
    const char *failure = documents_follow(&schema->store->documents, &end);
    if (failure)
        schema_store_reject(schema, value, failure);
    else
        *(const Schema **)field = schema_store_request(schema->store, target);
}

static void read_dynamic_reference(Schema *schema, const Value *value, void *field) {
    DocumentPlace target;
    if (!resolve(schema, value, &target))
        return;
    *(const Schema **)field = schema_store_request(schema->store, target);
    String address;
    String anchor;
    if (string_cut(value->text, '#', &address, &anchor) &&
        map_get(&target.resource->dynamic_anchors, anchor) == target.value)
        schema->dynamic_anchor = anchor;
}

#define AT(field) offsetof(Schema, field)

/* Sorted bytewise. */
static const Keyword keywords[] = {
    {"$dynamicRef", KEYWORD_TEXT, read_dynamic_reference, AT(dynamic_reference)},
    {"$ref", KEYWORD_TEXT, read_reference, AT(reference), true},
    {"additionalProperties", KEYWORD_SCHEMA, read_schema, AT(additional)},
    {"allOf", KEYWORD_SCHEMAS, read_schemas, AT(all_of)},
    {"anyOf", KEYWORD_SCHEMAS, read_schemas, AT(any_of)},
    {"const", KEYWORD_ANY, read_value, AT(constant)},
    {"contains", KEYWORD_SCHEMA, read_schema, AT(contains)},
    {"default", KEYWORD_ANY, read_value, AT(default_value), true},
    {"dependencies", KEYWORD_MAP, read_dependencies},
    {"dependentRequired", KEYWORD_MAP, read_dependencies},
    {"dependentSchemas", KEYWORD_MAP, read_dependencies},
    {"deprecated", KEYWORD_FLAG, read_flag, AT(deprecated), true},
    {"description", KEYWORD_ANY, read_text, AT(description), true},
    {"else", KEYWORD_SCHEMA, read_schema, AT(otherwise)},
    {"enum", KEYWORD_LIST, read_value, AT(enumeration)},
    {"example", KEYWORD_ANY, read_value, AT(example), true},
    {"examples", KEYWORD_ANY, read_examples, AT(examples), true},
    {"exclusiveMaximum", KEYWORD_NUMBER_OR_FLAG, read_exclusive_bound, AT(exclusive_maximum)},
    {"exclusiveMinimum", KEYWORD_NUMBER_OR_FLAG, read_exclusive_bound, AT(exclusive_minimum)},
    {"format", KEYWORD_TEXT, read_text, AT(format_name)},
    {"if", KEYWORD_SCHEMA, read_schema, AT(condition)},
    {"items", KEYWORD_SCHEMA_OR_SCHEMAS, read_items, AT(items)},
    {"maxContains", KEYWORD_COUNT, read_count, AT(contains_count.max)},
    {"maxItems", KEYWORD_COUNT, read_count, AT(item_count.max)},
    {"maxLength", KEYWORD_COUNT, read_count, AT(length.max)},
    {"maxProperties", KEYWORD_COUNT, read_count, AT(property_count.max)},
    {"maximum", KEYWORD_NUMBER, read_value, AT(maximum)},
    {"minContains", KEYWORD_COUNT, read_count, AT(contains_count.min)},
    {"minItems", KEYWORD_COUNT, read_count, AT(item_count.min)},
    {"minLength", KEYWORD_COUNT, read_count, AT(length.min)},
    {"minProperties", KEYWORD_COUNT, read_count, AT(property_count.min)},
    {"minimum", KEYWORD_NUMBER, read_value, AT(minimum)},
    {"multipleOf", KEYWORD_DIVISOR, read_value, AT(multiple_of)},
    {"not", KEYWORD_SCHEMA, read_schema, AT(negated)},
    {"nullable", KEYWORD_FLAG, read_flag, AT(nullable), true},
    {"oneOf", KEYWORD_SCHEMAS, read_schemas, AT(one_of)},
    {"pattern", KEYWORD_TEXT, read_pattern, AT(pattern)},
    {"patternProperties", KEYWORD_MAP, read_pattern_properties},
    {"prefixItems", KEYWORD_SCHEMAS, read_schemas, AT(prefix_items)},
    {"properties", KEYWORD_MAP, read_properties, AT(properties)},
    {"propertyNames", KEYWORD_SCHEMA, read_schema, AT(property_names)},
    {"readOnly", KEYWORD_FLAG, read_flag, AT(read_only), true},
    {"required", KEYWORD_NAMES, read_names, AT(required)},
    {"then", KEYWORD_SCHEMA, read_schema, AT(then)},
    {"title", KEYWORD_ANY, read_text, AT(title), true},
    {"type", KEYWORD_TYPES, read_type, AT(types)},
    {"unevaluatedItems", KEYWORD_SCHEMA, read_schema, AT(unevaluated_items)},
    {"unevaluatedProperties", KEYWORD_SCHEMA, read_schema, AT(unevaluated_properties)},
    {"uniqueItems", KEYWORD_FLAG, read_flag, AT(unique_items)},
    {"writeOnly", KEYWORD_FLAG, read_flag, AT(write_only), true},
    {"x-example", KEYWORD_ANY, read_value, AT(example), true},
    {"x-nullable", KEYWORD_FLAG, read_flag, AT(nullable), true},
};

static int compare_keyword(const void *key, const void *row) {
    return string_compare(*(const String *)key, string_of(((const Keyword *)row)->name));
}

static const Keyword *find_keyword(String key) {
    return bsearch(&key, keywords, COUNT_OF(keywords), sizeof(Keyword), compare_keyword);
}

static bool is_draft_4_based(SchemaDialect dialect) {
    return dialect == SCHEMA_DRAFT_4 || dialect == SCHEMA_OPENAPI_3_0;
}

bool schema_is_bare_reference(DocumentPlace place) {
    /* Passing through a resource with dynamic anchors has an effect of its own. */
    return value_count(place.value) == 1 &&
           value_is(value_get(place.value, "$ref"), VALUE_STRING) &&
           place.resource->dynamic_anchors.count == 0;
}

/* Draft 4 writes an exclusive bound as the bound and a flag. */
static void apply_exclusive_flags(Schema *schema) {
    if (schema->minimum &&
        keyword_flag(value_get(schema->place.value, "exclusiveMinimum"), false)) {
        schema->exclusive_minimum = schema->minimum;
        schema->minimum = NULL;
    }
    if (schema->maximum &&
        keyword_flag(value_get(schema->place.value, "exclusiveMaximum"), false)) {
        schema->exclusive_maximum = schema->maximum;
        schema->maximum = NULL;
    }
}

static void choose_format(Schema *schema, SchemaDialect dialect) {
    const Format *format = format_find(schema->format_name);
    if (format && !schema->store->ignore_formats &&
        !(format->since_draft_7 && is_draft_4_based(dialect)))
        schema->format = format;
}

/* Generators write null for a keyword that is not set. A `required` flag that is false says nothing
 * either, and on a Swagger parameter, which is its own schema, the flag is in its place. */
static bool is_harmless(const Schema *schema, const Member *member) {
    if (string_is(member->key, "required") &&
        keyword_in_shape(arena_of(schema), member->value, KEYWORD_FLAG))
        return !keyword_flag(member->value, false) || value_get(schema->place.value, "in");
    return value_is_empty(member->value);
}

static void read_keyword(Schema *schema, const Keyword *keyword, const Member *member) {
    const Value *value = keyword_in_shape(arena_of(schema), member->value, keyword->shape);
    if (value)
        keyword->read(schema, value, (char *)schema + keyword->offset);
    else if (!is_harmless(schema, member))
        error_note(&schema->store->flaws, member_location(member),
                   "\"%s\" must be %s, so it is ignored", keyword->name,
                   keyword_shape_name(keyword->shape));
}

void schema_read_keywords(Schema *schema) {
    const Value *source = schema->place.value;
    SchemaDialect dialect = schema->place.resource->dialect;
    schema->in_openapi = dialect == SCHEMA_OPENAPI_3_0 || dialect == SCHEMA_OPENAPI_3_1;
    schema->integer_by_spelling = dialect == SCHEMA_DRAFT_4;
    if (source->kind == VALUE_BOOLEAN && !source->boolean)
        schema->types = 0;

    bool only_annotations =
        is_draft_4_based(dialect) && value_is(value_get(source, "$ref"), VALUE_STRING);
    VALUE_EACH_MEMBER (member, source) {
        const Keyword *keyword = find_keyword(member->key);
        if (keyword && (keyword->annotates || !only_annotations))
            read_keyword(schema, keyword, member);
    }
    apply_exclusive_flags(schema);
    choose_format(schema, dialect);
    schema->nullable &= schema->in_openapi;
    if (dialect == SCHEMA_OPENAPI_3_0)
        repair_enumeration(schema);
    if (schema->in_openapi && !only_annotations)
        schema_read_discriminator(schema, value_get(source, "discriminator"));
    schema->combines = schema->reference || schema->dynamic_reference || schema->all_of.count ||
                       schema->any_of.count || schema->one_of.count || schema->negated ||
                       schema->condition || schema->dependencies.count || schema->discriminator;
}
