#include "infer/sync/template_edit.h"

#include "data/json.h"
#include "lang/template.h"

/* A text as if every block held, with the same offsets: the tags of a block are spaces, and a
 * placeholder is letters. */
typedef struct {
    Arena *arena;
    String text, plain;
    size_t *block; /* for each offset, 1 more than that of its outermost block; else 0 */
} Masked;

/* A member, an element or a query's pair: [start, end), with its value from `value` on. */
typedef struct {
    String key;
    size_t start, value, end;
} Entry;

typedef LIST(Entry) Entries;

static Masked mask(Arena *arena, String text) {
    char *plain = (char *)string_copy(arena, text).bytes;
    size_t *block = ARENA_ARRAY(arena, size_t, text.length + 1);
    size_t depth = 0, outermost = 0, open = 0, close = 0;
    for (size_t at = 0; template_find_tag(text, at, &open, &close); at = close + 2) {
        char kind = text.bytes[open + 2];
        bool opens = kind == '?' || kind == '#', closes = kind == '/';
        memset(plain + open, opens || closes ? ' ' : 'x', close + 2 - open);
        if (opens && depth++ == 0)
            outermost = open;
        if (closes && depth > 0 && --depth == 0)
            for (size_t i = outermost; i < close + 2; i++)
                block[i] = outermost + 1;
    }
    return (Masked){.arena = arena,
                    .text = text,
                    .plain = {.bytes = plain, .length = text.length},
                    .block = block};
}

static String splice(const Masked *masked, size_t start, size_t end, const char *middle) {
    Buffer out = {.arena = masked->arena};
    buffer_add(&out, string_slice(masked->text, 0, start));
    buffer_add_text(&out, middle);
    buffer_add(&out, string_slice(masked->text, end, NOT_FOUND));
    return buffer_string(&out);
}

static bool is_always_there(const Masked *masked, const Entry *entry) {
    return masked->block[entry->start] == 0;
}

/* The end of its value, and of a block that ends it. */
static size_t end_of(const Masked *masked, const Entry *entry) {
    size_t end = entry->end;
    while (masked->block[end] && masked->block[end] == masked->block[entry->end - 1])
        end++;
    return end;
}

static const Entry *entry_named(const Entries *entries, String key) {
    LIST_EACH (const Entry, entry, entries)
        if (string_equal(entry->key, key))
            return entry;
    return NULL;
}

/* An entry goes with the separator before it, or the first with the one after it. */
static bool remove_entry(const Masked *masked, const Entries *entries, const Entry *entry,
                         char separator, String *text) {
    const Entry *next = entry + 1 < entries->items + entries->count ? entry + 1 : NULL;
    bool is_first = entry == entries->items;
    size_t start = entry->start, end = end_of(masked, entry);
    size_t block = masked->block[entry->start];
    if (is_first && !block && (!next || is_always_there(masked, next))) {
        end = next ? next->start : end;
    } else if (is_first || !is_always_there(masked, entries->items)) {
        return false;
    } else {
        start = string_find_last_byte(string_slice(masked->plain, 0, start), separator);
        bool shares_block =
            block && (block <= entry[-1].end || (next && masked->block[next->start] == block));
        if (masked->block[start] != block || shares_block)
            return false;
        start = block ? block - 1 : start;
    }
    *text = splice(masked, start, end, "");
    return true;
}

/* JSON. */

static size_t skip_space(String plain, size_t at, const char *also) {
    while (at < plain.length &&
           (ascii_is_space(plain.bytes[at]) || ascii_is_one_of(plain.bytes[at], also)))
        at++;
    return at;
}

static size_t skip_value(String plain, size_t at) {
    size_t depth = 0;
    for (bool is_quoted = false; at < plain.length; at++) {
        char c = plain.bytes[at];
        if (!is_quoted && depth == 0 && (ascii_is_space(c) || strchr(",:]}", c)))
            break;
        at += is_quoted && c == '\\';
        is_quoted ^= c == '"';
        depth += !is_quoted && (c == '{' || c == '[');
        depth -= !is_quoted && (c == '}' || c == ']');
    }
    return at < plain.length ? at : plain.length;
}

/* False unless a whole object or array opens at `at`. */
static bool read_entries(const Masked *masked, size_t at, Entries *entries) {
    String plain = masked->plain;
    bool is_object = plain.bytes[at] == '{';
    *entries = (Entries){0};
    if (!is_object && plain.bytes[at] != '[')
        return false;
    for (at = skip_space(plain, at + 1, ""); plain.bytes[at] != (is_object ? '}' : ']');) {
        Entry entry = {
            .key = string_format(masked->arena, "%zu", entries->count), .start = at, .value = at};
        if (is_object) {
            size_t end = skip_value(plain, at);
            entry.key = value_as_string(
                json_parse(masked->arena, string_slice(masked->text, at, end), NULL));
            entry.value = skip_space(plain, end, ":");
        }
        entry.end = skip_value(plain, entry.value);
        if (entry.end == entry.value)
            return false;
        LIST_PUSH(masked->arena, entries, entry);
        at = skip_space(plain, entry.end, ",");
    }
    return true;
}

