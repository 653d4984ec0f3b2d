//! A joint sine and cosine with no branch for each angle, so that the compiler puts the angles in vector lanes.
//!
//! The JIT writes the same steps as machine code, from these constants.

/// Up to here the quadrant has at most 16 bits, so its products with the first two parts of π/2 are exact.
pub const LARGEST_QUICK_ANGLE: f64 = 1e5;

/// π/2 as a sum of parts of 37, 37 and 53 bits.
pub const RIGHT_ANGLE: [f64; 3] = [1.5707963267923333, 2.5633441515839558e-12, 1.0562999066987428e-23];

/// 1.5·2⁵²: adding it rounds to a whole number, which is left in the lowest bits.
pub const ROUNDER: f64 = 6755399441055744.0;

/// (sin(r)/r − 1)/r² in powers of r², for |r| ≤ π/4. A minimax fit; the sine's relative error is 3.5e-18.
pub const SINE: [f64; 6] = [
    -0.16666666666666632,
    0.008333333333322425,
    -0.0001984126982981685,
    2.7557313695189694e-6,
    -2.5050758647206353e-8,
    1.5896827560971464e-10,
];

/// (cos(r) − 1 + r²/2)/r⁴ in powers of r², for |r| ≤ π/4. A minimax fit; the cosine's error is 4.7e-20.
pub const COSINE: [f64; 6] = [
    0.0416666666666666,
    -0.0013888888888874138,
    2.4801587289491722e-5,
    -2.755731435521093e-7,
    2.0875723680118516e-9,
    -1.1359669637771295e-11,
];

/// The sines and the cosines of `angles`, within 2 units in the last place. With `FUSED` it uses `mul_add`, which the
/// caller must know to be an instruction.
#[inline(always)]
pub(super) fn sin_cos_each<const FUSED: bool, const N: usize>(angles: [f64; N]) -> ([f64; N], [f64; N]) {
    let (mut sines, mut cosines, mut any_large) = ([0.0; N], [0.0; N], false);
    for i in 0..N {
        (sines[i], cosines[i]) = quick::<FUSED>(angles[i]);
        any_large |= angles[i].abs() > LARGEST_QUICK_ANGLE;
    }
    if any_large {
        for i in 0..N {
            (sines[i], cosines[i]) = mended(angles[i], sines[i], cosines[i]);
        }
    }
    (sines, cosines)
}

/// The sine and cosine of an angle, given those that hold up to [`LARGEST_QUICK_ANGLE`].
#[cold]
#[inline(never)]
pub fn mended(angle: f64, sine: f64, cosine: f64) -> (f64, f64) {
    if angle.abs() > LARGEST_QUICK_ANGLE { angle.sin_cos() } else { (sine, cosine) }
}

#[inline(always)]
fn quick<const FUSED: bool>(angle: f64) -> (f64, f64) {
    // angle = quadrant·π/2 + r
    let shifted = fma::<FUSED>(angle, std::f64::consts::FRAC_2_PI, ROUNDER);
    let (quadrant, count) = (shifted.to_bits(), shifted - ROUNDER);
    let r = fma::<FUSED>(count, -RIGHT_ANGLE[0], angle);
    let r = fma::<FUSED>(count, -RIGHT_ANGLE[1], r);
    let r = fma::<FUSED>(count, -RIGHT_ANGLE[2], r);

    let z = r * r;
    let sine = fma::<FUSED>(r * z, quintic::<FUSED>(&SINE, z), r).to_bits();
    let cosine = fma::<FUSED>(z, fma::<FUSED>(z, quintic::<FUSED>(&COSINE, z), -0.5), 1.0).to_bits();

    // Odd quadrants swap the two, and the quadrant's second bit gives the signs.
    let swap = (sine ^ cosine) & (quadrant & 1).wrapping_neg();
    let sign = |quadrant: u64| (quadrant & 2) << 62;
    (f64::from_bits(sine ^ swap ^ sign(quadrant)), f64::from_bits(cosine ^ swap ^ sign(quadrant.wrapping_add(1))))
}

/// By Estrin's scheme, whose chain of dependent operations is short.
#[inline(always)]
fn quintic<const FUSED: bool>(c: &[f64; 6], z: f64) -> f64 {
    let pairs = [fma::<FUSED>(c[1], z, c[0]), fma::<FUSED>(c[3], z, c[2]), fma::<FUSED>(c[5], z, c[4])];
    fma::<FUSED>(fma::<FUSED>(pairs[2], z * z, pairs[1]), z * z, pairs[0])
}

#[inline(always)]
fn fma<const FUSED: bool>(a: f64, b: f64, c: f64) -> f64 {
    if FUSED { a.mul_add(b, c) } else { a * b + c }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_within_two_units_of_std(angle: f64) {
        for ([sine], [cosine]) in [sin_cos_each::<true, 1>([angle]), sin_cos_each::<false, 1>([angle])] {
            for (ours, theirs) in [(sine, angle.sin()), (cosine, angle.cos())] {
                assert!(ours.to_bits().abs_diff(theirs.to_bits()) <= 2, "{ours:e} is not {theirs:e} at {angle:e}");
            }
        }
    }

    #[test]
    fn is_accurate_at_every_scale() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500_000 {
            assert_within_two_units_of_std((random.f64() - 0.5) * 2f64.powi(random.i32(-8..22)));
        }
        (-1070..1024).for_each(|exponent| assert_within_two_units_of_std(1.1 * 2f64.powf(exponent.into())));
    }

    #[test]
    fn is_accurate_beside_every_zero() {
        for quadrant in 1..70_000 {
            let zero = f64::from(quadrant) * std::f64::consts::FRAC_PI_2;
            [zero.next_down(), zero, zero.next_up(), -zero].into_iter().for_each(assert_within_two_units_of_std);
        }
    }

    #[test]
    fn keeps_lanes_apart() {
        let (sines, cosines) = sin_cos_each::<false, 4>([0.0, f64::INFINITY, f64::NAN, 1e22]);
        assert_eq!((sines[0], cosines[0]), (0.0, 1.0));
        assert!(sines[1..3].iter().chain(&cosines[1..3]).all(|value| value.is_nan()));
        assert!((sines[3] + 0.852_200_849_767_188_8).abs() < 1e-15);
    }
}
