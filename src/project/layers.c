#include "project/layers.h"

#include "base/file.h"

static bool decode_inputs(Decoder *decoder, const Value *value, void *target) {
    if (!decode_expect_mapping(decoder, value))
        return false;
    bool good = true;
    VALUE_EACH_MEMBER (member, value) {
        ValueSource *source = ARENA_NEW(decoder->arena, ValueSource);
        good &= decode_member(decoder, member, decode_default_value, source);
        source->location = member_location(member);
        map_put(decoder->arena, target, string_copy(decoder->arena, member->key), source);
    }
    return good;
}

static const Shape layer_shape =
    SHAPE(Layer, "a layer", {"name", decode_text, offsetof(Layer, name), FIELD_REQUIRED},
          {"description", decode_text, offsetof(Layer, description)},
          {"selectionHint", decode_text, offsetof(Layer, selection_hint)},
          {"inputs", decode_inputs, offsetof(Layer, inputs)}, FIELD_LOCATION(Layer, location));

const Layer *layer_decode(Arena *arena, const Value *document, Error *error) {
    Layer *layer = ARENA_NEW(arena, Layer);
    Decoder decoder = {.arena = arena, .error = error};
    return decode_shape(&decoder, document, &layer_shape, layer) ? layer : NULL;
}

bool layers_load(Arena *arena, const char *directory, Map *layers, Error *error) {
    size_t errors_before = error->error_count;
    NameList paths = {0};
    if (path_exists(directory))
        decode_list_files(arena, directory, &paths, error);
    LIST_EACH (const char *, path, &paths) {
        const Value *document = decode_read_file(arena, *path, error);
        const Layer *layer = document ? layer_decode(arena, document, error) : NULL;
        if (!layer)
            continue;
        const Layer *namesake = map_get_text(layers, layer->name);
        if (namesake)
            error_set(error, decode_value_location(document, "name"),
                      "the layer %s is also declared in %s", text_quote(arena, layer->name),
                      text_quote(arena, namesake->location.source->name));
        else
            map_put_text(arena, layers, layer->name, layer);
    }
    return error->error_count == errors_before;
}

static bool check_shape(const ValueSource *source, const Node *node, const Input *input,
                        Error *error) {
    const char *subject =
        text_format(error->arena, "input %s of node %s", text_quote(error->arena, input->name),
                    text_quote(error->arena, node->name));
    return value_source_check_shape(source, input->type, subject, error);
}

static void check_entry(const char *key, const ValueSource *source, const Graph *graph,
                        Error *error) {
    StepReference target;
    const Map *candidates = &graph->inputs_by_name;
    const char *unknown = key;
    if (step_reference_parse(error->arena, key, source->location, &target)) {
        const Node *node = graph_node(graph, target.step);
        if (node && node_input(node, target.name)) {
            check_shape(source, node, node_input(node, target.name), error);
            return;
        }
        candidates = node ? &node->inputs_by_name : &graph->nodes_by_name;
        unknown = node ? target.name : target.step;
    } else if (graph_inputs_named(graph, key)->count) {
        size_t problems_before = error->problems.count;
        LIST_EACH (const NodeInput, reached, graph_inputs_named(graph, key))
            if (error->problems.count == problems_before)
                check_shape(source, reached->node, reached->input, error);
        return;
    }
    error_set(error, source->location, "the key %s matches no input",
              text_quote(error->arena, key));
    decode_suggest_key(error, unknown, candidates);
}

bool layer_check(const Layer *layer, const Graph *graph, Error *error) {
    size_t errors_before = error->error_count;
    MAP_EACH (entry, &layer->inputs)
        check_entry(entry->key.bytes, entry->value, graph, error);
    return error->error_count == errors_before;
}

static void apply_entry(ValueSource *current, const ValueSource *entry, const Layer *layer) {
    if (!entry)
        return;
    bool has_source = value_source_has_source(entry);
    if (!has_source && !entry->constraint && !entry->select && entry->pool_strategy == POOL_UNSET)
        return;
    const ValueSource before = *current;
    if (has_source) {
        *current = *entry;
        current->select = entry->from.step ? before.select : NULL;
    }
    if (entry->select)
        current->select = entry->select;
    current->constraint = entry->constraint ? entry->constraint : before.constraint;
    current->pool_strategy =
        entry->pool_strategy != POOL_UNSET ? entry->pool_strategy : before.pool_strategy;
    current->origin = ORIGIN_LAYER;
    current->layer = layer->name;
}

ValueSource layers_default(const LayerStack *stack, const Node *node, const Input *input) {
    ValueSource source = input->default_value;
    if (!stack || stack->count == 0)
        return source;
    Arena *scratch = arena_create();
    const char *dotted = text_format(scratch, "%s.%s", node->name, input->name);
    LIST_EACH (const Layer *const, layer, stack) {
        if (!strchr(input->name, '.'))
            apply_entry(&source, map_get_text(&(*layer)->inputs, input->name), *layer);
        apply_entry(&source, map_get_text(&(*layer)->inputs, dotted), *layer);
    }
    arena_destroy(scratch);
    return source;
}
