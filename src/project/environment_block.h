/* environment_block.h: the keys of one environment and of an overlay. Use environment.h. */
#ifndef AAT_PROJECT_ENVIRONMENT_BLOCK_H
#define AAT_PROJECT_ENVIRONMENT_BLOCK_H

#include "project/environment.h"

/* An Environment: one block of a file that holds several. */
extern const Shape environment_block_shape;

/* An Overlay. */
extern const Shape overlay_shape;

/* An environment with the default settings and nothing else. */
Environment *environment_create(Arena *arena);

Decode decode_base_url; /* const char * */

#endif
