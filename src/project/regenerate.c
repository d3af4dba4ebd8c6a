#include "project/regenerate.h"

typedef const Value *Merge(Arena *arena, const Value *old, const Value *fresh);

/* How one key is merged. A key without a rule keeps the user's value, if there is one. */
typedef struct {
    const char *key; /* "*" for any */
    Merge *merge;    /* either value may be NULL; a NULL result removes the key */
} KeyRule;

static const Value *take_fresh(Arena *arena, const Value *old, const Value *fresh) {
    (void)arena;
    (void)old;
    return fresh;
}

static const Value *keep_old(Arena *arena, const Value *old, const Value *fresh) {
    (void)arena;
    return old ? old : fresh;
}

static Merge *rule_for(const KeyRule *rules, String key) {
    for (; rules->key; rules++)
        if (string_is(key, rules->key) || text_equal(rules->key, "*"))
            return rules->merge;
    return keep_old;
}

static const Value *merge_keys(Arena *arena, const Value *old, const Value *fresh,
                               const KeyRule *rules) {
    if (!value_is(old, VALUE_OBJECT) || !fresh)
        return fresh ? fresh : old;
    Value *merged = value_object(arena);
    VALUE_EACH_MEMBER (member, old)
        value_add_member(
            arena, merged, member->key,
            rule_for(rules, member->key)(arena, member->value, value_lookup(fresh, member->key)));
    VALUE_EACH_MEMBER (member, fresh)
        if (!value_member(old, member->key))
            value_add_member(arena, merged, member->key,
                             rule_for(rules, member->key)(arena, NULL, member->value));
    return merged;
}

static const Value *add_missing(Arena *arena, const Value *old, const Value *fresh) {
    return merge_keys(arena, old, fresh, (KeyRule[]){{0}});
}

static const Value *find_named(const Value *list, const Value *entry) {
    VALUE_EACH_ITEM (other, list)
        if (value_equal(value_get(other, "name"), value_get(entry, "name")))
            return other;
    return NULL;
}

static const Value *merge_named(Arena *arena, const Value *old, const Value *fresh, Merge *merge) {
    if (!value_is(old, VALUE_ARRAY))
        return fresh ? fresh : old;
    Value *merged = value_array(arena);
    VALUE_EACH_ITEM (entry, old)
        value_push(arena, merged, merge(arena, entry, find_named(fresh, entry)));
    VALUE_EACH_ITEM (entry, fresh)
        if (!find_named(old, entry))
            value_push(arena, merged, entry);
    return merged;
}

/* A bound that the spec lacks may be one that the user knows of. */
static const Value *update_keys(Arena *arena, const Value *old, const Value *fresh) {
    Value *merged = value_is(old, VALUE_OBJECT) ? value_copy_shallow(arena, old) : NULL;
    if (!merged)
        return fresh;
    VALUE_EACH_MEMBER (member, fresh)
        value_set(arena, merged, member->key, member->value);
    return merged;
}

/* A type that says more than a spec's can, such as `money` or one of the domain's, is the user's.
 * So is an enum where the spec has none. */
static const Value *merge_type(Arena *arena, const Value *old, const Value *fresh) {
    static const char *const plain[] = {"string", "integer", "float", "boolean", "object"};
    String type = value_as_string(old);
    String stem = string_slice(type, 0, string_find_byte(type, '[', 0));
    bool is_the_specs =
        string_is(stem, "enum") && string_starts_with(value_as_string(fresh), STRING("enum["));
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        is_the_specs |= string_is(stem, plain[i]);
    return (is_the_specs ? take_fresh : keep_old)(arena, old, fresh);
}

/* A user may insist on an input that the spec lets pass, but not the other way round. */
static const Value *merge_optional(Arena *arena, const Value *old, const Value *fresh) {
    (void)arena;
    return value_is_true(old) ? fresh : old;
}

static const Value *merge_input(Arena *arena, const Value *old, const Value *fresh) {
    static const KeyRule rules[] = {
        {"type", merge_type}, {"optional", merge_optional}, {"constraints", update_keys}, {0}};
    return merge_keys(arena, old, fresh, rules);
}

static const Value *merge_inputs(Arena *arena, const Value *old, const Value *fresh) {
    return merge_named(arena, old, fresh, merge_input);
}

/* An output goes with its extract rule, and both stay as the user has them. */
static const Value *merge_outputs(Arena *arena, const Value *old, const Value *fresh) {
    return merge_named(arena, old, fresh, keep_old);
}

static const Value *merge_node(Arena *arena, const Value *old, const Value *fresh) {
    static const KeyRule rules[] = {
        {"oas", take_fresh}, {"inputs", merge_inputs}, {"outputs", merge_outputs}, {0}};
    return merge_keys(arena, old, fresh, rules);
}

static const Value *merge_nodes(Arena *arena, const Value *old, const Value *fresh) {
    return merge_keys(arena, old, fresh, (KeyRule[]){{"*", merge_node}, {0}});
}

const Value *regenerate_graph(Arena *arena, const Value *old, const Value *fresh) {
    return merge_keys(arena, old, fresh, (KeyRule[]){{"nodes", merge_nodes}, {0}});
}

/* Names differ in case without being two headers. The type must be that of the new body. */
static const Value *merge_headers(Arena *arena, const Value *old, const Value *fresh) {
    if (!value_is(old, VALUE_OBJECT))
        return fresh;
    Value *merged = value_copy_shallow(arena, old);
    VALUE_EACH_MEMBER (header, fresh) {
        String name = header->key;
        VALUE_EACH_MEMBER (own, old)
            name = string_equal_fold(own->key, header->key) ? own->key : name;
        if (!value_member(old, name) || string_is_fold(name, "Content-Type"))
            value_set(arena, merged, name, header->value);
    }
    return merged;
}

static const Value *merge_request(Arena *arena, const Value *old, const Value *fresh) {
    return merge_keys(arena, old, fresh,
                      (KeyRule[]){{"headers", merge_headers}, {"*", take_fresh}, {0}});
}

static const Value *merge_response(Arena *arena, const Value *old, const Value *fresh) {
    return merge_keys(arena, old, fresh, (KeyRule[]){{"extract", add_missing}, {0}});
}

const Value *regenerate_template(Arena *arena, const Value *old, const Value *fresh) {
    static const KeyRule rules[] = {{"request", merge_request}, {"response", merge_response}, {0}};
    return merge_keys(arena, old, fresh, rules);
}
