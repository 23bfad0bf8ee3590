#!/bin/bash
# The server of `resolve --web`. tests/corpus/resolve_page.sh tries its page in a browser.
. tests/support/web.sh
. tests/support/drawing.sh

L=Assets/Level.asset

# request STATUS METHOD PATH [CURL_OPTION...]: the response is in $OUT.
request() {
    is "$(curl -s --noproxy '*' -o "$OUT" -w '%{http_code}' -X "$2" -H "Authorization: Bearer ${KEY:-}" "${@:4}" "$ADDRESS$3")" "$1"
}

enter() {
    serve "$@"
    request 200 POST key
    KEY=$(json .key)
    request 200 GET merge
}

# key N: what the page calls the Nth conflict, from 0.
key() {
    request 200 GET merge
    json "[.files[].conflicts[]][$1].key"
}

# choose N CHOICE [CURL_OPTION...]
choose() {
    request 200 POST "choose/$(key "$1")/$2" "${@:3}"
}

answers() {
    json '[.files[].conflicts[].took]'
}

# two_conflicts [ANN BOB]: in speed and in size, and whatever those commands cause.
two_conflicts() {
    unity_project
    echo one >notes.txt
    stop_merge "sed -i 's/\\(speed\\|size\\): 1/\\1: 2/' $L && ${1:-:}" "sed -i 's/\\(speed\\|size\\): 1/\\1: 3/' $L && ${2:-:}"
}

values() {
    sed -n 's/^  \(speed\|size\): //p' $L | paste -sd ' '
}

test_choices_are_changed_taken_back_and_written_only_at_the_finish() {
    two_conflicts 'echo >Assets/Door.cs && meta Assets/Door.cs ann' 'echo >Assets/Door.cs && meta Assets/Door.cs bob'
    cp $L "$HOME/before"
    enter
    is "$(json '[.ours, .next, .settled[].file]')" '["your branch","git commit","Assets/Door.cs"]'
    is "$(json '[.files[].conflicts[]][0] | [.field, .base, (.ours, .theirs | .value, .commit.author)]')" '["speed","1","2","ann","3","bob"]'
    choose 0 ours && choose 0 theirs && choose 1 base && choose 1 none
    is "$(answers)" '["theirs",null]'
    choose 1 value --data-binary 7.5
    is "$(json '[.files[].conflicts[].typed]')" '[null,"7.5"]'
    same $L "$HOME/before"
    request 200 POST finish
    ends 0
    has "$HOME/said" "  $ADDRESS"
    has "$HOME/said" 'each side gave it an ID'
    is "$(values)" '3 7.5'
    is_finished
    [ -e .git/MERGE_HEAD ]
}

