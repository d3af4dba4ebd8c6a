/* payments.c: charges and refunds. No card or gift card is ever used up. */
#include "base/utf8.h"
#include "shop/operations.h"

#define CHARGE_DELAY (350 * MILLISECOND)
#define DECLINED_CARD "4000000000000002"

typedef struct {
    const char *name;
    const char *account_field;
    bool (*authorize)(Call *call, String account, int64_t amount); /* NULL approves any */
} PaymentMethod;

typedef struct {
    String order_id, currency, account;
    int64_t amount;
} Charge;

static bool authorize_card(Call *call, String number, int64_t amount) {
    (void)amount;
    return !string_is(number, DECLINED_CARD) ||
           call_refuse(call, 402, "CARD_DECLINED", "the bank declined the card");
}

static bool authorize_gift_card(Call *call, String code, int64_t amount) {
    static const struct {
        const char *code;
        int64_t balance;
    } cards[] = {{"GC-10-DEMO", 1000}, {"GC-100-DEMO", 10000}, {"GC-500-DEMO", 50000}};
    for (size_t i = 0; i < COUNT_OF(cards); i++)
        if (string_is(code, cards[i].code))
            return amount <= cards[i].balance || call_refuse(call, 402, "INSUFFICIENT_FUNDS",
                                                             "the gift card is worth too little");
    return call_refuse(call, 404, "GIFT_CARD_INVALID", "no such gift card");
}

static const PaymentMethod methods[] = {
    {"card", "cardNumber", authorize_card},
    {"paypal", "paypalEmail", NULL},
    {"gift_card", "giftCardCode", authorize_gift_card},
};

/* Returns the method that the body names, or NULL after refusing. */
static const PaymentMethod *read_charge(Call *call, Charge *charge) {
    String name, unused;
    if (!call_parse_body(call) || !call_required_text(call, "orderId", &charge->order_id) ||
        !call_required_count(call, "amount", &charge->amount) ||
        !call_required_text(call, "currency", &charge->currency) ||
        !call_required_text(call, "method", &name))
        return NULL;
    const PaymentMethod *chosen = NULL;
    for (const PaymentMethod *method = methods; method < methods + COUNT_OF(methods); method++) {
        if (!call_optional_text(call, method->account_field, &unused))
            return NULL;
        if (string_is(name, method->name))
            chosen = method;
    }
    if (!chosen) {
        call_invalid(call, "method must be card, paypal or gift_card");
        return NULL;
    }
    return call_required_text(call, chosen->account_field, &charge->account) ? chosen : NULL;
}

static bool check_charge(Call *call, const Order *order, const Charge *charge) {
    if (!string_is(charge->currency, call->region->market->currency))
        return call_refuse(call, 422, "CURRENCY_MISMATCH", "currency must be the order's");
    if (charge->amount != order->total)
        return call_refuse(call, 422, "AMOUNT_MISMATCH", "amount must be the order's total");
    bool postal_code_is_ascii = utf8_length(order->postal_code) == order->postal_code.length;
    return orders_allow(call, order, ORDER_PAID) &&
           !call_hits_planted_fault(call, !postal_code_is_ascii,
                                    "verifying the address: cannot encode it as ASCII");
}

static void reply_with_transfer(Call *call, Value *body, int64_t amount) {
    call_add_money(call, body, "amount", amount);
    value_add_text(call->arena, body, "currency", call->region->market->currency);
    call_reply(call, 201, body);
}

void payments_charge(Call *call) {
    Charge charge;
    const PaymentMethod *method = read_charge(call, &charge);
    if (!method)
        return;
    Order *order = orders_find(call, charge.order_id);
    if (!order || !check_charge(call, order, &charge) ||
        (method->authorize && !method->authorize(call, charge.account, charge.amount)))
        return;
    order->status = ORDER_PAID;
    order->charged = true;
    call->delay = CHARGE_DELAY;

    Value *body = value_object(call->arena);
    value_add_text(call->arena, body, "paymentId",
                   call_format_id(call, "pay_", ++call->region->payment_count));
    value_add_text(call->arena, body, "status", "captured");
    orders_add_reference(call, body, order);
    reply_with_transfer(call, body, charge.amount);
}

static bool check_refund(Call *call, const Order *order, int64_t amount) {
    if (!order->charged || order->refunded == order->total)
        return call_refuse(call, 409, "PAYMENT_NOT_REFUNDABLE", "nothing is left to refund");
    if (call_hits_planted_fault(call, amount > INT32_MAX,
                                "writing the ledger: integer out of range"))
        return false;
    return amount <= order->total - order->refunded ||
           call_refuse(call, 422, "AMOUNT_MISMATCH", "amount is more than is left to refund");
}

void payments_refund(Call *call) {
    String order_id;
    int64_t amount;
    if (!call_parse_body(call) || !call_required_text(call, "orderId", &order_id) ||
        !call_optional_count(call, "amount", &amount))
        return;
    Order *order = orders_find(call, order_id);
    if (!order || !check_refund(call, order, amount))
        return;
    if (amount == 0)
        amount = order->total - order->refunded;
    order->refunded += amount;

    Value *body = value_object(call->arena);
    value_add_text(call->arena, body, "refundId",
                   call_format_id(call, "ref_", ++call->region->refund_count));
    value_add_text(call->arena, body, "status", "refunded");
    value_add(call->arena, body, "orderId", value_string(call->arena, order_id));
    value_add_text(call->arena, body, "paymentStatus", orders_payment_status(order));
    reply_with_transfer(call, body, amount);
}
