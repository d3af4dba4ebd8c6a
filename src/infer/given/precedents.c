#include "infer/given/precedents.h"

#include "infer/reach/given.h"
#include "names/lexicon.h"
#include "names/meaning.h"
#include "names/words.h"

enum { PRECEDENTS_PER_OPERATION = 2, EARLIER_WRITES = 3 };

typedef struct {
    const Operation *operation;
    NameList segments;
    size_t words; /* the segments that are no parameter */
} PathPattern;

typedef struct {
    Arena *arena;
    const Catalog *catalog;
    PathPattern *routes; /* by Operation.index */
} Matcher;

/* {id}, and also {sha}.{type} and {name}:cancel. */
static bool segment_fits(const char *declared, const char *recorded) {
    const char *open = strchr(declared, '{'), *close = strrchr(declared, '}');
    if (!open || !close)
        return text_equal(declared, recorded);
    return strncmp(declared, recorded, (size_t)(open - declared)) == 0 &&
           string_ends_with(string_of(recorded), string_of(close + 1));
}

static size_t length_of(const RecordedCall *call) {
    size_t count = call->segments.count;
    return count - (count > 0 && !*call->segments.items[count - 1]);
}

/* What comes before the route in the call's path: its base. NULL if the call is not of it. */
static const char *base_of(Arena *arena, const PathPattern *route, const RecordedCall *call) {
    size_t length = length_of(call);
    if (!operation_has_method(route->operation, call->method) || route->segments.count > length)
        return NULL;
    NameList base = {.items = call->segments.items, .count = length - route->segments.count};
    for (size_t i = 0; i < route->segments.count; i++)
        if (!segment_fits(route->segments.items[i], call->segments.items[base.count + i]))
            return NULL;
    return names_join(arena, &base, "/");
}

/* A recording's base need not be the spec's or the run's: it is the one that explains most. */
static const char *likeliest_base(const Matcher *matcher, const Recording *recording) {
    Arena *arena = matcher->arena;
    Map votes = {0};
    const char *best = "";
    size_t most = 0;
    LIST_EACH (const RecordedCall, call, &recording->calls) {
        for (size_t i = 0; call->method && i < matcher->catalog->operations.count; i++) {
            const char *base = base_of(arena, &matcher->routes[i], call);
            if (!base)
                continue;
            size_t *count = MAP_OBTAIN(arena, &votes, string_of(base), size_t);
            *count += matcher->routes[i].words;
            best = *count > most ? base : best;
            most = *count > most ? *count : most;
        }
    }
    return best;
}

static const PathPattern *route_of(const Matcher *matcher, const RecordedCall *call,
                                   const char *base) {
    if (call->operation_id) {
        const OpenApiEntry *entry = openapi_find(matcher->catalog->spec, call->operation_id);
        return entry ? &matcher->routes[entry->index] : NULL;
    }
    const PathPattern *best = NULL;
    for (size_t i = 0; i < matcher->catalog->operations.count; i++) {
        const PathPattern *route = &matcher->routes[i];
        if ((!best || route->words > best->words) &&
            text_equal(base_of(matcher->arena, route, call), base))
            best = route;
    }
    return best;
}

static const Value *path_value(Arena *arena, const PathPattern *route, const RecordedCall *call,
                               const char *name) {
    const char *slot = text_format(arena, "{%s}", name);
    bool has_path = call->method && length_of(call) >= route->segments.count;
    for (size_t i = 0; has_path && i < route->segments.count; i++) {
        String text = string_of(call->segments.items[length_of(call) - route->segments.count + i]);
        if (text_equal(route->segments.items[i], slot))
            return string_starts_with(text, STRING("{"))
                       ? value_lookup(call->variables, string_slice(text, 1, text.length - 1))
                       : value_string(arena, text);
    }
    return value_get(call->variables, name);
}

static const Value *root_value(Arena *arena, const PathPattern *route, const RecordedCall *call,
                               const OpenApiParameter *parameter) {
    if (!parameter)
        return call->body;
    if (parameter->location == PARAMETER_IN_PATH)
        return path_value(arena, route, call, parameter->name);
    if (parameter->location == PARAMETER_IN_QUERY)
        return value_get(call->query, parameter->name);
    VALUE_EACH_MEMBER (header, parameter->location == PARAMETER_IN_HEADER ? call->headers : NULL)
        if (string_is_fold(header->key, parameter->name) &&
            !words_use(words_of(arena, header->key), ONE_REQUEST_WORDS))
            return header->value;
    return NULL;
}

static bool has_unknown_part(const Value *value) {
    for (size_t i = 0; i < value_count(value); i++)
        if (has_unknown_part(value_child(value, i)))
            return true;
    return value->kind == VALUE_NULL;
}

