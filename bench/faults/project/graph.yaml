version: "1.0.0"
title: Garage
oas: ../openapi.json

nodes:
  listParts:
    adapter: listParts
    oas: {operationId: listParts}
    inputs:
      - {name: q, type: string, default: brake}
    outputs:
      - {name: parts, type: "part[]"}

  createQuote:
    adapter: createQuote
    oas: {operationId: createQuote}
    inputs:
      - {name: service, type: "enum[inspection, tyres, brakes, bodywork]", default: brakes}
      - {name: distanceKm, type: float, default: 12.5}
    outputs:
      - {name: total, type: integer}

  createCustomer:
    adapter: createCustomer
    oas: {operationId: createCustomer}
    inputs:
      - {name: name, type: string, default: Ines Moreau}
      - {name: email, type: string, default: ines@mail.example}
    outputs:
      - {name: customerId, type: integer}
    cleanup: deleteCustomer

  listCustomers:
    adapter: listCustomers
    oas: {operationId: listCustomers}
    outputs:
      - {name: customers, type: "customer[]"}

  getCustomer:
    adapter: getCustomer
    oas: {operationId: getCustomer}
    inputs:
      - {name: customerId, type: integer, default: {from: createCustomer.customerId}}
    outputs:
      - {name: name, type: string}

  updateCustomer:
    adapter: updateCustomer
    oas: {operationId: updateCustomer}
    inputs:
      - {name: customerId, type: integer, default: {from: createCustomer.customerId}}
      - {name: name, type: string, default: Ines Laurent}
      - {name: email, type: string, default: ines.laurent@mail.example}

  deleteCustomer:
    adapter: deleteCustomer
    oas: {operationId: deleteCustomer}
    inputs:
      - {name: customerId, type: integer, default: {from: createCustomer.customerId}}

  addVehicle:
    adapter: addVehicle
    oas: {operationId: addVehicle}
    inputs:
      - {name: customerId, type: integer, default: {from: createCustomer.customerId}}
      - {name: plate, type: string, default: "AB-{{random 5}}"}
      - {name: model, type: string, default: Skoda Octavia}
      - {name: year, type: integer, default: 2019}
      - {name: fuel, type: "enum[petrol, diesel, hybrid, electric]", default: petrol}
    outputs:
      - {name: vehicleId, type: string}
    cleanup: deleteVehicle

  getVehicle:
    adapter: getVehicle
    oas: {operationId: getVehicle}
    inputs:
      - {name: vehicleId, type: string, default: {from: addVehicle.vehicleId}}
    outputs:
      - {name: odometerKm, type: integer}

  deleteVehicle:
    adapter: deleteVehicle
    oas: {operationId: deleteVehicle}
    inputs:
      - {name: vehicleId, type: string, default: {from: addVehicle.vehicleId}}

  recordMileage:
    adapter: recordMileage
    oas: {operationId: recordMileage}
    inputs:
      - {name: vehicleId, type: string, default: {from: addVehicle.vehicleId}}
      - {name: value, type: integer, default: 84200}

  openJob:
    adapter: openJob
    oas: {operationId: openJob}
    inputs:
      - {name: vehicleId, type: string, default: {from: addVehicle.vehicleId}}
      - {name: symptom, type: string, default: Squeals when braking}
    outputs:
      - {name: jobId, type: string}

  listJobs:
    adapter: listJobs
    oas: {operationId: listJobs}
    inputs:
      - {name: status, type: "enum[open, approved, completed, invoiced, cancelled]", default: open}
    outputs:
      - {name: jobs, type: "job[]"}

  getJob:
    adapter: getJob
    oas: {operationId: getJob}
    inputs:
      - {name: jobId, type: string, default: {from: openJob.jobId}}
    outputs:
      - {name: status, type: string}
      - {name: total, type: integer}

  addLine:
    adapter: addLine
    oas: {operationId: addLine}
    inputs:
      - {name: jobId, type: string, default: {from: openJob.jobId}}
      - name: partNumber
        type: string
        default: {from: listParts.parts, select: {strategy: first, field: partNumber}}
      - {name: quantity, type: integer, default: 2}
    outputs:
      - {name: lineId, type: string}

  removeLine:
    adapter: removeLine
    oas: {operationId: removeLine}
    inputs:
      - {name: jobId, type: string, default: {from: openJob.jobId}}
      - {name: lineId, type: string, default: {from: addLine.lineId}}

  addNote:
    adapter: addNote
    oas: {operationId: addNote}
    inputs:
      - {name: jobId, type: string, default: {from: openJob.jobId}}
      - {name: text, type: string, default: The customer waits in the lobby}

  approveJob:
    adapter: approveJob
    oas: {operationId: approveJob}
    inputs:
      - {name: jobId, type: string, default: {from: openJob.jobId}}
      - {name: approvedBy, type: string, default: Ines Moreau}

  cancelJob:
    adapter: cancelJob
    oas: {operationId: cancelJob}
    inputs:
      - {name: jobId, type: string, default: {from: openJob.jobId}}
    outputs:
      - {name: status, type: string}

  completeJob:
    adapter: completeJob
    oas: {operationId: completeJob}
    inputs:
      - {name: jobId, type: string, default: {from: openJob.jobId}}

  issueInvoice:
    adapter: issueInvoice
    oas: {operationId: issueInvoice}
    inputs:
      - {name: jobId, type: string, default: {from: openJob.jobId}}
      - {name: dueInDays, type: integer, default: 30}
    outputs:
      - {name: invoiceId, type: string}

  getInvoice:
    adapter: getInvoice
    oas: {operationId: getInvoice}
    inputs:
      - {name: invoiceId, type: string, default: {from: issueInvoice.invoiceId}}
    outputs:
      - {name: status, type: string}

  payInvoice:
    adapter: payInvoice
    oas: {operationId: payInvoice}
    inputs:
      - {name: invoiceId, type: string, default: {from: issueInvoice.invoiceId}}
      - {name: method, type: "enum[card, transfer, cash]", default: card}
