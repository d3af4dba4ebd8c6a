/* Lists what each field could be filled with, the likeliest first. */
#include "infer/reach/explorer.h"
#include "infer/reach/literals.h"
#include "infer/reach/locate.h"
#include "lang/expression.h"
#include "names/lexicon.h"
#include "names/meaning.h"
#include "names/words.h"

typedef struct {
    Fills fills;
    size_t next_supplier;
    bool has_literals, has_mentions;
} Choices;

static void add_choice(Arena *arena, Choices *choices, Fill fill) {
    LIST_EACH (const Fill, known, &choices->fills)
        if (fill.source && known->source && known->source->operation == fill.source->operation &&
            known->source->is_twin == fill.source->is_twin &&
            locator_equal(known->locator, fill.locator))
            return;
    LIST_PUSH(arena, &choices->fills, fill);
}

/* A second field for the same resource means a second resource: a transfer has two accounts. */
static void add_supplied(Arena *arena, Choices *choices, const Call *call, Fill fill) {
    LIST_EACH (const Fill, other, &call->fills) {
        if (other->field == fill.field || !other->source || fill.field->is_subject ||
            fill.ownership != OWNERSHIP_OURS ||
            other->source->operation != fill.source->operation ||
            !locator_equal(other->locator, fill.locator))
            continue;
        Fill second = fill;
        second.source = call_twin(arena, fill.source);
        if (words_equal(other->field->words, fill.field->words))
            add_choice(arena, choices, fill);
        add_choice(arena, choices, second);
    }
    add_choice(arena, choices, fill);
}

/* A namespace or a tenant that the API neither makes nor lists: most have one of this name. */
static bool may_be_default(Drafter *drafter, const RequestField *field) {
    const Suppliers *suppliers = explorer_suppliers(drafter->explorer, drafter->operation, field);
    return field->key && !field->is_id && !field_names_person(field) &&
           !text_equal(field->item, drafter->operation->shape) &&
           !schema_view(field->schema)->enumeration && value_count(field->examples) == 0 &&
           (suppliers->count == 0 || suppliers->items[0].likeness < LIKENESS_KIND);
}

static void add_literals(Drafter *drafter, const RequestField *field, Choices *choices) {
    Arena *arena = drafter->explorer->arena;
    Explorer *explorer = drafter->explorer;
    const Operation *operation = drafter->operation;
    Fill learnt;
    LIST_EACH (const GivenValue, given, &explorer->options.given)
        if (field->is_reference && given_matches(given, operation, field) &&
            expression_fill(arena, field, given->value, &learnt))
            add_choice(arena, choices, learnt);
    if (!field->key && expression_fill(arena, field, pool_lesson(&explorer->pool, field), &learnt))
        add_choice(arena, choices, learnt);
    if (may_be_default(drafter, field) &&
        literal_fill(arena, field, value_text(arena, "default"), &learnt))
        add_choice(arena, choices, learnt);
    Fills literals = literal_fills(arena, operation, field);
    PoolValues seen =
        field->key && operation->effect != EFFECT_READ
            ? (PoolValues){0}
            : pool_sightings(arena, &explorer->pool, field,
                             operation->effect != EFFECT_READ && !explorer->catalog->is_disposable);
    add_choice(arena, choices, literals.items[0]);
    LIST_EACH (const Value *const, value, &seen)
        if (literal_fill(arena, field, *value, &learnt))
            add_choice(arena, choices, learnt);
    for (size_t i = 1; i < literals.count; i++)
        add_choice(arena, choices, literals.items[i]);
    choices->has_literals = true;
}

const RequestField *field_repeated_key(const Operation *operation, const RequestField *field) {
    if (field->key || field->depth == 0 || operation->keys.count == 0)
        return NULL;
    Arena *scratch = arena_create();
    const char *path = words_of(scratch, string_of(given_name_of(scratch, field)));
    const RequestField *found = NULL, *last = operation_last_key(operation);
    LIST_EACH (const RequestField *const, key, &operation->keys)
        found = !found && words_equal((*key)->words, path) ? *key : found;
    /* So does a namesake at any depth; a bare `name` only if it is not that of a new thing. */
    bool is_telling = *words_without(scratch, field->words, ID_WORDS " " KEY_WORDS);
    LIST_EACH (const RequestField *const, key, &operation->keys)
        if (!found && words_equal((*key)->words, field->words) &&
            (is_telling || (field_is_own(field) && !operation->has_items)))
            found = *key;
    arena_destroy(scratch);
    bool is_own = field->depth == 1 && field->is_subject && operation_ends_in_key(operation) &&
                  (last->is_id || !field->is_id || !words_mean_key(last->words));
    return found ? found : is_own ? last : NULL;
}

/* A literal is drawn anew for each field, so the second one names the first. */
static Fill repeat_of(Arena *arena, const Fill *key, const RequestField *field) {
    Fill fill = *key;
    fill.field = field;
    if (!key->source && expression_occurs_in(key->value))
        fill.value = value_text(arena, text_format(arena, "{{%s}}", key->field->input));
    return fill;
}

