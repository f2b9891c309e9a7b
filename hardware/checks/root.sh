# shellcheck shell=bash
# Shared by the checks: Debian roots, built once and kept. They need root and mmdebstrap.

REPO=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
ROOTS=${COMPANION_ROOTS:-/var/tmp/companion-roots}

# make_root NAME SUITE [MMDEBSTRAP OPTION]...
make_root() {
    local root=$ROOTS/$1 suite=$2
    shift 2
    [ -e "$root/.built" ] && return
    mkdir -p "$ROOTS"
    rm -rf --one-file-system "$root"
    mmdebstrap --quiet --keyring=/usr/share/keyrings/debian-archive-keyring.gpg \
        --dpkgopt=force-unsafe-io "$@" "$suite" "$root"
    touch "$root/.built"
}

# inside ROOT COMMAND...: the mounts are private, and end with the command.
inside() {
    # shellcheck disable=SC2016
    env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin HOME=/root LANG=C.UTF-8 \
        unshare --mount sh -ec 'mkdir -p "$1/proc"; mount -t proc proc "$1/proc"; exec chroot "$@"' sh "$@"
}

# copy_source FOLDER: the tracked files, as they stand.
copy_source() {
    rm -rf "$1"
    mkdir -p "$1"
    git -C "$REPO" ls-files -z | tar -C "$REPO" --null --files-from=- --ignore-failed-read -c | tar -C "$1" -x
}

# share_certificates ROOT: so that pip in there trusts whatever this computer does.
share_certificates() {
    cp /etc/ssl/certs/ca-certificates.crt "$1/host-certificates.crt"
    cp /etc/hosts /etc/resolv.conf "$1/etc/"
    printf '[global]\ncert = /host-certificates.crt\n' >"$1/etc/pip.conf"
}
