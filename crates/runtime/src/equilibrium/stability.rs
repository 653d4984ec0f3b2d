//! Whether a rest pose is stable.

use dalembert_system::Diagnostic;
use nalgebra::{DMatrix, DVector};

use super::pose::{Pose, Resting};
use super::search::{Aim, End, Search};
use super::step::NEGLIGIBLE;
use crate::linear::scatter;
use crate::linearization::{Doubts, linearize, off_surfaces};
use crate::phrases::variable_names;
use crate::plant::Plant;
use crate::scaling::Scaling;
use crate::subspaces::{Subspaces, largest};

/// How far a direction with no stiffness is tried, in units of the coordinates, and how many such directions.
const NUDGE: (f64, usize) = (1e-3, 12);

/// Larger models are spared the eigenvalues that tell whether their start is stable.
const MOST_RATES_JUDGED: usize = 60;

/// What small disturbances do to a rest pose.
pub struct Stability {
    /// If one grows, the coordinate or state that it moves most.
    pub runaway: Option<String>,
    /// Whether nothing restores some.
    pub neutral: bool,
}

/// Of a plant that stands at rest, with a warning for each reason why its linear model may not hold.
pub(crate) fn stability(plant: &Plant) -> Result<(Stability, Vec<Diagnostic>), Diagnostic> {
    let (linear, Doubts { warnings, cornered, .. }) = linearize(plant, Vec::new(), &[])?;
    let growing = linear.modes.iter().filter(|mode| mode.grows());
    let fastest = growing.max_by(|a, b| a.eigenvalue[0].total_cmp(&b.eigenvalue[0]));
    let most_moved = fastest.map(|mode| mode.shape.first().map_or(&linear.states[0], |share| &share.name).clone());
    let neutral = linear.eigenvalues.contains(&[0.0; 2]);
    // A corner, a contact that carries no load, or a mere wisp of stiffness, leaves the verdict to the higher terms too.
    let undecided = neutral || cornered || !plant.description().contacts.is_empty();
    let runaway = most_moved.or_else(|| undecided.then(|| slips_away(&off_surfaces(plant), cornered)).flatten());
    Ok((Stability { runaway, neutral }, warnings))
}

/// For a run that starts at rest, which doubts about the linear model do not concern.
pub(crate) fn warn_if_unstable(plant: &Plant) -> Option<Diagnostic> {
    let name = (plant.state.layout().rates <= MOST_RATES_JUDGED).then(|| stability(plant))?.ok()?.0.runaway?;
    let warning = Diagnostic::warning(format!("the rest pose nearest the start is unstable in `{name}`"));
    Some(warning.remedy("if another is meant, start nearer to it"))
}

/// A coordinate that runs away when nudged, though the linear model cannot show it. It may have no stiffness, as in
/// V = −x⁴, lean on a contact that carries no load, or be `cornered`: held from one side only.
fn slips_away(Plant { state, scales, .. }: &Plant, cornered: bool) -> Option<String> {
    let scaling = Scaling::new(state, scales);
    let mut rest = Search::new(state.clone(), &scaling, Aim::Settle, Resting::Effective).ok()?;
    rest.run(state, NUDGE.0);
    let pose = Pose::new(rest.pose.state.clone(), &scaling, &rest.multipliers, Resting::Effective).ok()?;
    rest.multipliers.resize(pose.rows.len(), 0.0);
    let runs_away = |nudge: &DVector<f64>| {
        let nudged = pose.moved(nudge, &rest.multipliers);
        let search = nudged.and_then(|nudged| Search::new(nudged.state, &scaling, Aim::Settle, Resting::Effective));
        search.is_ok_and(|mut search| matches!(search.run(state, 20.0 * NUDGE.0), End::Strayed))
    };
    let mut ways = doubtful_directions(&pose, &rest.multipliers, cornered);
    // The way down may lie between the axes, as that of V = x⁴ − 3x²y² + y⁴ does.
    let mixed = ways.iter().zip(1..).map(|(way, index)| way * scatter(index)).reduce(|sum, part| sum + part);
    let mixed = mixed.filter(|_| ways.len() > 1).and_then(|mixed| mixed.try_normalize(0.0));
    ways.truncate(NUDGE.1);
    let mut nudges = ways.into_iter().chain(mixed).flat_map(|way| [&way * NUDGE.0, way * -NUDGE.0]);
    nudges.find(runs_away).map(|nudge| variable_names(state.description()).swap_remove(nudge.iamax()))
}

fn doubtful_directions(pose: &Pose, multipliers: &[f64], cornered: bool) -> Vec<DVector<f64>> {
    let scale = largest(&pose.stiffness).max(1e-3 * largest(&pose.forces));
    let null_space =
        |rows: &[DVector<f64>]| Subspaces::new(&DMatrix::from_fn(rows.len(), pose.free, |i, j| rows[i][j]), 1e-7).null;
    let acting = (0..pose.rows.len()).filter(|&row| multipliers[row].abs() > 1e-12 * largest(&pose.forces));
    let mut holds: Vec<_> = acting.map(|row| pose.reduced(row)).collect();
    let (allowed, mut ways) = (null_space(&holds), Vec::new());

    let description = pose.state.description();
    let leans = |row: usize| pose.rows[row].value < NEGLIGIBLE && multipliers[row] <= 1e-12 * largest(&pose.forces);
    // A controller may hold up what has a negative stiffness, so a model with states is not judged by that.
    if description.states.is_empty() && !allowed.is_empty() && pose.contact_rows().any(leans) {
        let stiffness = allowed.transpose() * &pose.stiffness * &allowed;
        let eigen = (stiffness.transpose() + stiffness).symmetric_eigen();
        let falling = (0..allowed.ncols()).filter(|&index| eigen.eigenvalues[index] < -1e-7 * scale);
        ways.extend(falling.map(|index| &allowed * eigen.eigenvectors.column(index)));
    }
    if !(cornered && description.states.is_empty()) {
        holds.extend(pose.stiffness.row_iter().map(|row| row.transpose() / scale));
    }
    ways.extend(null_space(&holds).column_iter().map(|way| way.into_owned()));
    ways.into_iter().map(|way| pose.basis.columns(0, pose.free) * way).collect()
}
