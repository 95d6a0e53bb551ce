//! The value of a key or a flag, kept as words until the plan gives them meaning.

use std::collections::BTreeMap;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use toml::Spanned;

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    One(String),
    List(Vec<String>),
    /// A value for each worker count.
    Table(BTreeMap<String, String>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    pub shape: Shape,
    /// Its offset in the experiment file; `None` if a flag gave it.
    pub offset: Option<usize>,
}

impl Value {
    pub fn one(word: impl ToString) -> Self {
        Shape::One(word.to_string()).into()
    }

    /// `None` for no words.
    pub fn from_words(words: &[String]) -> Option<Self> {
        match words {
            [] => None,
            [word] => Some(Self::one(word)),
            _ => Some(Shape::List(words.to_vec()).into()),
        }
    }

    pub fn words(&self) -> Result<&[String], String> {
        match &self.shape {
            Shape::One(word) => Ok(std::slice::from_ref(word)),
            Shape::List(words) if words.is_empty() => Err("the list is empty".into()),
            Shape::List(words) => Ok(words),
            Shape::Table(_) => Err("expected a value or a list, not a table".into()),
        }
    }

    pub fn word(&self) -> Result<&str, String> {
        match self.words()? {
            [word] => Ok(word),
            _ => Err("expected one value, not a list".into()),
        }
    }
}

impl From<Shape> for Value {
    fn from(shape: Shape) -> Self {
        Self { shape, offset: None }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let word = |value: toml::Value| match value {
            toml::Value::String(text) => Ok(text),
            toml::Value::Array(_) | toml::Value::Table(_) => {
                Err(D::Error::custom("lists and tables do not nest"))
            }
            other => Ok(other.to_string()),
        };
        let spanned = Spanned::<toml::Value>::deserialize(deserializer)?;
        let offset = Some(spanned.span().start);
        let shape = match spanned.into_inner() {
            toml::Value::Array(items) => {
                Shape::List(items.into_iter().map(word).collect::<Result<_, _>>()?)
            }
            toml::Value::Table(table) => Shape::Table(
                table
                    .into_iter()
                    .map(|(key, item)| Ok((key, word(item)?)))
                    .collect::<Result<_, _>>()?,
            ),
            other => Shape::One(word(other)?),
        };
        Ok(Self { shape, offset })
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let plain = |word: &String| match word.parse::<i64>() {
            Ok(number) if number.to_string() == *word => toml::Value::Integer(number),
            _ => toml::Value::String(word.clone()),
        };
        match &self.shape {
            Shape::One(word) => plain(word).serialize(serializer),
            Shape::List(words) => serializer.collect_seq(words.iter().map(plain)),
            Shape::Table(table) => {
                serializer.collect_map(table.iter().map(|(key, word)| (key, plain(word))))
            }
        }
    }
}
