#include "operation/tree.h"

#include "names/lexicon.h"
#include "names/meaning.h"
#include "names/words.h"
#include "rpc/extensions.h"

/* Past OPTIONAL_LIMIT fields only the required ones are added. */
enum { NESTING = 6, OPTIONAL_DEPTH = 4, OPTIONAL_LIMIT = 200, FIELD_LIMIT = 600, BRANCH_LIMIT = 4 };

typedef struct {
    Arena *arena;
    Operation *operation;
    bool is_flat;
    size_t count;
} Grower;

/* In any other style an object is one text, which only the codec can put together. */
static bool spreads_members(const OpenApiParameter *parameter) {
    return parameter->style == PARAMETER_STYLE_DEEP_OBJECT ||
           (parameter->style == PARAMETER_STYLE_FORM && parameter->explode);
}

static bool has_properties(const SchemaView *view) {
    bool any = view->properties.count > 0;
    LIST_EACH (const Schema *const, branch, &view->branches)
        any |= schema_view(*branch)->properties.count > 0;
    return any && view->type == SCHEMA_OBJECT;
}

static FieldKind kind_of(const Grower *grower, const RequestField *field, size_t level) {
    const SchemaView *view = schema_view(field->schema);
    const OpenApiParameter *parameter = field->parameter;
    bool is_whole = parameter ? parameter->location != PARAMETER_IN_QUERY ||
                                    parameter->style == PARAMETER_STYLE_JSON ||
                                    (view->type == SCHEMA_OBJECT && !spreads_members(parameter))
                              : grower->operation->media->kind == MEDIA_OTHER;
    if (grower->is_flat) {
        bool has_inputs =
            parameter ? view->type == SCHEMA_OBJECT && view->properties.count > 0
                      : has_properties(view) && grower->operation->media->kind != MEDIA_NOTATION;
        return level == 0 && !is_whole && has_inputs ? FIELD_OBJECT : FIELD_VALUE;
    }
    if (is_whole || level >= NESTING || grower->count >= FIELD_LIMIT || view->enumeration)
        return FIELD_VALUE;
    if (view->branches.count > 0)
        return FIELD_CHOICE;
    if (view->type == SCHEMA_ARRAY && view->item_count.min <= 1 && view->item_count.max > 0 &&
        view->prefix_items.count == 0)
        return FIELD_ARRAY;
    return view->properties.count > 0 || (view->closed && level == 0 && !parameter) ? FIELD_OBJECT
                                                                                    : FIELD_VALUE;
}

RequestField *field_child(Arena *arena, const RequestField *parent, const Schema *schema,
                          const String *name) {
    RequestField *child = ARENA_NEW(arena, RequestField);
    Value *examples = value_array(arena);
    VALUE_EACH_ITEM (example, parent->examples) {
        const Value *part = name                          ? value_lookup(example, *name)
                            : parent->kind == FIELD_ARRAY ? value_at(example, 0)
                                                          : example;
        if (part)
            value_push(arena, examples, part);
    }
    *child = (RequestField){.operation = parent->operation,
                            .parameter = parent->parameter,
                            .parent = parent,
                            .depth = parent->depth + (name != NULL),
                            .name = name ? *name : parent->name,
                            .words = name ? words_of(arena, *name) : parent->words,
                            .schema = schema,
                            .examples = examples,
                            .required = true,
                            .is_loose = parent->is_loose};
    return child;
}

static void expand(Grower *grower, RequestField *field, size_t level);

static void add_child(Grower *grower, RequestField *field, RequestField *child, size_t level) {
    expand(grower, child, level + 1);
    LIST_PUSH(grower->arena, &field->children, child);
}

static bool can_be_sent(const Grower *grower, const RequestField *holder,
                        const SchemaProperty *property) {
    const Operation *operation = grower->operation;
    const OpenApiParameter *parameter = holder->parameter;
    String name = property->name;
    if (!schema_property_travels(property, SCHEMA_IN_REQUEST))
        return false;
    /* The member would stand in the query under the name of another parameter. */
    if (parameter)
        return parameter->style != PARAMETER_STYLE_FORM ||
               !openapi_parameter(operation->declared, PARAMETER_IN_QUERY, name);
    if (operation->patching && holder->depth == 0 && string_is_fold(name, "id"))
        return false;
    return operation->media->kind == MEDIA_JSON ||
           (name.length > 0 && !string_contains(name, STRING("{{")));
}

