/* Decides whether a value in a maker's answer really is the ID of what it made. A 2xx is no proof:
 * the number may be a job's, a count of rows, or the parent's. */
#include "data/number.h"
#include "infer/reach/explorer.h"
#include "infer/reach/locate.h"
#include "ledger/guessable.h"
#include "ledger/resources.h"
#include "names/meaning.h"

enum { MARK_DEPTH = 4 };

typedef enum { PROOF_UNKNOWN, PROOF_YES, PROOF_NO } Proof;

typedef struct {
    Explorer *explorer;
    const Call *consumer;
    const Fill *fill;
    const Call *maker;
    const Answer *made;
    bool is_plain;     /* a small number or a short name, as older things have */
    bool stays_inside; /* it was made inside a resource of the run's own, and is used only there */
} Claim;

static bool is_scalar(const Value *value, String text) {
    return value_has_text(value) && string_equal(value->text, text);
}

/* Whether some object has a mark and that value side by side. `is_marked` is set if one has a mark.
 */
static bool stands_beside_mark(const Value *value, const StringList *marks, String text,
                               bool *is_marked) {
    bool has_value = false;
    VALUE_EACH_MEMBER (member, value)
        has_value |= is_scalar(member->value, text);
    bool has_mark = value_is(value, VALUE_OBJECT) && value_shows_mark(value, marks, 1);
    *is_marked |= has_mark;
    /* JSON:API and its like keep the ID one level above the attributes. */
    if (has_value && (has_mark || value_shows_mark(value_get(value, "attributes"), marks, 1)))
        return true;
    /* A listed row may keep its texts in a part, as {"id": 7, "content": {"title": MARK}} does. */
    VALUE_EACH_ITEM (row, value)
        if (is_scalar(value_get(row, "id"), text) && value_shows_mark(row, marks, 2))
            return true;
    for (size_t i = 0; i < value_count(value); i++)
        if (stands_beside_mark(value_child(value, i), marks, text, is_marked))
            return true;
    return false;
}

/* The next number of a sequence belongs to nothing yet. If it does, these are numbers of something
 * else, that happen to lie among the older rows. */
static Proof check_sequence(const Claim *claim, const Call *read, const RequestField *key) {
    Explorer *explorer = claim->explorer;
    Arena *arena = explorer->arena;
    Answer second = explorer_send(explorer, call_twin(arena, claim->maker));
    const Value *newest = answer_value(arena, &second, claim->fill->locator);
    if (!newest)
        return PROOF_UNKNOWN;
    if (string_equal(newest->text, claim->fill->value->text))
        return PROOF_NO;
    if (!read || !number_is_decimal(newest->text))
        return PROOF_YES;
    Call *next = call_derive(arena, read);
    call_set(arena, next,
             (Fill){.field = key,
                    .value = value_number(arena, number_add(arena, newest->text, STRING("1")))});
    return setups_send(explorer->setups, next).succeeded ? PROOF_NO : PROOF_YES;
}

static Proof check_by_reading(const Claim *claim) {
    Explorer *explorer = claim->explorer;
    const RequestField *field = claim->fill->field;
    const Operation *reader = field->key ? catalog_find(explorer->catalog, "GET", field->item)
                                         : claim->maker->operation->reader;
    if (!reader || !operation_may_be_sent(reader) || reader->effect != EFFECT_READ)
        return PROOF_UNKNOWN;
    Fill fill = *claim->fill;
    fill.field = operation_last_key(reader);
    if (field->key && !text_equal(field->key, fill.field->key))
        return PROOF_UNKNOWN;
    const Call *read =
        draft_read(explorer, reader, field->key ? claim->consumer : claim->maker, &fill);
    const Answer *answer = read ? explorer_answer(explorer, read) : NULL;
    /* A reference in a body may take another of its fields than the path does. */
    if (!answer || !answer->succeeded)
        return answer && answer->status == 404 && field->key ? PROOF_NO : PROOF_UNKNOWN;
    const Answer *made = answer->of_subject ? answer->of_subject : claim->made;
    if (made->of_earlier && claim->fill->locator.kind == LOCATOR_ENTRY)
        made = made->of_earlier;
    if (value_shows_mark(answer->body, &made->marks, MARK_DEPTH))
        return PROOF_YES;
    if (claim->fill->needs_mark)
        return PROOF_NO;
    if (!claim->is_plain || claim->stays_inside || claim->fill->locator.kind == LOCATOR_ENTRY)
        return PROOF_YES;
    return check_sequence(claim, read, fill.field);
}

static Proof check_by_listing(const Claim *claim) {
    Explorer *explorer = claim->explorer;
    const Operation *lister = claim->maker->operation->lister;
    if (!lister || !operation_may_be_sent(lister) || claim->made->marks.count == 0 ||
        operation_ends_in_key(lister))
        return PROOF_UNKNOWN;
    Call *read = draft_read(explorer, lister, claim->maker, NULL);
    if (!read)
        return PROOF_UNKNOWN;
    LIST_PUSH(explorer->arena, &read->after, claim->maker);
    const Answer *answer = explorer_answer(explorer, read);
    const Value *value =
        answer->succeeded ? answer_value(explorer->arena, answer->of_earlier, claim->fill->locator)
                          : NULL;
    bool is_marked = false;
    if (value &&
        stands_beside_mark(answer->body, &answer->of_earlier->marks, value->text, &is_marked))
        return PROOF_YES;
    return is_marked && claim->is_plain ? PROOF_NO : PROOF_UNKNOWN;
}

