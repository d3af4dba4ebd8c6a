#include "fuzz/families/vary/edit.h"

#include "data/json.h"
#include "fuzz/families/vary/carriers.h"

enum { FEW_CHANGES = 3, CHANGE_LIMIT = 64 };

typedef struct {
    Arena *arena;
    const Survey *survey;
    const Value **values; /* of each carrier, as edited so far */
    IndexList touched;    /* the carriers that are not a JSON body, in order */
    LIST(const Site *) branches;
    Patches patches;
    bool invented, failed;
} Editor;

static bool is_inside(const Site *inner, const Site *outer) {
    while (inner && inner != outer)
        inner = inner->parent;
    return inner != NULL;
}

static bool leaves_a_choice_of(const Site *site, const Site *other) {
    for (; site->parent && !is_inside(other, site); site = site->parent)
        if (site->kind == SITE_BRANCH && is_inside(other, site->parent))
            return true;
    return false;
}

bool sites_are_compatible(const Site *a, const Site *b) {
    if (a->carrier != b->carrier)
        return a->carrier->where != PATCH_PATH || b->carrier->where != PATCH_PATH ||
               a->carrier->segment != b->carrier->segment;
    return !is_inside(a, b) && !is_inside(b, a) && !leaves_a_choice_of(a, b) &&
           !leaves_a_choice_of(b, a);
}

static const Value *current(const Editor *editor, const Site *site) {
    if (site->kind == SITE_ROOT)
        return editor->values[site->carrier->index];
    const Value *outer = current(editor, site->parent);
    if (site->kind == SITE_BRANCH)
        return outer;
    return site->kind == SITE_MEMBER ? value_lookup(outer, site->name)
                                     : value_at(outer, site->index);
}

static void store(Editor *editor, const Site *site, const Value *value) {
    if (site->kind == SITE_ROOT) {
        editor->values[site->carrier->index] = value;
        return;
    }
    if (site->kind != SITE_BRANCH) {
        Value *outer = value_copy_shallow(editor->arena, current(editor, site->parent));
        if (site->kind == SITE_MEMBER)
            value_set(editor->arena, outer, site->name, value);
        else if (site->index < outer->count)
            outer->items[site->index] = value;
        else
            value_push(editor->arena, outer, value);
        value = outer;
    }
    store(editor, site->parent, value);
}

static void add_patch(Editor *editor, Patch patch) {
    LIST_PUSH(editor->arena, &editor->patches, patch);
}

static const Value *copy_source(Arena *arena, PatchPlace where, String path) {
    String place = string_format(arena, "%s.", patch_place_name(where));
    return value_string(arena, string_concat(arena, place, path));
}

/* The patches that turn one array into another that starts with it. An element that is there
 * already is copied, since it may hold an ID that differs from setup to setup. */
static bool patch_array(Arena *arena, String path, const Value *old, const Value *value,
                        Patches *patches) {
    if (old->count == 0 || value->count < old->count)
        return false;
    for (size_t i = 0; i < value->count; i++) {
        if (i < old->count && value->items[i] != old->items[i])
            return false;
        Patch patch = {PATCH_BODY, patch_path_append(arena, path, string_format(arena, "%zu", i)),
                       PATCH_ADD, value->items[i]};
        if (value->items[i] == old->items[0]) {
            patch.op = PATCH_COPY;
            patch.value =
                copy_source(arena, PATCH_BODY, patch_path_append(arena, path, STRING("0")));
        }
        if (i >= old->count)
            LIST_PUSH(arena, patches, patch);
    }
    return true;
}

/* The same for two objects that have a member in common. */
static bool patch_object(Arena *arena, String path, const Value *old, const Value *value,
                         Patches *patches) {
    size_t kept = 0;
    VALUE_EACH_MEMBER (member, old)
        if (!value_member(value, member->key))
            LIST_PUSH(arena, patches,
                      (Patch){PATCH_BODY, patch_path_append(arena, path, member->key)});
    VALUE_EACH_MEMBER (member, value) {
        String inner = patch_path_append(arena, path, member->key);
        if (inner.length == 0)
            return false;
        if (value_lookup(old, member->key) == member->value)
            kept++;
        else
            LIST_PUSH(arena, patches, (Patch){PATCH_BODY, inner, PATCH_SET, member->value});
    }
    return kept > 0;
}

