"""The studio's page in Chromium, as its user drives it."""

import tomllib
from base64 import b64encode


def settled(page):
    page.wait_for_selector("body:not(.busy):not(:has(.loading)) duo-fold[ready]", state="attached")
    return page


def drop(page, files, target="#viewer"):
    """`files` maps names to bytes."""
    code = """(files) => {
        const transfer = new DataTransfer();
        for (const [name, data] of Object.entries(files)) {
            transfer.items.add(new File([Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0))], name));
        }
        return transfer;
    }"""
    transfer = page.evaluate_handle(code, {name: b64encode(data).decode() for name, data in files.items()})
    page.dispatch_event(target, "drop", {"dataTransfer": transfer})
    settled(page)


def type_in(page, label, text):
    page.get_by_role("textbox", name=label, exact=True).fill(text)
    page.keyboard.press("Enter")
    settled(page)


def saved_scene(page):
    page.evaluate("exporter.close()")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save scene").click()
    return tomllib.loads(download.value.path().read_text())


def drag(page, start, by):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(start[0] + by[0], start[1] + by[1], steps=3)
    page.mouse.up()
    settled(page)


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        settled(page)


def focused(page):
    return page.evaluate("document.activeElement.ariaLabel")
