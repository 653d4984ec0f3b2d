//! The mass of each shape, against Gauss's quadrature over a description of it that shares no formula with ours.

use std::{
    array::from_fn,
    f64::consts::{PI, TAU},
    io,
};

use crate::{Axis, Geometry, Model, Settings};

type Point = [f64; 3];
/// Masses at points.
type Cloud = Vec<(f64, Point)>;

/// An L of three unit squares, one unit thick, with faces that are not convex.
const OBJ: &str = "# An L.\nmtllib none.mtl\no l\nv 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\n\
    v 2 0 1\nv 2 1 1\nv 1 1 1\nv 1 2 1\nv 0 2 1\nv 0 0 1 # the last\nf 1 6 5 4 3 2\nf 7/1/1 8/1/1 9//1 10 11 -1\ng sides\n\
    f 1 2 8 7\nf 2 3 9 8\nf 3 4 10 9\nf 4 5 11 10\nf 5 6 12 11\nf 6 1 7 12\n";
const ELL: [[f64; 2]; 6] = [[2.0, 0.0], [2.0, 1.0], [1.0, 1.0], [1.0, 2.0], [0.0, 2.0], [0.0, 0.0]];
const TETRAHEDRON: [Point; 4] = [[1.0, 1.0, 1.0], [3.0, 1.5, 1.0], [1.0, 4.0, 1.25], [1.5, 1.0, 2.0]];
const FACES: [[usize; 3]; 4] = [[0, 2, 1], [0, 1, 3], [1, 2, 3], [0, 3, 2]];

fn file(name: &str) -> io::Result<Vec<u8>> {
    let faces = FACES.map(|face| face.map(|index| TETRAHEDRON[index]));
    let facet = |face: &[Point; 3]| {
        let vertices = face.map(|[x, y, z]| format!("  vertex {x:e} {y} {z}\r\n")).concat();
        format!("facet normal 0 0 0\r\n outer loop\r\n{vertices} endloop\r\nendfacet\r\n")
    };
    let solid = |faces: &[[Point; 3]]| format!("solid\r\n{}endsolid\r\n", String::from_iter(faces.iter().map(facet)));
    let mut binary = format!("{:80}\x04\0\0\0", "solid exported as binary").into_bytes();
    for [a, b, c] in faces {
        // Inside out.
        let numbers = [[0.0; 3], c, b, a].into_iter().flatten();
        binary.extend(numbers.flat_map(|number| (number as f32).to_le_bytes()).chain([0, 0]));
    }
    Ok(match name {
        "l.obj" => OBJ.into(),
        "text.STL" => (solid(&faces[..1]) + &solid(&faces[1..])).into(),
        "binary.stl" => binary,
        "open.stl" => solid(&faces[1..]).into(),
        "short.stl" => binary[..200].into(),
        "cut.stl" => solid(&faces).replace("endsolid", "").into(),
        "word.stl" => solid(&faces).replacen("1e0", "one", 1).into(),
        "word.obj" => OBJ.replace("v 1 1 0", "v 1 one 0").into(),
        "beyond.obj" => OBJ.replace("f 2 3", "f 2 30").into(),
        "zero.obj" => OBJ.replace("f 2 3", "f 2 0").into(),
        "nan.obj" => OBJ.replace("v 1 1 0", "v 1 nan 0").into(),
        "empty.obj" | "part.step" => Vec::new(),
        _ => return Err(io::ErrorKind::NotFound.into()),
    })
}

fn read(body: &str) -> Result<Model, String> {
    let text = format!(
        "parameters: {{k: 1}}\ncoordinates: {{x: 0, R: {{orientation: 0}}}}\nframes: {{f: {{translate: [x, 0]}}}}\nbodies: {{f: {{{body}}}}}"
    );
    crate::parse_with(&text, "m.yaml", &file).map_err(|errors| errors.iter().map(ToString::to_string).collect())
}

/// The mass, the centre and the inertia.
fn properties(model: &Model) -> Vec<f64> {
    let body = &model.bodies.entries()[0];
    let exprs = Vec::from_iter([&body.mass].into_iter().chain(&body.center).chain(&body.inertia));
    Settings::default().numbers(model, &exprs).unwrap()
}

