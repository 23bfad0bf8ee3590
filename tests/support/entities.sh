# shellcheck shell=bash
# Projects to select and edit in. Each is copied to the working directory, and to ../before.

use_project() {
    cp -r "$TESTDATA/$1/." .
    rm -rf ../before && cp -r . ../before
}

# names ARGUMENT...: the names that a query gives, on one line.
names() {
    { scenetool query "$@" || [ $? -eq 1 ]; } | cut -f 2 | paste -sd ,
}

# unchanged: no file differs from what use_project left.
unchanged() {
    diff -r -x .scenetool ../before . >&2 || fail "the project has changed"
}

# changed_lines FILE: what an edit removed and added.
changed_lines() {
    { diff "../before/$1" "$1" || true; } | grep '^[<>]'
}

# undo_all: undoes every step, which must restore every byte.
undo_all() {
    while scenetool undo -q; do :; done
    unchanged
}
