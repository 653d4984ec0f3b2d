//! Bushings and tables: the entries that bring data files with them.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Reader, fields::Fields, files::Files, points::unanswered};
use crate::{
    Beyond, Bushing, BushingAxis, BushingProperties, Coupling, Csv, Dimension, Expr, Interpolation, Op, Settings, Span,
    Table,
    dependence::Allowed,
    expand::Budget,
    grammar::{self, ANY},
    limits::{self, Limit},
    parse_bushing,
    text::Source,
    units::Unit,
    yaml::{Pair, Yaml},
};

/// Where a model's files come from.
pub(super) struct DataFiles<'a> {
    pub(super) files: &'a dyn Files,
    pub(super) shared: Shared,
}

/// What a model and its parts have read so far. A file that failed has `None`.
#[derive(Default)]
pub(super) struct Shared {
    pub(super) budget: Budget,
    pub(super) parts: HashMap<PathBuf, Option<Source>>,
    bushings: HashMap<PathBuf, Option<Arc<BushingProperties>>>,
    tables: HashMap<PathBuf, Option<Csv>>,
    table_rows: usize,
    paths: HashSet<PathBuf>,
}

impl<'a> DataFiles<'a> {
    pub(super) fn new(files: &'a dyn Files) -> Self {
        Self { files, shared: Shared::default() }
    }
}

