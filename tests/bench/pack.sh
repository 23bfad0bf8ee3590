#!/bin/bash
# Packs against squashfs and tar, at the default level. LEVEL and MIB change the level and the project's size.
. tests/support/bench.sh
level=${LEVEL:-9}

# size_ratio NAME FOLDER [OPTION...]: squashfs gets just the files that the pack has, and does not pad its end.
size_ratio() {
    scenetool pack -q "$2" --all --level "$level" --no-cache -o size.pack "${@:3}"
    rm -rf files && scenetool unpack -q size.pack -o files
    mksquashfs files size.sqsh -comp zstd -Xcompression-level "$level" -noappend -nopad -no-xattrs -quiet -no-progress
    awk -v name="$1" -v ours="$(stat -c %s size.pack)" -v theirs="$(stat -c %s size.sqsh)" 'BEGIN {
        printf "pack of %s: %d KiB; mksquashfs: %d KiB; ratio %.3f (target 1.10: %s)\n", name, ours / 1024,
            theirs / 1024, ours / theirs, ours / theirs <= 1.10 ? "met" : "MISSED" }'
}

for project in "${CORPUS:-.}"/projects/{unity/*,godot/{Kenney,endless}*,hazel/TheCherno+Hazel}; do
    [ ! -d "$project" ] || size_ratio "${project##*/}" "$project" --exclude DemoScene.unity
done
mkdir small game
(cd small && pack_content 64)
size_ratio "64 MiB" small
(cd game && pack_content "${MIB:-1024}")

pack() { scenetool pack game --all --level "$level" --cache cache -o game.pack; }
cold() { mv cache "spent.$RANDOM" && rm -f game.pack && pack; }
rebuild() { echo "# changed" >>game/Assets/7.hazel && pack; }
archive() { tar -cf - game | zstd -qf -T0 "-$level" -o game.tar.zst; }
export -f pack cold rebuild archive
export level
mkdir cache
versus 3 "cold pack of ${MIB:-1024} MiB" "tar | zstd -T0" 1.5 bash -c cold -- bash -c archive
pack >/dev/null
versus 3 "rebuild after one change" "cold pack" 0.2 bash -c rebuild -- bash -c cold

read -r small small_find large large_find < <(pack_open)
ratio "1,000 opens of a million assets" "$large" "of a thousand" "$small" 2
echo "with one look-up each: $((large_find / 1000)) ms and $((small_find / 1000)) ms"
