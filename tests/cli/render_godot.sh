#!/bin/bash
# The viewport is 200x100. The sheet is 2x2 pixels: red, green, and under them blue, white. In 3D the camera is at
# z = 10 and spans 10 units, so a unit is 10 pixels and the origin is at (100, 50).
. tests/support/drawing.sh

# node NAME TYPE PARENT PROPERTY...
node() {
    printf '\n[node name="%s" type="%s"%s]\n' "$1" "$2" "${3:+ parent=\"$3\"}"
    printf '%s\n' "${@:4}"
}

resource() {
    printf '\n[sub_resource type="%s" id=%s]\n' "$1" "$2"
    printf '%s\n' "${@:3}"
}

# sprite NAME PARENT X Y PROPERTY...: the sheet, 20 pixels wide.
sprite() {
    node "$1" "${TYPE:-Sprite2D}" "$2" 'texture = ExtResource(1)' "position = Vector2($3, $4)" 'scale = Vector2(10, 10)' "${@:5}"
}

# scene FORMAT [FILE...]: makes the project, with the sections on standard input, and draws it. Each file is an
# external resource, from 2 on.
scene() {
    local id=0 file
    printf '%s\n' config_version=5 '[display]' window/size/{viewport_,}width=200 window/size/{viewport_,}height=100 "${STRETCH:-}" \
        '[rendering]' textures/canvas_textures/default_texture_filter=0 >project.godot
    image sheet.tga 2 "$RED" "$GREEN" "$BLUE" "$WHITE"
    {
        echo "[gd_scene format=$1]"
        for file in sheet.tga "${@:2}"; do echo "[ext_resource type=\"Resource\" path=\"res://$file\" id=$((++id))]"; done
        cat
    } >a.tscn
    "${DRAW:-draw}" a.tscn
}

test_sprites_are_placed_from_the_top_left() {
    {
        resource AtlasTexture 1 'atlas = ExtResource(1)' 'region = Rect2(1, 0, 1, 1)' 'margin = Rect2(1, 0, 1, 1)'
        resource SpriteFrames 2 'animations = [{"name": &"idle", "frames": [{"texture": ExtResource(1)}]},' \
            '{"name": &"run", "frames": [{"texture": SubResource(1)}]}]'
        node Root Node2D ''
        sprite Plain . 20 20 'flip_h = true'
        sprite Frame . 50 10 'hframes = 2' 'vframes = 2' 'frame = 2' 'centered = false' 'offset = Vector2(1, 0)'
        node Cart Node2D . 'position = Vector2(100, 20)' 'rotation = 1.57079637' 'modulate = Color(1, 0.2, 1, 1)'
        sprite Load Cart 30 0 'region_enabled = true' 'region_rect = Rect2(0, 0, 2, 1)'
        TYPE=AnimatedSprite2D sprite Runner . 150 20 'sprite_frames = SubResource(2)' 'animation = &"run"'
        node Hidden Node2D . 'visible = false'
        sprite Child Hidden 20 80
    } | scene 3
    boxes 'Root/Plain 10,10,20,20' 'Root/Frame 60,10,10,10' 'Root/Cart/Load 95,40,10,20' 'Root/Runner 150,10,10,10'
    color 19 19 '#00ff00'
    color 65 15 '#0000ff'
    color 100 55 '#003300'
    is "$(jq -r '.entities[2].id' legend.json)" Cart/Load
}

test_order_is_by_layer_then_z_then_y_then_the_tree() {
    {
        node Root Node2D ''
        node Hud CanvasLayer . && sprite Icon Hud 50 50 'z_index = -100'
        sprite Raised . 50 50 'z_index = 1'
        sprite Parent . 50 50 && node Shadow Sprite2D Parent 'texture = ExtResource(1)' 'show_behind_parent = true'
        node Sorted Node2D . 'y_sort_enabled = true'
        sprite Low Sorted 50 54 && sprite High Sorted 50 46
        node Nested Node2D Sorted 'y_sort_enabled = true' && sprite Middle Sorted/Nested 50 50
    } | scene 3
    expect 0 scenetool pick a.tscn 50 50 --all
    is "$(cut -f1 "$OUT" | xargs)" 'Hud/Icon Raised Sorted/Low Sorted/Nested/Middle Sorted/High Parent Parent/Shadow'
}

