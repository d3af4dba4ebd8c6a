adapter: getCustomer
request:
  method: GET
  path: /customers/{{customerId}}
response:
  extract:
    name: name
