#include "model/query.h"

#include "base/encoding.h"

QueryPairs query_pairs(Arena *arena, String query) {
    QueryPairs pairs = {0};
    for (String rest = query, pair, name, value;
         query.length > 0 && string_next_piece(&rest, '&', &pair);) {
        string_cut(pair, '=', &name, &value);
        LIST_PUSH(arena, &pairs,
                  (QueryPair){.name = percent_decode(arena, name, true),
                              .value = percent_decode(arena, value, true),
                              .written = pair});
    }
    return pairs;
}

bool query_has(Arena *arena, String query, String name) {
    QueryPairs pairs = query_pairs(arena, query);
    LIST_EACH (const QueryPair, pair, &pairs)
        if (string_equal(pair->name, name))
            return true;
    return false;
}

String query_without(Arena *arena, String query, String name) {
    QueryPairs pairs = query_pairs(arena, query);
    Buffer kept = {.arena = arena};
    size_t count = 0;
    LIST_EACH (const QueryPair, pair, &pairs) {
        if (string_equal(pair->name, name))
            continue;
        buffer_add_repeated(&kept, '&', count++ > 0);
        buffer_add(&kept, pair->written);
    }
    return buffer_string(&kept);
}
