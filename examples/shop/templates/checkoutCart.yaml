adapter: checkoutCart
request:
  method: POST
  path: /carts/{{cartId}}/checkout
  headers:
    Content-Type: application/json
  body: |
    {
      "shippingTier": "{{shippingTier}}",
      "postalCode": "{{postalCode}}"{{?customerEmail}},
      "customerEmail": "{{customerEmail}}"{{/customerEmail}}{{?deliveryDate}},
      "deliveryDate": "{{deliveryDate}}"{{/deliveryDate}}{{?notes}},
      "notes": "{{notes}}"{{/notes}}
    }
response:
  extract:
    orderId: orderId
    receiptNumber: receiptNumber
    status: status
    currency: currency
    discount: discount
    shipping: shipping
    total: total
