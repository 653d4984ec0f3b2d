//! Takes the jump at ±π out of `atan2`, where it would be a jump in a position or an energy.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use dalembert_expr::{Derivative, Expr, Function, Kind, Map, Node, Set, Substitution};
use dalembert_model::Span;
use dalembert_system::SwitchKind;

use super::frozen::{Choice, Entry, Frozen};
use super::memory::{Group, Memory};
use crate::variables::Variables;

/// What a value is used as, which decides the jumps that it cannot have.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Quantity {
    /// The residual of a constraint on positions, which cannot have a corner at ±π either.
    Residual,
    /// A length, a gap or an energy. It is left alone where it is continuous as it is written.
    Level,
    /// An angle of rotation, for which a whole turn is no jump.
    Rotation,
    /// An extension or a speed. It may jump if the user asks for that, by `atan2(sin(u), cos(u))`.
    Deflection,
}

/// The angles whose turns are counted.
#[derive(Default)]
pub(crate) struct Turns {
    /// Whether the model has written an `atan2` so far. If not, no value needs searching.
    is_written: bool,
    /// Those written as `atan2(sin(u), cos(u))`. A point on a unit circle may give the same node without meaning it.
    wraps: Set<Expr>,
    /// The turns of each angle.
    counts: Map<Expr, Expr>,
    /// Values whose `atan2` has been dealt with.
    settled: Set<Expr>,
    guards: Vec<(Expr, Span)>,
}

/// What a search of a value has met.
#[derive(Default)]
struct Found {
    /// Each `atan2` that counts for more than its direction.
    angles: Vec<Expr>,
    switches: Vec<Expr>,
    settled: Vec<Expr>,
}

impl Turns {
    pub(super) fn note_arc_tangent(&mut self, angle: Expr, is_wrap: bool, variables: &mut Variables) {
        self.is_written = true;
        if is_wrap {
            self.wraps.extend([angle, variables.real(angle)]);
        }
    }

    /// The guards that must end a step for the memory to be brought up to date, and where each was asked for.
    pub(crate) fn take_guards(&mut self) -> Vec<(Expr, Span)> {
        std::mem::take(&mut self.guards)
    }

    /// A constant c, if a residual has jumps and each is a multiple of 2π·c. It then needs no count of turns.
    pub(super) fn common_factor(&self, residual: Expr, frozen: &Frozen) -> Option<Expr> {
        let found = self.search(residual, Quantity::Residual, frozen);
        let slopes: Vec<Expr> =
            found.angles.iter().map(|&angle| Derivative::with_respect_to(angle).of(residual)).collect();
        if !(found.switches.is_empty() && found.settled.is_empty() && slopes.iter().all(|slope| slope.is_fixed())) {
            return None;
        }
        let divides = |factor: Expr, slope: Expr| slope.unsigned() == factor || is_whole(slope / factor);
        slopes.iter().map(|slope| slope.unsigned()).find(|&factor| slopes.iter().all(|&slope| divides(factor, slope)))
    }

    /// The value with each `atan2` that would make it jump followed through ±π, from its principal value at the start.
    pub(super) fn continuous(
        &mut self,
        (value, quantity, span): (Expr, Quantity, Span),
        variables: &mut Variables,
        frozen: &mut Frozen,
        memory: &mut Memory,
    ) -> Expr {
        let Found { mut angles, switches, settled } = self.search(value, quantity, frozen);
        // An angle that keeps its jump, and that a switch depends on, must not jump while that switch is frozen.
        let mut held: Map<Expr, Entry> = Map::default();
        if !angles.is_empty() && matches!(quantity, Quantity::Level | Quantity::Deflection) {
            let jumping = self.jumping(variables.real(value), quantity, frozen);
            for switch in switches.iter().filter_map(|switch| switch.as_input()) {
                let entry = &frozen.entries()[switch.index as usize];
                let within = self.search(entry.guard, quantity, frozen).angles.into_iter();
                held.extend(within.filter(|angle| !jumping.contains(angle)).map(|angle| (angle, entry.clone())));
            }
            angles
                .retain(|&angle| jumping.contains(&variables.real(angle)) || held.contains_key(&variables.real(angle)));
        }
        if angles.is_empty() {
            return value;
        }
        let mut substitution = Substitution::new(settled.into_iter().map(|part| (part, part)));
        // An angle or a switch may lie within another, which is then the younger.
        let mut parts = [angles, switches].concat();
        parts.sort_unstable();
        for part in parts {
            let image = if let Some(switch) = part.as_input() {
                let entry = frozen.entries()[switch.index as usize].clone();
                let guard = substitution.of(entry.guard);
                if guard == entry.guard { part } else { frozen.add(Entry { guard, ..entry }) }
            } else if let Some(user) = held.get(&variables.real(part)) {
                self.hold(substitution.of(part), user, variables, frozen)
            } else {
                self.follow(substitution.of(part), span, variables, memory)
            };
            substitution.insert(part, image);
        }
        substitution.of(value)
    }

