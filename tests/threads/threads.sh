#!/bin/bash
# Each job that spreads over the cores, on input large enough that it does. A race makes the sanitizer exit 66.
. tests/support/suite.sh
. tests/support/assets.sh
. tests/support/shapes.sh

test_threads_within_a_large_file_do_not_race() {
    for shape in unity_children hazel_all_changed godot_children; do
        kind=$(make_sides $shape 6000)
        expect 0 scenetool check "base.$kind"
        expect 1 scenetool diff "base.$kind" "ours.$kind"
        expect 0 scenetool merge {base,ours,theirs}."$kind" -o out
        cmp out "wanted.$kind"
    done
    hazel_all_changed 30000 >large.hazel
    expect 0 scenetool set large.hazel --all Transform.Scale.x=2
}

test_threads_that_find_many_conflicts_do_not_race() {
    hazel_all_changed 6000 >base
    sed 's/Rotation: \[0/Rotation: [1/' base >ours && sed 's/Rotation: \[0/Rotation: [2/' base >theirs
    expect 1 scenetool merge base ours theirs -o out --format json
    is "$(json '.conflicts | length')" 6000
    same ours <(sed '/^=======/,/^>>>>>>>/d; /^<<<<<<</d' out)
    same theirs <(sed '/^<<<<<<</,/^=======/d; /^>>>>>>>/d' out)
}

test_threads_across_files_do_not_race() {
    for sample in hazel unity godot4; do
        cp -r "$TESTDATA/pack/$sample" .
        for i in {1..20}; do cp -r "$TESTDATA/pack/$sample" "copy-$sample-$i"; done
        seq 500000 >"$sample/large.txt"
        for _ in cold warm; do expect 0 scenetool pack $sample --all --level 1 --cache cache -j 4 -o $sample.pack; done
    done
    expect 0 scenetool check
    expect 0 scenetool fix
}

test_threads_that_write_many_files_do_not_race() {
    godot_assets 1000
    cp -r . ../before
    expect 0 scenetool mv art pictures
    expect 0 scenetool undo
    diff -r -x .scenetool ../before .
}

run_suite
