#!/bin/bash
# What a hook mostly meets: a tiny scene, and the corpus's real merges, a process each.
. tests/support/bench.sh

echo 'int main(void) { return 0; }' | cc -O2 -x c - -o empty
printf 'Scene: Untitled\nEntities:\n  - Entity: 1\n    TagComponent:\n      Tag: Door\n' >tiny.hazel
versus 501 "start-up: check on a tiny scene" "an empty C program" 3 scenetool check tiny.hazel -- ./empty

[ -d "$CORPUS/merges" ] || { echo "The real merges need \`make corpus\`." && exit; }

# all_merges PEER TARGET FUNCTION: the function runs `measure` with a pair for the merge in the working directory.
all_merges() {
    local merge sums
    sums=$(for merge in "$CORPUS"/merges/*/*/*/; do
        cd "$merge" && ANY_STATUS=1 "$3" "$(compgen -G 'base*' || echo /dev/null)"
    done | awk '{ sums[NR % 2] += $1 } END { print sums[1], sums[0] }')
    ratio "merge, all real merges" "${sums% *}" "$1" "${sums#* }" "$2"
}

with_git() { measure 3 scenetool merge "$1" ours* theirs* -o - -- git merge-file -p ours* "$1" theirs*; }
with_old() { measure 3 scenetool merge "$1" ours* theirs* -o - -- "$OLD/scenetool" merge "$1" ours* theirs* -o -; }
all_merges "git merge-file" 0.5 with_git
[ -z "${OLD:-}" ] || all_merges "the old build" 1.1 with_old
