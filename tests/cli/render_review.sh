#!/bin/bash
# What the review page holds. tests/corpus/review_page.sh tries it in a browser.
. tests/support/drawing.sh

SCENE=Assets/Scenes/Bay.hazel

data() {
    sed -n 's|^<script type="application/json" id="data">\(.*\)</script>$|\1|p' page.html | jq -rc "$1"
}

# picture SIDE: the first file's first view, as shot.png. The earlier side has only what differs.
picture() {
    data ".files[0].views[0].pictures[0].sides[$1].png" | base64 -d >shot.png
}

# differences: of the first file, one line for each entity that differs, with the one that it is listed under.
# shellcheck disable=SC2016
differences() {
    data '.files[0].entities | . as $all | .[] | select(.difference) |
        "\(.names[1] // .names[0]): \(.difference) (\($all[.owner].names | .[1] // .[0]))"'
}

# node NAME TYPE PARENT FIELD...
node() {
    printf '[node name="%s" type="%s"%s]\n' "$1" "$2" "${3:+ parent=\"$3\"}"
    printf '%s\n' "${@:4}"
}

# square NAME PARENT X
square() {
    node "$1" Polygon2D "$2" "position = Vector2($3, 0)" 'polygon = PackedVector2Array(0, 0, 9, 0, 9, 9, 0, 9)' "${@:4}"
}

# changed_cells EXTENSION: the kinds of the cells that are marked between old.EXTENSION and new.EXTENSION.
changed_cells() {
    expect 1 scenetool diff {old,new}."$1" --html page.html
    data '[.files[0].views[] | select(.backgrounds).marks[].cells[].kind] | sort | join(" ")'
}

test_each_revision_is_drawn_with_its_own_assets() {
    cp -r "$TESTDATA/hazel/lantern/." .
    image Assets/Textures/Sky.png 1 "$RED"
    git init -q && git add . && git commit -qm first
    image Assets/Textures/Sky.png 1 "$BLUE"
    git mv "$SCENE" Assets/Scenes/Cove.hazel
    sed -i 's|Tag: Fox|Tag: </script><!--|' Assets/Scenes/Cove.hazel
    git commit -qam second
    image Assets/Textures/Sky.png 1 "$GREEN"
    cd Assets
    expect 1 scenetool diff HEAD~ HEAD --html page.html
    picture 0 && color 2 250 '#ff0000'
    picture 1 && color 2 250 '#0000ff'
    is "$(data '[.files[0].views[].label]')" '["Camera","Whole scene"]'
    is "$(data '.files[0].changes[-1].after')" '</script><!--'
    is "$(grep -o '</script>' page.html | wc -l)" 2
    lacks page.html '://'
    expect 1 scenetool diff HEAD~ --html page.html
    picture 1 && color 2 250 '#00ff00'
}

test_a_copy_outside_the_project_uses_its_assets() {
    cp -r "$TESTDATA/hazel/lantern" game
    sed 's/Tag: Fox/Tag: Wolf/' "game/$SCENE" >old.hazel
    expect 1 scenetool diff old.hazel "game/$SCENE" --html page.html
    is "$(data '.files[0] | [.not_drawn, .views[].pictures[0].sides[0].png]')" '[[],null,null]'
    expect 2 scenetool diff old.hazel "game/$SCENE" --html no/page.html
    expect 0 scenetool diff old.hazel old.hazel --html page.html
    is "$(data .files)" '[]'
}

test_a_side_that_cannot_be_drawn_says_why() {
    git init -q && git commit -qm first --allow-empty
    cp -r "$TESTDATA/hazel/lantern/." .
    rm "$SCENE"
    git add .
    expect 1 scenetool diff --html page.html
    is "$(data '[.files[].absent]')" '[["the file is not there",null],null]'
}

test_nothing_from_outside_the_project_is_shown() {
    cp -r "$TESTDATA/hazel/lantern" game
    cp game/Assets/Textures/Fox.png secret.png
    ln -s ../../../secret.png game/Assets/Textures/Link.png
    for path in ../../secret.png "$PWD/secret.png" Textures/Link.png; do
        sed "s|TexturePath: .*Fox.png|TexturePath: $path|" "game/$SCENE" >game/Assets/Scenes/New.hazel
        expect 1 scenetool diff "game/$SCENE" game/Assets/Scenes/New.hazel --html page.html
        [[ $(data '.files[0].not_drawn') == *.png* ]] || fail "$path was drawn"
    done
    [[ $(data '.files[0].not_drawn') == *'outside the project'* ]]
}

test_an_instance_from_outside_the_project_is_not_shown() {
    mkdir game && echo config_version=5 >game/project.godot
    printf '[gd_scene format=3]\n[node name="A" type="Node2D"]\n[node name="Secret" type="ColorRect" parent="."]\n' >secret.tscn
    printf 'offset_right = 99.0\noffset_bottom = 99.0\n' >>secret.tscn
    printf '[gd_scene format=3]\n[node name="Level" type="Node2D"]\n' >game/old.tscn
    printf '[gd_scene format=3]\n[ext_resource type="PackedScene" path="res://../secret.tscn" id="1"]\n' >game/new.tscn
    printf '[node name="Level" type="Node2D"]\n[node name="B" parent="." instance=ExtResource("1")]\n' >>game/new.tscn
    expect 1 scenetool diff game/{old,new}.tscn --html page.html
    lacks page.html Secret
}

