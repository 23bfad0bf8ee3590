#!/bin/bash
# Values that nobody wrote do not conflict, and values that only look like them do.
. tests/support/suite.sh
. tests/support/merging.sh
. tests/support/unity_merging.sh

# settles FIELD...: the merge is clean either way round, and lists exactly those fields.
settles() {
    merges
    expect 0 scenetool merge base theirs ours -o swapped --format json
    is "$(json '.settled[].field')" "$(printf '%s\n' "$@")"
    expect 0 scenetool merge base ours theirs -o out --format json
    is "$(json '.settled[].field')" "$(printf '%s\n' "$@")"
}

# is_noise FIELD...: it settles them, and a diff shows a side's change only with --all.
is_noise() {
    settles "$@"
    expect 0 scenetool diff base theirs
    expect 1 scenetool diff --all base theirs
}

# asks FIELD...: exactly those conflict, either way round.
asks() {
    expect 1 scenetool merge base theirs ours -o swapped --format json
    is "$(json '.conflicts[].field')" "$(printf '%s\n' "$@")"
    expect 1 scenetool merge base ours theirs -o out --format json
    is "$(json '.conflicts[].field')" "$(printf '%s\n' "$@")"
}

# is_edit FIELD...: they conflict, and a diff shows each side's change.
is_edit() {
    asks "$@"
    expect 1 scenetool diff base ours
    expect 1 scenetool diff base theirs
}

# The base has 101 where the sides are to differ.
vary() {
    cat >base
    sides 's/101/202/g' 's/101/303/g'
}

# Unity

script() {
    echo "m_Script: {fileID: 11500000, guid: $1, type: 3}"
}

# behaviour GUID LINE...: an asset that runs this script.
behaviour() {
    asset "$(script "$1")" "${@:2}"
}

# rectangle ID NAME FATHER CHILD COMPONENT [LINE...]
rectangle() {
    document 1 "$1" GameObject "m_Component:$(references 'component: ' "$(($1 + 1)) $5")" "m_Name: $2"
    document 224 $(($1 + 1)) RectTransform "m_GameObject: {fileID: $1}" "m_Children:$(references '' "$4")" \
        "m_Father: {fileID: $3}" "${@:6}"
}

# menu FIELD GUID LINE...: a button with that field, under an object that runs the script.
menu() {
    scene
    rectangle 10 Menu 0 21 12
    document 114 12 MonoBehaviour 'm_GameObject: {fileID: 10}' "$(script "$2")" "${@:3}"
    rectangle 20 Button 11 '' '' "$1"
}

COLUMN=59f8146938fff824cb5fd77236b75775 FITTER=3245ec927659c4140ac4f8d17403cc18
TEXT=f4688fdb7df04437aeb418b961361dc5 FONT=71c1514a6bd24e1e882cebbe1904ce04

test_a_layout_group_places_its_children() {
    menu 'm_AnchoredPosition: {x: 101, y: 0}' $COLUMN 'm_Enabled: 1' | vary
    is_noise m_AnchoredPosition
    same ours out
    expect 0 scenetool merge base ours theirs -o out
    has "$ERR" 'ours: note: Menu/Button (RectTransform): m_AnchoredPosition: a layout group, a fitter or a control sets it; took ours [settled]'
    menu 'm_AnchoredPosition: {x: 101, y: 0}' $COLUMN 'm_Enabled: 0' | vary
    is_edit m_AnchoredPosition
    menu 'm_AnchoredPosition: {x: 101, y: 0}' $G 'm_Enabled: 1' | vary
    is_edit m_AnchoredPosition
}

test_a_layout_group_sets_only_the_sizes_that_it_controls() {
    menu 'm_SizeDelta: {x: 101, y: 5}' $COLUMN 'm_ChildControlWidth: 1' 'm_ChildControlHeight: 0' | vary
    is_noise m_SizeDelta
    sides 's/x: 101/x: 202/' 's/x: 101, y: 5/x: 303, y: 6/'
    settles m_SizeDelta
    has out 'y: 6'
    sides 's/y: 5/y: 7/' 's/y: 5/y: 6/'
    is_edit m_SizeDelta
}

