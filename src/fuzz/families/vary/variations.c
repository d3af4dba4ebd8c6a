#include "fuzz/families/vary/variations.h"

#include "base/excerpt.h"

#include "fuzz/families/vary/invent.h"

enum { LIKELY_MEMBERS = 8, MEMBER_LIMIT = 256 };

static void offer_members(Variator *variator) {
    Arena *arena = variator->arena;
    const Value *members = variator->site->view.enumeration;
    for (size_t i = 0; i < members->count && i < MEMBER_LIMIT; i++) {
        String text = excerpt_of(value_to_text(arena, members->items[i]), 40);
        offer(variator, text_format(arena, "enum-%s", string_printable(arena, text)),
              VARIATION_NAMED, rank_after(RANK_FIRST, (unsigned)(i / LIKELY_MEMBERS)),
              members->items[i]);
    }
    if (variator->site->view.type != SCHEMA_STRING || variator->survey->basis->message) {
        /* A protobuf enum is open: any number can be sent for it. */
        offer(variator, "not-in-enum", VARIATION_FORBIDDEN, RANK_FIRST,
              value_integer(arena, 987654));
        offer(variator, "negative", VARIATION_FORBIDDEN, RANK_SECOND, value_integer(arena, -1));
        return;
    }
    String own = variator->site->base->text, upper = string_upper(arena, own);
    offer_string(variator, "not-in-enum", VARIATION_FORBIDDEN, RANK_FIRST,
                 STRING("aat-fuzz-not-a-member"));
    offer_string(variator, "enum-wrong-case", VARIATION_FORBIDDEN, RANK_SECOND,
                 string_equal(own, upper) ? string_lower(arena, own) : upper);
    offer_string(variator, "empty", VARIATION_FORBIDDEN, RANK_SECOND, STRING(""));
}

static void offer_wrong_types(Variator *variator) {
    Arena *arena = variator->arena;
    const Site *site = variator->site;
    SchemaType type = site->view.type;
    bool is_container = type == SCHEMA_ARRAY || type == SCHEMA_OBJECT;
    const Value *scalar = value_text(arena, type == SCHEMA_BOOLEAN ? "not-a-boolean"
                                            : is_container         ? "text"
                                                                   : "not-a-number");
    if (type == SCHEMA_STRING && !site_is_quoted_integer(site))
        scalar =
            site->is_reference ? value_integer(arena, 1912345678) : value_integer(arena, 12345);
    if (site_is_json(site) || type != SCHEMA_STRING || site_is_quoted_integer(site))
        offer(variator, "wrong-type", VARIATION_FORBIDDEN, RANK_FIRST, scalar);
    if (!site_is_json(site))
        return;
    Value *list = value_array(arena), *object = value_object(arena);
    value_push(arena, list, value_text(arena, "text"));
    value_add_text(arena, object, "key", "text");
    /* A lookup by a list fails in another way than a lookup by a wrong word. */
    bool is_looked_up = site->view.enumeration || site->is_reference;
    if (type != SCHEMA_ARRAY)
        offer(variator, "as-list", VARIATION_FORBIDDEN,
              is_container || is_looked_up ? RANK_SECOND : RANK_THIRD, list);
    if (type != SCHEMA_OBJECT)
        offer(variator, "as-object", VARIATION_FORBIDDEN, is_container ? RANK_SECOND : RANK_LAST,
              object);
    if (is_container)
        offer(variator, "as-number", VARIATION_FORBIDDEN, RANK_THIRD,
              value_integer(arena, 1912345678));
    else if (type == SCHEMA_INTEGER && !site->is_reference)
        offer(variator, "as-boolean", VARIATION_FORBIDDEN, RANK_LAST, value_boolean(true));
}

