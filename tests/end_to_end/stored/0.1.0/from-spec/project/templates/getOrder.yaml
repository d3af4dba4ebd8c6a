adapter: getOrder
request: {method: GET, path: "/orders/{{orderId}}"}
