//! The units that a file may be in.

use std::f64::consts::PI;

use crate::text::suggest;

const POUND: f64 = 4.448_221_615_260_5;

/// Each quantity, and each of its units: its names, and its size in SI.
type Units = &'static [(&'static [&'static str], f64)];
pub(super) const QUANTITIES: [(&str, Units); 4] = [
    (
        "LENGTH",
        &[
            (&["mm", "millimeter", "millimetre"], 1e-3),
            (&["cm", "centimeter", "centimetre"], 1e-2),
            (&["m", "meter", "metre"], 1.0),
            (&["km", "kilometer", "kilometre"], 1e3),
            (&["in", "inch", "inches"], 0.0254),
            (&["ft", "foot", "feet"], 0.3048),
            (&["mile"], 1609.344),
        ],
    ),
    ("ANGLE", &[(&["deg", "degree"], PI / 180.0), (&["rad", "radian"], 1.0)]),
    (
        "FORCE",
        &[
            (&["n", "newton"], 1.0),
            (&["kn", "knewton", "kilonewton"], 1e3),
            (&["kg_force", "kgf", "kilogram_force"], 9.80665),
            (&["lbf", "pound_force"], POUND),
            (&["kpound_force"], 1e3 * POUND),
            (&["ounce_force"], POUND / 16.0),
            (&["dyne"], 1e-5),
        ],
    ),
    (
        "TIME",
        &[
            (&["s", "sec", "second"], 1.0),
            (&["ms", "millisecond"], 1e-3),
            (&["minute", "min"], 60.0),
            (&["hour"], 3600.0),
        ],
    ),
];

/// The size of a unit, in any letter case and in the plural; or else what to write instead.
pub(super) fn size(written: &str, units: Units) -> Result<f64, String> {
    let name = written.to_lowercase().replace([' ', '-'], "_");
    let spellings = [name.as_str(), name.strip_suffix('s').unwrap_or(&name), &name.replace("s_", "_")];
    let found = spellings.iter().find_map(|name| units.iter().find(|(names, _)| names.contains(name)));
    let all = units.iter().flat_map(|(names, _)| names.iter().copied());
    found.map(|&(_, size)| size).ok_or_else(|| suggest(&name, "use", all))
}
