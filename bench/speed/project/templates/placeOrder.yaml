adapter: placeOrder
request:
  method: POST
  path: /carts/{{cartId}}/orders
  headers: {Content-Type: application/json}
  body: '{"sku": "{{sku}}", "quantity": {{quantity}}, "tier": "standard"}'
response:
  extract: {orderId: id}
