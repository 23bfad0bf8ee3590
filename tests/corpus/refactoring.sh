#!/bin/bash
# Seeded random renames, reparents, moves and replaces all over real projects. check must find nothing new, Godot 4
# must see the same scenes and report nothing new, and undoing them all must restore every byte.
. tests/support/suite.sh
. tests/support/references.sh
. tests/support/refactoring.sh

EDITS=${EDITS:-12}

# What the engine counts in all scenes, and its complaints without their names and numbers.
godot_4_report() {
    expect 0 timeout 120 "$GODOT4" --headless --path . --script "$ROOT/tests/corpus/count_links.gd" -- "$@"
    grep '^counted' "$OUT"
    { grep -E '^(SCRIPT )?(ERROR|WARNING)' "$ERR" || true; } | sed -E "s,\"[^\"]*\"|'[^']*'|(res|uid)://[^ ]*|[0-9]+,_,g" | sort -u
}

# refactor PROJECT EXTENSIONS [JUDGE...]: the judge must print the same before and after.
refactor() {
    local judge=("${@:3}") before
    cp -r "$1" game && chmod -R u+w game && cd game
    before=$("${judge[@]}")
    refactor_at_random "$EDITS" "$2"
    mapfile -t copies <"$HOME/copies"
    [ $# -lt 3 ] || is "$("${judge[@]}" "${copies[@]}")" "$before"
    undo_to "$1"
}

test_refactoring_breaks_nothing_in_a_godot_4_game_with_scripts() {
    mkdir orchard && (cd orchard && godot_orchard)
    refactor "$PWD/orchard" 'tres' godot_4_report
}

test_refactoring_breaks_nothing_in_godot_4() {
    refactor "$CORPUS/projects/godot/endlessm+moddable-platformer" 'tscn|tres' godot_4_report
}

test_refactoring_breaks_nothing_in_godot_3() {
    refactor "$CORPUS/projects/godot/godotengine+godot-demo-projects@3.2/2d/platformer" 'tscn|tres'
}

test_refactoring_breaks_nothing_in_unity() {
    refactor "$CORPUS/projects/unity/shapedbyrainstudios+save-load-system" 'prefab|anim|controller'
}

test_refactoring_breaks_nothing_in_hazel() {
    refactor "$CORPUS/projects/hazel/Th3T3chn0G1t+Taent" 'png|hmaterial'
}

run_suite
