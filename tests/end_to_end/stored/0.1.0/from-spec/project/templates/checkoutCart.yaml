adapter: checkoutCart
request:
  method: POST
  path: /carts/{{cartId}}/checkout
  headers: {Content-Type: application/json}
  body: |
    {
      "shippingTier": "{{shippingTier}}",
      "postalCode": "{{postalCode}}"
    }
response:
  extract: {orderId: orderId}
