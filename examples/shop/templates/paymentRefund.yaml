adapter: paymentRefund
request:
  method: POST
  path: /payments/refunds
  headers:
    Content-Type: application/json
  body: |
    {"orderId": "{{orderId}}"{{?amount}}, "amount": {{amount}}{{/amount}}}
response:
  extract:
    refundId: refundId
    amount: amount
