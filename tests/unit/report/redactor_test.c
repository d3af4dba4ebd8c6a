#include "report/redactor.h"

#include "base/encoding.h"
#include "base/random.h"
#include "unit.h"

static Redactor *knowing(Arena *arena, const char *secrets) {
    Redactor *redactor = redactor_create(arena);
    NameList names = names_split(arena, secrets, ',');
    LIST_EACH (const char *, secret, &names)
        redactor_add_secret(redactor, string_of(*secret));
    return redactor;
}

TEST(replaces_secrets_in_text) {
    static const char *const rows[][3] = {
        {"12345678", "a12345678b12345678", "a[REDACTED]b[REDACTED]"},
        {"1234567", "1234567", "[REDACTED]"},
        {"1234567", "a1234567", "a1234567"},
        {"ééééééé", "(ééééééé)", "(ééééééé)"},
        {"12345678,1234567890", "1234567890!", "[REDACTED]!"},
        {"abcdefgh,efghijkl", "abcdefghijkl", "[REDACTED]"},
        {"a b/c+d&e", "?k=a+b%2Fc%2Bd%26e&x", "?k=[REDACTED]&x"},
        {"a b/c+d&e", "?k=a%20b%2fc%2bd%26e", "?k=[REDACTED]"},
        {"a\"b/c\\d<é", "\"a\\\"b\\/c\\\\d<é\"", "\"[REDACTED]\""},
        {"a\"b/c\\d<é", "a\\\"b/c\\\\d<\\u00e9", "[REDACTED]"},
        {"12345678", "1234567", "1234567"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_equal(redact_text(arena, knowing(arena, rows[i][0]), rows[i][1]), rows[i][2]);
}

TEST(finds_a_secret_wherever_it_starts_and_ends) {
    Redactor *redactor = knowing(arena, "12345678");
    for (int before = 0; before < 12; before++)
        for (int after = 0; after < 12; after++)
            assert_string_equal(
                redact_text(arena, redactor,
                            text_format(arena, "%*s12345678%*s", before, "", after, "")),
                text_format(arena, "%*s[REDACTED]%*s", before, "", after, ""));
}

TEST(finds_a_secret_at_any_offset_in_base64) {
    Random random = random_create(1);
    for (int round = 0; round < 200; round++) {
        String secret = random_text(arena, &random, "ab?>~09", 8 + random_below(&random, 30));
        String before = random_text(arena, &random, "xyz:", random_below(&random, 7));
        String after = random_text(arena, &random, "xyz:", random_below(&random, 7));
        String text = string_concat(arena, string_concat(arena, before, secret), after);
        String encoded = base64_encode(arena, text);

        String clean = redact_string(arena, knowing(arena, secret.bytes), encoded);
        size_t left = clean.length - strlen("[REDACTED]");
        assert_text_contains(clean.bytes, "[REDACTED]");
        assert_true(left * 6 <= (before.length + after.length + 4) * 8);
    }
}

TEST(a_users_keys_do_not_pass_for_ours) {
    const Value *record = unit_value(arena, "{node: hush, inputs: {node: hush, id: [hush]},"
                                            " response: {body: {headers: {Cookie: x}, name: hush},"
                                            " trailers: {cookie: x}}}");
    assert_json_is(
        redact_record(arena, knowing(arena, "hush"), record),
        "{\"node\":\"hush\",\"inputs\":{\"node\":\"[REDACTED]\",\"id\":[\"[REDACTED]\"]},"
        "\"response\":{\"body\":{\"headers\":{\"Cookie\":\"x\"},\"name\":\"[REDACTED]\"},"
        "\"trailers\":{\"cookie\":\"[REDACTED]\"}}}");
}

TEST(a_record_without_secrets_is_not_copied) {
    const Value *record = unit_value(arena, "{inputs: {a: [one, {b: two}]}}");
    assert_ptr_equal(redact_record(arena, knowing(arena, "three,long-enough"), record), record);
}

RUN_TESTS(CASE(replaces_secrets_in_text), CASE(finds_a_secret_wherever_it_starts_and_ends),
          CASE(finds_a_secret_at_any_offset_in_base64), CASE(a_users_keys_do_not_pass_for_ours),
          CASE(a_record_without_secrets_is_not_copied))
