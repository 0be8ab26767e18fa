#!/usr/bin/env bash
# Boots Linux in QEMU with two NUMA nodes, and checks there where the workers and the transposition table
# end up, and that the memory guard heeds a real cgroup. Emulation says nothing about speed.
# Usage: numa.sh ENGINE KERNEL. Needs Debian's qemu-system-x86, busybox-static and cpio, and a vmlinuz such as
# that of linux-image-cloud-amd64.
set -euo pipefail
root=$(mktemp -d)
trap 'rm -rf "$root" "$root.cpio"' EXIT
mkdir "$root"/{bin,dev,proc,sys,tmp}
cp "$1" "$root/bin/rookery"
cp "$(command -v busybox)" "$root/bin"
cp "$(dirname "$0")/numa-init.sh" "$root/init"
ldd "$1" | grep -o '/[^ ]*' | xargs cp --parents --target-directory "$root"
(cd "$root" && find . | cpio --quiet --create --format newc) >"$root.cpio"

said=$(timeout 1200 qemu-system-x86_64 -nographic -no-reboot -nic none -cpu max -smp 4,sockets=2 -m 1G \
    -object memory-backend-ram,id=m0,size=512M -numa node,memdev=m0,cpus=0-1 \
    -object memory-backend-ram,id=m1,size=512M -numa node,memdev=m1,cpus=2-3 \
    -kernel "$2" -initrd "$root.cpio" -append "console=ttyS0 quiet panic=-1 numa_balancing=disable" </dev/null)
grep -aoE '(ok|FAILED): .*' <<<"$said"
[[ $said == *"ok: finished"* && $said != *FAILED* ]]