test_cameras_zoom_by_version_and_layers_ignore_them() {
    {
        node Root Node2D '' && sprite Thing . 1010 500
        node Eye Camera2D . 'position = Vector2(1000, 520)' 'zoom = Vector2(2, 2)' 'limit_bottom = 525'
        node Hud CanvasLayer . && sprite Icon Hud 10 10
        node Back ParallaxBackground . && node Far ParallaxLayer Back 'motion_scale = Vector2(0.1, 0)' && sprite Hill Back/Far 120 30
    } | STRETCH='window/stretch/mode="canvas_items"' scene 3
    boxes 'Root/Thing 100,30,40,40' 'Root/Hud/Icon 0,0,20,20' 'Root/Back/Far/Hill 30,40,40,40'
    draw a.tscn --size 100x50
    boxes 'Root/Thing 50,15,20,20' 'Root/Hud/Icon 0,0,10,10' 'Root/Back/Far/Hill 15,20,20,20'
    draw a.tscn --size 44x44 --fit
    boxes 'Root/Thing 2,2,40,40'
    printf '[params]\nflags/filter=false\n' >sheet.tga.import
    { node Root Node2D '' && TYPE=Sprite sprite Thing . 20 0 && node Eye Camera2D . 'current = true' 'zoom = Vector2( 2, 2 )'; } | scene 2
    boxes 'Root/Thing 105,45,10,10'
    color 109 49 '#ff0000'
}

test_godot_4_tile_maps_are_drawn() {
    {
        resource TileSetAtlasSource 1 'texture = ExtResource(1)' 'texture_region_size = Vector2i(2, 2)' '0:0/0 = 0'
        resource TileSet 2 'tile_size = Vector2i(4, 4)' 'sources/7 = SubResource(1)'
        resource TileSet 3 'tile_size = Vector2i(8, 4)' 'tile_shape = 1' 'tile_layout = 5' 'sources/7 = SubResource(1)'
        resource TileSet 4 'tile_size = Vector2i(8, 8)' 'tile_shape = 3' 'sources/7 = SubResource(1)'
        resource TileSet 5 'tile_size = Vector2i(8, 8)' 'tile_shape = 3' 'tile_offset_axis = 1' 'sources/7 = SubResource(1)'
        node Root Node2D '' 'scale = Vector2(5, 5)'
        # Cell (1, 0), transposed and flipped; and cell (0, 0), whose tile the set lacks.
        node Square TileMap . 'tile_set = SubResource(2)' 'layer_0/tile_data = PackedInt32Array(1, 7, 1342177280, 0, 65543, 0)'
        node Diamond TileMapLayer . 'tile_set = SubResource(3)' 'tile_map_data = PackedByteArray("AAAEAAEABwAAAAAAAAA=")'
        node Rows TileMapLayer . 'tile_set = SubResource(4)' 'tile_map_data = PackedByteArray(0, 0, 3, 0, 1, 0, 7, 0, 0, 0, 0, 0, 0, 0)'
        node Columns TileMapLayer . 'tile_set = SubResource(5)' 'tile_map_data = PackedByteArray(0, 0, 1, 0, 1, 0, 7, 0, 0, 0, 0, 0, 0, 0)'
    } | scene 4
    boxes 'Root/Square 25,5,10,10' 'Root/Diamond 75,55,10,10' 'Root/Rows 155,45,10,10' 'Root/Columns 45,75,10,10'
    color 25 5 '#0000ff'
    color 34 5 '#ff0000'
}

test_godot_3_tile_maps_are_drawn() {
    {
        resource TileSet 1 '0/texture = ExtResource( 1 )' '0/region = Rect2( 0, 0, 2, 2 )' '1/texture = ExtResource( 1 )' \
            '1/region = Rect2( 0, 0, 2, 2 )' '1/tile_mode = 2' '1/autotile/tile_size = Vector2( 1, 1 )'
        node Root Node2D '' 'scale = Vector2( 10, 10 )'
        node Square TileMap . 'tile_set = SubResource( 1 )' 'cell_size = Vector2( 2, 2 )' 'format = 1' 'tile_data = PoolIntArray( 65537, 536870912, 0 )'
        node Diamond TileMap . 'tile_set = SubResource( 1 )' 'mode = 1' 'cell_size = Vector2( 4, 2 )' 'format = 1' 'tile_data = PoolIntArray( 65541, 1, 65536 )'
    } | scene 2
    boxes 'Root/Square 20,20,20,20' 'Root/Diamond 60,60,10,10'
    color 20 20 '#00ff00'
    color 65 65 '#0000ff'
}