bool field_requires(const RequestField *object, const SchemaProperty *property) {
    return schema_property_is_required(property, SCHEMA_IN_REQUEST) &&
           !(object->operation->patching && object->depth == 0 && object->is_loose);
}

/* The schema may be one of a choice, or may inherit the discriminator by `allOf`. */
static void tell_subtype(Arena *arena, const SchemaView *view, RequestField *field) {
    if (!view->discriminator || view->discriminator_value.length == 0 || view->branches.count > 0 ||
        !string_equal(view->discriminator->property, field->name))
        return;
    Value *only = value_array(arena);
    value_push(arena, only, value_string(arena, view->discriminator_value));
    field->examples = only;
    field->schema = schema_only(field->schema, view->discriminator_value);
    field->required = true;
}

static void add_properties(Grower *grower, RequestField *field, size_t level) {
    const SchemaView *view = schema_view(field->schema);
    LIST_EACH (const SchemaProperty, property, &view->properties) {
        if (!can_be_sent(grower, field, property))
            continue;
        RequestField *child = field_child(grower->arena, field, property->schema, &property->name);
        child->required = field_requires(field, property);
        tell_subtype(grower->arena, view, child);
        child->required &= !grower->is_flat || !field->parameter || field->required;
        if (child->required || grower->is_flat || field->depth <= 1 ||
            (field->depth < OPTIONAL_DEPTH && grower->count < OPTIONAL_LIMIT))
            add_child(grower, field, child, level);
    }
}

/* A property of the alternatives is required if they all require it. */
static void add_branch_properties(Grower *grower, RequestField *field) {
    const SchemaView *view = schema_view(field->schema);
    Map known = {0};
    LIST_EACH (const Schema *const, branch, &view->branches) {
        LIST_EACH (const SchemaProperty, property, &schema_view(*branch)->properties) {
            if (schema_property(view, property->name) || !can_be_sent(grower, field, property) ||
                !map_put(grower->arena, &known, property->name, property))
                continue;
            RequestField *child =
                field_child(grower->arena, field, property->schema, &property->name);
            LIST_EACH (const Schema *const, other, &view->branches) {
                const SchemaProperty *same = schema_property(schema_view(*other), property->name);
                child->required &= same && same->required;
                child->is_loose |= same && same->schema != property->schema;
            }
            add_child(grower, field, child, 0);
        }
    }
}

static Upload upload_of(const Grower *grower, const RequestField *field) {
    const Operation *operation = grower->operation;
    const OpenApiMedia *media = operation->media;
    if (field->parameter)
        return (Upload){0};
    OpenApiParameter place = {.name = "", .content_type = media->type};
    if (media->kind == MEDIA_MULTIPART && field->depth == 1)
        place = openapi_form_field(grower->arena, media, field->name);
    else if (field->parent)
        return (Upload){0};
    else if (media->kind == MEDIA_FORM || media->kind == MEDIA_MULTIPART)
        place.content_type = NULL;
    /* A body of another type is bytes, whatever its schema says that they hold. */
    bool is_bytes = media->kind == MEDIA_OTHER && schema_view(field->schema)->type != SCHEMA_STRING;
    place.schema = is_bytes ? NULL : field->schema;
    return openapi_upload(grower->arena, operation->declared, &place);
}

