//! Any data can be drawn, and what is drawn decodes and shows the data.

use std::io::Cursor;
use std::sync::Arc;

use dalembert_pictures::colour::series;
use dalembert_pictures::{
    Animation, Chart, Glyph, Grid, HeatMap, Item, Panel, Picture, Scene, Series, Solid, Style, Surface,
};

/// The positions of the pixels that have the first series' colour.
fn inked(picture: &Picture) -> Vec<[f64; 2]> {
    let mut reader = png::Decoder::new(Cursor::new(picture.png("test"))).read_info().unwrap();
    let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
    let (width, ink) = (reader.next_frame(&mut rgb).unwrap().width as usize, series(0, 1));
    let pixels = rgb.chunks(3).enumerate().filter(|(_, pixel)| *pixel == [ink.0, ink.1, ink.2]);
    pixels.map(|(index, _)| [(index % width) as f64, (index / width) as f64]).collect()
}

fn size(pixels: &[[f64; 2]]) -> [f64; 2] {
    let most = |axis: usize, sign: f64| pixels.iter().map(|pixel| sign * pixel[axis]).fold(f64::MIN, f64::max);
    [0, 1].map(|axis| most(axis, 1.0) + most(axis, -1.0))
}

fn chart(points: Vec<[f64; 2]>) -> Chart {
    Chart { panels: vec![Panel { series: vec![Series::line("", points)], ..Panel::default() }], ..Chart::default() }
}

#[test]
fn a_line_fills_its_panel_at_any_size() {
    for (base, rise) in [(0.0, 1e-200), (-1e300, 3e300), (9.81, 1e-9)] {
        let [width, height] = size(&inked(&chart(vec![[0.0, base], [1.0, base + rise]]).draw()));
        assert!(width > 1200.0 && height > 550.0, "{base} {rise}");
    }
    let [width, height] = size(&inked(&chart(vec![[0.0, 7.0], [1.0, 7.0]]).draw()));
    assert!(width > 1200.0 && height < 4.0);
    assert!(!inked(&chart(vec![[2.0, 2.0]]).draw()).is_empty());
}

#[test]
fn space_has_one_scale() {
    for centre in [[0.0; 3], [1e6, -40.0, 2.0]] {
        let far = Item::Label { at: [centre[0] + 9.0, centre[1], centre[2]], text: "far".into() };
        let items = vec![Item::Ball { centre, radius: 1.0, colour: series(0, 1) }, far];
        let [width, height] = size(&inked(&Scene { items, ..Scene::default() }.draw()));
        assert!(width > 100.0 && (width - height).abs() <= 2.0);
    }
}

#[test]
fn nothing_panics_on_awkward_numbers() {
    let awkward = [0.0, 1.0, -1.0, 1e-320, 1e-17, 1e150, f64::MAX, f64::MIN, f64::INFINITY, f64::NAN];
    let mut random = fastrand::Rng::with_seed(3);
    let mut point = || [(); 3].map(|()| random.choice(awkward).unwrap());
    for _ in 0..60 {
        let ([a, b, c], colour) = ([point(), point(), point()], series(0, 1));
        chart(vec![[a[0], b[0]], [a[1], b[1]], [a[2], b[2]]]).draw();
        let [x, y] = [a, b].map(|ends| Grid {
            from: ends[0],
            to: ends[1],
            count: 1 + usize::from(ends[2] > 0.0),
            ..Grid::default()
        });
        HeatMap { x, y, values: c.into(), ..HeatMap::default() }.draw();
        let items = vec![
            Item::Line { points: vec![a, b], colour, style: Style::Dashed },
            Item::Face { corners: vec![a, b, c], colour },
            Item::Ball { centre: a, radius: c[0], colour },
            Item::Solid(Solid {
                surface: Arc::new(Surface::thinned(vec![a, b, c, [0.0; 3]], vec![[0, 1, 2], [0, 1, 3]], 0.5, 1)),
                at: [0.0; 3],
                axes: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], c],
                colour,
                faint: false,
                round: false,
            }),
            Item::Sign { at: b, along: c, glyph: Glyph::Pin, colour },
            Item::Spring { ends: [b, b], colour },
            Item::Wall { at: a, normal: [0.0, 1.0, 0.0] },
            Item::Label { at: c, text: "\u{0}\n名".into() },
        ];
        let scene = Scene { items, up: Some(c), from: Some(b), ..Scene::default() };
        let pictures = [
            scene.draw(),
            Scene { from: None, ..scene.clone() }.draw(),
            chart(vec![[a[0], b[0]], [c[0], c[1]]]).draw(),
        ];
        for svg in pictures.iter().filter_map(|picture| String::from_utf8(picture.svg("test")?).ok()) {
            assert!(!svg.contains("NaN") && !svg.contains("inf") && !svg.contains('\0'), "{svg}");
        }
        let items = |frame: usize| scene.items[frame..].to_vec();
        Animation { scene: Scene::default(), frames: vec![(String::new(), 7); 2], items: &items, followed: vec![a, c] }
            .gif("test");
    }
    Chart::default().draw();
    Scene::default().draw();
}

#[test]
fn an_animation_decodes_to_its_frames() {
    let items = |frame: usize| vec![Item::Dot { at: [frame as f64, 0.0, 0.0], size: 0.5, colour: series(0, 1) }];
    let bytes =
        Animation { scene: Scene::default(), frames: vec![(String::new(), 7); 9], items: &items, followed: Vec::new() }
            .gif("test");
    let mut decoder = gif::DecodeOptions::new().read_info(&bytes[..]).unwrap();
    let (palette, ink) = (decoder.global_palette().unwrap().to_vec(), series(0, 1));
    let mut places = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let dot =
            frame.buffer.iter().position(|&index| palette[3 * usize::from(index)..][..3] == [ink.0, ink.1, ink.2]);
        places.push(usize::from(frame.left) + dot.unwrap() % usize::from(frame.width));
    }
    assert!(places.len() == 9 && places.windows(2).all(|pair| pair[1] > pair[0] + 50), "{places:?}");
}
