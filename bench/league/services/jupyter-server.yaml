title: Jupyter Server 2.21
stack: Python, Tornado
conda: [jupyter_server=2.21, python=3.12]
setup: mkdir files
start: >-
  jupyter server --ip 127.0.0.1 --port 8888 --IdentityProvider.token=league-token
  --ServerApp.root_dir=files --ServerApp.terminals_enabled=False
url: http://127.0.0.1:8888
spec: http://127.0.0.1:8888/api/spec.yaml
headers: {Authorization: token league-token}
watch: [/api/contents, /api/config/notebook]
volatile: [created, last_modified]
# These start processes.
exclude: ["* /api/kernels", "* /api/kernels/*", "* /api/sessions*", "* /api/terminals*"]
crash_site: >-
  /jupyter_server/.*?(?P<file>\w+\.py)", line (?P<line>\d+).*\n(?: {6}(?!.*/jupyter_server/).*\n)* {4}\w
