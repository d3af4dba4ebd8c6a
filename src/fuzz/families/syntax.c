/* The syntax family: requests that go wrong before any field's value is looked at. */
#include "fuzz/families/vary/settle.h"
#include "fuzz/families/vary/variations.h"
#include "ledger/guessable.h"

enum { DEEP_NESTING = 20000, REPEATS_LIMIT = 12 };

typedef struct {
    const Survey *survey;
    Yield *yield;
    Map ids;
} Builder;

static void add_patches(Builder *builder, const char *name, CaseRank rank, Patches patches) {
    Arena *arena = builder->yield->arena;
    Case made = {.mode = MODE_EDGE, .patches = patches, .family = FAMILY_SYNTAX, .rank = rank};
    if (!case_settle(builder->survey, &made))
        return;
    made.patches = patches_copy(arena, &patches);
    yield_add(builder->yield, &builder->ids, text_format(arena, "syntax.%s", name), made);
}

static void add(Builder *builder, const char *name, CaseRank rank, Patch patch) {
    add_patches(builder, name, rank, (Patches){&patch, 1, 1});
}

static void add_text(Builder *builder, const char *name, CaseRank rank, Patch patch,
                     const char *text) {
    patch.value = value_text(builder->yield->arena, text);
    add(builder, name, rank, patch);
}

static void add_content_types(Builder *builder, bool is_json) {
    Arena *arena = builder->yield->arena;
    const Header *own =
        headers_find(&builder->survey->basis->request->headers, STRING("Content-Type"));
    Patch set = {PATCH_HEADER, STRING("Content-Type"), PATCH_SET};
    add(builder, "no-content-type", RANK_SECOND, (Patch){PATCH_HEADER, set.path, PATCH_REMOVE});
    add_text(builder, "wrong-content-type", RANK_SECOND, set,
             is_json ? "application/x-www-form-urlencoded" : "application/json");
    add_text(builder, "text-content-type", RANK_THIRD, set, "text/plain");
    if (!is_json)
        add_text(builder, "no-boundary", RANK_THIRD, set, "multipart/form-data");
    if (own)
        add_text(builder, "unknown-charset", RANK_THIRD, set,
                 string_concat(arena, own->value, STRING("; charset=aat-fuzz")).bytes);
}

static void add_json_bodies(Builder *builder, const Site *body) {
    Arena *arena = builder->yield->arena;
    Patch set = {PATCH_RAW, STRING(""), PATCH_SET};
    bool is_list = body->view.type == SCHEMA_ARRAY;
    add_text(builder, "null-body", RANK_FIRST, set, "null");
    add_text(builder, "object-body", is_list ? RANK_SECOND : RANK_FIRST, set, "{}");
    if (!is_list)
        add_text(builder, "list-body", RANK_FIRST, set, "[\"text\"]");
    add_text(builder, "string-body", RANK_THIRD, set, "\"text\"");
    add_text(builder, "number-body", RANK_LAST, set, "1912345678");

    String deep = string_concat(arena, string_repeat(arena, STRING("["), DEEP_NESTING),
                                string_repeat(arena, STRING("]"), DEEP_NESTING));
    add_text(builder, "deep-nesting", RANK_SECOND, set, deep.bytes);
}

static void add_xml_bodies(Builder *builder) {
    Arena *arena = builder->yield->arena;
    Patch set = {.where = PATCH_RAW, .path = STRING(""), .op = PATCH_SET};
    add_text(builder, "wrong-root", RANK_FIRST, set, "<aat-fuzz/>");
    add_text(builder, "unknown-encoding", RANK_THIRD, set,
             "<?xml version=\"1.0\" encoding=\"aat-fuzz\"?><aat-fuzz/>");
    String deep = string_concat(arena, string_repeat(arena, STRING("<a>"), DEEP_NESTING / 2),
                                string_repeat(arena, STRING("</a>"), DEEP_NESTING / 2));
    add_text(builder, "deep-nesting", RANK_SECOND, set, deep.bytes);
}

static bool is_free_text(const Site *site) {
    return site->view.type == SCHEMA_STRING && !site->is_reference && !site->view.enumeration;
}

/* The field that was sent and that is likeliest to be stored as it is, or NULL. */
static const Site *text_field(const Survey *survey, PatchPlace where) {
    const Site *best = NULL;
    LIST_EACH (Site *const, each, &survey->sites) {
        const Site *site = *each;
        bool is_patchable = where == PATCH_BODY ? site->is_sent && site->parent : !site->parent;
        if (site->carrier->where == where && is_patchable && !site->holds_skipped &&
            (!best || (is_free_text(site) && !is_free_text(best))))
            best = site;
    }
    return best;
}

/* A fresh name of the happy path's belongs to what that made, which a case must leave alone. */
static const Value *second_value(Arena *arena, const Site *site) {
    String text = value_as_string(site->base);
    bool is_fresh = string_starts_with(text, STRING(FRESH_PREFIX)) && text_is_unguessable(text);
    return is_fresh ? value_string(arena, string_concat(arena, text, STRING("2"))) : site->base;
}

