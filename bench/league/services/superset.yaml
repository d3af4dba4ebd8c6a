title: Superset 4.1
stack: Python, Flask-AppBuilder
held_out: true
conda: [superset=4.1, flask-limiter=3.8, setuptools<80, marshmallow=3]
files:
  superset_config.py: |
    SECRET_KEY = "league-secret-of-at-least-thirty-two-bytes"
    WTF_CSRF_ENABLED = TALISMAN_ENABLED = RATELIMIT_ENABLED = False
    JWT_ACCESS_TOKEN_EXPIRES = 3600
env: {SUPERSET_CONFIG_PATH: $HOME/superset_config.py, SUPERSET_HOME: $HOME, FLASK_APP: superset}
setup: |
  superset db upgrade
  superset fab create-admin --username demo --password Demo-pass-1 --firstname Demo --lastname User \
    --email demo@example.test
  superset init
start: superset run --host 127.0.0.1 --port 8088 --with-threads
login: |
  curl -sSf http://127.0.0.1:8088/api/v1/security/login \
    --json '{"username": "demo", "password": "Demo-pass-1", "provider": "db"}' | cut -d'"' -f4
url: http://127.0.0.1:8088
spec: http://127.0.0.1:8088/api/v1/_openapi
headers: {Authorization: Bearer $TOKEN}
watch: [/api/v1/chart/, /api/v1/dashboard/, /api/v1/database/, /api/v1/annotation_layer/,
        /api/v1/css_template/, /api/v1/saved_query/]
# These start a browser.
exclude: ["* *screenshot*", "* *thumbnail*"]
