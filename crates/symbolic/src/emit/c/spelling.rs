//! Names, numbers and comments, as C and C++ accept them.

use std::cell::Cell;

use crate::emit::code::comments::is_deceptive;
use crate::emit::code::names::{Scope, word};

/// The keywords of C and C++, the macros of compilers and standard headers that `is_reserved` would not take for
/// macros, and what generated functions call their own things. Any other function of `math.h` may be hidden by a
/// variable, since a generated function calls none by its own name.
const RESERVED: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t \
    char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue \
    contract_assert decltype default delete do double dynamic_cast else enum explicit export extern false float for \
    fortran friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private \
    protected public register reinterpret_cast requires restrict return short signed sizeof static static_assert \
    static_cast struct switch template this thread_local throw true try typedef typeid typename typeof typeof_unqual \
    union unsigned using virtual void volatile wchar_t while xor xor_eq \
    I PI L_ctermid L_cuserid L_tmpnam P_tmpdir cdecl complex errno far i386 imaginary linux math_errhandling mips near \
    noreturn pascal powerpc signgam small sparc stderr stdin stdout sun unix \
    accelerations biases entry forces holding jacobian kept mass_matrix memory offsets parameters position_rates \
    positions rates real sliding state_rates states updated values";

const WIDTH: usize = 116;

fn is_reserved(name: &str) -> bool {
    // Each library has macros of its own, such as `NAN`, `M_PI` and `M_PIf`, so their form must tell.
    let looks_like_a_macro = name.get(..3).is_some_and(|start| !start.contains(char::is_lowercase))
        && name.matches(char::is_uppercase).count() > 1;
    looks_like_a_macro || RESERVED.split(' ').any(|word| word == name)
}

/// How one file spells things. All that it declares begins with the model's name, so that models can be linked together.
pub(super) struct Spelling {
    prefix: String,
    /// Whether a number has been written that `float` cannot hold.
    has_clamped: Cell<bool>,
}

impl Spelling {
    pub(super) fn new(model: &str) -> Self {
        Self { prefix: word(model), has_clamped: Cell::new(false) }
    }

    /// The name of a function, an array or a type.
    pub(super) fn item(&self, name: &str) -> String {
        format!("{}_{name}", self.prefix)
    }

    /// The name of a macro or an enumerator.
    pub(super) fn constant(&self, name: &str) -> String {
        format!("{}_{name}", self.prefix.to_uppercase())
    }

    pub(super) fn scope(&self) -> Scope<'static> {
        let mut scope = Scope::new(is_reserved);
        scope.claim(&self.item("real"));
        scope
    }

    /// A number of the type `real`, which is `float` or `double`. The cast costs nothing when the program runs.
    pub(super) fn number(&self, real: &str, number: f64) -> String {
        let nearest = number.abs().clamp(f32::MIN_POSITIVE.into(), f32::MAX.into()).copysign(number);
        match number {
            _ if number.is_nan() => format!("({real})NAN"),
            _ if number.is_infinite() => format!("({real}){}INFINITY", if number < 0.0 { "-" } else { "" }),
            _ if number == 0.0 || number == nearest => format!("({real}){number:?}"),
            _ => {
                self.has_clamped.set(true);
                format!("({real})(sizeof({real}) > 4 ? {number:?} : {nearest:?})")
            }
        }
    }

    pub(super) fn has_clamped(&self) -> bool {
        self.has_clamped.get()
    }
}

/// A comment of one line, whatever `text` holds. A backslash at its end would join the next line to it, and so would
/// the trigraph for one.
pub(super) fn comment(text: &str) -> String {
    let line = format!("// {}", text.replace(is_deceptive, " ").replace("??", "? ?").replace("??", "? ?"));
    let line = line.trim_end();
    if line.ends_with('\\') { format!("{line}.") } else { line.to_owned() }
}

/// Comments that hold `text`, whose lines are broken where they are long. An item of a list hangs from its dash.
pub(super) fn paragraphs(text: &str) -> String {
    let mut lines = Vec::new();
    for paragraph in text.split('\n') {
        let mut words = paragraph.split(' ');
        let mut line = words.next().unwrap_or_default().to_owned();
        for word in words {
            if line.len() + word.len() >= WIDTH {
                lines.push(std::mem::replace(&mut line, if paragraph.starts_with("- ") { "  " } else { "" }.into()));
            } else {
                line.push(' ');
            }
            line += word;
        }
        lines.push(line);
    }
    Vec::from_iter(lines.iter().map(|line| comment(line))).join("\n")
}
