#include "../openapi/specs.h"
#include "names/words.h"
#include "operation/catalog.h"

TEST(names_become_singular_words) {
    static const char *const rows[][2] = {
        {"branch_protections", "branch protection"},
        {"BranchProtection", "branch protection"},
        {"silenceID", "silence id"},
        {"userIDs", "user id"},
        {"HTTPStatuses", "http status"},
        {"categories", "category"},
        {"branches", "branch"},
        {"address", "address"},
        {"releases", "release"},
        {"chat.postMessage", "chat post message"},
        {"_id", "id"},
        {"{}", ""},
    };
    int wrong = 0;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        wrong += wrong_if_differs("words", rows[i][0], words_of(arena, string_of(rows[i][0])),
                                  rows[i][1]);
    assert_int_equal(wrong, 0);
}

/* `fields` are those of a JSON body; one that ends in ! is required. An `id` of 201
 * documents that status. */
static const char *classify(Arena *arena, const char *route, const char *id, const char *fields) {
    static const char *const effects[] = {"reads", "creates", "changes", "deletes"};
    String method, path;
    string_cut(string_of(route), ' ', &method, &path);
    NameList names = names_split(arena, fields, ' '), properties = {0}, required = {0};
    LIST_EACH (const char *const, field, &names) {
        String name, rest;
        if (string_cut(string_of(*field), '!', &name, &rest))
            LIST_PUSH(arena, &required, string_to_text(arena, name));
        LIST_PUSH(arena, &properties,
                  text_format(arena, "%s: {type: string}", string_to_text(arena, name)));
    }
    const OpenApi *spec = spec_of(
        arena, V3_0,
        text_format(
            arena,
            "paths: {'%s': {%s: {operationId: '%s', requestBody: {content: {application/json: "
            "{schema: {properties: {%s}, required: [%s]}}}}, responses: {'%s': {}}}}}",
            path.bytes, string_lower(arena, method).bytes, id, names_join(arena, &properties, ", "),
            names_join(arena, &required, ", "), text_equal(id, "201") ? id : "200"));
    const Operation *operation =
        catalog_create(arena, spec, &(Selector){0}, &(Error){.arena = arena})->operations.items[0];
    if (operation->skipped)
        return "skipped";
    return text_format(arena, "%s %s%s%s", effects[operation->effect], operation->noun,
                       operation->subject ? " by " : "",
                       operation->subject ? operation->subject->input : "");
}

TEST(an_operation_is_known_by_its_method_and_names) {
    static const char *const rows[][4] = {
        {"GET /orders/{id}", "a", "", "reads order by orderId"},
        {"POST /orders", "201", "note", "creates order"},
        {"POST /orders", "a", "note", "skipped"},
        {"POST /transfers", "201", "amount", "creates transfer"},
        {"POST /status_updates", "201", "text", "creates status update"},
        {"POST /lists", "201", "name", "creates list"},
        {"POST /orders/search", "a", "query", "reads order"},
        {"POST /orders/{id}/cancel", "a", "", "changes order by orderId"},
        {"POST /v1/orders/{order}:cancel", "a", "", "changes order by order"},
        {"POST /orders/cancel", "a", "orderId!", "changes order by orderId"},
        {"POST /twirp/shop.Orders/DeleteOrder", "a", "id", "deletes order by orderId"},
        {"POST /kv/put", "a", "key value", "changes kv by key"},
        {"POST /lease/revoke", "a", "ID", "deletes lease by leaseId"},
        {"PUT /pet", "a", "id name", "changes pet by petId"},
        {"GET /users/delete/{id}", "a", "", "deletes user by userId"},
        {"POST /auth/login", "a", "username password", "creates login"},
        {"PATCH /entity/id/{id}", "a", "note", "changes entity by entityId"},
        {"POST /user/search", "updateSearch", "text", "skipped"},
        {"PUT /customer/contacts", "a", "name phone", "skipped"},
        {"POST /orders/deleteAll", "a", "", "skipped"},
        {"POST /orders/bulk-update", "a", "ids state", "skipped"},
        {"POST /orders/batchDelete", "a", "ids", "skipped"},
        {"DELETE /orders", "a", "before", "skipped"},
        {"POST /cache/flush", "a", "name", "skipped"},
        {"POST /session/logOut", "a", "token", "skipped"},
        {"POST /auth/sign-out", "a", "token", "skipped"},
        {"POST /auth/change-password", "a", "old new", "skipped"},
        {"POST /me/avatar", "a", "image", "skipped"},
        {"POST /settings", "a", "theme", "skipped"},
        {"POST /system/snapshot", "a", "", "skipped"},
    };
    int wrong = 0;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        wrong += wrong_if_differs(rows[i][0], rows[i][2],
                                  classify(arena, rows[i][0], rows[i][1], rows[i][2]), rows[i][3]);
    assert_int_equal(wrong, 0);
}

RUN_TESTS(CASE(names_become_singular_words), CASE(an_operation_is_known_by_its_method_and_names))
