"""Tries the pages that review_page.sh makes. Choosing a change puts it in the middle of the stage."""
import sys

from browser import Page

GRASS, STONE, RED, BLUE = [40, 120, 50], [150, 150, 150], [200, 30, 30], [30, 60, 200]
MARKER = "<img src=x onerror=alert(1)>"


def check(got, wanted):
    assert got == wanted, f"got {got!r}, wanted {wanted!r}"


def texts(selector):
    return page.value(f"[...document.querySelectorAll('{selector}')].filter(e => e.offsetParent).map(e => e.textContent)")


def box(selector):
    return page.value(f"document.querySelector('{selector}').getBoundingClientRect().toJSON()")


def pressed():
    return texts("#tools [aria-pressed=true]")


def choose(name):
    page.value(f"[...document.querySelectorAll('.card strong')].find(e => e.textContent === {name!r}).click()")
    check(texts("[aria-current] strong"), [name])


def status_at(x, y=0):
    """Pixels count from the middle of the stage, here and below."""
    stage = box("#stage")
    page.point("#stage", 0.5 + x / stage["width"], 0.5 + y / stage["height"])
    return page.text("#status")


def pixels(x, y, width=1, height=1, canvas="after"):
    page.wait_for("document.getElementById('stage').ariaBusy === 'false'")
    data = page.value(f"(c => [...c.getContext('2d').getImageData(c.width / 2 + {x}, c.height / 2 + {y}, {width}, {height}).data])"
                      f"(document.getElementById('{canvas}'))")
    return [data[i:i + 3] for i in range(0, len(data), 4)]


def row(canvas="after"):
    return pixels(-180, 0, 360, 1, canvas)


def the_overview_ranks_and_filters():
    check([texts(f"#{part} strong") for part in ("scenes", "affected", "others")],
          [["meadow.tscn", "chest.tscn"], ["cave.tscn"], ["rules.tres", "tree.png"]])
    check(texts("#scenes li:first-child .counts span"), ["3 added", "1 removed", "5 changed", "2 affected"])
    page.wait_for("document.querySelector('#scenes canvas').ariaBusy === 'false'")
    check(page.value("document.querySelector('#scenes canvas').getContext('2d').getImageData(100, 150, 1, 1).data[1] > 100"), True)
    page.press("/")
    page.call("Input.insertText", text="WELL")
    page.press("n")  # in the filter it is a letter
    check(texts("#overview strong"), ["meadow.tscn"])
    page.press("Escape")
    check(len(texts("#overview strong")), 5)
    page.click("#scenes a")
    page.wait_for("document.body.dataset.screen === 'file'")


def each_change_is_framed_in_the_view_and_on_the_side_that_show_it():
    for name, view, side, status in [
        ("Well", "Whole scene", "Before", "Before: Meadow/Well, removed"),
        ("Stray", "Whole scene", "After", "After: Meadow/Stray, added"),
        ("Trap", "Whole scene", "After", "After: Meadow/Trap, added"),
        (MARKER, "Whole scene", "After", f"After: Meadow/{MARKER}, changed"),
        ("Chest", "Whole scene", "After", "After: Meadow/Chest/Lid, moved"),
        ("Tree", "Whole scene", "After", "After: Meadow/Tree, its texture changed"),
        ("Ground", "Whole scene", "After", "After: Meadow/Ground, this cell is unchanged"),
    ]:
        choose(name)
        check((pressed(), status_at(0)), ([view, side], status))
    choose("Life")
    check(pressed(), ["Camera", "After"])
    choose("Notes")
    check(page.text("#status"), "It has no place in the picture.")


def single_cells_are_marked_and_sharp():
    choose("Ground")
    states = list(dict.fromkeys(status_at(x).split(", ")[1] for x in range(-120, 121, 20)))
    check(states, ["this cell is unchanged", "a cell changed", "a cell erased"])
    check([255, 201, 60] in row(), True)
    page.press("b")
    check([255, 93, 115] in row("before"), True)
    page.press("a")
    page.press("m")
    check([STONE in row(), [75, 75, 75] in row()], [True, True])  # the tile's darker column is one pixel wide
    page.press("b")
    check([STONE in row("before"), GRASS in row("before")], [False, True])
    page.press("m")


