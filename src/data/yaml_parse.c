#include "data/yaml.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/map.h"
#include "data/json.h"
#include "data/yaml_explain.h"
#include "data/yaml_scalar.h"

enum { ALIAS_NODE_LIMIT = 1000000, SMALL_MAPPING = 16 };

/* What an alias would add, were it written out. */
typedef struct {
    const Value *value;
    size_t nodes;
    int height;
} Anchor;

typedef struct {
    Arena *arena, *scratch;
    const Source *source;
    YamlStrictness strictness;
    Error *error;
    yaml_parser_t parser;
    yaml_event_t event;
    Map anchors;
    size_t nodes, alias_nodes;
    int deepest;
    LIST(Member) pending; /* the children of the open containers */
} YamlReader;

static Value *read_node(YamlReader *reader, int depth);

static bool advance(YamlReader *reader) {
    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(&reader->parser, &reader->event))
        return true;
    yaml_explain_failure(&reader->parser, reader->source, reader->error);
    return false;
}

static Location here(const YamlReader *reader) {
    return yaml_location(reader->source, reader->event.start_mark);
}

static bool reach_depth(YamlReader *reader, int depth) {
    if (depth > reader->deepest)
        reader->deepest = depth;
    return depth <= NESTING_LIMIT || error_set(reader->error, here(reader),
                                               "nested deeper than the limit of %d", NESTING_LIMIT);
}

static Value *read_scalar(YamlReader *reader) {
    const yaml_event_t *event = &reader->event;
    const char *tag = (const char *)event->data.scalar.tag;
    String text = string_copy(
        reader->arena, (String){(const char *)event->data.scalar.value, event->data.scalar.length});
    bool is_plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    if (text_equal(tag, "tag:yaml.org,2002:binary")) {
        text = string_replace(reader->scratch, text, STRING("\n"), STRING(""));
        text = string_replace(reader->scratch, text, STRING(" "), STRING(""));
        if (base64_decode(reader->arena, text, &text))
            return value_string(reader->arena, text);
        error_set(reader->error, here(reader), "this !!binary value is not base64");
        return NULL;
    }
    if (reader->strictness == YAML_STRICT && tag && tag[0] == '!') {
        error_set(reader->error, here(reader), "unknown YAML tag %s",
                  text_quote(reader->error->arena, tag));
        error_hint(reader->error, "a value that starts with ! needs quotes");
    } else if (reader->strictness == YAML_STRICT && is_plain &&
               yaml_starts_with_curly_quote(text)) {
        error_set(reader->error, here(reader), "a curly quote stands for a straight one");
        error_hint(reader->error, "YAML's quotes are \" and '; to keep a curly quote, put the "
                                  "whole value inside them");
    }
    bool is_typed = tag ? !text_equal(tag, YAML_STR_TAG) && tag[0] != '!' : is_plain;
    return is_typed ? yaml_plain_scalar(reader->arena, text) : value_string(reader->arena, text);
}

static Value *read_alias(YamlReader *reader, int depth) {
    const char *name = (const char *)reader->event.data.alias.anchor;
    const Anchor *anchor = map_get_text(&reader->anchors, name);
    if (!anchor) {
        error_set(reader->error, here(reader), "the alias *%s has no finished anchor before it",
                  name);
        error_hint(reader->error, "a value that starts with * needs quotes");
        return NULL;
    }
    reader->nodes += anchor->nodes;
    reader->alias_nodes += anchor->nodes;
    if (reader->alias_nodes > ALIAS_NODE_LIMIT) {
        error_set(reader->error, here(reader),
                  "aliases add more than the limit of 1,000,000 nodes");
        return NULL;
    }
    if (!reach_depth(reader, depth + anchor->height))
        return NULL;
    Value *value = value_copy_shallow(reader->arena, anchor->value);
    value->flags |= VALUE_ALIASED;
    return value;
}

/* A mapping that is being read: its members are `pending` from `first` on. */
typedef struct {
    size_t first, indexed;
    Map index; /* the keys of a large mapping, in the order of its members */
} Mapping;

