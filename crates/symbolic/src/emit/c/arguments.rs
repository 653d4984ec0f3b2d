//! The arrays that functions read and write.

use dalembert_expr::Program;
use dalembert_system::Layout;

/// A declaration has the symbol of the equations, and a definition has a word, which leaves `m` and `a` to the model.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Argument {
    pub(super) symbol: &'static str,
    pub(super) word: &'static str,
}

pub(super) const fn argument(symbol: &'static str, word: &'static str) -> Argument {
    Argument { symbol, word }
}

/// The only one that is no array.
pub(super) const TIME: Argument = argument("t", "t");
pub(super) const POSITIONS: Argument = argument("q", "positions");
pub(super) const RATES: Argument = argument("v", "rates");
pub(super) const ACCELERATIONS: Argument = argument("a", "accelerations");
pub(super) const STATES: Argument = argument("z", "states");
pub(super) const MEMORY: Argument = argument("memory", "memory");
pub(super) const PARAMETERS: Argument = argument("parameters", "parameters");

/// The memory as a function changes it in place. It reads [`MEMORY`] from a copy.
pub(super) const UPDATED_MEMORY: Argument = argument("memory", "updated");

/// Source for what a program reads at this place.
pub(super) fn entry(layout: &Layout, (array, index): (u8, usize)) -> String {
    if array == Program::CONSTANTS {
        return format!("{}[{index}]", PARAMETERS.word);
    }
    let arrays = [
        (POSITIONS, layout.position_range()),
        (RATES, layout.rate_range()),
        (STATES, layout.state_range()),
        (MEMORY, layout.memory_range()),
        (ACCELERATIONS, layout.acceleration_range()),
    ];
    match arrays.into_iter().find(|(_, range)| range.contains(&index)) {
        Some((array, range)) => format!("{}[{}]", array.word, index - range.start),
        None => TIME.word.into(),
    }
}
