#include "operation/effect.h"

#include "names/lexicon.h"
#include "names/meaning.h"
#include "names/words.h"
#include "operation/fields.h"
#include "operation/rpc_keys.h"
#include "rpc/extensions.h"

/* What an operation is called, in the order of how much each says. The name of a collection is left
 * out of all three, because it is a noun even where it could be a verb: /lists, /transfers. */
typedef struct {
    const char *segment; /* the last that is no parameter */
    const char *id, *summary;
    bool is_plural, answers_created;
} Names;

static Names names_of(Arena *arena, const Operation *operation) {
    const OpenApiEntry *entry = operation->declared->entry;
    String path = string_of(operation->route), first, rest;
    string_cut(string_trim(entry->summary), ' ', &first, &rest);
    Names names = {.segment = "",
                   .id = words_of(arena, string_of(entry->id)),
                   .summary = words_of(arena, first)};
    for (String segment; string_next_piece(&path, '/', &segment);) {
        segment = string_slice(segment, string_find_last_byte(segment, '}') + 1, NOT_FOUND);
        if (segment.length == 0)
            continue;
        names.segment = words_of(arena, segment);
        names.is_plural = name_is_plural(arena, segment);
        bool has_own_items = *operation->segment && (operation->reader || operation->remover) &&
                             text_equal(names.segment, operation->segment) &&
                             !words_use(names.segment, DELETE_VERBS);
        const char *nouns = words_join(arena, plural_words_of(arena, segment),
                                       has_own_items ? words_last(names.segment) : "");
        names.id = words_without(arena, names.id, nouns);
        names.summary = words_without(arena, names.summary, nouns);
        names.segment = words_without(arena, names.segment, nouns);
    }
    /* An RPC's name is no collection: mergeNotes makes no note. */
    names.is_plural &= *operation->segment != '\0' && !entry_is_rpc(entry);
    LIST_EACH (const OpenApiResponse, response, &operation->declared->responses)
        names.answers_created |= response->low == 201;
    return names;
}

static bool any_name_uses(const Names *names, const char *vocabulary) {
    return words_use(names->segment, vocabulary) || words_use(names->id, vocabulary) ||
           words_use(names->summary, vocabulary);
}

static bool effect_of_words(const char *words, bool may_read, Effect *effect) {
    if (words_use(words, DELETE_VERBS))
        *effect = EFFECT_DELETE;
    else if (words_use(words, SURE_CREATE_VERBS))
        *effect = EFFECT_CREATE;
    else if (words_use(words, WRITE_VERBS))
        *effect = words_use(words, CHANGE_VERBS) ? EFFECT_CHANGE : EFFECT_CREATE;
    else if (may_read && words_use(words, READ_VERBS))
        *effect = EFFECT_READ;
    else
        return false;
    return true;
}

static bool answers_with_id(const Operation *operation) {
    LIST_EACH (const char *const, words, &operation->answer_fields)
        if (word_is_one_of(string_of(*words), ID_WORDS))
            return true;
    return false;
}

/* Whether the spec's paths and answers show a collection, whatever the names say. Not even a 201
 * makes /keys/regenerate one. */
static bool posts_to_collection(const Operation *operation, const Names *names) {
    if (operation->has_items)
        return !words_use(names->segment, ALL_VERBS);
    if (words_use(names->segment, FILTER_WORDS " " READ_VERBS " " OVERWRITE_VERBS " " DELETE_VERBS))
        return false;
    if (names->is_plural)
        return names->answers_created || answers_with_id(operation);
    return names->answers_created && !operation->is_nested && operation->keys.count == 0 &&
           (answers_with_id(operation) || !words_use(names->segment, ACTION_VERBS));
}

/* A body that nothing describes is only there in case the server wants one. */
static bool takes_values(const Operation *operation) {
    const RequestField *first = operation->values.count > 0 ? operation->values.items[0] : NULL;
    return first && (first->depth > 0 || first->required);
}

