//! A formula in TeX, with marks where it may break.
//!
//! Nothing that cannot break (a fraction, a root, an exponent) is given long contents.

use super::lines::{BREAK, width};
use crate::emit::algebra::Callee;
use crate::emit::number::{Irrational, Number};
use crate::emit::page::{Factor, Page, Term};

/// What cannot break leaves this many ems of a line for what stands before it.
const LEAD: f64 = 8.0;

/// A formula with more symbols than this fits on no line.
const MOST_SYMBOLS: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Setter<'a> {
    page: &'a Page,
    /// The width of what may go in a part that cannot break.
    widest: f64,
    /// How many brackets are open; None where there is to be no break.
    depth: Option<usize>,
}

impl<'a> Setter<'a> {
    /// For lines that are `room` ems wide.
    pub(super) fn new(page: &'a Page, room: f64) -> Self {
        Self { page, widest: room - LEAD, depth: Some(0) }
    }

    fn inside(self) -> Self {
        Self { depth: self.depth.map(|depth| depth + 1), ..self }
    }

    fn unbroken(self) -> Self {
        Self { depth: None, ..self }
    }

    fn may_break(self, reluctance: usize) -> String {
        self.depth.map(|depth| format!("{BREAK}{}", (depth + reluctance).min(9))).unwrap_or_default()
    }

    /// The sum with no break, if it is short enough.
    fn short(self, terms: &[Term]) -> Option<String> {
        let source = (symbols(terms) <= MOST_SYMBOLS).then(|| self.unbroken().sum(terms));
        source.filter(|source| self.depth.is_none() || width(source) <= self.widest)
    }

    pub(super) fn sum(self, terms: &[Term]) -> String {
        let signed = terms.iter().enumerate().map(|(index, term)| match (index, term.scale < 0.0) {
            (0, negative) => format!("{}{}", if negative { "-" } else { "" }, self.term(term, terms.len())),
            (_, negative) => {
                format!(" {}{} {}", self.may_break(0), if negative { '-' } else { '+' }, self.term(term, terms.len()))
            }
        });
        signed.collect()
    }

    /// One `of` the terms of a sum, without its sign.
    fn term(self, term: &Term, of: usize) -> String {
        let number = Number::new(term.scale, of > 1 || !term.factors.is_empty()).for_reading();
        let mut above = Vec::from_iter((number.above != "1").then(|| match number.above.split_once('e') {
            Some(("1", exponent)) => format!("10^{{{exponent}}}"),
            Some((digits, exponent)) => format!("{digits}\\cdot10^{{{exponent}}}"),
            None => number.above.clone(),
        }));
        above.extend(number.irrational.map(|irrational| match irrational {
            Irrational::Pi => "\\pi".to_owned(),
            Irrational::Root(square) => format!("\\sqrt{{{square}}}"),
        }));
        let mut below = Vec::from_iter((number.below != 1).then(|| number.below.to_string()));
        let divides = term.factors.iter().any(|factor| factor.1 < 0);
        if !divides && let Some(whole) = below.pop() {
            above = vec![format!("\\tfrac{{{}}}{{{whole}}}", self.unbroken().product(&above))];
        }
        let side = |sign: i32| {
            let mut factors =
                Vec::from_iter(term.factors.iter().filter(|f| f.1 * sign > 0).map(|f| (f.0.clone(), f.1.abs())));
            // A symbol after a sine would seem to be in its angle.
            let first = factors.iter().position(|it| matches!(it.0, Factor::Call(..))).unwrap_or(factors.len());
            factors[first..].sort_by_key(|it| !matches!(it.0, Factor::Symbol(_)));
            Term { scale: 1.0, factors }
        };
        let sides = [side(1), side(-1)];
        let fits = |side: &Term| self.depth.is_none() || self.short(std::slice::from_ref(side)).is_some();
        let stacked = divides && sides.iter().all(fits);
        let setter = if stacked { self.unbroken() } else { self };
        for (list, side) in [&mut above, &mut below].into_iter().zip(&sides) {
            match &side.factors[..] {
                [(Factor::Bracket(terms), 1)] if stacked && list.is_empty() => list.push(setter.sum(terms)),
                factors => list.extend(factors.iter().map(|(factor, power)| setter.power(factor, *power))),
            }
        }
        match (setter.product(&above), below.len()) {
            (above, 0) => above,
            (above, _) if stacked => format!("\\frac{{{above}}}{{{}}}", setter.product(&below)),
            (above, 1) => format!("{above} {}/ {}", self.may_break(2), below[0]),
            (above, _) => format!("{above} {}/ {}", self.may_break(2), bracketed(&setter.product(&below))),
        }
    }