    fn follow(&mut self, angle: Expr, span: Span, variables: &mut Variables, memory: &mut Memory) -> Expr {
        let principal = variables.real(angle);
        if principal.is_fixed() {
            return angle;
        }
        let turns = *self.counts.entry(principal).or_insert_with(|| {
            let (turns, guard) = memory.count_turns_from_zero(principal, Group::ArcTangent);
            self.guards.push((guard, span));
            turns
        });
        self.turned(angle, principal, turns)
    }

    /// A bushing's angle about z, followed through ±π.
    pub(super) fn twist(&mut self, angle: Expr, span: Span, variables: &mut Variables, memory: &mut Memory) -> Expr {
        let principal = variables.real(angle);
        if principal.is_fixed() {
            return angle;
        }
        let (turns, guard) = memory.count_turns_from_zero(principal, Group::Twist);
        self.guards.push((guard, span));
        self.turned(angle, principal, turns)
    }

    /// The principal value, which runs on past ±π until the step ends there. `user` is a switch that depends on it.
    fn hold(&mut self, angle: Expr, user: &Entry, variables: &mut Variables, frozen: &mut Frozen) -> Expr {
        let principal = variables.real(angle);
        let Node::Atan2(y, _) = principal.node() else { return angle };
        let side = frozen.add(Entry { guard: y, choice: Choice::Sign(SwitchKind::Quiet), ..user.clone() });
        let turns = Expr::select(side, (-FRAC_PI_2 - principal).step(), -(principal - FRAC_PI_2).step());
        self.turned(angle, principal, turns)
    }

    fn turned(&mut self, angle: Expr, principal: Expr, turns: Expr) -> Expr {
        self.settled.extend([turns, angle + TAU * turns, principal + TAU * turns].map(Expr::unsigned));
        angle + TAU * turns
    }

    /// The angles for which some term of a sum is not the same expression at π as at −π.
    fn jumping(&self, sum: Expr, quantity: Quantity, frozen: &mut Frozen) -> Set<Expr> {
        let (mut pending, mut seen, mut jumping) = (vec![sum], Set::default(), Set::default());
        while let Some(term) = pending.pop().map(Expr::unsigned) {
            match term.node() {
                _ if self.settled.contains(&term) || !seen.insert(term) => {}
                Node::Add(a, b) | Node::Sub(a, b) => pending.extend([a, b]),
                Node::Mul(factor, rest) | Node::Div(rest, factor) if factor.is_fixed() => pending.push(rest),
                _ => jumping.extend(self.search(term, quantity, frozen).angles.into_iter().filter(|&angle| {
                    let (term, angle) = (frozen.thaw(term), frozen.thaw(angle));
                    let [above, below] = [PI, -PI].map(|end| Substitution::new([(angle, Expr::from(end))]).of(term));
                    above != below
                })),
            }
        }
        jumping
    }

    /// Looks through a value, and through the guards of its switches.
    fn search(&self, value: Expr, quantity: Quantity, frozen: &Frozen) -> Found {
        let (mut found, mut seen) = (Found::default(), Set::default());
        // Each part comes with whether a whole turn added to it would change nothing.
        let mut pending = Vec::from_iter(self.is_written.then_some((value, quantity == Quantity::Rotation)));
        while let Some((part, is_periodic)) = pending.pop() {
            let part = part.unsigned();
            match part.node() {
                _ if part.is_fixed() || !seen.insert((part, is_periodic)) => {}
                _ if self.settled.contains(&part) => found.settled.push(part),
                Node::Add(a, b) | Node::Sub(a, b) => pending.extend([(a, is_periodic), (b, is_periodic)]),
                Node::Mul(factor, rest) if is_whole(factor) => pending.push((rest, is_periodic)),
                Node::Select(test, a, b) => pending.extend([(test, false), (a, is_periodic), (b, is_periodic)]),
                Node::Call(Function::Sin | Function::Cos | Function::Tan, angle) => pending.push((angle, true)),
                Node::Input(input) if input.kind == Kind::Switch => {
                    found.switches.push(part);
                    pending.push((frozen.entries()[input.index as usize].guard, false));
                }
                Node::Atan2(y, x) => {
                    if !(is_periodic || quantity == Quantity::Deflection && self.wraps.contains(&part)) {
                        found.angles.push(part);
                    }
                    pending.extend([(y, false), (x, false)]);
                }
                node => pending.extend(node.operands().map(|operand| (operand, false))),
            }
        }
        found
    }
}

fn is_whole(value: Expr) -> bool {
    value.as_constant().is_some_and(|number| number.fract() == 0.0)
}
