/* json_path_get.c: follows a compiled path through a value. */
#include "base/utf8.h"
#include "data/json_path_tree.h"
#include "data/number.h"

static const Value *follow(Arena *arena, const PathPart *part, const PathPart *end,
                           const Value *value);

static const Value *follow_all(Arena *arena, const PathParts *parts, const Value *value) {
    return parts->count ? follow(arena, parts->items, parts->items + parts->count, value) : value;
}

/* `*` is any run, `?` one character, and `\` quotes. Unlike a glob, `[` is plain. */
static bool wildcard_matches(String pattern, String text) {
    size_t at = 0, position = 0, after_star = NOT_FOUND, star_position = 0;
    while (position < text.length) {
        bool more = at < pattern.length;
        size_t literal = at + (at + 1 < pattern.length && pattern.bytes[at] == '\\');
        if (more && pattern.bytes[at] == '*') {
            after_star = ++at;
            star_position = position;
        } else if (more && pattern.bytes[at] == '?') {
            at++;
            utf8_next(text, &position);
        } else if (more && pattern.bytes[literal] == text.bytes[position]) {
            at = literal + 1;
            position++;
        } else if (after_star != NOT_FOUND) {
            at = after_star;
            utf8_next(text, &star_position);
            position = star_position;
        } else {
            return false;
        }
    }
    while (at < pattern.length && pattern.bytes[at] == '*')
        at++;
    return at == pattern.length;
}

/* Whether the value reads as `truth` for ~true and ~false. Some values read as neither. */
static bool reads_as(const Value *value, bool truth) {
    if (value_is_unset(value))
        return !truth;
    if (value->kind == VALUE_BOOLEAN)
        return value->boolean == truth;
    if (value->kind == VALUE_NUMBER)
        return (number_compare(value->text, STRING("0")) != 0) == truth;
    String text = value_as_string(value);
    return string_is_fold(text, truth ? "true" : "false") ||
           string_is_fold(text, truth ? "t" : "f") || string_is(text, truth ? "1" : "0");
}

static const Value *apply_tilde(QueryTilde tilde, const Value *value) {
    switch (tilde) {
    case TILDE_NULL:
        return value_boolean(value_is_unset(value));
    case TILDE_TRUE:
    case TILDE_FALSE:
        return value_boolean(reads_as(value, tilde == TILDE_TRUE));
    case TILDE_ANY:
        return value_boolean(value != NULL);
    case TILDE_NONE:
        break;
    }
    return value;
}

/* False if the right side cannot be read as the value's type. */
static bool order_against(const PathQuery *query, const Value *value, int *order) {
    bool right_is_true = string_is(query->right, "true");
    if (value->kind == VALUE_STRING)
        *order = string_compare(value->text, query->right);
    else if (value->kind == VALUE_NUMBER && query->right_is_number)
        *order = number_compare(value->text, query->right);
    else if (value->kind == VALUE_BOOLEAN && (right_is_true || string_is(query->right, "false")))
        *order = (int)value->boolean - (int)right_is_true;
    else
        return false;
    return true;
}

static bool query_matches(Arena *arena, const PathQuery *query, const Value *element) {
    const Value *value = apply_tilde(query->tilde, follow_all(arena, &query->left, element));
    if (!value)
        return false;
    int order = 0;
    bool ordered = order_against(query, value, &order);
    switch (query->comparison) {
    case QUERY_EXISTS:
        return true;
    case QUERY_EQUAL:
        return ordered && order == 0;
    case QUERY_NOT_EQUAL:
        return ordered ? order != 0 : value->kind == VALUE_NUMBER || value->kind == VALUE_BOOLEAN;
    case QUERY_LESS:
        return ordered && order < 0;
    case QUERY_LESS_OR_EQUAL:
        return ordered && order <= 0;
    case QUERY_GREATER:
        return ordered && order > 0;
    case QUERY_GREATER_OR_EQUAL:
        return ordered && order >= 0;
    case QUERY_LIKE:
    case QUERY_NOT_LIKE:
        return value->kind == VALUE_STRING &&
               wildcard_matches(query->right, value->text) == (query->comparison == QUERY_LIKE);
    }
    return false;
}

