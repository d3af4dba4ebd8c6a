#include "infer/reach/complaint.h"

#include "base/excerpt.h"
#include "ledger/guessable.h"
#include "names/lexicon.h"
#include "names/words.h"

enum { LONGEST_COMPLAINT = 2000, NESTING = 8, NAME_LIMIT = 12 };

static void add_place(Buffer *out, const Value *value) {
    if (value_is(value, VALUE_STRING) && !string_is(value->text, "body")) {
        buffer_add_text(out, out->length > 0 ? "." : "");
        buffer_add(out, value->text);
    }
    for (size_t i = 0; i < value_count(value); i++)
        if (value_is(value_child(value, i), VALUE_STRING))
            add_place(out, value_child(value, i));
}

static bool tells_place(const char *words, const Value *value, bool is_top) {
    if (!words_use(words_last(words), PLACE_WORDS))
        return false;
    return is_top ? words_use(words, TOP_PLACE_WORDS) && value->kind == VALUE_STRING
                  : value->kind != VALUE_OBJECT || text_equal(words, "source");
}

static bool has_message(Arena *arena, const Value *object) {
    VALUE_EACH_MEMBER (member, object)
        if (member->value->kind == VALUE_STRING &&
            words_use(words_of(arena, member->key), MESSAGE_WORDS " " ERROR_KIND_WORDS))
            return true;
    return false;
}

static bool is_sentence(const Value *value) {
    return string_contains(value_as_string(value), STRING(" "));
}

static bool has_sentence(const Value *value, size_t level) {
    for (size_t i = 0; level < NESTING && i < value_count(value); i++)
        if (has_sentence(value_child(value, i), level + 1))
            return true;
    return is_sentence(value);
}

/* Beside its sentences an error has members such as "kind": "Failure", which are no complaint about
 * a field of that name. */
static bool is_mere_label(Arena *arena, const char *words, const Value *value) {
    return value->kind == VALUE_STRING && !is_sentence(value) &&
           !words_use(words, PLACE_WORDS " " COMPLAINT_WORDS " " ALLOWED_WORDS) &&
           *words_without(arena, words_of(arena, value->text), COMPLAINT_WORDS);
}

static void add_lines(Buffer *out, const Value *value, const char *place, size_t level,
                      bool has_labels) {
    Arena *arena = out->arena;
    if (level > NESTING || out->length > LONGEST_COMPLAINT)
        return;
    if (value_as_string(value).length > 0) {
        buffer_format(out, "%s%s", place, *place ? ": " : "");
        buffer_add(out, value->text);
        buffer_add_byte(out, '\n');
    }
    VALUE_EACH_ITEM (item, value)
        add_lines(out, item, place, level + 1, has_labels);
    bool is_error = has_message(arena, value);
    Buffer own = {.arena = arena};
    VALUE_EACH_MEMBER (member, is_error ? value : NULL)
        if (tells_place(words_of(arena, member->key), member->value, level == 0))
            add_place(&own, member->value);
    place = own.length > 0 ? buffer_text(&own) : place;
    VALUE_EACH_MEMBER (member, value) {
        const char *words = words_of(arena, member->key);
        bool is_text = member->value->kind == VALUE_STRING;
        if (is_error &&
            (tells_place(words, member->value, level == 0) || words_use(words, NOISE_WORDS) ||
             (is_text && words_use(words, ECHO_WORDS))))
            continue;
        /* Many APIs list their complaints by field. */
        bool is_frame = words_use(words, MESSAGE_WORDS " " ERROR_LIST_WORDS) ||
                        (is_error && is_text && words_use(words, ERROR_KIND_WORDS " name"));
        if (!is_frame && has_labels && is_mere_label(arena, words, member->value))
            continue;
        add_lines(out, member->value,
                  is_frame ? place
                           : text_format(arena, "%s%s%s", place, *place ? "." : "",
                                         string_to_text(arena, member->key)),
                  level + 1, has_labels);
    }
}

