/* Varies a refused call as its refusal suggests. */
#include "infer/reach/complaint.h"
#include "infer/reach/literals.h"
#include "infer/reach/mentions.h"
#include "infer/reach/offers.h"
#include "infer/reach/search.h"
#include "names/lexicon.h"
#include "names/words.h"
#include "operation/extend.h"

enum {
    VALUES_PER_FIELD = 12,
    VALUES_PER_GUESS = 3,
    LOOSE_MENTIONS = 3,
    PARTS_TO_TRY = 4,
    OTHER_NAMES = 4
};

static bool try_fills(Search *search, const Fills *fills, size_t limit) {
    for (size_t i = 0; i < fills->count && i < limit; i++)
        if (search_try_fill(search, &fills->items[i]))
            return true;
    return false;
}

static bool names_exactly(Arena *arena, const Lead *lead, const RequestField *field) {
    Mentions mentions = mentions_in(arena, lead->call, &lead->answer);
    LIST_EACH (const Mention, mention, &mentions)
        if (mention->field == field && mention->score >= MENTION_EXACT)
            return true;
    return false;
}

/* Without its subject, a change might apply to everything. */
static bool limits_write(const Call *call, const RequestField *field) {
    return field == call->operation->subject && call->operation->effect != EFFECT_CREATE;
}

/* It is no step forward if the API then asks for the field. */
static bool try_without(Search *search, const RequestField *field) {
    Call *without = search_vary(search);
    call_unset(without, field);
    if (field->required || limits_write(without, field) || !search_try(search, without))
        return false;
    if (search->discovery->reached ||
        !names_exactly(search->arena, &search->leads.items[search->leads.count - 1], field))
        return true;
    search->leads.count--;
    return false;
}

/* `limit` is how many values of each sort the field may get. */
static bool mend_value(Search *search, const Mention *mention, bool may_drop, size_t limit) {
    const RequestField *field = mention->field;
    const Fill *current = call_fill(search->lead.call, field);
    bool is_absent = search->lead.answer.status == 404;
    Fill example;
    bool is_clash = refusal_is_clash(search->arena, &search->lead.answer);
    /* The path may want another of the thing's names, but a made-up one will not do. */
    if (field->key && current && current->source)
        return search->lead.answer.status != 409 &&
               search_try_choices(search, field, OTHER_NAMES, true);
    /* "The order is not paid" is about the order, not about its ID. */
    if (current && current->ownership == OWNERSHIP_OURS && !is_absent && !is_clash)
        return false;
    if (is_clash &&
        search_try_fill(search,
                        &literal_fills(search->arena, search->drafter->operation, field).items[0]))
        return true;
    if (refusal_is_absence(search->arena, &search->lead.answer) &&
        draft_learn_kind(search->drafter, field, words_of(search->arena, mention->line)) &&
        search_try_choices(search, field, OTHER_NAMES, true))
        return true;
    /* What the search added may never have been wanted, and each new value draws a new refusal. */
    if (may_drop && !call_sends(search->first, field) && try_without(search, field))
        return true;
    Fills offered = offered_fills(search->arena, field, mention->line);
    Fills described = described_fills(search->arena, field);
    return (example_fill(search->arena, field, &example) && search_try_fill(search, &example)) ||
           search_try_echo(search, field) || try_fills(search, &offered, limit) ||
           try_fills(search, &described, limit) || (may_drop && try_without(search, field)) ||
           search_try_choices(search, field, 2 * limit, true) ||
           (!is_absent && search_try_choices(search, field, limit, false));
}

/* An object that is refused although it was sent lacks a part. */
static bool add_parts(Search *search, const RequestField *field) {
    const RequestFields *parts = &field->children;
    if (field->kind == FIELD_ARRAY && parts->items[0]->kind != FIELD_VALUE)
        return add_parts(search, parts->items[0]);
    Call *with_all = search_vary(search);
    LIST_EACH (const RequestField *const, part, parts)
        if (field->kind == FIELD_OBJECT && (*part)->kind == FIELD_VALUE &&
            schema_view((*part)->schema)->type != SCHEMA_BOOLEAN)
            draft_include(search->drafter, with_all, *part);
    if (search_try(search, with_all))
        return true;
    for (size_t i = 0; i < parts->count && i < PARTS_TO_TRY; i++) {
        Call *with_one = search_vary(search);
        if (draft_include(search->drafter, with_one, parts->items[i]) &&
            search_try(search, with_one))
            return true;
    }
    return false;
}

/* The element of a list, or the alternative of a choice that was sent; else the field itself. */
static const RequestField *innermost(const Call *call, const RequestField *field) {
    LIST_EACH (const RequestField *const, child, &field->children)
        if (field->kind == FIELD_ARRAY || (field->kind == FIELD_CHOICE && call_sends(call, *child)))
            return innermost(call, *child);
    return field;
}

static bool mend(Search *search, const Mention *mention, bool may_drop, size_t limit) {
    Mention inner = *mention;
    inner.field = innermost(search->lead.call, mention->field);
    bool has_moved =
        inner.field->kind == FIELD_VALUE
            ? mend_value(search, &inner, may_drop, limit) ||
                  (may_drop && inner.field != mention->field && try_without(search, mention->field))
            : (may_drop && try_without(search, mention->field)) || add_parts(search, inner.field);
    const RequestField *outer = inner.field->parent;
    return has_moved || (inner.field != mention->field && outer->kind == FIELD_CHOICE &&
                         add_parts(search, outer));
}

