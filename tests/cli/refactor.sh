#!/bin/bash
# replace and rename-field.
# shellcheck disable=SC2119
. tests/support/suite.sh
. tests/support/projects.sh
. tests/support/entities.sh
. tests/support/references.sh
. tests/support/refactoring.sh

test_replace_changes_paths_uids_and_scripts_in_godot() {
    write stone.tres '[gd_resource type="StandardMaterial3D" format=3 uid="uid://b5stone"]' '[resource]'
    write brick.tres '[gd_resource type="ShaderMaterial" format=3 uid="uid://b5brick"]' '[resource]'
    write plain.tres '[gd_resource type="ShaderMaterial" format=3]' '[resource]'
    write paint.gd 'const A = preload("stone.tres")' 'var b = [load("uid://b5stone"), load("uid://b5stone")] # stone.tres'
    scene main.tscn '[ext_resource type="StandardMaterial3D" uid="uid://b5stone" path="res://stone.tres" id="1"]' "$(node Main '')"
    mkdir old && cp main.tscn old/cave.tscn && touch a.png && godot_project && cp -r . ../before
    expect 2 scenetool replace stone.tres a.png
    has "$ERR" "not the same kind"
    expect 0 scenetool replace stone.tres brick.tres --dry-run && unchanged
    expect 0 scenetool replace stone.tres brick.tres main.tscn paint.gd
    has main.tscn '[ext_resource type="ShaderMaterial" uid="uid://b5brick" path="res://brick.tres" id="1"]'
    is "$(cat paint.gd)" 'const A = preload("brick.tres")
var b = [load("uid://b5brick"), load("uid://b5brick")] # stone.tres'
    same old/cave.tscn ../before/old/cave.tscn
    expect 0 scenetool replace brick.tres plain.tres
    has main.tscn '[ext_resource type="ShaderMaterial" path="res://plain.tres" id="1"]'
    has paint.gd 'load("res://plain.tres")'
    expect 1 scenetool replace brick.tres plain.tres
    expect 0 scenetool check --strict
    undo_all
}

test_a_godot_scene_is_replaced_only_if_its_overrides_fit() {
    scene oak.tscn "$(node Oak '')" "$(node Crown .)" && scene stump.tscn "$(node Stump '')"
    scene old_oak.tscn "$(uses oak.tscn)" "$(instance Old '' oak)"
    scene grove.tscn "$(uses oak.tscn)" "$(node Grove '')" "$(instance Tree . oak)"
    scene main.tscn "$(uses grove.tscn)" "$(node Main '')" "$(instance Grove . grove)" "$(node Nest Grove/Tree/Crown)"
    godot_project && cp -r . ../before
    expect 2 scenetool replace oak.tscn stump.tscn
    has "$ERR" "main.tscn:5:" && has "$ERR" "Grove/Tree/Crown, which would no longer be there"
    expect 2 scenetool replace oak.tscn main.tscn --force
    has "$ERR" "an instance of itself"
    unchanged
    expect 0 scenetool replace oak.tscn old_oak.tscn
    has grove.tscn res://old_oak.tscn && has old_oak.tscn res://oak.tscn
    expect 0 scenetool check --strict
}

test_a_godot_script_is_replaced_only_if_it_suits_its_nodes() {
    write a.gd 'extends Node2D' 'func _on_ready(): pass' && write b.gd 'extends Node' 'func _on_ready(): pass'
    write c.gd 'extends Control' && write d.gd 'extends Node2D'
    scripted a.gd '[connection signal="ready" from="." to="." method="_on_ready"]' && godot_project
    expect 2 scenetool replace a.gd c.gd
    expect 2 scenetool replace a.gd d.gd
    has "$ERR" "has no method _on_ready"
    expect 0 scenetool replace a.gd b.gd
    has main.tscn res://b.gd
}

# The coin once more, with other fileIDs.
copy_the_coin() {
    sed -E 's/(&|fileID: )(10[0-9][0-9])\b/\17\2/' Assets/Coin.prefab >Assets/Gem.prefab && new_meta Assets/Gem.prefab
    ! cmp -s Assets/Coin.prefab Assets/Gem.prefab || fail "the copy has the same fileIDs"
}

