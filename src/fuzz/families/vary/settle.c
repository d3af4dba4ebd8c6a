#include "fuzz/families/vary/settle.h"

#include "openapi/check.h"
#include "rpc/envelope.h"

/* A server may close the connection on a large body without reading it, which is no crash. */
enum { GROWTH_LIMIT = 96 * 1024 };

CaseRank rank_after(CaseRank rank, unsigned steps) {
    return rank + steps < RANK_LAST ? (CaseRank)(rank + steps) : RANK_LAST;
}

static bool is_same_request(const Request *a, const Request *b) {
    if (!string_equal(a->target, b->target) || !string_equal(a->body, b->body) ||
        a->headers.count != b->headers.count)
        return false;
    for (size_t i = 0; i < a->headers.count; i++)
        if (!string_equal(a->headers.items[i].value, b->headers.items[i].value))
            return false;
    return true;
}

static bool has_new_violation(const Validation *check, const Validation *happy) {
    LIST_EACH (const Violation, violation, &check->violations) {
        bool is_old = false;
        LIST_EACH (const Violation, old, &happy->violations)
            is_old |= text_equal(old->path, violation->path) &&
                      text_equal(old->message, violation->message);
        if (!is_old)
            return true;
    }
    return false;
}

static CaseMode mode_of(Arena *arena, const Survey *survey, const Request *request,
                        CaseMode hoped) {
    const OpenApiOperation *operation = survey->basis->declared;
    if (!operation)
        return MODE_EDGE;
    Validation check = openapi_check_case(arena, operation, request);
    if (has_new_violation(&check, &survey->happy_check))
        return MODE_NEGATIVE;
    /* Where the API took what the spec forbids, the spec is no authority on what it must take. */
    bool is_vouched_for = !check.skip_reason && survey->happy_check.violations.count == 0 &&
                          !openapi_request_changes_route(arena, operation, request);
    return hoped == MODE_POSITIVE && is_vouched_for ? MODE_POSITIVE : MODE_EDGE;
}

static bool codec_takes(Arena *arena, const Basis *basis, const Request *request) {
    if (!envelope_is_kept(arena, basis->request->body, request->body))
        return false;
    const ProtoTypes *types = basis->node->proto_types;
    return request->protocol != PROTOCOL_GRPC || !types ||
           proto_message_is_valid(types, request->target, request->body);
}

bool case_settle(const Survey *survey, Case *made) {
    Arena *scratch = arena_create();
    Error ignored = {.arena = scratch};
    Request request = *survey->basis->request;
    bool is_sendable = patches_apply(scratch, &made->patches, &request, &ignored) &&
                       request.body.length <= survey->basis->request->body.length + GROWTH_LIMIT &&
                       !is_same_request(&request, survey->basis->request) &&
                       codec_takes(scratch, survey->basis, &request);
    if (is_sendable)
        made->mode = mode_of(scratch, survey, &request, made->mode);
    arena_destroy(scratch);
    return is_sendable;
}

void yield_add(Yield *yield, Map *ids, const char *id, Case made) {
    Arena *arena = yield->arena;
    String plain = string_replace(arena, string_of(id), STRING(","), STRING("_"));
    plain = string_replace(arena, plain, STRING(" "), STRING("_"));
    made.id = plain.bytes;
    for (size_t count = 2; !map_put_text(arena, ids, made.id, made.id); count++)
        made.id = text_format(arena, "%s-%zu", plain.bytes, count);
    LIST_PUSH(arena, &yield->cases, made);
}
