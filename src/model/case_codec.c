/* The written form of cases and patches: their names, and what `pinned` holds. */
#include "model/case.h"

#define AT_ONCE_DEFAULT 8
#define AT_ONCE_LIMIT 64

/* Each list ends with NULL. A word's position is its enum value, and "" cannot be written. */
static const char *const mode_words[] = {"positive", "negative", "edge", NULL};
static const char *const scope_words[] = {"", "reuse", "isolated", "shared", NULL};
#define FAMILY_WORD(NAME, name) #name,
static const char *const family_words[] = {"", ALL_FAMILIES(FAMILY_WORD) "all", NULL};
static const char *const op_words[] = {"remove", "set", "add", "cut", "copy", NULL};
static const char *const sequence_words[] = {"",      "twice",         "at-once", "without",
                                             "after", "after-cleanup", NULL};
static const char *const auth_words[] = {"", "none", "wrong", "other", "no-csrf", NULL};

static const char *const case_keys[] = {"id",       "mode", "input", "value", "patch",
                                        "sequence", "auth", "found", NULL};
static const char *const patch_keys[] = {"where", "path", "op", "value", "verbatim", NULL};
static const char *const sequence_keys[] = {"kind", "step", "times", NULL};

/* The position of `name`, or -1 after an error that calls it an unknown `what`. */
static int find_word(const char *const *words, const char *what, String name, Location location,
                     Error *error) {
    NameList valid = {0};
    for (int i = 0; words[i]; i++)
        if (name.length > 0 && string_is(name, words[i]))
            return i;
    for (int i = 0; words[i]; i++)
        if (words[i][0])
            LIST_PUSH(error->arena, &valid, words[i]);
    error_set(error, location, "unknown %s %s", what, string_quote(error->arena, name));
    error_suggest(error, name, &valid);
    return -1;
}

static NameList set_names(Arena *arena, const char *const *words, unsigned set) {
    NameList names = {0};
    for (unsigned i = 0; words[i]; i++)
        if (set & (1U << i))
            LIST_PUSH(arena, &names, words[i]);
    return names;
}

const char *mode_name(CaseMode mode) {
    return mode_words[mode];
}

const char *fuzz_scope_name(FuzzScope scope) {
    return scope_words[scope];
}

const char *family_name(Family family) {
    return family_words[family];
}

bool mode_set_add(ModeSet *set, String name, Location location, Error *error) {
    int mode = find_word(mode_words, "fuzz mode", name, location, error);
    if (mode >= 0)
        *set |= MODE_BIT(mode);
    return mode >= 0;
}

bool family_set_add(FamilySet *set, String name, Location location, Error *error) {
    int family = find_word(family_words, "fuzz family", name, location, error);
    if (family >= 0)
        *set |= family == FAMILY_COUNT ? FAMILIES_ALL : FAMILY_BIT(family);
    return family >= 0;
}

bool fuzz_scope_parse(String name, FuzzScope *scope, Location location, Error *error) {
    int found = find_word(scope_words, "fuzz scope", name, location, error);
    if (found >= 0)
        *scope = (FuzzScope)found;
    return found >= 0;
}

NameList mode_set_names(Arena *arena, ModeSet set) {
    return set_names(arena, mode_words, set);
}

NameList family_set_names(Arena *arena, FamilySet set) {
    return set_names(arena, family_words, set & FAMILIES_ALL);
}

static bool check_mapping(const Value *value, const char *what, const char *const *keys,
                          Error *error) {
    if (!value_is(value, VALUE_OBJECT))
        return error_set(error, value_location(value), "%s must be a mapping, not %s", what,
                         value_describe(value));
    VALUE_EACH_MEMBER (member, value)
        find_word(keys, "key", member->key, member_location(member), error);
    return true;
}

/* A scalar member as it is spelled; empty if it is unset or a container, which is an error. */
static String read_scalar(const Value *object, const char *key, Error *error) {
    const Value *value = value_get(object, key);
    if (value_is(value, VALUE_ARRAY) || value_is(value, VALUE_OBJECT))
        error_set(error, value->location, "\"%s\" must be text, not %s", key,
                  value_describe(value));
    return value_is_unset(value) ? STRING("") : value_spelling(value);
}

