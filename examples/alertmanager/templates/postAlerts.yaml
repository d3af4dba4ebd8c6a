adapter: postAlerts
request:
  method: POST
  path: /alerts
  headers:
    Content-Type: application/json
  body: |
    [
      {
        "labels": {"alertname": "{{alertName}}", "service": "{{service}}"},
        "annotations": {"summary": "{{summary}}"},
        "endsAt": "{{endsAt}}"
      }
    ]
