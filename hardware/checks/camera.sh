#!/bin/bash
# The camera driver against real picamera2, on libcamera's virtual camera.
# Usage: sudo hardware/checks/camera.sh
set -euo pipefail
# shellcheck source=hardware/checks/root.sh
. "$(dirname "$0")/root.sh"

# shellcheck disable=SC2016
make_root camera trixie --variant=apt --include=python3-numpy,python3-pil,python3-pip \
    --customize-hook='echo "deb http://deb.debian.org/debian trixie-backports main" >>"$1/etc/apt/sources.list"' \
    --customize-hook='chroot "$1" apt-get -qq update' \
    --customize-hook='chroot "$1" apt-get -qq install --no-install-recommends -t trixie-backports \
        python3-libcamera libcamera-ipa >/dev/null'
root=$ROOTS/camera
copy_source "$root/src"
share_certificates "$root"

fetch() {
    local target=$1
    shift
    [ -d "$root$target" ] ||
        inside "$root" pip install --quiet --root-user-action=ignore --no-deps --target "$target" "$@"
}

fetch /opt/libraries 'opencv-python-headless<4.12' videodev2
for version in 0.3.31 0.3.38; do # Bookworm's, and the newest
    fetch "/opt/$version" "picamera2==$version"
    echo "picamera2 $version"
    inside "$root" env LIBCAMERA_LOG_LEVELS='*:FATAL' PYTHONPATH="/src:/opt/libraries:/opt/$version" \
        timeout 120 python3 /src/hardware/checks/virtual_camera.py
done
