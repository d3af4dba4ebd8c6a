/* Compiles an operation on first use, and holds what its parts have in common. */
#include <stdatomic.h>

#include "openapi/model/state.h"

void builder_fail(OperationBuilder *builder, const Value *where, const char *defect) {
    if (builder->operation->defect)
        return;
    builder->operation->defect = defect;
    builder->defect_location = value_location(where);
}

DocumentPlace builder_follow(OperationBuilder *builder, DocumentPlace parent, const Value *value) {
    DocumentPlace place = documents_enter(&builder->store->documents, parent, value);
    const char *failure = documents_follow(&builder->store->documents, &place);
    if (failure) {
        builder_fail(builder, value_get(place.value, "$ref"), failure);
        place.value = NULL;
    }
    place.name = NULL;
    return place;
}

const Schema *builder_schema(OperationBuilder *builder, DocumentPlace parent, const Value *value) {
    if (!builder_follow(builder, parent, value).value)
        return NULL;
    return schema_store_compile(builder->store,
                                documents_enter(&builder->store->documents, parent, value));
}

const Value *builder_examples(OperationBuilder *builder, DocumentPlace holder) {
    const Value *single = value_get(holder.value, "example");
    single = single ? single : value_get(holder.value, "x-example");
    const Value *named = value_get(holder.value, "examples");
    if (!single && !named)
        return NULL;
    Documents *documents = &builder->store->documents;
    Value *examples = value_array(builder->arena);
    if (single)
        value_push(builder->arena, examples, single);
    VALUE_EACH_MEMBER (member, named) {
        DocumentPlace example = documents_enter(documents, holder, member->value);
        if (documents_follow(documents, &example))
            continue;
        const Value *value = value_get(example.value, "dataValue");
        value = value ? value : value_get(example.value, "value");
        if (value)
            value_push(builder->arena, examples, value);
    }
    return examples->count ? examples : NULL;
}

/* Some documents tell operations on one path apart by a query or a fragment in the key. */
static const char *route_path(Arena *arena, const char *written) {
    String path = {written, strcspn(written, "?#")};
    if (string_ends_with(path, STRING("{")))
        path.length--;
    return text_format(arena, "%s%s", written[0] == '/' ? "" : "/",
                       path_without_marks(arena, path));
}

static const char *base_path(const OperationBuilder *builder) {
    const char *path =
        openapi_server_path(builder->arena, value_get(builder->place.value, "servers"));
    if (!path)
        path = openapi_server_path(builder->arena, value_get(builder->path_item.value, "servers"));
    return path ? path : builder->spec->base_path;
}

static void disable(const OperationBuilder *builder) {
    OpenApiOperation *operation = builder->operation;
    const OpenApiEntry *entry = operation->entry;
    *operation =
        (OpenApiOperation){entry, operation->defect, operation->path, operation->base_path};
    const char *label =
        entry->id ? entry->id : text_format(builder->arena, "%s %s", entry->method, entry->path);
    error_warn(&builder->store->flaws, builder->defect_location, "operation %s is disabled: %s",
               text_quote(builder->arena, label), operation->defect);
}

static const OpenApiOperation *compile(const OpenApi *spec, const OpenApiEntry *entry) {
    OpenApiState *state = spec->state;
    Arena *arena = state->store->arena;
    const EntryState *places = &state->entries.items[entry->index];
    OpenApiOperation *operation = ARENA_NEW(arena, OpenApiOperation);
    operation->spec = spec;
    OperationBuilder builder = {spec,
                                state->store,
                                arena,
                                state->is_swagger,
                                operation,
                                places->operation,
                                places->path_item};
    operation->entry = entry;
    operation->path = route_path(arena, entry->path);
    operation->base_path = base_path(&builder);
    if (entry->source->kind != VALUE_OBJECT)
        builder_fail(
            &builder, entry->source,
            text_format(arena, "it must be a mapping, not %s", value_describe(entry->source)));

    ParameterPlaces body_parameters = builder_read_parameters(&builder);
    builder_read_body(&builder, &body_parameters);
    builder_read_responses(&builder);
    builder_read_security(&builder);
    if (operation->defect)
        disable(&builder);
    return operation;
}

const OpenApiOperation *openapi_operation(const OpenApi *spec, const OpenApiEntry *entry) {
    EntryState *state = &spec->state->entries.items[entry->index];
    const OpenApiOperation *operation =
        atomic_load_explicit(&state->compiled, memory_order_acquire);
    if (operation)
        return operation;
    pthread_mutex_lock(&spec->state->store->lock);
    operation = atomic_load_explicit(&state->compiled, memory_order_relaxed);
    if (!operation) {
        operation = compile(spec, &spec->entries.items[entry->index]);
        atomic_store_explicit(&state->compiled, operation, memory_order_release);
    }
    pthread_mutex_unlock(&spec->state->store->lock);
    return operation;
}
