#!/bin/busybox sh
# The init process of the machine that numa.sh boots.
/bin/busybox --install /bin
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs dev /dev
mount -t cgroup2 cgroup /sys/fs/cgroup
cd /tmp

# check WHAT FOUND EXPECTED
check() {
    if [ "$2" = "$3" ]; then echo "ok: $1: $2"; else echo "FAILED: $1: $2, not $3"; fi
}

# start LINE...: starts an engine, and waits until it has carried out the lines, of which the last is a search.
start() {
    rm -f in out && mkfifo in && touch out
    rookery <in >out &
    pid=$!
    exec 3>in
    printf '%s\n' "$@" >&3
    until [ "$(grep -c bestmove out)" = "$(printf '%s\n' "$@" | grep -c '^go')" ]; do sleep 1; done
}

finish() {
    exec 3>&-
    wait $pid
}

masks() {
    for task in $(grep -l '^search' /proc/$pid/task/*/comm); do
        awk '/Cpus_allowed_list/ { print $2 }' "${task%comm}status"
    done | sort | xargs
}

# Whether each node has at least 40% of the table's 32,768 pages, which are in the largest mapping.
spread() {
    sed -n 's/.* anon=\([0-9]*\) /\1 /p' /proc/$pid/numa_maps | sort -n | tail -n 1 | tr ' ' '\n' |
        awk -F = '/^N[01]=/ { nodes += $2 >= 13107 } END { print nodes " nodes" }'
}

# The megabytes of the process's own memory on node 0 and on node 1.
memory() {
    grep anon= /proc/$pid/numa_maps | tr ' ' '\n' |
        awk -F = '/^N[01]=/ { pages[$1] += $2 } END { print int(pages["N0"] / 256), int(pages["N1"] / 256) }'
}

hash="setoption name Hash value 128" threads="setoption name Threads value 4" go="go depth 3"
for order in "$hash,$threads,$go" "$threads,$hash,$go" "$hash,$go,$threads,$go"; do
    IFS=, && set -- $order && unset IFS
    start "$@"
    check "$order" "$(masks), $(spread)" "0-1 0-1 2-3 2-3, 2 nodes"
    echo "ok: megabytes on each node: $(memory)"
    finish
done
start "setoption name Threads value 2" "$go"
check "threads that fit in a node" "$(masks)" "0-3 0-3"
finish
start "$threads" "setoption name NumaPolicy value none" "$go"
check "NumaPolicy none" "$(masks)" "0-3 0-3 0-3 0-3"
finish

# A sibling group takes 150 of the parent's 400 MB, so 280 do not fit, and 64 do.
cd /sys/fs/cgroup
mkdir -p jobs/ours jobs/sibling
echo +memory >cgroup.subtree_control
echo +memory >jobs/cgroup.subtree_control
echo 400M >jobs/memory.max
cd /tmp
sh -c 'echo $$ >/sys/fs/cgroup/jobs/sibling/cgroup.procs; dd if=/dev/zero of=/dev/ballast bs=1M count=150 2>/dev/null'
echo $$ >/sys/fs/cgroup/jobs/ours/cgroup.procs
start "setoption name Hash value 280" "setoption name Hash value 64" "$go"
check "Hash under a parent cgroup's limit" "$(grep -c ERROR out) $(grep -c '280 MB are needed' out)" "1 1"
finish

echo "ok: finished"
poweroff -f
