causes:
  - id: "06af04117a28"
    operation: createCart
    finding: server-error
    field: body.note
    case: note.control-chars
  - id: "1330a783709e"
    operation: createCart
    finding: server-error
    field: body.colour
    case: colour.control-chars
  - id: "8611ef288728"
    operation: createCart
    finding: server-error
    field: body.title
    case: title.control-chars
  - id: "131545afd2c7"
    operation: createShelf
    finding: server-error
    field: body.colour
    case: colour.control-chars
  - id: "331421ece32b"
    operation: createShelf
    finding: server-error
    field: body.title
    case: title.control-chars
  - id: "570ecf8fe300"
    operation: createShelf
    finding: server-error
    field: body.note
    case: note.control-chars
