causes:
  - id: "5944fe2a165b"
    operation: checkoutCart
    finding: server-error
    field: body.postalCode
    case: postalCode.null
