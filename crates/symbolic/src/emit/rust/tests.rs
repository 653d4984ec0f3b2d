use dalembert_system::Description;

use super::names::Scope;
use super::{json, source};

#[test]
fn names_that_rust_forbids_or_that_collide_stay_distinct() {
    let mut scope = Scope::default();
    let names = ["self", "Self", "self_", "θ₁", "θ1", "theta1_2", "e12", "None", "out", "_", "速", "R.qw"];
    let expected = "self_ Self_ self__2 theta1 theta1_2 theta1_2_2 e12_ None_ out_ n_ u901f R_qw";
    assert_eq!(names.map(|name| scope.claim(name)).join(" "), expected);
}

#[test]
fn text_stays_inside_comments_and_strings() {
    let text = "#a\"# */\r fn evil() {}\n fn evil() {} \u{202E}\u{85} \\";
    let description = Description { name: text.into(), summary: text.into(), ..Description::default() };
    assert_eq!(serde_json::from_str::<Description>(&json(&description)).unwrap(), description);

    let source = source(&description, &[], text);
    let (code, literal) = source.split_once("r#\"").unwrap();
    assert!(code.lines().filter(|line| line.contains("evil")).all(|line| line.starts_with("// ")));
    assert_eq!(literal.split_once("\"#").unwrap().1, ";\n}\n");
    assert!(!source.contains(['\r', '\u{202E}', '\u{85}']));
}
