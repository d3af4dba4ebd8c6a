adapter: createCustomer
request:
  method: POST
  path: /customers
  headers:
    Content-Type: application/json
  body: |
    {"name": "{{name}}", "email": "{{email}}"}
response:
  extract:
    customerId: id