/* Reads the object that holds the last step, and gives the offset of its brace. */
static bool read_holder(const Masked *masked, const StringList *steps, size_t *at,
                        Entries *members) {
    *at = skip_space(masked->plain, 0, "");
    for (size_t i = 0; read_entries(masked, *at, members); i++) {
        if (i + 1 >= steps->count)
            return steps->count > 0 && masked->plain.bytes[*at] == '{';
        const Entry *inner = entry_named(members, steps->items[i]);
        if (!inner)
            return false;
        *at = inner->value;
    }
    return false;
}

static const Entry *find_member(const Masked *masked, const StringList *steps, Entries *members) {
    size_t brace = 0;
    return read_holder(masked, steps, &brace, members)
               ? entry_named(members, steps->items[steps->count - 1])
               : NULL;
}

const Value *json_text_get(Arena *arena, String text, const StringList *steps) {
    Masked masked = mask(arena, text);
    const Entry *member = find_member(&masked, steps, &(Entries){0});
    return member ? json_parse(arena, string_slice(text, member->value, member->end), NULL) : NULL;
}

/* What stands between a comma and that member: a space, or a new line. */
static String lead_of(const Masked *masked, const Entry *member) {
    size_t start = member->start;
    while (start > 0 && ascii_is_space(masked->text.bytes[start - 1]))
        start--;
    String space = string_slice(masked->text, start, member->start);
    size_t line = string_find_last_byte(space, '\n');
    return line == NOT_FOUND ? STRING(" ") : string_slice(space, line, NOT_FOUND);
}

bool json_text_set(Arena *arena, String *text, const StringList *steps, Item value) {
    Masked masked = mask(arena, *text);
    Entries members;
    size_t brace = 0;
    if (!read_holder(&masked, steps, &brace, &members))
        return false;
    String key = steps->items[steps->count - 1];
    const Entry *own = entry_named(&members, key), *anchor = NULL;
    if (own) {
        *text = splice(&masked, own->value, own->end, value.text);
        return true;
    }
    LIST_EACH (const Entry, member, &members)
        anchor = masked.block[member->start] == masked.block[brace] ? member : anchor;
    if (!anchor && (members.count > 0 || value.condition))
        return false;
    value.text = text_format(arena, "%s: %s", writer_json_string(arena, key), value.text);
    const char *comma =
        anchor ? text_format(arena, ",%s", string_to_text(arena, lead_of(&masked, anchor))) : "";
    size_t at = !anchor ? brace + 1 : masked.block[brace] ? anchor->end : end_of(&masked, anchor);
    *text = splice(&masked, at, at,
                   items_join(arena, &(Items){.items = &value, .count = 1}, comma, comma));
    return true;
}

bool json_text_remove(Arena *arena, String *text, const StringList *steps) {
    Masked masked = mask(arena, *text);
    Entries members;
    const Entry *member = find_member(&masked, steps, &members);
    return member && remove_entry(&masked, &members, member, ',', text);
}

/* Queries. */

size_t path_text_end(Arena *arena, String path) {
    Masked masked = mask(arena, path);
    size_t mark = string_find_byte(masked.plain, '?', 0);
    return mark == NOT_FOUND ? path.length : masked.block[mark] ? masked.block[mark] - 1 : mark;
}

bool query_text_add(Arena *arena, String *path, const Items *pairs) {
    size_t end = path_text_end(arena, *path);
    if (end < path->length && path->bytes[end] != '?')
        return false;
    *path = string_concat(arena, *path,
                          string_of(items_join(arena, pairs, end < path->length ? "&" : "?", "&")));
    return true;
}

bool query_text_remove(Arena *arena, String *path, String name) {
    Masked masked = mask(arena, *path);
    size_t mark = string_find_byte(masked.plain, '?', 0);
    String rest = string_slice(masked.plain, mark == NOT_FOUND ? mark : mark + 1, NOT_FOUND);
    Entries pairs = {0};
    for (String piece, key, value; rest.length > 0 && string_next_piece(&rest, '&', &piece);) {
        piece = string_trim(piece);
        string_cut(piece, '=', &key, &value);
        size_t start = (size_t)(piece.bytes - masked.plain.bytes);
        if (piece.length > 0)
            LIST_PUSH(arena, &pairs,
                      (Entry){.key = key, .start = start, .end = start + piece.length});
    }
    const Entry *pair = entry_named(&pairs, name);
    if (pair && pairs.count == 1) {
        *path = string_slice(*path, 0, path_text_end(arena, *path));
        return true;
    }
    return pair && remove_entry(&masked, &pairs, pair, '&', path);
}
