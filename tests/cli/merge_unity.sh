#!/bin/bash
# merge and diff on Unity's files. See also merge_cases.sh.
. tests/support/suite.sh
. tests/support/merging.sh
. tests/support/unity_merging.sh

test_one_override_added_at_two_places_is_one_conflict() {
    { header && instance a=1 m=1; } >base
    { header && instance hp=5 a=1 m=1; } >ours
    { header && instance a=1 m=1 hp=9; } >theirs
    conflicts 'PrefabInstance 50: [hp of 7]'
    is "$(grep -c hp for-theirs)" 1
}

test_different_overrides_merge_unless_they_are_in_one_vector_or_array() {
    { header && instance a=1; } >base
    { header && instance a=1 x=1; } >ours
    { header && instance a=1 y=1; } >theirs
    merges
    same <(header && instance a=1 x=1 y=1) out
    { header && instance a=1 m_LocalPosition.x=1; } >ours
    { header && instance a=1 m_LocalPosition.y=1; } >theirs
    conflicts 'PrefabInstance 50: [m_LocalPosition of 7]'
    { header && instance a=1 'l.Array.size=1'; } >ours
    { header && instance a=1 'l.Array.data[2]=1'; } >theirs
    conflicts 'PrefabInstance 50: [l of 7]'
}

test_parallel_lists_that_both_sides_changed_conflict() {
    asset m_Keys: '- a' m_Values: '- 1' >base
    asset m_Keys: '- a' '- b' m_Values: '- 1' '- 2' >ours
    asset m_Keys: '- c' '- a' m_Values: '- 1' '- 1' >theirs
    conflicts 'MonoBehaviour Data: m_Keys'
    same theirs for-theirs
}

test_a_plain_list_merges_by_item_where_that_is_unambiguous() {
    asset waves: '- a' '- b' '- c' '- d' >base
    sides '/- a/d' 's/- d/- e/'
    merges
    gives '/- a/d; s/- d/- e/'
    asset waves: '- a' '- b' '- c' '- d' '- x' >ours
    asset waves: '- a' '- b' '- c' '- d' '- y' >theirs
    conflicts 'MonoBehaviour Data: waves'
    asset waves: '- b' '- c' '- d' '- a' >ours
    asset waves: '- b' '- c' '- d' >theirs
    conflicts 'MonoBehaviour Data: waves'
}

test_two_new_objects_with_one_file_id_get_different_ids() {
    { scene && object 100 A; } >base
    { cat base && object 200 Mine 0 1; } >ours
    { cat base && object 200 Yours 0 1 | sed 's/w: 1/w: 0/'; } >theirs
    expect 0 scenetool merge base ours theirs -o out
    expect 0 scenetool check out
    expect 0 scenetool ids out --format json
    is "$(json '[.ids[] | .name]')" '["A","Mine","Yours"]'
    { cat base && object 200 Mine 0 1 | sed 's/w: 1/w: 0/'; } >theirs
    conflicts 'Mine (Transform): '
}

test_a_reassigned_id_is_not_one_that_a_stale_reference_names() {
    { scene && document 114 9 MonoBehaviour 'target: {fileID: 202}'; } >base
    { cat base && object 200 Mine; } >ours
    { cat base && object 200 Yours | sed 's/w: 1/w: 0/'; } >theirs
    expect 0 scenetool merge base ours theirs -o out
    is "$(grep -o '&2...*' out | xargs)" '&200 &201 &203 &204'
}

# There are more of them than a merge has rounds.
test_a_deleted_subtree_is_one_conflict_however_deep() {
    scene >ours
    { scene && for id in $(seq 100 2 700); do
        object "$id" "N$id" $((id > 100 ? id - 1 : 0)) 0 "$([ "$id" = 700 ] || echo $((id + 3)))"
    done; } >base
    sed 's/m_Name: N700/m_Name: Leaf/' base >theirs
    expect 0 scenetool merge base ours theirs --favor theirs -o out
    same theirs out
    expect 1 scenetool merge base ours theirs -o out --format json
    is "$(json '[.conflicts[].id]')" '["700"]'
}

test_restoring_a_parent_restores_all_its_children_however_many() {
    { scene && object 10 Root 0 0 "$(seq 101 2 701)" && for id in $(seq 100 2 700); do object "$id" Child 11 $((id / 2 - 50)); done; } >base
    { scene && object 10 Root; } >ours
    sed 's/m_Name: Child/m_Name: Renamed/' base >theirs
    expect 0 scenetool merge base ours theirs --favor theirs -o out
    same theirs out
}

