#include "data/xml.h"

#include <expat.h>
#include <limits.h>

/* Expat 2.9 deprecates these two in favour of wider ones. */
#if XML_MAJOR_VERSION * 100 + XML_MINOR_VERSION >= 209
#define XML_GetCurrentByteIndex XML_GetCurrentByteIndex64
#define XML_GetCurrentByteCount XML_GetCurrentByteCount64
#endif

typedef struct {
    XmlElement *element;
    Buffer text;
} OpenElement;

typedef struct {
    Arena *arena;
    XML_Parser parser;
    LIST(OpenElement) open;
    XmlElement *root;
} XmlReader;

XmlElement *xml_add(Arena *arena, XmlElement *parent, String name) {
    XmlElement *element = ARENA_NEW(arena, XmlElement);
    element->name = name;
    if (parent)
        LIST_PUSH(arena, &parent->children, element);
    return element;
}

static void on_start(void *state, const char *name, const char **attributes) {
    XmlReader *reader = state;
    Arena *arena = reader->arena;
    size_t depth = reader->open.count;
    XmlElement *element = xml_add(arena, depth > 0 ? reader->open.items[depth - 1].element : NULL,
                                  string_copy(arena, string_of(name)));
    for (; *attributes; attributes += 2)
        LIST_PUSH(arena, &element->attributes,
                  (XmlAttribute){.name = string_copy(arena, string_of(attributes[0])),
                                 .value = string_copy(arena, string_of(attributes[1]))});
    element->start = (size_t)XML_GetCurrentByteIndex(reader->parser);
    element->content = element->start + (size_t)XML_GetCurrentByteCount(reader->parser);
    reader->root = depth == 0 ? element : reader->root;
    LIST_PUSH(arena, &reader->open, (OpenElement){.element = element, .text = {.arena = arena}});
    if (depth == NESTING_LIMIT)
        XML_StopParser(reader->parser, XML_FALSE);
}

static void on_end(void *state, const char *name) {
    (void)name;
    XmlReader *reader = state;
    OpenElement *open = &reader->open.items[--reader->open.count];
    XmlElement *element = open->element;
    element->text = open->text.length > 0 ? buffer_string(&open->text) : STRING("");
    element->content_end = (size_t)XML_GetCurrentByteIndex(reader->parser);
    element->end = element->content_end + (size_t)XML_GetCurrentByteCount(reader->parser);
}

static void on_text(void *state, const char *text, int length) {
    XmlReader *reader = state;
    buffer_add(&reader->open.items[reader->open.count - 1].text, (String){text, (size_t)length});
}

static void on_doctype(void *state, const char *name, const char *system, const char *public,
                       int has_subset) {
    (void)name, (void)system, (void)public, (void)has_subset;
    XML_StopParser(((XmlReader *)state)->parser, XML_FALSE);
}

const XmlElement *xml_parse(Arena *arena, String text) {
    if (text.length == 0 || text.length > INT_MAX)
        return NULL;
    XmlReader reader = {.arena = arena, .parser = XML_ParserCreate(NULL)};
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, on_start, on_end);
    XML_SetCharacterDataHandler(reader.parser, on_text);
    XML_SetStartDoctypeDeclHandler(reader.parser, on_doctype);
    enum XML_Status status = XML_Parse(reader.parser, text.bytes, (int)text.length, XML_TRUE);
    XML_ParserFree(reader.parser);
    return status == XML_STATUS_OK ? reader.root : NULL;
}

static void add_named(Arena *arena, XmlElement *parent, String name, const Value *value) {
    VALUE_EACH_ITEM (item, value)
        add_named(arena, parent, name, item);
    if (value->kind != VALUE_ARRAY && name.length > 0)
        xml_fill(arena, xml_add(arena, parent, name), value);
}

void xml_fill(Arena *arena, XmlElement *element, const Value *value) {
    VALUE_EACH_MEMBER (member, value)
        add_named(arena, element, member->key, member->value);
    if (value_is(value, VALUE_ARRAY))
        add_named(arena, element, STRING("item"), value);
    else if (!value_is(value, VALUE_OBJECT))
        element->text = value_to_text(arena, value);
}

void xml_write_text(Buffer *out, String text) {
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.bytes[i];
        const char *entity = byte == '<'   ? "lt"
                             : byte == '>' ? "gt"
                             : byte == '&' ? "amp"
                             : byte == '"' ? "quot"
                                           : NULL;
        /* A parser would turn a bare line break in an attribute into a space. */
        if (entity)
            buffer_format(out, "&%s;", entity);
        else if (byte < ' ' || byte == '\'')
            buffer_format(out, "&#%d;", byte);
        else
            buffer_add_byte(out, (char)byte);
    }
}

void xml_write_start(Buffer *out, const XmlElement *element) {
    buffer_add_byte(out, '<');
    buffer_add(out, element->name);
    LIST_EACH (const XmlAttribute, attribute, &element->attributes) {
        buffer_add_byte(out, ' ');
        buffer_add(out, attribute->name);
        buffer_add_text(out, "=\"");
        xml_write_text(out, attribute->value);
        buffer_add_byte(out, '"');
    }
    buffer_add_byte(out, '>');
}

void xml_write_content(Buffer *out, const XmlElement *element) {
    xml_write_text(out, element->text);
    LIST_EACH (XmlElement *const, child, &element->children)
        xml_write(out, *child);
}

void xml_write(Buffer *out, const XmlElement *element) {
    xml_write_start(out, element);
    xml_write_content(out, element);
    buffer_add_text(out, "</");
    buffer_add(out, element->name);
    buffer_add_byte(out, '>');
}
