//! The lines that a UCI engine writes.

use std::ops::RangeInclusive;

use plyscale_search::Score;

use super::UciError;

/// Engines write tablebase wins as huge scores, which must not be taken for mates.
const MOST_CENTIPAWNS: i32 = 27_000;

/// What an `info` line says about the engine's best line of play.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Info {
    pub depth: Option<u32>,
    /// Absent if it is only a bound, or belongs to a second-best line.
    pub score: Option<Score>,
    /// Since the search began.
    pub nodes: Option<u64>,
    pub hash_permille: Option<u32>,
    pub pv: Vec<String>,
}

impl Info {
    /// Reads the words after `info`. As the protocol asks, unknown words are passed over.
    pub(super) fn read<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let mut words = words.take_while(|word| *word != "string").peekable();
        let mut info = Self::default();
        let mut is_best_and_exact = true;
        while let Some(word) = words.next() {
            match word {
                "depth" => info.depth = number(words.next()),
                "nodes" => info.nodes = number(words.next()),
                "hashfull" => info.hash_permille = number(words.next()),
                "cp" => {
                    info.score = number(words.next())
                        .map(|cp: i32| Score(cp.clamp(-MOST_CENTIPAWNS, MOST_CENTIPAWNS)))
                }
                "mate" => info.score = number(words.next()).map(Score::from_mate_in),
                "lowerbound" | "upperbound" => is_best_and_exact = false,
                "multipv" => {
                    is_best_and_exact &= number(words.next()).is_none_or(|rank: u32| rank <= 1)
                }
                "pv" => {
                    let is_move = |word: &&str| word.contains(|c: char| c.is_ascii_digit());
                    info.pv =
                        std::iter::from_fn(|| words.next_if(is_move)).map(Into::into).collect();
                }
                _ => {}
            }
        }
        info.score = info.score.filter(|_| is_best_and_exact);
        info
    }
}

fn number<T: std::str::FromStr>(word: Option<&str>) -> Option<T> {
    word?.parse().ok()
}

/// UCI ignores case in option names. We also take `_` for a space, which needs no quotes.
pub(super) fn is_same_option(name: &str, other: &str) -> bool {
    let plain = |name: &str| name.to_lowercase().replace('_', " ");
    plain(name) == plain(other)
}

/// An option that an engine declared.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Declared {
    pub name: String,
    values: Values,
}

#[derive(Debug, PartialEq, Eq)]
enum Values {
    Range(RangeInclusive<i64>),
    OneOf(Vec<String>),
    Any,
}

impl Declared {
    /// Reads a line such as `option name Threads type spin default 1 min 1 max 512`.
    pub fn read(line: &str) -> Option<Self> {
        let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
        let (name, rest) = line.strip_prefix("option name ")?.split_once(" type ")?;
        let after = |keyword| number(rest.split(' ').skip_while(|word| *word != keyword).nth(1));
        let values = match rest.split(' ').next()? {
            "spin" => {
                Values::Range(after("min").unwrap_or(i64::MIN)..=after("max").unwrap_or(i64::MAX))
            }
            "check" => Values::OneOf(vec!["true".into(), "false".into()]),
            "combo" => Values::OneOf(rest.split(" var ").skip(1).map(Into::into).collect()),
            _ => Values::Any,
        };
        Some(Self { name: name.into(), values })
    }

    /// The command that sets it. Engines pass over a bad value in silence, so it is refused here.
    pub fn command(&self, value: &str) -> Result<String, UciError> {
        let expected = match &self.values {
            _ if value.contains(char::is_control) => "one line of text".into(),
            Values::Range(range) if !value.parse().is_ok_and(|n| range.contains(&n)) => {
                format!("a whole number from {} to {}", range.start(), range.end())
            }
            Values::OneOf(choices) if !choices.iter().any(|choice| choice == value) => {
                format!("one of {}", choices.join(", "))
            }
            _ => return Ok(format!("setoption name {} value {value}", self.name)),
        };
        Err(UciError::BadValue { name: self.name.clone(), value: value.into(), expected })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn info(line: &str) -> Info {
        Info::read(line.split_whitespace())
    }

    #[test]
    fn reads_fields_in_any_order() {
        let read = info("pv e2e4 e7e5 nodes 31 seldepth 9 score mate -2 depth 4 string depth 8");
        let pv = vec!["e2e4".into(), "e7e5".into()];
        let score = Some(Score::from_mate_in(-2));
        assert_eq!(read, Info { depth: Some(4), score, nodes: Some(31), hash_permille: None, pv });
    }

    #[test]
    fn bounds_and_second_best_lines_have_no_score() {
        assert_eq!(info("depth 9 score cp 30 lowerbound nodes 5").score, None);
        assert_eq!(info("depth 9 multipv 2 score cp 30").score, None);
        assert_eq!(info("depth 9 multipv 1 score cp 30").score, Some(Score(30)));
    }

    #[test]
    fn values_are_checked_against_the_declaration() {
        let spin = Declared::read("option name Move  Overhead type spin default 1 min 0 max 9\r\n")
            .unwrap();
        assert_eq!(spin.command("9").unwrap(), "setoption name Move Overhead value 9");
        assert!(spin.command("10").is_err());
        let combo =
            Declared::read("option name Style type combo default Calm var Calm var Very wild")
                .unwrap();
        assert!(combo.command("Very wild").is_ok() && combo.command("Very").is_err());
        assert!(Declared::read("option name Log type string").unwrap().command("a\nquit").is_err());
    }

    #[test]
    fn mangled_lines_never_give_a_score_they_do_not_state() {
        let words = "option name type spin combo var min max depth nodes cp mate pv multipv -1 7 1e99 é e2e4";
        let words: Vec<&str> = words.split(' ').collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5_000 {
            let line: Vec<&str> =
                (0..random.usize(..12)).map(|_| words[random.usize(..words.len())]).collect();
            let line = line.join(" ");
            assert!(info(&line).score.is_none() || line.contains("cp") || line.contains("mate"));
            let declared = Declared::read(&format!("option name {line}"));
            assert!(declared.is_none() || line.contains(" type "));
        }
    }
}