test_diff_finds_an_edit_when_every_id_is_new() {
    { header && object 100 Door 0 0 201 && object 200 Knob 101; } >old
    { header && object 700 Knob 801 | sed 's/w: 1/w: 0/' && object 800 Door 0 0 701; } >new
    expect 1 scenetool diff old new --format json
    is "$(json '.changes[] | "\(.kind) \(.name) \(.field)"')" $'id-changed Door \nid-changed Door/Knob \nchanged Door/Knob m_LocalRotation'
}

test_the_diff_is_in_the_editors_order() {
    { header && object 100 P 0 0 '301 201' && object 200 A 101 1 && object 300 B 101; } >old
    sed 's/w: 1/w: 0/' old >new
    expect 1 scenetool diff old new --format json
    is "$(json '[.changes[].name]')" '["P","P/B","P/A"]'
}

test_a_diff_names_scripts_and_assets() {
    mkdir Assets ProjectSettings
    touch Assets/Mover.cs
    printf 'fileFormatVersion: 2\nguid: %s\n' $G >Assets/Mover.cs.meta
    { scene && object 100 A 0 0 '' 105 && document 114 105 MonoBehaviour 'm_GameObject: {fileID: 100}' "m_Script: {fileID: 11500000, guid: $G, type: 3}" 'next: {fileID: 0}'; } >old
    sed "s/next: .*/next: {fileID: 11500000, guid: $G, type: 3}/; s/m_RootOrder: 0/m_RootOrder: 4/" old >Assets/new.unity
    expect 1 scenetool diff old Assets/new.unity
    is "$(tail -n +2 "$OUT")" $'  ~ A\n      ~ Mover.next: None -> Assets/Mover.cs'
}

test_check_catches_what_a_merge_by_lines_breaks() {
    { scene && object 100 A && object 200 B 0 1 && object 300 C 0 2; } >base
    { scene && object 100 A && object 200 B 0 1; } >ours
    { scene && object 100 A 301 && object 200 B 0 1 && object 300 C 0 2; } >theirs
    git merge-file -p ours base theirs >by-lines.unity
    expect 1 scenetool check by-lines.unity
    has "$ERR" '[dangling-reference]'
    expect 1 scenetool merge base ours theirs -o out
}

test_the_arguments_of_unityyamlmerge_are_accepted() {
    asset 'a: 1' 'b: 1' >base
    sides 's/a: 1/a: ours/' 's/a: 1/a: theirs/; s/b: 1/b: 2/'
    expect 1 scenetool-unityyamlmerge merge -h -p --force --fallback none -o report base theirs ours out
    is "$(marked)" $'  a: ours\n=======\n  a: theirs'
    has report 'both sides changed it'
    expect 0 scenetool-unityyamlmerge merge -l base theirs ours out
    same theirs out
    expect 0 scenetool-unityyamlmerge merge -r base theirs ours ours
    same <(asset 'a: ours' 'b: 2') ours
    expect 2 scenetool-unityyamlmerge strip base
}

test_a_damaged_first_header_is_an_error_and_no_text_is_dropped() {
    { header && document 114 1 MonoBehaviour 'a: 1' 'b: 1'; } | sed 's/^---/--/' >base
    sides 's/a: 1/a: 2/' 's/b: 1/b: 2/'
    expect 1 scenetool merge base ours theirs -o out
    has "$ERR" "at line 3, a document's header must be"
    has out 'a: 2'
    has out 'b: 2'
}

test_a_diff_lists_instances_in_their_parents_order_and_parses_nothing_else() {
    placed() {
        document 1001 "$1" PrefabInstance m_Modification: '  m_TransformParent: {fileID: 2}' 'x: 0'
        document 4 "$(($1 + 1)) stripped" Transform "m_PrefabInstance: {fileID: $1}"
    }
    {
        document 1 1 GameObject m_Component: '- component: {fileID: 2}' 'm_Name: Shelf'
        document 4 2 Transform 'm_GameObject: {fileID: 1}' m_Children: '- {fileID: 21}' '- {fileID: 11}'
        placed 10 && placed 20
        document 114 30 MonoBehaviour 'broken: ['
    } >base
    sed 's/x: 0/x: 1/' base >new
    expect 1 scenetool diff base new --format json
    is "$(json '[.. | .name? // empty] | join(",")')" "Shelf/PrefabInstance 20,Shelf/PrefabInstance 10"
}

run_suite
