title: Aim 3.27
stack: Python, FastAPI
held_out: true
conda: [aim=3.27]
setup: aim init
start: aim up --host 127.0.0.1 --port 43800
url: http://127.0.0.1:43800/api
spec: http://127.0.0.1:43800/api/openapi.json
watch: [/experiments/, /tags/, /dashboards/, /apps/, /reports/]
# These evaluate their query as Python.
exclude: ["* /runs/search/*"]