static const char *read_name(Arena *arena, const Value *object, const char *key, Error *error) {
    String name = read_scalar(object, key, error);
    return name.length > 0 ? string_to_text(arena, name) : NULL;
}

/* A required member that is one of `words`. Gives 0 after an error. */
static int read_word(const Value *object, const char *key, const char *const *words,
                     const char *what, Error *error) {
    const Value *value = value_get(object, key);
    if (value_is_unset(value)) {
        NameList valid = set_names(error->arena, words, words[0][0] ? ~0U : ~1U);
        error_set(error, object->location, "\"%s\" is required", key);
        error_hint(error, "it is one of %s", names_join(error->arena, &valid, ", "));
        return 0;
    }
    int found = find_word(words, what, value_spelling(value), value->location, error);
    return found < 0 ? 0 : found;
}

static Patch decode_patch(const Value *value, Error *error) {
    const Value *verbatim = value_get(value, "verbatim"), *operand = value_get(value, "value");
    Patch patch = {.value = value_is_unset(operand) ? NULL : operand,
                   .verbatim = value_is_true(verbatim)};
    size_t before = error->error_count;
    const char *place_words[PATCH_PLACE_COUNT + 1] = {0};
    for (PatchPlace place = 0; place < PATCH_PLACE_COUNT; place++)
        place_words[place] = patch_place_name(place);
    patch.where = (PatchPlace)read_word(value, "where", place_words, "patch \"where\"", error);
    patch.op = (PatchOp)read_word(value, "op", op_words, "patch op", error);
    patch.path = read_scalar(value, "path", error);
    if (patch.path.length == 0 && patch.where != PATCH_RAW)
        error_set(error, value->location, "a patch needs a \"path\"");
    if (!value_is_unset(verbatim) && !value_is(verbatim, VALUE_BOOLEAN))
        error_set(error, verbatim->location, "\"verbatim\" must be true or false");
    if (error->error_count > before)
        return patch;

    int64_t segment = 0;
    if (patch.where == PATCH_PATH && !string_to_int64(patch.path, &segment)) {
        error_set(error, value->location, "a path patch names its segment by number");
        error_hint(error, "0 is the first segment, and -1 the last");
    }
    if (patch.where == PATCH_FILENAME && patch.op != PATCH_SET)
        error_set(error, value->location, "a filename patch can only \"set\"");
    else if (patch.op == PATCH_CUT && patch.where != PATCH_RAW)
        error_set(error, value->location, "only a raw patch can \"cut\"");
    else if (patch.op == PATCH_CUT && patch.value && value_as_integer(patch.value, -1) < 0)
        error_set(error, operand->location, "the value of a cut is a number of bytes");
    if (patch.op == PATCH_COPY && !string_contains(value_as_string(patch.value), STRING(".")))
        error_set(error, value->location,
                  "the value of a copy names a field, as body.items.0 does");
    return patch;
}

bool patches_decode(Arena *arena, const Value *value, Patches *patches, Error *error) {
    size_t before = error->error_count;
    if (!value_is(value, VALUE_ARRAY))
        return error_set(error, value_location(value), "\"patch\" must be a list, not %s",
                         value_describe(value));
    VALUE_EACH_ITEM (item, value) {
        if (!check_mapping(item, "a patch", patch_keys, error))
            continue;
        Patch patch = decode_patch(item, error);
        LIST_PUSH(arena, patches, patch);
    }
    return error->error_count == before;
}

static PatchRecord patch_record(const Patch *patch) {
    return (PatchRecord){.where = patch_place_name(patch->where),
                         .op = op_words[patch->op],
                         .path = patch->where == PATCH_RAW ? STRING("") : patch->path,
                         .value = value_is_unset(patch->value) ? NULL : patch->value,
                         .verbatim = patch->verbatim};
}

Value *patches_encode(Arena *arena, const Patches *patches) {
    Value *list = value_array(arena);
    LIST_EACH (const Patch, patch, patches) {
        PatchRecord record = patch_record(patch);
        value_push(arena, list, record_value(arena, &patch_record_type, &record));
    }
    return list;
}

