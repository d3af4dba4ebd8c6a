name: grpc-payments
description: Orders over HTTP and their payment over gRPC, served by aat-sandbox
graph: graph.yaml
templates: templates/
plans: plans/
archives: _output/runs
environment: env.yaml
defaultEnvironment: local
proto: reflection
