adapter: paymentCharge
request:
  method: POST
  path: /payments/charges
  headers:
    Content-Type: application/json
  body: |
    {
      "orderId": "{{orderId}}",
      "amount": {{amount}},
      "currency": "{{currency}}",
      "method": "{{method}}"{{?cardNumber}},
      "cardNumber": "{{cardNumber}}"{{/cardNumber}}{{?paypalEmail}},
      "paypalEmail": "{{paypalEmail}}"{{/paypalEmail}}{{?giftCardCode}},
      "giftCardCode": "{{giftCardCode}}"{{/giftCardCode}}
    }
response:
  extract:
    paymentId: paymentId
    status: status
    orderStatus: orderStatus
