#!/bin/bash
# The real Godot 4 plays the sample game, from its folder and from the package that the demo builds after its merge.
. tests/support/suite.sh

# plays GODOT_ARGUMENT...: the squirrel runs to the right as far as the river, and $OUT says how it went.
plays() {
    cat >play.gd <<'GD'
extends SceneTree

func _initialize():
	var level = load("res://level.tscn").instantiate()
	root.add_child(level)
	Input.action_press("ui_right")
	await create_timer(0.7).timeout
	print("score ", level.get_node("HUD/Score").text, ", on the ground ", level.get_node("Squirrel").is_on_floor())
	quit()
GD
    expect 0 timeout 60 "$GODOT4" --headless --fixed-fps 60 --quit-after 100 "$@" --script "$PWD/play.gd"
    is "$(cat "$ERR")" ""
}

test_the_squirrel_takes_an_acorn_and_falls_into_the_river() {
    cp -r "$TESTDATA/godot/acorn" game
    expect 0 timeout 120 "$GODOT4" --headless --path game --import
    plays --path game
    has "$OUT" "score 1, on the ground false"
}

test_after_the_demos_merge_it_stands_on_the_bridge() {
    expect 0 env -C "$ROOT" .make/demo "$PWD"
    plays --main-pack demo/acorn.pck
    has "$OUT" "score 1, on the ground true"
}

run_suite