static String without_tags(Arena *arena, String page) {
    Buffer out = {.arena = arena};
    for (String text, tag; string_cut(page, '<', &text, &page);) {
        buffer_add(&out, string_trim(text));
        buffer_add_text(&out, string_trim(text).length > 0 ? "\n" : "");
        if (!string_cut(page, '>', &tag, &page))
            break;
        if (string_starts_with(tag, STRING("style")) || string_starts_with(tag, STRING("script")))
            page = string_slice(page, string_find(page, STRING("</s"), 0), NOT_FOUND);
    }
    return buffer_string(&out);
}

const char *complaint_of(Arena *arena, const Value *json, String body) {
    Buffer out = {.arena = arena};
    add_lines(&out, json, "", 0, has_sentence(json, 0));
    body = string_trim(string_slice(body, 0, 4 * (size_t)LONGEST_COMPLAINT));
    String text = json                                    ? buffer_string(&out)
                  : string_starts_with(body, STRING("<")) ? without_tags(arena, body)
                                                          : body;
    return string_to_text(arena, string_trim(excerpt_of(text, LONGEST_COMPLAINT)));
}

bool complaint_asks_for_more(const char *words) {
    return words_say(words, MISSING_PHRASES);
}

static size_t name_length(String text) {
    size_t length = 0;
    while (length < text.length &&
           (ascii_is_letter(text.bytes[length]) || text.bytes[length] == '_' ||
            (length > 0 && ascii_is_digit(text.bytes[length]))))
        length++;
    return length;
}

/* A quoted name; else the place that the line starts with; else its first uncommon word. */
static String missing_name(Arena *arena, String line, bool only_plain) {
    String first = {0};
    for (size_t at = 0; at < line.length; at++) {
        String name = string_slice(line, at, at + name_length(string_slice(line, at, NOT_FOUND)));
        if (name.length == 0)
            continue;
        const char *end = name.bytes + name.length;
        /* The run's own name for the thing only says which request is meant. */
        if (string_starts_with(name, STRING(FRESH_PREFIX))) {
            at += name.length;
            continue;
        }
        if (at > 0 && at + name.length < line.length && strchr("'\"`[", name.bytes[-1]) &&
            (*end == name.bytes[-1] || *end == ']'))
            return name;
        bool is_place = at == 0 && name.length < line.length && *end == ':';
        if (first.length == 0 && (is_place || !only_plain) &&
            *words_without(arena, words_of(arena, name), is_place ? "error" : COMPLAINT_WORDS))
            first = name;
        at += name.length;
    }
    return first;
}

StringList complaint_missing_names(Arena *arena, const char *complaint, bool only_plain) {
    StringList names = {0};
    for (String rest = string_of(complaint), line; string_next_piece(&rest, '\n', &line);) {
        String name = complaint_asks_for_more(words_of(arena, line))
                          ? missing_name(arena, line, only_plain)
                          : (String){0};
        if (name.length > 0 && names.count < NAME_LIMIT)
            LIST_PUSH(arena, &names, name);
    }
    return names;
}

static bool says(Arena *arena, const Answer *refusal, const char *phrases) {
    return words_say(words_of(arena, string_of(refusal->complaint)), phrases);
}

bool refusal_is_unimplemented(Arena *arena, const Answer *refusal) {
    return refusal->status == 501 || (refusal->status >= 400 && refusal->status != 401 &&
                                      says(arena, refusal, UNIMPLEMENTED_PHRASES));
}

bool refusal_is_clash(Arena *arena, const Answer *refusal) {
    return refusal->status >= 400 && says(arena, refusal, CLASH_PHRASES);
}

bool refusal_is_absence(Arena *arena, const Answer *refusal) {
    return refusal->status == 404 || says(arena, refusal, ABSENCE_PHRASES);
}

bool refusal_asks_to_wait(Arena *arena, const Answer *refusal) {
    return refusal->status == 425 || refusal->retry_after > 0 ||
           says(arena, refusal, NOT_READY_PHRASES);
}
