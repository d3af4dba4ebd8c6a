#include "base/encoding.h"
#include "base/random.h"
#include "model/event.h"
#include "report/batch_document.h"
#include "report/redactor.h"
#include "unit.h"

#define SECRET "a-long-secret"

static const RecordType *const types[] = {&step_record_type, &cause_record_type,
                                          &skip_record_type, &run_metadata_type,
                                          &run_ending_type,  &batch_document_type};

static Value *sample_of(Arena *arena, const RecordType *type, Random *random);

static const Value *sample_member(Arena *arena, const RecordKey *key, Random *random) {
    String text = key->traits & OUR_WORD ? STRING("word") : STRING("\"" SECRET "\" é");
    const Value *item =
        value_string(arena, key->traits & HOLDS_BASE64 ? base64_encode(arena, text) : text);
    if (key->type)
        item = sample_of(arena, key->type, random);
    Value *list = value_array(arena);
    value_push(arena, list, item);
    value_push(arena, list, item);
    return key->kind == KEY_FLAG    ? value_boolean(true)
           : key->kind == KEY_COUNT ? value_integer(arena, 7)
           : key->kind == KEY_NAMES || key->kind == KEY_LIST || key->kind == KEY_VALUE ? list
                                                                                       : item;
}

/* Has the first key and some others. Each string that is no word of ours holds the secret. */
static Value *sample_of(Arena *arena, const RecordType *type, Random *random) {
    Value *object = value_object(arena);
    RECORD_EACH_KEY (key, type)
        if (!(key->traits & READ_ONLY) && (key == type->keys || key->traits & ALWAYS ||
                                           key->guard || random_below(random, 3) > 0))
            value_add_member(arena, object, key->name, sample_member(arena, key, random));
    return object;
}

static String written(Arena *arena, const RecordType *type, const void *record) {
    Buffer out = {.arena = arena};
    record_write(&out, type, record);
    return buffer_string(&out);
}

TEST(what_is_read_is_written_back_the_same) {
    Random random = {1};
    for (size_t i = 0; i < 20 * COUNT_OF(types); i++) {
        const RecordType *type = types[i % COUNT_OF(types)];
        const Value *sample = sample_of(arena, type, &random);
        const void *record = record_copy(arena, type, record_read(arena, type, sample));
        assert_string_is(written(arena, type, record), json_encode(arena, sample).bytes);
        assert_json_is(record_value(arena, type, record), json_encode(arena, sample).bytes);
    }
}

TEST(redaction_reaches_every_key_and_leaves_the_original) {
    Redactor *redactor = redactor_create(arena);
    secrets_add(redactor_secrets(redactor), SECRET_GIVEN, STRING(SECRET));
    Random random = {2};
    String encoded = base64_encode(arena, STRING("\"" SECRET "\" é"));
    for (size_t i = 0; i < 20 * COUNT_OF(types); i++) {
        const RecordType *type = types[i % COUNT_OF(types)];
        const Value *sample = sample_of(arena, type, &random);
        const void *record = record_read(arena, type, sample);
        String clean = written(arena, type, redact_record(arena, redactor, type, record));
        assert_false(string_contains(clean, STRING(SECRET)) || string_contains(clean, encoded));
        assert_string_is(written(arena, type, record), json_encode(arena, sample).bytes);
    }
}

TEST(a_key_of_another_type_or_name_is_as_good_as_absent) {
    static const char *const rows[][2] = {
        {"{node: 7, request: x, fuzz: [], iterations: {a: 1}, novel: 1}",
         "{\"durationMs\":0,\"inputs\":null}"},
        {"{durationMs: -1, retryCount: 99999999999, error: ''}",
         "{\"durationMs\":0,\"inputs\":null}"},
        {"{duration_ms: 5}", "{\"durationMs\":5,\"inputs\":null}"},
        {"{durationMs: 4, duration_ms: 5}", "{\"durationMs\":4,\"inputs\":null}"},
        {"[1]", "{\"durationMs\":0,\"inputs\":null}"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_is(
            written(arena, &step_record_type,
                    record_read(arena, &step_record_type, unit_value(arena, rows[i][0]))),
            rows[i][1]);
}

TEST(snake_case_changes_our_keys_and_not_the_users) {
    const void *fuzz =
        record_read(arena, &fuzz_record_type,
                    unit_value(arena, "{value: {aB: 1}, stale: {bodyError: {rulePath: x}}}"));
    assert_json_is(record_snake_case(arena, &fuzz_record_type, fuzz),
                   "{\"input\":\"\",\"strategy\":\"\",\"value\":{\"aB\":1},"
                   "\"stale\":{\"body_error\":{\"rule_path\":\"x\"}}}");
}

RUN_TESTS(CASE(what_is_read_is_written_back_the_same),
          CASE(redaction_reaches_every_key_and_leaves_the_original),
          CASE(a_key_of_another_type_or_name_is_as_good_as_absent),
          CASE(snake_case_changes_our_keys_and_not_the_users))
