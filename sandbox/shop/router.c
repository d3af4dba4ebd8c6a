#include "shop/router.h"

#include "base/encoding.h"
#include "shop/operations.h"

typedef struct {
    unsigned services; /* a set of Service */
    const char *method;
    const char *pattern; /* `*` stands for one segment */
    void (*handle)(Call *call);
} Route;

/* These have no region and need no credential. */
static const Route open_routes[] = {
    {SERVICE_SHOP | SERVICE_PAYMENTS, "GET", "/healthz", admin_health},
    {SERVICE_SHOP | SERVICE_PAYMENTS, "GET", "/openapi.yaml", admin_openapi},
    {SERVICE_SHOP, "GET", "/admin/state", admin_state},
    {SERVICE_SHOP, "POST", "/admin/reset", admin_reset},
    {SERVICE_SHOP, "POST", "/oauth/token", auth_issue_token},
    {0},
};

/* Under /{region}/v1. */
static const Route region_routes[] = {
    {SERVICE_SHOP, "GET", "/products", products_list},
    {SERVICE_SHOP, "GET", "/inventory/*", products_check_inventory},
    {SERVICE_SHOP, "POST", "/carts", carts_create},
    {SERVICE_SHOP, "GET", "/carts/*", carts_get},
    {SERVICE_SHOP, "DELETE", "/carts/*", carts_delete},
    {SERVICE_SHOP, "POST", "/carts/*/items", carts_add_item},
    {SERVICE_SHOP, "POST", "/carts/*/coupon", carts_apply_coupon},
    {SERVICE_SHOP, "POST", "/carts/*/checkout", orders_check_out},
    {SERVICE_SHOP, "GET", "/orders", orders_list},
    {SERVICE_SHOP, "GET", "/orders/*", orders_get},
    {SERVICE_SHOP, "DELETE", "/orders/*", orders_delete},
    {SERVICE_SHOP, "POST", "/orders/*/cancel", orders_cancel},
    {SERVICE_SHOP, "POST", "/orders/*/returns", orders_return},
    {SERVICE_SHOP, "POST", "/orders/*/ship", shipments_create},
    {SERVICE_SHOP, "GET", "/shipments/*", shipments_get},
    {SERVICE_SHOP, "POST", "/shipments/*/deliver", shipments_deliver},
    {SERVICE_PAYMENTS, "POST", "/payments/charges", payments_charge},
    {SERVICE_PAYMENTS, "POST", "/payments/refunds", payments_refund},
    {0},
};

static bool path_matches(const char *pattern, String path, String *variable) {
    size_t at = 0;
    for (; *pattern; pattern++) {
        if (at == path.length)
            return false;
        if (*pattern == '*') {
            *variable = string_slice(path, at, string_find_byte(path, '/', at));
            at += variable->length;
        } else if (*pattern != path.bytes[at++]) {
            return false;
        }
    }
    return at == path.length;
}

/* Refuses with a 405 if only other methods have the path, else with a 404. */
static const Route *find_route(Call *call, const Route *routes, String path) {
    NameList allowed = {0};
    for (const Route *route = routes; route->method; route++) {
        String variable = STRING("");
        if (!(route->services & call->request->service) ||
            !path_matches(route->pattern, path, &variable))
            continue;
        if (text_equal(route->method, call->request->method)) {
            call->id = percent_decode(call->arena, variable, false);
            return route;
        }
        LIST_PUSH(call->arena, &allowed, route->method);
    }
    if (allowed.count == 0) {
        call_refuse(call, 404, "NOT_FOUND", "this service has no such path");
        return NULL;
    }
    call_add_header(call, "Allow", names_join(call->arena, &allowed, ", "));
    call_refuse(call, 405, "METHOD_NOT_ALLOWED", "this path does not take that method");
    return NULL;
}

static const Route *find_region_route(Call *call, String region, String path) {
    for (size_t i = 0; i < MARKET_COUNT; i++)
        if (string_is(region, catalog_markets[i].name))
            call->region = &call->shop->regions[i];
    if (!call->region) {
        call_refuse(call, 404, "REGION_NOT_FOUND", "the regions are us and eu");
        return NULL;
    }
    const Route *route = find_route(call, region_routes, path);
    return route && auth_check(call) ? route : NULL;
}

void router_dispatch(Call *call) {
    if (call->request->body.length > SHOP_MAX_BODY) {
        call_refuse(call, 413, "BODY_TOO_LARGE", "a body may have at most 1 MB");
        return;
    }
    const String version = STRING("/v1/");
    String path = call->request->path;
    size_t region_end = string_find_byte(path, '/', 1);
    String rest = string_slice(path, region_end, NOT_FOUND);
    const Route *route = string_starts_with(rest, version)
                             ? find_region_route(call, string_slice(path, 1, region_end),
                                                 string_slice(rest, version.length - 1, NOT_FOUND))
                             : find_route(call, open_routes, path);
    if (route)
        route->handle(call);
}
