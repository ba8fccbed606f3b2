//! What goes into the script elements of a page that needs no other file.

use serde_json::Value;

/// JavaScript modules as one script. Each may use only those before it.
pub fn joined<'a>(modules: impl IntoIterator<Item = &'a str>) -> String {
    let lines = modules.into_iter().flat_map(str::lines);
    lines.filter(|line| !line.starts_with("import ")).flat_map(|line| [line, "\n"]).collect()
}

/// JSON without `<`, so that nothing in it can end its element.
pub fn data(value: &Value) -> String {
    value.to_string().replace('<', r"\u003c")
}
