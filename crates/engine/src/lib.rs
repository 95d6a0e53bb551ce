//! The registry of plyscale's search variants, and one way to run any of them.

pub struct Registry;

impl Registry {
    pub fn standard() -> Self {
        Self
    }
}
