#!/bin/bash
# The camera is at z = -10 and spans 10 units in a picture of 200x100: a unit is 10 pixels, and the origin is at
# (100, 50). The sheet is 2x2 pixels of one unit each: red, green, and under them blue, white.
. tests/support/drawing.sh

SHEET=aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa PREFAB=bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb MODEL=cccccccccccccccccccccccccccccccc
BUILT_IN=0000000000000000e000000000000000

header() {
    printf '%s\n' '%YAML 1.1' '%TAG !u! tag:unity3d.com,2011:'
}

# document CLASS:NAME ID FIELD...
document() {
    printf -- '--- !u!%s &%s\n%s:\n' "${1%:*}" "$2" "${1#*:}"
    printf '  %s\n' "${@:3}"
}

# object ID NAME PARENT X Y Z [FIELD...]: its transform is ID + 1, and its parts follow from ID + 2.
object() {
    owner=$1 next=$(($1 + 2))
    document 1:GameObject "$1" "m_Name: $2" "m_IsActive: ${ACTIVE:-1}" "m_Layer: ${LAYER:-0}" 'm_Component:' "- component: {fileID: $(($1 + 1))}"
    document "${TRANSFORM:-4:Transform}" $(($1 + 1)) "m_GameObject: {fileID: $1}" "m_Father: {fileID: $(($3 ? $3 + 1 : 0))}" \
        "m_LocalPosition: {x: $4, y: $5, z: $6}" "${@:7}"
}

part() {
    document "$1" $((next++)) "m_GameObject: {fileID: $owner}" "${@:2}"
}

# sprite FILE_ID [FIELD...]: 1 is the whole sheet, 2 its red pixel by its bottom left, and 3 its green one.
sprite() {
    part 212:SpriteRenderer "m_Sprite: {fileID: $1, guid: $SHEET, type: 3}" "${@:2}"
}

