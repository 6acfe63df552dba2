"""The page in a real browser, on a real server."""

import json

import pytest
from playwright.sync_api import expect

import songform

THREE = (
    "[Verse 1]\nWe left the pier at dawn\nWith half a loaf of bread\nThe gulls were all asleep\n\n"
    "[Chorus: Ana]\nRow me home\nOver the foam\nHome to stay\n\n"
    "[Verse 2]\nThe oars are getting hevy\nThe sky is turning red"
)
MARKED = (
    "[Verse]\nWe left the pier\n[Door slams]\nAt dawn\n\n[Chorus]\nRow me home\nOver the foam\n\n[Chorus]"
)

on_both = pytest.mark.parametrize("device", ["desktop", "phone"])


def paste(page, lyrics):
    page.fill("#words", lyrics)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#sheet")).to_be_visible()
    settle(page)


def settle(page):
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")


def back_to_lyrics(page):
    """The browser is back before the page has heard of it, and keys pressed meanwhile would go nowhere."""
    page.go_back()
    expect(page.locator("#words")).to_be_focused()


def sizes(page):
    settle(page)
    return page.locator(".part").evaluate_all(
        "parts => parts.map(part => part.querySelectorAll('.line').length)"
    )


def words(page):
    settle(page)
    return page.locator(".line .text").all_text_contents()


def headers(page):
    settle(page)
    script = "parts => parts.map(part => part.querySelector('.name').textContent || part.ariaLabel)"
    return page.locator(".part").evaluate_all(script)


def line(page, text):
    return page.locator(".line .text", has_text=text).first


def press(page, target):
    """A tap or a click, on a locator or on the button with this name."""
    if isinstance(target, str):
        target = page.get_by_role("button", name=target, exact=True).last
    target.tap() if page.viewport_size["width"] < 500 else target.click()


def drop(page, name, data):
    script = """([name, data]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(data)], name));
        return transfer;
    }"""
    page.dispatch_event("body", "drop", {"dataTransfer": page.evaluate_handle(script, [name, list(data)])})
    settle(page)


def download(page, format):
    if not page.locator("#export").is_visible():
        press(page, "Export")
    page.select_option("#format", format)
    with page.expect_download() as started:
        page.click("#download")
    return started.value.suggested_filename, started.value.path().read_text()


def test_paste_correct_undo_and_export(page, lighthouse):
    song = songform.analyze(lighthouse)
    paste(page, lighthouse)
    expect(page.locator("#form")).to_have_attribute("aria-label", f"Form: {song.form}")
    expect(page.locator("#genres [aria-pressed=true] > :first-child")).to_have_text(list(song.genres))

    line(page, "I counted all the gulls").hover()
    page.locator(".tip").get_by_text("New section").click()
    assert len(sizes(page)) == len(song.sections) + 1
    page.get_by_label("Label of section 1").select_option("intro")
    expect(page.locator(".part").first).to_contain_text("fixed")
    page.locator(".join").last.click()
    assert len(sizes(page)) == len(song.sections)
    press(page, "Undo")
    assert len(sizes(page)) == len(song.sections) + 1
    page.get_by_role("button", name="reggae").click()

    press(page, "Export")
    page.click("#copy")
    expect(page.locator("#news")).to_have_text("Copied")
    start = f"[Intro]\n{song.lines[0].text}\n\n["
    assert page.evaluate("navigator.clipboard.readText()").startswith(start)
    name, text = download(page, "corpus")
    row = json.loads(text)
    assert (name, row["genres"]) == ("song.jsonl", [*song.genres, "reggae"])
    assert row["lyrics"].startswith(start)
    expect(page.locator("#format [value=srt]")).to_have_js_property("disabled", True)


@on_both
def test_work_and_undo_outlast_a_reload_and_a_mended_typo(page):
    paste(page, THREE)
    press(page, line(page, "With half a loaf"))
    press(page, "New section")
    page.get_by_label("Label of section 4").select_option("bridge")
    page.get_by_label("Title").press_sequentially("Oars")
    page.keyboard.press("Enter")
    settle(page)
    page.reload()
    expect(page.get_by_label("Title")).to_have_value("Oars")
    assert (sizes(page), headers(page)[-1]) == ([1, 2, 3, 2], "Bridge")

    press(page, page.get_by_role("link", name="Lyrics"))
    expect(page.locator("#words")).to_have_value(THREE)
    paste(page, THREE.replace("hevy", "heavy"))
    assert (sizes(page), headers(page)[-1]) == ([1, 2, 3, 2], "Bridge")
    assert "The oars are getting heavy" in words(page)
    expect(page.get_by_label("Title")).to_have_value("Oars")
    for _ in range(4):
        press(page, "Undo")
    assert (sizes(page), headers(page)) == ([3, 3, 2], ["Verse 1", "Chorus: Ana", "Verse 2"])


