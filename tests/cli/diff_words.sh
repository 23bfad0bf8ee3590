#!/bin/bash
# How a diff reads: names in place of IDs, summaries in place of bulk, and the levels that a change reaches.
. tests/support/suite.sh
. tests/support/unity_merging.sh

LEVEL=Assets/Level.unity

commit() {
    git add -A && git commit -qm change
}

# repository PROJECT: one of testdata's, as the first commit.
repository() {
    cp -r "$TESTDATA/$1/." . && git init -q -b main && commit
}

# prints LINE...: the last command's whole output.
prints() {
    is "$(cat "$OUT")" "$(printf '%s\n' "$@")"
}

# tile_map FORMAT TYPE LINE...
tile_map() {
    printf '[gd_scene format=%s]\n\n[node name="Map" type="%s"]\n' "$1" "$2"
    printf '%s\n' "${@:3}"
}

# unity_tiles X,Y,SPRITE...
unity_tiles() {
    local x y sprite
    header && document 1839735485 5 Tilemap m_Tiles:
    for cell; do
        IFS=, read -r x y sprite <<<"$cell"
        printf '  - first: {x: %s, y: %s, z: 0}\n    second:\n      m_TileSpriteIndex: %s\n' "$x" "$y" "$sprite"
    done
    echo '  m_TileSpriteArray:'
    printf '  - m_RefCount: 1\n    m_Data: {fileID: %s, guid: %s, type: 3}\n' 11 $G 22 $G
}

test_values_that_differ_only_in_type_or_quotes_are_told_apart() {
    tile_map 3 Node 'metadata/a = 2' 'b = "1"' 'c = PackedStringArray("a, b", "c")' 'd = 2' >a.tscn
    tile_map 3 Node 'metadata/a = 2.0' 'b = 1' 'c = PackedStringArray("a", "b, c")' 'd = 2.0' >b.tscn
    expect 1 scenetool diff a.tscn b.tscn
    has "$OUT" 'metadata/a: 2 -> 2.0'
    has "$OUT" 'b: "1" -> 1'
    has "$OUT" 'c: PackedStringArray("a, b", "c") -> PackedStringArray("a", "b, c")'
    lacks "$OUT" Node.d:
}

test_tiles_are_summed_up_in_every_engine() {
    tile_map 2 TileMap 'format = 1' 'tile_data = PoolIntArray( 0, 1, 0, 1, 1, 0, 2, 1, 0 )' >a.tscn
    tile_map 2 TileMap 'format = 1' 'tile_data = PoolIntArray( 0, 1, 0, 2, 5, 0, -131068, 1, 0, -131067, 1, 0 )' >b.tscn
    expect 1 scenetool diff a.tscn b.tscn
    has "$OUT" '2 cells painted, 1 erased, 1 repainted, around 3,-1'
    is "$(wc -l <"$OUT")" 3
    expect 1 scenetool diff a.tscn b.tscn --all
    is "$(wc -l <"$OUT")" 7
    expect 1 scenetool diff a.tscn b.tscn --format json
    is "$(json '[.changes[].kind] | sort | join(" ")')" 'added added changed removed'

    tile_map 3 TileMapLayer >a.tscn
    tile_map 3 TileMapLayer 'tile_map_data = PackedByteArray(0, 0, 57, 0, 242, 255, 0, 0, 1, 0, 2, 0, 0, 0)' >b.tscn
    expect 1 scenetool diff a.tscn b.tscn
    has "$OUT" '1 cell painted, at 57,-14'
    expect 1 scenetool diff b.tscn a.tscn
    has "$OUT" '1 cell erased, at 57,-14'

    unity_tiles 0,0,0 1,0,0 >a.unity
    unity_tiles 0,0,1 1,0,0 40,-3,1 >b.unity
    expect 1 scenetool diff a.unity b.unity
    has "$OUT" '1 cell painted, 1 repainted, from 0,-3 to 40,0'
}

