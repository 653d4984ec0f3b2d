//! What the pictures of a run show, read from their SVG.

use crate::desk::{Desk, OSCILLATOR};

/// The contents of the `text` elements, without the tags of subscripts.
fn texts(svg: &str) -> Vec<String> {
    let bare = |line: &str| line.split('<').filter_map(|piece| Some(piece.split_once('>')?.1)).collect();
    svg.lines().filter(|line| line.starts_with("<text")).map(bare).collect()
}

fn has_text(svg: &str, text: &str) -> bool {
    texts(svg).iter().any(|other| other == text)
}

/// The points of the longest line of this colour, with y upwards.
fn line(svg: &str, colour: &str) -> Vec<[f64; 2]> {
    let lines = svg.lines().filter(|line| line.starts_with("<path") && line.contains(colour));
    let data = lines.max_by_key(|line| line.len()).unwrap().split('"').nth(1).unwrap();
    let points = data.split(['M', 'L']).filter_map(|point| point.split_once(' '));
    points.map(|(x, y)| [x.parse().unwrap(), -y.parse::<f64>().unwrap()]).collect()
}

fn range(points: &[[f64; 2]], axis: usize) -> [f64; 2] {
    [f64::min, f64::max].map(|most| points.iter().map(|point| point[axis]).reduce(most).unwrap())
}

/// The first three colours of the series.
const COLOURS: [&str; 3] = ["#0072b2", "#d55e00", "#009e73"];

#[test]
fn a_chart_is_a_vector_drawing_of_the_motion() {
    let desk = Desk::with_model(OSCILLATOR);
    desk.json("run m.yaml --out out --svg --no-plots");
    assert!(desk.list("out").iter().all(|name| !name.ends_with(".png")));
    let points = line(&desk.read("out/positions.svg"), COLOURS[0]);
    let ([left, right], [low, high]) = (range(&points, 0), range(&points, 1));
    for [x, y] in points {
        let (t, value) = (10.0 * (x - left) / (right - left), 2.0 * (y - low) / (high - low) - 1.0);
        assert!((value - t.cos()).abs() < 1e-3, "{t} {value}");
    }
    assert!(has_text(&desk.read("out/velocities.svg"), "x\u{307} (m/s)"));

    desk.json("run m.yaml --out out");
    assert!(desk.list("out").iter().all(|name| !name.ends_with(".svg")));
}

#[test]
fn a_users_text_stays_text() {
    let more = r#"
outputs: {theta1: {value: x, label: "theta_1 <b>&amp;\a"}, phi2: {value: x, unit: mm}}
plots: {own: {y: [theta1, phi2], title: "</svg> --> \0\uFFFF"}}"#;
    let desk = Desk::with_model(&format!("{OSCILLATOR}{more}"));
    desk.json("run m.yaml --out out --svg");
    let svg = desk.read("out/own.svg");
    for text in ["&lt;/svg&gt; --&gt;   ", "theta_1 &lt;b&gt;&amp;amp;  (m)", "φ₂ (mm)"] {
        assert!(has_text(&svg, text), "{text} in {:?}", texts(&svg));
    }
}

#[test]
fn a_steady_spin_is_a_straight_line() {
    let desk = Desk::with_model(
        "
coordinates: {R: {orientation: 0, rate: [0, 2, 0]}}
frames: {ball: {rotate: R}}
bodies: {ball: {mass: 1, inertia: [1, 1, 1]}}",
    );
    desk.json("run m.yaml --out out --svg");
    assert!(desk.read("out/trajectory.csv").starts_with("t,R.qw,R.qx,R.qy,R.qz,"));
    let svg = desk.read("out/positions.svg");
    assert!(["R.roll", "R.pitch", "R.yaw", "angle (rad)", "20"].iter().all(|text| has_text(&svg, text)));
    let pitch = line(&svg, COLOURS[1]);
    let ([left, right], [low, high]) = (range(&pitch, 0), range(&pitch, 1));
    assert!(pitch.iter().all(|[x, y]| ((x - left) / (right - left) - (y - low) / (high - low)).abs() < 1e-3));
    assert!([0, 2].into_iter().all(|angle| range(&line(&svg, COLOURS[angle]), 1) == [low; 2]));
}

#[test]
fn a_path_stays_in_a_box_that_moves() {
    let walls = "
  floor: {parent: box, translate: [0, -1]}
  left: {parent: box, translate: [-1, 0], rotate: -90 deg}
  right: {parent: box, translate: [1, 0], rotate: 90 deg}
contacts: {inside: {points: [ball], planes: [floor, left, right]}}";
    let cup = "
  cup: {parent: box, shape: {polygon: [[-1, 1], [-1, -1], [1, -1], [1, 1], [2, 1], [2, -2], [-2, -2], [-2, 1]]}}";
    for enclosure in [walls, cup] {
        // In the box, the ball goes 0.4 across and 0.2 up.
        let desk = Desk::with_model(&format!(
            "
coordinates: {{x: {{initial: 0, rate: 3.04}}, y: {{initial: 0, rate: 0.02}}}}
bodies: {{ball: {{mass: 1}}}}
frames:
  ball: {{translate: [x, y], shape: {{circle: 0.1, color: red}}}}
  box: {{translate: [3*t, 0]}}{enclosure}"
        ));
        desk.json("run m.yaml --out out --svg");
        let svg = desk.read("out/paths.svg");
        assert!(has_text(&svg, "m: paths of the centres of mass, relative to box"));
        let path = line(&svg, COLOURS[0]);
        let ([left, right], [low, high]) = (range(&path, 0), range(&path, 1));
        assert!(((right - left) / (high - low) - 2.0).abs() < 0.01);
    }
}

#[test]
fn what_rolls_has_a_ground_and_a_skate_has_none() {
    let has_ground = |height: &str, pair: &str| {
        let desk = Desk::with_model(&format!(
            "
coordinates: {{x: 0, angle: 0}}
frames:
  touch: {{translate: [x, 0]}}
  wheel: {{translate: [x, {height}], rotate: angle}}
bodies: {{wheel: {{mass: 1, inertia: 1}}}}
constraints: {{roll: {{no_slip: [{pair}], at: touch}}}}"
        ));
        desk.json("run m.yaml --out out --svg");
        has_text(&desk.read("out/frames.svg"), "wall")
    };
    assert!(has_ground("0.3", "wheel, world") && has_ground("0.3", "world, wheel"));
    assert!(!has_ground("0", "wheel, world"));
}

#[test]
fn a_view_chooses_the_names_and_the_direction() {
    let desk = Desk::with_model(
        "
parameters: {side: 1}
coordinates: {x: {initial: 0, rate: 1}}
frames: {near: {translate: [x, 0]}, far: {translate: [x, 1]}}
bodies: {near: {mass: 1}, far: {mass: 1}}
view: {only: near, from: [side, side, side], follow: near, trail: near}",
    );
    desk.json("run m.yaml --out out --svg --animate");
    for picture in ["out/frames.svg", "out/paths.svg"].map(|name| desk.read(name)) {
        assert!(has_text(&picture, "near") && !has_text(&picture, "far") && has_text(&picture, "z (m)"));
    }
    desk.refused("run m.yaml --set side=0", "the direction `from`");
}
