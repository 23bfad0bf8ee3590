#!/bin/bash
# The review page in headless Chromium.
. tests/support/suite.sh

test_every_change_can_be_found_with_the_mouse_fingers_and_keys() {
    python3 "$ROOT/tests/support/meadow.py"
    expect 1 scenetool diff HEAD~ HEAD --html page.html
    PYTHONPATH=$ROOT/tests/support timeout 120 python3 -B "$ROOT/tests/corpus/review_page.py" page.html
}

run_suite
