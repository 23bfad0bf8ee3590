#!/bin/bash
# Awkward shapes, each against a tenth of itself: about 10 is linear, and 100 would be quadratic.
. tests/support/shapes.sh
. tests/support/bench.sh

# jobs_on SHAPE COUNT: a line for each of check, diff and merge.
jobs_on() {
    local kind
    kind=$(make_sides "$1" "$2")
    best 2 scenetool check "base.$kind"
    best 2 scenetool diff "base.$kind" "ours.$kind"
    best 2 scenetool merge {base,ours,theirs}."$kind" -o -
}

for shape in "${SHAPES[@]}"; do
    count=100000
    [[ $shape != *_tiles && $shape != *_line ]] || count=1000000
    mapfile -t tenth < <(jobs_on "$shape" $((count / 10)))
    mapfile -t whole < <(jobs_on "$shape" $count)
    index=0
    for job in check diff merge; do
        ratio "$job, ${shape//_/ } ($count)" "${whole[index]}" "a tenth" "${tenth[index]}" none
        index=$((index + 1))
    done
done

for levels in 4 5; do
    mkdir $levels && (cd $levels && multiplying $levels 10)
done
ratio "check, prefabs that multiply tenfold at 5 levels" "$(best 3 scenetool check 5)" "at 4" "$(best 3 scenetool check 4)" none
