adapter: revokeLease
protocol: grpc
request:
  rpc: etcdserverpb.Lease/LeaseRevoke
  message: |
    {"ID": "{{leaseId}}"}
