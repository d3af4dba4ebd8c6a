#include "infer/locate.h"

#include "data/json_path.h"
#include "data/number.h"
#include "infer/literals.h"
#include "infer/vocabulary.h"
#include "infer/words.h"

#define BY_NUMBER "id uuid guid uid gid pk number index no key code sku slug name"
#define BY_NAME "login username slug name key code handle sku title path sha id uuid number"

enum { FILL_LIMIT = 4, LEAF_LIMIT = 2000, NESTING = 5, ELEMENTS = 3, LONGEST_ID = 200 };

/* How well a leaf's name fits a slot. Below FIT_SYNONYM it is a guess. */
enum {
    FIT_NAME = 100,
    FIT_HOLDER_AND_NAME = 95,
    FIT_LAST_WORD = 92,
    FIT_KIND_AND_WORD = 88,
    FIT_SYNONYM = 80,
    FIT_HOLDER = 78,
    FIT_ANY_KEY = 62,
    LATER_ELEMENT_COST = 12,
    MISFIT_COST = 45,
};

/* A scalar of an answer. */
typedef struct {
    Locator locator;
    const Value *value;
    const char *words;  /* of its key; "" for an element or the whole body */
    const char *holder; /* the words of the key above that */
    bool is_own;        /* it describes the resource itself, not one that it refers to */
    bool is_listed;
    int cost;
} Leaf;

typedef struct {
    Arena *arena;
    const Endpoint *source;
    const char *noun;
    LIST(Leaf) leaves;
} Walk;

static bool has_own_id(Arena *arena, const Value *object) {
    VALUE_EACH_MEMBER (member, object)
        if (word_rank(string_of(words_of(arena, member->key)), ID_WORDS) != NOT_FOUND)
            return true;
    return false;
}

static bool wraps(const Walk *walk, const char *words, bool parent_has_id) {
    return words_equal(words, walk->noun) ||
           (!parent_has_id && (words_end_with(words, walk->source->noun) ||
                               !*words_without(walk->arena, words, ENVELOPE_WORDS)));
}

static const char *extend_path(Arena *arena, const char *path, String key) {
    return text_format(arena, "%s%s%s", path, *path ? "." : "",
                       string_to_text(arena, json_path_escape(arena, key)));
}

static void collect(Walk *walk, Leaf at, size_t level) {
    Arena *arena = walk->arena;
    if (level > NESTING || walk->leaves.count >= LEAF_LIMIT)
        return;
    size_t length = value_as_string(at.value).length;
    if (value_is(at.value, VALUE_NUMBER) || (length > 0 && length <= LONGEST_ID)) {
        at.locator.text = *at.locator.text ? at.locator.text : "$";
        LIST_PUSH(arena, &walk->leaves, at);
    }
    for (size_t i = 0; i < ELEMENTS && value_at(at.value, i); i++) {
        Leaf element = at;
        element.locator.text = extend_path(arena, at.locator.text, string_format(arena, "%zu", i));
        element.value = value_at(at.value, i);
        element.is_listed = true;
        element.cost += (int)i * LATER_ELEMENT_COST;
        collect(walk, element, level + 1);
    }
    bool has_id = has_own_id(arena, at.value);
    VALUE_EACH_MEMBER (member, at.value) {
        Leaf child = at;
        child.locator.text = extend_path(arena, at.locator.text, member->key);
        child.value = member->value;
        child.words = words_of(arena, member->key);
        child.holder = at.words;
        child.cost++;
        if (value_count(member->value) > 0)
            child.is_own = at.is_own && wraps(walk, child.words, has_id);
        collect(walk, child, level + 1);
    }
}

static Walk leaves_of(Arena *arena, const Call *source, const Answer *answer, const char *noun) {
    Walk walk = {arena, source->endpoint, noun};
    collect(&walk, (Leaf){{LOCATOR_BODY, ""}, answer->body, "", "", .is_own = true}, 0);
    return walk;
}