static void expand(Grower *grower, RequestField *field, size_t level) {
    Arena *arena = grower->arena;
    const SchemaView *view = schema_view(field->schema);
    Value *examples = value_array(arena);
    VALUE_EACH_ITEM (example, field->examples)
        value_push(arena, examples, example);
    VALUE_EACH_ITEM (example, view->examples)
        value_push(arena, examples, example);
    field->examples = examples;
    field->kind = kind_of(grower, field, level);
    grower->count++;
    switch (field->kind) {
    case FIELD_VALUE:
        field->upload = upload_of(grower, field);
        LIST_PUSH(arena, &grower->operation->values, field);
        break;
    case FIELD_OBJECT:
        add_properties(grower, field, level);
        if (!field->parameter)
            add_branch_properties(grower, field);
        /* With no room for its properties, it can still be sent whole. */
        if (field->children.count == 0 && field->depth > 0 && !field->required &&
            !field->parameter) {
            field->kind = FIELD_VALUE;
            LIST_PUSH(arena, &grower->operation->values, field);
        }
        break;
    case FIELD_ARRAY:
        add_child(grower, field, field_child(arena, field, view->items, NULL), level);
        break;
    case FIELD_CHOICE:
        for (size_t i = 0; i < view->branches.count && i < BRANCH_LIMIT; i++)
            add_child(grower, field, field_child(arena, field, view->branches.items[i], NULL),
                      level);
        break;
    }
}

static RequestField *add_root(Grower *grower, RequestField model) {
    RequestField *field = arena_duplicate(grower->arena, &model, sizeof model);
    field->operation = grower->operation;
    field->words = words_of(grower->arena, field->name);
    expand(grower, field, 0);
    LIST_PUSH(grower->arena, &grower->operation->roots, field);
    return field;
}

static void add_parameter(Grower *grower, const OpenApiParameter *parameter) {
    String name = string_of(parameter->name);
    if (parameter->location != PARAMETER_IN_HEADER || http_is_token(name))
        add_root(grower, (RequestField){.parameter = parameter,
                                        .depth = 1,
                                        .name = name,
                                        .schema = parameter->schema,
                                        .examples = parameter->examples,
                                        .required = parameter->required});
}

/* The schema of the thing at an operation's path, as it is put there or read; or NULL. */
static const Schema *resource_schema(const OpenApiOperation *declared) {
    const char *methods[] = {"PUT", "GET", declared->entry->method};
    for (size_t i = 0; declared->spec && i < COUNT_OF(methods); i++) {
        const OpenApiEntry *entry =
            openapi_find_route(declared->spec, methods[i], declared->entry->path);
        if (!entry)
            continue;
        const OpenApiOperation *other = openapi_operation(declared->spec, entry);
        const OpenApiMedia *put = i == 0 ? openapi_preferred_media(&other->body) : NULL;
        const Schema *schema = put ? put->schema : openapi_success_schema(other);
        if (schema_view(schema)->properties.count > 0)
            return schema;
    }
    return NULL;
}

static void describe_patch(Operation *operation, RequestField *body) {
    const SchemaView *view = schema_view(body->schema), *step = schema_view(view->items);
    bool is_list = schema_property(step, STRING("op")) && schema_property(step, STRING("path"));
    bool is_merge = strstr(operation->media->type, "merge-patch");
    is_list |= strstr(operation->media->type, "json-patch") && view->properties.count == 0;
    const Schema *resource = is_list || (is_merge && !has_properties(view))
                                 ? resource_schema(operation->declared)
                                 : NULL;
    if (!resource)
        return;
    operation->patching = is_list ? PATCHING_STEPS : PATCHING_MERGE;
    body->is_loose = true;
    body->schema = resource;
    body->examples = NULL;
}

/* How well a property shows that a patch applies: it is there already, and takes any text. One that
 * the thing may be known by comes last. */
static int patch_rank(const RequestField *field) {
    const SchemaView *view = schema_view(field->schema);
    if (field->kind != FIELD_VALUE || words_mean_id(field->words) ||
        words_mean_moving(field->words) || words_use(words_last(field->words), "kind type"))
        return 0;
    bool is_there = schema_property(schema_view(field->parent->schema), field->name)->required ||
                    word_is_one_of(string_of(field->words), TITLE_WORDS);
    bool is_free = view->type == SCHEMA_STRING && !view->enumeration && view->format.length == 0;
    return 1 + 4 * is_there + 2 * is_free + !words_mean_key(field->words);
}

static int upload_rank(const RequestField *field) {
    return (field->kind == FIELD_ARRAY ? field->children.items[0] : field)->upload.file != NULL;
}

