#include "openapi/sample/pattern_tree.h"

#include "base/utf8.h"

enum { GROUP_DEPTH_LIMIT = 250, NOT_ONE_CHARACTER = 0x110000, E_ACUTE = 0xE9 };

typedef struct {
    Arena *arena;
    String text;
    size_t at;
    int depth;
    bool in_lookahead;
    PatternTree *tree;
    Map group_names; /* name to the PatternNode of the group */
} Parser;

/* Unicode properties and POSIX classes; the first whose name starts the written one is taken. */
static const struct {
    const char *name, *ranges;
    uint32_t other;
} named_classes[] = {
    {"han", "", 0x4E2D},
    {"hiragana", "", 0x3042},
    {"katakana", "", 0x30A2},
    {"hangul", "", 0xD55C},
    {"cyrillic", "", 0x434},
    {"greek", "", 0x3B1},
    {"arabic", "", 0x628},
    {"hebrew", "", 0x5D0},
    {"thai", "", 0xE01},
    {"lu", "AZ"},
    {"upper", "AZ"},
    {"ll", "az"},
    {"lower", "az"},
    {"l", "azAZ"},
    {"alpha", "azAZ"},
    {"alnum", "azAZ09"},
    {"word", "azAZ09__"},
    {"xdigit", "afAF09"},
    {"n", "09"},
    {"digit", "09"},
    {"decimal", "09"},
    {"ascii", " ~"},
    {"all", " ~"},
    {"any", " ~"},
    {"print", " ~"},
    {"graph", "!~"},
    {"space", "  "},
    {"white", "  "},
    {"blank", "  "},
    {"z", "  "},
    {"p", "!#%*,/:;?@__"},
    {"s", "$$++<>^^||~~"},
    {"m", "", 0x301},
    {"c", "\x01\x1f"},
};

size_t pattern_length_add(size_t a, size_t b) {
    size_t sum;
    return __builtin_add_overflow(a, b, &sum) ? SCHEMA_UNBOUNDED : sum;
}

size_t pattern_length_multiply(size_t a, size_t b) {
    size_t product;
    return __builtin_mul_overflow(a, b, &product) ? SCHEMA_UNBOUNDED : product;
}

static void add_range(CharacterSet *set, uint32_t first, uint32_t last) {
    for (uint32_t c = first; c <= last && c < 128; c++)
        set->ascii[c / 64] |= (uint64_t)1 << (c % 64);
    uint32_t other = first <= E_ACUTE && last >= E_ACUTE ? E_ACUTE : first >= 128 ? first : last;
    if (!set->other && other >= 128 && other < NOT_ONE_CHARACTER &&
        (other < 0xD800 || other > 0xDFFF))
        set->other = other;
}

CharacterSet character_set_of_ranges(const char *pairs) {
    CharacterSet set = {0};
    for (; pairs[0]; pairs += 2)
        add_range(&set, (uint32_t)pairs[0], (uint32_t)pairs[1]);
    return set;
}

static void add_set(CharacterSet *set, CharacterSet other, bool negated) {
    for (size_t i = 0; i < 2; i++)
        set->ascii[i] |= negated ? ~other.ascii[i] : other.ascii[i];
    if (!set->other)
        set->other = negated ? E_ACUTE : other.other;
}

static CharacterSet named_class(Arena *arena, String name) {
    size_t equals = string_find_byte(name, '=', 0);
    name = string_lower(arena, string_slice(name, equals == NOT_FOUND ? 0 : equals + 1, NOT_FOUND));
    if (string_starts_with(name, STRING("is")))
        name = string_slice(name, 2, NOT_FOUND);
    for (size_t i = 0; i < COUNT_OF(named_classes); i++) {
        if (string_starts_with(name, string_of(named_classes[i].name))) {
            CharacterSet set = character_set_of_ranges(named_classes[i].ranges);
            set.other = named_classes[i].other;
            return set;
        }
    }
    return character_set_of_ranges("az");
}

static bool at_end(const Parser *parser) {
    return parser->at >= parser->text.length;
}

static char peek(const Parser *parser) {
    return at_end(parser) ? '\0' : parser->text.bytes[parser->at];
}

static bool accept(Parser *parser, const char *text) {
    if (!string_starts_with(string_slice(parser->text, parser->at, NOT_FOUND), string_of(text)))
        return false;
    parser->at += strlen(text);
    return true;
}

/* The text up to `close`, which is passed too. */
static String take_through(Parser *parser, char close) {
    size_t end = string_find_byte(parser->text, close, parser->at);
    String taken = string_slice(parser->text, parser->at, end);
    parser->at = end == NOT_FOUND ? parser->text.length : end + 1;
    return taken;
}

