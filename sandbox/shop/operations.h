/* operations.h: the handler of each route, by file, and the little that they share.
 *
 * A handler checks the body first, then the IDs, then the state, and changes nothing until every
 * check has passed. */
#ifndef AAT_SANDBOX_SHOP_OPERATIONS_H
#define AAT_SANDBOX_SHOP_OPERATIONS_H

#include "shop/call.h"

/* admin.c */
void admin_health(Call *call);
void admin_openapi(Call *call);
void admin_state(Call *call);
void admin_reset(Call *call);

/* auth.c */
void auth_issue_token(Call *call);

/* Requires the service's credential. On the shop, sets the session and the rate-limit headers. */
bool auth_check(Call *call);

/* products.c */
void products_list(Call *call);
void products_check_inventory(Call *call);

const Product *products_find(Call *call, String sku);
const Value *products_describe(Call *call, const Product *product);

/* carts.c */
void carts_create(Call *call);
void carts_get(Call *call);
void carts_delete(Call *call);
void carts_add_item(Call *call);
void carts_apply_coupon(Call *call);

/* The cart that the path names. */
Cart *carts_find(Call *call);
bool carts_require_open(Call *call, const Cart *cart);

/* Adds the members that a cart and an order have in common. */
void carts_describe_basket(Call *call, Value *object, const Basket *basket);

/* orders.c */
void orders_check_out(Call *call);
void orders_list(Call *call);
void orders_get(Call *call);
void orders_delete(Call *call);
void orders_cancel(Call *call);
void orders_return(Call *call);

Order *orders_find(Call *call, String id);

/* Refuses with a 409 unless the order may go to that status. Does not move it. */
bool orders_allow(Call *call, const Order *order, OrderStatus next);

/* Adds `orderId` and `orderStatus`. */
void orders_add_reference(Call *call, Value *object, const Order *order);
const char *orders_payment_status(const Order *order);

/* shipments.c */
void shipments_create(Call *call);
void shipments_get(Call *call);
void shipments_deliver(Call *call);

/* payments.c */
void payments_charge(Call *call);
void payments_refund(Call *call);

#endif
