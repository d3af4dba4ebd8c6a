adapter: issueInvoice
request:
  method: POST
  path: /jobs/{{jobId}}/invoice
  headers:
    Content-Type: application/json
  body: |
    {"dueInDays": {{dueInDays}}}
response:
  extract:
    invoiceId: id