void draft_repeat_keys(Drafter *drafter, Call *call) {
    LIST_EACH (Fill, fill, &call->fills) {
        const Fill *key = call_fill(call, field_repeated_key(call->operation, fill->field));
        if (key && !(fill->source && fill->source->is_twin) &&
            words_end_with(key->field->words, fill->field->words))
            *fill = repeat_of(drafter->explorer->arena, key, fill->field);
    }
}

/* PUT /labels/{name} makes a label, unless something else does. */
static bool may_name_anew(Drafter *drafter, const RequestField *field) {
    const Operation *operation = drafter->operation;
    if (field != operation->subject || !field->key || !operation_ends_in_key(operation) ||
        !operation_may_make(operation) || field_names_person(field))
        return false;
    LIST_EACH (const Supplier, supplier, explorer_suppliers(drafter->explorer, operation, field))
        if (supplier->link.text ||
            (supplier->likeness >= LIKENESS_KIND && operation_may_make(supplier->operation)))
            return false;
    return true;
}

static bool names_what_it_makes(const Drafter *drafter, const RequestField *field) {
    const Operation *operation = drafter->operation;
    if (operation->effect != EFFECT_CREATE)
        return false;
    if (field->key)
        return field->is_subject && text_equal(field->item, operation->shape) &&
               !field_names_person(field);
    const Operation *item =
        catalog_find(drafter->explorer->catalog, "GET",
                     text_format(drafter->explorer->arena, "%s/{}", operation->shape));
    const RequestField *key = item ? operation_last_key(item) : NULL;
    return field->is_subject || words_equal(field->noun, operation->noun) ||
           (key && field_is_own(field) && !operation_ends_in_key(operation) &&
            words_equal(key->words, field->words));
}

/* A plain word such as `comment` is more likely text than the name of another resource. */
static bool is_likely_reference(Drafter *drafter, const RequestField *field) {
    const SchemaView *view = schema_view(field->schema);
    const Suppliers *suppliers = explorer_suppliers(drafter->explorer, drafter->operation, field);
    /* On the way to something else, a key that allows one word means that word. */
    if (field->key && value_count(view->enumeration) == 1 &&
        !operation_ends_in_key(drafter->operation))
        return false;
    bool is_made_elsewhere = field->required &&
                             !words_use(field->words, PROSE_WORDS " " UNIQUE_WORDS " message") &&
                             field_has_maker(drafter->explorer, drafter->operation, field);
    return is_made_elsewhere ||
           (suppliers->count > 0 &&
            (suppliers->items[0].link.text || suppliers->items[0].is_described)) ||
           field->key || field->is_id || field->is_subject ||
           !text_equal(field->noun, field->words) || view->type == SCHEMA_INTEGER ||
           string_contains(view->format, STRING("int")) || string_is(view->format, "uuid");
}

/* A read of the resource shows, without harm, which of its maker's fields the path wants. */
static const Fill *proven_key(Drafter *drafter, const RequestField *field) {
    Explorer *explorer = drafter->explorer;
    const Suppliers *suppliers = explorer_suppliers(explorer, drafter->operation, field);
    const Operation *reader = catalog_find(explorer->catalog, "GET", field->item);
    if (reader && suppliers->count > 0 && suppliers->items[0].operation->effect == EFFECT_CREATE)
        explorer_reach(explorer, reader);
    return map_get_text(&explorer->keys, field->key);
}

/* The version that If-Match must name comes from a read of the resource. */
static void add_version(Drafter *drafter, const RequestField *field, Choices *choices) {
    Explorer *explorer = drafter->explorer;
    const RequestField *key = operation_last_key(drafter->operation);
    const Operation *reader = catalog_find(explorer->catalog, "GET", drafter->operation->shape);
    reader = reader || !key ? reader : catalog_find(explorer->catalog, "GET", key->item);
    const Discovery *found = reader ? explorer_reach(explorer, reader) : NULL;
    Fill fill = {field, NULL, found ? found->call : NULL, {LOCATOR_HEADER, "ETag"}};
    if (found && (fill.value = answer_value(explorer->arena, &found->answer, fill.locator)))
        add_choice(explorer->arena, choices, fill);
}

static Choices *first_choices(Drafter *drafter, const Call *call, const RequestField *field) {
    Arena *arena = drafter->explorer->arena;
    Choices *choices = ARENA_NEW(arena, Choices);
    const RequestField *key = field_repeated_key(drafter->operation, field);
    const Fill *known = key ? call_fill(call, key) : NULL;
    bool is_own_name = names_what_it_makes(drafter, field);
    LIST_EACH (const GivenValue, given, &drafter->explorer->options.given) {
        Fill fill;
        if (!given->is_binding && !field->is_reference && !is_own_name &&
            given_matches(given, drafter->operation, field) &&
            expression_fill(arena, field, given->value, &fill))
            add_choice(arena, choices, fill);
    }
    if (text_equal(field->words, "if match"))
        add_version(drafter, field, choices);
    if (known && !known->source)
        add_choice(arena, choices, repeat_of(arena, known, field));
    if (may_name_anew(drafter, field))
        add_choice(arena, choices, literal_fills(arena, drafter->operation, field).items[0]);
    if (is_own_name || (!known && !is_likely_reference(drafter, field)))
        add_literals(drafter, field, choices);
    else if (field->key)
        known = proven_key(drafter, field);
    if (known && known->source) {
        Fill fill = *known;
        fill.field = field;
        add_supplied(arena, choices, call, fill);
    }
    return choices;
}

