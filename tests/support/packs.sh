# shellcheck shell=bash
# What the suites about packs share. Source it after suite.sh.

unset XDG_CACHE_HOME

# game NAME: a copy of a fixture, in ./game.
game() {
    cp -r "$TESTDATA/pack/$1" game
}

# paths PACK...: the assets' paths, on one line.
paths() {
    scenetool ls --format json "$@" | jq -r '[.assets[].path] | join(" ")'
}

# id_of PATH PACK...
id_of() {
    scenetool ls --format json "${@:2}" | jq -r --arg path "$1" '.assets[] | select(.path == $path) | .id'
}

# enlarge FILE...: adds a comment to each scene or resource, so that a .pck has it in binary.
enlarge() {
    for file; do printf ';%65536s\n' "" >>"$file"; done
}

# flip FILE OFFSET: inverts the lowest bit of one byte.
flip() {
    local byte
    byte=$(od -An -tu1 -j "$2" -N1 "$1")
    printf '%b' "\\0$(printf %o $((byte ^ 1)))" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

lfs_pointer() {
    printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%064d\nsize 12\n' 7
}

# le SIZE NUMBER, text TEXT: escapes for printf %b.
le() {
    for ((i = 0; i < $1; i++)); do printf '\\x%02x' $((i < 8 ? $2 >> 8 * i & 255 : 0)); done
}

text() {
    printf '%s%s\\x00' "$(le 4 $((${#1} + 1)))" "$1"
}

# binary_resource UID [PATH]: the same for a binary resource with no objects that needs the file at PATH.
binary_resource() {
    printf %s "RSRC$(le 20 0)$(text Resource)$(le 8 0)$(le 4 2)$(le 8 "$1")$(le 48 0)$(le 4 $(($# - 1)))"
    (($# == 1)) || printf %s "$(text Resource)$(text "$2")$(le 8 -1)"
    printf RSRC
}