test_polygons_lines_and_other_kinds_of_image_are_drawn() {
    cp "$TESTDATA"/drawing/tile.{svg,webp} .
    printf '[params]\nsvg/scale=2.0\n' >tile.svg.import
    {
        node Root Node2D ''
        node Cup Polygon2D . 'polygon = PackedVector2Array(0, 0, 10, 0, 10, 20, 20, 20, 20, 0, 30, 0, 30, 30, 0, 30)' 'color = Color(1, 0, 0, 1)'
        node Pipe Line2D . 'points = PackedVector2Array(50, 10, 80, 10, 80, 40)' 'width = 4.0'
        node Svg Sprite2D . 'texture = ExtResource(2)' 'position = Vector2(120, 20)'
        node Webp Sprite2D . 'texture = ExtResource(3)' 'position = Vector2(150, 20)'
        node Lost Sprite2D . 'texture = ExtResource(4)' 'position = Vector2(150, 70)'
        node Sparks CPUParticles2D .
    } | scene 3 tile.svg tile.webp lost.png
    boxes 'Root/Cup 0,0,30,30' 'Root/Pipe 50,8,32,32' 'Root/Svg 110,14,20,12' 'Root/Webp 147,18,6,4' 'Root/Lost 134,54,32,32'
    is "$(jq -c '[.entities[0, 1].pixels]' legend.json)" '[700,240]'
    color 120 20 '#ff8000'
    color 150 20 '#0080ff'
    is "$(jq -r '.not_drawn[].what' legend.json)" $'res://lost.png: the file is missing\nCPUParticles2D'
}

test_controls_are_anchored_and_contained() {
    {
        resource StyleBoxFlat 1 'bg_color = Color(0, 0, 1, 1)' content_margin_{left,top,right,bottom}' = 5.0'
        node Root Control '' anchor_{right,bottom}' = 1.0'
        node Badge ColorRect . anchor_{left,right}' = 1.0' 'offset_left = -30.0' 'offset_right = -10.0' 'offset_bottom = 10.0'
        node Bar PanelContainer . anchor_{top,right,bottom}' = 1.0' 'grow_vertical = 0' 'theme_override_styles/panel = SubResource(1)'
        node Row HBoxContainer Bar 'theme_override_constants/separation = 10'
        node Fixed ColorRect Bar/Row 'custom_minimum_size = Vector2(30, 20)'
        node Rest TextureRect Bar/Row 'size_flags_horizontal = 3' 'texture = ExtResource(1)' 'stretch_mode = 5'
    } | scene 3
    boxes 'Root/Badge 170,0,20,10' 'Root/Bar 0,70,200,30' 'Root/Bar/Row/Fixed 5,75,30,20' 'Root/Bar/Row/Rest 110,75,20,20'
    color 2 72 '#0000ff'
}

test_a_control_clips_what_it_holds() {
    {
        node Root Control '' 'offset_left = 10.0' 'offset_right = 40.0' 'offset_bottom = 30.0' 'clip_contents = true'
        node Big TextureRect . 'texture = ExtResource(1)' 'offset_left = -10.0' 'offset_right = 70.0' 'offset_bottom = 40.0'
    } | scene 3
    boxes 'Root/Big 10,0,30,30'
    color 39 19 '#ff0000'
    color 39 20 '#0000ff'
}

at() {
    echo "transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, $1, $2, $3)"
}

world() {
    node Root Node3D ''
    node Eye Camera3D . "$(at 0 0 10)" "projection = ${1:-1}" 'size = 10.0' 'fov = 90.0'
}

test_primitives_are_right_handed() {
    {
        resource StandardMaterial3D 1 'albedo_color = Color(1, 0, 0, 1)'
        resource StandardMaterial3D 2 'albedo_color = Color(0, 1, 0, 1)'
        resource BoxMesh 3 'size = Vector3(4, 2, 1)' 'material = SubResource(1)'
        resource QuadMesh 4 'material = SubResource(1)'
        resource CapsuleMesh 5 'radius = 1.0' 'height = 6.0'
        world
        node Box MeshInstance3D . 'mesh = SubResource(3)' 'transform = Transform3D(0, -1, 0, 2, 0, 0, 0, 0, 1, -7, 0, 0)'
        node Front MeshInstance3D . 'mesh = SubResource(4)' "$(at 0 1 2)" 'surface_material_override/0 = SubResource(2)'
        node Pill MeshInstance3D . 'mesh = SubResource(5)'
        node Away MeshInstance3D . 'mesh = SubResource(4)' 'transform = Transform3D(-1, 0, 0, 0, 1, 0, 0, 0, -1, 3, 0, 0)'
        node Block CSGBox3D . "$(at 5.5 0.5 0)"
        node Card Sprite3D . "$(at 8 0 0)" 'texture = ExtResource(1)' 'pixel_size = 1.0' 'texture_filter = 0'
    } | scene 3
    boxes 'Root/Box 20,10,20,80' 'Root/Front 95,35,10,10' 'Root/Pill 90,20,20,60' 'Root/Block 150,40,10,10' 'Root/Card 170,40,20,20'
    hue 30 50 red
    hue 100 40 green
    color 175 45 '#ff0000'
    { resource QuadMesh 1 'size = Vector2(2, 2)' && world 0 && node Quad MeshInstance3D . 'mesh = SubResource(1)' "$(at 2 1 5)"; } | scene 3
    boxes 'Root/Quad 110,30,20,20' # 5 units away at 90 degrees
}

