adapter: removeLine
request:
  method: DELETE
  path: /jobs/{{jobId}}/lines/{{lineId}}
