#!/bin/bash
# The recipes of scenetool-ci(7): their commands run on a local repository, as the hosts would check it out.
. tests/support/suite.sh

BAY=Assets/Scenes/Bay.hazel

# recipe SECTION
recipe() {
    sed -n "/^\.Sh $1/,/^\.Ed/p" "$ROOT/man/scenetool-ci.7" | sed '1,/^\.Bd/d; $d'
}

# job SECTION NAME: runs it.
job() {
    recipe "$1" | /usr/bin/python3 -c '
import sys, yaml
recipe = yaml.safe_load(sys.stdin)
job = recipe.get("jobs", recipe)[sys.argv[1]]
print("\n".join(job.get("script") or [step["run"] for step in job["steps"] if "run" in step]))' "$2" >../job.sh
    sh -e ../job.sh
}

# add_entity BRANCH ID NAME LINE: on a new branch, before that line of the scene.
add_entity() {
    git switch -qC "$1" start
    sed -i "$4i\\  - Entity: $2\n    TagComponent:\n      Tag: $3" $BAY
    git commit -qam "$3"
}

# branches ID: main adds the entity 77, and far from it a request adds one with this ID. It ends in a clone.
branches() {
    rm -rf ../work/{.,}[!.]* ../origin
    git init -q -b start ../origin
    cp -r "$TESTDATA/hazel/lantern/." ../origin
    (
        cd ../origin
        git add -A && git commit -qm Start
        add_entity request "$1" Bell "$(grep -n '^  - Entity' $BAY | tail -n 1 | cut -d : -f 1)"
        add_entity main 77 Rope 3
    )
    git clone -q ../origin .
}

test_the_workflow_passes_actionlint() {
    recipe GITHUB >scenes.yml
    has scenes.yml 'runs-on'
    "$BUILD/actionlint/bin/actionlint" scenes.yml
}

test_a_request_is_checked_by_the_tree_that_the_button_would_make() {
    export CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main CI_COMMIT_SHA=origin/request GITHUB_STEP_SUMMARY=$HOME/summary
    for host in GITHUB GITLAB; do
        for id in 77 78; do
            branches $id
            if [ $host = GITHUB ]; then git merge -q --no-edit origin/request; else git switch -q request; fi
            expect $((id == 77)) job $host review
            if ((id == 77)); then cat "$OUT" "$ERR" | grep -q duplicate-id; else has review.html Bell && has review.md Bell; fi
        done
    done
    has "$GITHUB_STEP_SUMMARY" 'added <code>Bell'
}

test_a_level_is_packed_from_a_restored_cache() {
    for host in GITHUB GITLAB; do
        branches 78
        LEVEL=Bay expect 0 job $host pack
        mv out/Bay.pack ../first.pack
        LEVEL=Bay expect 0 job $host pack
        has "$OUT" "came from the cache"
        cmp out/Bay.pack ../first.pack
    done
}

run_suite
