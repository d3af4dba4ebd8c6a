#include "fuzz/families/vary/carriers.h"
#include "wire/client.h"

/* Servers and proxies close the connection on a longer line or header, which would pass for a
 * crash. */
enum { PARAMETER_LIMIT = 3800 };

static bool has_pair(const TextPairs *pairs, size_t count, String name) {
    for (size_t i = 0; i < count; i++)
        if (string_equal(pairs->items[i].name, name))
            return true;
    return false;
}

static bool write_pairs(Arena *arena, const Carrier *carrier, const Value *value,
                        Patches *patches) {
    TextPairs pairs = {0};
    if (value)
        pairs = openapi_encode_pairs(arena, &carrier->parameter, value);
    LIST_EACH (const String, name, &carrier->sent_names)
        if (!has_pair(&pairs, pairs.count, *name))
            LIST_PUSH(arena, patches, (Patch){carrier->where, *name, PATCH_REMOVE});
    /* A number stays one, so that narrowing bisects it rather than its digits. */
    bool is_number = pairs.count == 1 && value_is(value, VALUE_NUMBER);
    for (size_t i = 0; i < pairs.count; i++) {
        const TextPair *pair = &pairs.items[i];
        LIST_PUSH(arena, patches,
                  (Patch){carrier->where, pair->name,
                          has_pair(&pairs, i, pair->name) ? PATCH_ADD : PATCH_SET,
                          is_number ? value : value_string(arena, pair->value)});
    }
    return !has_pair(&pairs, pairs.count, STRING(""));
}

bool carrier_write(Arena *arena, const Basis *basis, const Carrier *carrier, const Value *value,
                   Patches *patches) {
    const OpenApiParameter *parameter = &carrier->parameter;
    if (carrier->notation) {
        carrier->notation->compare(arena, parameter->schema, carrier->sent, value, patches);
        return true;
    }
    if (carrier->where == PATCH_FILENAME) {
        /* Verbatim, so that narrowing does not cut it down to a name that an older file may have.
         */
        LIST_PUSH(arena, patches,
                  (Patch){.where = PATCH_FILENAME,
                          .path = string_of(parameter->name),
                          .op = PATCH_SET,
                          .value = value,
                          .verbatim = true});
        return true;
    }
    String text = value ? openapi_encode_parameter(arena, parameter, value) : STRING("");
    bool is_plain = parameter->style == PARAMETER_STYLE_SIMPLE && value_has_text(value);
    Patch patch = {carrier->where, string_of(parameter->name), value ? PATCH_SET : PATCH_REMOVE,
                   value};
    if (carrier->where != PATCH_RAW && carrier->where != PATCH_FORM &&
        text.length > PARAMETER_LIMIT)
        return false;
    if (carrier->where == PATCH_PATH) {
        patch.path = string_format(arena, "%d", carrier->segment);
        patch.verbatim = !is_plain || carrier->before.length + carrier->after.length > 0;
        text = string_concat(arena, string_concat(arena, carrier->before, text), carrier->after);
        patch.value = patch.verbatim ? value_string(arena, text) : value;
    } else if (carrier->where == PATCH_HEADER) {
        patch.value = is_plain || !value ? value : value_string(arena, text);
        if (!wire_header_is_valid(basis->request->protocol, string_lower(arena, patch.path), text))
            return false;
    } else if (carrier->where != PATCH_RAW) {
        return write_pairs(arena, carrier, value, patches);
    }
    LIST_PUSH(arena, patches, patch);
    return true;
}
