/* Between values and XML, as the `xml` keyword of a schema describes it. */
#include "openapi/codec/text_tree.h"

static const Value *xml_keyword(const Schema *schema, const char *key) {
    LIST_EACH (const Schema *const, part, &schema_view(schema)->parts) {
        const Value *value = value_get(value_get(schema_source(*part), "xml"), key);
        if (value)
            return value;
    }
    return NULL;
}

/* OpenAPI 3.2 says with `nodeType` what earlier versions say with a flag. */
static bool is_node(const Schema *schema, const char *flag, const char *node_type) {
    return value_is_true(xml_keyword(schema, flag)) ||
           value_is_text(xml_keyword(schema, "nodeType"), node_type);
}

static bool is_attribute(const Schema *schema) {
    return is_node(schema, "attribute", "attribute");
}

static bool is_text(const Schema *schema) {
    return is_node(schema, "x-text", "text") || is_node(schema, "x-text", "cdata");
}

static bool is_wrapped(const Schema *schema) {
    return is_node(schema, "wrapped", "element");
}

static String local_name(const Schema *schema, String fallback) {
    String name = value_as_string(xml_keyword(schema, "name"));
    return name.length > 0 ? name : fallback;
}

/* The name with its prefix. The namespace is declared on `element`. */
static String declare_name(Arena *arena, XmlElement *element, const Schema *schema, String name) {
    String prefix = value_as_string(xml_keyword(schema, "prefix"));
    XmlAttribute space = {.name = STRING("xmlns"),
                          .value = value_as_string(xml_keyword(schema, "namespace"))};
    if (prefix.length > 0) {
        space.name = string_concat(arena, STRING("xmlns:"), prefix);
        name = string_concat(arena, string_concat(arena, prefix, STRING(":")), name);
    }
    /* A default namespace would not hold for an attribute, but for its element. */
    bool is_needless = space.value.length == 0 || (prefix.length == 0 && is_attribute(schema));
    LIST_EACH (const XmlAttribute, known, &element->attributes)
        is_needless |= string_equal(known->name, space.name);
    if (!is_needless)
        LIST_PUSH(arena, &element->attributes, space);
    return name;
}

/* In the schema itself, else in the first of its alternatives that has it. */
static const Schema *member_schema(const SchemaView *view, String name) {
    for (size_t i = 0; !schema_property(view, name) && i < view->branches.count; i++)
        if (schema_property(schema_view(view->branches.items[i]), name))
            view = schema_view(view->branches.items[i]);
    return schema_of_member(view, name);
}

/* The items of a list at the root have no property to be named after. */
static String item_name(const SchemaView *list, String outer, bool is_root) {
    const char *component = schema_view(list->items)->name;
    return is_root ? string_of(component ? component : "item") : outer;
}

static XmlElement *add_element(Arena *arena, XmlElement *parent, const Schema *schema, String name,
                               const Value *value);

static void add_member(Arena *arena, XmlElement *element, const Schema *schema, String key,
                       const Value *value) {
    if (value->kind == VALUE_NULL || key.length == 0)
        return;
    if (is_attribute(schema)) {
        String name = declare_name(arena, element, schema, local_name(schema, key));
        LIST_PUSH(arena, &element->attributes,
                  (XmlAttribute){.name = name, .value = value_to_text(arena, value)});
    } else if (is_text(schema)) {
        element->text = value_to_text(arena, value);
    } else if (value->kind == VALUE_ARRAY && !is_wrapped(schema)) {
        VALUE_EACH_ITEM (item, value)
            add_element(arena, element, schema_view(schema)->items, key, item);
    } else {
        add_element(arena, element, schema, key, value);
    }
}

static XmlElement *add_element(Arena *arena, XmlElement *parent, const Schema *schema, String name,
                               const Value *value) {
    const SchemaView *view = schema_view(schema);
    name = local_name(schema, name);
    XmlElement *element = xml_add(arena, parent, name);
    element->name = declare_name(arena, element, schema, name);
    VALUE_EACH_ITEM (item, value)
        add_element(arena, element, view->items, item_name(view, name, !parent), item);
    VALUE_EACH_MEMBER (member, value)
        add_member(arena, element, member_schema(view, member->key), member->key, member->value);
    if (!value_is(value, VALUE_ARRAY) && !value_is(value, VALUE_OBJECT))
        element->text = value_to_text(arena, value);
    return element;
}