/// The image of the unit line, square or cube, by three-point Gauss rules on pieces of it.
fn patch<const N: usize>(pieces: usize, map: impl Fn([f64; N]) -> Point) -> Cloud {
    let rule = [(0.5 - 0.15_f64.sqrt(), 5.0 / 18.0), (0.5, 8.0 / 18.0), (0.5 + 0.15_f64.sqrt(), 5.0 / 18.0)];
    let node = |index: usize| {
        let steps: [usize; N] = from_fn(|axis| index / (3 * pieces).pow(axis as u32) % (3 * pieces));
        let at = steps.map(|step| ((step / 3) as f64 + rule[step % 3].0) / pieces as f64);
        let mut weight: f64 = steps.iter().map(|step| rule[step % 3].1 / pieces as f64).product();
        // Gram and Schmidt give the size of the image of a small cell.
        let mut earlier: Vec<Point> = Vec::new();
        for axis in 0..N {
            let [before, after] = [-1e-6, 1e-6].map(|by| map(from_fn(|i| at[i] + by * f64::from(i == axis))));
            let tangent = earlier.iter().fold(from_fn(|i| (after[i] - before[i]) / 2e-6), |tangent: Point, unit| {
                let along: f64 = (0..3).map(|i| tangent[i] * unit[i]).sum();
                from_fn(|i| tangent[i] - along * unit[i])
            });
            let length = tangent[0].hypot(tangent[1]).hypot(tangent[2]);
            weight *= length;
            earlier.push(tangent.map(|part| part / length));
        }
        (weight, map(at))
    };
    (0..(3 * pieces).pow(N as u32)).map(node).collect()
}

fn integrals(cloud: &Cloud) -> Vec<f64> {
    let sum = |value: &dyn Fn(Point) -> f64| cloud.iter().map(|&(mass, at)| mass * value(at)).sum::<f64>();
    let mass = sum(&|_| 1.0);
    let centre: Point = from_fn(|i| sum(&|at| at[i]) / mass);
    let product = |i: usize, j: usize| sum(&|at| (at[i] - centre[i]) * (at[j] - centre[j]));
    let moments = [(1, 2), (0, 2), (0, 1)].map(|(i, j)| product(i, i) + product(j, j));
    [&[mass][..], &centre, &moments, &[-product(0, 1), -product(0, 2), -product(1, 2)]].concat()
}

fn assert_close(found: &[f64], expected: &[f64], what: &str) {
    let is_close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 1e-7 * b.abs().max(1.0));
    assert!(is_close, "{what}\n   found {found:?}\nexpected {expected:?}");
}

/// As it is and moved, mirrored and not, and with `k*` as a parameter and left out.
fn check(shape: &str, cloud: Cloud) {
    // A quarter turn about x, then a third of a turn about [1, 1, 1], then 0.3 about z, all about the moving axes.
    let placement = "translate: [k*3, -2, 1], rotate: [{x: 90 deg}, {axis: [2, 2, k*2], angle: 120 deg}, k*0.3]";
    let place = |[x, y, z]: Point| {
        let (sin, cos) = 0.3_f64.sin_cos();
        [z + 3.0, -(sin * x + cos * y) - 2.0, cos * x - sin * y + 1.0]
    };
    let moved = |map: &dyn Fn(Point) -> Point| integrals(&cloud.iter().map(|&(mass, at)| (mass, map(at))).collect());
    for (text, expected) in [(shape.to_owned(), integrals(&cloud)), (format!("{shape}, {placement}"), moved(&place))] {
        for text in [text.replace("k*", ""), text] {
            let model = read(&format!("density: 1, shape: {{{text}}}")).unwrap_or_else(|error| panic!("{error}"));
            assert_close(&properties(&model), &expected, &text);
        }
    }
    let mut model = read(&format!("density: 1, shape: {{{shape}, {placement}}}")).unwrap();
    let mut mirrored = model.frames.0[1].shapes[0].clone();
    mirrored.reflect(Axis::Y);
    let tape = super::Tape::new(crate::Span::NONE);
    let (moments, body) = (super::moments::Moments::of(&mirrored, &tape), &mut model.bodies.0[0].item);
    body.center = moments.centroid.map(|term| tape.expr(term));
    body.inertia = moments.inertia(moments.measure).map(|term| tape.expr(term));
    assert_close(&properties(&model), &moved(&|at| from_fn(|i| place(at)[i] * [1.0, -1.0, 1.0][i])), shape);
}

/// A plane shape that a curve's rays from a point sweep, and its outline.
fn check_plane(shape: &str, eye: [f64; 2], curves: &[&dyn Fn(f64) -> [f64; 2]]) {
    let ray = |[x, y]: [f64; 2], r: f64| [eye[0] + r * (x - eye[0]), eye[1] + r * (y - eye[1]), 0.0];
    check(shape, curves.iter().flat_map(|curve| patch(40, |[u, r]| ray(curve(u), r))).collect());
    let outline = curves.iter().flat_map(|curve| patch(200, |[u]| ray(curve(u), 1.0)));
    check(&format!("{shape}, hollow: true"), outline.collect());
}

