//! A site as a stiff spring, for one round of the augmented Lagrangian method.

use super::problem::{Normal, Site, reciprocal};
use crate::linear::{larger, length};

#[derive(Clone, Copy)]
pub(super) struct Anchor {
    /// Of the normal, and of the slip.
    stiffness: [f64; 2],
    /// Whether it is a rigid contact with friction. Any other site keeps the radius of its disc for the round.
    is_cone: bool,
    radius: f64,
    /// The impulse if it had no bounds; and how the speeds change along the line of search.
    trial: [f64; 3],
    pub(super) along: [f64; 3],
}

/// An impulse, and how it falls with the speeds.
#[derive(Default)]
pub(super) struct Response {
    pub(super) impulse: [f64; 3],
    pub(super) slopes: [[f64; 3]; 3],
}

impl Anchor {
    /// For a site that has these speeds, and springs this many times as stiff as its inertia.
    pub(super) fn new(site: &Site, [mut gap, x, y]: [f64; 3], stiffness: f64) -> Self {
        let is_cone =
            matches!(site.normal, Normal::Unilateral) && site.mu > 0.0 && site.inertia[0] * site.inertia[1] > 0.0;
        let (mut inertia, radius) = (site.inertia, site.radius(site.impulse[0]));
        if is_cone {
            inertia = [reciprocal(larger(site.mobility[0], site.mobility[1])); 2];
            gap += site.mu * length([x, y]);
        }
        let ([normal, slip], impulse) = (inertia.map(|inertia| stiffness * inertia), site.impulse);
        let trial = [impulse[0] - normal * gap, impulse[1] - slip * x, impulse[2] - slip * y];
        Self { stiffness: [normal, slip], radius, is_cone, trial, along: [0.0; 3] }
    }

    #[inline]
    fn trial_at(&self, distance: f64) -> [f64; 3] {
        let (Self { stiffness: [normal, slip], trial, along, .. }, d) = (*self, distance);
        [trial[0] - d * normal * along[0], trial[1] - d * slip * along[1], trial[2] - d * slip * along[2]]
    }

    pub(super) fn advance(&mut self, distance: f64) {
        self.trial = self.trial_at(distance);
    }

    /// At this distance along the line of search.
    #[inline]
    pub(super) fn respond(&self, site: &Site, distance: f64) -> Response {
        let ([n, x, y], [normal, slip], mu) = (self.trial_at(distance), self.stiffness, site.mu);
        let size = length([x, y]);
        let (pushed, slope, radius) = match self.is_cone {
            true if mu * size <= -n => return Response::default(),
            true if size <= mu * n => (n, 1.0, mu * n),
            true => ((n + mu * size) / (1.0 + mu * mu), 0.0, mu * (n + mu * size) / (1.0 + mu * mu)),
            false => {
                let (pushed, slope) = site.normal.resolve(n, normal);
                (pushed, slope, self.radius)
            }
        };
        let mut slopes = [[slope * normal, 0.0, 0.0], [0.0; 3], [0.0; 3]];
        if radius <= 0.0 {
            return Response { impulse: [pushed, 0.0, 0.0], slopes };
        } else if size <= radius {
            (slopes[1][1], slopes[2][2]) = (slip, slip);
            return Response { impulse: [pushed, x, y], slopes };
        }
        // At the edge the friction can turn; and on a cone it can grow with the normal impulse.
        let (x, y, turning) = (x / size, y / size, slip * radius / size);
        let (across, edge) = ([0.0, -y, x], [1.0, mu * x, mu * y]);
        let growing = if self.is_cone { slip / (1.0 + mu * mu) } else { 0.0 };
        for (row, slopes) in slopes.iter_mut().enumerate() {
            let (a, b) = (turning * across[row], growing * edge[row]);
            *slopes = [slopes[0] + b, a * across[1] + b * edge[1], a * across[2] + b * edge[2]];
        }
        Response { impulse: [pushed, radius * x, radius * y], slopes }
    }
}
