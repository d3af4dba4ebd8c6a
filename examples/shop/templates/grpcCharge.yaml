adapter: grpcCharge
protocol: grpc
request:
  rpc: shop.v1.Payments/Charge
  message: |
    {
      "region": "{{region}}",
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
