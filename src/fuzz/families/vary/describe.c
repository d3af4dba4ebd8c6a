#include "fuzz/families/vary/describe.h"

#include "data/number.h"
#include "fuzz/families/vary/carriers.h"
#include "fuzz/families/vary/invent.h"
#include "fuzz/families/vary/meaning.h"
#include "operation/fields.h"
#include "operation/parts.h"

enum { CHOICE_DEPTH_LIMIT = 4 };

static bool step_leads_to(const LayoutStep *step, const Site *site) {
    return step->is_element ? site->kind == SITE_ELEMENT
                            : string_is(step->key, "*") || string_equal(step->key, site->name);
}

static size_t depth_of(const Site *site) {
    size_t depth = 0;
    for (; site->parent; site = site->parent)
        depth += site->kind != SITE_BRANCH;
    return depth;
}

/* Whether the field is the site or lies in it. An element stands for all of its array's. */
static bool site_holds(const Survey *survey, const Site *site, const LayoutField *field) {
    if (!carrier_holds(survey->basis, site->carrier, field))
        return false;
    size_t depth = depth_of(site);
    if (depth > field->steps.count)
        return false;
    for (; site->parent; site = site->parent)
        if (site->kind != SITE_BRANCH && !step_leads_to(&field->steps.items[--depth], site))
            return false;
    return true;
}

static bool is_written_literally(const Survey *survey, const Site *site) {
    LIST_EACH (const LayoutField, field, &survey->basis->layout->fields)
        if (field->steps.count == depth_of(site) && site_holds(survey, site, field))
            return !field->has_placeholder && field->kind != VALUE_OBJECT &&
                   field->kind != VALUE_ARRAY;
    return false;
}

/* The layout does not look into a notation, so an input is known there by its value. */
static bool trace_by_value(Arena *arena, const Basis *basis, Site *site, const Value *sent) {
    LIST_EACH (const LayoutSlot, slot, &basis->layout->slots) {
        const Value *given = value_get(basis->inputs, slot->input);
        bool is_within = false;
        for (size_t i = 0; i < value_count(given); i++)
            is_within |= value_holds_text(arena, sent, value_to_text(arena, value_child(given, i)));
        if (slot->place != PLACE_TEXT || !given ||
            !(is_within || value_holds_text(arena, sent, value_to_text(arena, given))))
            continue;
        bool is_leaf = value_count(sent) == 0, is_wired = names_contain(&basis->wired, slot->input);
        site->holds_skipped |= names_contain(&basis->skipped, slot->input);
        site->holds_wired |= is_wired;
        site->is_wired |= is_wired && is_leaf;
        if (is_leaf && given->kind == VALUE_STRING)
            site->input = node_input(basis->node, slot->input);
        if (is_leaf && site->holds_skipped)
            return false;
    }
    return true;
}

bool site_trace_inputs(Arena *arena, const Survey *survey, Site *site, const Value *value) {
    const Basis *basis = survey->basis;
    if (site->carrier->notation)
        return trace_by_value(arena, basis, site, site->is_sent ? value : NULL);
    bool is_whole_body = !site->parent && site == survey->body;
    site->is_wired = site->is_sent && site->parent && site->parent->is_wired &&
                     !is_written_literally(survey, site);
    LIST_EACH (const LayoutSlot, slot, &basis->layout->slots) {
        bool in_body = slot->place == PLACE_BODY || slot->place == PLACE_TEXT;
        if (slot->field ? !site_holds(survey, site, slot->field) : !(is_whole_body && in_body))
            continue;
        bool is_here = slot->field ? slot->field->steps.count == depth_of(site)
                                   : !basis->layout->body_is_object;
        bool is_wired = names_contain(&basis->wired, slot->input) && site->is_sent;
        if (names_contain(&basis->skipped, slot->input)) {
            site->holds_skipped = true;
            if (is_here)
                return false;
        }
        site->holds_wired |= is_wired;
        if (is_here && (slot->whole || slot->iterated)) {
            site->input = node_input(basis->node, slot->input);
            site->is_wired = is_wired;
        } else if (is_here) {
            site->is_wired |= is_wired;
        }
    }
    site->holds_wired |= site->is_wired;
    return true;
}

/* The first that accepts the value, else the first of its type. */
static const RequestField *fitting_branch(Arena *arena, const RequestFields *branches,
                                          const Value *value) {
    const RequestField *alike = NULL;
    LIST_EACH (const RequestField *const, branch, branches) {
        const SchemaView *view = schema_view((*branch)->schema);
        const Value *tag =
            view->discriminator ? value_lookup(value, view->discriminator->property) : NULL;
        if (tag && view->discriminator_value.length > 0
                ? string_equal(value_as_string(tag), view->discriminator_value)
                : schema_accepts(arena, (*branch)->schema, value, SCHEMA_IN_REQUEST))
            return *branch;
        if (!alike && (view->types & schema_type_of(value)))
            alike = *branch;
    }
    return alike;
}

