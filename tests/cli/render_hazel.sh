#!/bin/bash
# Unless a test says otherwise, the camera spans 10 units in a picture of 200x100: a unit is 10 pixels, and the
# origin is at (100, 50).
. tests/support/drawing.sh

# entity ID NAME POSITION SCALE COMPONENT [ROTATION]
entity() {
    printf '  - Entity: %s\n    TagComponent:\n      Tag: %s\n    TransformComponent:\n' "$1" "$2"
    printf '      Translation: [%s]\n      Rotation: [%s]\n      Scale: [%s, 1]\n    %b\n' "$3" "${6:-0, 0, 0}" "$4" "$5"
}

sprite() {
    echo "SpriteRendererComponent: {Color: [$1]${2:+, $2}}"
}

# camera TYPE PRIMARY: its field of view is 90 degrees.
camera() {
    echo "CameraComponent: {Camera: {ProjectionType: $1, PerspectiveFOV: 1.57079637, PerspectiveNear: 0.1," \
        "PerspectiveFar: 100, OrthographicSize: 10, OrthographicNear: -1, OrthographicFar: 1}, Primary: $2}"
}

scene() {
    printf 'Scene: Untitled\nEntities:\n'
    entity 1 Camera '0, 0, 0' '1, 1' "$(camera 1 true)"
    cat
}

test_sprites_land_where_arithmetic_puts_them() {
    {
        entity 18446744073709551615 Door '3, 2, 0' '4, 2' "$(sprite '1, 0, 0, 1')"
        entity 3 Turned '-5, -1, 0' '4, 2' "$(sprite '0, 1, 0, 1')" '0, 0, 1.57079637'
        entity 4 Clipped '0, 0, 1.5' '4, 2' "$(sprite '1, 1, 1, 1')"
    } | scene >a.hazel
    draw a.hazel --size 200x100
    boxes 'Door 110,20,40,20' 'Turned 40,40,20,40'
    color 110 20 '#ff0000'
    color 109 20 '#1a1a1a'
    is "$(pixel ids.png 109 20)" '#000000'
    expect 0 scenetool pick a.hazel 149 39 --size 200x100
    is "$(cat "$OUT")" $'18446744073709551615\tDoor'
    expect 1 scenetool pick a.hazel 150 39 --size 200x100
    expect 0 scenetool pick a.hazel --rect 50,0,999,45 --size 200x100 --format json
    is "$(json '[.hits[] | [.name, .pixels]]')" '[["Door",800],["Turned",50]]'
}

test_the_view_comes_from_a_camera_or_fits_the_scene() {
    {
        entity 2 Eye '0, 0, 10' '1, 1' "$(camera 0 false)"
        entity 3 Near '2, 0, 5' '2, 2' "$(sprite '1, 1, 1, 1')"
        entity 4 Far '-2, 0, 0' '2, 2' "$(sprite '1, 1, 1, 1')"
    } | scene >a.hazel
    draw a.hazel --size 200x100 --camera Eye
    boxes 'Near 110,40,20,20' 'Far 85,45,10,10'
    draw a.hazel --size 66x66 --fit # 6 units wide, and a tenth more
    boxes 'Near 43,23,20,20' 'Far 3,23,20,20'
    sed 's/Primary: true/Primary: false/' a.hazel >none.hazel
    expect 0 scenetool render none.hazel --size 66x66 -o none.png
    same shot.png none.png
    expect 2 scenetool render a.hazel --camera Nobody -o x.png
    has "$ERR" 'there is no camera named Nobody'
}

test_depth_ties_go_to_sprites_and_then_to_the_first_in_the_file() {
    {
        entity 2 Disc '0, 0, 0' '8, 8' 'CircleRendererComponent: {Color: [0, 0, 1, 1], Thickness: 1, Fade: 0}'
        entity 3 First '0, 0, 0' '2, 2' "$(sprite '1, 0, 0, 1')"
        entity 4 Second '1, 0, 0' '2, 2' "$(sprite '0, 1, 0, 1')"
        entity 5 Ring '7, 0, 0' '4, 4' 'CircleRendererComponent: {Color: [1, 1, 1, 1], Thickness: 0.5, Fade: 0}'
    } | scene >a.hazel
    draw a.hazel --size 200x100
    boxes 'Disc 60,10,80,80' 'First 90,40,20,20' 'Second 110,40,10,20' 'Ring 150,30,40,40'
    owner 62 12 ''
    owner 179 50 ''
    owner 181 50 Ring
}

