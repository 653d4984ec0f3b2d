//! Bushings and tables: the entries that bring data files with them.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Reader, fields::Fields, files::Files};
use crate::{
    Beyond, Bushing, BushingAxis, BushingProperties, Coupling, Csv, Expr, Interpolation, Settings, Span, Table,
    dependence::Allowed,
    grammar::{self, ANY},
    limits::{self, Limit},
    parse_bushing,
    yaml::{Pair, Value, Yaml},
};

/// The files read so far; `None` for one that failed.
pub(super) struct DataFiles<'a> {
    files: &'a dyn Files,
    bushings: HashMap<PathBuf, Option<Arc<BushingProperties>>>,
    tables: HashMap<PathBuf, Option<Csv>>,
}

impl<'a> DataFiles<'a> {
    pub(super) fn new(files: &'a dyn Files) -> Self {
        Self { files, bushings: HashMap::new(), tables: HashMap::new() }
    }
}

impl Reader<'_> {
    pub(super) fn file(&mut self, fields: Fields) -> Option<(PathBuf, Span)> {
        let node = fields.get("file")?;
        Some((self.data.files.locate(self.word(node, "a file's name")?), node.span))
    }

    pub(super) fn bytes(&mut self, path: &Path, span: Span, limit: Limit) -> Option<Vec<u8>> {
        self.model.data_files.push(path.to_owned());
        self.data.files.read(path, limit).map_err(|error| self.report.add(span, error)).ok()
    }

    pub(super) fn bushing(&mut self, pair: &Pair) -> Bushing {
        use Coupling::{Cylindrical, Rectangular, Spherical};
        let fields = self.fields(&pair.value, pair.span, grammar::BUSHING);
        let coupling = self.choice(fields.get("coupling"), grammar::COUPLINGS).unwrap_or(0);
        Bushing {
            frames: self.two_frames(fields, "frames"),
            properties: self.properties(fields).unwrap_or_default(),
            coupling: [Rectangular, Cylindrical, Spherical, Rectangular, Rectangular, Cylindrical, Spherical][coupling],
            axes: ["x", "y", "z", "rx", "ry", "rz"].map(|key| self.bushing_axis(fields.get(key))),
        }
    }

    fn properties(&mut self, fields: Fields) -> Option<Arc<BushingProperties>> {
        let (path, span) = self.file(fields)?;
        if let Some(known) = self.data.bushings.get(&path) {
            return known.clone();
        }
        let (properties, diagnostics) =
            match self.bytes(&path, span, limits::FILE_BYTES).map(|bytes| parse_bushing(&bytes, &path)) {
                Some(Ok((properties, warnings))) => (Some(Arc::new(properties)), warnings),
                Some(Err(errors)) => (None, errors),
                None => (None, Vec::new()),
            };
        diagnostics.into_iter().for_each(|diagnostic| self.report.add(span, diagnostic));
        self.data.bushings.insert(path, properties.clone());
        properties
    }

    fn bushing_axis(&mut self, node: Option<&Yaml>) -> BushingAxis {
        let node = node.unwrap_or(&Yaml { span: Span::NONE, value: Value::Empty });
        let fields = self.fields(node, node.span, grammar::BUSHING_AXIS);
        BushingAxis {
            displacement_offset: self.expr_or(fields, "displacement_offset", 0.0, Allowed::SIGNAL),
            velocity_offset: self.expr_or(fields, "velocity_offset", 0.0, Allowed::SIGNAL),
            force_offset: self.expr_or(fields, "force_offset", 0.0, Allowed::SIGNAL),
            displacement_scale: self.constant(fields, "displacement_scale", 1.0),
            velocity_scale: self.constant(fields, "velocity_scale", 1.0),
            stiffness_scale: self.constant(fields, "stiffness_scale", 1.0),
            damping_scale: self.constant(fields, "damping_scale", 1.0),
        }
    }

    /// Points that are written in the model are worked out later, by [`Self::tabulate`].
    pub(super) fn table(&mut self, pair: &Pair) -> Table {
        let fields = self.fields(&pair.value, pair.span, grammar::TABLE);
        let interpolation = self.choice(fields.get("interpolation"), grammar::INTERPOLATIONS).unwrap_or(0);
        let beyond = self.choice(fields.get("beyond"), grammar::BEYONDS).unwrap_or(0);
        let (points, formulas) = match fields.form() {
            "file" => (self.measured(fields).unwrap_or_default(), Vec::new()),
            _ => {
                let nodes = fields.get("points").map_or(&[][..], |node| self.list(node, 2, ANY));
                (Vec::new(), nodes.iter().filter_map(|node| self.point(node)).collect())
            }
        };
        Table {
            points,
            formulas,
            interpolation: [Interpolation::Akima, Interpolation::Linear][interpolation],
            beyond: [Beyond::Linear, Beyond::Hold, Beyond::Periodic][beyond],
        }
    }

    fn point(&mut self, node: &Yaml) -> Option<[Expr; 2]> {
        let [x, y] = self.list(node, 2, 2) else { return None };
        Some([x, y].map(|node| self.expr(node, "points", Allowed::PARAMETERS)))
    }

    /// Reads the files of the tables, and says whether their rows are within the limit. Many may name one file.
    pub(super) fn open_tables(&mut self, tables: &[&Pair]) -> bool {
        let mut rows = 0;
        for table in tables {
            let Some((name, span)) = table.value.get("file").and_then(|node| Some((node.text()?, node.span))) else {
                continue;
            };
            let path = self.data.files.locate(name);
            if !self.data.tables.contains_key(&path) {
                let columns = ["x", "y"].map(|key| table.value.get(key).and_then(Yaml::text).unwrap_or(key));
                let bytes = self.bytes(&path, span, limits::CSV_BYTES);
                let parsed = bytes.map(|bytes| Csv::parse(&bytes, &path.display().to_string(), &columns));
                let csv = parsed.and_then(|csv| csv.map_err(|error| self.report.add(span, error)).ok());
                self.data.tables.insert(path.clone(), csv);
            }
            rows += self.data.tables[&path].as_ref().map_or(0, Csv::row_count);
            if let Err(refusal) = limits::TABLE_ROWS.check(rows) {
                self.report.add(span, refusal);
                return false;
            }
        }
        true
    }

    fn measured(&mut self, fields: Fields) -> Option<Vec<[f64; 2]>> {
        let [x, y] = ["x", "y"]
            .map(|key| fields.get(key).and_then(|node| Some((self.word(node, "a column's name")?, node.span))));
        let ((path, span), columns) = (self.file(fields)?, [x?, y?]);
        let csv = self.data.tables[&path].as_ref()?;
        let [x, y] = columns.map(|(name, span)| {
            csv.find(name).map_err(|error| self.report.add(span, error.at(&self.report.source.place(span)))).ok()
        });
        let (points, warnings) = csv.points(x?, y?).map_err(|error| self.report.add(span, error)).ok()?;
        csv.warnings().iter().cloned().chain(warnings).for_each(|warning| self.report.add(span, warning));
        Some(points)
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