/* Besides its body, a write has named its resource in what it sent, or in a Location header. */
static void add_other_leaves(Walk *walk, const Call *source, const Answer *answer) {
    Arena *arena = walk->arena;
    Leaf location = {{LOCATOR_LOCATION, "Location"}, NULL, "", "", .is_own = true};
    if ((location.value = answer_value(arena, answer, location.locator)))
        LIST_PUSH(arena, &walk->leaves, location);
    LIST_EACH (const Fill, fill, &source->fills) {
        const Slot *slot = fill->slot;
        bool ends_path = slot->key && text_equal(slot->item, source->endpoint->shape);
        Leaf sent = {{LOCATOR_SENT, slot->input},
                     NULL,
                     slot->words,
                     "",
                     .is_own = slot->key ? ends_path : slot->depth <= 1,
                     .cost = 3};
        if (ends_path && slot->is_subject && !words_use(slot->words, BY_NAME))
            sent.words = "";
        if ((sent.value = answer_value(arena, answer, sent.locator)))
            LIST_PUSH(arena, &walk->leaves, sent);
    }
}

static bool is_field_name(String key) {
    for (size_t i = 0; i < key.length; i++)
        if (!ascii_is_letter(key.bytes[i]) && key.bytes[i] != '_')
            return false;
    return key.length > 0;
}

/* Sets `mark` and `input` if the entry repeats a random text that the maker was sent. */
static bool is_marked(Arena *arena, const Value *entry, const Call *maker, const Answer *made,
                      Locator *locator) {
    LIST_EACH (const Fill, fill, &maker->fills) {
        VALUE_EACH_MEMBER (member, entry) {
            if (fill->tenure != TENURE_INVENTED || !is_field_name(member->key) ||
                !value_equal(member->value, value_get(made->inputs, fill->slot->input)))
                continue;
            locator->mark = string_to_text(arena, member->key);
            locator->input = fill->slot->input;
            return true;
        }
    }
    return false;
}

/* A maker may not tell the ID of what it made, but a listing shows it beside its unique name. */
static void add_own_entry(Walk *walk, const Call *maker, const Answer *made, const Value *value,
                          const char *path, size_t level) {
    Arena *arena = walk->arena;
    Locator locator = {LOCATOR_ENTRY, *path ? path : "$"};
    VALUE_EACH_MEMBER (member, level < NESTING ? value : NULL)
        add_own_entry(walk, maker, made, member->value, extend_path(arena, path, member->key),
                      level + 1);
    VALUE_EACH_ITEM (entry, value) {
        if (!is_marked(arena, entry, maker, made, &locator))
            continue;
        VALUE_EACH_MEMBER (member, entry) {
            locator.field = string_to_text(arena, member->key);
            if (is_field_name(member->key) &&
                (member->value->kind == VALUE_NUMBER || value_as_string(member->value).length > 0))
                LIST_PUSH(arena, &walk->leaves,
                          (Leaf){locator, member->value, words_of(arena, member->key), "",
                                 .is_own = true});
        }
        return;
    }
}

static bool are_synonyms(const char *a, const char *b) {
    static const char *const groups[] = {
        "index number no num iid seq", "username login user handle", "sha hash",
        "id uuid guid uid gid pk identifier", "filepath filename path"};
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (word_rank(string_of(a), groups[i]) != NOT_FOUND &&
            word_rank(string_of(b), groups[i]) != NOT_FOUND)
            return true;
    return false;
}

/* How likely a key of that name is what the slot takes: 0 is best. NOT_FOUND if it is no key. */
static size_t key_rank(const Slot *slot, const Leaf *leaf) {
    bool wants_number = slot->is_id || schema_view(slot->schema)->type == SCHEMA_INTEGER;
    bool is_text_id = text_equal(leaf->words, "id") && leaf->value->kind == VALUE_STRING &&
                      !words_use(slot->words, KEY_WORDS);
    return is_text_id
               ? 0
               : word_rank(string_of(words_last(leaf->words)), wants_number ? BY_NUMBER : BY_NAME);
}

static int fit_of_own(const Walk *walk, const Slot *slot, const Leaf *leaf) {
    const char *wanted = words_last(slot->words), *last = words_last(leaf->words);
    const char *rest = words_but_last(walk->arena, leaf->words);
    size_t rank = key_rank(slot, leaf);
    if (!*leaf->words || (leaf->is_listed && words_equal(leaf->words, walk->noun)))
        return FIT_SYNONYM;
    if (*rest && !words_end_with(rest, walk->noun) && !words_end_with(rest, walk->source->noun))
        return 0;
    if (text_equal(last, wanted) && rank != NOT_FOUND)
        return *rest ? FIT_KIND_AND_WORD : FIT_LAST_WORD;
    if (are_synonyms(last, wanted) || words_equal(leaf->words, walk->noun))
        return FIT_SYNONYM + 2;
    return rank == NOT_FOUND ? 0 : FIT_ANY_KEY - (int)rank + (*rest ? 4 : 0);
}

