adapter: cancelJob
request:
  method: POST
  path: /jobs/{{jobId}}/cancel
response:
  extract:
    status: status
