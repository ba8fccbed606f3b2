"""The HTML page and the pictures of `plyward tree`, in a real browser, Graphviz and LaTeX.

PLYWARD names the binary. Needs selenium, and chromium, chromedriver, dot and pdflatex on PATH.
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
const written = [...document.querySelectorAll(".node text")].filter((text) => text.textContent);
const texts = written.map((text) => [text, box(text)]);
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
    assert step(browser) == len(browser.find_elements(By.CSS_SELECTOR, "#steps li")) == 3
    part(browser, "slider").click()
    assert step(browser) in (13, 14)


def test_play_runs_to_the_end_and_stops(browser, load):
    load(TEXTBOOK)
    press(browser, Keys.END + Keys.LEFT * 2 + Keys.SPACE)
    WebDriverWait(browser, 30).until(lambda _: step(browser) == 27)
    assert part(browser, "play").text == "Play"


def count(browser, selector):
    return browser.execute_script(
        "return [...document.querySelectorAll(arguments[0])].filter((it) => it.checkVisibility())"
        ".filter((it) => it.getBoundingClientRect().width > 0).length",
        selector,
    )


def test_a_large_tree_unfolds_where_the_search_is_and_can_be_fitted(browser, load):
    load("--random", "4x4")
    stage = part(browser, "stage").rect
    assert count(browser, ".node") == 5
    assert part(browser, "picture").rect["width"] < stage["width"]
    press(browser, Keys.RIGHT * 5)
    assert count(browser, ".node") == 17
    node = browser.find_element(By.CSS_SELECTOR, ".node.current")
    assert stage["x"] < node.rect["x"] < stage["x"] + stage["width"]
    assert browser.execute_script(MISFITS) == []
    press(browser, "z")
    assert count(browser, ".node") == 341
    assert part(browser, "picture").rect["width"] < stage["width"]


@pytest.mark.parametrize("flags", [[], ["--opponent", "random"], ["--worksheet"]])
def test_nothing_that_is_worked_out_is_seen_before_the_first_step(browser, load, flags):
    load("[[71, 82], [63, 94]]", *flags)
    seen = browser.execute_script("return document.body.innerText")
    assert [seen.count(leaf) for leaf in ["71", "82", "63", "94"]] == [1, 1, 1, 1]
    assert not any(word in seen for word in ["≤", "≥", "∞", "Cut", "pruned", "wins", "bound"])
    assert count(browser, ".cross, .best, .pruned, .bound") == 0
    if flags != ["--worksheet"]:
        press(browser, Keys.END)
        assert "71 for MAX" in part(browser, "findings").text


def answer(browser, text):
    if text in ("cut", "go-on"):
        part(browser, text).click()
    else:
        part(browser, "answer").send_keys(text + Keys.ENTER)
    return part(browser, "narration").text


def test_an_exercise_with_wrong_answers_and_then_the_right_ones(browser, load):
    load(TEXTBOOK)
    part(browser, "practise").click()
    assert part(browser, "prompt").text.startswith("At node 1, MIN gets 3 from move 1.")
    assert "α=-∞ is still below β=3" in answer(browser, "cut")
    for text in ["go-on", "go-on"]:
        assert answer(browser, text).startswith("Right.")
    assert part(browser, "prompt").text == "What is node 1 worth?"
    assert browser.execute_script(LOOKS)[1].split()[:2] == ["open", "α=-∞"]
    assert answer(browser, "12") == (
        "Not so. That is what move 2 gives. "
        "MIN takes the smallest of what the search saw: 3, 12, 8."
    )
    for text in ["3", "go-on", "cut"]:
        assert answer(browser, text).startswith("Right.")
    assert "never saw that" in answer(browser, "4")
    assert "may be smaller" in answer(browser, ">= 2")
    assert part(browser, "findings").text == ""
    for text in ["<=2", "go-on", "go-on", "go-on", "2.0", " 3"]:
        assert answer(browser, text).startswith("Right.")
    assert part(browser, "progress").text == "Done: 11 questions · 4 wrong"
    assert "3 for MAX" in part(browser, "findings").text


@pytest.mark.parametrize(
    ("arguments", "wrong", "right"),
    [
        (["{probabilities: [1/3, 2/3], children: [1, 0]}"], "0.3", "0,33"),
        (["[{state: [1, -2]}, {state: [0, 5]}]"], "1", "(1, −2)"),
        (["[4, 7]", "--root", "min", "--algorithm", "negamax"], "4", "- 4"),
        (["[-inf]"], "inf", "-inf"),
    ],
)
def test_values_are_read_as_students_type_them(browser, load, arguments, wrong, right):
    load(*arguments)
    press(browser, "p")
    assert answer(browser, wrong).startswith("Not so.")
    assert answer(browser, right).startswith("Right.")


@pytest.mark.parametrize(
    "arguments",
    [
        ["--random", "3x3", "--chance", "--worksheet"],
        ["""[{name: '\\\\input{x} $&#^_%~ é 中', children: [inf, -1/3]}, [-2, 0]]"""],
        ["[[[{state: [1, 2, 3]}]], {state: [0, 0, 0]}]"],
        ["startpos", "--game", "chess", "--depth", "1", "--max-nodes", "4"],
    ],
)
def test_tikz_compiles(tmp_path, arguments):
    (tmp_path / "tree.tex").write_text(tree(*arguments, "--format", "tikz"), encoding="utf-8")
    command = [program("pdflatex"), "-halt-on-error", "-no-shell-escape", "tree.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert run.returncode == 0, run.stdout
    assert b"(1 page" in run.stdout
    assert b"Missing character" not in (tmp_path / "tree.log").read_bytes()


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
