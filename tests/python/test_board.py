"""`plyward board` and the page of `plyward review`, in a real browser. PLYWARD names the binary."""

import http.client
import os
import subprocess
from urllib.parse import urlsplit

import pytest
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

PLYWARD = os.environ.get("PLYWARD", "plyward")
MARKUP = "</script><img src=x>@@data@@"
GAMES = f"""[White "{MARKUP}"]
[Black "Légal"]

1. e4 {{{MARKUP}}} e5 (1... c5 2. Nf3) 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0

[White "Polgar"]

1. d4 d5 *
"""


class Page:
    def __init__(self, browser):
        self.browser = browser

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def wait(self, condition):
        stale = [StaleElementReferenceException]
        return WebDriverWait(self.browser, 60, 0.02, stale).until(lambda _: condition())

    def shown(self, selector):
        return self.wait(lambda: next((it for it in self.all(selector) if it.is_displayed()), None))

    def expect(self, selector, text):
        self.wait(lambda: any(text in it.text for it in self.all(selector)))

    def expect_moves(self, moves):
        self.wait(lambda: " ".join(it.text for it in self.all("#moves > .move")) == moves)

    def click(self, *selectors):
        for selector in selectors:
            self.shown(selector).click()

    def cell(self, name):
        return self.shown(f'#board [data-name="{name}"]')

    def touch(self, *names):
        for name in names:
            ActionChains(self.browser, duration=0).click(self.cell(name)).perform()

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def start(self, game, side="both"):
        self.click("#new")
        Select(self.shown("#new-game")).select_by_value(game)
        Select(self.shown("#new-side")).select_by_value(side)
        self.click("#new-form [type=submit]")
        self.wait(lambda: not self.all("dialog[open]"))

    def paste(self, text):
        self.click("#open")
        self.browser.execute_script(
            "arguments[0].value = arguments[1]", self.shown("textarea"), text
        )
        self.click("#open-form [type=submit]")


