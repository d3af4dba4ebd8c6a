version: "1.0.0"
title: Shop sandbox
oas: openapi.yaml
nodes:
  createCart:
    description: Open an empty cart
    adapter: createCart
    oas: {operationId: createCart}
    outputs:
      - {name: cartId, type: string}
    cleanup: deleteCart
  checkoutCart:
    description: Turn a cart that holds something into an order
    adapter: checkoutCart
    oas: {operationId: checkoutCart}
    inputs:
      - name: cartId
        type: string
        default: {from: createCart.cartId}
      - {name: shippingTier, type: "enum[standard, express, overnight]", default: standard}
      - name: postalCode
        type: string
        default: "12345"
        constraints: {minLength: 1}
    outputs:
      - {name: orderId, type: string}
    cleanup: deleteOrder
  addItem:
    description: Put a product in an open cart
    adapter: addItem
    oas: {operationId: addItem}
    inputs:
      - name: cartId
        type: string
        default: {from: createCart.cartId}
      - name: sku
        type: string
        default: SKU-1001
        constraints: {minLength: 1}
      - name: quantity
        type: integer
        default: 1
        constraints: {min: 1}
  getCart:
    description: Read a cart
    adapter: getCart
    oas: {operationId: getCart}
    inputs:
      - name: cartId
        type: string
        default: {from: createCart.cartId}
  getOrder:
    description: Read an order
    adapter: getOrder
    oas: {operationId: getOrder}
    inputs:
      - name: orderId
        type: string
        default: {from: checkoutCart.orderId}
  deleteCart:
    description: Delete a cart
    adapter: deleteCart
    oas: {operationId: deleteCart}
    inputs:
      - name: cartId
        type: string
        default: {from: createCart.cartId}
  deleteOrder:
    description: Delete an order in any state, with its shipment
    adapter: deleteOrder
    oas: {operationId: deleteOrder}
    inputs:
      - name: orderId
        type: string
        default: {from: checkoutCart.orderId}