/* What stays of a container is left as the template writes it on the day. */
static bool patch_parts(Editor *editor, const Site *site, const Value *old, const Value *value) {
    Patches parts = {0};
    if (!old || old->kind != value->kind || value_count(value) == 0 ||
        !(old->kind == VALUE_ARRAY ? patch_array : patch_object)(editor->arena, site->path, old,
                                                                 value, &parts))
        return false;
    bool must_stay = site->holds_wired || site->kind == SITE_BRANCH;
    if (parts.count > FEW_CHANGES && !must_stay)
        return false;
    editor->failed |= parts.count > CHANGE_LIMIT;
    LIST_EACH (const Patch, part, &parts)
        add_patch(editor, *part);
    return true;
}

static bool is_element(const Site *site) {
    return site->kind == SITE_BRANCH ? is_element(site->parent) : site->kind == SITE_ELEMENT;
}

static void patch_json(Editor *editor, const Site *site, const Value *value, bool verbatim) {
    Arena *arena = editor->arena;
    const Value *old = current(editor, site);
    if (value && !verbatim && patch_parts(editor, site, old, value))
        return;
    if (site->path.length > 0) {
        PatchOp op = !value ? PATCH_REMOVE : !old && is_element(site) ? PATCH_ADD : PATCH_SET;
        add_patch(editor, (Patch){PATCH_BODY, site->path, op, value, verbatim});
        return;
    }
    if (!old)
        add_patch(editor, (Patch){PATCH_HEADER, STRING("Content-Type"), PATCH_SET,
                                  value_text(arena, editor->survey->body_type)});
    if (value && !verbatim)
        value = value_string(arena, json_encode(arena, value));
    add_patch(editor, (Patch){PATCH_RAW, STRING(""), value ? PATCH_SET : PATCH_REMOVE, value});
}

static void write_site(Editor *editor, const Site *site, const Value *value, bool verbatim) {
    size_t index = site->carrier->index;
    bool is_known = false;
    LIST_EACH (const size_t, touched, &editor->touched)
        is_known |= *touched == index;
    if (site->carrier->where == PATCH_BODY)
        patch_json(editor, site, value, verbatim);
    else if (!is_known)
        LIST_PUSH(editor->arena, &editor->touched, index);
    store(editor, site, value);
}

/* A message holds one field of each oneof. */
static void clear_rivals(Editor *editor, const Site *site) {
    String oneof = field_oneof(site->field);
    if (oneof.length == 0 || site->kind != SITE_MEMBER)
        return;
    LIST_EACH (Site *const, sibling, &site->parent->children)
        if (*sibling != site && string_equal(field_oneof((*sibling)->field), oneof) &&
            current(editor, *sibling))
            write_site(editor, *sibling, NULL, false);
}

/* Another alternative, with the members that it shares with the one that was sent. */
static const Value *branch_value(const Editor *editor, const Site *branch) {
    const Value *old = current(editor, branch);
    if (!value_is(old, VALUE_OBJECT) || branch->base->kind != VALUE_OBJECT)
        return branch->base;
    Value *merged = value_copy_shallow(editor->arena, branch->base);
    const SchemaDiscriminator *discriminator = branch->view.discriminator;
    VALUE_EACH_MEMBER (member, old) {
        const SchemaProperty *property = schema_property(&branch->view, member->key);
        if (property && !(discriminator && string_equal(discriminator->property, member->key)) &&
            schema_accepts(editor->arena, property->schema, member->value, SCHEMA_IN_REQUEST))
            value_set(editor->arena, merged, member->key, member->value);
    }
    return site_allows(editor->arena, branch->parent, merged) ? merged : branch->base;
}

