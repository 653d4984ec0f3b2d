//! A symbol for each name, in ASCII and in LaTeX, that is like no other.

use dalembert_expr::{Map, Set};

use crate::emit::alphabet::{ascii, is_greek};

/// Python's keywords, the functions of our own grammar, and the constants and short names to which SymPy or
/// SymEngine give a meaning.
const RESERVED: &str = include_str!("reserved.txt");

/// The longer names that SymPy or SymEngine define. Only a table would be taken for one of those, since it is called.
const RESERVED_CALLS: &str = include_str!("reserved_calls.txt");

/// What a symbol would be called if nothing else were.
#[derive(Clone, Default)]
pub(crate) struct Name {
    /// As in the model file, if it is there.
    written: Option<String>,
    text: String,
    base: String,
    subscripts: Vec<String>,
    superscript: &'static str,
    /// Whether its letter stands for a word, so that a reader must be told.
    is_lettered: bool,
}

impl Name {
    /// One of the model's. A name followed by digits or by `_` and more has that as its subscript, and so
    /// has a dotted name the part or the vector that it belongs to.
    pub(crate) fn of(written: &str) -> Self {
        let text = ascii(written);
        let text = if text.starts_with(|c: char| c.is_ascii_alphabetic()) { text } else { format!("u{text}") };
        if let Some((owner, own)) = written.rsplit_once('.') {
            return Self { written: Some(written.to_owned()), text, ..Self::of(own).sub(&Self::label(owner)) };
        }
        let (head, tail) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()));
        let parts: Vec<&str> = tail.strip_prefix('_').unwrap_or(tail).split('_').collect();
        let (base, subscripts) = match () {
            () if tail.is_empty() => (word(head), Vec::new()),
            () if tail.bytes().all(|byte| byte.is_ascii_digit()) => (word(head), vec![tail.to_owned()]),
            () if !parts.contains(&"") => (word(head), parts.into_iter().map(word).collect()),
            () => (word(&text), Vec::new()),
        };
        Self { written: Some(written.to_owned()), text, base, subscripts, ..Self::default() }
    }

    /// One of ours.
    pub(crate) fn new(text: &str, latex: &str) -> Self {
        Self { text: text.to_owned(), base: latex.to_owned(), ..Self::default() }
    }

    /// That of an element, a pair of frames or an event, to go in a subscript.
    pub(crate) fn label(written: &str) -> Self {
        Self::new(&ascii(written), &written.split('.').map(|part| word(&ascii(part))).collect::<Vec<_>>().join("."))
    }

    /// In the place of one of the model's.
    pub(crate) fn standing_for(self, own: &Self) -> Self {
        Self { written: own.written.clone(), text: own.text.clone(), is_lettered: true, ..self }
    }

    pub(crate) fn into_text(self) -> String {
        self.text
    }

    pub(crate) fn base(&self) -> &str {
        &self.base
    }

    /// With the text of another added, and no `_` between.
    pub(crate) fn joined(mut self, other: &Self) -> Self {
        self.text += &other.text;
        self
    }

    pub(crate) fn is_the_models(&self) -> bool {
        self.written.is_some()
    }

    pub(crate) fn numbered(mut self, number: usize) -> Self {
        self.text += &number.to_string();
        self.subscripts.push(number.to_string());
        self
    }

    pub(crate) fn sub(&self, other: &Self) -> Self {
        let subscripts = self.subscripts.iter().cloned().chain([other.latex()]).collect();
        Self { written: None, text: format!("{}_{}", self.text, other.text), subscripts, ..self.clone() }
    }

    /// With the text of another.
    pub(crate) fn spelled_as(self, other: &Self) -> Self {
        Self { text: other.text.clone(), ..self }
    }

    /// The first or second derivative in time.
    pub(crate) fn dot(&self, order: usize) -> Self {
        let accent = if order == 1 { "dot" } else { "ddot" };
        // Over a word, a bar shows how far the dots reach, and keeps them from being read as part of a letter.
        let base =
            if self.base.starts_with("\\mathrm") { format!("\\overline{{{}}}", self.base) } else { self.base.clone() };
        Self { base: format!("\\{accent}{{{base}}}"), ..self.marked(accent, self.superscript) }
    }

    pub(crate) fn marked(&self, suffix: &str, superscript: &'static str) -> Self {
        Self { written: None, text: format!("{}_{suffix}", self.text), superscript, ..self.clone() }
    }

    /// Just after an impact or an event.
    pub(crate) fn after(&self) -> Self {
        self.marked("after", "+")
    }

    pub(crate) fn at_start(&self) -> Self {
        self.sub(&Self::new("start", "0"))
    }

    pub(crate) fn latex(&self) -> String {
        let script =
            |mark, content: &str| if content.is_empty() { String::new() } else { format!("{mark}{{{content}}}") };
        format!("{}{}{}", self.base, script('_', &self.subscripts.join(",")), script('^', self.superscript))
    }
}

