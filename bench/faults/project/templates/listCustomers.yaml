adapter: listCustomers
request:
  method: GET
  path: /customers
response:
  extract:
    customers: items