test_textures_are_upright_tinted_and_tiled() {
    mkdir -p assets/Tex
    image assets/Tex/a.tga 2 ffffffff 00ff00ff 0000ffff 000000ff
    {
        entity 2 Tinted '-5, 0, 0' '0.2, 0.2' "$(sprite '1, 0.2, 1, 1' 'TexturePath: tex\\a.tga')"
        entity 3 Tiled '0, 0, 0' '0.4, 0.4' "$(sprite '1, 1, 1, 1' 'TexturePath: Tex/a.tga, TilingFactor: 2')"
    } | scene >assets/a.hazel
    draw assets/a.hazel --size 200x100
    color 49 49 '#ff33ff'
    color 50 49 '#003300'
    color 49 50 '#0000ff'
    color 99 48 '#00ff00'
    color 101 50 '#00ff00'
}

# Open Sans's I is 1462 of 2789 units high, and the next line is one unit and the spacing lower.
test_only_the_glyphs_of_text_are_picked() {
    entity 2 Sign '0, 1, 0' '4, 4' 'TextComponent: {TextString: "I I\\nI", Color: [1, 1, 1, 1], LineSpacing: 0.25}' | scene >a.hazel
    draw a.hazel --size 200x100
    is "$(jq -c '.entities[0].bounds | [.[1], .[1] + .[3]] | map(. / 3 | round)' legend.json)" '[6,30]'
    owner 104 30 Sign
    owner 112 30 ''
    owner 104 80 Sign
}

test_children_follow_their_parents_and_meshes_are_drawn() {
    printf 'v 0 0 0\nv 1 0 0\nv 1 2 0\nv 0 2 0\nf 1 2 3 4\n' >wall.obj
    printf 'Project:\n  AssetDirectory: .\n  AssetRegistry: AssetRegistry.hzr\n' >a.hproj
    printf 'Mesh:\n  MeshSource: 71\n  SubmeshIndices: []' >wall.hsmesh
    printf 'Material:\n  AlbedoColor: [0, 1, 0]' >green.hmaterial
    { echo Assets: && printf '  - Handle: %s\n    FilePath: %s\n    Type: %s\n' 71 wall.obj MeshSource \
        72 wall.hsmesh StaticMesh 73 green.hmaterial Material; } >AssetRegistry.hzr
    cat >a.hscene <<'END'
Scene: a
Entities:
  - Entity: 1
    TagComponent: {Tag: Eye}
    Parent: 0
    TransformComponent: {Position: [0, 0, 5], Scale: [1, 1, 1]}
    CameraComponent: {Camera: {PerspectiveFOV: 90}, Primary: true}
  - Entity: 2
    TagComponent: {Tag: Load}
    Parent: 3
    TransformComponent: {Position: [1, 0, 0], Scale: [1, 1, 1]}
    SpriteRendererComponent: {Color: [1, 1, 1, 1]}
  - Entity: 3
    TagComponent: {Tag: Cart}
    Parent: 0
    TransformComponent: {Position: [2, 0, 0], Rotation: [0.70710678, 0, 0, 0.70710678], Scale: [2, 2, 2]}
  - Entity: 4
    TagComponent: {Tag: Wall}
    Parent: 0
    TransformComponent: {Position: [-4, 0, 0], Scale: [1, 1, 1]}
    StaticMeshComponent: {AssetID: 72, MaterialTable: {0: 73}}
END
    draw a.hscene --size 200x100
    boxes 'Cart/Load 110,20,20,20' 'Wall 60,30,10,20'
    [[ $(pixel shot.png 65 40) == '#00'[89a-f]?00 ]]
}

test_a_see_through_pixel_picks_what_is_behind() {
    image leaf.tga 4 00ff0000 00ff0000 00ff0066 00ff0066
    {
        entity 2 Wall '0, 0, 0' '20, 10' "$(sprite '1, 0, 0, 1')"
        entity 3 Leaf '0, 0, 0.5' '8, 8' "$(sprite '1, 1, 1, 1' 'TexturePath: leaf.tga')"
    } | scene >a.hazel
    draw a.hazel --size 200x100
    owner 80 50 Wall
    owner 120 50 Leaf
    color 120 50 '#996600'
    draw a.hazel --size 200x100 --alpha-threshold 0.5
    owner 120 50 Wall
    color 120 50 '#996600'
}

