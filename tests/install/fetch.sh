#!/usr/bin/env bash
# Fetches all that the installer's test needs into .tools/install, from this machine's own mirrors.
set -euo pipefail
cd "$(dirname "$0")/../.."
tools=$PWD/.tools/install

for program in mmdebstrap systemd-nspawn dpkg-scanpackages ip; do
    command -v $program >/dev/null && ((EUID == 0)) && continue
    echo "This needs root on Debian, and: apt install mmdebstrap systemd-container dpkg-dev iproute2" >&2
    exit 1
done
suite=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
# shellcheck disable=SC2016 # The field's name is for apt to expand.
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' "Codename: $suite" | sed -n 1p)
: "${mirror:?apt knows no Debian mirror: run apt-get update}"

rm -rf "$tools"
mkdir -p "$tools"/{debs/partial,wheels,earlier}
# What the script installs is only downloaded, so that the root stays as bare as a rented machine can be.
download="APT_CONFIG=\$MMDEBSTRAP_APT_CONFIG apt-get -qq -o APT::Sandbox::User=root"
mmdebstrap --quiet --variant=minbase --include=systemd,systemd-sysv,dbus,iproute2 \
    --aptopt="$(apt-config dump Acquire::Check-Valid-Until Acquire::Check-Date Acquire::http Acquire::https)" \
    --customize-hook="$download -o Dir::Cache::archives='$tools/debs' --download-only install \
        ca-certificates caddy curl python3-venv" \
    --customize-hook="cd '$tools' && $download download pebble" \
    "$suite" "$tools/root" "$mirror"
dpkg-deb --extract "$tools"/pebble_*.deb "$tools/pebble"
(cd "$tools/debs" && dpkg-scanpackages . >Packages)

git archive 3a1ff4f | tar -x -C "$tools/earlier"
python=$(dpkg-deb --field "$tools"/debs/python3_*.deb Version | cut -d. -f1,2)
# pip reads requirements as for this Python, and only one as old as Debian 12's needs async-timeout.
for source in . "$tools/earlier"; do
    .venv/bin/pip download -qq --disable-pip-version-check --dest "$tools/wheels" --only-binary :all: \
        --python-version "$python" -c "$source/constraints.txt" "$source" hatchling async-timeout
done
touch "$tools/fetched"
