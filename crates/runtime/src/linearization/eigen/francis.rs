//! The eigenvalues of a Hessenberg matrix, by Francis's QR iteration with two shifts at a time.
//!
//! nalgebra's has no exceptional shifts, and stalls on the symmetric spectra that undamped mechanisms have.

use nalgebra::{Complex, DMatrix};

const MAX_SWEEPS: usize = 500;

/// Complex eigenvalues come in exactly conjugate pairs. None if the iteration does not converge.
pub(super) fn eigenvalues(mut h: DMatrix<f64>) -> Option<Vec<Complex<f64>>> {
    let norm = h.norm();
    let mut values = Vec::with_capacity(h.nrows());
    let (mut end, mut sweeps) = (h.nrows(), 0);
    while end > 0 {
        // An undamped oscillation has zeros on the diagonal, so the neighbours below it count too.
        let negligible = |k: usize| {
            let near = h[(k, k)].abs() + h[(k - 1, k - 1)].abs();
            let beside = if k > 1 { h[(k - 1, k - 2)].abs() } else { 0.0 };
            let scale = if sweeps > 30 { norm * (sweeps / 30) as f64 } else { near + beside };
            h[(k, k - 1)].abs() <= f64::EPSILON * scale
        };
        let start = (1..end).rev().find(|&k| negligible(k)).unwrap_or(0);
        if start > 0 {
            h[(start, start - 1)] = 0.0;
        }
        match end - start {
            1 => values.push(Complex::from(h[(start, start)])),
            2 => values.extend(of_block(&h, start)),
            _ if sweeps == MAX_SWEEPS => return None,
            _ => {
                sweeps += 1;
                sweep(&mut h, start, end, sweeps % 10 == 0);
                continue;
            }
        }
        (end, sweeps) = (start, 0);
    }
    Some(values)
}

/// Of the 2 × 2 block at `k`.
fn of_block(h: &DMatrix<f64>, k: usize) -> [Complex<f64>; 2] {
    let (corner, product) = (h[(k + 1, k + 1)], h[(k, k + 1)] * h[(k + 1, k)]);
    let half = (h[(k, k)] - corner) / 2.0;
    let discriminant = half * half + product;
    let root = discriminant.abs().sqrt();
    if discriminant < 0.0 {
        return [root, -root].map(|imaginary| Complex::new(corner + half, imaginary));
    }
    let far = half + root.copysign(half);
    [corner + far, if far == 0.0 { corner } else { corner - product / far }].map(Complex::from)
}

/// Chases a bulge through rows `start..end`.
fn sweep(h: &mut DMatrix<f64>, start: usize, end: usize, exceptional: bool) {
    let last = end - 1;
    let shifts = if exceptional {
        let size = h[(last, last - 1)].abs() + h[(last - 1, last - 2)].abs();
        [0.6, -0.6].map(|imaginary| Complex::new(h[(last, last)] + 0.8 * size, imaginary * size))
    } else {
        of_block(h, last - 1)
    };
    // The first column of (H − s₁)(H − s₂).
    let (corner, below) = (h[(start, start)], h[(start + 1, start)]);
    let mut column = [
        ((corner - shifts[0]) * (corner - shifts[1])).re + h[(start, start + 1)] * below,
        below * (corner - shifts[0].re + (h[(start + 1, start + 1)] - shifts[1].re)),
        below * h[(start + 2, start + 1)],
    ];
    for k in start..last {
        let count = 3.min(end - k);
        if k > start {
            column = std::array::from_fn(|i| if i < count { h[(k + i, k - 1)] } else { 0.0 });
        }
        let length = column[0].hypot(column[1]).hypot(column[2]).copysign(column[0]);
        if length == 0.0 {
            continue;
        }
        let head = column[0] + length;
        let (normal, weight) = (&[1.0, column[1] / head, column[2] / head][..count], head / length);
        if k > start {
            (0..count).for_each(|i| h[(k + i, k - 1)] = if i == 0 { -length } else { 0.0 });
        }
        let size = h.nrows();
        let mut reflect = |first: usize, stride: usize| {
            let entries = &mut h.as_mut_slice()[first..];
            let along = weight * (0..count).map(|i| normal[i] * entries[i * stride]).sum::<f64>();
            (0..count).for_each(|i| entries[i * stride] -= along * normal[i]);
        };
        (k..end).for_each(|j| reflect(j * size + k, 1));
        (start..end.min(k + 4)).for_each(|i| reflect(k * size + i, size));
    }
}
