title: etcd 3.4, from .proto files
stack: Go, gRPC
protocol: grpc
debian: [etcd-server, golang-etcd-server-dev, golang-github-gogo-protobuf-dev,
         golang-github-gogo-googleapis-dev]
start: >-
  etcd --data-dir data --listen-client-urls http://127.0.0.1:2379
  --advertise-client-urls http://127.0.0.1:2379 --listen-peer-urls http://127.0.0.1:2380
  --initial-advertise-peer-urls http://127.0.0.1:2380 --initial-cluster default=http://127.0.0.1:2380
url: grpc://127.0.0.1:2379
spec: $PREFIX/usr/share/gocode/src/go.etcd.io/etcd/etcdserver/etcdserverpb/rpc.proto
flags:
  - --proto-path=$PREFIX/usr/share/gocode/src/go.etcd.io
  - --proto-path=$PREFIX/usr/share/gocode/src/github.com/gogo/protobuf
  - --proto-path=$PREFIX/usr/share/gocode/src/github.com/gogo/googleapis
watch:
  - {path: "http://127.0.0.1:2379/v3/kv/range", body: {key: AA==, range_end: AA==}}
  - {path: "http://127.0.0.1:2379/v3/lease/leases", body: {}}
volatile: [header]
exclude: [Cluster, Maintenance, Auth, Watch, Compact, LeaseKeepAlive]
