adapter: getAlerts
request:
  method: GET
  path: /alerts?filter={{filter}}&silenced={{silenced}}
response:
  extract:
    count: "#"
