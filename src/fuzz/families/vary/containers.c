/* The arrays and objects worth trying. Their elements and members are sites of their own. */
#include "fuzz/families/vary/invent.h"
#include "fuzz/families/vary/variator.h"

enum { MANY = 101, COUNT_LIMIT = 1001, NESTING = 64, LONG_KEY = 300 };

static Value *with_element(Arena *arena, const Value *array, const Value *element) {
    Value *longer = value_copy_shallow(arena, array);
    value_push(arena, longer, element);
    return longer;
}

/* An element that the API took is likelier to be taken again than one that is made up. */
static const Value *array_of_size(Variator *variator, size_t size, bool distinct) {
    Arena *arena = variator->arena;
    const Site *site = variator->site;
    Value *array = value_copy_shallow(arena, site->base);
    const Value *others = NULL;
    if (size > array->count && site->field->schema && (distinct || array->count == 0)) {
        SampleOptions options = invent_options(arena, variator->survey, site);
        others = schema_sample_of_size(arena, site->field->schema, &options, size);
        others = invent_without_real_ids(arena, variator->survey, site, others);
    }
    if (size < array->count)
        array->count = size;
    while (array->count < size) {
        const Value *next = value_at(others, array->count);
        if (!next && array->count == 0)
            return NULL;
        value_push(arena, array, next ? next : array->items[0]);
    }
    return array;
}

static void offer_size(Variator *variator, const char *name, VariationKind kind, CaseRank rank,
                       size_t size) {
    const Site *site = variator->site;
    bool distinct = site->view.unique_items || !site->holds_wired;
    const Value *array = size <= COUNT_LIMIT ? array_of_size(variator, size, distinct) : NULL;
    if (array)
        offer(variator, name, kind, rank, array);
}

void offer_array(Variator *variator) {
    Arena *arena = variator->arena;
    const Site *site = variator->site;
    SchemaRange count = site->view.item_count;
    const Value *own = site->base;
    offer(variator, "empty", VARIATION_PLAUSIBLE, RANK_FIRST, value_array(arena));
    if (own->count > 0)
        offer(variator, "repeated", VARIATION_PLAUSIBLE, RANK_FIRST,
              with_element(arena, own, own->items[0]));
    if (own->count > 0 && site_is_json(site))
        offer(variator, "null-after", VARIATION_FORBIDDEN, RANK_THIRD,
              with_element(arena, own, value_null()));
    if (count.min > 1) {
        offer_size(variator, "at-min-items", VARIATION_PLAUSIBLE, RANK_SECOND, count.min);
        offer_size(variator, "too-few", VARIATION_FORBIDDEN, RANK_FIRST, count.min - 1);
    }
    if (count.max < COUNT_LIMIT) {
        offer_size(variator, "at-max-items", VARIATION_PLAUSIBLE, RANK_FIRST, count.max);
        offer_size(variator, "too-many", VARIATION_FORBIDDEN, RANK_FIRST, count.max + 1);
    }
    if (own->count > 1)
        offer_size(variator, "single", VARIATION_PLAUSIBLE, RANK_SECOND, 1);
    offer_size(variator, "one-more", VARIATION_PLAUSIBLE, RANK_SECOND, own->count + 1);
    if (count.max > MANY)
        offer_size(variator, "many", VARIATION_ODD, RANK_SECOND,
                   site->holds_wired ? MANY / 2 : MANY);
}

static Value *with_member(Arena *arena, const Value *object, String key, const Value *value) {
    Value *larger = value_copy_shallow(arena, object);
    value_set(arena, larger, key, value);
    return larger;
}

static void offer_entry_count(Variator *variator, const char *name, VariationKind kind,
                              size_t count, const Value *entry) {
    Arena *arena = variator->arena;
    Value *map = value_copy_shallow(arena, variator->site->base);
    if (count > COUNT_LIMIT)
        return;
    if (count < map->count)
        map->count = count;
    for (size_t i = 1; map->count < count; i++)
        value_set(arena, map, string_format(arena, "key%zu", i), entry);
    offer(variator, name, kind, RANK_SECOND, map);
}

/* In a map the keys are data too. */
static void offer_map(Variator *variator, const Value *entry) {
    Arena *arena = variator->arena;
    const Site *site = variator->site;
    SchemaRange count = site->view.property_count;
    const struct {
        const char *name;
        CaseRank rank;
        String key;
    } keys[] = {
        {"empty-key", RANK_FIRST, STRING("")},
        {"odd-key", RANK_SECOND, STRING("$a.b c/\"'{%é東\0")},
        {"long-key", RANK_THIRD, string_repeat(arena, STRING("k"), LONG_KEY)},
        {"object-key", RANK_LAST, STRING("__proto__")},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        offer(variator, keys[i].name, VARIATION_ODD, keys[i].rank,
              with_member(arena, site->base, keys[i].key, entry));
    if (count.min > 1)
        offer_entry_count(variator, "too-few", VARIATION_FORBIDDEN, count.min - 1, entry);
    if (count.max < COUNT_LIMIT) {
        offer_entry_count(variator, "at-max-properties", VARIATION_PLAUSIBLE, count.max, entry);
        offer_entry_count(variator, "too-many", VARIATION_FORBIDDEN, count.max + 1, entry);
    }
    /* Protobuf's own parser refuses deep messages, and reports that as an internal error. */
    if (site->view.additional || !site_is_json(site) || variator->survey->basis->message)
        return;
    const Value *nested = entry;
    for (int depth = 0; depth < NESTING; depth++)
        nested = with_member(arena, value_object(arena), STRING("a"), nested);
    offer(variator, "nested", VARIATION_ODD, RANK_THIRD,
          with_member(arena, site->base, STRING("nested"), nested));
}

void offer_object(Variator *variator) {
    Arena *arena = variator->arena;
    const Site *site = variator->site;
    const Value *entry = value_text(arena, "x");
    LIST_EACH (Site *const, child, &site->children)
        if ((*child)->kind == SITE_MEMBER && !(*child)->holds_wired && site->view.additional &&
            (*child)->field->schema == site->view.additional)
            entry = (*child)->base;
    /* The syntax family and the declared cases see to the body as a whole. */
    bool is_whole_body = site->path.length == 0 && site->carrier->where == PATCH_BODY;
    if (!is_whole_body)
        offer(variator, "empty", VARIATION_PLAUSIBLE, RANK_FIRST, value_object(arena));
    if (site->field->schema && site->view.properties.count == 0 && !site->view.closed)
        offer_map(variator, entry);
    else if (!is_whole_body)
        offer(variator, "extra-property", VARIATION_ODD, RANK_THIRD,
              with_member(arena, site->base, STRING("aatFuzzExtra"), entry));
}
