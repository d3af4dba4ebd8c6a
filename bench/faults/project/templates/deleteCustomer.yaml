adapter: deleteCustomer
request:
  method: DELETE
  path: /customers/{{customerId}}
