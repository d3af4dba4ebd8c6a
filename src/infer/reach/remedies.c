/* The ways to vary a call whose refusal does not say what is wrong. */
#include "infer/reach/literals.h"
#include "infer/reach/search.h"
#include "names/lexicon.h"
#include "names/meaning.h"
#include "names/words.h"

enum { OTHER_KEYS = 4, VALUES_PER_FIELD = 12, CLIMB_PARTS = 8 };

static void try_other_ids(Search *search) {
    const Fills *fills = &search->lead.call->fills;
    for (size_t i = fills->count; i-- > 0;) {
        const Fill *fill = &fills->items[i];
        const Fill *proven = map_get_text(&search->drafter->explorer->keys, fill->field->key);
        if (!fill->source && !fill->field->key && field_is_code(fill->field))
            search_try_choices(search, fill->field, 2 * VALUES_PER_FIELD, true);
        bool is_wrong_kind = search->lead.answer.status == 405 && fill->ownership == OWNERSHIP_OURS;
        if ((!proven || is_wrong_kind) && (fill->source || fill->field->key || fill->field->is_id))
            search_try_choices(search, fill->field, fill->source ? 2 * OTHER_KEYS : OTHER_KEYS,
                               fill->source != NULL);
    }
}

static void try_examples(Search *search) {
    for (int with_names = 0; with_names < 2; with_names++) {
        Call *call = search_vary(search);
        LIST_EACH (Fill, fill, &call->fills) {
            Fill example;
            if (!fill->source && (with_names || !words_mean_key(fill->field->words)) &&
                example_fill(search->arena, fill->field, &example) &&
                fill_is_safe(search->drafter->explorer, call, &example))
                *fill = example;
        }
        search_try(search, call);
    }
}

/* A body that the spec says nothing of may still have to be there. */
static void try_any_body(Search *search) {
    const Operation *operation = search->drafter->operation;
    const RequestField *body = operation_body(operation);
    if (body && !call_sends(search->lead.call, body) && body->kind == FIELD_VALUE)
        search_try_choices(search, body, 2, false);
}

static bool is_worth_adding(const Search *search, const RequestField *field) {
    const Operation *operation = search->drafter->operation;
    return field->depth == 1 && !call_sends(search->lead.call, field) && !field->is_subject &&
           schema_view(field->schema)->type != SCHEMA_BOOLEAN &&
           !(field->parameter && operation_describes_body(operation)) &&
           !schema_view(field->schema)->deprecated;
}

static void find_optional(const Search *search, const RequestFields *fields,
                          RequestFields *optional) {
    LIST_EACH (const RequestField *const, field, fields) {
        if (is_worth_adding(search, *field))
            LIST_PUSH(search->arena, optional, *field);
        else if ((*field)->depth == 0)
            find_optional(search, &(*field)->children, optional);
    }
}

static bool try_adding(Search *search, const RequestFields *fields, size_t start, size_t end) {
    Call *call = search_vary(search);
    for (size_t i = start; i < end && !search_is_over(search); i++)
        draft_include(search->drafter, call, fields->items[i]);
    return search_try(search, call);
}

/* Where a refusal names nothing: the plain fields together, then all, then ever fewer at a time. A
 * wrong value can hide that another field was the one to add. */
static void try_optional_fields(Search *search) {
    RequestFields optional = {0}, plain = {0};
    find_optional(search, &search->drafter->operation->roots, &optional);
    LIST_EACH (const RequestField *const, field, &optional)
        if ((*field)->kind == FIELD_VALUE && !(*field)->is_id)
            LIST_PUSH(search->arena, &plain, *field);
    try_adding(search, &plain, 0, plain.count);
    for (size_t parts = 1; parts <= CLIMB_PARTS && parts < 2 * optional.count; parts *= 2)
        for (size_t i = 0; i < parts; i++)
            try_adding(search, &optional, optional.count * i / parts,
                       optional.count * (i + 1) / parts);
}

static void try_known_needs(Search *search) {
    RequestFields needed = {0};
    LIST_EACH (const RequestField *const, field, &search->drafter->operation->values)
        if (pool_was_needed(&search->drafter->explorer->pool, *field))
            LIST_PUSH(search->arena, &needed, *field);
    try_adding(search, &needed, 0, needed.count);
}

