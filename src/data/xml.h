/* xml.h: XML documents as trees of elements, in and out. Names keep their prefixes. Pure. */
#ifndef AAT_DATA_XML_H
#define AAT_DATA_XML_H

#include "data/value.h"

typedef struct {
    String name, value;
} XmlAttribute;

typedef struct XmlElement XmlElement;
typedef LIST(XmlElement *) XmlElements;

struct XmlElement {
    String name;
    LIST(XmlAttribute) attributes;
    XmlElements children;
    String text; /* all that stands directly in it */

    /* Of a parsed one: the offsets of its tags, [start, content) and [content_end, end). The second
     * is empty for <a/>. */
    size_t start, content, content_end, end;
};

/* The root. NULL if `text` is not well-formed, is nested past NESTING_LIMIT or has a DOCTYPE, by
 * whose entities a document could grow or name a file. */
const XmlElement *xml_parse(Arena *arena, String text);

/* A new element, which is appended to `parent` unless that is NULL. */
XmlElement *xml_add(Arena *arena, XmlElement *parent, String name);

/* Gives the element a scalar as its text, or a child for each member. A list repeats its name. */
void xml_fill(Arena *arena, XmlElement *element, const Value *value);

/* Names go out unchecked, and a control character as a reference although XML 1.0 forbids it: a
 * fuzz value must reach the wire. */
void xml_write(Buffer *out, const XmlElement *element);
void xml_write_start(Buffer *out, const XmlElement *element);
void xml_write_content(Buffer *out, const XmlElement *element);
void xml_write_text(Buffer *out, String text);

#endif
