adapter: completeJob
request:
  method: POST
  path: /jobs/{{jobId}}/complete
  headers:
    Content-Type: application/json
  body: |
    {"checklist": [{"name": "Road test", "result": "passed"}]}
