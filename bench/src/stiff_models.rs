//! Stiff models of any size. The property tests include this file too.

/// A model's text for a number of parts.
pub(crate) type Family = fn(usize) -> String;

pub(crate) const FAMILIES: [(&str, Family); 5] =
    [("chain", chain), ("oscillators", oscillators), ("linkages", linkages), ("sliders", sliders), ("states", states)];

/// A section with these entries for each part, in which `#` stands for its number and `<` for the one before.
fn section(name: &str, parts: usize, entries: &[&str]) -> String {
    let entry = |part: usize, text: &str| {
        format!("  {}\n", text.replace('#', &part.to_string()).replace('<', &(part.max(1) - 1).to_string()))
    };
    let lines: String = (0..parts).flat_map(|part| entries.iter().map(move |text| entry(part, text))).collect();
    format!("{name}:\n{lines}")
}

/// Unit masses that each have a frame, which moves by `translate`.
fn masses(parts: usize, coordinates: &[&str], translate: &str) -> String {
    section("coordinates", parts, coordinates)
        + &section("frames", parts, &[&format!("b#: {{translate: [{translate}]}}")])
        + &section("bodies", parts, &["b#: {mass: 1}"])
}

/// Masses joined by springs and dampers, pulled at one end.
fn chain(parts: usize) -> String {
    masses(parts, &["x#: 0"], "x#, 0")
        + &section("springs", parts, &["s#: {extension: x# - x<, stiffness: 1e6, damping: 1e5}"])
        + "  drive: {extension: x0 - 1 + cos(t), stiffness: 1e6, damping: 1e5}\n"
}

/// Separate masses on hardening mounts that are shaken.
fn oscillators(parts: usize) -> String {
    masses(parts, &["x#: 0"], "x#, 0")
        + &section("springs", parts, &["s#: {extension: x# + x#^3 - sin(t), stiffness: 1e6, damping: 1e5}"])
}

/// Separate beads, each held on a circle and tied to a point that moves.
fn linkages(parts: usize) -> String {
    masses(parts, &["x#: 0", "y#: -1"], "x#, y#")
        + &section("constraints", parts, &["c#: x#^2 + y#^2 = 1"])
        + &section("springs", parts, &["s#: {extension: x# - sin(t)/2, stiffness: 1e6, damping: 1e5}"])
}

/// Separate blocks, dragged to and fro on a rough floor by springs that also press them down.
fn sliders(parts: usize) -> String {
    masses(parts, &["x#: 0", "y#: 0"], "x#, y#")
        + "gravity: [0, -9.81]\n"
        + &section("contacts", parts, &["c#: {gap: y#, slip: [der(x#)], friction: 0.3, restitution: 0}"])
        + &section("springs", parts, &["s#: {extension: x# - y#*x# - sin(t), stiffness: 1e6, damping: 1e5}"])
}

/// Quick first-order lags in a row.
fn states(parts: usize) -> String {
    masses(1, &["x#: 1"], "x#, 0")
        + "springs: {s: {extension: x0, stiffness: 1}}\n"
        + &section("states", parts, &["z#: {initial: 1, rate: 1e5*(x0 + z</2 - z# - z#^3/2)}"])
}
