//! The page: the script and the style in `web/`, and the data of a run that they show.

mod columns;
mod packed;
mod scene;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::Motion;
use crate::solids::Solids;

/// Each module of the script, under the name by which the others import it.
macro_rules! modules {
    ($($name:literal)*) => { &[$((concat!("#", $name), include_str!(concat!("../../web/src/", $name, ".js")))),*] };
}

const MODULES: &[(&str, &str)] = modules!(
    "algebra" "audit" "camera" "chart" "charts" "clock" "controls" "display" "dom" "events" "field" "gestures" "live"
    "main" "numbers" "overlay" "picker" "plot" "renderer" "rig" "run" "scene" "tabs" "transport"
);

/// All that the page shows of a run, but for its equations. `summary` is that of the library, with its messages in full.
pub fn run_data(motion: &Motion, summary: Value) -> Value {
    let description = &motion.system.description;
    json!({
        "name": description.name,
        "description": description.summary,
        "summary": summary,
        "times": packed::doubles(motion.keys().iter().map(|key| key.t)),
        "isWhole": motion.is_whole(),
        "columns": columns::columns(motion),
        "columnsLeftOut": description.columns.len() - motion.columns.own_count(),
        "plots": columns::plots(motion),
        "events": motion.events,
        "scene": Solids::new(motion).map(|solids| scene::scene(&solids, motion.keys())),
    })
}

/// A page that needs no other file, with an ASCII comment near its start. `equations` are in HTML.
pub fn report(run: &Value, equations: &str, comment: &str) -> String {
    html(&json!({"run": run, "equations": equations}), "'none'", comment)
}

/// A page that asks its server for runs.
pub fn live_page() -> String {
    html(&Value::Null, "'self'", "dalembert view")
}

fn html(data: &Value, may_fetch: &str, comment: &str) -> String {
    let address = |source: &str| format!("data:text/javascript;base64,{}", BASE64_STANDARD.encode(source));
    let imports = Value::from_iter(MODULES.iter().map(|&(name, source)| (name, address(source))));
    format!(
        include_str!("../../web/page.html"),
        comment = comment,
        may_fetch = may_fetch,
        style = include_str!("../../web/style.css"),
        imports = json!({"imports": imports}),
        // With no `<`, no text of the user's can end the element that holds it.
        data = data.to_string().replace('<', "\\u003c"),
    )
}
