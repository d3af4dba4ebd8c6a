#include "unit.h"

#include "names/credential_names.h"

static void check(const char *names, bool is, bool may_be) {
    String rest = string_of(names);
    for (String name; string_next_piece(&rest, ' ', &name);)
        if (name_is_credential(name) != is || name_may_be_credential(name) != may_be)
            fail_msg("%.*s is misjudged", (int)name.length, name.bytes);
}

TEST(some_names_leave_no_doubt) {
    check("password newPassword password_confirmation password2 PASSWD db.pwd passphrase secret "
          "clientSecret client_secret clientsecret secretValue token access_token refreshToken "
          "id_token nextAccessToken csrftoken X-CSRF-Token apiKey api_key APIKEY api_keys "
          "secretAccessKey private_key_pem jwt otp recovery_codes authorization_code "
          "client_assertion code_verifier credentials Set-Cookie previousPassword",
          true, true);
}

TEST(some_are_a_credential_only_in_some_apis) {
    check("key projectKey session sessionId JSESSIONID PHPSESSID sid code sig X-Signature auth pin "
          "secret_id assertion",
          false, true);
}

TEST(the_rest_are_not) {
    check("id name value tokenType token_id tokenUrl secretName passwordPolicy password_changed_at "
          "apiKeyId pageToken next_page_token nextpagetoken NextToken continuationToken syncToken "
          "idempotencyKey Idempotency-Key idempotency_token publicKey sortKey countryCode monkey "
          "keyboard author passenger tokenizer 42 _",
          false, false);
}

TEST(a_header_is_a_credential_plain_or_neither) {
    static const struct {
        const char *name;
        bool is_credential, is_plain;
    } rows[] = {
        {"Authorization", true, false}, {"proxy-authorization", true, false},
        {"Cookie", true, false},        {"X-API-Key", true, false},
        {"x-auth-token", true, false},  {"PRIVATE-TOKEN", true, false},
        {"X-Session-Id", true, false},  {"X-Auth", true, false},
        {"accept", false, true},        {"Idempotency-Key", false, true},
        {"X-Request-ID", false, true},  {"X-Tenant", false, false},
        {"X-Next-Token", false, false}, {"WWW-Authenticate", false, false},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        String name = string_of(rows[i].name);
        if (header_name_is_credential(name) != rows[i].is_credential ||
            header_name_is_plain(name) != rows[i].is_plain)
            fail_msg("%s is misjudged", rows[i].name);
    }
}

TEST(a_member_is_judged_with_the_object_around_it) {
    assert_true(member_is_credential(STRING("secret"), STRING("value")));
    assert_true(member_is_credential(STRING("apiKeys"), STRING("key")));
    assert_true(member_is_credential(STRING("next"), STRING("password")));
    assert_false(member_is_credential(STRING("secret"), STRING("name")));
    assert_false(member_is_credential(STRING("setting"), STRING("value")));
    assert_false(member_is_credential(STRING("pagination"), STRING("token")));
}

RUN_TESTS(CASE(a_member_is_judged_with_the_object_around_it), CASE(some_names_leave_no_doubt),
          CASE(some_are_a_credential_only_in_some_apis), CASE(the_rest_are_not),
          CASE(a_header_is_a_credential_plain_or_neither))
