#include "infer/slots.h"

#include "infer/vocabulary.h"
#include "infer/words.h"

/* Past OPTIONAL_LIMIT slots only the required ones are added. */
enum { NESTING = 6, OPTIONAL_DEPTH = 3, OPTIONAL_LIMIT = 200, SLOT_LIMIT = 600, BRANCH_LIMIT = 4 };

typedef struct {
    Arena *arena;
    Endpoint *endpoint;
    NameList inputs;
    size_t count;
} Outliner;

static const char *shape_of(Arena *arena, String path) {
    Buffer out = {.arena = arena};
    for (String segment; string_next_piece(&path, '/', &segment);) {
        buffer_add_text(&out, segment.length > 0 ? "/" : "");
        for (String before, inside; string_cut(segment, '{', &before, &inside);) {
            buffer_format(&out, "%s{}", words_of(arena, before));
            if (!string_cut(inside, '}', &before, &segment))
                segment = (String){0};
        }
        buffer_add_text(&out, words_of(arena, segment));
    }
    return buffer_text(&out);
}

/* Whether the segment only says by which field the next one picks an item of the one before:
 * /users/by-email/{address}, /tags/name/{name}. */
static bool is_selector(Arena *arena, String before, String segment, String next) {
    const char *words = words_of(arena, segment);
    if (!string_starts_with(next, STRING("{")) || string_contains(segment, STRING("{")))
        return false;
    return string_starts_with(string_of(words), STRING("by ")) ||
           (name_is_plural(arena, before) && !name_is_plural(arena, segment) &&
            word_rank(string_of(words), ID_WORDS " " KEY_WORDS " email tag") != NOT_FOUND);
}

static String without_selectors(Arena *arena, String path) {
    Buffer out = {.arena = arena};
    for (String before = {0}, segment; string_next_piece(&path, '/', &segment); before = segment) {
        if (segment.length == 0 || is_selector(arena, before, segment, path))
            continue;
        buffer_add_byte(&out, '/');
        buffer_add(&out, segment);
    }
    return buffer_string(&out);
}

/* From the last segment that is more than a parameter or a verb: /posts/{id}/lock gives "post". */
static const char *noun_of(Arena *arena, String path) {
    path = without_selectors(arena, path);
    for (size_t slash; (slash = string_find_last_byte(path, '/')) != NOT_FOUND;
         path.length = slash) {
        String segment = string_slice(path, slash + 1, string_find_byte(path, '{', slash));
        const char *words = words_of(arena, segment);
        const char *noun =
            name_is_plural(arena, segment)
                ? words_join(arena, words_without(arena, words_but_last(arena, words), ALL_VERBS),
                             words_last(words))
                : words_without(arena, words, ALL_VERBS " by");
        if (*noun)
            return noun;
    }
    return "";
}

static bool is_envelope(Arena *arena, const SchemaProperty *property, const char *noun) {
    SchemaType type = schema_view(property->schema)->type;
    const char *words = words_of(arena, property->name);
    return (type == SCHEMA_OBJECT || type == SCHEMA_ARRAY) &&
           (words_equal(words, noun) || !*words_without(arena, words, ENVELOPE_WORDS));
}

static const Schema *unwrap(Arena *arena, const Schema *schema, const char *noun) {
    for (size_t level = 0; schema && level < NESTING; level++) {
        const SchemaView *view = schema_view(schema);
        const Schema *inner = view->type == SCHEMA_ARRAY ? view->items : NULL;
        LIST_EACH (const SchemaProperty, property, &view->properties)
            if (!inner && is_envelope(arena, property, noun))
                inner = property->schema;
        if (!inner || schema_property(view, STRING("id")))
            break;
        schema = inner;
    }
    return schema;
}