/// A letter in italics, a Greek letter, or upright text. The word is in ASCII.
fn word(word: &str) -> String {
    match () {
        () if is_greek(word) => format!("\\{word}"),
        () if word != "_" && (word.len() == 1 || word.bytes().all(|byte| byte.is_ascii_digit())) => word.to_owned(),
        () => format!("\\mathrm{{{}}}", word.replace('_', "\\ ")),
    }
}

pub(crate) struct Symbol {
    pub(crate) text: String,
    pub(crate) latex: String,
    /// What it stands for, where a reader of the text, or of the LaTeX, could not tell.
    pub(crate) text_replaces: Option<String>,
    pub(crate) latex_replaces: Option<String>,
}

pub(crate) struct Symbols {
    pub(crate) all: Vec<Symbol>,
    /// The model's names that can stay as they are, and have no symbol yet.
    promised: Set<String>,
    /// Each text and each LaTeX form that is in use, with the number of times that it was asked for again.
    texts: Map<String, usize>,
    forms: Map<String, usize>,
}

impl Symbols {
    /// The `tables` are among the model's names.
    pub(super) fn new<'a>(model_names: impl Iterator<Item = &'a str>, tables: impl Iterator<Item = &'a str>) -> Self {
        let tables = Set::from_iter(tables.map(|name| Name::of(name).text));
        let calls = RESERVED_CALLS.split_whitespace().filter(|&name| tables.contains(name));
        let mut texts = Map::from_iter(RESERVED.split_whitespace().chain(calls).map(|name| (name.to_owned(), 0)));
        let stays = |name: &&str| Name::of(name).text == *name && !texts.contains_key(*name);
        let promised: Set<String> = model_names.filter(stays).map(str::to_owned).collect();
        texts.extend(promised.iter().map(|name| (name.clone(), 0)));
        Self { all: Vec::new(), promised, texts, forms: [("\\pi".to_owned(), 0)].into_iter().collect() }
    }

    pub(crate) fn add(&mut self, name: &Name) -> usize {
        let wanted = name.latex();
        // A capital of ours that the model has taken is set in script, as the Lagrangian often is.
        let is_capital =
            name.written.is_none() && wanted.len() == 1 && wanted.bytes().all(|it| it.is_ascii_uppercase());
        let latex = unique(&mut self.forms, &wanted, |n| match n {
            1 if is_capital => format!("\\mathcal{{{wanted}}}"),
            _ => format!("{{{wanted}}}^{{[{}]}}", n + 1),
        });
        self.add_as(name, latex)
    }

    /// One that is typeset only under a label, and so may look like another under the next. It never looks like a
    /// symbol of the whole page.
    pub(crate) fn add_local(&mut self, name: &Name) -> usize {
        let wanted = name.latex();
        let latex = if self.forms.contains_key(&wanted) { format!("\\tilde{{{wanted}}}") } else { wanted };
        self.add_as(name, latex)
    }

    fn add_as(&mut self, name: &Name, latex: String) -> usize {
        let is_promised = name.written.as_ref().is_some_and(|written| self.promised.remove(written));
        let text = match is_promised {
            true => name.text.clone(),
            false => unique(&mut self.texts, &name.text, |n| {
                if n == 1 { format!("{}_", name.text) } else { format!("{}_{n}", name.text) }
            }),
        };
        let meaning = name.written.as_ref().unwrap_or(&name.text);
        let text_replaces = (text != *meaning).then(|| match name.written {
            Some(_) => format!("the model's {meaning}"),
            None => format!("what would be {meaning}, had the name been free"),
        });
        let latex_replaces = name.written.clone().filter(|_| name.is_lettered || latex != name.latex());
        self.all.push(Symbol { text, latex, text_replaces, latex_replaces });
        self.all.len() - 1
    }

    /// Whether the text of this name is free.
    pub(crate) fn is_free(&self, name: &Name) -> bool {
        !self.texts.contains_key(&name.text) && !self.forms.contains_key(&name.latex())
    }
}

/// `wanted`, or else the first variant of it that is free.
fn unique(taken: &mut Map<String, usize>, wanted: &str, variant: impl Fn(usize) -> String) -> String {
    let mut found = wanted.to_owned();
    while taken.contains_key(&found) {
        let count = taken.entry(wanted.to_owned()).or_default();
        *count += 1;
        found = variant(*count);
    }
    taken.insert(found.clone(), 0);
    found
}