/// Likewise in space.
fn check_solid(shape: &str, eye: Point, sides: &[&dyn Fn(f64, f64) -> Point]) {
    let ray = |point: Point, r: f64| from_fn(|i| eye[i] + r * (point[i] - eye[i]));
    check(shape, sides.iter().flat_map(|side| patch(9, |[u, v, r]| ray(side(u, v), r))).collect());
    check(&format!("{shape}, hollow: true"), sides.iter().flat_map(|side| patch(50, |[u, v]| side(u, v))).collect());
}

fn line<const N: usize>(from: [f64; N], to: [f64; N], u: f64) -> [f64; N] {
    from_fn(|i| from[i] + u * (to[i] - from[i]))
}

fn check_polygon(shape: &str, eye: [f64; 2], corners: &[[f64; 2]]) {
    let edges =
        Vec::from_iter((0..corners.len()).map(|i| move |u| line(corners[i], corners[(i + 1) % corners.len()], u)));
    check_plane(shape, eye, &Vec::from_iter(edges.iter().map(|edge| edge as _)));
}

/// A triangle is given with its last corner twice.
fn check_polyhedron(shape: &str, eye: Point, quads: &[[Point; 4]]) {
    let sides = Vec::from_iter(quads.iter().map(|&[a, b, c, d]| move |u, v| line(line(a, b, u), line(d, c, u), v)));
    check_solid(shape, eye, &Vec::from_iter(sides.iter().map(|side| side as _)));
}

/// The faces of a prism between two heights, whose ends are made of these quadrilaterals.
fn prism(outline: &[[f64; 2]], ends: &[[[f64; 2]; 4]], [low, high]: [f64; 2]) -> Vec<[Point; 4]> {
    let wall = |(&[a, b], &[c, d]): (&[f64; 2], &[f64; 2])| [[a, b, low], [c, d, low], [c, d, high], [a, b, high]];
    let lids = ends.iter().flat_map(|quad| [low, high].map(|z| quad.map(|[x, y]| [x, y, z])));
    outline.iter().zip(outline.iter().cycle().skip(1)).map(wall).chain(lids).collect()
}

#[test]
fn plane_shapes_have_the_mass_of_their_integrals() {
    let polar = |radius: f64, angle: f64| [radius * angle.cos(), radius * angle.sin()];
    check_plane("circle: k*2", [0.0; 2], &[&|u| polar(2.0, TAU * u)]);
    check_polygon("box: [k*2, 3]", [0.0; 2], &[[-1.0, -1.5], [1.0, -1.5], [1.0, 1.5], [-1.0, 1.5]]);
    check_polygon("polygon: [[k*2, 0], [2, 1], [k*1, 1], [1, 2], [0, 2], [0, 0]]", [0.5; 2], &ELL);
    check_polygon("polygon: [[0, 0], [0, 2], [1, 2], [1, k*1], [2, 1], [2, 0], [0, 0]]", [0.5; 2], &ELL);
    let cam = |u: f64| polar(2.0 + 0.6 * (3.0 * TAU * u).cos() + 0.3 * (TAU * u).sin(), TAU * u);
    let radius = "(k*2 + 0.6*cos(3*x) + 0.3*sin(x))";
    check_plane(&format!("profile: [{radius}*cos(x), {radius}*sin(x)], along: x"), [0.0; 2], &[&cam]);
    check_plane(
        "profile: [1 + k*2*cos(s), -sin(s)], along: s",
        [1.0, 0.0],
        &[&|u| [1.0 + 2.0 * (TAU * u).cos(), (TAU * u).sin()]],
    );
    let at = |along: f64, [a, b]: [f64; 2]| [1.0 + 0.6 * (along + a) - 0.8 * b, 2.0 + 0.8 * (along + a) + 0.6 * b];
    check_plane(
        "capsule: k*1.5, from: [1, 2], to: [k*4, 6]",
        [1.0, 2.0],
        &[
            &|u| at(5.0 * u, [0.0, 1.5]),
            &|u| at(5.0 * u, [0.0, -1.5]),
            &|u| at(5.0, polar(1.5, PI * (u - 0.5))),
            &|u| at(0.0, polar(1.5, PI * (u + 0.5))),
        ],
    );
}

