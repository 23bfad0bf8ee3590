#!/bin/bash
# Finishing a merge in a Unity project of 50,000 assets, against the `git merge` that stopped. Each side edits 200
# prefabs, and both give a script an ID. One side moves 20 prefabs that the other edits. Medians of five runs.
ROOT=$PWD
. tests/support/bench.sh
# shellcheck source=tests/support/large_project.sh
. "$ROOT/tests/support/large_project.sh"

git config user.name bench && git config user.email bench@example.com && git config gc.auto 0
git repack -adq && git branch -m start && scenetool init -q

# side NAME FIRST_FOLDER GUID
side() {
    git checkout -q -b "$1" start
    sed -i "s/Thing/$1/" Assets/"$2"/*.prefab Assets/$(($2 + 5))/*.prefab
    echo 'class Door {}' >Assets/Door.cs
    printf 'fileFormatVersion: 2\nguid: %032d\n' "$3" >Assets/Door.cs.meta
    printf -- '--- !u!114 &%d\nMonoBehaviour:\n  m_Script: {fileID: 11500000, guid: %032d, type: 3}\n' "$3" "$3" >>Assets/Level.unity
}

commit() {
    git add Assets && git commit -q --no-verify -m work
}

side theirs 0 5 && commit
side ours 10 7
for prefab in Assets/0/asset{0..9500..500}.prefab; do git mv "$prefab" "$prefab.meta" Assets/1; done
git add Assets
scenetool check --staged >/dev/null 2>&1 || true # as the hook does, which fills the cache
commit

for _ in 1 2 3 4 5; do
    sleep 1 && git status >/dev/null # git reads again whatever is as new as its index
    measure 1 git merge --no-commit theirs >>.git/times-merge
    measure 1 scenetool resolve >>.git/times-resolve
    [ -z "$(git ls-files -u)" ]
    git reset -q --hard
done
ratio "resolve, 50,000 assets" "$(sort -n .git/times-resolve | sed -n 3p)" "git merge" "$(sort -n .git/times-merge | sed -n 3p)" 2
