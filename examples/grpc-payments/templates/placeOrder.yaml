adapter: placeOrder
request:
  method: POST
  path: /carts/{{cartId}}/checkout
  headers: {Content-Type: application/json}
  body: '{"shippingTier": "standard", "postalCode": "97205"}'
response:
  extract: {orderId: orderId, total: total}