static void classify_post(Operation *operation, const Names *names) {
    bool overwrites = any_name_uses(names, OVERWRITE_VERBS " " DELETE_VERBS) &&
                      !any_name_uses(names, CREATE_VERBS);
    /* In validate-and-fix, the second verb is the one that matters. */
    bool may_read = !operation->has_items && !any_name_uses(names, WRITE_VERBS) &&
                    !words_use(names->segment, "and then");
    bool only_reads = may_read && !names->answers_created && any_name_uses(names, READ_VERBS);
    /* StartJob as POST /jobs/{job_id} makes the job of that ID, which is then held to be new. */
    bool posts_to_key = entry_extension(operation->declared->entry, EXTENSION_ENDS_IN_KEY) &&
                        !overwrites && any_name_uses(names, "start " CREATE_VERBS);
    if (operation_logs_in(operation) || posts_to_key ||
        (posts_to_collection(operation, names) && !overwrites && !only_reads)) {
        operation->effect = EFFECT_CREATE;
        operation->surely_creates = true;
    } else if (effect_of_words(names->segment, may_read, &operation->effect) ||
               effect_of_words(names->id, may_read, &operation->effect) ||
               effect_of_words(names->summary, may_read, &operation->effect)) {
        /* saveTheme saves the one theme, unless other paths show that there are several. */
        bool may_be_one = any_name_uses(names, UPSERT_VERBS) &&
                          !any_name_uses(names, SURE_CREATE_VERBS) && !operation->has_kin &&
                          !operation->at_path && operation->keys.count == 0;
        /* /league/new-season starts over; /orders/new makes an order. */
        may_be_one |= operation->is_nested && operation->keys.count == 0 && !operation->has_kin &&
                      string_starts_with(string_of(names->segment), STRING("new "));
        operation->effect =
            operation->effect == EFFECT_CREATE && may_be_one ? EFFECT_CHANGE : operation->effect;
        operation->surely_creates = operation->effect == EFFECT_CREATE;
    } else {
        /* Inside a resource of the run's own, a wrong guess costs nothing. */
        bool is_inside = operation->keys.count > 0;
        operation->surely_creates =
            (takes_values(operation) &&
             (is_inside ? names->is_plural : operation->at_path && !operation->is_nested)) ||
            (is_inside && names->answers_created);
        operation->effect = operation->surely_creates ? EFFECT_CREATE : EFFECT_CHANGE;
        operation->creates_if_listed = operation->surely_creates && !is_inside;
    }
    /* POST /webhook beside GET /webhook may be the one webhook that there is. */
    operation->creates_if_listed |= operation->surely_creates && operation->at_path &&
                                    !operation->has_items && operation->keys.count == 0;
}

static String first_word(const char *words) {
    String first, rest;
    string_cut(string_of(words), ' ', &first, &rest);
    return first;
}

/* Some APIs write through GET, and say so only in a name: /items/7/delete, removeAccount. A name
 * that opens with "get" may be a generator's, so it clears only the milder verbs of the path. */
static bool get_writes(const Names *names, Effect *effect) {
    String opening = first_word(names->id), summary = string_of(names->summary);
    if (words_use(names->segment, DELETE_VERBS) || word_is_one_of(opening, DELETE_VERBS) ||
        word_is_one_of(summary, DELETE_VERBS)) {
        *effect = EFFECT_DELETE;
        return true;
    }
    *effect = EFFECT_CHANGE;
    if (words_mean_command(names->segment) || words_use(names->segment, SWITCH_VERBS))
        return true;
    if (words_use(names->id, READ_VERBS) || words_use(names->summary, READ_VERBS))
        return false;

    return word_is_one_of(opening, PLAIN_WRITE_VERBS) ||
           word_is_one_of(summary, PLAIN_WRITE_VERBS) ||
           words_use(names->segment, PLAIN_WRITE_VERBS);
}