static void add_located(Drafter *drafter, const Call *call, const RequestField *field,
                        const Supplier *supplier, Choices *choices) {
    Explorer *explorer = drafter->explorer;
    const Discovery *found = &explorer->discoveries[supplier->operation->index];
    Fills fills = locate_fills(explorer->arena, field, supplier, found->call, &found->answer);
    LIST_EACH (const Fill, fill, &fills)
        if (supplier->likeness > LIKENESS_MENTION || !fill->is_guess)
            add_supplied(explorer->arena, choices, call, *fill);
}

/* The spec may not say what an operation returns, but its answer does. */
static void add_mentions(Drafter *drafter, const Call *call, const RequestField *field,
                         Choices *choices) {
    Explorer *explorer = drafter->explorer;
    size_t known = field->key || field->is_id ? 0 : choices->fills.count;
    choices->has_mentions = true;
    if (!(field->key || field->is_id || field_is_code(field)) ||
        !(field->key || *words_without(explorer->arena, field->words, GENERIC_WORDS)))
        return;
    LIST_EACH (const Operation *const, operation, &explorer->catalog->operations)
        if (explorer->discoveries[(*operation)->index].reached &&
            (*operation)->effect != EFFECT_DELETE && choices->fills.count == known)
            add_located(drafter, call, field, &(Supplier){*operation, LIKENESS_MENTION}, choices);
}

/* A supplier that only may have the value is not worth building a setup for. */
static bool is_worth_asking(const Drafter *drafter, const RequestField *field,
                            const Supplier *supplier) {
    const Operation *source = supplier->operation;
    const RequestField *key = operation_last_key(source);
    if (supplier->likeness >= LIKENESS_KIND || supplier->link.text)
        return true;
    if (!field->key && !field->is_id && !field_names_person(field) && !field_is_code(field))
        return false;
    bool has_setup =
        !key || string_starts_with(string_of(drafter->operation->shape), string_of(key->item));
    return drafter->explorer->discoveries[source->index].reached ||
           (has_setup && source->effect == EFFECT_READ);
}

static bool add_more(Drafter *drafter, const Call *call, const RequestField *field,
                     Choices *choices) {
    const Suppliers *suppliers = explorer_suppliers(drafter->explorer, drafter->operation, field);
    if (choices->next_supplier < suppliers->count) {
        const Supplier *supplier = &suppliers->items[choices->next_supplier++];
        if (is_worth_asking(drafter, field, supplier) &&
            explorer_reach(drafter->explorer, supplier->operation))
            add_located(drafter, call, field, supplier, choices);
    } else if (!choices->has_mentions) {
        add_mentions(drafter, call, field, choices);
    } else if (!choices->has_literals) {
        add_literals(drafter, field, choices);
    } else {
        return false;
    }
    return true;
}

bool draft_learn_kind(Drafter *drafter, const RequestField *field, const char *words) {
    Explorer *explorer = drafter->explorer;
    const char *kind = "";
    MAP_EACH (entry, &explorer->catalog->by_noun)
        if (entry->key.length > strlen(kind) && words_contain(words, entry->key.bytes) &&
            !text_equal(entry->key.bytes, drafter->operation->noun))
            kind = entry->key.bytes;
    if (!*kind || field->key || field->names_kind ||
        !(words_share_stem(kind, field->words) || words_use(field->words, GENERIC_WORDS)))
        return false;
    RequestField renamed = *field;
    renamed.noun = kind;
    renamed.names_kind = true;
    *(Suppliers *)explorer_suppliers(explorer, drafter->operation, field) =
        suppliers_of(explorer->arena, explorer->catalog, drafter->operation, &renamed);
    Choices *choices = map_get_pointer(&drafter->choices, field);
    if (choices)
        *choices = (Choices){0};
    return true;
}

bool draft_bound_fill(Drafter *drafter, const Call *call, const RequestField *field, Fill *fill) {
    const Value *value =
        given_binding(&drafter->explorer->options.given, drafter->operation, field);
    *fill = (Fill){.field = field, .value = value, .is_given = true};
    return value && fill_is_safe(drafter->explorer, call, fill);
}

bool draft_choice(Drafter *drafter, const Call *call, const RequestField *field, size_t index,
                  Fill *fill) {
    if (draft_bound_fill(drafter, call, field, fill))
        return index == 0;
    Choices *choices = map_get_pointer(&drafter->choices, field);
    if (!choices) {
        choices = first_choices(drafter, call, field);
        map_put_pointer(drafter->explorer->arena, &drafter->choices, field, choices);
    }
    for (size_t at = 0;; at++) {
        while (at >= choices->fills.count)
            if (!add_more(drafter, call, field, choices))
                return false;
        *fill = choices->fills.items[at];
        if (fill_is_safe(drafter->explorer, call, fill) && index-- == 0)
            return true;
    }
}
