//! The board in the browser: another view of a session. `docs/board.md` is its manual.
//!
//! The page has no rules and no judgement. It draws the JSON of [`view`], and sends back the
//! [`command`]s that the user gives.

mod analysis;
mod command;
mod editor;
mod request;
mod review_page;
mod server;
mod tab;
mod view;

pub use command::Command;
pub use request::Request;
pub use review_page::ReviewPage;
pub use server::Server;
pub use tab::Desk;

/// The files of the page, by name. A module stands after those that it imports.
const FILES: [(&str, &str); 13] = [
    ("", include_str!("page/index.html")),
    ("style.css", include_str!("page/style.css")),
    ("dom.js", include_str!("page/dom.js")),
    ("pieces.js", include_str!("page/pieces.js")),
    ("board.js", include_str!("page/board.js")),
    ("moves.js", include_str!("page/moves.js")),
    ("graph.js", include_str!("page/graph.js")),
    ("game.js", include_str!("page/game.js")),
    ("hand.js", include_str!("page/hand.js")),
    ("link.js", include_str!("page/link.js")),
    ("engine.js", include_str!("page/engine.js")),
    ("dialogs.js", include_str!("page/dialogs.js")),
    ("app.js", include_str!("page/app.js")),
];
