#!/bin/sh
# Writes the .env that compose.yaml reads, with new random secrets.
set -eu

if [ $# -lt 1 ] || [ $# -gt 2 ]; then
  echo "Usage: $0 DOMAIN [EMAIL]" >&2
  echo "With an email address the certificate comes from a public authority; without, from the proxy's own." >&2
  exit 2
fi
case $1 in "" | *[!A-Za-z0-9.-]*)
  echo "$1 is not a host name. Give one such as monitor.example.org, with no scheme or port." >&2
  exit 2
esac
case ${2-internal} in internal | ?*@?*) ;; *)
  echo "$2 is not an email address." >&2
  exit 2
esac
file=$(dirname "$0")/.env
if [ -e "$file" ]; then
  echo "$file exists, and its secrets may be in use. Edit it, or remove it first." >&2
  exit 1
fi

secret() { od -An -N24 -tx1 /dev/urandom | tr -d ' \n'; }

umask 077
cat >"$file" <<END
DOMAIN=$(echo "$1" | tr '[:upper:]' '[:lower:]')
TLS=${2-internal}
MEETING_MONITOR_TOKEN=$(secret)
MQTT_MONITOR_PASSWORD=$(secret)
MQTT_CLIENT_PASSWORD=$(secret)
END
echo "Wrote $file. It holds the admin token and the broker's passwords."
