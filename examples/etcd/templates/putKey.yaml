adapter: putKey
protocol: grpc
request:
  rpc: etcdserverpb.KV/Put
  message: |
    {"key": "{{key}}", "value": "{{value}}", "lease": "{{leaseId}}"}
