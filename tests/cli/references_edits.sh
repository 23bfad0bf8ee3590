#!/bin/bash
# A rename or a removal follows through to other files, or is refused; and refs says who uses an entity.
# shellcheck disable=SC2016,SC2119 # `$` is GDScript's
. tests/support/suite.sh
. tests/support/projects.sh
. tests/support/entities.sh
. tests/support/references.sh

# A tree with a crown, which a script, an animation, an inherited scene and a level all use.
orchard() {
    write tree.gd 'extends Node2D # $Crown' '@onready var a = $Crown/Leaf' 'func f():' \
        '	print(%Crown, $"Crown", get_node("Crown:position"), has_node('"'Crown'"'), find_child("Crown"))'
    write sway.tres '[gd_resource type="Animation" format=3]' '[resource]' 'tracks/0/path = NodePath("Crown:rotation")'
    scene tree.tscn "$(uses tree.gd)" "$(uses sway.tres)" '[sub_resource type="AnimationLibrary" id="all"]' \
        '_data = {"sway": ExtResource("sway")}' "$(node Tree '')" 'script = ExtResource("tree")' "$(node Crown .)" \
        'unique_name_in_owner = true' "$(node Leaf Crown)" "$(node Player . AnimationPlayer)" 'libraries/ = SubResource("all")'
    scene apple.tscn "$(uses tree.tscn)" "$(instance Apple '' tree)" '[node name="Crown" parent="."]' 'visible = false' \
        "$(node Fruit Crown)"
    scene main.tscn "$(uses apple.tscn)" '[sub_resource type="GDScript" id="own"]' 'script/source = "extends Node2D' \
        'func f(): print($Big/Crown, $Crown)' '"' "$(node Main '')" 'script = SubResource("own")' 'aim = NodePath("Big/%Crown/Leaf")' \
        "$(instance Big . apple)" "$(node Crown .)" '[connection signal="ready" from="Big/Crown" to="Crown" method="show"]'
    godot_project
    cp -r . ../before
}

test_a_rename_reaches_scenes_animations_and_scripts() {
    orchard
    expect 0 scenetool set tree.tscn --name Crown name=Canopy --dry-run
    has "$ERR" "5 files would change" && unchanged
    expect 0 scenetool set tree.tscn --name Crown name=Canopy Node2D.z_index=2
    is "$(grep -c Crown tree.tscn apple.tscn sway.tres | xargs)" "tree.tscn:0 apple.tscn:0 sway.tres:0"
    has tree.tscn 'z_index = 2'
    is "$(changed_lines tree.gd | grep '^>')" '> @onready var a = $Canopy/Leaf
> 	print(%Canopy, $"Canopy", get_node("Canopy:position"), has_node('"'Canopy'"'), find_child("Canopy"))'
    is "$(changed_lines main.tscn | grep '^>')" '> func f(): print($Big/Canopy, $Crown)
> aim = NodePath("Big/%Canopy/Leaf")
> [connection signal="ready" from="Big/Canopy" to="Crown" method="show"]'
    expect 0 scenetool check --strict
    expect 0 scenetool undo
    unchanged
}

test_a_name_that_is_no_word_gets_quotes_in_scripts() {
    orchard
    expect 0 scenetool set tree.tscn --name Crown "name=Bird's home"
    has tree.gd '$"Bird'"'"'s home/Leaf"'
    has tree.gd 'print($"%Bird'"'"'s home", $"Bird'"'"'s home", '
    has tree.gd "has_node('Bird\\'s home')"
    has main.tscn 'print($\"Big/Bird'"'"'s home\", $Crown)'
}

test_a_script_that_also_serves_another_node_stops_a_rename() {
    orchard
    scene bush.tscn "$(uses tree.gd)" "$(node Bush '')" 'script = ExtResource("tree")' "$(node Crown .)" && cp bush.tscn ../before
    expect 2 scenetool set tree.tscn --name Crown name=Canopy
    has "$ERR" "tree.gd:2:19: error: this path also serves a Crown that is not renamed"
    unchanged
    expect 0 scenetool set . --name Tree/Crown --name Bush/Crown name=Canopy
    has tree.gd '$Canopy/Leaf'
}