static Sequence decode_sequence(Arena *arena, const Value *value, Error *error) {
    Sequence sequence = {0};
    if (!check_mapping(value, "\"sequence\"", sequence_keys, error))
        return sequence;
    sequence.kind = (SequenceKind)read_word(value, "kind", sequence_words, "sequence", error);
    sequence.step = read_name(arena, value, "step", error);
    if (sequence.kind == SEQUENCE_NONE)
        return sequence;
    bool needs_step = sequence.kind != SEQUENCE_TWICE && sequence.kind != SEQUENCE_AT_ONCE;
    if (needs_step != (sequence.step != NULL))
        error_set(error, value->location, "the sequence \"%s\" %s \"step\"",
                  sequence_words[sequence.kind], needs_step ? "needs a" : "takes no");
    const Value *times = value_get(value, "times");
    int64_t count = value_is_unset(times) ? AT_ONCE_DEFAULT : value_as_integer(times, 0);
    if (sequence.kind != SEQUENCE_AT_ONCE && !value_is_unset(times))
        error_set(error, times->location, "only the sequence \"at-once\" takes \"times\"");
    else if (count < 2 || count > AT_ONCE_LIMIT)
        error_set(error, value_location(times), "\"times\" must be from 2 to %d", AT_ONCE_LIMIT);
    else if (sequence.kind == SEQUENCE_AT_ONCE)
        sequence.times = (size_t)count;
    return sequence;
}

static void decode_edit(Arena *arena, const Value *value, Case *result, Error *error) {
    const Value *operand = value_get(value, "value"), *patch = value_get(value, "patch");
    const Value *sequence = value_get(value, "sequence");
    size_t before = error->error_count;
    result->input = read_name(arena, value, "input", error);
    result->value = value_is_unset(operand) ? NULL : operand;
    if (!value_is_unset(patch))
        patches_decode(arena, patch, &result->patches, error);
    if (!value_is_unset(sequence))
        result->sequence = decode_sequence(arena, sequence, error);
    if (!value_is_unset(value_get(value, "auth")))
        result->auth = (CaseAuth)read_word(value, "auth", auth_words, "credential", error);

    bool edits = result->input || result->patches.count > 0 || result->sequence.kind ||
                 result->auth || text_equal(result->id, PLAIN_CASE);
    if (result->value && result->patches.count > 0)
        error_set(error, value->location, "a pinned case has \"value\" or \"patch\", not both");
    else if (error->error_count == before && (!edits || (result->value && !result->input)))
        error_set(error, value->location, "a pinned case needs \"input\" or \"patch\"");
}

bool case_decode(Arena *arena, const Value *value, Case *result, Error *error) {
    size_t before = error->error_count;
    *result = (Case){.pinned = true, .location = value_location(value)};
    if (!check_mapping(value, "a pinned case", case_keys, error))
        return false;
    result->id = read_name(arena, value, "id", error);
    if (!result->id)
        error_set(error, value->location, "a pinned case needs an \"id\"");
    result->mode = (CaseMode)read_word(value, "mode", mode_words, "fuzz mode", error);
    decode_edit(arena, value, result, error);
    result->found = finding_find(read_scalar(value, "found", error));
    return error->error_count == before;
}

FuzzRecord *case_record(Arena *arena, const Case *fuzz_case, const char *target) {
    const char *dot = strrchr(fuzz_case->id, '.');
    const Sequence *sequence = &fuzz_case->sequence;
    FuzzRecord *record = ARENA_NEW(arena, FuzzRecord);
    record->id = fuzz_case->id;
    record->target = target;
    record->mode = mode_name(fuzz_case->mode);
    record->strategy = dot ? dot + 1 : fuzz_case->id;
    record->input = fuzz_case->input;
    record->value = fuzz_case->value;
    record->auth = fuzz_case->auth == CASE_AUTH_OWN ? NULL : auth_words[fuzz_case->auth];
    LIST_EACH (const Patch, patch, &fuzz_case->patches)
        LIST_PUSH(arena, &record->patch, patch_record(patch));
    if (sequence->kind != SEQUENCE_NONE)
        record->sequence = (SequenceRecord){
            .kind = sequence_words[sequence->kind],
            .step = sequence->step,
            .times = sequence->kind == SEQUENCE_AT_ONCE ? (int64_t)sequence->times : 0};
    return record;
}

Value *case_encode(Arena *arena, const Case *fuzz_case) {
    FuzzRecord *record = case_record(arena, fuzz_case, NULL);
    record->finding = finding_name(fuzz_case->found);
    return record_value(arena, &pinned_case_type, record);
}