test_grid_maps_are_drawn_and_godot_3_has_its_own_sizes() {
    {
        resource CubeMesh 1 'size = Vector3( 4, 2, 2 )'
        resource MeshLibrary 2 'item/3/mesh = SubResource( 1 )'
        resource CubeMesh 3
        node Root Spatial '' && node Eye Camera . "$(at 0 0 10)" 'projection = 1' 'size = 10.0'
        # Cell (-3, 0, 0), turned a quarter about z.
        node Grid GridMap . 'mesh_library = SubResource( 2 )' 'data = {"cells": PoolIntArray( 65533, 0, 65539 )}'
        node Cube MeshInstance . 'mesh = SubResource( 3 )'
    } | scene 2
    boxes 'Root/Grid 40,20,20,40' 'Root/Cube 90,40,20,20'
}

test_array_meshes_of_both_versions_are_drawn() {
    local corners='0,0,0,0, 0,0,0,0, 0,0,0,0,  0,0,0,0, 0,0,128,64, 0,0,0,0,  0,0,128,64, 0,0,0,0, 0,0,0,0' # 4.0 is 0,0,128,64
    {
        resource ArrayMesh 1 "_surfaces = [{\"format\": 34359738369, \"primitive\": 3, \"vertex_count\": 3, \"vertex_data\": PackedByteArray($corners)}]"
        resource ArrayMesh 2 "surfaces/0 = {\"format\": 1, \"primitive\": 4, \"vertex_count\": 3, \"array_data\": PoolByteArray($corners)}"
        world && node New MeshInstance3D . 'mesh = SubResource(1)' && node Old MeshInstance3D . 'mesh = SubResource(2)' "$(at -5 0 0)"
    } | scene 3
    owner 102 15 Root/New
    owner 130 20 ''
    owner 85 48 Root/Old
}

test_the_parts_of_a_model_are_named_and_overridden() {
    cp "$TESTDATA/drawing/figure.gltf" .
    {
        world
        printf '[node name="%s" parent="." instance=ExtResource(2)]\n%s\n' Plain "$(at -8 0 0)" Moved "$(at 2 0 0)"
        printf '[node name="Arm_L" parent="Moved/Body"]\n%s\n' "$(at 0 -3 0)"
    } | scene 3 figure.gltf
    boxes 'Root/Moved/Body 120,30,10,20' 'Root/Moved/Body/Arm_L 120,60,10,20' 'Root/Plain/Body 20,30,10,20' 'Root/Plain/Body/Arm_L 40,30,10,20'
    hue 25 40 blue
    expect 0 scenetool pick a.tscn 45 40 --format json
    is "$(json '.hits[] | [.id, .instance.id, .instance.name]')" '["Plain/Body/Arm_L","Plain","Root/Plain"]'
}

test_a_binary_scene_is_listed_and_leaves_2d_flat() {
    printf 'RSRC\0' >hut.scn
    { node Root Node2D '' && sprite Plain . 20 20 && echo '[node name="Hut" parent="." instance=ExtResource(2)]'; } | scene 3 hut.scn
    boxes 'Root/Plain 10,10,20,20'
    is "$(jq -r '.not_drawn[].what' legend.json)" 'hut.scn: the file is binary'
}

test_colliders_follow_the_camera() {
    {
        resource RectangleShape2D 1 'size = Vector2(41, 21)'
        node Root Node2D '' && node Eye Camera2D . 'position = Vector2(500, 500)'
        node Shape CollisionShape2D . 'position = Vector2(510, 520)' 'shape = SubResource(1)'
    } | scene 3
    draw a.tscn --overlay colliders
    color 130 70 '#33ff66'
    color 110 80 '#33ff66'
    boxes
}

# Five sprites in a row that is 100 pixels long, from (1000, 0).
row() {
    for i in 0 1 2 3 4; do sprite "S$i" . $((1010 + 20 * i)) 10; done
}

# rectangle NAME PARENT WIDTH HEIGHT PROPERTY...
rectangle() {
    node "$1" ColorRect "$2" "offset_right = $3" "offset_bottom = $4" "${@:5}"
}

test_a_fitted_view_leaves_out_strays_and_crops_backdrops() {
    { node Root Node2D '' && rectangle Sky . 9000 9000 && row && sprite Stray . 90000 0; } | DRAW=true scene 3
    look a.tscn --fit --size 110x22 --hide Sky
    boxes Root/S{'0 5','1 25','2 45','3 65','4 85'},1,20,20
    look a.tscn --fit --size 110x22
    boxes 'Root/Sky 0,1,110,21' Root/S{'0 5','1 25','2 45','3 65','4 85'},1,20,20
    sed -i 's/90000/1200/' a.tscn # near enough to belong
    look a.tscn --fit --hide Sky
    names Root/S{0,1,2,3,4} Root/Stray
}

