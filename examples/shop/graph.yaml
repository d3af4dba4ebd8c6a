version: "1.0.0"
title: Shop
description: Browse, fill a cart, check out, pay, ship and return.
oas: openapi.yaml
proto: proto/payments.proto

nodes:
  # Catalogue

  listProducts:
    description: List the products, or those of one category
    adapter: listProducts
    oas: {operationId: listProducts}
    inputs:
      - {name: category, type: category, optional: true}
    outputs:
      - {name: currency, type: string}
      - name: products
        type: product[]
        elementFields:
          - {name: sku, type: sku}
          - {name: name, type: string}
          - {name: category, type: category}
          - {name: price, type: integer}
          - {name: inStock, type: boolean}

  checkInventory:
    description: Ask how many of a product are in stock
    adapter: checkInventory
    oas: {operationId: checkInventory}
    inputs:
      - &first-sku-in-stock
        name: sku
        type: sku
        default:
          from: listProducts.products
          select: {strategy: match, filter: inStock == true, field: sku}
    outputs:
      - {name: available, type: integer}
    # The warehouse reports a stale read inside a 200.
    errorDetection:
      - path: status
        rule: equals
        value: ERROR
        details: {code: errorCode, message: errorMessage}

  # Carts

  createCart:
    description: Open an empty cart
    adapter: createCart
    oas: {operationId: createCart}
    inputs:
      - {name: customerEmail, type: email, optional: true}
    outputs:
      - {name: cartId, type: string}
    cleanup: deleteCart

  getCart:
    description: Read a cart
    adapter: getCart
    oas: {operationId: getCart}
    inputs:
      - &cart-id {name: cartId, type: string, default: {from: createCart.cartId}}
    outputs:
      - {name: status, type: "enum[open, checked_out]"}
      - {name: lineCount, type: integer}
      - {name: subtotal, type: integer}
      - {name: discount, type: integer}

  deleteCart:
    description: Delete a cart, open or not
    adapter: deleteCart
    oas: {operationId: deleteCart}
    inputs: [*cart-id]

  addItem:
    description: Put a product in a cart; the same product again adds to its line
    adapter: addItem
    oas: {operationId: addItem}
    satisfies: [filledCart]
    inputs:
      - *cart-id
      - *first-sku-in-stock
      - {name: quantity, type: integer, default: 1, constraints: {min: 1}}
    outputs:
      - {name: lineCount, type: integer}
      - {name: subtotal, type: integer}

  applyCoupon:
    description: Set the cart's one coupon
    adapter: applyCoupon
    oas: {operationId: applyCoupon}
    inputs:
      - *cart-id
      - {name: code, type: couponCode, default: SAVE10}
    outputs:
      - {name: couponCode, type: couponCode}
      - {name: discount, type: integer}

  checkoutCart:
    description: Turn a cart into an unpaid order
    adapter: checkoutCart
    oas: {operationId: checkoutCart}
    requires: [filledCart]
    inputs:
      - *cart-id
      - {name: shippingTier, type: "enum[standard, express, overnight]", default: standard}
      - {name: postalCode, type: postalCode, default: "97205"}
      - {name: customerEmail, type: string, optional: true, description: Replaces the cart's}
      - {name: deliveryDate, type: date, optional: true}
      - {name: notes, type: string, optional: true}
    outputs:
      - {name: orderId, type: string}
      - {name: receiptNumber, type: string}
      - {name: status, type: string}
      - {name: currency, type: string}
      - {name: discount, type: integer}
      - {name: shipping, type: integer}
      - {name: total, type: integer}
    cleanup: deleteOrder

  # Orders

  listOrders:
    description: List orders a page at a time, oldest first
    adapter: listOrders
    oas: {operationId: listOrders}
    inputs:
      - {name: limit, type: integer, default: 20, optional: true, constraints: {min: 1, max: 100}}
      - {name: after, type: string, optional: true}
      - {name: customerEmail, type: string, optional: true}
    outputs:
      - name: orders
        type: order[]
        elementFields:
          - {name: orderId, type: string}
          - {name: status, type: string}
          - {name: total, type: integer}
      - {name: nextCursor, type: string, optional: true}

  getOrder:
    description: Read an order
    adapter: getOrder
    oas: {operationId: getOrder}
    inputs:
      - &order-id {name: orderId, type: string, default: {from: checkoutCart.orderId}}
    outputs:
      - {name: status, type: "enum[created, paid, shipped, delivered, returned, cancelled]"}
      - {name: paymentStatus, type: "enum[unpaid, captured, partially_refunded, refunded]"}
      - {name: total, type: integer}

  deleteOrder:
    description: Delete an order in any state, with its shipment
    adapter: deleteOrder
    oas: {operationId: deleteOrder}
    inputs: [*order-id]

  cancelOrder:
    description: Cancel an order that has not shipped; refunds nothing
    adapter: cancelOrder
    oas: {operationId: cancelOrder}
    inputs: [*order-id]
    outputs:
      - {name: status, type: string}

  createReturn:
    description: Send a delivered order back; refunds nothing
    adapter: createReturn
    oas: {operationId: createReturn}
    requires: [deliveredOrder]
    inputs:
      - *order-id
      - {name: reason, type: string, default: Wrong size}
    outputs:
      - {name: returnId, type: string}
      - {name: rmaNumber, type: string, display: Return number}
      - {name: orderStatus, type: string}

  # Shipping

  shipOrder:
    description: Hand a paid order to the carrier
    adapter: shipOrder
    oas: {operationId: shipOrder}
    requires: [paidOrder]
    inputs: [*order-id]
    outputs:
      - {name: shipmentId, type: string}
      - {name: trackingNumber, type: string, display: Tracking number}
      - {name: orderStatus, type: string}

  getShipment:
    description: Track a shipment; its first two reads get a 503
    adapter: getShipment
    oas: {operationId: getShipment}
    inputs:
      - &shipment-id {name: shipmentId, type: string, default: {from: shipOrder.shipmentId}}
    outputs:
      - {name: status, type: "enum[in_transit, delivered]"}
      - {name: eta, type: date}

  deliverShipment:
    description: Mark a shipment as delivered
    adapter: deliverShipment
    oas: {operationId: deliverShipment}
    satisfies: [deliveredOrder]
    inputs: [*shipment-id]
    outputs:
      - {name: status, type: string}
      - {name: orderStatus, type: string}

  # Payments. env.yaml routes these to their own hosts.

  paymentCharge:
    description: Pay an order's exact total
    adapter: paymentCharge
    oas: {operationId: paymentCharge}
    satisfies: [paidOrder]
    preferred: true
    inputs:
      - *order-id
      - &amount {name: amount, type: integer, default: {from: checkoutCart.total}}
      - &currency {name: currency, type: string, default: {from: checkoutCart.currency}}
      - &method {name: method, type: "enum[card, paypal, gift_card]", default: card}
      - &card-number
        name: cardNumber
        type: cardNumber
        optional: true
        default: "4242424242424242"
      - &paypal-email {name: paypalEmail, type: string, optional: true}
      - &gift-card-code {name: giftCardCode, type: string, optional: true}
    outputs: &payment
      - {name: paymentId, type: string}
      - {name: status, type: string}
      - {name: orderStatus, type: string}

  paymentRefund:
    description: Pay back part of a charge, or all that is left of it
    adapter: paymentRefund
    oas: {operationId: paymentRefund}
    requires: [paidOrder]
    inputs:
      - *order-id
      - {name: amount, type: integer, optional: true, constraints: {min: 1}}
    outputs:
      - {name: refundId, type: string}
      - {name: amount, type: integer}

  grpcCharge:
    description: The same charge as paymentCharge, over gRPC
    adapter: grpcCharge
    proto: shop.v1.Payments/Charge
    satisfies: [paidOrder]
    inputs:
      - {name: region, type: string, default: "{{env.SHOP_REGION}}"}
      - *order-id
      - *amount
      - *currency
      - *method
      - *card-number
      - *paypal-email
      - *gift-card-code
    outputs: *payment

workflows:
  - name: Quick Purchase
    description: Buy one product with a card
    template: workflows/quick-purchase.yaml

  - name: Checkout
    description: Buy one product and ship it, with a choice of customer and payment
    template: workflows/checkout.yaml
    slots:
      - {name: customer, options: [Guest, Registered], default: Guest}
      - {name: payment, options: [Card, Gift Card, PayPal], default: Card}

  - name: Guest
    kind: slot
    description: A cart with no e-mail address
    template: workflows/slots/cart.yaml
  - name: Registered
    kind: slot
    description: A cart and an order with the customer's address
    template: workflows/slots/cart.yaml
    inject: {customerEmail: mira@shop.example}

  - {name: Card, kind: slot, template: workflows/slots/card.yaml}
  - {name: Gift Card, kind: slot, template: workflows/slots/gift-card.yaml}
  - {name: PayPal, kind: slot, template: workflows/slots/paypal.yaml}

  - name: Inventory Check
    kind: addon
    description: Make sure that the product is in stock before buying it
    after: listProducts
    template: workflows/addons/inventory-check.yaml
  - name: Apply Coupon
    kind: addon
    description: Use a coupon before checking out
    after: addItem
    template: workflows/addons/apply-coupon.yaml
  - name: Track Shipment
    kind: addon
    description: Read the shipment, waiting for the carrier
    after: shipOrder
    priority: 10
    wire: {shipmentId: $after.shipmentId}
    template: workflows/addons/track-shipment.yaml
  - name: Return After Delivery
    kind: addon
    description: Deliver the order, send it back and refund it
    after: shipOrder
    priority: 20
    template: workflows/addons/return-after-delivery.yaml
