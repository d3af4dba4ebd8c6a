#include "operation/operation.h"

#include "names/lexicon.h"
#include "names/meaning.h"
#include "names/words.h"

bool field_is_within(const RequestField *field, const RequestField *outer) {
    while (field && field != outer)
        field = field->parent;
    return field != NULL;
}

const RequestField *field_holder(const RequestField *field) {
    const RequestField *holder = field->parent;
    while (holder && holder->depth == field->depth)
        holder = holder->parent;
    return holder && holder->depth > 0 ? holder : NULL;
}

bool field_is_own(const RequestField *field) {
    if (field->parameter || field->depth == 0)
        return false;
    for (const RequestField *holder = field->parent; holder && holder->depth > 0;
         holder = holder->parent)
        if (holder->depth < field->depth &&
            (holder->kind == FIELD_ARRAY ||
             !word_is_one_of(string_of(holder->words), ENVELOPE_WORDS)))
            return false;
    return true;
}

bool field_may_refer(const RequestField *field) {
    return !schema_view(field->schema)->enumeration &&
           (field_is_element(field) || strchr(field->words, ' ') || !words_mean_key(field->words));
}

bool operation_removes_subject(const Operation *operation) {
    const RequestField *subject = operation->subject;
    if (operation->effect != EFFECT_DELETE || !subject)
        return false;
    if (!subject->key)
        return true;
    const char *rest = operation->shape + strlen(subject->item);
    return !*rest ||
           word_rank(string_trim(string_of(rest + (*rest == '/'))), DELETE_VERBS) != NOT_FOUND;
}

/* Lower is better: the body before a parameter, and `password` before `smtpPassword`. */
static size_t rank_password(const RequestField *field) {
    if (!words_use(words_last(field->words), PASSWORD_WORDS) ||
        words_use(field->words, OTHER_PASSWORD_WORDS))
        return NOT_FOUND;
    return (field->parameter ? 2 : 0) + (strchr(field->words, ' ') != NULL);
}

const RequestField *operation_password(const Operation *operation) {
    const RequestField *best = NULL;
    LIST_EACH (const RequestField *const, field, &operation->values)
        if (rank_password(*field) < (best ? rank_password(best) : NOT_FOUND))
            best = *field;
    return best;
}

bool operation_takes_password(const Operation *operation) {
    const RequestField *password = operation_password(operation);
    return password &&
           (!strchr(password->words, ' ') || words_use(password->words, LOGIN_NAME_WORDS));
}

bool operation_has_segment(const Operation *operation, const char *vocabulary) {
    for (String rest = string_of(operation->shape), segment;
         string_next_piece(&rest, '/', &segment);)
        if (word_is_one_of(segment, vocabulary))
            return true;
    return false;
}

bool operation_logs_in(const Operation *operation) {
    /* POST /settings/auth sets how others log in. */
    return operation_has_method(operation, "POST") && operation_takes_password(operation) &&
           !operation_has_segment(operation, SETTINGS_WORDS) &&
           !words_use(operation->segment, OVERWRITE_VERBS " " DELETE_VERBS " password") &&
           (words_mean_login(operation->segment) || words_use(operation->segment, "token"));
}

bool operation_is_entrance(const Operation *operation) {
    const char *segment = operation->segment;
    return operation_logs_in(operation) || words_contain(segment, "forgot password") ||
           (operation_takes_password(operation) && words_mean_signup(segment));
}

bool operation_may_make(const Operation *operation) {
    if (operation->effect != EFFECT_CHANGE)
        return operation->effect == EFFECT_CREATE;
    if (operation_ends_in_key(operation))
        return !operation_has_method(operation, "PATCH");
    return !operation_has_method(operation, "PATCH") && operation->keys.count > 0 &&
           !words_use(operation->segment, CHANGE_VERBS);
}
