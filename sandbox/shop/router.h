/* router.h: finds a request's region and operation, checks its credential, and runs it. */
#ifndef AAT_SANDBOX_SHOP_ROUTER_H
#define AAT_SANDBOX_SHOP_ROUTER_H

#include "shop/call.h"

/* Always leaves a reply in `call`. */
void router_dispatch(Call *call);

#endif
