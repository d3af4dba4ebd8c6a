#include "operation/fields.h"

#include "names/field_meaning.h"
#include "names/lexicon.h"
#include "names/meaning.h"
#include "names/words.h"
#include "operation/catalog.h"
#include "operation/tree.h"
#include "rpc/extensions.h"

enum { ENVELOPE_LIMIT = 6, OPENING_LENGTH = 30 };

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
 * /users/by-email/{address}, /tags/name/{name}, /users/find/{name}. */
static bool is_selector(Arena *arena, String before, String segment, String next) {
    const char *words = words_of(arena, segment);
    String next_segment = string_slice(next, 0, string_find_byte(next, '/', 0));
    if (!string_starts_with(next, STRING("{")) || string_contains(segment, STRING("{")))
        return false;
    bool looks_up = before.length > 0 && !string_contains(before, STRING("{")) &&
                    !name_is_plural(arena, segment) &&
                    word_is_one_of(string_of(words), LOOKUP_VERBS);
    return looks_up || string_starts_with(string_of(words), STRING("by ")) ||
           ((name_is_plural(arena, before) ||
             (before.length > 0 && !string_contains(before, STRING("{")) &&
              text_equal(words_of(arena, next_segment), words))) &&
            !name_is_plural(arena, segment) &&
            word_is_one_of(string_of(words), ID_WORDS " " KEY_WORDS " email tag"));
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
        const char *verbs = words_without(arena, ALL_VERBS " by", plural_words_of(arena, segment));
        const char *noun = words_without(arena, words, verbs);
        if (*noun)
            return noun;
    }
    return "";
}

/* An RPC's name also says how it picks: deleteAuthorById and allAuthors are about authors. */
static const char *rpc_noun_of(Arena *arena, String path) {
    size_t name = string_find_last_byte(path, '/');
    size_t end = string_find(path, STRING("_by_"), name);
    for (size_t at = name + 2; at + 2 < path.length && end == NOT_FOUND; at++)
        if (string_is(string_slice(path, at, at + 2), "By") &&
            path.bytes[at + 2] != ascii_lower(path.bytes[at + 2]))
            end = at;
    return words_without(arena, noun_of(arena, string_slice(path, 0, end)), "all many one");
}

static bool is_envelope(Arena *arena, const SchemaProperty *property, const char *noun) {
    SchemaType type = schema_view(property->schema)->type;
    const char *words = words_of(arena, property->name);
    return (type == SCHEMA_OBJECT || type == SCHEMA_ARRAY) &&
           (words_equal(words, noun) || !*words_without(arena, words, ENVELOPE_WORDS));
}

