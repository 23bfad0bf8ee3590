"""The camera spans 16 by 9 units. The crate, now named </script>, has moved from (-4.55, -0.99) to (0, 2)."""
import sys

from browser import Page


def at(x, y):
    return "#stage", 0.5 + x / 16, 0.5 - y / 9


def check(got, wanted):
    assert got == wanted, f"got {got!r}, wanted {wanted!r}"


def outline(side, x, y):
    return page.value(f"[...document.querySelector('#side{side} canvas').getContext('2d').getImageData({x}, {y}, 1, 1).data]")


with Page(sys.argv[1]) as page:
    chosen = "[aria-current] strong"
    check(page.text("#counts"), "0 added0 removed2 changed")
    check(page.value("[...document.images].map(image => image.naturalWidth)"), [1280, 1280])
    check(outline(1, 615, 200), [255, 201, 60, 255])
    check(outline(0, 615, 200), [0, 0, 0, 0])

    page.point(*at(-4.55, -0.99))
    check(page.text("#tip"), "Crate")
    page.point(*at(5.25, 1))
    check(page.text("#tip"), "Lighthouse")
    page.click(*at(0.2, 2))
    check((page.text("#tip"), page.text(chosen)), ("</script>", "</script>"))
    check(page.value("document.activeElement.firstChild.textContent"), "</script>")

    page.press("n")
    check(page.text(chosen), "<img src=x onerror=alert(1)>")
    page.press("b")
    page.point(*at(0.2, 2))
    check(page.text("#tip"), "Sky")
    page.press("a")
    page.value("document.getElementById('stage').focus()")
    page.press("ArrowRight", 2)
    check(page.text("#tip"), "Sky")
    page.press("ArrowLeft", 3)
    page.press("Enter")
    check(page.text(chosen), "</script>")

    page.click("#slider", 0.99, 0.5)
    page.click("#views button:last-child")
    page.point("#stage", 0.01, 0.5)
    check(page.text("#status").split(",")[0] + page.text("#status").split(":")[1], "Before nothing")

    check(page.seen("Runtime.exceptionThrown") + page.seen("Page.javascriptDialogOpening"), [])
    check({request["request"]["url"][:5] for request in page.seen("Network.requestWillBeSent")}, {"file:", "data:"})
