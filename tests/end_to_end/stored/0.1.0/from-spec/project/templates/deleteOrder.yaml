adapter: deleteOrder
request: {method: DELETE, path: "/orders/{{orderId}}"}
