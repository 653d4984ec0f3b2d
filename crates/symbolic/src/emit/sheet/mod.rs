//! Which equations are printed, in which order, and with what words.

/// A sentence from strings, and from the indices of symbols.
macro_rules! words {
    ($($word:expr),* $(,)?) => { vec![$($crate::emit::sheet::Word::from($word)),*] };
}

mod contact_laws;
mod impacts;
mod motion;
mod names;
mod notation;
mod rows;
mod symbols;
mod values;

use dalembert_expr::{Expr, Kind, Map, Set, Substitution, expand};
use dalembert_model::Model;
use dalembert_system::{Description, Kernel, Slot};

pub(super) use self::names::{Name, Symbol, Symbols};
use self::notation::Notation;
use super::algebra::{Leaves, Stage};
use crate::equations::Equations;

#[derive(Clone)]
pub(super) enum Word {
    /// May hold anything that a user wrote.
    Text(String),
    /// What plain text has to say in words, where LaTeX writes "= 0".
    Claim(&'static str),
    Symbol(usize),
}

impl From<&str> for Word {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Word {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<usize> for Word {
    fn from(symbol: usize) -> Self {
        Self::Symbol(symbol)
    }
}

/// What a line says of its expression.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Claim {
    /// That the line's symbol stands for it.
    Defines,
    /// That it is the value of a symbol that earlier lines use as such.
    Value,
    /// That it is 0.
    Zero,
    /// That it equals this symbol.
    Equals(usize),
}

/// A part of the output, whose expressions are `T`s.
pub(super) enum Entry<T> {
    Heading(&'static str),
    Note(Vec<Word>),
    Line(usize, Claim, T),
}

/// A sum of products, each of whose factors is made short on its own.
pub(super) type Products = Vec<[Expr; 2]>;

#[derive(Default)]
pub(super) struct Meanings {
    symbols: Map<Expr, (usize, Stage)>,
    /// The model's definitions that are signals, which multiplying out would only hide.
    whole: Set<Expr>,
    tables: Map<(usize, usize), usize>,
    rotations: Vec<[Expr; 9]>,
}

impl Leaves for Meanings {
    fn symbol(&self, expr: Expr) -> Option<(usize, Stage)> {
        self.symbols.get(&expr).copied()
    }

    fn is_whole(&self, expr: Expr) -> bool {
        self.whole.contains(&expr)
    }

    fn table(&self, id: usize, order: usize) -> usize {
        self.tables[&(id, order)]
    }

    fn rotations(&self) -> &[[Expr; 9]] {
        &self.rotations
    }
}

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
    notation: Notation,
    /// The inputs that have been replaced so far, by kind.
    thawed: Map<Expr, Expr>,
    forgotten: Map<Expr, Expr>,
    /// Puts the name of each loop's length in its place.
    levers: Substitution,
}

impl<'a> Sheet<'a> {
    pub(super) fn new(model: &'a Model, description: &'a Description, equations: &'a Equations) -> Self {
        let names = (description.parameters.iter().map(|entry| &entry.name))
            .chain(description.coordinates.iter().map(|entry| &entry.name))
            .chain(description.states.iter().map(|entry| &entry.name))
            .chain(equations.definitions.iter().map(|entry| &entry.0))
            .chain(model.tables.entries().iter().map(|entry| &entry.name));
        let mut sheet = Self {
            description,
            entries: Vec::new(),
            symbols: Symbols::new(names.map(String::as_str)),
            meanings: Meanings::default(),
            hints: Vec::new(),
            model,
            equations,
            notation: Notation::new(description),
            thawed: Map::default(),
            forgotten: Map::default(),
            levers: Substitution::new([]),
        };
        symbols::declare_variables(&mut sheet);
        symbols::hint_at_definitions(&mut sheet);
        symbols::orientations(&mut sheet);
        rows::levers(&mut sheet);
        let energies = motion::energies(&mut sheet);
        let contact_forces = motion::motion(&mut sheet);
        motion::states(&mut sheet);
        rows::constraints(&mut sheet);
        let gradients = rows::contacts(&mut sheet, &contact_forces);
        impacts::impacts(&mut sheet, &gradients, energies);
        motion::events(&mut sheet);
        motion::outputs(&mut sheet);
        values::remembered(&mut sheet);
        values::values(&mut sheet);
        values::tables(&mut sheet);
        sheet
    }

    fn heading(&mut self, title: &'static str) {
        self.entries.push(Entry::Heading(title));
    }

    fn note(&mut self, words: Vec<Word>) {
        self.entries.push(Entry::Note(words));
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

    fn line(&mut self, symbol: usize, claim: Claim, products: Products) {
        let products = products.into_iter().map(|pair| pair.map(|factor| self.readable(factor)));
        let products = products.filter(|pair| !pair.contains(&Expr::ZERO)).collect();
        self.entries.push(Entry::Line(symbol, claim, products));
    }

    /// Adds `name = value`, and gives an expression that is written as the name.
    fn define(&mut self, name: &Name, value: Expr) -> Expr {
        let stand_in = Expr::fresh();
        let symbol = self.declare(stand_in, name, Stage::Position);
        self.line(symbol, Claim::Defines, vec![[value, Expr::ONE]]);
        stand_in
    }

    /// With no frozen sign or piece, and with each angle that is remembered from the last step up to date.
    fn readable(&mut self, expr: Expr) -> Expr {
        let equations = self.equations;
        let guard = |index: usize| Some(equations.frozen[index].1);
        let next = |index: usize| equations.remembered(Kernel::Remember, index);
        let present = |index: usize| Some(next(index)).filter(|next| !next.depends_on(Kind::Memory));
        let expr = expand(expr, Kind::Switch, guard, &mut self.thawed);
        let expr = expand(expr, Kind::Memory, present, &mut self.forgotten);
        let expr = expand(expr, Kind::Switch, guard, &mut self.thawed);
        self.levers.of(expr)
    }

    /// Every factor of every line so far.
    pub(super) fn roots(&self) -> Vec<Expr> {
        let lines = self
            .entries
            .iter()
            .filter_map(|entry| if let Entry::Line(.., products) = entry { Some(products) } else { None });
        lines.flatten().flatten().copied().collect()
    }

    /// Begins with the rates of the positions, a value for each rate, and the rates of the states.
    fn first_order(&self) -> &'a [Expr] {
        let terms = self.equations.outputs(Kernel::Terms);
        if terms.is_empty() { self.equations.outputs(Kernel::Derivative) } else { terms }
    }

    /// The rows of constraints, which come first.
    fn constraint_rows(&self) -> usize {
        self.description.constraints.last().map_or(0, |last| last.rows.end)
    }

    fn constant(&self, slot: Slot) -> Expr {
        self.equations.constants[slot]
    }
}

/// The symbols, with commas between.
fn listed(symbols: impl IntoIterator<Item = usize>) -> Vec<Word> {
    symbols.into_iter().flat_map(|symbol| words![", ", symbol]).skip(1).collect()
}
