#include "operation/suppliers.h"

#include "data/json_path.h"
#include "names/lexicon.h"
#include "names/meaning.h"
#include "names/words.h"

enum {
    SUPPLIER_LIMIT = 8,
    OPENING_LENGTH = 70,
    LINK_SCORE = 1000,
    MAKER_SCORE = 400,
    LIKENESS_SCORE = 100,
    SHARED_KEY_SCORE = 10,
    EXTRA_KEY_COST = 30,
};

/* What is looked for. */
typedef struct {
    const Operation *consumer;
    const RequestField *field;
    const char *bare_noun;   /* fromAccountId and parent_folder name an account and a folder */
    const char *synonyms;    /* nouns of operations that may have it under another name */
    const char *description; /* the words that open the field's, if its name tells no kind */
    bool is_telling;         /* a field of the field's name anywhere is likely to be it */
    uint64_t nouns, member, shapes; /* as in SupplierClues */
} Need;

bool field_names_person(const RequestField *field) {
    return words_mean_person(field->noun);
}

bool field_is_code(const RequestField *field) {
    const SchemaView *view = schema_view(field->schema);
    return field->required && view->type == SCHEMA_STRING && !view->enumeration &&
           view->format.length == 0 &&
           !words_use(words_last(field->words),
                      PROSE_WORDS " " KIND_WORDS " " UNIQUE_WORDS " name slug password") &&
           !field->is_subject;
}

/* In /repos/{owner}/{repo} both parts name a repo. */
static bool is_noun_of(const RequestField *field, const char *noun) {
    bool is_whole_key =
        field->key && strlen(field->item) == strlen(field->collection) + strlen("/{}");
    return words_equal(field->noun, noun) || (field->key && words_equal(field->path_noun, noun) &&
                                              !(is_whole_key && field_names_person(field)));
}

bool field_names_kind(const RequestField *field, const Operation *operation) {
    return is_noun_of(field, operation->noun) || is_noun_of(field, operation->answer_noun);
}

static bool is_kind_of(const char *noun, const Operation *operation) {
    return words_equal(noun, operation->noun) || words_equal(noun, operation->answer_noun);
}

/* `head` is "the name of the branch", or "the head branch". */
static bool is_described_as(const Need *need, const Operation *operation) {
    Arena *arena = arena_create();
    const char *noun = operation->noun;
    bool is_described =
        *noun && !words_equal(noun, need->consumer->noun) &&
        words_contain(need->description, noun) &&
        (words_contain(need->description, words_join(arena, noun, "name")) ||
         words_contain(need->description, words_join(arena, noun, "id")) ||
         words_contain(need->description, words_join(arena, need->field->words, noun)) ||
         words_contain(need->description, words_join(arena, "name of", noun)) ||
         words_contain(need->description, words_join(arena, "id of", noun)));
    arena_destroy(arena);
    return is_described;
}

static bool is_alike(const Need *need, const Operation *operation) {
    const char *noun = need->field->noun;
    return words_end_with(noun, operation->noun) || words_end_with(operation->noun, noun) ||
           words_end_with(operation->answer_noun, noun) ||
           (*need->synonyms && words_use(operation->noun, need->synonyms));
}

static bool answer_mentions(const Need *need, const Operation *operation) {
    LIST_EACH (const char *const, field, &operation->answer_fields)
        if (need->is_telling && words_equal(*field, need->field->words))
            return true;
    return false;
}

static bool is_in_collection(const RequestField *field, const Operation *operation) {
    if (!field->key || strncmp(operation->shape, field->collection, strlen(field->collection)) != 0)
        return false;
    if (text_equal(operation->shape, field->item))
        return operation->effect != EFFECT_READ;
    const char *rest = operation->shape + strlen(field->collection);
    return !*rest || (rest + 1 == operation->segment &&
                      words_use(operation->segment, CREATE_VERBS " list search all"));
}

/* DELETE /notes?noteId=7 and GET /notes/item?noteId=7 take what POST /notes makes, in any language.
 */
static bool shares_path(const RequestField *field, const Operation *consumer,
                        const Operation *source) {
    if (!field->parameter || !field->required || field->key || !field->is_reference)
        return false;
    String shape = string_of(consumer->shape);
    bool is_alike =
        text_equal(consumer->shape, source->shape) ||
        string_is(string_slice(shape, 0, string_find_last_byte(shape, '/')), source->shape);
    return is_alike && (!field->names_kind || text_equal(field->noun, source->noun)) &&
           source->has_items && consumer->effect != EFFECT_CREATE;
}

