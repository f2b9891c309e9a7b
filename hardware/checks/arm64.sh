#!/bin/bash
# The installed package scans a picture on an emulated Pi 4 processor, with Bookworm's numpy and Pillow.
# It passes if it reads the same cards there as here. Run `make test` once first, for .venv.
# Emulation is very slow, so choose a small picture.
# Usage: sudo hardware/checks/arm64.sh PICTURE
set -euo pipefail
# shellcheck source=hardware/checks/root.sh
. "$(dirname "$0")/root.sh"

picture=${1:?name a picture of face-up cards}
make_root arm64 bookworm --variant=extract --arch=arm64 --include=python3,python3-numpy,python3-pil,libstdc++6
root=$ROOTS/arm64
cp "$(command -v qemu-aarch64-static)" "$root/qemu"
cp "$picture" "$root/picture"
mkdir -p "$root/sys/devices/system/cpu" # onnxruntime reads these
echo 0 | tee "$root"/sys/devices/system/cpu/{possible,present} >/dev/null

rm -rf "$root/opt/companion" "$root/wheel"
"$REPO/.venv/bin/pip" wheel --quiet --no-deps --wheel-dir "$root/wheel" "$REPO"
"$REPO/.venv/bin/pip" install --quiet --target "$root/opt/companion" --only-binary :all: --no-warn-conflicts \
    --python-version 3.11 --platform manylinux2014_aarch64 --platform manylinux_2_28_aarch64 \
    numpy==1.24.2 pillow==9.4.0 "$root"/wheel/*.whl
rm -rf "$root"/opt/companion/{numpy,PIL,Pillow}* # they resolve at Bookworm's versions; now use Debian's own builds

libraries=/usr/lib/aarch64-linux-gnu
emulated_python() {
    inside "$root" /qemu -cpu cortex-a72 -E PYTHONPATH=/opt/companion -E COMPANION_DATA=/tmp/companion \
        -E LD_LIBRARY_PATH=$libraries/blas:$libraries/lapack /usr/bin/python3 "$@"
}
cards() { grep -o '"card": "[^"]*"' | cut -d'"' -f4 | sort | xargs; }

emulated_python -c '
import platform, cv2, numpy, PIL, companion.devices.choose
assert numpy.__file__.startswith("/usr/lib/")
print(platform.machine(), "numpy", numpy.__version__, "Pillow", PIL.__version__, "OpenCV", cv2.__version__)'
there=$(emulated_python /opt/companion/bin/companion scan --json /picture | cards)
here=$("$REPO/.venv/bin/companion" scan --json "$picture" | cards)
printf 'arm64: %s\nhere:  %s\n' "$there" "$here"
[ "$there" = "$here" ]
