adapter: getSilence
request:
  method: GET
  path: /silence/{{silenceId}}
response:
  extract:
    state: status.state
    comment: comment
