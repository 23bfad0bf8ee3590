#!/bin/bash
# A command is killed at each of its steps in turn, and the user does something before the next one runs.
. tests/support/suite.sh
. tests/support/projects.sh

PATH=$BUILD/tests/faults:$PATH

# after_each_kill FUNCTION WORD...: calls the function in a copy of the work for each kill. ../old and ../new are
# the work without the command and with it. FAULT_STEPS thins the steps out.
after_each_kill() {
    local judge=$1 step=0 status stride=$((${FAULT_STEPS:-0} ? 11 : 1))
    shift
    rm -rf ../old ../new
    cp -a . ../old && cp -a . ../new
    (cd ../new && scenetool "$@" -q >/dev/null)
    for ((step = 0; ; step += stride)); do
        rm -rf ../killed && cp -a ../old ../killed && cd ../killed
        status=0
        faulty kill --once $step "$@" || status=$?
        [ $status = 137 ] || break
        "$judge"
    done
    cd ../work
    [ $step -gt 4 ]
}

recover() {
    scenetool check >"$OUT" 2>"$ERR" || ! grep -q 'run the command again' "$ERR" || scenetool check >"$OUT" 2>&1 || true
    is "$(find . -name '.scenetool-draft-*' -o -name pending -o -name planned)" ""
}

equals() {
    diff -r -x .git -x .scenetool "$1" . >"$HOME/difference"
}

is_whole() {
    equals ../old || equals ../new || fail "half done after step $step:"$'\n'"$(cat "$HOME/difference" "$ERR")"
}

# Whatever the outcome, the history must agree with it.
is_whole_and_undoes() {
    recover
    is_whole
    equals ../old || scenetool undo -q
    equals ../old
}

reset_and_clean() {
    git reset -q --hard && git clean -fdq
    recover
    is_whole
}

reset() {
    git reset -q --hard
    recover
    # Once the journal is gone, the command has ended, and what git leaves is not ours to clear.
    ! grep -q interrupted "$ERR" || is_whole
}

clean() {
    [ -z "$(git ls-files --deleted)" ] || return 0 # this would delete the only copies
    git clean -fdq
    recover
    is_whole
}

art_to_move() {
    cp -r "$TESTDATA/pack/godot4/." .
    sed '1s/ uid="[^"]*"//' main.tscn >other.tscn
    commit
}

test_a_move_is_not_half_finished_after_git_has_restored_files() {
    art_to_move
    for judge in reset_and_clean reset clean is_whole_and_undoes; do
        after_each_kill $judge mv art new/pictures
    done
}

test_an_asset_and_its_sidecar_stay_together() {
    cp -r "$TESTDATA/pack/unity/." .
    commit
    for judge in reset_and_clean reset; do after_each_kill $judge mv Assets/Hall.unity Assets/Art/; done
}

test_edits_and_their_undoing_are_taken_back_too() {
    project unity
    copy_asset Assets/Coin.prefab Assets/Gem.prefab
    rm Assets/Coin.cs.meta
    commit
    after_each_kill reset fix --seed 1
    scenetool fix -q --seed 1
    commit
    after_each_kill reset_and_clean undo
}

edit_and_recover() {
    for file in $edited; do
        for copy in . ../old ../new; do echo "; note $step" >>"$copy/$file"; done
    done
    recover
    for file in $edited; do has "$file" "; note $step"; done
    grep -q 'cannot roll back' "$ERR" || is_whole
    ! grep -q 'cannot roll back' "$ERR" || is "$edited" "main.tscn other.tscn"
    for file in $edited; do sed -i '$d' "../old/$file" "../new/$file"; done
}

test_what_is_edited_after_a_kill_is_kept() {
    art_to_move
    for edited in main.tscn other.tscn "main.tscn other.tscn"; do
        after_each_kill edit_and_recover mv art pictures
    done
}

test_what_is_saved_while_other_files_are_replaced_is_kept() {
    art_to_move
    cp -a . ../old
    FAULT_SAVED=other.tscn expect 2 faulty save --once 0 mv art pictures
    recover
    echo '; saved' >>../old/other.tscn
    equals ../old
}

reset_and_edit() {
    git reset -q --hard && git clean -fdq
    echo '; note' >>main.tscn
    recover
    has main.tscn '; note'
    sed -i '$d' main.tscn
    is_whole
}

