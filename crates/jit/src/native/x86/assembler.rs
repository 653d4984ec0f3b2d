//! Encodes the few x86-64 instructions that straight-line arithmetic needs.

use crate::native::operand::{Address, Operand, Pool, Register, Width};

/// A general register, by its number in the encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::native) enum Gpr {
    Rcx = 1,
    Rdx = 2,
    Rbx = 3,
    Rsp = 4,
    Rbp = 5,
    Rsi = 6,
    Rdi = 7,
    R8 = 8,
    R9 = 9,
    R12 = 12,
    R13 = 13,
    R14 = 14,
    R15 = 15,
}

/// An operation in the 0F opcode map, by its opcode.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arithmetic {
    Sqrt = 0x51,
    Add = 0x58,
    Mul = 0x59,
    Sub = 0x5C,
    Div = 0x5E,
    /// This and the following treat the lanes as integers, and need more than one.
    AddBits = 0xD4,
    And = 0xDB,
    Xor = 0xEF,
}

/// The order of a fused multiply-add's operands, by its opcode: 231 is second·third + first.
#[derive(Clone, Copy)]
pub(super) enum Order {
    O132 = 0x98,
    O213 = 0xA8,
    O231 = 0xB8,
}

/// The fields of a VEX or EVEX instruction besides its operands.
#[derive(Clone, Copy)]
struct Opcode {
    /// 1 for 0F, 2 for 0F38, 3 for 0F3A.
    map: u8,
    /// 1 for 66 (packed), 3 for F2 (scalar).
    prefix: u8,
    byte: u8,
    /// VEX.W. EVEX.W is always set for doubles.
    wide: bool,
    /// Whether it uses mask register k1, which needs EVEX.
    masked: bool,
    needs_evex: bool,
    immediate: Option<u8>,
}

impl Opcode {
    const PACKED: Self =
        Self { map: 1, prefix: 1, byte: 0, wide: false, masked: false, needs_evex: false, immediate: None };
}

pub(in crate::native) struct Assembler {
    code: Vec<u8>,
    /// That of the instructions written from now on.
    pub(super) width: Width,
    has_evex: bool,
    numbers: Pool,
    /// For each reference to a number: where its displacement lies, where its instruction ends, and its offset.
    references: Vec<(usize, usize, usize)>,
}

impl Assembler {
    pub(super) fn new(width: Width, has_evex: bool) -> Self {
        Self { code: Vec::new(), width, has_evex, numbers: Pool::default(), references: Vec::new() }
    }

    /// The code, followed by its numbers. None if they are too far apart to address.
    pub(super) fn finish(mut self) -> Option<Vec<u8>> {
        const TRAP: u8 = 0xCC;
        self.code.resize(self.code.len().next_multiple_of(64), TRAP);
        for &(place, end, offset) in &self.references {
            let distance = i32::try_from(self.code.len() + offset - end).ok()?;
            self.code[place..place + 4].copy_from_slice(&distance.to_le_bytes());
        }
        self.code.extend(self.numbers.bytes());
        Some(self.code)
    }

    fn double(&self, byte: u8) -> Opcode {
        Opcode { prefix: if self.width == Width::One { 3 } else { 1 }, byte, ..Opcode::PACKED }
    }

    pub(in crate::native) fn copy(&mut self, to: Register, from: Operand) {
        match from {
            Operand::Register(register) if register == to => {}
            Operand::Register(_) => self.vector(Opcode { byte: 0x28, ..Opcode::PACKED }, to, 0, from),
            Operand::Memory(_) => self.vector(self.double(0x10), to, 0, from),
        }
    }

    pub(in crate::native) fn store(&mut self, to: Address, from: Register) {
        self.vector(self.double(0x11), from, 0, Operand::Memory(to));
    }

    /// `to = a ∘ b`, or `to = √b`.
    pub(super) fn arithmetic(&mut self, operation: Arithmetic, to: Register, a: Register, b: Operand) {
        let is_unary = operation == Arithmetic::Sqrt && self.width != Width::One;
        self.vector(self.double(operation as u8), to, if is_unary { 0 } else { a }, b);
    }