test_a_name_that_reaches_get_node_through_a_variable_stops_a_rename() {
    orchard
    cp tree.gd ../tree.gd
    for code in $'func g():\n\tfor n in ["Other", "Leaf"]: get_node(n)' $'var p: String = "Leaf"\nfunc g(): get_node(p)' \
        '@export var p: NodePath = "Leaf"'; do
        { cat ../tree.gd && echo "$code"; } >tree.gd
        expect 2 scenetool set tree.tscn --name Leaf name=Twig
        has "$ERR" "error: only the running game knows"
    done
    { cat ../tree.gd && echo $'var title = "Leaf"\nfunc g(p): get_node(p)'; } >tree.gd
    expect 0 scenetool set tree.tscn --name Leaf name=Twig
}

test_a_path_that_only_the_game_can_follow_is_listed() {
    orchard
    write bird.gd 'extends Node' 'func f(tree): print(tree.get_node("Crown"), tree.get_node("Crown/Leaf"))'
    expect 0 scenetool set tree.tscn --name Crown name=Canopy --dry-run
    has "$ERR" "bird.gd:2:36: warning: only the running game knows"
    expect 2 scenetool set tree.tscn --name Leaf name=Twig
    has "$ERR" "bird.gd:2:60: error: only the running game knows"
    expect 0 scenetool set tree.tscn --name Leaf name=Twig --force
    has tree.gd '$Crown/Twig' && has bird.gd Crown/Leaf
    echo 'func g(n): get_node("Pla%s" % n)' >>tree.gd
    expect 2 scenetool set tree.tscn --name Player name=Mover
    has "$ERR" "a name is computed from Pla"
}

test_a_rename_stops_at_a_name_that_an_inherited_scene_has_and_at_a_damaged_scene() {
    orchard
    expect 2 scenetool set tree.tscn --name Leaf name=Fruit
    has "$ERR" "Apple/Crown/Fruit has the new name already"
    printf '%s\n' '<<<<<<< ours' 'a = NodePath("Leaf")' '=======' '>>>>>>> theirs' >>main.tscn
    expect 2 scenetool set tree.tscn --name Leaf name=Twig
    has "$ERR" "this file cannot be read, and may refer to Leaf"
}

test_rm_lists_the_users_in_other_files() {
    orchard
    expect 2 scenetool rm tree.tscn --name Crown
    is "$(sed -n 's/:[0-9]*:[0-9]*: error: this refers to .*//p' "$ERR" | sort -u | xargs)" "apple.tscn main.tscn sway.tres tree.gd"
    unchanged
    expect 0 scenetool rm tree.tscn --name Player
    expect 0 scenetool rm tree.tscn --name Crown --force
    has "$ERR" "warning: this refers to"
}

test_refs_lists_who_uses_a_node() {
    orchard
    expect 0 scenetool refs tree.tscn --name Leaf
    is "$(cat "$OUT")" 'main.tscn:9: aim -> Main/Big/Crown/Leaf
tree.gd:2: $ -> Tree/Crown/Leaf'
    expect 0 scenetool refs tree.tscn --name Leaf --format json
    is "$(json '.references[0] | [.from.path, .to.path, .entity]')" '["main.tscn","tree.tscn","Main/Big/Crown/Leaf"]'
    expect 1 scenetool refs tree.tscn --name Player
    expect 2 scenetool refs tree.tscn --name Leaf --unused
}

