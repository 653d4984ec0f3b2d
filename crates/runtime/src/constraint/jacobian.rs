//! The whitened Jacobian B = G·L⁻ᵀ of some rows, and their Delassus matrix W = B·Bᵀ = G·M⁻¹·Gᵀ.
//!
//! Each row gets a *place*. The rows of one element, which is a constraint or a contact with its friction, stay
//! together. Elements that move a block of M in common form an *island*, and are ordered so that W is banded. Each
//! element is divided by the length of its longest row, so that W's entries are at most 1 in any units.

use std::ops::Range;

use crate::equations::{Equations, MassMatrix};
use crate::linear::strip::{self, LANES, Lanes};
use crate::linear::{Band, Envelope, Incidence, Ordering, refill, zero};
use crate::scales::Scales;
use crate::state::State;

/// Rows that share nothing with any others.
#[derive(Clone)]
pub(crate) struct Island {
    pub(crate) places: Range<usize>,
    panels: Range<usize>,
    /// How many rates they involve.
    pub(crate) freedoms: usize,
}

/// The dense part of B that lies on some blocks of M: a short row for each place that involves them, in strips.
#[derive(Clone)]
struct Panel {
    columns: Range<usize>,
    start: usize,
}

#[derive(Clone, Default)]
pub(crate) struct Jacobian {
    /// The rows as they were asked for, ascending, with the place of each; and the order of M that this was laid out for.
    wanted: Vec<usize>,
    places: Vec<usize>,
    generation: Option<usize>,
    /// The row at each place.
    rows: Vec<usize>,
    elements: Vec<Range<usize>>,
    islands: Vec<Island>,
    panels: Vec<Panel>,
    /// The places in each panel.
    members: Incidence,
    /// Where each entry of each row's gradient goes.
    slots: Vec<usize>,
    entries: Vec<Lanes>,
    /// How many columns of zeros each strip of one panel begins with. In a tree, those are the limbs beyond its rows.
    leads: Vec<usize>,
    scales: Vec<f64>,
    delassus: Band,
    plan: Plan,
}

/// Scratch space for laying out.
#[derive(Clone, Default)]
struct Plan {
    elements: Vec<Range<usize>>,
    touched: Incidence,
    ordering: Ordering,
    columns_of: Vec<Range<usize>>,
    /// By a panel's first column.
    panel_of: Vec<usize>,
    ends: Vec<usize>,
    envelope: Envelope,
}

impl Jacobian {
    /// Readies it for these rows, ascending. Returns whether their places have changed.
    pub(super) fn lay_out(&mut self, state: &State, mass: &MassMatrix, rows: &[usize]) -> bool {
        if self.generation.replace(mass.generation()) == Some(mass.generation()) && self.wanted == rows {
            return false;
        }
        refill(&mut self.wanted, rows.iter().copied());
        self.order_rows(state, mass);
        self.join_blocks(mass);
        self.make_panels(state, mass);

        let Plan { ends, envelope, touched, .. } = &mut self.plan;
        ends.clear();
        self.elements.iter().for_each(|element| ends.extend(element.clone().map(|_| element.end)));
        for element in &self.elements {
            let last = |&panel: &usize| self.members.of(panel).last().map_or(0, |&place| ends[place]);
            let end = element.clone().flat_map(|place| touched.of(place)).map(last).fold(element.end, usize::max);
            // Later elements look only forwards, so they do not see this.
            ends[element.clone()].fill(end);
        }
        envelope.set(ends.iter().copied());
        self.delassus.reset(envelope);
        true
    }

