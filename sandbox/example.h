/* example.h: the example projects that the build puts into the program. */
#ifndef AAT_SANDBOX_EXAMPLE_H
#define AAT_SANDBOX_EXAMPLE_H

#include "base/embedded.h"

extern const EmbeddedFile shop_files[], grpc_payments_files[];

#endif