test_a_child_that_ignores_the_layout_is_placed_by_hand() {
    {
        menu 'm_AnchoredPosition: {x: 101, y: 0}' $COLUMN | sed 's/.*component: {fileID: 21}/&\n  - component: {fileID: 22}/'
        document 114 22 MonoBehaviour 'm_GameObject: {fileID: 20}' 'm_IgnoreLayout: 1'
    } | vary
    is_edit m_AnchoredPosition
}

test_a_position_that_was_typed_conflicts_with_a_new_layout() {
    menu 'm_AnchoredPosition: {x: 101, y: 0}' $COLUMN 'm_Enabled: 0' >base
    sides 's/x: 101/x: 202/' 's/x: 101/x: 303/; s/m_Enabled: 0/m_Enabled: 1/'
    asks m_AnchoredPosition
}

test_a_position_that_was_typed_after_the_layout_was_turned_off_wins() {
    menu 'm_AnchoredPosition: {x: 101, y: 0}' $COLUMN 'm_Enabled: 1' >base
    sides 's/x: 101/x: 202/' 's/x: 101/x: 303/; s/m_Enabled: 1/m_Enabled: 0/'
    settles m_AnchoredPosition
    same theirs out
    same theirs swapped
}

test_a_fitter_and_a_root_canvas_size_their_own_rectangle() {
    panel() { scene && rectangle 10 Panel 0 '' 12 'm_SizeDelta: {x: 101, y: 5}' && document "$1" 12 "$2" 'm_GameObject: {fileID: 10}' "${@:3}"; }
    panel 114 MonoBehaviour "$(script $FITTER)" 'm_HorizontalFit: 2' | vary
    is_noise m_SizeDelta
    panel 114 MonoBehaviour "$(script $FITTER)" 'm_HorizontalFit: 0' 'm_VerticalFit: 2' | vary
    is_edit m_SizeDelta
    panel 223 Canvas 'm_RenderMode: 0' | vary
    is_noise m_SizeDelta
    panel 223 Canvas 'm_RenderMode: 2' | vary
    is_edit m_SizeDelta
}

test_a_grid_and_a_ratio_fitter_set_sizes() {
    menu 'm_SizeDelta: {x: 101, y: 5}' 8a8695521f0d02e499659fee002a26c2 | vary
    is_noise m_SizeDelta
    fitted() {
        scene && rectangle 10 Panel 0 '' 12 'm_SizeDelta: {x: 101, y: 5}'
        document 114 12 MonoBehaviour 'm_GameObject: {fileID: 10}' "$(script 86710e43de46f6f4bac7c8e50813a599)" "m_AspectMode: $1"
    }
    fitted 2 | vary
    is_noise m_SizeDelta
    fitted 1 | vary
    is_edit m_SizeDelta
}

test_a_slider_and_a_scroll_view_set_only_the_parts_that_they_name() {
    local slider=67db9e8f0e2ae9c40bc1e2b64352a6b4 view=1aa08ab6e0800fa44ae55d278d1423e3
    menu 'm_AnchorMax: {x: 101, y: 1}' $slider 'm_FillRect: {fileID: 21}' | vary
    is_noise m_AnchorMax
    menu 'm_AnchorMax: {x: 101, y: 1}' $slider 'm_FillRect: {fileID: 0}' | vary
    is_edit m_AnchorMax
    scrolled() {
        menu 'm_SizeDelta: {x: 101, y: 5}' $view 'm_Viewport: {fileID: 21}' 'm_VerticalScrollbar: {fileID: 12}' \
            "m_VerticalScrollbarVisibility: $1"
    }
    scrolled 2 | vary
    is_noise m_SizeDelta
    scrolled 0 | vary
    is_edit m_SizeDelta
}

test_an_override_is_driven_if_the_prefab_shows_it() {
    mkdir Assets ProjectSettings
    echo 'm_EditorVersion: 2022.3.1f1' >ProjectSettings/ProjectVersion.txt
    printf 'fileFormatVersion: 2\nguid: %s\n' $G >Assets/Menu.prefab.meta
    { scene && instance m_AnchoredPosition.x=101 | sed 's/fileID: 7,/fileID: 21,/'; } | vary
    expect 1 scenetool merge base ours theirs -o out --path Assets/Title.unity
    menu 'm_AnchoredPosition: {x: 0, y: 0}' $COLUMN 'm_Enabled: 1' | sed 3,5d >Assets/Menu.prefab
    expect 0 scenetool merge base ours theirs -o out --path Assets/Title.unity
    expect 0 scenetool merge base theirs ours -o out --path Assets/Title.unity
    sed -i 's/m_Enabled: 1/m_Enabled: 0/' Assets/Menu.prefab
    expect 1 scenetool merge base ours theirs -o out --path Assets/Title.unity
    has "$ERR" 'Menu/Button (RectTransform): m_AnchoredPosition.x'
    has "$ERR" 'ours:   202'
}

