adapter: getVehicle
request:
  method: GET
  path: /vehicles/{{vehicleId}}
response:
  extract:
    odometerKm: odometerKm