/* Sees to it that the site holds a value of its own kind. */
static void make_room(Editor *editor, const Site *site) {
    if (site->parent && site->kind != SITE_BRANCH)
        make_room(editor, site->parent);
    if (site->kind == SITE_BRANCH) {
        LIST_EACH (const Site *const, chosen, &editor->branches)
            if (*chosen == site)
                return;
        LIST_PUSH(editor->arena, &editor->branches, site);
        if (site->parent->parent)
            make_room(editor,
                      site->parent->kind == SITE_BRANCH ? site->parent : site->parent->parent);
    } else if (value_is(current(editor, site), site->base->kind)) {
        return;
    }
    editor->invented = true;
    clear_rivals(editor, site);
    write_site(editor, site, site->kind == SITE_BRANCH ? branch_value(editor, site) : site->base,
               false);
}

/* Adds the siblings that the schema requires once the member has this value. */
static void add_companions(Editor *editor, const Site *site, const Value *value) {
    Arena *arena = editor->arena;
    const Site *object = site->parent;
    if (site->kind != SITE_MEMBER || !object->field->schema)
        return;
    Value *trial = value_copy_shallow(arena, current(editor, object));
    value_set(arena, trial, site->name, value);
    Validation after = {0};
    if (schema_validate(arena, object->field->schema, trial, SCHEMA_IN_REQUEST, "object", &after) ||
        !schema_accepts(arena, object->field->schema, current(editor, object), SCHEMA_IN_REQUEST))
        return;
    LIST_EACH (const Violation, violation, &after.violations) {
        LIST_EACH (Site *const, sibling, &object->children) {
            String path = string_concat(arena, STRING("object."), (*sibling)->name);
            if (*sibling != site && (*sibling)->kind == SITE_MEMBER &&
                string_is(path, violation->path) && !current(editor, *sibling))
                make_room(editor, *sibling);
        }
    }
}

static void apply_copy(Editor *editor, const Site *site, const Site *source) {
    Arena *arena = editor->arena;
    const Carrier *from = source->carrier, *to = site->carrier;
    String path = from->where == PATCH_BODY   ? source->path
                  : from->where == PATCH_PATH ? string_format(arena, "%d", from->segment)
                                              : source->name;
    bool in_json = to->where == PATCH_BODY;
    String target = in_json                   ? site->path
                    : to->where == PATCH_PATH ? string_format(arena, "%d", to->segment)
                                              : site->name;
    editor->failed |= (!in_json && site->parent) || (from->where != PATCH_BODY && source->parent);
    add_patch(editor, (Patch){to->where, target, PATCH_COPY, copy_source(arena, from->where, path),
                              .verbatim = in_json && from->where != PATCH_BODY &&
                                          site->base->kind == VALUE_NUMBER});
}

static void apply_edit(Editor *editor, const Edit *edit) {
    const Site *site = edit->site;
    if (site->kind == SITE_BRANCH) {
        make_room(editor, site);
        if (edit->value == site->base)
            return;
    } else if (site->parent) {
        make_room(editor, site->parent);
    }
    if (edit->source) {
        apply_copy(editor, site, edit->source);
        return;
    }
    if (!edit->value && !current(editor, site))
        return;
    if (edit->value) {
        clear_rivals(editor, site);
        if (!edit->verbatim && site_allows(editor->arena, site, edit->value))
            add_companions(editor, site, edit->value);
    }
    write_site(editor, site, edit->value, edit->verbatim);
}

bool edits_make_case(Arena *arena, const Survey *survey, const Edits *edits, Case *made) {
    Arena *scratch = arena_create();
    Editor editor = {scratch, survey, ARENA_ARRAY(scratch, const Value *, survey->roots.count)};
    LIST_EACH (Site *const, root, &survey->roots)
        editor.values[(*root)->carrier->index] = (*root)->carrier->sent;
    LIST_EACH (const Edit, edit, edits)
        apply_edit(&editor, edit);
    LIST_EACH (const size_t, index, &editor.touched)
        editor.failed |=
            !carrier_write(scratch, survey->basis, survey->roots.items[*index]->carrier,
                           editor.values[*index], &editor.patches);
    made->patches = editor.patches;
    if (editor.invented && made->mode == MODE_POSITIVE)
        made->mode = MODE_EDGE;
    bool is_made = !editor.failed && case_settle(survey, made);
    made->patches = is_made ? patches_copy(arena, &editor.patches) : (Patches){0};
    arena_destroy(scratch);
    return is_made;
}
