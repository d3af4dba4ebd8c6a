name: alertmanager
description: Silences and alerts on a Prometheus Alertmanager
graph: graph.yaml
templates: templates/
plans: plans/
environment: env.yaml
defaultEnvironment: local
