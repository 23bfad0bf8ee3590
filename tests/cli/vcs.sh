#!/bin/bash
# Inside real Git, Git LFS, Mercurial and Subversion.
. tests/support/suite.sh
. tests/support/hazel.sh

S=Level.hazel
OURS='7s/0, 0, 0/1, 0, 0/' THEIRS='8s/0, 0, 0/0, 0, 2/' # neighbouring lines: a merge by lines stops

write_level() {
    { scene && entity 1 Door && entity 2 Key; } >"$S"
}

repository() {
    git init -q -b main
    write_level
    expect 0 scenetool init
    git add -A && git commit -qm base
}

# branches OURS-SED THEIRS-SED: main has the first edit, and `side` the second.
branches() {
    git checkout -qb side && sed -i "$2" $S && git commit -qam theirs
    git checkout -q main && sed -i "$1" $S && git commit -qam ours
}

has_both_edits() {
    has $S 'Translation: [1, 0, 0]'
    has $S 'Rotation: [0, 0, 2]'
    lacks $S '<<<<<<<'
}

without_scenetool() {
    PATH=${PATH//"$BUILD:"/} "$@"
}

test_git_merge_rebase_and_cherry_pick_use_the_driver() {
    repository
    branches "$OURS" "$THEIRS"
    git tag start
    for command in 'merge --no-edit' rebase cherry-pick; do
        git reset -q --hard start
        # shellcheck disable=SC2086
        expect 0 git $command side
        has_both_edits
    done
}

test_git_merges_a_file_with_crlf_and_an_odd_name() {
    S=$(printf 'it\47s \42a\42 \44level é.hazel')
    repository
    git config core.autocrlf true && rm "$S" && git checkout -q .
    git checkout -qb side && sed -i "$THEIRS" "$S" && git commit -qam theirs
    git checkout -q main && sed -i "$OURS" "$S" && git commit -qam ours
    expect 0 git merge --no-edit side
    is "$(grep -c $'\r$' "$S")" 16
}

test_git_merges_a_file_that_both_branches_added_and_a_criss_cross_history() {
    repository
    git checkout -qb side && { scene && entity 3 S && entity 5 T; } >New.hazel && git add -A && git commit -qm theirs
    git checkout -q main && { scene && entity 3 S && entity 4 O; } >New.hazel && git add -A && git commit -qm ours
    git tag first
    expect 0 git merge --no-edit side
    sed -i "$OURS" $S && git commit -qam more
    git checkout -q side && expect 0 git merge --no-edit first
    sed -i "$THEIRS" $S && git commit -qam more
    expect 0 git merge --no-edit main
    has_both_edits
    is "$(grep -c Entity: New.hazel)" 3
}

test_without_the_program_git_still_writes_markers() {
    repository
    branches "$OURS" "$THEIRS"
    expect 1 without_scenetool git merge --no-edit side
    has $S '<<<<<<< ours'
    has $S 'Rotation: [0, 0, 2]'
    git merge --abort
    mkdir ../broken && printf '#!/bin/sh\nexit 2\n' >../broken/scenetool && chmod +x ../broken/scenetool
    expect 1 env PATH="$PWD/../broken:$PATH" git merge --no-edit side
    has $S '<<<<<<< ours'
}

test_init_is_safe_to_repeat_and_can_be_undone() {
    git init -q && write_level
    printf '*.png binary' >.gitattributes
    printf '#!/bin/bash\necho mine >../ran\nexit 0\n' >.git/hooks/pre-commit && chmod +x .git/hooks/pre-commit
    cp -r . ../before
    expect 0 scenetool init --dry-run
    same ../before .
    expect 0 scenetool init
    cp -r . ../once
    expect 0 scenetool init
    has "$OUT" 'already set up'
    same ../once .
    cp -r . ../used && (cd ../used && git add -A && git commit -qm one)
    has ../ran mine
    expect 0 scenetool init --undo
    same ../before .
}

test_init_changes_nothing_outside_the_repository() {
    git init -q && write_level
    git config --global core.hooksPath "$HOME/hooks"
    cp "$HOME/.gitconfig" ../before
    expect 0 scenetool init
    has "$ERR" 'is outside the repository'
    [ ! -e "$HOME/hooks" ]
    expect 0 scenetool init --global
    same ../before "$HOME/.gitconfig"
    sh "$OUT"
    is "$(git config --global merge.scenetool.driver)" "$(git config --local merge.scenetool.driver)"
    git config core.hooksPath tools/hooks
    expect 0 scenetool init
    [ -x tools/hooks/pre-commit ]
}

test_the_hook_repairs_ids_in_a_worktree_and_stops_only_new_errors() {
    repository
    entity 3 Old | grep -v Scale >>$S && git commit -qam 'an old fault' --no-verify
    git worktree add -q ../other && cd ../other
    entity 1 Copy >>$S
    expect 0 git commit -am paste
    has "$ERR" 'Copy: 1 -> '
    is "$(id_of Door $S)" 1
    git diff --quiet HEAD
    entity 4 New | grep -v Rotation >>$S
    expect 1 git commit -am broken
    has "$ERR" 'New: TransformComponent has no Rotation'
}

test_diff_compares_revisions() {
    repository
    sed -i "$OURS" $S
    expect 1 scenetool diff
    is "$(cat "$OUT")" $'Level.hazel\n  ~ Door\n      ~ TransformComponent.Translation: [0, 0, 0] -> [1, 0, 0]'
    mkdir sub && git mv $S sub/ && echo note >notes.txt && git add -A && git commit -qm move && cd sub
    expect 1 scenetool diff HEAD~ HEAD --format json
    is "$(json '[.changes[] | .kind, .file]')" '["renamed","Level.hazel","changed","Level.hazel"]'
    expect 0 scenetool diff HEAD~ -- ../notes.txt
    expect 2 scenetool diff nowhere
}

test_diff_takes_ranges_as_git_does() {
    repository
    branches "$OURS" "$THEIRS"
    for range in main...side ...side; do
        expect 1 scenetool diff $range --format json
        is "$(json '[.changes[] | .field, .new]')" '["Rotation","[0, 0, 2]"]'
    done
    expect 1 scenetool diff side... --format json -- $S
    is "$(json '[.changes[] | .field, .new]')" '["Translation","[1, 0, 0]"]'
    for range in main..side ..side; do
        expect 1 scenetool diff $range --format json
        is "$(json '[.changes[].new]')" '["[0, 0, 0]","[0, 0, 2]"]'
    done
    expect 2 scenetool diff main...nowhere
    has "$ERR" 'main...nowhere is neither a file nor a git revision'
}

test_log_follows_renames_of_the_file_and_of_a_node() {
    git init -q
    printf '[gd_scene format=3]\n\n[node name="R" type="Node"]\n\n[node name="A" type="Node" parent="."]\n\n[node name="Door" type="Node2D" parent="A"]\nz_index = 1\n' >a.tscn
    git add -A && git commit -qm add
    sed -i 's/= 1/= 2/' a.tscn && git commit -qam raise
    git mv a.tscn b.tscn && git commit -qm 'rename the file'
    sed -i 's/"A"/"B"/' b.tscn && git commit -qam 'rename the parent'
    sed -i 's/= 2/= 3/' b.tscn && git commit -qam again
    expect 0 scenetool log b.tscn --id B/Door --format json
    is "$(json '[.commits[] | .subject, .changes[0].new]')" '["again","3","raise","2","add",null]'
    cp "$OUT" ../by-id
    expect 0 scenetool log b.tscn --name Door --format json
    same ../by-id "$OUT"
    expect 2 scenetool log b.tscn --name '*'
    has "$ERR" '3 entities are named *'
    expect 1 scenetool log b.tscn --id Nobody
}

test_log_lists_a_merge_only_for_what_it_changed_itself() {
    repository
    branches "$OURS" "$THEIRS"
    git merge -q --no-commit side 2>/dev/null && sed -i '16s/1, 1, 1/5, 5, 5/' $S && git commit -qam merge
    expect 0 scenetool log $S --name Door --format json
    is "$(json '[.commits[].subject] | sort')" '["base","ours","theirs"]'
    expect 0 scenetool log $S --name Key --format json
    is "$(json '[.commits[] | .subject, .changes[].new]')" '["merge","[5, 5, 5]","base",null]'
    expect 2 scenetool log Absent.hazel --id 1
}

conflicted() {
    repository
    branches 's/Door/Gate/; 14s/0, 0, 0/1, 1, 1/' "s/Door/Hatch/; 14s/0, 0, 0/2, 2, 2/; $THEIRS"
    expect 1 git merge --no-edit side
}

test_resolve_lists_conflicts_and_takes_them_one_at_a_time() {
    conflicted
    has "$ERR" 'it settles what it can'
    expect 1 scenetool resolve
    has "$OUT" '1. Level.hazel: error: Gate: TagComponent.Tag: both sides changed it'
    expect 1 scenetool resolve --take 1=base
    has $S 'Tag: Door'
    expect 2 scenetool resolve --set '2=[1, 2'
    expect 2 scenetool resolve --set '2=[1, 2]'
    expect 0 scenetool resolve $S --set '2=[3, 3, 3]'
    is "$(git status --porcelain)" "M  $S"
    git show "main~:$S" | sed "14s/0, 0, 0/3, 3, 3/; $THEIRS" | same - $S
}

test_resolve_asks_at_a_prompt() {
    conflicted
    expect 0 scenetool resolve --interactive <<<$'what\nt\n= [4, 4, 4]'
    has $S 'Tag: Hatch'
    has $S '[4, 4, 4]'
}

test_resolve_opens_the_decisions_of_each_version() {
    conflicted
    for version in 1 2; do
        git checkout -q -m $S && rm -rf .scenetool
        cp -r "$TESTDATA/decisions/$version" .scenetool
        expect 0 scenetool resolve
        has $S 'Tag: Hatch'
        has $S '[3, 3, 3]'
    done
}

test_resolve_does_not_overwrite_a_file_resolved_by_hand() {
    conflicted
    sed -i 's/Hatch/Typed/' $S
    expect 0 scenetool resolve --favor ours
    has .scenetool/before-resolve-* Typed
    git checkout -q -m $S && sed -i '/^[<=>]\{7\}/d; s/Hatch/Typed/' $S
    expect 2 scenetool resolve --favor ours
    has $S Typed
}

test_the_mergetool_finishes_a_merge_by_lines() {
    repository
    branches "$OURS" "$THEIRS"
    expect 1 without_scenetool git merge --no-edit side
    expect 0 git mergetool --no-prompt --tool scenetool
    has_both_edits
    is "$(git ls-files --unmerged)" ''
}

test_doctor_finds_drivers_that_never_run_and_tests_one_that_does() {
    git init -q && write_level
    expect 1 scenetool doctor
    has "$ERR" 'has no merge attribute'
    echo '*.hazel merge=foo' >.gitattributes && git config merge.fooo.cmd x
    expect 1 scenetool doctor
    has "$ERR" 'merge.foo.driver is not set'
    has "$ERR" 'a typo for merge.foo'
    has "$ERR" "merge.fooo.cmd is a mergetool setting"
    rm .gitattributes
    expect 0 scenetool init
    expect 0 scenetool doctor
    has "$OUT" "a trial merge of two *.hazel files kept both sides' edits"
    expect 1 without_scenetool "$BUILD/scenetool" doctor
    has "$ERR" 'a trial merge of two *.hazel files failed'
    echo "$S -merge" >>.gitattributes
    expect 0 scenetool doctor
    has "$ERR" 'turn off merging for this file'
}

test_a_binary_asset_is_not_corrupted() {
    git init -q
    cp -r "$TESTDATA/instances/unity/." .
    printf 'a\0\r\nb' >Assets/Terrain.asset
    echo '*.asset eol=lf' >.gitattributes
    expect 1 scenetool doctor
    has "$ERR" 'Assets/Terrain.asset: error: this file is binary'
    expect 0 scenetool init
    expect 0 scenetool doctor
    git add -A
    git show :Assets/Terrain.asset | same - Assets/Terrain.asset
}

lfs_repository() {
    git init -q -b main && git lfs install --local >/dev/null && git lfs track '*.hazel' >/dev/null
    repository 2>/dev/null
}

test_scenes_in_lfs_merge_by_content() {
    lfs_repository
    branches "$OURS" "$THEIRS"
    expect 0 git merge --no-edit side
    has_both_edits
    git show "HEAD:$S" | grep -q '^oid sha256:'
}

test_markers_never_go_inside_an_lfs_pointer() {
    lfs_repository
    branches 's/Door/Gate/' 's/Door/Hatch/'
    expect 1 git merge --no-edit side
    has $S 'Tag: Hatch'
    lacks $S 'oid sha256'
    expect 0 scenetool resolve --favor theirs
    git show ":$S" | grep -q '^oid sha256:'
    for side in 'main~' main side; do git show "$side:$S" >"../$side"; done
    cd .. && cp main kept
    expect 1 scenetool merge 'main~' main side
    has "$ERR" 'LFS content not fetched'
    same kept main
    git merge-file -p main 'main~' side >pointer.hazel || true
    expect 1 scenetool check pointer.hazel
    has "$ERR" '[conflict-markers]'
}

test_every_command_reports_an_unfetched_lfs_pointer() {
    # shellcheck disable=SC2119
    project
    printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%064d\nsize 9\n' 0 >Assets/Scenes/a.hazel
    for job in check 'pack -o ../a.pack' 'render Assets/Scenes/a.hazel -o ../a.png'; do
        # shellcheck disable=SC2086
        if scenetool $job 2>"$ERR" >/dev/null; then fail "$job passed"; fi
        has "$ERR" 'LFS content not fetched'
    done
}

test_mercurial_merges_scenes_by_id() {
    export HGUSER=test HGRCPATH=''
    hg init && write_level
    printf '[merge-patterns]\n**.hprefab = :fail\n' >.hg/hgrc
    expect 0 scenetool init
    is "$(hg config 'merge-patterns.**.hprefab')" :fail
    hg -q commit -Am base && sed -i "$THEIRS" $S && hg -q commit -m theirs
    hg -q update 0 && sed -i "$OURS" $S && hg -q commit -m ours
    expect 0 hg merge
    has_both_edits
    hg diff >../patch && hg -q update --clean . && hg -q import --no-commit ../patch
    has_both_edits
}

test_subversion_merges_scenes_by_id() {
    svnadmin create ../store
    svn -q checkout "file://${PWD%/*}/store" ../theirs
    (cd ../theirs && write_level && seq 9 >notes.txt && svn -q add $S notes.txt && svn -q commit -m base)
    svn -q checkout "file://${PWD%/*}/store" .
    (cd ../theirs && sed -i "$THEIRS" $S && sed -i 's/9/z/' notes.txt && svn -q commit -m theirs)
    expect 0 scenetool init
    cp "$OUT" "$HOME/.subversion/config"
    sed -i "$OURS" $S && sed -i 's/1/a/' notes.txt
    expect 0 svn update --non-interactive
    has_both_edits
    is "$(xargs <notes.txt)" 'a 2 3 4 5 6 7 8 z'
    svn diff >../patch && svn -q revert -R . && svn -q patch ../patch
    has_both_edits
}

run_suite
