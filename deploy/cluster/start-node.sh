#!/bin/sh
# Runs this machine's Ray node. It is the head if MEETING_MONITOR_RAY names this machine.
set -eu
: "${NODE_ADDRESS:?}" "${MEETING_MONITOR_RAY:?}" "${RAY_AUTH_TOKEN:?}"

if [ "$MEETING_MONITOR_RAY" = "$NODE_ADDRESS:6379" ]; then
  # --no-monitor leaves out the autoscaler, which would open a port for its metrics.
  set -- --head --port 6379 --include-dashboard false --no-monitor
else
  set -- --address "$MEETING_MONITOR_RAY"
fi

# Ray would pick ports at random. These are within the range that firewall.sh closes,
# whose rest, from 6700, is for the shards.
# The log monitor would keep polling the actors' logs, for gateways that do not ask for them.
# The gateway finds the node's sockets in --temp-dir, and each unit has a /tmp of its own.
exec /opt/meeting-monitor/bin/ray start --block "$@" \
  --node-ip-address "$NODE_ADDRESS" ${NODE_CPUS:+--num-cpus "$NODE_CPUS"} \
  --node-manager-port 6381 --object-manager-port 6382 --runtime-env-agent-port 6383 \
  --dashboard-agent-grpc-port 6384 --dashboard-agent-listen-port 6385 --metrics-export-port 6386 \
  --min-worker-port 6400 --max-worker-port 6699 \
  --temp-dir /var/cache/meeting-monitor/ray --disable-usage-stats --include-log-monitor false