static uint32_t parse_hexadecimal(Parser *parser, size_t digits) {
    bool braced = accept(parser, "{");
    uint32_t value = 0;
    for (size_t i = 0; (braced || i < digits) && ascii_hex_value(peek(parser)) >= 0; i++)
        value = value * 16 + (uint32_t)ascii_hex_value(parser->text.bytes[parser->at++]);
    if (braced)
        accept(parser, "}");
    return value;
}

/* After a backslash. A class is added to `set` and gives NOT_ONE_CHARACTER. */
static uint32_t parse_escape(Parser *parser, CharacterSet *set) {
    static const char controls[] = "n\nr\rt\tf\fv\v0\0b\b";
    uint32_t c = at_end(parser) ? '\\' : utf8_next(parser->text, &parser->at);
    char letter = c < 128 ? ascii_lower((char)c) : '\0';
    bool negated = (uint32_t)letter != c;
    if (letter == 'd' || letter == 'w' || letter == 's') {
        const char *ranges = letter == 'd' ? "09" : letter == 'w' ? "azAZ09__" : "  \t\r";
        add_set(set, character_set_of_ranges(ranges), negated);
        return NOT_ONE_CHARACTER;
    }
    if (letter == 'p') {
        String name = string_slice(parser->text, parser->at, parser->at + 1);
        if (accept(parser, "{"))
            name = take_through(parser, '}');
        else
            parser->at++;
        add_set(set, named_class(parser->arena, name), negated);
        return NOT_ONE_CHARACTER;
    }
    if (c == 'u' || c == 'x')
        return parse_hexadecimal(parser, c == 'u' ? 4 : 2);
    if (c == 'c' && ascii_is_letter(peek(parser)))
        return (uint32_t)parser->text.bytes[parser->at++] % 32;
    for (size_t i = 0; i + 1 < sizeof controls; i += 2)
        if (c == (uint32_t)controls[i])
            return (uint32_t)controls[i + 1];
    return c;
}

static uint32_t parse_class_atom(Parser *parser, CharacterSet *set) {
    if (accept(parser, "\\"))
        return parse_escape(parser, set);
    if (string_find(parser->text, STRING(":]"), parser->at) != NOT_FOUND && accept(parser, "[:")) {
        add_set(set, named_class(parser->arena, take_through(parser, ']')), false);
        return NOT_ONE_CHARACTER;
    }
    return utf8_next(parser->text, &parser->at);
}

/* class = "[" ["^"] { atom ["-" atom] } "]" */
static CharacterSet parse_class(Parser *parser) {
    bool negated = accept(parser, "^");
    CharacterSet members = {0};
    while (!at_end(parser) && !accept(parser, "]")) {
        uint32_t first = parse_class_atom(parser, &members);
        if (first >= NOT_ONE_CHARACTER)
            continue;
        uint32_t last = first;
        if (peek(parser) == '-' && parser->at + 1 < parser->text.length &&
            parser->text.bytes[parser->at + 1] != ']') {
            parser->at++;
            last = parse_class_atom(parser, &members);
        }
        add_range(&members, first, last >= NOT_ONE_CHARACTER ? first : last);
    }
    CharacterSet set = {0};
    add_set(&set, members, negated);
    return set;
}

static PatternNode *node_of(const Parser *parser, PatternKind kind) {
    PatternNode *node = ARENA_NEW(parser->arena, PatternNode);
    node->kind = kind;
    return node;
}

static PatternNode *character_node(Parser *parser, CharacterSet set) {
    PatternNode *node = node_of(parser, PATTERN_CHARACTER);
    node->set = set;
    node->length = (SchemaRange){1, 1};
    if (parser->in_lookahead)
        LIST_PUSH(parser->arena, &parser->tree->wishes, set);
    return node;
}

static PatternNode *parse_choice(Parser *parser);

static PatternNode *parse_lookaround(Parser *parser, bool wanted) {
    bool outer = parser->in_lookahead;
    parser->in_lookahead = wanted;
    parse_choice(parser);
    parser->in_lookahead = outer;
    accept(parser, ")");
    return node_of(parser, PATTERN_SEQUENCE);
}

/* group = "(" [ "?:" | "?=" | "?!" | "?<=" | "?<!" | "?<" name ">" | "?" flags ":" ] choice ")" */
static PatternNode *parse_group(Parser *parser) {
    if (accept(parser, "?="))
        return parse_lookaround(parser, true);
    if (accept(parser, "?!") || accept(parser, "?<=") || accept(parser, "?<!"))
        return parse_lookaround(parser, false);
    String name = {0};
    bool captures = true;
    if (accept(parser, "?<") || accept(parser, "?P<")) {
        name = take_through(parser, '>');
    } else if (accept(parser, "?")) {
        captures = false;
        while (ascii_is_letter(peek(parser)) || peek(parser) == '-' || peek(parser) == '>')
            parser->at++;
        accept(parser, ":");
    }
    size_t group = captures ? ++parser->tree->group_count : 0;
    PatternNode *node = parse_choice(parser);
    node->group = group;
    if (name.length)
        map_put(parser->arena, &parser->group_names, name, node);
    accept(parser, ")");
    return node;
}

