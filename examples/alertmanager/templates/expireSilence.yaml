adapter: expireSilence
request:
  method: DELETE
  path: /silence/{{silenceId}}
