#!/bin/sh
# The tests use a real browser, broker, database, sound server and speech synthesiser.
set -eu
packages="caddy chromium espeak-ng fonts-dejavu-core fonts-inter iproute2 libasound2-plugins libportaudio2 mosquitto
openssl postgresql pulseaudio pulseaudio-utils systemd"
command -v npm >/dev/null || packages="$packages npm"

if ! command -v apt-get >/dev/null; then
  echo "The tests need these programs, under your system's names for them: $packages" >&2
  exit 0
fi

missing=""
for package in $packages; do
  dpkg-query --show --showformat '${Status}' "$package" 2>/dev/null | grep -q "ok installed" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

as_root=""
[ "$(id -u)" = 0 ] || as_root=sudo
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
