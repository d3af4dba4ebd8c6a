adapter: getKey
protocol: grpc
request:
  rpc: etcdserverpb.KV/Range
  message: |
    {"key": "{{key}}", "revision": {{revision}} }
response:
  extract:
    found: kvs.#
    value: {path: kvs.0.value, optional: true}