test_ids_are_never_blended_or_smoothed() {
    {
        entity 2 Back '0, 0, 0' '4, 4' "$(sprite '1, 0, 0, 0.5')" '0, 0, 0.3'
        entity 3 Front '1, 1, 0.5' '4, 4' "$(sprite '0, 0, 1, 0.5')" '0, 0, 0.7'
    } | scene >a.hazel
    expect 0 scenetool render a.hazel --size 200x100 -o hard.png --pick-map hard-ids.png
    draw a.hazel --size 200x100 --smooth
    same ids.png hard-ids.png
    is "$(pixel ids.png | sed 1d)" "$(jq -r '.entities[] | "\(.color) \(.pixels)"' legend.json | sort)"
    is "$(pixel hard.png | wc -l)" 4
    [ "$(pixel shot.png | wc -l)" -gt 10 ]
}

test_pick_colours_are_unique_and_far_from_their_neighbours() {
    local color last=000000 at distance
    for ((at = 0; at < 200; at++)); do entity $((at + 2)) Strip "$((at * 10 - 995))e-2, 0, 0" '0.1, 10' 'SpriteRendererComponent: {}'; done | scene >a.hazel
    draw a.hazel --size 200x100
    is "$(pixel ids.png | cut -d' ' -f2 | uniq -c | xargs)" '200 100'
    for color in $(jq -r '.entities[].color[1:]' legend.json); do
        distance=0
        for at in 0 2 4; do ((step = 16#${color:at:2} - 16#${last:at:2}, distance += step < 0 ? -step : step, 1)); done
        [ "$distance" -ge 120 ]
        last=$color
    done
}

test_a_program_finds_the_module_beside_the_shared_library() {
    printf '%s\n' '#include <scenetool/render.h>' 'int main(void) { sct_renderer *r; int failed = sct_renderer_open(&r, 0, 0);' \
        'sct_renderer_free(r); return failed; }' >program.c
    local sanitize=()
    [[ $BUILD != */sanitized ]] || sanitize=('-fsanitize=address,undefined')
    cc "${sanitize[@]}" -I"$ROOT/lib/include" program.c "$BUILD/libscenetool.so" -Wl,-rpath,"$BUILD" -o program
    expect 0 ./program
}

test_glass_is_picked_first_and_all_lists_what_is_behind() {
    {
        entity 2 Middle '0, 0, 0' '4, 4' "$(sprite '1, 0, 0, 1')"
        entity 3 Glass '0, 0, 0.5' '4, 4' "$(sprite '1, 1, 1, 0.3')"
        entity 4 Back '0, 0, -0.5' '4, 4' "$(sprite '1, 0, 0, 1')"
    } | scene >a.hazel
    expect 0 scenetool pick a.hazel 640 360
    is "$(cut -f2 "$OUT")" Glass
    expect 0 scenetool pick a.hazel 640 360 --all
    is "$(cut -f2 "$OUT" | xargs)" 'Glass Middle Back'
    expect 0 scenetool pick a.hazel 640 360 --all --alpha-threshold 0.4
    is "$(cut -f2 "$OUT" | xargs)" 'Middle Back'
}

test_with_no_display_problems_are_listed_and_the_picture_is_kept() {
    head -c 60 "$TESTDATA/hazel/lantern/Assets/Textures/Fox.png" >cut.png
    {
        entity 2 Lost '-4, 0, 0' '2, 2' "$(sprite '1, 1, 1, 1' 'TexturePath: lost.png')"
        entity 3 Cut '4, 0, 0' '2, 2' "$(sprite '1, 1, 1, 1' 'TexturePath: cut.png')"
        entity 4 Smoke '0, 0, 0' '1, 1' 'ParticleComponent: {Rate: 1}'
        entity 5 Fire '0, 0, 0' '1, 1' 'ParticleComponent: {Rate: 1}'
    } | scene >a.hazel
    unset DISPLAY WAYLAND_DISPLAY
    draw a.hazel --size 200x100
    boxes 'Lost 50,40,20,20' 'Cut 130,40,20,20'
    has "$ERR" 'a.hazel: warning: not drawn: lost.png: the file is missing (Lost) [not-drawn]'
    has "$ERR" 'cut.png: the image is damaged (Cut)'
    is "$(jq -c '.not_drawn[2]' legend.json)" '{"what":"ParticleComponent","count":2}'
}

test_without_osmesa_egl_draws_and_with_neither_the_rest_works() {
    scene </dev/null >a.hazel
    mkdir absent
    export LD_LIBRARY_PATH=$PWD/absent
    touch absent/libOSMesa.so.8
    expect 0 scenetool render a.hazel -o a.png --format json
    is "$(json .backend)" egl
    touch absent/libEGL.so.1
    expect 2 scenetool render a.hazel -o b.png
    has "$ERR" 'install libosmesa6'
    has "$ERR" 'libegl-mesa0'
    expect 0 scenetool ids a.hazel
    readelf -d "$BUILD/scenetool" "$BUILD/libscenetool.so" >needs
    is "$(awk '/NEEDED.*(Mesa|GL|assimp|rsvg|webp|stb)/' needs)" ''
}

test_the_module_is_found_through_a_link_and_missed_clearly() {
    scene </dev/null >a.hazel
    ln -s "$BUILD/scenetool" linked
    expect 0 ./linked render a.hazel -o a.png --size 8x8
    cp "$BUILD/scenetool" alone
    expect 2 ./alone render a.hazel -o a.png
    has "$ERR" 'the draw module cannot be loaded'
}

test_highlight_and_overlays_change_the_screenshot_only() {
    entity 2 Crate '0, 0, 0' '4, 4' "$(sprite '1, 0, 0, 1')\\n    BoxCollider2DComponent: {Offset: [0.05, 0], Size: [1, 0.25]}" | scene >a.hazel
    sed -i '0,/Translation: \[0, 0, 0\]/s//Translation: [0, 0, 0.5]/' a.hazel
    draw a.hazel --size 200x100 --highlight 'Cr*' --overlay colliders,names
    boxes 'Crate 80,30,40,40'
    color 79 35 '#ff8c00'
    color 60 50 '#33ff66'
    [[ $(pixel shot.png 100 56) == '#4'[cd]0000 ]] # the name's plate
    expect 2 scenetool render a.hazel -o x.png --highlight Nobody
}

test_compare_names_what_changed() {
    { entity 2 Door '0, 0, 0' '2, 2' "$(sprite '1, 0, 0, 1')" && entity 3 Wall '5, 0, 0' '2, 2' "$(sprite '1, 1, 1, 1')"; } | scene >a.hazel
    expect 0 scenetool render a.hazel --size 200x100 -o old.png
    expect 0 scenetool render a.hazel --size 200x100 --compare old.png --tolerance 0
    sed -i 's/\[1, 0, 0, 1\]/[0.8, 0, 0, 1]/' a.hazel
    expect 0 scenetool render a.hazel --size 200x100 --compare old.png --tolerance 51
    expect 0 scenetool render a.hazel --size 200x100 --compare old.png --max-pixels 400
    expect 2 scenetool render a.hazel --compare old.png
    expect 1 scenetool render a.hazel --size 200x100 --compare old.png --tolerance 50 -o old.png
    is "$(cat "$OUT")" $'400 pixels changed, in:\n2\tDoor'
}

test_a_folder_gets_a_picture_for_each_scene_and_a_contact_sheet() {
    cp -r "$TESTDATA/hazel/lantern" game
    expect 0 scenetool render game -o shots --size 320x180
    has "$OUT" '[2/2] shots/Assets/Scenes/Title.hazel.png'
    is "$(cat "$ERR")" ''
    is "$(pixel shots/contact-sheet.png 112 62)" "$(pixel shots/Assets/Scenes/Bay.hazel.png 100 50)"
    printf '\n  - Entity: [' >>game/Assets/Scenes/Bay.hazel
    expect 1 scenetool render game -o again --size 320x180 --format json
    has "$ERR" '[syntax]'
    is "$(json '[.pictures[].width]')" '[null,320]'
    same {shots,again}/Assets/Scenes/Title.hazel.png
}

test_the_sample_game_looks_as_it_did() {
    expect 0 scenetool render "$TESTDATA/hazel/lantern/Assets/Scenes/Bay.hazel" --compare "$TESTDATA/drawing/lantern.png" \
        --tolerance 24 --max-pixels 2000
}

test_bad_requests_write_nothing() {
    scene </dev/null >a.hazel
    for options in '--size 0x5' '--size 9000x10' '--size 10' '--alpha-threshold 1' '--alpha-threshold nan' \
        '--overlay lights' '--fit --camera Camera' '--pick-map no/such.png' '--pick-map ./x.png'; do
        read -ra words <<<"$options"
        expect 2 scenetool render a.hazel -o x.png "${words[@]}"
    done
    expect 2 scenetool pick a.hazel 1280 0
    has "$ERR" 'outside the picture, which is 1280x720'
    expect 2 scenetool pick a.hazel -1 0
    expect 2 scenetool render "$TESTDATA/hazel/lantern/Lantern.hproj" -o x.png
    is "$(ls -A)" a.hazel
}

run_suite
