#include "model/patch_xml.h"

#include "base/map.h"
#include "data/json_patch.h"

static XmlElements children_named(Arena *arena, const XmlElement *parent, String name) {
    XmlElements named = {0};
    LIST_EACH (XmlElement *const, child, &parent->children)
        if (string_equal((*child)->name, name))
            LIST_PUSH(arena, &named, *child);
    return named;
}

static const String *attribute_of(const XmlElement *element, String name) {
    LIST_EACH (const XmlAttribute, attribute, &element->attributes)
        if (string_equal(attribute->name, name))
            return &attribute->value;
    return NULL;
}

/* `body` with `element` under the start tag of `tag`, and holding `content`. */
static String with_element(Arena *arena, String body, const XmlElement *element,
                           const XmlElement *tag, String content) {
    Buffer out = {.arena = arena};
    buffer_add(&out, string_slice(body, 0, element->start));
    if (tag == element && element->content_end < element->end)
        buffer_add(&out, string_slice(body, element->start, element->content));
    else
        xml_write_start(&out, tag);
    buffer_add(&out, content);
    buffer_format(&out, "</%s>", element->name.bytes);
    buffer_add(&out, string_slice(body, element->end, NOT_FOUND));
    return buffer_string(&out);
}

static bool patch_attribute(Arena *arena, String *body, const XmlElement *element, String name,
                            const Patch *patch) {
    XmlElement tag = {.name = element->name};
    LIST_EACH (const XmlAttribute, attribute, &element->attributes)
        if (patch->op == PATCH_ADD || !string_equal(attribute->name, name))
            LIST_PUSH(arena, &tag.attributes, *attribute);
    if (patch->op != PATCH_REMOVE)
        LIST_PUSH(arena, &tag.attributes,
                  (XmlAttribute){.name = name, .value = value_to_text(arena, patch->value)});
    *body = with_element(arena, *body, element, &tag,
                         string_slice(*body, element->content, element->content_end));
    return patch->op != PATCH_REMOVE || attribute_of(element, name);
}

/* `old` are the children of `parent` that the patch names. */
static bool patch_elements(Arena *arena, String *body, const XmlElement *parent, String name,
                           XmlElements old, const Patch *patch) {
    Buffer content = {.arena = arena}, added = {.arena = arena};
    if (patch->verbatim && patch->op != PATCH_REMOVE) {
        buffer_add(&added, value_to_text(arena, patch->value));
    } else if (patch->op != PATCH_REMOVE) {
        XmlElement *element = xml_add(arena, NULL, name);
        if (old.count > 0)
            element->attributes = old.items[0]->attributes;
        xml_fill(arena, element, patch->value);
        xml_write(&added, element);
    }
    size_t at = parent->content;
    for (size_t i = 0; i < old.count; i++) {
        bool stays = patch->op == PATCH_ADD;
        buffer_add(&content,
                   string_slice(*body, at, stays ? old.items[i]->end : old.items[i]->start));
        buffer_add(&content, i == (stays ? old.count - 1 : 0) ? buffer_string(&added) : STRING(""));
        at = old.items[i]->end;
    }
    buffer_add(&content, string_slice(*body, at, parent->content_end));
    buffer_add(&content, old.count == 0 ? buffer_string(&added) : STRING(""));
    *body = with_element(arena, *body, parent, parent, buffer_string(&content));
    return patch->op != PATCH_REMOVE || old.count > 0;
}

static bool patch_below(Arena *arena, String *body, const XmlElement *parent, const String *keys,
                        size_t count, const Patch *patch) {
    if (count == 1 && string_starts_with(*keys, STRING("@")))
        return patch_attribute(arena, body, parent, string_slice(*keys, 1, NOT_FOUND), patch);
    XmlElements named = children_named(arena, parent, *keys);
    uint64_t index = 0;
    size_t used = count > 1 && string_to_uint64(keys[1], &index) ? 2 : 1;
    if ((used == 2 || used < count) && index >= named.count)
        return false;
    if (used < count)
        return patch_below(arena, body, named.items[index], keys + used, count - used, patch);
    XmlElements old = used == 2 ? (XmlElements){.items = named.items + index, .count = 1} : named;
    return patch_elements(arena, body, parent, *keys, old, patch);
}

