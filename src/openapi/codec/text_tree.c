#include "openapi/codec/text_tree.h"

#include "data/json.h"
#include "data/number.h"
#include "model/query.h"

enum { BRACKET_DEPTH_LIMIT = 32, BRANCH_BUDGET = 500 };

typedef struct {
    Arena *arena;
    bool allow_json;
    int branches_left;
} TreeReader;

TextPairs text_pairs_parse(Arena *arena, String encoded) {
    TextPairs pairs = {0};
    QueryPairs written = query_pairs(arena, encoded);
    LIST_EACH (const QueryPair, pair, &written)
        if (pair->written.length > 0)
            LIST_PUSH(arena, &pairs, (TextPair){.name = pair->name, .value = pair->value});
    return pairs;
}

TextTree *text_tree_child(Arena *arena, TextTree *tree, String key) {
    return MAP_OBTAIN(arena, &tree->children, key, TextTree);
}

void text_tree_add(Arena *arena, TextTree *tree, String brackets, String value) {
    String key;
    for (int depth = 0; depth < BRACKET_DEPTH_LIMIT && !string_is(brackets, "[]") &&
                        string_starts_with(brackets, STRING("[")) &&
                        string_cut(string_slice(brackets, 1, NOT_FOUND), ']', &key, &brackets);
         depth++)
        tree = text_tree_child(arena, tree, key);
    LIST_PUSH(arena, &tree->values, value);
}

static bool takes(const SchemaView *view, SchemaType type) {
    return view->type == type || (view->type != SCHEMA_ANY_TYPE && (view->types & type) &&
                                  (view->types | SCHEMA_NULL) != SCHEMA_ANY_TYPE);
}

bool text_tree_is_structured(const Schema *schema) {
    const SchemaView *view = schema_view(schema);
    return takes(view, SCHEMA_ARRAY) || takes(view, SCHEMA_OBJECT);
}

/* k,v,k,v or, exploded, k=v,k=v. False if the pieces do not pair up. */
static bool pair_up(Arena *arena, TextTree *tree, const StringList *pieces, bool explode) {
    TextTree paired = {0};
    for (size_t i = 0; i < pieces->count; i++) {
        String key = pieces->items[i];
        String value;
        if (!explode && ++i < pieces->count)
            value = pieces->items[i];
        else if (!explode || !string_cut(key, '=', &key, &value))
            return false;
        text_tree_add(arena, text_tree_child(arena, &paired, key), STRING(""), value);
    }
    *tree = paired;
    return true;
}

/* Splits the tree's values as a style without `explode` joined them, if the schema takes a list or
 * an object. */
static void text_tree_split(Arena *arena, TextTree *tree, const OpenApiParameter *parameter) {
    if (tree->children.count || !text_tree_is_structured(parameter->schema))
        return;
    StringList pieces = {0};
    LIST_EACH (const String, value, &tree->values) {
        String rest = value->bytes ? *value : STRING("");
        for (String piece; string_next_piece(
                 &rest, style_delimiter(parameter->style, parameter->explode), &piece);)
            LIST_PUSH(arena, &pieces,
                      parameter->location == PARAMETER_IN_HEADER ? string_trim(piece) : piece);
    }
    if (schema_view(parameter->schema)->type == SCHEMA_OBJECT)
        pair_up(arena, tree, &pieces, parameter->explode);
    else
        tree->values = pieces;
}

static bool accepts(const TreeReader *reader, const Schema *schema, const Value *value) {
    return value && schema_accepts(reader->arena, schema, value, SCHEMA_IN_REQUEST);
}

/* What the text is if it is not a string, or NULL. */
static const Value *typed_reading(const TreeReader *reader, String text, const SchemaView *view) {
    if (view->types & (SCHEMA_INTEGER | SCHEMA_NUMBER)) {
        if (number_is_valid(text))
            return value_number(reader->arena, text);
        String plain = number_is_decimal(text) ? number_normalize(reader->arena, text) : text;
        if (number_is_valid(plain))
            return value_number(reader->arena, plain);
    }
    if ((view->types & SCHEMA_BOOLEAN) && (string_is(text, "true") || string_is(text, "false")))
        return value_boolean(string_is(text, "true"));
    if (view->nullable && !text.length)
        return value_null();
    /* An object with no members travels as an empty value. */
    if (view->type == SCHEMA_OBJECT && !text.length)
        return value_object(reader->arena);
    if (reader->allow_json && (view->types & (SCHEMA_ARRAY | SCHEMA_OBJECT)) && text.length &&
        (text.bytes[0] == '{' || text.bytes[0] == '['))
        return json_parse(reader->arena, text, NULL);
    return NULL;
}

