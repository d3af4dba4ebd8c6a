adapter: addVehicle
request:
  method: POST
  path: /customers/{{customerId}}/vehicles
  headers:
    Content-Type: application/json
  body: |
    {"plate": "{{plate}}", "model": "{{model}}", "year": {{year}}, "fuel": "{{fuel}}"}
response:
  extract:
    vehicleId: id
