/* carts.c: filling a cart. Checking one out is in orders.c. */
#include "shop/operations.h"

#define CART_PREFIX "cart_"

Cart *carts_find(Call *call) {
    return call_find(call, &call->region->carts, CART_PREFIX, call->id, "cart");
}

bool carts_require_open(Call *call, const Cart *cart) {
    return !cart->checked_out ||
           call_refuse(call, 409, "CART_NOT_OPEN", "the cart has been checked out");
}

void carts_describe_basket(Call *call, Value *object, const Basket *basket) {
    Arena *arena = call->arena;
    Value *lines = value_array(arena);
    for (size_t i = 0; i < basket->line_count; i++) {
        Value *line = value_object(arena);
        value_add_text(arena, line, "sku", basket->lines[i].product->sku);
        value_add_integer(arena, line, "quantity", basket->lines[i].quantity);
        value_push(arena, lines, line);
    }
    value_add(arena, object, "lines", lines);
    value_add_text(arena, object, "currency", call->region->market->currency);
    call_add_money(call, object, "subtotal", basket->subtotal);
    call_add_money(call, object, "discount", catalog_discount(basket->coupon, basket->subtotal));
    if (basket->coupon)
        value_add_text(arena, object, "couponCode", basket->coupon->code);
}

static void reply_with_cart(Call *call, unsigned status, const Cart *cart) {
    Arena *arena = call->arena;
    Value *products = value_array(arena);
    for (size_t i = 0; i < cart->basket.line_count; i++)
        value_push(arena, products, products_describe(call, cart->basket.lines[i].product));

    Value *body = value_object(arena);
    value_add_text(arena, body, "cartId", call_format_id(call, CART_PREFIX, cart->number));
    value_add_text(arena, body, "status", cart->checked_out ? "checked_out" : "open");
    call_add_optional_text(call, body, "customerEmail", cart->customer_email);
    value_add_integer(arena, body, "lineCount", (int64_t)cart->basket.line_count);
    carts_describe_basket(call, body, &cart->basket);
    value_add(arena, body, "products", products);
    call_reply(call, status, body);
}

void carts_create(Call *call) {
    String email;
    if (!call_parse_body(call) || !call_optional_text(call, "customerEmail", &email))
        return;
    if (email.bytes && !string_contains(email, STRING("@"))) {
        call_invalid(call, "customerEmail must have an @");
        return;
    }
    Cart *cart = store_allocate(sizeof *cart);
    cart->customer_email = store_keep(email);
    cart->number = table_add(&call->region->carts, cart);
    reply_with_cart(call, 201, cart);
}

void carts_get(Call *call) {
    const Cart *cart = carts_find(call);
    if (cart)
        reply_with_cart(call, 200, cart);
}

void carts_delete(Call *call) {
    const Cart *cart = carts_find(call);
    if (!cart)
        return;
    store_free_cart(table_remove(&call->region->carts, cart->number));
    call_reply(call, 204, NULL);
}

static bool add_to_basket(Call *call, Basket *basket, const Product *product, int64_t quantity) {
    size_t at = 0;
    while (at < basket->line_count && basket->lines[at].product != product)
        at++;
    Line *line = &basket->lines[at];
    if (quantity > product->stock - line->quantity)
        return call_refuse(call, 409, "OUT_OF_STOCK", "there are not that many in stock");
    if (at == basket->line_count)
        basket->line_count++;
    *line = (Line){product, line->quantity + quantity};
    basket->subtotal += quantity * catalog_price(call->region->market, product);
    return true;
}

void carts_add_item(Call *call) {
    String sku;
    int64_t quantity;
    if (!call_parse_body(call) || !call_required_text(call, "sku", &sku) ||
        call_hits_planted_fault(call, value_as_integer(value_get(call->body, "quantity"), 1) == 0,
                                "computing the unit price: division by zero") ||
        !call_required_count(call, "quantity", &quantity))
        return;
    Cart *cart = carts_find(call);
    if (!cart || !carts_require_open(call, cart))
        return;
    const Product *product = products_find(call, sku);
    if (product && add_to_basket(call, &cart->basket, product, quantity))
        reply_with_cart(call, 201, cart);
}

static bool check_coupon(Call *call, const Coupon *coupon) {
    if (!coupon)
        return call_refuse(call, 404, "COUPON_INVALID", "no such coupon");
    if (coupon->only_market && !text_equal(coupon->only_market, call->region->market->name))
        return call_refuse(call, 422, "COUPON_NOT_VALID_IN_REGION",
                           "the coupon belongs to another region");
    return true;
}

void carts_apply_coupon(Call *call) {
    String code;
    if (!call_parse_body(call) || !call_required_text(call, "code", &code))
        return;
    Cart *cart = carts_find(call);
    const Coupon *coupon = catalog_find_coupon(code);
    if (!cart || !carts_require_open(call, cart) || !check_coupon(call, coupon))
        return;
    cart->basket.coupon = coupon;
    reply_with_cart(call, 200, cart);
}
