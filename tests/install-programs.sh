#!/bin/sh
# Installs the programs that the tests start, if this machine lacks them.
set -eu
PATH=$PATH:/usr/sbin

has() { command -v "$1" >/dev/null; }
has_postgres() { ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || has initdb; }

missing=
has redis-server || missing="$missing redis"
has_postgres || missing="$missing postgresql"
has nginx || missing="$missing nginx"

if [ -z "${CHROMIUM:-}" ] && ! has chromium; then
  # Ubuntu's package only installs a snap, so anywhere but on Debian the browser is Playwright's own.
  if grep -qsx 'ID=debian' /etc/os-release; then
    missing="$missing chromium"
  else
    .venv/bin/playwright install chromium
  fi
fi

[ -n "$missing" ] || exit 0
echo "Installing for the tests:$missing"
if has apt-get; then
  [ "$(id -u)" = 0 ] || sudo=sudo
  ${sudo:-} apt-get update -qq
  # shellcheck disable=SC2086
  ${sudo:-} env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing
elif has brew; then
  # shellcheck disable=SC2086
  brew install $missing
else
  echo "Found neither apt-get nor brew. Install them, and run make test again." >&2
  exit 1
fi