    fn product(self, factors: &[String]) -> String {
        let is_word = |factor: &str| {
            ["\\mathrm", "\\dot{\\overline", "\\ddot{\\overline"].iter().any(|start| factor.starts_with(start))
        };
        let is_call =
            |factor: &str| factor.starts_with("\\sin") || factor.starts_with("\\cos") || factor.starts_with("\\tan");
        let mut out = String::new();
        for (index, factor) in factors.iter().enumerate() {
            if let Some(before) = factors[..index].last() {
                let is_spaced = is_word(before) || is_word(factor) || before.contains("\\mathrm") || is_call(before);
                out += &self.may_break(3);
                out += match () {
                    // A thin space alone would let two names run together.
                    () if is_word(before) && is_word(factor) => "\\cdot ",
                    () if is_spaced && !is_call(factor) => "\\,",
                    () => " ",
                };
            }
            out += factor;
        }
        if out.is_empty() { "1".to_owned() } else { out }
    }

    fn power(self, factor: &Factor, power: i32) -> String {
        let exponent = if power == 1 { String::new() } else { format!("^{{{power}}}") };
        match factor {
            Factor::Symbol(symbol) => match &self.page.symbols[*symbol].latex {
                latex if latex.contains('^') && power != 1 => format!("({latex}){exponent}"),
                latex => format!("{latex}{exponent}"),
            },
            Factor::Bracket(terms) => bracketed(&self.inside().sum(terms)) + &exponent,
            Factor::Call(Callee::Named(name @ ("sin" | "cos" | "tan" | "sinh" | "cosh" | "tanh")), arguments) => {
                match &arguments[0][..] {
                    [Term { scale: 1.0, factors }]
                        if let [(Factor::Symbol(angle), 1)] = factors[..]
                            && !self.page.symbols[angle].latex.starts_with("\\mathrm") =>
                    {
                        format!("\\{name}{exponent} {}", self.page.symbols[angle].latex)
                    }
                    _ => format!("\\{name}{exponent}{}", self.arguments(arguments)),
                }
            }
            Factor::Call(callee, arguments) => match self.call(*callee, arguments) {
                call if power != 1 && matches!(callee, Callee::Power | Callee::Named("sqrt")) => {
                    bracketed(&call) + &exponent
                }
                call => call + &exponent,
            },
        }
    }

    fn arguments(self, arguments: &[Vec<Term>]) -> String {
        let arguments: Vec<String> = arguments.iter().map(|argument| self.inside().sum(argument)).collect();
        bracketed(&arguments.join(&format!(", {}", self.inside().may_break(0))))
    }

    fn call(self, callee: Callee, arguments: &[Vec<Term>]) -> String {
        let name = match callee {
            Callee::Table(symbol) => self.page.symbols[symbol].latex.clone(),
            Callee::Power => match self.short(&arguments[1]) {
                Some(exponent) => return format!("{}^{{{exponent}}}", self.arguments(&arguments[..1])),
                None => "\\mathrm{pow}".to_owned(),
            },
            Callee::Named("sqrt") => {
                let long = || format!("{}^{{1/2}}", self.arguments(arguments));
                return self.short(&arguments[0]).map_or_else(long, |square| format!("\\sqrt{{{square}}}"));
            }
            Callee::Named("abs") => return format!("\\lvert {}\\rvert", self.inside().sum(&arguments[0])) + "{}",
            Callee::Named(name @ ("asin" | "acos" | "atan")) => format!("\\arc{}", &name[1..]),
            Callee::Named("log") => "\\ln".to_owned(),
            Callee::Named(name @ ("exp" | "min" | "max")) => format!("\\{name}"),
            // A code-hosting page refuses `\operatorname`.
            Callee::Named(name) => format!("\\mathrm{{{name}}}"),
        };
        name + &self.arguments(arguments)
    }
}

/// In brackets that are larger than any inside. Unlike `\left` and `\right`, they let a line break.
fn bracketed(source: &str) -> String {
    match () {
        () if source.contains("\\frac") || source.contains("\\bigl") => format!("\\Bigl({source}\\Bigr)"),
        () if source.contains('(') || source.contains("\\tfrac") => format!("\\bigl({source}\\bigr)"),
        () => format!("({source})"),
    }
}

fn symbols(terms: &[Term]) -> usize {
    let of = |(factor, _): &(Factor, i32)| match factor {
        Factor::Symbol(_) => 1,
        Factor::Bracket(terms) => symbols(terms),
        Factor::Call(_, arguments) => 1 + arguments.iter().map(|argument| symbols(argument)).sum::<usize>(),
    };
    terms.iter().flat_map(|term| &term.factors).map(of).sum()
}
