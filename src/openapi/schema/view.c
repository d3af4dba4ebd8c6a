/* Flattens a schema: gathers the parts that apply to every value, then merges their keywords. */
#include <stdatomic.h>

#include "data/number.h"
#include "openapi/schema/compiled.h"
#include "openapi/schema/view_types.h"

typedef struct {
    SchemaStore *store;
    Arena *arena; /* the store's, which keeps the view */
    Arena *scratch;
    SchemaView *view;
    Map parts; /* by address */
} Merger;

static const SchemaView view_of_anything = {
    .types = SCHEMA_ANY_TYPE,
    .type = SCHEMA_ANY_TYPE,
    .length = {0, SCHEMA_UNBOUNDED},
    .item_count = {0, SCHEMA_UNBOUNDED},
    .property_count = {0, SCHEMA_UNBOUNDED},
};

static bool is_part(const Merger *merger, const Schema *schema) {
    return map_get_pointer(&merger->parts, schema) != NULL;
}

static void gather_parts(Merger *merger, const Schema *root) {
    Schemas stack = {0};
    LIST_PUSH(merger->scratch, &stack, root);
    while (stack.count > 0) {
        const Schema *schema = stack.items[--stack.count];
        if (!schema || !map_put_pointer(merger->scratch, &merger->parts, schema, schema))
            continue;
        LIST_PUSH(merger->arena, &merger->view->parts, schema);
        if (!schema->combines)
            continue;
        LIST_PUSH(merger->scratch, &stack, view_sole_branch(&schema->one_of));
        LIST_PUSH(merger->scratch, &stack, view_sole_branch(&schema->any_of));
        for (size_t i = schema->all_of.count; i-- > 0;)
            LIST_PUSH(merger->scratch, &stack, schema->all_of.items[i]);
        LIST_PUSH(merger->scratch, &stack, schema->dynamic_reference);
        LIST_PUSH(merger->scratch, &stack, schema->reference);
    }
}

static const Schema *both(const Merger *merger, const Schema *first, const Schema *second) {
    if (!first || !second || first == merger->store->anything)
        return second ? second : first;
    const Schema *pair[] = {first, second};
    return schema_store_merge(merger->store, &(Schemas){pair, 2, 2});
}

static void narrow_range(SchemaRange *range, SchemaRange other) {
    range->min = other.min > range->min ? other.min : range->min;
    range->max = other.max < range->max ? other.max : range->max;
}

/* `direction` is 1 for a minimum and -1 for a maximum. */
static void narrow_bound(SchemaBound *bound, const Value *number, bool exclusive, int direction) {
    if (!number)
        return;
    int order = bound->number ? number_compare(number->text, bound->number->text) * direction : 1;
    if (order > 0 || (order == 0 && exclusive))
        *bound = (SchemaBound){number, exclusive};
}

static const Value *common_multiple(Arena *arena, const Value *a, const Value *b) {
    if (!a || (b && number_is_multiple(arena, b->text, a->text)))
        return b;
    if (!b || number_is_multiple(arena, a->text, b->text))
        return a;
    return value_number(arena, number_multiply(arena, a->text, b->text));
}

static void narrow_enumeration(Merger *merger, const Value *members) {
    const Value *known = merger->view->enumeration;
    if (!known || !members) {
        merger->view->enumeration = known ? known : members;
        return;
    }
    Value *common = value_array(merger->arena);
    VALUE_EACH_ITEM (candidate, known) {
        VALUE_EACH_ITEM (member, members) {
            if (value_equal(candidate, member)) {
                value_push(merger->arena, common, candidate);
                break;
            }
        }
    }
    merger->view->enumeration = common;
}

static void merge_scalars(Merger *merger, const Schema *part) {
    SchemaView *view = merger->view;
    narrow_enumeration(merger, part->enumeration);
    if (part->constant) {
        Value *only = value_array(merger->arena);
        value_push(merger->arena, only, part->constant);
        narrow_enumeration(merger, only);
    }
    narrow_bound(&view->minimum, part->minimum, false, 1);
    narrow_bound(&view->minimum, part->exclusive_minimum, true, 1);
    narrow_bound(&view->maximum, part->maximum, false, -1);
    narrow_bound(&view->maximum, part->exclusive_maximum, true, -1);
    view->multiple_of = common_multiple(merger->arena, view->multiple_of, part->multiple_of);
    narrow_range(&view->length, part->length);
    if (part->pattern.text.bytes)
        LIST_PUSH(merger->arena, &view->patterns, part->pattern);
}

