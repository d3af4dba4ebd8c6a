/* yaml_scalar.h: what an unquoted YAML scalar means. Shared by the reader and the writer. */
#ifndef AAT_DATA_YAML_SCALAR_H
#define AAT_DATA_YAML_SCALAR_H

#include "data/value.h"

/* A null, boolean, number or string. Borrows `text`, which a NUL must follow. */
Value *yaml_plain_scalar(Arena *arena, String text);

#endif