static void find_effect(Operation *operation, const Names *names) {
    const char *method = operation->declared->entry->method;
    if (words_use(method, "GET HEAD OPTIONS TRACE QUERY")) {
        Effect effect;
        operation->effect = get_writes(names, &effect) ? effect : EFFECT_READ;
    } else if (text_equal(method, "DELETE")) {
        operation->effect = EFFECT_DELETE;
    } else if (text_equal(method, "POST")) {
        classify_post(operation, names);
    } else {
        operation->surely_creates = text_equal(method, "PUT") &&
                                    words_use(names->id, SURE_CREATE_VERBS " register") &&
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
    /* lockTitle, where it is required, picks a lock as lockId would. */
    if (!or_name)
        return field->is_id || (*rest && field->required && operation->keys.count == 0 &&
                                operation->effect != EFFECT_CREATE &&
                                (operation->effect == EFFECT_DELETE || field->parameter ||
                                 words_mean_key(field->words)));
    return words_use(words_last(field->words), KEY_WORDS) ||
           words_end_with(operation->noun, field->words);
}

static void find_subject(Arena *arena, Operation *operation, const Names *names) {
    const RequestField *rpc_key = operation_mark_rpc_keys(arena, operation);
    if (rpc_key)
        operation_set_subject(operation, rpc_key);
    for (size_t i = operation->keys.count; i-- > 0 && !operation->subject;)
        if (!schema_view(operation->keys.items[i]->schema)->enumeration)
            operation_set_subject(operation, operation->keys.items[i]);
    LIST_EACH (const RequestField *const, field, &operation->values)
        if (names_own(arena, operation, *field, false))
            operation_set_subject(operation, *field);
    bool only_adds = operation->effect == EFFECT_CREATE && !words_use(names->segment, UPSERT_VERBS);
    /* Outside RPC, where every field is optional, an optional name is only a filter. */
    bool is_rpc =
        operation_has_method(operation, "POST") || entry_is_rpc(operation->declared->entry);
    LIST_EACH (const RequestField *const, field, &operation->values)
        if (!operation->subject && !only_adds && (is_rpc || (*field)->required) &&
            names_own(arena, operation, *field, true))
            operation_set_subject(operation, *field);
    LIST_EACH (const RequestField *const, field, &operation->values)
        if (!operation->subject && !operation->surely_creates && operation->effect != EFFECT_READ &&
            (*field)->is_id && (*field)->depth == 1 && (*field)->required)
            operation_set_subject(operation, *field);
    /* No field of a message is required, but GetNote does need the note's ID. */
    if (operation->subject && operation->effect == EFFECT_READ &&
        entry_extension(operation->declared->entry, EXTENSION_GRPC) &&
        !name_is_plural(arena, string_of(operation->route)))
        field_require(operation->subject);
}

static bool takes_filter(const Operation *operation) {
    LIST_EACH (const RequestField *const, field, &operation->values)
        if ((*field)->depth == 1 && words_use((*field)->words, FILTER_WORDS))
            return true;
    return false;
}

/* As a transaction or a batch does, whose entries are requests of their own. Deep inside a new
 * thing, such a word only describes that. */
static bool holds_deletes(const Operation *operation) {
    LIST_EACH (const RequestField *const, value, &operation->values)
        for (const RequestField *field = (*value)->parent; field; field = field->parent)
            if (words_use(field->words, DELETE_VERBS) &&
                !(operation->surely_creates && operation->has_items && field->depth > 1))
                return true;
    return false;
}

/* DELETE /events/before/{time} has a parameter in its path, but no subject. */
static bool key_is_filter(Arena *arena, const Operation *operation, const RequestField *key) {
    /* In /filters/{filter} the word is the name of a kind. */
    const char *kind = operation->is_item ? key->path_noun : "";
    return words_use(words_without(arena, words_join(arena, key->words, key->path_noun), kind),
                     FILTER_WORDS) ||
           string_contains(schema_view(key->schema)->format, STRING("date"));
}

static bool changes_singleton(const Operation *operation) {
    if (operation->has_items)
        return false;
    if (operation_has_segment(operation, SINGLETON_WORDS))
        return !words_use(operation->segment, CREATE_VERBS) &&
               !(operation->surely_creates && operation->remover);
    return words_use(operation->segment, "password");
}

static Peril find_peril(const Operation *operation, const Names *names) {
    const char *last = operation->segment;
    bool ends_session = words_use(last, LOGOUT_WORDS " out password") ||
                        (operation->effect == EFFECT_DELETE &&
                         (words_use(last, SELF_WORDS) || words_mean_login(last)));
    if (ends_session || words_use(names->id, LOGOUT_WORDS))
        return PERIL_SESSION;
    if (words_mean_command(last) || words_mean_command(names->id))
        return PERIL_SERVER;
    return operation->effect == EFFECT_DELETE ? PERIL_DATA : PERIL_NONE;
}

/* A write is sent for one of two reasons: a subject limits it, or it evidently creates. */
static const char *find_doubt(Arena *arena, const Operation *operation, const Names *names) {
    const RequestField *subject = operation->subject;
    if (operation->effect == EFFECT_READ)
        return NULL;
    if (subject && subject->key)
        return key_is_filter(arena, operation, subject)
                   ? "it works on a range, a filter or many at once"
                   : NULL;
    if (words_mean_command(names->segment) || words_mean_command(names->id))
        return "it acts on the server or the session";
    if (holds_deletes(operation))
        return "its body can hold deletes";
    if (operation->effect != EFFECT_CREATE &&
        (takes_filter(operation) || words_use(operation->segment, FILTER_WORDS)))
        return "it works on a range, a filter or many at once";
    if (changes_singleton(operation) && !operation_logs_in(operation))
        return "it changes the account or the server";
    return operation->surely_creates || subject
               ? NULL
               : "it is no evident create, and takes no ID that would limit what it changes";
}

const char *operation_classify(Arena *arena, Operation *operation, bool ignores_201) {
    Names names = names_of(arena, operation);
    names.answers_created &= !ignores_201 || names.is_plural;
    find_effect(operation, &names);
    find_subject(arena, operation, &names);
    const char *doubt = find_doubt(arena, operation, &names);
    operation->peril = doubt ? find_peril(operation, &names) : PERIL_NONE;
    return doubt;
}