static Locator locator_of_expression(Arena *arena, const Operation *source, String expression) {
    String prefix, pointer;
    if (string_cut(expression, '#', &prefix, &pointer) && string_is(prefix, "$response.body")) {
        Buffer path = {.arena = arena};
        for (String key; string_next_piece(&pointer, '/', &key);) {
            buffer_add_text(&path, path.length > 0 ? "." : "");
            buffer_add(&path, json_path_escape(arena, json_pointer_unescape(arena, key)));
        }
        return (Locator){LOCATOR_BODY, path.length > 0 ? buffer_text(&path) : "$"};
    }
    size_t end = string_find_last_byte(expression, pointer.length > 0 ? '/' : '.');
    String name = string_slice(expression, end + 1, NOT_FOUND);
    if (string_starts_with(expression, STRING("$response.header.")))
        return (Locator){string_is_fold(name, "Location") ? LOCATOR_LOCATION : LOCATOR_HEADER,
                         string_to_text(arena, name)};
    LIST_EACH (const RequestField *const, field, &source->values)
        if (string_starts_with(expression, STRING("$request.")) &&
            string_equal((*field)->name, name))
            return (Locator){LOCATOR_SENT, (*field)->input};
    return (Locator){0};
}

static Locator declared_link(Arena *arena, const Operation *source, const Operation *consumer,
                             const RequestField *field) {
    LIST_EACH (const OpenApiResponse, response, &source->declared->responses) {
        LIST_EACH (const OpenApiLink, link, &response->links) {
            if (link->target != consumer->declared->entry)
                continue;
            const Value *given = field->parameter ? link->parameters : link->request_body;
            const Value *expression = value_lookup(given, field->name);
            if (!expression && field->parameter)
                expression = value_get(
                    given,
                    text_format(arena, "%s.%s", parameter_location_name(field->parameter->location),
                                field->parameter->name));
            if (value_is(expression, VALUE_STRING))
                return locator_of_expression(arena, source, expression->text);
        }
    }
    return (Locator){0};
}

/* A supplier is the better for sharing the consumer's parents, and the worse for needing more. */
static int nearness(const Operation *source, const Operation *consumer) {
    int score = 0;
    LIST_EACH (const RequestField *const, key, &source->keys) {
        bool shared = string_starts_with(string_of(consumer->shape), string_of((*key)->item));
        score += shared ? SHARED_KEY_SCORE : -EXTRA_KEY_COST;
    }
    for (const char *at = source->shape; *at; at++)
        score -= *at == '/';
    return score - (source->declared->entry->deprecated ? SHARED_KEY_SCORE : 0);
}

/* Whether it takes the very ID that is wanted, and so cannot be where that comes from. */
static bool needs_it_too(const Operation *source, const RequestField *field) {
    LIST_EACH (const RequestField *const, key, &source->keys) {
        bool names_it = operation_may_make(source) && text_equal((*key)->item, source->shape);
        if (!names_it &&
            (text_equal((*key)->key, field->key) || (words_equal((*key)->noun, field->noun) &&
                                                     words_equal((*key)->path_noun, field->noun))))
            return true;
    }
    return false;
}

/* PUT /teams/{}/secrets/{name} does not want the name of a user's secret. */
static bool is_counterpart_elsewhere(const Operation *source, const Operation *consumer) {
    return operation_ends_in_key(source) && operation_ends_in_key(consumer) &&
           source->effect != EFFECT_READ && consumer->effect != EFFECT_READ &&
           words_equal(source->noun, consumer->noun) &&
           operation_has_method(source, consumer->declared->entry->method);
}

/* A read may list what a field takes, under a name such as `allowed_reactions`. */
static Locator allowed_values(Arena *arena, const Need *need, const Operation *source) {
    const RequestField *field = need->field;
    if (source->effect != EFFECT_READ || source->keys.count > 0 || field->key || field->is_id ||
        schema_view(field->schema)->type != SCHEMA_STRING)
        return (Locator){0};
    for (size_t i = 0; i < source->answer_fields.count; i++) {
        const char *words = source->answer_fields.items[i];
        const SchemaProperty *property = &schema_view(source->answer)->properties.items[i];
        if ((words_end_with(words, field->words) || words_end_with(words, need->consumer->noun)) &&
            words_use(words, ALLOWED_WORDS) && schema_view(property->schema)->type == SCHEMA_ARRAY)
            return (Locator){
                LOCATOR_BODY,
                text_format(arena, "%s.0",
                            string_to_text(arena, json_path_escape(arena, property->name)))};
    }
    return (Locator){0};
}