test_a_unity_prefabs_overrides_are_carried_over() {
    project unity && copy_the_coin
    coins 5 >Assets/Cave.unity && new_meta Assets/Cave.unity
    expect 0 scenetool set Assets/Cave.unity --name Coin Coin.id=deep
    expect 0 scenetool set Assets/Cave.unity --expand --name Glow Transform.m_LocalPosition.x=7
    expect 0 scenetool replace Assets/Coin.prefab Assets/Gem.prefab Assets/Cave.unity
    lacks Assets/Cave.unity "$(guid Assets/Coin.prefab)"
    is "$(scenetool get Assets/Cave.unity --name Coin Coin.id)" deep
    is "$(scenetool get Assets/Cave.unity --expand --name Glow Transform.m_LocalPosition.x)" 7
    sed -i 's/m_Name: Glow/m_Name: Halo/' Assets/Coin.prefab
    expect 2 scenetool replace Assets/Gem.prefab Assets/Coin.prefab
    has "$ERR" "the Transform of Coin/Glow"
}

test_a_unity_picture_is_replaced_only_by_one_with_its_sprite() {
    cp -r "$TESTDATA/pack/unity/." .
    printf 'fileFormatVersion: 2\nguid: %s\nTextureImporter:\n  spriteMode: 2\n' "$(guid Assets/Art/Spare.png)" >../meta
    cp ../meta Assets/Art/Spare.png.meta
    expect 2 scenetool replace Assets/Art/Door.png Assets/Door.cs
    expect 2 scenetool replace Assets/Art/Door.png Assets/Art/Spare.png
    has "$ERR" "not imported as a single one"
    sed -i 's/spriteMode: 2/spriteMode: 1/' Assets/Art/Spare.png.meta
    expect 0 scenetool replace Assets/Art/Door.png Assets/Art/Spare.png
    has Assets/Hall.unity "m_Sprite: {fileID: 21300000, guid: $(guid Assets/Art/Spare.png)"
}

test_rename_field_in_godot() {
    write enemy.gd 'class_name Enemy extends Node2D' && write boss.gd 'extends Enemy' && write wall.gd 'extends Node2D'
    write hurt.tres '[gd_resource type="Animation" format=3]' '[resource]' 'tracks/0/path = NodePath(".:hp:x")' \
        'tracks/1/path = NodePath("Wall:hp")'
    scene boss.tscn "$(uses boss.gd)" "$(uses wall.gd)" "$(uses hurt.tres)" '[node name="Boss" type="Node2D" node_paths=PackedStringArray("hp")]' \
        'script = ExtResource("boss")' 'hp = NodePath("Wall")' 'hp_max = 1' "$(node Wall .)" 'script = ExtResource("wall")' 'hp = 2' \
        "$(node Player . AnimationPlayer)" 'anims/hurt = ExtResource("hurt")'
    scene main.tscn "$(uses boss.tscn)" "$(node Main '')" "$(instance Boss . boss)" 'hp = 3'
    write stats.tres '[gd_resource type="Resource" format=3]' "$(uses enemy.gd)" '[resource]' 'script = ExtResource("enemy")' 'hp = 4'
    godot_project && cp -r . ../before
    expect 0 scenetool rename-field Enemy hp health
    is "$(grep -h 'hp\|health' boss.tscn hurt.tres main.tscn stats.tres)" '[node name="Boss" type="Node2D" node_paths=PackedStringArray("health")]
health = NodePath("Wall")
hp_max = 1
hp = 2
tracks/0/path = NodePath(".:health:x")
tracks/1/path = NodePath("Wall:hp")
health = 3
health = 4'
    expect 1 scenetool rename-field enemy.gd hp health
    expect 2 scenetool rename-field Enemy health hp_max
    has "$ERR" "under the new name too"
    expect 2 scenetool rename-field Enemy health 'a b'
    undo_all
    scene door.tscn "$(uses hurt.tres)" "$(node Door '')" "$(node Player . AnimationPlayer)" 'anims/hurt = ExtResource("hurt")'
    expect 2 scenetool rename-field Enemy hp health
    has "$ERR" "hurt.tres:3:29: error: this also serves an object with another script"
}

