#!/bin/bash
# The answers to conflicts inside one file: keeping both additions, one answer for one cause, and damaged inputs.
. tests/support/project_merging.sh
. tests/support/merging.sh

# stop_at PATH: a merge in git that has stopped at that file, whose versions are base, ours and theirs.
stop_at() {
    FILE=$1
    mv base ours theirs "$HOME"
    if [[ $FILE == Assets/* ]]; then unity_project && meta "$FILE"; else godot_project; fi
    cp "$HOME/base" "$FILE"
    branches "cp $HOME/ours $FILE" "cp $HOME/theirs $FILE"
}

# take CHOICE...: answers the conflicts in order, and leaves the file in ~/result. With the branches swapped, the
# opposite answers must give the same scene.
take() {
    local -A opposites=([ours]=theirs [theirs]=ours [both]=both-reversed [both-reversed]=both)
    local choice own=() swapped=()
    for choice; do
        own+=(--take "$((${#own[@]} / 2 + 1))=$choice")
        swapped+=(--take "$((${#swapped[@]} / 2 + 1))=${opposites[$choice]}")
    done
    answer bob ann "${swapped[@]}"
    mv "$HOME/result" "$HOME/swapped"
    answer ann bob "${own[@]}"
    expect 0 scenetool diff "$HOME/result" "$HOME/swapped"
}

answer() {
    git checkout -q "$1" && start_merge "$2"
    expect 0 scenetool resolve "$FILE" "${@:3}"
    cat "$OUT" "$ERR" >"$HOME/said"
    is "$(git ls-files -u)" ''
    expect 0 scenetool check "$FILE"
    cp "$FILE" "$HOME/result"
    git merge --abort
}

# offers 'FIELD: CHOICE...'...: the conflicts of base, ours and theirs.
offers() {
    expect 1 scenetool merge base ours theirs -o "$HOME/marked" --format json
    is "$(json '.conflicts[] | "\(.field): \(.choices | join(" "))"')" "$(printf '%s\n' "$@")"
}

BOTH='ours theirs base both both-reversed'

forest() {
    printf '[gd_scene format=3]\n\n[node name="Forest" type="Node2D"]\n'
    [ $# = 0 ] || printf '%s\n' "$@"
}

# tree NAME ID X: with a child, and a signal.
tree() {
    printf '\n[node name="%s" type="Node2D" parent="." unique_id=%s]\nposition = Vector2(%s, 0)\n' "$@"
    printf '\n[node name="Trunk" type="Node2D" parent="%s" unique_id=%s0]\nrotation = %s.0\n' "$@"
}

fall() {
    printf '\n[connection signal="ready" from="%s/Trunk" to="." method="%s"]\n' "$@"
}

test_two_nodes_with_one_name_are_both_kept() {
    { forest && tree Tree 1 1; } >base
    { cat base && tree Tree2 2 20 && fall Tree2 ann; } >ours
    { cat base && tree Tree2 3 30 && fall Tree2 bob; } >theirs
    offers ": $BOTH"
    stop_at forest.tscn
    take both
    has "$HOME/said" 'theirs is now named Tree3'
    expect 0 scenetool diff ~/result <(cat ~/base && tree Tree2 2 20 && tree Tree3 3 30 && fall Tree2 ann && fall Tree3 bob)
    take both-reversed
    expect 0 scenetool diff ~/result <(cat ~/base && tree Tree2 3 30 && tree Tree3 2 20 && fall Tree2 bob && fall Tree3 ann)
}

test_conflicts_keep_their_numbers_when_a_node_gets_another_name() {
    forest 'z_index = 1' >base
    { forest 'z_index = 2' && tree Tree 2 20 && tree Bush 4 40; } >ours
    { forest 'z_index = 3' && tree Tree 3 30 && tree Bush 5 50; } >theirs
    offers 'z_index: ours theirs base value' ": $BOTH" ": $BOTH"
    stop_at forest.tscn
    take theirs both ours
    is "$(grep -E '^(z_index|position)' ~/result | sort | tr -dc '0-9\n' | paste -sd ' ')" '2200 2300 2400 3'
    take ours both both
    is "$(grep -c '^\[node' ~/result)" 9
}

test_two_appends_are_kept_in_either_order() {
    asset waves: '- bats' >base
    asset waves: '- bats' '- rats' >ours
    asset waves: '- bats' '- owls' '- cats' >theirs
    offers "waves: $BOTH"
    stop_at Assets/Waves.asset
    take both
    same <(asset waves: '- bats' '- rats' '- owls' '- cats') ~/result
    take both-reversed
    same <(asset waves: '- bats' '- owls' '- cats' '- rats') ~/result
}

test_two_new_lists_are_joined_where_the_engine_left_the_empty_one_out() {
    forest >base
    forest 'paths = Array[int]([1, 2])' >ours
    forest 'paths = Array[int]([3])' >theirs
    stop_at forest.tscn
    take both
    same <(forest 'paths = Array[int]([1, 2, 3])') ~/result
}

test_parallel_arrays_stay_in_step() {
    asset keys: '- ash' '- oak' values: '- 1' '- 2' >base
    asset keys: '- ash' '- oak' '- elm' values: '- 1' '- 2' '- 3' >ours
    asset keys: '- ash' '- oak' '- elm' values: '- 1' '- 2' '- 4' >theirs
    offers 'keys: ours theirs base'
    sed -i s/elm/yew/ theirs
    offers "keys: $BOTH"
    stop_at Assets/Wood.asset
    take both-reversed
    same <(asset keys: '- ash' '- oak' '- yew' '- elm' values: '- 1' '- 2' '- 4' '- 3') ~/result
}

test_both_is_not_offered_for_two_edits() {
    asset waves: '- bats' '- rats' >base
    asset waves: '- owls' >ours
    asset waves: '- cats' '- dogs' '- rats' >theirs
    offers 'waves: ours theirs base'
    asset waves: '- name: bats' '  count: 1' >base
    { cat base && printf '  - name: rats\n    count: 2\n'; } >ours
    { cat base && printf '  - name: rats\n    count: 3\n'; } >theirs
    offers 'waves: ours theirs base'
}

# tiles CELLS NUMBER:NAME...: a TileMap with its own TileSet.
tiles() {
    local source
    printf '[gd_scene format=3]\n'
    for source in "${@:2}"; do
        printf '\n[sub_resource type="TileSetAtlasSource" id="%s"]\nresource_name = "%s"\n0:0/0 = 0\n' "${source#*:}" "${source#*:}"
    done
    printf '\n[sub_resource type="TileSet" id="set"]\n'
    for source in "${@:2}"; do printf 'sources/%s = SubResource("%s")\n' "${source%:*}" "${source#*:}"; done
    printf '\n[node name="Map" type="TileMap"]\ntile_set = SubResource("set")\nformat = 2\nlayer_0/tile_data = PackedInt32Array(%s)\n' "$1"
}

test_two_sources_of_a_tile_set_keep_their_cells() {
    tiles '0, 0, 0' 0:grass >base
    tiles '0, 0, 0, 1, 1, 0' 0:grass 1:sand >ours
    tiles '0, 0, 0, 2, 1, 0' 0:grass 1:snow >theirs
    offers "resource_name: ours theirs base value both both-reversed"
    stop_at map.tscn
    take both
    has "$HOME/said" 'theirs now has the number 2'
    expect 0 scenetool diff ~/result <(tiles '0, 0, 0, 1, 1, 0, 2, 2, 0' 0:grass 1:sand 2:snow)
}

test_two_new_menu_items_are_both_kept() {
    options() {
        local i=0 text
        printf '[gd_scene format=3]\n\n[node name="Menu" type="PopupMenu"]\nitem_count = %s\n' $#
        for text; do printf 'item_%s/text = "%s"\nitem_%s/id = %s\n' $i "$text" $i $i && i=$((i + 1)); done
    }
    options Open >base && options Open Save >ours && options Open Quit >theirs
    stop_at menu.tscn
    take both
    same <(options Open Save Quit) ~/result
}

# One answer for one cause

test_an_instance_that_both_sides_moved_is_one_conflict() {
    placed() { scene && instance "m_LocalPosition.x=$1" m_LocalPosition.y=0 "m_LocalRotation.x=$1" m_LocalRotation.w=1 "m_Name=Crate$1"; }
    placed 1 >base && placed 2 >ours && placed 3 >theirs
    offers '[m_LocalPosition of 7]; [m_LocalRotation of 7]: ours theirs base' '[m_Name of 7]: ours theirs base'
    mkdir Assets && { header && object 6 Crate; } >Assets/Crate.prefab
    printf 'fileFormatVersion: 2\nguid: %s\n' $G >Assets/Crate.prefab.meta
    stop_at Assets/Cave.unity
    take theirs ours
    same <(placed 3 | sed s/Crate3/Crate2/) ~/result
}

test_the_edges_of_a_control_are_one_conflict() {
    label() { printf '[gd_scene format=3]\n\n[node name="Title" type="Label"]\noffset_left = %s.0\noffset_right = %s0.0\n' "$1" "$1"; }
    label 1 >base && label 2 >ours && label 3 >theirs
    offers 'offset_left; offset_right: ours theirs base'
    stop_at title.tscn
    take theirs
    same <(label 3) ~/result
}

test_the_resources_of_one_property_are_one_conflict() {
    frames() {
        printf '[gd_resource type="Resource" format=3]\n'
        [ $# = 0 ] || printf '\n[sub_resource type="AtlasTexture" id="%s"]\nregion = Rect2(%s, 0, 8, 8)\n' a "$1" b "$2" c "$3"
        printf '\n[resource]\nframes = [%s]\n' "${1:+SubResource(\"a\"), SubResource(\"b\"), SubResource(\"c\")}"
    }
    frames 1 2 3 >base && frames 4 5 6 >ours && frames >theirs
    offers ': ours theirs base'
    stop_at walk.tres
    take theirs
    same ~/theirs ~/result
    take ours
    same ~/ours ~/result
}

test_keeping_an_edited_resource_keeps_its_use() {
    printf '[gd_scene load_steps=2 format=2]\n\n[sub_resource type="CircleShape2D" id=1]\nradius = 1.0\n\n' >base
    printf '[node name="Area" type="CollisionShape2D"]\nz_index = 1\nshape = SubResource( 1 )\n' >>base
    sides 's/1.0/2.0/' 's/ load_steps=2//; 3,5d; /shape =/d; s/z_index = 1/z_index = 2/'
    conflicts 'CircleShape2D 1: '
    sed 's/z_index = 1/z_index = 2/' ours >wanted
    expect 0 scenetool diff wanted for-ours
    expect 0 scenetool diff theirs for-theirs
    expect 0 scenetool merge base theirs ours --favor theirs -o swapped
    expect 0 scenetool diff for-ours swapped
}

test_a_conflict_over_a_replaced_node_shows_what_each_side_changed() {
    tscn rock.tscn '' && placing base bforest rock.tscn
    sides '$ a rotation = 2.5' 's/rock.tscn/bush.tscn/'
    expect 1 scenetool merge base ours theirs -o out --format json
    is "$(json '.conflicts[] | .ours, .theirs')" $'rotation = 2.5\ninstance = res://bush.tscn'
}

# Damaged inputs

marked_speed() {
    asset 'size: 1' && printf '<<<<<<< HEAD\n  speed: 5\n=======\n  speed: 6\n>>>>>>> old\n  colour: 1\n'
}

test_markers_that_a_side_removed_do_not_matter() {
    marked_speed >base
    asset 'size: 1' 'speed: 6' 'colour: 2' >ours
    sed 's/size: 1/size: 2/' base >theirs
    expect 0 scenetool merge base theirs ours -o swapped
    expect 0 scenetool merge base ours theirs -o out
    has "$ERR" 'the result does not depend on it [settled]'
    same <(asset 'size: 2' 'speed: 6' 'colour: 2') out
    same out swapped
}

test_markers_that_a_side_committed_are_one_conflict_and_the_rest_is_merged() {
    asset 'size: 1' 'speed: 1' 'colour: 1' >base
    asset 'size: 2' 'speed: 1' 'colour: 1' >ours
    marked_speed >theirs
    offers ': ours theirs'
    is "$(json '.conflicts[0] | .ours, .theirs')" $'speed: 5\nspeed: 6'
    expect 1 scenetool merge base ours theirs -o out --favor ours
    stop_at Assets/Car.asset
    answer ann bob --take 1=theirs
    same <(asset 'size: 2' 'speed: 6' 'colour: 1') ~/result
}

test_a_side_with_a_syntax_error_loses_its_line_only_by_choice() {
    forest 'z_index = 1' 'position = Vector2(1, 1)' 'visible = false' 'rotation = 1.0' 'skew = 1.0' >base
    sides 's/skew = 1/skew = 2/' 's/(1, 1)/(7, 1/; s/rotation = 1/rotation = 3/'
    offers ': ours'
    has ~/marked 'Vector2(7, 1'
    stop_at forest.tscn
    answer ann bob --take 1=ours
    same <(sed 's/rotation = 1/rotation = 3/' ~/ours) ~/result
}

test_a_duplicate_that_both_sides_removed_cannot_be_taken_back() {
    forest '' '[node name="Second" type="Node2D"]' 'rotation = 1.0' >base
    forest '' '[node name="Tree" type="Node2D" parent="."]' >ours
    forest >theirs
    offers ': ours theirs'
}

run_suite
