adapter: checkInventory
request:
  method: GET
  path: /inventory/{{sku}}
response:
  extract:
    available: available
