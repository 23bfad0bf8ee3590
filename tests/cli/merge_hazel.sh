#!/bin/bash
# merge and diff on Hazel scenes, and what is the same for every engine. See also merge_cases.sh.
. tests/support/suite.sh
. tests/support/hazel.sh
. tests/support/merging.sh

three() {
    { scene && entity 1 A && entity 2 B && entity 3 C; } >base
}

test_the_result_replaces_ours_by_default() {
    inputs hazel/edits-to-neighbouring-fields-merge
    expect 0 scenetool merge base ours theirs
    same expected ours
}

test_markers_enclose_only_the_field_and_take_a_size_and_labels() {
    inputs hazel/edits-to-two-axes-of-a-vector-conflict
    conflicts 'A: TransformComponent.Translation'
    is "$(marked)" $'      Translation: [1, 0, 0]\n=======\n      Translation: [0, 2, 0]'
    expect 1 scenetool merge base ours theirs -o out --marker-size 9 --ours-label 'my branch' --theirs-label %Y
    has out '<<<<<<<<< my branch'
    has out '>>>>>>>>> theirs'
    is "$(cat "$ERR")" "ours: error: A: TransformComponent.Translation: both sides changed it [conflict]
    base:   [0, 0, 0]
    ours:   [1, 0, 0]
    theirs: [0, 2, 0]"
}

test_sides_that_keep_different_owners_of_one_id_conflict_once() {
    { scene && entity 1 A && entity 1 B && entity 3 C; } >base
    { scene && entity 1 A && entity 3 C; } >ours
    { scene && entity 1 B && entity 3 C; } >theirs
    expect 1 scenetool merge base ours theirs -o out --format json
    is "$(json '.conflicts[].reason')" "they deleted another object with the same ID and kept this one, and we deleted it"
    for side in ours theirs; do
        expect 0 scenetool merge base ours theirs -o out --favor $side
        same $side out
    done
}

test_diff_hides_a_reversed_list_and_float_noise() {
    inputs hazel/a-reversed-list-and-float-noise-yield-to-an-edit
    expect 0 scenetool diff base theirs
    expect 1 scenetool diff base theirs --all
    has "$OUT" '(noise)'
}

test_names_are_not_compared_as_numbers() {
    { scene && entity 1 1.10; } >base
    sed 's/1.10/1.1/' base >new
    expect 1 scenetool diff base new
}

test_a_conflict_with_a_deletion_shows_the_edited_value() {
    inputs hazel/deleting-an-edited-entity-conflicts
    conflicts 'Bee: '
    is "$(json '.conflicts[0] | [.base, .ours, .theirs]')" '["TagComponent.Tag = B",null,"TagComponent.Tag = Bee"]'
}

test_two_moves_that_make_a_cycle_conflict() {
    { scene && branch 1 A 0 && branch 2 B 0; } >base
    { scene && branch 1 A 2 && branch 2 B 0 1; } >ours
    { scene && branch 1 A 0 2 && branch 2 B 1; } >theirs
    conflicts 'B/A: '
    same ours for-ours
    same theirs for-theirs
}

test_the_last_child_of_each_side_leaves_an_empty_list() {
    { scene && branch 1 Cart 0 2 3 && branch 2 X 1 && branch 3 Y 1; } >base
    { scene && branch 1 Cart 0 2 && branch 2 X 1; } >ours
    { scene && branch 1 Cart 0 3 && branch 3 Y 1; } >theirs
    merges
    same <(scene && branch 1 Cart 0) out
}

test_placeholder_ids_are_matched_by_name_and_content() {
    { scene && entity 5 A && entity 5 B && entity 5 C 'Mark: c'; } >base
    doubled() { sed 's/Scale: .*/Scale: [2, 2, 2]/'; }
    { scene && entity 5 Sea 'Mark: c' && entity 5 B && entity 5 A 'Extra: 1'; } >ours
    { scene && entity 5 A && entity 5 B | doubled && entity 5 C 'Mark: d'; } >theirs
    expect 0 scenetool merge base ours theirs -o out
    same <(scene && entity 5 Sea 'Mark: d' && entity 5 B | doubled && entity 5 A 'Extra: 1') out
    cp base ours && expect 0 scenetool fix ours
    expect 0 scenetool merge base ours theirs -o out
    expect 0 scenetool ids out
    has out 'Mark: d'
}

test_a_comment_with_no_place_left_is_not_dropped() {
    three
    { scene && entity 1 A && entity 3 C; } >ours
    sed 's/Tag: B/& # keep me/' base >theirs
    expect 1 scenetool merge base ours theirs -o out
    has out '# keep me'
}

test_text_merges_by_lines() {
    { scene && entity 1 A Sign: '  Words: "one\ntwo\nthree\nfour"'; } >base
    sides 's/one/uno/' 's/four/cuatro/'
    merges
    gives 's/one/uno/; s/four/cuatro/'
}

test_a_registry_merges_by_handle() {
    registry() { echo AssetRegistry: && printf '  - Handle: %s\n    FilePath: %s\n    Type: Texture2D\n' "$@"; }
    registry 1 a >base && registry 1 a 7 c >ours && registry 1 moved 5 b >theirs
    merges
    same <(registry 1 moved 5 b 7 c) out
}

test_what_cannot_be_merged_by_id_gets_markers_that_hold_both_sides() {
    three
    sides '7s/\]//' 's/Tag: C/Tag: Z/'
    expect 1 scenetool merge base ours theirs -o out
    has "$ERR" 'in ours, at line 7, list never ends'
    has out 'Tag: Z'
    has out '<<<<<<< ours'
    seq 9 >base
    sides 's/1/a/' 's/9/z/'
    expect 1 scenetool merge base ours theirs -o out
    expect 0 scenetool merge base ours theirs -o out --text
    gives 's/1/a/; s/9/z/'
}

