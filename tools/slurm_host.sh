#!/bin/sh
# Usage: slurm_host.sh ROOT FOLDER COMMAND...
#
# Runs COMMAND with the programs under ROOT, on a private host called `head` that has only loopback.
# It starts in a copy of tools/, and sees FOLDER as /run/shared. Its processes and other files end with it.
set -eu
if [ $$ != 1 ]; then
    exec unshare --net --uts --ipc --pid --fork --kill-child --mount-proc "$0" "$@"
fi
root=${1%/}
shared=$2
shift 2

hostname head
ip link set lo up
# Slurm resolves no name unless the host has an address besides 127.0.0.1.
ip address add 127.0.0.2/8 dev lo

mount -t tmpfs -o mode=755 scratch "$root/run"
mkdir "$root/run/shared"
mount --bind "$shared" "$root/run/shared"
cp -R "$(dirname "$0")" "$root/run/tools"
echo '127.0.0.1 localhost head' >"$root/run/hosts"
touch -a "$root/etc/hosts"
mount --bind "$root/run/hosts" "$root/etc/hosts"
if [ -n "$root" ]; then
    for folder in dev proc sys; do
        mount --rbind "/$folder" "$root/$folder"
    done
fi

# This shell stays the first process, to collect the orphans of the daemons.
chroot "$root/" env -i -C /run/tools PATH=/usr/local/bin:/usr/sbin:/usr/bin \
    TMPDIR=/run SLURM_CONF=/nonexistent "$@" &
wait $!