static void drop_optional(Call *call, const RequestFields *fields, bool empties_lists) {
    LIST_EACH (const RequestField *const, field, fields) {
        bool may_be_empty = empties_lists && (*field)->kind == FIELD_ARRAY &&
                            !(*field)->parameter && (*field)->depth > 0 &&
                            call->operation->effect == EFFECT_CREATE &&
                            schema_view((*field)->schema)->item_count.min == 0;
        if ((!(*field)->required && !(*field)->is_subject) || may_be_empty)
            call_unset(call, *field);
        drop_optional(call, &(*field)->children, empties_lists);
    }
}

static void try_least(Search *search) {
    const Fill *subject = call_subject(search->lead.call);
    if (subject && !subject->field->key && subject->field->depth > 1)
        return;
    for (int empties_lists = 0; empties_lists < 2; empties_lists++) {
        Call *call = search_vary(search);
        drop_optional(call, &call->operation->roots, empties_lists);
        search_try(search, call);
    }
}

void search_try_not_waiting(Search *search) {
    static const char *const short_times[] = {"1", "1s"};
    Call *call = search_vary(search);
    LIST_EACH (const RequestField *const, field, &call->operation->values) {
        Fill fill;
        if ((*field)->depth != 1 || !words_use((*field)->words, WAITING_WORDS))
            continue;
        if (literal_fill(search->arena, *field, value_boolean(false), &fill) ||
            literal_fill(search->arena, *field, value_number(search->arena, STRING("1")), &fill))
            call_set(search->arena, call, fill);
        for (size_t i = 0; i < COUNT_OF(short_times) && !call_fill(call, *field); i++)
            if (literal_fill(search->arena, *field, value_text(search->arena, short_times[i]),
                             &fill))
                call_set(search->arena, call, fill);
    }
    search_try(search, call);
}

static void try_alternatives_in(Search *search, const RequestFields *fields) {
    LIST_EACH (const RequestField *const, field, fields) {
        Call *call = search_vary(search);
        if (call_sends(call, *field))
            try_alternatives_in(search, &(*field)->children);
        else if ((*field)->parent && (*field)->parent->kind == FIELD_CHOICE &&
                 !search_is_over(search) && draft_include(search->drafter, call, *field))
            search_try(search, call);
    }
}

static void try_alternatives(Search *search) {
    try_alternatives_in(search, &search->drafter->operation->roots);
}

static void attempt_after(Search *search, const Call *earlier) {
    Chain needed = chain_of(search->arena, earlier);
    Call *call = search_vary(search);
    LIST_PUSH(search->arena, &call->after, earlier);
    if (!chain_find(&needed, call))
        search_try(search, call);
}

/* Puts the nearest `count` of its earlier writes before the call. */
static void add_earlier(Search *search, const Precedent *precedent, size_t count, Call *call) {
    for (size_t i = count; i-- > 0;) {
        const Discovery *found =
            explorer_reach(search->drafter->explorer, precedent->after.items[i]);
        Chain needed = found ? chain_of(search->arena, found->call) : (Chain){0};
        Chain present = chain_of(search->arena, call);
        if (found && !chain_find(&needed, call) && !chain_find(&present, found->call))
            LIST_PUSH(search->arena, &call->after, found->call);
    }
}

static void use_value_of(Search *search, const Precedent *precedent, const RequestField *field,
                         const Value *value, Call *call) {
    const Fill *drafted = call_fill(call, field);
    Fill fill;
    bool fits = expression_fill(search->arena, field, value, &fill);
    if (precedent->is_users && !value_is_unset(value) &&
        !(fits && fill.ownership == OWNERSHIP_FRESH))
        fill = (Fill){.field = field, .value = value, .is_given = true};
    else if (!fits || (drafted && drafted->source))
        return;
    if (fill_is_safe(search->drafter->explorer, call, &fill))
        call_set(search->arena, call, fill);
}

static void try_precedent(Search *search, const Precedent *precedent, bool is_exact) {
    Call *call = search_vary(search);
    LIST_EACH (const RequestField *const, field, &precedent->operation->values)
        LIST_EACH (const GivenValue, given, &precedent->values)
            if (text_equal(given->name, given_name_of(search->arena, *field)) &&
                draft_include(search->drafter, call, *field) && is_exact)
                use_value_of(search, precedent, *field, given->value, call);
    add_earlier(search, precedent, precedent->is_users ? precedent->after.count : 0, call);
    search_try(search, call);
}

