name: etcd
description: Keys and leases of an etcd server, over gRPC
graph: graph.yaml
templates: templates
plans: plans
proto: etcd.proto
environment: env.yaml
defaultEnvironment: local