test_a_fitted_view_leaves_out_a_hud_that_dwarfs_the_rest() {
    { node Root Node2D '' && sprite Body . 0 0 && node Hud Control . && rectangle Bar Hud 400 20; } | DRAW=true scene 3
    look a.tscn --fit --size 44x44
    boxes 'Root/Body 2,2,40,40'
    sed -i 's/= 400/= 30/' a.tscn
    look a.tscn --fit
    names Root/Body Root/Hud/Bar
}

test_a_fitted_view_sees_into_a_sky_box_and_from_any_angle() {
    {
        node Root Node3D ''
        node Sky CSGSphere3D . 'radius = 500'
        node Near CSGBox3D . 'position = Vector3(0, 0, 2)'
        node Far CSGBox3D . 'position = Vector3(0, 0, -2)'
    } | DRAW=look scene 3
    names Root/{Sky,Near,Far}
    look a.tscn --size 55x55 --angle top
    boxes 'Root/Sky 0,0,55,55' 'Root/Near 22,42,10,10' 'Root/Far 22,2,10,10'
    expect 0 scenetool pick a.tscn 7 27 --size 55x55 --angle 90,0
    has "$OUT" Root/Near
    expect 0 scenetool pick a.tscn 100 50 --angle front --hide Near
    has "$OUT" Root/Far
}

test_an_entity_is_framed_in_the_world_or_on_a_screen_layer() {
    {
        node Root Node2D '' && row
        node Spawn Marker2D . 'position = Vector2(1090, 10)'
        node Menu CanvasLayer . && rectangle Back Menu 200 100 && rectangle Icon Menu 10 10
        node Clock Timer .
    } | DRAW=true scene 3
    look a.tscn --size 66x66 --frame S1
    boxes 'Root/S0 0,13,13,40' 'Root/S1 13,13,40,40' 'Root/S2 53,13,13,40'
    look a.tscn --size 66x66 --frame Root/Menu/Icon
    boxes 'Root/Menu/Back 13,13,53,53' 'Root/Menu/Icon 13,13,40,40'
    expect 0 scenetool pick a.tscn 100 50 --frame Spawn
    has "$OUT" Root/S4
    local -A errors=(['--frame Clock']='Clock cannot be framed' ['--frame Nothing']='no entity Nothing to frame'
        ['--hide Nothing']='no entity Nothing to hide' ['--angle 45']='--angle takes' ['--angle 0,91']='from -90 to 90'
        ['--frame S1 --camera Eye']='not both')
    for options in "${!errors[@]}"; do
        read -ra words <<<"$options"
        expect 2 scenetool render a.tscn -o x.png "${words[@]}"
        has "$ERR" "${errors[$options]}"
    done
}

test_a_camera_that_shows_little_is_kept_but_not_on_the_contact_sheet() {
    {
        node Root Node2D '' && row
        node Eye Camera2D . 'position = Vector2(1050, 10)'
        node Pause CanvasLayer . && rectangle Shade Pause 200 100 'color = Color(0, 0, 0, 1)'
    } | DRAW=look scene 3
    names Root/Pause/Shade
    has "$ERR" '--fit shows more'
    expect 0 scenetool render . -o shots
    same shots/a.tscn.png shot.png
    is "$(pixel shots/contact-sheet.png 40 85)" '#ff0000'
    look a.tscn --hide Pause
    lacks "$ERR" --fit
    sed -i 's/Vector2(1050, 10)/Vector2(1195, 65)/' a.tscn # only a corner of the last sprite
    look a.tscn --hide Pause
    has "$ERR" '--fit shows more'
}

test_a_prefab_at_the_origin_or_between_its_camera_and_its_hud_shows_little() {
    { node Root Node2D '' && node Body Sprite2D . 'texture = ExtResource(1)' 'scale = Vector2(90, 90)'; } | DRAW=look scene 3
    has "$ERR" '--fit shows more'
    {
        node Root Node2D '' && rectangle Body . 4 4 && node Eye Camera2D .
        node Hud CanvasLayer . && rectangle Bar Hud 200 10
    } | DRAW=look scene 3
    has "$ERR" '--fit shows more'
}

test_a_headset_is_a_camera() {
    { node Root XROrigin3D '' && node Head XRCamera3D .; } | DRAW=look scene 3
    has "$OUT" 'through Root/Head'
    { node Root ARVROrigin '' && node Head ARVRCamera .; } | DRAW=look scene 2
    has "$OUT" 'through Root/Head'
}

# material ID CODE PARAMETER...: its shader is ID + 100.
material() {
    resource Shader $(($1 + 100)) "code = \"$2\""
    resource ShaderMaterial "$1" "shader = SubResource($(($1 + 100)))" "${@:3}"
}

