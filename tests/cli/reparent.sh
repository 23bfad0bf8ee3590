#!/bin/bash
# set parent= and groups=, and random refactoring of small games.
# shellcheck disable=SC2016,SC2119 # `$` is GDScript's
. tests/support/suite.sh
. tests/support/projects.sh
. tests/support/entities.sh
. tests/support/references.sh
. tests/support/refactoring.sh

start() {
    "$@"
    cp -r . ../before
}

new_lines() {
    changed_lines "$1" | sed -n 's/^> //p'
}

test_a_move_reaches_scenes_animations_and_scripts() {
    start godot_orchard
    expect 0 scenetool set tree.tscn --name Crown parent=Branch --dry-run && unchanged
    expect 0 scenetool set tree.tscn --name Crown parent=Branch
    is "$(names tree.tscn --under Branch)" Tree/Branch/Crown,Tree/Branch/Crown/Leaf
    is "$(new_lines tree.gd)" '@onready var parts = [$Branch/Crown/Leaf, %Crown, get_node("Trunk/Roots")]'
    is "$(new_lines leaf.gd)" '@onready var roots = $"../../../Trunk/Roots"'
    is "$(new_lines main.gd)" '@onready var fruit = $Hill/Big/Branch/Crown/Fruit'
    is "$(new_lines sway.tres)" 'tracks/0/path = NodePath("Branch/Crown:rotation")'
    is "$(grep -c 'parent="Branch' apple.tscn) $(grep -c Branch/Crown main.tscn)" "2 2"
    is "$(scenetool get tree.tscn --name Crown parent)" Tree/Branch
    expect 0 scenetool check --strict
    undo_all
}

test_a_node_keeps_its_place_in_the_world() {
    start godot_orchard
    expect 0 scenetool set tree.tscn --name Crown parent=Branch
    is "$(for field in position.x rotation scale; do scenetool get tree.tscn --name Crown Node2D.$field; done | xargs)" \
        "-20 -1.5707964 Vector2(0.5, 0.5)"
    expect 0 scenetool set tree.tscn --name Roots parent= Node2D.position.y=7
    is "$(scenetool get tree.tscn --name Roots Node2D.position)" "Vector2(10, 7)"
    scene hall.tscn "$(node Hall '' Node3D)" 'transform = Transform3D(0, 0, 1, 0, 1, 0, -1, 0, 0, 1, 2, 3)' "$(node Lamp . Node3D)" \
        "$(node Folder . Node)" "$(node Menu . Control)" "$(node Button . Button)"
    expect 0 scenetool set hall.tscn --name Lamp parent=Folder
    is "$(scenetool get hall.tscn --name Lamp Node3D.transform)" "Transform3D(0, 0, 1, 0, 1, 0, -1, 0, 0, 1, 2, 3)"
    expect 0 scenetool set hall.tscn --name Button parent=Menu
    has "$ERR" "Hall/Button: its place in the world cannot be worked out"
    scene yard.tscn "$(node Yard '')" "$(node Hill .)" 'position = Vector2(5, 5)' "$(node Rig . SpineSprite)" "$(node Clock . Timer)" \
        '[node name="Later" parent="." instance_placeholder="res://tree.tscn"]'
    expect 0 scenetool set yard.tscn --name Rig --name Later --name Clock parent=Hill
    is "$(sed -n 's/.*Yard.\(.*\): its place in the world cannot.*/\1/p' "$ERR" | xargs)" "Rig Later"
}

test_a_godot_3_node_keeps_its_place_and_gets_groups() {
    write main.tscn '[gd_scene format=2]' "$(node Main '' Spatial)" "$(node Hill . Spatial)" \
        'transform = Transform( 2, 0, 0, 0, 2, 0, 0, 0, 2, 4, 0, 0 )' "$(node Rock . Spatial)"
    expect 0 scenetool set main.tscn --name Rock parent=Hill groups=stones
    is "$(tail -n 4 main.tscn)" '[node name="Rock" type="Spatial" parent="Hill" groups=[
"stones",
]]
transform = Transform( 0.5, 0, 0, 0, 0.5, 0, 0, 0, 0.5, -2, 0, 0 )'
}

