//! When the rounds of an impact end.
//!
//! Contacts can strike one another again and again at one instant. Each two rounds then leave at most e times the
//! speeds that could still rebound, so they end in one of two ways. Either they collapse, and their limit is a plastic
//! impact; or they part after so many rounds that little of the rebound is left. Once that little is within the
//! tolerance, a plastic impact stands for both. Elastic rounds lose nothing, and are all taken.

/// A plastic round counts as leaving this share, so that it is the return of a contact that ends the rounds, and not one
/// plastic contact among elastic ones.
const PLASTIC: f64 = 1e-3;

/// A body that fits exactly between two elastic walls would rebound for ever.
const MOST_ROUNDS: usize = 100_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Next {
    Strike,
    /// The limit of the rounds.
    Collapse,
    /// They have not lost enough to have a limit.
    GiveUp,
}

pub(super) struct Rounds {
    count: usize,
    /// The logarithm of the share of the speeds that the rounds have left.
    attenuation: f64,
    /// For each site that has been struck: how often, and the logarithm of its first approach less the attenuation then.
    struck: Vec<Option<(usize, f64)>>,
}

impl Rounds {
    pub(super) fn new(sites: usize) -> Self {
        Self { count: 0, attenuation: 0.0, struck: vec![None; sites] }
    }

    /// Decides a round. Each contact that approaches is given as (site, its restitution, its approach in units of the
    /// speed that counts as steady).
    pub(super) fn next(&mut self, approaching: impl Iterator<Item = (usize, f64, f64)>) -> Next {
        let (mut is_spent, mut restitution) = (true, 0.0_f64);
        for (site, own, approach) in approaching {
            let (count, first) =
                self.struck[site].get_or_insert((0, approach.clamp(1.0, 1e16).ln() - self.attenuation));
            is_spent &= *count >= 2 && *first + self.attenuation <= 0.0;
            (*count, restitution) = (*count + 1, restitution.max(own));
        }
        self.attenuation += restitution.sqrt().max(PLASTIC).ln();
        self.count += 1;
        match (is_spent, self.count > MOST_ROUNDS) {
            (_, true) => Next::GiveUp,
            (true, false) => Next::Collapse,
            (false, false) => Next::Strike,
        }
    }

    pub(super) fn has_struck(&self, site: usize) -> bool {
        self.struck[site].is_some()
    }

    /// Whether even plastic impacts have failed to end them.
    pub(super) fn is_endless(&self) -> bool {
        self.count > MOST_ROUNDS + 8
    }
}