test_a_difference_is_listed_under_its_cause() {
    echo config_version=5 >project.godot
    level() {
        echo '[gd_scene format=3]'
        node Level Node2D '' "metadata/name = $2"
        square "$1" . 0 && square Saddle "$1" 10
        square Cart . $((20 + $2)) && square Wheel Cart 10
        node Lamps Node2D . "visible = $([ "$2" = 0 ] && echo true || echo false)" && square Lamp Lamps 50
        node Row HBoxContainer .
        node Left ColorRect Row "custom_minimum_size = Vector2($((10 + $2)), 10)"
        node Right ColorRect Row 'custom_minimum_size = Vector2(10, 10)'
    }
    level Horse 0 >old.tscn
    level Pony 5 >new.tscn
    expect 1 scenetool diff {old,new}.tscn --html page.html
    is "$(differences | grep -v ^Row)" 'Cart: moved (Cart)
Wheel: moved with its parent (Cart)
Lamp: no longer shown (Lamps)
Left: looks different (Left)
Right: moved (Right)'
}

test_only_the_changed_cells_are_marked_in_each_kind_of_tile_map() {
    echo config_version=4 >project.godot
    image tiles.tga 2 "$RED" "$BLUE"
    godot_3_map() {
        printf '[gd_scene format=2]\n[ext_resource path="res://tiles.tga" type="Texture" id=1]\n[sub_resource type="TileSet" id=1]\n'
        printf '%d/texture = ExtResource( 1 )\n%d/region = Rect2( %d, 0, 1, 1 )\n' 0 0 0 1 1 1
        node Map TileMap '' 'tile_set = SubResource( 1 )' 'cell_size = Vector2( 1, 1 )' 'format = 1' "tile_data = PoolIntArray( $1 )"
    }
    godot_3_map '0, 0, 0, 1, 0, 0, 2, 0, 0' >old.tscn
    godot_3_map '0, 0, 0, 1, 1, 0, 3, 0, 0' >new.tscn
    is "$(changed_cells tscn)" 'added changed removed'
    grid_map() {
        printf '[gd_scene format=2]\n[sub_resource type="CubeMesh" id=1]\n[sub_resource type="MeshLibrary" id=2]\n'
        printf 'item/%d/mesh = SubResource( 1 )\n' 0 1
        node Map GridMap '' 'mesh_library = SubResource( 2 )' "data = {\"cells\": PoolIntArray( $1 )}"
    }
    grid_map '0, 0, 0, 1, 0, 0, 2, 0, 0' >old.tscn
    grid_map '0, 0, 0, 1, 0, 1, 3, 0, 0' >new.tscn
    is "$(changed_cells tscn)" 'added changed removed'
    # Unity numbers its sprites in the order of their first use, and that order is no change.
    unity_map() {
        printf '%s\n' '%YAML 1.1' '%TAG !u! tag:unity3d.com,2011:' \
            '--- !u!1 &1' 'GameObject:' '  m_Name: Map' '--- !u!4 &2' 'Transform:' '  m_GameObject: {fileID: 1}' \
            '--- !u!483693784 &3' 'TilemapRenderer:' '  m_GameObject: {fileID: 1}' \
            '--- !u!1839735485 &4' 'Tilemap:' '  m_GameObject: {fileID: 1}' '  m_TileSpriteArray:'
        printf '  - m_Data: {fileID: %d, guid: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, type: 3}\n' "$1" "$2"
        echo '  m_Tiles:'
        printf '  - first: {x: %d, y: 0, z: 0}\n    second: {m_TileSpriteIndex: %d}\n' "${@:3}"
    }
    unity_map 7 8 0 0 1 0 2 1 >old.unity
    unity_map 8 7 0 1 1 0 3 1 >new.unity
    is "$(changed_cells unity)" 'added changed removed'
}

test_the_most_changed_scenes_get_the_pictures() {
    printf 'config_version=5\n[display]\nwindow/size/viewport_width=1280\nwindow/size/viewport_height=1\n' >project.godot
    menu() {
        echo '[gd_scene format=3]'
        node Menu CanvasLayer '' && node Bar ColorRect . "offset_right = $1" 'offset_bottom = 1' "${@:2}"
    }
    for name in {10..49} last; do menu 1 >"$name.tscn"; done
    git init -q && git add . && git commit -qm first
    for name in {10..49}; do menu 2 >"$name.tscn"; done
    menu 2 'z_index = 1' >last.tscn
    expect 1 scenetool diff --html page.html
    is "$(data '[.files[0].file, (.files[] | select(.views | not).file)]')" '["last.tscn","49.tscn"]'
}

run_suite
