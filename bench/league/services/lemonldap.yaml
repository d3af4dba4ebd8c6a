title: LemonLDAP::NG 2.16
stack: Perl, PSGI
held_out: true
debian: [liblemonldap-ng-manager-perl, lemonldap-ng-uwsgi-app, liblemonldap-ng-portal-perl, starman]
files:
  settings.ini: |
    [all]
    logLevel = warn
    [configuration]
    type = File
    dirName = $HOME/lemonldap-ng/conf
    [manager]
    staticPrefix = /static
    templateDir = $PREFIX/usr/share/lemonldap-ng/manager/htdocs/templates
    languages = en
env:
  LLNG_DEFAULTCONFFILE: $HOME/settings.ini
  PERL5LIB: $PREFIX/usr/share/perl5:$LD_LIBRARY_PATH/perl5/5.36
setup: |
  cp -r "$PREFIX/var/lib/lemonldap-ng" .
  sed -i "s|/var/lib/lemonldap-ng|$HOME/lemonldap-ng|g" lemonldap-ng/conf/lmConf-1.json
  zcat "$PREFIX/usr/share/doc/liblemonldap-ng-manager-perl/manager-api/openapi-spec.yaml.gz" >spec.yaml
start: starman --listen 127.0.0.1:5000 --workers 4 "$PREFIX/usr/share/lemonldap-ng/manager/api/api.psgi"
url: http://127.0.0.1:5000
spec: spec.yaml
watch:
  - /api/v1/providers/oidc/rp/findByConfKey?pattern=*
  - /api/v1/providers/saml/sp/findByConfKey?pattern=*
  - /api/v1/providers/cas/app/findByConfKey?pattern=*
  - /api/v1/menu/cat/findByConfKey?pattern=*
