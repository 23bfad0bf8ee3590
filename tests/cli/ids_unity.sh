#!/bin/bash
# Finding and repairing the faults of a Unity project.
. tests/support/suite.sh
. tests/support/projects.sh

test_the_sample_is_healthy_and_instances_have_their_real_names() {
    project unity
    healthy
    expect 0 scenetool ids Assets/Level.unity --format json
    is "$(json '[.ids[].name] | join(" ")')" "Door GoldChest GoldChest/Label Bare Statue"
}

test_a_copied_folder_gets_new_guids_and_its_references_follow() {
    project unity
    mkdir Assets/Loot && new_meta Assets/Loot && mv Assets/Coin.prefab* Assets/Chest.prefab* Assets/Loot
    commit
    copy_asset Assets/Loot Assets/Extra
    is "$(found 1 | cut -d' ' -f2 | uniq -c | xargs)" "3 duplicate-asset-id"
    expect 0 scenetool fix
    is "$(git status --porcelain | xargs)" "?? Assets/Extra.meta ?? Assets/Extra/"
    has Assets/Extra/Chest.prefab "$(guid Assets/Extra/Coin.prefab)"
    lacks Assets/Extra/Chest.prefab "$(guid Assets/Loot/Coin.prefab)"
    has Assets/Extra/Coin.prefab "$(guid Assets/Coin.cs)"
    healthy
}

test_a_project_too_large_to_keep_in_memory_gets_the_same_repairs() {
    project unity
    mkdir Assets/Loot && new_meta Assets/Loot && mv Assets/Coin.prefab* Assets/Chest.prefab* Assets/Loot
    copy_asset Assets/Loot Assets/Extra
    sed -i '/^  - component: {fileID: 1002}/d' Assets/Loot/Coin.prefab
    expect 0 scenetool fix --dry-run --seed 1
    cat "$OUT" "$ERR" >../small.txt
    has ../small.txt "+  m_SourcePrefab: "
    has ../small.txt "+  - component: "
    add_large_meshes
    expect 0 scenetool fix --dry-run --seed 1
    same ../small.txt <(cat "$OUT" "$ERR")
    cp -r . ../before
    expect 0 scenetool fix --seed 1
    has Assets/Extra/Chest.prefab "$(guid Assets/Extra/Coin.prefab)"
    expect 0 scenetool undo
    diff -r -x .scenetool ../before .
}

test_the_asset_that_had_a_guid_first_keeps_it() {
    project unity
    old=$(guid Assets/Coin.cs)
    copy_asset Assets/Coin.cs "Assets/Coin 1.cs"
    expect 0 scenetool fix --dry-run
    has "$ERR" "Assets/Coin.cs keeps the ID $old because it comes first"
    has "$ERR" "Assets/Coin.prefab:"
    rm Assets/Coin\ 1.cs*
    commit
    git mv Assets/Coin.cs Assets/Z.cs && git mv Assets/Coin.cs.meta Assets/Z.cs.meta && commit
    copy_asset Assets/Z.cs Assets/B.cs && commit
    git mv Assets/Z.cs Assets/Y.cs && git mv Assets/Z.cs.meta Assets/Y.cs.meta && commit
    expect 0 scenetool fix
    is "$(git status --porcelain)" " M Assets/B.cs.meta"
    git checkout -q .
    expect 0 scenetool fix --keep Assets/B.cs
    is "$(git status --porcelain)" " M Assets/Y.cs.meta"
}

test_an_orphaned_meta_never_wins() {
    project unity
    commit
    old=$(guid Assets/Coin.cs)
    copy_asset Assets/Coin.cs Assets/Money.cs && rm Assets/Coin.cs
    is "$(found 0 | cut -d' ' -f2 | sort | xargs)" "duplicate-asset-id orphaned-sidecar"
    expect 0 scenetool fix
    is "$(guid Assets/Money.cs)" "$old"
    test -e Assets/Coin.cs.meta
}

test_a_package_with_repeated_guids_is_named_and_a_package_cache_is_never_written() {
    project unity
    mkdir -p Packages/p Library/PackageCache/q
    for at in Packages/p Library/PackageCache/q; do
        touch $at/A.cs && new_meta $at/A.cs && copy_asset $at/A.cs $at/B.cs
    done
    copy_asset Library/PackageCache/q/A.cs Assets/A.cs
    cp -r Library "$HOME/before"
    expect 1 scenetool check
    has "$ERR" "Packages/p/B.cs has the ID $(guid Packages/p/A.cs), which is also that of Packages/p/A.cs"
    expect 1 scenetool fix --keep Packages/p/A.cs
    has "$ERR" "downloaded packages are never changed"
    same Library "$HOME/before"
    is "$(found 1)" "error duplicate-asset-id Library/PackageCache/q/B.cs.meta"
}

