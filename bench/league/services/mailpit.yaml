title: Mailpit 1.30
stack: Go, gorilla/mux
held_out: true
conda: [mailpit=1.30]
start: >-
  mailpit --listen 127.0.0.1:8025 --smtp 127.0.0.1:1025 --database mail.db --disable-version-check
url: http://127.0.0.1:8025
spec: http://127.0.0.1:8025/api/v1/swagger.json
watch: [/api/v1/messages, /api/v1/tags]
# These call out.
exclude: ["* */release", "* */link-check", "* */sa-check"]
