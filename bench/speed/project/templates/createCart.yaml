adapter: createCart
request: {method: POST, path: /carts}
response:
  extract: {cartId: id}
