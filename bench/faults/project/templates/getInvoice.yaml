adapter: getInvoice
request:
  method: GET
  path: /invoices/{{invoiceId}}
response:
  extract:
    status: status
