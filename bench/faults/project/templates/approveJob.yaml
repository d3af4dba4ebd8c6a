adapter: approveJob
request:
  method: POST
  path: /jobs/{{jobId}}/approve
  headers:
    Content-Type: application/json
  body: |
    {"approvedBy": "{{approvedBy}}"}