test_only_the_first_browser_with_the_token_is_answered() {
    two_conflicts
    serve
    [[ $ADDRESS =~ ^http://127\.0\.0\.1:([0-9]+)/[0-9a-f]{32}/$ ]]
    local port=${BASH_REMATCH[1]} wrong
    [ ! -e /proc/net/tcp ] || has /proc/net/tcp "$(printf '0100007F:%04X 00000000:0000 0A' "$port")"
    for wrong in "http://127.0.0.1:$port/" "${ADDRESS%?/}/" "${ADDRESS%?/}x/" "${ADDRESS%/}0/"; do
        ADDRESS=$wrong request 403 GET ''
        ADDRESS=$wrong request 403 POST key
    done
    request 200 GET ''
    lacks "$OUT" Level.asset
    request 403 GET merge
    request 403 POST key -H 'Origin: null'
    request 404 GET key
    request 200 POST key -H "Origin: http://127.0.0.1:$port"
    KEY=$(json .key)
    request 403 POST key
    KEY=${KEY%?} request 403 POST finish
    request 403 POST finish -H "Host: game.example:$port"
    request 403 POST finish -H "Origin: http://game.example:$port"
    request 403 POST finish -H "Origin: http://127.0.0.1:$((port + 1))"
    request 404 GET finish
    request 200 POST stop
    ends 1
}

test_a_bad_choice_changes_nothing() {
    two_conflicts
    enter
    choose 0 ours
    request 409 POST "choose/$(key 0)/both" && has "$OUT" 'its choices are'
    request 409 POST "choose/$(key 0)/mine"
    request 409 POST choose/0-0/ours
    request 409 POST "choose/$(key 0)/value" --data-binary @<(printf '1\0002')
    request 413 POST "choose/$(key 0)/value" --data-binary @<(seq 30000)
    request 200 POST stop
    is "$(answers)" '["ours",null]'
    ends 1
    has "$HOME/said" '1 conflict left'
}

test_an_interrupt_loses_no_decision() {
    two_conflicts
    enter
    choose 0 theirs && choose 1 ours && choose 1 none
    kill -INT "$SERVER" && ends 130
    enter
    is "$(answers)" '["theirs",null]'
    choose 1 ours
    kill -INT "$SERVER" && ends 130
    expect 0 scenetool resolve
    is "$(values)" '3 2'
}

test_a_staged_choice_can_be_changed_or_taken_back() {
    two_conflicts
    expect 0 scenetool resolve --favor ours
    enter
    choose 0 theirs
    has <(git show :$L) 'speed: 3'
    choose 0 none && choose 1 none
    kill -INT "$SERVER" && ends 130
    expect 1 scenetool resolve
    has "$OUT" '2 conflicts left'
}

test_nothing_is_written_after_the_merge_was_aborted() {
    two_conflicts
    enter
    choose 0 theirs && choose 1 theirs
    git merge --abort
    request 410 POST finish
    ends 2
    has "$HOME/said" 'while the page was open'
    is "$(git status --porcelain)" ''
}

test_a_file_that_was_staged_by_hand_meanwhile_stays() {
    two_conflicts
    enter
    choose 0 theirs && choose 1 theirs
    git checkout -q --ours $L && git add $L
    request 410 POST finish
    ends 2
    is "$(values)" '2 2'
}

test_an_edit_by_hand_holds_up_the_finish() {
    two_conflicts
    enter
    choose 0 theirs && choose 1 theirs
    git show ann:$L | sed 's/speed: 2/speed: 9/' >$L
    request 409 POST finish && has "$OUT" 'resolved by hand'
    is "$(values)" '9 2'
    git checkout -q --ours $L
    request 200 POST finish
    ends 0
    is "$(values)" '3 3'
}

test_files_that_are_left_to_git_can_be_resolved_meanwhile() {
    two_conflicts 'echo ann >notes.txt' 'echo bob >notes.txt'
    enter
    choose 0 ours && choose 1 ours
    request 200 POST finish
    is "$(json .left)" '["notes.txt"]'
    ends 1
    enter
    echo both >notes.txt && git add notes.txt
    request 200 POST finish
    is "$(json .left)" '[]'
    ends 0
}

test_a_dry_run_writes_nothing() {
    two_conflicts
    cp -r . "$HOME/before"
    enter scenetool resolve --web --dry-run
    choose 0 ours && choose 1 ours
    request 200 POST finish
    ends 0
    diff -r -x .git . "$HOME/before"
    [ -n "$(git ls-files -u)" ]
}

test_without_conflicts_no_page_opens() {
    unity_project
    stop_merge 'echo >Assets/Door.cs && meta Assets/Door.cs ann' 'echo >Assets/Door.cs && meta Assets/Door.cs bob'
    expect 0 timeout 20 scenetool resolve --web
    lacks "$ERR" http
    is_finished
}

test_a_rebase_says_whose_work_is_whose() {
    two_conflicts
    git merge --abort
    expect 1 git rebase bob
    cd Assets
    enter
    is "$(json '[.ours, .next, (.files[0] | .file, .conflicts[0].ours.commit.author)]')" \
        '["the branch that you are rebasing onto","git rebase --continue","Level.asset","bob"]'
    request 200 POST stop
    ends 1
}

test_a_stash_needs_no_commit() {
    cp -r "$TESTDATA/hazel/lantern/." .
    commit && scenetool init -q && commit
    change Fox TilingFactor 2 && git stash -q
    change Fox TilingFactor 3 && commit
    expect 1 git stash pop
    enter
    is "$(json '[.theirs, .next]')" '["your stashed changes",null]'
    request 200 GET "pictures/$(key 0)"
    is "$(json '[.[].bounds.width > 100]')" '[true,true]'
    choose 0 theirs
    request 200 POST finish
    ends 0
    has $BAY 'TilingFactor: 2'
}

test_the_finish_counts_the_files_that_were_not_named() {
    two_conflicts "sed -i 's/size: 1/size: 2/' Assets/Rock.asset" "sed -i 's/size: 1/size: 3/' Assets/Rock.asset"
    enter scenetool resolve --web Assets/Rock.asset
    choose 0 ours
    request 200 POST finish
    is "$(json '[.files[].file, .unmerged]')" '["Assets/Rock.asset",1]'
    ends 0
}

test_git_mergetool_opens_the_page() {
    two_conflicts
    enter git mergetool --no-prompt --tool scenetool-web
    choose 0 ours && choose 1 theirs
    request 200 POST finish
    ends 0
    is "$(values)$(git ls-files -u)" '2 3'
}

test_a_missing_module_is_named() {
    two_conflicts
    mkdir "$HOME/alone" && cp "$BUILD/scenetool" "$HOME/alone"
    expect 2 timeout 20 "$HOME/alone/scenetool" resolve --web
    has "$ERR" 'install the package scenetool-web'
    cp "$BUILD/scenetool-web.so" "$HOME/alone"
    enter "$HOME/alone/scenetool" resolve --web
    request 200 GET "pictures/$(key 0)"
    has "$OUT" 'install the package scenetool-render'
    request 200 POST stop
    ends 1
}

# close_up N SIDE: as shot.png, which is 640 by 400.
close_up() {
    request 200 GET "pictures/$(key "$1")"
    json ".$2.png" | base64 -d >shot.png
}

# box NAME PARENT X: a white square in level.tscn, ten pixels wide.
box() {
    printf '\n[node name="%s" type="ColorRect" parent="%s"]\noffset_left = %s.0\noffset_right = %s.0\noffset_bottom = 10.0\n' \
        "$1" "$2" "$3" $(($3 + 10))
    printf 'color = Color(1, 1, 1, 1)\n'
}

# paint NAMES R,G,B
paint() {
    sed -i "/name=\"\\($1\\)\"/,/^color/s/^color.*/color = Color($2, 1)/" level.tscn
}

test_a_close_up_shows_a_small_object_in_the_world_or_on_the_screen() {
    godot_project
    { printf '[gd_scene format=3]\n\n[node name="Level" type="Node2D"]\n' && box Gem . 5000 && box Gone . 9000 &&
        printf '\n[node name="Menu" type="CanvasLayer" parent="."]\n' && box Icon Menu 30 && box Far Menu 900; } >level.tscn
    stop_merge "paint 'Gem\\|Gone\\|Icon' '1, 0, 0'" "paint 'Gem\\|Icon' '0, 0, 1' && sed -i '/name=\"Gone\"/,/^\$/d' level.tscn"
    enter
    local names name index
    names=$(json '[.files[].conflicts[].name]')
    for name in Gem Icon; do
        index=$(jq "map(test(\"$name\")) | index(true)" <<<"$names")
        close_up "$index" ours && color 320 200 '#ff0000'
        close_up "$index" theirs && color 320 200 '#0000ff'
        is "$(json '[.ours, .theirs | .bounds[]]')" '[199,79,242,242,199,79,242,242]'
    done
    close_up "$(jq 'map(test("Gone")) | index(true)' <<<"$names")" ours && color 320 200 '#ff0000'
    is "$(json '[.ours.note, .theirs.note]')" '[null,"the object is not there"]'
    request 200 POST stop
    ends 1
}

test_each_side_is_drawn_with_its_own_assets() {
    cp -r "$TESTDATA/hazel/lantern/." .
    image Assets/Textures/Fox.png 1 "$RED"
    stop_merge "change Fox TilingFactor 2" "change Fox TilingFactor 3 && image Assets/Textures/Fox.png 1 $BLUE"
    enter
    close_up 0 ours && [[ $(pixel shot.png 320 160) == '#f'?[01]?[01]? ]] # a lantern shines on it
    close_up 0 theirs && [[ $(pixel shot.png 320 160) == '#'[01]?[01]?f? ]]
    request 200 POST stop
    ends 1
}

run_suite
