adapter: payInvoice
request:
  method: POST
  path: /invoices/{{invoiceId}}/payments
  headers:
    Content-Type: application/json
  body: |
    {"method": "{{method}}"}
