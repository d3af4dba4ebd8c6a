#include "fuzz/families/vary/survey.h"

#include "base/excerpt.h"
#include "fuzz/families/vary/carriers.h"
#include "fuzz/families/vary/describe.h"
#include "openapi/check.h"

enum {
    SITE_LIMIT = 300,
    LIKELY_SITES = 60,
    DEPTH_LIMIT = 8,
    ELEMENTS_VISITED = 3,
    MAP_ENTRIES_VISITED = 2,
};

typedef struct {
    Site *site;
    Schemas other_branches;
} Visit;

typedef struct {
    Arena *arena;
    Survey *survey;
    LIST(Visit) queue; /* breadth first, so that the limit cuts off what is deepest */
} Walk;

/* Of the ancestors that had to be made up, how many there are and how many have this schema. */
static size_t count_invented(const Site *site, const Schema *only) {
    size_t count = 0;
    for (site = site->parent; site; site = site->parent)
        count += !site->is_sent && site->kind != SITE_BRANCH && (!only || site->schema == only);
    return count;
}

/* `value` is what the parent's base holds at the site, or NULL. */
static void add_site(Walk *walk, Site model, const Value *value) {
    Arena *arena = walk->arena;
    Survey *survey = walk->survey;
    if (model.parent && (count_invented(&model, NULL) >= DEPTH_LIMIT ||
                         (model.schema && count_invented(&model, model.schema) > 0)))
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
    Visit visit = {site, site_describe(arena, survey, site, value)};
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
    LIST_PUSH(arena, &walk->queue, visit);
}

static Site child_of(Arena *arena, const Site *parent, SiteKind kind, String step) {
    return (Site){.kind = kind,
                  .carrier = parent->carrier,
                  .parent = parent,
                  .name = kind == SITE_MEMBER ? step : parent->name,
                  .path = kind == SITE_BRANCH ? parent->path
                                              : patch_path_append(arena, parent->path, step),
                  .label = text_format(arena, "%s.%s", parent->label,
                                       string_printable(arena, excerpt_of(step, 64)))};
}

static void add_member(Walk *walk, const Site *parent, String key, const Schema *schema,
                       bool required) {
    Site member = child_of(walk->arena, parent, SITE_MEMBER, key);
    member.key = key;
    member.schema = schema;
    member.required = required;
    member.remoteness = schema_view(schema)->read_only ? 2 : 0;
    /* A patch has no way to name an empty key at the top of a body. */
    if (member.path.length > 0)
        add_site(walk, member, value_lookup(parent->base, key));
}

/* A template may write a protobuf field under its name in the .proto file. */
static String key_as_sent(const Site *object, const SchemaProperty *property) {
    String other = value_as_string(value_get(schema_source(property->schema), "x-proto-name"));
    return other.length > 0 && value_member(object->base, other) ? other : property->name;
}

/* What an alternative shares with the one that was sent has been surveyed there. */
static bool is_inherited(const Site *object, const SchemaProperty *property) {
    if (object->kind != SITE_BRANCH)
        return false;
    const SchemaDiscriminator *discriminator = object->view.discriminator;
    const SchemaProperty *shared = schema_property(&object->parent->view, property->name);
    return (shared && shared->schema == property->schema) ||
           (discriminator && string_equal(discriminator->property, property->name));
}

static void add_members(Walk *walk, const Site *object) {
    const SchemaView *view = &object->view;
    Map described = {0};
    LIST_EACH (const SchemaProperty, property, &view->properties) {
        String key = key_as_sent(object, property);
        map_put(walk->arena, &described, key, property);
        if (!is_inherited(object, property))
            add_member(walk, object, key, property->schema,
                       schema_property_is_required(property, SCHEMA_IN_REQUEST));
    }
    size_t entries = 0;
    VALUE_EACH_MEMBER (member, object->base) {
        const Schema *schema = schema_of_member(view, member->key);
        if (map_put(walk->arena, &described, member->key, member) &&
            (!schema || entries++ < MAP_ENTRIES_VISITED))
            add_member(walk, object, member->key, schema, false);
    }
    if (described.count == 0 && !view->closed && object->schema)
        add_member(walk, object, STRING("key1"), view->additional, false);
}

static void add_elements(Walk *walk, const Site *array) {
    size_t count = array->base->count < ELEMENTS_VISITED ? array->base->count : ELEMENTS_VISITED;
    size_t prefix = array->view.prefix_items.count;
    if (array->view.items || count == 0)
        count = 1;
    for (size_t i = 0; (i < count || i < prefix) && i <= array->base->count; i++) {
        Site element =
            child_of(walk->arena, array, SITE_ELEMENT, string_format(walk->arena, "%zu", i));
        element.index = i;
        element.schema = schema_of_item(&array->view, i);
        element.remoteness = i > 0 && i >= prefix ? 2 : 0;
        add_site(walk, element, value_at(array->base, i));
    }
}

static void add_branches(Walk *walk, const Site *site, const Schemas *branches) {
    Arena *arena = walk->arena;
    for (size_t i = 0; i < branches->count; i++) {
        const SchemaView *view = schema_view(branches->items[i]);
        String name = view->discriminator_value.length > 0 ? view->discriminator_value
                      : view->name                         ? string_of(view->name)
                      : view->type != site->view.type      ? string_of(schema_type_name(view->type))
                                                           : string_format(arena, "%zu", i + 1);
        Site branch = child_of(arena, site, SITE_BRANCH, string_concat(arena, STRING("as-"), name));
        branch.schema = branches->items[i];
        add_site(walk, branch, NULL);
    }
}

static void add_root(Walk *walk, const Carrier *carrier) {
    const OpenApiParameter *parameter = &carrier->parameter;
    Site root = {SITE_ROOT, carrier, .label = "body", .schema = parameter->schema,
                 .required = parameter->required};
    if (carrier_is_body(carrier)) {
        walk->survey->body_type = parameter->name;
    } else {
        root.name = string_of(parameter->name);
        root.label = text_format(walk->arena, "%s.%s", patch_place_name(carrier->where),
                                 string_printable(walk->arena, root.name));
    }
    const OpenApiOperation *operation = walk->survey->subject->operation;
    if (operation && (carrier->where == PATCH_HEADER || carrier->where == PATCH_COOKIE) &&
        openapi_parameter_is_common(operation, parameter))
        root.remoteness = 2;
    add_site(walk, root, carrier->sent);
}

const Survey *survey_create(Arena *arena, const Subject *subject) {
    Survey *survey = ARENA_NEW(arena, Survey);
    survey->subject = subject;
    survey->writes = subject->effect != EFFECT_READ;
    survey->deletes = subject->effect == EFFECT_DELETE;
    if (subject->operation)
        survey->happy_check = openapi_check_case(arena, subject->operation, subject->request);
    for (size_t i = value_count(subject->responses); i-- > 0;)
        survey_note_seen(arena, survey, STRING(""), value_at(subject->responses, i));

    Walk walk = {arena, survey};
    Carriers carriers = carriers_find(arena, subject);
    LIST_EACH (const Carrier, carrier, &carriers)
        add_root(&walk, carrier);
    for (size_t i = 0; i < walk.queue.count; i++) {
        Visit visit = walk.queue.items[i];
        if (visit.site->view.type == SCHEMA_OBJECT)
            add_members(&walk, visit.site);
        else if (visit.site->view.type == SCHEMA_ARRAY)
            add_elements(&walk, visit.site);
        add_branches(&walk, visit.site, &visit.other_branches);
    }
    return survey;
}
