adapter: getJob
request:
  method: GET
  path: /jobs/{{jobId}}
response:
  extract:
    status: status
    total: total
