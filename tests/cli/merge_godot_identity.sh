#!/bin/bash
# Which node, resource or numbered property of a Godot file is which, and edits to what the other side removed.
. tests/support/suite.sh
. tests/support/merging.sh

# scene [RESOURCES]
scene() {
    printf '[gd_scene format=3]\n%b\n[node name="R" type="Node"]\n' "${1:+\n$1\n}"
}

# node PATH ATTRIBUTES [LINE...]
node() {
    printf '\n[node name="%s" parent="%s" %s]\n' "${1##*/}" "$(dirname "$1")" "$2"
    [ $# -lt 3 ] || printf '%s\n' "${@:3}"
}

bat() {
    node "$1" "type=\"Sprite2D\"${2:+ unique_id=$2}" "position = Vector2($3, 0)" "${@:4}"
}

test_an_edit_follows_a_unique_id_when_names_are_swapped() {
    { scene && bat A 1 10 && bat B 2 20; } >base
    { scene && bat B 1 10 && bat A 2 20; } >ours
    { scene && bat A 1 10 'frame = 3' && bat B 2 20; } >theirs
    merges
    same <(scene && bat B 1 10 'frame = 3' && bat A 2 20) out
}

test_a_deleted_node_whose_name_was_reused_comes_back_under_a_free_name() {
    { scene && bat A 1 10 && bat B 2 20; } >base
    { scene && bat A 2 20; } >ours
    { scene && bat A 1 10 'frame = 3' && bat B 2 20; } >theirs
    conflicts 'R/A: '
    same ours for-ours
    same <(scene && bat A2 1 10 'frame = 3' && bat A 2 20) for-theirs
    expect 1 scenetool diff base ours
    is "$(tail -n +2 "$OUT" | xargs)" '- R/A ~ R/A ~ renamed: B -> A'
    { scene && bat A 1 10 && bat B 2 20 'target = NodePath("../A")'; } >theirs
    conflicts 'R/A: '
    lacks out @
}

test_without_ids_a_reused_name_carries_no_edit() {
    { scene && bat A '' 10 && bat B '' 20; } >base
    { scene && bat A '' 20; } >ours
    { scene && bat A '' 10 'frame = 3' && bat B '' 20; } >theirs
    conflicts 'R/A: '
    same theirs for-theirs
}

test_a_new_node_of_the_same_sort_is_not_the_one_that_was_deleted() {
    coin() { bat "$1" '' "$2" 'scale = Vector2(2, 2)' 'z_index = 4' && node "$1/Glow" 'type="Light2D"' 'energy = 2' "${@:3}"; }
    { scene && coin One 10 && coin Two 20; } >base
    { scene && coin Two 20 && coin Three 30; } >ours
    { scene && coin One 10 'enabled = false' && coin Two 20; } >theirs
    conflicts 'R/One/Glow: '
    same ours for-ours
}

test_keeping_a_deleted_node_keeps_its_children_and_connections() {
    { scene && bat A 1 10 && bat A/B 2 20 && printf '\n[connection signal="ready" from="A/B" to="." method="go"]\n'; } >base
    scene >ours
    sed 's/(10, 0)/(11, 0)/' base >theirs
    conflicts 'R/A: '
    same theirs for-theirs
}

test_a_renamed_parent_keeps_its_children_however_many() {
    many() { scene && node "$1" 'type="Node2D"' && seq 2000 | sed "s|.*|\n[node name=\"N&\" type=\"Node\" parent=\"$1\"]|"; }
    many Old >base && many New >ours && { many Old && echo 'process_priority = 1'; } >theirs
    merges
    same <(many New && echo 'process_priority = 1') out
}

test_edits_follow_a_numbered_item_or_conflict() {
    layers() { scene && node Map 'type="TileMap"' && for layer; do echo "layer_$((i++))/name = \"${layer%:*}\""$'\n'"layer_$((i - 1))/z_index = ${layer#*:}"; done; }
    i=0 layers Floor:1 Roof:2 >base
    i=0 layers Sea:9 Floor:1 Roof:2 >ours
    i=0 layers Floor:5 Roof:2 >theirs
    merges
    same <(i=0 layers Sea:9 Floor:5 Roof:2) out
    i=0 layers Roof:2 >ours
    conflicts 'R/Map: layers'
    i=0 layers Sea:9 Roof:2 >ours
    conflicts 'R/Map: layer 0 (Sea)'
}

test_a_new_selected_index_conflicts_with_reordered_items() {
    menu() { scene && node Pick 'type="OptionButton"' "selected = $1" "popup/item_0/text = \"$2\"" "popup/item_1/text = \"$3\""; }
    menu 0 Easy Hard >base && menu 0 Hard Easy >ours && menu 1 Easy Hard >theirs
    conflicts 'R/Pick: popup/item_*'
}

test_a_file_of_the_same_name_is_the_same_only_if_the_project_shows_it_moved() {
    uses() { scene "[ext_resource type=\"Texture2D\" path=\"res://$1/a.png\" id=\"1\"]" && for name in "${@:2}"; do node "$name" 'type="Sprite2D"' 'texture = ExtResource("1")'; done; }
    uses day A >base && uses night A >ours && uses day A B >theirs
    expect 1 scenetool merge base ours theirs -o out
    mkdir day night && touch night/a.png && echo config_version=5 >project.godot
    expect 0 scenetool merge base ours theirs -o out
    same <(uses night A B) out
    touch day/a.png
    expect 0 scenetool merge base ours theirs -o out
    has out 'path="res://day/a.png" id="2"'
    is "$(tail -n 1 out)" 'texture = ExtResource("2")'
}

test_an_embedded_resource_that_was_replaced_takes_no_edit() {
    paint() { scene "[sub_resource type=\"StandardMaterial3D\" id=\"M_$1\"]\nmetallic = $2\nroughness = $3" && node Box 'type="CSGBox3D"' "material = SubResource(\"M_$1\")"; }
    paint old 0.5 0.5 >base && paint new 0.9 0.5 >ours && paint old 0.5 0.1 >theirs
    conflicts 'StandardMaterial3D M_old: '
    paint new 0.5 0.5 >ours
    merges
    same <(paint new 0.5 0.1) out
}

test_an_edit_inside_an_instance_conflicts_with_removing_editable_children() {
    level() { scene '[ext_resource type="PackedScene" path="res://hut.tscn" id="1"]' && node Hut 'instance=ExtResource("1")'; }
    editable=$'\n[editable path="Hut"]'
    { level && echo "$editable"; } >base
    level >ours
    { level && node Hut/Door 'index="0"' 'visible = false' && echo "$editable"; } >theirs
    expect 1 scenetool merge base ours theirs -o out
    has "$ERR" 'it is inside Hut, whose children are not editable'
    expect 0 scenetool merge base ours theirs -o out --favor theirs
    same theirs out
}

test_a_child_of_a_deleted_node_conflicts_in_an_inherited_scene_too() {
    printf '[gd_scene format=3]\n\n[ext_resource type="PackedScene" path="res://hut.tscn" id="1"]\n\n[node name="R" instance=ExtResource("1")]\n' >ours
    { cat ours && bat A 1 10; } >base
    { cat base && bat A/B 2 20; } >theirs
    expect 1 scenetool merge base ours theirs -o out
    has "$ERR" 'they refer to what we deleted'
}

test_one_animation_added_on_both_sides_follows_a_rename_once() {
    swing='[sub_resource type="Animation" id="A_a"]\ntracks/0/type = "value"\ntracks/0/path = NodePath("A:frame")'
    animated() { scene "$swing" && bat "$1" 1 10 && node Player 'type="AnimationPlayer"' 'anims/swing = SubResource("A_a")'; }
    { scene && bat A 1 10; } >base && animated B >ours && animated A >theirs
    merges
    same <(animated B | sed 's/A:frame/B:frame/') out
}

test_diff_tells_a_number_from_the_same_digits_in_quotes() {
    { scene && echo 'level = 1'; } >old && { scene && echo 'level = "1"'; } >new
    expect 1 scenetool diff old new
}

test_diff_shows_the_order_of_autoloads_and_a_place_among_inherited_siblings() {
    printf 'config_version=5\n\n[autoload]\n\n%s="*res://a.gd"\n%s="*res://a.gd"\n' A B >old.godot
    printf 'config_version=5\n\n[autoload]\n\n%s="*res://a.gd"\n%s="*res://a.gd"\n' B A >new.godot
    expect 1 scenetool diff old.godot new.godot
    has "$OUT" reordered
    tracks() { printf '[gd_resource type="Animation" format=3]\n\n[resource]\ntracks/0/path = NodePath("%s")\ntracks/1/path = NodePath("%s")\n' "$@"; }
    tracks A B >old && tracks B A >new
    expect 1 scenetool diff old new
    { scene && node A 'type="Node" index="0"'; } >old && { scene && node A 'type="Node" index="2"'; } >new
    expect 1 scenetool diff old new
    has "$OUT" 'place among its siblings: reordered'
}

test_an_edit_to_the_root_does_not_go_to_a_new_root() {
    { scene && bat A '' 10; } >base
    { scene | sed 's/"R" type="Node"/"Top" type="Control"/' && node R 'type="Node"' && bat R/A '' 10; } >ours
    { scene && echo 'process_mode = 3' && bat A '' 10; } >theirs
    conflicts 'Top: '
    same theirs for-theirs
    { scene && bat A '' 11; } >theirs
    merges
}

test_an_autoload_or_a_connection_renamed_two_ways_conflicts() {
    printf 'config_version=5\n\n[autoload]\n\nSound="*res://sound.gd"\n' >base
    sides 's/^Sound/Music/' 's/^Sound/Noise/'
    conflicts 'autoload: Sound'
    { scene && printf '\n[connection signal="ready" from="." to="." method="go"]\n'; } >base
    sides 's/"go"/"run"/' 's/"go"/"start"/'
    conflicts 'connection ready . . go: '
    same theirs for-theirs
}

run_suite
