#include "shop/shop.h"

#include <stdlib.h>
#include <time.h>

#include "shop/router.h"

Shop *shop_create(ShopSettings settings) {
    Shop *shop = store_allocate(sizeof *shop);
    shop->settings = settings;
    pthread_mutex_init(&shop->lock, NULL);
    pthread_cond_init(&shop->delays_changed, NULL);
    store_reset(shop);
    return shop;
}

void shop_destroy(Shop *shop) {
    store_reset(shop);
    table_clear(&shop->sessions, free);
    pthread_cond_destroy(&shop->delays_changed);
    pthread_mutex_destroy(&shop->lock);
    free(shop);
}

/* Waiting on the condition releases the lock. */
static void delay_reply(Shop *shop, Duration delay) {
    Instant end = clock_now() + (Duration)((double)delay * shop->settings.latency);
    const struct timespec deadline = {.tv_sec = end / SECOND, .tv_nsec = end % SECOND};
    while (!shop->delays_cancelled && clock_now() < end)
        pthread_cond_timedwait(&shop->delays_changed, &shop->lock, &deadline);
}

ShopReply shop_answer(Arena *arena, Shop *shop, const ShopRequest *request) {
    Call call = {.arena = arena, .shop = shop, .request = request};
    pthread_mutex_lock(&shop->lock);
    router_dispatch(&call);
    if (call.delay > 0)
        delay_reply(shop, call.delay);
    pthread_mutex_unlock(&shop->lock);

    if (shop->settings.log)
        fprintf(shop->settings.log, "%u %s %s\n", call.reply.status,
                string_printable(arena, string_slice(string_of(request->method), 0, 20)),
                string_printable(arena, string_slice(request->path, 0, 200)));
    return call.reply;
}

void shop_cancel_delays(Shop *shop) {
    pthread_mutex_lock(&shop->lock);
    shop->delays_cancelled = true;
    pthread_cond_broadcast(&shop->delays_changed);
    pthread_mutex_unlock(&shop->lock);
}
