/* The ways to vary a call that was refused. */
#include "infer/reach/literals.h"
#include "infer/reach/search.h"
#include "names/words.h"

enum { VALUES_PER_FIELD = 12, OTHER_KEYS = 4, FIELD_LIMIT = 12 };

static bool is_named(const Search *search, const Lead *lead, const RequestField *field) {
    const char *words = lead->words;
    bool is_own_id = field->is_subject && field->is_id && !field->key &&
                     search->drafter->operation->effect == EFFECT_CREATE;
    if (text_equal(field->words, "if match"))
        return lead->answer.status == 412 || lead->answer.status == 428;
    return field->depth > 0 && !field->key &&
           (words_contain(words, field->words) ||
            words_contain(words, string_lower(search->arena, field->name).bytes) ||
            (field->is_id && !is_own_id && words_contain(words, field->noun)));
}

static void find_named(const Search *search, const RequestFields *fields, RequestFields *named) {
    LIST_EACH (const RequestField *const, field, fields) {
        bool is_inner = (*field)->parent && (*field)->parent->kind == FIELD_CHOICE;
        if (!is_inner && named->count < FIELD_LIMIT && is_named(search, &search->lead, *field))
            LIST_PUSH(search->arena, named, *field);
        if ((*field)->depth == 0 || call_sends(search->lead.call, *field))
            find_named(search, &(*field)->children, named);
    }
}

/* It is no step forward if the API then asks for the field. */
static bool try_without(Search *search, const RequestField *field) {
    Call *without = search_vary(search);
    call_unset(without, field);
    if (!search_try(search, without))
        return false;
    if (search->discovery->reached ||
        !is_named(search, &search->leads.items[search->leads.count - 1], field))
        return true;
    search->leads.count--;
    return false;
}

static bool mend_field(Search *search, const RequestField *field) {
    const Fill *current = call_fill(search->lead.call, field);
    Fill example;
    /* "The order is not paid" is about the order, not about its ID. */
    if (current && current->ownership == OWNERSHIP_OURS && search->lead.answer.status != 404)
        return false;
    if (field->kind == FIELD_VALUE) {
        Fills offered =
            offered_fills(search->arena, field, string_of(search->lead.answer.complaint));
        if ((example_fill(search->arena, field, &example) && search_try_fill(search, &example)) ||
            search_try_echo(search, field))
            return true;
        LIST_EACH (const Fill, fill, &offered)
            if (search_try_fill(search, fill))
                return true;
    }
    return (!field->required && !field->is_subject && try_without(search, field)) ||
           (field->kind == FIELD_VALUE &&
            (search_try_choices(search, field, 2 * VALUES_PER_FIELD, true) ||
             (search->lead.answer.status != 404 &&
              search_try_choices(search, field, VALUES_PER_FIELD, false))));
}

bool remedies_heed_complaint(Search *search) {
    RequestFields named = {0};
    find_named(search, &search->drafter->operation->roots, &named);
    Call *with_all = search_vary(search);
    LIST_EACH (const RequestField *const, field, &named)
        if (!call_sends(with_all, *field))
            draft_include(search->drafter, with_all, *field);
    if (search_try(search, with_all))
        return true;
    LIST_EACH (const RequestField *const, field, &named) {
        Call *with_one = search_vary(search);
        if (call_sends(with_one, *field)
                ? mend_field(search, *field)
                : draft_include(search->drafter, with_one, *field) && search_try(search, with_one))
            return true;
    }
    return false;
}

static void try_other_ids(Search *search) {
    const Fills *fills = &search->lead.call->fills;
    for (size_t i = fills->count; i-- > 0;) {
        const Fill *fill = &fills->items[i];
        const Fill *proven = map_get_text(&search->drafter->explorer->keys, fill->field->key);
        if (!proven && (fill->source || fill->field->key || fill->field->is_id))
            search_try_choices(search, fill->field, fill->source ? 2 * OTHER_KEYS : OTHER_KEYS,
                               fill->source != NULL);
    }
}

