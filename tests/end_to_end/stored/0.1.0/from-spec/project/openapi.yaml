openapi: 3.0.3
info:
  title: Shop sandbox
  version: 1.0.0
  description: |
    An outdoor shop that lives in memory. Money is whole cents, and each amount has a twin, such as
    `totalDisplay`, for people. Unknown properties are ignored, and null stands for an optional
    property left out.
servers:
  - url: http://127.0.0.1:8765/{region}/v1
    variables:
      region: {default: us, enum: [us, eu]}
security:
  - shopToken: []

paths:
  /products:
    get:
      operationId: listProducts
      tags: [catalogue]
      summary: List the products
      parameters:
        - name: category
          in: query
          description: gear, apparel or footwear. Any other lists nothing.
          schema: {type: string, example: gear}
      responses:
        "200":
          description: The products, in the region's currency
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ProductList"}
        default: {$ref: "#/components/responses/Error"}

  /inventory/{sku}:
    parameters:
      - $ref: "#/components/parameters/sku"
    get:
      operationId: checkInventory
      tags: [catalogue]
      summary: Count a product's stock
      responses:
        "200":
          description: The count, or a stale read that is worth retrying
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Inventory"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Error"}

  /carts:
    post:
      operationId: createCart
      tags: [carts]
      summary: Open an empty cart
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewCart"}
      responses:
        "201":
          description: The new cart
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Cart"}
        "400": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Error"}

  /carts/{cartId}:
    parameters:
      - $ref: "#/components/parameters/cartId"
    get:
      operationId: getCart
      tags: [carts]
      summary: Read a cart
      responses:
        "200":
          description: The cart
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Cart"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteCart
      tags: [carts]
      summary: Delete a cart
      responses:
        "204":
          description: Deleted
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Error"}

  /carts/{cartId}/items:
    parameters:
      - $ref: "#/components/parameters/cartId"
    post:
      operationId: addItem
      tags: [carts]
      summary: Put a product in an open cart
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewItem"}
      responses:
        "201":
          description: The cart with the product in it
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Cart"}
        "400": {$ref: "#/components/responses/Invalid"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/Error"}

  /carts/{cartId}/coupon:
    parameters:
      - $ref: "#/components/parameters/cartId"
    post:
      operationId: applyCoupon
      tags: [carts]
      summary: Set an open cart's one coupon
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Coupon"}
      responses:
        "200":
          description: The cart with its discount
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Cart"}
        "400": {$ref: "#/components/responses/Invalid"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "422": {$ref: "#/components/responses/Unprocessable"}
        default: {$ref: "#/components/responses/Error"}

  /carts/{cartId}/checkout:
    parameters:
      - $ref: "#/components/parameters/cartId"
    post:
      operationId: checkoutCart
      tags: [carts]
      summary: Turn a cart that holds something into an order
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Checkout"}
      responses:
        "201":
          description: The unpaid order
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Order"}
        "400": {$ref: "#/components/responses/Invalid"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "422": {$ref: "#/components/responses/Unprocessable"}
        default: {$ref: "#/components/responses/Error"}

  /orders:
    get:
      operationId: listOrders
      tags: [orders]
      summary: List orders, oldest first
      parameters:
        - name: limit
          in: query
          schema: {type: integer, minimum: 1, maximum: 100, default: 20}
        - name: after
          in: query
          description: The `meta.after` of the page before
          schema: {type: string}
        - name: customerEmail
          in: query
          schema: {type: string}
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema: {$ref: "#/components/schemas/OrderPage"}
        "400": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Error"}

  /orders/{orderId}:
    parameters:
      - $ref: "#/components/parameters/orderId"
    get:
      operationId: getOrder
      tags: [orders]
      summary: Read an order
      responses:
        "200":
          description: The order
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Order"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteOrder
      tags: [orders]
      summary: Delete an order in any state, with its shipment
      responses:
        "204":
          description: Deleted
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Error"}

  /orders/{orderId}/cancel:
    parameters:
      - $ref: "#/components/parameters/orderId"
    post:
      operationId: cancelOrder
      tags: [orders]
      summary: Cancel a created or paid order
      responses:
        "200":
          description: The cancelled order
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Order"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/Error"}

  /orders/{orderId}/ship:
    parameters:
      - $ref: "#/components/parameters/orderId"
    post:
      operationId: shipOrder
      tags: [shipping]
      summary: Ship a paid order
      responses:
        "201":
          description: The new shipment
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Shipment"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/Error"}

  /orders/{orderId}/returns:
    parameters:
      - $ref: "#/components/parameters/orderId"
    post:
      operationId: createReturn
      tags: [orders]
      summary: Return a delivered order
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewReturn"}
      responses:
        "201":
          description: The return
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Return"}
        "400": {$ref: "#/components/responses/Invalid"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/Error"}

  /shipments/{shipmentId}:
    parameters:
      - $ref: "#/components/parameters/shipmentId"
    get:
      operationId: getShipment
      tags: [shipping]
      summary: Track a shipment
      responses:
        "200":
          description: The shipment
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Shipment"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Error"}

  /shipments/{shipmentId}/deliver:
    parameters:
      - $ref: "#/components/parameters/shipmentId"
    post:
      operationId: deliverShipment
      tags: [shipping]
      summary: Mark a shipment as delivered
      responses:
        "200":
          description: The delivered shipment
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Shipment"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/Error"}

  /payments/charges:
    servers:
      - url: http://127.0.0.1:8766/{region}/v1
        variables:
          region: {default: us, enum: [us, eu]}
    post:
      operationId: paymentCharge
      tags: [payments]
      summary: Pay an order's exact total
      security:
        - paymentsKey: []
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewCharge"}
      responses:
        "201":
          description: The payment
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Payment"}
        "400": {$ref: "#/components/responses/Invalid"}
        "402": {$ref: "#/components/responses/Declined"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "422": {$ref: "#/components/responses/Unprocessable"}
        default: {$ref: "#/components/responses/Error"}

  /payments/refunds:
    servers:
      - url: http://127.0.0.1:8766/{region}/v1
        variables:
          region: {default: us, enum: [us, eu]}
    post:
      operationId: paymentRefund
      tags: [payments]
      summary: Pay back part of a charge, or the rest of it
      security:
        - paymentsKey: []
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewRefund"}
      responses:
        "201":
          description: The refund
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Refund"}
        "400": {$ref: "#/components/responses/Invalid"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "422": {$ref: "#/components/responses/Unprocessable"}
        default: {$ref: "#/components/responses/Error"}

components:
  securitySchemes:
    shopToken:
      type: oauth2
      flows:
        password: {tokenUrl: /oauth/token, scopes: {}}
        clientCredentials: {tokenUrl: /oauth/token, scopes: {}}
    paymentsKey: {type: apiKey, in: header, name: X-API-Key}

  parameters:
    sku: {name: sku, in: path, required: true, schema: {type: string, example: SKU-1001}}
    cartId: {name: cartId, in: path, required: true, schema: {type: string}}
    orderId: {name: orderId, in: path, required: true, schema: {type: string}}
    shipmentId: {name: shipmentId, in: path, required: true, schema: {type: string}}

  responses:
    Invalid:
      description: VALIDATION_ERROR
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Error"}
    Declined:
      description: CARD_DECLINED or INSUFFICIENT_FUNDS
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Error"}
    NotFound:
      description: NOT_FOUND, COUPON_INVALID or GIFT_CARD_INVALID
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Error"}
    Conflict:
      description: >-
        CART_NOT_OPEN, CART_EMPTY, OUT_OF_STOCK, INVALID_TRANSITION or PAYMENT_NOT_REFUNDABLE
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Error"}
    Unprocessable:
      description: >-
        COUPON_NOT_VALID_IN_REGION, TIER_NOT_AVAILABLE, CURRENCY_MISMATCH or AMOUNT_MISMATCH
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Error"}
    Unavailable:
      description: TRACKING_UNAVAILABLE, for a shipment's first two reads
      headers:
        Retry-After:
          schema: {type: integer}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Error"}
    Error:
      description: Any other error, such as a 401
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Error"}

  schemas:
    NewCart:
      type: object
      properties:
        customerEmail: {type: string, nullable: true, pattern: "@", example: mira@shop.example}
    NewItem:
      type: object
      required: [sku, quantity]
      properties:
        sku: {type: string, minLength: 1, example: SKU-1001}
        quantity: {type: integer, format: int64, minimum: 1, example: 1}
    Coupon:
      type: object
      required: [code]
      properties:
        code: {type: string, minLength: 1, example: SAVE10}
    Checkout:
      type: object
      required: [shippingTier, postalCode]
      properties:
        shippingTier: {$ref: "#/components/schemas/ShippingTier"}
        postalCode: {type: string, minLength: 1, example: "97205"}
        customerEmail: {type: string, nullable: true, example: mira@shop.example}
        deliveryDate: {type: string, nullable: true, format: date}
        notes: {type: string, nullable: true}
    NewReturn:
      type: object
      required: [reason]
      properties:
        reason: {type: string, minLength: 1, example: Wrong size}
    NewCharge:
      type: object
      required: [orderId, amount, currency, method]
      properties:
        orderId: {type: string, minLength: 1}
        amount: {type: integer, format: int64, minimum: 1, description: The order's total}
        currency: {type: string, minLength: 1, description: The order's currency, example: USD}
        method: {type: string, enum: [card, paypal, gift_card]}
        cardNumber: {type: string, nullable: true, example: "4242424242424242"}
        paypalEmail: {type: string, nullable: true, example: mira@wallet.example}
        giftCardCode: {type: string, nullable: true, example: GC-500-DEMO}
      oneOf:
        - required: [cardNumber]
          properties:
            method: {enum: [card]}
            cardNumber: {type: string, minLength: 1}
        - required: [paypalEmail]
          properties:
            method: {enum: [paypal]}
            paypalEmail: {type: string, minLength: 1}
        - required: [giftCardCode]
          properties:
            method: {enum: [gift_card]}
            giftCardCode: {type: string, minLength: 1}
    NewRefund:
      type: object
      required: [orderId]
      properties:
        orderId: {type: string, minLength: 1}
        amount:
          description: All that is left of the charge, if left out
          type: integer
          format: int64
          nullable: true
          minimum: 1

    Cents: {type: integer, format: int64, minimum: 0}
    Display: {type: string, example: $12.34}
    Currency: {type: string, enum: [USD, EUR]}
    ShippingTier: {type: string, enum: [standard, express, overnight]}
    OrderStatus: {type: string, enum: [created, paid, shipped, delivered, returned, cancelled]}
    PaymentStatus: {type: string, enum: [unpaid, captured, partially_refunded, refunded]}

    Product:
      type: object
      required: [sku, name, category, price, priceDisplay, inStock]
      properties:
        sku: {type: string}
        name: {type: string}
        category: {type: string, enum: [gear, apparel, footwear]}
        price: {$ref: "#/components/schemas/Cents"}
        priceDisplay: {$ref: "#/components/schemas/Display"}
        inStock: {type: boolean}
    ProductList:
      type: object
      required: [region, currency, products]
      properties:
        region: {type: string, enum: [us, eu]}
        currency: {$ref: "#/components/schemas/Currency"}
        products: {type: array, items: {$ref: "#/components/schemas/Product"}}
    Inventory:
      type: object
      required: [status, sku]
      properties:
        status: {type: string, enum: [OK, ERROR]}
        sku: {type: string}
        available: {type: integer, minimum: 0, description: Only with OK}
        errorCode: {type: string, enum: [STALE_READ], description: Only with ERROR}
        errorMessage: {type: string}
    Line:
      type: object
      required: [sku, quantity]
      properties:
        sku: {type: string}
        quantity: {type: integer, minimum: 1}
    Cart:
      type: object
      required:
        [cartId, status, currency, lineCount, subtotal, subtotalDisplay, discount, discountDisplay,
         lines, products]
      properties:
        cartId: {type: string}
        status: {type: string, enum: [open, checked_out]}
        currency: {$ref: "#/components/schemas/Currency"}
        customerEmail: {type: string}
        lineCount: {type: integer, minimum: 0}
        subtotal: {$ref: "#/components/schemas/Cents"}
        subtotalDisplay: {$ref: "#/components/schemas/Display"}
        discount: {$ref: "#/components/schemas/Cents"}
        discountDisplay: {$ref: "#/components/schemas/Display"}
        couponCode: {type: string}
        lines: {type: array, items: {$ref: "#/components/schemas/Line"}}
        products: {type: array, items: {$ref: "#/components/schemas/Product"}}
    Order:
      type: object
      required:
        [orderId, receiptNumber, status, paymentStatus, currency, subtotal, subtotalDisplay,
         discount, discountDisplay, shipping, shippingDisplay, tax, taxDisplay, total, totalDisplay,
         taxLabel, lines, shippingTier, postalCode]
      properties:
        orderId: {type: string}
        receiptNumber: {type: string}
        status: {$ref: "#/components/schemas/OrderStatus"}
        paymentStatus: {$ref: "#/components/schemas/PaymentStatus"}
        currency: {$ref: "#/components/schemas/Currency"}
        subtotal: {$ref: "#/components/schemas/Cents"}
        subtotalDisplay: {$ref: "#/components/schemas/Display"}
        discount: {$ref: "#/components/schemas/Cents"}
        discountDisplay: {$ref: "#/components/schemas/Display"}
        shipping: {$ref: "#/components/schemas/Cents"}
        shippingDisplay: {$ref: "#/components/schemas/Display"}
        tax: {$ref: "#/components/schemas/Cents"}
        taxDisplay: {$ref: "#/components/schemas/Display"}
        total: {$ref: "#/components/schemas/Cents"}
        totalDisplay: {$ref: "#/components/schemas/Display"}
        taxLabel: {type: string}
        couponCode: {type: string}
        lines: {type: array, items: {$ref: "#/components/schemas/Line"}}
        shippingTier: {$ref: "#/components/schemas/ShippingTier"}
        postalCode: {type: string}
        customerEmail: {type: string}
        deliveryDate: {type: string, format: date}
        notes: {type: string}
    OrderPage:
      type: object
      required: [orders, meta]
      properties:
        orders: {type: array, items: {$ref: "#/components/schemas/Order"}}
        meta:
          type: object
          required: [limit, after]
          properties:
            limit: {type: integer}
            after: {type: string, nullable: true, description: The last ID of a full page}
    Shipment:
      type: object
      required: [shipmentId, orderId, orderStatus, status, trackingNumber, eta]
      properties:
        shipmentId: {type: string}
        orderId: {type: string}
        orderStatus: {$ref: "#/components/schemas/OrderStatus"}
        status: {type: string, enum: [in_transit, delivered]}
        trackingNumber: {type: string}
        eta: {type: string, format: date}
    Return:
      type: object
      required: [returnId, rmaNumber, orderId, orderStatus]
      properties:
        returnId: {type: string}
        rmaNumber: {type: string}
        orderId: {type: string}
        orderStatus: {$ref: "#/components/schemas/OrderStatus"}
    Payment:
      type: object
      required: [paymentId, status, orderId, orderStatus, amount, amountDisplay, currency]
      properties:
        paymentId: {type: string}
        status: {type: string, enum: [captured]}
        orderId: {type: string}
        orderStatus: {$ref: "#/components/schemas/OrderStatus"}
        amount: {$ref: "#/components/schemas/Cents"}
        amountDisplay: {$ref: "#/components/schemas/Display"}
        currency: {$ref: "#/components/schemas/Currency"}
    Refund:
      type: object
      required: [refundId, status, orderId, paymentStatus, amount, amountDisplay, currency]
      properties:
        refundId: {type: string}
        status: {type: string, enum: [refunded]}
        orderId: {type: string}
        paymentStatus: {$ref: "#/components/schemas/PaymentStatus"}
        amount: {$ref: "#/components/schemas/Cents"}
        amountDisplay: {$ref: "#/components/schemas/Display"}
        currency: {$ref: "#/components/schemas/Currency"}
    Error:
      type: object
      required: [error]
      properties:
        error:
          type: object
          required: [code, message]
          properties:
            code: {type: string}
            message: {type: string}
