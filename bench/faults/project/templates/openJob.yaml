adapter: openJob
request:
  method: POST
  path: /vehicles/{{vehicleId}}/jobs
  headers:
    Content-Type: application/json
  body: |
    {"symptoms": ["{{symptom}}"]}
response:
  extract:
    jobId: id
