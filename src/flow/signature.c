#include "flow/signature.h"

#include "names/lexicon.h"
#define READ_LIMIT 32768
#define KEPT_LIMIT 300
#define WORD_LIMIT 32
#define VALUE_LIMIT 64
#define DEPTH_LIMIT 6
#define SHAPE_DEPTH_LIMIT 3
#define SHAPE_KEY_LIMIT 64

static bool is_word_byte(char c) {
    return ascii_is_alphanumeric(c) || (unsigned char)c >= 0x80 || ascii_is_one_of(c, "_-\\%@/+");
}

static bool is_stable_word(String word) {
    size_t letters = 0, run = 0;
    for (size_t i = 0; i < word.length; i++) {
        char c = word.bytes[i];
        run = i > 0 && c == word.bytes[i - 1] ? run + 1 : 1;
        if (run > 3 || !(ascii_is_letter(c) || c == '_' || c == '-'))
            return false;
        letters += ascii_is_letter(c);
    }
    return letters > 1 && word.length <= WORD_LIMIT;
}

/* The length of the longest of `values` that stands at `at` as a whole, or 0. */
static size_t value_at_offset(String text, size_t at, const StringList *values) {
    size_t longest = 0;
    LIST_EACH (const String, value, values) {
        size_t end = at + value->length;
        if (value->length > longest && string_equal(string_slice(text, at, end), *value) &&
            (end == text.length || !ascii_is_letter(text.bytes[end]) ||
             !ascii_is_letter(text.bytes[end - 1])))
            longest = value->length;
    }
    return longest;
}

/* The offset past a quoted stretch that opens at `at`, or `at` if none does. */
static size_t skip_quoted(String text, size_t at, const StringList *values) {
    char quote = text.bytes[at];
    if ((quote != '"' && quote != '\'' && quote != '`') ||
        (at > 0 && ascii_is_letter(text.bytes[at - 1]) && quote == '\''))
        return at;
    for (size_t i = at + 1 + value_at_offset(text, at + 1, values); i < text.length; i++) {
        if (text.bytes[i] == '\\')
            i++;
        else if (text.bytes[i] == quote)
            return i + 1;
        else if (text.bytes[i] == '\n')
            break;
    }
    return at;
}

static void add_masked(Buffer *out, String text, const StringList *values) {
    text = string_slice(text, 0, READ_LIMIT);
    for (size_t at = 0; at < text.length && out->length < KEPT_LIMIT;) {
        size_t end = at + value_at_offset(text, at, values);
        if (end == at)
            end = skip_quoted(text, at, values);
        if (end == at) {
            while (end < text.length && is_word_byte(text.bytes[end]))
                end++;
            String word = string_slice(text, at, end);
            if (is_stable_word(word)) {
                buffer_add_text(out, out->length > 0 ? " " : "");
                buffer_add(out, word);
            }
        }
        at = end > at ? end : at + 1;
    }
}

const char *signature_mask(Arena *arena, String text, const StringList *values) {
    Buffer out = {.arena = arena};
    add_masked(&out, text, values);
    return buffer_text(&out);
}

/* Members that identify the exchange, or echo it, rather than describe the fault. */
static bool is_incidental(String key) {
    for (String rest = STRING(INCIDENTAL_WORDS), word; string_next_piece(&rest, ' ', &word);)
        if (string_equal_fold(key, word))
            return true;
    return string_ends_with(key, STRING("Id")) || string_ends_with(key, STRING("ID")) ||
           string_ends_with(key, STRING("_id")) || string_contains_fold(key, STRING("time"));
}

static void add_strings(Buffer *out, const Value *body, const StringList *values, int depth) {
    if (depth > DEPTH_LIMIT || out->length >= KEPT_LIMIT)
        return;
    add_masked(out, value_as_string(body), values);
    VALUE_EACH_ITEM (item, body)
        add_strings(out, item, values, depth + 1);
    VALUE_EACH_MEMBER (member, body)
        if (!is_incidental(member->key))
            add_strings(out, member->value, values, depth + 1);
}

