adapter: updateSilence
request:
  method: POST
  path: /silences
  headers:
    Content-Type: application/json
  body: |
    {
      "id": "{{silenceId}}",
      "matchers": [{"name": "{{labelName}}", "value": "{{labelValue}}", "isRegex": {{isRegex}}}],
      "startsAt": "{{startsAt}}",
      "endsAt": "{{endsAt}}",
      "createdBy": "{{createdBy}}",
      "comment": "{{comment}}"
    }
response:
  extract:
    silenceId: silenceID
