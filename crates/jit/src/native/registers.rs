//! Keeps values in registers, and when they run out evicts the one whose next use is furthest (Belady's rule).

use dalembert_expr::{Program, Value};

use super::isa::{Assembler, SCRATCH};
use super::operand::{Address, Operand, Register};

const NEVER: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Whereabouts {
    register: Option<Register>,
    home: Option<Address>,
    /// The step that uses it next.
    next_use: u32,
}

pub(super) struct Registers {
    pub(super) asm: Assembler,
    values: Vec<Whereabouts>,
    /// For each operand of each step, the first later step that uses the same value.
    later_uses: Vec<[u32; 3]>,
    holders: Vec<Value>,
    /// The next use of what each register holds.
    next_uses: [u32; 32],
    /// A bit for each register that holds nothing.
    free: u32,
    /// A bit for each register that the current instruction needs.
    pinned: u32,
    slot_bytes: i32,
    free_slots: Vec<i32>,
    pub(super) scratch_bytes: i32,
}

impl Registers {
    pub(super) fn new(program: &Program, asm: Assembler, count: usize, slot_bytes: i32) -> Self {
        let steps = program.steps();
        let mut values = vec![Whereabouts { register: None, home: None, next_use: NEVER }; steps.len()];
        let mut later_uses = vec![[NEVER; 3]; steps.len()];
        for (now, step) in steps.iter().enumerate().rev() {
            for (place, operand) in step.operands().enumerate() {
                later_uses[now][place] = values[operand as usize].next_use;
            }
            step.operands().for_each(|operand| values[operand as usize].next_use = now as u32);
        }
        let (holders, free) = (vec![0; count], u32::MAX >> (32 - count));
        Self {
            asm,
            values,
            later_uses,
            holders,
            next_uses: [0; 32],
            free,
            pinned: 0,
            slot_bytes,
            free_slots: Vec::new(),
            scratch_bytes: 0,
        }
    }

    /// Starts a step: its operands' registers are pinned, and their next uses now lie beyond it.
    pub(super) fn begin(&mut self, now: usize, operands: impl Iterator<Item = Value>) {
        self.pinned = 0;
        for (operand, next_use) in operands.zip(self.later_uses[now]) {
            let value = &mut self.values[operand as usize];
            value.next_use = next_use;
            if let Some(register) = value.register {
                self.next_uses[usize::from(register)] = next_use;
                self.pinned |= 1 << register;
            }
        }
    }

    /// The step that next uses a value, after the current one.
    pub(super) fn next_use(&self, value: Value) -> u32 {
        self.values[value as usize].next_use
    }

    pub(super) fn is_dead(&self, value: Value) -> bool {
        self.next_use(value) == NEVER
    }

    /// Frees the register and the slot of a value that is not used again.
    pub(super) fn release_if_dead(&mut self, value: Value) {
        if self.is_dead(value) {
            self.take_register(value);
            if let Some(Address::At(SCRATCH, offset)) = self.values[value as usize].home.take() {
                self.free_slots.push(offset);
            }
        }
    }

    /// Takes a value's register from it, without saving it.
    fn take_register(&mut self, value: Value) -> Option<Register> {
        self.values[value as usize].register.take().inspect(|register| self.free |= 1 << register)
    }

    /// Records that a value is in memory at `home`, unless it already has a home.
    pub(super) fn settle(&mut self, value: Value, home: Address) {
        self.values[value as usize].home.get_or_insert(home);
    }

    /// Records that `register` now holds `value`.
    pub(super) fn assign(&mut self, value: Value, register: Register) {
        self.holders[usize::from(register)] = value;
        self.next_uses[usize::from(register)] = self.next_use(value);
        self.values[value as usize].register = Some(register);
        self.free &= !(1 << register);
        self.pinned |= 1 << register;
    }

    /// A register that holds nothing.
    pub(super) fn vacant(&mut self) -> Register {
        if self.free == 0 {
            // With the register in its lowest bits, the furthest use is a plain maximum, which vectorises.
            let rank = |register: u32| (self.next_uses[register as usize].min(NEVER >> 6) << 5 | register) as i32;
            let ranks = (0..32).map(|register| if self.pinned & 1 << register == 0 { rank(register) } else { 0 });
            self.evict(self.holders[ranks.fold(0, i32::max) as usize % 32]);
        }
        self.free.trailing_zeros() as Register
    }

    /// For an instruction that reads all its operands before it writes: perhaps that of one which is not used again.
    pub(super) fn for_result(&mut self, operands: &[Value]) -> Register {
        for &operand in operands {
            if self.is_dead(operand) {
                self.take_register(operand);
            }
        }
        self.vacant()
    }

    /// For an instruction that overwrites a copy of `operand`: its own if it is not used again.
    pub(super) fn for_overwriting(&mut self, operand: Value) -> Register {
        self.is_dead(operand).then(|| self.take_register(operand)).flatten().unwrap_or_else(|| self.vacant())
    }

    fn evict(&mut self, value: Value) {
        self.in_memory(value);
        self.take_register(value);
    }

    /// Empties every register, as a call requires.
    pub(super) fn evict_all(&mut self) {
        for register in 0..self.holders.len() {
            if self.free >> register & 1 == 0 {
                self.evict(self.holders[register]);
            }
        }
    }

    /// The first of `count` adjacent slots of scratch memory.
    pub(super) fn slots(&mut self, count: usize) -> i32 {
        if count == 1
            && let Some(offset) = self.free_slots.pop()
        {
            return offset;
        }
        let size = count as i32 * self.slot_bytes;
        let offset = (self.scratch_bytes as u32).next_multiple_of(1 << size.trailing_zeros().min(6)) as i32;
        self.scratch_bytes = offset + size;
        offset
    }

    /// Where a value is in memory, after storing it if need be.
    pub(super) fn in_memory(&mut self, value: Value) -> Address {
        let Whereabouts { register, home, .. } = self.values[value as usize];
        home.unwrap_or_else(|| {
            let home = Address::At(SCRATCH, self.slots(1));
            self.asm.store(home, register.expect("a live value is somewhere"));
            self.settle(value, home);
            home
        })
    }

    /// The register of a value, after loading it if need be.
    pub(super) fn in_register(&mut self, value: Value) -> Register {
        let from = self.anywhere(value);
        if let Operand::Register(register) = from {
            return register;
        }
        let register = self.vacant();
        self.asm.copy(register, from);
        self.assign(value, register);
        register
    }

    /// Where a value is, without moving it.
    pub(super) fn anywhere(&self, value: Value) -> Operand {
        let Whereabouts { register, home, .. } = self.values[value as usize];
        register.map(Operand::Register).or(home.map(Operand::Memory)).expect("a live value is somewhere")
    }
}