# The coin gets an Animator with a clip that moves its child, and its script looks for that child.
animate_the_coin() {
    project unity
    header=('%YAML 1.1' '%TAG !u! tag:unity3d.com,2011:')
    write Assets/Spin.anim "${header[@]}" '--- !u!74 &7400000' AnimationClip: '  m_FloatCurves:' '  - path: Glow' '  - path: Glow' \
        '  m_ClipBindingConstant:' '    genericBindings:' "    - path: $(crc Glow)"
    new_meta Assets/Spin.anim
    write Assets/Spin.controller "${header[@]}" '--- !u!1102 &1' AnimatorState: \
        "  m_Motion: {fileID: 7400000, guid: $(guid Assets/Spin.anim), type: 2}"
    new_meta Assets/Spin.controller
    root=$(scenetool query Assets/Coin.prefab --name Coin | cut -f 1)
    sed -i "/^--- !u!1 &$root/,/m_Component:/s/m_Component:/&\n  - component: {fileID: 77}/" Assets/Coin.prefab
    printf '%s\n' '--- !u!95 &77' Animator: "  m_GameObject: {fileID: $root}" \
        "  m_Controller: {fileID: 9100000, guid: $(guid Assets/Spin.controller), type: 2}" >>Assets/Coin.prefab
    write Assets/Coin.cs 'class Coin : MonoBehaviour { void F() { transform.Find("Glow"); } }'
    cp -r . ../before
}

test_a_rename_sees_the_paths_in_animation_keys_and_in_binds() {
    echo config_version=5 >project.godot
    printf '%s\n' '[gd_scene format=3]' '[sub_resource type="Animation" id="a"]' 'tracks/0/path = NodePath("Arm:remote_path")' \
        'tracks/0/keys = { "values": [NodePath("../Door")] }' '[sub_resource type="AnimationLibrary" id="l"]' \
        '_data = { "open": SubResource("a") }' '[node name="Room" type="Node2D"]' '[node name="Door" type="Node2D" parent="."]' \
        '[node name="Arm" type="RemoteTransform2D" parent="."]' '[node name="Lamp" type="Node2D" parent="."]' \
        '[node name="Player" type="AnimationPlayer" parent="."]' 'libraries = { "": SubResource("l") }' \
        '[connection signal="ready" from="." to="." method="get_node" binds=[NodePath("Lamp")]]' >room.tscn
    expect 0 scenetool set room.tscn --name Door name=Gate
    has room.tscn '[NodePath("../Gate")]'
    expect 2 scenetool set room.tscn --name Lamp name=Torch
    has "$ERR" 'room.tscn:13:'
}

test_unity_follows_into_the_paths_of_clips_and_scripts() {
    animate_the_coin
    expect 0 scenetool refs Assets/Coin.prefab --name Glow
    has "$OUT" "Assets/Spin.anim:6: path -> Coin/Glow"
    expect 2 scenetool rm Assets/Coin.prefab --name Glow --clear-refs
    has "$ERR" Assets/Coin.cs:1
    expect 2 scenetool set Assets/Coin.prefab --name Glow name=Glow/Shine
    unchanged
    expect 0 scenetool set Assets/Coin.prefab --name Coin name=Penny
    expect 0 scenetool set Assets/Coin.prefab --name Glow GameObject.m_Name=Éclat
    expect 0 scenetool add Assets/Coin.prefab '{name: Rim}'
    expect 0 scenetool set Assets/Coin.prefab --name Éclat parent=Rim
    is "$(sed -n 's/.*path: //p' Assets/Spin.anim | paste -sd ' ')" '"Rim/\xC9clat" "Rim/\xC9clat" '"$(crc Rim/Éclat)"
    has Assets/Coin.cs 'transform.Find("Rim/Éclat")'
    undo_all
}

test_unity_lists_the_paths_that_cannot_follow() {
    animate_the_coin
    expect 0 scenetool add Assets/Coin.prefab '{name: Rim}'
    expect 2 scenetool set Assets/Coin.prefab --name Glow name=Rim
    has "$ERR" "two siblings on this path would have the same name"
    write Assets/Hand.cs 'class Hand { void F() { GameObject.Find("Door"); } }' && new_meta Assets/Hand.cs
    expect 2 scenetool set Assets/Level.unity --name Door name=Gate
    has "$ERR" "Hand.cs:1:42: error: only the running game knows"
    cp Assets/Coin.prefab Assets/Gem.prefab && new_meta Assets/Gem.prefab
    expect 2 scenetool set Assets/Coin.prefab --name Glow name=Shine
    has "$ERR" "Spin.anim:6:11: error: this path also serves a Glow that is not renamed"
}