/* NULL if the escape is not a backreference. */
static PatternNode *parse_backreference(Parser *parser) {
    size_t group = 0;
    if (peek(parser) >= '1' && peek(parser) <= '9') {
        group = (size_t)(parser->text.bytes[parser->at++] - '0');
    } else if (accept(parser, "k<")) {
        const PatternNode *named = map_get(&parser->group_names, take_through(parser, '>'));
        group = named ? named->group : 0;
    } else {
        return NULL;
    }
    PatternNode *node = node_of(parser, PATTERN_BACKREFERENCE);
    node->group = group;
    return node;
}

static PatternNode *parse_atom(Parser *parser) {
    static const char *const anchors[] = {"^", "$", "\\b", "\\B", "\\A", "\\z", "\\Z"};
    for (size_t i = 0; i < COUNT_OF(anchors); i++)
        if (accept(parser, anchors[i]))
            return node_of(parser, PATTERN_SEQUENCE);
    if (parser->depth < GROUP_DEPTH_LIMIT && accept(parser, "("))
        return parse_group(parser);
    if (accept(parser, "["))
        return character_node(parser, parse_class(parser));
    if (accept(parser, "."))
        return character_node(parser, character_set_of_ranges(" ~"));
    CharacterSet set = {0};
    bool escaped = accept(parser, "\\");
    PatternNode *backreference = escaped ? parse_backreference(parser) : NULL;
    if (backreference)
        return backreference;
    uint32_t c = escaped ? parse_escape(parser, &set) : utf8_next(parser->text, &parser->at);
    if (c < NOT_ONE_CHARACTER)
        add_range(&set, c, c);
    return character_node(parser, set);
}

/* quantifier = "*" | "+" | "?" | "{" n ["," [m]] "}" */
static bool parse_quantifier(Parser *parser, SchemaRange *times) {
    char c = peek(parser);
    if (c == '*' || c == '+' || c == '?') {
        *times = (SchemaRange){c == '+', c == '?' ? 1 : SCHEMA_UNBOUNDED};
        parser->at++;
        return true;
    }
    Parser ahead = *parser;
    if (!accept(&ahead, "{"))
        return false;
    String low;
    String high;
    bool is_range = string_cut(take_through(&ahead, '}'), ',', &low, &high);
    uint64_t min;
    uint64_t max = SCHEMA_UNBOUNDED;
    if (!string_to_uint64(low, &min) || (high.length && !string_to_uint64(high, &max)))
        return false;
    *times = (SchemaRange){min, is_range ? max : min};
    parser->at = ahead.at;
    return true;
}

/* term = atom [ quantifier ["?" | "+"] ] */
static PatternNode *parse_term(Parser *parser) {
    PatternNode *atom = parse_atom(parser);
    SchemaRange times;
    if (!parse_quantifier(parser, &times))
        return atom;
    if (!accept(parser, "?"))
        accept(parser, "+");
    PatternNode *repeat = node_of(parser, PATTERN_REPEAT);
    repeat->times = times;
    repeat->length = (SchemaRange){pattern_length_multiply(atom->length.min, times.min),
                                   pattern_length_multiply(atom->length.max, times.max)};
    LIST_PUSH(parser->arena, &repeat->children, atom);
    return repeat;
}

static PatternNode *parse_sequence(Parser *parser) {
    PatternNode *sequence = node_of(parser, PATTERN_SEQUENCE);
    while (!at_end(parser) && peek(parser) != '|' && peek(parser) != ')') {
        const PatternNode *term = parse_term(parser);
        sequence->length.min = pattern_length_add(sequence->length.min, term->length.min);
        sequence->length.max = pattern_length_add(sequence->length.max, term->length.max);
        LIST_PUSH(parser->arena, &sequence->children, term);
    }
    return sequence;
}

/* choice = sequence { "|" sequence } */
static PatternNode *parse_choice(Parser *parser) {
    PatternNode *choice = node_of(parser, PATTERN_CHOICE);
    choice->length.min = SCHEMA_UNBOUNDED;
    parser->depth++;
    do {
        const PatternNode *option = parse_sequence(parser);
        if (option->length.min < choice->length.min)
            choice->length.min = option->length.min;
        if (option->length.max > choice->length.max)
            choice->length.max = option->length.max;
        LIST_PUSH(parser->arena, &choice->children, option);
    } while (accept(parser, "|"));
    parser->depth--;
    return choice;
}

PatternTree pattern_tree_parse(Arena *arena, String pattern) {
    PatternTree tree = {0};
    tree.root = parse_choice(&(Parser){arena, pattern, .tree = &tree});
    return tree;
}
