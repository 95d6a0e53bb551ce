//! Elo differences, their intervals, and the sequential probability ratio test.
//!
//! Elo is logistic throughout: a difference of d expects the score 1 / (1 + 10^(−d/400)).
//!
//! ```
//! use plyscale_results::stats::elo::Tally;
//!
//! let elo = Tally([20, 50, 30]).elo();
//! assert_eq!(elo.to_string(), "+34.9 (-12.9 to +84.0)");
//! ```

use std::fmt;

use serde::{Deserialize, Serialize};

use super::bootstrap::NORMAL_QUANTILE as Z;

/// The variance seen is trusted from this many samples, of which this many are not of the commonest kind.
const ENOUGH_SAMPLES: f64 = 30.0;
const ENOUGH_VARIETY: f64 = 5.0;

/// How often each of `N` evenly spaced scores was made, from all lost to all won. Games have three
/// such scores, and pairs of games five. Each sample is taken as independent of the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tally<const N: usize>(pub [u64; N]);

/// An Elo difference and its 95% interval. What the games leave unbounded is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Elo {
    pub value: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl<const N: usize> Tally<N> {
    pub fn samples(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The share of the points, from 0 to 1.
    pub fn score(&self) -> Option<f64> {
        (self.samples() > 0).then(|| self.sum(|score| score) / self.samples() as f64)
    }

    /// The interval is the normal one around the mean score. Where the samples are too few or too
    /// alike to show their variance, it is Wilson's, which assumes the largest that there can be.
    pub fn elo(&self) -> Elo {
        let Some(mean) = self.score() else { return Elo::default() };
        let count = self.samples() as f64;
        let commonest = self.0.into_iter().max().unwrap_or(0) as f64;
        let (centre, half_width) = if count >= ENOUGH_SAMPLES && count - commonest >= ENOUGH_VARIETY
        {
            (mean, Z * self.sum(|score| (score - mean).powi(2)).sqrt() / count)
        } else {
            let pull = Z * Z / count;
            let spread = (pull * mean * (1.0 - mean) + pull * pull / 4.0).sqrt();
            ((mean + pull / 2.0) / (1.0 + pull), spread / (1.0 + pull))
        };
        Elo {
            value: elo_of(mean),
            low: elo_of(centre - half_width),
            high: elo_of(centre + half_width),
        }
    }

    /// The log-likelihood ratio of a difference of `elo1` against one of `elo0`. Each stands for the
    /// likeliest distribution with its expected score: the generalised SPRT, which needs no model of draws.
    pub fn log_likelihood_ratio(&self, elo0: f64, elo1: f64) -> f64 {
        self.evidence_against(score_of(elo0)) - self.evidence_against(score_of(elo1))
    }

    /// The log-likelihood that is lost by holding the mean to `mean`. That is the maximum over t of
    /// Σ ln(1 + t (score − mean)), which is concave, with t such that no possible score's term is undefined.
    fn evidence_against(&self, mean: f64) -> f64 {
        let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
        for _ in 0..48 {
            let t = f64::midpoint(low, high);
            let slope = self.sum(|score| (score - mean) / (1.0 + t * (score - mean)));
            *(if slope > 0.0 { &mut low } else { &mut high }) = t;
        }
        self.sum(|score| (f64::midpoint(low, high) * (score - mean)).ln_1p())
    }

    /// The sum over all samples of a function of their score.
    fn sum(&self, of: impl Fn(f64) -> f64) -> f64 {
        let seen = self.0.iter().enumerate().filter(|(_, count)| **count > 0);
        seen.map(|(step, &count)| count as f64 * of(step as f64 / (N - 1) as f64)).sum()
    }
}

fn score_of(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

fn elo_of(score: f64) -> Option<f64> {
    // Wilson's bound at a perfect score is 0 or 1, but for rounding.
    const ROUNDING: f64 = 1e-12;
    (ROUNDING..1.0 - ROUNDING).contains(&score).then(|| 400.0 * (score / (1.0 - score)).log10())
}

impl fmt::Display for Elo {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let interval = match (self.low, self.high) {
            (Some(low), Some(high)) => format!("{low:+.1} to {high:+.1}"),
            (Some(low), None) => format!("above {low:+.1}"),
            (None, Some(high)) => format!("below {high:+.1}"),
            (None, None) => "unknown".into(),
        };
        match self.value {
            Some(value) => write!(f, "{value:+.1} ({interval})"),
            None => f.write_str(&interval),
        }
    }
}

/// Wald's test of H0, that the difference is `elo0`, against H1, that it is `elo1`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The chance of accepting H1 when H0 holds.
    pub alpha: f64,
    /// The chance of accepting H0 when H1 holds.
    pub beta: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Hypothesis {
    H0,
    H1,
}

/// Where a test stands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct SprtState {
    #[serde(flatten)]
    pub test: Sprt,
    pub model: &'static str,
    pub samples: u64,
    pub llr: f64,
    pub lower: f64,
    pub upper: f64,
    pub accepted: Option<Hypothesis>,
}