test_an_automatic_font_size_comes_from_the_side_that_changed_the_text() {
    behaviour $TEXT 'm_text: Play' 'm_fontSize: 101' 'm_enableAutoSizing: 1' | vary
    is_noise m_fontSize
    sed -i 's/Play/Quit/' theirs
    settles m_fontSize
    same theirs out
    behaviour $TEXT 'm_fontSize: 101' 'm_enableAutoSizing: 0' | vary
    is_edit m_fontSize
    behaviour $G 'm_fontSize: 101' 'm_enableAutoSizing: 1' | vary
    is_edit m_fontSize
}

# font MODE PIXELS GLYPH...
font() {
    local glyph lines=()
    for glyph in "${@:3}"; do lines+=("- m_Index: $glyph" "  m_Metrics: {m_Width: $glyph}"); done
    behaviour $FONT "m_AtlasPopulationMode: $1" 'm_AtlasPadding: 9' m_GlyphTable: "${lines[@]}" m_FontFeatureTable: \
        '  m_GlyphPairAdjustmentRecords: []' 'boldStyle: 1'
    document 28 28 Texture2D 'm_Name: Atlas' "_typelessdata: $2"
}

test_the_tables_and_the_atlas_of_a_dynamic_font_come_from_one_side() {
    font 1 aa00 5 6 >base
    font 1 aabb 4 5 6 >ours
    font 1 aacc 5 6 7 >theirs
    is_noise m_GlyphTable
    same ours out
    same theirs swapped
    sed -i 's/boldStyle: 1/boldStyle: 2/' theirs
    settles m_GlyphTable
    same <(sed 's/boldStyle: 1/boldStyle: 2/' ours) out
}

test_a_font_comes_from_the_side_that_edited_it() {
    local edit pair='\n    - m_FirstAdjustmentRecord: {m_GlyphIndex: 5}\n      m_SecondAdjustmentRecord: {m_GlyphIndex: 6}'
    font 1 aa00 5 6 >base
    for edit in 's/m_Width: 5/m_Width: 8/' 's/Padding: 9/Padding: 3/; s/aa00/dd00/' "s/Records: \[\]/Records:$pair/"; do
        font 1 aabb 4 5 6 >ours
        sed "$edit" base >theirs
        settles m_GlyphTable
        same theirs out
        expect 1 scenetool diff base theirs
        sed -i 's/m_Width: 6/m_Width: 2/' ours
        asks m_GlyphTable
    done
}

test_a_static_font_is_a_persons_work() {
    font 0 aa00 5 6 >base
    font 0 aabb 4 5 6 >ours
    font 0 aacc 5 6 7 >theirs
    is_edit m_GlyphTable
    sides 's/m_Width: 5/m_Width: 8/' 's/m_Width: 6/m_Width: 9/'
    merges
    gives 's/m_Width: 5/m_Width: 8/; s/m_Width: 6/m_Width: 9/'
}

test_a_packages_field_is_generated_only_in_its_own_script() {
    local guid field
    while read -r guid field; do
        behaviour "$guid" "$field: 101" 'speed: 1' | vary
        is_noise "$field"
        behaviour $G "$field: 101" 'speed: 1' | vary
        is_edit "$field"
        behaviour "$guid" "$field: 1" 'speed: 101' | vary
        is_edit speed
    done <<'END'
26b716c41e9b56b4baafaf13a523ba2e <PrefabId>k__BackingField
9b91ecbcc199f4492b9a91e820070131 sceneId
d5a57f767e5e46a458fc5d3c628d0cbb GlobalObjectIdHash
468a46d0ae32c3544b7d98094e6448a9 m_currentHash
7db70e0ea77f5ac47a8f4565a9406397 m_InstanceId
END
}

test_a_particle_seed_is_generated_only_if_it_is_automatic() {
    { header && document 198 5 ParticleSystem 'autoRandomSeed: 1' 'randomSeed: 101'; } | vary
    is_noise randomSeed
    { header && document 198 5 ParticleSystem 'autoRandomSeed: 0' 'randomSeed: 101'; } | vary
    is_edit randomSeed
}

