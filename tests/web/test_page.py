"""The page in a real browser, on a real server."""

import json
import shutil
import threading

import pytest
from playwright.sync_api import expect, sync_playwright

import songform
from songform.web import create_app
from songform.web.server import listen, server_for

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
DIVIDED = (
    "[Verse]\nWe left the pier at dawn\nWith half a loaf of bread\nThe gulls were all asleep\n[Door slams]\n"
    "The sky was turning red\n\n[Chorus]\nRow me home\nOver the foam\n\n[Chorus]"
)

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="these tests need chromium on PATH")
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def address(index):
    server = server_for(create_app(index=index))
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def tab():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
        yield browser.new_page(permissions=["clipboard-read", "clipboard-write"])


@pytest.fixture
def page(tab, address):
    """A fresh page, which must throw no error and ask nothing of another server."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "request": lambda request: address in request.url or faults.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_viewport_size({"width": 1100, "height": 800})
    tab.goto(address)
    expect(tab.locator("#words")).to_be_focused()
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not faults


def paste(page, lyrics):
    page.fill("#words", lyrics)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#matrix img[src]")).to_be_visible()


def download(page, format):
    page.select_option("#format", format)
    with page.expect_download() as started:
        page.click("#download")
    return started.value.suggested_filename, started.value.path().read_text()


def test_paste_correct_undo_and_export(page, lighthouse):
    song, parts = songform.analyze(lighthouse), page.locator(".part")
    paste(page, lighthouse)
    expect(page.locator("#form")).to_have_attribute("aria-label", f"Form: {song.form}")
    expect(page.locator("#genres [aria-pressed=true] > :first-child")).to_have_text(list(song.genres))

    page.get_by_role("button", name="I counted all the gulls").click()
    expect(parts).to_have_count(len(song.sections) + 1)
    page.get_by_label("Label of section 1").select_option("intro")
    expect(parts.first).to_contain_text("fixed")
    parts.last.locator(".join").click()
    expect(parts).to_have_count(len(song.sections))
    page.click("#undo")
    expect(parts).to_have_count(len(song.sections) + 1)
    page.get_by_role("button", name="reggae").click()

    page.get_by_role("button", name="Export").click()
    page.click("#copy")
    expect(page.locator("#news")).to_have_text("Copied")
    start = f"[Intro]\n{song.lines[0].text}\n\n["
    assert page.evaluate("navigator.clipboard.readText()").startswith(start)
    name, text = download(page, "corpus")
    row = json.loads(text)
    assert (name, row["genres"]) == ("song.jsonl", [*song.genres, "reggae"])
    assert row["lyrics"].startswith(start)
    page.select_option("#format", "srt")
    page.click("#copy")
    expect(page.get_by_role("alert")).to_contain_text("time")


def test_it_works_by_keyboard(page):
    paste(page, DIVIDED)
    parts, third = page.locator(".part"), page.get_by_role("button", name="The gulls were all asleep")
    for key in *["Tab"] * 5, "ArrowDown", "ArrowDown", "Enter":
        page.keyboard.press(key)
    expect(parts).to_have_count(4)
    expect(third).to_be_focused()
    page.keyboard.press("Enter")
    expect(parts).to_have_count(3)
    page.keyboard.press("Control+z")
    expect(parts).to_have_count(4)
    page.keyboard.press("Control+Shift+z")
    expect(parts).to_have_count(3)
    expect(third).to_be_focused()


def test_lines_and_matrix_light_each_other_and_a_removed_line_returns(page):
    paste(page, DIVIDED)
    page.get_by_role("button", name="Over the foam").first.hover()
    expect(page.locator(".lit")).to_have_text(["Over the foam"] * 2)
    cell = page.locator("#matrix").bounding_box()["width"] / 8
    page.hover("#matrix", position={"x": 4.5 * cell, "y": 1.5 * cell})
    expect(page.locator(".lit")).to_have_text(["With half a loaf of bread", "Row me home"])

    page.click("#removed summary")
    page.get_by_role("button", name="Restore line 5").click()
    expect(page.locator(".line").nth(3)).to_have_text("[Door slams]")
    expect(page.locator("#removed")).to_be_hidden()


def test_a_dropped_file_opens_and_its_unsure_border_is_dashed(page):
    sections = [{"lines": ["Déjà vu"]}, *[{"lines": ["a"], "border_confidence": sure} for sure in (0.5, 0.9)]]
    data = list(json.dumps({"id": 2**60 + 1, "sections": sections}, ensure_ascii=False).encode("utf-16"))
    script = """data => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(data)], "été.json"));
        return transfer;
    }"""
    page.dispatch_event("body", "drop", {"dataTransfer": page.evaluate_handle(script, data)})
    expect(page.locator(".line").first).to_have_text("Déjà vu")
    expect(page.locator(".part").nth(1)).to_have_css("border-top-style", "dashed")
    expect(page.locator(".part").nth(2)).to_have_css("border-top-style", "solid")
    page.get_by_role("button", name="Export").click()
    assert json.loads(download(page, "json")[1])["id"] == 2**60 + 1


def test_markup_stays_text_and_any_script_fits_a_phone(page):
    lines = ["oh <img src=x onerror=alert(1)> $5", "اتركي النور مضاء!", "请为我留一盏灯" * 9, "la" * 90]
    page.set_viewport_size({"width": 340, "height": 640})
    paste(page, "Title: <u>$x$</u>\n\n[Verse: <u>Ana]\n" + "\n".join(lines))
    expect(page.locator("#title")).to_have_text("<u>$x$</u>")
    assert page.locator(".line").all_text_contents()[-4:] == lines
    expect(page.locator("u, [onerror]")).to_have_count(0)
    expect(page.get_by_role("button", name=lines[1])).to_have_css("direction", "rtl")
    assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_a_refusal_is_shown_and_the_example_opens(page):
    page.fill("#words", "row me home")
    page.get_by_role("button", name="Analyse").click()
    expect(page.get_by_role("alert")).to_contain_text("no line breaks")
    page.click("#example")
    expect(page.locator("#title")).to_have_text("Next September")
    expect(page.locator("#words")).to_have_value("row me home")


def test_search_and_open_a_hit(page):
    page.get_by_role("link", name="Search").click()
    page.get_by_role("searchbox").fill("freedom")
    page.keyboard.press("Enter")
    expect(page.locator("#hits li")).to_have_count(2)
    page.get_by_role("combobox", name="Section").select_option("chorus")
    page.get_by_role("button", name="Search").click()
    expect(page.locator("#hits mark")).to_have_text(["freedom"])
    expect(page.locator(".excerpt")).to_contain_text("🚣 Row for freedom <b>now</b>")
    page.get_by_role("button", name="Home <img src=x>").click()
    expect(page.locator(".line").first).to_have_text("We left the pier at dawn")
    page.go_back()
    expect(page.locator("#hits li")).to_be_visible()