test_an_edit_of_a_restored_file_is_not_taken_for_the_change() {
    art_to_move
    after_each_kill reset_and_edit mv art pictures
}

keeps_the_sketch() {
    git reset -q --hard
    recover
    is "$(cat ./*/sketch.txt)" unsaved
}

test_files_that_git_does_not_know_survive_a_move_that_is_taken_back() {
    art_to_move
    echo unsaved >art/sketch.txt
    after_each_kill keeps_the_sketch mv art pictures
}

edit_what_was_to_be_deleted() {
    [ -e Assets/Coin.cs.meta ] || return 0
    echo '# note' >>Assets/Coin.cs.meta
    recover
    has Assets/Coin.cs.meta '# note'
}

test_a_file_that_was_to_be_deleted_stays_once_it_is_edited() {
    project unity
    rm Assets/Coin.cs.meta
    scenetool fix -q
    after_each_kill edit_what_was_to_be_deleted undo
}

test_a_journal_of_version_3_is_finished() {
    cp -r "$TESTDATA/journal/1/"*.hazel .
    mkdir .scenetool
    cp "$TESTDATA/journal/3/set.pending" .scenetool/pending
    cp "$TESTDATA/journal/1/draft" .scenetool-draft-0123456789000001
    expect 0 scenetool check
    same "$TESTDATA/journal/1/draft" b.hazel
}

test_a_journal_of_version_2_is_dropped_once_its_files_are_restored() {
    cp -r "$TESTDATA/journal/1/"*.hazel .
    mkdir .scenetool
    printf 'scenetool pending 2\n%s\0%s\0%s\0%s\0move\0%s\0' b.hazel .scenetool-draft-0123456789abcdef 343949588030b51f \
        c.hazel a.hazel >.scenetool/pending
    expect 1 scenetool check
    has "$ERR" "rolled back"
    is "$(find . -type f | sort | xargs)" "./a.hazel ./b.hazel"
}

test_a_journal_changes_nothing_outside_its_project() {
    mkdir -p game/.scenetool
    cp "$TESTDATA/journal/1/a.hazel" game
    cp "$TESTDATA/journal/1/b.hazel" .
    printf 'scenetool pending 3\n' >game/.scenetool/pending
    printf '%s\0' ../b.hazel delete 343949588030b51f absent '' ../b.hazel none absent 343949588030b51f '' \
        >>game/.scenetool/pending
    expect 0 scenetool check game
    same "$TESTDATA/journal/1/b.hazel" b.hazel
}

test_temporary_files_of_a_killed_command_are_removed_but_not_of_a_running_one() {
    posix_only
    project godot
    mkdir deep
    touch .scenetool-draft-{aaaaaaaaaa,bbbbbbbbbb}000000 deep/.scenetool-draft-{aaaaaaaaaa,bbbbbbbbbb}000001
    flock .scenetool-draft-aaaaaaaaaa000000 scenetool check -q
    is "$(find . -name '.scenetool-draft-*' | sort | xargs)" \
        "./.scenetool-draft-aaaaaaaaaa000000 ./deep/.scenetool-draft-aaaaaaaaaa000001"
    scenetool merge coin.tscn coin.tscn coin.tscn -o deep/out.tscn
    is "$(find . -name '.scenetool-draft-*')" ./.scenetool-draft-aaaaaaaaaa000000
}

run_again() {
    scenetool "${words[@]}" -q >/dev/null
    is "$(find . -name '.scenetool-draft-*')" ""
}

test_a_second_run_removes_the_temporary_files_of_the_first() {
    cp -r "$TESTDATA/pack/hazel" game
    commit
    for words in init 'pack game -o out/game.pack --split --cache cache --depfile game.d'; do
        read -ra words <<<"$words"
        after_each_kill run_again "${words[@]}"
    done
}

has_its_hooks_after_a_second_run() {
    scenetool init -q >/dev/null
    is "$(find .git/hooks -type f -executable ! -name '*.sample' | sort | xargs)" '.git/hooks/pre-commit .git/hooks/pre-merge-commit'
}

test_no_kill_leaves_a_hook_switched_off() {
    project godot && commit
    after_each_kill has_its_hooks_after_a_second_run init
}

run_suite
