#include "openapi/notation.h"

#include "model/patch_xml.h"
#include "openapi/codec.h"

static const Value *read_xml(Arena *arena, const Schema *schema, String text) {
    const XmlElement *root = xml_parse(arena, text);
    return root ? openapi_decode_xml(arena, schema, root) : NULL;
}

static String write_xml(Arena *arena, const Schema *schema, String name, const Value *value) {
    Buffer out = {.arena = arena};
    xml_write(&out, openapi_encode_xml(arena, schema, name, value));
    return buffer_string(&out);
}

static void compare_xml(Arena *arena, const Schema *schema, const Value *old, const Value *changed,
                        Patches *patches) {
    patches_between_xml(arena, openapi_encode_xml(arena, schema, STRING("body"), old),
                        openapi_encode_xml(arena, schema, STRING("body"), changed), patches);
}

static const Notation notations[] = {
    {.name = "XML",
     .type = "application/xml",
     .has_type = media_type_is_xml,
     .read = read_xml,
     .write = write_xml,
     .prolog = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n",
     .filter = "xml",
     .compare = compare_xml,
     .place = PATCH_XML},
};

const Notation *notation_of(String content_type) {
    for (size_t i = 0; i < COUNT_OF(notations); i++)
        if (notations[i].has_type(content_type))
            return &notations[i];
    return NULL;
}
