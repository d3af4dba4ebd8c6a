name: speed
graph: graph.yaml
templates: templates
environment: env.yaml
plans: plans
defaultEnvironment: local