static void add_json_fields(Builder *builder) {
    const Site *site = text_field(builder->survey, PATCH_BODY);
    if (!site)
        return;
    add_text(builder, "invalid-utf8", RANK_SECOND,
             (Patch){PATCH_BODY, site->path, PATCH_SET, .verbatim = true}, "\"a\xFF\xC3z\"");
    if (site->kind == SITE_MEMBER && !site->holds_wired)
        add(builder, "repeated-key", RANK_THIRD,
            (Patch){PATCH_BODY, site->path, PATCH_ADD, second_value(builder->yield->arena, site)});
}

/* Frameworks hand a handler a list or a map for these, where it expects a string. */
static void add_repeats(Builder *builder, PatchPlace where) {
    Arena *arena = builder->yield->arena;
    size_t count = 0;
    LIST_EACH (Site *const, each, &builder->survey->sites) {
        const Site *site = *each;
        bool is_scalar = site->view.type != SCHEMA_ARRAY && site->view.type != SCHEMA_OBJECT;
        if (site->parent || site->carrier->where != where || !is_scalar || site->is_wired ||
            count >= REPEATS_LIMIT)
            continue;
        Patch twice[] = {{where, site->name, PATCH_SET, site->base},
                         {where, site->name, PATCH_ADD, site->base}};
        add_patches(builder, text_format(arena, "%s.repeated", site->label),
                    count++ < 2 ? RANK_SECOND : RANK_THIRD,
                    (Patches){twice + site->is_sent, 2 - site->is_sent, 2});
    }
    const Site *site = text_field(builder->survey, where);
    if (!site || site->is_wired)
        return;
    Patch nested[] = {{where, site->name, PATCH_REMOVE},
                      {where, string_concat(arena, site->name, STRING("[key]")), PATCH_SET,
                       value_text(arena, "text")}};
    add_patches(builder, text_format(arena, "%s.brackets", site->label), RANK_THIRD,
                (Patches){nested + !site->is_sent, 1 + site->is_sent, 2});
}

static void add_bad_escapes(Builder *builder, PatchPlace where) {
    Arena *arena = builder->yield->arena;
    const Site *site = text_field(builder->survey, where);
    if (!site)
        return;
    Patch patch = {where, site->name, PATCH_SET, .verbatim = true};
    if (where == PATCH_PATH)
        patch.path = string_format(arena, "%d", site->carrier->segment);
    add_text(builder, text_format(arena, "%s.invalid-utf8", site->label), RANK_SECOND, patch,
             "no-such%FF%C3z");
    add_text(builder, text_format(arena, "%s.bad-escape", site->label), RANK_LAST, patch,
             "no-such%zz%");
}

static bool body_holds_any(const Basis *basis, const NameList *inputs) {
    LIST_EACH (const char *const, input, inputs) {
        InputUse use = layout_input_use(basis->layout, *input);
        if (use.in_body || use.in_form || use.in_text)
            return true;
    }
    return false;
}

static bool body_must_stay(const Survey *survey) {
    const Basis *basis = survey->basis;
    return body_holds_any(basis, &basis->skipped) ||
           (survey->deletes && body_holds_any(basis, &basis->wired));
}

static void add_bodies(Builder *builder) {
    const Survey *survey = builder->survey;
    bool is_json = survey->body && survey->body->carrier->where == PATCH_BODY;
    if (survey->basis->request->body.length == 0)
        return;
    if (is_json)
        add_json_fields(builder);
    if (body_must_stay(survey))
        return;
    add_content_types(builder, is_json);
    add(builder, "empty-body", RANK_FIRST, (Patch){PATCH_RAW, STRING(""), PATCH_REMOVE});
    /* Half of a form is a good form with half of an ID, which may be somebody else's. */
    if (survey->basis->layout->body != BODY_FORM)
        add(builder, "cut-off", RANK_FIRST, (Patch){PATCH_RAW, STRING(""), PATCH_CUT});
    if (is_json)
        add_json_bodies(builder, survey->body);
    else if (survey->body && survey->body->carrier->where == PATCH_XML)
        add_xml_bodies(builder);
}

void family_syntax(const Basis *basis, Yield *yield) {
    Builder builder = {yield_survey(yield, basis), yield};
    if (basis->request->protocol == PROTOCOL_HTTP) {
        add_bodies(&builder);
        add_repeats(&builder, PATCH_QUERY);
        add_repeats(&builder, PATCH_FORM);
        add_bad_escapes(&builder, PATCH_QUERY);
        add_bad_escapes(&builder, PATCH_FORM);
        add_bad_escapes(&builder, PATCH_PATH);
    } else if (!body_must_stay(builder.survey)) {
        /* The codec lets nothing else that is malformed through. */
        add_text(&builder, "empty-message", RANK_FIRST, (Patch){PATCH_RAW, STRING(""), PATCH_SET},
                 "{}");
    }
}