static int fit_of(const Walk *walk, const Slot *slot, const Leaf *leaf, bool is_kin) {
    Arena *arena = walk->arena;
    bool is_generic = !*words_without(arena, slot->words, GENERIC_WORDS);
    bool is_own = is_kin && leaf->is_own;
    if (words_equal(leaf->words, slot->words) && (is_own || !is_generic))
        return is_own ? FIT_NAME : FIT_HOLDER_AND_NAME - LATER_ELEMENT_COST;
    if (words_equal(words_join(arena, leaf->holder, leaf->words), slot->words))
        return FIT_HOLDER_AND_NAME;
    size_t rank = key_rank(slot, leaf);
    if (words_equal(leaf->holder, slot->noun) && !leaf->is_own && !strchr(leaf->words, ' ') &&
        rank != NOT_FOUND)
        return FIT_HOLDER - (int)rank;
    return is_own ? fit_of_own(walk, slot, leaf) : 0;
}

static bool suits_type(Arena *arena, const Slot *slot, const Value *value) {
    const SchemaView *view = schema_view(slot->schema);
    if (!(view->types & SCHEMA_STRING))
        return number_is_decimal(value->text);
    return schema_accepts(arena, slot->schema, value_string(arena, value->text), SCHEMA_IN_REQUEST);
}

/* The fill of `source` that a value merely repeats, or NULL. Numbers are often equal by chance, so
 * they count only if the fill names the same kind. */
static const Fill *echoed_fill(const Slot *slot, const Call *source, const Answer *answer,
                               const Leaf *leaf) {
    LIST_EACH (const Fill, fill, &source->fills) {
        const Value *sent = value_get(answer->inputs, fill->slot->input);
        bool is_same = value_is(sent, VALUE_STRING) || value_is(sent, VALUE_NUMBER);
        is_same = is_same && string_equal(sent->text, leaf->value->text);
        if (leaf->locator.kind == LOCATOR_SENT
                ? text_equal(leaf->locator.text, fill->slot->input)
                : is_same &&
                      (!number_is_decimal(sent->text) || words_equal(fill->slot->noun, slot->noun)))
            return fill;
    }
    return NULL;
}

static Tenure tenure_of(const Slot *slot, const Supplier *supplier, const Call *source,
                        const Answer *answer, const Leaf *leaf) {
    if (leaf->locator.kind == LOCATOR_ENTRY && supplier->kinship >= KINSHIP_KIND)
        return TENURE_OWNED;
    bool is_scoped = call_is_scoped(source, NULL);
    const Slot *parent = endpoint_last_key(source->endpoint);
    /* Whatever is found inside a resource of the run's own, and used only there. */
    if (is_scoped && slot->key &&
        (supplier->kinship == KINSHIP_COLLECTION ||
         string_starts_with(string_of(slot->collection), string_of(parent->item))))
        return TENURE_OWNED;
    const Fill *echoed = echoed_fill(slot, source, answer, leaf);
    bool is_made =
        source->endpoint->surely_creates || answer->status == 201 ||
        (source->endpoint->effect == EFFECT_CHANGE &&
         (call_makes(source) || (is_scoped && endpoint_has_method(source->endpoint, "POST") &&
                                 !slot_names_kind(parent, source->endpoint))));
    bool is_kin = supplier->kinship >= KINSHIP_KIND || supplier->link.text;
    /* A name that it was sent as an example was free, or the API would not have said 201. */
    bool is_new = !echoed || echoed->tenure == TENURE_INVENTED ||
                  (!echoed->source && !echoed->slot->is_id && answer->status == 201);
    /* A list may hold older entries, and a user who is added to something was there before. */
    bool may_be_old = !echoed && (is_scoped ? slot_names_person(slot) : leaf->is_listed);
    return is_made && is_kin && leaf->is_own && is_new && !may_be_old ? TENURE_OWNED
                                                                      : TENURE_FOREIGN;
}

static bool has_value(const Fills *fills, const Value *value) {
    LIST_EACH (const Fill, fill, fills)
        if (string_equal(fill->value->text, value->text))
            return true;
    return false;
}