test_an_effect_never_covers_the_canvas_and_is_named() {
    echo 'uniform sampler2D back : hint_screen_texture;' >blur.gdshader
    {
        material 1 'void fragment() { COLOR = vec4(0.0); } // not TEXTURE'
        material 2 'void fragment() { COLOR = water; }' 'shader_parameter/edge_color = Color(1, 0, 0, 1)' \
            'shader_parameter/water = Color(0, 0, 1, 1)'
        material 3 'void fragment() { COLOR = texture(TEXTURE, UV); COLOR.a *= fade; }'
        resource ShaderMaterial 4 'shader = ExtResource(2)'
        node Root Node2D ''
        rectangle Sea . 200 50 'material = SubResource(2)'
        sprite Fading . 20 70 'material = SubResource(3)'
        rectangle Pond . 10 100 'offset_top = 90' 'material = SubResource(2)'
        rectangle Blur . 30 30 'material = SubResource(4)'
        rectangle Fog . 200 100 'material = SubResource(1)'
        rectangle Flood . 200 100 'material = SubResource(2)'
        node Clouds Sprite2D . 'texture = ExtResource(1)' 'scale = Vector2(200, 200)' 'material = SubResource(3)'
    } | DRAW=look scene 3 blur.gdshader
    names Root/{Sea,Fading,Pond}
    color 5 5 '#0000ff' && color 15 65 '#ff0000' && color 5 95 '#0000ff'
    for name in Blur Fog Flood Clouds; do has "$ERR" "the effect $name, whose shader cannot be run"; done
}

test_a_mesh_with_a_shader_has_its_main_texture_and_colour() {
    {
        material 1 'render_mode unshaded;' 'shader_parameter/noise = ExtResource(1)' \
            'shader_parameter/rim = Color(1, 0, 0, 1)' 'shader_parameter/albedo = Color(0, 1, 0, 1)'
        material 2 '' 'shader_parameter/texture_albedo = ExtResource(1)'
        material 3 'void vertex() { POSITION = vec4(VERTEX, 1.0); }' 'shader_parameter/albedo = Color(1, 1, 1, 1)'
        resource QuadMesh 4 'size = Vector2(4, 4)'
        node Root Node3D ''
        node Eye Camera3D . 'position = Vector3(0, 0, 10)' 'projection = 2' 'size = 1' 'near = 1'
        node Green MeshInstance3D . 'mesh = SubResource(4)' 'material_override = SubResource(1)' 'position = Vector3(-5, 0, 0)'
        node Painted MeshInstance3D . 'mesh = SubResource(4)' 'material_override = SubResource(2)'
        node Post MeshInstance3D . 'mesh = SubResource(4)' 'material_override = SubResource(3)' 'position = Vector3(0, 0, 8)'
    } | DRAW=look scene 3
    boxes 'Root/Green 30,30,40,40' 'Root/Painted 80,30,40,40'
    color 35 35 '#00ff00'
    [[ $(pixel shot.png 90 60) == '#0'?0?[6-9a-f]? ]] || fail "the texture's blue corner is $(pixel shot.png 90 60)"
    has "$ERR" 'the effect Post'
}

test_images_in_the_text_of_a_scene_are_drawn() {
    image green.tga 1 "$GREEN"
    {
        resource Image 1 'data = {"data": PackedByteArray(255, 0, 0, 0, 0, 255), "format": "RGB8", "width": 2, "height": 1}'
        resource ImageTexture 2 'image = SubResource(1)'
        resource PortableCompressedTexture2D 3 \
            "_data = PackedByteArray(\"$({ head -c 20 /dev/zero && printf '\x16\0\0\0' && cat green.tga; } | base64 -w0)\")"
        node Root Node2D ''
        node Raw Sprite2D . 'texture = SubResource(2)' 'centered = false'
        node Packed Sprite2D . 'texture = SubResource(3)' 'centered = false' 'position = Vector2(2, 0)'
    } | DRAW=look scene 3
    color 0 0 '#ff0000' && color 1 0 '#0000ff' && color 2 0 '#00ff00'
}

test_what_is_missing_is_counted_once_for_each_node() {
    { node Root HBoxContainer '' && for name in A B; do node $name TextureRect . 'texture = ExtResource(2)'; done; } |
        DRAW=look scene 3 lost.png
    has "$ERR" 'and 1 more)'
}

test_a_mask_shows_only_its_children() {
    { node Root Control '' && rectangle Mask . 20 20 'clip_children = 1' && rectangle Beam Mask 90 10; } | DRAW=look scene 3
    boxes 'Root/Mask/Beam 0,0,20,10'
}

