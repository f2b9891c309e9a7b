#!/bin/bash
# Installed as /usr/local/bin/companion, so that commands typed on the box use the box's own data.
set -eu

program=/opt/companion/current/bin/companion
case ${1:-} in
history | doctor | teach | run) ;;
*) exec "$program" "$@" ;;
esac
[ "$(id -u)" = 0 ] || exec sudo "$0" "$@"

# The camera and the pins can have only one owner.
if [ "$1" != history ] && systemctl --quiet is-active companion 2>/dev/null; then
    systemctl stop companion
    trap 'systemctl --no-block start companion' EXIT
fi

# As the service's user, so that what it writes stays usable, but able to read the files that are named.
COMPANION_DATA=/var/lib/companion HOME=/var/lib/companion \
    setpriv --reuid=companion --regid=companion --init-groups \
    --inh-caps=+dac_read_search --ambient-caps=+dac_read_search "$program" "$@"