bool patch_xml(Arena *arena, Request *request, const Patch *patch, Error *error) {
    String *body = &request->body;
    const XmlElement *root = xml_parse(arena, *body);
    if (!root)
        return error_fail(error, "the body is not XML");
    StringList keys = json_patch_path_keys(arena, patch->path);
    return (keys.count > 0 && patch_below(arena, body, root, keys.items, keys.count, patch)) ||
           error_fail(error, "the request has no xml field %s",
                      string_quote(error->arena, patch->path));
}

static String written(Arena *arena, XmlElement *const *elements, size_t count) {
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < count; i++)
        xml_write(&out, elements[i]);
    return buffer_string(&out);
}

static void add_patch(Arena *arena, Patches *patches, String path, PatchOp op, const String *text,
                      bool verbatim) {
    LIST_PUSH(arena, patches,
              (Patch){.where = PATCH_XML,
                      .path = path,
                      .op = text ? op : PATCH_REMOVE,
                      .value = text ? value_string(arena, *text) : NULL,
                      .verbatim = verbatim});
}

static void compare(Arena *arena, const XmlElement *old, const XmlElement *changed, String path,
                    Patches *patches);

static void compare_group(Arena *arena, XmlElements old, XmlElements changed, String path,
                          Patches *patches) {
    if (old.count == changed.count) {
        for (size_t i = 0; i < old.count; i++)
            compare(arena, old.items[i], changed.items[i],
                    old.count > 1 ? patch_path_append(arena, path, string_format(arena, "%zu", i))
                                  : path,
                    patches);
        return;
    }
    bool grows =
        changed.count > old.count && string_equal(written(arena, old.items, old.count),
                                                  written(arena, changed.items, old.count));
    size_t kept = grows ? old.count : 0;
    if (changed.count == 0) {
        add_patch(arena, patches, path, PATCH_REMOVE, NULL, false);
        return;
    }
    const XmlElement *first = changed.items[0];
    /* As text, a value can be narrowed. */
    bool is_text = old.count == 0 && changed.count == 1 && first->children.count == 0 &&
                   first->attributes.count == 0;
    String text =
        is_text ? first->text : written(arena, changed.items + kept, changed.count - kept);
    add_patch(arena, patches, path, kept > 0 ? PATCH_ADD : PATCH_SET, &text, !is_text);
}

static void compare(Arena *arena, const XmlElement *old, const XmlElement *changed, String path,
                    Patches *patches) {
    const XmlElement *both[] = {old, changed};
    Map done = {0};
    bool has_other_text = !string_equal(old->text, changed->text);
    if (has_other_text && changed->children.count > 0) {
        String text = written(arena, (XmlElement *const *)&changed, 1);
        add_patch(arena, patches, path, PATCH_SET, &text, true);
        return;
    }
    for (size_t side = 0; side < COUNT_OF(both); side++) {
        LIST_EACH (const XmlAttribute, attribute, &both[side]->attributes) {
            const String *before = attribute_of(old, attribute->name);
            const String *after = attribute_of(changed, attribute->name);
            String key = string_concat(arena, STRING("@"), attribute->name);
            if (map_put(arena, &done, key, NULL) &&
                !(before && after && string_equal(*before, *after)))
                add_patch(arena, patches, patch_path_append(arena, path, key), PATCH_SET, after,
                          false);
        }
        LIST_EACH (XmlElement *const, child, &both[side]->children) {
            String name = (*child)->name;
            if (!has_other_text && map_put(arena, &done, name, NULL))
                compare_group(arena, children_named(arena, old, name),
                              children_named(arena, changed, name),
                              patch_path_append(arena, path, name), patches);
        }
    }
    if (has_other_text)
        add_patch(arena, patches, path, PATCH_SET, &changed->text, false);
}

void patches_between_xml(Arena *arena, const XmlElement *old, const XmlElement *changed,
                         Patches *patches) {
    if (string_equal(old->text, changed->text) && string_equal(old->name, changed->name)) {
        compare(arena, old, changed, STRING(""), patches);
        return;
    }
    const Value *whole = value_string(arena, written(arena, (XmlElement *const *)&changed, 1));
    LIST_PUSH(arena, patches,
              (Patch){.where = PATCH_RAW, .path = STRING(""), .op = PATCH_SET, .value = whole});
}
