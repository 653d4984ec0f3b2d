//! The equations as they are printed, in either language: long or repeated parts have names, and the rest is a tree.

use dalembert_expr::{Map, Set};

use super::algebra::{Callee, Formula, Formulas, Id, MOST_TERMS, Shape, Tidied};
use super::sheet::{Claim, Entry, Name, Sheet, Symbol, Symbols};

/// A part with more symbols, or more levels, gets a name. The latter also bounds all recursion over a [`Sum`].
const LONGEST: usize = 120;
const DEEPEST: usize = 10;
/// A model whose formulas have more operands than this is large.
const SMALL: usize = 1500;
/// A part that is repeated gets a name if it has this many symbols: in a large model, in a small one's plain text, and
/// in a small one's derivation.
const WORTH_NAMING: [usize; 3] = [4, 10, 18];

pub(super) type Sum = Vec<Term>;

#[derive(Clone)]
pub(super) struct Term {
    pub(super) scale: f64,
    /// Each with its power.
    pub(super) factors: Vec<(Factor, i32)>,
}

#[derive(Clone)]
pub(super) enum Factor {
    Symbol(usize),
    Bracket(Sum),
    Call(Callee, Vec<Sum>),
}

pub(super) struct Page {
    pub(super) name: String,
    pub(super) summary: String,
    pub(super) symbols: Vec<Symbol>,
    pub(super) entries: Vec<Entry<Sum>>,
}

/// The formula of each line, by one limit of terms.
struct Draft {
    tidied: Tidied,
    lines: Vec<Formula>,
    /// How often each node is used.
    uses: Vec<usize>,
}

impl Draft {
    fn new(sheet: &Sheet, most_terms: usize) -> Self {
        let mut tidied = Tidied::new(&sheet.roots(), &sheet.meanings, most_terms);
        let lines = Vec::from_iter(sheet.entries.iter().flat_map(Entry::values).map(|products| tidied.line(products)));
        let mut uses = vec![0; tidied.formulas().count()];
        lines.iter().for_each(|line| uses[line.id.0] += 1);
        for index in (0..uses.len()).rev() {
            if uses[index] > 0 {
                tidied.formulas().shape(Id(index)).parts().into_iter().for_each(|part| uses[part.0] += 1);
            }
        }
        Self { tidied, lines, uses }
    }

    fn size(&self) -> usize {
        self.uses.iter().sum()
    }
}

impl Page {
    pub(super) fn new(sheet: Sheet) -> Self {
        // Multiplying out loses what a large model's expressions share, and may cost more than it saves.
        let [thorough, light] = MOST_TERMS;
        let mut draft = Draft::new(&sheet, thorough);
        if draft.size() > SMALL {
            let other = Draft::new(&sheet, light);
            if 4 * other.size() < 3 * draft.size() {
                draft = other;
            }
        }
        let worth_naming = WORTH_NAMING[if draft.size() > SMALL { 0 } else { 2 - usize::from(sheet.is_complete()) }];
        let found = sheet
            .hints
            .into_iter()
            .rev()
            .filter_map(|(number, expr, name)| Some((draft.tidied.find(expr)? * number, name)));
        let hints = found
            .filter(|(formula, name)| {
                formula.scale.abs() == 1.0 || (name.is_the_models() && (1e-3..1e3).contains(&formula.scale.abs()))
            })
            .map(|hint| (hint.0.id, hint))
            .collect();
        let mut writer = Writer::new(&draft, sheet.symbols, hints, worth_naming);
        let mut lines = draft.lines.iter().copied();
        for entry in sheet.entries {
            match entry.map(|_| lines.next().expect("each expression has a formula")) {
                Entry::Line(symbol, claim, formula) => writer.line(symbol, claim, formula),
                other => writer.other(other),
            }
        }
        let (name, summary) = (sheet.description.name.clone(), sheet.description.summary.clone());
        Self { name, summary, symbols: writer.symbols.all, entries: writer.entries }
    }
}

struct Writer<'a> {
    formulas: &'a Formulas,
    symbols: Symbols,
    hints: Map<Id, (Formula, Name)>,
    uses: &'a [usize],
    needs_name: Vec<bool>,
    /// The symbol of each node that has one, and the multiple of the node that it stands for.
    names: Map<Id, (usize, f64)>,
    visited: Set<Id>,
    among_values: bool,
    numbered: usize,
    entries: Vec<Entry<Sum>>,
}

impl<'a> Writer<'a> {
    fn new(draft: &'a Draft, symbols: Symbols, hints: Map<Id, (Formula, Name)>, worth_naming: usize) -> Self {
        let formulas = draft.tidied.formulas();
        // Of each node as its users write it: the symbols and the levels.
        let mut written: Vec<(usize, usize)> = Vec::new();
        let mut needs_name = Vec::new();
        for (index, &uses) in draft.uses.iter().enumerate() {
            let shape = formulas.shape(Id(index));
            let own = usize::from(matches!(shape, Shape::Symbol(_) | Shape::Call(..)));
            let parts = shape.parts().into_iter().map(|part| written[part.0]);
            let (size, depth) =
                parts.fold((own, 0), |(size, depth), part| (size + part.0.max(1), depth.max(part.1 + 1)));
            let is_the_models = hints.get(&Id(index)).is_some_and(|hint| hint.1.is_the_models());
            let is_repeated = uses > 1 && size >= worth_naming;
            needs_name.push(is_repeated || (is_the_models && size > 2) || size > LONGEST || depth > DEEPEST);
            written.push(if needs_name[index] { (1, 0) } else { (size, depth) });
        }
        let (names, visited, entries) = Default::default();
        Self {
            formulas,
            symbols,
            hints,
            uses: &draft.uses,
            needs_name,
            names,
            visited,
            among_values: false,
            numbered: 0,
            entries,
        }
    }

