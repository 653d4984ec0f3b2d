//! Models of many bodies, as text.

/// The lines that `each` gives for 0, 1, … under a heading.
fn section(heading: &str, count: usize, each: impl Fn(usize) -> Vec<String>) -> String {
    (0..count).flat_map(each).fold(format!("{heading}:\n"), |text, line| text + "  " + &line + "\n")
}

fn names(stem: &str, count: usize) -> String {
    (0..count).map(|index| format!("{stem}{index}")).collect::<Vec<_>>().join(", ")
}

/// Gravity, and a rough floor under these points.
fn floor(points: &str) -> String {
    format!(
        "gravity: [0, -9.81]\ncontacts:\n  floor: {{points: [{points}], planes: [world], restitution: 0, friction: 0.5}}\n"
    )
}

/// Point masses that slide apart on a rough floor. None stops within a second.
pub(crate) fn masses(count: usize) -> String {
    let start = |i: usize| format!("x{i}: {{initial: {i}, rate: {}}}", 6.0 + i as f64 / count as f64);
    section("coordinates", count, |i| vec![start(i), format!("y{i}: 0")])
        + &section("frames", count, |i| vec![format!("b{i}: {{translate: [x{i}, y{i}]}}")])
        + &section("bodies", count, |i| vec![format!("b{i}: {{mass: 1}}")])
        + &floor(&names("b", count))
}

/// Parallelograms in a row, of unit rods: upright cranks, whose tips are joined by couplers. They fall through the
/// singular pose in which all the rods are in line.
pub(crate) fn fourbars(count: usize) -> String {
    let (rods, is_crank) = (2 * count + 1, |rod: usize| rod <= count);
    let frames = |i: usize| match i.checked_sub(count + 1) {
        None => vec![
            format!("b{i}: {{translate: [{i}, 0], rotate: q{i}}}"),
            format!("tip{i}: {{parent: b{i}, translate: [0, 1]}}"),
        ],
        Some(crank) => vec![
            format!("b{i}: {{parent: b{crank}, translate: [0, 1], rotate: q{i}}}"),
            format!("tip{i}: {{parent: b{i}, translate: [1, 0]}}"),
        ],
    };
    let center = |i| if is_crank(i) { "0, 0.5" } else { "0.5, 0" };
    section("coordinates", rods, |i| vec![format!("q{i}: {{initial: 0, rate: {}}}", if is_crank(i) { -1 } else { 1 })])
        + &section("frames", rods, frames)
        + &section("bodies", rods, |i| vec![format!("b{i}: {{mass: 1, inertia: 1 / 12, center: [{}]}}", center(i))])
        + &section("constraints", count, |i| {
            vec![format!("pin{i}: {{coincide: [tip{}, tip{}]}}", count + 1 + i, i + 1)]
        })
        + "gravity: [0, -9.81]\n"
}

/// Links of 10 cm that lie on a rough floor, on their joints and ends. The first is pulled by twice the friction of all.
fn dragged(count: usize, frame: impl Fn(usize) -> String) -> String {
    let tip = |i| format!("tip{i}: {{parent: b{i}, translate: [-0.1, 0]}}");
    section("frames", count, |i| vec![format!("b{i}: {{{}, rotate: q{i}}}", frame(i)), tip(i)])
        + &section("bodies", count, |i| vec![format!("b{i}: {{mass: 0.1, inertia: 1e-3 / 12, center: [-0.05, 0]}}")])
        + &floor(&format!("b0, {}", names("tip", count)))
        + &format!("loads:\n  pull: {{frame: b0, force: [0.1 * {count} * 9.81, 0]}}\n")
}

/// A dragged chain whose links have their own coordinates, and are joined by constraints.
pub(crate) fn chain(count: usize) -> String {
    let start = |i| vec![format!("x{i}: {{initial: -0.1 * {i}, rate: 1}}"), format!("y{i}: 0"), format!("q{i}: 0")];
    section("coordinates", count, start)
        + &section("constraints", count - 1, |i| vec![format!("pin{i}: {{coincide: [tip{i}, b{}]}}", i + 1)])
        + &dragged(count, |i| format!("translate: [x{i}, y{i}]"))
}

/// The same chain in joint angles.
pub(crate) fn jointed_chain(count: usize) -> String {
    section("coordinates", count, |i| vec![format!("q{i}: 0")])
        + "  x0: {initial: 0, rate: 1}\n  y0: 0\n"
        + &dragged(count, |i| if i == 0 { "translate: [x0, y0]".into() } else { format!("parent: tip{}", i - 1) })
}

