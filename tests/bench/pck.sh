#!/bin/bash
# A .pck against the editor's import and export. GAME names a Godot 4 project to use in place of a generated one.
. tests/support/bench.sh
support=$OLDPWD/tests/support

if [ -n "${GAME:-}" ]; then
    cp -r "$GAME/." game && rm -rf game/.godot game/.git
else
    cp -r "$support/../../testdata/pack/garden" game && "$support/large_game.py" game
fi
printf '%s\n' '[preset.0]' 'name="Bench"' 'platform="Linux"' runnable=false 'export_filter="all_resources"' \
    'include_filter=""' 'exclude_filter=""' '[preset.0.options]' 'binary_format/architecture="x86_64"' >game/export_presets.cfg
cp -r game editor

export HOME=$WORK XDG_CONFIG_HOME=$WORK XDG_DATA_HOME=$WORK XDG_CACHE_HOME=$WORK
editor() {
    "$GODOT4" --headless --path editor --import
    "$GODOT4" --headless --path editor --export-pack Bench "$PWD/editor.pck"
}
pack() { scenetool pack game --preset Bench --cache cache -o game.pck; }
cold() { rm -rf cache && pack; }
rebuild() { printf x >>"$texture" && pack; }
texture=$(find game -name '*.png' -printf '%s %p\n' | sort -n | awk '{ all[NR] = $0 } END { print all[int(NR / 2) + 1] }')
export texture=${texture#* } GODOT4
export -f editor pack cold rebuild

theirs=$(ANY_STATUS=1 measure 1 bash -c editor)
ratio "cold .pck" "$(measure 3 bash -c cold)" "the editor's import and export" "$theirs" 0.2
ratio "rebuild after one changed texture" "$(measure 3 bash -c rebuild)" "the same" "${theirs% *}" 0.03
row "its size" "$(stat -c %s game.pck)" "the editor's" "$(stat -c %s editor.pck)" 1.15 1024 KiB
