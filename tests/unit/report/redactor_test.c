#include "report/redactor.h"

#include "base/encoding.h"
#include "base/excerpt.h"
#include "base/random.h"
#include "model/records/step.h"
#include "unit.h"

static Redactor *knowing(Arena *arena, const char *secrets) {
    Redactor *redactor = redactor_create(arena);
    NameList names = names_split(arena, secrets, ',');
    LIST_EACH (const char *, secret, &names)
        secrets_add(redactor_secrets(redactor), SECRET_GIVEN, string_of(*secret));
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
        {"abc", "/abc?k=abc&abc=abcd", "/abc?k=[REDACTED]&abc=abcd"},
        {"abc", "http://bob:abc@abc/", "http://bob:[REDACTED]@abc/"},
        {"abc", "{\"abc\":\"abc\"} is abc", "{\"abc\":\"[REDACTED]\"} is abc"},
        {"hunter2", "not hunter2, nor hunter23", "not [REDACTED], nor hunter23"},
        {"a<b>&'c\"d", "<p>a&lt;b&gt;&amp;&#x27;c&quot;d", "<p>[REDACTED]"},
        {"a b/c+d&e", "a%2520b%252Fc%252Bd%2526e", "[REDACTED]"},
        {"Secret12", "5365637265743132 SECRET12", "[REDACTED] [REDACTED]"},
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
        record_value(arena, &step_record_type,
                     redact_record(arena, knowing(arena, "hush"), &step_record_type,
                                   record_read(arena, &step_record_type, record))),
        "{\"node\":\"hush\",\"durationMs\":0,\"inputs\":{\"node\":\"[REDACTED]\",\"id\":[\"["
        "REDACTED]\"]},"
        "\"response\":{\"body\":{\"headers\":{\"Cookie\":\"x\"},\"name\":\"[REDACTED]\"},"
        "\"trailers\":{\"cookie\":\"[REDACTED]\"}}}");
}

TEST(a_document_without_secrets_is_not_copied) {
    const Value *record = unit_value(arena, "{inputs: {a: [one, {b: two}]}}");
    assert_ptr_equal(redact_document(arena, knowing(arena, "three,long-enough"), record), record);
}

TEST(no_cut_leaves_a_part_of_a_secret) {
    Redactor *redactor = knowing(arena, "QRSTUVWXYZ,JK");
    String text = STRING("a QRSTUVWXYZQRSTUVWXYZ b \"JK\" c");
    for (size_t limit = 0; limit <= text.length; limit++) {
        String shown = redact_string(arena, redactor, excerpt_of(text, limit));
        assert_false(string_contains(shown, STRING("Q")) || string_contains(shown, STRING("J")));
    }
    assert_string_is(excerpt_of(STRING("plain text here"), 7), "plain t");
}

TEST(the_latest_returned_tokens_are_kept_and_the_users_own_for_good) {
    Redactor *redactor = knowing(arena, "the-users-own");
    for (int i = 0; i < 140000; i++)
        secrets_add(redactor_secrets(redactor), SECRET_RETURNED,
                    string_format(arena, "same-start-%06d", i));
    assert_string_equal(
        redact_text(arena, redactor, "the-users-own same-start-000000 same-start-075000!"),
        "[REDACTED] same-start-000000 [REDACTED]!");
}

TEST(the_parts_of_a_url_are_told_apart) {
    static const char *const rows[][2] = {
        {"http://bob:p%40ss@host:80/a@b?v=2&key=k&x=123456",
         "http://bob:[REDACTED]@host:80/a@b?v=2&key=[REDACTED]&x=[REDACTED]"},
        {"https://key-as-user@host/?api-version=2031-01-01",
         "https://[REDACTED]@host/?api-version=2031-01-01"},
        {"http://bob:pa/ss#word@host/", "http://bob:[REDACTED]@host/"},
        {"bob:password@host", "bob:[REDACTED]@host"},
        {"http://[::1]:80/a@b?bare-token", "http://[::1]:80/a@b?[REDACTED]"},
        {"grpc://unix:///run/a@b", "grpc://unix:///run/a@b"},
        {"", ""},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Redactor *redactor = redactor_create(arena);
        secrets_add_url(redactor_secrets(redactor), string_of(rows[i][0]));
        assert_string_equal(redact_text(arena, redactor, rows[i][0]), rows[i][1]);
    }
}

static void check_found(void *state, String value) {
    const String *text = state;
    assert_true(value.bytes >= text->bytes &&
                value.bytes + value.length <= text->bytes + text->length);
}

TEST(any_text_can_be_taken_apart) {
    static const char *const pieces[] = {"token", "=",      ":", "://", "@", "\"", "<", ">",
                                         " ",     "Basic ", ";", "&",   "?", "#",  "%", "a1"};
    Random random = random_create(1);
    const Secrets *secrets = redactor_secrets(redactor_create(arena));
    for (int round = 0; round < 3000; round++) {
        String text = STRING("");
        for (size_t count = random_below(&random, 9); count > 0; count--)
            text = string_concat(arena, text,
                                 string_of(pieces[random_below(&random, COUNT_OF(pieces))]));
        text.bytes = text.length ? arena_duplicate(arena, text.bytes, text.length) : text.bytes;
        secrets_find_in_text(text, check_found, &text);
        secrets_add_url(secrets, text);
        secrets_add_credential(secrets, SECRET_GIVEN, text);
        UrlParts parts = url_parts(text);
        assert_true(string_starts_with(
            text, string_concat(arena, string_concat(arena, parts.scheme, parts.userinfo),
                                parts.location)));
    }
}

RUN_TESTS(CASE(no_cut_leaves_a_part_of_a_secret),
          CASE(the_latest_returned_tokens_are_kept_and_the_users_own_for_good),
          CASE(the_parts_of_a_url_are_told_apart), CASE(any_text_can_be_taken_apart),
          CASE(replaces_secrets_in_text), CASE(finds_a_secret_wherever_it_starts_and_ends),
          CASE(finds_a_secret_at_any_offset_in_base64), CASE(a_users_keys_do_not_pass_for_ours),
          CASE(a_document_without_secrets_is_not_copied))