#[test]
fn round_shapes_have_the_mass_of_their_integrals() {
    let sphere = |u: f64, v: f64| [(PI * v).sin() * (TAU * u).cos(), (PI * v).sin() * (TAU * u).sin(), (PI * v).cos()];
    check_solid("sphere: k*2", [0.0; 3], &[&|u, v| sphere(u, v).map(|part| 2.0 * part)]);
    check_solid("ellipsoid: [k*3, 1, 0.5]", [0.0; 3], &[&|u, v| from_fn(|i| sphere(u, v)[i] * [3.0, 1.0, 0.5][i])]);
    // From [1, 0, 0] along [1, 2, 2]/3.
    let axes = [[2.0, -2.0, 1.0], [2.0, 1.0, -2.0], [1.0, 2.0, 2.0]];
    let at = |local: Point| from_fn(|i| f64::from(i == 0) + (0..3).map(|k| axes[k][i] * local[k] / 3.0).sum::<f64>());
    let round = |u: f64, radius: f64, z: f64| at([radius * (TAU * u).cos(), radius * (TAU * u).sin(), z]);
    let (tube, ends) = (|u, v: f64| round(u, 0.8, 3.0 * v), "from: [1, 0, 0], to: [2, k*2, 2]");
    let eye = at([0.0, 0.0, 1.0]);
    let lid = |z: f64| move |u, v: f64| round(u, 0.8 * v, z);
    check_solid(&format!("cylinder: k*0.8, {ends}"), eye, &[&tube, &lid(0.0), &lid(3.0)]);
    let cap = |z: f64, up: f64| move |u, v: f64| round(u, 0.8 * (PI * v / 2.0).cos(), z + up * (PI * v / 2.0).sin());
    check_solid(&format!("capsule: k*0.8, {ends}"), eye, &[&tube, &cap(0.0, -0.8), &cap(3.0, 0.8)]);
}

#[test]
fn polyhedra_have_the_mass_of_their_integrals() {
    let base = [[-1.0, -1.5], [1.0, -1.5], [1.0, 1.5], [-1.0, 1.5]];
    let block = prism(&base, &[base], [-0.5, 0.5]);
    check_polyhedron("box: [k*2, 3, 1]", [0.0; 3], &block);
    // With points inside, on a face, on an edge and given twice.
    let corners = block[..4].iter().flatten().map(|[x, y, z]| format!(", [k*{x}, {y}, {z}]"));
    let hull = format!("hull: [[0, 0, 0], [0, 0, 0.5], [k*1, 0, 0.5]{}]", String::from_iter(corners));
    check_polyhedron(&hull, [0.0; 3], &block);
    let faces = FACES.map(|[a, b, c]| [a, b, c, c].map(|index| TETRAHEDRON[index]));
    for shape in [format!("hull: {TETRAHEDRON:?}"), "mesh: text.STL".into(), "mesh: binary.stl".into()] {
        check_polyhedron(&shape, [1.625, 1.875, 1.3125], &faces);
    }
    let ends = [[ELL[0], ELL[1], ELL[2], ELL[5]], [ELL[2], ELL[3], ELL[4], ELL[5]]];
    let halved = Vec::from_iter(prism(&ELL, &ends, [0.0, 1.0]).iter().map(|quad| quad.map(|at| at.map(|x| x / 2.0))));
    check_polyhedron("mesh: l.obj, scale: k*0.5", [0.25; 3], &halved);
}

#[test]
fn a_shell_that_is_all_but_flat_is_two_plates() {
    let plates = properties(&read("density: 2, shape: {profile: [3*cos(s), sin(s)], along: s}").unwrap());
    assert_close(
        &properties(&read("density: 1, shape: {ellipsoid: [3, 1, 1e-9], hollow: true}").unwrap()),
        &plates,
        "",
    );
    assert_close(&plates[..1], &[6.0 * PI], "");
}

#[test]
fn a_given_mass_is_shared_by_measure() {
    let model = read("mass: 10, uniform: true, shape: [{box: [1, 1]}, {box: [2, 2], translate: [5, 0]}]").unwrap();
    let own = 2.0 / 12.0 + 8.0 * 4.0 / 12.0;
    assert_close(&properties(&model), &[10.0, 4.0, 0.0, 0.0, own, own + 40.0, 2.0 * own + 40.0, 0.0, 0.0, 0.0], "");
}

