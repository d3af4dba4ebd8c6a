/* store.h: what the shop remembers. Read or change it only while holding the shop's lock.
 *
 * Records come and go one at a time for as long as the server runs, so they live on the heap and
 * own their strings. */
#ifndef AAT_SANDBOX_SHOP_STORE_H
#define AAT_SANDBOX_SHOP_STORE_H

#include <pthread.h>

#include "base/clock.h"
#include "shop/catalog.h"
#include "shop/shop.h"
#include "shop/table.h"

typedef struct {
    const Product *product;
    int64_t quantity;
} Line;

typedef struct {
    Line lines[PRODUCT_COUNT];
    size_t line_count;
    const Coupon *coupon; /* or NULL */
    int64_t subtotal;
} Basket;

typedef struct {
    uint64_t number;
    bool checked_out;
    Basket basket;
    String customer_email;
} Cart;

typedef enum {
    ORDER_CREATED,
    ORDER_PAID,
    ORDER_SHIPPED,
    ORDER_DELIVERED,
    ORDER_RETURNED,
    ORDER_CANCELLED,
} OrderStatus;

typedef struct {
    uint64_t number;
    OrderStatus status;
    Basket basket;
    const Tier *tier;
    int64_t shipping, tax, total;
    bool charged;
    int64_t refunded;
    uint64_t shipment_number; /* 0 until it ships */
    String postal_code, customer_email, delivery_date, notes;
} Order;

typedef struct {
    uint64_t number;
    Order *order; /* deleting the order deletes its shipment */
    Date eta;
    int failed_reads;
} Shipment;

typedef struct {
    const Market *market;
    Table carts, orders, shipments;
    uint64_t payment_count, refund_count, return_count;
} Region;

/* What belongs to one access token. */
typedef struct {
    Instant expires;
    Instant window_start; /* of the rate limit's minute */
    int64_t window_requests;
    bool had_stale_read[MARKET_COUNT];
} Session;

struct Shop {
    ShopSettings settings;
    pthread_mutex_t lock;
    pthread_cond_t delays_changed;
    bool delays_cancelled;
    Region regions[MARKET_COUNT];
    Table sessions;
    Session anonymous; /* every caller without a token, when none is required */
};

/* Zeroed heap memory. */
void *store_allocate(size_t size);

/* A heap copy. An absent string, whose bytes are NULL, stays absent. */
String store_keep(String text);

void store_free_cart(void *cart);
void store_free_order(void *order);

/* Forgets all data and counters. Tokens stay valid. */
void store_reset(Shop *shop);

#endif
