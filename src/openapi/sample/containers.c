/* Builds objects and arrays. */
#include "data/json.h"
#include "openapi/pattern_sample.h"
#include "openapi/sample/sampler.h"
#include "openapi/schema/compiled.h"

enum {
    OPTIONAL_LIMIT = 300,
    OPTIONAL_DEPTH = 5,
    ELEMENT_LIMIT = 1 << 16,
    RANDOM_EXTRA_ELEMENTS = 4,
    UNIQUE_TRIES = 12,
    KEY_LENGTH = 6,
};

static Slot child_slot(const Slot *parent, const Schema *schema, String name) {
    return (Slot){
        parent,          schema,   schema_view(schema), name, parent->size, parent->depth + 1,
        parent->variant, NOT_FOUND};
}

static bool wants_optional(Sampler *sampler, const Slot *child) {
    const SchemaView *view = child->view;
    if (child->size == SAMPLE_MINIMAL || !view->types || child->depth > OPTIONAL_DEPTH ||
        sampler->optional >= OPTIONAL_LIMIT || !sampler_has_time(sampler) ||
        slot_is_recursive(child))
        return false;
    if (child->size == SAMPLE_RANDOM)
        return random_below(sampler->random, child->depth + 1) == 0;
    if (child->size == SAMPLE_FULL)
        return true;
    bool is_scalar = view->type != SCHEMA_OBJECT && view->type != SCHEMA_ARRAY;
    const Slot *outer = child->parent->parent;
    bool at_top = !outer || (!outer->parent && outer->view->type == SCHEMA_ARRAY);
    return !view->deprecated && ((is_scalar && at_top) || view->examples);
}

typedef struct {
    Sampler *sampler;
    const Slot *slot;
    Value *object;
    Map present;
    bool valid;
} ObjectBuilder;

static void put(ObjectBuilder *builder, String name, const Value *value) {
    map_put(builder->sampler->arena, &builder->present, name, value);
    value_add_member(builder->sampler->arena, builder->object, name, value);
}

/* An optional member for which there is no valid value is left out. */
static void add_member(ObjectBuilder *builder, String name, bool required) {
    if (map_get(&builder->present, name))
        return;
    const SchemaView *view = builder->slot->view;
    Slot child = child_slot(builder->slot, schema_of_member(view, name), name);
    if (view->discriminator_value.length && string_equal(name, view->discriminator->property)) {
        const Value *tag = value_string(builder->sampler->arena, view->discriminator_value);
        if (sampler_accepts(builder->sampler, &child, tag)) {
            put(builder, name, tag);
            return;
        }
    }
    Sample sample = sample_slot(builder->sampler, &child);
    if (required || (sample.valid && sample.value->kind != VALUE_NULL))
        put(builder, name, sample.value);
    builder->valid &= sample.valid || !required;
}

/* A part that refuses other properties does not know those of the other parts. */
static bool every_part_allows(const SchemaView *view, String name) {
    LIST_EACH (const Schema *const, part, &view->parts)
        if ((*part)->additional && !(*part)->additional->types &&
            !(*part)->pattern_properties.count && !map_get(&(*part)->properties, name))
            return false;
    return true;
}

static void add_declared(ObjectBuilder *builder) {
    Sampler *sampler = builder->sampler;
    const SchemaView *view = builder->slot->view;
    SchemaDirection direction = sampler->options->direction;
    size_t room = view->property_count.max;
    LIST_EACH (const SchemaProperty, property, &view->properties)
        room -= room > 0 && schema_property_is_required(property, direction);
    LIST_EACH (const SchemaProperty, property, &view->properties) {
        if (!property->required && builder->slot->size == SAMPLE_MINIMAL)
            continue;
        Slot child = child_slot(builder->slot, property->schema, property->name);
        if (!schema_property_travels(property, direction))
            continue;
        if (property->required) {
            add_member(builder, property->name, true);
        } else if (room > 0 && every_part_allows(view, property->name) &&
                   wants_optional(sampler, &child)) {
            room--;
            sampler->optional++;
            add_member(builder, property->name, false);
        }
    }
    if (view->discriminator && every_part_allows(view, view->discriminator->property))
        add_member(builder, view->discriminator->property, false);
}

static void add_dependents(ObjectBuilder *builder) {
    for (size_t before = NOT_FOUND; before != builder->object->count;) {
        before = builder->object->count;
        LIST_EACH (const Schema *const, part, &builder->slot->view->parts)
            LIST_EACH (const PropertyDependency, dependency, &(*part)->dependencies)
                if (map_get(&builder->present, dependency->property))
                    LIST_EACH (const String, name, &dependency->required)
                        add_member(builder, *name, true);
    }
}