test_rename_field_leaves_unitys_own_fields() {
    project unity && cp -r . ../before
    scenetool rename-field Coin m_Script script >&2 || true
    same ../before/Assets Assets
}

test_rename_field_in_unity() {
    project unity
    script="{fileID: 11500000, guid: $(guid Assets/Coin.cs), type: 3}"
    write Assets/Spin.anim '%YAML 1.1' '%TAG !u! tag:unity3d.com,2011:' '--- !u!74 &7400000' AnimationClip: '  m_FloatCurves:' \
        '  - attribute: id.x' "    script: $script" '  - attribute: id' '    script: {fileID: 0}' '  m_ClipBindingConstant:' \
        '    genericBindings:' "    - attribute: $(crc id.x)" "      script: $script"
    new_meta Assets/Spin.anim && cp -r . ../before
    before=$(scenetool query Assets --expand --with Coin --field Coin.id)
    expect 0 scenetool rename-field Coin id key
    is "$(scenetool query Assets --expand --with Coin --field Coin.key)" "$before"
    lacks <(cat Assets/*.prefab Assets/*.unity) "propertyPath: id"
    is "$(sed -n 's/.*attribute: //p' Assets/Spin.anim | xargs)" "key.x id $(crc key.x)"
    undo_all
}

test_rename_field_reaches_the_values_of_a_placeholder() {
    write boss.gd 'extends Node2D' && scene wall.tscn "$(node Wall '')"
    scene boss.tscn "$(uses boss.gd)" "$(node Boss '')" 'script = ExtResource("boss")'
    scene main.tscn "$(node Main '')" '[node name="Boss" parent="." instance_placeholder="res://boss.tscn"]' 'hp = 3' \
        '[node name="Wall" parent="." instance_placeholder="res://wall.tscn"]' 'hp = 4'
    godot_project
    expect 0 scenetool rename-field boss.gd hp health
    is "$(grep ' = ' main.tscn | xargs)" "health = 3 hp = 4"
}

test_a_resource_gets_the_class_of_its_new_script() {
    write a.gd 'class_name Sword extends Resource' && write b.gd 'class_name Axe extends Resource' && write c.gd 'extends Resource'
    write item.tres '[gd_resource type="Resource" script_class="Sword" format=3]' "$(uses a.gd)" '[resource]' 'script = ExtResource("a")'
    godot_project
    expect 0 scenetool replace a.gd b.gd
    has item.tres 'script_class="Axe" format'
    expect 0 scenetool replace b.gd c.gd
    has item.tres '[gd_resource type="Resource" format=3]'
}

test_a_field_may_have_accents() {
    project unity && cp -r . ../before
    expect 0 scenetool rename-field Coin id clé
    has Assets/Coin.prefab '  "cl\xE9": ' && has Assets/Level.unity 'propertyPath: "cl\xE9"'
    expect 0 scenetool rename-field Coin clé id
    unchanged
    rm -r ./* ../before && project godot && cp -r . ../before
    expect 0 scenetool rename-field coin.gd save_id clé
    has level.tscn '"clé" = '
    expect 0 scenetool rename-field coin.gd clé save_id
    unchanged
}

test_hazel_replaces_paths_and_handles() {
    mkdir paths handles && cp -r "$TESTDATA/pack/hazel/." paths && cd paths
    expect 2 scenetool replace Assets/Textures/Floor.png Assets/Scenes/Cave.hazel
    expect 0 scenetool replace Assets/Textures/Floor.png Assets/Textures/Spare.png
    has Assets/Scenes/Hall.hazel 'TexturePath: Textures\Spare.png'
    cd ../handles && hazel_yard && touch Assets/Gold.png
    expect 2 scenetool replace Assets/Wood.png Assets/Gold.png
    has "$ERR" "fix --register"
    expect 0 scenetool replace Assets/Wood.png Assets/Iron.png
    is "$(grep -c 'Texture: 8000000002' Assets/Yard.hscene)" 4
    has Assets/AssetRegistry.hzr 8000000001
}

test_a_hazel_material_is_set_and_a_handle_may_be_a_path() {
    hazel_yard
    write Assets/Oak.hmaterial Material: '  AlbedoColor: [1, 1, 1]' '  Roughness: 0.5' '  AlbedoMap: 0'
    expect 0 scenetool set Assets --with Material 'Material.Roughness*=0.5' Material.AlbedoMap=Wood.png
    is "$(tail -n 2 Assets/Oak.hmaterial | xargs)" "Roughness: 0.25 AlbedoMap: 8000000001"
    expect 0 scenetool set Assets/Yard.hscene --name Cart SpriteRenderer.Texture=Assets/Iron.png
    is "$(scenetool get Assets/Yard.hscene --name Cart SpriteRenderer.Texture)" 8000000002
    expect 2 scenetool set Assets/Yard.hscene --name Cart SpriteRenderer.Texture=Gold.png
}

test_rename_field_in_hazel() {
    cp -r "$TESTDATA/pack/hazel/." .
    write Assets/Scripts/Door.cs 'namespace Game { class Door : Entity { public float Speed; } }'
    for class in Door Lamp; do
        printf '\n  - Entity: 70000000%s\n    ScriptComponent:\n      ClassName: Game.%s\n      ScriptFields:\n' "$(printf %d "'$class")" $class
        printf '        - Name: Speed\n          Type: Float\n          Data: 2'
    done >>Assets/Scenes/Hall.hazel
    expect 0 scenetool rename-field Door Speed Pace
    is "$(sed -n 's/.*- Name: //p' Assets/Scenes/Hall.hazel | xargs)" "Pace Speed"
    sed -i 's/- Name: Pace/- ID: 123\n          Name: Pace/' Assets/Scenes/Hall.hazel
    expect 2 scenetool rename-field Door Pace Speed
    has "$ERR" "by a hash of its name"
}

test_rename_field_tells_classes_of_one_name_apart() {
    mkdir hazel godot && cd hazel && hazel_yard
    classes=(Game.Unit Foes.Unit Game.Heroes.Knight Orc Troll)
    write Assets/Game/Unit.cs 'namespace Game { class Unit : Entity { public float Speed; } }'
    write Assets/Foes/Unit.cs 'namespace Foes; class Unit : Entity { public float Speed; }'
    write Assets/Game/Knight.cs 'using Foes; namespace Game.Heroes { class Knight : Unit {} }'
    write Assets/Foes/Orc.cs 'using Foes; class Orc : Unit {}'
    write Assets/Foes/Troll.cs 'using Foes; class Troll : Game.Unit {}'
    for i in "${!classes[@]}"; do
        printf '  - Entity: 600000000%s\n    ScriptComponent:\n      ClassName: %s\n      ScriptFields:\n' "$i" "${classes[i]}"
        printf '        - Name: Speed\n          Type: Float\n          Data: 2\n'
    done >>Assets/Yard.hscene
    expect 0 scenetool rename-field Assets/Game/Unit.cs Speed Pace
    is "$(sed -n 's/.*- Name: //p' Assets/Yard.hscene | xargs)" "Pace Speed Pace Speed Pace"
    cd ../godot && cp -r ../hazel/Assets/{Game,Foes} .
    scene main.tscn "$(uses Foes/Unit.cs)" "$(uses Game/Knight.cs)" "$(node Main '')" 'script = ExtResource("Unit")' 'Speed = 1' \
        "$(node Knight .)" 'script = ExtResource("Knight")' 'Speed = 2'
    godot_project
    expect 0 scenetool rename-field Game/Unit.cs Speed Pace
    has main.tscn 'Speed = 1' && has main.tscn 'Pace = 2'
}

test_an_asset_is_renamed_with_mv() {
    godot_project && resource hero.tres 'speed = 1'
    expect 2 scenetool set hero.tres --all name=villain
    has "$ERR" "to rename a file, use \`scenetool mv\`"
}

run_suite
