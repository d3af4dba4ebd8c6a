title: Airflow 3.1
stack: Python, FastAPI
held_out: true
conda: [apache-airflow-core=3.1, python=3.12, sqlalchemy=2.0]
env:
  AIRFLOW_HOME: $HOME
  AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_ALL_ADMINS: "true"
  AIRFLOW__API_AUTH__JWT_SECRET: league-secret
# Its API cannot create a workflow, so it has its own examples. With no scheduler, none is ever run.
setup: |
  airflow db migrate
  airflow dags reserialize
start: airflow api-server --host 127.0.0.1 --port 8080 --workers 1
login: curl -sSf http://127.0.0.1:8080/auth/token | cut -d'"' -f4
url: http://127.0.0.1:8080
spec: http://127.0.0.1:8080/openapi.json
headers: {Authorization: Bearer $TOKEN}
watch: [/api/v2/pools, /api/v2/variables, /api/v2/connections, /api/v2/dags]
