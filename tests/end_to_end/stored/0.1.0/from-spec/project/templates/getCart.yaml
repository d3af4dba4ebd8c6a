adapter: getCart
request: {method: GET, path: "/carts/{{cartId}}"}