test_an_invented_guid_is_replaced_with_every_reference() {
    project unity
    invented=a1b2c3d4e5f6a7b8c9d0e1f2a3b4c5d6
    sed -i "s/$(guid Assets/Coin.prefab)/$invented/" Assets/*
    echo "{\"references\": [\"GUID:$invented\"]}" >Assets/A.asmdef && new_meta Assets/A.asmdef
    is "$(found 0)" "warning invented-id Assets/Coin.prefab.meta"
    expect 2 scenetool fix --renew Assets/Coins.prefab
    cp Assets/Level.unity "$HOME" && printf '<<<<<<< a\n=======\n>>>>>>> b\n' >>Assets/Level.unity
    expect 2 scenetool fix --renew Assets/Coin.prefab
    has Assets/Chest.prefab $invented
    cp "$HOME/Level.unity" Assets
    expect 0 scenetool fix --renew Assets/Coin.prefab
    is "$(grep -rl $invented Assets)" ""
    has Assets/A.asmdef "$(guid Assets/Coin.prefab)"
    healthy
}

test_a_pasted_group_gets_new_ids_and_its_inner_references_follow() {
    project unity
    sed -i 's/^  door: {fileID: 0}/  door: {fileID: 10}/' Assets/Coin.prefab
    documents Assets/Coin.prefab 1000 1001 1002 1010 1011 | add_to Assets/Level.unity
    sed -i 's/^  door: {fileID: 10}/  door: {fileID: 0}/' Assets/Coin.prefab
    expect 0 scenetool fix
    commit
    documents Assets/Level.unity 1000 1001 1002 1010 1011 | add_to Assets/Level.unity
    expect 0 scenetool fix
    is "$(git diff --numstat | cut -f2)" 0
    is "$(grep -c 'door: {fileID: 10}' Assets/Level.unity)" 2
    is "$(grep 'glow:' Assets/Level.unity | uniq | wc -l)" 2
    healthy
}

test_a_pasted_instance_in_a_prefab_gets_derived_ids_and_a_place_among_its_siblings() {
    project unity
    nested=7000000000000000000
    documents Assets/Chest.prefab $nested $((nested ^ 1001)) | add_to Assets/Chest.prefab
    expect 0 scenetool fix --format json
    new=$(json '.repairs[0].new')
    has Assets/Chest.prefab "--- !u!4 &$((new ^ 1001)) stripped"
    has Assets/Chest.prefab "  - {fileID: $((new ^ 1001))}"
    healthy
}

test_an_instance_keeps_an_id_that_other_files_derive_from() {
    project unity
    sed -i 's/\b2000\b/7000000000000000000/' Assets/Chest.prefab
    expect 0 scenetool fix
    has Assets/Chest.prefab "--- !u!1001 &7000000000000000000"
    healthy --id-field Coin:id
}

test_a_second_copy_of_the_roots_is_left() {
    project unity
    documents Assets/Level.unity 9223372036854775807 | add_to Assets/Level.unity
    expect 1 scenetool fix
    has "$ERR" "a new ID would not help"
    has "$OUT" "0 repairs"
}

test_a_link_that_one_end_left_out_is_restored() {
    project unity
    sed -i '/^  - component: {fileID: 1002}/d; /^  - {fileID: 1011}/d' Assets/Coin.prefab
    sed -i '0,/^  m_Children:$/s//  m_Children: []/' Assets/Coin.prefab
    sed -i '/^  - {fileID: 50}/d' Assets/Level.unity
    is "$(found 1 | cut -d' ' -f2 | uniq -c | xargs)" "3 hierarchy"
    expect 0 scenetool fix
    same Assets "$TESTDATA/instances/unity/Assets"
}

test_a_link_with_two_answers_is_named_and_left() {
    project unity
    sed -i 's/^  m_Father: {fileID: 1001}/  m_Father: {fileID: 0}/' Assets/Coin.prefab
    expect 0 scenetool fix
    has "$ERR" "repair this by hand [hierarchy]"
    has "$OUT" "0 repairs"
}

test_a_lost_meta_comes_back_from_history_with_its_settings() {
    project unity
    echo "userData: kept" >>Assets/Statue.obj.meta && cp Assets/Statue.obj.meta "$HOME"
    commit && git rm -q Assets/Statue.obj.meta && commit && commit
    is "$(found 1 Assets/Statue.obj)" "error missing-sidecar Assets/Statue.obj"
    expect 1 scenetool ids --assets
    expect 0 scenetool fix
    same Assets/Statue.obj.meta "$HOME/Statue.obj.meta"
}

test_a_lost_guid_is_restored_from_references_or_by_bind_and_never_replaced() {
    project unity
    sed -i 's/\b1002\b/7771002/' Assets/Coin.prefab Assets/Level.unity
    touch Assets/Other.cs
    rm Assets/Coin.prefab.meta Assets/Coin.cs.meta
    script=$(guid "$TESTDATA/instances/unity/Assets/Coin.cs")
    expect 1 scenetool fix
    has "$ERR" "Assets/Coin.prefab may refer to it as $script"
    is "$(guid Assets/Coin.prefab)" "$(guid "$TESTDATA/instances/unity/Assets/Coin.prefab")"
    test ! -e Assets/Coin.cs.meta
    expect 2 scenetool fix --bind Assets/Coin.cs=nonsense
    expect 0 scenetool fix --bind "Assets/Coin.cs=$script"
    is "$(guid Assets/Coin.cs)" "$script"
    test -e Assets/Other.cs.meta
}

test_an_asset_that_was_moved_without_its_meta_keeps_its_guid() {
    project unity
    old=$(guid Assets/Coin.cs)
    mkdir Assets/Code && mv Assets/Coin.cs Assets/Code
    expect 0 scenetool fix
    is "$(guid Assets/Code/Coin.cs)" "$old"
    is "$(found 0)" "warning orphaned-sidecar Assets/Coin.cs.meta"
}

test_a_seed_gives_two_copies_the_same_guid() {
    for copy in one two; do
        mkdir $copy && (cd $copy && project unity && touch Assets/new.png)
        expect 0 scenetool fix $copy --seed 7
    done
    same one two
    has one/Assets/new.png.meta "guid: "
}

test_a_changed_guid_is_reported_against_the_base_and_restored() {
    project unity
    commit
    new_meta Assets/Coin.prefab
    expect 1 scenetool check --base HEAD
    has "$ERR" "the old one is still in Assets/Chest.prefab, Assets/Level.unity [changed-id]"
    expect 0 scenetool fix --base HEAD
    is "$(git status --porcelain)" ""
}

test_cycles_stale_overrides_and_missing_scripts_are_found() {
    project unity
    sed -i 's/target: {fileID: 1000,/target: {fileID: 999,/' Assets/Level.unity
    expect 0 scenetool check --verbose
    has "$ERR" "info: Coin: it overrides m_Name of 999, which its source no longer has [stale-override]"
    sed -i 's/m_Script: .*/m_Script: {fileID: 0}/' Assets/Coin.prefab
    is "$(found 0)" "warning missing-asset Assets/Coin.prefab"
    documents Assets/Level.unity 20 | add_to Assets/Coin.prefab
    expect 1 scenetool check Assets/Chest.prefab
    has "$ERR" "Chest.prefab > Coin.prefab > GoldChest.prefab > Chest.prefab [instance-cycle]"
}

