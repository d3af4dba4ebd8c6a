version: "1.0.0"
oas: openapi.yaml
nodes:
  createCart:
    adapter: createCart
    oas: {operationId: createCart}
    outputs: [{name: cartId, type: string}]
    cleanup: deleteCart
  deleteCart:
    adapter: deleteCart
    oas: {operationId: deleteCart}
    inputs: [{name: cartId, type: string}]
  placeOrder:
    adapter: placeOrder
    oas: {operationId: placeOrder}
    inputs:
      - {name: cartId, type: string, default: cart_1}
      - {name: sku, type: string, default: SKU-1001}
      - {name: quantity, type: integer, default: 1, constraints: {min: 1, max: 100000}}
    outputs: [{name: orderId, type: string}]
