title: Gitea 1.25
stack: Go, chi
conda: [gitea=1.25]
files:
  app.ini: |
    RUN_USER = $USER
    WORK_PATH = $HOME
    [server]
    HTTP_ADDR = 127.0.0.1
    HTTP_PORT = 3000
    DISABLE_SSH = true
    OFFLINE_MODE = true
    [database]
    DB_TYPE = sqlite3
    SQLITE_JOURNAL_MODE = WAL
    [security]
    INSTALL_LOCK = true
    DISABLE_WEBHOOKS = true
    [repository]
    DISABLE_MIGRATIONS = true
    [mirror]
    ENABLED = false
    [cron.update_checker]
    ENABLED = false
    [log]
    LEVEL = Error
setup: |
  gitea -c "$HOME/app.ini" migrate
  gitea -c "$HOME/app.ini" admin user create --username demo --password Demo-pass-1 \
    --email demo@example.test --must-change-password=false
start: gitea -c "$HOME/app.ini" web
login: gitea -c "$HOME/app.ini" admin user generate-access-token -u demo --scopes all --raw | tail -1
url: http://127.0.0.1:3000/api/v1
spec: http://127.0.0.1:3000/swagger.v1.json
headers: {Authorization: token $TOKEN}
watch: [/user, /user/settings, /user/emails, /user/repos, /user/orgs, /user/keys,
        /user/applications/oauth2, /user/actions/variables]
volatile: [last_login]
# These call out, or are for its administrator.
exclude: ["* *hooks*", "* *migrate*", "* *mirror*", "* *activitypub*", "* /admin*"]
crash_site: >-
  PANIC.*\n(?:(?:/.*\n)*?.*runtime/panic\.go.*\n)+(?:.*/go/src/.*\n|.*/pkg/mod/.*\n)*.*/work/.*/(?P<file>\w+\.go):(?P<line>\d+)
