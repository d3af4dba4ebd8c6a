version: "1.0.0"
title: Payments over gRPC

nodes:
  openCart:
    adapter: openCart
    outputs:
      - {name: cartId, type: string}
    cleanup: dropCart

  dropCart:
    adapter: dropCart
    inputs:
      - &cart {name: cartId, type: string, default: {from: openCart.cartId}}

  fillCart:
    adapter: fillCart
    inputs: [*cart]

  placeOrder:
    adapter: placeOrder
    inputs: [*cart]
    outputs:
      - {name: orderId, type: string}
      - {name: total, type: integer}
    cleanup: dropOrder

  dropOrder:
    adapter: dropOrder
    inputs:
      - &order {name: orderId, type: string, default: {from: placeOrder.orderId}}

  charge:
    description: Pay an order's total by card
    adapter: charge
    proto: shop.v1.Payments/Charge
    inputs:
      - *order
      - {name: amount, type: integer, default: {from: placeOrder.total}}
      - {name: cardNumber, type: string, default: "4242424242424242"}
    outputs:
      - {name: orderStatus, type: string}
