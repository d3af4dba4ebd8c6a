/* own_code.h: tells an application's frames from those of its runtime and its libraries. Pure. */
#ifndef AAT_SERVERLOG_OWN_CODE_H
#define AAT_SERVERLOG_OWN_CODE_H

#include "serverlog/frame.h"

/* The index of the innermost frame of the application's own code, or NOT_FOUND. `frames` has the
 * innermost first. */
size_t own_code_find(const Frames *frames);

#endif
