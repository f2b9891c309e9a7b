#!/bin/bash
# Check the unit with systemd's own parser. It needs no running systemd and no installed Companion.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unit=$scratch/companion.service

# The program is absent except on a box, and an absent program fails the check.
sed 's|^ExecStart=[^ ]*|ExecStart=/bin/true|' "$(dirname "$0")/companion.service" >"$unit"
systemd-analyze verify --recursive-errors=no "$unit"

sed -i 's/^WatchdogSec=/WatchdogSecs=/' "$unit"
if systemd-analyze verify --recursive-errors=no "$unit" 2>/dev/null; then
    echo "this systemd-analyze passes a misspelt key, so its verdict means nothing" >&2
    exit 1
fi
echo "companion.service is valid"