static void merge_notes(Merger *merger, const Schema *part) {
    SchemaView *view = merger->view;
    view->read_only |= part->read_only;
    view->write_only |= part->write_only;
    view->deprecated |= part->deprecated;
    view->format = view->format.length ? view->format : part->format_name;
    view->title = view->title.length ? view->title : part->title;
    view->description = view->description.length ? view->description : part->description;
    view->default_value = view->default_value ? view->default_value : part->default_value;
    if (part->place.name && !text_equal(part->place.name, view->name))
        LIST_PUSH(merger->arena, &view->bases, part->place.name);
    if (view->examples || (!part->example && !value_count(part->examples)))
        return;
    Value *examples = value_array(merger->arena);
    if (part->example)
        value_push(merger->arena, examples, part->example);
    VALUE_EACH_ITEM (example, part->examples)
        value_push(merger->arena, examples, example);
    view->examples = examples;
}

static void merge_items(Merger *merger, const Schema *part) {
    SchemaView *view = merger->view;
    while (view->prefix_items.count < part->prefix_items.count)
        LIST_PUSH(merger->arena, &view->prefix_items, view->items);
    for (size_t i = 0; i < view->prefix_items.count; i++) {
        const Schema *own =
            i < part->prefix_items.count ? part->prefix_items.items[i] : part->items;
        view->prefix_items.items[i] = both(merger, view->prefix_items.items[i], own);
    }
    view->items = both(merger, view->items, part->items);
    view->unique_items |= part->unique_items;
    narrow_range(&view->item_count, part->item_count);
}

/* The index has an entry for each property, in the same order. */
static SchemaProperty *property_named(Merger *merger, String name) {
    SchemaView *view = merger->view;
    const MapEntry *entry = map_find(&view->property_index, name);
    if (entry)
        return &view->properties.items[entry - view->property_index.entries];
    map_put(merger->arena, &view->property_index, name, NULL);
    LIST_PUSH(merger->arena, &view->properties, (SchemaProperty){name, merger->store->anything});
    return &view->properties.items[view->properties.count - 1];
}

static void merge_properties(Merger *merger, const Schema *part) {
    SchemaView *view = merger->view;
    MAP_EACH (entry, &part->properties) {
        SchemaProperty *property = property_named(merger, entry->key);
        property->schema = both(merger, property->schema, entry->value);
    }
    const Schema *rest = part->additional ? part->additional : part->unevaluated_properties;
    if (rest && rest->types == 0)
        view->closed = true;
    else if (rest && !value_is_true(rest->place.value))
        view->additional = both(merger, view->additional, rest);
    narrow_range(&view->property_count, part->property_count);
}

static void merge_required(Merger *merger, const Schema *part) {
    LIST_EACH (const String, name, &part->required) {
        const Schema *undeclared = schema_of_member(merger->view, *name);
        SchemaProperty *property = property_named(merger, *name);
        property->required = true;
        property->schema = undeclared ? undeclared : property->schema;
    }
}

static bool is_settled(const Merger *merger, const Schemas *branches) {
    LIST_EACH (const Schema *, branch, branches)
        if (is_part(merger, *branch))
            return true;
    return branches->count == 0;
}

static void offer_branches(Merger *merger, const Schema *schema, const Schemas *branches) {
    if (merger->view->branches.count || is_settled(merger, branches))
        return;
    LIST_EACH (const Schema *, branch, branches) {
        if (view_is_null_branch(*branch))
            continue;
        const Schema *merged = both(merger, schema, *branch);
        LIST_PUSH(merger->arena, &merger->view->branches, merged);
    }
}

/* A base with a discriminator and no `oneOf` offers its subtypes. */
static void merge_discriminator(Merger *merger, const Schema *schema, const Schema *holder) {
    SchemaView *view = merger->view;
    view->discriminator = holder->discriminator;
    Schemas subtypes = {0};
    const SchemaMapping *own = NULL;
    LIST_EACH (const SchemaMapping, mapping, &holder->discriminator->mappings) {
        if (mapping->schema != holder)
            LIST_PUSH(merger->scratch, &subtypes, mapping->schema);
        bool exact = text_equal(mapping->schema->place.name, view->name);
        if (is_part(merger, mapping->schema) &&
            (!own || own->schema == holder || (exact && own->schema != mapping->schema)))
            own = mapping;
    }
    if (own)
        view->discriminator_value = own->value;
    if (!holder->one_of.count && !holder->any_of.count)
        offer_branches(merger, schema, &subtypes);
}

