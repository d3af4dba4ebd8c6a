/* shop.h: the shop's API, apart from any transport. examples/shop/openapi.yaml describes it. */
#ifndef AAT_SANDBOX_SHOP_SHOP_H
#define AAT_SANDBOX_SHOP_SHOP_H

#include <stdio.h>

#include "data/value.h"

#define SHOP_MAX_BODY ((size_t)1024 * 1024)

typedef struct {
    double latency; /* scales the delays of shipping and charging */
    uint64_t seed;
    bool buggy, no_auth;
    FILE *log; /* gets a line for each request; may be NULL */
} ShopSettings;

typedef enum { SERVICE_SHOP = 1, SERVICE_PAYMENTS = 2 } Service;

typedef struct {
    Service service;
    const char *method;
    String path;        /* still percent-encoded */
    const Value *query; /* an object of decoded strings, or NULL */
    String authorization, api_key;
    String body;
} ShopRequest;

typedef struct {
    const char *name, *value;
} ShopHeader;

typedef struct {
    unsigned status;
    LIST(ShopHeader) headers;
    String body;
} ShopReply;

typedef struct Shop Shop;

Shop *shop_create(ShopSettings settings);
void shop_destroy(Shop *shop);

/* Takes any bytes, from any thread. Requests take effect one at a time; a slow operation then
 * sleeps without holding the others up. The reply lives in `arena`. */
ShopReply shop_answer(Arena *arena, Shop *shop, const ShopRequest *request);

/* Ends the sleeps under way and skips later ones, for a prompt exit. */
void shop_cancel_delays(Shop *shop);

#endif
