adapter: addLine
request:
  method: POST
  path: /jobs/{{jobId}}/lines
  headers:
    Content-Type: application/json
  body: |
    {"item": {"kind": "part", "partNumber": "{{partNumber}}", "quantity": {{quantity}}}}
response:
  extract:
    lineId: id
