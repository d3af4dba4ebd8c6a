/* text_tree.h: the shape that parameters and forms have on the wire, where every leaf is text, and
 * how a schema gives that text its types. */
#ifndef AAT_OPENAPI_CODEC_TEXT_TREE_H
#define AAT_OPENAPI_CODEC_TEXT_TREE_H

#include "openapi/codec.h"

/* A zeroed one is empty. a=1&a=2 gives `a` two values, and a[b]=1 gives it a child. */
typedef struct {
    StringList values;
    Map children; /* key to TextTree */
} TextTree;

TextTree *text_tree_child(Arena *arena, TextTree *tree, String key);

/* `brackets` is what follows the name in the key: nothing, or such as [b][0]. */
void text_tree_add(Arena *arena, TextTree *tree, String brackets, String value);

/* Prefers a reading that the schema accepts. With `allow_json`, a leaf may hold an array or an
 * object as JSON, as the fields of a body may. */
const Value *text_tree_read(Arena *arena, const TextTree *tree, const Schema *schema,
                            bool allow_json);

/* The same, unless the parameter's style is JSON. */
const Value *text_tree_read_parameter(Arena *arena, TextTree *tree,
                                      const OpenApiParameter *parameter);

/* Whether a value of this schema may be an array or an object. */
bool text_tree_is_structured(const Schema *schema);

/* The pairs of a query or a form, percent-decoded. */
TextPairs text_pairs_parse(Arena *arena, String encoded);

#endif
