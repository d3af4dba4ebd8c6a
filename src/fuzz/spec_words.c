#include "fuzz/spec_words.h"

#include "fuzz/fields.h"

/* The inputs in a template's path come in the order of the spec's parameters. */
static String parameter_name(const Target *target, const char *input) {
    const OpenApiOperation *operation = node_operation(target->step->node);
    String rest = string_of(operation ? operation->path : ""), before, name;
    LIST_EACH (const LayoutSlot, slot, &target->layout->slots) {
        if (slot->place != PLACE_PATH)
            continue;
        if (!string_cut(rest, '{', &before, &rest) || !string_cut(rest, '}', &name, &rest))
            break;
        if (text_equal(slot->input, input))
            return name;
    }
    return string_of(input);
}

const char *field_in_spec_words(Arena *arena, const Target *target, const char *field) {
    if (!target->plan->host->is_from_spec || !string_starts_with(string_of(field), STRING("path.")))
        return field;
    return text_format(arena, "path.%s",
                       string_printable(arena, parameter_name(target, field + strlen("path."))));
}

static void add_name(Arena *arena, Value *names, String key, const Target *target,
                     const char *field) {
    const char *name = strchr(field_in_spec_words(arena, target, field), '.');
    if (name && !string_is(key, name + 1))
        value_set(arena, names, key, value_text(arena, name + 1));
}

Value *case_spec_names(Arena *arena, const Target *target, const Case *fuzz_case) {
    Value *names = value_object(arena);
    if (fuzz_case->value && target->plan->host->is_from_spec)
        add_name(arena, names, string_of(fuzz_case->input), target,
                 field_of_input(arena, target->layout, fuzz_case->input));
    LIST_EACH (const Patch, patch, &fuzz_case->patches)
        if (patch->where == PATCH_PATH)
            add_name(arena, names, patch->path, target,
                     field_of_patch(arena, target->layout, patch));
    return names->count > 0 ? names : NULL;
}
