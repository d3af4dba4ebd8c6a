adapter: listParts
request:
  method: GET
  path: /parts?q={{q}}
response:
  extract:
    parts: items
