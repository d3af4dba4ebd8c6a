#include "fuzz/families/vary/survey.h"

#include "base/excerpt.h"
#include "fuzz/families/vary/carriers.h"
#include "fuzz/families/vary/describe.h"
#include "openapi/check.h"
#include "operation/parts.h"

enum {
    SITE_LIMIT = 300,
    LIKELY_SITES = 60,
    DEPTH_LIMIT = 8,
    ELEMENTS_VISITED = 3,
    MAP_ENTRIES_VISITED = 2,
};

typedef struct {
    Site *site;
    RequestFields other_branches;
} PendingSite;

typedef struct {
    Arena *arena;
    Survey *survey;
    LIST(PendingSite) queue; /* breadth first, so that the limit cuts off what is deepest */
} Surveyor;

/* Of the ancestors that had to be made up, how many there are and how many have this schema. */
static size_t count_invented(const Site *site, const Schema *only) {
    size_t count = 0;
    for (site = site->parent; site; site = site->parent)
        count +=
            !site->is_sent && site->kind != SITE_BRANCH && (!only || site->field->schema == only);
    return count;
}

/* `value` is what the parent's base holds at the site, or NULL. */
static void add_site(Surveyor *surveyor, Site model, const Value *value) {
    Arena *arena = surveyor->arena;
    Survey *survey = surveyor->survey;
    if (model.parent && (count_invented(&model, NULL) >= DEPTH_LIMIT ||
                         (model.field->schema && count_invented(&model, model.field->schema) > 0)))
        return;
    if (model.parent && survey->sites.count >= SITE_LIMIT) {
        survey->left_out++;
        return;
    }
    Site *site = arena_duplicate(arena, &model, sizeof model);
    Site *parent = (Site *)site->parent;
    site->is_in_parent = value && site->kind != SITE_BRANCH;
    site->is_sent = site->is_in_parent && (!parent || parent->is_sent);
    site->remoteness += parent ? parent->remoteness : 0;
    if (!parent)
        LIST_PUSH(arena, &survey->roots, site);
    if (!parent && carrier_is_body(site->carrier))
        survey->body = site;
    bool may_be_varied = site_trace_inputs(arena, survey, site, value);
    PendingSite visit = {site, site_describe(arena, survey, site, value)};
    if (!may_be_varied)
        return;
    if (survey->sites.count >= SITE_LIMIT) {
        survey->left_out++;
        return;
    }
    bool is_far = survey->sites.count >= LIKELY_SITES || count_invented(site, NULL) >= 3;
    if (is_far && site->remoteness == 0)
        site->remoteness = 1;
    if (parent)
        LIST_PUSH(arena, &parent->children, site);
    LIST_PUSH(arena, &survey->sites, site);
    LIST_PUSH(arena, &surveyor->queue, visit);
}

static Site child_of(Arena *arena, const Site *parent, SiteKind kind, const RequestField *field,
                     String step) {
    return (Site){.kind = kind,
                  .field = field,
                  .carrier = parent->carrier,
                  .parent = parent,
                  .name = kind == SITE_MEMBER ? step : parent->name,
                  .path = kind == SITE_BRANCH ? parent->path
                                              : patch_path_append(arena, parent->path, step),
                  .label = text_format(arena, "%s.%s", parent->label,
                                       string_printable(arena, excerpt_of(step, 64)))};
}

static void add_member(Surveyor *surveyor, const Site *parent, String key,
                       const RequestField *field) {
    Site member = child_of(surveyor->arena, parent, SITE_MEMBER, field, key);
    member.remoteness = schema_view(field->schema)->read_only ? 2 : 0;
    /* A patch has no way to name an empty key at the top of a body. */
    if (member.path.length > 0)
        add_site(surveyor, member, value_lookup(parent->base, key));
}

/* A template may write a protobuf field under its name in the .proto file. */
static String key_as_sent(const Site *object, const RequestField *field) {
    String other = value_as_string(field_extension(field, "x-proto-name"));
    return other.length > 0 && value_member(object->base, other) ? other : field->name;
}

/* What an alternative shares with the one that was sent has been surveyed there. */
static bool is_inherited(const Site *object, const RequestField *field) {
    if (object->kind != SITE_BRANCH)
        return false;
    const SchemaDiscriminator *discriminator = object->view.discriminator;
    const SchemaProperty *shared = schema_property(&object->parent->view, field->name);
    return (shared && shared->schema == field->schema) ||
           (discriminator && string_equal(discriminator->property, field->name));
}