test_a_changed_prefab_names_its_levels() {
    repository instances/unity
    scenetool set Assets/Coin.prefab --name Coin Transform.localPosition.x=4 -q && commit
    echo '// a note' >>Assets/Coin.cs
    expect 0 scenetool diff
    expect 1 scenetool diff HEAD^ HEAD --format json
    is "$(json .levels_changed_by)" '[{"kind":"changed","file":"Assets/Coin.prefab","levels":["Assets/Level.unity"]}]'
    git rm -q Assets/Statue.obj*
    expect 1 scenetool diff
    has "$OUT" 'Assets/Statue.obj (removed)'
    has "$OUT" '      Assets/Level.unity'
}

test_a_changed_texture_names_its_levels() {
    repository hazel/lantern
    cp Assets/Textures/Gem.png Assets/Textures/Crate.png
    expect 1 scenetool diff
    prints Assets/Textures/Crate.png '  changes 1 level:' '      Assets/Scenes/Bay.hazel'
}

test_a_scene_changes_only_the_levels_that_place_it() {
    repository instances/godot
    printf '[gd_scene format=3]\n\n[ext_resource type="PackedScene" path="res://coin.tscn" id="1"]\n\n' >menu.tscn
    printf '[node name="Menu" type="Node"]\nnext = ExtResource("1")\n' >>menu.tscn
    commit
    scenetool set coin.tscn --id . Node2D.z_index=3 -q
    expect 1 scenetool diff --format json
    is "$(json '.levels_changed_by[].levels')" '["level.tscn","gold.tscn"]'
}

# override FILE-ID PATH VALUE: adds one to the level's instance of GoldChest.
override() {
    sed -i "0,/^    m_Modifications:/s//&\n    - target: {fileID: $1, guid: e8c17da30864128a6c4347d9cd729a23, type: 3}\n      propertyPath: $2\n      value: $3\n      objectReference: {fileID: 0}/" $LEVEL
}

test_an_override_names_its_part_and_component_as_its_revision_had_them() {
    repository instances/unity
    scenetool set $LEVEL --expand --name GoldChest/Prize Coin.id=second Transform.localPosition=7,8,9 -q && commit
    local want=('  ~ GoldChest/Prize' '      ~ Transform.m_LocalPosition.y: 5 -> 8'
        '      + Transform.m_LocalPosition: {x: 7, z: 9}' '      ~ Coin.id: chest-coin -> second')
    git mv Assets/Coin.cs Assets/Money.cs && git mv Assets/Coin.cs.meta Assets/Money.cs.meta && git rm -q Assets/Chest.prefab* && commit
    expect 1 scenetool diff HEAD~2 HEAD~1
    is "$(sort "$OUT")" "$(printf '%s\n' $LEVEL "${want[@]}" | sort)"
    expect 0 scenetool log $LEVEL --id 20
    for line in "${want[@]}"; do has "$OUT" "$line"; done
    expect 1 scenetool diff HEAD~2 HEAD~1 --format json
    is "$(json '.changes[] | select(.field == "id") | [.id, .name, .part, .part_id, .component, .new]')" \
        "[\"20\",\"GoldChest\",\"GoldChest/Prize\",\"$(git checkout -q HEAD~1 && scenetool query $LEVEL --expand --name GoldChest/Prize | cut -f 1)\",\"Coin\",\"second\"]"
}

test_what_an_instance_renames_removes_or_has_left_over() {
    repository instances/unity
    sed -i 's/value: Shine/value: Gleam/; /- {fileID: 1002,/d' $LEVEL
    override 404 speed 3
    expect 1 scenetool diff
    has "$OUT" 'GameObject.m_Name: Shine -> Gleam'
    has "$OUT" 'the leftover overrides of 1 deleted part changed'
    has "$OUT" '      + Coin'
    lacks "$OUT" renamed
    lacks "$OUT" 1002
    expect 1 scenetool diff --all
    has "$OUT" 'GoldChest/(deleted part 404)'
}