test_instances_that_double_at_each_level_are_refused_at_once() {
    project unity
    from=$(guid Assets/Coin.prefab) inner=$from
    for level in {1..40}; do
        coins 1 2 | sed "s/$from/$inner/" >"Assets/$level.prefab" && new_meta "Assets/$level.prefab"
        inner=$(guid "Assets/$level.prefab")
    done
    expect 0 timeout 10 scenetool check Assets/40.prefab
    has "$ERR" "the scene has more than 4000000 objects"
}

test_nothing_changes_if_one_file_is_read_only() {
    project unity
    copy_asset Assets/Coin.cs Assets/Y.cs && copy_asset Assets/Coin.cs Assets/Z.cs
    chmod a-w Assets/Z.cs.meta
    expect 2 scenetool fix
    same Assets/Y.cs.meta Assets/Coin.cs.meta
}

test_ordinary_variants_of_the_files_are_repaired_alike() {
    for variant in clean marked; do
        mkdir $variant && (cd $variant && project unity)
        documents $variant/Assets/Level.unity 10 11 | add_to $variant/Assets/Level.unity
        copy_asset $variant/Assets/Coin.prefab "$variant/Assets/Pièce d'or.prefab"
    done
    for file in marked/Assets/*.{unity,meta}; do
        sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' "$file" && truncate -s -2 "$file"
    done
    for variant in clean marked; do expect 0 scenetool fix $variant --seed 3; done
    for file in marked/Assets/*.{unity,meta}; do
        same <(sed '1s/^/\xef\xbb\xbf/; s/$/\r/' "clean/${file#*/}" | head -c -2) "$file"
    done
}

run_suite