static SlotKind kind_of(const Outliner *outliner, const Slot *slot, size_t level) {
    const SchemaView *view = schema_view(slot->schema);
    const OpenApiParameter *parameter = slot->parameter;
    bool is_whole = parameter ? parameter->location != PARAMETER_IN_QUERY ||
                                    parameter->style == PARAMETER_STYLE_JSON
                              : outliner->endpoint->media->kind == MEDIA_OTHER;
    if (is_whole || level >= NESTING || outliner->count >= SLOT_LIMIT || view->enumeration)
        return SLOT_VALUE;
    if (view->branches.count > 0)
        return SLOT_CHOICE;
    if (view->type == SCHEMA_ARRAY && view->item_count.min <= 1 && view->item_count.max > 0 &&
        view->prefix_items.count == 0)
        return SLOT_ARRAY;
    bool is_empty_body = level == 0 && !parameter && !view->additional &&
                         view->property_count.min == 0 &&
                         (view->type == SCHEMA_OBJECT || view->type == SCHEMA_ANY_TYPE) &&
                         value_count(slot->examples) == 0;
    return view->properties.count > 0 || is_empty_body ? SLOT_OBJECT : SLOT_VALUE;
}

/* The words of the property that holds the slot's own, or "". */
static const char *holder_words(const Slot *slot) {
    const Slot *holder = slot->parent;
    while (holder && holder->depth == slot->depth)
        holder = holder->parent;
    return holder && holder->depth > 0 ? holder->words : "";
}

static void find_noun(Arena *arena, const Endpoint *endpoint, Slot *slot) {
    const SchemaView *view = schema_view(slot->schema);
    const char *last = words_last(slot->words), *rest = words_but_last(arena, slot->words);
    bool is_header = slot->parameter && slot->parameter->location >= PARAMETER_IN_HEADER;
    bool may_refer = view->type & (SCHEMA_STRING | SCHEMA_INTEGER | SCHEMA_NUMBER) &&
                     !view->enumeration && slot->depth > 0 && !words_use(slot->words, "new");
    slot->noun = "";
    if (!may_refer || (is_header && !words_use(last, ID_WORDS)))
        return;
    slot->is_id = !is_header && words_use(last, ID_WORDS);
    if (!words_use(last, ID_WORDS " " KEY_WORDS) || words_use(last, PERSON_WORDS))
        slot->noun = slot->words;
    else if (*rest)
        slot->noun = rest;
    else if (slot->is_id)
        slot->noun = *holder_words(slot) ? holder_words(slot) : endpoint->noun;
}

static bool is_plain_name(String name) {
    for (size_t i = 0; i < name.length; i++)
        if (!ascii_is_letter(name.bytes[i]) && !ascii_is_digit(name.bytes[i]) &&
            name.bytes[i] != '_')
            return false;
    return name.length > 0;
}

/* A bare `id` is named after its kind, because cleanup and readback find inputs by name. */
static void name_input(Outliner *outliner, Slot *slot) {
    Arena *arena = outliner->arena;
    bool is_bare = text_equal(slot->words, "id") ||
                   (slot->key && !strchr(slot->words, ' ') && words_use(slot->words, "name key"));
    const char *qualified =
        words_join(arena, is_bare ? slot->noun : holder_words(slot), slot->words);
    const char *name = !is_bare && is_plain_name(slot->name)
                           ? string_to_text(arena, slot->name)
                           : words_to_camel_case(arena, is_bare ? qualified : slot->words);
    if (names_contain(&outliner->inputs, name))
        name = words_to_camel_case(arena, qualified);
    slot->input = *name ? name : (name = "value");
    for (size_t n = 2; !names_add_unique(arena, &outliner->inputs, slot->input); n++)
        slot->input = text_format(arena, "%s%zu", name, n);
}

static Slot *child_of(Arena *arena, const Slot *parent, const Schema *schema, const String *name) {
    Slot *child = ARENA_NEW(arena, Slot);
    Value *examples = value_array(arena);
    VALUE_EACH_ITEM (example, parent->examples) {
        const Value *part = name                         ? value_lookup(example, *name)
                            : parent->kind == SLOT_ARRAY ? value_at(example, 0)
                                                         : example;
        if (part)
            value_push(arena, examples, part);
    }
    *child = (Slot){.parameter = parent->parameter,
                    .parent = parent,
                    .depth = parent->depth + (name != NULL),
                    .name = name ? *name : parent->name,
                    .schema = schema,
                    .examples = examples,
                    .required = true};
    return child;
}

