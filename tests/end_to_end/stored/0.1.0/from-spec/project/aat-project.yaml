name: Shop sandbox
description: The flows that aat fuzz found
graph: graph.yaml
templates: templates/
plans: plans/
environment: env.yaml
