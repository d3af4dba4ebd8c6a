adapter: charge
protocol: grpc
request:
  rpc: shop.v1.Payments/Charge
  message: |
    {"region": "us", "orderId": "{{orderId}}", "amount": {{amount}}, "currency": "USD",
     "method": "card", "cardNumber": "{{cardNumber}}"}
response:
  extract: {orderStatus: orderStatus}
