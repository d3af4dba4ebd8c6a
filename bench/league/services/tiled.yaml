title: Tiled 0.1
stack: Python, FastAPI
held_out: true
conda: [tiled=0.1, python=3.12]
start: tiled serve catalog --temp --api-key leaguekey123 --host 127.0.0.1 --port 8000
url: http://127.0.0.1:8000
spec: http://127.0.0.1:8000/openapi.json
headers: {Authorization: Apikey leaguekey123}
watch: [/api/v1/search/]
