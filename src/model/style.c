#include "model/style.h"

#include "base/encoding.h"
#include "data/json.h"

const char *parameter_location_name(ParameterLocation location) {
    static const char *const names[] = {"path", "query", "header", "cookie", "form"};
    return names[location];
}

const char *parameter_style_name(ParameterStyle style) {
    static const char *const names[] = {"simple",       "label",          "matrix",
                                        "form",         "spaceDelimited", "pipeDelimited",
                                        "tabDelimited", "deepObject",     "JSON"};
    return names[style];
}

char style_delimiter(ParameterStyle style, bool explode) {
    static const char plain[] = ",,,, |\t,,", exploded[] = ",.;, |\t,,";
    return (explode ? exploded : plain)[style];
}

bool segments_are_plain(String value) {
    for (String segment; value.bytes && string_next_piece(&value, '/', &segment);)
        if (segment.length == 0 || string_is(segment, ".") || string_is(segment, ".."))
            return false;
    return true;
}

static String leaf_text(Arena *arena, const Value *value) {
    bool is_container = value_is(value, VALUE_ARRAY) || value_is(value, VALUE_OBJECT);
    return is_container ? STRING("") : value_to_text(arena, value);
}

/* What a value is made of. An array's pieces have no names; a scalar is one piece. */
static TextPairs pieces_of(Arena *arena, Styling styling, const Value *value) {
    TextPairs pieces = {0};
    if (styling.style == PARAMETER_STYLE_JSON) {
        LIST_PUSH(arena, &pieces, (TextPair){.value = json_encode(arena, value)});
        return pieces;
    }
    VALUE_EACH_ITEM (item, value)
        LIST_PUSH(arena, &pieces, (TextPair){.value = value_to_text(arena, item)});
    VALUE_EACH_MEMBER (member, value)
        LIST_PUSH(arena, &pieces,
                  (TextPair){.name = member->key.bytes ? member->key : STRING(""),
                             .value = value_to_text(arena, member->value)});
    if (pieces.count == 0)
        LIST_PUSH(arena, &pieces, (TextPair){.value = leaf_text(arena, value)});
    return pieces;
}

static void add_escaped(Buffer *out, String text, ParameterLocation location) {
    if (location == PARAMETER_IN_HEADER)
        buffer_add(out, text);
    else
        percent_encode(out, text,
                       location == PARAMETER_IN_PATH || location == PARAMETER_IN_COOKIE
                           ? PERCENT_PATH
                           : PERCENT_QUERY);
}

/* A comma between pieces stays bare, so that a server can tell it from one inside a piece. `lead`
 * goes before each piece that has no name. */
static void add_joined(Buffer *out, Styling styling, const Value *value, String lead) {
    TextPairs pieces = pieces_of(out->arena, styling, value);
    char delimiter = style_delimiter(styling.style, styling.explode);
    String between = styling.location == PARAMETER_IN_HEADER || strchr(",.;", delimiter)
                         ? (String){&delimiter, 1}
                         : string_format(out->arena, "%%%02X", (unsigned)delimiter);
    LIST_EACH (const TextPair, piece, &pieces) {
        buffer_add(out, piece != pieces.items ? between : STRING(""));
        add_escaped(out, piece->name, styling.location);
        buffer_add(out, !piece->name.bytes ? lead : styling.explode ? STRING("=") : between);
        add_escaped(out, piece->value, styling.location);
    }
}

static void add_deep(Arena *arena, TextPairs *pairs, String name, const Value *value) {
    if (value_count(value) == 0)
        LIST_PUSH(arena, pairs, (TextPair){.name = name, .value = leaf_text(arena, value)});
    for (size_t i = 0; i < value_count(value); i++) {
        Buffer key = {.arena = arena};
        buffer_add(&key, name);
        buffer_add_byte(&key, '[');
        buffer_add(&key, value->kind == VALUE_ARRAY ? string_format(arena, "%zu", i)
                                                    : value->members[i].key);
        buffer_add_byte(&key, ']');
        add_deep(arena, pairs, buffer_string(&key), value_child(value, i));
    }
}

TextPairs style_pairs(Arena *arena, Styling styling, const Value *value) {
    TextPairs pairs = {0};
    if (styling.style == PARAMETER_STYLE_DEEP_OBJECT) {
        add_deep(arena, &pairs, styling.name, value);
    } else if (styling.explode) {
        pairs = pieces_of(arena, styling, value);
        LIST_EACH (TextPair, piece, &pairs)
            piece->name = piece->name.bytes ? piece->name : styling.name;
    } else {
        styling.location = PARAMETER_IN_HEADER; /* where nothing is escaped */
        Buffer joined = {.arena = arena};
        add_joined(&joined, styling, value, STRING(""));
        LIST_PUSH(arena, &pairs, (TextPair){.name = styling.name, .value = buffer_string(&joined)});
    }
    return pairs;
}

static void add_key(Buffer *out, String name) {
    percent_encode(out, name, PERCENT_FORM_KEY);
    buffer_add_byte(out, '=');
}

String style_write(Arena *arena, Styling styling, const Value *value) {
    Buffer out = {.arena = arena}, lead = {.arena = arena};
    bool has_pairs =
        styling.location != PARAMETER_IN_PATH && styling.location != PARAMETER_IN_HEADER;
    if (has_pairs && (styling.explode || styling.style == PARAMETER_STYLE_DEEP_OBJECT)) {
        const char *separator = styling.location == PARAMETER_IN_COOKIE ? "; " : "&";
        TextPairs pairs = style_pairs(arena, styling, value);
        LIST_EACH (const TextPair, pair, &pairs) {
            buffer_add_text(&out, pair != pairs.items ? separator : "");
            add_key(&out, pair->name);
            add_escaped(&out, pair->value, styling.location);
        }
        return buffer_string(&out);
    }
    bool is_matrix = !has_pairs && styling.style == PARAMETER_STYLE_MATRIX;
    if (is_matrix || (!has_pairs && styling.style == PARAMETER_STYLE_LABEL))
        buffer_add_byte(&out, is_matrix ? ';' : '.');
    if (has_pairs || is_matrix)
        add_key(styling.explode ? &lead : &out, styling.name);
    add_joined(&out, styling, value, buffer_string(&lead));
    return buffer_string(&out);
}
