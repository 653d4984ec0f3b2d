//! The parts of which the output is made.

#[derive(Clone)]
pub(crate) enum Word {
    /// May hold anything that a user wrote.
    Text(String),
    /// A formula of ours, as plain text and in TeX.
    Math(&'static str, &'static str),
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
pub(crate) enum Claim {
    /// That the line's symbol stands for it.
    Defines,
    /// That it is the value of the symbol here, though the symbol may have another elsewhere.
    Gives,
    /// That it is the value of a symbol that earlier lines use as such.
    Value,
    /// That it is 0.
    Zero,
    /// That it does not change.
    Constant,
    /// That it equals this symbol.
    Equals(usize),
}

/// A part of the output, whose expressions are `T`s. Plain text has only the first three kinds.
pub(crate) enum Entry<T> {
    Heading(&'static str),
    Note(Vec<Word>),
    Line(usize, Claim, T),
    /// Its left side and its right.
    Equation([T; 2]),
    /// Begins a row of lines with what they are about, in TeX.
    Label(String),
    /// Its symbol, and its rows. Each entry has a symbol too, in case the whole does not fit on the page.
    Matrix(usize, Vec<Vec<(usize, T)>>),
    /// The symbols of its columns, and its rows, each with a name in TeX.
    Table(Vec<usize>, Vec<(String, Vec<T>)>),
}

impl<T> Entry<T> {
    /// Its expressions, in the order in which [`Self::map`] takes them.
    pub(crate) fn values(&self) -> Vec<&T> {
        match self {
            Self::Heading(_) | Self::Note(_) | Self::Label(_) => Vec::new(),
            Self::Line(.., value) => vec![value],
            Self::Equation(sides) => sides.iter().collect(),
            Self::Matrix(_, rows) => rows.iter().flatten().map(|entry| &entry.1).collect(),
            Self::Table(_, rows) => rows.iter().flat_map(|row| &row.1).collect(),
        }
    }

    pub(crate) fn map<U>(self, mut image: impl FnMut(T) -> U) -> Entry<U> {
        match self {
            Self::Heading(title) => Entry::Heading(title),
            Self::Note(words) => Entry::Note(words),
            Self::Label(label) => Entry::Label(label),
            Self::Line(symbol, claim, value) => Entry::Line(symbol, claim, image(value)),
            Self::Equation(sides) => Entry::Equation(sides.map(image)),
            Self::Matrix(symbol, rows) => {
                let row = |row: Vec<(usize, T)>| row.into_iter().map(|(own, value)| (own, image(value))).collect();
                Entry::Matrix(symbol, rows.into_iter().map(row).collect())
            }
            Self::Table(columns, rows) => {
                let row = |(name, values): (String, Vec<T>)| (name, values.into_iter().map(&mut image).collect());
                Entry::Table(columns, rows.into_iter().map(row).collect())
            }
        }
    }
}
