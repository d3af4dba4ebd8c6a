adapter: applyCoupon
request:
  method: POST
  path: /carts/{{cartId}}/coupon
  headers:
    Content-Type: application/json
  body: |
    {"code": "{{code}}"}
response:
  extract:
    couponCode: couponCode
    discount: discount
