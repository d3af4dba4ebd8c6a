adapter: recordMileage
request:
  method: POST
  path: /vehicles/{{vehicleId}}/readings
  form:
    value: "{{value}}"
