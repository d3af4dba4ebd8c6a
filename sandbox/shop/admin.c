/* admin.c: the routes that serve whoever runs the sandbox, not its customers. */
#include "example.h"
#include "shop/operations.h"

void admin_health(Call *call) {
    Value *body = value_object(call->arena);
    value_add_text(call->arena, body, "status", "ok");
    call_reply(call, 200, body);
}

void admin_openapi(Call *call) {
    call->reply.status = 200;
    call->reply.body = embedded_find(shop_files, "openapi.yaml")->contents;
    call_add_header(call, "Content-Type", "application/yaml");
}

void admin_state(Call *call) {
    size_t carts = 0, orders = 0, shipments = 0;
    for (size_t i = 0; i < MARKET_COUNT; i++) {
        const Region *region = &call->shop->regions[i];
        carts += region->carts.count;
        orders += region->orders.count;
        shipments += region->shipments.count;
    }
    Value *body = value_object(call->arena);
    value_add_integer(call->arena, body, "carts", (int64_t)carts);
    value_add_integer(call->arena, body, "orders", (int64_t)orders);
    value_add_integer(call->arena, body, "shipments", (int64_t)shipments);
    call_reply(call, 200, body);
}

void admin_reset(Call *call) {
    store_reset(call->shop);
    admin_health(call);
}
