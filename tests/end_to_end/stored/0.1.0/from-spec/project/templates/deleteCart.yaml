adapter: deleteCart
request: {method: DELETE, path: "/carts/{{cartId}}"}
