adapter: updateCustomer
request:
  method: PATCH
  path: /customers/{{customerId}}
  headers:
    Content-Type: application/json
  body: |
    {"name": "{{name}}", "email": "{{email}}"}
