//! What the instructions of every processor work on.

use dalembert_expr::Map;

use super::isa::Gpr;

/// A vector register, from 0 to 31.
pub(super) type Register = u8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Address {
    /// A base and an offset in bytes.
    At(Gpr, i32),
    /// The number with these bits, stored after the code.
    Number(u64),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Operand {
    Register(Register),
    Memory(Address),
}

impl Operand {
    pub(super) fn bits(bits: u64) -> Self {
        Self::Memory(Address::Number(bits))
    }

    pub(super) fn number(value: f64) -> Self {
        Self::bits(value.to_bits())
    }
}

/// How many numbers an instruction works on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(target_arch = "aarch64", expect(dead_code, reason = "NEON has two lanes"))]
pub(super) enum Width {
    One = 1,
    Two = 2,
    Four = 4,
    Eight = 8,
}

impl Width {
    pub(super) fn bytes(self) -> i32 {
        8 * self as i32
    }
}

/// The numbers that follow the code.
#[derive(Default)]
pub(super) struct Pool {
    numbers: Vec<u64>,
    offsets: Map<(u64, Width), usize>,
}

impl Pool {
    /// The offset in bytes of an aligned vector that has `bits` in every lane.
    pub(super) fn offset(&mut self, bits: u64, width: Width) -> usize {
        *self.offsets.entry((bits, width)).or_insert_with(|| {
            let index = self.numbers.len().next_multiple_of(width as usize);
            self.numbers.resize(index + width as usize, bits);
            8 * index
        })
    }

    pub(super) fn bytes(&self) -> impl Iterator<Item = u8> {
        self.numbers.iter().flat_map(|bits| bits.to_ne_bytes())
    }
}