    /// `negate` is for the product and for the addend. The result replaces `first`.
    pub(super) fn mul_add(
        &mut self,
        order: Order,
        negate: [bool; 2],
        first: Register,
        second: Register,
        third: Operand,
    ) {
        let byte = order as u8 + 4 * u8::from(negate[0]) + 2 * u8::from(negate[1]) + u8::from(self.width == Width::One);
        self.vector(Opcode { map: 2, byte, wide: true, ..Opcode::PACKED }, first, second, third);
    }

    /// `to = if condition ≥ 0 { a } else { b }`, where `to` is none of the others.
    pub(super) fn select(&mut self, to: Register, [condition, a, b]: [Register; 3]) {
        const GREATER_OR_EQUAL: u8 = 0x1D;
        let compare = Opcode { immediate: Some(GREATER_OR_EQUAL), needs_evex: self.has_evex, ..self.double(0xC2) };
        let (zero, a) = (Operand::bits(0), Operand::Register(a));
        if self.has_evex {
            self.vector(compare, 1, condition, zero);
            self.vector(Opcode { map: 2, byte: 0x65, masked: true, needs_evex: true, ..Opcode::PACKED }, to, b, a);
        } else {
            self.vector(compare, to, condition, zero);
            self.vector(Opcode { map: 3, byte: 0x4B, immediate: Some(to << 4), ..Opcode::PACKED }, to, b, a);
        }
    }

    /// Gathers numbers into the first lanes of `to`, and zeros into the rest. Overwrites `spare`.
    pub(super) fn gather(&mut self, to: Register, spare: Register, numbers: &[Address]) {
        let width = self.width;
        for (pair, register) in numbers.chunks(2).zip([to, spare]) {
            self.width = Width::One;
            self.copy(register, Operand::Memory(pair[0]));
            if let Some(&high) = pair.get(1) {
                self.vector(Opcode { byte: 0x16, ..Opcode::PACKED }, register, register, Operand::Memory(high));
            }
        }
        self.width = width;
        if numbers.len() > 2 {
            let insert = Opcode { map: 3, byte: 0x18, immediate: Some(1), ..Opcode::PACKED };
            self.vector(insert, to, to, Operand::Register(spare));
        }
    }

    /// Shifts each lane's bits to the left.
    pub(super) fn shift(&mut self, register: Register, bits: u8) {
        let opcode = Opcode { byte: 0x73, immediate: Some(bits), ..Opcode::PACKED };
        self.vector(opcode, 6, register, Operand::Register(register));
    }

    /// Writes `body`, which must be under 128 bytes, to run only if a lane of `register` exceeds `limit`. Overwrites
    /// `register`, which must be one of the first 16.
    pub(super) fn if_any_exceeds(&mut self, register: Register, limit: f64, body: impl FnOnce(&mut Self)) {
        const GREATER: u8 = 0x1E;
        let compare = Opcode { immediate: Some(GREATER), ..self.double(0xC2) };
        let limit = Operand::number(limit);
        if self.width == Width::Eight {
            self.vector(compare, 1, register, limit);
            self.code.extend([0xC5, 0xF8, 0x98, 0xC9]); // kortestw k1, k1
        } else {
            self.vector(compare, register, register, limit);
            self.vector(Opcode { map: 2, byte: 0x0F, ..Opcode::PACKED }, register, 0, Operand::Register(register));
        }
        self.code.extend([0x74, 0]); // jz
        let start = self.code.len();
        body(self);
        self.code[start - 1] = i8::try_from(self.code.len() - start).expect("the body is short") as u8;
    }

    fn vector(&mut self, opcode: Opcode, register: Register, source: Register, last: Operand) {
        let bit = |number: u8, bit: u8| !number >> bit & 1;
        let scale = self.width.bytes();
        let (base, shortens) = match last {
            Operand::Register(register) => (register, false),
            Operand::Memory(Address::At(base, offset)) => {
                (base as u8, short(offset, 1).is_none() && short(offset, scale).is_some())
            }
            Operand::Memory(Address::Number(_)) => (0, false),
        };
        let length = self.width as u8 / 4;
        let evex = opcode.needs_evex || length == 2 || (register | source | base) >= 16 || self.has_evex && shortens;
        let extensions = bit(register, 3) << 7 | bit(base, 4) << 6 | bit(base, 3) << 5 | opcode.map;
        let source_and_prefix = (!source & 15) << 3 | opcode.prefix;
        if evex {
            let last_byte = length << 5 | bit(source, 4) << 3 | u8::from(opcode.masked);
            self.code.extend([0x62, extensions | bit(register, 4) << 4, 0x84 | source_and_prefix, last_byte]);
        } else if opcode.map == 1 && base < 8 {
            self.code.extend([0xC5, bit(register, 3) << 7 | source_and_prefix | length << 2]);
        } else {
            self.code.extend([0xC4, extensions, u8::from(opcode.wide) << 7 | source_and_prefix | length << 2]);
        }
        self.code.push(opcode.byte);
        self.operands(register, last, if evex { scale } else { 1 }, opcode.immediate);
    }

