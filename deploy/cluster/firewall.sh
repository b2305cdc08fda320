#!/bin/sh
# Closes Ray's ports (see start-node.sh) to all but the cluster's nodes. Whoever can call Ray can run code.
# Ray opens 10001 only where its `client` extra is installed.
set -eu
: "${CLUSTER_NODES:?}"

nft --file - <<END
table inet meeting_monitor
delete table inet meeting_monitor
table inet meeting_monitor {
  chain input {
    type filter hook input priority filter
    tcp dport { 6379-6999, 10001 } ip saddr { 127.0.0.1, $CLUSTER_NODES } accept
    tcp dport { 6379-6999, 10001 } drop
  }
}
END