test_a_reference_is_a_name_or_none() {
    repository instances/unity
    sed -i 's/^  m_IsActive: 1/&\n  key: {fileID: 0}\n  mesh: {fileID: 0}/' $LEVEL && commit
    sed -i 's/key: .*/key: {fileID: 21}/; s/mesh: .*/mesh: {fileID: 10202, guid: 0000000000000000e000000000000000, type: 0}/' $LEVEL
    expect 1 scenetool diff
    has "$OUT" 'key: None -> GoldChest/Prize (Transform)'
    has "$OUT" 'mesh: None -> built-in Cube'
}

test_a_conflict_names_the_part_that_is_overridden() {
    repository instances/unity
    cp $LEVEL ../base && sed s/chest-coin/theirs/ $LEVEL >../theirs && sed -i s/chest-coin/ours/ $LEVEL
    expect 1 scenetool merge ../base $LEVEL ../theirs
    has "$ERR" 'GoldChest/Prize (Coin): id: both sides changed it'
}

test_a_conflict_over_a_removed_tile_layer_reads_as_in_the_editor() {
    tile_map 3 TileMap 'format = 2' 'layer_0/name = "Ground"' >removed.tscn
    { cat removed.tscn && printf '%s\n' 'layer_1/name = "Walls"' 'layer_1/tile_data = PackedInt32Array(5, 0, 0)'; } >base.tscn
    sed 's/5, 0, 0/&, 6, 0, 1/' base.tscn >painted.tscn
    expect 1 scenetool merge base.tscn painted.tscn removed.tscn -o out.tscn
    is "$(cat "$ERR")" 'painted.tscn: error: Map: layer 1 (Walls): we changed it, and they removed it [conflict]
    base:   name: Walls, tile_data: 1 cell
    ours:   name: Walls, tile_data: 2 cells (1 painted)
    theirs: (none)'
    expect 1 scenetool merge base.tscn removed.tscn painted.tscn -o out.tscn
    has "$ERR" 'Map: layer 1 (Walls): we removed it, and they changed it'
    has "$ERR" 'tile_data: 2 cells (1 painted)'
}

test_what_is_new_says_what_and_where_it_is() {
    repository instances/godot
    cat >>gold.tscn <<'END'

[node name="Sign" type="Label" parent="."]
position = Vector2(12.004, -40)
layout_mode = 0
text = "Keep out"

[node name="Spare" parent="." instance=ExtResource("1_base")]
position = Vector2(3, 4)
z_index = 2

[node name="Shape" parent="Spare" index="0"]
disabled = true
END
    cp gold.tscn copy.tscn && git add copy.tscn
    expect 1 scenetool diff
    has "$OUT" '+ (the whole file): instance of coin.tscn at (1, 1); with 4 under it: '
    has "$OUT" '+ Gold/Sign: Label at (12, -40); text: Keep out'
    has "$OUT" '+ Gold/Spare: instance of coin.tscn at (3, 4); z_index: 2'
    has "$OUT" '+ CollisionShape2D.disabled: true'
}

test_a_new_node_is_not_also_changed() {
    local scene='[gd_scene format=3]\n\n[sub_resource type="CircleShape2D" id="Shape_a"]\nradius = %s\n\n[node name="R" type="Node"]\n\n'
    # shellcheck disable=SC2059
    printf "$scene"'[node name="%s" type="%s" parent="."]\nshape = SubResource("Shape_a")\n' 1.0 Old CollisionShape2D >a.tscn
    sed 's/1\.0/2.0/; s/"Old" type="CollisionShape2D"/"New" type="ShapeCast2D"/' a.tscn >b.tscn
    expect 1 scenetool diff a.tscn b.tscn
    prints b.tscn '  - R/Old' '  + R/New: ShapeCast2D; shape: CircleShape2D (radius: 2.0)'
}

