/* Lists what each slot could be filled with, and puts the first call together. */
#include "infer/literals.h"
#include "infer/locate.h"
#include "infer/scout.h"
#include "infer/vocabulary.h"
#include "infer/words.h"

typedef struct {
    Fills fills;
    size_t next_supplier;
    bool has_literals, has_mentions;
} Choices;

static void add_choice(Arena *arena, Choices *choices, Fill fill) {
    LIST_EACH (const Fill, known, &choices->fills)
        if (fill.source && known->source && known->source->endpoint == fill.source->endpoint &&
            known->source->is_twin == fill.source->is_twin &&
            locator_equal(known->locator, fill.locator))
            return;
    LIST_PUSH(arena, &choices->fills, fill);
}

/* A second slot for the same resource means a second resource: a transfer has two accounts. */
static void add_supplied(Arena *arena, Choices *choices, const Call *call, Fill fill) {
    LIST_EACH (const Fill, other, &call->fills) {
        if (other->slot == fill.slot || !other->source || fill.slot->is_subject ||
            fill.tenure != TENURE_OWNED || other->source->endpoint != fill.source->endpoint ||
            !locator_equal(other->locator, fill.locator))
            continue;
        Fill second = fill;
        second.source = call_twin(arena, fill.source);
        if (words_equal(other->slot->words, fill.slot->words))
            add_choice(arena, choices, fill);
        add_choice(arena, choices, second);
    }
    add_choice(arena, choices, fill);
}

static void add_literals(Drafter *drafter, const Slot *slot, Choices *choices) {
    Arena *arena = drafter->scout->arena;
    Fills literals = literal_fills(arena, drafter->endpoint, slot);
    LIST_EACH (const Fill, fill, &literals)
        add_choice(arena, choices, *fill);
    choices->has_literals = true;
}

/* The key of the path that a slot outside it repeats, or NULL. */
static const Slot *repeated_key(const Endpoint *endpoint, const Slot *slot) {
    if (slot->key || slot->depth != 1)
        return NULL;
    LIST_EACH (const Slot *const, key, &endpoint->keys)
        if (words_equal((*key)->words, slot->words))
            return *key;
    return slot->is_subject && endpoint_ends_in_key(endpoint) ? endpoint_last_key(endpoint) : NULL;
}

static bool names_what_it_makes(const Endpoint *endpoint, const Slot *slot) {
    if (endpoint->effect != EFFECT_CREATE)
        return false;
    if (slot->key)
        return slot->is_subject && text_equal(slot->item, endpoint->shape) &&
               !slot_names_person(slot);
    return slot->is_subject || words_equal(slot->noun, endpoint->noun);
}

/* A plain word such as `comment` is more likely text than the name of another resource. */
static bool is_likely_reference(Drafter *drafter, const Slot *slot) {
    const SchemaView *view = schema_view(slot->schema);
    const Suppliers *suppliers = scout_suppliers(drafter->scout, drafter->endpoint, slot);
    return (suppliers->count > 0 && suppliers->items[0].link.text) || slot->key || slot->is_id ||
           slot->is_subject || !text_equal(slot->noun, slot->words) ||
           view->type == SCHEMA_INTEGER || string_contains(view->format, STRING("int")) ||
           string_is(view->format, "uuid");
}

/* A read of the resource shows, without harm, which of its maker's fields the path wants. */
static const Fill *proven_key(Drafter *drafter, const Slot *slot) {
    Scout *scout = drafter->scout;
    const Suppliers *suppliers = scout_suppliers(scout, drafter->endpoint, slot);
    const Endpoint *reader = catalog_find(scout->catalog, "GET", slot->item);
    if (reader && suppliers->count > 0 && suppliers->items[0].endpoint->effect == EFFECT_CREATE)
        scout_reach(scout, reader);
    return map_get_text(&scout->keys, slot->key);
}

/* The version that If-Match must name comes from a read of the resource. */
static void add_version(Drafter *drafter, const Slot *slot, Choices *choices) {
    Scout *scout = drafter->scout;
    const Slot *key = endpoint_last_key(drafter->endpoint);
    const Endpoint *reader = catalog_find(scout->catalog, "GET", drafter->endpoint->shape);
    reader = reader || !key ? reader : catalog_find(scout->catalog, "GET", key->item);
    const Discovery *found = reader ? scout_reach(scout, reader) : NULL;
    Fill fill = {slot, NULL, found ? found->call : NULL, {LOCATOR_HEADER, "ETag"}};
    if (found && (fill.value = answer_value(scout->arena, &found->answer, fill.locator)))
        add_choice(scout->arena, choices, fill);
}

static Choices *first_choices(Drafter *drafter, const Call *call, const Slot *slot) {
    Arena *arena = drafter->scout->arena;
    Choices *choices = ARENA_NEW(arena, Choices);
    const Slot *key = repeated_key(drafter->endpoint, slot);
    const Fill *known = key ? call_fill(call, key) : NULL;
    if (text_equal(slot->words, "if match"))
        add_version(drafter, slot, choices);
    if (names_what_it_makes(drafter->endpoint, slot) ||
        (!known && !is_likely_reference(drafter, slot)))
        add_literals(drafter, slot, choices);
    else if (slot->key)
        known = proven_key(drafter, slot);
    if (known && known->source) {
        Fill fill = *known;
        fill.slot = slot;
        add_supplied(arena, choices, call, fill);
    }
    return choices;
}

