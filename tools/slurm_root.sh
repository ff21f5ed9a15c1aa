#!/bin/sh
# Usage: slurm_root.sh SUITE FOLDER
#
# Installs a Debian suite with its Slurm in FOLDER, unless it is there. Needs root and mmdebstrap.
set -eu
suite=$1
root=$2
[ ! -e "$root/ready" ] || exit 0

packages=slurmctld,slurmd,slurmdbd,slurm-client,slurm-wlm-basic-plugins,slurm-wlm-mysql-plugin
packages=$packages,munge,mariadb-server,python3
# shellcheck disable=SC2016 # The field is apt's, not the shell's.
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)

rm -rf --one-file-system "$root"
mkdir -p "$root"
# A mirror may be a snapshot, whose index has expired.
unshare --mount mmdebstrap --quiet --variant=apt --include="$packages" \
    --aptopt='Acquire::Check-Valid-Until "false"' "$suite" "$root" "deb $mirror $suite main"

# slurmdbd cannot start with the client library of MariaDB 11.8.9, so it gets this machine's.
cp --dereference /usr/lib/*/libmariadb.so.3 "$root/usr/local/lib"
chroot "$root" ldconfig
touch "$root/ready"