static Member *find_member(YamlReader *reader, Mapping *mapping, String key) {
    size_t count = reader->pending.count;
    if (count - mapping->first <= SMALL_MAPPING) {
        for (size_t i = mapping->first; i < count; i++)
            if (string_equal(reader->pending.items[i].key, key))
                return &reader->pending.items[i];
        return NULL;
    }
    for (size_t i = mapping->first + mapping->indexed; i < count; i++, mapping->indexed++)
        map_put(reader->scratch, &mapping->index, reader->pending.items[i].key, NULL);
    const MapEntry *entry = map_find(&mapping->index, key);
    return entry ? &reader->pending.items[mapping->first + (size_t)(entry - mapping->index.entries)]
                 : NULL;
}

static void add_member(YamlReader *reader, Mapping *mapping, const Value *key, const Value *value) {
    Member member = {value_spelling(key), value, key->location.line, key->location.column};
    Member *earlier = find_member(reader, mapping, member.key);
    if (!earlier)
        LIST_PUSH(reader->scratch, &reader->pending, member);
    else if (reader->strictness == YAML_LENIENT)
        *earlier = member;
    else
        error_set(reader->error, key->location, "repeated key %s (first on line %u)",
                  string_quote(reader->error->arena, member.key), earlier->line);
}

/* Written keys beat merged ones, and an earlier merged mapping beats a later one. */
static bool merge(YamlReader *reader, Mapping *mapping, const Value *merged, bool may_be_list) {
    if (may_be_list && merged->kind == VALUE_ARRAY) {
        VALUE_EACH_ITEM (item, merged)
            if (!merge(reader, mapping, item, false))
                return false;
        return true;
    }
    if (merged->kind != VALUE_OBJECT)
        return error_set(reader->error, merged->location,
                         "<< merges a mapping or a list of mappings, not %s",
                         value_describe(merged));
    VALUE_EACH_MEMBER (member, merged)
        if (!find_member(reader, mapping, member->key))
            LIST_PUSH(reader->scratch, &reader->pending, *member);
    return true;
}

static bool check_key(YamlReader *reader, const Value *key, Location mapping) {
    if (key->kind != VALUE_ARRAY && key->kind != VALUE_OBJECT)
        return true;
    if (key->kind == VALUE_OBJECT && key->location.column == mapping.column + 1)
        yaml_explain_placeholder(mapping, reader->error);
    else
        error_set(reader->error, key->location, "a key must be text, not %s", value_describe(key));
    return false;
}

static Value *read_mapping(YamlReader *reader, int depth) {
    Location location = here(reader);
    Value *object = value_object(reader->arena), *merges = NULL;
    Mapping mapping = {.first = reader->pending.count};
    while (advance(reader) && reader->event.type != YAML_MAPPING_END_EVENT) {
        const Value *key = read_node(reader, depth + 1);
        if (!key || !check_key(reader, key, location) || !advance(reader))
            return NULL;
        const Value *value = read_node(reader, depth + 1);
        if (!value)
            return NULL;
        if ((key->flags & VALUE_PLAIN) && value_is_text(key, "<<")) {
            merges = merges ? merges : value_array(reader->scratch);
            value_push(reader->scratch, merges, value);
            object->flags |= VALUE_ALIASED;
        } else {
            add_member(reader, &mapping, key, value);
        }
    }
    if (reader->event.type != YAML_MAPPING_END_EVENT)
        return NULL;
    VALUE_EACH_ITEM (merged, merges)
        if (!merge(reader, &mapping, merged, true))
            return NULL;
    object->count = reader->pending.count - mapping.first;
    object->capacity = (uint32_t)object->count;
    if (object->count > 0)
        object->members = arena_duplicate(reader->arena, reader->pending.items + mapping.first,
                                          object->count * sizeof(Member));
    reader->pending.count = mapping.first;
    return object;
}

