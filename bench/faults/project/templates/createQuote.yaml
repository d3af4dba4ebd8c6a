adapter: createQuote
request:
  method: POST
  path: /quotes
  headers:
    Content-Type: application/json
  body: |
    {"service": "{{service}}", "distanceKm": {{distanceKm}}}
response:
  extract:
    total: total
