#!/bin/bash
# The review page of a commit, against one `render` of each scene that the page draws.
ROOT=$PWD
. tests/support/bench.sh

# compare WORK SCENE...
compare() {
    local scene took renders=0
    for scene in "${@:2}"; do
        took=$(measure 5 scenetool render "$scene" -o ../shot.png 2>/dev/null)
        renders=$((renders + ${took% *}))
    done
    ratio "$1" "$(measure 5 sh -c 'scenetool diff HEAD~ HEAD --html ../page.html; [ $? = 1 ]')" 'a render of each' "$renders" 3
}

mkdir meadow && cd meadow
python3 "$ROOT/tests/support/meadow.py"
compare 'review page, a level of 20,000 tiles and two small scenes' meadow.tscn chest.tscn cave.tscn

cp -r "$ROOT/testdata/hazel/lantern" ../lantern && cd ../lantern
commit() {
    git add . && git -c user.name=Test -c user.email=test@localhost commit -qm "$1"
}
git init -q && commit first
scenetool set Assets/Scenes/Bay.hazel --name Crate Transform.Translation.x+=2 &>/dev/null && commit second
compare 'review page, one moved sprite' Assets/Scenes/Bay.hazel