impl Reader<'_> {
    pub(super) fn file(&mut self, fields: Fields) -> Option<(PathBuf, Span)> {
        self.path(fields.get("file")?)
    }

    pub(super) fn path(&mut self, node: &Yaml) -> Option<(PathBuf, Span)> {
        Some((self.data.files.locate(self.word(node, "a file's name")?), node.span))
    }

    /// A file that is read again, for another part, counts as expanded text.
    pub(super) fn bytes(&mut self, path: &Path, span: Span, limit: Limit) -> Option<Arc<Vec<u8>>> {
        let is_new = self.data.shared.paths.insert(path.to_owned());
        self.model.data_files.extend(is_new.then(|| path.to_owned()));
        let read = self.data.files.read(path, limit).and_then(|bytes| {
            if !is_new {
                self.data.shared.budget.spend(0, bytes.len())?;
            }
            Ok(bytes)
        });
        read.map_err(|error| self.report.add(span, error)).ok()
    }

    pub(super) fn bushing(&mut self, pair: &Pair) -> Bushing {
        use Coupling::{Cylindrical, Rectangular, Spherical};
        let fields = self.fields(&pair.value, pair.span, grammar::BUSHING);
        let coupling = self.choice(fields.get("coupling"), grammar::COUPLINGS).unwrap_or(0);
        let frames = self.two_frames(fields, "frames");
        let mut axes = [0, 1, 2, 3, 4, 5].map(|index| self.bushing_axis(fields, index));
        let properties = match fields.form() {
            "file" => self.properties(fields).unwrap_or_default(),
            _ => self.linear(&pair.value, &mut axes),
        };
        let coupling =
            [Rectangular, Cylindrical, Spherical, Rectangular, Rectangular, Cylindrical, Spherical][coupling];
        Bushing { frames, properties, coupling, axes }
    }

    /// Curves of unit slope and unit damping, with the user's numbers in the scales, where they stay symbolic.
    fn linear(&mut self, bushing: &Yaml, axes: &mut [BushingAxis; 6]) -> Arc<BushingProperties> {
        let mut six = |key, dimensions: [Dimension; 2]| {
            let nodes = bushing.get(key).map_or(&[][..], |node| self.list(node, 6, 6));
            [0, 1, 2, 3, 4, 5].map(|index| match nodes.get(index) {
                Some(node) => self.expr(node, key, Allowed::CONSTANT.of(dimensions[index / 3])),
                None => Expr::number(0.0),
            })
        };
        let stiffness = six("stiffness", [Dimension::STIFFNESS, Dimension::ENERGY]);
        let damping = six("damping", [Dimension::DAMPING, Dimension::TORSIONAL_DAMPING]);
        for ((axis, stiffness), damping) in axes.iter_mut().zip(stiffness).zip(damping) {
            axis.stiffness_scale = stiffness * &axis.stiffness_scale;
            axis.damping_scale = damping * &axis.damping_scale;
        }
        let curves = std::array::repeat(vec![[-1.0, -1.0], [1.0, 1.0]]);
        Arc::new(BushingProperties { path: PathBuf::new(), damping: [1.0; 6], curves })
    }

    fn properties(&mut self, fields: Fields) -> Option<Arc<BushingProperties>> {
        let (path, span) = self.file(fields)?;
        if let Some(known) = self.data.shared.bushings.get(&path) {
            return known.clone();
        }
        let (properties, diagnostics) =
            match self.bytes(&path, span, limits::FILE_BYTES).map(|bytes| parse_bushing(&bytes, &path)) {
                Some(Ok((properties, warnings))) => (Some(Arc::new(properties)), warnings),
                Some(Err(errors)) => (None, errors),
                None => (None, Vec::new()),
            };
        diagnostics.into_iter().for_each(|diagnostic| self.report.add(span, diagnostic));
        self.data.shared.bushings.insert(path, properties.clone());
        properties
    }

    fn bushing_axis(&mut self, bushing: Fields, index: usize) -> BushingAxis {
        let node = bushing.get(["x", "y", "z", "rx", "ry", "rz"][index]).unwrap_or(&Yaml::EMPTY);
        let fields = self.fields(node, node.span, grammar::BUSHING_AXIS);
        let mut offset =
            |key, dimensions: [Dimension; 2]| self.expr_or(fields, key, 0.0, Allowed::SIGNAL.of(dimensions[index / 3]));
        BushingAxis {
            displacement_offset: offset("displacement_offset", [Dimension::LENGTH, Dimension::NONE]),
            velocity_offset: offset("velocity_offset", [Dimension::SPEED, Dimension::RATE]),
            force_offset: offset("force_offset", [Dimension::FORCE, Dimension::ENERGY]),
            displacement_scale: self.quantity(fields, "displacement_scale", 1.0, Dimension::NONE),
            velocity_scale: self.quantity(fields, "velocity_scale", 1.0, Dimension::NONE),
            stiffness_scale: self.quantity(fields, "stiffness_scale", 1.0, Dimension::NONE),
            damping_scale: self.quantity(fields, "damping_scale", 1.0, Dimension::NONE),
        }
    }

    /// Points that are written in the model are worked out later, by [`Self::tabulate`].
    pub(super) fn table(&mut self, pair: &Pair) -> Table {
        let fields = self.fields(&pair.value, pair.span, grammar::TABLE);
        let interpolation = self.choice(fields.get("interpolation"), grammar::INTERPOLATIONS).unwrap_or(0);
        let beyond = self.choice(fields.get("beyond"), grammar::BEYONDS).unwrap_or(0);
        let keys = ["x_unit", "y_unit"];
        let units = keys.map(|key| self.unit(fields.get(key)));
        let (points, formulas) = match fields.form() {
            "file" => (self.measured(fields, units).unwrap_or_default(), Vec::new()),
            _ => {
                let nodes = fields.get("points").map_or(&[][..], |node| self.list(node, 2, ANY));
                (Vec::new(), nodes.iter().filter_map(|node| self.point(node, units)).collect())
            }
        };
        let is_telling = |index: usize| fields.get(keys[index]).and_then(Yaml::text) != Some("deg");
        Table {
            points,
            formulas,
            is_free: false,
            interpolation: [Interpolation::Akima, Interpolation::Linear, Interpolation::Spline][interpolation],
            beyond: [Beyond::Linear, Beyond::Hold, Beyond::Periodic][beyond],
            dimensions: [0, 1].map(|index| units[index].filter(|_| is_telling(index)).map(|unit| unit.dimension)),
        }
    }

    fn point(&mut self, node: &Yaml, units: [Option<Unit>; 2]) -> Option<[Expr; 2]> {
        let [x, y] = self.list(node, 2, 2) else { return None };
        Some([(x, units[0]), (y, units[1])].map(|(node, unit)| {
            let Some(unit) = unit else { return self.expr(node, "points", Allowed::PARAMETERS) };
            if node.text().is_some_and(|text| text.ends_with(" deg") || text.ends_with('°')) {
                self.report.error(node.span, "this has a unit, and so has its column", "write the bare number");
            }
            let count = self.expr(node, "points", Allowed::PARAMETERS.of(Dimension::NONE));
            match count.as_number() {
                Some(count) => Expr::leaf(Op::Number(unit.times(count)), node.span),
                None => count * &Expr::number(unit.times(1.0)),
            }
        }))
    }

    /// Reads the files of the tables, and says whether their rows are within the limit. Many may name one file.
    pub(super) fn open_tables(&mut self, tables: &[&Pair]) -> bool {
        for table in tables {
            let Some((name, span)) = table.value.get("file").and_then(|node| Some((node.text()?, node.span))) else {
                continue;
            };
            let path = self.data.files.locate(name);
            if !self.data.shared.tables.contains_key(&path) {
                let columns = ["x", "y"].map(|key| table.value.get(key).and_then(Yaml::text).unwrap_or(key));
                let bytes = self.bytes(&path, span, limits::CSV_BYTES);
                let parsed = bytes.map(|bytes| Csv::parse(&bytes, &path.display().to_string(), &columns));
                let csv = parsed.and_then(|csv| csv.map_err(|error| self.report.add(span, error)).ok());
                self.data.shared.tables.insert(path.clone(), csv);
            }
            self.data.shared.table_rows += self.data.shared.tables[&path].as_ref().map_or(0, Csv::row_count);
            if let Err(refusal) = limits::TABLE_ROWS.check(self.data.shared.table_rows) {
                self.refuse(span, refusal);
                return false;
            }
        }
        true
    }

    fn measured(&mut self, fields: Fields, units: [Option<Unit>; 2]) -> Option<Vec<[f64; 2]>> {
        let [x, y] = ["x", "y"]
            .map(|key| fields.get(key).and_then(|node| Some((self.word(node, "a column's name")?, node.span))));
        let ((path, span), columns) = (self.file(fields)?, [x?, y?]);
        let csv = self.data.shared.tables[&path].as_ref()?;
        let [x, y] = columns.map(|(name, span)| {
            csv.find(name).map_err(|error| self.report.add(span, error.at(&self.report.source.place(span)))).ok()
        });
        let (points, warnings) = csv.points(x?, y?).map_err(|error| self.report.add(span, error)).ok()?;
        let of_file = unanswered(csv, &[fields.get("x_unit"), fields.get("y_unit")]);
        of_file.chain(warnings).for_each(|warning| self.report.add(span, warning));
        let [x, y] = units.map(|unit| unit.unwrap_or(Unit::ONE));
        Some(points.into_iter().map(|point| [x.times(point[0]), y.times(point[1])]).collect())
    }

    /// Works out the points that are written in the model. Only those that use parameters keep their formulas.
    pub(super) fn tabulate(&mut self) {
        match Settings::default().tables(&self.model) {
            Ok(tables) => {
                tables.into_iter().for_each(|(id, points)| self.model.tables.0[id.index()].item.points = points)
            }
            Err((span, error)) => self.report.add(span, error),
        }
        for table in &mut self.model.tables.0 {
            if table.formulas.iter().flatten().all(|expr| expr.as_number().is_some()) {
                table.item.formulas = Vec::new();
            }
        }
    }
}
