#!/usr/bin/env bash
# install.sh makes this the `thieves-server` command, which then needs no --data.
set -euo pipefail
server=/opt/thieves/bin/thieves-server data=/var/lib/thieves
((EUID == 0)) || { echo "Run this as root: sudo thieves-server $*" >&2; exit 1; }
[[ $# == 2 && $1 == restore && $2 != --* ]] || THIEVES_DATA=$data exec "$server" "$@"

# A backup loads only into an empty store. It is loaded beside the club's, so a bad one changes nothing.
restored=$(mktemp -d $data-restoring-XXXX) aside=$data-before-restore-$(date +%F-%H%M%S)
trap 'rm -rf "$restored"' EXIT
"$server" restore "$2" --data "$restored"
# A stop between the two moves would leave the server with no data.
trap '' HUP INT TERM
systemctl stop thieves
[[ ! -d $data/backups ]] || cp -al $data/backups "$restored"
chown -R thieves: "$restored"
mv -T $data "$aside"
mv -T "$restored" $data
systemctl start thieves
echo "The server is running. The data that it had is in $aside."
