#!/bin/sh
# Starts Mosquitto with the passwords that the environment gives.
set -eu
: "${MQTT_MONITOR_PASSWORD:?}" "${MQTT_CLIENT_PASSWORD:?}"

add_user() { printf '%s\n%s\n' "$2" "$2" | mosquitto_passwd /tmp/mosquitto/passwords "$1" >/dev/null; }

# Mosquitto wants both files to be its own, and unreadable to others.
umask 077
mkdir -p /tmp/mosquitto
cat /mosquitto/config/acl >/tmp/mosquitto/acl
: >/tmp/mosquitto/passwords
add_user monitor "$MQTT_MONITOR_PASSWORD"
add_user client "$MQTT_CLIENT_PASSWORD"

exec mosquitto -c /mosquitto/config/mosquitto.conf