static bool rate(Arena *arena, const Need *need, Supplier *supplier) {
    const Operation *source = supplier->operation, *consumer = need->consumer;
    const RequestField *field = need->field;
    bool makes = operation_may_make(source);
    supplier->link = declared_link(arena, source, consumer, field);
    if (!supplier->link.text) {
        supplier->link = allowed_values(arena, need, source);
        supplier->lists_values = supplier->link.text != NULL;
    }
    if (!supplier->link.text && !makes && source->effect != EFFECT_READ)
        return false;
    if (is_in_collection(field, source) || shares_path(field, consumer, source))
        supplier->likeness = LIKENESS_COLLECTION;
    else if (is_counterpart_elsewhere(source, consumer))
        return false;
    else if (field_names_kind(field, source) || is_kind_of(need->bare_noun, source) ||
             (supplier->is_described = *need->description && is_described_as(need, source)))
        supplier->likeness = LIKENESS_KIND;
    else if (is_alike(need, source))
        supplier->likeness = LIKENESS_LIKE;
    else if (!supplier->link.text && !answer_mentions(need, source))
        return false;
    if (!supplier->link.text && needs_it_too(source, field))
        return false;
    bool is_maker = makes && supplier->likeness >= LIKENESS_KIND;
    supplier->score =
        (supplier->link.text && (makes || supplier->lists_values) ? LINK_SCORE : 0) +
        (supplier->link.text ? LIKENESS_SCORE : 0) +
        (is_maker ? MAKER_SCORE + (source->surely_creates ? LIKENESS_SCORE / 2 : 0) : 0) +
        LIKENESS_SCORE * (int)supplier->likeness + nearness(source, consumer);
    return true;
}

/* False only if `rate` would be. */
static bool is_worth_rating(const Need *need, const SupplierClues *clues) {
    return (clues->nouns & need->nouns) || (clues->members & need->member) ||
           (clues->shapes & need->shapes) || clues->has_links || clues->may_list_values ||
           *need->description || *need->synonyms;
}

/* Where is_in_collection and shares_path look. */
static uint64_t shapes_near(const Operation *consumer, const RequestField *field) {
    String shape = string_of(consumer->shape);
    if (field->key)
        return shape_bit(string_of(field->collection)) | shape_bit(string_of(field->item));
    return shape_bit(shape) | shape_bit(string_slice(shape, 0, string_find_last_byte(shape, '/')));
}

Suppliers suppliers_of(Arena *arena, const Catalog *catalog, const Operation *consumer,
                       const RequestField *field) {
    Suppliers best = {ARENA_ARRAY(arena, Supplier, SUPPLIER_LIMIT + 1), 0, SUPPLIER_LIMIT + 1};
    Arena *scratch = arena_create();
    String description = string_slice(field->parameter ? field->parameter->description
                                                       : schema_view(field->schema)->description,
                                      0, OPENING_LENGTH);
    bool is_unnamed = !field->key && !field->names_kind && *field->noun &&
                      !words_use(words_of(scratch, description), "new");
    Need need = {.consumer = consumer,
                 .field = field,
                 .bare_noun = words_without(scratch, field->noun, ROLE_WORDS),
                 .synonyms = field_names_person(field) ? "user me account" : "",
                 .description =
                     is_unnamed ? words_without(scratch, words_of(scratch, description), "a an the")
                                : "",
                 .is_telling = (field->key || field->is_id || field_is_code(field)) &&
                               *words_without(scratch, field->words, GENERIC_WORDS)};
    need.nouns = words_ending_bit(field->noun) | words_ending_bit(need.bare_noun) |
                 (field->key ? words_ending_bit(field->path_noun) : 0);
    need.shapes = shapes_near(consumer, field);
    need.member = need.is_telling ? words_ending_bit(field->words) : 0;
    LIST_EACH (const Operation *const, source, &catalog->operations) {
        Supplier supplier = {*source};
        if (*source == consumer ||
            !is_worth_rating(&need, &catalog->clues[source - catalog->operations.items]) ||
            !rate(scratch, &need, &supplier))
            continue;
        supplier.link.text = text_copy(arena, supplier.link.text);
        size_t at = best.count;
        for (; at > 0 && best.items[at - 1].score < supplier.score; at--)
            best.items[at] = best.items[at - 1];
        best.items[at] = supplier;
        best.count += best.count < SUPPLIER_LIMIT;
    }
    arena_destroy(scratch);
    return best;
}