/* No bytes if the object takes no names but its declared ones. */
static String invent_key(ObjectBuilder *builder, size_t variant) {
    Sampler *sampler = builder->sampler;
    LIST_EACH (const Schema *const, part, &builder->slot->view->parts) {
        String key;
        if ((*part)->property_names) {
            Slot name = child_slot(builder->slot, (*part)->property_names, STRING(""));
            name.variant = variant;
            return value_as_string(sample_slot(sampler, &name).value);
        }
        if ((*part)->pattern_properties.count &&
            pattern_sample(sampler->arena, &(*part)->pattern_properties.items[0].pattern,
                           (SchemaRange){1, SCHEMA_UNBOUNDED}, KEY_LENGTH, sampler->random, &key))
            return key;
    }
    return builder->slot->view->closed ? (String){0}
                                       : string_format(sampler->arena, "key%zu", variant + 1);
}

static bool is_map(const SchemaView *view) {
    bool has_patterns = false;
    LIST_EACH (const Schema *const, part, &view->parts)
        has_patterns |= (*part)->pattern_properties.count > 0;
    return !view->properties.count && (view->additional || has_patterns);
}

static void add_up_to_count(ObjectBuilder *builder) {
    Sampler *sampler = builder->sampler;
    const SchemaView *view = builder->slot->view;
    size_t wanted = view->property_count.min;
    LIST_EACH (const SchemaProperty, property, &view->properties)
        if (builder->object->count < wanted &&
            schema_property_travels(property, sampler->options->direction))
            add_member(builder, property->name, false);
    Slot entry = child_slot(builder->slot, view->additional, STRING(""));
    if (!wanted && view->property_count.max && is_map(view) && wants_optional(sampler, &entry))
        wanted = 1;
    for (size_t i = 0;
         builder->object->count < wanted && i < wanted + UNIQUE_TRIES && i < ELEMENT_LIMIT; i++) {
        String key = invent_key(builder, i);
        if (key.length)
            add_member(builder, key, false);
    }
}

Sample sample_object(Sampler *sampler, const Slot *slot) {
    ObjectBuilder builder = {sampler, slot, value_object(sampler->arena), .valid = true};
    add_declared(&builder);
    add_up_to_count(&builder);
    add_dependents(&builder);
    return (Sample){builder.object, builder.valid};
}

static const Schema *element_schema(const SchemaView *view, size_t index) {
    const Schema *schema = schema_of_item(view, index);
    size_t position = view->prefix_items.count;
    LIST_EACH (const Schema *const, part, &view->parts) {
        size_t needed = (*part)->contains ? (*part)->contains_count.min : 0;
        if (index >= position && index - position < needed)
            return sample_merge(schema, (*part)->contains);
        position += needed;
    }
    return schema;
}

/* How many elements there must be, and how many are wanted. */
static SchemaRange element_count(Sampler *sampler, const Slot *slot) {
    const SchemaView *view = slot->view;
    if (slot->exact_size != NOT_FOUND)
        return (SchemaRange){slot->exact_size, slot->exact_size};
    size_t contained = 0;
    LIST_EACH (const Schema *const, part, &view->parts)
        contained += (*part)->contains ? (*part)->contains_count.min : 0;
    size_t least = contained ? view->prefix_items.count + contained : 0;
    least = least > view->item_count.min ? least : view->item_count.min;

    size_t wanted = view->prefix_items.count ? view->prefix_items.count : 1;
    if (slot->size == SAMPLE_RANDOM)
        wanted = least + random_below(sampler->random, RANDOM_EXTRA_ELEMENTS);
    Slot element = child_slot(slot, view->items, slot->name);
    if (slot_is_recursive(&element) || !sampler_has_time(sampler))
        wanted = 0;
    wanted = wanted < view->item_count.max ? wanted : view->item_count.max;
    return (SchemaRange){least, wanted > least ? wanted : least};
}

static Sample unique_element(Sampler *sampler, Slot *element, Map *seen) {
    Sample sample = {0};
    for (size_t try = 0; try < UNIQUE_TRIES; try++) {
        sample = sample_slot(sampler, element);
        if (!sample.valid ||
            map_put(sampler->arena, seen, json_encode(sampler->arena, sample.value), sample.value))
            return sample;
        element->variant++;
        element->size = try < 2 ? element->size : try < 4 ? SAMPLE_FULL : SAMPLE_RANDOM;
    }
    return (Sample){sample.value, false};
}

Sample sample_array(Sampler *sampler, const Slot *slot) {
    const SchemaView *view = slot->view;
    SchemaRange count = element_count(sampler, slot);
    Value *array = value_array(sampler->arena);
    Map seen = {0};
    for (size_t i = 0; i < count.max && count.max <= ELEMENT_LIMIT; i++) {
        Slot element = child_slot(slot, element_schema(view, i), slot->name);
        element.variant += i;
        Sample sample = view->unique_items ? unique_element(sampler, &element, &seen)
                                           : sample_slot(sampler, &element);
        if (!sample.valid && i >= count.min)
            break;
        value_push(sampler->arena, array, sample.value);
        if (!sample.valid)
            return (Sample){array, false};
    }
    return (Sample){array, array->count >= count.min};
}
