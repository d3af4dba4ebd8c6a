adapter: grantLease
protocol: grpc
request:
  rpc: etcdserverpb.Lease/LeaseGrant
  message: |
    {"TTL": {{seconds}} }
response:
  extract:
    leaseId: ID
