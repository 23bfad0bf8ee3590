#!/bin/bash
# What a hook mostly meets: a tiny scene, and the corpus's real merges, a process each.
. tests/support/bench.sh

echo 'int main(void) { return 0; }' | cc -O2 -x c - -o empty
printf 'Scene: Untitled\nEntities:\n  - Entity: 1\n    TagComponent:\n      Tag: Door\n' >tiny.hazel
ratio "start-up: check on a tiny scene" "$(best 300 scenetool check tiny.hazel)" "an empty C program" "$(best 300 ./empty)" 3

[ -d "$CORPUS/merges" ] || { echo "The real merges need \`make corpus\`." && exit; }
ours=0 git=0
for merge in "$CORPUS"/merges/*/*/*/; do
    cd "$merge"
    base=$(compgen -G 'base*' || echo /dev/null)
    taken=$(best 3 scenetool merge "$base" ours* theirs* -o -)
    ours=$((ours + ${taken% *}))
    taken=$(ANY_STATUS=1 best 3 git merge-file -p ours* "$base" theirs*)
    git=$((git + ${taken% *}))
done
ratio "merge, all real merges" "$ours" "git merge-file" "$git" 0.5
