#include "infer/effect.h"

#include "infer/slots.h"
#include "infer/vocabulary.h"
#include "infer/words.h"

#define WRITE_VERBS CREATE_VERBS " " CHANGE_VERBS " " DELETE_VERBS

/* What an operation is called, in the order of how much each says. The plurals of its path are left
 * out, because they are nouns: /lists, /status_updates. */
typedef struct {
    const char *segment; /* the last that is no parameter */
    const char *id, *summary;
    bool is_plural, answers_created;
} Names;

static Names names_of(Arena *arena, const Endpoint *endpoint) {
    const OpenApiEntry *entry = endpoint->operation->entry;
    String path = string_of(endpoint->operation->path), first, rest;
    string_cut(string_trim(entry->summary), ' ', &first, &rest);
    Names names = {"", words_of(arena, string_of(entry->id)), words_of(arena, first)};
    for (String segment; string_next_piece(&path, '/', &segment);) {
        segment = string_slice(segment, string_find_last_byte(segment, '}') + 1, NOT_FOUND);
        if (segment.length == 0)
            continue;
        names.segment = words_of(arena, segment);
        names.is_plural = name_is_plural(arena, segment);
        if (names.is_plural) {
            names.id = words_without(arena, names.id, words_last(names.segment));
            names.segment = words_but_last(arena, names.segment);
        }
    }
    names.is_plural &= *endpoint->segment != '\0';
    LIST_EACH (const OpenApiResponse, response, &endpoint->operation->responses)
        names.answers_created |= response->low == 201;
    return names;
}

static bool is_command(const char *words) {
    return words_use(words, COMMAND_WORDS) || words_contain(words, "log out") ||
           words_contain(words, "sign out") || words_contain(words, "shut down");
}

static bool effect_of_words(const char *words, bool may_read, Effect *effect) {
    if (words_use(words, DELETE_VERBS))
        *effect = EFFECT_DELETE;
    else if (words_use(words, "create add"))
        *effect = EFFECT_CREATE;
    else if (words_use(words, WRITE_VERBS))
        *effect = words_use(words, CHANGE_VERBS) ? EFFECT_CHANGE : EFFECT_CREATE;
    else if (may_read && words_use(words, READ_VERBS))
        *effect = EFFECT_READ;
    else
        return false;
    return true;
}

static void classify_post(Endpoint *endpoint, const Names *names) {
    bool may_read = !endpoint->has_items && !words_use(names->id, WRITE_VERBS) &&
                    !words_use(names->summary, WRITE_VERBS);
    bool is_collection = endpoint->has_items && !words_use(names->segment, ALL_VERBS);
    bool has_verb =
        !is_collection && (effect_of_words(names->segment, may_read, &endpoint->effect) ||
                           effect_of_words(names->id, may_read, &endpoint->effect) ||
                           effect_of_words(names->summary, may_read, &endpoint->effect));
    if (has_verb) {
        endpoint->surely_creates = endpoint->effect == EFFECT_CREATE;
        return;
    }
    endpoint->surely_creates = is_collection || names->answers_created ||
                               (names->is_plural && endpoint->values.count > 0 &&
                                !words_use(names->segment, FILTER_WORDS));
    endpoint->effect =
        endpoint->surely_creates || endpoint->keys.count == 0 ? EFFECT_CREATE : EFFECT_CHANGE;
}

/* Some APIs write through GET, and say so only in the path: /items/7/delete. */
static bool get_writes(const Names *names) {
    String first, rest;
    string_cut(string_of(names->segment), ' ', &first, &rest);
    return is_command(names->segment) ||
           word_rank(first, DELETE_VERBS " reset cancel disable enable stop") != NOT_FOUND;
}

static void find_effect(Endpoint *endpoint, const Names *names) {
    const char *method = endpoint->operation->entry->method;
    if (words_use(method, "GET HEAD OPTIONS TRACE QUERY")) {
        endpoint->effect = get_writes(names) ? EFFECT_CHANGE : EFFECT_READ;
    } else if (text_equal(method, "DELETE")) {
        endpoint->effect = EFFECT_DELETE;
    } else if (text_equal(method, "POST")) {
        classify_post(endpoint, names);
    } else {
        endpoint->surely_creates = text_equal(method, "PUT") &&
                                   words_use(names->id, "create add register") &&
                                   (endpoint->has_items || endpoint_ends_in_key(endpoint));
        endpoint->effect = endpoint->surely_creates ? EFFECT_CREATE : EFFECT_CHANGE;
    }
}