def what_has_no_pixels_is_drawn_and_a_move_has_an_arrow():
    choose(MARKER)
    check(pixels(0, 0), [[255, 201, 60]])
    choose("Trap")
    check([62, 230, 139] in pixels(0, -300, 1, 300), True)
    choose("Cart")
    check([255, 255, 255] in pixels(0, -300, 1, 600), True)
    states = {status_at(x, y) for x in range(0, 300, 60) for y in range(-150, 151, 50)}
    check({"After: Meadow/Cart, changed", "After: Meadow/Cart/Wheel, moved with its parent"} <= states, True)


def the_difference_is_marked_over_the_dimmed_level():
    choose("Tree")
    check(pixels(0, 0), [RED])
    page.press("b")
    check(pixels(0, 0, canvas="before"), [BLUE])
    page.press("d")
    check(pixels(0, 0), [[255, 61, 245]])
    check(any(red < green < 50 for red, green, _ in row()), True)
    page.press("a")


def the_picture_zooms_and_pans():
    choose("Tree")
    size = row().count(RED)
    page.call("Input.dispatchMouseEvent", type="mouseWheel", deltaX=0, deltaY=-100, **page.point("#stage"))
    page.press("+")
    check(row().count(RED) > 1.7 * size, True)
    page.drag(("#stage",), ("#stage", 0.8, 0.5))
    check([status_at(0)[:20], status_at(0.3 * box("#stage")["width"])[:18]], ["After: Meadow/Ground", "After: Meadow/Tree"])
    page.press("Escape")
    check((texts("[aria-current]"), page.value("location.hash.includes('change=')")), ([], False))
    page.click("#stage", 0.001, 0.001)
    check(texts("[aria-current]"), [])


def a_click_or_the_keys_choose_and_each_change_has_a_link():
    choose("Tree")
    page.value("document.getElementById('stage').focus()")
    page.press("ArrowRight")
    check(page.text("#status"), "After: Meadow/Tree, its texture changed")
    page.press("n")
    check(texts("[aria-current] strong"), ["Chest"])
    page.click("#views button:first-child")
    page.press("p")  # with the focus on a button
    check(texts("[aria-current] strong"), ["Tree"])
    link = page.value("document.querySelector('[aria-current] a').href")
    check(page.value("location.href").startswith(link + "&"), True)
    page.press("j")
    page.wait_for("document.getElementById('path').textContent === 'chest.tscn'")
    page.click("#stage", 0.6, 0.5)
    check(texts("[aria-current] strong"), ["Lid"])
    page.open("about:blank")
    page.open(link)
    check((texts("[aria-current] strong"), status_at(0)), (["Tree"], "After: Meadow/Tree, its texture changed"))


def dragging_the_divider_selects_nothing():
    page.press("s")
    page.drag(("#divider",), ("#changes", 0.5, 0.2))
    check(page.value("[document.getElementById('divider').ariaValueNow, String(getSelection())]"), ["100", ""])


def long_cards_fold():
    choose("Notes")
    check(box("[aria-current]")["height"] < 600, True)
    check((texts("[aria-current] ins")[0], texts("[aria-current] summary")), ("</script>True", ["15 more"]))
    page.value("document.querySelector('[aria-current] summary').click()")
    page.wait_for("document.querySelector('[aria-current]').textContent.includes('note_19')")


def a_phone_keeps_the_picture_in_sight():
    page.resize(390, 800)
    page.wait_for("document.getElementById('after').width < 390")
    each_change_is_framed_in_the_view_and_on_the_side_that_show_it()
    stage, card = box("#stage"), box("[aria-current] .title")
    check([stage["top"] > 0, stage["height"] > 300, stage["bottom"] < card["top"] < 800], [True] * 3)
    check(page.value("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"), [390, 800])
    choose("Tree")
    size, x, y = row().count(RED), stage["x"] + stage["width"] / 2, stage["y"] + stage["height"] / 2
    for kind, reach in ("touchStart", 100), ("touchMove", 75), ("touchMove", 50), ("touchEnd", 0):
        page.call("Input.dispatchTouchEvent", type=kind, touchPoints=[{"x": x + side * reach, "y": y} for side in (-1, 1) if reach])
    check(0.4 * size < row().count(RED) < 0.6 * size, True)


