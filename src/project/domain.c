#include "project/domain.h"

/* A list of scalars, as strings whatever they look like. */
static bool decode_pool_values(Decoder *decoder, const Value *value, void *target) {
    if (!decode_expect_list(decoder, value))
        return false;
    Literals *values = target;
    bool good = true;
    VALUE_EACH_ITEM (item, value) {
        String text;
        if (value_is_unset(item))
            continue;
        if (!decode_string(decoder, item, &text)) {
            good = false;
            continue;
        }
        Value *string = value_string(decoder->arena, text);
        string->location = item->location;
        Literal literal;
        Error flaws = {.arena = decoder->arena};
        if (!literal_compile(decoder->arena, string, &literal, &flaws))
            error_note(decoder->error, item->location, "%s; the value is used as plain text",
                       flaws.problems.items[0].message);
        LIST_PUSH(decoder->arena, values, literal);
    }
    return good;
}

/* A Map from each key to a list that `decode` fills. */
static bool decode_lists(Decoder *decoder, const Value *value, Decode *decode, size_t list_size,
                         Map *lists) {
    if (!decode_expect_mapping(decoder, value))
        return false;
    bool good = true;
    VALUE_EACH_MEMBER (member, value) {
        void *list = arena_alloc(decoder->arena, list_size);
        if (!value_is_unset(member->value))
            good &= decode_member(decoder, member, decode, list);
        map_put(decoder->arena, lists, string_copy(decoder->arena, member->key), list);
    }
    return good;
}

static bool decode_examples(Decoder *decoder, const Value *value, void *target) {
    return decode_lists(decoder, value, decode_names, sizeof(NameList), target);
}

static bool decode_groups(Decoder *decoder, const Value *value, void *target) {
    return decode_lists(decoder, value, decode_pool_values, sizeof(Literals), target);
}

static void finish_concept(Decoder *decoder, const Value *value, void *target) {
    (void)target;
    const Value *fields = value_get(value, "applies_to");
    if (value_is(fields, VALUE_ARRAY) && fields->count == 0)
        error_set(decoder->error, fields->location, "\"applies_to\" must name at least one field");
}

static const Shape concept_shape =
    SHAPE_FINISHED(Concept, "a concept", finish_concept,
                   {"description", decode_text, offsetof(Concept, description), FIELD_REQUIRED},
                   {"applies_to", decode_names, offsetof(Concept, applies_to), FIELD_REQUIRED},
                   {"constraint", decode_text, offsetof(Concept, constraint)},
                   {"examples", decode_examples, offsetof(Concept, examples)});

static const Shape type_field_shape = SHAPE(
    DomainTypeField, "a field of a type", {"type", decode_text, offsetof(DomainTypeField, type)},
    {"description", decode_text, offsetof(DomainTypeField, description)},
    {"constraint", decode_text, offsetof(DomainTypeField, constraint)},
    {"strategy", decode_text, offsetof(DomainTypeField, strategy)});

static const Shape type_shape =
    SHAPE(DomainType, "a type",
          {"description", decode_text, offsetof(DomainType, description), FIELD_REQUIRED},
          {"format", decode_text, offsetof(DomainType, format), FIELD_REQUIRED},
          {"validation", decode_regex, offsetof(DomainType, validation)},
          {"pool", decode_filled_text, offsetof(DomainType, pool)},
          {"fields", decode_map, offsetof(DomainType, fields), .detail = &type_field_shape},
          FIELD_LOCATION(DomainType, location));

static void append_values(Arena *arena, Literals *whole, const Literals *values) {
    LIST_EACH (const Literal, literal, values)
        LIST_PUSH(arena, whole, *literal);
}