/* A field that was sent with a value that is not known gets a null one. */
static void take_values(Arena *arena, const RequestField *field, const Value *value,
                        Precedent *precedent) {
    if (!value)
        return;
    if (field->kind == FIELD_VALUE)
        LIST_PUSH(arena, &precedent->values,
                  (GivenValue){.operation = precedent->operation->name,
                               .name = given_name_of(arena, field),
                               .value = has_unknown_part(value)
                                            ? value_null()
                                            : field_as_declared(arena, field, value)});
    LIST_EACH (const RequestField *const, child, &field->children)
        take_values(arena, *child,
                    field->kind == FIELD_OBJECT ? value_lookup(value, (*child)->name)
                    : field->kind == FIELD_ARRAY && value->kind == VALUE_ARRAY ? value_at(value, 0)
                                                                               : value,
                    precedent);
}

static bool is_tried_first(const Operation *operation, const GivenValue *given) {
    LIST_EACH (const RequestField *const, field, &operation->values) {
        const SchemaView *view = schema_view((*field)->schema);
        /* The run's own free text is how it knows what it made, so a recorded one is a last resort.
         */
        if (operation->effect != EFFECT_READ && given_matches(given, operation, *field) &&
            given->value->kind == VALUE_STRING && !view->enumeration && !(*field)->is_reference &&
            (words_mean_key((*field)->words) ||
             words_use(words_last((*field)->words), FREE_TEXT_WORDS)))
            return false;
    }
    return given->value->kind != VALUE_NULL;
}

static bool is_like(const Precedent *a, const Precedent *b) {
    for (size_t i = 0; a->values.count == b->values.count && i < a->values.count; i++)
        if (!text_equal(a->values.items[i].name, b->values.items[i].name))
            return false;
    return a->values.count == b->values.count;
}

static bool teaches_more(const Precedents *precedents, const Precedent *precedent) {
    size_t count = 0;
    LIST_EACH (const Precedent, known, precedents)
        if (known->operation == precedent->operation &&
            (++count == PRECEDENTS_PER_OPERATION || is_like(known, precedent)))
            return false;
    return true;
}

/* `writes` is in the order of the recording. */
static Operations nearest_writes(Arena *arena, const Operations *writes, const Operation *own) {
    Operations nearest = {0};
    Map taken = {0};
    for (size_t i = writes->count; i-- > 0 && nearest.count < EARLIER_WRITES;)
        if (writes->items[i] != own && map_put_pointer(arena, &taken, writes->items[i], own))
            LIST_PUSH(arena, &nearest, writes->items[i]);
    return nearest;
}

static PathPattern pattern_of(Arena *arena, const Operation *operation) {
    const OpenApiOperation *declared = operation->declared;
    PathPattern route = {.operation = operation,
                         .segments = names_split(
                             arena, declared->path ? declared->path : declared->entry->path, '/')};
    LIST_EACH (const char *const, segment, &route.segments)
        route.words += !string_ends_with(string_of(*segment), STRING("}"));
    return route;
}

static PathPattern *routes_of(Arena *arena, const Catalog *catalog) {
    PathPattern *routes = ARENA_ARRAY(arena, PathPattern, catalog->operations.count);
    LIST_EACH (const Operation *const, operation, &catalog->operations)
        routes[(*operation)->index] = pattern_of(arena, *operation);
    return routes;
}

Precedent precedent_of(Arena *arena, const Operation *operation, const RecordedCall *call) {
    const PathPattern route = pattern_of(arena, operation);
    Precedent precedent = {.operation = operation};
    LIST_EACH (const RequestField *const, root, &operation->roots)
        take_values(arena, *root, root_value(arena, &route, call, (*root)->parameter), &precedent);
    return precedent;
}

size_t precedents_take(Arena *arena, const Recording *recording, const Catalog *catalog,
                       Precedents *precedents, GivenValues *given) {
    const Matcher matcher = {
        .arena = arena, .catalog = catalog, .routes = routes_of(arena, catalog)};
    const char *base = likeliest_base(&matcher, recording);
    Map matched = {0};
    Operations writes = {0};
    LIST_EACH (const RecordedCall, call, &recording->calls) {
        if (call > recording->calls.items && call->series != call[-1].series)
            writes.count = 0;
        const PathPattern *route = route_of(&matcher, call, base);
        if (!route)
            continue;
        const Operation *operation = route->operation;
        Precedent precedent = precedent_of(arena, operation, call);
        precedent.after = nearest_writes(arena, &writes, operation);
        map_put_pointer(arena, &matched, operation, operation);
        if (operation->effect != EFFECT_READ && operation->effect != EFFECT_DELETE &&
            operation_may_be_sent(operation) && !operation_takes_password(operation))
            LIST_PUSH(arena, &writes, operation);
        if (!teaches_more(precedents, &precedent))
            continue;
        LIST_PUSH(arena, precedents, precedent);
        LIST_EACH (const GivenValue, value, &precedent.values)
            if (is_tried_first(operation, value))
                LIST_PUSH(arena, given, *value);
    }
    return matched.count;
}
