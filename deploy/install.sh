#!/usr/bin/env bash
# Sets up a club's server on Debian or Ubuntu, or upgrades it. See docs/host/club-server.md.
set -euo pipefail
export PATH=/usr/sbin:/usr/bin:/sbin:/bin LC_ALL=C DEBIAN_FRONTEND=noninteractive
umask 022
project=$(realpath "$(dirname "$0")/..")
data=/var/lib/thieves
unit=/etc/systemd/system/thieves.service
trial=/run/systemd/system/thieves-trial.service
caddyfile=/etc/caddy/Caddyfile
own_key=/etc/caddy/thieves.pem
# The star lets Caddy start before the file is there.
import='import /etc/caddy/thieves*.caddy'

fail() { printf '%s\n' "$@" >&2; exit 1; }
as_thieves() { runuser -u thieves -- "$@"; }
# put FILE: writes standard input there whole or not at all.
put() { cat >"$1.new" && sync "$1.new" && mv "$1.new" "$1"; }
filled() { sed "s|@DOMAIN@|$domain|; s|@RELEASE@|$release|" "$project/deploy/$1"; }
# A server that was set up by hand has its options in these lines.
new_unit() { filled thieves.service && { grep -s ^Environment $unit || true; }; }
set_up_by_hand() { [[ -e $unit ]] && ! grep -q '^# install.sh' $unit; }
caddyfile_is_nobodys() {
    [[ ! -e $caddyfile ]] ||
        dpkg-query -Wf '${Conffiles}' caddy 2>&1 | grep -q " $(md5sum <$caddyfile | cut -c-32)"
}

