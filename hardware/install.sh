#!/bin/bash
# Make a Raspberry Pi into a Companion box. Run it again to upgrade or repair; scores are kept.
set -euo pipefail
umask 022

SOURCE=$(cd "$(dirname "$0")/.." && pwd)
PROGRAM=/opt/companion
DATA=/var/lib/companion
BOOT_CONFIG=/boot/firmware/config.txt
UNIT=/etc/systemd/system/companion.service
POLKIT_RULE=/etc/polkit-1/rules.d/50-companion.rules
MODULES=/etc/modules-load.d/companion.conf
COMMAND=/usr/local/bin/companion
HOTSPOT=/etc/NetworkManager/system-connections/companion-hotspot.nmconnection
DEBIAN_PACKAGES=(python3-venv python3-numpy python3-pil polkitd i2c-tools)
PI_PACKAGES=(python3-picamera2 python3-lgpio)

usage() {
    cat <<'TEXT'
Usage: sudo hardware/install.sh [OPTION]...

  --hotspot       also make the Pi a Wi-Fi network of its own, from the next restart
  --country CODE  the Wi-Fi country, such as IN or GB, if it was not set when flashing
  --no-hotspot    go back to the home network
  --uninstall     remove Companion, and keep the scores
  --purge         remove Companion and the scores
TEXT
}

say() { printf '==> %s\n' "$*"; }
fail() {
    printf 'install.sh: %s\n' "$*" >&2
    exit 2
}
systemd_is_running() { [ -d /run/systemd/system ]; }

check_computer() {
    [ -f "$BOOT_CONFIG" ] || fail "this is not Raspberry Pi OS: there is no $BOOT_CONFIG"
    [ "$(getconf LONG_BIT)" = 64 ] || fail "this system is 32-bit: flash the 64-bit Raspberry Pi OS"
    grep -Eq '^VERSION_CODENAME=(bookworm|trixie)$' /etc/os-release ||
        fail "this needs Raspberry Pi OS Bookworm or Trixie"
}

install_packages() {
    say "Installing system packages"
    local packages=("${DEBIAN_PACKAGES[@]}") package
    apt-get -qq update
    for package in "${PI_PACKAGES[@]}"; do
        if apt-cache show "$package" 2>/dev/null | grep '^Version:' >/dev/null; then
            packages+=("$package")
        else
            say "Warning: apt has no $package, which comes from Raspberry Pi's own archive"
        fi
    done
    [ "$hotspot" != yes ] || packages+=(network-manager dnsmasq-base iw)
    DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 \
        install --no-install-recommends "${packages[@]}" >/dev/null
}

# Each release is built and tried beside the last, so that a failed upgrade leaves the box working.
install_program() {
    say "Installing Companion"
    local package old
    mkdir -p "$PROGRAM"
    release=$(mktemp -d "$PROGRAM/release-XXXXXX")
    trap 'rm -rf "$release"; echo "install.sh: stopped; what was installed before is unchanged" >&2' EXIT
    chmod 755 "$release"
    /usr/bin/python3 -m venv --system-site-packages "$release"
    # picamera2 is built against the system's numpy, and fails to import with any other.
    /usr/bin/python3 -c 'import numpy; print(f"numpy=={numpy.__version__}")' >"$release/constraints.txt"
    "$release/bin/pip" install --quiet --prefer-binary --constraint "$release/constraints.txt" "$SOURCE"
    # Importing lgpio leaves a pipe in the working directory.
    (
        cd "$release"
        bin/python -c 'import cv2, gpiozero, luma.oled.device, companion.devices.choose'
        bin/companion --version
        for package in "${PI_PACKAGES[@]}"; do
            if dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed'; then
                bin/python -c "import ${package#python3-}"
            fi
        done
    )
    sync -f "$release"
    if systemd_is_running && [ -f "$UNIT" ]; then systemctl stop companion; fi
    ln -sfn "$release" "$PROGRAM/next"
    trap - EXIT
    mv -T "$PROGRAM/next" "$PROGRAM/current"
    for old in "$PROGRAM"/release-*; do
        [ "$old" = "$release" ] || rm -rf "$old"
    done
    install -D -m 755 "$SOURCE/hardware/companion.sh" "$COMMAND"
}

install_user() {
    local group
    for group in companion video gpio i2c; do groupadd --force --system "$group"; done
    id companion >/dev/null 2>&1 ||
        useradd --system --gid companion --home-dir "$DATA" --shell /usr/sbin/nologin companion
    usermod --append --groups video,gpio,i2c companion
    install -d -m 700 "$DATA"
    [ -e "$DATA/settings.toml" ] || install -m 644 "$SOURCE/hardware/settings.toml" "$DATA/settings.toml"
    chown -R --no-dereference companion:companion "$DATA"
}

