concepts:
  cents:
    description: Money is a whole number of cents in the region's currency.
    applies_to: [price, subtotal, discount, shipping, tax, total, amount]
  orderLifecycle:
    description: An order goes from created to paid, shipped, delivered and returned.
    applies_to: [status, orderStatus]
    constraint: Only a created or paid order can be cancelled. Any other move gets a 409.

types:
  sku:
    description: A product's stock-keeping unit
    format: SKU- and four digits
    validation: "^SKU-[0-9]{4}$"
    pool: skusInStock
  category:
    description: A department of the shop. An unknown one lists no products.
    format: a lower-case word
    pool: categories
  email:
    description: A customer's e-mail address
    format: any text with an @
    validation: "@"
    pool: emails
  postalCode:
    description: Where an order goes
    format: free text
    pool: postalCodes
  couponCode:
    description: A coupon, in upper or lower case
    format: letters, digits and dashes
    pool: coupons
  cardNumber:
    description: A payment card. The sandbox declines only 4000000000000002.
    format: digits
    pool: cards

valuePools:
  skusInStock:
    description: Products that can be bought
    type: sku
    groups:
      apparel: [SKU-1002]
      footwear: [SKU-1003]
      gear: [SKU-1001, SKU-1006]
  categories:
    description: Every department
    type: category
    values: [gear, apparel, footwear]
  emails:
    description: Addresses that reach nobody
    type: email
    values: [mira@shop.example, jon.okafor+trail@mail.example]
  postalCodes:
    description: Codes in several national formats
    type: postalCode
    values: ["97205", "10115", "1012 AB"]
  coupons:
    description: Coupons that work in both regions
    type: couponCode
    values: [SAVE10, FREESHIP]
  cards:
    description: Test cards that are approved
    type: cardNumber
    groups:
      amex: ["378282246310005"]
      visa: ["4242424242424242", "4111111111111111"]
