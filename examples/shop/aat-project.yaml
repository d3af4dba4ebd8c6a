name: shop
description: An outdoor shop with carts, orders, payments and shipping, served by aat-sandbox
graph: graph.yaml
templates: templates/
domain: domain.yaml
workflows: workflows/
layers: layers/
plans: plans/
archives: _output/runs
environment: env.yaml
defaultEnvironment: us
