#include "operation/effect.h"

#include "names/lexicon.h"
#include "names/words.h"
#include "operation/fields.h"

#define WRITE_VERBS CREATE_VERBS " " CHANGE_VERBS " " DELETE_VERBS

/* What an operation is called, in the order of how much each says. The plurals of its path are left
 * out, because they are nouns: /lists, /status_updates. */
typedef struct {
    const char *segment; /* the last that is no parameter */
    const char *id, *summary;
    bool is_plural, answers_created;
} Names;

static Names names_of(Arena *arena, const Operation *operation) {
    const OpenApiEntry *entry = operation->declared->entry;
    String path = string_of(operation->declared->path), first, rest;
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
    names.is_plural &= *operation->segment != '\0';
    LIST_EACH (const OpenApiResponse, response, &operation->declared->responses)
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

static void classify_post(Operation *operation, const Names *names) {
    bool may_read = !operation->has_items && !words_use(names->id, WRITE_VERBS) &&
                    !words_use(names->summary, WRITE_VERBS);
    bool is_collection = operation->has_items && !words_use(names->segment, ALL_VERBS);
    bool has_verb =
        !is_collection && (effect_of_words(names->segment, may_read, &operation->effect) ||
                           effect_of_words(names->id, may_read, &operation->effect) ||
                           effect_of_words(names->summary, may_read, &operation->effect));
    if (has_verb) {
        operation->surely_creates = operation->effect == EFFECT_CREATE;
        return;
    }
    operation->surely_creates = is_collection || names->answers_created ||
                                (names->is_plural && operation->values.count > 0 &&
                                 !words_use(names->segment, FILTER_WORDS));
    operation->effect =
        operation->surely_creates || operation->keys.count == 0 ? EFFECT_CREATE : EFFECT_CHANGE;
}

/* Some APIs write through GET, and say so only in the path: /items/7/delete. */
static bool get_writes(const Names *names) {
    String first, rest;
    string_cut(string_of(names->segment), ' ', &first, &rest);
    return is_command(names->segment) ||
           word_rank(first, DELETE_VERBS " reset cancel disable enable stop") != NOT_FOUND;
}

static void find_effect(Operation *operation, const Names *names) {
    const char *method = operation->declared->entry->method;
    if (words_use(method, "GET HEAD OPTIONS TRACE QUERY")) {
        operation->effect = get_writes(names) ? EFFECT_CHANGE : EFFECT_READ;
    } else if (text_equal(method, "DELETE")) {
        operation->effect = EFFECT_DELETE;
    } else if (text_equal(method, "POST")) {
        classify_post(operation, names);
    } else {
        operation->surely_creates = text_equal(method, "PUT") &&
                                    words_use(names->id, "create add register") &&
                                    (operation->has_items || operation_ends_in_key(operation));
        operation->effect = operation->surely_creates ? EFFECT_CREATE : EFFECT_CHANGE;
    }
}

/* Whether it is the resource's own ID, or with `or_name` its own name. */
static bool names_own(Arena *arena, const Operation *operation, const RequestField *field,
                      bool or_name) {
    bool is_wrapped = field->depth == 2 && (words_equal(field->parent->words, operation->noun) ||
                                            words_use(field->parent->words, ENVELOPE_WORDS));
    if (field->key || (field->depth != 1 && !is_wrapped) ||
        (field->parameter && field->parameter->location != PARAMETER_IN_QUERY))
        return false;
    const char *rest = words_but_last(arena, field->words);
    if (*rest && !words_end_with(operation->noun, rest))
        return false;
    if (!or_name)
        return field->is_id && !text_equal(field->words, "sku");
    return words_use(words_last(field->words), "sku " KEY_WORDS) ||
           words_end_with(operation->noun, field->words);
}

static void find_subject(Arena *arena, Operation *operation, const Names *names) {
    for (size_t i = operation->keys.count; i-- > 0 && !operation->subject;)
        if (!schema_view(operation->keys.items[i]->schema)->enumeration)
            operation_set_subject(operation, operation->keys.items[i]);
    LIST_EACH (const RequestField *const, field, &operation->values)
        if (names_own(arena, operation, *field, false))
            operation_set_subject(operation, *field);
    bool only_adds = operation->effect == EFFECT_CREATE && !words_use(names->segment, UPSERT_VERBS);
    /* Outside RPC, where every field is optional, an optional name is only a filter. */
    bool is_rpc = operation_has_method(operation, "POST");
    LIST_EACH (const RequestField *const, field, &operation->values)
        if (!operation->subject && !only_adds && (is_rpc || (*field)->required) &&
            names_own(arena, operation, *field, true))
            operation_set_subject(operation, *field);
    LIST_EACH (const RequestField *const, field, &operation->values)
        if (!operation->subject && !operation->surely_creates && operation->effect != EFFECT_READ &&
            (*field)->is_id && (*field)->depth == 1 && (*field)->required)
            operation_set_subject(operation, *field);
}

static bool takes_filter(const Operation *operation) {
    LIST_EACH (const RequestField *const, field, &operation->values)
        if ((*field)->depth == 1 && words_use((*field)->words, FILTER_WORDS))
            return true;
    return false;
}

/* As a transaction or a batch does, whose entries are requests of their own. */
static bool holds_deletes(const Operation *operation) {
    LIST_EACH (const RequestField *const, value, &operation->values)
        for (const RequestField *field = (*value)->parent; field; field = field->parent)
            if (words_use(field->words, DELETE_VERBS))
                return true;
    return false;
}

static const char *far_reach(const Operation *operation, const Names *names) {
    if (operation->effect == EFFECT_READ || (operation->subject && operation->subject->key))
        return NULL;
    if (is_command(operation->segment) || is_command(names->id))
        return "it acts on the server or the session";
    if (holds_deletes(operation))
        return "its body can hold deletes";
    if (operation->effect != EFFECT_CREATE &&
        (takes_filter(operation) || words_use(operation->segment, FILTER_WORDS)))
        return "it works on a range, a filter or many at once";
    for (String rest = string_of(operation->shape), segment;
         !operation->has_items && string_next_piece(&rest, '/', &segment);)
        if (word_rank(segment, SINGLETON_WORDS) != NOT_FOUND ||
            words_use(operation->segment, "password"))
            return "it changes the account or the server";
    bool adds = operation->effect == EFFECT_CREATE &&
                (operation->surely_creates || operation->values.count > 0);
    return adds || operation->subject ? NULL : "it takes no ID that would limit what it changes";
}

const char *operation_classify(Arena *arena, Operation *operation) {
    Names names = names_of(arena, operation);
    find_effect(operation, &names);
    find_subject(arena, operation, &names);
    if (operation->effect == EFFECT_CREATE && !operation->surely_creates && operation->subject)
        operation->effect = EFFECT_CHANGE;
    return far_reach(operation, &names);
}
