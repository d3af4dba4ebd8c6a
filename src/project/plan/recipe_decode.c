#include "project/plan/recipe.h"
#include "project/plan/shapes.h"

/* Reads one member of a mapping whose keys the author picks. */
typedef bool DecodeEntry(Decoder *decoder, const Member *member, Recipe *recipe);

static bool decode_entries(Decoder *decoder, const Value *value, DecodeEntry *decode,
                           Recipe *recipe) {
    if (!decode_expect_mapping(decoder, value))
        return false;
    bool ok = true;
    VALUE_EACH_MEMBER (member, value)
        ok &= decode(decoder, member, recipe);
    return ok;
}

static bool decode_slot_choice(Decoder *decoder, const Member *member, Recipe *recipe) {
    SlotChoice choice = {string_to_text(decoder->arena, member->key), NULL,
                         member_location(member)};
    if (!value_is_unset(member->value) &&
        !decode_member(decoder, member, decode_filled_text, (void *)&choice.option))
        return false;
    if (choice.option)
        LIST_PUSH(decoder->arena, &recipe->choices, choice);
    return true;
}

static bool decode_target(Decoder *decoder, const Member *member, const char *form,
                          StepReference *target) {
    const char *key = string_to_text(decoder->arena, member->key);
    return step_reference_parse(decoder->arena, key, member_location(member), target) ||
           error_set(decoder->error, member_location(member), "the key %s must be written as %s",
                     text_quote(decoder->arena, key), form);
}

static bool decode_value_override(Decoder *decoder, const Member *member, Recipe *recipe) {
    ValueOverride override = {0};
    if (!decode_target(decoder, member, "step.input", &override.target) ||
        !decode_member(decoder, member, decode_literal, &override.literal))
        return false;
    LIST_PUSH(decoder->arena, &recipe->values, override);
    return true;
}

static const Shape selection_changes_shape = SHAPE(
    Selection, "a selection override",
    {"strategy", decode_selection_strategy, offsetof(Selection, strategy)},
    {"filter", decode_expanded_predicate, offsetof(Selection, filter)},
    {"sortField", decode_filled_text, offsetof(Selection, sort_field)},
    {"index", decode_count, offsetof(Selection, index)},
    {"onTie", decode_tie_policy, offsetof(Selection, on_tie)}, FIELD_LOCATION(Selection, location));

static bool decode_selection_override(Decoder *decoder, const Member *member, Recipe *recipe) {
    SelectionOverride override = {0};
    if (!decode_target(decoder, member, "step.selection", &override.target) ||
        !decode_shape(decoder, member->value, &selection_changes_shape, &override.changes))
        return false;
    LIST_PUSH(decoder->arena, &recipe->selections, override);
    return true;
}

static bool decode_assertion_override(Decoder *decoder, const Member *member, Recipe *recipe) {
    AssertionOverride override = {.target = {.step = string_to_text(decoder->arena, member->key),
                                             .location = member_location(member)}};
    Decoder list = *decoder;
    list.field = &(Field){.detail = &override_assertion_shape};
    if (!value_is_unset(member->value) &&
        !decode_member(&list, member, decode_list, &override.assertions))
        return false;
    LIST_PUSH(decoder->arena, &recipe->assertions, override);
    return true;
}

static bool decode_choices(Decoder *decoder, const Value *value, void *target) {
    return decode_entries(decoder, value, decode_slot_choice, target);
}

static bool decode_value_overrides(Decoder *decoder, const Value *value, void *target) {
    return decode_entries(decoder, value, decode_value_override, target);
}

static bool decode_selection_overrides(Decoder *decoder, const Value *value, void *target) {
    return decode_entries(decoder, value, decode_selection_override, target);
}

static bool decode_assertion_overrides(Decoder *decoder, const Value *value, void *target) {
    return decode_entries(decoder, value, decode_assertion_override, target);
}

static const Shape selection_shape =
    SHAPE(Recipe, "the selection of a recipe",
          {"workflow", decode_text, offsetof(Recipe, workflow), FIELD_REQUIRED},
          {"description", decode_text, offsetof(Recipe, description)},
          {"choices", decode_choices, 0}, {"addons", decode_names, offsetof(Recipe, addons)},
          {"layers", decode_names, offsetof(Recipe, layers)});

static const Shape overrides_shape = SHAPE(
    Recipe, "the overrides of a recipe", {"values", decode_value_overrides, 0},
    {"selections", decode_selection_overrides, 0}, {"assertions", decode_assertion_overrides, 0});

static const Shape recipe_shape =
    SHAPE(Recipe, "a recipe", {"kind", decode_unused_text, 0, FIELD_REQUIRED},
          {"metadata", decode_struct, offsetof(Recipe, metadata), .detail = &plan_metadata_shape},
          {"selection", decode_struct, 0, FIELD_REQUIRED, &selection_shape},
          {"overrides", decode_struct, 0, .detail = &overrides_shape});

bool recipe_is_document(const Value *document) {
    return value_is_text(value_get(document, "kind"), "recipe");
}

const Recipe *recipe_decode(Arena *arena, const Value *document, Error *error) {
    Recipe *recipe = ARENA_NEW(arena, Recipe);
    recipe->selection = value_get(document, "selection");
    Decoder decoder = {.arena = arena, .error = error};
    return decode_shape(&decoder, document, &recipe_shape, recipe) ? recipe : NULL;
}
