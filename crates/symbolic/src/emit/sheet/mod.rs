//! Which equations are printed, in which order, and with what words.

/// A sentence from strings, and from the indices of symbols.
macro_rules! words {
    ($($word:expr),* $(,)?) => { vec![$($crate::emit::sheet::Word::from($word)),*] };
}

mod balances;
mod conserved;
mod contact_laws;
mod entry;
mod families;
mod forms;
mod gauss;
mod held;
mod impact_maps;
mod lagrange;
mod lexicon;
mod meanings;
mod motion;
mod names;
mod notation;
mod reading;
mod rows;
mod symbols;
mod values;

use dalembert_expr::Expr;
use dalembert_model::Model;
use dalembert_system::{Description, Diagnostic, Slot};

pub(super) use self::entry::{Claim, Entry, Word};
pub(super) use self::forms::check_size;
use self::lagrange::Lagrange;
use self::lexicon::Lexicon;
use self::meanings::Meanings;
pub(super) use self::names::{Name, Symbol, Symbols};
use self::notation::Notation;
pub(super) use self::notation::row_identifiers;
use self::reading::Reading;
use super::algebra::Stage;
use super::request::{Form, Language, Request};
use crate::equations::Equations;
use crate::start::Start;
use crate::variables::acceleration;

/// A sum of products, each of whose factors is made short on its own.
pub(super) type Products = Vec<[Expr; 2]>;

/// The equations as expressions of the graph, which must have been entered.
pub(super) struct Sheet<'a> {
    pub(super) description: &'a Description,
    pub(super) entries: Vec<Entry<Products>>,
    pub(super) symbols: Symbols,
    pub(super) meanings: Meanings,
    /// What a number times an expression should be called, if it needs a name.
    pub(super) hints: Vec<(f64, Expr, Name)>,

    model: &'a Model,
    equations: &'a Equations,
    /// Or why the model has none.
    start: Result<&'a Start, &'a [Diagnostic]>,
    form: Option<Form>,
    is_typeset: bool,
    lexicon: Lexicon,
    notation: Notation,
    reading: Reading<'a>,
    lagrange: Lagrange<'a>,
}

