adapter: deleteVehicle
request:
  method: DELETE
  path: /vehicles/{{vehicleId}}
