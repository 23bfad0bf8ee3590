#!/bin/bash
# Checking one staged scene in a Unity project of 50,000 assets, against `git status` there.
ROOT=$PWD
. tests/support/bench.sh
# shellcheck source=tests/support/large_project.sh
. "$ROOT/tests/support/large_project.sh"

sed -i '0,/Thing/s//Door/' Assets/Level.unity && git add Assets/Level.unity
sleep 1 && git status >/dev/null # git reads again whatever is as new as its index

cold=$(measure 1 scenetool check --staged)
scenetool check --staged --strict >/dev/null
versus 9 "check --staged, 50,000 assets" "git status" 1.5 scenetool check --staged -- git status
printf -- '--- !u!114 &5\nMonoBehaviour:\n  old: {fileID: 6}\n' >>Assets/Level.unity && git add Assets/Level.unity
versus 9 "the same, with a finding to look up in HEAD" "git status" 1.5 scenetool check --staged -- git status
echo "the first check, which fills the cache: $((${cold% *} / 1000)) ms"