static const Schema *unwrap(Arena *arena, const Schema *schema, const char *noun) {
    for (size_t level = 0; schema && level < ENVELOPE_LIMIT; level++) {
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

/* The words of the property that holds the field's own, or "". */
static const char *holder_words(const RequestField *field) {
    const RequestField *holder = field_holder(field);
    return holder ? holder->words : "";
}

static void find_noun(Arena *arena, RequestField *field) {
    const SchemaView *view = schema_view(field->schema);
    const char *last = words_last(field->words), *rest = words_but_last(arena, field->words);
    bool is_header = field->parameter && field->parameter->location >= PARAMETER_IN_HEADER;
    bool may_refer = view->type & (SCHEMA_STRING | SCHEMA_INTEGER | SCHEMA_NUMBER) &&
                     !view->enumeration && !field->upload.file && field->depth > 0 &&
                     !words_use(field->words, "new");
    field->noun = "";
    if (!may_refer || (is_header && !words_mean_id(last)))
        return;
    field->is_id = !is_header && words_mean_id(last);
    if (!words_use(last, ID_WORDS " " KEY_WORDS) || words_use(last, PERSON_WORDS))
        field->noun = field->words;
    else if (*rest)
        field->noun = rest;
    else if (field->is_id)
        field->noun = *holder_words(field) ? holder_words(field) : field->operation->noun;
}

/* A GraphQL ID and a protobuf resource reference name a resource whatever they are called. */
static void heed_kind_extension(Arena *arena, RequestField *field) {
    const Value *kind = field_extension(field, EXTENSION_KIND);
    if (!kind || field->depth == 0)
        return;
    field->is_id = true;
    if (!value_is_empty(kind))
        field->noun = words_of(arena, value_as_string(kind));
    else if (!*field->noun || text_equal(field->noun, "node")) /* Relay's name for any thing */
        field->noun = field->operation->noun;
}

/* A bare `id` is named after its kind, because cleanup and readback find inputs by name. */
static void name_input(Arena *arena, NameList *inputs, RequestField *field) {
    bool is_bare = text_equal(field->words, "id") || (field->key && !strchr(field->words, ' ') &&
                                                      words_use(field->words, "name key"));
    const char *qualified =
        words_join(arena, is_bare ? field->noun : holder_words(field), field->words);
    const char *name = !is_bare && string_is_word(field->name, "_")
                           ? string_to_text(arena, field->name)
                           : words_to_camel_case(arena, is_bare ? qualified : field->words);
    if (names_contain(inputs, name))
        name = words_to_camel_case(arena, qualified);
    field->input = *name ? name : (name = "value");
    for (size_t n = 2; !names_add_unique(arena, inputs, field->input); n++)
        field->input = text_format(arena, "%s%zu", name, n);
}

/* `at` is where the parameter's braces stand in the shape. */
static void place_key(Arena *arena, String shape, size_t at, RequestField *field) {
    size_t start = at, end = at + 2;
    while (string_ends_with(string_slice(shape, 0, start), STRING("{}/")))
        start -= 3;
    while (string_starts_with(string_slice(shape, end, NOT_FOUND), STRING("/{}")))
        end += 3;
    size_t slash = string_find_last_byte(string_slice(shape, 0, start), '/');
    field->collection = string_to_text(arena, string_slice(shape, 0, slash));
    field->item = string_to_text(arena, string_slice(shape, 0, end));
    field->key = text_format(arena, "%s@%zu", field->item, at);
}

/* `lead` is the path through the parameter's name. */
static void skip_selector(Arena *arena, String lead, RequestField *field) {
    String collection = string_of(field->collection);
    size_t slash = string_find_last_byte(collection, '/');
    const char *direct =
        shape_of(arena, without_selectors(arena, string_concat(arena, lead, STRING("}"))));
    if (slash != NOT_FOUND &&
        text_equal(direct, text_format(arena, "%.*s/{}", (int)slash, field->collection)))
        field->collection = string_to_text(arena, string_slice(collection, 0, slash));
}

/* The last wildcard of a key's form gets its name, and the others get none. */
static void add_form(Buffer *out, const char *form, String name) {
    const char *last = strrchr(form, '*');
    for (const char *at = form; *at; at++) {
        if (*at != '*')
            buffer_add_byte(out, *at);
        else if (at[1] != '*')
            buffer_format(out, "{%s}", at == last ? string_to_text(out->arena, name) : "");
    }
}

static const char *route_of(Arena *arena, const OpenApiOperation *declared) {
    Buffer out = {.arena = arena};
    String rest = string_of(declared->path), before, inside, name;
    while (string_cut(rest, '{', &before, &inside) && string_cut(inside, '}', &name, &inside)) {
        const OpenApiParameter *key = openapi_parameter(declared, PARAMETER_IN_PATH, name);
        buffer_add(&out, before);
        add_form(&out, key && key->segments && strchr(key->segments, '*') ? key->segments : "*",
                 name);
        rest = inside;
    }
    buffer_add(&out, rest);
    return buffer_text(&out);
}

/* The keys are the first roots, in the order of the path. */
static void add_keys(Arena *arena, Operation *operation) {
    String path = string_of(operation->route), rest = path, shape = string_of(operation->shape);
    size_t at = 0;
    for (String name; string_cut(rest, '{', &name, &rest) && string_cut(rest, '}', &name, &rest);) {
        at = string_find(shape, STRING("{}"), at + 1);
        if (at == NOT_FOUND || operation->keys.count == operation->roots.count)
            return;
        RequestField *field = (RequestField *)operation->roots.items[operation->keys.count];
        if (!field->parameter || field->parameter->location != PARAMETER_IN_PATH ||
            !string_equal(field->name, name))
            continue;
        place_key(arena, shape, at, field);
        String lead = string_slice(path, 0, (size_t)(name.bytes - path.bytes) + name.length);
        field->path_noun = noun_of(arena, lead);
        skip_selector(arena, lead, field);
        LIST_PUSH(arena, &operation->keys, field);
    }
}

/* A key that spells out its collection, as racks/7 does, is of that kind whatever it is called. */
static bool is_named_by_path(Arena *arena, const RequestField *key) {
    const char *form = key->parameter->segments;
    return (form && strchr(form, '/')) || !*key->noun ||
           !*words_without(arena, key->words, ID_WORDS);
}

void operation_name_fields(Arena *arena, const Operation *operation, size_t from) {
    NameList inputs = {0};
    for (size_t i = 0; i < from; i++)
        LIST_PUSH(arena, &inputs, operation->values.items[i]->input);
    for (size_t i = from; i < operation->values.count; i++) {
        RequestField *field = (RequestField *)operation->values.items[i];
        find_noun(arena, field);
        heed_kind_extension(arena, field);
        if (field->key && is_named_by_path(arena, field))
            field->noun = schema_view(field->schema)->enumeration ? "" : field->path_noun;
        name_input(arena, &inputs, field);
    }
}

void operation_outline(Arena *arena, Operation *operation) {
    const OpenApiOperation *declared = operation->declared;
    operation->route = route_of(arena, declared);
    operation->shape = shape_of(arena, string_of(operation->route));
    operation->segment = operation->shape;
    for (const char *at = operation->shape; *at; at++)
        if (*at == '/' || *at == '}')
            operation->segment = at + 1;
    operation->noun =
        (entry_is_rpc(declared->entry) ? rpc_noun_of : noun_of)(arena, string_of(operation->route));
    operation->answer = unwrap(arena, openapi_success_schema(declared), operation->noun);
    String type = string_of(schema_view(operation->answer)->name);
    /* A message's package says nothing of its kind. */
    if (entry_extension(declared->entry, EXTENSION_GRPC))
        type = string_slice(type, string_find_last_byte(type, '.') + 1, NOT_FOUND);
    operation->answer_noun =
        words_without(arena, words_of(arena, type), ENVELOPE_WORDS " " ALL_VERBS " created");

    LIST_EACH (const SchemaProperty, property, &schema_view(operation->answer)->properties)
        LIST_PUSH(arena, &operation->answer_fields, words_of(arena, property->name));

    operation_grow_tree(arena, operation, TREE_DEEP);
    add_keys(arena, operation);
    operation_name_fields(arena, operation, 0);
}

void operation_set_subject(Operation *operation, const RequestField *field) {
    RequestField *subject = (RequestField *)field;
    subject->is_subject = true;
    if (!subject->key && !*subject->noun)
        subject->noun = operation->noun;
    if (!operation->subject)
        operation->subject = subject;
}

/* `members: [3, 4]` holds IDs whatever it is called, unless the spec bounds the numbers. */
static bool is_numbered_reference(const RequestField *field) {
    const SchemaView *view = schema_view(field->schema);
    if (view->type != SCHEMA_INTEGER || view->enumeration)
        return false;
    return field->names_kind || words_mean_entity(field->words) ||
           (field_is_element(field) && !view->maximum.number);
}

/* Some specs say it only in words: "The ID of a user". A text that is "the ID of the note" may be
 * the new note's own. */
static bool is_described_as_id(Arena *arena, const RequestField *field) {
    const SchemaView *view = schema_view(field->schema);
    const char *opening = words_of(arena, string_slice(view->description, 0, OPENING_LENGTH));
    return string_is(view->format, "uuid") ||
           (view->type == SCHEMA_INTEGER && words_use(opening, ID_WORDS " identifier")) ||
           (view->type == SCHEMA_STRING && words_say(opening, ID_OF_PHRASES));
}

static void mark_switch(RequestField *field) {
    const Operation *operation = field->operation;
    const SchemaView *view = schema_view(field->schema);
    bool is_flag = view->type == SCHEMA_BOOLEAN;
    bool is_put_to_name = operation_ends_in_key(operation) && operation_may_make(operation) &&
                          text_equal(operation->keys.items[0]->item, operation->shape);
    bool is_unlimited =
        is_put_to_name || (operation->effect == EFFECT_CREATE && operation->keys.count == 0);
    field->widens = is_flag && words_mean_widening(field->words);
    field->may_widen = is_unlimited && !field->required && field->depth == 1 &&
                       (is_flag || (view->enumeration && words_use(field->words, MODE_WORDS)));
}

/* A list that the tree leaves whole, such as one that must hold two, is what its elements are. */
static bool lists_references(Arena *arena, const RequestField *field) {
    const SchemaView *view = schema_view(field->schema);
    if (view->type != SCHEMA_ARRAY || field_is_element(field))
        return false;
    return field_grow(arena, field, FIELD_ARRAY, view->items, NULL)->is_reference;
}

bool field_is_for_ids(Arena *arena, const RequestField *field) {
    const SchemaView *view = schema_view(field->schema);
    const SchemaView *leaf = view->type == SCHEMA_ARRAY ? schema_view(view->items) : view;
    if (leaf->enumeration || leaf->type == SCHEMA_BOOLEAN || leaf->type == SCHEMA_OBJECT)
        return false;
    return words_mean_id(field->words) ||
           (leaf->type == SCHEMA_INTEGER && (words_mean_entity(field->words) ||
                                             words_mention_id(words_of(arena, view->description))));
}

static void mark_field(Arena *arena, RequestField *field) {
    static const Catalog no_others = {0};
    const Operation *operation = field->operation;
    const Catalog *catalog = operation->catalog ? operation->catalog : &no_others;
    const Map *kinds = &catalog->by_noun;
    const char *picked =
        field->key || !*field->noun ? NULL : map_get_text(&catalog->keys, field->words);
    if (picked && operation->effect == EFFECT_CREATE && text_equal(picked, operation->noun))
        picked = NULL;
    field->noun = picked && !field->is_id ? picked : field->noun;
    /* The `type` of a tag is a tag type, if the API has those. */
    const char *own_kind = words_join(arena, operation->noun, field->noun);
    if (!field->key && *field->noun && *operation->noun && map_get_text(kinds, own_kind) &&
        !map_get_text(kinds, field->noun))
        field->noun = own_kind;
    const char *kind = words_without(arena, field->noun, ROLE_WORDS);
    /* otherId is another of its own kind. */
    if (field->is_id && !*kind)
        kind = field->noun = operation->subject && *operation->subject->noun
                                 ? operation->subject->noun
                                 : operation->noun;
    field->names_kind =
        *field->noun && (words_mean_person(kind) || text_equal(field->noun, "parent") ||
                         (*kind && map_get_text(kinds, kind)));
    field->is_reference =
        field->is_id || field->is_subject || picked || is_numbered_reference(field) ||
        (!field->parameter && is_described_as_id(arena, field)) ||
        (field->key && !schema_view(field->schema)->enumeration) || lists_references(arena, field);
    if (operation->effect != EFFECT_READ)
        mark_switch(field);
}

void operation_mark_fields(Arena *arena, const Operation *operation, size_t from) {
    for (size_t i = from; i < operation->values.count; i++)
        mark_field(arena, (RequestField *)operation->values.items[i]);
}

RequestField *field_interpret(Arena *arena, RequestField *field) {
    find_noun(arena, field);
    heed_kind_extension(arena, field);
    mark_field(arena, field);
    return field;
}

RequestField *field_grow(Arena *arena, const RequestField *field, FieldKind kind,
                         const Schema *schema, const String *name) {
    /* What a part means depends on the kind of its parent, which the tree may have left whole. */
    if (field->kind != kind) {
        RequestField *opened = arena_duplicate(arena, field, sizeof *field);
        opened->kind = kind;
        field = opened;
    }
    return field_interpret(arena, field_child(arena, field, schema, name));
}

bool field_is_switched_on(Arena *arena, const RequestField *field, const Value *value) {
    const SchemaView *view = schema_view(field->schema);
    String text = value_to_text(arena, value);
    if (view->type == SCHEMA_BOOLEAN)
        return text.length > 0 && !string_is_fold(text, "false") && !string_is(text, "0");
    VALUE_EACH_ITEM (member, view->enumeration)
        if (string_equal_fold(value_to_text(arena, member), string_trim(text)))
            return !value_equal(member, view->default_value);
    return false;
}

bool field_value_widens(Arena *arena, const Operation *operation, const RequestField *field,
                        const Value *value) {
    if (field->widens)
        return field_is_switched_on(arena, field, value);
    return !operation->subject && schema_view(field->schema)->enumeration &&
           words_use(words_of(arena, value_to_text(arena, value)), WIDENING_VALUES);
}
