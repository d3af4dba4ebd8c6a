/* login_block.h: the keys that an auth block has for `type: login`. Use environment.h. */
#ifndef AAT_PROJECT_LOGIN_BLOCK_H
#define AAT_PROJECT_LOGIN_BLOCK_H

#include "project/environment.h"

/* Reads them from `block` into `auth`, whose other keys are decoded. In a block of another type,
 * each of them is an error. */
void login_block_decode(Decoder *decoder, const Value *block, Auth *auth);

/* Adds them to `block` as they were written. `auth` may be of any type. */
void login_block_encode(Arena *arena, const Auth *auth, Value *block);

#endif
