adapter: listOrders
request:
  method: GET
  path: "/orders?{{?limit}}limit={{limit}}{{/limit}}\
    {{?after}}&after={{after}}{{/after}}\
    {{?customerEmail}}&customerEmail={{customerEmail}}{{/customerEmail}}"
response:
  extract:
    orders: orders
    nextCursor: {path: meta.after, optional: true}