static void try_examples(Search *search) {
    for (int with_names = 0; with_names < 2; with_names++) {
        Call *call = search_vary(search);
        LIST_EACH (Fill, fill, &call->fills) {
            Fill example;
            if (!fill->source &&
                (with_names || !words_use(fill->field->words, "name title email slug login")) &&
                example_fill(search->arena, fill->field, &example) &&
                fill_is_safe(search->drafter->explorer, call, &example))
                *fill = example;
        }
        search_try(search, call);
    }
}

static bool is_worth_adding(const Search *search, const RequestField *field) {
    const Operation *operation = search->drafter->operation;
    return field->depth == 1 && !call_sends(search->lead.call, field) && !field->is_subject &&
           schema_view(field->schema)->type != SCHEMA_BOOLEAN &&
           !(field->parameter && operation->media) && !schema_view(field->schema)->deprecated;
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

/* First the plain ones together, then all, then each alone. */
static void try_optional_fields(Search *search) {
    RequestFields optional = {0};
    find_optional(search, &search->drafter->operation->roots, &optional);
    for (int with_all = 0; with_all < 2 && !search_is_over(search); with_all++) {
        Call *call = search_vary(search);
        LIST_EACH (const RequestField *const, field, &optional)
            if (with_all || ((*field)->kind == FIELD_VALUE && !(*field)->is_id))
                draft_include(search->drafter, call, *field);
        search_try(search, call);
    }
    for (size_t i = 0; optional.count <= FIELD_LIMIT / 2 && i < optional.count; i++) {
        Call *call = search_vary(search);
        if (!search_is_over(search) && draft_include(search->drafter, call, optional.items[i]))
            search_try(search, call);
    }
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

static void try_other_actions(Search *search) {
    Explorer *explorer = search->drafter->explorer;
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

static void try_other_values(Search *search) {
    LIST_EACH (const Fill, fill, &search->lead.call->fills)
        if (!fill->field->key && !search_try_echo(search, fill->field))
            search_try_choices(search, fill->field, OTHER_KEYS, false);
}

/* The outermost ID in its path that names nothing, which no other change can make up for. */
static const Fill *made_up_key(const Call *call) {
    LIST_EACH (const Fill, fill, &call->fills) {
        const RequestField *field = fill->field;
        bool names_new = call_makes(call) && text_equal(field->item, call->operation->shape);
        if (field->key && !fill->source && !names_new && !schema_view(field->schema)->enumeration &&
            (fill->ownership == OWNERSHIP_FRESH || call->operation->effect == EFFECT_READ))
            return fill;
    }
    return NULL;
}

void remedies_try(Search *search) {
    typedef void Remedy(Search *);
    enum { REMEDIES = 7 };
    static Remedy *const for_state[REMEDIES] = {
        try_other_actions, try_fuller_parents, try_examples,    try_optional_fields,
        try_other_ids,     try_alternatives,   try_other_values};
    static Remedy *const for_absence[REMEDIES] = {
        try_other_ids,       try_examples,     try_fuller_parents, try_other_actions,
        try_optional_fields, try_alternatives, try_other_values};
    static Remedy *const for_content[REMEDIES] = {
        try_examples,  try_optional_fields, try_alternatives, try_other_actions,
        try_other_ids, try_fuller_parents,  try_other_values};
    int status = search->lead.answer.status;
    const Fill *missing = status == 404 ? made_up_key(search->lead.call) : NULL;
    if (missing) {
        search_try_choices(search, missing->field, OTHER_KEYS - 1, false);
        return;
    }
    Remedy *const *remedies = status_is_about_state(status) && status < 500 ? for_state
                              : status == 404                               ? for_absence
                                                                            : for_content;
    for (size_t i = 0; i < REMEDIES && !search_is_over(search); i++)
        remedies[i](search);
}