#[test]
fn a_capsule_is_plane_if_it_is_made_of_plane_points() {
    for (to, is_plane) in
        [("B", true), ("(A + 2*B)/3 - [0, 1]", true), ("mid", true), ("C", false), ("[3, 2, 0]", false)]
    {
        let text = format!(
            "parameters: {{A: [0, 1], B: [3 m, 2 m], C: [3, 2, 0]}}\ndefinitions: {{mid: (A + B)/2}}\ncoordinates: {{x: 0}}\n\
             frames: {{f: {{shape: {{capsule: 1, from: A, to: \"{to}\"}}}}}}"
        );
        let model = crate::parse_with(&text, "m.yaml", &file).unwrap();
        assert_eq!(model.frames.0[1].shapes[0].plane, is_plane, "{to}");
    }
}

#[test]
fn a_hull_of_random_points_holds_them_all() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        // On a small grid, many lie on one line or plane.
        let points = Vec::from_iter((0..30).map(|_| [(); 3].map(|()| f64::from(random.i8(0..4)) / 10.0)));
        let model = read(&format!("density: 1, shape: {{hull: {points:?}}}")).unwrap();
        let Geometry::Hull { faces, .. } = &model.frames.0[1].shapes[0].geometry else { panic!() };
        let triangles = faces.clone();
        assert!(crate::data::mesh::leak(&crate::Mesh { vertices: points.clone(), triangles }).is_none());
        for ([a, b, c], point) in
            faces.iter().flat_map(|face| points.iter().map(|point| (face.map(|i| points[i]), point)))
        {
            let across = |i: usize, j: usize| (b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]);
            assert!((0..3).map(|i| (point[i] - a[i]) * across((i + 1) % 3, (i + 2) % 3)).sum::<f64>() < 1e-12);
        }
    }
}

#[test]
fn mistakes_are_explained() {
    for (body, words) in [
        ("density: 1", "no shape"),
        ("density: 7800 kg/m^3, shape: {circle: 1}", "kg/m^2"),
        ("shape: {sphere: 2 kg}", "a length"),
        ("uniform: true, shape: {circle: 1}", "no `mass`"),
        ("density: 1, mass: 1, shape: {circle: 1}", "`mass` does not go with `density`"),
        ("density: 1, center: [0, 0], shape: {circle: 1}", "`center` does not go with `density`"),
        ("mass: 1, uniform: true, inertia: 1, shape: {circle: 1}", "`inertia` does not go with `uniform`"),
        ("density: 1, shape: [{circle: 1}, {sphere: 1}]", "a plane shape and a solid shape"),
        ("density: 1, shape: [{sphere: 1}, {sphere: 2, hollow: true}]", "a hollow shape in space"),
        ("density: 1, shape: {hull: [[0, 0], [1, 0], [0, 1], [1, 1]]}", "flat"),
        ("density: 1, shape: {mesh: open.stl}", "encloses no volume"),
        ("shape: {ellipsoid: [1, 2]}", "three semi-axes"),
        ("shape: {capsule: 1, from: [0, 0]}", "`to` is missing"),
        ("shape: {polygon: [[0, 0], [1, 0]]}", "3 or more"),
        ("shape: {polygon: [[0, 0], [1, 0], [0, 1, 1]]}", "two numbers"),
        ("shape: {circle: x}", "a coordinate"),
        ("shape: {profile: [cos(s), x*sin(s)], along: s}", "a coordinate"),
        ("shape: {circle: 1, rotate: R}", "cannot move"),
        ("shape: {circle: 1, color: rouge}", "`rouge` is not a colour"),
        ("shape: {circle: 1, color: [255, 0, 0]}", "from 0 to 1"),
        ("shape: {mesh: lost.stl}", "no such file"),
        ("shape: {mesh: part.step}", "STL or OBJ"),
        ("shape: {mesh: short.stl}", "has 4 triangles, but it has 2 and part of another"),
        ("shape: {mesh: cut.stl}", "cut.stl:1:"),
        ("shape: {mesh: word.stl}", "word.stl:4:"),
        ("shape: {mesh: word.obj}", "word.obj:6:"),
        ("shape: {mesh: beyond.obj}", "not there"),
        ("shape: {mesh: zero.obj}", "not there"),
        ("shape: {mesh: nan.obj}", "not finite"),
        ("shape: {mesh: empty.obj}", "no faces"),
    ] {
        let errors = read(body).err().unwrap_or_else(|| panic!("accepted: {body}"));
        assert!(errors.contains(words) && errors.matches("error:").count() == 1, "{body}\n{errors}");
    }
}
