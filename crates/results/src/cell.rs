//! How text and lists sit in one CSV cell.

use std::borrow::Cow;

/// A spreadsheet runs a cell that starts with one of these. The apostrophe is the guard itself.
const GUARDED: [char; 5] = ['=', '+', '-', '@', '\''];

/// Makes `text` safe for a CSV cell: on one line, and behind an apostrophe if it could be taken for a formula.
///
/// ```
/// assert_eq!(plyscale_results::as_text("=1+1"), "'=1+1");
/// assert_eq!(plyscale_results::as_text("BK.01"), "BK.01");
/// ```
pub fn as_text(text: &str) -> Cow<'_, str> {
    let line: Cow<str> = if text.contains(['\n', '\r']) {
        text.replace(['\n', '\r'], " ").into()
    } else {
        text.into()
    };
    if line.trim_start().starts_with(GUARDED) { format!("'{line}").into() } else { line }
}

/// Text from users or other programs.
pub mod text {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&super::as_text(text))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
        let mut cell = String::deserialize(deserializer)?;
        if cell.strip_prefix('\'').is_some_and(|rest| rest.trim_start().starts_with(super::GUARDED))
        {
            cell.remove(0);
        }
        Ok(cell)
    }
}

/// Numbers with spaces between them.
pub mod list {
    use std::fmt::Display;
    use std::str::FromStr;

    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer, T: Display>(
        values: &[T],
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let cell = values.iter().map(T::to_string).collect::<Vec<_>>().join(" ");
        // "-20 -35" looks like a formula too.
        super::text::serialize(&cell, serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: FromStr>(
        deserializer: D,
    ) -> Result<Vec<T>, D::Error> {
        let words =
            <&str>::deserialize(deserializer)?.trim_start_matches('\'').split_ascii_whitespace();
        words
            .map(|word| {
                word.parse().map_err(|_| D::Error::custom(format!("`{word}` is not a number")))
            })
            .collect()
    }
}
