use crate::{errors, read, says, shown};

fn numbered(count: usize, entry: impl Fn(usize) -> String) -> String {
    (0..count).map(entry).collect::<Vec<_>>().join(", ")
}

fn refused(text: &str, words: &str) {
    let found = errors(text);
    assert!(matches!(&found[..], [only] if says(only, words)), "{:.2000}", shown(&found));
}

#[test]
fn counts_are_accepted_at_their_limit_and_refused_past_it() {
    let coordinates = |count| format!("coordinates: {{{}}}", numbered(count, |i| format!("q{i}: 0")));
    let frames = |count| format!("coordinates: {{x: 0}}\nframes: {{{}}}\n", numbered(count, |i| format!("f{i}: {{}}")));
    let balls = |count| {
        format!("{}contacts: {{c: {{radius: 1, spheres: [{}]}}}}", frames(count), numbered(count, |i| format!("f{i}")))
    };
    let brackets = |depth| format!("coordinates: {{x: {}1{}}}", "(".repeat(depth), ")".repeat(depth));
    for text in [coordinates(10_000), frames(30_000), balls(10_000), brackets(128)] {
        read(&text);
    }
    refused(&coordinates(10_001), "10001 coordinates; the limit is 10000");
    refused(&frames(30_001), "30001 frames; the limit is 30000");
    let gaps = format!("{}contacts: {{{}}}", frames(1), numbered(20_001, |i| format!("c{i}: {{gap: x}}")));
    refused(&gaps, "20001 contacts; the limit is 20000");
    refused(&brackets(129), "the limit is 128");
}

#[test]
fn hostile_shapes_are_refused() {
    refused(&"[".repeat(1_000_000), "1000000 levels of nesting; the limit is 64");
    refused(&"- ".repeat(1000), "the limit is 64");
    refused(&format!("a: &a 1.{}", "1".repeat(5000)), "5000 digits");
    refused("a: &a [*a]", "the limit is 64");
    refused(&format!("a: [{}]", "1,".repeat(2_000_000)), "2000002 YAML nodes; the limit is 1000000");
    refused(&format!("coordinates: {{x: {}1}}", "2^".repeat(100_000)), "the limit is 128");
    refused(&"#".repeat((16 << 20) + 1), "the limit is 16777216");

    let levels: String =
        (1..12).map(|i| format!("a{i}: &a{i} [{}]\n", numbered(9, |_| format!("*a{}", i - 1)))).collect();
    refused(&format!("a0: &a0 1\n{levels}"), "1000000");
    refused(
        &format!("a: &a [{}]\nb: [{}]", "1,".repeat(2000), "*a,".repeat(2000)),
        "after aliases; the limit is 1000000",
    );
    refused(&format!("a: &a {}\nb: [{}]", "x".repeat(1 << 20), "*a,".repeat(1000)), "bytes of text after aliases");
}

#[test]
fn expressions_are_measured_as_the_parser_would_nest_them() {
    let output = |text: String| format!("coordinates: {{x: 0}}\noutputs: {{o: {text}}}");
    read(&output(vec!["x^-2^(x^2)"; 1000].join(" - ")));
    read(&output(format!("{}x", "x^-".repeat(128))));
    read(&format!("coordinates: {{x: 0}}\ndescription: {}", "(".repeat(1000)));
    refused(&output(format!("{}x", "x^-".repeat(200))), "200 levels of nesting in an expression");
    refused(&output(format!("{}x{}", "x^sin(".repeat(100), ")".repeat(100))), "200 levels");
    refused(
        &output(format!("&a {}x, {}", "x+".repeat(5000), numbered(500, |i| format!("o{i}: *a")))),
        "5000501 or more names",
    );

    let sums = ["1", "duration"].map(|term| vec![term; 2000].join("+"));
    refused(&format!("coordinates: {{x: 0}}\nsimulation: {{duration: {}, sample: {}}}", sums[0], sums[1]), "5000000");
}

#[test]
fn rows_are_counted_before_any_table_is_made() {
    let tables = numbered(5001, |i| format!("t{i}: {{file: d.csv, x: a, y: b}}"));
    let data = |_: &str| Ok(format!("a,b\n{}", "1,1\n".repeat(10_000)).into());
    let found = dalembert_model::parse_with(&format!("coordinates: {{x: 0}}\ntables: {{{tables}}}"), "m.yaml", &data);
    assert!(matches!(&found.unwrap_err()[..], [only] if says(only, "50010000 or more rows")));
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    let found = errors(&format!("coordinates: {{x: 0}}\noutputs: {{{}}}", numbered(20_000, |i| format!("o{i}: p{i}"))));
    assert_eq!(found.len(), 51);
    assert!(shown(&found).len() < 40_000);
}
