/* The parts of a call that every kind of recording writes alike. */
#include "base/encoding.h"
#include "base/map.h"
#include "data/json.h"
#include "infer/given/readers.h"
#include "model/query.h"

static const Value *read_pairs(Arena *arena, String text) {
    Value *pairs = value_object(arena);
    Map seen = {0};
    QueryPairs sent = query_pairs(arena, text);
    LIST_EACH (const QueryPair, pair, &sent)
        if (pair->name.length > 0 && map_put(arena, &seen, pair->name, pairs))
            value_add_member(arena, pairs, pair->name, value_string(arena, pair->value));
    return pairs;
}

void recorded_set_url(Arena *arena, String url, RecordedCall *call) {
    String path, query = {0};
    url = string_slice(url, 0, string_find_byte(url, '#', 0));
    bool has_query = string_cut(url, '?', &path, &query);
    size_t scheme = string_find(path, STRING("://"), 0);
    size_t start = string_find_byte(path, '/', scheme == NOT_FOUND ? 0 : scheme + 3);
    call->origin = string_slice(path, 0, start);
    call->query = has_query ? read_pairs(arena, query) : NULL;
    path = string_slice(path, start, NOT_FOUND);
    for (String segment; path.length > 0 && string_next_piece(&path, '/', &segment);)
        if (segment.length > 0 || (!path.bytes && call->segments.count > 0))
            LIST_PUSH(arena, &call->segments,
                      string_to_text(arena, percent_decode(arena, segment, false)));
}

void recorded_set_body(Arena *arena, String type, String text, RecordedCall *call) {
    if (string_trim(text).length == 0)
        return;
    const Value *json = json_parse(arena, text, NULL);
    bool is_json = value_is(json, VALUE_OBJECT) || value_is(json, VALUE_ARRAY);
    call->body = is_json ? json : media_type_is_form(type) ? read_pairs(arena, text) : NULL;
    call->media = is_json && !media_type_is_json(type) ? "application/json"
                  : type.length > 0 ? string_lower(arena, media_type_essence(type)).bytes
                                    : "text/plain";
}

const char *recorded_method(Arena *arena, String written) {
    return http_is_token(written) ? string_upper(arena, written).bytes : NULL;
}
