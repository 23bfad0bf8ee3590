#!/bin/bash
# Finding and repairing the faults of a Godot project.
. tests/support/suite.sh
. tests/support/projects.sh

enemy_folder() {
    mkdir e1 && mv coin.* e1 && sed -i 's|res://coin|res://e1/coin|' ./*.tscn e1/*.tscn
    echo 'const SELF = preload("uid://bw7x1fjc4p2hs")' >>e1/coin.gd
}

test_the_sample_is_healthy() {
    project godot
    healthy
}

test_of_two_scenes_with_one_uid_the_older_keeps_it_and_one_token_changes() {
    project godot
    commit
    cp gold.tscn a.tscn
    is "$(found 1 a.tscn)" "error duplicate-asset-id a.tscn"
    expect 0 scenetool fix
    is "$(git status --porcelain)" "?? a.tscn"
    is "$(sed "s|$(uid a.tscn)|$(uid gold.tscn)|" a.tscn)" "$(cat gold.tscn)"
    healthy
}

test_uids_are_compared_as_numbers() {
    project godot
    echo uid://bz >a.gd.uid && echo uid://ab0 >b.gd.uid && touch a.gd b.gd
    is "$(found 1)" "error duplicate-asset-id b.gd.uid"
}

test_a_copied_folder_runs_its_own_script() {
    project godot && enemy_folder
    cp -r e1 e0
    expect 0 scenetool fix
    has e0/coin.tscn "uid=\"$(uid e0/coin.gd.uid)\" path=\"res://e0/coin.gd\""
    has e0/coin.gd "$(uid e0/coin.tscn)"
    is "$(uid e1/coin.tscn)" uid://bw7x1fjc4p2hs
    healthy
}

test_a_copied_folder_can_keep_its_references() {
    project godot && enemy_folder
    cp -r e1 e2
    expect 0 scenetool fix --keep-references
    has e2/coin.tscn 'uid="uid://c5r2kq0m1vxtd" path="res://e1/coin.gd"'
}

test_a_reference_whose_path_names_the_copy_goes_with_it() {
    project godot
    commit
    cp coin.gd other.gd && cp coin.gd.uid other.gd.uid
    sed -i 's|res://coin.gd|res://other.gd|' coin.tscn
    expect 0 scenetool fix
    has coin.tscn "uid=\"$(uid other.gd.uid)\" path=\"res://other.gd\""
    is "$(uid coin.gd.uid)" uid://c5r2kq0m1vxtd
}

test_a_uid_that_nobody_has_becomes_that_of_the_import_file() {
    project godot
    sed -i 's|uid://dq3n8hwe2k6ya|uid://b1|' statue.obj.import
    is "$(found 0)" "warning id-mismatch level.tscn"
    expect 0 scenetool fix
    has level.tscn 'uid="uid://b1" path="res://statue.obj"'
}

test_a_stale_or_miscased_path_is_corrected_and_a_contradiction_is_left() {
    project godot
    sed -i 's|res://gold.tscn|res://old/gold.tscn|; s|uid="uid://dq3n8hwe2k6ya" path="res://statue|path="res://Statue|' level.tscn
    sed -i 's|res://coin.tscn|res://level.tscn|' gold.tscn
    is "$(found 1 | xargs)" "warning id-mismatch gold.tscn warning id-mismatch level.tscn error path-case level.tscn"
    expect 0 scenetool fix
    has "$ERR" "so it was not changed"
    is "$(found 0)" "warning id-mismatch gold.tscn"
}

test_a_lost_uid_comes_back_from_the_references() {
    project godot
    rm coin.gd.uid && sed -i '1s/ uid="[^"]*"//' gold.tscn
    is "$(found 0 | wc -l)" 2
    expect 0 scenetool fix
    rm -r .scenetool
    same . "$TESTDATA/instances/godot"
}

test_a_seed_gives_a_picture_the_same_uid_in_two_copies() {
    for copy in one two; do
        mkdir $copy && echo config_version=5 >$copy/project.godot && touch $copy/icon.png
        expect 0 scenetool fix $copy --seed 1
    done
    same one two
    has one/icon.png.import 'uid="uid://'
}

test_pasted_nodes_are_renamed_with_all_that_names_them() {
    project godot
    commit
    sed -i '/^\[connection/,$d' level.tscn
    sed -n '/name="Big"/,/^save_id = "small/p' level.tscn | add_to level.tscn
    cat >>level.tscn <<'END'

[node name="Extra" type="Node" parent="Small/Shape" parent_id_path=PackedInt32Array(303, 102) unique_id=9]
END
    expect 0 scenetool fix --format json
    is "$(json '[.repairs[].name] | join(" ")')" "Level/Big Level/Small Level/Big2 Level/Small2"
    has level.tscn '[node name="Shape" parent="Big2" index="1" unique_id=102]'
    has level.tscn 'friend = NodePath("../Small2/Glow")'
    has level.tscn 'friend = NodePath("../Small/Glow")'
    has level.tscn "parent=\"Small2/Shape\" parent_id_path=PackedInt32Array($(json '.repairs[3].new'), 102)"
    is "$(found 0 | cut -d' ' -f2)" likely-save-id
}

test_a_new_unique_id_changes_in_the_scenes_that_override_the_node() {
    project godot
    sed -i 's/unique_id=102/unique_id=101/' coin.tscn level.tscn
    is "$(found 1)" "error duplicate-id coin.tscn"
    expect 0 scenetool fix coin.tscn --format json
    has level.tscn "index=\"1\" unique_id=$(json '.repairs[0].new')]"
}

test_a_pasted_node_is_repaired_in_the_same_run_as_a_copied_scene() {
    project godot
    commit
    cp gold.tscn copy.tscn
    { echo && grep 'unique_id=102' coin.tscn; } >pasted && cat pasted >>coin.tscn && rm pasted
    expect 0 scenetool fix
    is "$(grep unique_id=102 coin.tscn)" "$(git grep -h unique_id=102 HEAD coin.tscn)"
    has coin.tscn 'name="Shape2"'
    healthy
}

one_number_twice() {
    echo config_version=4 >project.godot && touch a.png b.gd
    cat >s.tscn <<'END'
[gd_scene load_steps=3 format=2]

[ext_resource path="res://a.png" type="Texture" id=1]
[ext_resource path="res://b.gd" type="Script" id=1]

[node name="Root" type="Sprite"]
texture = ExtResource( 1 )
script = ExtResource( 1 )
END
}

test_two_resources_with_one_number_are_told_apart_by_their_uses() {
    one_number_twice
    expect 0 scenetool fix
    has s.tscn 'type="Texture" id=2]'
    has s.tscn 'texture = ExtResource( 2 )'
    has s.tscn 'script = ExtResource( 1 )'
}

test_a_new_number_is_not_one_that_a_stale_reference_names() {
    one_number_twice && echo 'material = ExtResource( 2 )' >>s.tscn
    printf '[gd_scene format=2]\n\n[node name="Part" type="Node"]\n' >part.tscn
    expect 0 scenetool fix
    has s.tscn 'type="Texture" id=3]'
    expect 0 scenetool add s.tscn --from part.tscn
    has s.tscn 'type="PackedScene" id=4]'
}

test_a_resource_goes_with_the_nearest_definition_above_it() {
    printf '[gd_resource type="Theme" format=3]\n' >t.tres
    for name in a b; do
        printf '\n[sub_resource type="Curve" id="x"]\n\n[sub_resource type="Box" id="%s"]\nof = SubResource("x")\n' $name
    done >>t.tres
    printf '\n[resource]\n' >>t.tres
    expect 0 scenetool fix --format json
    is "$(sed -n 's/^of = SubResource("\(.*\)")/\1/p' t.tres | xargs)" "x $(json '.repairs[0].new')"
}

test_what_vanished_from_a_source_is_found_unless_its_id_finds_it() {
    project godot
    sed -i 's/name="Shape"/name="Hull"/' coin.tscn
    is "$(found 0)" "warning dangling-reference level.tscn"
    sed -i 's/unique_id=102/unique_id=103/' coin.tscn
    echo '[node name="Lost" type="Node" parent="Big/Shape"]' >>level.tscn
    is "$(found 0 | cut -d' ' -f2 | xargs)" "stale-override dangling-reference hierarchy"
}

test_a_scene_that_inherits_from_itself_is_a_cycle() {
    project godot
    sed -i 's|uid="uid://bw7x1fjc4p2hs" path="res://coin.tscn"|path="res://gold.tscn"|' gold.tscn
    is "$(found 1 gold.tscn)" "error instance-cycle gold.tscn"
}

run_suite
