//! Shapes in space hide what is behind them, and a camera can follow.

use std::f64::consts::PI;
use std::io::Cursor;
use std::sync::Arc;

use dalembert_pictures::colour::{rgb, series};
use dalembert_pictures::{Animation, Item, Point, Scene, Solid, Style, Surface};

const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];

fn scene(items: Vec<Item>) -> Scene {
    Scene { items, from: Some([1.0, 0.0, 0.0]), ..Scene::default() }
}

/// How many pixels are strongly red, and how many strongly blue.
fn areas(scene: &Scene) -> [f64; 2] {
    let mut reader = png::Decoder::new(Cursor::new(scene.draw().png("test"))).read_info().unwrap();
    let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut rgb).unwrap();
    [0, 2].map(|part| rgb.chunks(3).filter(|it| it[part].saturating_sub(it[2 - part]) > 50).count() as f64)
}

fn ball(centre: Point, radius: f64, colour: [u8; 3]) -> Item {
    Item::Ball { centre, radius, colour: rgb(colour) }
}

/// A square plate of side 4 across the line of sight, tilted so that its x is `slope`·y.
fn plate(slope: f64, faint: bool) -> Item {
    let corners = [[-2.0, -2.0], [2.0, -2.0], [2.0, 2.0], [-2.0, 2.0]].map(|[y, z]| [slope * y, y, z]);
    let surface = Arc::new(Surface::new(corners.into(), vec![[0, 1, 2], [0, 3, 2]], 0.1));
    let axes = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    Item::Solid(Solid { surface, at: [0.0; 3], axes, colour: rgb(BLUE), faint, round: false })
}

#[test]
fn a_ball_shows_the_cap_that_sticks_through_a_plate() {
    for (x, squared_radius) in [(2.0, 1.0), (-0.6, 0.64), (-1.1, 0.0)] {
        let mut items = vec![ball([x, 0.0, 0.0], 1.0, RED), plate(0.0, false)];
        for _ in 0..2 {
            let [red, blue] = areas(&scene(items.clone()));
            assert!((16.0 * red / (red + blue) - PI * squared_radius).abs() < 0.05, "{x}: {red} {blue}");
            items.reverse();
        }
    }
}

#[test]
fn a_line_is_hidden_from_where_it_pierces_a_plate() {
    let line =
        |x: f64| Item::Line { points: vec![[x, -2.0, 0.0], [x, 2.0, 0.0]], colour: rgb(RED), style: Style::Broad };
    let shown = |x: f64| areas(&scene(vec![line(x), plate(1.0, false)]))[0];
    assert!((shown(-1.0) / shown(2.0) - 0.25).abs() < 0.02);
}

#[test]
fn a_faint_solid_hides_nothing() {
    let behind = |x: f64| areas(&scene(vec![ball([x, 0.0, 0.0], 1.0, RED), plate(0.0, true)]))[0];
    assert!(behind(-2.0) > 0.98 * behind(2.0) && behind(2.0) > 0.0);
}

#[test]
fn what_is_followed_stays_in_its_place_and_large() {
    let at = |frame: usize| [100.0 * frame as f64, 0.0, 0.0];
    let items = |frame: usize| {
        let bar =
            Item::Line { points: vec![at(frame), [at(frame)[0], 1.0, 0.0]], colour: series(0, 1), style: Style::Broad };
        vec![bar, Item::Line { points: vec![at(0), at(9)], colour: series(1, 2), style: Style::Thin }]
    };
    let (frames, followed) = (vec![(String::new(), 7); 9], (0..9).map(at).collect());
    let bytes = Animation { scene: Scene::default(), frames, items: &items, followed }.gif("test");
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(&bytes[..]).unwrap();
    let (width, ink, mut bars) = (usize::from(decoder.width()), series(0, 1), Vec::new());
    let mut is_inked = vec![false; width * usize::from(decoder.height())];
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let [left, top, across] = [frame.left, frame.top, frame.width].map(usize::from);
        for (index, pixel) in frame.buffer.chunks(4).enumerate().filter(|(_, pixel)| pixel[3] > 0) {
            is_inked[(top + index / across) * width + left + index % across] = pixel[..3] == [ink.0, ink.1, ink.2];
        }
        bars.push(Vec::from_iter((0..is_inked.len()).filter(|&index| is_inked[index])));
    }
    assert!(bars.len() == 9 && bars[0].len() > 600);
    assert!(bars.iter().all(|bar| bar[0].abs_diff(bars[0][0]) <= 1));
}

#[test]
fn a_crowd_of_names_is_thinned() {
    let names = |spacing: f64| {
        let label = |index: u32| Item::Label { at: [spacing * f64::from(index), 0.0, 0.0], text: format!("n{index}") };
        let far = [-1.0, 11.0].map(|x| Item::Label { at: [x, 1.0, 0.0], text: "far".into() });
        let svg = Scene { items: (0..10).map(label).chain(far).collect(), ..Scene::default() }.draw().svg("test");
        let svg = String::from_utf8(svg.unwrap()).unwrap();
        ((0..10).filter(|index| svg.contains(&format!(">n{index}<"))).count(), svg.contains("left out"))
    };
    assert_eq!([names(1.0), names(0.05)], [(10, false), (4, true)]);
}
