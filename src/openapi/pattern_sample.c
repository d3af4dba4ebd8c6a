/* Writes text from a pattern's tree, sharing a wanted length out among its parts, and tries it
 * against the real pattern. Early tries are plain; later ones draw more widely. */
#include "openapi/pattern_sample.h"

#include "openapi/sample/pattern_tree.h"

enum { TRIES = 48, PLAIN_TRIES = 3, LENGTH_LIMIT = 1 << 17, STEP_LIMIT = 4 * LENGTH_LIMIT };

typedef struct {
    size_t start, end;
} CodeRange;

typedef struct {
    const PatternTree *tree;
    Random *random;
    bool plain;
    CharacterSet kinds[5]; /* of characters, most favoured first */
    Buffer out;
    size_t length; /* of `out`, in code points */
    size_t steps;  /* over all tries */
    CodeRange *groups;
} Writer;

static size_t clamp(size_t value, SchemaRange range) {
    return value < range.min ? range.min : value > range.max ? range.max : value;
}

static size_t at_least_zero(size_t a, size_t b) {
    return a > b ? a - b : 0;
}

/* Leaves `set` as it is if the two have nothing in common. */
static bool narrow(CharacterSet *set, const CharacterSet *other) {
    CharacterSet common = {{set->ascii[0] & other->ascii[0], set->ascii[1] & other->ascii[1]}};
    if (!common.ascii[0] && !common.ascii[1])
        return false;
    *set = common;
    return true;
}

static uint32_t draw_member(Random *random, const CharacterSet *set) {
    uint64_t count = (uint64_t)__builtin_popcountll(set->ascii[0]) +
                     (uint64_t)__builtin_popcountll(set->ascii[1]);
    uint64_t skipped = random_below(random, count);
    for (uint32_t c = 0; c < 128; c++)
        if (((set->ascii[c / 64] >> (c % 64)) & 1) && skipped-- == 0)
            return c;
    return set->other ? set->other : 'a';
}

static void write_character(Writer *writer, CharacterSet set) {
    size_t wishes = writer->tree->wishes.count;
    if (!writer->plain && wishes)
        narrow(&set, &writer->tree->wishes.items[random_below(writer->random, wishes)]);
    if (!writer->plain)
        narrow(&set, &writer->kinds[random_below(writer->random, 3)]);
    bool printable = false;
    for (size_t i = 0; i < COUNT_OF(writer->kinds) && !printable; i++)
        printable = narrow(&set, &writer->kinds[i]);
    buffer_add_code_point(&writer->out,
                          !printable && set.other ? set.other : draw_member(writer->random, &set));
    writer->length++;
}

static void write_node(Writer *writer, const PatternNode *node, size_t wanted);

/* How long a part should be, when it and `others` more parts of the lengths `rest` are to fill
 * `wanted`. */
static size_t share_of(Writer *writer, SchemaRange own, SchemaRange rest, size_t others,
                       size_t wanted) {
    size_t spare = at_least_zero(wanted, pattern_length_add(own.min, rest.min));
    size_t extra =
        writer->plain ? (spare + others) / (others + 1) : random_below(writer->random, spare + 1);
    size_t share = pattern_length_add(own.min, extra);
    size_t needed = at_least_zero(wanted, rest.max);
    return clamp(share > needed ? share : needed, own);
}

static void write_sequence(Writer *writer, const PatternNode *node, size_t wanted) {
    size_t start = writer->length;
    size_t elastic = 0;
    size_t unbounded = 0;
    SchemaRange rest = {node->length.min, 0};
    LIST_EACH (const PatternNode *const, child, &node->children) {
        elastic += (*child)->length.max > (*child)->length.min;
        unbounded += (*child)->length.max > LENGTH_LIMIT;
        rest.max += (*child)->length.max > LENGTH_LIMIT ? 0 : (*child)->length.max;
    }
    LIST_EACH (const PatternNode *const, child, &node->children) {
        SchemaRange own = (*child)->length;
        elastic -= own.max > own.min;
        unbounded -= own.max > LENGTH_LIMIT;
        rest.min = at_least_zero(rest.min, own.min);
        rest.max -= own.max > LENGTH_LIMIT ? 0 : own.max;
        write_node(writer, *child,
                   share_of(writer, own,
                            (SchemaRange){rest.min, unbounded ? SCHEMA_UNBOUNDED : rest.max},
                            elastic, at_least_zero(wanted, writer->length - start)));
    }
}