static void add_located(Drafter *drafter, const Call *call, const Slot *slot,
                        const Supplier *supplier, Choices *choices) {
    Scout *scout = drafter->scout;
    const Discovery *found = &scout->discoveries[supplier->endpoint->index];
    Fills fills = locate_fills(scout->arena, slot, supplier, found->call, &found->answer);
    LIST_EACH (const Fill, fill, &fills)
        if (supplier->kinship > KINSHIP_MENTION || !fill->is_guess)
            add_supplied(scout->arena, choices, call, *fill);
}

/* The spec may not say what an operation returns, but its answer does. */
static void add_mentions(Drafter *drafter, const Call *call, const Slot *slot, Choices *choices) {
    Scout *scout = drafter->scout;
    choices->has_mentions = true;
    if (!(slot->key || slot->is_id) || !*words_without(scout->arena, slot->words, GENERIC_WORDS))
        return;
    LIST_EACH (const Endpoint *const, endpoint, &scout->catalog->endpoints)
        if (scout->discoveries[(*endpoint)->index].reached &&
            (*endpoint)->effect != EFFECT_DELETE && choices->fills.count == 0)
            add_located(drafter, call, slot, &(Supplier){*endpoint, KINSHIP_MENTION}, choices);
}

/* A supplier that only may have the value is not worth building a setup for. */
static bool is_worth_asking(const Drafter *drafter, const Slot *slot, const Supplier *supplier) {
    const Endpoint *source = supplier->endpoint;
    const Slot *key = endpoint_last_key(source);
    if (supplier->kinship >= KINSHIP_KIND || supplier->link.text)
        return true;
    if (!slot->key && !slot->is_id && !slot_names_person(slot))
        return false;
    bool has_setup =
        !key || string_starts_with(string_of(drafter->endpoint->shape), string_of(key->item));
    return drafter->scout->discoveries[source->index].reached ||
           (has_setup && source->effect == EFFECT_READ);
}

static bool add_more(Drafter *drafter, const Call *call, const Slot *slot, Choices *choices) {
    const Suppliers *suppliers = scout_suppliers(drafter->scout, drafter->endpoint, slot);
    if (choices->next_supplier < suppliers->count) {
        const Supplier *supplier = &suppliers->items[choices->next_supplier++];
        if (is_worth_asking(drafter, slot, supplier) &&
            scout_reach(drafter->scout, supplier->endpoint))
            add_located(drafter, call, slot, supplier, choices);
    } else if (!choices->has_mentions) {
        add_mentions(drafter, call, slot, choices);
    } else if (!choices->has_literals) {
        add_literals(drafter, slot, choices);
    } else {
        return false;
    }
    return true;
}

bool draft_choice(Drafter *drafter, const Call *call, const Slot *slot, size_t index, Fill *fill) {
    Choices *choices = map_get_pointer(&drafter->choices, slot);
    if (!choices) {
        choices = first_choices(drafter, call, slot);
        map_put_pointer(drafter->scout->arena, &drafter->choices, slot, choices);
    }
    for (size_t at = 0;; at++) {
        while (at >= choices->fills.count)
            if (!add_more(drafter, call, slot, choices))
                return false;
        *fill = choices->fills.items[at];
        if (fill_is_safe(drafter->scout, call, fill) && index-- == 0)
            return true;
    }
}

static bool fill_required(Drafter *drafter, Call *call, const Slot *slot) {
    Fill fill;
    if (slot->kind == SLOT_VALUE) {
        if (call_fill(call, slot))
            return true;
        if (!draft_choice(drafter, call, slot, 0, &fill))
            return false;
        call_set(drafter->scout->arena, call, fill);
        return true;
    }
    bool is_open_choice = slot->kind == SLOT_CHOICE && !call_sends(call, slot);
    LIST_EACH (const Slot *const, child, &slot->children) {
        bool is_due = slot->kind == SLOT_CHOICE ? is_open_choice || call_sends(call, *child)
                                                : (*child)->required;
        if (is_due && !fill_required(drafter, call, *child))
            return false;
        is_open_choice = false;
    }
    /* A form has no way to write an empty object. */
    const OpenApiMedia *media = drafter->endpoint->media;
    bool must_hold_field = slot->depth > 0 && (slot->parameter || media->kind != MEDIA_JSON);
    return !must_hold_field || call_sends(call, slot) || slot->children.count == 0 ||
           fill_required(drafter, call, slot->children.items[0]);
}

bool draft_include(Drafter *drafter, Call *call, const Slot *slot) {
    if (!fill_required(drafter, call, slot))
        return false;
    if (!call_sends(call, slot) && slot->parent && slot->children.count > 0)
        return draft_include(drafter, call, slot->children.items[0]);
    for (; slot->parent; slot = slot->parent) {
        LIST_EACH (const Slot *const, sibling, &slot->parent->children)
            if (slot->parent->kind == SLOT_CHOICE && *sibling != slot)
                call_unset(call, *sibling);
        if (!fill_required(drafter, call, slot->parent))
            return false;
    }
    return true;
}

