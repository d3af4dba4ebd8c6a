adapter: listJobs
request:
  method: GET
  path: /jobs?status={{status}}
response:
  extract:
    jobs: items
