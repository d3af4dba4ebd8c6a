title: Feast 0.59
stack: Python, FastAPI
held_out: true
conda: [feast=0.59, python=3.12, grpcio]
setup: |
  feast init shop
  feast --chdir shop/feature_repo apply
start: feast --chdir shop/feature_repo serve --host 127.0.0.1 --port 6566
url: http://127.0.0.1:6566
spec: http://127.0.0.1:6566/openapi.json
watch: [/health]
