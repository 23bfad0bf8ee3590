#!/bin/bash
# Edits to a Unity file that are each sound, and break it together.
. tests/support/suite.sh
. tests/support/merging.sh
. tests/support/unity_merging.sh

# with CLASS-ID CLASS ID: an object with that component.
with() {
    scene && object 100 Ball 0 0 '' "$3" && document "$1" "$3" "$2" 'm_GameObject: {fileID: 100}'
}

test_incompatible_components_conflict_and_others_merge() {
    { scene && object 100 Ball; } >base
    with 136 CapsuleCollider 110 >ours && with 61 BoxCollider2D 120 >theirs
    conflicts 'Ball (BoxCollider2D): '
    with 23 MeshRenderer 110 >ours && with 212 SpriteRenderer 120 >theirs
    conflicts 'Ball (SpriteRenderer): '
    with 120 LineRenderer 110 >ours
    merges
}

test_add_refuses_an_incompatible_component() {
    with 50 Rigidbody2D 110 >s.unity
    cp s.unity before
    expect 2 scenetool add s.unity --name Ball SphereCollider
    has "$ERR" 'this GameObject has a Rigidbody2D'
    same before s.unity
}

# removing LIST ID: adds that list to the instance on standard input.
removing() {
    sed "/m_SourcePrefab/i\\    $1:\\n    - {fileID: $2, guid: $G, type: 3}"
}

test_an_override_of_a_removed_component_conflicts() {
    { scene && instance a=1; } >base
    removing m_RemovedComponents 7 <base >ours
    { scene && instance a=2; } >theirs
    conflicts 'PrefabInstance 50: '
    same ours for-ours
    same theirs for-theirs
    removing m_RemovedComponents 8 <base >ours
    merges
}

test_the_prefab_says_what_lies_within_a_removed_object() {
    mkdir Assets ProjectSettings && echo 'm_EditorVersion: 2022.3.0f1' >ProjectSettings/ProjectVersion.txt
    { header && object 10 Cart 0 0 '21 31' && object 20 Wheel 11 0 41 && object 30 Seat 11 && object 40 Hub 21; } >Assets/Cart.prefab
    printf 'fileFormatVersion: 2\nguid: %s\n' $G >Assets/Cart.prefab.meta
    under() { cat base && document 4 '60 stripped' Transform "m_CorrespondingSourceObject: {fileID: $1, guid: $G, type: 3}" 'm_PrefabInstance: {fileID: 50}' && object 100 Flag 60; }
    { scene && instance m_Name=Cart | sed 's/fileID: 7,/fileID: 10,/'; } >base
    removing m_RemovedGameObjects 20 <base >ours
    under 41 >theirs
    expect 1 scenetool merge base ours theirs -o out
    has "$ERR" 'which is removed from the prefab instance'
    expect 0 scenetool merge base ours theirs -o out --favor ours
    same ours out
    under 31 >theirs
    expect 0 scenetool merge base ours theirs -o out
    rm Assets/Cart.prefab
    expect 1 scenetool merge base ours theirs -o out
    has "$ERR" 'which may be removed'
}

test_an_override_for_a_prefab_that_was_replaced_conflicts() {
    { scene && instance a=1; } >base
    sed "s/$G/${G//0/e}/" base >ours
    { scene && instance a=1 b=2; } >theirs
    conflicts 'PrefabInstance 50: '
    same ours for-ours
}

controller() {
    header && document 91 1 AnimatorController m_AnimatorParameters: "- m_Name: $1" "  m_Type: $2" '- m_Name: other' '  m_Type: 1'
}

test_a_condition_needs_its_parameter_with_a_type_that_it_can_test() {
    controller armed 4 >base
    { cat base && document 1101 2 AnimatorStateTransition m_Conditions: '- m_ConditionMode: 1' '  m_ConditionEvent: armed'; } >theirs
    controller ready 4 >ours
    conflicts 'AnimatorStateTransition to Exit: '
    has for-theirs 'm_Name: armed'
    controller armed 1 >ours
    conflicts 'AnimatorStateTransition to Exit: '
    controller armed 9 >ours
    merges
}

test_one_name_for_two_states_or_two_layers_conflicts() {
    machine() { controller armed 4 && document 1107 2 AnimatorStateMachine m_ChildStates: "- m_State: {fileID: $1}" && document 1102 "$1" AnimatorState 'm_Name: Roll'; }
    { controller armed 4 && document 1107 2 AnimatorStateMachine 'm_ChildStates: []'; } >base
    machine 3 >ours && machine 4 >theirs
    conflicts 'AnimatorState Roll: '
    layers() { header && document 78 1 TagManager layers: "- $1" "- $2"; }
    layers '' '' >base && layers Mud '' >ours && layers '' Mud >theirs
    conflicts 'TagManager: layers[Mud]'
}

test_a_conflict_with_a_deletion_counts_the_related_objects() {
    inputs unity/deleting-an-object-with-two-edited-components-is-one-conflict
    expect 1 scenetool merge base ours theirs -o out --format json
    has "$OUT" 'we changed it and 1 related object, and they deleted them'
}

test_diff_shows_roots_in_another_order() {
    { scene && object 100 A 0 0 && object 200 B 0 1; } >old
    { scene && object 100 A 0 1 && object 200 B 0 0; } >new
    expect 1 scenetool diff old new
    has "$OUT" 'place among the roots: reordered'
}

test_an_override_inside_a_removed_managed_reference_conflicts() {
    { header && instance 'managedReferences[5]=A'; } >base
    { header && instance 'managedReferences[6]=B'; } >ours
    { header && instance 'managedReferences[5]=A' 'managedReferences[5].x=1'; } >theirs
    conflicts 'PrefabInstance 50: [managedReferences[5] of 7]'
}

test_a_field_is_not_carried_to_another_script() {
    asset "m_Script: {fileID: 1, guid: $G, type: 3}" 'speed: 1' 'turn: 1' >base
    sides "s/$G/${G//0/e}/; /turn/d" 's/speed: 1/speed: 2/'
    conflicts 'MonoBehaviour Data: m_Script'
}

test_a_new_current_quality_conflicts_with_a_deleted_level() {
    { header && document 47 1 QualitySettings 'm_CurrentQuality: 0' m_QualitySettings: '- name: Poor' '- name: Fair' '- name: Fine'; } >base
    sides '/Poor/d' 's/Quality: 0/Quality: 1/'
    conflicts 'QualitySettings: m_QualitySettings'
}

run_suite
