/* shipments.c: the carrier, which is slow to accept a parcel and slow to know where it is. */
#include "base/random.h"
#include "shop/operations.h"

#define SHIPMENT_PREFIX "shp_"
#define SHIPPING_DELAY (600 * MILLISECOND)
#define READS_THAT_FAIL 2

static Shipment *find_shipment(Call *call) {
    return call_find(call, &call->region->shipments, SHIPMENT_PREFIX, call->id, "shipment");
}

static String tracking_number(Call *call, const Shipment *shipment) {
    String prefix = string_of(call->region->market->code);
    Random random = random_derive(call->shop->settings.seed, prefix, shipment->number);
    return string_concat(call->arena, prefix, random_text(call->arena, &random, "0123456789", 12));
}

static void reply_with_shipment(Call *call, unsigned status, const Shipment *shipment) {
    Arena *arena = call->arena;
    Value *body = value_object(arena);
    value_add_text(arena, body, "shipmentId",
                   call_format_id(call, SHIPMENT_PREFIX, shipment->number));
    orders_add_reference(call, body, shipment->order);
    value_add_text(arena, body, "status",
                   shipment->order->status == ORDER_SHIPPED ? "in_transit" : "delivered");
    value_add(arena, body, "trackingNumber", value_string(arena, tracking_number(call, shipment)));
    value_add(arena, body, "eta", value_string(arena, date_format(arena, shipment->eta)));
    call_reply(call, status, body);
}

void shipments_create(Call *call) {
    Order *order = orders_find(call, call->id);
    if (!order || !orders_allow(call, order, ORDER_SHIPPED))
        return;
    Shipment *shipment = store_allocate(sizeof *shipment);
    shipment->order = order;
    shipment->eta = date_from_days(date_to_days(date_local(clock_now())) + order->tier->days);
    shipment->number = table_add(&call->region->shipments, shipment);
    order->shipment_number = shipment->number;
    order->status = ORDER_SHIPPED;
    call->delay = SHIPPING_DELAY;
    reply_with_shipment(call, 201, shipment);
}

void shipments_get(Call *call) {
    Shipment *shipment = find_shipment(call);
    if (!shipment)
        return;
    if (shipment->failed_reads < READS_THAT_FAIL) {
        shipment->failed_reads++;
        call_add_header(call, "Retry-After", "1");
        call_refuse(call, 503, "TRACKING_UNAVAILABLE", "the carrier has no news yet; try again");
        return;
    }
    reply_with_shipment(call, 200, shipment);
}

void shipments_deliver(Call *call) {
    const Shipment *shipment = find_shipment(call);
    if (!shipment || !orders_allow(call, shipment->order, ORDER_DELIVERED))
        return;
    shipment->order->status = ORDER_DELIVERED;
    reply_with_shipment(call, 200, shipment);
}
