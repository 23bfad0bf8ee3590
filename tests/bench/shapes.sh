#!/bin/bash
# Awkward shapes, each against a tenth of itself: about 10 is linear, and 100 would be quadratic.
. tests/support/shapes.sh
. tests/support/bench.sh

# compare JOB FILE...: the files' names lack their folder and extension.
compare() {
    local names=("${@:2}") output=()
    names=("${names[@]/%/.$kind}")
    [ "$1" != merge ] || output=(-o -)
    versus 9 "$1, ${shape//_/ } ($count)" "a tenth" "12 12" scenetool "$1" "${names[@]/#/whole/}" "${output[@]}" -- \
        scenetool "$1" "${names[@]/#/tenth/}" "${output[@]}"
}

# Long lists are also held against git, and against the size of one input.
compare_with_git() {
    local files=(whole/{base,ours,theirs}."$kind") size merge diff
    size=$(($(wc -c <"${files[0]}") / 1024))
    mapfile -t merge < <(measure 3 scenetool merge "${files[@]}" -o - -- git merge-file -p whole/{ours,base,theirs}."$kind")
    mapfile -t diff < <(measure 3 scenetool diff "${files[@]:0:2}" -- git diff --no-index "${files[@]:0:2}")
    ratio "merge, the same" "${merge[0]}" "git merge-file" "${merge[1]% *}" 0.5
    row "    peak memory" "${merge[0]#* }" "one input" $size 8 1024 MiB
    ratio "diff, the same" "${diff[0]}" "git diff --no-index" "${diff[1]% *}" 0.5
    row "    peak memory" "${diff[0]#* }" "one input" $size 5 1024 MiB
}

mkdir whole tenth
for shape in "${SHAPES[@]}"; do
    count=100000
    [[ $shape != *_tiles && $shape != *_line ]] || count=1000000
    kind=$(cd whole && make_sides "$shape" $count && cd ../tenth && make_sides "$shape" $((count / 10)) >/dev/null)
    compare check base
    compare diff base ours
    compare merge base ours theirs
    [[ $shape != unity_tiles && $shape != unity_clip ]] || compare_with_git
done

for levels in 4 5; do
    mkdir $levels && (cd $levels && multiplying $levels 10)
done
versus 5 "check, prefabs that multiply tenfold at 5 levels" "at 4" none scenetool check 5 -- scenetool check 4
