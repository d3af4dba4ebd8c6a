adapter: createCart
request:
  method: POST
  path: /carts
  headers:
    Content-Type: application/json
  body: |
    { {{?customerEmail}}"customerEmail": "{{customerEmail}}"{{/customerEmail}} }
response:
  extract:
    cartId: cartId
