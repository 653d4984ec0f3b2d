//! What the equations call: the functions of `math.h` in the chosen precision, a quicker sine, and the tables.

use std::collections::BTreeSet;
use std::f64::consts::{FRAC_2_PI, FRAC_PI_4};

use dalembert_expr::{Function, Program, Step};
use dalembert_model::Model;
use dalembert_system::Table;
use dalembert_system::sine::{COSINE, RIGHT_ANGLE, SINE};

use super::spelling::{Spelling, comment};
use crate::emit::code::names::Scope;

/// Up to here the quadrant fits the smallest `int`.
const LARGEST_QUICK_ANGLE: f64 = 5e4;

pub(super) struct Support<'a> {
    spelling: &'a Spelling,
    /// Each with the name of its function, and what it is.
    tables: Vec<(&'a Table, String, String)>,
}

impl<'a> Support<'a> {
    /// Claims the names that no variable may hide.
    pub(super) fn new(model: &Model, tables: &'a [Table], spelling: &'a Spelling, scope: &mut Scope) -> Self {
        for name in Function::ALL.map(Function::name).into_iter().chain(["pow", "atan2", "sin_cos"]) {
            scope.claim(&spelling.item(name));
        }
        let named = |(id, table): (usize, &'a Table)| {
            let (name, what) = match model.tables.entries().get(id) {
                Some(entry) => (format!("table_{}", entry.name), format!("The table `{}`", entry.name)),
                None => (format!("curve_{id}"), "A curve of a bushing".into()),
            };
            (table, scope.claim(&spelling.item(&name)), what)
        };
        Self { spelling, tables: tables.iter().enumerate().map(named).collect() }
    }

    pub(super) fn table_name(&self, id: usize) -> &str {
        &self.tables[id].1
    }

    /// Only those that the programs use.
    pub(super) fn definitions(&self, programs: &[Program]) -> Vec<String> {
        let (mut functions, mut tables, mut has_sines) = (BTreeSet::new(), BTreeSet::new(), false);
        for &step in programs.iter().flat_map(Program::steps) {
            match step {
                Step::Call(function, _) => functions.extend([function.name()]),
                Step::Pow(..) => functions.extend(["pow"]),
                Step::Atan2(..) => functions.extend(["atan2"]),
                Step::Table { id, .. } => tables.extend([id as usize]),
                Step::Sine(_) => has_sines = true,
                _ => {}
            }
        }
        functions.extend(tables.iter().find_map(|&id| self.tables[id].0.period()).map(|_| "floor"));
        let mut items = Vec::from_iter((!functions.is_empty()).then(|| self.elementary(&functions)));
        items.extend(has_sines.then(|| self.sin_cos()));
        items.extend((!tables.is_empty()).then(|| self.piecewise()));
        items.extend(tables.into_iter().map(|id| self.table(id)));
        items
    }

    fn elementary(&self, functions: &BTreeSet<&str>) -> String {
        let [single, double] = [("float", "f"), ("double", "")].map(|(real, suffix)| {
            String::from_iter(functions.iter().map(|&name| {
                let (arguments, operands, remark) = match name {
                    "pow" => (format!("{real} x, {real} y"), "x, y", ""),
                    "atan2" => (format!("{real} y, {real} x"), "y == 0 ? 0 : y, x == 0 ? 0 : x", " // -0 counts as +0"),
                    _ => (format!("{real} x"), "x", ""),
                };
                let own = self.spelling.item(name);
                format!("static inline {real} {own}({arguments}) {{ return {name}{suffix}({operands}); }}{remark}\n")
            }))
        });
        format!("#ifdef {}\n{single}#else\n{double}#endif", self.spelling.constant("SINGLE_PRECISION"))
    }