test_a_new_node_does_not_hide_a_change_to_what_it_shares() {
    {
        printf '[gd_scene format=3]\n\n[sub_resource type="Gradient" id="Ramp"]\ninterpolation_mode = 1\n'
        printf '\n[sub_resource type="GradientTexture2D" id="%s"]\ngradient = SubResource("Ramp")\nwidth = %s\n' A 1 B 2
        printf '\n[node name="R" type="Node"]\n'
        printf '\n[node name="%s" type="%s" parent="."]\ntexture = SubResource("%s")\n' Old Sprite2D A Kept Sprite2D B
    } >a.tscn
    sed 's/mode = 1/mode = 2/; s/"Old" type="Sprite2D"/"New" type="TextureRect"/' a.tscn >b.tscn
    expect 1 scenetool diff a.tscn b.tscn
    has "$OUT" 'Gradient.interpolation_mode: 1 -> 2'
}

test_bulk_is_summed_up_and_all_has_the_rest() {
    asset 'curve:' "$(printf -- '- {time: %s, value: 0}\n  ' {1..20})" "note: $(printf 'word %.0s' {1..60})end" >a.asset
    sed 's/value: 0/value: 1/; s/end$/stop/' a.asset >b.asset
    expect 1 scenetool diff a.asset b.asset
    prints b.asset '  ~ MonoBehaviour Data' '      ~ curve: 20 items changed' \
        '      ~ note: …ord word word word word end -> …ord word word word word stop'
    expect 1 scenetool diff a.asset b.asset --all
    has "$OUT" 'curve: 20 items changed'
    has "$OUT" 'curve[19].value: 0 -> 1'

    tile_map 3 Node2D >a.tscn
    { cat a.tscn && printf '\n[node name="Flock" type="Node2D" parent="."]\n' && printf '\n[node name="Bat%s" type="Node2D" parent="Flock"]\n' {1..9}; } >b.tscn
    expect 1 scenetool diff a.tscn b.tscn
    prints b.tscn '  + Map/Flock: Node2D; with 9 under it: Bat1, Bat2, Bat3, Bat4, Bat5, …'
    expect 1 scenetool diff b.tscn a.tscn
    has "$OUT" '  - Map/Flock: with 9 under it: Bat1, '
    expect 1 scenetool diff a.tscn b.tscn --stat
    prints 'b.tscn: 10 added, 0 removed, 0 changed'
}

test_summaries_count_all_that_they_stand_for() {
    asset 'list:' "$(printf -- '- %s\n  ' {a..n})end: 0" >a.asset
    asset 'list:' "$(printf -- '- %s\n  ' {U..Z} a b {i..n})end: 0" >b.asset
    expect 1 scenetool diff a.asset b.asset
    has "$OUT" 'list: 6 items added, 6 removed'

    tile_map 3 Node2D >a.tscn
    { cat a.tscn && printf '\n[node name="Flock" type="Node2D" parent="."]\n' && printf '\n[node name="Bat%s" type="Node2D" parent="Flock"]\n' {1..9}; } >b.tscn
    { header && for i in {1..9}; do document 114 "$i" MonoBehaviour "speed: $i"; done; } >c.asset
    sed 's/speed: /&1/' c.asset >d.asset
    for all in '' --all; do
        expect 1 scenetool diff a.tscn b.tscn --format markdown $all
        has "$OUT" '| 10 added, 0 removed, 0 changed |'
        expect 1 scenetool diff c.asset d.asset --format markdown $all
        has "$OUT" '9 unnamed objects changed'
        has "$OUT" '| 0 added, 0 removed, 9 changed |'
    done
}

# crate ID PARENT: a GameObject with the ID 1<ID>, and its Transform.
crate() {
    document 1 "1$1" GameObject 'm_Component:' "- component: {fileID: 2$1}" 'm_Name: Crate'
    document 4 "2$1" Transform "m_GameObject: {fileID: 1$1}" "m_Father: {fileID: $2}"
}