/// Three cubes, each smaller than the one below, that drop onto each other from small gaps with a small twist.
/// The parameter `top` is the mass of the highest. At rest their centres are at z = 0.5, 1.4 and 2.1.
pub(crate) fn cubes() -> String {
    let (halves, heights, masses) = ([0.5, 0.4, 0.3], [0.51, 1.43, 2.16], ["1", "1", "top"]);
    let start = |i: usize| {
        let twist = format!("[{{z: 0.03 * {i}}}, {{x: 0.004 * (1 + {i})}}, {{y: 0.003 * (2 - {i})}}]");
        let place = [format!("x{i}: 0.01 * {i}"), format!("y{i}: -0.005 * {i}"), format!("z{i}: {}", heights[i])];
        place.into_iter().chain([format!("R{i}: {{orientation: {twist}}}")]).collect()
    };
    let frames = |i: usize| {
        let h: f64 = halves[i];
        let fixed = [("lid", [0.0, 0.0, h]), ("a", [h, h, -h]), ("b", [h, -h, -h]), ("c", [-h, h, -h]), ("d", [-h; 3])];
        let fixed = fixed.map(|(name, at)| format!("{name}{i}: {{parent: cube{i}, translate: {at:?}}}"));
        [format!("cube{i}: {{translate: [x{i}, y{i}, z{i}], rotate: R{i}}}")].into_iter().chain(fixed).collect()
    };
    let body = |i: usize| format!("cube{i}: {{mass: {0}, inertia: {0} * (2 * {1})^2 / 6}}", masses[i], halves[i]);
    let contact = |i: usize| {
        let (plane, law) = (["world", "lid0", "lid1"][i], "normal: z, friction: 0.5, restitution: 0.3");
        vec![format!("under{i}: {{points: [a{i}, b{i}, c{i}, d{i}], planes: [{plane}], {law}}}")]
    };
    section("coordinates", 3, start)
        + &section("frames", 3, frames)
        + &section("bodies", 3, |i| vec![body(i)])
        + &section("contacts", 3, contact)
        + "parameters: {top: 1}\ngravity: [0, 0, -10]\n"
}

/// Loose, jittered layers of rough balls of 10 cm, `side` by `side`, that fall into a square box.
pub(crate) fn pile(side: usize, layers: usize) -> String {
    let (count, width) = (layers * side * side, 0.125 * side as f64);
    let start = |i: usize| {
        let mut rng = fastrand::Rng::with_seed(i as u64);
        let cell = [(i / side % side) as f64 + 0.5, (i / side / side) as f64 + 1.0, (i % side) as f64 + 0.5];
        let place =
            "xyz".chars().zip(cell).map(|(axis, at)| format!("{axis}{i}: {}", 0.125 * at + 0.02 * (rng.f64() - 0.5)));
        place.chain([format!("R{i}: {{orientation: 0}}")]).collect()
    };
    let (balls, law) = (names("b", count), "radius: 0.05, restitution: 0, friction: 0.5");
    let walls = [("world", "y"), ("world", "x"), ("world", "z"), ("corner", "-x"), ("corner", "-z")];
    let wall =
        |i: usize| format!("wall{i}: {{points: [{balls}], planes: [{}], normal: {}, {law}}}", walls[i].0, walls[i].1);
    section("coordinates", count, start)
        + &section("frames", count, |i| vec![format!("b{i}: {{translate: [x{i}, y{i}, z{i}], rotate: R{i}}}")])
        + &format!("  corner: {{translate: [{width}, 0, {width}]}}\n")
        + &section("bodies", count, |i| vec![format!("b{i}: {{mass: 1, inertia: 0.4 * 0.05^2}}")])
        + &section("contacts", walls.len(), |i| vec![wall(i)])
        + &format!("  balls: {{spheres: [{balls}], {law}}}\ngravity: [0, -9.81]\n")
}

/// Rough boxes of 10 cm and 1 kg, a little out of line, that drop onto each other from gaps of 2 mm. The highest has
/// the mass `top`.
pub(crate) fn tower(count: usize, is_spatial: bool, top: f64) -> String {
    let start = |i: usize| {
        let mut rng = fastrand::Rng::with_seed(i as u64);
        let [x, z, twist] = [0.008, 0.008, 0.16].map(|width| width * (rng.f64() - 0.5));
        let mut lines = vec![format!("x{i}: {x}"), format!("y{i}: 0.052 + 0.102 * {i}")];
        match is_spatial {
            true => lines.extend([format!("z{i}: {z}"), format!("R{i}: {{orientation: {{y: {twist}}}}}")]),
            false => lines.push(format!("R{i}: 0")),
        }
        lines
    };
    let frame = |i: usize| {
        let (z, depth) = if is_spatial { (format!(", z{i}"), ", 0.1") } else { (String::new(), "") };
        vec![format!("b{i}: {{translate: [x{i}, y{i}{z}], rotate: R{i}, shape: {{box: [0.1, 0.1{depth}]}}}}")]
    };
    let body = |i: usize| vec![format!("b{i}: {{mass: {}, uniform: true}}", if i + 1 == count { top } else { 1.0 })];
    section("coordinates", count, start)
        + &section("frames", count, frame)
        + &section("bodies", count, body)
        + &format!("contacts:\n  all: {{shapes: [{}], planes: [world], ", names("b", count))
        + "friction: 0.5, restitution: 0}\ngravity: [0, -9.81]\n"
}