/* A server may say "not set" of a value that it cannot use, so one value is not enough. */
static bool add(Search *search, const Mention *mention) {
    const Call *lacking = search->lead.call;
    Call *call = search_vary(search);
    if (!draft_include(search->drafter, call, mention->field))
        return false;
    if (search_try(search, call))
        return true;
    search->lead.call = call;
    bool has_moved =
        mention->score >= MENTION_EXACT / 2 && mend(search, mention, false, VALUES_PER_GUESS);
    search->lead.call = lacking;
    return has_moved;
}

/* The best mention of each line, all at once: a validator lists every field that it misses. */
static bool mend_all(Search *search, const Mentions *mentions) {
    Call *call = search_vary(search);
    for (size_t i = 0; i < mentions->count && mentions->items[i].score >= MENTION_EXACT; i++) {
        const Mention *mention = &mentions->items[i];
        bool is_second = false;
        for (size_t j = 0; j < i; j++) {
            const Mention *better = &mentions->items[j];
            is_second |= better->line.bytes == mention->line.bytes &&
                         (text_equal(better->field->words, mention->field->words) ||
                          (!call_sends(search->lead.call, better->field) &&
                           better->field->depth != mention->field->depth));
        }
        bool is_assigned = mention->field->is_subject && call->operation->effect == EFFECT_CREATE;
        /* "Either a or b" asks for one. */
        is_second |= i > 0 && mentions->items[i - 1].line.bytes == mention->line.bytes &&
                     !call_sends(search->lead.call, mentions->items[i - 1].field) &&
                     string_contains(mention->line, STRING(" or "));
        if (!is_second && !is_assigned && !call_sends(call, mention->field))
            draft_include(search->drafter, call, mention->field);
    }
    return search_try(search, call);
}

static bool try_media_types(Search *search) {
    const Answer *refusal = &search->lead.answer;
    const char *words = words_of(search->arena, string_of(refusal->complaint));
    if (refusal->status != 415 && !words_say(words, MEDIA_PHRASES))
        return false;
    StringList types = offers_of_media(search->arena, string_of(refusal->complaint));
    LIST_PUSH(search->arena, &types, STRING("application/json"));
    LIST_EACH (const String, type, &types) {
        Call *call = search_vary(search);
        call->content_type = string_to_text(search->arena, *type);
        if (call->operation->media && !operation_describes_body(call->operation))
            draft_include(search->drafter, call, operation_body(call->operation));
        if (search_try(search, call))
            return true;
    }
    return false;
}

/* "invalid duration" names no field, but tells what one of them should have been. */
static bool try_formats(Search *search) {
    const Fills *fills = &search->lead.call->fills;
    for (size_t i = fills->count; i-- > 0 && search->lead.answer.status != 404;) {
        const Fill *fill = &fills->items[i];
        if (fill->source || fill->is_given || search_is_over(search))
            continue;
        Fills offered =
            offered_fills(search->arena, fill->field, string_of(search->lead.answer.complaint));
        if (try_fills(search, &offered, VALUES_PER_GUESS))
            return true;
    }
    return false;
}

/* The server asks for a property that its spec does not have. */
static bool try_unlisted(Search *search, bool only_plain) {
    int status = search->lead.answer.status;
    StringList names =
        complaint_missing_names(search->arena, search->lead.answer.complaint, only_plain);
    Call *call = search_vary(search);
    for (size_t i = 0; i < names.count && (status == 400 || status == 422); i++) {
        const RequestField *field =
            operation_add_property(search->arena, call->operation, names.items[i]);
        if (field)
            draft_include(search->drafter, call, field);
    }
    return call->fills.count > search->lead.call->fills.count && search_try(search, call);
}

static bool follow_mentions(Search *search, const Mentions *mentions, bool are_exact,
                            size_t limit) {
    size_t left = are_exact ? mentions->count : LOOSE_MENTIONS;
    LIST_EACH (const Mention, mention, mentions) {
        if ((mention->score >= MENTION_EXACT) != are_exact || left == 0 || search_is_over(search))
            continue;
        left--;
        if (call_sends(search->lead.call, mention->field) ? mend(search, mention, true, limit)
                                                          : add(search, mention))
            return true;
    }
    return false;
}

/* A path may lead further than the tree, which is then grown along it. */
static Mentions find_mentions(Search *search) {
    const Call *call = search->lead.call;
    for (;;) {
        Mentions mentions = mentions_in(search->arena, call, &search->lead.answer);
        bool has_grown = false;
        LIST_EACH (const Mention, mention, &mentions)
            has_grown |= mention->inner && operation_add_declared(search->arena, call->operation,
                                                                  mention->field, mention->inner);
        if (!has_grown)
            return mentions;
    }
}

/* Only once every field that is named has had a few values does any get many. */
bool search_heed_complaint(Search *search) {
    if (search_missing_key(search))
        return false;
    Mentions mentions = find_mentions(search);
    bool has_exact = mentions.count > 0 && mentions.items[0].score >= MENTION_EXACT;
    search->is_heeding = true;
    bool has_moved = try_media_types(search) || (!has_exact && try_unlisted(search, true)) ||
                     mend_all(search, &mentions) || search_try_keys(search, &mentions) ||
                     follow_mentions(search, &mentions, true, VALUES_PER_GUESS) ||
                     search_try_free_forms(search, !has_exact) ||
                     follow_mentions(search, &mentions, false, VALUES_PER_GUESS) ||
                     (!has_exact && try_formats(search)) ||
                     follow_mentions(search, &mentions, true, VALUES_PER_FIELD) ||
                     (mentions.count == 0 && try_unlisted(search, false));
    search->is_heeding = false;
    return has_moved;
}
