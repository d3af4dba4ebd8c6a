#include "unit.h"

#include "wire/address.h"

static Address parsed(const char *url) {
    Address address;
    if (!address_parse(string_of(url), &address, NO_LOCATION, NULL))
        fail_msg("%s was refused", url);
    return address;
}

TEST(finds_the_host_and_port) {
    static const struct {
        const char *url, *name;
        Protocol protocol;
        bool tls;
    } rows[] = {
        {"http://api.test", "api.test:80", PROTOCOL_HTTP, false},
        {"HTTPS://api.test/v1?a=b:c", "api.test:443", PROTOCOL_HTTP, true},
        {"http://ann:p@ss@api.test:81/a@b", "api.test:81", PROTOCOL_HTTP, false},
        {"http://[::1]:8080/", "[::1]:8080", PROTOCOL_HTTP, false},
        {"grpc://api.test:7/", "api.test:7", PROTOCOL_GRPC, false},
        {"grpcs://[::1]", "[::1]:443", PROTOCOL_GRPC, true},
        {"grpc://dns:///api.test:7", "api.test:7", PROTOCOL_GRPC, false},
        {"grpc://unix:///run/api.sock", "/run/api.sock", PROTOCOL_GRPC, false},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Address address = parsed(rows[i].url);
        assert_string_equal(address_name(arena, &address), rows[i].name);
        assert_int_equal(address.protocol, rows[i].protocol);
        assert_int_equal(address.tls, rows[i].tls);
    }
}

TEST(says_what_is_wrong) {
    static const struct {
        const char *url, *cause;
    } rows[] = {
        {"", "must start with"},
        {"api.test:80", "must start with"},
        {"ftp://api.test", "must start with"},
        {"http://", "no host"},
        {"grpc://:7", "no host"},
        {"grpc://api.test", "no port"},
        {"grpc://api.test:7/v1", "takes no path"},
        {"grpc://::1:7", "in brackets"},
        {"grpc://[::1:7", "closing ]"},
        {"grpc://unix://api.sock", "absolute path"},
        {"http://api.test:65536", "1 to 65535"},
        {"http://api.test:+80", "1 to 65535"},
        {"http://[::1]x", "1 to 65535"},
        {"http://api .test", "a space"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Error error = {.arena = arena};
        Address address;
        assert_false(address_parse(string_of(rows[i].url), &address, NO_LOCATION, &error));
        assert_text_contains(error_message(arena, &error), rows[i].cause);
    }
}

static bool same_origin(const char *a, const char *b) {
    Address first = parsed(a), second = parsed(b);
    return address_equal(&first, &second);
}

TEST(an_origin_is_scheme_host_and_port) {
    assert_true(same_origin("http://api.test/a", "http://API.test:80/b"));
    assert_false(same_origin("http://api.test:443", "https://api.test"));
    assert_false(same_origin("http://api.test", "http://api.test:81"));
    assert_false(same_origin("http://api.test", "http://api.test@other.test"));
    assert_false(same_origin("http://api.test", "http://other.test#@api.test"));
}

RUN_TESTS(CASE(finds_the_host_and_port), CASE(says_what_is_wrong),
          CASE(an_origin_is_scheme_host_and_port))