/* Specs often call optional what a request is for: the file of an upload, anything in a patch. */
static void require_best(RequestField *body, int (*rank)(const RequestField *)) {
    const RequestField *best = NULL;
    LIST_EACH (const RequestField *const, child, &body->children) {
        if ((*child)->required)
            return;
        best = rank(*child) > (best ? rank(best) : 0) ? *child : best;
    }
    if (best)
        ((RequestField *)best)->required = true;
}

static void add_deep_body(Grower *grower, RequestField model) {
    describe_patch(grower->operation, &model);
    RequestField *body = add_root(grower, model);
    const SchemaView *view = schema_view(body->schema);
    MediaKind kind = grower->operation->media->kind;
    bool is_undescribed = body->kind == FIELD_VALUE && kind != MEDIA_OTHER && !body->upload.file &&
                          (view->type == SCHEMA_OBJECT || view->type == SCHEMA_ANY_TYPE) &&
                          !view->additional && view->property_count.min == 0 &&
                          !view->enumeration && value_count(body->examples) == 0;
    body->required = !is_undescribed;
    bool is_patch = grower->operation->patching != PATCHING_NONE;
    if (body->kind == FIELD_OBJECT && (is_patch || kind == MEDIA_MULTIPART))
        require_best(body, is_patch ? patch_rank : upload_rank);
}

static const OpenApiMedia *media_of(const Grower *grower) {
    static const OpenApiMedia any_json = {.type = "application/json", .kind = MEDIA_JSON};
    const Operation *operation = grower->operation;
    const OpenApiOperation *declared = operation->declared;
    const OpenApiMedia *media = openapi_preferred_media(&declared->body);
    /* A spec that is silent about a body may only have forgotten it. */
    if (!media)
        return !grower->is_flat && declared->spec &&
                       words_use(declared->entry->method, "POST PUT PATCH")
                   ? &any_json
                   : NULL;
    const SchemaView *view = schema_view(media->schema);
    bool is_needless = grower->is_flat
                           ? view->closed && view->properties.count + view->branches.count == 0
                           : operation_has_method(operation, "GET");
    return is_needless && !declared->body_required ? NULL : media;
}

void operation_grow_tree(Arena *arena, Operation *operation, TreeDepth depth) {
    const OpenApiOperation *declared = operation->declared;
    Grower grower = {.arena = arena, .operation = operation, .is_flat = depth == TREE_FLAT};
    /* The keys are filled first, from left to right, since the rest may depend on them. */
    Map added = {0};
    for (String rest = string_of(declared->path), name; !grower.is_flat &&
                                                        string_cut(rest, '{', &name, &rest) &&
                                                        string_cut(rest, '}', &name, &rest);) {
        const OpenApiParameter *key = openapi_parameter(declared, PARAMETER_IN_PATH, name);
        if (key && map_put_pointer(arena, &added, key, key))
            add_parameter(&grower, key);
    }
    LIST_EACH (const OpenApiParameter, parameter, &declared->parameters)
        if (!map_get_pointer(&added, parameter))
            add_parameter(&grower, parameter);
    operation->media = media_of(&grower);
    if (!operation->media)
        return;
    RequestField body = {.name = STRING("body"),
                         .schema = operation->media->schema,
                         .examples = operation->media->examples,
                         .required = declared->body_required};
    /* The rest of an envelope is the same in every call. */
    const Envelope *envelope = envelope_of_entry(declared->entry);
    const SchemaProperty *fields =
        envelope ? schema_property(schema_view(body.schema), string_of(envelope->fields_member))
                 : NULL;
    if (fields)
        body.schema = fields->schema;
    if (grower.is_flat)
        add_root(&grower, body);
    else
        add_deep_body(&grower, body);
}

bool operation_grow_property(Arena *arena, Operation *operation, RequestField *object,
                             const SchemaProperty *property) {
    Grower grower = {.arena = arena, .operation = operation};
    LIST_EACH (const RequestField *const, child, &object->children)
        if (string_equal((*child)->name, property->name))
            return false;
    if (object->depth == 0 || !can_be_sent(&grower, object, property))
        return false;
    RequestField *child = field_child(arena, object, property->schema, &property->name);
    child->required = false;
    /* It gets room for parts of its own, however deep it lies. */
    add_child(&grower, object, child, NESTING / 2);
    return true;
}