test_tabs_check_boxes_and_sliders_are_drawn() {
    {
        resource StyleBoxFlat 1 'bg_color = Color(1, 0, 0, 1)' 'content_margin_top = 8'
        node Root TabContainer '' 'anchor_right = 1' 'anchor_bottom = 1' 'current_tab = 1'
        node A ColorRect . 'visible = false'
        node B ScrollContainer .
        node Rows VBoxContainer B 'size_flags_horizontal = 3'
        node Check CheckBox B/Rows 'button_pressed = true' 'theme_override_icons/checked = ExtResource(1)'
        node Volume HSlider B/Rows 'value = 25' 'theme_override_styles/grabber_area = SubResource(1)'
        node Switch CheckButton B/Rows
        node Below Panel B/Rows 'custom_minimum_size = Vector2(0, 90)'
    } | DRAW=look scene 3
    lacks "$ERR" not-drawn
    boxes 'Root 0,0,193,100' 'Root/B 192,31,8,69' 'Root/B/Rows/Check 4,35,2,2' 'Root/B/Rows/Volume 0,46,192,14' \
        'Root/B/Rows/Switch 155,70,30,14' 'Root/B/Rows/Below 0,93,192,7'
    color 40 53 '#ff0000' && owner 52 47 Root/B/Rows/Volume && owner 20 15 Root && owner 100 15 ''
}

test_rich_text_has_colours_images_and_wrapped_lines() {
    {
        node Root VBoxContainer '' 'offset_right = 200'
        node Story RichTextLabel . 'bbcode_enabled = true' 'fit_content = true' \
            'text = "[color=#f00][b]I[/b][/color] [wave]wraps round to the second line[/wave]' \
            '[right][img=20]res://sheet.tga[/img][/right]"'
        node After ColorRect . 'custom_minimum_size = Vector2(0, 5)'
    } | DRAW=look scene 3
    color 2 12 '#ff0000' && color 195 52 '#00ff00'
    owner 0 72 '' && owner 0 73 Root/After
}

test_brackets_that_are_no_tag_are_shown_and_a_block_starts_a_line() {
    local label=(RichTextLabel '' 'offset_right = 170' 'offset_bottom = 100')
    node Root "${label[@]}" 'text = "Press [E] to go through [F]' 'on"' | DRAW=look scene 3
    mv shot.png plain.png
    node Root "${label[@]}" 'bbcode_enabled = true' 'text = "Press [E] [ghost]to[/ghost] [u]go throu[s]gh [F][left]on"' | DRAW=look scene 3
    same shot.png plain.png
}

test_a_progress_bar_fills_from_any_side() {
    local filled=('10 50' '190 50' '100 5' '100 95')
    for mode in 0 1 2 3; do
        {
            resource StyleBoxFlat 1 'bg_color = Color(1, 0, 0, 1)'
            node Root ProgressBar '' 'anchor_right = 1' 'anchor_bottom = 1' 'value = 25' "fill_mode = $mode" \
                'theme_override_styles/fill = SubResource(1)'
        } | DRAW=look scene 3
        read -r x y <<<"${filled[mode]}"
        color "$x" "$y" '#ff0000'
        color $((200 - x)) $((100 - y)) '#3d3d3d'
    done
    node Root TextureProgressBar '' 'texture_progress = ExtResource(1)' 'value = 50' 'fill_mode = 3' | DRAW=look scene 3
    boxes 'Root 0,1,2,1'
    color 0 1 '#0000ff'
}

test_polygons_and_quads_can_be_effects_and_a_shader_has_default_colours() {
    {
        material 1 'void fragment() { COLOR.a = UV.x; }'
        node Root Node2D '' && sprite Hero . 20 20
        node Wipe Polygon2D . 'polygon = PackedVector2Array(0, 0, 200, 0, 0, 200)' 'material = SubResource(1)'
    } | DRAW=look scene 3
    names Root/Hero
    has "$ERR" 'the effect Wipe'
    {
        material 1 'render_mode blend_add;'
        material 2 '/* no SCREEN_TEXTURE; */ render_mode unshaded; uniform vec3 tint : source_color = vec3(0.0, 0.0, 1.0);'
        resource QuadMesh 3 'size = Vector2(4, 4)'
        node Root Node3D ''
        node Eye Camera3D . 'position = Vector3(0, 0, 10)' 'projection = 2' 'near = 1' 'frustum_offset = Vector2(0.5, 0)'
        node Wall MeshInstance3D . 'mesh = SubResource(3)' 'material_override = SubResource(2)'
        node Haze MeshInstance3D . 'mesh = SubResource(3)' 'material_override = SubResource(1)' 'position = Vector3(0, 0, 8)'
        node Visor CSGBox3D Eye 'material = SubResource(1)' 'position = Vector3(0, 0, -2)'
    } | DRAW=look scene 3
    boxes 'Root/Wall 30,30,40,40'
    color 50 50 '#0000ff'
    has "$ERR" 'the effect Haze' && has "$ERR" 'the effect Visor'
}

