/* Decodes an entry of a graph's `workflows`. */
#include "project/graph_parts.h"

static bool decode_kind(Decoder *decoder, const Value *value, void *target) {
    if (!decode_expect_scalar(decoder, value))
        return false;
    if (value_is_text(value, "slot")) {
        *(WorkflowKind *)target = WORKFLOW_SLOT;
    } else if (value_is_text(value, "addon")) {
        *(WorkflowKind *)target = WORKFLOW_ADDON;
    } else if (!value_is_text(value, "")) {
        error_warn(decoder->error, value->location, "unknown kind %s is read as a base workflow",
                   string_quote(decoder->arena, value_spelling(value)));
        error_hint(decoder->error, "write slot or addon, or leave the key out");
    }
    return true;
}

/* The target of these two is the whole Workflow. */

static bool decode_inject(Decoder *decoder, const Value *value, void *target) {
    if (!decode_expect_mapping(decoder, value))
        return false;
    Workflow *workflow = target;
    bool good = true;
    VALUE_EACH_MEMBER (member, value) {
        Injection injection = {.input = string_to_text(decoder->arena, member->key)};
        good &= decode_member(decoder, member, decode_inject_value, &injection.value);
        LIST_PUSH(decoder->arena, &workflow->inject, injection);
    }
    return good;
}

static bool decode_wire(Decoder *decoder, const Value *value, void *target) {
    if (!decode_expect_mapping(decoder, value))
        return false;
    Workflow *workflow = target;
    bool good = true;
    VALUE_EACH_MEMBER (member, value) {
        Wiring wiring = {.input = string_to_text(decoder->arena, member->key),
                         .location = member->value->location};
        if (!value_is_unset(member->value))
            good &= decode_member(decoder, member, decode_text, &wiring.source);
        if (wiring.source)
            LIST_PUSH(decoder->arena, &workflow->wire, wiring);
    }
    return good;
}

static void finish_slot(Decoder *decoder, const Value *value, void *target) {
    WorkflowSlot *slot = target;
    if (!slot->name) {
        slot->name = "";
        error_warn(decoder->error, value_location(value), "the slot has no name");
    }
    if (slot->options.count == 0)
        error_warn(decoder->error, value_location(value), "the slot has no options");
}

static const Shape slot_shape = SHAPE_FINISHED(
    WorkflowSlot, "a slot", finish_slot, {"name", decode_filled_text, offsetof(WorkflowSlot, name)},
    {"description", decode_text, offsetof(WorkflowSlot, description)},
    {"options", decode_names, offsetof(WorkflowSlot, options)},
    {"default", decode_filled_text, offsetof(WorkflowSlot, default_option)},
    FIELD_LOCATION(WorkflowSlot, location));

static void finish_workflow(Decoder *decoder, const Value *value, void *target) {
    const Workflow *workflow = target;
    if (workflow->inject.count && workflow->kind != WORKFLOW_SLOT)
        error_set(decoder->error, decode_key_location(value, "inject"),
                  "only a workflow of kind slot can inject values");
    if (workflow->after.count && workflow->kind != WORKFLOW_ADDON)
        error_warn(decoder->error, decode_key_location(value, "after"),
                   "after has no effect outside a workflow of kind addon");
    if (workflow->priority < 0)
        error_note(decoder->error, decode_value_location(value, "priority"),
                   "the priority is negative");
}

const Shape workflow_shape = SHAPE_FINISHED(
    Workflow, "a workflow", finish_workflow,
    {"name", decode_text, offsetof(Workflow, name), FIELD_REQUIRED},
    {"description", decode_text, offsetof(Workflow, description)},
    {"selectionHint", decode_text, offsetof(Workflow, selection_hint)},
    {"kind", decode_kind, offsetof(Workflow, kind)},
    {"template", decode_path, offsetof(Workflow, template_path)},
    {"slots", decode_list, offsetof(Workflow, slots), .detail = &slot_shape},
    {"inject", decode_inject, 0}, {"after", decode_name_or_names, offsetof(Workflow, after)},
    {"wire", decode_wire, 0}, {"priority", decode_integer, offsetof(Workflow, priority)},
    {"deprecated", decode_boolean, offsetof(Workflow, deprecated)},
    FIELD_LOCATION(Workflow, location));