static void merge_choices(Merger *merger, const Schema *schema) {
    SchemaView *view = merger->view;
    LIST_EACH (const Schema *, part, &view->parts) {
        offer_branches(merger, schema, &(*part)->one_of);
        offer_branches(merger, schema, &(*part)->any_of);
    }
    LIST_EACH (const Schema *, part, &view->parts)
        if ((*part)->discriminator && !view->discriminator)
            merge_discriminator(merger, schema, *part);
}

static bool has_substance(const Schema *schema) {
    return schema && (schema->place.name || schema->properties.count || schema->combines);
}

/* The name survives a wrapper that only adds a description or `nullable`. A merge is named after
 * its last named part, which for a branch is the branch. */
static const char *find_name(const Schema *schema) {
    for (int hops = 0; schema && hops < NESTING_LIMIT; hops++) {
        if (schema->place.name || schema->properties.count)
            return schema->place.name;
        const Schema *wrapped[] = {schema->reference, view_sole_branch(&schema->one_of),
                                   view_sole_branch(&schema->any_of)};
        const Schema *next = NULL;
        size_t found = 0;
        for (size_t i = 0; i < COUNT_OF(wrapped) + schema->all_of.count; i++) {
            const Schema *inner =
                i < COUNT_OF(wrapped) ? wrapped[i] : schema->all_of.items[i - COUNT_OF(wrapped)];
            if (schema->is_merge ? inner && inner->place.name : has_substance(inner)) {
                next = inner;
                found++;
            }
        }
        schema = found == 1 || schema->is_merge ? next : NULL;
    }
    return NULL;
}

static const SchemaView *build_view(const Schema *schema) {
    SchemaStore *store = schema->store;
    SchemaView *view = arena_duplicate(store->arena, &view_of_anything, sizeof *view);
    Merger merger = {store, store->arena, arena_create(), view};
    view->name = find_name(schema);
    gather_parts(&merger, schema);
    LIST_EACH (const Schema *, part, &view->parts) {
        merge_notes(&merger, *part);
        merge_scalars(&merger, *part);
        merge_items(&merger, *part);
        merge_properties(&merger, *part);
    }
    if (view->closed)
        view->additional = NULL;
    LIST_EACH (const Schema *, part, &view->parts)
        merge_required(&merger, *part);
    merge_choices(&merger, schema);
    view_settle_types(merger.scratch, schema, view);
    arena_destroy(merger.scratch);
    return view;
}

const SchemaView *schema_view(const Schema *schema) {
    if (!schema)
        return &view_of_anything;
    Schema *shared = (Schema *)schema;
    const SchemaView *view = atomic_load_explicit(&shared->view, memory_order_acquire);
    if (view)
        return view;
    pthread_mutex_lock(&schema->store->lock);
    view = atomic_load_explicit(&shared->view, memory_order_relaxed);
    if (!view) {
        view = build_view(schema);
        atomic_store_explicit(&shared->view, view, memory_order_release);
    }
    pthread_mutex_unlock(&schema->store->lock);
    return view;
}

const SchemaProperty *schema_property(const SchemaView *view, String name) {
    const MapEntry *entry = map_find(&view->property_index, name);
    return entry ? &view->properties.items[entry - view->property_index.entries] : NULL;
}

bool schema_property_travels(const SchemaProperty *property, SchemaDirection direction) {
    const SchemaView *view = schema_view(property->schema);
    return !(direction == SCHEMA_IN_REQUEST && view->read_only) &&
           !(direction == SCHEMA_IN_RESPONSE && view->write_only);
}

bool schema_property_is_required(const SchemaProperty *property, SchemaDirection direction) {
    return property->required && schema_property_travels(property, direction);
}

const Schema *schema_of_member(const SchemaView *view, String name) {
    const SchemaProperty *property = schema_property(view, name);
    if (property)
        return property->schema;
    LIST_EACH (const Schema *, part, &view->parts)
        LIST_EACH (const PatternProperty, matched, &(*part)->pattern_properties)
            if (matched->pattern.regex && regex_match(matched->pattern.regex, name) == REGEX_MATCH)
                return matched->schema;
    return view->additional;
}

const Schema *schema_of_item(const SchemaView *view, size_t index) {
    return index < view->prefix_items.count ? view->prefix_items.items[index] : view->items;
}