test_a_mesh_is_rebuilt_only_if_it_is_no_asset() {
    caster() { behaviour 7db70e0ea77f5ac47a8f4565a9406397 "m_Mesh: {fileID: $1}" && document 43 "${1%%,*}" Mesh 'm_Name: '; }
    caster 51 >base && caster 52 >ours && caster 53 >theirs
    expect 0 scenetool merge base ours theirs -o out
    has out 'm_Mesh: {fileID: 52}'
    expect 0 scenetool check out
    behaviour 7db70e0ea77f5ac47a8f4565a9406397 "m_Mesh: {fileID: 101, guid: $G, type: 2}" | vary
    is_edit m_Mesh
}

test_a_pro_builder_mesh_comes_from_the_side_that_changed_the_shape() {
    shape() {
        scene && rectangle 10 Wall 0 '' '12 13'
        document 114 12 MonoBehaviour 'm_GameObject: {fileID: 10}' "$(script "$1")" 'm_Positions: [1, 2]'
        document 33 13 MeshFilter 'm_GameObject: {fileID: 10}' 'm_Mesh: {fileID: 101}'
        document 43 101 Mesh 'm_Name: Wall'
    }
    shape 8233d90336aea43098adf6dbabd606a2 >base
    sides 's/101/202/g' 's/101/303/g; s/\[1, 2\]/[1, 3]/'
    settles m_Mesh
    has out 'm_Mesh: {fileID: 303}'
    has swapped 'm_Mesh: {fileID: 303}'
    shape $G | vary
    expect 1 scenetool merge base ours theirs -o out
}

test_the_bounds_of_a_sprite_shape_and_the_sprites_of_an_atlas_are_generated() {
    { scene && document 1971053207 12 SpriteShapeRenderer 'm_LocalAABB: {x: 101}'; } | vary
    is_noise m_LocalAABB.x
    { scene && document 687078895 12 SpriteAtlas 'm_PackedSpriteNamesToIndex: [a101]'; } | vary
    merges
    asset 'm_LocalAABB: {x: 101}' | vary
    is_edit m_LocalAABB.x
}

test_the_cache_of_fmod_comes_from_the_side_with_new_content() {
    behaviour d32cf7c32a3ed8347bac48ef5ed56d82 'cacheTime: 101' 'cacheVersion: 1' | vary
    is_noise ''
    same ours out
    sed -i 's/cacheVersion: 1/cacheVersion: 2/' theirs
    settles ''
    same theirs out
    behaviour $G 'cacheTime: 101' | vary
    is_edit cacheTime
}

test_user_settings_are_known_by_their_place_in_the_project() {
    asset 'zoom: 101' | vary
    expect 0 scenetool merge base ours theirs -o out --path UserSettings/EditorUserSettings.asset
    expect 1 scenetool merge base ours theirs -o out --path Assets/UserSettings/Keys.asset
    expect 1 scenetool merge base ours theirs -o out --path UserSettings/game/ProjectSettings/TimeManager.asset
}

# Saving again