# write_boot_config [LINE]...: these become Companion's own block. The Pi cannot start from half a file.
write_boot_config() {
    local draft=$BOOT_CONFIG.companion
    awk '/^# Companion begins/ { ours = 1 } !ours; /^# Companion ends/ { ours = 0 }' "$BOOT_CONFIG" >"$draft"
    [ $# = 0 ] || printf '%s\n' '# Companion begins' "$@" '# Companion ends' >>"$draft"
    if cmp -s "$draft" "$BOOT_CONFIG"; then
        rm "$draft"
    else
        sync "$draft"
        mv "$draft" "$BOOT_CONFIG"
        restart_needed=yes
    fi
}

switch_on_i2c() {
    write_boot_config '[all]' 'dtparam=i2c_arm=on,i2c_baudrate=400000'
    echo i2c-dev | install -D -m 644 /dev/stdin "$MODULES"
}

install_service() {
    install -D -m 644 "$SOURCE/systemd/companion.service" "$UNIT"
    install -D -m 644 "$SOURCE/systemd/50-companion.rules" "$POLKIT_RULE"
    systemctl --quiet enable companion
    if systemd_is_running; then
        systemctl daemon-reload
        systemctl restart companion || fail "the service did not start: see journalctl -u companion"
    fi
}

# It begins at the next restart, since starting it now would cut off an installer run over Wi-Fi.
add_hotspot() {
    local password
    if [ ! -f "$HOTSPOT" ]; then
        password=$(/usr/bin/python3 -c \
            'import secrets; print("".join(secrets.choice("abcdefghjkmnpqrstuvwxyz23456789") for _ in range(12)))')
        sed "s/^psk=$/psk=$password/" "$SOURCE/hardware/hotspot.nmconnection" |
            install -D -m 600 /dev/stdin "$HOTSPOT"
        restart_needed=yes
    fi
    if [ -n "$country" ]; then
        raspi-config nonint do_wifi_country "$country"
    elif ! iw reg get 2>/dev/null | grep -E '^country [A-Z]{2}' >/dev/null; then
        say "Warning: the Wi-Fi stays off until it has a country: run this again with --country CODE"
    fi
    say "Hotspot: join the Wi-Fi network Companion with the password $(sed -n 's/^psk=//p' "$HOTSPOT")"
}

# The display shows the password, and the service may not read NetworkManager's own file.
share_hotspot() {
    [ ! -f "$HOTSPOT" ] ||
        grep -E '^(ssid|psk)=' "$HOTSPOT" | install -m 600 -o companion -g companion /dev/stdin "$DATA/hotspot"
}

remove_hotspot() {
    [ ! -f "$HOTSPOT" ] || restart_needed=yes
    rm -f "$HOTSPOT" "$DATA/hotspot"
}

uninstall() {
    if [ -f "$UNIT" ]; then
        if systemd_is_running; then systemctl stop companion; fi
        systemctl --quiet disable companion
    fi
    rm -rf "$PROGRAM" "$UNIT" "$POLKIT_RULE" "$MODULES" "$COMMAND"
    if systemd_is_running; then systemctl daemon-reload; fi
    [ ! -f "$BOOT_CONFIG" ] || write_boot_config
    remove_hotspot
    if [ "$action" = purge ]; then
        rm -rf "$DATA"
        if id companion >/dev/null 2>&1; then userdel companion; fi
        say "Companion and its scores are removed"
    else
        say "Companion is removed. The scores are kept in $DATA"
    fi
}

action=install hotspot=keep country='' restart_needed=no
while [ $# -gt 0 ]; do
    case $1 in
    --hotspot) hotspot=yes ;;
    --no-hotspot) hotspot=no ;;
    --country)
        [[ ${2:-} =~ ^[A-Za-z]{2}$ ]] || fail "--country needs two letters, such as IN or GB"
        country=${2^^}
        shift
        ;;
    --uninstall) [ "$action" = purge ] || action=uninstall ;;
    --purge) action=purge ;;
    -h | --help) usage && exit ;;
    *) fail "there is no option $1: try --help" ;;
    esac
    shift
done
[ -z "$country" ] || [ "$hotspot" = yes ] || fail "--country goes with --hotspot"
[ "$(id -u)" = 0 ] || fail "run this with sudo"

if [ "$action" != install ]; then
    uninstall
elif [ "$hotspot" = no ]; then
    remove_hotspot # and nothing else, since a box that is a hotspot cannot download
    say "The hotspot is removed"
else
    check_computer
    install_packages
    install_user
    install_program
    switch_on_i2c
    [ "$hotspot" != yes ] || add_hotspot
    share_hotspot
    install_service
    say "Companion is installed. To check the wiring: companion doctor"
fi
sync -f "$(dirname "$UNIT")"
[ "$restart_needed" = no ] || say "Restart to finish: sudo reboot"