test_a_framed_entity_is_seen_through_the_wall_beside_it() {
    {
        node Root Node3D ''
        node Chest CSGBox3D .
        node Wall CSGBox3D . 'size = Vector3(20, 6, 0.2)' 'position = Vector3(0, 0, 0.7)'
        node Floor CSGBox3D . 'size = Vector3(20, 1, 20)' 'position = Vector3(0, -1, 0)'
    } | DRAW=true scene 3
    look a.tscn --frame Chest
    owner 100 50 Root/Chest && owner 100 95 Root/Floor
}

test_a_fitted_view_shows_more_than_specks() {
    { node Root Node2D '' && sprite A . 0 0 && sprite B . 90000 500; } | DRAW=true scene 3
    look a.tscn --fit --size 44x44
    boxes 'Root/A 2,2,40,40'
    { node Root Node3D '' && node Ground CSGBox3D . 'size = Vector3(500, 1, 500)' && node Hero CSGBox3D . 'position = Vector3(90, 1, 0)'; } |
        DRAW=look scene 3
    owner 100 50 Root/Hero && owner 5 5 Root/Ground
}

# field TILE: 50 by 50 tiles, of which the first has this column of the sheet and the others are red, and a sprite.
field() {
    local cells="0, 0, 0, 0, 0, 0, 0, 0, $1, 0, 0, 0, 0, 0"
    for ((i = 1; i < 2500; i++)); do cells+=", $((i % 50)), 0, $((i / 50)), 0, 0, 0, 0, 0, 0, 0, 0, 0"; done
    resource TileSetAtlasSource 1 'texture = ExtResource(1)' 'texture_region_size = Vector2i(1, 1)' {0,1}':0/0 = 0'
    resource TileSet 2 'tile_size = Vector2i(1, 1)' 'sources/0 = SubResource(1)'
    node Root Node2D ''
    node Ground TileMapLayer . 'tile_set = SubResource(2)' 'scale = Vector2(20, 20)' "tile_map_data = PackedByteArray($cells)"
    sprite Hero . 100 100
}

test_a_vast_tile_map_is_cropped_only_if_it_is_plain() {
    field 0 | DRAW=true scene 3
    look a.tscn --fit --size 50x50
    boxes 'Root/Ground 0,0,50,50' 'Root/Hero 15,15,20,20'
    { node Eye Camera2D Hero && node Menu CanvasLayer . && rectangle Shop Menu 150 100; } >>a.tscn
    look a.tscn
    has "$ERR" '--fit shows more'
    field 1 | DRAW=true scene 3
    look a.tscn --fit --size 55x55 --hide Hero
    boxes 'Root/Ground 2,2,50,50'
}

test_a_fitted_view_shows_walls_where_there_is_little_else() {
    local square='polygon = PackedVector2Array(0, 0, 99, 0, 99, 99, 0, 99)'
    {
        resource OccluderPolygon2D 1 "$square"
        node Root StaticBody2D '' && sprite Hero . 50 120
        node Rock CollisionPolygon2D . "$square"
        node Shade LightOccluder2D . 'occluder = SubResource(1)' 'position = Vector2(100, 0)'
    } | DRAW=look scene 3
    names
    look a.tscn --fit
    names Root/{Hero,Rock,Shade}
    sed -i 's/Vector2(10, 10)/Vector2(90, 90)/' a.tscn
    look a.tscn --fit
    names Root/Hero
}

test_a_csg_polygon_is_extruded_spun_or_swept_along_a_path() {
    {
        resource Curve3D 1 '_data = {"points": PackedVector3Array(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 0, 0)}'
        node Root Node3D ''
        node Eye Camera3D . 'position = Vector3(0, 0, 10)' 'projection = 1' 'size = 10'
        node Block CSGPolygon3D . 'depth = 3' 'position = Vector3(-5, 0, 0)' 'rotation_degrees = Vector3(0, 90, 0)'
        node Vase CSGPolygon3D . 'mode = 1' 'polygon = PackedVector2Array(0, 0, 2, 0, 0, 3)'
        node Way Path3D . 'curve = SubResource(1)' 'position = Vector3(4, -2, 0)'
        node Road CSGPolygon3D . 'mode = 2' 'path_node = NodePath("../Way")'
        for at in '-6, 0.5, -0.5' '0, 1, 0' '6, -1.5, 0.5'; do # these would show if a shape were inside out
            node "In${at%%,*}" CSGSphere3D . 'radius = 0.2' "position = Vector3($at)"
        done
        node Lost CSGPolygon3D . 'mode = 2' 'path_node = NodePath("../../Way")'
    } | DRAW=look scene 3
    boxes 'Root/Block 20,40,30,10' 'Root/Vase 80,21,40,29' 'Root/Road 140,60,40,10'
    has "$ERR" 'a CSG polygon with no path (Root/Lost)'
}

run_suite