test_a_new_entity_does_not_take_the_children_of_its_namesake() {
    { header && crate 11 0; } >a.unity
    { header && crate 10 0 && crate 11 0 && for i in {21..29}; do crate "$i" 211; done; } >b.unity
    expect 1 scenetool diff a.unity b.unity
    lacks "$OUT" 'under it'
    is "$(grep -c '+ Crate/Crate' "$OUT")" 9
}

test_long_data_shows_what_it_became() {
    local numbers
    numbers=$(seq -s ', ' 50)
    tile_map 3 Node {a,b,c,d}" = PackedInt32Array($numbers)" >a.tscn
    tile_map 3 Node 'a = PackedInt32Array()' 'b = null' "c = PackedFloat32Array($numbers)" "d = PackedInt32Array(7$numbers)" >b.tscn
    expect 1 scenetool diff a.tscn b.tscn
    has "$OUT" 'a: 50 numbers -> PackedInt32Array()'
    has "$OUT" 'b: 50 numbers -> null'
    has "$OUT" '-> PackedFloat32Array(1, '
    has "$OUT" 'd: 1 of 50 numbers changed'
    asset "data: $(printf 'ab%.0s' {1..100})" >a.asset && asset 'data: 5' >b.asset
    expect 1 scenetool diff a.asset b.asset
    has "$OUT" 'data: 100 bytes of data -> 5'
}

test_a_level_that_loses_its_asset_is_changed() {
    mkdir unity godot && cd unity && repository instances/unity
    chmod +x Assets/Statue.obj
    expect 0 scenetool diff
    git mv Assets/Statue.obj Assets/Bust.obj && git mv Assets/Statue.obj.meta Assets/Bust.obj.meta
    sed -i 's/^guid: ..../guid: 0000/' Assets/Coin.prefab.meta
    expect 1 scenetool diff --format json
    is "$(json .levels_changed_by)" '[{"kind":"changed","file":"Assets/Coin.prefab","levels":["Assets/Level.unity"]}]'

    cd ../godot && repository instances/godot
    echo >a.png && printf '[gd_scene format=3]\n\n[ext_resource type="Texture2D" path="res://a.png" id="1"]\n\n' >menu.tscn
    printf '[node name="Menu" type="Sprite2D"]\ntexture = ExtResource("1")\n' >>menu.tscn && commit
    git mv a.png b.png
    expect 1 scenetool diff
    prints 'a.png (removed)' '  changes 1 level:' '      menu.tscn'
    sed -i s/a.png/b.png/ menu.tscn
    expect 1 scenetool diff
    lacks "$OUT" level
}

test_an_instance_keeps_its_names_when_its_prefab_is_removed() {
    repository instances/unity
    git rm -q Assets/GoldChest.prefab* && sed -i 's/chest-coin/x/' $LEVEL
    git mv $LEVEL Assets/Cave.unity
    expect 1 scenetool diff
    has "$OUT" '  ~ GoldChest/Prize'
    has "$OUT" 'Coin.id: chest-coin -> x'
    lacks "$OUT" Shine
    has "$OUT" '      Assets/Cave.unity'
}

test_a_diff_adds_to_the_index_cache_but_makes_no_state_folder() {
    repository instances/unity
    echo >>Assets/Statue.obj && commit
    expect 1 scenetool diff HEAD^ HEAD
    cp "$OUT" ../cold
    mkdir .scenetool || fail "the diff made it"
    for _ in 1 2; do expect 1 scenetool diff HEAD^ HEAD; done
    has .scenetool/index 'scenetool index 1'
    is "$(cat "$OUT")" "$(cat ../cold)"
}

