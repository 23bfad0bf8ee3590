#!/bin/bash
# What the review page holds. tests/corpus/review_page.sh tries it in a browser.
. tests/support/drawing.sh

SCENE=Assets/Scenes/Bay.hazel

data() {
    sed -n 's|^<script type="application/json" id="data">\(.*\)</script>$|\1|p' page.html | jq -rc "$1"
}

# picture SIDE: the first file's first view, as shot.png.
picture() {
    data ".files[0].sides[$1].views[0].png" | base64 -d >shot.png
}

test_each_revision_is_drawn_with_its_own_assets() {
    cp -r "$TESTDATA/hazel/lantern/." .
    image Assets/Textures/Sky.png 1 "$RED"
    git init -q && git add . && git commit -qm first
    image Assets/Textures/Sky.png 1 "$BLUE"
    git mv "$SCENE" Assets/Scenes/Cove.hazel
    sed -i 's|Tag: Fox|Tag: </script><!--|' Assets/Scenes/Cove.hazel
    git commit -qam second
    image Assets/Textures/Sky.png 1 "$GREEN"
    cd Assets
    expect 1 scenetool diff HEAD~ HEAD --html page.html
    picture 0 && color 2 250 '#ff0000'
    picture 1 && color 2 250 '#0000ff'
    is "$(data '[.files[0].sides[].views[].label]')" '["Camera","Whole scene","Camera","Whole scene"]'
    is "$(data '.files[0].changes[-1].after')" '</script><!--'
    is "$(grep -o '</script>' page.html | wc -l)" 2
    lacks page.html '://'
    expect 1 scenetool diff HEAD~ --html page.html
    picture 1 && color 2 250 '#00ff00'
}

test_a_copy_outside_the_project_uses_its_assets() {
    cp -r "$TESTDATA/hazel/lantern" game
    sed 's/Tag: Fox/Tag: Wolf/' "game/$SCENE" >old.hazel
    expect 1 scenetool diff old.hazel "game/$SCENE" --html page.html
    is "$(data '.files[0].sides | [.[].not_drawn, .[0].views == .[1].views]')" '[[],[],true]'
    expect 2 scenetool diff old.hazel "game/$SCENE" --html no/page.html
    expect 0 scenetool diff old.hazel old.hazel --html page.html
    is "$(data .files)" '[]'
}

test_a_side_that_cannot_be_drawn_says_why() {
    git init -q && git commit -qm first --allow-empty
    cp -r "$TESTDATA/hazel/lantern/." .
    rm "$SCENE"
    git add .
    expect 1 scenetool diff --html page.html
    is "$(data '[.files[].sides[].absent]')" \
        '["the file is not there",null,"the file is not there","only a scene or a prefab can be drawn"]'
}

run_suite