/* With nothing to read, the answer itself must say that the thing is new. */
static Proof check_by_answer(const Claim *claim) {
    const Fill *fill = claim->fill;
    bool is_marked = false;
    if (!claim->is_plain)
        return PROOF_YES;
    if (claim->made->status == 202 ||
        (claim->made->status != 201 &&
         answer_is_pending(claim->explorer->arena, claim->made->body)))
        return PROOF_NO;
    if (claim->stays_inside)
        return PROOF_YES;
    if (stands_beside_mark(claim->made->body, &claim->made->marks, fill->value->text, &is_marked))
        return !fill->is_guess || fill->is_called_id || fill->value->kind == VALUE_STRING
                   ? PROOF_YES
                   : PROOF_NO;
    if (!fill->is_called_id && fill->locator.kind == LOCATOR_BODY &&
        (fill->is_guess || claim->made->status != 201))
        return PROOF_NO;
    /* To add something under it is less than to change it. */
    if (claim->made->status == 201 && claim->consumer->operation->effect == EFFECT_CREATE)
        return PROOF_YES;
    return check_sequence(claim, NULL, NULL);
}

static Proof check(const Claim *claim) {
    Ledger *ledger = claim->explorer->setups->caller.ledger;
    String text = claim->fill->value->text;
    bool is_entry = claim->fill->locator.kind == LOCATOR_ENTRY;
    if (!is_entry && !claim->stays_inside &&
        ledger_has_seen(ledger, claim->maker->operation->noun, text, claim->made->resource))
        return PROOF_NO;
    Proof proof = check_by_reading(claim);
    if (proof == PROOF_UNKNOWN && claim->fill->needs_mark)
        return PROOF_NO;
    if (proof == PROOF_UNKNOWN && is_entry)
        return claim->fill->is_guess && claim->is_plain ? PROOF_NO : PROOF_YES;
    proof = proof == PROOF_UNKNOWN ? check_by_listing(claim) : proof;
    return proof == PROOF_UNKNOWN ? check_by_answer(claim) : proof;
}

bool fill_is_proven(Explorer *explorer, const Call *call, const Fill *fill) {
    const Operation *source = fill->source->operation;
    const Answer *made = &explorer->discoveries[source->index].answer;
    if (fill->locator.kind == LOCATOR_SENT ||
        (source->effect == EFFECT_READ && fill->locator.kind != LOCATOR_ENTRY) ||
        ledger_is_mark(explorer->setups->caller.ledger, fill->value->text))
        return true;
    const char *name = text_format(
        explorer->arena, "%zu %s %s %s %d", source->index, fill->locator.text,
        fill->locator.field ? fill->locator.field : "", fill->field->key ? fill->field->key : "",
        2 * call_is_scoped(call, fill->field) + (call->operation->effect == EFFECT_CREATE));
    Proof *proof = map_get_text(&explorer->proofs, name);
    if (!proof) {
        map_put_text(explorer->arena, &explorer->proofs, name,
                     proof = ARENA_NEW(explorer->arena, Proof));
        *proof = check(&(Claim){.explorer = explorer,
                                .consumer = call,
                                .fill = fill,
                                .maker = explorer->discoveries[source->index].call,
                                .made = made,
                                .stays_inside = call_is_scoped(fill->source, NULL) &&
                                                call_is_scoped(call, fill->field),
                                .is_plain = id_is_guessable(fill->value->text, false)});
    }
    return *proof == PROOF_YES;
}

static const Value *own_id(Arena *arena, const Call *maker, const Answer *answer) {
    const Value *id = answer_value(arena, answer, (Locator){LOCATOR_LOCATION, "Location"});
    const Value *located = locate_own_id(arena, maker, answer);
    return answer->status == 202 ? NULL : located ? located : id;
}

void proof_find_keys(Explorer *explorer, const Call *maker, const Answer *made) {
    Arena *arena = explorer->arena;
    if (maker->operation->effect != EFFECT_CREATE || made->marks.count == 0 ||
        operation_ends_in_key(maker->operation) || explorer->catalog->is_disposable ||
        explorer_must_stop(explorer))
        return;
    /* Inside a resource of the run's own, only a name can lead out of it. */
    bool has_name = !call_is_scoped(maker, NULL);
    LIST_EACH (const Fill, fill, &maker->fills)
        has_name |= fill_is_random(fill) && words_mean_key(fill->field->words);
    if (!has_name)
        return;
    Answer again = setups_repeat(explorer->setups, maker, made);
    const Value *first = own_id(arena, maker, made), *second = own_id(arena, maker, &again);
    bool is_refused = again.status >= 400 && again.door == DOOR_PASSED;
    bool adds = again.succeeded && first && second && !value_equal(first, second);
    LIST_EACH (const Fill, fill, &maker->fills)
        if (fill_is_random(fill) && !fill->field->is_reference)
            ledger_note_key(explorer->setups->caller.ledger, fill->field, !is_refused && !adds);
}