Fills locate_fills(Arena *arena, const Slot *slot, const Supplier *supplier, const Call *source,
                   const Answer *answer) {
    Arena *scratch = arena_create();
    bool is_part = slot->key && !slot->is_subject && *slot->path_noun;
    Walk walk =
        leaves_of(scratch, source, answer,
                  is_part && supplier->kinship >= KINSHIP_KIND ? slot->path_noun : slot->noun);
    if (source->endpoint->effect != EFFECT_READ)
        add_other_leaves(&walk, source, answer);
    /* An expression cannot name a step that has a hyphen. */
    else if (answer->of_earlier && !strchr(source->after.items[0]->endpoint->name, '-'))
        add_own_entry(&walk, source->after.items[0], answer->of_earlier, answer->body, "", 0);
    Leaf linked = {supplier->link, NULL, "", "", .is_own = supplier->link.kind == LOCATOR_HEADER};
    if (linked.is_own && (linked.value = answer_value(scratch, answer, linked.locator)))
        LIST_PUSH(scratch, &walk.leaves, linked);

    int *scores = ARENA_ARRAY(scratch, int, walk.leaves.count);
    for (size_t i = 0; i < walk.leaves.count; i++) {
        const Leaf *leaf = &walk.leaves.items[i];
        int fit = fit_of(&walk, slot, leaf, supplier->kinship > KINSHIP_MENTION);
        if (fit > 0)
            scores[i] =
                fit - leaf->cost - (suits_type(scratch, slot, leaf->value) ? 0 : MISFIT_COST);
        if (locator_equal(leaf->locator, supplier->link))
            scores[i] = 2 * FIT_NAME;
    }
    Fills fills = {0};
    while (fills.count < FILL_LIMIT && walk.leaves.count > 0) {
        size_t best = 0;
        for (size_t i = 1; i < walk.leaves.count; i++)
            best = scores[i] > scores[best] ? i : best;
        const Leaf *leaf = &walk.leaves.items[best];
        if (scores[best] <= FIT_ANY_KEY - MISFIT_COST)
            break;
        if (!has_value(&fills, leaf->value)) {
            Fill fill = {slot,
                         value_copy(arena, leaf->value),
                         source,
                         {leaf->locator.kind, text_copy(arena, leaf->locator.text),
                          text_copy(arena, leaf->locator.field),
                          text_copy(arena, leaf->locator.mark), leaf->locator.input},
                         tenure_of(slot, supplier, source, answer, leaf),
                         scores[best] + leaf->cost < FIT_SYNONYM || fills.count > 0};
            LIST_PUSH(arena, &fills, fill);
        }
        scores[best] = 0;
    }
    arena_destroy(scratch);
    return fills;
}

bool locate_echo(Arena *arena, const Slot *slot, const Call *source, const Answer *answer,
                 const char *complaint, Fill *fill) {
    Walk walk = leaves_of(arena, source, answer, source->endpoint->noun);
    const char *quoted = words_of(arena, string_of(complaint));
    bool is_sum = words_use(slot->words, "amount total price");
    const Leaf *best = NULL;
    int best_score = 0;
    LIST_EACH (const Leaf, leaf, &walk.leaves) {
        bool is_number = leaf->value->kind == VALUE_NUMBER && !words_use(leaf->words, ID_WORDS);
        int score = 2 * words_equal(leaf->words, slot->words);
        if (is_number && is_sum)
            score += (word_rank(string_of(leaf->words), "amount total balance due") != NOT_FOUND) +
                     2 * words_contain(quoted, words_of(arena, leaf->value->text));
        if (score > best_score && !leaf->is_listed && suits_type(arena, slot, leaf->value)) {
            best = leaf;
            best_score = score;
        }
    }
    if (best)
        *fill = (Fill){slot, best->value, source, best->locator, TENURE_FOREIGN};
    return best != NULL;
}

bool answers_disagree(Arena *arena, const Call *maker, const Answer *made, const Answer *read) {
    Walk before = leaves_of(arena, maker, made, maker->endpoint->noun);
    Walk after = leaves_of(arena, maker, read, maker->endpoint->noun);
    add_other_leaves(&before, maker, made);
    size_t same = 0, different = 0;
    LIST_EACH (const Leaf, old, &before.leaves) {
        bool tells = old->locator.kind == LOCATOR_SENT ? text_is_unguessable(old->value->text)
                                                       : text_equal(old->words, "id");
        LIST_EACH (const Leaf, new, &after.leaves) {
            if (!tells || !old->is_own || !new->is_own || new->is_listed || old->is_listed ||
                !words_equal(old->words, new->words))
                continue;
            bool is_same = string_equal_fold(old->value->text, new->value->text);
            same += is_same && old->locator.kind == LOCATOR_SENT;
            different += !is_same;
        }
    }
    return different > 0 && same == 0;
}
