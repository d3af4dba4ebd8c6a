adapter: createSilence
request:
  method: POST
  path: /silences
  headers:
    Content-Type: application/json
  body: |
    {
      "matchers": [{"name": "{{labelName}}", "value": "{{labelValue}}", "isRegex": {{isRegex}}}],
      "startsAt": "{{startsAt}}",
      "endsAt": "{{endsAt}}",
      "createdBy": "{{createdBy}}",
      "comment": "{{comment}}"
    }
response:
  extract:
    silenceId: silenceID