@on_both
def test_recent_songs_and_drafts_are_kept_until_they_are_cleared(page, lighthouse):
    recent = page.locator("#recent li")
    paste(page, THREE)
    press(page, "Join to above")
    settle(page)
    back_to_lyrics(page)
    paste(page, lighthouse)
    back_to_lyrics(page)
    press(page, "New song")
    page.fill("#words", "A line to think about")
    expect(recent).to_have_count(3)
    drop(page, "broken.srt", b"1\n00:00:01,000 --> soon\n")
    expect(page.get_by_role("alert")).not_to_be_empty()
    page.reload()
    expect(page.locator("#words")).to_have_value("A line to think about")

    press(page, recent.get_by_text("We left the pier"))
    assert sizes(page) == [3, 5]
    back_to_lyrics(page)
    expect(page.locator("#words")).to_have_value(THREE)
    press(page, "Delete A line to think about")
    expect(recent).to_have_count(2)
    page.wait_for_timeout(600)  # or two taps this close are one double tap, whose second the page ignores
    press(page, "Clear all")
    expect(page.locator("#words")).to_have_value("")
    page.reload()
    expect(page.locator("#words")).to_be_focused()
    expect(recent).to_have_count(0)


def test_two_tabs_share_a_song(page, address):
    paste(page, THREE)
    with page.context.new_page() as other:
        other.goto(f"{address}#song")
        press(other, "Join to above")
        expect(page.locator(".part")).to_have_count(2)


def test_chosen_genres_and_a_long_id_come_back_from_json(page, lighthouse):
    song = songform.analyze(lighthouse).to_dict() | {"id": 2**60 + 1}
    song["sections"][1]["border_confidence"], song["sections"][2]["border_confidence"] = 0.5, 0.9
    drop(page, "été.json", json.dumps(song).encode("utf-16"))
    expect(page.locator(".part").nth(1)).to_have_css("border-top-style", "dashed")
    expect(page.locator(".part").nth(2)).to_have_css("border-top-style", "solid")
    for genre in "reggae", *song["genres"]:
        page.get_by_role("button", name=genre).click()
    settle(page)
    page.reload()
    name, text = download(page, "json")
    assert (name, json.loads(text)["id"]) == ("été.json", 2**60 + 1)
    drop(page, name, text.encode())
    expect(page.locator("#chosen")).to_have_text("reggae")


@on_both
def test_a_border_is_dragged_in_one_step_and_keeps_its_header(page, device):
    paste(page, THREE)
    page.get_by_label("Start of section 2").evaluate("grip => grip.scrollIntoView({ block: 'center' })")
    grip, target = (
        page.get_by_label("Start of section 2").bounding_box(),
        line(page, "Home to stay").bounding_box(),
    )
    x, y = grip["x"] + 10, grip["y"] + 10
    if device == "phone":
        finger = page.context.new_cdp_session(page)
        for kind, at in ("touchStart", y), ("touchMove", y + 30), ("touchMove", target["y"]):
            finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": at}]})
        page.wait_for_timeout(200)  # Chromium would take the next tap for one that stops a fling.
        finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    else:
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x, target["y"], steps=3)
        page.mouse.up()
    expect(page.locator("#news")).to_have_text("Moved the start of Chorus to line 6")
    assert (sizes(page), headers(page)) == ([5, 1, 2], ["Verse 1", "Chorus: Ana", "Verse 2"])
    press(page, "Undo")
    assert sizes(page) == [3, 3, 2]
    press(page, page.get_by_label("Start of section 2"))
    press(page, "↑ Move up")
    assert sizes(page) == [2, 4, 2]


def test_it_works_by_keyboard(page):
    paste(page, THREE)
    third = page.get_by_role("button", name="The gulls were all asleep")
    for key in *["Tab"] * 8, "ArrowDown", "ArrowDown", "Enter":
        page.keyboard.press(key)
    assert sizes(page) == [2, 1, 3, 2]
    expect(third).to_be_focused()
    page.keyboard.press("Enter")
    assert sizes(page) == [3, 3, 2]
    expect(third).to_be_focused()
    for key in "Tab", "ArrowDown", "ArrowDown":
        page.keyboard.press(key)
    assert sizes(page) == [5, 1, 2]
    third.dispatch_event("keydown", {"key": "я", "code": "KeyZ", "ctrlKey": True})
    assert sizes(page) == [3, 3, 2]
    expect(page.locator("#news")).to_contain_text("Undone: moved the start of Chorus")
    page.keyboard.press("Control+Shift+z")
    assert sizes(page) == [5, 1, 2]

    page.get_by_label("Label of section 2").focus()
    for key in "ArrowDown", "ArrowUp", "Tab":
        page.keyboard.press(key)
    page.get_by_label("Label of section 3").focus()
    page.keyboard.type("post\n")
    assert headers(page) == ["Verse 1", "Chorus: Ana", "Post-Chorus"]
    expect(page.get_by_label("Label of section 3")).to_be_focused()
    page.keyboard.press("Control+z")
    assert (sizes(page), headers(page)[2]) == ([5, 1, 2], "Verse 2")