void search_try_precedents(Search *search, bool of_user) {
    for (int is_exact = of_user; is_exact < 2; is_exact++)
        LIST_EACH (const Precedent, precedent, &search->drafter->explorer->options.precedents)
            if (precedent->operation == search->drafter->operation &&
                precedent->is_users == of_user && !search_is_over(search))
                try_precedent(search, precedent, is_exact);
}

/* After the write that came just before it in a precedent, then after the last two, and so on. */
static void try_taught_order(Search *search, const Precedent *precedent) {
    for (size_t count = 1; count <= precedent->after.count && !search_is_over(search); count++) {
        Call *call = search_vary(search);
        add_earlier(search, precedent, count, call);
        search_try(search, call);
    }
}

static void try_other_actions(Search *search) {
    Explorer *explorer = search->drafter->explorer;
    LIST_EACH (const Precedent, precedent, &explorer->options.precedents)
        if (precedent->operation == search->drafter->operation)
            try_taught_order(search, precedent);
    Operations actions = prerequisites_of(explorer, search->lead.call, &search->lead.answer);
    LIST_EACH (const Operation *const, action, &actions) {
        const Discovery *found = search_is_over(search) ? NULL : explorer_reach(explorer, *action);
        if (found)
            attempt_after(search, found->call);
    }
}

/* A resource may come without parts unless they are asked for: an empty repository, a draft. */
static void try_fuller_parents(Search *search) {
    const Fill *subject = call_subject(search->lead.call);
    Chain chain = chain_of(search->arena, search->lead.call);
    for (size_t i = 0; i + 1 < chain.count && !search_is_over(search); i++) {
        const Call *variant =
            prerequisite_variant(search->drafter->explorer, chain.items[i]->operation);
        bool is_subject =
            subject && subject->source && subject->source->operation == chain.items[i]->operation;
        if (variant && !chain.items[i]->is_variant &&
            (is_subject || search->lead.answer.status == 404))
            attempt_after(search, variant);
    }
}

void search_try_proven_parents(Search *search) {
    Chain chain = chain_of(search->arena, search->lead.call);
    for (size_t i = 0; i + 1 < chain.count; i++) {
        const Discovery *parent =
            &search->drafter->explorer->discoveries[chain.items[i]->operation->index];
        if (parent->variant_has_helped && !chain.items[i]->is_variant)
            attempt_after(search, parent->variant);
    }
}

static void try_other_values(Search *search) {
    LIST_EACH (const Fill, fill, &search->lead.call->fills)
        if (!fill->field->key && !search_try_echo(search, fill->field))
            search_try_choices(search, fill->field, OTHER_KEYS, false);
}

bool search_try_remedies(Search *search) {
    typedef void Remedy(Search *);
    enum { REMEDIES = 11 };
    static Remedy *const for_state[REMEDIES] = {
        try_known_needs,   try_other_actions,   try_fuller_parents, try_examples,
        search_try_copies, try_optional_fields, try_other_ids,      try_alternatives,
        try_other_values,  try_least,           try_any_body};
    static Remedy *const for_absence[REMEDIES] = {
        try_other_ids,     try_examples,        try_fuller_parents, try_other_actions,
        try_known_needs,   try_optional_fields, try_alternatives,   try_other_values,
        search_try_copies, try_least,           try_any_body};
    static Remedy *const for_content[REMEDIES] = {
        try_any_body,       try_examples,        try_known_needs,   search_try_copies,
        try_alternatives,   try_optional_fields, try_other_actions, try_other_ids,
        try_fuller_parents, try_other_values,    try_least};
    int status = search->lead.answer.status;
    const Fill *missing = search_missing_key(search);
    if (missing) {
        search_try_choices(search, missing->field, OTHER_KEYS - 1, false);
        search_try_proven_parents(search);
        return false;
    }
    Remedy *const *remedies = status_is_about_state(status) && status < 500 ? for_state
                              : status == 404                               ? for_absence
                                                                            : for_content;
    const Call *best = search->discovery->call;
    for (size_t i = 0; i < REMEDIES && !search_is_over(search) && search->discovery->call == best;
         i++)
        remedies[i](search);
    return search->discovery->call != best;
}