static void write_repeat(Writer *writer, const PatternNode *node, size_t wanted) {
    const PatternNode *child = node->children.items[0];
    SchemaRange each = child->length;
    size_t times = wanted && each.max ? (wanted - 1) / each.max + 1 : 0;
    if (!writer->plain)
        times += random_below(writer->random, 3);
    if (each.min && times > wanted / each.min)
        times = wanted / each.min;
    times = clamp(times, node->times);
    size_t start = writer->length;
    for (size_t left = times; left-- > 0 && writer->steps < STEP_LIMIT;) {
        SchemaRange rest = {pattern_length_multiply(each.min, left),
                            pattern_length_multiply(each.max, left)};
        write_node(
            writer, child,
            share_of(writer, each, rest, left, at_least_zero(wanted, writer->length - start)));
    }
}

static void write_choice(Writer *writer, const PatternNode *node, size_t wanted) {
    size_t count = node->children.count;
    size_t first = random_below(writer->random, count);
    const PatternNode *chosen = node->children.items[first];
    size_t best = SCHEMA_UNBOUNDED;
    /* Now and then any option will do, in case those of the right length cannot match. */
    bool by_length = writer->plain || random_below(writer->random, 4) > 0;
    for (size_t i = 0; by_length && i < count && best > 0; i++) {
        const PatternNode *option = node->children.items[(first + i) % count];
        size_t nearest = clamp(wanted, option->length);
        size_t distance = nearest > wanted ? nearest - wanted : wanted - nearest;
        if (distance < best) {
            best = distance;
            chosen = option;
        }
    }
    size_t start = writer->out.length;
    write_node(writer, chosen, clamp(wanted, chosen->length));
    if (node->group)
        writer->groups[node->group] = (CodeRange){start, writer->out.length};
}

static void write_backreference(Writer *writer, size_t group) {
    CodeRange span = group <= writer->tree->group_count ? writer->groups[group] : (CodeRange){0};
    for (size_t i = span.start; i < span.end && writer->steps++ < STEP_LIMIT; i++) {
        char byte = writer->out.bytes[i];
        buffer_add_byte(&writer->out, byte);
        writer->length += ((unsigned char)byte & 0xC0) != 0x80;
    }
}

static void write_node(Writer *writer, const PatternNode *node, size_t wanted) {
    if (++writer->steps >= STEP_LIMIT || wanted > LENGTH_LIMIT)
        return;
    switch (node->kind) {
    case PATTERN_SEQUENCE:
        write_sequence(writer, node, wanted);
        break;
    case PATTERN_CHOICE:
        write_choice(writer, node, wanted);
        break;
    case PATTERN_REPEAT:
        write_repeat(writer, node, wanted);
        break;
    case PATTERN_CHARACTER:
        write_character(writer, node->set);
        break;
    case PATTERN_BACKREFERENCE:
        write_backreference(writer, node->group);
        break;
    }
}

/* A pattern that is not anchored matches with more text on its open side. */
static bool match_with_padding(Writer *writer, const Regex *regex, size_t padding, String *text) {
    Arena *arena = writer->out.arena;
    String core = buffer_string(&writer->out);
    String filler = string_repeat(arena, STRING("a"), padding);
    *text = string_concat(arena, core, filler);
    if (regex_match(regex, *text) == REGEX_MATCH)
        return true;
    *text = string_concat(arena, filler, core);
    return padding && regex_match(regex, *text) == REGEX_MATCH;
}

bool pattern_sample(Arena *arena, const SchemaPattern *pattern, SchemaRange length,
                    size_t preferred_length, Random *random, String *text) {
    if (!pattern->regex || length.min > LENGTH_LIMIT)
        return false;
    PatternTree tree = pattern_tree_parse(arena, pattern->text);
    Writer writer = {&tree, random, .out = {.arena = arena},
                     .groups = ARENA_ARRAY(arena, CodeRange, tree.group_count + 1)};
    static const char *const kinds[] = {"az", "AZ", "09", "!~", "  "};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        writer.kinds[i] = character_set_of_ranges(kinds[i]);

    for (size_t try = 0; try < TRIES && writer.steps < STEP_LIMIT; try++) {
        writer.plain = try < PLAIN_TRIES;
        writer.out.length = writer.length = 0;
        memset(writer.groups, 0, (tree.group_count + 1) * sizeof(CodeRange));
        size_t wanted = writer.plain ? preferred_length : random_below(random, 8 + try);
        write_node(&writer, tree.root, clamp(clamp(wanted, length), tree.root->length));
        if (writer.length <= length.max &&
            match_with_padding(&writer, pattern->regex, at_least_zero(length.min, writer.length),
                               text))
            return true;
    }
    return false;
}