@on_both
def test_a_line_is_edited_split_joined_and_removed_in_place(page):
    paste(page, THREE)
    press(page, line(page, "hevy"))
    press(page, "Edit")
    page.get_by_role("textbox", name="Words").fill("🚣 Oars  are heavy")
    for _ in "heavy":
        page.keyboard.press("ArrowLeft")
    press(page, "Split at the cursor")
    assert words(page)[-3:] == ["🚣 Oars are", "heavy", "The sky is turning red"]
    press(page, line(page, "The sky"))
    press(page, "Join lines")
    assert words(page)[-2:] == ["🚣 Oars are", "heavy The sky is turning red"]
    press(page, line(page, "🚣"))
    press(page, "Remove")
    assert words(page)[-2:] == ["Home to stay", "heavy The sky is turning red"]
    expect(page.locator(".line").last).to_be_focused()

    press(page, page.get_by_label("Start of section 3"))
    press(page, "Rename")
    page.keyboard.type("Tag\n")
    assert headers(page)[2] == "Tag"
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


@on_both
def test_a_tap_a_double_click_or_selecting_words_edits_nothing_by_accident(page):
    paste(page, THREE)
    press(page, line(page, "With half"))
    line(page, "The gulls").dblclick(position={"x": 60, "y": 8})
    box = line(page, "Over the foam").bounding_box()
    page.mouse.move(box["x"] + 1, box["y"] + 8)
    page.mouse.down()
    page.mouse.move(box["x"] + 70, box["y"] + 8, steps=2)
    page.mouse.up()
    assert page.evaluate("getSelection().toString()").startswith("Over")
    assert sizes(page) == [3, 3, 2]
    page.locator("#remove").dblclick(delay=60)
    assert sizes(page) == [3, 2, 2]


@on_both
def test_edits_wait_their_turn_and_find_their_lines(page):
    paste(page, THREE)
    held = []
    page.route("**/api/correct", lambda route: held.append(route), times=1)
    for text, action in ("We left", "Remove"), ("The gulls", "New section"), ("Over the foam", "Remove"):
        press(page, line(page, text))
        press(page, action)
    page.get_by_label("Label of section 3").select_option("outro")
    press(page, line(page, "hevy"))
    press(page, "Edit")
    page.keyboard.type(" now")
    expect(page.locator("body")).to_have_attribute("aria-busy", "true")
    held[0].continue_()
    settle(page)
    press(page, "Save")
    assert (sizes(page), headers(page)[3]) == ([1, 1, 2, 2], "Outro")
    assert words(page)[2:5] == ["Row me home", "Home to stay", "The oars are getting hevy now"]


def test_a_failure_loses_no_typing_and_the_matrix_can_be_asked_for_again(page):
    page.route("**/api/similarity", lambda route: route.abort(), times=1)
    paste(page, THREE)
    page.click("#retry")
    expect(page.locator("#matrix img")).to_be_visible()
    page.route("**/api/correct", lambda route: route.abort(), times=1)
    press(page, line(page, "Row me home"))
    page.keyboard.press("F2")
    page.keyboard.type(" tonight\n")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    expect(page.get_by_role("textbox", name="Words")).to_have_value("Row me home tonight")
    page.keyboard.press("Enter")
    assert words(page)[3] == "Row me home tonight"


@on_both
def test_a_line_of_a_long_song_leads_to_its_repeats_and_undo_leads_back(page):
    lines = [
        f"{number * 7919 % 1000} miles {number * 104729 % 9973} {chr(97 + number % 26) * 9}"
        for number in range(300)
    ]
    lines[4] = lines[279] = "Row me home"
    paste(page, "\n\n".join("\n".join(lines[at : at + 10]) for at in range(0, 300, 10)))
    expect(page.locator("#where")).to_be_in_viewport()
    expect(page.get_by_text("What repeats")).to_be_in_viewport()
    press(page, line(page, "Row me home"))
    press(page, "New section")
    expect(page.locator("#where")).to_contain_text("also at280")
    press(page, page.locator("#where").get_by_label("Go to line 280"))
    expect(page.locator(".line").nth(279)).to_be_in_viewport()
    press(page, "Undo")
    expect(page.locator(".line").nth(4)).to_be_in_viewport()


