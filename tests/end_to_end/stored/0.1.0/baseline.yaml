causes:
  - id: "0dd9f0a454d0"
    operation: openLoan
    finding: server-error
    field: body.days
    case: days.at-max
