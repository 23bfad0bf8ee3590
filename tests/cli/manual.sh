#!/bin/bash
# The examples of the README, the tutorials and scenetool-entities(7) do what they say.
. tests/support/suite.sh
. tests/support/examples.sh

# page_is_true PAGE SAMPLE
page_is_true() {
    cp -r "$TESTDATA/$2/." .
    displays "$1" | is_true
}

test_the_tutorial_on_ids() {
    page_is_true scenetool-tutorial-ids.7 instances/unity
}

test_the_tutorial_on_merging() {
    page_is_true scenetool-tutorial-merge.7 hazel/lantern
}

test_the_tutorial_on_packs() {
    page_is_true scenetool-tutorial-pack.7 hazel/lantern
}

test_the_page_on_entities() {
    page_is_true scenetool-entities.7 hazel/lantern
}

test_the_readme() {
    cp -r "$TESTDATA/hazel/lantern/." .
    git init -q -b main && git add -A && git commit -qm Start
    mapfile -t examples < <(grep '^scenetool ' "$ROOT/README.md")
    [ ${#examples[@]} -gt 5 ]
    for example in "${examples[@]}"; do
        if [[ $example == 'scenetool diff'* ]]; then expect 1 bash -c "$example"; else expect 0 bash -c "$example"; fi
    done
}

test_every_page_that_is_named_is_there() {
    for page in $({ sed -n 's/^\.Xr \([a-z]*scenetool[^ ]*\) \([1-8]\).*/\1.\2/p' "$ROOT"/man/*.[1-8] &&
        grep -rhoE '[a-z]*scenetool[a-z.-]*\([1-8]\)' "$ROOT"/{README.md,cmd,lib,formats,.make} | tr '(' . | tr -d ')'; } | sort -u); do
        [ -f "$ROOT/man/$page" ] || fail "there is no page $page"
    done
}

run_suite