def the_address_restores_the_view_the_side_and_the_place():
    choose("Cart")
    for key in "v", "b", "-":
        page.press(key)
    page.drag(("#stage", 0.3, 0.3), ("#stage", 0.4, 0.35))
    page.wait_for("location.hash.includes('at=')")
    shown, link = (pressed(), [status_at(x) for x in range(-300, 301, 25)]), page.value("location.href")
    page.open("about:blank")
    page.open(link)
    check((pressed(), [status_at(x) for x in range(-300, 301, 25)]), shown)
    page.open("about:blank")
    page.open(link.split("&")[0] + "&view=x&show=constructor&at=1,NaN")
    check(pressed(), ["Whole scene", "Slider"])


def entities_of_one_name_have_different_links():
    changes = [{"id": str(i), "name": name, "kind": "added"} for i, name in enumerate(["Crate", "Crate", "Crate:2"])]
    check(page.value(f"cardsOf({{changes: {changes}}}).map(card => card.key)"), ["Crate", "Crate:3", "Crate:2"])


def a_new_size_keeps_the_proportions_and_the_zoom():
    choose("Tree")
    page.press("-", 2)
    size = row().count(RED)
    page.value("""new ResizeObserver(() => {  // runs after the page's own, before the browser paints
        const canvas = document.getElementById('after');
        window.sizes = [canvas.width, canvas.clientWidth];
    }).observe(document.getElementById('stage'))""")
    page.resize(1600, 800)
    page.wait_for("window.sizes?.[1] > 1100")
    drawn, shown = page.value("window.sizes")
    check((drawn, row().count(RED)), (shown, size))


def one_file_opens_at_once():
    page.resize(1440, 800)
    page.open(sys.argv[2])
    page.press("Escape")
    check((texts("#path"), texts("#back")), (["later.tscn"], []))


def status_in_acorn_hill(x, y):
    """At a point of the camera's 320 by 180 pixels."""
    unit = box("#stage")["width"] / 320
    return status_at((x - 160) * unit, (y - 90) * unit)


def is_arrow_in_acorn_hill(x, y, canvas):
    unit = box("#stage")["width"] / 320
    return [255, 255, 255] in pixels(round((x - 160) * unit) - 3, round((y - 90) * unit) - 3, 6, 6, canvas)


def marks_stay_in_place_when_the_camera_moves():
    page.click("#views button:first-child")
    page.press("b")
    check([is_arrow_in_acorn_hill(x, 136, "before") for x in (50, 90)], [False, True])
    check(status_in_acorn_hill(140, 172), "Before: Level/Water, changed")  # hidden, and so not erased
    page.press("a")
    check([is_arrow_in_acorn_hill(x, 136, "after") for x in (50, 90)], [True, False])


def the_arrow_of_a_group_ends_on_one_of_its_members():
    acorns = (104, 124), (152, 82), (184, 82), (244, 108), (266, 98)
    check(sum(is_arrow_in_acorn_hill(x - 40, y - 6, "after") for x, y in acorns), 1)


def a_new_background_is_not_called_the_same():
    page.open(sys.argv[3])
    check(texts("#affected .counts"), ["looks different"])


with Page(sys.argv[1]) as page:
    the_overview_ranks_and_filters()
    each_change_is_framed_in_the_view_and_on_the_side_that_show_it()
    single_cells_are_marked_and_sharp()
    what_has_no_pixels_is_drawn_and_a_move_has_an_arrow()
    the_difference_is_marked_over_the_dimmed_level()
    the_picture_zooms_and_pans()
    a_click_or_the_keys_choose_and_each_change_has_a_link()
    dragging_the_divider_selects_nothing()
    long_cards_fold()
    the_address_restores_the_view_the_side_and_the_place()
    entities_of_one_name_have_different_links()
    a_new_size_keeps_the_proportions_and_the_zoom()
    a_phone_keeps_the_picture_in_sight()
    one_file_opens_at_once()
    marks_stay_in_place_when_the_camera_moves()
    the_arrow_of_a_group_ends_on_one_of_its_members()
    a_new_background_is_not_called_the_same()
    check(page.seen("Runtime.exceptionThrown") + page.seen("Page.javascriptDialogOpening"), [])
    check({request["request"]["url"][:5] for request in page.seen("Network.requestWillBeSent")}, {"file:", "data:"})