test_json_does_not_give_a_removed_part_as_a_removed_instance() {
    repository instances/unity
    sed -i '0,/^    m_Modifications:/s//    m_RemovedGameObjects:\n    - {fileID: 2614180617675867122, guid: G, type: 3}\n    - {fileID: 404, guid: G, type: 3}\n&/; s/guid: G,/guid: e8c17da30864128a6c4347d9cd729a23,/g' $LEVEL
    expect 1 scenetool diff --format json
    is "$(json '[.changes[] | .component + .field | select(. == "")] | length')" 0
    has "$OUT" GoldChest/Prize/Shine
}

test_a_conflict_names_a_tile_and_a_scene_of_the_build() {
    unity_tiles 0,0,0 1,0,0 >base.unity && unity_tiles 0,0,1 1,0,0 >ours.unity && unity_tiles 1,0,0 >theirs.unity
    expect 1 scenetool merge {base,ours,theirs}.unity -o out.unity
    has "$ERR" "ours:   {fileID: 22, guid: $G"
    lacks "$ERR" m_TileSpriteIndex

    { header && document 1045 1 EditorBuildSettings m_Scenes: '- enabled: 1' '  path: Assets/Menu.unity' "  guid: $G"; } >base.asset
    sed 's/enabled: 1/enabled: 0/' base.asset >ours.asset
    { header && document 1045 1 EditorBuildSettings 'm_Scenes: []'; } >theirs.asset
    expect 1 scenetool merge {base,ours,theirs}.asset -o out.asset
    has "$ERR" 'm_Scenes[Assets/Menu.unity]: we changed it, and they removed it'
    has "$ERR" 'ours:   disabled'
    header >base.asset
    expect 1 scenetool merge {base,ours,theirs}.asset -o out.asset
    has "$ERR" 'm_Scenes[Assets/Menu.unity]'
}

test_sidecars_that_come_with_their_assets_are_counted() {
    repository instances/unity
    for i in 1 2 3; do echo >Assets/$i.txt && printf 'fileFormatVersion: 2\nguid: %032d\n' $i >Assets/$i.txt.meta; done
    git rm -q Assets/Coin.cs.meta && git add -A
    expect 1 scenetool diff -- Assets/?.txt.meta Assets/Coin.cs.meta
    has "$OUT" 'and 2 more sidecars, added with the assets'
    has "$OUT" Assets/Coin.cs.meta
}

test_markdown_keeps_text_as_text_and_fits_a_comment() {
    tile_map 3 Label 'text = "a"' >a.tscn
    # shellcheck disable=SC2016
    tile_map 3 Label 'text = "</code><img src=x> `*b*` [l](http://x) @team | a_b _c_' '# d"' >'b|.tscn'
    expect 1 scenetool diff a.tscn 'b|.tscn' --format markdown
    has "$OUT" '| <code>b&#124;.tscn</code> | 0 added, 0 removed, 1 changed |'
    has "$OUT" '  - <code>Label.text: a -&gt; &lt;/code&gt;&lt;img src=x&gt; &#96;&#42;b&#42;&#96; &#91;l&#93;(http&#58;//x) &#64;team &#124; a_b &#95;c&#95;\n&#35; d</code>'
    expect 0 scenetool diff a.tscn a.tscn --format markdown
    has "$OUT" 'No scene has changed.'

    git init -q
    for i in {1..40}; do cp a.tscn "$i.tscn"; done
    commit
    printf '\n[node name="%s" type="Label" parent="."]\ntext = "[[[[[[[[[[[[[[[[[[[["\n' {1..70} | tee -a ./[0-9]*.tscn >/dev/null
    expect 1 scenetool diff --format markdown
    (($(wc -c <"$OUT") < 65536)) || fail "it is too long for a comment"
    has "$OUT" '| and 10 more files | |'
    has "$OUT" 'This leaves out '
    is "$(grep -c '<details>' "$OUT")" "$(grep -c '</details>' "$OUT")"
}

run_suite
