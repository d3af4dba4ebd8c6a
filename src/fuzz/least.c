#include "fuzz/least.h"

#include "base/encoding.h"
#include "data/json.h"
#include "data/json_patch.h"
#include "model/curl_line.h"
#include "rpc/envelope.h"

#define PARTS_TRIED 12

static bool try_with(Narrowing *narrowing, const Patch *patches, size_t count) {
    Case longer = narrowing->fuzz_case;
    longer.patches = patches_copy(narrowing->arena, &longer.patches);
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(narrowing->arena, &longer.patches, patches[i]);
    bool is_same = narrowing->try_case(narrowing->state, &longer) == TRY_SAME;
    if (is_same)
        narrowing->fuzz_case = longer;
    return is_same;
}

/* curl sends these unasked, and needs a flag for each to send ours. */
static void try_as_curl(Narrowing *narrowing, const Request *request) {
    static const char *const defaults[][2] = {{"Accept", CURL_ACCEPT},
                                              {"Accept-Encoding", CURL_ACCEPT_ENCODING},
                                              {"User-Agent", CURL_USER_AGENT}};
    Patch patches[COUNT_OF(defaults)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        if (i == 0 || !headers_find(&request->headers, string_of(defaults[i][0])))
            patches[count++] = (Patch){.where = PATCH_HEADER,
                                       .path = string_of(defaults[i][0]),
                                       .op = PATCH_SET,
                                       .value = value_text(narrowing->arena, defaults[i][1])};
    try_with(narrowing, patches, count);
}

static bool is_edited(const Case *fuzz_case, PatchPlace where, String path) {
    LIST_EACH (const Patch, patch, &fuzz_case->patches)
        if (patch->where == where && string_starts_with(patch->path, path))
            return true;
    return fuzz_case->input && string_is(path, fuzz_case->input);
}

static void add_removal(const Narrowing *narrowing, Patches *removals, PatchPlace where,
                        String path) {
    if (removals->count < PARTS_TRIED && !is_edited(&narrowing->fuzz_case, where, path))
        LIST_PUSH(narrowing->arena, removals,
                  (Patch){.where = where, .path = path, .op = PATCH_REMOVE});
}

/* A body with line ends takes a printf and a pipe. */
static void try_on_one_line(Narrowing *narrowing, const Value *body, size_t own_edits) {
    Arena *arena = narrowing->arena;
    const Patches *patches = &narrowing->fuzz_case.patches;
    Value *rest = value_copy_shallow(arena, body);
    for (size_t i = own_edits; i < patches->count; i++)
        if (patches->items[i].where == PATCH_BODY)
            value_set(arena, rest, json_patch_path_keys(arena, patches->items[i].path).items[0],
                      NULL);
    try_with(narrowing,
             &(Patch){.where = PATCH_RAW,
                      .op = PATCH_SET,
                      .value = value_string(arena, json_encode(arena, rest))},
             1);
}

void least_request_find(Narrowing *narrowing, const Request *request) {
    Arena *arena = narrowing->arena;
    Patches removals = {0};
    const Value *body = json_parse(arena, string_copy(arena, request->body), NULL);
    /* Without one of its members, an envelope is no call at all. */
    const Value *reducible = envelope_is_kept(arena, request->body, STRING("{}")) ? body : NULL;
    VALUE_EACH_MEMBER (member, reducible)
        add_removal(narrowing, &removals, PATCH_BODY,
                    patch_path_append(arena, STRING(""), member->key));
    size_t own_edits = narrowing->fuzz_case.patches.count;
    bool has_line_ends =
        value_is(body, VALUE_OBJECT) && string_contains(request->body, STRING("\n"));
    String path, query, name, value;
    if (string_cut(string_copy(arena, request->target), '?', &path, &query))
        for (String pair; string_next_piece(&query, '&', &pair);)
            if (string_cut(pair, '=', &name, &value))
                add_removal(narrowing, &removals, PATCH_QUERY, percent_decode(arena, name, true));
    try_as_curl(narrowing, request);
    if (removals.count < 2 || !try_with(narrowing, removals.items, removals.count))
        LIST_EACH (const Patch, removal, &removals)
            try_with(narrowing, removal, 1);
    if (has_line_ends)
        try_on_one_line(narrowing, body, own_edits);
}
