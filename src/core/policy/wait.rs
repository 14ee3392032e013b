//! One wait as a random variable. The table, the odds and the simulator all read it from here.

use crate::core::float::{TIE, at_most, greater, lesser, snap};
use crate::core::text::duration::{MILLISECOND, SECOND};

/// A uniform draw from `low` up to `high`, rounded, held under `ceiling`, then raised to `floor`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wait {
    /// The figure before jitter.
    pub delay: f64,
    /// Whether the cap bears on this wait.
    pub capped: bool,
    pub(super) low: f64,
    pub(super) high: f64,
    /// The parts of that range that can be drawn, as shares of it. Empty stands for all of it.
    pub(super) bands: &'static [(f64, f64)],
    pub(super) rounding: Option<Rounding>,
    pub(super) ceiling: f64,
    pub(super) floor: f64,
    /// The most that the floor may add.
    pub(super) reach: f64,
}

/// Rounds down to `origin` plus a whole number of `unit`s, after adding `bias` units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rounding {
    pub unit: f64,
    bias: f64,
    origin: f64,
    /// Whether `unit` is a share of the delay, rather than seconds.
    is_relative: bool,
}

/// A part of a wait's distribution: even from `low` to `high`, at every `step` if that is above 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    pub weight: f64,
    pub low: f64,
    pub high: f64,
    pub step: f64,
}

impl Wait {
    pub const ZERO: Self = Self::exactly(0.0);

    pub const fn exactly(seconds: f64) -> Self {
        Self {
            delay: seconds,
            capped: false,
            low: seconds,
            high: seconds,
            bands: &[],
            rounding: None,
            ceiling: f64::INFINITY,
            floor: 0.0,
            reach: f64::INFINITY,
        }
    }

    /// Under decorrelated jitter, this wait for a client that remembers `previous`.
    pub fn following(self, previous: f64) -> Self {
        Self {
            high: 3.0 * previous,
            ..self
        }
    }

    /// The least draw, the cap and the floor, which no earlier wait changes.
    pub fn decorrelated_bounds(&self) -> (f64, f64, f64) {
        (self.low, self.ceiling, self.floor)
    }

    /// The draw after the cap alone: what decorrelated jitter remembers.
    pub fn without_floor(self) -> Self {
        Self { floor: 0.0, ..self }
    }

    /// The wait for a uniform `draw` from 0 up to 1.
    pub fn at(&self, draw: f64) -> f64 {
        // An overflowed wait is endless, where ∞ − ∞ would make it NaN.
        let drawn = self.low + self.banded(draw) * greater(0.0, self.high - self.low);
        match self.rounding {
            Some(rounding) => {
                let index = rounding.position(drawn).floor();
                self.bounded(rounding.value(index.min(self.last_index(rounding))))
            }
            None => self.bounded(drawn),
        }
    }

    pub fn min(&self) -> f64 {
        self.bounded(self.rounding.map_or(self.low, |rounding| {
            rounding.value(rounding.position(self.low).floor())
        }))
    }

    pub fn max(&self) -> f64 {
        self.bounded(self.rounding.map_or(self.high, |rounding| {
            rounding.value(self.last_index(rounding))
        }))
    }

    pub fn mean(&self) -> f64 {
        let (min, max) = (self.min(), self.max());
        let is_even = self.rounding.is_none() && self.bands.is_empty();
        if min == max || (is_even && (min, max) == (self.low, self.high)) {
            return min.midpoint(max);
        }
        if max.is_infinite() || (self.high.is_infinite() && self.low < self.high) {
            return max;
        }
        // Summed as distances from the nearer end, so that rounding cannot take it past that end.
        let pieces = self.pieces();
        let from = |end: f64| {
            let offset = |piece: &Piece| piece.weight * (piece.low.midpoint(piece.high) - end);
            end + pieces.iter().map(offset).sum::<f64>()
        };
        match from(min) {
            mean if mean > min.midpoint(max) => from(max),
            mean => mean,
        }
    }

    /// The share of waits longer than `seconds`.
    pub fn share_above(&self, seconds: f64) -> f64 {
        let above = self.pieces().into_iter().filter_map(|p| p.split(seconds).1);
        above.map(|piece| piece.weight).sum()
    }

