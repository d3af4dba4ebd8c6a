/* fields.h: names the fields that a case edits, the same way whichever family made it:
 * body.items.*.sku, query.limit, path.cartId, sequence, credential. Pure. */
#ifndef AAT_FUZZ_FIELDS_H
#define AAT_FUZZ_FIELDS_H

#include "lang/layout.h"
#include "model/case.h"

/* Sorted, each once. A patch that only makes room for a later one does not count. */
NameList fields_of_case(Arena *arena, const Layout *layout, const Case *fuzz_case);

const char *field_of_patch(Arena *arena, const Layout *layout, const Patch *patch);

/* Where the template first puts the input. */
const char *field_of_input(Arena *arena, const Layout *layout, const char *input);

/* The last key of a patch's path that is no index: `tags` for `item.tags.0`. */
String field_last_key(Arena *arena, String path);

/* Whether `inner` is `outer` or lies inside it: for the paths of patches, and for fields. */
bool field_path_contains(String outer, String inner);
bool field_contains(const char *outer, const char *inner);

/* Equal for two cases that send the same edit, as far as can be told without sending them. */
String case_edit_key(Arena *arena, const Layout *layout, const Case *fuzz_case);

/* The case's patches; for one that gives an input a value, the patch that does the same, if there
 * is one. */
Patches case_patches(Arena *arena, const Layout *layout, const Case *fuzz_case);

bool patches_are_equal(const Patch *a, const Patch *b);

/* A bit for each value that the case gives to a field that things are named by. Cases that give the
 * same name share a bit. */
uint64_t case_name_bits(Arena *arena, const Layout *layout, const Case *fuzz_case);

#endif
