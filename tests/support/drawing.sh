# shellcheck shell=bash
# What the suites that draw share. Every check of positions is made with both back ends.
. tests/support/suite.sh
export PATH=$BUILD/tests/tools:$PATH

# image FILE WIDTH RRGGBBAA...: writes a TGA of these pixels, in rows from the top.
image() {
    local file=$1 width=$2 hex
    shift 2
    printf -v hex '000002000000000000000000%02x00%02x002028' "$width" $(($# / width))
    for pixel; do hex+=${pixel:4:2}${pixel:2:2}${pixel:0:2}${pixel:6:2}; done
    for ((i = 0; i < ${#hex}; i += 2)); do printf '%b' "\\x${hex:i:2}"; done >"$file"
}

# draw SCENE OPTION...: leaves shot.png, ids.png and legend.json, on which both back ends must agree.
draw() {
    # Looking for leaks takes longer than drawing, so it is done once.
    ASAN_OPTIONS+=:detect_leaks=0 expect 0 scenetool render "$@" --backend egl -o egl.png --legend egl.json
    expect 0 scenetool render "$@" --backend osmesa -o shot.png --pick-map ids.png --legend legend.json
    same egl.json legend.json
}

# look SCENE OPTION...: the same with one back end, for what does not depend on it.
look() {
    expect 0 scenetool render "$@" -o shot.png --pick-map ids.png --legend legend.json
}

# names NAME...: these are all the entities that show, in the legend's order.
names() {
    is "$(jq -r '.entities[].name' legend.json)" "$(printf '%s\n' "$@")"
}

# boxes 'NAME X,Y,W,H'...: these are all the entities that show, in the legend's order.
boxes() {
    is "$(jq -r '.entities[] | "\(.name) \(.bounds | map(tostring) | join(","))"' legend.json)" "$(printf '%s\n' "$@")"
}

# color X Y '#rrggbb'
color() {
    is "$(pixel shot.png "$1" "$2")" "$3"
}

# owner X Y NAME: by the pick map and its legend.
owner() {
    is "$(jq -r --arg color "$(pixel ids.png "$1" "$2")" '.entities[] | select(.color == $color) | .name' legend.json)" "$3"
}

# hue X Y red|green|blue: for what is lit, whose brightness is no promise.
hue() {
    local -A patterns=([red]='#[6-9a-f]?0000' [green]='#00[6-9a-f]?00' [blue]='#0000[6-9a-f]?')
    # shellcheck disable=SC2053
    [[ $(pixel shot.png "$1" "$2") == ${patterns[$3]} ]] || is "$(pixel shot.png "$1" "$2")" "$3"
}

RED=ff0000ff GREEN=00ff00ff BLUE=0000ffff WHITE=ffffffff
export RED GREEN BLUE WHITE
