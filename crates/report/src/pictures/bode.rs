//! `bode.png`: the gain and the phase of a frequency response.

use dalembert_pictures::{Chart, Panel, Picture, Series};

/// Each curve has a name, and `[re, im]` at each of the frequencies.
pub fn bode_picture<'a>(
    model: &str,
    frequencies_hz: &[f64],
    curves: impl Iterator<Item = (String, &'a [[f64; 2]])>,
) -> Picture {
    let mut panels = ["gain", "phase (degrees)"].map(|label| Panel { y_label: label.into(), ..Panel::default() });
    for (name, values) in curves {
        let gains = Vec::from_iter(values.iter().map(|[re, im]| re.hypot(*im)));
        for (panel, heights) in panels.iter_mut().zip([&gains, &phases(values, &gains)]) {
            panel.series.push(Series::line(&name, frequencies_hz.iter().zip(heights).map(|(&f, &y)| [f, y]).collect()));
        }
    }
    let (title, x_label) = (format!("{model}: frequency response"), "frequency (Hz)".into());
    Chart { title, x_label, panels: panels.into(), ..Chart::default() }.draw_logarithmic(&[0])
}

/// With no jumps of a whole turn. A jump of half a turn goes as the least damping would have it: down at a peak of the
/// gain, and up at a dip.
fn phases(values: &[[f64; 2]], gains: &[f64]) -> Vec<f64> {
    let mut last = -90.0;
    let phase = |(index, &[re, im]): (usize, &[f64; 2])| {
        if gains[index] == 0.0 {
            return f64::NAN;
        }
        let is_dip = index >= 2 && gains[index - 1] < gains[index - 2];
        let lowest = last - 180.0 + if is_dip { 1e-3 } else { -1e-3 };
        // Rounding would show as a slope in a phase that is constant.
        let angle = (1e6 * im.atan2(re).to_degrees()).round() / 1e6;
        last = angle + 360.0 * ((lowest - angle) / 360.0).ceil();
        last
    };
    values.iter().enumerate().map(phase).collect()
}