static void offer_absence(Variator *variator) {
    const Site *site = variator->site;
    if (site->kind == SITE_BRANCH || site == variator->survey->body)
        return;
    if (site->is_in_parent && site->kind != SITE_ELEMENT && site->carrier->where != PATCH_PATH)
        offer(variator, "missing",
              site->field->required                    ? VARIATION_FORBIDDEN
              : site->field->schema && !site->is_wired ? VARIATION_PLAUSIBLE
                                                       : VARIATION_ODD,
              RANK_FIRST, NULL);
    /* To protobuf, null is the same as leaving the field out. */
    if (site_is_json(site) && variator->survey->basis->request->protocol == PROTOCOL_HTTP)
        offer(variator, "null",
              !site->view.nullable ? VARIATION_FORBIDDEN
              : site->is_sent      ? VARIATION_PLAUSIBLE
                                   : VARIATION_ODD,
              RANK_FIRST, value_null());
}

static void offer_reference(Variator *variator) {
    const Site *site = variator->site;
    /* An ID that had to be made up is unknown already, and the sequence family sees to wired ones.
     */
    if (site->is_sent && !(site->is_wired && site->input))
        offer(variator, "unknown-id", VARIATION_ODD, RANK_FIRST,
              invent_unknown_id(variator->arena, site));
    if (site->view.type == SCHEMA_STRING && !site_is_quoted_integer(site))
        offer_impossible_strings(variator);
    else
        offer_impossible_numbers(variator);
}

static void offer_by_type(Variator *variator) {
    const Site *site = variator->site;
    if (site->view.enumeration) {
        offer_members(variator);
    } else if (site->view.type == SCHEMA_ARRAY) {
        offer_array(variator);
    } else if (site->view.type == SCHEMA_OBJECT) {
        offer_object(variator);
    } else if (site->view.type == SCHEMA_BOOLEAN) {
        offer(variator, "true", VARIATION_NAMED, RANK_FIRST, value_boolean(true));
        offer(variator, "false", VARIATION_NAMED, RANK_FIRST, value_boolean(false));
    } else if (site->carrier->file && !text_equal(site->carrier->file->extension, "txt")) {
        offer_file_contents(variator);
    } else if (site->is_reference && (variator->survey->writes || site->is_wired)) {
        offer_reference(variator);
    } else if (site->view.type != SCHEMA_STRING || site_is_quoted_integer(site)) {
        offer_numbers(variator);
    } else {
        offer_strings(variator);
    }
}

Variations site_variations(Arena *arena, const Survey *survey, const Site *site) {
    Variator variator = {arena, survey, site};
    if (site->holds_skipped)
        return variator.variations;
    if (site->carrier->where == PATCH_FILENAME) {
        offer_file_names(&variator);
        return variator.variations;
    }
    bool is_listed = site->view.enumeration || site->view.type == SCHEMA_BOOLEAN;
    if (!site->is_in_parent && (!is_listed || site->kind == SITE_BRANCH))
        offer(&variator, "present", VARIATION_PLAUSIBLE, RANK_FIRST, site->base);
    offer_absence(&variator);
    if (site->view.read_only && !site->is_sent)
        return variator.variations;
    offer_by_type(&variator);
    if (site->kind != SITE_BRANCH && site != survey->body)
        offer_wrong_types(&variator);
    return variator.variations;
}

struct Groundwork {
    const Survey *survey;
    Map variations; /* by site */
};

const Survey *yield_survey(Yield *yield, const Basis *basis) {
    if (!yield->groundwork) {
        yield->groundwork = ARENA_NEW(yield->arena, struct Groundwork);
        yield->groundwork->survey = survey_create(yield->arena, basis);
    }
    return yield->groundwork->survey;
}

Variations yield_variations(Yield *yield, const Site *site) {
    Variations *known = map_get_pointer(&yield->groundwork->variations, site);
    if (!known) {
        known = ARENA_NEW(yield->arena, Variations);
        *known = site_variations(yield->arena, yield->groundwork->survey, site);
        map_put_pointer(yield->arena, &yield->groundwork->variations, site, known);
    }
    return *known;
}