impl<'a> Sheet<'a> {
    /// Fails if the model does not have the form that is asked for.
    pub(super) fn new(
        derived: (&'a Model, &'a Description, &'a Equations),
        start: Result<&'a Start, &'a [Diagnostic]>,
        request: Request,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut sheet = Self::blank(derived, start, request);
        forms::write(&mut sheet)?;
        Ok(sheet)
    }

    /// A line of plain text for each of these names and values, and no other.
    pub(super) fn of_values(derived: (&'a Model, &'a Description, &'a Equations), lines: &[(&str, Expr)]) -> Self {
        let mut sheet = Self::blank(derived, Err(&[]), Request { language: Language::Text, form: None });
        symbols::declare_variables(&mut sheet);
        symbols::hint_at_definitions(&mut sheet);
        symbols::orientations(&mut sheet);
        // The accelerations and the rates of quaternions have their symbols already.
        let defined = std::mem::take(&mut sheet.entries).into_iter().filter_map(|entry| match entry {
            Entry::Line(symbol, ..) => Some(symbol),
            _ => None,
        });
        let rates = (0..derived.1.layout.rates).map(|rate| sheet.symbol(acceleration(rate)));
        let known = Vec::from_iter(rates.chain(defined));
        for &(name, value) in lines {
            let own = known.iter().copied().find(|&symbol| sheet.symbols.all[symbol].text == name);
            let symbol = own.unwrap_or_else(|| sheet.symbols.add(&Name::of(name)));
            sheet.line(symbol, Claim::Defines, alone(value));
        }
        values::remembered(&mut sheet);
        values::tables(&mut sheet);
        sheet.entries.truncate(lines.len());
        sheet
    }

    fn blank(
        (model, description, equations): (&'a Model, &'a Description, &'a Equations),
        start: Result<&'a Start, &'a [Diagnostic]>,
        request: Request,
    ) -> Self {
        let tables = || model.tables.entries().iter().map(|entry| entry.name.as_str());
        let names = (description.parameters.iter().map(|entry| entry.name.as_str()))
            .chain(description.coordinates.iter().map(|entry| entry.name.as_str()))
            .chain(description.states.iter().map(|entry| entry.name.as_str()))
            .chain(equations.definitions.iter().map(|entry| entry.0.as_str()))
            .chain(tables());
        let lexicon = Lexicon::new(names.clone());
        // The complete text gives the start as it is written, from which the memory does follow.
        let carried = start.ok().filter(|_| !request.is_complete()).map(|start| &start.carried);
        Self {
            description,
            entries: Vec::new(),
            symbols: Symbols::new(names, tables()),
            meanings: Meanings::default(),
            hints: Vec::new(),
            model,
            equations,
            start,
            form: request.form,
            is_typeset: request.language != Language::Text,
            notation: Notation::new(description, &lexicon),
            lexicon,
            reading: Reading::new(equations, carried),
            lagrange: Lagrange::new(model, equations, description.layout),
        }
    }

    /// Whether these are the lines of plain text with no form, which programs rely on, and which therefore stay.
    pub(super) fn is_complete(&self) -> bool {
        self.form.is_none() && !self.is_typeset
    }

    fn heading(&mut self, title: &'static str) {
        self.entries.push(Entry::Heading(title));
    }

    fn note(&mut self, words: Vec<Word>) {
        self.entries.push(Entry::Note(words));
    }

    /// Says what the next lines are about. In plain text, their names do.
    fn label(&mut self, name: &Name) {
        self.entries.extend(self.is_typeset.then(|| Entry::Label(name.latex())));
    }

    /// Gives a symbol to an input, or to anything else that is to be written as one.
    fn declare(&mut self, expr: Expr, name: &Name, stage: Stage) -> usize {
        let symbol = self.symbols.add(name);
        self.meanings.symbols.insert(expr, (symbol, stage));
        symbol
    }

    fn symbol(&self, expr: Expr) -> usize {
        self.meanings.symbols[&expr].0
    }

    fn readable(&mut self, products: Products) -> Products {
        let products = products.into_iter().map(|pair| pair.map(|factor| self.reading.readable(factor)));
        products.filter(|pair| !pair.contains(&Expr::ZERO)).collect()
    }

    fn add(&mut self, entry: Entry<Products>) {
        let entry = entry.map(|products| self.readable(products));
        self.entries.push(entry);
    }

    fn line(&mut self, symbol: usize, claim: Claim, products: Products) {
        self.add(Entry::Line(symbol, claim, products));
    }

    /// Adds `name = value`, and gives an expression that is written as the name.
    fn define(&mut self, name: &Name, value: Expr) -> Expr {
        self.define_as(name, Stage::Position, value)
    }

    /// The same, for a name that is to stand among the symbols of another stage.
    fn define_as(&mut self, name: &Name, stage: Stage, value: Expr) -> Expr {
        let stand_in = Expr::fresh();
        let symbol = self.declare(stand_in, name, stage);
        self.line(symbol, Claim::Defines, alone(value));
        stand_in
    }

    /// About twice the symbols that each would take to write; 0 for one that is shown to be zero.
    fn lengths(&mut self, values: &[Expr]) -> Vec<usize> {
        let roots = Vec::from_iter(values.iter().map(|&value| self.reading.readable(value)));
        self.meanings.lengths(&roots)
    }

    /// Their values at the start.
    fn at_start(&mut self, values: &[Expr]) -> Result<Vec<f64>, Vec<Diagnostic>> {
        let roots = Vec::from_iter(values.iter().map(|&value| self.reading.as_begun(value)));
        Ok(self.start.map_err(<[Diagnostic]>::to_vec)?.values(&roots, &self.description.tables))
    }

    /// Every factor of every line so far.
    pub(super) fn roots(&self) -> Vec<Expr> {
        self.entries.iter().flat_map(Entry::values).flatten().flatten().copied().collect()
    }

    /// The rows of constraints, which come first.
    fn constraint_rows(&self) -> usize {
        self.description.constraints.last().map_or(0, |last| last.rows.end)
    }

    fn constant(&self, slot: Slot) -> Expr {
        self.equations.constants[slot]
    }
}

fn alone(value: Expr) -> Products {
    vec![[value, Expr::ONE]]
}

/// The symbols, with commas between.
fn listed(symbols: impl IntoIterator<Item = usize>) -> Vec<Word> {
    symbols.into_iter().flat_map(|symbol| words![", ", symbol]).skip(1).collect()
}