@pytest.fixture
def server():
    command = [PLYWARD, "board", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        process.address = process.stdout.readline().strip()
        yield process
        process.kill()


@pytest.fixture
def page(browser, server):
    browser.get(server.address)
    page = Page(browser)
    page.expect("#status", "White to move")
    yield page
    assert browser.get_log("browser") == []
    browser.get("about:blank")


@pytest.mark.parametrize(
    ("game", "cells", "moves"),
    [
        ("chess", [["e2", "e4"], ["g8", "f6"]], "e4 Nf6"),
        ("othello", [["f5"], ["a1", "d6"]], "f5 d6"),
        ("checkers", [["11", "15"], ["22", "18"], ["15", "22"]], "11-15 22-18 15x22"),
        ("go", [["e5"], ["e5", "c3"]], "e5 c3"),
        ("tictactoe", [["b2"], ["a1"]], "b2 a1"),
    ],
)
def test_each_game_is_played_by_mouse_and_survives_a_reload(page, game, cells, moves):
    page.start(game)
    for count, touches in enumerate(cells, 1):
        page.touch(*touches)
        page.expect_moves(" ".join(moves.split()[:count]))
    page.browser.refresh()
    page.expect_moves(moves)
    page.shown("#lines li")


def test_a_game_without_a_picture_is_played_by_buttons(page):
    page.start("tree")
    page.click("#other-moves button")
    page.expect_moves("1")
    page.expect("#diagram", "12")


def test_dragging_castling_promotion_and_a_multiple_jump(page):
    page.paste("4k3/1P6/8/8/8/8/8/4K2R w K - 0 1")
    page.wait(lambda: len(page.all("[data-on]")) == 4 and not page.all("dialog[open]"))
    ActionChains(page.browser, duration=0).drag_and_drop(page.cell("e1"), page.cell("g1")).perform()
    page.expect_moves("O-O")
    page.touch("e8", "d7")
    page.expect_moves("O-O Kd7")
    page.touch("b7", "b8")
    page.click("#choice [title='b8=N+']")
    page.expect_moves("O-O Kd7 b8=N+")
    page.paste("B:W14,15,22,23,32:B1,10")
    page.wait(lambda: len(page.all("[data-on]")) == 7 and not page.all("dialog[open]"))
    page.touch("10", "19")
    page.expect_moves("10x19x26")


def test_the_engine_answers_and_the_game_can_be_given_up(page):
    page.start("chess", side="1")
    page.wait(lambda: len(page.all("#moves .move")) == 1)
    page.expect("#near", "You")
    page.browser.refresh()
    page.shown("#typed").send_keys("a6\n")
    page.wait(lambda: len(page.all("#moves .move")) == 3)
    page.click("#resign")
    page.expect("#status", "White wins by resignation")
    page.shown("#review-now")


def test_a_record_is_loaded_reviewed_and_downloaded(page, tmp_path):
    (tmp_path / "games.pgn").write_text(GAMES, encoding="utf-16")
    page.click("#open")
    page.shown("#open-file").send_keys(str(tmp_path / "games.pgn"))
    page.expect("#games-count", "2 of 2")
    page.shown("#games-query").send_keys("légal")
    page.expect("#games-count", "1 of 2")
    page.click("#games-list button")
    page.wait(lambda: not page.all("dialog[open]"))
    page.click("#start-review", ".graph")
    page.expect("#moves > .blunder", "Nf6??")
    page.press(Keys.END, Keys.LEFT)
    page.expect("#remark", "Blunder: Nf6 allows mate in 1 (4. Qxf7#).")
    page.expect("#near", MARKUP)
    page.expect("#moves .comment", MARKUP)
    assert not page.all("main img")

    saving = {"behavior": "allow", "downloadPath": str(tmp_path)}
    page.browser.execute_cdp_cmd("Browser.setDownloadBehavior", saving)
    page.click("#download")
    page.wait((tmp_path / "chess.pgn").exists)
    assert "Nf6 $4" in (tmp_path / "chess.pgn").read_text()


def test_the_threat_a_bad_move_and_the_tree_are_shown(page):
    page.shown("#typed").send_keys("e4 e5 Qh5 Nc6 Bc4\n")
    page.expect("#threat", "White threatens Qxf7#, which is mate.")
    page.touch("g8", "f6")
    page.expect("#remark", "allows mate in 1")
    page.click("#tree")
    page.wait(lambda: page.shown("#tree-picture").get_property("naturalWidth") > 100)


def test_a_position_is_set_up_and_played_by_the_keys_alone(page):
    page.click("#set-up", "#editor-clear", "#editor-done")
    page.expect("#toast", "king is missing")
    for piece, cell in [("White king", "a1"), ("Black king", "h8"), ("White rook", "b7")]:
        page.click(f"#editor label[title='{piece}']")
        page.touch(cell)
    page.click("#editor-done")
    page.expect("#status", "White to move")
    page.browser.execute_script("document.getElementById('board').focus()")
    page.press(*[Keys.DOWN] * 7, *[Keys.LEFT] * 7, Keys.ENTER, Keys.UP, Keys.ENTER)
    page.expect_moves("Ka2")


def test_two_tabs_have_a_game_each_and_hear_of_the_server_s_end(page, server):
    page.touch("e2", "e4")
    page.expect_moves("e4")
    first = page.browser.current_window_handle
    # A tab that is opened from another gets a copy of its name.
    page.browser.execute_script("open(location.href)")
    page.browser.switch_to.window(next(it for it in page.browser.window_handles if it != first))
    page.expect_moves("e4")
    page.touch("c7", "c5")
    page.expect_moves("e4 c5")
    page.browser.close()
    page.browser.switch_to.window(first)
    page.browser.refresh()
    page.expect_moves("e4")
    server.kill()
    page.expect("#farewell", "The server has stopped")
    page.browser.get_log("browser")


def test_only_the_whole_address_from_this_site_is_answered(server):
    address = urlsplit(server.address)

    def status(path, **headers):
        connection = http.client.HTTPConnection(address.netloc)
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status

    assert address.hostname == "127.0.0.1" and status(address.path) == 200
    assert status("/") == status(address.path, Host="example.com") == 403
    assert status(f"{address.path}socket", Origin="http://example.com") == 403
    assert status(f"{address.path}../../Cargo.toml") == 404


def test_a_saved_review_needs_no_server(browser, tmp_path):
    command = [PLYWARD, "review", "-", "--nodes", "2000", "--format", "html"]
    text = subprocess.run(command, input=GAMES, capture_output=True, encoding="utf-8", check=True)
    (tmp_path / "review.html").write_text(text.stdout, encoding="utf-8")
    browser.get((tmp_path / "review.html").as_uri())
    page = Page(browser)
    page.expect("#totals", "Polgar")
    page.press(Keys.END, Keys.LEFT)
    page.expect("#remark", "allows mate in 1")
    page.click("#remark button")
    page.shown(".variation [aria-current]")
    page.expect("#near", MARKUP)
    Select(page.shown("#chooser")).select_by_index(1)
    page.expect_moves("d4 d5")
    assert browser.get_log("browser") == [] and not page.all("img")