static void finish_pool(Decoder *decoder, const Value *value, void *target) {
    ValuePool *pool = target;
    NameList groups = decode_map_keys(decoder->arena, &pool->groups);
    names_sort(&groups);
    append_values(decoder->arena, &pool->whole, &pool->values);
    LIST_EACH (const char *, group, &groups)
        if (map_get_text(&pool->groups, *group))
            append_values(decoder->arena, &pool->whole, map_get_text(&pool->groups, *group));
    if (value_is_empty(value_get(value, "values")) && value_is_empty(value_get(value, "groups")))
        error_set(decoder->error, value_location(value), "a value pool needs values or groups");
}

static const Shape pool_shape =
    SHAPE_FINISHED(ValuePool, "a value pool", finish_pool,
                   {"description", decode_text, offsetof(ValuePool, description), FIELD_REQUIRED},
                   {"type", decode_text, offsetof(ValuePool, type), FIELD_REQUIRED},
                   {"values", decode_pool_values, offsetof(ValuePool, values)},
                   {"groups", decode_groups, offsetof(ValuePool, groups)});

static void finish_domain(Decoder *decoder, const Value *value, void *target) {
    const Domain *domain = target;
    if (domain->concepts.count + domain->types.count + domain->pools.count == 0)
        error_set(decoder->error, value_location(value),
                  "the domain file needs an entry under concepts, types or valuePools");
    MAP_EACH (entry, &domain->types) {
        const DomainType *type = entry->value;
        if (!type->pool || map_get_text(&domain->pools, type->pool))
            continue;
        error_set(decoder->error, type->location, "the type %s names the unknown pool %s",
                  string_quote(decoder->arena, entry->key), text_quote(decoder->arena, type->pool));
        decode_suggest_key(decoder->error, type->pool, &domain->pools);
    }
}

static const Shape domain_shape =
    SHAPE_FINISHED(Domain, "the domain file", finish_domain,
                   {"concepts", decode_map, offsetof(Domain, concepts), .detail = &concept_shape},
                   {"types", decode_map, offsetof(Domain, types), .detail = &type_shape},
                   {"valuePools", decode_map, offsetof(Domain, pools), .detail = &pool_shape});

const Domain *domain_decode(Arena *arena, const Value *document, Error *error) {
    Domain *domain = ARENA_NEW(arena, Domain);
    domain->written = document;
    Decoder decoder = {.arena = arena, .error = error};
    return decode_shape(&decoder, document, &domain_shape, domain) ? domain : NULL;
}

const Domain *domain_load(Arena *arena, const char *path, Error *error) {
    size_t errors_before = error->error_count;
    const Value *document = decode_read_file(arena, path, error);
    const Domain *domain = document ? domain_decode(arena, document, error) : NULL;
    return error->error_count == errors_before ? domain : NULL;
}

const DomainType *domain_type(const Domain *domain, const char *name) {
    return domain && name ? map_get_text(&domain->types, name) : NULL;
}

const Literals *domain_pool(const Domain *domain, const char *reference, Location location,
                            Error *error) {
    String name, group;
    bool has_group = string_cut(string_of(reference), '.', &name, &group);
    const ValuePool *pool = domain ? map_get(&domain->pools, name) : NULL;
    const Literals *values = NULL;
    if (pool)
        values = has_group ? map_get(&pool->groups, group) : &pool->whole;
    if (values || !error)
        return values;

    Arena *arena = error->arena;
    const char *quoted = text_quote(arena, reference);
    if (!domain) {
        error_set(error, location, "poolRef %s needs a domain file, and there is none", quoted);
        error_hint(error, "name one under \"domain\" in the manifest");
    } else if (!pool) {
        error_set(error, location, "poolRef %s names no pool of the domain file", quoted);
        decode_suggest_key(error, string_to_text(arena, name), &domain->pools);
    } else {
        NameList groups = decode_map_keys(arena, &pool->groups);
        names_sort(&groups);
        error_set(error, location, "poolRef %s names no group of that pool", quoted);
        error_hint(error, "its groups: %s",
                   groups.count ? text_printable(arena, names_join(arena, &groups, ", ")) : "none");
    }
    return NULL;
}
