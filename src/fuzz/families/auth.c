/* The auth family: the good request with no credential, a wrong one, a second user's, or without
 * its CSRF header. */
#include "data/json.h"
#include "fuzz/families/family.h"
#include "ledger/guessable.h"
#include "model/query.h"
#include "wire/auth/cookies.h"

typedef struct {
    bool any;         /* the request names something that an earlier step made */
    bool unguessable; /* and by an ID that no other tenant can have too */
} OwnResources;

static OwnResources own_resources(Arena *arena, const Basis *basis) {
    const Topology *topology = basis->topology;
    OwnResources own = {.unguessable = true};
    LIST_EACH (const InputLink, link, &topology->vertices[basis->step].links) {
        const Vertex *variator = &topology->vertices[topology_maker(topology, link)];
        if (variator->read_only || layout_input_use(basis->layout, link->input).in_header)
            continue;
        own.any = true;
        own.unguessable &=
            text_is_unguessable(value_to_text(arena, value_get(basis->inputs, link->input)));
    }
    return own;
}

static void add_patch(Arena *arena, Patches *patches, PatchPlace where, String path,
                      const Value *value) {
    LIST_PUSH(arena, patches,
              (Patch){.where = where, .path = path, .op = PATCH_SET, .value = value});
}

static void patch_body(Arena *arena, const Value *body, String path, const Header *other,
                       Patches *patches) {
    for (size_t i = 0; i < value_count(body); i++) {
        const Value *child = value_child(body, i);
        String key =
            body->kind == VALUE_OBJECT ? body->members[i].key : string_format(arena, "%zu", i);
        String inner = patch_path_append(arena, path, key);
        const Value *typed =
            child->kind == VALUE_STRING ? NULL : json_parse(arena, other->value, NULL);
        if (string_equal(key, other->name) || string_equal(inner, other->name))
            add_patch(arena, patches, PATCH_BODY, inner,
                      typed ? typed : value_string(arena, other->value));
        else
            patch_body(arena, child, inner, other, patches);
    }
}

static void patch_path(Arena *arena, const Basis *basis, const Header *other, Patches *patches) {
    NameList segments = names_split(arena, basis->declared->path, '/');
    const char *slot = text_format(arena, "{%s}", string_to_text(arena, other->name));
    for (size_t i = 0; i < segments.count; i++)
        if (text_equal(segments.items[i], slot))
            add_patch(arena, patches, PATCH_PATH, string_format(arena, "-%zu", segments.count - i),
                      value_string(arena, other->value));
}

/* Puts the second user's value wherever the request has a field of that name. */
static void patch_namesakes(Arena *arena, const Basis *basis, const Header *other,
                            Patches *patches) {
    const Request *request = basis->request;
    const Value *value = value_string(arena, other->value);
    const Header *type = headers_find(&request->headers, STRING("Content-Type"));
    const Header *cookie = headers_find(&request->headers, STRING("Cookie"));
    Headers cookies = cookie ? cookie_header_pairs(arena, cookie->value) : (Headers){0};
    String path, query;
    string_cut(request->target, '?', &path, &query);
    if (basis->declared)
        patch_path(arena, basis, other, patches);
    if (query_has(arena, query, other->name) || query_has(arena, request->fixed_query, other->name))
        add_patch(arena, patches, PATCH_QUERY, other->name, value);
    if (headers_find(&request->headers, other->name))
        add_patch(arena, patches, PATCH_HEADER, other->name, value);
    if (headers_find(&cookies, other->name))
        add_patch(arena, patches, PATCH_COOKIE, other->name, value);
    if (!type || !media_type_is_form(type->value))
        patch_body(arena, json_parse(arena, request->body, NULL), STRING(""), other, patches);
    else if (query_has(arena, request->body, other->name))
        add_patch(arena, patches, PATCH_FORM, other->name, value);
}

static void add_case(Yield *yield, const char *id, CaseAuth auth, Patches patches) {
    LIST_PUSH(
        yield->arena, &yield->cases,
        (Case){
            .id = id, .mode = MODE_EDGE, .auth = auth, .patches = patches, .family = FAMILY_AUTH});
}

static void add_other_user(const Basis *basis, Yield *yield) {
    OwnResources own = own_resources(yield->arena, basis);
    Patches own_tenant = {0};
    LIST_EACH (const Header, other, &basis->other_values)
        patch_namesakes(yield->arena, basis, other, &own_tenant);
    if (own.any || own_tenant.count > 0)
        add_case(yield, "auth.other-user", CASE_AUTH_OTHER, (Patches){0});
    /* Invoice 7 of the second tenant may be an older one of theirs, which no write may touch. */
    if (own.any && own_tenant.count > 0 && (basis->effect == EFFECT_READ || own.unguessable))
        add_case(yield, "auth.other-tenant", CASE_AUTH_OTHER, own_tenant);
}

void family_auth(const Basis *basis, Yield *yield) {
    if (!basis->has_credential)
        return;
    add_case(yield, "auth.none", CASE_AUTH_NONE, (Patches){0});
    add_case(yield, "auth.wrong", CASE_AUTH_WRONG, (Patches){0});
    if (basis->has_csrf_header && basis->effect != EFFECT_READ)
        add_case(yield, "auth.no-csrf", CASE_AUTH_NO_CSRF, (Patches){0});
    if (basis->has_other_user)
        add_other_user(basis, yield);
}
