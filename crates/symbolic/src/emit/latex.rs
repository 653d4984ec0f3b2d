//! A LaTeX document that needs only the base packages.
//!
//! Each equation is a paragraph, so TeX itself breaks long ones, by preference between the outermost terms.
//! Nothing that cannot break (a fraction, a root, an exponent) is given long contents.

use super::algebra::Callee;
use super::alphabet::{accented, is_greek, spelled};
use super::number::{Irrational, Number};
use super::page::{Factor, Page, Term};
use super::sheet::{Claim, Entry, Word};

const PREAMBLE: &str = r"\documentclass{article}
\usepackage[a4paper,margin=2.2cm]{geometry}
\usepackage{amsmath}
% \eq sets an equation, and \br{n} lets it break inside n brackets.
\newcommand{\eq}[1]{{\par\leftskip=1em\hangindent=3em\lineskiplimit=3pt\lineskip=4pt
  \binoppenalty=10000\relpenalty=10000$\displaystyle#1$\par}}
\newcommand{\br}[1]{\penalty\numexpr50+300*#1\relax}
\raggedright
\setlength{\parskip}{1ex plus 0.3ex}
\begin{document}
";

/// The widths, in characters, of what surely fits on a line, and of what may go in a part that cannot break.
const LINE: usize = 60;
const UNBROKEN: usize = 44;

pub(super) fn write(page: &Page) -> String {
    let mut out = format!("{PREAMBLE}\\section*{{The equations of {}}}\n", prose(&page.name));
    out.extend(page.summary.lines().map(|line| prose(line) + "\n"));
    let mut headings = 0;
    for entry in &page.entries {
        out += &match entry {
            Entry::Heading(title) => {
                headings += 1;
                let renamed =
                    page.symbols.iter().filter_map(|symbol| Some((&symbol.latex, symbol.latex_replaces.as_ref()?)));
                let renamed = renamed.map(|(latex, name)| format!("${latex}$ is the model's {}.\n\n", prose(name)));
                format!("{}\n\\subsection*{{{title}}}\n", if headings == 2 { renamed.collect() } else { String::new() })
            }
            Entry::Note(words) => {
                let words = words.iter().map(|word| match word {
                    Word::Text(text) => prose(text),
                    Word::Claim(_) => String::new(),
                    Word::Symbol(symbol) => format!("${}$", page.symbols[*symbol].latex),
                });
                let note = folded(&words.collect::<String>());
                if note.is_empty() { note } else { note + "\n\n" }
            }
            Entry::Line(symbol, claim, value) => folded(&equation(page, *symbol, *claim, value)) + "\n",
        };
    }
    out + "\\end{document}\n"
}

fn equation(page: &Page, symbol: usize, claim: Claim, value: &[Term]) -> String {
    let mut setter = Setter { page, depth: None };
    if width(&setter.sum(value)) > LINE {
        setter.depth = Some(0);
    }
    let value = setter.sum(value);
    match claim {
        Claim::Defines | Claim::Value => format!("\\eq{{{} = {value}}}", page.symbols[symbol].latex),
        Claim::Zero => format!("\\eq{{{value} = 0}}"),
        Claim::Equals(other) => format!("\\eq{{{value} = {}}}", page.symbols[other].latex),
    }
}

/// With some spaces made line ends, as TeX reads only so much of a line.
fn folded(source: &str) -> String {
    let (mut out, mut length) = (String::new(), 0);
    for word in source.split(' ').filter(|word| !word.is_empty()) {
        if length > 0 {
            out.push(if length + word.len() < 110 { ' ' } else { '\n' });
        }
        length = if out.ends_with('\n') { 0 } else { length } + word.len() + 1;
        out += word;
    }
    out
}

/// Any text, such that it prints as itself, or as near as the base fonts allow.
fn prose(text: &str) -> String {
    let letter = |c: char| match c {
        '#' | '$' | '%' | '&' | '_' => format!("\\{c}"),
        '\\' | '{' | '}' | '^' | '~' | '"' | '<' | '>' | '|' => format!("\\texttt{{\\char{}}}", c as u32),
        '`' | '‘' => "{`}".to_owned(),
        '’' => "'".to_owned(),
        '“' => "``".to_owned(),
        '”' => "''".to_owned(),
        '–' | '−' => "--".to_owned(),
        '—' => "---".to_owned(),
        '°' => "$^\\circ$".to_owned(),
        '·' => "$\\cdot$".to_owned(),
        '×' => "$\\times$".to_owned(),
        '±' => "$\\pm$".to_owned(),
        '≤' => "$\\le$".to_owned(),
        '≥' => "$\\ge$".to_owned(),
        '²' => "$^2$".to_owned(),
        '³' => "$^3$".to_owned(),
        'ß' => "{\\ss}".to_owned(),
        _ if c.is_control() || c.is_whitespace() => " ".to_owned(),
        _ if let Some((accent, bare)) = accented(c) => format!("\\{accent}{{{bare}}}"),
        _ => match spelled(c) {
            Some(word) if is_greek(&word) => format!("$\\{word}$"),
            Some(digit) if ('₀'..='₉').contains(&c) => format!("$_{digit}$"),
            Some(word) => word,
            None => format!("[U+{:04X}]\\allowbreak{{}}", c as u32),
        },
    };
    text.chars().map(letter).collect()
}

/// About how many characters wide a formula is set.
fn width(source: &str) -> usize {
    let mut in_command = false;
    let counts = |&c: &char| {
        let was_in_command = in_command;
        in_command = c == '\\' || (in_command && c.is_ascii_alphabetic());
        !((was_in_command && in_command) || "{}_^".contains(c))
    };
    source.replace("\\mathrm", "").replace("\\overline", "").replace("\\,", "").chars().filter(counts).count()
}

#[derive(Clone, Copy)]
struct Setter<'a> {
    page: &'a Page,
    /// How many brackets are open; None where there is to be no break.
    depth: Option<usize>,
}

impl Setter<'_> {
    fn inside(self) -> Self {
        Self { depth: self.depth.map(|depth| depth + 1), ..self }
    }

    fn unbroken(self) -> Self {
        Self { depth: None, ..self }
    }

    fn may_break(self, reluctance: usize) -> String {
        self.depth.map(|depth| format!("\\br{{{}}}", depth + reluctance)).unwrap_or_default()
    }

    /// The sum with no break, if it is short enough.
    fn short(self, terms: &[Term]) -> Option<String> {
        (symbols(terms) <= UNBROKEN / 2).then(|| self.unbroken().sum(terms)).filter(|source| width(source) <= UNBROKEN)
    }

    fn sum(self, terms: &[Term]) -> String {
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
        let number = Number::new(term.scale, of > 1 || !term.factors.is_empty());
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
        let side = |sign: i32| Term {
            scale: 1.0,
            factors: term.factors.iter().filter(|f| f.1 * sign > 0).map(|f| (f.0.clone(), f.1.abs())).collect(),
        };
        let sides = [side(1), side(-1)];
        let stacked = divides && sides.iter().all(|side| self.short(std::slice::from_ref(side)).is_some());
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
        let is_long = factors.iter().map(|factor| width(factor)).sum::<usize>() > UNBROKEN;
        let (space, mut out) = (if is_long { format!(" {}", self.may_break(3)) } else { String::new() }, String::new());
        let is_word = |factor: &str| {
            ["\\mathrm", "\\dot{\\overline", "\\ddot{\\overline"].iter().any(|start| factor.starts_with(start))
        };
        for (index, factor) in factors.iter().enumerate() {
            if let Some(before) = factors[..index].last() {
                // A thin space alone would let two names run together.
                let is_number = before.starts_with(|c: char| c.is_ascii_digit()) || before.starts_with("\\tfrac");
                out += &space;
                out += if !is_number && (is_word(before) || is_word(factor)) { "\\cdot " } else { "\\," };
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
                format!("\\{name}{exponent}{}", self.arguments(arguments))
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
                None => "\\operatorname{pow}".to_owned(),
            },
            Callee::Named("sqrt") => {
                let long = || format!("{}^{{1/2}}", self.arguments(arguments));
                return self.short(&arguments[0]).map_or_else(long, |square| format!("\\sqrt{{{square}}}"));
            }
            Callee::Named("abs") => return format!("\\lvert {}\\rvert", self.inside().sum(&arguments[0])) + "{}",
            Callee::Named(name @ ("asin" | "acos" | "atan")) => format!("\\arc{}", &name[1..]),
            Callee::Named("log") => "\\ln".to_owned(),
            Callee::Named(name @ ("exp" | "min" | "max")) => format!("\\{name}"),
            Callee::Named(name) => format!("\\operatorname{{{name}}}"),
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