read_arguments() {
    [[ $# == 1 || ($# == 2 && $2 == --no-dns-check) ]] || fail "Usage: $0 DOMAIN [--no-dns-check]"
    local label='[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?'
    domain=${1,,} no_dns_check=${2:-}
    domain=${domain#http://} domain=${domain#https://} domain=${domain%/} domain=${domain%.}
    [[ $domain =~ ^($label\.)+$label$ && ${#domain} -le 253 && ${domain##*.} == [a-z]* ]] ||
        fail "'$1' is not a host name. Give one like club.example.org, in ASCII, with no port or path."
}

# Each check prints what to change, or nothing.
check_python() {
    local version
    # If there is none, apt brings it.
    version=$(python3 -V 2>/dev/null) || return 0
    dpkg --compare-versions "${version#Python }" ge 3.11 ||
        echo "This system has $version, and Thieves needs 3.11. Use Debian 12, Ubuntu 24.04 or later."
}

check_ports() {
    local ours port ports=(80 443 4041) users
    ours=$(systemctl show --value -p MainPID caddy thieves | xargs | tr ' ' '|')
    [[ ! -e $own_key ]] && ! set_up_by_hand || ports+=(4040)
    for port in "${ports[@]}"; do
        users=$(ss -Hltnp "sport = :$port" | grep -vE "pid=($ours),") || continue
        echo "Port $port is in use by $(head -1 <<<"$users" | cut -d'"' -f2). Stop that, or move it to another port."
    done
}

check_domain() {
    local here there stray
    here=$(ip -o address show scope global | awk '{ sub("/.*", "", $4); print $4 }')
    there=$({ getent ahostsv4 "$domain"; getent hosts "$domain"; } | awk '{ print $1 }' | sort -u) || true
    # An authority may try any of the addresses, so each must lead here.
    stray=$(grep -vxF "$here" <<<"${there:-no address}" | xargs) || return 0
    echo "$domain leads to $stray, and this machine is $(xargs <<<"$here"). Point its A and AAAA records here."
    echo "  If they do lead here, as through a provider's NAT, add --no-dns-check after the domain."
}

check_caddy() {
    if [[ $(systemctl show --value -p ExecStart caddy) == ?* ]]; then
        systemctl show -p ExecStart caddy | grep -qF "config $caddyfile" ||
            echo "Caddy's service has someone else's configuration. Make it read $caddyfile."
    fi
    caddyfile_is_nobodys || grep -qxF "$import" $caddyfile ||
        echo "$caddyfile is someone else's. Move it away or, to keep its sites, add this line to it: $import"
}

check_earlier_server() {
    local settings odd
    set_up_by_hand || return 0
    settings=$(systemctl cat thieves | grep -v '^#')
    grep -qE "(DATA=|--data[ =])$data/?( |\"|$)" <<<"$settings" ||
        echo "$unit does not keep its data in $data. Move the data there, and say so in that file."
    odd=$(grep -oE -- ' --[a-z-]+|THIEVES_(REDIS|CERT|PLAIN|PINNED|PORT)' <<<"$settings" |
        grep -vxE ' --(private|host|public-url|data)' | xargs) &&
        echo "$unit has $odd, which cannot be taken over. See docs/host/club-server.md."
    grep -sl ^ExecStart= $unit.d/*.conf | sed "s|$| sets ExecStart. Move that line into $unit.|" || true
}

check() {
    local problems
    ((EUID == 0)) || fail "Run this as root: sudo $0 $domain"
    [[ -d /run/systemd/system && $(type -P apt-get) && $(type -P ss) ]] ||
        fail "This needs Debian or Ubuntu, with systemd running and iproute2 installed."
    problems=$(check_python; check_ports; [[ $no_dns_check ]] || check_domain; check_caddy; check_earlier_server)
    [[ -z $problems ]] || fail "$problems" "Nothing was changed."
}

build() {
    echo "Installing packages."
    # An interrupted run may have left some half set up. If dpkg is only busy, apt waits for it.
    dpkg --force-confold --configure -a || true
    apt-get -qq update
    apt-get -qq -o DPkg::Lock::Timeout=600 -o DPkg::Options::=--force-confold install --no-upgrade \
        --no-install-recommends ca-certificates caddy curl python3-venv >/dev/null
    id thieves &>/dev/null || useradd --system --home-dir $data --shell /usr/sbin/nologin thieves
    echo "Installing Thieves."
    python3 -m venv "$release"
    "$release/bin/pip" install -q --disable-pip-version-check -c "$project/constraints.txt" "$project"
    sync -f "$release"
}

back_up_and_copy() {
    local backup server
    backup=$data/backups/before-install-$(date +%F-%H%M%S).backup
    chown -R thieves: $data
    as_thieves mkdir -pm 700 $data/backups
    install -d -o thieves -g thieves -m 700 $data-trial
    # An upgrade of the system's Python breaks the installed version, so the new one may have to do this.
    for server in {/opt/thieves,"$release"}/bin/thieves-server; do
        [[ -x $server ]] && as_thieves "$server" backup "$backup" --data $data &&
            as_thieves "$server" restore "$backup" --data $data-trial >/dev/null && return
    done
    fail "The data could not be backed up, so the server was left as it was."
}

# The new version first runs on a copy of the data, where no player can reach it. So if it fails, even
# after changing the store's format, there is nothing to undo, and the old one has served all along.
try_out() {
    echo "Trying the new version."
    {
        new_unit | sed 's/Directory=thieves$/&-trial/; s/^Restart=.*/PrivateNetwork=yes/'
        # It must also be healthy a little later.
        echo 'ExecStartPost=sh -c "sleep 5 && curl -fsm 5 --noproxy 127.0.0.1 http://127.0.0.1:4041/healthz"'
    } >$trial
    [[ ! -d $unit.d ]] || cp -r $unit.d $trial.d
    systemctl daemon-reload
    systemctl -q start thieves-trial 2>/dev/null || did_not_come_up thieves-trial "The server was left as it was."
}

did_not_come_up() {
    journalctl -u "$1" -o cat --since "$began" -n 30 --no-pager >&2
    fail "The new version did not come up. $2"
}

end_trial() {
    systemctl stop thieves-trial 2>/dev/null || true
    systemctl reset-failed thieves-trial 2>/dev/null || true
    rm -rf $trial $trial.d $data-trial
}

use_unit() { put $unit <<<"$1" && systemctl daemon-reload && systemctl -q enable thieves; }

# Caddy lets nobody through to a server that has not yet been healthy, so going back loses no move.
go_back() {
    local backup
    trap '' HUP INT TERM
    systemctl stop thieves
    use_unit "$1"
    # A server makes this backup just before it changes the store's format.
    backup=$(find $data -name '*-before-upgrade.backup' -newer $trial -print -quit)
    [[ -z $backup ]] || bash "$project/deploy/thieves-server.sh" restore "$backup"
    systemctl start thieves
}

switch_over() {
    local old_unit
    old_unit=$(cat $unit 2>/dev/null) || true
    if set_up_by_hand; then
        "$release/bin/thieves-server" key $own_key --data $data-trial
        chown caddy: $own_key
    fi
    use_unit "$(new_unit)"
    if ! systemctl restart thieves; then
        [[ -z $old_unit ]] || go_back "$old_unit"
        did_not_come_up thieves "${old_unit:+The old one is running again.}"
    fi
    [[ -L /opt/thieves/bin ]] || rm -rf /opt/thieves/{bin,include,lib,lib64,pyvenv.cfg,share}
    ln -sfn "$release/bin" /opt/thieves/bin
    install -m 755 "$project/deploy/thieves-server.sh" /usr/local/bin/thieves-server
    find /opt/thieves -maxdepth 1 -name 'release-*' ! -path "$release" -exec rm -rf {} +
    find $data -name 'before-install-*.backup' -mtime +60 -delete
}

publish() {
    local site
    site=$(filled thieves.caddy)
    [[ -e $own_key ]] || site=${site%%# Invites from before*}
    put /etc/caddy/thieves.caddy <<<"$site"
    ! caddyfile_is_nobodys || put $caddyfile <<<"$import"
    systemctl -q enable caddy
    systemctl reload-or-restart caddy
    echo "Waiting for the certificate."
    curl -fs -o /dev/null -m 5 --retry 60 --retry-delay 2 --retry-all-errors --noproxy "$domain" \
        --resolve "$domain:443:127.0.0.1" "https://$domain/healthz" ||
        fail "The server runs, but has no certificate yet. Open ports 80 and 443 in every firewall, and run" \
            "this again. \`journalctl -u caddy\` gives the reason."
}

show_link() {
    local link
    echo "The club is at https://$domain."
    [[ ! -e $own_key ]] || echo "Terminals' earlier invites work for as long as port 4040 stays open."
    # Anything but a terminal may be a log, and the link lets its holder run the club.
    [[ -t 1 ]] || { echo "\`thieves-server invites\` shows the organiser's link."; return; }
    link=$(/usr/local/bin/thieves-server invites | sed -n 's/^organiser link: *//p')
    "$release/bin/python" -I -X utf8 -c 'import segno; segno.make_qr(input()).terminal(compact=True)' <<<"$link"
    printf '%s\n' "Open the organiser's link, and keep it to yourself:" "$link"
}

read_arguments "$@"
check
exec 9>/run/thieves-install.lock
flock -n 9 || fail "This script is already running."
cd /
began=$(date '+%F %T') release=/opt/thieves/release-$(date +%F-%H%M%S)-$$
trap 'end_trial; grep -qs "$release/" $unit || rm -rf "$release"' EXIT
end_trial
build
[[ ! -e $data/thieves.sqlite ]] || back_up_and_copy
try_out
switch_over
publish
show_link