    /// Writes a line, after the parts of it that need a name and have none yet.
    fn line(&mut self, symbol: usize, claim: Claim, formula: Formula) {
        if claim == Claim::Value && !std::mem::replace(&mut self.among_values, true) {
            // The values use no name from the equations, so that they can be worked out first.
            (self.names, self.visited) = Default::default();
        }
        let lends_its_name = claim == Claim::Defines && formula.scale.abs() == 1.0;
        let is_own = self.name_parts(formula, lends_its_name);
        self.entries.push(Entry::Line(symbol, claim, self.sum(formula)));
        if is_own && lends_its_name {
            self.names.insert(formula.id, (symbol, formula.scale));
        }
    }

    /// The same for an entry of any other kind.
    fn other(&mut self, entry: Entry<Formula>) {
        entry.values().into_iter().for_each(|&formula| _ = self.name_parts(formula, false));
        self.entries.push(entry.map(|formula| self.sum(formula)));
    }

    /// Returns whether the formula itself needs a name, and has been left without one.
    fn name_parts(&mut self, formula: Formula, lends_its_name: bool) -> bool {
        let mut pending = vec![formula.id];
        let mut new = Vec::new();
        while let Some(id) = pending.pop() {
            if self.visited.insert(id) {
                new.push(id);
                pending.extend(self.formulas.shape(id).parts());
            }
        }
        new.sort_unstable();
        new.retain(|&id| self.needs_name[id.0]);
        let is_new = new.last() == Some(&formula.id);
        let is_own = is_new && (lends_its_name || self.uses[formula.id.0] == 1);
        new[..new.len() - usize::from(is_own)].iter().for_each(|&id| self.name(id));
        is_own
    }

    fn name(&mut self, id: Id) {
        let (formula, name) = self.hints.remove(&id).unwrap_or_else(|| (id.into(), self.next_name()));
        let symbol = self.symbols.add(&name);
        self.entries.push(Entry::Line(symbol, Claim::Defines, self.sum(formula)));
        self.names.insert(id, (symbol, formula.scale));
    }

    fn next_name(&mut self) -> Name {
        loop {
            self.numbered += 1;
            let name = Name::new("s", "s").numbered(self.numbered);
            if self.symbols.is_free(&name) {
                return name;
            }
        }
    }

    fn sum(&self, formula: Formula) -> Sum {
        match self.formulas.shape(formula.id) {
            Shape::Sum(terms) if formula.scale.abs() == 1.0 && !self.names.contains_key(&formula.id) => {
                let mut sum: Sum = terms.iter().flat_map(|&term| self.sum(term * formula.scale)).collect();
                if matches!(&sum[..], [first, second] if first.scale < 0.0 && second.scale > 0.0) {
                    sum.swap(0, 1);
                }
                sum
            }
            _ => {
                let mut term = Term { scale: formula.scale, factors: Vec::new() };
                self.multiply(&mut term, formula.id, 1);
                term.absorb_sign();
                vec![term]
            }
        }
    }

    fn multiply(&self, term: &mut Term, id: Id, power: i32) {
        let factor = match (self.names.get(&id), self.formulas.shape(id)) {
            (Some(&(symbol, multiple)), _) => {
                term.scale /= multiple.powi(power);
                Factor::Symbol(symbol)
            }
            (_, Shape::Product(factors)) if power == 1 => {
                return factors.iter().for_each(|&(id, power)| self.multiply(term, id, power));
            }
            (_, Shape::Sum(terms)) if let [Formula { scale: 1.0, id }] = terms[..] => {
                return self.multiply(term, id, power);
            }
            (_, Shape::Symbol(symbol)) => Factor::Symbol(*symbol),
            (_, Shape::Call(callee, arguments)) => {
                Factor::Call(*callee, arguments.iter().map(|&part| self.sum(part)).collect())
            }
            (_, Shape::Sum(_) | Shape::Product(_)) => {
                let mut sum = self.sum(id.into());
                // As in 1 + e.
                let one = sum.iter().position(|term| term.factors.is_empty() && term.scale == 1.0);
                sum[..=one.unwrap_or(0)].rotate_right(1);
                Factor::Bracket(sum)
            }
        };
        // A part that was left whole may bring a symbol that the term has already.
        let is_same = |known: &&mut (Factor, i32)| {
            matches!((&known.0, &factor), (Factor::Symbol(a), Factor::Symbol(b)) if a == b) && known.1 * power > 0
        };
        match term.factors.iter_mut().find(is_same) {
            Some(known) => known.1 += power,
            None => term.factors.push((factor, power)),
        }
    }
}

impl Term {
    /// Writes −m·(a − b) as m·(b − a), and −min(−a, b) as max(a, −b).
    fn absorb_sign(&mut self) {
        for (factor, power) in &mut self.factors {
            if let Factor::Call(Callee::Named(name @ ("min" | "max")), arguments) = factor
                && self.scale < 0.0
                && *power == 1
                && arguments.iter().any(|argument| argument[0].scale < 0.0)
            {
                (*name, self.scale) = (if *name == "min" { "max" } else { "min" }, -self.scale);
                for term in arguments.iter_mut().flatten() {
                    term.scale = -term.scale;
                    term.absorb_sign();
                }
            }
            if let Factor::Bracket(sum) = factor
                && self.scale < 0.0
                && *power == 1
                && 2 * sum.iter().filter(|term| term.scale < 0.0).count() >= sum.len()
            {
                self.scale = -self.scale;
                sum.iter_mut().for_each(|term| term.scale = -term.scale);
                let first = sum.iter().position(|term| term.scale > 0.0).unwrap_or(0);
                sum[..=first].rotate_right(1);
            }
        }
    }
}