static const Slot *expand(Outliner *outliner, Slot *slot, size_t level);

static void add_child(Outliner *outliner, Slot *slot, Slot *child, size_t level) {
    const Slot *expanded = expand(outliner, child, level + 1);
    LIST_PUSH(outliner->arena, &slot->children, expanded);
}

static void add_properties(Outliner *outliner, Slot *slot, size_t level) {
    const SchemaView *view = schema_view(slot->schema);
    const SchemaView *choice = schema_view(slot->parent ? slot->parent->schema : NULL);
    LIST_EACH (const SchemaProperty, property, &view->properties) {
        bool tells_branch = choice->discriminator && view->discriminator_value.length > 0 &&
                            string_equal(choice->discriminator->property, property->name);
        bool required = tells_branch || schema_property_is_required(property, SCHEMA_IN_REQUEST);
        bool has_room =
            slot->depth == 0 || (slot->depth < OPTIONAL_DEPTH && outliner->count < OPTIONAL_LIMIT);
        if (!schema_property_travels(property, SCHEMA_IN_REQUEST) || !(required || has_room))
            continue;
        Slot *child = child_of(outliner->arena, slot, property->schema, &property->name);
        child->required = required;
        if (tells_branch) {
            Value *only = value_array(outliner->arena);
            value_push(outliner->arena, only,
                       value_string(outliner->arena, view->discriminator_value));
            child->examples = only;
        }
        add_child(outliner, slot, child, level);
    }
}

static const Slot *expand(Outliner *outliner, Slot *slot, size_t level) {
    Arena *arena = outliner->arena;
    const SchemaView *view = schema_view(slot->schema);
    Value *examples = value_array(arena);
    VALUE_EACH_ITEM (example, slot->examples)
        value_push(arena, examples, example);
    VALUE_EACH_ITEM (example, view->examples)
        value_push(arena, examples, example);
    slot->examples = examples;
    slot->words = words_of(arena, slot->name);
    slot->kind = kind_of(outliner, slot, level);
    outliner->count++;
    switch (slot->kind) {
    case SLOT_VALUE:
        find_noun(arena, outliner->endpoint, slot);
        if (slot->key && (!*slot->noun || !*words_without(arena, slot->words, ID_WORDS)))
            slot->noun = view->enumeration ? "" : slot->path_noun;
        name_input(outliner, slot);
        LIST_PUSH(arena, &outliner->endpoint->values, slot);
        break;
    case SLOT_OBJECT:
        add_properties(outliner, slot, level);
        break;
    case SLOT_ARRAY:
        add_child(outliner, slot, child_of(arena, slot, view->items, NULL), level);
        break;
    case SLOT_CHOICE:
        for (size_t i = 0; i < view->branches.count && i < BRANCH_LIMIT; i++)
            add_child(outliner, slot, child_of(arena, slot, view->branches.items[i], NULL), level);
        break;
    }
    return slot;
}

static Slot *parameter_slot(Arena *arena, const OpenApiParameter *parameter) {
    Slot *slot = ARENA_NEW(arena, Slot);
    *slot = (Slot){.parameter = parameter,
                   .depth = 1,
                   .name = string_of(parameter->name),
                   .schema = parameter->schema,
                   .examples = parameter->examples,
                   .required = parameter->required || parameter->location == PARAMETER_IN_PATH};
    return slot;
}

static void add_root(Outliner *outliner, Slot *slot) {
    const Slot *expanded = expand(outliner, slot, 0);
    LIST_PUSH(outliner->arena, &outliner->endpoint->roots, expanded);
}

/* `at` is where the parameter's braces stand in the shape. */
static void place_key(Arena *arena, String shape, size_t at, Slot *slot) {
    size_t start = at, end = at + 2;
    while (string_ends_with(string_slice(shape, 0, start), STRING("{}/")))
        start -= 3;
    while (string_starts_with(string_slice(shape, end, NOT_FOUND), STRING("/{}")))
        end += 3;
    size_t slash = string_find_last_byte(string_slice(shape, 0, start), '/');
    slot->collection = string_to_text(arena, string_slice(shape, 0, slash));
    slot->item = string_to_text(arena, string_slice(shape, 0, end));
    slot->key = text_format(arena, "%s@%zu", slot->item, at);
}

