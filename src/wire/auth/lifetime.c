#include "wire/auth/lifetime.h"

#include <math.h>

#include "base/encoding.h"
#include "data/json.h"
#include "data/number.h"

/* A token this close to its end might expire on its way to the server. A short-lived one is given
 * up for its last third. */
#define RENEWAL_MARGIN (30 * SECOND)

#define LONGEST_SECONDS 1e9

/* A Date has whole seconds, and is a little old when it arrives. */
#define DATE_TOLERANCE_SECONDS 2

/* As seconds this would be in the year 5138, and as milliseconds it is in 1973. */
#define FIRST_MILLISECOND_TIME 1e11

enum { ANSWER_DEPTH = 2 };

double lifetime_server_time(Arena *arena, const Response *response, Instant now) {
    double ours = (double)now / (double)SECOND;
    const Header *date = response ? headers_find(&response->headers, STRING("Date")) : NULL;
    int64_t theirs;
    if (!date || !http_date_parse(arena, date->value, &theirs))
        return ours;
    double lead = ours - (double)theirs;
    return lead >= 0 && lead <= DATE_TOLERANCE_SECONDS ? ours : (double)theirs + 1;
}

static double number_of(const Value *value) {
    String text = value_is(value, VALUE_NUMBER) ? value->text : string_trim(value_as_string(value));
    return number_is_valid(text) ? number_to_double(text) : 0;
}

/* An end that has passed already says more about a clock than about the token. */
static Duration of_seconds(double seconds) {
    return seconds > 0 && seconds <= LONGEST_SECONDS ? (Duration)ceil(seconds * (double)SECOND) : 0;
}

Duration lifetime_of_seconds(const Value *seconds) {
    return number_of(seconds) < 0 ? 1 : of_seconds(number_of(seconds));
}

Duration lifetime_of_token(Arena *arena, String token, double server_time) {
    String head, rest, encoded, signature, text;
    if (!string_cut(token, '.', &head, &rest) || !string_cut(rest, '.', &encoded, &signature))
        return 0;
    encoded = string_replace(arena, encoded, STRING("-"), STRING("+"));
    if (!base64_decode(arena, string_replace(arena, encoded, STRING("_"), STRING("/")), &text))
        return 0;
    const Value *claims = json_parse(arena, text, NULL);
    double end = number_of(value_get(claims, "exp")), start = number_of(value_get(claims, "iat"));
    return lifetime_shorter(of_seconds(end - server_time), start > 0 ? of_seconds(end - start) : 0);
}

static Duration until(const Value *moment, double server_time) {
    int64_t seconds;
    if (timestamp_parse(value_as_string(moment), &seconds, NULL))
        return of_seconds((double)seconds - server_time);
    double number = number_of(moment);
    return of_seconds((number < FIRST_MILLISECOND_TIME ? number : number / 1000) - server_time);
}

static Duration of_member(Arena *arena, const Member *member, double server_time) {
    static const char *const ends[] = {"expiresat", "expires", "expiry", "expiration"};
    String name = string_replace(arena, member->key, STRING("_"), STRING(""));
    if (string_is_fold(name, "expiresin"))
        return of_seconds(number_of(member->value));
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        if (string_is_fold(name, ends[i]))
            return until(member->value, server_time);
    return 0;
}

static Duration search(Arena *arena, const Value *object, double server_time, int depth) {
    Duration lifetime = 0;
    VALUE_EACH_MEMBER (member, object) {
        lifetime = lifetime_shorter(lifetime, of_member(arena, member, server_time));
        if (depth > 0)
            lifetime =
                lifetime_shorter(lifetime, search(arena, member->value, server_time, depth - 1));
    }
    return lifetime;
}

Duration lifetime_of_answer(Arena *arena, const Value *body, double server_time) {
    return search(arena, body, server_time, ANSWER_DEPTH);
}

Duration lifetime_shorter(Duration a, Duration b) {
    return a == 0 || (b != 0 && b < a) ? b : a;
}

Duration lifetime_renewal_time(Duration start, Duration lifetime) {
    Duration margin = lifetime / 3 < RENEWAL_MARGIN ? lifetime / 3 : RENEWAL_MARGIN;
    return lifetime == 0 ? INT64_MAX : start + lifetime - margin;
}