const XmlElement *openapi_encode_xml(Arena *arena, const Schema *schema, String name,
                                     const Value *value) {
    const char *component = schema_view(schema)->name;
    return add_element(arena, NULL, schema, component ? string_of(component) : name, value);
}

static String without_prefix(String name) {
    return string_slice(name, string_find_last_byte(name, ':') + 1, NOT_FOUND);
}

static const Value *read_text(Arena *arena, String text, const Schema *schema) {
    TextTree leaf = {.values = {.items = &text, .count = 1}};
    return text_tree_read(arena, &leaf, schema, false);
}

static const Value *read_list(Arena *arena, const XmlElements *elements, const Schema *items) {
    Value *list = value_array(arena);
    LIST_EACH (XmlElement *const, element, elements)
        value_push(arena, list, openapi_decode_xml(arena, items, *element));
    return list;
}

/* What one name holds in an element. */
typedef struct {
    XmlElements elements;
    const String *attribute;
    bool is_read;
} Named;

/* NULL if the element lacks it. */
static const Value *read_property(Arena *arena, const XmlElement *element, Map *names,
                                  const SchemaProperty *property) {
    const Schema *schema = property->schema;
    const SchemaView *view = schema_view(schema);
    bool repeats = view->type == SCHEMA_ARRAY && !is_wrapped(schema);
    Named *found =
        MAP_OBTAIN(arena, names, local_name(repeats ? view->items : schema, property->name), Named);
    found->is_read = true;
    if (is_text(schema))
        return read_text(arena, element->text, schema);
    if (is_attribute(schema))
        return found->attribute ? read_text(arena, *found->attribute, schema) : NULL;
    /* An empty list that has no wrapper leaves no trace. */
    if (repeats && (found->elements.count > 0 || property->required))
        return read_list(arena, &found->elements, view->items);
    return found->elements.count > 0 ? openapi_decode_xml(arena, schema, found->elements.items[0])
                                     : NULL;
}

static void read_properties(Arena *arena, const XmlElement *element, Map *names,
                            const SchemaView *view, const SchemaView *outer, Value *object) {
    LIST_EACH (const SchemaProperty, property, &view->properties) {
        SchemaProperty read = *property;
        read.required &= !outer;
        if (!outer || !value_member(object, property->name))
            value_add_member(arena, object, read.name, read_property(arena, element, names, &read));
    }
}

const Value *openapi_decode_xml(Arena *arena, const Schema *schema, const XmlElement *element) {
    const SchemaView *view = schema_view(schema);
    if (view->type == SCHEMA_ARRAY && string_trim(element->text).length == 0)
        return read_list(arena, &element->children, view->items);
    Map names = {0};
    LIST_EACH (XmlElement *const, child, &element->children) {
        Named *group = MAP_OBTAIN(arena, &names, without_prefix((*child)->name), Named);
        LIST_PUSH(arena, &group->elements, *child);
    }
    bool takes_attributes = view->type == SCHEMA_OBJECT || view->type == SCHEMA_ANY_TYPE;
    LIST_EACH (const XmlAttribute, attribute, &element->attributes)
        if (takes_attributes && !string_starts_with(attribute->name, STRING("xmlns")))
            MAP_OBTAIN(arena, &names, without_prefix(attribute->name), Named)->attribute =
                &attribute->value;
    bool has_text_member = false;
    LIST_EACH (const SchemaProperty, property, &view->properties)
        has_text_member |= is_text(property->schema);
    if (names.count == 0 && !has_text_member &&
        (view->type != SCHEMA_OBJECT || string_trim(element->text).length > 0))
        return read_text(arena, element->text, schema);

    Value *object = value_object(arena);
    read_properties(arena, element, &names, view, NULL, object);
    LIST_EACH (const Schema *const, branch, &view->branches)
        read_properties(arena, element, &names, schema_view(*branch), view, object);
    MAP_EACH (entry, &names) {
        const Named *rest = entry->value;
        if (rest->is_read)
            continue;
        const Value *list = read_list(arena, &rest->elements, view->additional);
        value_add_member(arena, object, entry->key,
                         list->count > 1    ? list
                         : list->count == 1 ? list->items[0]
                                            : read_text(arena, *rest->attribute, view->additional));
    }
    return object;
}