    /// The steps of [`dalembert_system::sine`], without its tricks on bits.
    fn sin_cos(&self) -> String {
        let (name, single) = (self.spelling.item("sin_cos"), self.spelling.constant("SINGLE_PRECISION"));
        let [sine, cosine] = [SINE, COSINE].map(|[c0, c1, c2, c3, c4, c5]| {
            let next = "\n        + z2 * ";
            format!("{c0:?} + {c1:?} * z{next}({c2:?} + {c3:?} * z){next}z2 * ({c4:?} + {c5:?} * z)")
                .replace("+ -", "- ")
        });
        let [high, middle, low] = RIGHT_ANGLE;
        format!(
            "\
#ifdef {single}
static inline void {name}(float angle, float *sine, float *cosine) {{
    *sine = sinf(angle);
    *cosine = cosf(angle);
}}
#else
// For |r| <= pi/4, by minimax polynomials.
static inline void {name}_near_zero(double r, double *sine, double *cosine) {{
    const double z = r * r, z2 = z * z;
    *sine = r + r * z * ({sine});
    *cosine = 1 - 0.5 * z + z2 * ({cosine});
}}

// A sine and a cosine, within 3 units in the last place. In short equations, the library's would take most of the time.
static inline void {name}(double angle, double *sine, double *cosine) {{
    if (fabs(angle) <= {FRAC_PI_4:?}) {{
        {name}_near_zero(angle, sine, cosine);
    }} else if (fabs(angle) <= {LARGEST_QUICK_ANGLE:?}) {{
        // angle = quadrant * pi/2 + r, with pi/2 in three parts
        static const double quarter_turns[] = {{0, 1, 0, -1, 0}};
        const double quadrant = rint(angle * {FRAC_2_PI:?});
        const double r = angle - quadrant * {high:?} - quadrant * {middle:?}
            - quadrant * {low:?};
        const double *turn = quarter_turns + ((unsigned)(int)quadrant & 3);
        double sin_r, cos_r;
        {name}_near_zero(r, &sin_r, &cos_r);
        *sine = sin_r * turn[1] + cos_r * turn[0];
        *cosine = cos_r * turn[1] - sin_r * turn[0];
    }} else {{
        *sine = sin(angle);
        *cosine = cos(angle);
    }}
}}
#endif"
        )
    }

    /// See [`Table::evaluate`].
    fn piecewise(&self) -> String {
        let [name, real] = ["piecewise", "real"].map(|name| self.spelling.item(name));
        format!(
            "\
// The derivative of this order, at x, of the cubic that holds at `at`, when all are moved along by `shift`.
// A piece is where it begins, its origin, and its coefficients in rising powers. The first has no beginning.
static {real} {name}(const {real} (*pieces)[6], long count, {real} shift,
        int order, {real} x, {real} at) {{
    while (count > 1) {{
        const long half = count / 2;
        if (pieces[half][0] + shift <= at) pieces += half;
        count -= half;
    }}
    const {real} d = x - shift - pieces[0][1], *c = pieces[0] + 2;
    switch (order) {{
    case 0: return c[0] + d * (c[1] + d * (c[2] + d * c[3]));
    case 1: return c[1] + d * (2 * c[2] + d * 3 * c[3]);
    case 2: return 2 * c[2] + d * 6 * c[3];
    case 3: return 6 * c[3];
    default: return 0;
    }}
}}"
        )
    }

    fn table(&self, id: usize) -> String {
        let ((table, name, what), number) = (&self.tables[id], |value| self.spelling.number("real", value));
        let [piecewise, real, floor] = ["piecewise", "real", "floor"].map(|name| self.spelling.item(name));
        let pieces = String::from_iter([0.0].iter().chain(table.knots()).enumerate().map(|(piece, &beginning)| {
            let (origin, [c0, c1, c2, c3]) = table.polynomial(piece);
            format!("        {{{}}},\n", [beginning, origin, c0, c1, c2, c3].map(number).join(", "))
        }));
        let (count, remark) = (table.knots().len() + 1, comment(&format!("{what}, with what lies beyond its ends.")));
        let (cycle, shift) = table.period().map_or((String::new(), "0"), |(start, length)| {
            let cycle = format!(
                "    const real start = {}, period = {};
    real cycle = {floor}((at - start) / period);
    if (at < start + cycle * period) cycle -= 1;
    else if (at >= start + (cycle + 1) * period) cycle += 1;\n",
                number(start),
                number(length)
            );
            (cycle, "cycle * period")
        });
        format!(
            "\
{remark}
static {real} {name}(int order, {real} x, {real} at) {{
    typedef {real} real;
    static const real pieces[][6] = {{
{pieces}    }};
{cycle}    return {piecewise}(pieces, {count}, {shift}, order, x, at);
}}"
        )
    }
}
