title: Prefect 3.6
stack: Python, FastAPI
conda: [prefect=3.6, python=3.11, greenlet, sqlalchemy=2.0]
env: {PREFECT_SERVER_ANALYTICS_ENABLED: "false", PREFECT_UI_ENABLED: "false"}
start: prefect server start --host 127.0.0.1 --port 4200
url: http://127.0.0.1:4200/api
spec: http://127.0.0.1:4200/api/openapi.json
watch:
  - {path: /flows/filter, body: {}}
  - {path: /flow_runs/filter, body: {}}
  - {path: /deployments/filter, body: {}}
  - {path: /work_pools/filter, body: {}}
  - {path: /variables/filter, body: {}}
  - {path: /block_types/filter, body: {}}
  - {path: /automations/filter, body: {}}
  - {path: /artifacts/filter, body: {}}
# An automation with no filter triggers itself, and locks the database for good.
exclude: ["POST /automations/", "PUT /automations/*"]
