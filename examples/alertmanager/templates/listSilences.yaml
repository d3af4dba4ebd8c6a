adapter: listSilences
request:
  method: GET
  path: /silences?filter={{filter}}
response:
  extract:
    count: "#"
