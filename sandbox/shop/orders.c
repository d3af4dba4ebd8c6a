/* orders.c: checking out, and an order's life. */
#include <stdlib.h>

#include "base/utf8.h"
#include "shop/operations.h"

#define ORDER_PREFIX "ord_"

enum { DEFAULT_PAGE_SIZE = 20, MAX_PAGE_SIZE = 100, BUGGY_NOTES_WIDTH = 255 };

static const char *const status_names[] = {
    [ORDER_CREATED] = "created",     [ORDER_PAID] = "paid",         [ORDER_SHIPPED] = "shipped",
    [ORDER_DELIVERED] = "delivered", [ORDER_RETURNED] = "returned", [ORDER_CANCELLED] = "cancelled",
};

typedef struct {
    String tier, postal_code, customer_email, delivery_date, notes;
} CheckoutForm;

Order *orders_find(Call *call, String id) {
    return call_find(call, &call->region->orders, ORDER_PREFIX, id, "order");
}

bool orders_allow(Call *call, const Order *order, OrderStatus next) {
    bool allowed =
        next == ORDER_CANCELLED ? order->status <= ORDER_PAID : next == order->status + 1;
    return allowed || call_refuse(call, 409, "INVALID_TRANSITION",
                                  text_format(call->arena, "an order that is %s cannot become %s",
                                              status_names[order->status], status_names[next]));
}

void orders_add_reference(Call *call, Value *object, const Order *order) {
    value_add_text(call->arena, object, "orderId",
                   call_format_id(call, ORDER_PREFIX, order->number));
    value_add_text(call->arena, object, "orderStatus", status_names[order->status]);
}

const char *orders_payment_status(const Order *order) {
    if (!order->charged)
        return "unpaid";
    if (order->refunded == 0)
        return "captured";
    return order->refunded < order->total ? "partially_refunded" : "refunded";
}

/* Such as RCPT-US-0001. */
static const char *document_number(Call *call, const char *kind, uint64_t number) {
    return call_format_id(
        call, text_format(call->arena, "%s-%s-", kind, call->region->market->code), number);
}

static const Value *describe_order(Call *call, const Order *order) {
    Arena *arena = call->arena;
    Value *object = value_object(arena);
    value_add_text(arena, object, "orderId", call_format_id(call, ORDER_PREFIX, order->number));
    value_add_text(arena, object, "receiptNumber", document_number(call, "RCPT", order->number));
    value_add_text(arena, object, "status", status_names[order->status]);
    value_add_text(arena, object, "paymentStatus", orders_payment_status(order));
    carts_describe_basket(call, object, &order->basket);
    call_add_money(call, object, "shipping", order->shipping);
    call_add_money(call, object, "tax", order->tax);
    value_add_text(arena, object, "taxLabel", call->region->market->tax_label);
    call_add_money(call, object, "total", order->total);
    value_add_text(arena, object, "shippingTier", order->tier->name);
    call_add_optional_text(call, object, "postalCode", order->postal_code);
    call_add_optional_text(call, object, "customerEmail", order->customer_email);
    call_add_optional_text(call, object, "deliveryDate", order->delivery_date);
    call_add_optional_text(call, object, "notes", order->notes);
    return object;
}

static bool read_checkout_form(Call *call, CheckoutForm *form) {
    return call_parse_body(call) && call_required_text(call, "shippingTier", &form->tier) &&
           !call_hits_planted_fault(call, value_is(value_get(call->body, "postalCode"), VALUE_NULL),
                                    "finding the shipping zone: null pointer dereference") &&
           call_required_text(call, "postalCode", &form->postal_code) &&
           call_optional_text(call, "customerEmail", &form->customer_email) &&
           call_optional_text(call, "deliveryDate", &form->delivery_date) &&
           call_optional_text(call, "notes", &form->notes);
}

static int64_t shipping_price(const Call *call, const Tier *tier) {
    return call->region->market->shipping[tier - catalog_tiers];
}

static bool check_checkout(Call *call, const Cart *cart, const CheckoutForm *form) {
    const Tier *tier = catalog_find_tier(form->tier);
    Date date;
    if (!tier)
        return call_invalid(call, "shippingTier must be standard, express or overnight");
    if (form->delivery_date.bytes && !date_parse(form->delivery_date, &date))
        return call_invalid(call, "deliveryDate must be a date, as YYYY-MM-DD");
    if (!carts_require_open(call, cart))
        return false;
    if (cart->basket.line_count == 0)
        return call_refuse(call, 409, "CART_EMPTY", "the cart holds nothing");
    if (shipping_price(call, tier) == 0)
        return call_refuse(call, 422, "TIER_NOT_AVAILABLE", "this region lacks that shippingTier");
    return !call_hits_planted_fault(call, utf8_length(form->notes) > BUGGY_NOTES_WIDTH,
                                    "saving the order: value too long for its column");
}