/* Specs often call optional what gives a request its point: the name of a new thing, or anything
 * at all for an update to change. */
static void add_main_field(Drafter *drafter, Call *call) {
    const Endpoint *endpoint = drafter->endpoint;
    /* A resource that is addressed by its name must keep that. */
    bool may_rename = endpoint->subject && endpoint->subject->is_id;
    const char *wanted = endpoint->effect == EFFECT_CREATE ? "name title"
                         : may_rename ? "description body note comment text value title name"
                                      : "description body note comment text value title";
    const Slot *best = NULL;
    size_t best_rank = NOT_FOUND;
    LIST_EACH (const Slot *const, slot, &endpoint->values) {
        size_t rank = word_rank(string_of((*slot)->words), wanted);
        if (!(*slot)->parameter && (*slot)->depth == 1 && rank < best_rank) {
            best = *slot;
            best_rank = rank;
        }
    }
    if (best && (endpoint->effect == EFFECT_CREATE || endpoint->effect == EFFECT_CHANGE))
        draft_include(drafter, call, best);
}

static bool takes_password(const Endpoint *endpoint) {
    LIST_EACH (const Slot *const, slot, &endpoint->values)
        if (text_equal((*slot)->words, "password"))
            return true;
    return false;
}

static bool logs_in(const Endpoint *endpoint) {
    return takes_password(endpoint) &&
           words_use(endpoint->segment, "login signin authenticate auth session token");
}

static const Endpoint *registration(const Catalog *catalog) {
    LIST_EACH (const Endpoint *const, other, &catalog->endpoints)
        if ((*other)->surely_creates && endpoint_may_be_sent(*other) && takes_password(*other) &&
            !logs_in(*other))
            return *other;
    return NULL;
}

/* The write that puts there what a read lists, a delete takes away or a login looks for. */
static const Endpoint *counterpart(const Catalog *catalog, const Endpoint *endpoint) {
    if (logs_in(endpoint))
        return registration(catalog);
    if (endpoint->effect == EFFECT_CREATE || endpoint->effect == EFFECT_CHANGE ||
        endpoint_ends_in_key(endpoint) || (endpoint->subject && !endpoint->subject->key))
        return NULL;
    const Endpoint *writer = catalog_find(catalog, "POST", endpoint->shape);
    writer = writer ? writer : catalog_find(catalog, "PUT", endpoint->shape);
    if (writer || endpoint->effect != EFFECT_READ)
        return writer && writer->effect != EFFECT_READ ? writer : NULL;
    LIST_EACH (const Endpoint *const, other, &catalog->endpoints)
        if ((*other)->surely_creates && endpoint_may_be_sent(*other) &&
            words_equal((*other)->noun, endpoint->noun) &&
            (endpoint->keys.count == 0 ||
             string_starts_with(string_of((*other)->shape),
                                string_of(endpoint_last_key(endpoint)->item))))
            return *other;
    return NULL;
}

static void follow_counterpart(Drafter *drafter, Call *call) {
    Scout *scout = drafter->scout;
    const Endpoint *writer = counterpart(scout->catalog, drafter->endpoint);
    const Discovery *found = writer ? scout_reach(scout, writer) : NULL;
    if (!found)
        return;
    LIST_PUSH(scout->arena, &call->after, found->call);
    if (drafter->endpoint->effect == EFFECT_READ && !logs_in(drafter->endpoint))
        return;
    LIST_EACH (const Slot *const, slot, &drafter->endpoint->values) {
        LIST_EACH (const Fill, sent, &found->call->fills) {
            Fill fill = {*slot, NULL, found->call, {LOCATOR_SENT, sent->slot->input}, sent->tenure};
            if ((*slot)->key || sent->slot->key || !string_equal(sent->slot->name, (*slot)->name))
                continue;
            fill.value = answer_value(scout->arena, &found->answer, fill.locator);
            if (fill.value && fill_is_safe(scout, call, &fill))
                call_set(scout->arena, call, fill);
        }
    }
}

Call *draft_first(Drafter *drafter) {
    const Endpoint *endpoint = drafter->endpoint;
    Call *call = call_derive(drafter->scout->arena, &(Call){endpoint});
    LIST_EACH (const Slot *const, root, &endpoint->roots)
        if ((*root)->required && !fill_required(drafter, call, *root))
            return NULL;
    LIST_EACH (const Slot *const, slot, &endpoint->values) {
        bool is_assigned = endpoint->effect == EFFECT_CREATE && (*slot)->is_id;
        bool is_filter = endpoint_has_method(endpoint, "GET");
        if (*slot == endpoint->subject && !is_assigned && !is_filter &&
            !draft_include(drafter, call, *slot))
            return NULL;
        if (!is_assigned && !(*slot)->parameter && repeated_key(endpoint, *slot))
            draft_include(drafter, call, *slot);
    }
    add_main_field(drafter, call);
    follow_counterpart(drafter, call);
    return call;
}