test_a_moved_player_keeps_its_root_and_an_instance_gets_editable_children() {
    start godot_orchard
    expect 0 scenetool set tree.tscn --name Player parent=Trunk/Roots name=Mover
    has tree.tscn '[node name="Mover" type="AnimationPlayer" parent="Trunk/Roots"]' && has tree.tscn 'root_node = NodePath("../../..")'
    same sway.tres ../before/sway.tres
    expect 0 scenetool set main.tscn --name Wind parent=Small/Trunk
    has main.tscn 'NodePath("../Crown/Leaf")' && has main.tscn 'to="Small/Trunk/Wind"' && has main.tscn '[editable path="Small"]'
    expect 0 scenetool add main.tscn Node2D --parent Hill/Big/Trunk
    has main.tscn '[editable path="Hill/Big"]'
    expect 0 scenetool set main.tscn --name Small parent=Hill name=Big
    has main.gd '$"Hill/Big2/%Crown"'
    expect 0 scenetool check --strict
}

test_a_move_that_cannot_be_followed_is_refused() {
    godot_orchard
    write finder.gd 'extends Node2D' 'func f(n): print(get_parent().get_node("Box"), $Box.find_child("Key"), get_node("Box/Slot%d" % n))'
    scene room.tscn "$(uses finder.gd)" "$(node Room '')" "$(node Finder .)" 'script = ExtResource("finder")' "$(node Box Finder)" \
        "$(node Key Finder/Box)" "$(node Slot1 Finder/Box)" "$(node Box .)"
    scene pear.tscn "$(uses tree.tscn)" "$(instance Pear '' tree)" "$(node Roots Branch)"
    start true
    refused() {
        expect 2 scenetool set "$1" --expand --name "$2" "parent=$3"
        has "$ERR" "$4"
    }
    refused tree.tscn Trunk Leaf "one of this entity's descendants"
    refused tree.tscn Trunk Nowhere "there is no entity Nowhere"
    refused main.tscn Small/Branch Hill "can be moved only in its own file"
    refused tree.tscn Roots Branch "Pear/Branch/Roots has the new name already"
    refused room.tscn Finder Room/Box "starts at the parent of Finder"
    refused room.tscn Key Room "searches for Key"
    refused room.tscn Slot1 Room "computed from Box/Slot here, and may be Slot1"
    sed s/Tree/Bush/ tree.tscn | tee ../before/bush.tscn >bush.tscn
    refused tree.tscn Leaf Tree "this path also serves a Leaf that is not moved"
    refused bark.tres bark '' "have no parents"
    unchanged
    expect 0 scenetool set . --name Leaf parent=Trunk
    has leaf.gd '$"../Roots"'
}

