title: etcd 3.4
stack: Go, grpc-gateway
debian: [etcd-server]
setup: zcat "$PREFIX"/usr/share/doc/etcd-server/dev-guide/apispec/swagger/rpc.swagger.json.gz >spec.json
start: >-
  etcd --data-dir data --listen-client-urls http://127.0.0.1:2379
  --advertise-client-urls http://127.0.0.1:2379 --listen-peer-urls http://127.0.0.1:2380
  --initial-advertise-peer-urls http://127.0.0.1:2380 --initial-cluster default=http://127.0.0.1:2380
url: http://127.0.0.1:2379
spec: spec.json
watch:
  - {path: /v3/kv/range, body: {key: AA==, range_end: AA==}}
  - {path: /v3/lease/leases, body: {}}
volatile: [header]
exclude: [Cluster, Maintenance, Auth, Watch, Compact, LeaseKeepAlive]