static RequestFields choose_branch(Arena *arena, Site *site) {
    RequestFields others = {0};
    for (int depth = 0; depth < CHOICE_DEPTH_LIMIT && site->view.branches.count > 0; depth++) {
        RequestFields branches = field_alternatives(arena, site->chosen);
        const RequestField *own = fitting_branch(arena, &branches, site->base);
        LIST_EACH (const RequestField *const, branch, &branches)
            if (*branch != own)
                LIST_PUSH(arena, &others, *branch);
        if (!own)
            break;
        site->chosen = own;
        site->view = *schema_view(own->schema);
    }
    return others;
}

static const DataType *graph_type(const Site *site) {
    if (site->input)
        return site->input->type;
    const DataType *outer = site->kind == SITE_ELEMENT ? graph_type(site->parent) : NULL;
    return outer ? outer->element : NULL;
}

static void add_constraints(Arena *arena, SchemaView *view, const Constraints *constraints) {
    if (!view->minimum.number)
        view->minimum.number = constraints->min;
    if (!view->maximum.number)
        view->maximum.number = constraints->max;
    if (view->length.min == 0)
        view->length.min = (size_t)value_as_integer(constraints->min_length, 0);
    if (view->length.max == SCHEMA_UNBOUNDED && constraints->max_length)
        view->length.max = (size_t)value_as_integer(constraints->max_length, INT32_MAX);
    if (view->patterns.count == 0 && constraints->pattern.regex)
        LIST_PUSH(
            arena, &view->patterns,
            (SchemaPattern){string_of(constraints->pattern.text), constraints->pattern.regex});
}

/* Outside JSON every value is text, and without a schema only its look gives it a type. */
static const Value *typed_by_look(Arena *arena, const Value *value) {
    String text = value_as_string(value);
    if (number_is_valid(text))
        return value_number(arena, text);
    return word_is_one_of(text, "true false") ? value_boolean(string_is(text, "true")) : value;
}

static void settle_type(Arena *arena, Site *site) {
    SchemaView *view = &site->view;
    const DataType *type = graph_type(site);
    if (!site->field->schema && !site_is_json(site) && site->carrier->where != PATCH_RAW &&
        !(type && (type->kind == TYPE_STRING || type->kind == TYPE_ENUM)))
        site->base = typed_by_look(arena, site->base);
    bool takes_fractions = view->type == SCHEMA_NUMBER ||
                           (type && (type->kind == TYPE_FLOAT || type->kind == TYPE_MONEY));
    view->type = schema_type_of(site->base);
    if (view->type == SCHEMA_INTEGER &&
        (takes_fractions || !number_is_integer_literal(site->base->text)))
        view->type = view->types & SCHEMA_NUMBER ? SCHEMA_NUMBER : SCHEMA_INTEGER;
    if (view->type == SCHEMA_STRING && view->format.length == 0)
        view->format = guess_format(arena, site->name, site->base->text);
    if (type && type->kind == TYPE_ENUM && !view->enumeration && view->type == SCHEMA_STRING)
        view->enumeration = value_names(arena, &type->members);
    if (site->input)
        add_constraints(arena, view, &site->input->constraints);
}

static bool is_reference(Arena *arena, const Survey *survey, const Site *site) {
    if (site->view.enumeration || site->view.type == SCHEMA_BOOLEAN ||
        site->view.type == SCHEMA_OBJECT)
        return false;
    if ((site->carrier->where == PATCH_PATH || site->carrier->where == PATCH_FILENAME) &&
        survey->writes)
        return true;
    if (site->parent && site->kind != SITE_MEMBER && site->parent->is_reference)
        return true;
    return field_is_for_ids(arena, site->chosen) ||
           (site->is_wired && !words_mean_measure(site->field->words));
}

static const Value *ordinary_value(Arena *arena, const Survey *survey, const Site *site) {
    /* A filter that matches something reaches more of a read's code than one that does not. */
    const Value *seen = survey->writes ? NULL : survey_seen(arena, survey, site);
    VALUE_EACH_ITEM (value, seen)
        if (site->field->schema &&
            schema_accepts(arena, site->field->schema, value, SCHEMA_IN_REQUEST))
            return value;
    SampleOptions options = invent_options(arena, survey, site);
    const Value *value = invent_value(arena, survey, site, &options);
    return value_is_unset(value) ? value_text(arena, "text") : value;
}

RequestFields site_describe(Arena *arena, const Survey *survey, Site *site, const Value *value) {
    site->chosen = site->field;
    site->view = *schema_view(site->field->schema);
    site->is_reference = is_reference(arena, survey, site);
    site->base = value_is_unset(value) ? ordinary_value(arena, survey, site) : value;
    RequestFields others = choose_branch(arena, site);
    settle_type(arena, site);
    site->is_reference = is_reference(arena, survey, site);
    return others;
}