static Order *place_order(Call *call, const Cart *cart, const CheckoutForm *form) {
    const Market *market = call->region->market;
    const Coupon *coupon = cart->basket.coupon;
    int64_t goods = cart->basket.subtotal - catalog_discount(coupon, cart->basket.subtotal);

    Order *order = store_allocate(sizeof *order);
    order->basket = cart->basket;
    order->tier = catalog_find_tier(form->tier);
    order->shipping = coupon && coupon->free_shipping ? 0 : shipping_price(call, order->tier);
    order->tax = catalog_tax(market, goods);
    order->total = goods + order->shipping + (market->tax_included ? 0 : order->tax);
    order->postal_code = store_keep(form->postal_code);
    order->customer_email =
        store_keep(form->customer_email.bytes ? form->customer_email : cart->customer_email);
    order->delivery_date = store_keep(form->delivery_date);
    order->notes = store_keep(form->notes);
    order->number = table_add(&call->region->orders, order);
    return order;
}

void orders_check_out(Call *call) {
    CheckoutForm form;
    if (!read_checkout_form(call, &form))
        return;
    Cart *cart = carts_find(call);
    if (!cart || !check_checkout(call, cart, &form))
        return;
    cart->checked_out = true;
    call_reply(call, 201, describe_order(call, place_order(call, cart, &form)));
}

/* A cursor stays good after its order is deleted. Nothing follows one that is no order ID. */
static size_t page_start(Call *call) {
    const Table *orders = &call->region->orders;
    String after = call_query(call, "after");
    if (after.length == 0)
        return 0;
    uint64_t number = call_parse_id(call, ORDER_PREFIX, after);
    return number ? table_index_after(orders, number) : orders->count;
}

void orders_list(Call *call) {
    int64_t limit = DEFAULT_PAGE_SIZE;
    if (value_get(call->request->query, "limit") &&
        (!string_to_int64(call_query(call, "limit"), &limit) || limit < 1 ||
         limit > MAX_PAGE_SIZE)) {
        call_invalid(call, "limit must be an integer from 1 to %d", MAX_PAGE_SIZE);
        return;
    }
    Arena *arena = call->arena;
    const Table *orders = &call->region->orders;
    String email = call_query(call, "customerEmail");
    Value *page = value_array(arena);
    for (size_t i = page_start(call); i < orders->count && page->count < (size_t)limit; i++) {
        const Order *order = orders->rows[i].record;
        if (email.length == 0 || string_equal(email, order->customer_email))
            value_push(arena, page, describe_order(call, order));
    }
    const Value *last_of_full_page = value_at(page, (size_t)limit - 1);

    Value *meta = value_object(arena), *body = value_object(arena);
    value_add_integer(arena, meta, "limit", limit);
    value_add(arena, meta, "after",
              last_of_full_page ? value_get(last_of_full_page, "orderId") : value_null());
    value_add(arena, body, "orders", page);
    value_add(arena, body, "meta", meta);
    call_reply(call, 200, body);
}

void orders_get(Call *call) {
    const Order *order = orders_find(call, call->id);
    if (order)
        call_reply(call, 200, describe_order(call, order));
}

void orders_delete(Call *call) {
    const Order *order = orders_find(call, call->id);
    if (!order)
        return;
    free(table_remove(&call->region->shipments, order->shipment_number));
    store_free_order(table_remove(&call->region->orders, order->number));
    call_reply(call, 204, NULL);
}

void orders_cancel(Call *call) {
    Order *order = orders_find(call, call->id);
    if (!order || !orders_allow(call, order, ORDER_CANCELLED))
        return;
    order->status = ORDER_CANCELLED;
    call_reply(call, 200, describe_order(call, order));
}

void orders_return(Call *call) {
    String reason;
    if (!call_parse_body(call) || !call_required_text(call, "reason", &reason))
        return;
    Order *order = orders_find(call, call->id);
    if (!order || !orders_allow(call, order, ORDER_RETURNED))
        return;
    order->status = ORDER_RETURNED;
    uint64_t number = ++call->region->return_count;

    Value *body = value_object(call->arena);
    value_add_text(call->arena, body, "returnId", call_format_id(call, "ret_", number));
    value_add_text(call->arena, body, "rmaNumber", document_number(call, "RMA", number));
    orders_add_reference(call, body, order);
    call_reply(call, 201, body);
}
