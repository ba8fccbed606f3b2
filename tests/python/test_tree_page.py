"""The HTML page and the pictures of `plyward tree`, in a real browser and in Graphviz.

PLYWARD names the binary. Needs selenium, and chromium, chromedriver and dot on PATH.
"""

import json
import os
import subprocess
from xml.etree import ElementTree

import pytest
from conftest import program
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

TEXTBOOK = "[[3,12,8],[2,4,6],[14,5,2]]"
MARKUP = '</script><img src="x">&amp;\\N'
MARKED_UP_TREE = json.dumps([{"name": MARKUP, "children": [1, 2]}, 0])

# Each node as its state and the texts that can be seen in it.
LOOKS = """
return [...document.querySelectorAll("#picture .node")].map((node) => [
  ["waiting", "open", "exact", "bound", "pruned", "best"].filter((c) => node.classList.contains(c)),
  [...node.querySelectorAll(".value, .limit")].map((text) => text.textContent),
].flat().join(" ").trim());
"""
# The texts that leave their shape or touch another text.
MISFITS = """
const box = (element) => element.getBoundingClientRect();
const texts = [...document.querySelectorAll(".node text")].map((text) => [text, box(text)]);
const touch = (a, b) =>
  a.left < b.right && b.left < a.right && a.top + 3 < b.bottom && b.top + 3 < a.bottom;
return texts.filter(([text, own]) => {
  const frame = text.matches(".value, .move") && box(text.previousElementSibling);
  const spills = frame && own.width > 0 && (own.left < frame.left || own.right > frame.right);
  return spills || texts.some(([other, theirs]) => other !== text && touch(own, theirs));
}).map(([text]) => text.textContent);
"""


def tree(*arguments):
    command = [os.environ.get("PLYWARD", "plyward"), "tree", *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


@pytest.fixture
def load(browser, tmp_path):
    def load(*arguments, kind="html"):
        path = tmp_path / f"tree.{kind}"
        path.write_text(tree(*arguments, "--format", kind), encoding="utf-8")
        browser.get(path.as_uri())

    yield load
    # Script errors, and anything that the page's security policy stopped it from fetching.
    assert browser.get_log("browser") == []


def part(browser, name):
    return browser.find_element(By.ID, name)


def press(browser, keys):
    ActionChains(browser).send_keys(keys).perform()


def step(browser):
    return int(part(browser, "progress").text.split()[1])


def test_buttons_tell_the_trace_and_going_back_restores_each_picture(browser, load):
    trace = json.loads(tree(TEXTBOOK, "--json", "--trace"))["trace"]
    load(TEXTBOOK)
    pictures = []
    for told in trace:
        pictures.append(browser.execute_script(LOOKS))
        part(browser, "next").click()
        assert part(browser, "narration").text == told["text"]
    assert part(browser, "progress").text == "Step 27 of 27 · 7 of 9 leaves"
    for picture in reversed(pictures):
        part(browser, "back").click()
        assert browser.execute_script(LOOKS) == picture


def test_keys_reach_the_cut_and_both_ends(browser, load):
    load(TEXTBOOK)
    press(browser, Keys.LEFT + Keys.RIGHT * 13)
    looks = browser.execute_script(LOOKS)
    assert looks[0] == "open ≥3 α=3 β=∞"
    assert looks[5:9] == ["open ≤2 α=3 β=2", "exact 2", "waiting 4", "waiting 6"]
    cross = browser.find_element(By.CSS_SELECTOR, "#e7 .cross")
    assert not cross.is_displayed()
    press(browser, Keys.RIGHT * 2)
    looks = browser.execute_script(LOOKS)
    assert looks[5:9] == ["bound ≤2 α=3 β=2", "exact 2", "pruned 4", "pruned 6"]
    assert cross.is_displayed()
    press(browser, Keys.END + Keys.RIGHT + Keys.LEFT + Keys.RIGHT)
    assert browser.execute_script(LOOKS)[:3] == ["best 3 α=3 β=∞", "best 3 α=-∞ β=3", "best 3"]
    press(browser, Keys.HOME)
    assert {look.split()[0] for look in browser.execute_script(LOOKS)} == {"waiting"}


def test_nodes_rows_and_the_slider_lead_to_their_step(browser, load):
    load(TEXTBOOK)
    browser.find_element(By.CSS_SELECTOR, "#n8 .value").click()
    assert part(browser, "narration").text.startswith("Cut, as α=3 ≥ β=2")
    browser.find_elements(By.CSS_SELECTOR, "#steps li")[2].click()
    assert step(browser) == 3
    part(browser, "slider").click()
    assert step(browser) in (13, 14)


def test_play_runs_to_the_end_and_stops(browser, load):
    load(TEXTBOOK)
    press(browser, Keys.END + Keys.LEFT * 2 + Keys.SPACE)
    WebDriverWait(browser, 30).until(lambda _: step(browser) == 27)
    assert part(browser, "play").text == "Play"


def test_a_wide_picture_follows_the_search_and_can_be_fitted(browser, load):
    load("XO--X---O X", "--game", "tictactoe")
    press(browser, Keys.RIGHT * 5)
    stage, node = (
        part(browser, "stage").rect,
        browser.find_element(By.CSS_SELECTOR, ".node.current"),
    )
    assert part(browser, "picture").rect["width"] > 2 * stage["width"]
    assert stage["x"] < node.rect["x"] < stage["x"] + stage["width"]
    press(browser, "z")
    assert part(browser, "picture").rect["width"] < stage["width"]


def test_labels_stay_text_in_the_page(browser, load):
    load(MARKED_UP_TREE)
    press(browser, Keys.END)
    assert part(browser, "narration").text.endswith(f"MAX plays {MARKUP}.")
    assert browser.find_elements(By.TAG_NAME, "img") == []


def test_labels_stay_text_in_svg_and_graphviz():
    dot = tree(MARKED_UP_TREE, "--format", "dot").encode()
    drawn = subprocess.run([program("dot"), "-Tsvg"], input=dot, check=True, stdout=subprocess.PIPE)
    for svg in [drawn.stdout, tree(MARKED_UP_TREE, "--format", "svg")]:
        assert MARKUP in [text.strip() for text in ElementTree.fromstring(svg).itertext()]


@pytest.mark.parametrize(
    "arguments",
    [
        ["[[-1000.25, 12345678], [-2e9, 4], [{probabilities: [1/3, 2/3], children: [1, 0]}]]"],
        ["[[[{state: [1, -20, 300], name: 'Withdraw Money'}]], {state: [0, 0, 0], name: 'WAIT'}]"],
        ["startpos", "--game", "tictactoe", "--opponent", "random"],
        ["startpos", "--game", "othello", "--depth", "4"],
    ],
)
def test_texts_fit_their_places(browser, load, arguments):
    load(*arguments, kind="svg")
    assert browser.find_elements(By.CSS_SELECTOR, ".node text")
    assert browser.execute_script(MISFITS) == []