/* `lead` is the path up to the parameter's name. */
static void skip_selector(Arena *arena, String lead, Slot *slot) {
    String collection = string_of(slot->collection);
    size_t slash = string_find_last_byte(collection, '/');
    const char *direct =
        shape_of(arena, without_selectors(arena, string_concat(arena, lead, STRING("}"))));
    if (slash != NOT_FOUND &&
        text_equal(direct, text_format(arena, "%.*s/{}", (int)slash, slot->collection)))
        slot->collection = string_to_text(arena, string_slice(collection, 0, slash));
}

static void add_keys(Outliner *outliner) {
    Arena *arena = outliner->arena;
    Endpoint *endpoint = outliner->endpoint;
    String path = string_of(endpoint->operation->path), rest = path,
           shape = string_of(endpoint->shape);
    size_t at = 0;
    for (String name; string_cut(rest, '{', &name, &rest) && string_cut(rest, '}', &name, &rest);) {
        const OpenApiParameter *parameter =
            openapi_parameter(endpoint->operation, PARAMETER_IN_PATH, name);
        at = string_find(shape, STRING("{}"), at + 1);
        if (!parameter || at == NOT_FOUND)
            return;
        Slot *slot = parameter_slot(arena, parameter);
        place_key(arena, shape, at, slot);
        String lead = string_slice(path, 0, (size_t)(name.bytes - path.bytes));
        slot->path_noun = noun_of(arena, lead);
        skip_selector(arena, lead, slot);
        add_root(outliner, slot);
        LIST_PUSH(arena, &endpoint->keys, slot);
    }
}

static void add_body(Outliner *outliner) {
    Endpoint *endpoint = outliner->endpoint;
    const OpenApiOperation *operation = endpoint->operation;
    if (!operation->body_required && endpoint_has_method(endpoint, "GET"))
        return;
    endpoint->media = openapi_preferred_media(&operation->body);
    if (!endpoint->media)
        return;
    Slot *slot = ARENA_NEW(outliner->arena, Slot);
    *slot = (Slot){.name = STRING("body"),
                   .schema = endpoint->media->schema,
                   .examples = endpoint->media->examples,
                   .required = true};
    add_root(outliner, slot);
}

void endpoint_outline(Arena *arena, Endpoint *endpoint) {
    const OpenApiOperation *operation = endpoint->operation;
    endpoint->shape = shape_of(arena, string_of(operation->path));
    endpoint->segment = endpoint->shape;
    for (const char *at = endpoint->shape; *at; at++)
        if (*at == '/' || *at == '}')
            endpoint->segment = at + 1;
    endpoint->noun = noun_of(arena, string_of(operation->path));
    endpoint->answer = unwrap(arena, openapi_success_schema(operation), endpoint->noun);
    endpoint->answer_noun =
        words_without(arena, words_of(arena, string_of(schema_view(endpoint->answer)->name)),
                      ENVELOPE_WORDS " " ALL_VERBS " created");

    LIST_EACH (const SchemaProperty, property, &schema_view(endpoint->answer)->properties)
        LIST_PUSH(arena, &endpoint->answer_fields, words_of(arena, property->name));

    Outliner outliner = {arena, endpoint};
    add_keys(&outliner);
    LIST_EACH (const OpenApiParameter, parameter, &operation->parameters)
        if (parameter->location != PARAMETER_IN_PATH)
            add_root(&outliner, parameter_slot(arena, parameter));
    add_body(&outliner);
}

void endpoint_set_subject(Endpoint *endpoint, const Slot *slot) {
    Slot *subject = (Slot *)slot;
    subject->is_subject = true;
    if (!subject->key && !*subject->noun)
        subject->noun = endpoint->noun;
    if (!endpoint->subject)
        endpoint->subject = subject;
}