test_binary_inputs_are_left_whole() {
    printf 'a\0b' >base && printf 'a\0o' >ours && printf 'a\0t' >theirs
    expect 1 scenetool merge base ours theirs
    same <(printf 'a\0o') ours
}

test_a_file_that_both_sides_added_merges() {
    : >base
    { scene && entity 1 A && entity 2 B; } >ours
    { scene && entity 1 A && entity 3 C; } >theirs
    merges
    is "$(grep -c Entity: out)" 3
}

test_the_output_is_replaced_whole_or_not_at_all() {
    posix_only
    { scene && for id in $(seq 100); do entity "$id" E; done; } >base
    sides '5s/E/O/' '12s/E/T/'
    cp ours before
    expect 2 bash -c 'ulimit -f 4; exec scenetool merge base ours theirs'
    chmod a-w ours
    expect 2 scenetool merge base ours theirs
    has "$ERR" read-only
    same before ours
    is "$(shopt -s dotglob && echo *)" 'base before ours theirs'
}

test_explain_lists_which_side_each_change_came_from() {
    inputs hazel/a-rename-a-deletion-and-a-shared-edit-merge
    expect 0 scenetool merge base ours theirs -o out --explain
    is "$(cat "$OUT")" 'ours
  ~ Ay
      ~ renamed: A -> Ay  (ours)
  ~ C
      ~ TransformComponent.Scale: [1, 1, 1] -> [3, 3, 3]  (both)
  - B  (theirs)'
}

test_diff_reads_like_the_hierarchy() {
    { scene && branch 1 Level 0 2 3 && branch 2 Door 1 && branch 3 Crate 1 && branch 4 Key 0; } >old
    { scene && branch 5 Lamp 1 && branch 4 Key 2 && branch 2 Gate 1 4 && sprite TexturePath a.png && branch 1 Level 0 2 5; } >new
    expect 1 scenetool diff old new
    is "$(cat "$OUT")" 'new
  - Level/Crate
  ~ Level/Gate
      ~ renamed: Door -> Gate
      + SpriteRendererComponent: TexturePath: a.png
  ~ Level/Gate/Key
      ~ moved: (top level) -> Level/Gate
  + Level/Lamp: empty at (0, 0, 0)'
    expect 1 scenetool diff old new --stat
    is "$(cat "$OUT")" 'new: 1 added, 1 removed, 2 changed'
    expect 1 scenetool diff old new --format json
    is "$(json '.changes[1] | [.kind, .id, .old, .new]')" '["renamed","2","Door","Gate"]'
    sed -i '9s/\]//' old
    expect 2 scenetool diff old absent
}

test_entities_with_one_id_are_told_apart_however_many_there_are() {
    row() { scene && for x in $(seq 700); do entity 7 Tile | sed "s/\[0, 0, 0\]\$/[$x, $1, 0]/; s/\[1, 1, 1/[$2, 1, 1/"; done; }
    row 0 1 >base && row 2 1 >ours && row 0 3 >theirs
    expect 0 scenetool merge base ours theirs -o out
    same <(row 2 3) out
    { scene && entity 7 A && entity 7 B; } >base
    sides 's/: [AB]$/: X/; s/0/1/g' 's/: [AB]$/: Y/; s/0/2/g'
    expect 1 scenetool merge base ours theirs -o out
}

test_the_order_of_overlapping_sprites_is_shown_and_kept() {
    glass() { entity "$1" "$2" 'SpriteRendererComponent:' '  Color: [1, 1, 1, 0.5]' | sed "s/Translation: .0/Translation: [$3/"; }
    { scene && glass 1 A 0 && glass 2 B 0.5 && glass 3 C 9; } >base
    { scene && glass 3 C 9 && glass 1 A 0 && glass 2 B 0.5; } >theirs
    expect 0 scenetool diff base theirs
    { scene && glass 2 B 0.5 && glass 1 A 0 && glass 3 C 9; } >theirs
    expect 1 scenetool diff base theirs
    has "$OUT" 'drawing order: reordered: after B'
    sed 's/Tag: C/Tag: D/' base >ours
    merges
    same <(sed 's/Tag: C/Tag: D/' theirs) out
}

test_two_handles_for_one_file_conflict() {
    registry() { echo 'AssetRegistry:' && printf '  - Handle: %s\n    FilePath: %s\n    Type: Texture2D\n' "$@"; }
    registry 1 a.png >base && registry 1 a.png 2 t/b.png >ours && registry 1 a.png 3 't\b.png' >theirs
    expect 1 scenetool merge base ours theirs -o out
    has "$ERR" 't/b.png has two handles'
}

test_markers_show_a_last_field_that_only_one_side_has() {
    { scene && entity 1 A 'Note: a' && entity 2 B && entity 3 C; } >base
    sides '/Note/d' 's/Note: a/Note: b/'
    conflicts 'A: Note'
    is "$(marked)" $'=======\n    Note: b'
}

test_an_edit_to_a_replaced_script_and_a_second_primary_camera_conflict() {
    { scene && entity 1 A && script_field Speed Float 1; } >base
    sides 's/Game.Thing/Game.Other/' 's/Data: 1/Data: 2/'
    conflicts 'A: ScriptComponent.script'
    camera() { printf '  - Entity: %s\n    CameraComponent:\n      Primary: %s\n' "$@"; }
    { scene && camera 1 false 2 false; } >base
    { scene && camera 1 true 2 false; } >ours && { scene && camera 1 false 2 true; } >theirs
    expect 1 scenetool merge base ours theirs -o out
    has "$ERR" 'there are two primary cameras'
}

run_suite