static const Value *first_match(Arena *arena, const PathQuery *query, const Value *array) {
    VALUE_EACH_ITEM (element, array)
        if (query_matches(arena, query, element))
            return element;
    return NULL;
}

/* Follows the parts after `part`, up to `end`, from each element that `part` lets through. */
static const Value *follow_each(Arena *arena, const PathPart *part, const PathPart *end,
                                const Value *array) {
    if (array->kind != VALUE_ARRAY)
        return NULL;
    Value *results = value_array(arena);
    VALUE_EACH_ITEM (element, array) {
        if (part->query && !query_matches(arena, part->query, element))
            continue;
        const Value *result = follow(arena, part + 1, end, element);
        if (result)
            value_push(arena, results, result);
    }
    return results;
}

static const Value *follow_wildcard(Arena *arena, const PathPart *part, const PathPart *end,
                                    const Value *object) {
    VALUE_EACH_MEMBER (member, object) {
        if (!wildcard_matches(part->key, member->key))
            continue;
        const Value *result = follow(arena, part + 1, end, member->value);
        if (result)
            return result;
    }
    return NULL;
}

static void dig(Arena *arena, const PathParts *parts, const Value *value, Value *found) {
    const Value *result = follow_all(arena, parts, value);
    if (result)
        value_push(arena, found, result);
    VALUE_EACH_ITEM (element, value)
        dig(arena, parts, element, found);
    VALUE_EACH_MEMBER (member, value)
        dig(arena, parts, member->value, found);
}

static const Value *gather(Arena *arena, const PathPart *part, const Value *value) {
    Value *gathered = part->kind == PART_OBJECT ? value_object(arena) : value_array(arena);
    LIST_EACH (const PathSelector, selector, &part->selectors) {
        if (part->kind == PART_DIG) {
            dig(arena, &selector->parts, value, gathered);
            continue;
        }
        const Value *result = follow_all(arena, &selector->parts, value);
        if (result && part->kind == PART_OBJECT)
            value_add_member(arena, gathered, selector->name, result);
        else if (result)
            value_push(arena, gathered, result);
    }
    return gathered;
}

static const PathPart *next_pipe(const PathPart *part, const PathPart *end) {
    for (part++; part < end && !part->piped;)
        part++;
    return part;
}

static const Value *follow(Arena *arena, const PathPart *part, const PathPart *end,
                           const Value *value) {
    for (const PathPart *next; value && part < end; part = next) {
        next = part + 1;
        switch (part->kind) {
        case PART_KEY:
            value = value->kind == VALUE_ARRAY ? value_at(value, part->index)
                                               : value_lookup(value, part->key);
            break;
        case PART_WILDCARD:
            next = next_pipe(part, end);
            value = follow_wildcard(arena, part, next, value);
            break;
        case PART_HASH:
            if (value->kind != VALUE_ARRAY) {
                value = value_lookup(value, part->key);
                break;
            }
            next = next_pipe(part, end);
            value = next == part + 1 ? value_unsigned(arena, value->count)
                                     : follow_each(arena, part, next, value);
            break;
        case PART_FIRST_MATCH:
            value = first_match(arena, part->query, value);
            break;
        case PART_ALL_MATCHES:
            next = next_pipe(part, end);
            value = follow_each(arena, part, next, value);
            break;
        case PART_MODIFIER:
            value = part->modifier(arena, value, part->argument);
            break;
        case PART_DIG:
        case PART_ARRAY:
        case PART_OBJECT:
            value = gather(arena, part, value);
            break;
        case PART_LITERAL:
            value = part->argument;
            break;
        }
    }
    return value;
}

const Value *json_path_get(Arena *arena, const JsonPath *path, const Value *root) {
    return follow_all(arena, &path->parts, root);
}
