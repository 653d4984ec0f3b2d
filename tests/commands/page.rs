//! What the page and the glTF file hold, and whom the live page's server answers. A browser tests the page itself.

use std::io::{Read, Write};
use std::net::TcpStream;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use dalembert::{Model, Options, Viewer};
use nalgebra::{Isometry3, Quaternion, UnitQuaternion, Vector3};
use serde_json::Value;

use crate::desk::{Desk, OSCILLATOR};

/// It bounces at t = 1/2, 1, 5/4 and so on. Until the first, y = 1 − 4t².
const BALL: &str = "
coordinates: {y: 1}
gravity: [0, -8]
frames: {ball: {translate: [0, y]}}
bodies: {ball: {mass: 1}}
contacts: {floor: {points: [ball], planes: [world], restitution: 0.5}}
simulation: {duration: 1.3}
";

fn run_in(page: &str) -> Value {
    let (_, rest) = page.split_once(r#"id="data">"#).unwrap();
    serde_json::from_str::<Value>(rest.split_once("</script>").unwrap().0).unwrap()["run"].take()
}

fn run_of(text: &str, options: &Options) -> Run {
    Run(run_in(&Model::parse("m", text).unwrap().page(options).unwrap()))
}

struct Run(Value);

impl Run {
    fn times(&self) -> Vec<f64> {
        unpacked(&self.0["times"], f64::from_le_bytes)
    }

    fn column(&self, name: &str, part: &str) -> Vec<f64> {
        let column = self.0["columns"].as_array().unwrap().iter().find(|column| column["name"] == name).unwrap();
        unpacked(&column[part], f64::from_le_bytes)
    }

    /// The sum of the contact forces at the last key, and their moment about the origin.
    fn last_wrench(&self) -> [Vector3<f64>; 2] {
        let forces = &self.0["scene"]["forces"];
        let (ends, arrows) = (unpacked(&forces["ends"], u32::from_le_bytes), unpacked(&forces["arrows"], single));
        arrows[6 * ends[ends.len() - 2] as usize..].chunks(6).fold([Vector3::zeros(); 2], |[sum, moment], arrow| {
            let [at, force] = [&arrow[..3], &arrow[3..]].map(Vector3::from_row_slice);
            [sum + force, moment + at.cross(&force)]
        })
    }
}

fn unpacked<T, const N: usize>(text: &Value, read: fn([u8; N]) -> T) -> Vec<T> {
    BASE64_STANDARD.decode(text.as_str().unwrap()).unwrap().as_chunks().0.iter().copied().map(read).collect()
}

fn single(bytes: [u8; 4]) -> f64 {
    f32::from_le_bytes(bytes).into()
}

#[test]
fn the_motion_is_smooth_with_few_rows_and_has_a_key_on_each_side_of_a_bounce() {
    let run = run_of(BALL, &Options::new().sample(0.4));
    let (times, y, speed) = (run.times(), run.column("y", "values"), run.column("der(y)", "values"));
    assert!(times.windows(2).all(|pair| (0.0..1.4e-3).contains(&(pair[1] - pair[0]))));
    assert!(times.iter().zip(&y).all(|(t, y)| *t > 0.5 || (y - (1.0 - 4.0 * t * t)).abs() < 1e-9));
    for (bounce, arrival) in [(0.5, -4.0), (1.0, -2.0), (1.25, -1.0)] {
        let key = times.iter().position(|t| (t - bounce).abs() < 1e-9).unwrap();
        assert!(
            times[key + 1] == times[key]
                && (speed[key] - arrival).abs() + (speed[key + 1] + arrival / 2.0).abs() < 1e-7
        );
    }
}

#[test]
fn a_page_changes_no_result() {
    let desk = Desk::with_gallery();
    for (model, flags) in [("jack_in_box", ""), ("woodpecker", "--duration 0.2"), ("four_bar", "")] {
        desk.json(&format!("run models/{model}.yaml {flags} --sample 0.1 --no-plots --out plain"));
        desk.json(&format!("run models/{model}.yaml {flags} --sample 0.1 --no-plots --out shown --html --gltf"));
        for table in ["trajectory.csv", "events.csv"] {
            assert!(desk.read(&format!("plain/{table}")) == desk.read(&format!("shown/{table}")), "{model}: {table}");
        }
    }
}

#[test]
fn a_long_run_has_a_small_page_that_keeps_its_peaks() {
    let desk = Desk::with_model(&format!("{OSCILLATOR}outputs: {{spike: exp(-((t - 7.00005)/1e-4)^2)}}"));
    desk.json("run m.yaml --html --no-plots --sample 5e-5 --out out");
    let page = desk.read("out/report.html");
    let outline = Run(run_in(&page)).column("spike", "outline");
    let peak = outline.chunks(2).max_by(|a, b| a[1].total_cmp(&b[1])).unwrap();
    assert!(page.len() < 10_000_000 && (peak[0] - 7.00005).abs() < 1e-9 && peak[1] > 1.0 - 1e-9);
}

#[test]
fn the_contact_forces_on_a_body_at_rest_balance_its_weight() {
    let body = "
coordinates: {x: 1, y: 2, z: 0.1, R: {orientation: []}}
gravity: [1, 2, -10]
bodies: {block: {mass: 3, inertia: [0.1, 0.1, 0.1]}}
frames:
  block: {translate: [x, y, z], rotate: R, shape: {box: [0.6, 0.6, 0.2]}}
  ground: {rotate: {z: 1}}
  a: {parent: block, translate: [0.4, 0, -0.05]}
  b: {parent: block, translate: [-0.3, 0.3, -0.05]}
  c: {parent: block, translate: [-0.3, -0.3, -0.05]}
";
    let (points, shapes) = ("points: [a, b, c], radius: 0.05", "shapes: [block]");
    for (members, method) in [(points, "auto"), (shapes, "auto"), (shapes, "stepping")] {
        let contact =
            format!("contacts: {{floor: {{{members}, planes: [ground], normal: z, friction: 1, restitution: 0}}}}");
        let options = Options::new().duration(0.05).method(method.parse().unwrap());
        let [force, moment] = run_of(&format!("{body}{contact}"), &options).last_wrench();
        let weight = Vector3::<f64>::new(1.0, 2.0, -10.0) * 3.0;
        let errors = [force + weight, moment + Vector3::new(1.0, 2.0, 0.1).cross(&weight)].map(|error| error.norm());
        assert!(errors[0] < 1e-3 && errors[1] < 1e-3, "{members}, {method}: {errors:?}");
    }
}

#[test]
fn a_ball_that_sticks_on_another_is_held_against_its_weight() {
    let text = "
coordinates: {x: 0.6, y: 0.8}
gravity: [0, -10]
frames: {under: {}, over: {translate: [x, y]}}
bodies: {over: {mass: 2}}
contacts: {touch: {spheres: [over, under], radius: 0.5, friction: 1, restitution: 0}}
";
    let [force, moment] = run_of(text, &Options::new().duration(0.1)).last_wrench();
    assert!((force.y.abs() - 20.0).abs() + force.x.abs() + (moment.z - 0.3 * force.y).abs() < 1e-5, "{force} {moment}");
}

/// The JSON of a GLB file, and its binary chunk.
struct Glb(Value, Vec<u8>);

impl Glb {
    fn of(text: &str) -> Self {
        let desk = Desk::with_model(text);
        desk.json("run m.yaml --gltf --no-plots --out out");
        let bytes = std::fs::read(desk.path("out/motion.glb")).unwrap();
        let end = 20 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        Self(serde_json::from_slice(&bytes[20..end]).unwrap(), bytes[end + 8..].to_vec())
    }

    fn floats(&self, accessor: &Value) -> Vec<f64> {
        let number = |value: &Value| value.as_u64().unwrap() as usize;
        let view = &self.0["bufferViews"][number(&self.0["accessors"][number(accessor)]["bufferView"])];
        self.1[number(&view["byteOffset"])..][..number(&view["byteLength"])]
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(single)
            .collect()
    }

    fn times(&self) -> Vec<f64> {
        self.floats(&self.0["animations"][0]["samplers"][0]["input"])
    }

    fn nodes(&self) -> &[Value] {
        self.0["nodes"].as_array().unwrap()
    }

    fn node(&self, name: &str) -> Option<usize> {
        self.nodes().iter().position(|node| node["name"] == name)
    }

    /// In the file's scene, at a key.
    fn place(&self, node: usize, key: usize) -> Isometry3<f64> {
        let animation = &self.0["animations"][0];
        let value = |path: &str, width: usize| {
            let is_own = |channel: &&Value| channel["target"]["node"] == node && channel["target"]["path"] == path;
            match animation["channels"].as_array().unwrap().iter().find(is_own) {
                Some(own) => self.floats(&animation["samplers"][own["sampler"].as_u64().unwrap() as usize]["output"])
                    [key * width..][..width]
                    .to_vec(),
                None => serde_json::from_value(self.nodes()[node][path].clone()).unwrap(),
            }
        };
        let (at, q) = (Vector3::from_vec(value("translation", 3)), value("rotation", 4));
        let own =
            Isometry3::from_parts(at.into(), UnitQuaternion::from_quaternion(Quaternion::new(q[3], q[0], q[1], q[2])));
        let holds = |other: &Value| other["children"].as_array().is_some_and(|all| all.contains(&node.into()));
        self.nodes().iter().position(holds).map_or(own, |parent| self.place(parent, key) * own)
    }
}

#[test]
fn gltf_has_a_turning_arm_that_falls_with_y_up() {
    let glb = Glb::of(
        "
coordinates: {z: 0, a: {initial: 0, rate: 5}}
gravity: [0, 0, -2]
frames: {arm: {translate: [0, 0, z], rotate: a}, tip: {parent: arm, translate: [3, 0, 0]}}
bodies: {tip: {mass: 1}}
simulation: {duration: 2}",
    );
    for (key, t) in glb.times().into_iter().enumerate().step_by(37) {
        let expected = Vector3::new(3.0 * (5.0 * t).cos(), -t * t, -3.0 * (5.0 * t).sin());
        assert!((glb.place(glb.node("tip").unwrap(), key).translation.vector - expected).norm() < 1e-5, "{t}");
    }
}

#[test]
fn a_mass_that_keeps_its_distance_from_a_point_gets_a_rod_from_there() {
    let model = |coordinates: &str, at: &str, more: &str| {
        let frames =
            format!("frames: {{bob: {{translate: [{at}]}}, tip: {{translate: [bob.x + sin(b), bob.y - cos(b)]}}}}");
        let bodies = "bodies: {bob: {mass: 1}, tip: {mass: 1}}\ngravity: [0, -1]\nsimulation: {duration: 1}";
        Glb::of(&format!("coordinates: {{{coordinates}, b: 2}}\n{frames}\n{bodies}\n{more}"))
    };
    let pivot = |glb: &Glb| glb.node("world to bob").map(|rod| glb.place(rod, 9).translation.vector);
    for (glb, expected) in [
        (model("a: 1", "2*sin(a), -2*cos(a)", ""), Vector3::zeros()),
        (model("a: 0", "3 + 2*sin(a), 1 - 2*cos(a)", ""), Vector3::new(3.0, 1.0, 0.0)),
        (model("x: 3, y: 4", "x, y", "constraints: {rod: x^2 + y^2 = 25}"), Vector3::zeros()),
    ] {
        assert!((pivot(&glb).unwrap() - expected).norm() < 1e-6 && glb.node("bob to tip").is_some());
    }
    assert!(
        pivot(&model("a: 1", "2*sin(a), -cos(a)", "")).is_none() && pivot(&model("x: 3, y: 4", "x, y", "")).is_none()
    );
}

#[test]
fn a_frame_that_is_added_for_pictures_leaves_a_saved_state_usable() {
    let desk = Desk::with_model(OSCILLATOR);
    desk.json("run m.yaml --no-plots --duration 1 --save-state state.json");
    let with_post = OSCILLATOR.replace("frames: {", "frames: {post: {translate: [x, 1]}, ");
    desk.write("m.yaml", &with_post);
    let end = desk.json("run m.yaml --no-plots --duration 2 --resume state.json")["final"]["x"].as_f64().unwrap();
    assert!((end - 2.0_f64.cos()).abs() < 1e-7);
    desk.write("m.yaml", with_post.replace("bodies: {", "bodies: {post: {mass: 1}, "));
    desk.refused("run m.yaml --resume state.json", "added: `bodies.post`");
}

#[test]
fn a_later_run_removes_the_page_that_it_does_not_replace() {
    let desk = Desk::with_model(OSCILLATOR);
    desk.json("run m.yaml --html --gltf --no-plots --out out");
    desk.write("out/kept.html", desk.read("out/report.html"));
    desk.json("run m.yaml --no-plots --out out");
    assert_eq!(desk.list("out"), ["events.csv", "kept.html", "summary.json", "trajectory.csv"]);
}

fn connect(viewer: &Viewer) -> (TcpStream, String) {
    let host = viewer.url().trim_start_matches("http://").trim_end_matches('/').to_owned();
    (TcpStream::connect(&host).unwrap(), host)
}

/// `HOST` stands for the server's own.
fn status(viewer: &Viewer, line: &str, headers: &str, body: &str) -> u16 {
    let ((mut stream, host), mut answer) = (connect(viewer), String::new());
    let head = format!("{line} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {}\r\n\r\n", body.len());
    stream.write_all((head.replace("HOST", &host) + body).as_bytes()).unwrap();
    stream.read_to_string(&mut answer).unwrap();
    answer[9..12].parse().unwrap()
}

#[test]
fn the_server_answers_only_its_own_page_and_serves_no_file() {
    let desk = Desk::with_model(OSCILLATOR);
    let viewer = Model::load(desk.path("m.yaml")).unwrap().view(&Options::new(), 0).unwrap();
    let own = "Host: HOST\r\n";
    for (line, headers, body, expected) in [
        ("GET /", own, "", 200),
        ("GET /", "Host: localhost:9\r\n", "", 200),
        ("POST /run", "Host: HOST\r\nOrigin: http://HOST\r\n", r#"[["x", "2"]]"#, 200),
        ("GET /", "", "", 403),
        ("GET /state", "Host: other.test\r\n", "", 403),
        ("GET /state", "Host: 127.0.0.1.other.test\r\n", "", 403),
        ("POST /run", "Host: HOST\r\nOrigin: http://other.test\r\n", "[]", 403),
        ("POST /run", "Host: HOST\r\nOrigin: http://127.0.0.1:9\r\n", "[]", 403),
        ("POST /run", "Host: HOST\r\nOrigin: null\r\n", "[]", 403),
        ("POST /run", own, "{", 400),
        ("GET /run", own, "", 404),
        ("GET /m.yaml", own, "", 404),
        ("GET /../m.yaml", own, "", 404),
    ] {
        assert_eq!(status(&viewer, line, headers, body), expected, "{line} {headers}");
    }
    let host = connect(&viewer).1;
    assert!(host.starts_with("127.0.0.1:"));
    desk.refused(&format!("view m.yaml --no-open --port {}", &host[10..]), "choose another port");
    desk.refused("view absent.yaml --no-open", "absent.yaml");
    assert_eq!(desk.list(""), ["m.yaml"]);
}
