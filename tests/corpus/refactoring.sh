#!/bin/bash
# Seeded random renames, reparents, moves and replaces all over real projects. check must find nothing new, Godot 4
# must see the same scenes and report nothing new, and undoing them all must restore every byte.
# shellcheck disable=SC2119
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
    [ $# -lt 3 ] || lacks <(echo "$before") '"nodes": 0'
    [ $# -lt 3 ] || is "$("${judge[@]}" "${copies[@]}")" "$before"
    undo_to "$1"
}

test_refactoring_breaks_nothing_in_a_godot_4_game_with_scripts() {
    mkdir orchard && (cd orchard && godot_orchard)
    refactor "$PWD/orchard" 'tres' godot_4_report
}

# Turned, scaled and mirrored nodes get random parents in a copy of their scene.
test_godot_4_finds_reparented_nodes_where_they_were() {
    local i size lines=()
    RANDOM=${SEED:-1}
    for i in $(seq 8); do lines+=("$(node "A$i" .)" "$(node "B$i" . Node3D)"); done
    scene main.tscn "$(node Main '' Node)" "${lines[@]}" && godot_project
    for i in $(seq 8); do
        size=$((RANDOM % 2 + 1))
        expect 0 scenetool set main.tscn --name "A$i" "Node2D.position=$i,$((RANDOM % 9))" "Node2D.rotation=$((RANDOM % 7))" \
            "Node2D.scale=$size,$((i % 3 ? size : -size))"
        expect 0 scenetool set main.tscn --name "B$i" "Node3D.position=$i,2,$((RANDOM % 9))" \
            "Node3D.rotation_degrees=$((RANDOM % 90)),$((RANDOM % 360)),$((RANDOM % 360))" "Node3D.scale=$size,1,$i"
    done
    cp main.tscn moved.tscn
    for i in A B A B A B A B A B A B A B A B; do
        attempt reparent 'own parent|descendants' set moved.tscn --name "$i$((RANDOM % 8 + 1))" "parent=$i$((RANDOM % 8 + 1))"
    done
    write compare.gd 'extends SceneTree' 'func _process(_delta):' \
        '	var scenes = [load("res://main.tscn").instantiate(), load("res://moved.tscn").instantiate()]' \
        '	scenes.map(root.add_child)' '	for node in scenes[0].get_children():' \
        '		var moved = scenes[1].find_child(node.name)' \
        '		var probe = Vector2(1, 2) if node is Node2D else Vector3(1, 2, 3)' \
        '		var error = (node.global_transform * probe).distance_to(moved.global_transform * probe)' \
        '		print("kept " if error < 0.001 else "lost ", moved.get_parent() != scenes[1])' '	return true'
    expect 0 timeout 120 "$GODOT4" --headless --path . --script compare.gd
    is "$(grep -c ^kept "$OUT")" 16
    has "$OUT" "kept true"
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
