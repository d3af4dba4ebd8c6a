#include "infer/suppliers.h"

#include "data/json_path.h"
#include "infer/vocabulary.h"
#include "infer/words.h"

enum {
    SUPPLIER_LIMIT = 8,
    LINK_SCORE = 1000,
    MAKER_SCORE = 400,
    KINSHIP_SCORE = 100,
    SHARED_KEY_SCORE = 10,
    EXTRA_KEY_COST = 30,
};

/* What is looked for. */
typedef struct {
    const Endpoint *consumer;
    const Slot *slot;
    const char *bare_noun; /* fromAccountId and parent_folder name an account and a folder */
    const char *synonyms;  /* nouns of endpoints that may have it under another name */
    bool is_telling;       /* a field of the slot's name anywhere is likely to be it */
} Need;

bool endpoint_may_make(const Endpoint *endpoint) {
    if (endpoint->effect != EFFECT_CHANGE)
        return endpoint->effect == EFFECT_CREATE;
    if (endpoint_ends_in_key(endpoint))
        return !endpoint_has_method(endpoint, "PATCH");
    return !endpoint_has_method(endpoint, "PATCH") && endpoint->keys.count > 0 &&
           !words_use(endpoint->segment, CHANGE_VERBS);
}

bool slot_names_person(const Slot *slot) {
    return words_use(words_last(slot->noun), PERSON_WORDS);
}

/* In /repos/{owner}/{repo} both parts name a repo. */
static bool is_noun_of(const Slot *slot, const char *noun) {
    bool is_whole_key = slot->key && strlen(slot->item) == strlen(slot->collection) + strlen("/{}");
    return words_equal(slot->noun, noun) || (slot->key && words_equal(slot->path_noun, noun) &&
                                             !(is_whole_key && slot_names_person(slot)));
}

bool slot_names_kind(const Slot *slot, const Endpoint *endpoint) {
    return is_noun_of(slot, endpoint->noun) || is_noun_of(slot, endpoint->answer_noun);
}

static bool is_kind_of(const char *noun, const Endpoint *endpoint) {
    return words_equal(noun, endpoint->noun) || words_equal(noun, endpoint->answer_noun);
}

static bool is_alike(const Need *need, const Endpoint *endpoint) {
    const char *noun = need->slot->noun;
    return words_end_with(noun, endpoint->noun) || words_end_with(endpoint->noun, noun) ||
           words_end_with(endpoint->answer_noun, noun) ||
           (*need->synonyms && words_use(endpoint->noun, need->synonyms));
}

static bool answer_mentions(const Need *need, const Endpoint *endpoint) {
    LIST_EACH (const char *const, field, &endpoint->answer_fields)
        if (need->is_telling && words_equal(*field, need->slot->words))
            return true;
    return false;
}

static bool is_in_collection(const Slot *slot, const Endpoint *endpoint) {
    String shape = string_of(endpoint->shape);
    if (!slot->key || !string_starts_with(shape, string_of(slot->collection)))
        return false;
    if (text_equal(endpoint->shape, slot->item))
        return endpoint->effect != EFFECT_READ;
    const char *rest = endpoint->shape + strlen(slot->collection);
    return !*rest || (rest + 1 == endpoint->segment &&
                      words_use(endpoint->segment, CREATE_VERBS " list search all"));
}

static Locator locator_of_expression(Arena *arena, const Endpoint *source, String expression) {
    String prefix, pointer;
    if (string_cut(expression, '#', &prefix, &pointer) && string_is(prefix, "$response.body")) {
        Buffer path = {.arena = arena};
        for (String key; string_next_piece(&pointer, '/', &key);) {
            key = string_replace(arena, key, STRING("~1"), STRING("/"));
            key = string_replace(arena, key, STRING("~0"), STRING("~"));
            buffer_add_text(&path, path.length > 0 ? "." : "");
            buffer_add(&path, json_path_escape(arena, key));
        }
        return (Locator){LOCATOR_BODY, path.length > 0 ? buffer_text(&path) : "$"};
    }
    size_t end = string_find_last_byte(expression, pointer.length > 0 ? '/' : '.');
    String name = string_slice(expression, end + 1, NOT_FOUND);
    if (string_starts_with(expression, STRING("$response.header.")))
        return (Locator){string_is_fold(name, "Location") ? LOCATOR_LOCATION : LOCATOR_HEADER,
                         string_to_text(arena, name)};
    LIST_EACH (const Slot *const, slot, &source->values)
        if (string_starts_with(expression, STRING("$request.")) &&
            string_equal((*slot)->name, name))
            return (Locator){LOCATOR_SENT, (*slot)->input};
    return (Locator){0};
}

static Locator declared_link(Arena *arena, const Endpoint *source, const Endpoint *consumer,
                             const Slot *slot) {
    LIST_EACH (const OpenApiResponse, response, &source->operation->responses) {
        LIST_EACH (const OpenApiLink, link, &response->links) {
            if (link->target != consumer->operation->entry)
                continue;
            const Value *given = slot->parameter ? link->parameters : link->request_body;
            const Value *expression = value_lookup(given, slot->name);
            if (!expression && slot->parameter)
                expression =
                    value_get(given, text_format(arena, "%s.%s",
                                                 parameter_location_name(slot->parameter->location),
                                                 slot->parameter->name));
            if (value_is(expression, VALUE_STRING))
                return locator_of_expression(arena, source, expression->text);
        }
    }
    return (Locator){0};
}

