/* What the run has seen, and what it has evidence to call its own. */
#include "data/number.h"
#include "ledger/guessable.h"
#include "ledger/state.h"
#include "names/meaning.h"
#include "names/words.h"

/* Rows lie this deep in an envelope at most; and no ID is longer than that. */
enum { ROW_DEPTH = 4, LONGEST_ID = 200 };

static void *record_for(Ledger *ledger, Map *map, const void *key, size_t size) {
    return map_obtain(ledger->arena, map, ADDRESS_KEY(key), size);
}

OperationEvidence *operation_record(Ledger *ledger, const Operation *operation) {
    OperationEvidence *record = record_for(ledger, &ledger->operations, operation, sizeof *record);
    record->operation = operation;
    return record;
}

FieldEvidence *field_record(Ledger *ledger, const RequestField *field) {
    return record_for(ledger, &ledger->fields, field, sizeof(FieldEvidence));
}

uint64_t owned_hash(const IdSource *source, String text) {
    /* A server may store a mark in other letters, but an ID comes back as it was given. */
    return source ? string_hash(text) * 31 + (uintptr_t)source : key_hash(text);
}

bool is_owned(Ledger *ledger, uint64_t hash) {
    return hash_table_get(&ledger->owned_early, hash) || recent_set_has(&ledger->owned, hash);
}

void own(Ledger *ledger, uint64_t hash, bool is_fuzzing) {
    if (is_fuzzing)
        recent_set_add(&ledger->owned, hash);
    else
        hash_table_add(&ledger->owned_early, hash, 1);
}

uint64_t owned_through_link(Ledger *ledger, const RequestField *field, String text) {
    const FieldEvidence *record = map_get_pointer(&ledger->fields, field);
    for (size_t i = 0; record && i < record->sources.count; i++)
        if (is_owned(ledger, owned_hash(record->sources.items[i], text)))
            return owned_hash(record->sources.items[i], text);
    return 0;
}

/* Every kind of resource has a number 7, so a short text is known together with its kind. */
static uint64_t seen_hash(const char *kind, String text) {
    bool is_own_kind = text_is_unguessable(text) && !text_equal(kind, ANY_KIND);
    return key_hash(text) + (is_own_kind ? 0 : string_hash(string_of(kind)));
}

bool has_seen(Ledger *ledger, const char *kind, String text, uint64_t before) {
    uint64_t first = hash_table_get(&ledger->seen, seen_hash(kind, text));
    return first != 0 && (before == 0 || first < before);
}

static void see(Arena *arena, Ledger *ledger, const char *kind, const Member *member,
                const Value *value, uint64_t serial) {
    String text = value->text;
    if (text.length > LONGEST_ID || is_owned(ledger, owned_hash(NULL, text)))
        return;
    const char *words = member && kind ? words_of(arena, member->key) : "";
    bool names_row = !member || (!strchr(words, ' ') && words_mean_key(words)) ||
                     (words_mean_id(words) &&
                      (!strchr(words, ' ') || words_equal(words_but_last(arena, words), kind)));
    if (text_is_unguessable(text) || (kind && names_row))
        hash_table_add(&ledger->seen, seen_hash(kind, text), serial);
    if (kind && names_row && !number_is_decimal(text))
        hash_table_add(&ledger->seen, seen_hash(ANY_KIND, text), serial);
}

static bool has_id(Arena *arena, const Value *object) {
    VALUE_EACH_MEMBER (member, object)
        if (member->key.length <= strlen("uuid") && words_mean_id(words_of(arena, member->key)))
            return true;
    return false;
}

/* `kind` is NULL inside a row, where an `id` is that of some other kind. */
static void walk(Arena *arena, Ledger *ledger, const char *kind, const Member *member,
                 const Value *value, size_t depth, uint64_t serial) {
    if (value_has_text(value))
        see(arena, ledger, kind, member, value, serial);
    VALUE_EACH_ITEM (item, value)
        walk(arena, ledger, kind, NULL, item, depth + 1, serial);
    bool is_row = kind && (depth >= ROW_DEPTH || has_id(arena, value));
    VALUE_EACH_MEMBER (inner, value) {
        /* Some lists are maps from each name to its thing. */
        if (text_is_unguessable(inner->key) && inner->value->kind == VALUE_OBJECT)
            hash_table_add(&ledger->seen, key_hash(inner->key), serial);
        /* A listed row that has no ID is known by its first member, whatever that is called. */
        bool leads = !is_row && !member && depth > 0 && inner == value->members;
        walk(arena, ledger, is_row && value_count(inner->value) > 0 ? NULL : kind,
             leads && value_count(inner->value) == 0 ? NULL : inner, inner->value, depth + 1,
             serial);
    }
}

void note_seen(Arena *arena, Ledger *ledger, const char *kind, const Value *body, uint64_t serial) {
    walk(arena, ledger, kind, NULL, body, 0, serial);
}

/* That the source gives IDs of the right kind has been shown once, by a read (see
 * infer/reach/proof.h). What is left to doubt is whether this one answer was about an older row. */
bool is_evidently_new(Ledger *ledger, const Operation *maker, IdSource *source,
                      const Success *success, const Value *value) {
    String text = value->text;
    int status = success->answer.status;
    int64_t number = 0;
    if (text_is_blank(text))
        return false;
    if (is_owned(ledger, owned_hash(source, text)) || is_owned(ledger, owned_hash(NULL, text)))
        return true;
    bool is_counted = !success->is_inside && string_to_int64(text, &number) && number > 0 &&
                      source->locator.kind != LOCATOR_SENT;
    bool shows_mark = value_shows_mark(success->answer.body, &success->answer.marks, ROW_DEPTH);
    bool is_unusual = source->usual_status != 0 && status != source->usual_status && status != 201;
    /* Numbers that are counted up start low for the older rows. Random ones say nothing. */
    bool is_low =
        is_counted && !text_is_unguessable(text) && number < source->lowest && !source->is_shuffled;
    bool is_new = shows_mark || success->is_inside || (!is_unusual && !is_low);
    if (!is_new || (!success->is_inside && has_seen(ledger, maker->noun, text, success->serial)))
        return false;
    source->is_shuffled |= is_low;
    source->usual_status = source->usual_status ? source->usual_status : status;
    if (is_counted && (source->lowest == 0 || number < source->lowest))
        source->lowest = number;
    return true;
}

static void take_entries(Arena *arena, Ledger *ledger, const IdSource *source, const Value *body,
                         bool is_fuzzing) {
    Locator locator = source->locator;
    const Value *list = answer_part(arena, body, locator.text);
    VALUE_EACH_ITEM (entry, list) {
        String mark = value_as_string(value_get(entry, locator.mark));
        const Value *key = value_get(entry, locator.field);
        if (key && mark.length > 0 && is_owned(ledger, owned_hash(NULL, mark)))
            own(ledger, owned_hash(source, value_to_text(arena, key)), is_fuzzing);
    }
}

uint64_t take_from_source(Arena *arena, Ledger *ledger, const Operation *maker, IdSource *source,
                          const Success *success, bool is_fuzzing) {
    if (source->locator.kind == LOCATOR_ENTRY) {
        take_entries(arena, ledger, source, success->answer.body, is_fuzzing);
        return 0;
    }
    const Value *value = answer_value(arena, &success->answer, source->locator);
    if (!value || !is_evidently_new(ledger, maker, source, success, value))
        return 0;
    own(ledger, owned_hash(source, value->text), is_fuzzing);
    return owned_hash(source, value->text);
}
