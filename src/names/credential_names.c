#include "names/credential_names.h"

#include <stdatomic.h>

#include "base/buffer.h"
#include "names/words.h"

typedef enum {
    CREDENTIAL_NO = 1,
    CREDENTIAL_BOOKMARK,
    CREDENTIAL_FORM, /* whatever the object around it is */
    CREDENTIAL_MAYBE,
    CREDENTIAL_YES,
} Suspicion;

#define JUDGEMENT_BITS ((uint64_t)7)

/* A compound is named by its last word: an accessToken is a token, and a tokenType is a type. */
typedef struct {
    String head, qualifier; /* the last word that counts, and the one before it */
    bool is_bookmark;       /* some word says that it marks a place or a request */
} Compound;

/* These only say in which form the thing before them comes: secretValue, password_confirmation. */
#define FORMS                                                                                      \
    "value string text plain plaintext raw hash hashed digest base64 b64 hex pem encoded "         \
    "encrypted confirm confirmation again repeat new old current"
#define BOOKMARKS                                                                                  \
    "page pages paging pagination next prev previous continuation continue cursor marker scroll "  \
    "resume sync delta offset idempotency idempotence dedup deduplication correlation trace "      \
    "concurrency version"
#define ALWAYS_SECRET                                                                              \
    "password passwords passwd pwd passphrase passcode secret credential credentials "             \
    "authorization cookie jwt bearer otp totp"
#define KINDS_OF_SECRET_KEY                                                                        \
    "api access secret private auth authentication authorization signing encryption decryption "   \
    "master root admin session client app application consumer subscription license licence "      \
    "shared recovery hmac security"
#define KINDS_OF_SECRET_CODE "auth authorization recovery backup otp totp mfa reset"
#define KINDS_OF_OPEN_KEY "public foreign primary sort partition cache routing"

static Compound compound_of(const StringList *words) {
    Compound compound = {0};
    LIST_EACH (const String, word, words) {
        String letters = *word;
        compound.is_bookmark |= word_is_one_of(letters, BOOKMARKS);
        if (word_is_one_of(letters, FORMS))
            continue;
        while (letters.length > 0 && ascii_is_digit(letters.bytes[letters.length - 1]))
            letters.length--;
        if (letters.length > 0) {
            compound.qualifier = compound.head;
            compound.head = letters;
        }
    }
    return compound;
}

/* Names in one case run their words together: csrftoken, APIKEY, JSESSIONID. */
static void split_head(Compound *compound) {
    static const char *const endings[] = {"token", "secret",    "password",
                                          "key",   "sessionid", "sessid"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        String ending = string_of(endings[i]), whole = compound->head;
        if (whole.length <= ending.length || !string_ends_with(whole, ending))
            continue;
        String start = string_slice(whole, 0, whole.length - ending.length);
        /* Plain words end in "key" too. */
        if (string_is(ending, "key") && !word_is_one_of(start, KINDS_OF_SECRET_KEY))
            return;
        compound->head = ending;
        compound->qualifier = start;
        compound->is_bookmark |=
            word_is_one_of(start, BOOKMARKS) || string_ends_with(start, STRING("page"));
        return;
    }
}

static Suspicion judge_compound(Compound name) {
    if (word_is_one_of(name.head, ALWAYS_SECRET))
        return CREDENTIAL_YES;
    if (word_is_one_of(name.head, "key keys") &&
        word_is_one_of(name.qualifier, KINDS_OF_SECRET_KEY))
        return CREDENTIAL_YES;
    if (word_is_one_of(name.head, "token tokens") &&
        word_is_one_of(name.qualifier, "access refresh auth id api session"))
        return CREDENTIAL_YES;
    if (name.is_bookmark)
        return CREDENTIAL_BOOKMARK;
    if (name.head.length == 0)
        return CREDENTIAL_FORM;
    if (word_is_one_of(name.head, "token tokens"))
        return CREDENTIAL_YES;
    if (word_is_one_of(name.head, "key keys"))
        return word_is_one_of(name.qualifier, KINDS_OF_OPEN_KEY) ? CREDENTIAL_NO : CREDENTIAL_MAYBE;
    if (word_is_one_of(name.head, "code codes"))
        return word_is_one_of(name.qualifier, KINDS_OF_SECRET_CODE) ? CREDENTIAL_YES
               : name.qualifier.length == 0                         ? CREDENTIAL_MAYBE
                                                                    : CREDENTIAL_NO;
    /* Both are from OAuth 2: RFC 7521 and RFC 7636. */
    if (word_is_one_of(name.head, "assertion verifier"))
        return word_is_one_of(name.qualifier, "client code") ? CREDENTIAL_YES : CREDENTIAL_MAYBE;
    if (string_is(name.head, "id"))
        return word_is_one_of(name.qualifier, "session secret") ? CREDENTIAL_MAYBE : CREDENTIAL_NO;
    return word_is_one_of(name.head, "auth authentication session sessionid sessid sid signature "
                                     "sig hmac pin pass secrets csrf xsrf")
               ? CREDENTIAL_MAYBE
               : CREDENTIAL_NO;
}

