#include "project/plan/fuzz_block.h"

/* Adds one name to a set of modes, findings or families. */
typedef bool SetAdd(unsigned *set, String name, Location location, Error *error);

static bool decode_set(Decoder *decoder, const Value *value, SetAdd *add, unsigned *set) {
    if (!decode_expect_list(decoder, value))
        return false;
    bool ok = true;
    VALUE_EACH_ITEM (item, value)
        ok &= decode_expect_scalar(decoder, item) &&
              add(set, value_spelling(item), item->location, decoder->error);
    return ok;
}

static bool decode_modes(Decoder *decoder, const Value *value, void *target) {
    return decode_set(decoder, value, mode_set_add, target);
}

static bool decode_findings(Decoder *decoder, const Value *value, void *target) {
    return decode_set(decoder, value, finding_set_add, target);
}

static bool decode_families(Decoder *decoder, const Value *value, void *target) {
    if (value_is(value, VALUE_STRING))
        return family_set_add(target, value->text, value->location, decoder->error);
    return decode_set(decoder, value, family_set_add, target);
}

static bool decode_scope(Decoder *decoder, const Value *value, void *target) {
    return value_is_text(value, "") ||
           (decode_expect_scalar(decoder, value) &&
            fuzz_scope_parse(value_spelling(value), target, value->location, decoder->error));
}

static bool decode_accepted_status(Decoder *decoder, const Value *item, StatusPatterns *accept) {
    StatusPattern pattern;
    if (!status_pattern_parse(item, &pattern)) {
        decode_mismatch(decoder, item, "a list of statuses");
        return error_hint(decoder->error, "write codes (409), classes (4xx) or gRPC names");
    }
    if (pattern.high >= 500)
        return error_set(decoder->error, item->location,
                         "\"accept\" cannot hold %s: a 5xx is always a finding",
                         string_printable(decoder->arena, value_spelling(item)));
    LIST_PUSH(decoder->arena, accept, pattern);
    return true;
}

static bool decode_accept(Decoder *decoder, const Value *value, void *target) {
    if (!decode_expect_list(decoder, value))
        return false;
    bool ok = true;
    VALUE_EACH_ITEM (item, value)
        ok &= decode_accepted_status(decoder, item, target);
    return ok;
}

static bool decode_pinned(Decoder *decoder, const Value *value, void *target) {
    if (!decode_expect_list(decoder, value))
        return false;
    Cases *pinned = target;
    Map ids = {0};
    bool ok = true;
    VALUE_EACH_ITEM (item, value) {
        Case entry;
        ok &= case_decode(decoder->arena, item, &entry, decoder->error);
        if (entry.id && !map_put_text(decoder->arena, &ids, entry.id, item))
            ok = error_set(decoder->error, item->location, "duplicate pinned case ID %s",
                           text_quote(decoder->arena, entry.id));
        LIST_PUSH(decoder->arena, pinned, entry);
    }
    return ok;
}

static const Shape fuzz_block_shape =
    SHAPE(FuzzBlock, "a fuzz block", {"mode", decode_modes, offsetof(FuzzBlock, modes)},
          {"inputs", decode_names, offsetof(FuzzBlock, inputs)},
          {"skip", decode_names, offsetof(FuzzBlock, skip)},
          {"cases", decode_count, offsetof(FuzzBlock, cap)},
          {"only", decode_names, offsetof(FuzzBlock, only)},
          {"scope", decode_scope, offsetof(FuzzBlock, scope)},
          {"fail", decode_findings, offsetof(FuzzBlock, fail)},
          {"accept", decode_accept, offsetof(FuzzBlock, accept)},
          {"pinned", decode_pinned, offsetof(FuzzBlock, pinned)},
          {"with", decode_families, offsetof(FuzzBlock, with)},
          {"readback", decode_filled_text, offsetof(FuzzBlock, readback)});

bool decode_fuzz_block(Decoder *decoder, const Value *value, void *target) {
    FuzzBlock *block = ARENA_NEW(decoder->arena, FuzzBlock);
    block->written = value;
    block->has_fail = !value_is_unset(value_get(value, "fail"));
    *(const FuzzBlock **)target = block;
    return decode_shape(decoder, value, &fuzz_block_shape, block);
}

static void add_names(Arena *arena, Value *object, const char *key, NameList names) {
    if (names.count > 0)
        value_add(arena, object, key, value_names(arena, &names));
}

Value *fuzz_block_encode(Arena *arena, const FuzzBlock *block) {
    Value *object = value_object(arena);
    add_names(arena, object, "mode", mode_set_names(arena, block->modes));
    add_names(arena, object, "inputs", block->inputs);
    add_names(arena, object, "skip", block->skip);
    value_add_count(arena, object, "cases", block->cap);
    add_names(arena, object, "only", block->only);
    value_add_text(arena, object, "scope", fuzz_scope_name(block->scope));
    add_names(arena, object, "with", family_set_names(arena, block->with));
    value_add_text(arena, object, "readback", block->readback);
    if (block->has_fail) {
        NameList findings = finding_set_names(arena, block->fail);
        value_add(arena, object, "fail", value_names(arena, &findings));
    }
    if (block->accept.count > 0)
        value_add(arena, object, "accept", status_patterns_to_value(arena, &block->accept));
    Value *pinned = value_array(arena);
    LIST_EACH (const Case, entry, &block->pinned)
        value_push(arena, pinned, case_encode(arena, entry));
    value_add_filled(arena, object, "pinned", pinned);
    return object;
}

bool fuzz_block_generates(const FuzzBlock *block) {
    return block->pinned.count == 0 || block->modes || block->inputs.count > 0 || block->cap > 0 ||
           block->only.count > 0;
}