# instance ID GUID TARGET:PATH=VALUE...
instance() {
    local change path overrides=()
    for change in "${@:3}"; do
        path=${change#*:}
        overrides+=("  - target: {fileID: ${change%%:*}, guid: $2, type: 3}" "    propertyPath: ${path%=*}" "    value: ${path#*=}")
    done
    document 1001:PrefabInstance "$1" 'm_Modification:' '  m_TransformParent: {fileID: 0}' '  m_Modifications:' "${overrides[@]}" \
        "m_SourcePrefab: {fileID: 100100000, guid: $2, type: 3}"
}

# scene [ORTHOGRAPHIC]: makes the project, with the objects on standard input, and draws it.
scene() {
    mkdir -p Assets ProjectSettings
    echo 'm_EditorVersion: 2022.3.0f1' >ProjectSettings/ProjectVersion.txt
    image Assets/sheet.tga 2 "$RED" "$GREEN" "$BLUE" "$WHITE"
    cat >Assets/sheet.tga.meta <<END
fileFormatVersion: 2
guid: $SHEET
TextureImporter:
  internalIDToNameTable:
  - first: {213: 3}
    second: green
  textureSettings: {filterMode: 0}
  spriteMode: 2
  spritePixelsToUnits: 1
  spriteSheet:
    sprites:
    - {name: all, rect: {x: 0, y: 0, width: 2, height: 2}, alignment: 0, pivot: {x: 0, y: 0}, internalID: 1}
    - {name: red, rect: {x: 0, y: 1, width: 1, height: 1}, alignment: 9, pivot: {x: 0, y: 0}, internalID: 2}
    - {name: green, rect: {x: 1, y: 1, width: 1, height: 1}, alignment: 0}
    - {name: framed, rect: {x: 0, y: 0, width: 2, height: 2}, border: {x: 1, y: 0, z: 0, w: 1}, internalID: 4}
END
    {
        header
        object 1 Camera 0 0 0 -10
        part 20:Camera "orthographic: ${1:-1}" 'orthographic size: 5' 'field of view: 90' 'm_CullingMask: {m_Bits: 4294967293}'
        cat
    } >Assets/a.unity
    "${DRAW:-draw}" Assets/a.unity --size 200x100
}

test_sprites_have_pivots_flips_tints_and_parents() {
    {
        object 10 Whole 0 -5 0 0 && sprite 1
        object 20 Corner 0 1 1 0 && sprite 2 'm_FlipX: 1'
        object 30 Cart 0 5 0 0 'm_LocalRotation: {x: 0, y: 0, z: 0.70710678, w: 0.70710678}' 'm_LocalScale: {x: 2, y: 2, z: 2}'
        object 40 Load 30 1 0 0 && sprite 3 'm_Color: {r: 1, g: 0.2, b: 1, a: 1}'
        ACTIVE=0 object 50 Off 0 0 0 0
        object 60 UnderOff 50 0 0 0 && sprite 1
        object 70 Disabled 0 0 0 0 && sprite 1 'm_Enabled: 0'
        LAYER=1 object 80 Culled 0 0 0 0 && sprite 1
    } | scene
    boxes 'Whole 40,40,20,20' 'Corner 100,30,10,10' 'Cart/Load 140,20,20,20'
    color 49 49 '#ff0000'
    color 50 50 '#ffffff'
    color 150 30 '#003300'
}

test_sliced_and_tiled_sprites_are_drawn() {
    {
        object 10 Sliced 0 -5 0 0 && sprite 4 'm_DrawMode: 1' 'm_Size: {x: 6, y: 4}'
        object 20 Tiled 0 5 0 0 && sprite 1 'm_DrawMode: 2' 'm_Size: {x: 4, y: 3}'
    } | scene
    boxes 'Sliced 20,30,60,40' 'Tiled 130,35,40,30'
    color 29 39 '#ff0000'
    color 30 39 '#00ff00'
    color 29 40 '#0000ff'
    color 150 64 '#0000ff' # whole tiles start at the bottom left
    color 150 35 '#0000ff'
    color 160 50 '#00ff00'
}

test_order_is_by_layer_then_order_then_distance_and_a_group_is_one() {
    mkdir ProjectSettings
    { header && document 78:TagManager 1 'm_SortingLayers:' '- {uniqueID: 4294967291}' '- {uniqueID: 0}'; } >ProjectSettings/TagManager.asset
    {
        object 10 Near 0 0 0 -1 && sprite 1
        object 20 Far 0 0 1 1 && sprite 1
        object 30 Raised 0 0 0 5 && sprite 1 'm_SortingOrder: 2'
        object 40 Backdrop 0 0 0 -5 && sprite 1 'm_SortingOrder: 99' 'm_SortingLayerID: -5'
        object 50 Group 0 0 0 0 && part 210:SortingGroup 'm_SortingOrder: 1'
        object 60 Top 50 0 0 0 && sprite 1 'm_SortingOrder: 50'
        object 70 Bottom 50 0 0 0 && sprite 1 'm_SortingOrder: -50'
    } | scene
    expect 0 scenetool pick Assets/a.unity 100 45 --size 200x100 --all
    is "$(cut -f2 "$OUT" | xargs)" 'Raised Group/Top Group/Bottom Near Far Backdrop'
    { header && document 30:GraphicsSettings 1 'm_TransparencySortMode: 3' 'm_TransparencySortAxis: {x: 0, y: -1, z: 0}'; } >ProjectSettings/GraphicsSettings.asset
    expect 0 scenetool pick Assets/a.unity 100 45 --size 200x100 --all
    is "$(cut -f2 "$OUT" | xargs)" 'Raised Group/Top Group/Bottom Far Near Backdrop'
}

# tilemap ID NAME LAYOUT ANCHOR X Y Z: one green tile on a grid of 4 by 2.
tilemap() {
    object "$1" "$2" 0 0 0 0
    part 156049354:Grid 'm_CellSize: {x: 4, y: 2, z: 1}' "m_CellLayout: $3"
    part 1839735485:Tilemap 'm_Tiles:' "- first: {x: $5, y: $6, z: $7}" '  second: {m_TileSpriteIndex: 0, m_TileMatrixIndex: 0}' \
        'm_TileSpriteArray:' "- m_Data: {fileID: 3, guid: $SHEET, type: 3}" 'm_TileMatrixArray:' '- m_Data: {e00: 2}' \
        "m_TileAnchor: {x: $4, y: $4, z: 0}"
    part 483693784:TilemapRenderer
}

test_tilemaps_of_each_layout_are_drawn() {
    {
        tilemap 10 Square 0 0.5 -2 1 0 # (-1.5 * 4, 1.5 * 2)
        tilemap 20 Hexagon 1 0 1 -1 0  # (1.5 * 4, -0.75 * 2)
        tilemap 30 Isometric 2 0.5 -2 -1 0 # ((-1.5 + 0.5) * 2, -1.5 - 0.5)
        tilemap 40 Raised 3 0.5 1 0 2  # (1 * 2, 1.5 + 0.5 + 2)
    } | scene
    boxes 'Square 30,15,20,10' 'Hexagon 150,60,20,10' 'Isometric 70,65,20,10' 'Raised 110,5,20,10'
}

test_higher_tiles_cover_lower_ones() {
    { tilemap 10 High 3 0 0 0 2 && tilemap 20 Low 3 0 1 1 0; } | sed 's/^TilemapRenderer:/&\n  m_Mode: 1/' | scene
    boxes 'High 90,25,20,10'
}

test_a_pixel_in_an_instance_names_the_part_and_the_instance() {
    mkdir Assets
    { header && object 10 Chest 0 0 0 0 && object 20 Lid 10 0 2 0 && sprite 1; } >Assets/Chest.prefab
    printf 'fileFormatVersion: 2\nguid: %s\n' "$PREFAB" >Assets/Chest.prefab.meta
    instance 500 "$PREFAB" 10:m_Name=Gold 11:m_LocalPosition.x=3 22:m_Color.r=0 | scene
    boxes 'Gold/Lid 120,20,20,20'
    color 135 35 '#00ffff'
    expect 0 scenetool pick Assets/a.unity 130 30 --size 200x100
    is "$(cat "$OUT")" $'500:20\tGold/Lid'
    is "$(jq -c '.entities[0].instance' legend.json)" '{"id":"500","name":"Gold"}'
}

# rect ID NAME PARENT MIN MAX PIVOT POSITION SIZE: each is `x: X, y: Y`.
rect() {
    TRANSFORM=224:RectTransform object "$1" "$2" "$3" 0 0 0 "m_AnchorMin: {$4}" "m_AnchorMax: {$5}" "m_Pivot: {$6}" \
        "m_AnchoredPosition: {$7}" "m_SizeDelta: {$8}"
}

panel() {
    part 114:MonoBehaviour 'm_Color: {r: 1, g: 1, b: 1, a: 1}' 'm_Sprite: {fileID: 0}'
}

test_ui_is_anchored_scaled_and_laid_out() {
    local zero='x: 0, y: 0' one='x: 1, y: 1'
    {
        TRANSFORM=224:RectTransform object 10 UI 0 0 0 0 'm_LocalScale: {x: 0, y: 0, z: 0}'
        part 223:Canvas 'm_RenderMode: 0'
        part 114:MonoBehaviour 'm_UiScaleMode: 1' 'm_ReferenceResolution: {x: 400, y: 400}' 'm_MatchWidthOrHeight: 0'
        rect 20 Badge 10 "$one" "$one" "$one" 'x: -20, y: -10' 'x: 60, y: 40' && panel
        rect 30 Bar 10 "$zero" 'x: 1, y: 0' 'x: 0.5, y: 0' "$zero" 'x: -40, y: 40'
        part 114:MonoBehaviour 'm_ChildAlignment: 0' 'm_Spacing: 20' 'm_ChildForceExpandWidth: 1' 'm_ChildForceExpandHeight: 1'
        rect 40 One 30 "$zero" "$zero" "$zero" "$zero" "$zero" && panel
        rect 50 Two 30 "$zero" "$zero" "$zero" "$zero" "$zero" && panel
        rect 60 Sign 10 "$zero" "$one" "$zero" "$zero" "$zero"
        part 114:MonoBehaviour 'm_Color: {r: 1, g: 1, b: 1, a: 1}' 'm_Text: <b>I</b>' 'm_FontData: {m_FontSize: 100, m_Alignment: 4}'
        object 70 World 0 7.5 3.5 -5 && sprite 3 'm_SortingOrder: 9'
    } | scene
    owner 100 50 UI/Sign
    jq 'del(.entities[3])' legend.json >rest && mv rest legend.json
    boxes 'UI/Badge 160,5,30,20' 'UI/Bar/One 10,80,85,20' 'UI/Bar/Two 105,80,85,20'
}

test_a_mask_cuts_what_it_holds() {
    local zero='x: 0, y: 0'
    {
        TRANSFORM=224:RectTransform object 10 UI 0 0 0 0 && part 223:Canvas 'm_RenderMode: 0'
        rect 20 Window 10 "$zero" "$zero" "$zero" 'x: 20, y: 20' 'x: 40, y: 30' && panel && part 114:MonoBehaviour 'm_ShowMaskGraphic: 0'
        rect 30 List 20 "$zero" "$zero" "$zero" 'x: 10, y: -50' 'x: 90, y: 70' && panel
        rect 40 Beside 10 "$zero" "$zero" "$zero" 'x: 100, y: 0' 'x: 10, y: 10' && panel
    } | scene
    boxes 'UI/Window/List 30,60,30,20' 'UI/Beside 100,90,10,10'
}

solid() {
    part 33:MeshFilter "m_Mesh: {fileID: $1, guid: ${2:-$BUILT_IN}}"
    part 23:MeshRenderer 'm_Materials:' '- {fileID: 900}'
}

red_material() {
    document 21:Material 900 'm_Shader: {fileID: 46, guid: 0000000000000000f000000000000000}' 'm_SavedProperties:' '  m_Colors:' \
        '  - _BaseColor: {r: 0, g: 0, b: 1, a: 1}' '  - _Color: {r: 1, g: 0, b: 0, a: 1}'
}

test_built_in_shapes_are_left_handed() {
    {
        red_material
        object 10 Cube 0 -8 0 0 'm_LocalScale: {x: 2, y: 4, z: 1}' && solid 10202
        object 20 Cylinder 0 -4.5 0 0 && solid 10206
        object 30 Ball 0 0 0 0 'm_LocalScale: {x: 4, y: 4, z: 4}' && solid 10207
        object 40 Quad 0 0 0 -3 && solid 10210
        object 50 Away 0 5 0 0 'm_LocalRotation: {x: 0, y: 1, z: 0, w: 0}' && solid 10210
        object 60 Mirrored 0 7 0 0 'm_LocalScale: {x: -1, y: 1, z: 1}' && solid 10210
    } | scene
    boxes 'Cube 10,30,20,40' 'Cylinder 50,40,10,20' 'Ball 80,30,40,40' 'Quad 95,45,10,10' 'Mirrored 165,45,10,10'
    hue 20 50 red
    { red_material && object 10 Quad 0 2 1 -5 'm_LocalScale: {x: 2, y: 2, z: 1}' && solid 10210; } | scene 0
    boxes 'Quad 110,30,20,20' # 5 units away at 90 degrees
}

test_models_are_mirrored_scaled_and_found_by_hash() {
    mkdir Assets
    cp "$TESTDATA/drawing/gate.fbx" Assets
    printf 'fileFormatVersion: 2\nguid: %s\nModelImporter:\n  meshes: {globalScale: 2, useFileScale: 1}\n' "$MODEL" >Assets/gate.fbx.meta
    {
        red_material
        instance 500 "$MODEL" -8679921383154817045:m_LocalPosition.x=0 -7665023018881890517:m_LocalPosition.y=-4
        object 10 Leaf 0 0 0 0 && solid 5021715064179871079 "$MODEL"
    } | scene
    boxes 'Leaf 100,10,20,40' 'gate/Left 40,10,20,40' 'gate/Right 140,50,20,40'
    is "$(jq -r '.entities[2].id' legend.json)" 500:-346244200705801105
}

test_a_mesh_that_is_saved_as_text_is_drawn() {
    {
        red_material
        document 43:Mesh 800 'm_SubMeshes:' '- {firstByte: 0, indexCount: 3}' 'm_IndexBuffer: 000001000200' 'm_VertexData:' \
            '  m_VertexCount: 3' '  m_Channels:' '  - {stream: 0, offset: 0, format: 0, dimension: 3}' \
            '  _typelessdata: 000000000000000000000000000000000000804000000000000080400000000000000000'
        object 10 Ramp 0 0 0 0 && part 33:MeshFilter 'm_Mesh: {fileID: 800}' && part 23:MeshRenderer 'm_Materials:' '- {fileID: 900}'
    } | scene
    owner 102 15 Ramp
    owner 135 48 Ramp
    owner 130 20 ''
}

test_what_cannot_be_drawn_is_listed_and_colliders_are_shown() {
    {
        object 10 Lost 0 0 0 0 && sprite 77 'm_Size: {x: 4, y: 2}'
        object 20 Smoke 0 5.05 0 0 && part 198:ParticleSystem && part 61:BoxCollider2D 'm_Size: {x: 2, y: 2}' 'm_Offset: {x: 1, y: 0}'
        instance 500 "$PREFAB" 10:m_Name=Gone
    } | scene
    boxes 'Lost 80,40,40,20'
    is "$(jq -r '.not_drawn[].what' legend.json)" $'an instance: its source is missing\na sprite that Assets/sheet.tga does not have\nParticleSystem'
    draw Assets/a.unity --size 200x100 --overlay colliders
    color 170 50 '#33ff66'
}

# asset FILE DIGIT: writes standard input to the file, and gives it a GUID of that digit.
asset() {
    mkdir -p Assets
    cat >"Assets/$1"
    printf 'fileFormatVersion: 2\nguid: %s\n' "$(guid "$2")" >"Assets/$1.meta"
}

guid() {
    printf '%032d' 0 | tr 0 "$1"
}

# material FILE DIGIT SHADER_DIGIT COLOR...
material() {
    { header && document 21:Material 2100000 "m_Shader: {fileID: 4800000, guid: $(guid "$3"), type: 3}" \
        'm_SavedProperties:' '  m_Colors:' "${@:4}"; } | asset "$1" "$2"
}

test_custom_shaders_give_a_main_colour_or_are_left_out_as_effects() {
    echo 'Properties { _FoamColor _WaterColor } // _Color' | asset water.shader 1
    echo 'GrabPass { }' | asset blur.shader 2
    material water.mat 3 1 '  - _Color: {r: 1, g: 0, b: 0, a: 1}' '  - _FoamColor: {r: 0, g: 1, b: 0, a: 1}' \
        '  - _WaterColor: {r: 0, g: 0, b: 1, a: 1}'
    material blur.mat 4 2
    {
        object 10 Water 0 0 0 0
        part 33:MeshFilter "m_Mesh: {fileID: 10202, guid: $BUILT_IN, type: 0}"
        part 23:MeshRenderer "m_Materials: [{fileID: 2100000, guid: $(guid 3), type: 2}]"
        object 20 Haze 0 0 0 -2
        sprite 1 "m_Materials: [{fileID: 2100000, guid: $(guid 4), type: 2}]"
        object 30 Follow 0 1 0 -10
        part 114:MonoBehaviour 'm_Lens: {OrthographicSize: 1}'
    } | DRAW=look scene
    boxes 'Water 95,45,10,10'
    hue 100 50 blue
    has "$ERR" 'the effect Haze, whose shader cannot be run'
    look Assets/a.unity --size 200x100 --camera Follow
    boxes 'Water 25,25,50,50'
}

# Both files have 3x3 heights, 2 units apart, of which the far right one is 4 units high.
test_terrain_is_drawn_from_binary_or_text() {
    image pixels 1 "$GREEN" && asset green.tga 1 <pixels
    { header && document 1953259897:TerrainLayer 5 "m_DiffuseTexture: {fileID: 2800000, guid: $(guid 1), type: 3}"; } |
        asset grass.terrainlayer 2
    { header && document 156:TerrainData 15600000 "m_SplatDatabase: {m_TerrainLayers: [{fileID: 5, guid: $(guid 2), type: 2}]}" \
        "m_Heightmap: {m_Heights: $(guid 0)fe7f, m_Scale: {x: 2, y: 4, z: 2}}"; } | asset hill.asset 3
    { object 10 Hill 0 0 0 0 && part 218:Terrain "m_TerrainData: {fileID: 15600000, guid: $(guid 3), type: 2}"; } | DRAW=look scene
    is "$(jq '.entities[0].bounds | .[0] + .[2] == 140 and .[1] <= 11 and .[1] + .[3] == 50' legend.json)" true
    hue 135 40 green
    mv shot.png text.png
    for version in 15 22; do
        cp "$ROOT/testdata/drawing/terrain$version.bin" Assets/hill.asset
        look Assets/a.unity --size 200x100
        same shot.png text.png
    done
    head -c -20 Assets/hill.asset >short && mv short Assets/hill.asset
    look Assets/a.unity --size 200x100
    has "$ERR" 'a terrain whose heights cannot be read'
}

test_a_flat_scene_seen_edge_on_is_said_to_be_blank() {
    { object 10 Hero 0 0 0 0 && sprite 1; } | DRAW=true scene
    look Assets/a.unity --angle top
    has "$ERR" 'nothing can be seen from this angle'
}

test_a_prefab_is_drawn_without_its_screen_canvas() {
    DRAW=true scene </dev/null
    {
        header && object 10 Hero 0 0 0 0 && sprite 1
        TRANSFORM=224:RectTransform object 20 Hud 10 0 0 0 && part 223:Canvas 'm_RenderMode: 0'
        part 114:MonoBehaviour 'm_Color: {r: 1, g: 1, b: 1, a: 1}' 'm_Sprite: {fileID: 0}'
    } >Assets/hero.prefab
    look Assets/hero.prefab
    names Hero
    look Assets/hero.prefab --frame Hud
    names Hero/Hud
}

run_suite
