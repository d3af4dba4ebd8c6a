/* template_edit.h: small changes to the text of a template that a person may have edited, which
 * leave the rest of that text as it is. Pure.
 *
 * An edit that cannot be made safely, as among members that are all inside blocks, returns false
 * and changes nothing. */
#ifndef AAT_INFER_SYNC_TEMPLATE_EDIT_H
#define AAT_INFER_SYNC_TEMPLATE_EDIT_H

#include "infer/project/template_parts.h"

/* `steps` are the keys and indexes that lead to a member of a JSON text. */

/* NULL unless it is there, and is plain JSON. */
const Value *json_text_get(Arena *arena, String text, const StringList *steps);

/* Gives the member that value. One that is not there is added; in a block, unless the item has no
 * condition. */
bool json_text_set(Arena *arena, String *text, const StringList *steps, Item value);
bool json_text_remove(Arena *arena, String *text, const StringList *steps);

/* Where a `path` ends and its query starts, with any block that the query opens in. */
size_t path_text_end(Arena *arena, String path);

/* Each item is `name=value`. */
bool query_text_add(Arena *arena, String *path, const Items *pairs);
bool query_text_remove(Arena *arena, String *path, String name);

#endif