static Value *read_sequence(YamlReader *reader, int depth) {
    Value *array = value_array(reader->arena);
    while (advance(reader)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return array;
        const Value *item = read_node(reader, depth + 1);
        if (!item)
            break;
        value_push(reader->arena, array, item);
    }
    return NULL;
}

static const char *anchor_name(const yaml_event_t *event) {
    if (event->type == YAML_SCALAR_EVENT)
        return (const char *)event->data.scalar.anchor;
    if (event->type == YAML_MAPPING_START_EVENT)
        return (const char *)event->data.mapping_start.anchor;
    if (event->type == YAML_SEQUENCE_START_EVENT)
        return (const char *)event->data.sequence_start.anchor;
    return NULL;
}

/* Reads the node that the current event starts, and stops on its last event. */
static Value *read_node(YamlReader *reader, int depth) {
    Location location = here(reader);
    const char *name = text_copy(reader->scratch, anchor_name(&reader->event));
    size_t nodes_before = reader->nodes++;
    int deepest_before = reader->deepest;
    reader->deepest = depth;

    Value *value = NULL;
    if (reader->event.type == YAML_SCALAR_EVENT)
        value = read_scalar(reader);
    else if (reader->event.type == YAML_ALIAS_EVENT)
        value = read_alias(reader, depth);
    else if (reach_depth(reader, depth + 1))
        value = reader->event.type == YAML_MAPPING_START_EVENT ? read_mapping(reader, depth)
                                                               : read_sequence(reader, depth);
    if (!value)
        return NULL;
    value->location = location;
    if (name) {
        Anchor *anchor = ARENA_NEW(reader->scratch, Anchor);
        *anchor = (Anchor){value, reader->nodes - nodes_before, reader->deepest - depth};
        map_put_text(reader->scratch, &reader->anchors, name, anchor);
    }
    if (deepest_before > reader->deepest)
        reader->deepest = deepest_before;
    return value;
}

static const Value *read_stream(YamlReader *reader) {
    Value *document = ARENA_NEW(reader->arena, Value);
    document->location = (Location){reader->source, 1, 1};
    while (advance(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT)
            return document;
        if (reader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        Value *value = advance(reader) ? read_node(reader, 0) : NULL;
        if (!value)
            break;
        if (value->kind != VALUE_NULL && document->kind != VALUE_NULL) {
            error_set(reader->error, value->location, "a second YAML document starts here");
            error_hint(reader->error, "a file holds one document; remove the --- above");
            break;
        }
        if (value->kind != VALUE_NULL)
            document = value;
    }
    return NULL;
}

const Value *yaml_parse(Arena *arena, const Source *source, YamlStrictness strictness,
                        Error *error) {
    YamlReader reader = {arena, arena_create(), source, strictness, error};
    /* Without its final newline, a block scalar that ends the file would lose its own. */
    String text = source->text;
    if (!string_ends_with(text, STRING("\n")))
        text = string_concat(reader.scratch, text, STRING("\n"));
    if (!yaml_parser_initialize(&reader.parser))
        out_of_memory();
    yaml_parser_set_encoding(&reader.parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text.bytes, text.length);
    const Value *document = read_stream(&reader);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    arena_destroy(reader.scratch);
    return document;
}

const Value *yaml_read_file(Arena *arena, const char *path, size_t limit, Error *error) {
    const Source *source = source_read(arena, path, limit, error);
    return source ? yaml_parse(arena, source, YAML_STRICT, error) : NULL;
}

const Value *document_parse(Arena *arena, const Source *source, Error *error) {
    String text = string_trim(source->text);
    if (!string_starts_with(text, STRING("{")) && !string_starts_with(text, STRING("[")))
        return yaml_parse(arena, source, YAML_LENIENT, error);
    /* Flow-style YAML starts the same way. If neither reads it, JSON was the likelier intent. */
    Error as_json = {.arena = arena}, as_yaml = {.arena = arena};
    const Value *value = json_parse_source(arena, source, &as_json);
    if (!value)
        value = yaml_parse(arena, source, YAML_LENIENT, &as_yaml);
    if (!value)
        error_append(error, &as_json);
    return value;
}