static void add_members(Surveyor *surveyor, const Site *object) {
    Arena *arena = surveyor->arena;
    Map described = {0};
    RequestFields members = field_members(arena, object->chosen);
    LIST_EACH (const RequestField *const, field, &members) {
        String key = key_as_sent(object, *field);
        map_put(arena, &described, key, *field);
        if (!is_inherited(object, *field))
            add_member(surveyor, object, key, *field);
    }
    size_t entries = 0;
    VALUE_EACH_MEMBER (member, object->base)
        if (map_put(arena, &described, member->key, member) &&
            (!schema_of_member(&object->view, member->key) || entries++ < MAP_ENTRIES_VISITED))
            add_member(surveyor, object, member->key,
                       field_member(arena, object->chosen, member->key));
    if (described.count == 0 && !object->view.closed && object->field->schema)
        add_member(surveyor, object, STRING("key1"),
                   field_member(arena, object->chosen, STRING("key1")));
}

static void add_elements(Surveyor *surveyor, const Site *array) {
    size_t count = array->base->count < ELEMENTS_VISITED ? array->base->count : ELEMENTS_VISITED;
    size_t prefix = array->view.prefix_items.count;
    if (array->view.items || count == 0)
        count = 1;
    for (size_t i = 0; (i < count || i < prefix) && i <= array->base->count; i++) {
        Site element = child_of(surveyor->arena, array, SITE_ELEMENT,
                                field_element(surveyor->arena, array->chosen, i),
                                string_format(surveyor->arena, "%zu", i));
        element.index = i;
        element.remoteness = i > 0 && i >= prefix ? 2 : 0;
        add_site(surveyor, element, value_at(array->base, i));
    }
}

static void add_branches(Surveyor *surveyor, const Site *site, const RequestFields *branches) {
    Arena *arena = surveyor->arena;
    for (size_t i = 0; i < branches->count; i++) {
        const SchemaView *view = schema_view(branches->items[i]->schema);
        String name = view->discriminator_value.length > 0 ? view->discriminator_value
                      : view->name                         ? string_of(view->name)
                      : view->type != site->view.type      ? string_of(schema_type_name(view->type))
                                                           : string_format(arena, "%zu", i + 1);
        Site branch = child_of(arena, site, SITE_BRANCH, branches->items[i],
                               string_concat(arena, STRING("as-"), name));
        add_site(surveyor, branch, NULL);
    }
}

static void add_root(Surveyor *surveyor, const Carrier *carrier) {
    const OpenApiParameter *parameter = &carrier->parameter;
    Site root = {.kind = SITE_ROOT, .field = carrier->field, .carrier = carrier, .label = "body"};
    if (carrier_is_body(carrier)) {
        surveyor->survey->body_type = parameter->name;
    } else {
        root.name = string_of(parameter->name);
        root.label = text_format(surveyor->arena, "%s.%s", patch_place_name(carrier->where),
                                 string_printable(surveyor->arena, root.name));
    }
    const OpenApiOperation *operation = surveyor->survey->basis->declared;
    if (operation && (carrier->where == PATCH_HEADER || carrier->where == PATCH_COOKIE) &&
        openapi_parameter_is_common(operation, parameter))
        root.remoteness = 2;
    add_site(surveyor, root, carrier->sent);
}

const Survey *survey_create(Arena *arena, const Basis *basis) {
    Survey *survey = ARENA_NEW(arena, Survey);
    survey->basis = basis;
    survey->writes = basis->effect != EFFECT_READ;
    survey->deletes = basis->effect == EFFECT_DELETE;
    if (basis->declared)
        survey->happy_check = openapi_check_case(arena, basis->declared, basis->request);
    for (size_t i = value_count(basis->responses); i-- > 0;)
        survey_note_seen(arena, survey, STRING(""), value_at(basis->responses, i));

    Surveyor surveyor = {arena, survey};
    Carriers carriers = carriers_find(arena, basis);
    LIST_EACH (const Carrier, carrier, &carriers)
        add_root(&surveyor, carrier);
    for (size_t i = 0; i < surveyor.queue.count; i++) {
        PendingSite visit = surveyor.queue.items[i];
        if (visit.site->view.type == SCHEMA_OBJECT)
            add_members(&surveyor, visit.site);
        else if (visit.site->view.type == SCHEMA_ARRAY)
            add_elements(&surveyor, visit.site);
        add_branches(&surveyor, visit.site, &visit.other_branches);
    }
    return survey;
}