/* A supplier is the better for sharing the consumer's parents, and the worse for needing more. */
static int nearness(const Endpoint *source, const Endpoint *consumer) {
    int score = 0;
    LIST_EACH (const Slot *const, key, &source->keys) {
        bool shared = string_starts_with(string_of(consumer->shape), string_of((*key)->item));
        score += shared ? SHARED_KEY_SCORE : -EXTRA_KEY_COST;
    }
    for (const char *at = source->shape; *at; at++)
        score -= *at == '/';
    return score - (source->operation->entry->deprecated ? SHARED_KEY_SCORE : 0);
}

/* Whether it takes the very ID that is wanted, and so cannot be where that comes from. */
static bool needs_it_too(const Endpoint *source, const Slot *slot) {
    LIST_EACH (const Slot *const, key, &source->keys) {
        bool names_it = endpoint_may_make(source) && text_equal((*key)->item, source->shape);
        if (!names_it &&
            (text_equal((*key)->key, slot->key) ||
             (words_equal((*key)->noun, slot->noun) && words_equal((*key)->path_noun, slot->noun))))
            return true;
    }
    return false;
}

/* PUT /teams/{}/secrets/{name} does not want the name of a user's secret. */
static bool is_counterpart_elsewhere(const Endpoint *source, const Endpoint *consumer) {
    return endpoint_ends_in_key(source) && endpoint_ends_in_key(consumer) &&
           source->effect != EFFECT_READ && consumer->effect != EFFECT_READ &&
           words_equal(source->noun, consumer->noun) &&
           endpoint_has_method(source, consumer->operation->entry->method);
}

/* A read may list what a field takes, under a name such as `allowed_reactions`. */
static Locator allowed_values(Arena *arena, const Need *need, const Endpoint *source) {
    const Slot *slot = need->slot;
    if (source->effect != EFFECT_READ || source->keys.count > 0 || slot->key || slot->is_id ||
        schema_view(slot->schema)->type != SCHEMA_STRING)
        return (Locator){0};
    for (size_t i = 0; i < source->answer_fields.count; i++) {
        const char *words = source->answer_fields.items[i];
        const SchemaProperty *property = &schema_view(source->answer)->properties.items[i];
        if ((words_end_with(words, slot->words) || words_end_with(words, need->consumer->noun)) &&
            words_use(words, "allowed supported available valid") &&
            schema_view(property->schema)->type == SCHEMA_ARRAY)
            return (Locator){
                LOCATOR_BODY,
                text_format(arena, "%s.0",
                            string_to_text(arena, json_path_escape(arena, property->name)))};
    }
    return (Locator){0};
}

static bool rate(Arena *arena, const Need *need, Supplier *supplier) {
    const Endpoint *source = supplier->endpoint, *consumer = need->consumer;
    const Slot *slot = need->slot;
    bool makes = endpoint_may_make(source);
    supplier->link = declared_link(arena, source, consumer, slot);
    if (!supplier->link.text) {
        supplier->link = allowed_values(arena, need, source);
        supplier->lists_values = supplier->link.text != NULL;
    }
    if (!supplier->link.text && !makes && source->effect != EFFECT_READ)
        return false;
    if (is_in_collection(slot, source))
        supplier->kinship = KINSHIP_COLLECTION;
    else if (is_counterpart_elsewhere(source, consumer))
        return false;
    else if (slot_names_kind(slot, source) || is_kind_of(need->bare_noun, source))
        supplier->kinship = KINSHIP_KIND;
    else if (is_alike(need, source))
        supplier->kinship = KINSHIP_LIKE;
    else if (!supplier->link.text && !answer_mentions(need, source))
        return false;
    if (!supplier->link.text && needs_it_too(source, slot))
        return false;
    bool is_maker = makes && supplier->kinship >= KINSHIP_KIND;
    supplier->score =
        (supplier->link.text && (makes || supplier->lists_values) ? LINK_SCORE : 0) +
        (supplier->link.text ? KINSHIP_SCORE : 0) +
        (is_maker ? MAKER_SCORE + (source->surely_creates ? KINSHIP_SCORE / 2 : 0) : 0) +
        KINSHIP_SCORE * (int)supplier->kinship + nearness(source, consumer);
    return true;
}

Suppliers suppliers_of(Arena *arena, const Catalog *catalog, const Endpoint *consumer,
                       const Slot *slot) {
    Suppliers best = {ARENA_ARRAY(arena, Supplier, SUPPLIER_LIMIT + 1), 0, SUPPLIER_LIMIT + 1};
    Arena *scratch = arena_create();
    Need need = {consumer, slot,
                 words_without(scratch, slot->noun,
                               "from to source target destination parent child old other related"),
                 slot_names_person(slot)         ? "user me account"
                 : words_use(slot->words, "sku") ? "product item article catalog"
                                                 : "",
                 (slot->key || slot->is_id) && *words_without(scratch, slot->words, GENERIC_WORDS)};
    LIST_EACH (const Endpoint *const, source, &catalog->endpoints) {
        Supplier supplier = {*source};
        if (*source == consumer || !rate(scratch, &need, &supplier))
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