    /// The share of waits that are exactly `seconds`.
    pub fn share_at(&self, seconds: f64) -> f64 {
        self.share_above(seconds * (1.0 - 10.0 * TIE)) - self.share_above(seconds)
    }

    /// The whole distribution. The weights are above 0 and add up to 1.
    pub fn pieces(&self) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for piece in self.drawn_pieces() {
            let (kept, cut) = piece.split(self.ceiling);
            let cut = cut.map(|piece| piece.gathered_at(self.ceiling));
            for piece in kept.into_iter().chain(cut) {
                let (short, long) = piece.split(self.floor);
                let (far, near) = short.map_or((None, None), |p| p.split(self.floor - self.reach));
                pieces.extend(far.map(|piece| piece.shifted(self.reach)));
                pieces.extend(near.map(|piece| piece.gathered_at(self.floor)));
                pieces.extend(long);
            }
        }
        pieces
    }

    /// The share of draws that a cap after jitter cuts down.
    pub fn share_at_ceiling(&self) -> f64 {
        1.0 - self.share_drawn_under(self.ceiling)
    }

    /// The share of waits that are at most `seconds`. They come from the lowest draws.
    pub(super) fn share_within(&self, seconds: f64) -> f64 {
        if seconds >= self.max() || seconds < self.min() {
            return f64::from(seconds >= self.min());
        }
        let raised = if seconds < self.floor {
            self.reach
        } else {
            0.0
        };
        self.share_drawn_under(self.rounding.map_or(seconds - raised, |rounding| {
            let position = (seconds - raised - rounding.origin) / rounding.unit;
            rounding.value(position.floor() + 1.0 - rounding.bias)
        }))
    }

    fn share_drawn_under(&self, seconds: f64) -> f64 {
        if seconds >= self.high {
            return 1.0;
        }
        let share = greater(0.0, (seconds - self.low) / (self.high - self.low));
        if self.bands.is_empty() {
            return share;
        }
        let below = |&(start, end): &(f64, f64)| greater(0.0, lesser(share, end) - start);
        self.bands.iter().map(below).sum::<f64>() / self.banded_share()
    }

    /// How much of the range the bands cover.
    fn banded_share(&self) -> f64 {
        self.bands.iter().map(|(start, end)| end - start).sum()
    }

    /// Where in the range a uniform `draw` lands, as a share of it.
    fn banded(&self, draw: f64) -> f64 {
        let mut left = draw * self.banded_share();
        for &(start, end) in self.bands {
            if left < end - start {
                return start + left;
            }
            left -= end - start;
        }
        draw
    }

    #[inline]
    pub(super) fn bounded(&self, drawn: f64) -> f64 {
        let capped = lesser(drawn, self.ceiling);
        greater(capped, lesser(self.floor, capped + self.reach))
    }

    /// The top of the range is never drawn: whole milliseconds under 25 end at 24.
    fn last_index(&self, rounding: Rounding) -> f64 {
        let first = rounding.position(self.low).floor();
        first.max(rounding.position(self.high).ceil() - 1.0)
    }

    fn drawn_pieces(&self) -> Vec<Piece> {
        if self.bands.is_empty() {
            return self.even_pieces();
        }
        let (mut pieces, width) = (Vec::new(), self.high - self.low);
        for &(start, end) in self.bands {
            let (low, high) = (self.low + start * width, self.low + end * width);
            for piece in (Self { low, high, ..*self }).even_pieces() {
                let weight = piece.weight * (end - start) / self.banded_share();
                pieces.push(Piece { weight, ..piece });
            }
        }
        pieces
    }

    fn even_pieces(&self) -> Vec<Piece> {
        let whole = Piece {
            weight: 1.0,
            low: self.low,
            high: self.high,
            step: 0.0,
        };
        let Some(rounding) = self.rounding else {
            return vec![whole];
        };
        let (low, high) = (rounding.position(self.low), rounding.position(self.high));
        let run = |first: f64, last: f64, weight: f64| Piece {
            weight,
            low: rounding.value(first),
            high: rounding.value(last),
            step: rounding.unit,
        };
        if low.floor() == self.last_index(rounding) {
            return vec![run(low.floor(), low.floor(), 1.0)];
        }
        // The values at each end own only a part of a unit.
        let (first, end, width) = (low.ceil(), high.floor(), high - low);
        let runs = [
            run(low.floor(), low.floor(), (first - low) / width),
            run(first, end - 1.0, (end - first) / width),
            run(end, end, (high - end) / width),
        ];
        runs.into_iter().filter(|run| run.weight > 0.0).collect()
    }
}

