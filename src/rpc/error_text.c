#include "rpc/error_text.h"

#include "base/list.h"

enum { READ_LIMIT = 2000 };

/* The first row that matches wins. The crashes come first, since a runtime also says "invalid":
 * "invalid memory address". Phrases are in lower case, with | between them. */
static const struct {
    int status;
    const char *phrases;
} rows[] = {
    {500,
     "return null for non|non-nullable field|runtime error|nil pointer|null pointer|"
     "nullpointer|nullreference|object reference not set|panic|traceback|stack overflow|"
     "call stack size|recursion depth|typeerror|keyerror|indexerror|attributeerror|"
     "referenceerror|nonetype|nilclass|undefined method|cannot read propert|"
     "cannot set propert|cannot destructure|cannot convert undefined|is not a function|"
     "is not iterable|has no attribute|not subscriptable|unsupported operand|"
     "invalid literal for|invalid array length|invalid count value|invalid time value|"
     "index out of|slice bounds|out of bounds for|by zero|codec can't|sqlstate|sql syntax|sqlite|"
     "syntax error at or near|invalid byte sequence|cannot represent non|"
     "exception calling application"},
    {501, "not implemented|unimplemented"},
    {429, "too many requests|rate limit|throttl"},
    {401, "unauthenticated|not authenticated|authentication required|not logged in|"
          "must be logged in|login required"},
    {403, "forbidden|unauthorized|not authorized|permission denied|access denied"},
    {404, "not found|notfound|does not exist|doesn't exist|no such|not find|n't find|"
          "no values were"},
    {409, "already|duplicate|conflict|unique constraint"},
    {400, "invalid|not valid|not a valid|required|must |missing|not provided|not set|not allowed|"
          "not supported|unsupported|cannot be|can't be|may not|should be|too long|too short|"
          "too large|too big|too small|too many|out of range|exceed|malformed|validation|"
          "bad request|bad user input|parse failed|unmarshal|violates"},
};

/* The caller's own values come back in quotes, and may hold any word. */
static String plain_words(Arena *arena, String text) {
    char *plain = (char *)string_lower(arena, string_slice(text, 0, READ_LIMIT)).bytes;
    size_t length = 0;
    bool is_quoted = false;
    for (size_t i = 0; i < text.length && i < READ_LIMIT; i++) {
        if (is_quoted && plain[i] == '\\')
            i++;
        else if (plain[i] == '"')
            is_quoted = !is_quoted;
        else if (!is_quoted)
            plain[length++] = (char)(plain[i] == '_' ? ' ' : plain[i]);
    }
    return (String){.bytes = plain, .length = length};
}

int error_text_status(Arena *arena, String text) {
    String plain = plain_words(arena, text);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        for (String rest = string_of(rows[i].phrases), phrase;
             string_next_piece(&rest, '|', &phrase);)
            if (string_contains(plain, phrase))
                return rows[i].status;
    return 0;
}

bool error_text_says_internal(Arena *arena, String text) {
    String plain = plain_words(arena, text);
    return string_contains(plain, STRING("internal error")) ||
           string_contains(plain, STRING("internal server error"));
}
