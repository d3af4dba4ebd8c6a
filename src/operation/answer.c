#include "operation/answer.h"

#include "base/encoding.h"
#include "data/json_path.h"
#include "names/lexicon.h"
#include "names/meaning.h"
#include "names/words.h"

static const Value *last_segment(Arena *arena, String url) {
    url = string_slice(url, 0, string_find_byte(url, '?', 0));
    url.length -= string_ends_with(url, STRING("/"));
    size_t slash = string_find_last_byte(url, '/');
    String segment = string_slice(url, slash == NOT_FOUND ? 0 : slash + 1, NOT_FOUND);
    return value_string(arena, percent_decode(arena, segment, false));
}

/* The field of a LOCATOR_ENTRY in `list`, given the maker's inputs; or NULL. */
static const Value *entry_value(const Value *list, const Value *inputs, Locator locator) {
    const Value *sent = value_get(inputs, locator.input);
    VALUE_EACH_ITEM (entry, list)
        if (sent && value_equal(value_get(entry, locator.mark), sent))
            return value_get(entry, locator.field);
    return NULL;
}

static bool has_state(Arena *arena, const Value *object, const char *states) {
    VALUE_EACH_MEMBER (member, object)
        if (value_is(member->value, VALUE_STRING) &&
            words_mean_state(words_of(arena, member->key)) &&
            words_use(words_of(arena, member->value->text), states))
            return true;
    return false;
}

static bool is_in_state(Arena *arena, const Value *body, const char *states) {
    bool is_in = has_state(arena, body, states);
    VALUE_EACH_MEMBER (member, body)
        is_in = is_in || has_state(arena, member->value, states);
    return is_in;
}

bool answer_is_pending(Arena *arena, const Value *body) {
    return is_in_state(arena, body, PENDING_WORDS);
}

bool answer_has_failed(Arena *arena, const Value *body) {
    return is_in_state(arena, body, FAILED_WORDS);
}

const Value *answer_part(Arena *arena, const Value *body, const char *path) {
    const JsonPath *compiled = body ? json_path_compile(arena, string_of(path), JSON_PATH_REWRITTEN,
                                                        NO_LOCATION, &(Error){.arena = arena})
                                    : NULL;
    return compiled ? json_path_get(arena, compiled, body) : NULL;
}

StringList strings_copy(Arena *arena, const StringList *strings) {
    StringList copy = {0};
    LIST_EACH (const String, string, strings)
        LIST_PUSH(arena, &copy, string_copy(arena, *string));
    return copy;
}

Answer answer_copy(Arena *arena, const Answer *answer) {
    Answer copy = *answer;
    copy.inputs = value_copy(arena, answer->inputs);
    copy.body = value_copy(arena, answer->body);
    copy.marks = strings_copy(arena, &answer->marks);
    copy.headers = (Headers){0};
    LIST_EACH (const Header, header, &answer->headers)
        LIST_PUSH(arena, &copy.headers,
                  (Header){string_copy(arena, header->name), string_copy(arena, header->value)});
    return copy;
}

const Value *answer_value(Arena *arena, const Answer *answer, Locator locator) {
    const Value *value = NULL;
    if (locator.kind == LOCATOR_SENT) {
        value = value_get(answer->inputs, locator.text);
    } else if (locator.kind == LOCATOR_BODY || locator.kind == LOCATOR_ENTRY) {
        value = answer_part(arena, answer->body, locator.text);
        if (locator.kind == LOCATOR_ENTRY)
            value = entry_value(value, answer->of_earlier->inputs, locator);
    } else {
        const Header *header = headers_find(&answer->headers, string_of(locator.text));
        if (header)
            value = locator.kind == LOCATOR_HEADER ? value_string(arena, header->value)
                                                   : last_segment(arena, header->value);
    }
    return value_is(value, VALUE_NUMBER) || value_as_string(value).length > 0 ? value : NULL;
}
