#!/bin/sh
# Installs those of the named programs that this machine lacks. It says so first, and at a terminal it asks.
set -eu
PATH=$PATH:/usr/sbin

has() { command -v "$1" >/dev/null; }
is_debian() { grep -qsx 'ID=debian' /etc/os-release; }

is_installed() {
  case $1 in
    chromium) [ -n "${CHROMIUM:-}" ] || has chromium || has_playwrights_chromium ;;
    firefox) [ -n "${FIREFOX:-}" ] || has firefox-esr || has firefox ;;
    libreoffice) has soffice && { ! has dpkg-query || has_packages "$(debian_packages "$1")"; } ;;
    postgresql) ls /usr/lib/postgresql/*/bin/initdb /opt/homebrew/opt/postgresql*/bin/initdb 2>/dev/null | grep -q . || has initdb ;;
    redis) has redis-server ;;
    *) has "$1" ;;
  esac
}

has_playwrights_chromium() {
  .venv/bin/python -c '
import os, sys
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    sys.exit(not os.path.exists(playwright.chromium.executable_path))'
}

has_packages() {
  for package in $1; do
    [ "$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || return 1
  done
}

debian_packages() {
  case $1 in
    firefox) if is_debian; then echo firefox-esr; else echo firefox; fi ;;
    libreoffice) echo libreoffice-writer libreoffice-math python3-uno ;;
    redis) echo redis-server ;;
    *) echo "$1" ;;
  esac
}

packages= download=
for program in "$@"; do
  if is_installed "$program"; then
    continue
  elif [ "$program" = chromium ] && ! is_debian; then
    # Ubuntu's package only installs a snap, so anywhere but on Debian the browser is Playwright's own.
    download=".venv/bin/playwright install chromium"
  elif has apt-get; then
    packages="$packages $(debian_packages "$program")"
  else
    packages="$packages $program"
  fi
done
[ -n "$packages$download" ] || exit 0

[ "$(id -u)" = 0 ] && sudo= || sudo="sudo "
if [ -z "$packages" ]; then
  install=
elif has apt-get; then
  install="${sudo}apt-get update -qq && ${sudo}env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends$packages"
elif has brew; then
  install="brew install$packages"
else
  echo "These tests need:$packages. Found neither apt-get nor brew. Install them, and try again." >&2
  exit 1
fi

echo "These tests need programs that this machine lacks. To install them, this will run:"
for command in "$install" "$download"; do
  [ -z "$command" ] || echo "  $command"
done
if [ -t 0 ] && [ "${CI:-}" != true ]; then
  printf 'Go ahead? [y/N] '
  read -r answer || answer=
  case $answer in
    [yY]*) ;;
    *) echo "Nothing was installed. make test-quick needs none of them." >&2 && exit 1 ;;
  esac
fi
sh -c "$install"
sh -c "$download"
