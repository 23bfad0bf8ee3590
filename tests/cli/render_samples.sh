#!/bin/bash
# The sample games are the first thing that a user tries. tests/corpus/sample_game.sh plays the Godot one.
. tests/support/suite.sh

test_the_samples_have_no_problem_and_are_drawn_whole() {
    for scene in godot/acorn/level.tscn unity/cove/Assets/Scenes/Cove.unity; do
        expect 0 scenetool check --strict "$TESTDATA/$(cut -d/ -f1,2 <<<$scene)"
        expect 0 scenetool render "$TESTDATA/$scene" --size 320x180 -o picture.png
        lacks "$ERR" warning
    done
}

run_suite
