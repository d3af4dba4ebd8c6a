#include "operation/answer.h"

#include "base/encoding.h"
#include "data/json_path.h"

static const Value *last_segment(Arena *arena, String url) {
    url = string_slice(url, 0, string_find_byte(url, '?', 0));
    url.length -= string_ends_with(url, STRING("/"));
    size_t slash = string_find_last_byte(url, '/');
    String segment = string_slice(url, slash == NOT_FOUND ? 0 : slash + 1, NOT_FOUND);
    return value_string(arena, percent_decode(arena, segment, false));
}

const Value *entry_value(const Value *list, const Value *inputs, Locator locator) {
    const Value *sent = value_get(inputs, locator.input);
    VALUE_EACH_ITEM (entry, list)
        if (sent && value_equal(value_get(entry, locator.mark), sent))
            return value_get(entry, locator.field);
    return NULL;
}

const Value *answer_value(Arena *arena, const Answer *answer, Locator locator) {
    const Value *value = NULL;
    if (locator.kind == LOCATOR_SENT) {
        value = value_get(answer->inputs, locator.text);
    } else if (locator.kind == LOCATOR_BODY || locator.kind == LOCATOR_ENTRY) {
        const JsonPath *path =
            json_path_compile(arena, string_of(locator.text), JSON_PATH_REWRITTEN, NO_LOCATION,
                              &(Error){.arena = arena});
        value = path && answer->body ? json_path_get(arena, path, answer->body) : NULL;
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
