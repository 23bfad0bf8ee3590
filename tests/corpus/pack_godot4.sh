#!/bin/bash
# The real Godot 4 runs a .pck of ours, and loads from it what it would have imported itself.
. tests/support/suite.sh
. tests/support/packs.sh

# run_pck PCK ARGUMENT...
run_pck() {
    expect 0 env -C "${1%/*}" timeout 60 "$GODOT4" --headless --main-pack "${1##*/}" --quit-after 2 "${@:2}"
    is "$(cat "$ERR")" ""
}

test_a_fresh_clone_runs_and_each_import_equals_the_editors() {
    game garden
    "$ROOT/tests/support/import_settings.py" game
    echo '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8.4 5.6"><path d="M0 0H8.4V5.6H0z"/></svg>' >game/art/wall.svg
    mkdir game/classes
    printf '%s\n' '@tool @icon("../art/gate.svg")' '## extends Node' 'extends "res://quest.gd"; class_name Errand' >game/classes/a.gd
    printf '%s\n' '@abstract class_name Chore extends Errand' 'class Inner extends Node:' '  pass' >game/classes/b.gd
    printf '%s\n' 'class_name Plain' '@abstract class Inner:' '  pass' >game/classes/c.gd
    expect 0 scenetool pack game --all -o run/game.pck
    run_pck run/game.pck
    has "$OUT" "Bienvenue: rose (21.0, 14.0), wind 0.38 s, rewards 15"

    expect 0 "$GODOT4" --headless --path game --import
    same game/.godot/global_script_class_cache.cfg <(scenetool cat run/game.pck .godot/global_script_class_cache.cfg)
    expect 0 "$ROOT/tests/corpus/compare_imports.py" game run/game.pck
    [ "$(grep -c ^equal "$OUT")" -ge 54 ] || fail "$(cat "$OUT")"
    is "$(awk '$1 != "equal" && !($1 == "near" && $2 ~ /lossy/ && $3 < 12)' "$OUT")" ""

    expect 0 scenetool pack game --all -o run/cached.pck --format json
    is "$(json .imports)" 0
    run_pck run/cached.pck
    sed -i 's|size_limit=0|size_limit=7|' game/art/rose.png.import
    expect 0 scenetool pack game --all -o run/cached.pck --format json
    is "$(json .imports)" 1
    run_pck run/cached.pck
    has "$OUT" "rose (7.0, 4.0)"
}

test_textures_that_are_stored_as_png_load() {
    game garden
    printf '[rendering]\n\ntextures/lossless_compression/force_png=true\n' >>game/project.godot
    expect 0 scenetool pack game -o run/game.pck
    run_pck run/game.pck
    has "$OUT" "rose (21.0, 14.0)"
}

test_a_binary_scene_or_resource_equals_its_text() {
    game values
    enlarge game/*.tscn game/*.tres
    expect 0 scenetool pack game -o run/game.pck
    run_pck run/game.pck
    has "$OUT" "rung 7"
    has "$OUT" 'Heir knows Café, [3, 4] and { "tea": 2 }'
    expect 0 "$GODOT4" --headless --path game --import
    expect 0 "$ROOT/tests/corpus/compare_imports.py" game run/game.pck
    is "$(xargs <"$OUT")" "equal base.tscn equal heir.tscn equal part.tscn equal values.tres"
}

test_the_editor_imports_a_model_in_a_copy() {
    game garden
    jq -n --arg png "$(base64 -w0 game/art/rose.png)" '{asset: {version: "2.0"}, scene: 0, scenes: [{nodes: [0]}],
        nodes: [{name: "Pot", mesh: 0}], meshes: [{primitives: [{attributes: {POSITION: 0}, material: 0}]}],
        accessors: [{bufferView: 0, componentType: 5126, count: 3, type: "VEC3", min: [0, 0, 0], max: [0, 0, 0]}],
        bufferViews: [{buffer: 0, byteLength: 36}], buffers: [{uri: "pot.bin", byteLength: 36}],
        materials: [{pbrMetallicRoughness: {baseColorTexture: {index: 0}}}], textures: [{source: 0}],
        images: [{name: "clay", uri: ("data:image/png;base64," + $png)}]}' >game/pot.gltf
    head -c 36 /dev/zero >game/pot.bin
    cat >>game/main.gd <<'GD'
	var pot = preload("res://pot.gltf").instantiate()
	print("clay ", pot.get_node("Pot").mesh.surface_get_material(0).albedo_texture.get_size())
	pot.free()
GD
    cp -r game before && mkdir temporary
    TMPDIR=$PWD/temporary expect 0 scenetool pack game --godot "$GODOT4" -o run/game.pck
    same before game
    is "$(ls -A temporary)" ""
    run_pck run/game.pck
    has "$OUT" "clay (21.0, 14.0)"
    lacks <(paths run/game.pck) pot.bin
}

test_a_preset_and_a_patch_run_as_they_should() {
    game garden
    expect 0 scenetool pack game --preset Demo -o run/demo.pck
    run_pck run/demo.pck
    has "$OUT" "rewards 5"
    has "$OUT" "This is the demo."

    cat >game/start.gd <<'GD'
extends SceneTree

func _init():
	for file in OS.get_cmdline_user_args():
		ProjectSettings.load_resource_pack(file)
	root.add_child(load("res://main.tscn").instantiate())
GD
    expect 0 scenetool pack game --all -o run/base.pck
    rm game/quests/water.tres
    sed -i 's|size_limit=0|size_limit=7|' game/art/rose.png.import
    echo 'class_name Bonus extends Quest' >game/bonus.gd
    printf '\tprint("bonus ", Bonus.new().reward)\n' >>game/main.gd
    expect 0 scenetool pack game --all -o run/whole.pck
    expect 0 scenetool pack game --all -o run/patch.pck --against run/base.pck
    run_pck run/whole.pck --script start.gd
    has "$OUT" "rose (7.0, 4.0), wind 0.38 s, rewards 10"
    cp "$OUT" whole
    run_pck run/base.pck --script start.gd -- patch.pck
    same whole "$OUT"

    expect 0 scenetool pack game --split -o run/split.pck
    run_pck run/split.pck
    same whole "$OUT"

    sed -i /main_scene/d game/project.godot
    expect 0 scenetool pack game --root project.godot --root start.gd --root main.tscn --split -o run/split.pck
    run_pck run/split.pck --script start.gd -- split-main.pck
    same whole "$OUT"
}

run_suite
