openapi: 3.0.3
info: {title: Speed, version: "1"}
paths:
  /carts:
    post:
      operationId: createCart
      responses: {"200": {$ref: "#/components/responses/Order"}}
  /carts/{cartId}:
    delete:
      operationId: deleteCart
      parameters: [{$ref: "#/components/parameters/cartId"}]
      responses: {"200": {$ref: "#/components/responses/Order"}}
  /carts/{cartId}/orders:
    post:
      operationId: placeOrder
      parameters: [{$ref: "#/components/parameters/cartId"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [sku, quantity, tier]
              properties:
                sku: {type: string, pattern: "^SKU-[0-9]{4}$"}
                quantity: {type: integer, minimum: 1, maximum: 100000}
                tier: {type: string, enum: [standard, express, overnight]}
                deliveryDate: {type: string, format: date}
                notes: {type: string, maxLength: 80}
                gift: {type: boolean}
      responses: {"200": {$ref: "#/components/responses/Order"}}
components:
  parameters:
    cartId: {name: cartId, in: path, required: true, schema: {type: string}}
  responses:
    Order:
      description: The same answer serves every operation
      content:
        application/json:
          schema:
            type: object
            required: [id, status, total, currency, lines]
            properties:
              id: {type: string}
              status: {type: string, enum: [created, paid]}
              total: {type: integer, minimum: 0}
              currency: {type: string, pattern: "^[A-Z]{3}$"}
              lines:
                type: array
                items:
                  type: object
                  required: [sku, quantity]
                  properties: {sku: {type: string}, quantity: {type: integer}}
