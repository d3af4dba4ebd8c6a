#include "shop/store.h"

#include <stdlib.h>

void *store_allocate(size_t size) {
    void *memory = calloc(1, size);
    if (!memory)
        out_of_memory();
    return memory;
}

String store_keep(String text) {
    if (!text.bytes)
        return text;
    return (String){memcpy(store_allocate(text.length + 1), text.bytes, text.length), text.length};
}

static void free_string(String text) {
    free((void *)text.bytes);
}

void store_free_cart(void *cart) {
    free_string(((Cart *)cart)->customer_email);
    free(cart);
}

void store_free_order(void *order) {
    const Order *fields = order;
    free_string(fields->postal_code);
    free_string(fields->customer_email);
    free_string(fields->delivery_date);
    free_string(fields->notes);
    free(order);
}

void store_reset(Shop *shop) {
    for (size_t i = 0; i < MARKET_COUNT; i++) {
        Region *region = &shop->regions[i];
        table_clear(&region->carts, store_free_cart);
        table_clear(&region->orders, store_free_order);
        table_clear(&region->shipments, free);
        *region = (Region){.market = &catalog_markets[i]};
    }
    for (size_t i = 0; i < shop->sessions.count; i++) {
        Session *session = shop->sessions.rows[i].record;
        *session = (Session){.expires = session->expires};
    }
    shop->anonymous = (Session){0};
}