/* Every key of every answer is judged, and an API has few names, so the verdicts are kept. */
static Suspicion judge(String name) {
    static _Atomic uint64_t recent[1024];
    uint64_t hash = string_hash(name);
    _Atomic uint64_t *slot = &recent[hash % COUNT_OF(recent)];
    uint64_t kept = atomic_load_explicit(slot, memory_order_relaxed);
    if (kept && (kept ^ hash) <= JUDGEMENT_BITS)
        return (Suspicion)(kept & JUDGEMENT_BITS);

    Arena *scratch = arena_create();
    StringList words = name_words(scratch, name);
    Compound compound = compound_of(&words);
    split_head(&compound);
    Suspicion judgement = judge_compound(compound);
    arena_destroy(scratch);
    atomic_store_explicit(slot, (hash & ~JUDGEMENT_BITS) | judgement, memory_order_relaxed);
    return judgement;
}

bool name_is_credential(String name) {
    return judge(name) == CREDENTIAL_YES;
}

bool name_may_be_credential(String name) {
    return judge(name) >= CREDENTIAL_MAYBE;
}

bool member_is_credential(String parent, String name) {
    Suspicion own = judge(name);
    if (own == CREDENTIAL_YES)
        return !string_is_fold(name, "token") || !name_is_bookmark(parent);
    return own >= CREDENTIAL_FORM && name.length > 0 && name_is_credential(parent);
}

bool name_is_bookmark(String name) {
    return judge(name) == CREDENTIAL_BOOKMARK;
}

/* A header is seldom the ID of a resource, so the doubt goes the other way. */
bool header_name_is_credential(String name) {
    return !header_name_is_plain(name) && name_may_be_credential(name);
}

static bool is_listed(String name, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (name.length > 0 && ascii_upper(name.bytes[0]) == names[i][0] &&
            string_is_fold(name, names[i]))
            return true;
    return false;
}

bool header_name_is_always_secret(String name) {
    static const char *const secret[] = {
        "Authorization", "Proxy-Authorization", "X-API-Key", "X-Auth-Token", "Cookie", "Set-Cookie",
    };
    return is_listed(name, secret, COUNT_OF(secret));
}

bool header_name_is_plain(String name) {
    /* clang-format off */
    static const char *const plain[] = {
        "Accept", "Accept-Charset", "Accept-Encoding", "Accept-Language", "Accept-Version",
        "Api-Version", "Cache-Control", "Connection", "Content-Encoding", "Content-Language",
        "Content-Length", "Content-Type", "Date", "DNT", "Expect", "Forwarded", "Host",
        "Idempotency-Key", "If-Match", "If-Modified-Since", "If-None-Match", "If-Range",
        "If-Unmodified-Since", "Origin", "Pragma", "Prefer", "Range", "Referer",
        "Sec-WebSocket-Key", "TE", "Traceparent", "Tracestate", "Transfer-Encoding", "Upgrade",
        "User-Agent", "Via", "X-Api-Version", "X-Correlation-Id", "X-Forwarded-For",
        "X-Forwarded-Host", "X-Forwarded-Proto", "X-Idempotency-Key", "X-Request-Id",
        "X-Requested-With",
    };
    /* clang-format on */
    return is_listed(name, plain, COUNT_OF(plain));
}

bool auth_entry_is_secret(const char *name) {
    return !text_equal(name, "username") && !text_equal(name, "clientId");
}

const char *credential_variable(Arena *arena, const char *prefix, String name) {
    Buffer variable = {.arena = arena};
    buffer_add_text(&variable, prefix);
    for (size_t i = 0; i < name.length; i++) {
        char c = name.bytes[i];
        buffer_add_byte(&variable, ascii_is_alphanumeric(c) ? ascii_upper(c) : '_');
    }
    return buffer_text(&variable);
}
