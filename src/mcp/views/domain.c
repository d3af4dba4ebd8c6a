/* The domain file: concepts, types and pools. */
#include "mcp/views/views.h"

#define POOL_VALUES_SHOWN 5

static const Domain *domain_of(const McpCall *call) {
    static const Domain empty;
    return call->project->domain ? call->project->domain : &empty;
}

static void start_listing(McpCall *call, const Map *entries, const char *noun, const char *titles) {
    if (entries->count == 0) {
        call_say(call, "The project has no %ss.", noun);
        return;
    }
    call_say(call, "## %zu %s%s", entries->count, noun, text_plural(entries->count));
    call_add_table(call, titles);
}

bool view_concepts(McpCall *call) {
    const Map *concepts = &domain_of(call)->concepts;
    start_listing(call, concepts, "domain concept", "Concept | Applies to | Description");
    MAP_EACH (entry, concepts) {
        const Concept *idea = entry->value;
        CALL_ROW(call, entry->key.bytes, call_codes(call, &idea->applies_to), idea->description);
    }
    return true;
}

bool view_types(McpCall *call) {
    const Map *types = &domain_of(call)->types;
    start_listing(call, types, "domain type", "Type | Format | Pattern | Pool | Description");
    MAP_EACH (entry, types) {
        const DomainType *type = entry->value;
        CALL_ROW(call, entry->key.bytes, type->format, call_code(call, type->validation.text),
                 type->pool, type->description);
    }
    return true;
}

static const char *first_values(const McpCall *call, const Literals *values) {
    NameList shown = {0};
    for (size_t i = 0; i < values->count && i < POOL_VALUES_SHOWN; i++) {
        String text = redact_string(call->arena, call->workspace->redactor,
                                    value_as_string(values->items[i].written));
        LIST_PUSH(call->arena, &shown, string_printable(call->arena, text));
    }
    return call_codes(call, &shown);
}

bool view_pools(McpCall *call) {
    const Map *pools = &domain_of(call)->pools;
    start_listing(call, pools, "value pool",
                  "Pool | Type | Size | First values | Groups | Description");
    MAP_EACH (entry, pools) {
        const ValuePool *pool = entry->value;
        NameList groups = decode_map_keys(call->arena, &pool->groups);
        CALL_ROW(call, entry->key.bytes, pool->type, call_count(call, pool->whole.count),
                 first_values(call, &pool->whole), call_codes(call, &groups), pool->description);
    }
    return true;
}

bool view_domain(McpCall *call) {
    return view_concepts(call) && view_types(call) && view_pools(call);
}

/* The names of the types that a concept's fields are, or that inputs of those names have. */
static Map types_of_concept(const McpCall *call, const Concept *idea) {
    Map types = {0};
    LIST_EACH (const char *const, field, &idea->applies_to) {
        map_put_text(call->arena, &types, *field, idea);
        LIST_EACH (const NodeInput, use, graph_inputs_named(call->project->graph, *field))
            map_put_text(call->arena, &types, use->input->type->name, idea);
    }
    return types;
}

static void add_entries(McpCall *call, const char *section, const Map *names) {
    Value *entries = value_object(call->arena), *document = value_object(call->arena);
    VALUE_EACH_MEMBER (member, value_get(domain_of(call)->written, section))
        if (map_get(names, member->key))
            value_add_member(call->arena, entries, member->key, member->value);
    value_add(call->arena, document, section, entries);
    if (entries->count > 0)
        call_add_yaml(call, redact_data(call->arena, call->workspace->redactor, document));
}

bool view_concept(McpCall *call) {
    const Domain *domain = domain_of(call);
    const char *name = call_text(call, "name");
    const Concept *idea = map_get_text(&domain->concepts, name);
    if (!idea) {
        error_fail(&call->error, "unknown concept %s", text_quote(call->arena, name));
        return decode_suggest_key(&call->error, name, &domain->concepts);
    }
    Map itself = {0}, pools = {0}, types = types_of_concept(call, idea);
    map_put_text(call->arena, &itself, name, idea);
    MAP_EACH (entry, &domain->types) {
        const DomainType *type = entry->value;
        if (type->pool && map_get(&types, entry->key))
            map_put_text(call->arena, &pools, type->pool, type);
    }
    MAP_EACH (entry, &domain->pools)
        if (map_get_text(&types, ((const ValuePool *)entry->value)->type))
            map_put(call->arena, &pools, entry->key, entry->value);
    call_say(call, "## Concept %s", call_code(call, name));
    add_entries(call, "concepts", &itself);
    add_entries(call, "types", &types);
    add_entries(call, "valuePools", &pools);
    return true;
}