test_unity_lists_the_lookups_that_it_cannot_follow() {
    project unity
    write Assets/Coin.cs 'class Coin : MonoBehaviour { void F() {' 'body.Find("Glow");' 'transform.Find("Rim").Find("Glow");' \
        'transform?.Find("Glow");' 'transform.Find("Gl" + n);' 'transform.Find($"Gl{n}");' 'transform.Find(PART);' \
        'Shader.Find("Glow"); body.Find("Gl"); body.Find("Slot" + n); }' 'const string PART = "Glow"; }'
    expect 2 scenetool set Assets/Coin.prefab --name Glow name=Shine
    is "$(sed -n 's/^Assets.Coin.cs:\([0-9]*\):.*error: only the running game.*/\1/p' "$ERR" | xargs)" "2 3 4 5 6 9"
}

test_unity_follows_into_a_timeline_and_a_mask() {
    project unity
    write Assets/Intro.playable '%YAML 1.1' '%TAG !u! tag:unity3d.com,2011:' '--- !u!114 &5' MonoBehaviour: '  m_InfiniteClip: {fileID: 6}' \
        '  m_AvatarMask: {fileID: 31900000, guid: '"$(md5sum <<<Assets/Top.mask | cut -c 1-32)"', type: 2}' \
        '--- !u!74 &6' AnimationClip: '  m_FloatCurves:' '  - path: Glow' '--- !u!74 &7' AnimationClip: '  m_FloatCurves:' '  - path: Glow'
    write Assets/Top.mask '%YAML 1.1' '%TAG !u! tag:unity3d.com,2011:' '--- !u!319 &31900000' AvatarMask: '  m_Elements:' '  - m_Path: Glow'
    new_meta Assets/Intro.playable && new_meta Assets/Top.mask
    sed -i "/^--- !u!1 &1000/,/m_Component:/s/m_Component:/&\n  - component: {fileID: 77}/" Assets/Coin.prefab
    printf '%s\n' '--- !u!320 &77' PlayableDirector: '  m_GameObject: {fileID: 1000}' '  m_SceneBindings:' \
        "  - key: {fileID: 5, guid: $(guid Assets/Intro.playable), type: 2}" '    value: {fileID: 1000}' >>Assets/Coin.prefab
    expect 0 scenetool set Assets/Coin.prefab --name Glow name=Shine
    is "$(sed -n 's/.*ath: //p' Assets/Intro.playable Assets/Top.mask | xargs)" "Shine Glow Shine"
}

test_a_path_in_a_constant_or_in_the_braces_of_a_string_is_followed() {
    write main.gd 'extends Node2D' 'const TIP := "Sword/Tip"' 'const OWN: NodePath = ^"Sword"' 'const ALSO = "Sword"' \
        'func f(): print(get_node(TIP), has_node(TIP), get_node(OWN), get_node(ALSO), tr(ALSO), $ Sword)'
    write Arm.cs 'partial class Arm : Node2D { const string Far = "../Sword/Tip";' \
        'string F() => $"It'"'"'s {GetNode<Node>("../Sword").Name}" + GetNode(Far); }'
    scene main.tscn "$(uses main.gd)" "$(uses Arm.cs)" "$(node Main '')" 'script = ExtResource("main")' "$(node Sword .)" \
        "$(node Tip Sword)" "$(node Arm .)" 'script = ExtResource("Arm")'
    godot_project
    expect 2 scenetool rm main.tscn --name Tip
    has "$ERR" "main.gd:2:" && has "$ERR" "Arm.cs:1:"
    expect 0 scenetool set main.tscn --name Sword 'name=Old axe'
    has "$ERR" "main.gd:4:15: warning"
    has main.gd 'TIP := "Old axe/Tip"' && has main.gd '= ^"Old axe"' && has main.gd 'ALSO = "Sword"'
    has main.gd 'tr(ALSO), $ "Old axe")'
    has Arm.cs 'Far = "../Old axe/Tip"' && has Arm.cs '{GetNode<Node>("../Old axe").Name}'
}

run_suite
