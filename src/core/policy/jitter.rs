//! How a wait is drawn from its delay.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Jitter {
    /// Uniform from `low × delay + low_add` to `high × delay + high_add`.
    Uniform {
        low: f64,
        low_add: f64,
        high: f64,
        high_add: f64,
    },
    /// AWS's: uniform from the first delay to three times the previous wait, then capped.
    Decorrelated,
    /// Polly's "decorrelated V2": the gap between two random points on [`polly_curve`].
    Polly,
    /// Sidekiq's: adds whole seconds from 0 to `slots × n − 1` before retry n, or with `spaced`,
    /// n times a whole number from 0 to `slots − 1`.
    Slots { slots: u32, spaced: bool },
}

impl Jitter {
    pub const NONE: Self = Self::between(1.0, 1.0);
    pub const FULL: Self = Self::between(0.0, 1.0);
    pub const EQUAL: Self = Self::between(0.5, 1.0);

    /// From one multiple of the delay to another.
    pub const fn between(low: f64, high: f64) -> Self {
        Self::Uniform {
            low,
            low_add: 0.0,
            high,
            high_add: 0.0,
        }
    }

    pub const fn plus_minus(share: f64) -> Self {
        Self::between(1.0 - share, 1.0 + share)
    }

    /// The delay plus up to `seconds`, or less up to that much if it is negative.
    pub const fn added(seconds: f64) -> Self {
        Self::Uniform {
            low: 1.0,
            low_add: seconds.min(0.0),
            high: 1.0,
            high_add: seconds.max(0.0),
        }
    }

    /// From a fixed number of seconds up to the delay.
    pub const fn from_fixed(seconds: f64) -> Self {
        Self::Uniform {
            low: 0.0,
            low_add: seconds,
            high: 1.0,
            high_add: 0.0,
        }
    }

    /// With the top of the range moved by `seconds`.
    pub fn reaching_further(mut self, seconds: f64) -> Self {
        if let Self::Uniform { high_add, .. } = &mut self {
            *high_add += seconds;
        }
        self
    }

    /// With the top of the range itself possible, however rarely, even after rounding down.
    pub fn closed(self) -> Self {
        if self == Self::NONE {
            self
        } else {
            self.reaching_further(1e-9)
        }
    }

    /// Whether each wait is drawn without regard to the one before.
    pub fn is_independent(self) -> bool {
        matches!(self, Self::Uniform { .. } | Self::Slots { .. })
    }
}

/// Polly's total wait at a point `t`, in first delays.
pub fn polly_curve(t: f64) -> f64 {
    let t = t.max(0.0);
    libm::exp2(t) * libm::tanh((4.0 * t).sqrt()) / 1.4
}

/// This retry ends at a uniform point in the unit before the one returned. It stops at 200, where
/// every wait is long since the cap (Polly always has one), so that the curve stays finite.
pub fn polly_end(retry: u32) -> f64 {
    f64::from(retry.min(200))
}