impl Sprt {
    /// Refuses bounds and error rates that make no test.
    pub fn check(&self) -> Result<(), &'static str> {
        let is_rate = |rate: f64| rate > 0.0 && rate < 0.5;
        if !(-1000.0 <= self.elo0 && self.elo0 < self.elo1 && self.elo1 <= 1000.0) {
            Err("an SPRT needs two bounds from -1000 to 1000 Elo, the lower first")
        } else if !(is_rate(self.alpha) && is_rate(self.beta)) {
            Err("an SPRT's alpha and beta must be between 0 and 0.5")
        } else {
            Ok(())
        }
    }

    pub fn after<const N: usize>(self, tally: &Tally<N>) -> SprtState {
        let Self { elo0, elo1, alpha, beta } = self;
        let llr = tally.log_likelihood_ratio(elo0, elo1);
        let (lower, upper) = ((beta / (1.0 - alpha)).ln(), ((1.0 - beta) / alpha).ln());
        let accepted =
            (llr >= upper).then_some(Hypothesis::H1).or((llr <= lower).then_some(Hypothesis::H0));
        let model = if N == 5 { "logistic Elo, pentanomial" } else { "logistic Elo, trinomial" };
        SprtState { test: self, model, samples: tally.samples(), llr, lower, upper, accepted }
    }
}

impl SprtState {
    pub fn verdict(&self) -> &'static str {
        match self.accepted {
            Some(Hypothesis::H0) => "H0 accepted",
            Some(Hypothesis::H1) => "H1 accepted",
            None => "undecided",
        }
    }
}

impl fmt::Display for SprtState {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { test: Sprt { elo0, elo1, .. }, model, llr, lower, upper, .. } = self;
        let verdict = self.verdict();
        write!(
            f,
            "SPRT of H0 {elo0:+} against H1 {elo1:+} ({model}): LLR {llr:.2}, bounds {lower:.2} and {upper:.2}, {verdict}"
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEST: Sprt = Sprt { elo0: 0.0, elo1: 5.0, alpha: 0.05, beta: 0.05 };

    fn games(wins: u64, losses: u64, draws: u64) -> Tally<3> {
        Tally([losses, draws, wins])
    }

    /// One pair from a fixed distribution whose mean is `score`.
    fn draw_pair(random: &mut fastrand::Rng, score: f64) -> usize {
        (0..4).filter(|_| random.f64() < score).count()
    }

    #[test]
    fn a_hundred_games_give_the_textbook_interval() {
        assert_eq!(games(30, 20, 50).elo().to_string(), "+34.9 (-12.9 to +84.0)");
        assert_eq!(games(20, 30, 50).elo().to_string(), "-34.9 (-84.0 to +12.9)");
    }

    #[test]
    fn few_or_uniform_games_give_a_wide_or_open_interval() {
        for tally in
            [games(1, 0, 1), games(4, 0, 0), games(0, 4, 0), games(0, 0, 6), games(0, 0, 0)]
        {
            let elo = tally.elo();
            assert!([elo.value, elo.low, elo.high].into_iter().flatten().all(f64::is_finite));
            assert!(elo.low.zip(elo.high).is_none_or(|(low, high)| high - low > 400.0), "{elo}");
            assert!(TEST.after(&tally).llr.abs() < 0.1);
        }
        assert_eq!(games(4, 0, 0).elo().to_string(), "above +7.0");
        assert_eq!(games(0, 0, 6).elo().to_string(), "+0.0 (-254.6 to +254.6)");
        assert!(games(0, 0, 1000).elo().high.unwrap() > 10.0);
    }

    #[test]
    fn the_likelihood_ratio_is_in_logistic_elo_and_says_so() {
        let state = TEST.after(&games(300, 250, 450));
        // The usual normal approximation gives 1.125, and the exact likelihoods 1.1205.
        assert!((state.llr - 1.125).abs() < 0.005, "{}", state.llr);
        assert!(state.to_string().contains("logistic Elo") && state.accepted.is_none());
    }

    #[test]
    fn intervals_cover_the_truth() {
        let mut random = fastrand::Rng::with_seed(1);
        for (pairs, most) in [(5, 1000), (30, 970), (200, 970)] {
            let mut covers = || {
                let mut tally = Tally([0; 5]);
                (0..pairs).for_each(|_| tally.0[draw_pair(&mut random, score_of(100.0))] += 1);
                let Elo { low, high, .. } = tally.elo();
                low.is_none_or(|low| low < 100.0) && high.is_none_or(|high| high > 100.0)
            };
            let covered = (0..1000).filter(|_| covers()).count();
            assert!((920..=most).contains(&covered), "{covered} of 1000 with {pairs} pairs");
        }
    }

    #[test]
    fn the_test_errs_about_as_often_as_it_says() {
        let (test, mut random) = (Sprt { elo1: 60.0, ..TEST }, fastrand::Rng::with_seed(1));
        for (truth, wrong) in [(test.elo0, Hypothesis::H1), (test.elo1, Hypothesis::H0)] {
            let mut verdict = || {
                let mut tally = Tally([0; 5]);
                loop {
                    tally.0[draw_pair(&mut random, score_of(truth))] += 1;
                    if let Some(accepted) = test.after(&tally).accepted {
                        return accepted;
                    }
                }
            };
            let errors = (0..300).filter(|_| verdict() == wrong).count();
            assert!((3..=25).contains(&errors), "{errors} of 300");
        }
    }
}