    /// Leaves the blocks of each element in the plan.
    fn order_rows(&mut self, state: &State, mass: &MassMatrix) {
        let (all, topology) = (&state.description().rows, state.topology());
        let Plan { elements, touched, ordering, .. } = &mut self.plan;
        elements.clear();
        touched.clear();
        for element in self.wanted.chunk_by(|&a, &b| topology.element_of(a) == topology.element_of(b)) {
            let start = elements.last().map_or(0, |last| last.end);
            elements.push(start..start + element.len());
            touched.push(element.iter().flat_map(|&row| &all[row].rates).map(|&rate| mass.locate(rate).0));
        }
        ordering.arrange(touched, mass.blocks().len());
        self.places.resize(self.wanted.len(), 0);
        self.rows.clear();
        self.elements.clear();
        self.islands.clear();
        for component in ordering.components() {
            let first = self.rows.len();
            for element in ordering.order()[component.clone()].iter().map(|&index| elements[index].clone()) {
                self.elements.push(self.rows.len()..self.rows.len() + element.len());
                for index in element {
                    self.places[index] = self.rows.len();
                    self.rows.push(self.wanted[index]);
                }
            }
            self.islands.push(Island { places: first..self.rows.len(), panels: 0..0, freedoms: 0 });
        }
    }

    /// Gives neighbouring blocks of M one panel if the same elements move them, as a free body's contacts do. Leaves
    /// the columns of each block's panel in the plan.
    fn join_blocks(&mut self, mass: &MassMatrix) {
        let Plan { touched, columns_of, .. } = &mut self.plan;
        self.members.transpose(touched, mass.blocks().len());
        columns_of.clear();
        while let Some(first) = mass.blocks().get(columns_of.len()) {
            let movers = self.members.of(columns_of.len());
            let last = (columns_of.len()..mass.blocks().len()).take_while(|&it| self.members.of(it) == movers).last();
            let last = last.expect("the first block is among them");
            columns_of.resize(last + 1, first.start..mass.blocks()[last].end);
        }
    }

    /// Leaves the panels of each place in the plan.
    fn make_panels(&mut self, state: &State, mass: &MassMatrix) {
        let (all, Plan { touched, panel_of, columns_of, .. }) = (&state.description().rows, &mut self.plan);
        let columns = |rate: usize| &columns_of[mass.locate(rate).0];
        refill(panel_of, (0..mass.size()).map(|_| usize::MAX));
        touched.clear();
        self.panels.clear();
        for island in &mut self.islands {
            island.panels.start = self.panels.len();
            for &row in &self.rows[island.places.clone()] {
                touched.push(all[row].rates.iter().map(|&rate| columns(rate)).map(|columns| {
                    if panel_of[columns.start] == usize::MAX {
                        panel_of[columns.start] = self.panels.len();
                        island.freedoms += columns.len();
                        self.panels.push(Panel { columns: columns.clone(), start: 0 });
                    }
                    panel_of[columns.start]
                }));
            }
            island.panels.end = self.panels.len();
        }
        self.members.transpose(touched, self.panels.len());
        let mut count = 0;
        for (index, panel) in self.panels.iter_mut().enumerate() {
            panel.start = count;
            count += self.members.of(index).len().div_ceil(LANES) * panel.columns.len();
        }
        self.entries.resize(count, [0.0; LANES]);
        self.slots.clear();
        for (place, &row) in self.rows.iter().enumerate() {
            self.slots.extend(all[row].rates.iter().map(|&rate| {
                let index = panel_of[columns(rate).start];
                let (Panel { columns, start }, whitened) = (&self.panels[index], mass.locate(rate).1);
                let member = self.members.of(index).partition_point(|&other| other < place);
                (start + member / LANES * columns.len() + whitened - columns.start) * LANES + member % LANES
            }));
        }
    }

