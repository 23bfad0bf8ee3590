#!/bin/bash
# The review page in headless Chromium.
. tests/support/suite.sh

# One file, in which the camera follows the squirrel and the water is hidden.
review_a_walk() {
    cp -r "$TESTDATA/godot/acorn" walk
    sed -e '/name="Camera"/,/zoom/s/(160, 90)/(200, 90)/' -e 's/(70, 136)/(110, 136)/' \
        -e '/name="Water"/a visible = false' -e 's/name="Acorns" type="Node2D".*/&\nposition = Vector2(0, -20)/' \
        walk/level.tscn >walk/later.tscn
    expect 1 scenetool diff walk/level.tscn walk/later.tscn --html walk.html
}

# background COLOR
background() {
    printf '%s\n' '[gd_resource type="Environment" format=3]' '[resource]' 'background_mode = 1' \
        "background_color = Color($1, 1)" >air.tres
}

# A level in which no entity differs, and yet the picture does.
review_a_background() {
    printf '%s\n' '[gd_scene format=3]' '[ext_resource type="Environment" path="res://air.tres" id="air"]' \
        '[node name="Room" type="Node3D"]' '[node name="Box" type="CSGBox3D" parent="."]' \
        '[node name="Air" type="WorldEnvironment" parent="."]' 'environment = ExtResource("air")' >room.tscn
    background '0, 0, 1'
    git add air.tres room.tscn
    git commit -qm Room
    background '1, 0, 0'
    expect 1 scenetool diff HEAD --html room.html
}

test_every_change_can_be_found_with_the_mouse_fingers_and_keys() {
    python3 "$ROOT/tests/support/meadow.py"
    expect 1 scenetool diff HEAD~ HEAD --html page.html
    review_a_background
    review_a_walk
    PYTHONPATH=$ROOT/tests/support timeout 120 python3 -B "$ROOT/tests/corpus/review_page.py" page.html walk.html room.html
}

run_suite