def test_lines_and_matrix_light_each_other(page):
    paste(page, MARKED)
    line(page, "Over the foam").hover()
    expect(page.locator(".lit .text")).to_have_text(["Over the foam"] * 2)
    expect(page.locator(".tip")).to_contain_text("also at6")
    cell = page.locator("#matrix").bounding_box()["width"] / 6
    page.hover("#matrix", position={"x": 2.5 * cell, "y": 1.5 * cell})
    expect(page.locator(".lit .text")).to_have_text(["At dawn", "Row me home"])


@on_both
def test_what_a_guess_left_out_is_in_view_and_returns(page):
    details = [{"translations": [{"text": "Row me home"}], "chords": [{"offset": 0, "chord": "Am"}]}]
    removed = [
        {"line": 1, "text": "Am", "reason": "chords", "after": 0, "borders": 1},
        {"line": 3, "text": "Sung by Ana", "reason": "credit", "after": 1},
        {"line": 5, "text": "Home", "reason": "marker", "after": 1, "borders": 1, "guessed": True},
    ]
    sections = [{"lines": ["집으로 가자"], "line_details": details}, {"lines": [], "label": "outro"}]
    song = {"sections": sections, "removed": removed, "format_version": 1}
    drop(page, "song.json", json.dumps(song).encode())
    expect(page.locator("#doubtful")).to_be_in_viewport()
    expect(page.locator(".piece:visible bdi")).to_have_text(["Home"])
    page.get_by_label("removed as not sung").check()
    expect(page.locator(".piece:visible bdi")).to_have_text(["Sung by Ana", "Home"])
    press(page, "Restore Home")
    expect(page.locator(".line").last).to_be_focused()
    press(page, "Sing them")
    assert (words(page), sizes(page)) == (["집으로 가자", "Row me home", "Home"], [2, 1])


def test_a_paragraph_gets_lines_that_can_be_mended(page, lighthouse):
    paragraph = " ".join(lighthouse.split())
    paste(page, paragraph)
    expect(page.locator("#predicted")).to_be_in_viewport()
    first, second, *_ = words(page)
    press(page, page.locator(".line .text").nth(1))
    page.keyboard.press("Backspace")
    assert words(page)[0] == f"{first} {second}"
    back_to_lyrics(page)
    paste(page, paragraph.replace("ferry", "ferries"))
    assert words(page)[0] == f"{first} {second}".replace("ferry", "ferries")


def test_a_file_keeps_its_format_and_an_export_option_stays_with_its_format(page):
    drop(page, "home.cho", "[G]Déjà [D]vu\n[C]Row me home\n[G]Over the foam".encode("cp1252"))
    back_to_lyrics(page)
    page.locator("#encoding").press_sequentially("cp1251")
    page.keyboard.press("Enter")
    assert words(page)[0] == "Dйjа vu"
    back_to_lyrics(page)
    page.keyboard.press("Control+End")
    page.keyboard.type(" at [Em]last")
    expect(page.locator("[name=format]")).to_have_value("chordpro")
    page.keyboard.press("Control+Enter")
    assert words(page)[-1] == "Over the foam at last"

    press(page, "Export")
    page.select_option("#format", "openlyrics")
    page.fill("#slide", "0")
    page.click("#download")
    expect(page.get_by_role("alert")).to_contain_text("whole number")
    page.fill("#slide", "1")
    assert len(json.loads(download(page, "json")[1])["sections"]) == len(sizes(page))


@pytest.mark.parametrize("device", ["phone"])
def test_markup_stays_text_and_any_script_fits_a_phone(page):
    lines = ["oh <img src=x onerror=alert(1)> $5", "Baby اتركي النور مضاء!", "请为我留一盏灯" * 9, "la" * 40]
    paste(page, "Title: <img src=x> $x$\n\n[Verse: <u>Ana]\n" + "\n".join(lines))
    expect(page.locator("#title")).to_have_value("<img src=x> $x$")
    assert words(page)[-4:] == lines
    expect(page.locator("u, [src=x]")).to_have_count(0)
    expect(line(page, lines[1])).to_have_css("direction", "rtl")
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def test_a_refusal_is_shown_and_the_example_opens(page):
    page.fill("#words", "[Chorus]")
    press(page, "Analyse")
    expect(page.get_by_role("alert")).to_contain_text("othing is sung")
    drop(page, "words.json", b'{"verses": 3}')
    expect(page.get_by_role("alert")).to_contain_text("'lyrics'")
    expect(page.get_by_role("alert")).not_to_contain_text("--")
    page.click("#example")
    expect(page.locator("#title")).to_have_value("Next September")
    back_to_lyrics(page)
    expect(page.locator("#recent")).to_contain_text("[Chorus]")
