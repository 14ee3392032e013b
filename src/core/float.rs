//! Floating-point arithmetic that agrees with the decimals people typed.

use lexical_parse_float::FromLexical;

/// Figures this close, relatively, differ only by binary rounding.
pub const TIE: f64 = 1e-14;

/// `a <= b`, where 0.1 + 0.2 ties with 0.3.
pub fn at_most(a: f64, b: f64) -> bool {
    a <= b + b.abs() * TIE
}

/// `a == b`, where 0.1 + 0.2 ties with 0.3.
pub fn ties(a: f64, b: f64) -> bool {
    at_most(a, b) && at_most(b, a)
}

/// `a.min(b)` for figures that are not NaN. In wasm that one is a call, and this an instruction.
pub fn lesser(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}

/// `a.max(b)`, as [`lesser`].
pub fn greater(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

/// The whole number that `value` ties with, or else `value`: 0.049 / 0.001 must floor to 49.
pub fn snap(value: f64) -> f64 {
    let whole = value.round();
    if ties(value, whole) { whole } else { value }
}

/// The first whole number in `low..=high` for which `holds`, given that it holds for all after it.
pub fn first_where(mut low: u64, mut high: u64, holds: &mut dyn FnMut(u64) -> bool) -> Option<u64> {
    if low > high || !holds(high) {
        return None;
    }
    while low < high {
        let middle = low.midpoint(high);
        if holds(middle) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    Some(high)
}

/// The float nearest to a decimal. std's parser would add 10 kB of tables to the first download.
pub fn parse(decimal: &str) -> Option<f64> {
    f64::from_lexical(decimal.as_bytes()).ok()
}

/// `value` to so many significant digits.
pub fn significant(value: f64, digits: usize) -> f64 {
    let rounded = leading_digits(value, digits).and_then(|(whole, power)| match power {
        // Both figures are exact here, so the one operation rounds as parsing would.
        -22..0 => Some(whole as f64 / ten_to(-power)),
        0..=22 => Some(whole as f64 * ten_to(power)),
        _ => parse(&format!("{whole}e{power}")),
    });
    rounded
        .filter(|x| x.is_finite())
        .map_or(value, |size| size.copysign(value))
}

/// The first `count` digits of a number, up to 15, as a whole number and the power of ten that it is
/// multiplied by. It rounds as `{:.*e}` does, which would add 8 kB to the first download.
pub fn leading_digits(value: f64, count: usize) -> Option<(u64, i32)> {
    let size = Some(value.abs()).filter(|size| *size > 0.0 && size.is_finite())?;

    let rounded_at = |power: i32| {
        // Up to 10²² the power is exact, and so is what the one operation lost. That breaks a false tie.
        let unit = ten_to(power.abs());
        let (scaled, lost) = match power {
            ..-300 => (size * 1e300 * ten_to(-power - 300), 0.0),
            -300..0 => (size * unit, libm::fma(size, unit, -size * unit)),
            _ => (size / unit, libm::fma(-size / unit, unit, size)),
        };
        let is_false_tie = scaled.fract() == 0.5 && lost != 0.0;
        (if is_false_tie {
            scaled + 0.5_f64.copysign(lost)
        } else {
            scaled.round_ties_even()
        }) as u64
    };
    let power = libm::log10(size).floor() as i32 + 1 - count as i32;
    Some((rounded_at(power), power))
}

fn ten_to(power: i32) -> f64 {
    match power {
        0..=22 => (0..power).fold(1.0, |product, _| 10.0 * product),
        _ => libm::pow(10.0, power.into()),
    }
}

/// A whole number with its thousands grouped: `10,000`.
pub fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// A compensated sum (Kahan), so that 10,000 waits of 0.1 s total 1,000 s to the last digit.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sum {
    total: f64,
    lost: f64,
}

impl Sum {
    /// Adds a term and returns the new total.
    pub fn add(&mut self, term: f64) -> f64 {
        let term = term - self.lost;
        let total = self.total + term;
        self.lost = if total.is_finite() {
            (total - self.total) - term
        } else {
            0.0
        };
        self.total = total;
        total
    }

    pub fn total(&self) -> f64 {
        self.total
    }
}
