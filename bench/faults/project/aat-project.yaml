name: garage
description: Happy paths through a car workshop's API
graph: graph.yaml
templates: templates/
plans: plans/
environment: env.yaml
defaultEnvironment: local