# lamps LINE...: two objects with a script, of which the second has these fields.
lamps() {
    scene && object 10 Torch 0 0 '' 12 && document 114 12 MonoBehaviour 'm_GameObject: {fileID: 10}' "$(script $G)" 'range: 4' 'tint: 2'
    [ $# = 0 ] || { object 20 Lamp 0 1 '' 22 && document 114 22 MonoBehaviour 'm_GameObject: {fileID: 20}' "$(script $G)" "$@"; }
}

test_a_deletion_wins_over_a_new_save() {
    local edit
    lamps 'range: 5' 'tint: 3' >base
    lamps >ours
    for edit in 's/  range.*/&\n  flicker: 0/' 's/  tint.*/  serializedVersion: 2/' 's/  range.*/&\n  target: {fileID: 0}/'; do
        sed "$edit" base >theirs
        settles ''
        same <(sed "$edit" ours) out
    done
}

test_a_deletion_conflicts_with_a_value_in_a_new_field() {
    local edit
    lamps 'range: 5' 'tint: 3' >base
    lamps >ours
    for edit in 's/  range: 5/&\n  flicker: 7/' '/tint/d' 's/  range: 5/  range: 0/'; do
        sed "$edit" base >theirs
        is_edit ''
    done
}

test_the_script_says_what_a_new_field_starts_with() {
    mkdir Assets ProjectSettings
    echo 'm_EditorVersion: 2022.3.1f1' >ProjectSettings/ProjectVersion.txt
    printf 'fileFormatVersion: 2\nguid: %s\n' $G >Assets/Lamp.cs.meta
    printf 'class Lamp : MonoBehaviour {\n    public float flicker = 7f;\n}\n' >Assets/Lamp.cs
    lamps 'range: 5' >base
    lamps >ours
    lamps 'range: 5' 'flicker: 7' >theirs
    expect 0 scenetool merge base ours theirs -o out --path Assets/Cave.unity
    lamps 'range: 5' 'flicker: 0' >theirs
    expect 1 scenetool merge base ours theirs -o out --path Assets/Cave.unity
    has "$ERR" 'Lamp (Lamp): we deleted it, and they changed it'
}

test_a_renamed_field_gets_the_other_sides_value() {
    lamps 'range: 5' 'tint: 3' >base
    sides 's/range:/reach:/' 's/range: 5/range: 6/'
    settles range
    gives 's/range: 5/range: 6/; s/range:/reach:/'
    sides 's/range: 5/reach: 5/' 's/range: 5/range: 6/'
    asks range
}

test_a_component_stays_removed_if_its_entry_only_got_a_new_key() {
    lamps 'range: 5' | sed 's/- component:/- 114:/' >base
    sides '/114: {fileID: 22}/d; /&22/,$ d' 's/- 114:/- component:/'
    settles 'm_Component[22]'
    same <(sed 's/- 114:/- component:/' ours) out
}

test_a_large_file_gets_the_same_answers() {
    {
        menu 'm_AnchoredPosition: {x: 101, y: 0}' $COLUMN 'm_Enabled: 1'
        document 114 30 MonoBehaviour "notes: $(printf '%0600000d' 0)"
    } | vary
    settles m_AnchoredPosition
    sed -i 's/m_Enabled: 1/m_Enabled: 0/' base ours theirs
    asks m_AnchoredPosition
}

test_the_later_layout_keeps_its_number() {
    { header && document 20 5 Camera 'serializedVersion: 101'; } | vary
    settles serializedVersion
    same theirs out
    same theirs swapped
}

test_a_hazel_entity_stays_deleted_if_it_only_gained_empty_fields() {
    . "$ROOT/tests/support/hazel.sh"
    { scene && entity 1 Fox && entity 2 Moon Rigidbody2DComponent: '  BodyType: Static'; } >base
    { scene && entity 1 Fox; } >ours
    sed 's/.*BodyType.*/&\n      FixedRotation: false/' base >theirs
    settles ''
    same ours out
    sed -i 's/false/true/' theirs
    is_edit ''
}

# Sets

test_a_list_of_network_prefabs_is_a_set() {
    prefabs() { behaviour "$1" _prefabs: "$(for id in "${@:2}"; do echo "  - {fileID: $id, guid: $G, type: 3}"; done | sed '1s/^  //')"; }
    prefabs 3ad70174b079c2f4ebc7931d3dd1af6f 1 2 >base
    prefabs 3ad70174b079c2f4ebc7931d3dd1af6f 2 3 5 >ours
    prefabs 3ad70174b079c2f4ebc7931d3dd1af6f 1 2 4 5 >theirs
    merges
    is "$(grep -o '^  - {fileID: .' out | sort | tr -dc 0-9)" 2345
    prefabs 3ad70174b079c2f4ebc7931d3dd1af6f 1 2 3 >base
    prefabs 3ad70174b079c2f4ebc7931d3dd1af6f 1 2 3 4 >ours
    prefabs 3ad70174b079c2f4ebc7931d3dd1af6f 2 1 3 5 >theirs
    merges
    is "$(grep -o '^  - {fileID: .' out | tr -dc 0-9)" 21345
    sed -i "s/3ad70174b079c2f4ebc7931d3dd1af6f/$G/" base ours theirs
    asks _prefabs
}

test_the_events_of_an_input_action_are_a_set() {
    keys() { printf 'config_version=5\n\n[input]\n\njump={\n"deadzone": 0.5,\n"events": [%s]\n}\n' "$1"; }
    keys 'Object(InputEventKey,"keycode":32)' >base
    keys 'Object(InputEventKey,"keycode":32), Object(InputEventKey,"keycode":87)' >ours
    keys 'Object(InputEventKey,"keycode":32), Object(InputEventJoypadButton,"button_index":0)' >theirs
    for order in 'ours theirs' 'theirs ours'; do
        # shellcheck disable=SC2086
        expect 0 scenetool merge base $order -o out --path project.godot
        is "$(grep -o 'Object(' out | wc -l)" 3
    done
}

# Godot

# nodes FORMAT PARENT-TYPE TYPE LINE...
nodes() {
    printf '[gd_scene format=%s]\n\n[node name="Root" type="%s"]\n\n[node name="Child" type="%s" parent="."]\n' "$1" "$2" "$3"
    printf '%s\n' "${@:4}"
}

test_a_container_places_its_controls() {
    nodes 2 VBoxContainer Label 'margin_top = 101.0' | vary
    is_noise margin_top
    nodes 3 VBoxContainer Label 'offset_top = 101.0' | vary
    is_noise offset_top
    nodes 3 Control Label 'offset_top = 101.0' | vary
    is_edit offset_top
    nodes 3 VBoxContainer Label 'top_level = true' 'offset_top = 101.0' | vary
    is_edit offset_top
    nodes 3 VBoxContainer Label 'margin_top = 101.0' | vary # a script's variable
    is_edit margin_top
    nodes 2 VBoxContainer Popup 'margin_top = 101.0' | vary
    is_edit margin_top
}

test_a_sprite_that_plays_changes_its_frame() {
    nodes 2 Node2D AnimatedSprite 'frame = 101' 'playing = true' | vary
    is_noise frame
    nodes 2 Node2D AnimatedSprite 'frame = 101' | vary
    is_edit frame
    nodes 3 Node2D AnimatedSprite2D 'frame = 101' 'frame_progress = 0.101' | vary
    is_noise frame frame_progress
    nodes 3 Node2D AnimatedSprite2D 'frame = 101' | vary
    is_edit frame
    nodes 3 Node2D Node2D 'frame_progress = 0.101' | vary
    is_edit frame_progress
}

test_an_active_animation_tree_of_godot_3_sets_frames() {
    animated() {
        nodes 2 Node2D Sprite 'frame = 101' | sed '1a\\n[sub_resource type="Animation" id=1]\ntracks/0/path = NodePath("Child:frame")\n\n[sub_resource type="AnimationNodeBlendTree" id=2]'
        printf '\n[node name="Player" type="AnimationPlayer" parent="."]\nanims/walk = SubResource( 1 )\n'
        printf '\n[node name="Tree" type="AnimationTree" parent="."]\ntree_root = SubResource( 2 )\n'
        printf 'anim_player = NodePath("../Player")\nactive = %s\n' "$1"
    }
    animated true | vary
    is_noise frame
    animated false | vary
    is_edit frame
}

test_a_frame_that_was_chosen_wins_over_one_that_was_playing() {
    nodes 3 Node2D AnimatedSprite2D 'frame = 1' 'frame_progress = 0.5' >base
    sides 's/frame = 1/frame = 2/; s/0.5/0.7/' 's/frame = 1/frame = 3/; /progress/d'
    merges
    same theirs out
    same theirs swapped
}

test_a_node_stays_deleted_if_it_only_played() {
    nodes 2 Node2D AnimatedSprite 'frame = 1' 'playing = true' >base
    sides '4,$ d' 's/frame = 1/frame = 2/'
    settles ''
    same ours out
    sides '4,$ d' '/playing/d'
    is_edit ''
}

test_the_editors_own_state_is_settled() {
    nodes 2 Control FileDialog 'current_dir = "/home/101"' | vary
    is_noise current_dir
    nodes 2 Control FileDialog 'current_dir = "res://101"' | vary
    is_edit current_dir
    nodes 3 Control Node 'metadata/_edit_vertical_guides_ = 101' | vary
    is_noise metadata/_edit_vertical_guides_
    nodes 3 Control Node 'metadata/edit_cost = 101' | vary
    is_edit metadata/edit_cost
    resource() { printf '[gd_resource type="%s" format=3]\n\n[resource]\ngraph_offset = Vector2(101, 0)\n' "$1"; }
    resource AnimationNodeBlendTree | vary
    is_noise graph_offset
    resource Resource | vary
    is_edit graph_offset
}

test_the_script_classes_of_godot_3_follow_from_the_scripts() {
    classes() { printf 'config_version=4\n\n%s=[ {\n"base": "Node101",\n"class": "Door"\n} ]\n' "$1"; }
    classes _global_script_classes | vary
    expect 0 scenetool merge base ours theirs --path project.godot -o out
    has "$ERR" '[settled]'
    classes doors | vary
    expect 1 scenetool merge base ours theirs --path project.godot -o out
}

test_a_bitmap_font_may_list_its_pairs_in_any_order() {
    pairs() { printf '[gd_resource type="%s" format=2]\n\n[resource]\nkernings = PoolIntArray( %s )\n' "$@"; }
    pairs BitmapFont '1, 2, 3, 4, 5, 6, 7, 8, 9' >base
    pairs BitmapFont '4, 5, 6, 1, 2, 3, 7, 8, 9' >ours
    pairs BitmapFont '7, 8, 9, 1, 2, 3, 4, 5, 6' >theirs
    is_noise kernings
    sed -i 's/8, 9/9, 8/' theirs
    settles kernings
    same theirs out
    sed -i 's/5, 6/6, 5/' ours
    is_edit kernings
}

test_an_import_that_failed_yields_to_one_that_worked() {
    import() { printf '[remap]\n\nimporter="texture"\n%s\n\n[deps]\n\nsource_file="res://a.png"\n\n[params]\n\nmipmaps=false\n' "$1"; }
    import 'path="res://.godot/imported/a.png-1.ctex"' >base
    import 'valid=false' >ours
    import 'path="res://.godot/imported/a.png-2.ctex"' >theirs
    expect 0 scenetool merge base ours theirs -o out --path a.png.import
    same theirs out
    expect 0 scenetool merge base theirs ours -o out --path a.png.import
    same theirs out
}

# The project's settings

settings() {
    printf 'merge:\n  %s\n' "$1" >.scenetool.yaml
}

test_a_project_turns_rules_off() {
    nodes 3 VBoxContainer Label 'offset_top = 101.0' | vary
    settings 'disable: container-layout'
    is_edit offset_top
    rm out swapped
    lamps 'range: 5' >base && lamps >ours && lamps 'range: 5' 'flicker: 0' >theirs
    settles ''
    settings 'disable: [resave]'
    is_edit ''
}

test_a_project_adds_rules() {
    behaviour $G 'baked: 1' 'bakeTime: 101' | vary
    settings "generated: [{script: $G, fields: bake*, when: {baked: 1}}]"
    is_noise bakeTime
    settings "generated: [{script: $G, fields: bakeTime, when: {baked: [0, 2]}}]"
    is_edit bakeTime
    settings 'generated: [{type: Light, fields: bakeTime}]'
    is_edit bakeTime
    settings 'generated: [{files: Baked maps/}]'
    expect 0 scenetool merge base ours theirs -o out --path 'Baked maps/Cave/Light.asset'
    expect 1 scenetool merge base ours theirs -o out --path 'Baked maps 2/Light.asset'
    expect 1 scenetool merge base ours theirs -o out --path 'Art/Baked maps/Light.asset'
}

test_a_project_names_a_script_by_its_file() {
    touch project.godot && echo 'extends Node' >nav_cache.gd
    nodes 3 Node Node 'script = ExtResource("1")' 'stamp = 101' |
        sed '1a[ext_resource type="Script" path="res://nav_cache.gd" id="1"]' | vary
    settings 'generated: [{script: NavCache, fields: stamp}]'
    expect 0 scenetool merge base ours theirs -o out --path cave.tscn
    settings 'generated: [{script: Door, fields: stamp}]'
    expect 1 scenetool merge base ours theirs -o out --path cave.tscn
}

test_a_rule_that_says_too_little_is_refused() {
    asset 'zoom: 101' | vary
    settings 'generated: [{fields: zoom}]'
    expect 2 scenetool diff base ours
    has "$ERR" 'say where the values are generated'
    settings 'generated: [{type: MonoBehaviour}]'
    expect 2 scenetool diff base ours
    has "$ERR" 'say which values are generated'
    settings 'disable: dynamic-fonts'
    expect 2 scenetool diff base ours
    has "$ERR" "did you mean 'dynamic-font'?"
}

run_suite
