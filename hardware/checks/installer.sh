#!/bin/bash
# Run the installer in a Debian chroot: twice, then a failed upgrade, then uninstall.
# There is no Raspberry Pi archive, running systemd or radio there, so those steps go untried.
# Usage: sudo hardware/checks/installer.sh [bookworm|trixie]
set -euo pipefail
# shellcheck source=hardware/checks/root.sh
. "$(dirname "$0")/root.sh"

suite=${1:-bookworm}
make_root "installer-$suite" "$suite" --variant=apt --include=systemd,udev,ca-certificates
root=$ROOTS/installing-$suite
rm -rf --one-file-system "$root"
cp -a "$ROOTS/installer-$suite" "$root"
copy_source "$root/src"
share_certificates "$root"
mkdir -p "$root/boot/firmware"
printf '[pi5]\ndtoverlay=nospi10\n' | tee "$root/config.before" >"$root/boot/firmware/config.txt"
printf '#!/bin/sh\nexit 101\n' | install -m 755 /dev/stdin "$root/usr/sbin/policy-rc.d"

# shellcheck disable=SC2016
inside "$root" bash -euo pipefail -c '
trap "echo FAILED: \$BASH_COMMAND >&2" ERR
hotspot=/etc/NetworkManager/system-connections/companion-hotspot.nmconnection
state() { cat /boot/firmware/config.txt $hotspot /var/lib/companion/settings.toml; id companion; }

/src/hardware/install.sh --hotspot
install -d -m 700 /home/anu
printf "game: kazhuta\nplayers: Anu, Biju, Chitra\np2 score 3\n" >/home/anu/night.game
(cd /home/anu && companion history import night.game)
echo "mains_hz = 60" >>/var/lib/companion/settings.toml
state >/state.first

/src/hardware/install.sh --hotspot
state | cmp - /state.first
[ "$(find /opt/companion -maxdepth 1 -name "release-*" | wc -l)" = 1 ]
[ -z "$(find /var/lib/companion ! -user companion)" ]
[ "$(stat -c %a $hotspot)" = 600 ]
grep -Fx "$(grep ^psk= $hotspot)" /var/lib/companion/hotspot
nmcli --offline connection modify connection.autoconnect yes <$hotspot | grep "^mode=ap"
companion history --json | grep "\"p2\": 3"
systemctl is-enabled companion
systemd-analyze verify --recursive-errors=no /etc/systemd/system/companion.service
/opt/companion/current/bin/python -c "import numpy; assert numpy.__file__.startswith(\"/usr/lib/\")"

echo "raise SystemExit(1)" >/src/companion/__init__.py
if /src/hardware/install.sh; then exit 1; fi
companion history --json | grep Biju

/src/hardware/install.sh --uninstall
cmp /config.before /boot/firmware/config.txt
[ "$(find /opt /etc /usr/local -name "*companion*")" = "" ]
[ -s /var/lib/companion/companion.db ]
/src/hardware/install.sh --purge
[ ! -e /var/lib/companion ]
'
rm -rf --one-file-system "$root"
echo "The installer passed on $suite"