    /// The ModRM byte and all that follows it. A one-byte displacement counts in units of `scale`.
    fn operands(&mut self, register: u8, last: Operand, scale: i32, immediate: Option<u8>) {
        let register = (register & 7) << 3;
        match last {
            Operand::Register(other) => self.code.push(0xC0 | register | other & 7),
            Operand::Memory(Address::At(base, offset)) => {
                let (short, base) = (short(offset, scale), base as u8 & 7);
                self.code.push(if short.is_some() { 0x40 } else { 0x80 } | register | base);
                if base == Gpr::Rsp as u8 {
                    self.code.push(0x24);
                }
                match short {
                    Some(offset) => self.code.extend(offset.to_le_bytes()),
                    None => self.code.extend(offset.to_le_bytes()),
                }
            }
            Operand::Memory(Address::Number(bits)) => {
                let offset = self.numbers.offset(bits, self.width);
                self.code.extend([register | 5, 0, 0, 0, 0]);
                self.references.push((self.code.len() - 4, self.code.len() + usize::from(immediate.is_some()), offset));
            }
        }
        self.code.extend(immediate);
    }

    fn general(&mut self, opcode: u8, register: Gpr, last: Operand) {
        let base = match last {
            Operand::Register(base) => base,
            Operand::Memory(Address::At(base, _)) => base as u8,
            Operand::Memory(Address::Number(_)) => 0,
        };
        self.code.extend([0x48 | (register as u8 >> 3) << 2 | base >> 3, opcode]);
        self.operands(register as u8, last, 1, None);
    }

    pub(super) fn copy_pointer(&mut self, to: Gpr, from: Gpr) {
        self.general(0x8B, to, Operand::Register(from as u8));
    }

    pub(super) fn load_pointer(&mut self, to: Gpr, from: Address) {
        self.general(0x8B, to, Operand::Memory(from));
    }

    pub(super) fn point_at(&mut self, to: Gpr, address: Address) {
        self.general(0x8D, to, Operand::Memory(address));
    }

    pub(super) fn set(&mut self, to: Gpr, value: u64) {
        self.code.extend([0x48 | to as u8 >> 3, 0xB8 | to as u8 & 7]);
        self.code.extend(value.to_le_bytes());
    }

    pub(super) fn push(&mut self, register: Gpr) {
        self.stack(0x50, register);
    }

    pub(super) fn pop(&mut self, register: Gpr) {
        self.stack(0x58, register);
    }

    fn stack(&mut self, opcode: u8, register: Gpr) {
        if register as u8 >= 8 {
            self.code.push(0x41);
        }
        self.code.push(opcode | register as u8 & 7);
    }

    /// Calls a function, through r9.
    pub(super) fn call(&mut self, function: *const ()) {
        self.set(Gpr::R9, function as u64);
        self.clear_upper_lanes();
        self.code.extend([0x41, 0xFF, 0xD1]);
    }

    pub(super) fn ret(&mut self) {
        self.clear_upper_lanes();
        self.code.push(0xC3);
    }

    /// `vzeroupper`, without which the SSE code that runs next is slow on some processors.
    pub(super) fn clear_upper_lanes(&mut self) {
        if self.width.bytes() > 16 {
            self.code.extend([0xC5, 0xF8, 0x77]);
        }
    }
}

/// The scale is a power of two.
fn short(offset: i32, scale: i32) -> Option<i8> {
    i8::try_from(offset >> scale.trailing_zeros()).ok().filter(|_| offset & (scale - 1) == 0)
}
