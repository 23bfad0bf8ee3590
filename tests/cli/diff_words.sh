#!/bin/bash
# How a diff reads: names in place of IDs, summaries in place of bulk, and the levels that a change reaches.
. tests/support/suite.sh
. tests/support/unity_merging.sh

commit() {
    git add -A && git commit -qm "${1:-change}"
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

run_suite
