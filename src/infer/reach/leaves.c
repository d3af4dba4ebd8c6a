#include "infer/reach/leaves.h"

#include "data/json_path.h"
#include "ledger/resources.h"
#include "names/lexicon.h"
#include "names/words.h"
#include "rpc/envelope.h"

enum {
    LEAF_LIMIT = 2000,
    NESTING = 5,
    ELEMENTS = 3,
    LATER_ELEMENT_COST = 12,
    OUTER_COST = 5,
    LONGEST_ID = 200,
    MAP_KEY_COST = 25
};

static bool has_own_id(Arena *arena, const Value *object) {
    VALUE_EACH_MEMBER (member, object)
        if (word_is_one_of(string_of(words_of(arena, member->key)), ID_WORDS))
            return true;
    return false;
}

static bool wraps(const Walk *walk, const char *words, bool parent_has_id) {
    return words_equal(words, walk->noun) ||
           words_equal(words_without(walk->arena, words, ENVELOPE_WORDS), walk->noun) ||
           (!parent_has_id && (words_end_with(words, walk->source->noun) ||
                               !*words_without(walk->arena, words, ENVELOPE_WORDS)));
}

/* In {"id": 1, "result": {"id": 6, "title": MARK}} the outer ID may be only the call's. But the
 * inner one may as well be a revision's, so it is no candidate unless a read can tell, or the
 * protocol does. */
static bool wraps_marked_thing(const Walk *walk, const Value *object) {
    if (!walk->source->reader && !envelope_of_entry(walk->source->declared->entry))
        return false;
    VALUE_EACH_MEMBER (member, object)
        if (value_shows_mark(member->value, walk->marks, 1) &&
            has_own_id(walk->arena, member->value) &&
            wraps(walk, words_of(walk->arena, member->key), false))
            return true;
    return false;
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
        element.locator.text =
            json_path_extend(arena, at.locator.text, string_format(arena, "%zu", i));
        element.value = value_at(at.value, i);
        element.is_listed = true;
        element.cost += (int)i * LATER_ELEMENT_COST;
        collect(walk, element, level + 1);
    }
    bool has_id = has_own_id(arena, at.value);
    bool is_envelope = has_id && wraps_marked_thing(walk, at.value);
    VALUE_EACH_MEMBER (member, at.value) {
        Leaf child = at;
        child.locator.text = json_path_extend(arena, at.locator.text, member->key);
        child.value = member->value;
        child.words = words_of(arena, member->key);
        child.holder = at.words;
        child.cost++;
        child.is_outer = is_envelope && value_count(member->value) == 0;
        child.is_inner |= is_envelope && !child.is_outer && !wraps(walk, child.words, true);
        child.cost += child.is_outer ? OUTER_COST : 0;
        if (value_count(member->value) > 0)
            child.is_own = at.is_own && wraps(walk, child.words, has_id && !is_envelope);
        collect(walk, child, level + 1);
    }
}

/* A listing may be a map from names to things, at the top or in an envelope. */
static void add_map_keys(Walk *walk, const Value *value, const char *path) {
    Arena *arena = walk->arena;
    bool is_map = value_is(value, VALUE_OBJECT) && value->count > 1;
    VALUE_EACH_MEMBER (member, value) {
        is_map &= member->value->kind == value_child(value, 0)->kind &&
                  member->value->kind != VALUE_ARRAY;
        if (!*path && wraps(walk, words_of(arena, member->key), false))
            add_map_keys(walk, member->value, json_path_extend(arena, path, member->key));
    }
    for (size_t i = 0; is_map && i < value->count && i < ELEMENTS; i++)
        LIST_PUSH(arena, &walk->leaves,
                  (Leaf){.locator = {.kind = LOCATOR_BODY,
                                     .text = text_format(arena, "%s%s@keys.%zu", path,
                                                         *path ? "." : "", i)},
                         .value = value_string(arena, value_members(value)[i].key),
                         .words = "",
                         .holder = "",
                         .is_own = true,
                         .is_listed = true,
                         .cost = MAP_KEY_COST + (int)i});
}

Walk leaves_of(Arena *arena, const Call *source, const Answer *answer, const char *noun) {
    Walk walk = {
        .arena = arena, .source = source->operation, .noun = noun, .marks = &answer->marks};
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
        const RequestField *field = fill->field;
        bool ends_path = field->key && text_equal(field->item, source->operation->shape);
        Leaf sent = {{LOCATOR_SENT, field->input},
                     NULL,
                     field->words,
                     "",
                     .is_own = field->key ? ends_path : field->depth <= 1,
                     .cost = 3};
        if (ends_path && field->is_subject && !words_use(field->words, ID_WORDS " " KEY_WORDS))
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
            if (fill->ownership != OWNERSHIP_FRESH || !is_field_name(member->key) ||
                !value_equal(member->value, value_get(made->inputs, fill->field->input)))
                continue;
            locator->mark = string_to_text(arena, member->key);
            locator->input = fill->field->input;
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
        add_own_entry(walk, maker, made, member->value, json_path_extend(arena, path, member->key),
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

void leaves_add_indirect(Walk *walk, const Call *source, const Answer *answer) {
    const Call *maker = answer->of_earlier ? source->after.items[0] : NULL;
    /* A plan's filter has to name the maker's step, and an expression cannot hold a hyphen. */
    bool can_select = maker && !strchr(maker->operation->name, '-');
    if (source->operation->effect != EFFECT_READ)
        add_other_leaves(walk, source, answer);
    else if (can_select)
        add_own_entry(walk, maker, answer->of_earlier, answer->body, "", 0);
    if (source->operation->effect == EFFECT_READ && source->operation->has_items &&
        !call_is_scoped(source, NULL))
        add_map_keys(walk, answer->body, "");
}

bool body_has_rows(const Value *body) {
    for (size_t i = 0; i < value_count(body); i++) {
        const Value *child = value_child(body, i);
        if (body->kind == VALUE_ARRAY || body_has_rows(child) || value_get(child, "id"))
            return true;
    }
    return false;
}
