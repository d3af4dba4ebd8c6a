version: 1.0.0
title: etcd keys and leases
description: In JSON, protobuf writes bytes as base64 and 64-bit numbers as strings.

nodes:
  grantLease:
    adapter: grantLease
    proto: etcdserverpb.Lease/LeaseGrant
    description: Start a lease. Its keys are deleted when it ends
    inputs:
      - {name: seconds, type: integer, default: 60, constraints: {max: 9000000000}}
    outputs:
      - {name: leaseId, type: string, display: Lease}
    cleanup: revokeLease

  revokeLease:
    adapter: revokeLease
    proto: etcdserverpb.Lease/LeaseRevoke
    description: End a lease at once
    inputs:
      - {name: leaseId, type: string, default: {from: grantLease.leaseId}}

  putKey:
    adapter: putKey
    proto: etcdserverpb.KV/Put
    description: Store a value for as long as a lease lasts
    inputs:
      - {name: key, type: string, default: YWF0L2dyZWV0aW5n, description: aat/greeting}
      - {name: value, type: string, optional: true, default: aGVsbG8=, description: hello}
      - {name: leaseId, type: string, default: {from: grantLease.leaseId}}
    outputs:
      - {name: key, type: string, fromInput: key}

  getKey:
    adapter: getKey
    proto: etcdserverpb.KV/Range
    description: Read one key
    inputs:
      - {name: key, type: string, default: {from: putKey.key}}
      - {name: revision, type: integer, optional: true, default: 0, description: 0 is the newest}
    outputs:
      - {name: found, type: integer}
      - {name: value, type: string, optional: true}
