adapter: createCart
request:
  method: POST
  path: /carts
  headers: {Content-Type: application/json}
  body: "{}"
response:
  extract: {cartId: cartId}
