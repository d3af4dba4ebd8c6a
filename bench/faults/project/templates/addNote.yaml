adapter: addNote
request:
  method: POST
  path: /jobs/{{jobId}}/notes
  form:
    text: "{{text}}"