static const Value *read_text(const TreeReader *reader, String text, const Schema *schema) {
    const SchemaView *view = schema_view(schema);
    const Value *typed = view->types == SCHEMA_STRING ? NULL : typed_reading(reader, text, view);
    if (typed && !(view->types & SCHEMA_STRING))
        return typed;
    const Value *string = value_string(reader->arena, text);
    if (!typed)
        return string;
    bool string_first = view->type == SCHEMA_STRING || view->type == SCHEMA_ANY_TYPE;
    const Value *first = string_first ? string : typed;
    const Value *second = string_first ? typed : string;
    return !accepts(reader, schema, first) && accepts(reader, schema, second) ? second : first;
}

static const Value *read_list(const TreeReader *reader, const StringList *texts,
                              const Schema *schema) {
    const SchemaView *view = schema_view(schema);
    Value *list = value_array(reader->arena);
    for (size_t i = 0; i < texts->count; i++)
        value_push(reader->arena, list,
                   read_text(reader, texts->items[i], schema_of_item(view, i)));
    if (texts->count != 1)
        return list;
    /* An empty list travels as an empty value. */
    if (!texts->items[0].length)
        return accepts(reader, schema, list) ? list : value_array(reader->arena);
    const Value *whole = reader->allow_json ? typed_reading(reader, texts->items[0], view) : NULL;
    return value_is(whole, VALUE_ARRAY) && !accepts(reader, schema, list) ? whole : list;
}

/* A server may take any one of the values of a repeated scalar, so a bad one counts. */
static const Value *read_scalar(const TreeReader *reader, const StringList *texts,
                                const Schema *schema) {
    const Value *value = NULL;
    for (size_t i = 0; i < texts->count && (i == 0 || accepts(reader, schema, value)); i++)
        value = read_text(reader, texts->items[i], schema);
    return value ? value : value_object(reader->arena);
}

static const Value *read_tree(TreeReader *reader, const TextTree *tree, const Schema *schema);

static bool has_index_keys(const TextTree *tree) {
    uint64_t index;
    MAP_EACH (entry, &tree->children)
        if (entry->key.length && !string_to_uint64(entry->key, &index))
            return false;
    return true;
}

static const Value *read_children(TreeReader *reader, const TextTree *tree,
                                  const SchemaView *view) {
    Arena *arena = reader->arena;
    bool is_list = view->type != SCHEMA_OBJECT && has_index_keys(tree);
    Value *value = is_list ? value_array(arena) : value_object(arena);
    MAP_EACH (entry, &tree->children) {
        const Schema *schema =
            is_list ? schema_of_item(view, value->count) : schema_of_member(view, entry->key);
        const Value *child = read_tree(reader, entry->value, schema);
        if (is_list)
            value_push(arena, value, child);
        else
            value_add_member(arena, value, entry->key, child);
    }
    return value;
}

static const Value *read_tree(TreeReader *reader, const TextTree *tree, const Schema *schema) {
    const SchemaView *view = schema_view(schema);
    const Value *nearest = NULL;
    for (size_t i = 0; i < view->branches.count && reader->branches_left-- > 0; i++) {
        const Value *value = read_tree(reader, tree, view->branches.items[i]);
        if (accepts(reader, schema, value))
            return value;
        if (!nearest && schema_view(view->branches.items[i])->type == schema_type_of(value))
            nearest = value;
    }
    if (nearest)
        return nearest;
    if (tree->children.count)
        return read_children(reader, tree, view);
    if (view->type == SCHEMA_ARRAY ||
        (tree->values.count > 1 && (view->type == SCHEMA_ANY_TYPE || takes(view, SCHEMA_ARRAY))))
        return read_list(reader, &tree->values, schema);
    return read_scalar(reader, &tree->values, schema);
}

const Value *text_tree_read(Arena *arena, const TextTree *tree, const Schema *schema,
                            bool allow_json) {
    return read_tree(&(TreeReader){arena, allow_json, BRANCH_BUDGET}, tree, schema);
}

const Value *text_tree_read_parameter(Arena *arena, TextTree *tree,
                                      const OpenApiParameter *parameter) {
    if (parameter->style == PARAMETER_STYLE_JSON && tree->values.count == 1) {
        const Value *parsed = json_parse(arena, tree->values.items[0], NULL);
        if (parsed)
            return parsed;
    }
    bool one_text =
        parameter->location == PARAMETER_IN_PATH || parameter->location == PARAMETER_IN_HEADER;
    if (parameter->style != PARAMETER_STYLE_JSON &&
        parameter->style != PARAMETER_STYLE_DEEP_OBJECT && (one_text || !parameter->explode))
        text_tree_split(arena, tree, parameter);
    return text_tree_read(arena, tree, parameter->schema, parameter->location == PARAMETER_IN_FORM);
}