test_a_move_keeps_windows_line_ends() {
    godot_orchard
    cp -r . ../plain && sed -i 's/$/\r/' ./*.tscn && truncate -s -2 tree.tscn
    for folder in . ../plain; do expect 0 scenetool set $folder/tree.tscn --name Trunk parent=Player groups=wood; done
    is "$(sed 's/$/\r/' ../plain/tree.tscn)" "$(cat tree.tscn)"$'\r'
}

test_unity_moves_objects_and_instances_between_all_kinds_of_parent() {
    start project unity
    before=$(findings)
    move() {
        expect 0 scenetool set Assets/Level.unity --name "$1" "parent=$2"
        is "$(scenetool get Assets/Level.unity --name "$1" parent)" "$3"
        is "$(findings)" "$before"
    }
    move Label GoldChest GoldChest
    is "$(scenetool get Assets/Level.unity --name Label Transform.localPosition)" "{x: 1, y: 5, z: 0}"
    move Label Door Door
    move Bare Shine GoldChest/Prize/Shine
    is "$(scenetool get Assets/Level.unity --name Bare Transform.localPosition)" "{x: -1, y: -5, z: 0}"
    move GoldChest Label Door/Label
    move Bare '' ''
    move Label '' ''
    is "$(names Assets/Level.unity)" Door,Statue,Bare,Label,Label/GoldChest
    undo_all
}

# Unity lists a rotation's overrides with w first, and leaves a model's scale in the model.
test_an_instance_of_a_model_is_turned_to_keep_its_place() {
    project unity
    target="    - target: {fileID: -8679921383154817045, guid: $(guid Assets/Statue.obj), type: 3}"
    for pair in Position.y=8 Position.z=7 Rotation.w=1 Rotation.{x,y,z}=0; do
        printf '%s\n' "$target" "      propertyPath: m_Local${pair%=*}" "      value: ${pair#*=}" '      objectReference: {fileID: 0}'
    done >../overrides
    sed -i '/value: 9$/{n;r ../overrides
}' Assets/Level.unity
    expect 0 scenetool set Assets/Level.unity --name Door Transform.localRotation=0,1,0,0
    expect 0 scenetool set Assets/Level.unity --name Statue parent=Door
    is "$(for field in Position Rotation; do scenetool get Assets/Level.unity --name Statue Transform.local$field; done | xargs)" \
        "{x: -9, y: 8, z: -7} {w: 0, x: 0, y: 1, z: 0}"
    expect 0 scenetool set Assets/Level.unity --name Door 'Transform.localScale*=2'
    expect 0 scenetool set Assets/Level.unity --name Statue parent=
    has "$ERR" "it keeps its position, but turns or stretches"
}

test_a_path_that_is_not_saved_follows_or_stops_a_move() {
    write aim.gd 'extends Node2D' '@export var target := ^"../Bones"'
    scene main.tscn "$(uses aim.gd)" "$(node Main '')" "$(node Bones . Skeleton3D)" "$(node Skin Bones MeshInstance3D)" \
        "$(node Enabler Bones VisibleOnScreenEnabler3D)" "$(node Box . Node3D)" "$(node Aim .)" 'script = ExtResource("aim")'
    expect 0 scenetool set main.tscn --under Bones parent=Box
    has main.tscn 'skeleton = NodePath("../../Bones")' && has main.tscn 'enable_node_path = NodePath("../../Bones")'
    expect 2 scenetool set main.tscn --name Aim parent=Box
    has "$ERR" "aim.gd:2:25: error: this path may lead through the parent of Aim"
}

test_hazel_changes_both_ends_of_the_link() {
    start hazel_yard
    expect 0 scenetool set Assets/Yard.hscene --under Cart parent=Shed
    is "$(names Assets/Yard.hscene)" Cart,Shed,Shed/Wheel,Shed/Lamp
    is "$(scenetool get Assets/Yard.hscene --name Wheel Transform.Position)" "[2, -6, 0]"
    is "$(scenetool get Assets/Yard.hscene --name Wheel Transform.Rotation)" "[0, 0, -1.57079637]"
    expect 0 scenetool check --strict
    expect 0 scenetool set Assets/Yard.hscene --under Shed parent=Cart
    unchanged
    cp "$TESTDATA/pack/hazel/Assets/Scenes/Hall.hazel" .
    expect 2 scenetool set Hall.hazel --name Door parent=Floor
    has "$ERR" "no parents in this version"
}

test_godot_groups_are_set_added_and_removed() {
    start godot_orchard
    expect 0 scenetool set tree.tscn --name Crown 'groups=[tall, green]' 'groups+=très haut' groups-=tall
    is "$(new_lines tree.tscn)" '[node name="Crown" type="Node2D" parent="Trunk" groups=["green", "très haut"]]'
    expect 0 scenetool set main.tscn --expand --name Small --name Small/Trunk/Crown groups+=green groups+=near
    is "$(new_lines main.tscn | grep .)" '[node name="Small" parent="." groups=["green", "near"] instance=ExtResource("tree")]
[node name="Crown" parent="Small/Trunk" groups=["near"]]
[editable path="Small"]'
    is "$(scenetool query main.tscn --expand --tag near --field groups | cut -f 3 | tail -n 1)" '[green, très haut, near]'
    expect 2 scenetool set apple.tscn --expand --name Crown groups=
    has "$ERR" "the group green comes from the node's own scene"
    expect 0 scenetool set . --expand --name Crown groups=
    same tree.tscn ../before/tree.tscn && same apple.tscn ../before/apple.tscn
    expect 1 scenetool query . --expand --name Crown --tag near
    expect 0 scenetool set tree.tscn --name Crown 'groups=Boss (hard)'
    has tree.tscn 'groups=["Boss (hard)"]'
}

test_random_refactoring_breaks_nothing_in_godot() {
    start godot_orchard
    refactor_at_random 8 'tscn|tres|gd'
    undo_to ../before
}

test_random_refactoring_breaks_nothing_in_unity() {
    start project unity
    refactor_at_random 8 'prefab|cs'
    undo_to ../before
}

test_random_refactoring_breaks_nothing_in_hazel() {
    start hazel_yard
    refactor_at_random 8 png
    undo_to ../before
}

run_suite
