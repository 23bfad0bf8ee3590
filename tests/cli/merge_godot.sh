#!/bin/bash
# merge and diff on Godot's files. See also merge_cases.sh.
. tests/support/suite.sh
. tests/support/merging.sh

level() {
    cat >base <<'END'
[gd_scene load_steps=4 format=3 uid="uid://level"]

[ext_resource type="Texture2D" uid="uid://door" path="res://door.png" id="1_aaaaa"]

[sub_resource type="CircleShape2D" id="CircleShape2D_aaaaa"]
radius = 1.0

[sub_resource type="Animation" id="Animation_aaaaa"]
tracks/0/type = "value"
tracks/0/path = NodePath("Door:frame")
tracks/0/interp = 1
tracks/1/type = "value"
tracks/1/path = NodePath("Door/Lock:visible")
tracks/1/interp = 1

[node name="Level" type="Node2D"]

[node name="Door" type="Sprite2D" parent="."]
position = Vector2(1, 1)
texture = ExtResource("1_aaaaa")

[node name="Lock" type="CollisionShape2D" parent="Door"]
shape = SubResource("CircleShape2D_aaaaa")

[node name="Player" type="AnimationPlayer" parent="."]
anims/open = SubResource("Animation_aaaaa")

[connection signal="ready" from="Door" to="." method="on_door"]
END
}

test_an_undeclared_resource_is_reported_with_its_node_and_property() {
    level
    sed 's/ExtResource("1_aaaaa")/ExtResource("27_x")/' base >a.tscn
    expect 1 scenetool check a.tscn
    has "$ERR" 'a.tscn:20:24: error: Level/Door: texture refers to 27_x'
}

test_new_resource_ids_are_no_change() {
    level
    sides 's/radius = 1.0/radius = 2.0/' 's/_aaaaa/_bbbbb/'
    expect 0 scenetool diff base theirs
    merges
    same ours out
}

test_a_dropped_uid_is_hidden_by_diff_and_kept_by_merge() {
    level
    sides 's/ uid="uid:..door"//' 's/Vector2(1, 1)/Vector2(2, 2)/'
    expect 0 scenetool diff base ours
    expect 1 scenetool diff base ours --all
    merges
    same theirs out
}

test_diff_shows_a_rename_and_not_the_paths_that_follow_it() {
    inputs godot/edits-follow-a-renamed-node
    expect 1 scenetool diff base ours
    is "$(tail -n +2 "$OUT")" $'  ~ Level/Gate\n      ~ renamed: Door -> Gate'
}

test_a_conflict_says_which_side_deleted_the_node() {
    inputs godot/deleting-a-renamed-node-conflicts
    expect 1 scenetool merge base ours theirs -o out
    has "$ERR" 'they deleted it'
}

test_an_edited_resource_is_kept_if_the_side_that_deleted_it_still_uses_it() {
    level
    sides 's/door.png/gate.png/' '/^.ext_resource/,+1d'
    expect 0 scenetool merge base ours theirs -o out
    same ours out
}

test_painted_cells_merge_among_long_runs_of_unchanged_ones() {
    cells() {
        printf '[gd_scene format=2]\n\n[node name="Map" type="TileMap"]\nformat = 1\ntile_data = PoolIntArray( %s )\n' \
            "$(seq 0 2 60 | sed "s/$/, 1, 0/; $1" | paste -sd, | sed 's/0,\([0-9]\)/0, \1/g')"
    }
    cells '' >base && cells '/^10,/s/$/\n11, 7, 0/; /^40,/d' >ours && cells '/^20,/s/1, 0/5, 0/; /^60,/d' >theirs
    merges
    same <(cells '/^10,/s/$/\n11, 7, 0/; /^40,/d; /^20,/s/1, 0/5, 0/; /^60,/d') out
}

test_tile_map_data_merges_by_cell_as_numbers_or_base64() {
    layer() { printf '[gd_scene format=%s]\n\n[node name="Map" type="TileMapLayer"]\ntile_map_data = PackedByteArray(%s)\n' "$@"; }
    cell() { printf '%b\0\0\0\1\0\0\0\0\0\0\0' "$1"; }
    bytes() { echo "\"$({ printf '\0\0' && for x; do cell "\\0$x"; done; } | base64 -w0)\""; }
    layer 3 '0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0' >base && layer 4 "$(bytes 1 2)" >ours && layer 4 "$(bytes 1 3)" >theirs
    merges
    same <(layer 4 "$(bytes 1 2 3)") out
}

test_a_section_of_settings_may_lose_all_its_keys() {
    printf 'config_version=5\n\n[input]\n\nfire=1\njump=2\n\n[layer_names]\n\nlayer_1="walls"\n' >base
    sides /^fire/d /^jump/d
    expect 0 scenetool merge base ours theirs --path project.godot -o out
    same <(grep -v '^fire\|^jump\|^$' base) <(grep . out)
}

run_suite