static void collect_values(Arena *arena, const Value *value, size_t shortest, StringList *values) {
    if (values->count >= VALUE_LIMIT)
        return;
    if (value_as_string(value).length >= shortest)
        LIST_PUSH(arena, values, value->text);
    VALUE_EACH_ITEM (item, value)
        collect_values(arena, item, shortest, values);
    VALUE_EACH_MEMBER (member, value)
        collect_values(arena, member->value, shortest, values);
}

/* A page's words without its tags, which would fill the limit before the message starts. */
static String without_markup(Arena *arena, String page) {
    Buffer text = {.arena = arena};
    bool in_tag = false;
    for (size_t i = 0; i < page.length && i < READ_LIMIT; i++) {
        char c = page.bytes[i];
        if (c == '<' || c == '>')
            in_tag = c == '<';
        if (!in_tag)
            buffer_add_byte(&text, c);
    }
    return buffer_string(&text);
}

static StringList own_values(Arena *arena, const Value *inputs, const Case *fuzz_case) {
    StringList values = {0};
    if (fuzz_case) {
        collect_values(arena, fuzz_case->value, 2, &values);
        LIST_EACH (const Patch, patch, &fuzz_case->patches)
            collect_values(arena, patch->value, 2, &values);
    }
    /* The other inputs may be generated names; short ones are as likely to be ordinary words. */
    collect_values(arena, inputs, 6, &values);
    return values;
}

/* An answer that has `data` beside its `errors` is partly a success. What it shows, and for how
 * many of its rows the error is repeated, says nothing of the fault. */
static const Value *part_that_complains(const Attempt *attempt) {
    const Value *errors = value_get(attempt->body, "errors");
    if (!value_get(attempt->body, "data") || !value_at(errors, 0))
        return attempt->body;
    VALUE_EACH_ITEM (error, errors)
        if (attempt->body_error && string_equal(value_as_string(value_get(error, "message")),
                                                attempt->body_error->message))
            return error;
    return value_at(errors, 0);
}

static const char *text_of(Arena *arena, const Attempt *attempt, const StringList *values) {
    if (!attempt->response)
        return attempt->failure == WIRE_TIMEOUT     ? "timeout"
               : attempt->failure == WIRE_TOO_LARGE ? "response too large"
                                                    : "no response";
    Buffer out = {.arena = arena};
    buffer_add_integer(&out, attempt->status);
    String body = string_trim(attempt->response->body);
    if (attempt->body)
        add_strings(&out, part_that_complains(attempt), values, 0);
    else
        add_masked(&out, string_starts_with(body, STRING("<")) ? without_markup(arena, body) : body,
                   values);
    return buffer_text(&out);
}

/* A list's first element stands for all. Keys that are data, as in {"ord_17": {...}}, become `*`.
 */
static const char *shape_of(Arena *arena, const Value *value, const StringList *values, int depth) {
    if (value_count(value) == 0 || depth == SHAPE_DEPTH_LIMIT)
        return value_count(value) == 0 && value->kind == VALUE_ARRAY ? "[]"
                                                                     : value_kind_name(value->kind);
    if (value->kind == VALUE_ARRAY)
        return text_format(arena, "[%s]", shape_of(arena, value->items[0], values, depth + 1));
    NameList members = {0};
    for (size_t i = 0; i < value->count && i < SHAPE_KEY_LIMIT; i++) {
        String key = value->members[i].key;
        bool is_name = is_stable_word(key) && value_at_offset(key, 0, values) < key.length;
        names_add_unique(arena, &members,
                         text_format(arena, "%s:%s", is_name ? string_to_text(arena, key) : "*",
                                     shape_of(arena, value->members[i].value, values, depth + 1)));
    }
    names_sort(&members);
    return text_format(arena, "{%s}", names_join(arena, &members, ","));
}

Signature signature_of(Arena *arena, const Attempt *attempt, const Value *inputs,
                       const Case *fuzz_case) {
    StringList values = own_values(arena, inputs, fuzz_case);
    Signature signature = {.text = text_of(arena, attempt, &values),
                           .shape =
                               attempt->body ? shape_of(arena, attempt->body, &values, 0) : ""};
    signature.hash = string_hash(string_format(arena, "%d %s %s", attempt->status,
                                               attempt_succeeded(attempt) ? "" : signature.text,
                                               signature.shape));
    return signature;
}