    /// Takes in the gradients. With `units`, a size for each coordinate stands in for the masses.
    pub(super) fn load(&mut self, equations: &Equations, scales: &Scales, units: Option<&[f64]>) {
        let (rows, mut slots) = (&equations.rows, self.slots.as_slice());
        let entries = self.entries.as_flattened_mut();
        entries.fill(0.0);
        for &row in &self.rows {
            let own = slots.split_off(..rows.entries(row).len()).expect("each entry has a slot");
            if !scales.gradients().is_rounded_zero(rows, row) {
                match units {
                    None => own.iter().zip(rows.entries(row)).for_each(|(&slot, &entry)| entries[slot] = entry),
                    Some(units) => own
                        .iter()
                        .zip(rows.gradient(row))
                        .for_each(|(&slot, (rate, entry))| entries[slot] = entry * units[rate]),
                }
            }
        }
        self.delassus.clear();
        for (index, Panel { columns, start }) in self.panels.iter().enumerate() {
            let (members, size) = (self.members.of(index), columns.len());
            let panel = &mut self.entries[*start..][..members.len().div_ceil(LANES) * size];
            self.leads.clear();
            for strip in panel.chunks_exact_mut(size) {
                let lead = strip.iter().position(|column| *column != [0.0; LANES]).unwrap_or(size);
                self.leads.push(lead);
                if units.is_none() {
                    equations.mass.whiten_strip(columns.start + lead, &mut strip[lead..]);
                }
            }
            let strips = || members.chunks(LANES).zip(panel.chunks_exact(size)).zip(&self.leads);
            for (count, ((places, strip), &lead)) in strips().enumerate() {
                for ((others, other_strip), &other_lead) in strips().take(count + 1) {
                    let lead = lead.max(other_lead);
                    self.delassus.add_tile(places, others, &strip::products(&strip[lead..], &other_strip[lead..]));
                }
            }
        }
        self.normalise(equations, scales);
    }

    /// Divides W by the elements' scales, and fills in its upper half. The panels stay unscaled.
    fn normalise(&mut self, equations: &Equations, scales: &Scales) {
        zero(&mut self.scales, self.rows.len());
        for element in &self.elements {
            let longest = element.clone().map(|place| self.delassus[(place, place)]).fold(0.0, f64::max).sqrt();
            let scale = longest * scales.gradients().fading(&equations.rows, &self.rows[element.clone()]);
            self.scales[element.clone()].fill(if scale > 0.0 { scale.recip() } else { 1.0 });
        }
        self.delassus.scale_lower_half_and_mirror(&self.scales);
    }

    /// The row at each place.
    pub(crate) fn rows(&self) -> &[usize] {
        &self.rows
    }

    /// The place of a row that was asked for.
    pub(crate) fn place(&self, row: usize) -> usize {
        self.places[self.wanted.binary_search(&row).expect("the row has a place")]
    }

    pub(crate) fn islands(&self) -> &[Island] {
        &self.islands
    }

    /// What each place's row has been multiplied by. So is its motion; its force is divided by the same.
    pub(crate) fn weights(&self) -> &[f64] {
        &self.scales
    }

    pub(crate) fn delassus(&self) -> &Band {
        &self.delassus
    }

    /// Where an island's whitened rates lie.
    pub(crate) fn blocks(&self, island: &Island) -> impl Iterator<Item = Range<usize>> {
        self.panels[island.panels.clone()].iter().map(|panel| panel.columns.clone())
    }

    #[inline]
    fn each_strip(&self, mut visit: impl FnMut(&[usize], Range<usize>, &[Lanes])) {
        for (index, Panel { columns, start }) in self.panels.iter().enumerate() {
            let mut rest = &self.entries[*start..];
            for places in self.members.of(index).chunks(LANES) {
                visit(places, columns.clone(), rest.split_off(..columns.len()).expect("each place has its strip"));
            }
        }
    }

    /// The motion of each place under a whitened motion: B·u.
    pub(crate) fn multiply(&self, motion: &[f64], by_place: &mut Vec<f64>) {
        zero(by_place, self.rows.len());
        self.each_strip(|places, columns, strip| {
            let parts = strip::times(strip, &motion[columns]);
            places.iter().zip(parts).for_each(|(&place, part)| by_place[place] += self.scales[place] * part);
        });
    }

    /// Adds the whitened effect of a force at each place: Bᵀ·λ.
    pub(crate) fn add_effect(&self, forces: &[f64], motion: &mut [f64]) {
        self.each_strip(|places, columns, strip| {
            let force = |lane: usize| places.get(lane).map_or(0.0, |&place| self.scales[place] * forces[place]);
            strip::add_rows(&mut motion[columns], std::array::from_fn(force), strip);
        });
    }
}