/* Whether it is the resource's own ID, or with `or_name` its own name. */
static bool names_own(Arena *arena, const Endpoint *endpoint, const Slot *slot, bool or_name) {
    bool is_wrapped = slot->depth == 2 && (words_equal(slot->parent->words, endpoint->noun) ||
                                           words_use(slot->parent->words, ENVELOPE_WORDS));
    if (slot->key || (slot->depth != 1 && !is_wrapped) ||
        (slot->parameter && slot->parameter->location != PARAMETER_IN_QUERY))
        return false;
    const char *rest = words_but_last(arena, slot->words);
    if (*rest && !words_end_with(endpoint->noun, rest))
        return false;
    if (!or_name)
        return slot->is_id && !text_equal(slot->words, "sku");
    return words_use(words_last(slot->words), "sku " KEY_WORDS) ||
           words_end_with(endpoint->noun, slot->words);
}

static void find_subject(Arena *arena, Endpoint *endpoint, const Names *names) {
    for (size_t i = endpoint->keys.count; i-- > 0 && !endpoint->subject;)
        if (!schema_view(endpoint->keys.items[i]->schema)->enumeration)
            endpoint_set_subject(endpoint, endpoint->keys.items[i]);
    LIST_EACH (const Slot *const, slot, &endpoint->values)
        if (names_own(arena, endpoint, *slot, false))
            endpoint_set_subject(endpoint, *slot);
    bool only_adds = endpoint->effect == EFFECT_CREATE && !words_use(names->segment, UPSERT_VERBS);
    /* Outside RPC, where every field is optional, an optional name is only a filter. */
    bool is_rpc = endpoint_has_method(endpoint, "POST");
    LIST_EACH (const Slot *const, slot, &endpoint->values)
        if (!endpoint->subject && !only_adds && (is_rpc || (*slot)->required) &&
            names_own(arena, endpoint, *slot, true))
            endpoint_set_subject(endpoint, *slot);
    LIST_EACH (const Slot *const, slot, &endpoint->values)
        if (!endpoint->subject && !endpoint->surely_creates && endpoint->effect != EFFECT_READ &&
            (*slot)->is_id && (*slot)->depth == 1 && (*slot)->required)
            endpoint_set_subject(endpoint, *slot);
}

static bool takes_filter(const Endpoint *endpoint) {
    LIST_EACH (const Slot *const, slot, &endpoint->values)
        if ((*slot)->depth == 1 && words_use((*slot)->words, FILTER_WORDS))
            return true;
    return false;
}

/* As a transaction or a batch does, whose entries are requests of their own. */
static bool holds_deletes(const Endpoint *endpoint) {
    LIST_EACH (const Slot *const, value, &endpoint->values)
        for (const Slot *slot = (*value)->parent; slot; slot = slot->parent)
            if (words_use(slot->words, DELETE_VERBS))
                return true;
    return false;
}

static const char *far_reach(const Endpoint *endpoint, const Names *names) {
    if (endpoint->effect == EFFECT_READ || (endpoint->subject && endpoint->subject->key))
        return NULL;
    if (is_command(endpoint->segment) || is_command(names->id))
        return "it acts on the server or the session";
    if (holds_deletes(endpoint))
        return "its body can hold deletes";
    if (endpoint->effect != EFFECT_CREATE &&
        (takes_filter(endpoint) || words_use(endpoint->segment, FILTER_WORDS)))
        return "it works on a range, a filter or many at once";
    for (String rest = string_of(endpoint->shape), segment;
         !endpoint->has_items && string_next_piece(&rest, '/', &segment);)
        if (word_rank(segment, SINGLETON_WORDS) != NOT_FOUND ||
            words_use(endpoint->segment, "password"))
            return "it changes the account or the server";
    bool adds = endpoint->effect == EFFECT_CREATE &&
                (endpoint->surely_creates || endpoint->values.count > 0);
    return adds || endpoint->subject ? NULL : "it takes no ID that would limit what it changes";
}

const char *endpoint_classify(Arena *arena, Endpoint *endpoint) {
    Names names = names_of(arena, endpoint);
    find_effect(endpoint, &names);
    find_subject(arena, endpoint, &names);
    if (endpoint->effect == EFFECT_CREATE && !endpoint->surely_creates && endpoint->subject)
        endpoint->effect = EFFECT_CHANGE;
    return far_reach(endpoint, &names);
}