impl Rounding {
    pub const DOWN_TO_MS: Self = Self::down(MILLISECOND, 0.0);
    pub const DOWN_TO_SECONDS: Self = Self::down(SECOND, 0.0);
    pub const NEAREST_MS: Self = Self::nearest(MILLISECOND);
    pub const NEAREST_SECOND: Self = Self::nearest(SECOND);

    /// Down to `origin` plus a whole number of `unit`s.
    pub const fn down(unit: f64, origin: f64) -> Self {
        Self {
            unit,
            bias: 0.0,
            origin,
            is_relative: false,
        }
    }

    /// Up to a whole number of `unit`s.
    pub const fn up(unit: f64) -> Self {
        // A hair under 1, so that a whole number stays as it is.
        Self {
            bias: 1.0 - 1e-6,
            ..Self::down(unit, 0.0)
        }
    }

    /// To the nearest whole number of `unit`s.
    pub const fn nearest(unit: f64) -> Self {
        Self {
            bias: 0.5,
            ..Self::down(unit, 0.0)
        }
    }

    /// The same in shares of the delay: a unit of 0.01 gives whole percents of it.
    pub const fn of_delay(self) -> Self {
        Self {
            is_relative: true,
            ..self
        }
    }

    /// Its unit, unless that differs from wait to wait.
    pub fn seconds(self) -> Option<f64> {
        (!self.is_relative).then_some(self.unit)
    }

    /// Whether it is down or to the nearest, in a unit that is the same for every wait.
    pub fn is_plain(self) -> bool {
        !self.is_relative && self.origin == 0.0 && self.bias <= 0.5
    }

    pub(super) fn for_delay(self, delay: f64) -> Self {
        let scale = if self.is_relative { delay } else { 1.0 };
        Self {
            unit: self.unit * scale,
            is_relative: false,
            ..self
        }
    }

    fn position(self, seconds: f64) -> f64 {
        snap((seconds - self.origin) / self.unit + self.bias)
    }

    fn value(self, index: f64) -> f64 {
        self.origin + index * self.unit
    }
}

impl Piece {
    /// Whether all of its weight is on one value.
    pub fn is_point(&self) -> bool {
        self.low == self.high
    }

    /// Its share of the variance of a wait with this `mean`, all in units of `scale`.
    pub fn spread_about(&self, mean: f64, scale: f64) -> f64 {
        let offset = self.low.midpoint(self.high) / scale - mean;
        let width = (self.high - self.low) / scale;
        self.weight * (offset * offset + width * (width + 2.0 * self.step / scale) / 12.0)
    }

    /// The parts at or below `seconds`, and above it.
    fn split(self, seconds: f64) -> (Option<Self>, Option<Self>) {
        if at_most(self.high, seconds) {
            return (Some(self), None);
        }
        let width = self.high - self.low + self.step;
        let (below_end, above_start) = if self.step > 0.0 {
            let steps = (snap(seconds / self.step) - snap(self.low / self.step)).floor();
            let end = self.low + steps * self.step;
            (end, end + self.step)
        } else {
            (seconds, seconds)
        };
        if above_start <= self.low {
            return (None, Some(self));
        }
        let below = Self {
            weight: self.weight * (above_start - self.low) / width,
            high: below_end,
            ..self
        };
        let above = Self {
            weight: self.weight - below.weight,
            low: above_start,
            ..self
        };
        (Some(below), Some(above))
    }

    fn gathered_at(self, seconds: f64) -> Self {
        Self {
            low: seconds,
            high: seconds,
            ..self
        }
    }

    pub fn shifted(self, seconds: f64) -> Self {
        Self {
            low: self.low + seconds,
            high: self.high + seconds,
            ..self
        }
    }
}
